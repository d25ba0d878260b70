"""The descriptions that a person has decided to keep, in a file that is committed with them."""

import hashlib
import json
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict

from guard.files import TomlFile, known_format, read_text
from service.config.errors import InputError
from service.config.files import replacing

FILE_NAME = ".altguard-accepted.toml"
FORMAT = 1
_HEADER = f"# Descriptions that `altguard check` leaves as they are.\nformat = {FORMAT}\n"


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file: str
    text: str
    reason: str = ""


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Annotated[int, known_format(FORMAT)]
    accepted: list[_Entry] = []


@dataclass(frozen=True)
class AcceptedTexts:
    file: str
    texts: Set[str]

    def id_of(self, text: str) -> str:
        """The same wherever in the file the description moves, and whatever its line ends."""
        key = f"{self.file}\n{_plain(text)}".encode(errors="backslashreplace")
        return hashlib.sha256(key).hexdigest()[:10]

    def __contains__(self, text: str) -> bool:
        return _plain(text) in self.texts


class Accepted:
    def __init__(self, path: Path | None = None) -> None:
        """By default the nearest such file at or above the working folder, or a new one in it."""
        here = Path.cwd()
        nearby = (folder / FILE_NAME for folder in (here, *here.parents))
        self.path = path or next(filter(Path.is_file, nearby), here / FILE_NAME)
        self._folder = self.path.absolute().parent
        self._texts: dict[str, set[str]] = defaultdict(set)
        if self.path.exists():
            for entry in TomlFile.read(self.path, InputError).validated(_File).accepted:
                self._texts[self._name(self._folder / entry.file)].add(_plain(entry.text))

    def of(self, path: Path) -> AcceptedTexts:
        name = self._name(path)
        return AcceptedTexts(name, self._texts.get(name, frozenset()))

    def add(self, descriptions: Iterable[tuple[Path, str]]) -> None:
        """Entries go at the end, so that the user's comments stay."""
        entries = dict.fromkeys((self._name(path), _plain(text)) for path, text in descriptions)
        text = read_text(self.path, InputError) if self.path.exists() else _HEADER
        for name, description in entries:
            text += f"\n[[accepted]]\nfile = {_quoted(name)}\ntext = {_quoted(description)}\n"
        try:
            with replacing(self.path) as draft:
                draft.write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None

    def _name(self, path: Path) -> str:
        return _plain(os.path.relpath(path, self._folder).replace("\\", "/"))


def _plain(text: str) -> str:
    """One spelling on every system, and one that TOML can hold."""
    text = text.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
