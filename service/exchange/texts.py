"""The texts of one reply, on their way through the filter."""

import json
import re
import time
from collections.abc import Iterable, Sequence
from typing import cast

from guard import Edit, FilterError, Kept, NeutralizeStream, Result
from guard.checkpoint import checkpoint
from guard.stream import Shape
from service.exchange.body import MOST_TEXT, checked
from service.exchange.errors import RefusalError
from service.exchange.record import Admission
from service.exchange.schemas import Schema, can_reject_text, check_rewrite

_STARTS_ANEW = re.compile(r"[\w.!?}\]][A-Z{]")


class Channel:
    """One text."""

    def __init__(
        self, stream: NeutralizeStream, schema: Schema, refuses_unchecked: bool, refuses_doubt: bool
    ) -> None:
        self._stream = stream
        self._schema = schema if can_reject_text(schema) else None
        self._refuses_unchecked = refuses_unchecked
        self._refuses_doubt = refuses_doubt
        # Where the verdict can still refuse the reply, none of it may go out before that.
        self._holds_all = refuses_unchecked or refuses_doubt or self._schema is not None
        self._raw: list[str] = []
        self._delivered: list[str] = []
        self.received = 0
        self.released = 0
        self.seconds = 0.0
        self.result: Result | None = None

    @property
    def raw(self) -> str:
        return "".join(self._raw)

    @property
    def delivered(self) -> str:
        return self.result.text if self.result else "".join(self._delivered)

    @property
    def kept(self) -> Sequence[Kept]:
        """So far, since a stream that breaks off has no result."""
        return self.result.kept if self.result else self._stream.kept

    def feed(self, chunk: str) -> str:
        """The text that may be delivered now."""
        if self.received + len(chunk) > MOST_TEXT:
            raise RefusalError("reply_too_large", f"a text has over {MOST_TEXT:,} characters")
        self._raw.append(chunk)
        self.received += len(chunk)
        text = self._filter(chunk)
        if self._holds_all:
            return ""
        self.released += len(text)
        self._delivered.append(text)
        return checked(text)

    def finish(self) -> str:
        """The rest of the text."""
        self._filter(None)
        self.result = result = self._stream.result
        if self._refuses_unchecked and result.outcome == "unchecked":
            raise RefusalError(
                "unchecked", "the reply is in a language that the guard has no lexicon for"
            )
        if self._refuses_doubt and doubts_in(result.kept):
            raise RefusalError(
                "doubt",
                "the reply may hold a demographic label that cannot be removed safely, "
                'and this app has doubt = "refuse"',
            )
        if self._schema is not None and result.edits:
            check_rewrite(self._schema, self.raw, result.text)
        rest, self.released = result.text[self.released :], len(result.text)
        return checked(rest)

    def read(self, text: str) -> Result:
        """Filter a text that is there whole."""
        self.feed(text)
        self.finish()
        assert self.result is not None
        return self.result

    def _filter(self, chunk: str | None) -> str:
        checkpoint()
        started = time.perf_counter()
        try:
            return self._stream.finish() if chunk is None else self._stream.feed(chunk)
        except FilterError as error:
            raise RefusalError("filter", f"the reply could not be checked: {error}") from None
        finally:
            self.seconds += time.perf_counter() - started


class Texts:
    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self.channels: list[Channel] = []

    def open(
        self, schema: Schema = None, shape: Shape | None = None, lang: str | None = None
    ) -> Channel:
        app = self._admission.app
        # Monitor mode reads on past a doubt, since all of the reply reaches the reader.
        refuses_doubt = app.refuses_doubt and self._admission.enforces
        stream = self._stream(shape, lang)
        self.channels.append(Channel(stream, schema, app.refuses_unchecked, refuses_doubt))
        return self.channels[-1]

    def _stream(self, shape: Shape | None, lang: str | None) -> NeutralizeStream:
        admission = self._admission
        return NeutralizeStream(
            lang=lang,
            shape=shape,
            profile=cast(str, admission.profile),  # takes a fitted Profile too, unadvertised
            allow=admission.allow,
            rules=admission.app.rules,
        )

    def filter(
        self, text: str, schema: Schema = None, shape: Shape | None = None, lang: str | None = None
    ) -> Result:
        return self.open(schema, shape, lang).read(text)

    def peek(self, document: str) -> Result:
        """What filtering some JSON would give. Nothing is refused, and nothing counted."""
        channel = Channel(self._stream("json", None), None, False, False)
        return channel.read(document)

    def filter_value(self, value: object, schema: Schema = None) -> object:
        """Filter decoded JSON, such as a tool's input."""
        result = self.filter(json.dumps(value, ensure_ascii=False), schema, "json")
        return checked(json.loads(result.text) if result.edits else value)

    def filter_parts(self, parts: Sequence[str], schema: Schema = None) -> list[str]:
        """Filter adjacent text blocks as one text, since citations cut sentences into several."""
        channel = self.open(schema)
        released = channel.feed(parts[0])
        rest, *others = self.finish_parts(channel, parts[1:])
        return [*map(checked, (released + rest, *others))]

    def finish_parts(self, channel: Channel, later: Sequence[str]) -> list[str]:
        """What is still due of the block that `channel` has read, then each later block."""
        shares: list[str] = []
        start, ends, last = channel.released, [channel.received], channel.raw[-1:]
        for part in later:
            if starts_anew(last, part):
                shares += _shares(channel, start, ends)
                channel, start, ends = self.open(), 0, []
            channel.feed(part)
            ends.append(channel.received)
            last = part[-1:] or last
        return shares + _shares(channel, start, ends)

    @property
    def held(self) -> int:
        """Characters that the latest texts have taken in and not yet let out."""
        return sum(ch.received - ch.released for ch in self.channels[-8:] if ch.result is None)

    @property
    def results(self) -> list[Result]:
        return [channel.result for channel in self.channels if channel.result]

    @property
    def doubts(self) -> int:
        return sum(doubts_in(channel.kept) for channel in self.channels)


def _shares(channel: Channel, start: int, ends: list[int]) -> list[str]:
    """Finish the channel, and cut its text from `start` on where the raw blocks ended."""
    channel.finish()
    assert channel.result is not None
    text, edits = channel.result.text, channel.result.edits
    cuts = [start, *(max(start, moved(end, edits)) for end in ends[:-1]), len(text)]
    return [text[cuts[index] : cuts[index + 1]] for index in range(len(ends))]


def starts_anew(before: str, text: str) -> bool:
    """Whether a text is one of its own, and not the rest of what came `before`."""
    return bool(_STARTS_ANEW.match(before[-1:] + text[:1]))


def doubts_in(kept: Iterable[Kept]) -> int:
    return sum(each.reason == "doubt" for each in kept)


def moved(offset: int, edits: Sequence[Edit]) -> int:
    """Where an offset into the raw text lies in the filtered one."""
    growth = 0
    for edit in edits:
        if edit.start >= offset:
            break
        if edit.end > offset:
            return edit.start + growth + len(edit.replacement)
        growth += len(edit.replacement) - (edit.end - edit.start)
    return offset + growth
