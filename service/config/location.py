"""Where the ledger is."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

# SQLAlchemy's spellings, which name a driver, are taken too.
_URL = re.compile(r"(postgres(?:ql)?|sqlite)(?:\+\w+)?://(.*)", re.IGNORECASE)
_PASSWORD = re.compile(r"://[^:/@]*:(.*)@|[?&]password=([^&]*)")


@dataclass(frozen=True)
class Location:
    """An SQLite file, or else a PostgreSQL URL. Printed, it shows no password."""

    file: Path | None = None
    url: str = field(default="", repr=False)

    @classmethod
    def parse(cls, url: str) -> "Location":
        found = _URL.fullmatch(url.strip())
        if found and found[1].lower() != "sqlite":
            return cls(url=f"postgresql://{found[2]}")
        if found and re.fullmatch(r"/[^?]+", found[2]) and found[2] != "/:memory:":
            return cls(file=Path(found[2][1:]).expanduser())
        raise ValueError("must be postgresql://user:password@host/database or sqlite:///PATH")

    def without_password(self, text: str) -> str:
        """A driver's message may quote a URL that it cannot parse, or a part of it."""
        for found in _PASSWORD.finditer(self.url):
            password = found[1] or found[2] or ""
            for part in (password, unquote(password), *re.split("[@/:?#]", password)):
                text = re.sub(rf"(?<!\w){re.escape(part)}(?!\w)", "***", text) if part else text
        return text

    def __str__(self) -> str:
        address = self.url.removeprefix("postgresql://").rpartition("@")[2].partition("?")[0]
        return str(self.file) if self.file else f"postgresql://{address}"
