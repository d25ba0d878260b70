"""Read the strings of a reply that its format says nothing about.

Servers add fields of their own, and some repeat the description there. A field with no label
passes as it came, and one with a label is filtered.
"""

import json
import re
from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from service.exchange.body import Json
from service.exchange.errors import uncheckable
from service.exchange.format import Event, Format
from service.exchange.texts import starts_anew

# Under these, a word with no space in it is one of the protocol's own, or padding.
_CODE_KEYS = frozenset(
    {
        *("type", "object", "role", "status", "model", "modelVersion", "system_fingerprint"),
        *("finish_reason", "native_finish_reason", "finishReason", "done_reason"),
        *("stop_reason", "stopReason", "service_tier", "serviceTier", "inference_geo"),
        *("trafficType", "modality", "severity", "phase", "channel", "format", "mimeType"),
        *("truncation", "prompt_cache_retention", "effort", "obfuscation", "p"),
    }
)
_OPAQUE_KEY = re.compile(r"(.*_)?id|.*Id|.*[sS]ignature|encrypted_.*")
_SIGNED_KEYS = ("thinking", "text", "summary")
# The reply again, in a form that cannot be edited.
_TOKEN_KEYS = frozenset({"logprobs", "logprobsResult", "token_ids", "tokens"})
_NO_WORDS = re.compile(r"(https?://|data:)\S*|[\w+/=-]{40,}|\d{4}-\d\d-\d\d[\dTZ:.+-]*", re.ASCII)
_SENTENCE_END = re.compile(r"[.!?。！？\n]\s*\Z")
_PATIENCE = 4
"""How many events a text waits for its next piece, since choices may take turns."""
_LONGEST_SYLLABLE, _LONGEST_WORD = 3, 64
_MOST_CONTEXT = 2_000
_FIRST_TEXTS = 8

Place = tuple[object, ...]


class _Slot(NamedTuple):
    """The string `holder[key]`."""

    place: Place
    name: str
    holder: Any
    key: str | int
    text: str


@dataclass
class _Run:
    """The pieces of one text, as events have brought them."""

    first: int
    last: int
    pieces: list[tuple[_Slot, Event]] = field(default_factory=list)
    text: str = ""


class Asides:
    def __init__(self, form: Format) -> None:
        self._format = form
        self._texts = form.texts
        self._filtered: dict[tuple[str, str], str] = {}
        self._count = 0
        self._waiting: deque[Event] = deque()
        self._runs: dict[Place, _Run] = {}
        self._so_far: dict[Place, str] = {}
        self._delivered: dict[Place, str] = {}

    @property
    def is_idle(self) -> bool:
        return not (self._runs or self._waiting)

    def filter_reply(self, reply: Json) -> None:
        places: dict[Place, list[_Slot]] = {}
        for slot in self._find(reply):
            places.setdefault(slot.place, []).append(slot)
        for slots in places.values():
            is_cut_up = any(slot.text[0] == " " or slot.text[-1] == " " for slot in slots)
            for group in [slots] if is_cut_up else [[slot] for slot in slots]:
                self._rewrite(group)

    def filter_events(self, events: list[Event], is_last: bool) -> list[Event]:
        """Those that may go out now. A string may be a piece of a text, so its event waits."""
        for event in events:
            self._count += 1
            for slot in self._find(event.data):
                self._take(slot, event)
        if self.is_idle:
            return events
        self._waiting += events
        for place, run in list(self._runs.items()):
            if is_last or self._count - run.last >= _PATIENCE:
                self._settle(place)
        needed_from = min((run.first for run in self._runs.values()), default=self._count + 1)
        ready = len(self._waiting) - (self._count + 1 - needed_from)
        return [self._waiting.popleft() for _ in range(ready)]

    def _take(self, slot: _Slot, event: Event) -> None:
        place, text = slot.place, slot.text
        so_far = self._so_far.get(place, "")
        # Some fields are the same in each event, or hold all of the text so far.
        is_repeat = bool(so_far.strip()) and text.startswith(so_far)
        if is_repeat or (len(text) > _LONGEST_SYLLABLE and starts_anew(so_far, text)):
            self._settle(place)
            self._delivered.pop(place, None)
            so_far = ""
        self._so_far[place] = so_far[-_MOST_CONTEXT:] + text
        run = self._runs.setdefault(place, _Run(self._count, self._count))
        run.pieces.append((slot, event))
        run.last, run.text = self._count, run.text + text
        is_gibberish = len(run.text) > _LONGEST_WORD and run.text.isascii() and " " not in run.text
        if is_repeat or is_gibberish or _SENTENCE_END.search(text):
            self._settle(place, is_repeat)

    def _settle(self, place: Place, is_repeat: bool = False) -> None:
        if not (run := self._runs.pop(place, None)):
            return
        slots = [slot for slot, _ in run.pieces]
        before = self._delivered.get(place, "")
        if (text := self._rewrite(slots, before, is_repeat)) != run.text:
            for _, event in run.pieces:
                event.raw = b""
        self._delivered[place] = before + text if len(before) < _MOST_CONTEXT else text

    def _rewrite(self, slots: list[_Slot], before: str = "", is_repeat: bool = False) -> str:
        """Filter the slots as one text. If it changes, the first gets all of it."""
        name, raw = slots[0].name, "".join(slot.text for slot in slots)
        text = self._filter(name, before + raw, is_repeat)
        if text.startswith(before.rstrip()):
            text = text[len(before) :] if text.startswith(before) else text[len(before.rstrip()) :]
        elif before == self._filter(name, before, False):
            raise uncheckable("a label that is spread over the events of a field")
        else:  # without its own past, what went before reads as a label
            text = self._filter(name, raw, is_repeat)
        if text != raw:
            for slot in slots:
                slot.holder[slot.key] = text if slot is slots[0] else ""
        return text

    def _filter(self, name: str, text: str, is_repeat: bool) -> str:
        for channel in self._texts.channels[:_FIRST_TEXTS]:
            if (
                (channel.result or is_repeat)
                and channel.received == len(text)
                and channel.raw == text
            ):
                return channel.delivered
        if (name, text) not in self._filtered:
            # As JSON, since the key decides whether "Asian" or "white" is said of a person.
            document, filtered = _document(name, text), text
            result = self._texts.peek(document)
            matters = (
                result.edits or result.kept or (result.outcome == "unchecked" and _is_prose(text))
            )
            is_echo = matters and (name == "name" or " " in text) and self._format.body.quotes(text)
            if matters and not is_echo:
                (filtered,) = json.loads(self._texts.filter(document, shape="json").text).values()
            self._filtered[name, text] = filtered
        return self._filtered[name, text]

    def _find(self, holder: Json) -> list[_Slot]:
        """Exact types are compared, which leaves out what is `checked`."""
        found: list[_Slot] = []
        for key, value in holder.items():
            kind = type(value)
            if kind is str:
                if key in _CODE_KEYS and " " not in value and value.isascii():
                    continue
                if value and not (_OPAQUE_KEY.fullmatch(key) or self._is_unread(holder, key)):
                    found += _slot(key, holder, key, value)
            elif (kind is dict or kind is list) and value:
                if key in _TOKEN_KEYS and _holds_tokens(value):
                    raise uncheckable("logprobs or raw tokens")
                if self._is_unread(holder, key):
                    continue
                if inner := self._find(value) if kind is dict else self._find_in_list(key, value):
                    index = holder.get("index", holder.get("output_index"))
                    found += _under((key, index if type(index) is int else 0), inner)
        return found

    def _find_in_list(self, name: str, items: list[Any]) -> list[_Slot]:
        found: list[_Slot] = []
        for at, item in enumerate(items):
            if type(item) is dict:
                found += self._find(item)
            elif type(item) is list:
                found += self._find_in_list(name, item)
            elif type(item) is str and item:
                found += _slot(name, items, at, item)
        return found

    def _is_unread(self, holder: Json, key: str) -> bool:
        form, kind = self._format, holder.get("type")
        return (
            key in form.unread
            or (type(kind) is str and key in form.unread_by_type.get(kind, ()))
            or (key in _SIGNED_KEYS and bool(holder.get("signature")))
        )


def _slot(name: str, holder: Any, key: str | int, text: str) -> list[_Slot]:
    if _NO_WORDS.fullmatch(text):
        return []
    index = holder.get("index") if type(holder) is dict else None
    return [_Slot((name, index if type(index) is int else 0), name, holder, key, text)]


def _under(step: Place, slots: list[_Slot]) -> list[_Slot]:
    return [slot._replace(place=step + slot.place) for slot in slots]


def _document(name: str, text: str) -> str:
    return json.dumps({name: text}, ensure_ascii=False)


def _holds_tokens(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_tokens, value.values()))
    return isinstance(value, list) and any(item is not None for item in value)


def _is_prose(text: str) -> bool:
    """Code and codes are in no language, so the filter calls them unchecked too."""
    words = text.split()
    plain = sum(word.rstrip(".,!?").isalpha() for word in words)
    is_other_script = sum(char.isalpha() and not char.isascii() for char in text) > len(text) / 2
    return is_other_script or plain >= max(3, 0.8 * len(words))
