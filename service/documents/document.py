"""What every format gives: texts that hold descriptions, and a way to write them back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import BinaryIO

from guard import Edit


class DocumentError(Exception):
    """This file cannot be checked or fixed. The run goes on."""


class NothingToReadError(DocumentError):
    """The file is sound, but has no place for descriptions."""


@dataclass(frozen=True, slots=True)
class Description:
    start: int
    end: int
    """Where it stands in its part, as do its edits."""
    place: str
    text: str
    mended: str
    edits: tuple[Edit, ...]
    doubts: tuple[tuple[str, str], ...]
    """The category and the words of each."""
    unread: str
    """Why some of it was not checked, if so."""


@dataclass(frozen=True)
class Part:
    """A text file, a member of an archive, or one string of a PDF."""

    text: str
    descriptions: list[Description]
    encode: Callable[[str], bytes]
    name: str = ""
    """Empty if the part is the whole file."""
    has_lines: bool = True


@dataclass
class Document:
    parts: Iterable[Part]
    """Read one by one, so that a book is never in memory whole."""
    write: Callable[[Mapping[str, bytes], BinaryIO], object]
    """Write the file anew, given the changed parts by name."""
    lock: str = ""
    """Why it must not be changed, if so."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_one(cls, part: Part, notes: Iterable[str] = ()) -> "Document":
        return cls([part], lambda changed, out: out.write(changed[""]), notes=list(notes))
