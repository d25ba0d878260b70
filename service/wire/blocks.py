"""Filter replies made of numbered content blocks, as Anthropic's and Converse's are."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from typing import ClassVar, NamedTuple

from service.exchange.body import Body, Json, checked
from service.exchange.errors import garbled
from service.exchange.format import Event, Format
from service.exchange.schemas import Schema
from service.exchange.texts import Channel, Texts


class Role(Enum):
    TEXT_START = auto()
    TEXT = auto()
    CITATION = auto()
    TOOL_START = auto()
    TOOL_INPUT = auto()
    STOP = auto()
    PING = auto()
    OTHER = auto()


class Part(NamedTuple):
    """What an event is to the filter."""

    role: Role
    block: int = -1
    text: str = ""
    """The piece of text or tool input, or the tool's name."""


@dataclass
class _Run:
    """Text blocks in a row. The first streams; later ones may continue its last sentence."""

    first: int
    channel: Channel
    deferred: list[tuple[Part, Event]] = field(default_factory=list)
    """From the first block's stop on."""


class BlockFormat(Format):
    index_key: ClassVar[str]
    joins_blocks: ClassVar[bool] = False
    """Its streams may give each token a block of its own, so adjacent text blocks become one."""

    def __init__(self, texts: Texts, body: Body, model: str = "") -> None:
        super().__init__(texts, body, model)
        self._run: _Run | None = None
        self._tools: dict[int, Channel] = {}
        self._dropped = 0

    @abstractmethod
    def part_of(self, event: Event) -> Part:
        """An event that it does not know is a ping."""

    @abstractmethod
    def delta(self, role: Role, block: int, text: str) -> Event: ...

    @abstractmethod
    def with_text(self, event: Event, text: str) -> Event:
        """The same delta with other text, as a filler if it is left with nothing to say."""

    @abstractmethod
    def text_schema(self) -> Schema: ...

    @abstractmethod
    def tool_schema(self, name: object) -> Schema: ...

    def filter_tool_input(self, tool: Json) -> None:
        tool["input"] = self.texts.filter_value(tool["input"], self.tool_schema(tool.get("name")))

    def filter_text_blocks(
        self, blocks: list[Json], holders_of: Callable[[Json], list[Json]]
    ) -> list[Json]:
        """Filter the objects with a `text` in each block. Returns the blocks that remain."""
        emptied: set[int] = set()
        for has_text, run in groupby(blocks, key=lambda block: bool(holders_of(block))):
            if not has_text:
                continue
            holders = [holder for block in run for holder in holders_of(block)]
            raw = [holder["text"] for holder in holders]
            shares = _without_blanks(raw, self.texts.filter_parts(raw, self.text_schema()))
            for holder, share in zip(holders, shares, strict=True):
                holder["text"] = checked(share or "")
                if share is None:
                    emptied.add(id(holder))
        return [
            block
            for block in blocks
            if not (holders := holders_of(block)) or any(id(h) not in emptied for h in holders)
        ]

    def filter_event(self, event: Event) -> list[Event]:
        part = self.part_of(event)
        if part.role is Role.PING:
            return self._numbered([event])
        run = self._run
        if run and self.joins_blocks and part.role is Role.TEXT and part.block != run.first:
            self._dropped += part.block - run.first
            run.first, run.deferred = part.block, []
        if (
            run
            and run.deferred
            and part.role in (Role.TEXT_START, Role.TEXT, Role.CITATION, Role.STOP)
        ):
            run.deferred.append((part, event))
            return self._numbered([self._piece(Role.TEXT, run.first, "")])
        if run and not run.deferred and part.block == run.first:
            if part.role is Role.STOP:
                run.deferred.append((part, event))
                return []
            return self._numbered(self._text_events(run, part, event))
        ended = self._end_run() if run else []
        return ended + self._numbered(self._outside_run(part, event))

    def _text_events(self, run: _Run, part: Part, event: Event) -> list[Event]:
        if part.role is Role.TEXT:
            return [self.with_text(event, run.channel.feed(part.text))]
        if part.role is Role.TEXT_START and part.text:
            return [event, self._piece(Role.TEXT, run.first, run.channel.feed(part.text))]
        if part.role is Role.TOOL_INPUT:
            raise garbled("a text block has tool input")
        return [event]

    def _outside_run(self, part: Part, event: Event) -> list[Event]:
        if part.role in (Role.TEXT_START, Role.TEXT):
            self._run = _Run(part.block, self.texts.open(self.text_schema()))
            return self._text_events(self._run, part, event)
        if part.role is Role.TOOL_START:
            self._tools[part.block] = self.texts.open(self.tool_schema(part.text), "json")
        elif part.role is Role.TOOL_INPUT:
            if part.block not in self._tools:
                self._tools[part.block] = self.texts.open(shape="json")
            return [self.with_text(event, self._tools[part.block].feed(part.text))]
        elif part.role is Role.STOP or self.is_last(event):
            ending = [block for block in self._tools if part.block in (block, -1)]
            rests = [(block, self._tools.pop(block).finish()) for block in ending]
            return [*(self.delta(Role.TOOL_INPUT, *rest) for rest in rests if rest[1]), event]
        return [event]

    def _end_run(self) -> list[Event]:
        run, self._run = self._run, None
        assert run is not None
        later: dict[int, list[tuple[Part, Event]]] = {}
        for part, event in run.deferred[1:]:
            later.setdefault(part.block, []).append((part, event))
        raw = ["".join(part.text for part, _ in pairs) for pairs in later.values()]
        released = run.channel.released
        shares = self.texts.finish_parts(run.channel, raw)
        # What the first block has already sent stands for its whole text here.
        lead = "x" * bool(released)
        first, *others = _without_blanks([run.channel.raw, *raw], [lead + shares[0], *shares[1:]])
        rest = (first or "").removeprefix(lead)
        events = [self.delta(Role.TEXT, run.first, rest)] if rest else []
        events = self._numbered(events + [event for _, event in run.deferred[:1]])
        for (block, pairs), share in zip(later.items(), others, strict=True):
            if share is None:
                self._dropped += 1
                continue
            emptied = (self.with_text(e, "") if p.role is Role.TEXT else e for p, e in pairs)
            kept = [event for event in emptied if not event.is_filler]
            at = len(kept) - (pairs[-1][0].role is Role.STOP)
            kept[at:at] = [self.delta(Role.TEXT, block, share)] if share else []
            events += self._numbered(kept)
        return events

    def _piece(self, role: Role, block: int, text: str) -> Event:
        event = self.delta(role, block, text)
        event.is_filler = not text
        return event

    def _numbered(self, events: list[Event]) -> list[Event]:
        """Close the gaps that dropped blocks leave, on which SDKs would crash."""
        for event in events if self._dropped else ():
            if self.index_key in event.data:
                event.data[self.index_key] -= self._dropped
                event.raw = b""
        return events


def _without_blanks(raw: list[str], shares: list[str]) -> list[str | None]:
    """None for each block that filtering emptied, which providers reject when it is sent back.

    The first block may already be under way, so it stays and takes over the next one's text.
    """
    kept: list[str | None] = [shares[0]]
    last = 0
    for before, share in zip(raw[1:], shares[1:], strict=True):
        previous = kept[last] or ""
        is_first_emptied = last == 0 and raw[0].strip() and not previous.strip()
        if is_first_emptied or (before.strip() and not share.strip()):
            kept[last] = previous + share
            kept.append(None)
        else:
            last = len(kept)
            kept.append(share)
    return kept
