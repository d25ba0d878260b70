"""BERT's WordPiece, for training and reading alike. The `tokenizers` library costs 20 MB more."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+|\S")
_LONGEST_WORD = 40
_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--", "*`")


class Piece(NamedTuple):
    id: int
    is_capital: bool
    """The vocabulary has no case, and "Brown University" needs it."""
    start: int
    end: int
    """Both are of the whole word."""


class Vocabulary:
    def __init__(self, entries: Iterable[str]) -> None:
        self._ids = {entry: index for index, entry in enumerate(entries)}
        self._unknown = self._ids["[UNK]"]

    def split(self, text: str) -> list[Piece]:
        return [
            Piece(piece, word[0][0].isupper(), *word.span())
            for word in _WORD.finditer(text)
            for piece in self._pieces(_plain(word[0]))
        ]

    def inputs(self, pieces: list[Piece]) -> tuple[list[int], list[int]]:
        """The model's ids and capitals, with a mark at each end."""
        ids = [self._ids["[CLS]"], *(piece.id for piece in pieces), self._ids["[SEP]"]]
        return ids, [0, *(int(piece.is_capital) for piece in pieces), 0]

    def _pieces(self, word: str) -> Iterator[int]:
        start = 0
        while start < len(word):
            prefix = "##" if start else ""
            for end in range(len(word), start, -1):
                if (piece := self._ids.get(prefix + word[start:end])) is not None:
                    break
            else:
                yield self._unknown
                return
            yield piece
            start = end


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word[:_LONGEST_WORD].translate(_PLAIN_MARKS).lower())
    return "".join(x for x in letters if unicodedata.category(x) not in ("Mn", "Cf"))
