"""A sentence as a list of classed tokens, which mends remove and reword."""

from copy import copy
from functools import reduce
from operator import attrgetter, or_
from typing import NamedTuple

from guard.result import Category
from guard.rules import classes as c
from guard.rules.lexicon import Lexicon

REACH = 40
"""No search looks further than this many tokens, which keeps the work linear."""
_CLASSES = attrgetter("classes")


class Cause(NamedTuple):
    """Why tokens changed. `serial` tells apart two labels of the same kind."""

    category: Category
    rule: str
    serial: int


class Token:
    __slots__ = ("cause", "classes", "end", "key", "start", "text")

    def __init__(self, start: int, end: int, key: str, classes: int) -> None:
        self.start = start
        self.end = end
        self.key = key
        self.classes = classes
        self.text: str | None = None
        """The new wording, if any. Empty for a removed token."""
        self.cause: Cause | None = None


class Sentence:
    def __init__(self, text: str, tokens: list[Token], lexicon: Lexicon) -> None:
        self.text = text
        self.lexicon = lexicon
        self.tokens = tokens
        self.is_upper, self.is_title = text.isupper(), text.istitle()

    def __len__(self) -> int:
        return len(self.tokens)

    def part(self, start: int, end: int) -> "Sentence":
        part = copy(self)
        part.tokens = self.tokens[start:end]
        return part

    @property
    def union(self) -> int:
        """The classes of all the tokens."""
        return reduce(or_, map(_CLASSES, self.tokens), 0)

    @property
    def is_empty(self) -> bool:
        return not any(token.classes & c.WORD and token.text != "" for token in self.tokens)

    def has(self, index: int, classes: int) -> bool:
        """Whether the token has any of the classes."""
        tokens = self.tokens
        return (tokens[index].classes if 0 <= index < len(tokens) else c.EDGE) & classes != 0

    def classes(self, index: int) -> int:
        return self.tokens[index].classes if 0 <= index < len(self.tokens) else c.EDGE

    def key(self, index: int) -> str:
        return self.tokens[index].key if 0 <= index < len(self.tokens) else ""

    def spelling(self, token: Token) -> str:
        return self.text[token.start : token.end] if token.text is None else token.text

    def any(self, start: int, end: int, classes: int) -> bool:
        tokens = self.tokens[start if start > 0 else 0 : end if end > 0 else 0]
        return reduce(or_, map(_CLASSES, tokens), 0) & classes != 0

    def skip(self, index: int, classes: int, step: int = 1) -> int:
        """The first index from `index` on, in the direction of `step`, without the classes."""
        for _ in range(REACH):
            if not self.has(index, classes):
                break
            index += step
        return index

    def seek(self, index: int, classes: int, step: int = 1) -> int:
        """The first index with one of the classes, else where the sentence or the reach ends."""
        classes |= c.EDGE
        for _ in range(REACH):
            if self.has(index, classes):
                break
            index += step
        return index

    def is_paint(self, index: int) -> bool:
        """Whether a colour is listed with one that no race has, as in "red and white"."""
        joiners = c.SEPARATOR | c.OR | c.COLOUR
        return any(
            self.classes(at) & (c.PAINT | c.MODIFIER | c.TINT) == c.PAINT
            and not self.has(at + 1, c.FEATURE | c.CLAD * (not self.has(at - 1, c.AND)))
            and not (abs(at - index) == 1 and self.has(at, c.TONE))  # light brown
            for at in (self.skip(index - 1, joiners, -1), self.skip(index + 1, joiners))
        )

    def extend_left(self, start: int, classes: int) -> int:
        """`start`, moved back over the tokens before it that have one of the classes."""
        return self.skip(start - 1, classes, -1) + 1
