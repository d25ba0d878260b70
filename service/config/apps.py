"""The rules and the apps in force."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from guard import Rules
from guard.rules.folding import field_key
from guard.rules.profiles import Profile
from guard.ruleset import profile_of, shipped_rules
from service.config.errors import SettingsError
from service.config.settings import AppSettings, Settings

DEFAULT_APP = "default"
# Each is compiled apart, into about 10 MB, and a reload holds the old ones beside the new.
_MOST_OVERLAYS = 16


@dataclass(frozen=True)
class App:
    name: str
    rules: Rules
    mode: str
    profile: Profile
    rule_role: str
    caller_profiles: dict[str, Profile]
    caller_terms: bool
    filters_text_only_calls: bool
    refuses_unchecked: bool
    refuses_doubt: bool
    witness: Callable[[Any], None] | None = None
    """Set for a probe: it gets the record, which then counts as no live traffic."""


@dataclass(frozen=True)
class Policy:
    rules: Rules
    apps: dict[str, App]

    @classmethod
    def from_settings(cls, settings: Settings, rules: Rules | None = None) -> "Policy":
        rules = rules or (Rules(settings.rules) if settings.rules else shipped_rules())
        apps = {DEFAULT_APP: AppSettings()} | settings.apps
        # Compiled rules are large, so apps that name one folder share them.
        folders = {own.rules for own in apps.values()} - {None, settings.rules}
        if len(folders) > _MOST_OVERLAYS:
            raise SettingsError(f"apps may name {_MOST_OVERLAYS} folders of rules between them")
        compiled = {folder: Rules(folder) for folder in folders}
        built = (_app(n, own, settings, compiled.get(own.rules, rules)) for n, own in apps.items())
        return cls(rules, {app.name: app for app in built})

    @property
    def rules_in_force(self) -> list[Rules]:
        return list({app.rules.version: app.rules for app in self.apps.values()}.values())


def _app(name: str, own: AppSettings, settings: Settings, rules: Rules) -> App:
    def fitted(profile_name: str) -> Profile:
        if profile_name not in rules.profiles:
            choices = ", ".join(rules.profiles)
            raise SettingsError(f"app {name}: no profile {profile_name!r}; choose from {choices}")
        profile = profile_of(rules, profile_name)
        profile = replace(profile, html_text=own.html_text or settings.html_text)
        if own.categories is not None:
            profile = replace(profile, categories=profile.categories.intersection(own.categories))
        if own.transcription_fields is not None:
            keys = frozenset(map(field_key, own.transcription_fields))
            profile = replace(profile, transcription_fields=keys)
        if own.description_fields is not None:
            keys = frozenset(map(field_key, own.description_fields))
            profile = replace(profile, description_fields=keys)
        return profile

    return App(
        name=name,
        rules=rules,
        mode=own.mode or settings.mode,
        profile=fitted(own.profile or settings.profile),
        rule_role=own.rule_role or settings.rule_role,
        caller_profiles={choice: fitted(choice) for choice in own.caller_profiles},
        caller_terms=own.caller_terms,
        filters_text_only_calls=(own.scope or settings.scope) == "all",
        refuses_unchecked=(own.unchecked or settings.unchecked) == "refuse",
        refuses_doubt=(own.doubt or settings.doubt) == "refuse",
    )
