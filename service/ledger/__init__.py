"""The exact and lasting record: counts only, in SQLite or PostgreSQL."""


class LedgerError(Exception):
    """The ledger cannot be read or written."""

    def __init__(
        self,
        message: str,
        *,
        is_lasting: bool = False,
        is_missing: bool = False,
        is_denied: bool = False,
    ) -> None:
        super().__init__(message)
        self.is_lasting = is_lasting
        """The database is newer or damaged, so trying again could only harm it."""
        self.is_missing = is_missing
        self.is_denied = is_denied
        """Our role lacks a right."""
