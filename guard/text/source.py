"""Text that is still arriving."""

import re
from collections.abc import Generator, Iterator
from typing import TypeVar

T = TypeVar("T")
Reading = Generator[None, None, T]

LINE_END = re.compile(r"[\r\n]")
NOT_SPACE = re.compile(r"\S")
TAG_END = re.compile(">")
_PATIENCE = 200


class Source:
    """Holds only what is unread, so that no chunking makes reading slower than linear."""

    __slots__ = ("_at", "_passed", "_patience", "_stop", "_text", "closed")

    def __init__(self, text: str = "", closed: bool = False) -> None:
        self._text = text
        self._at = 0
        self._passed = 0
        self.closed = closed
        self._stop, self._patience = NOT_SPACE, 0
        """What the reader waits for, and the characters after which it wants to run anyway."""

    @property
    def position(self) -> int:
        return self._passed + self._at

    @property
    def is_spent(self) -> bool:
        return self.closed and self._at == len(self._text)

    def would_wait(self, more: str) -> bool:
        """Whether the reader, if it were given this too, would only ask for more."""
        return len(more) < self._patience and not self._stop.search(self._text[-1:] + more)

    def append(self, chunk: str) -> None:
        self._passed, self._patience = self._passed + self._at, 0
        self._text, self._at = self._text[self._at :] + chunk, 0

    def peek(self, count: int = 1) -> Reading[str]:
        """The next characters, fewer only at the end of the input."""
        while len(self._text) - self._at < count and not self.closed:
            yield
        return self._text[self._at : self._at + count]

    def take(self, count: int = 1) -> str:
        """Consume characters that were peeked at."""
        taken = self._text[self._at : self._at + count]
        self._at += len(taken)
        return taken

    def ahead(self, stop: re.Pattern[str], limit: int, skip: int = 0) -> Reading[str]:
        """The text through the first match, or `limit` characters of it. Consumes nothing."""
        while True:
            start = self._at + skip
            if found := stop.search(self._text, start, start + limit):
                return self._text[start : found.end()]
            if self.closed or len(self._text) >= start + limit:
                return self._text[start : start + limit]
            self._stop, self._patience = stop, min(start + limit - len(self._text), _PATIENCE)
            yield

    def before(self, end: str) -> Reading[str]:
        """Consume up to `end`, in any letter case, or else all that is left."""
        first, parts = re.compile(re.escape(end[0])), []
        while True:
            text, mark = yield from self.until(first)
            parts.append(text)
            if not mark or (yield from self.peek(len(end))).lower() == end:
                return "".join(parts)
            parts.append(self.take())

    def matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Adjoining matches in what has arrived. Neither waits nor consumes: see `jump`."""
        text, at, match = self._text, self._at, pattern.match
        while (found := match(text, at)) and (at := found.end()) < len(text):
            yield found
        if found and self.closed:
            yield found

    def jump(self, match_end: int) -> None:
        self._at = match_end

    def until(self, stop: re.Pattern[str]) -> Reading[tuple[str, str]]:
        """Consume up to a character that matches. Returns the text and that character, if any."""
        parts = []
        while not (found := stop.search(self._text, self._at)):
            parts.append(self._text[self._at :])
            self._at = len(self._text)
            if self.closed:
                return "".join(parts), ""
            self._stop, self._patience = stop, _PATIENCE
            yield
        text, self._at = self._text[self._at : found.start()], found.start()
        return ("".join(parts) + text if parts else text), found[0]
