"""Errors in what the user gave. Their messages name a cause and never quote content."""


class InputError(ValueError):
    """A file or option that the user gave cannot be used."""


class SettingsError(InputError):
    """The configuration cannot be used."""
