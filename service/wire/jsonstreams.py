"""Streams of bare JSON objects: one a line, or in an array that is written bit by bit."""

import codecs
import json
import re

from service.exchange.body import MOST_VALUES, has_more_values, json_bytes, json_value
from service.exchange.errors import garbled
from service.exchange.format import Event, Framing

_BETWEEN_ITEMS = re.compile(r"[\s\[,\]]*")


class Lines:
    """Cuts chunks into lines. An empty chunk is the end, and gives an unfinished line too."""

    def __init__(self) -> None:
        self._partial: list[bytes] = []

    def feed(self, chunk: bytes) -> list[bytes]:
        *lines, rest = (chunk or b"\n").split(b"\n")
        if lines:
            lines[0], self._partial = b"".join([*self._partial, lines[0]]), []
        self._partial.append(rest)
        return [line for line in lines if line and not line.isspace()]


class JsonLines(Framing):
    media_type = "application/x-ndjson"

    def __init__(self) -> None:
        self._lines = Lines()

    def decode(self, chunk: bytes) -> list[Event]:
        try:
            return [_event(json_value(line), line) for line in self._lines.feed(chunk)]
        except (ValueError, RecursionError):
            raise garbled("a line is not JSON") from None

    def encode(self, event: Event) -> bytes:
        return (event.raw or json_bytes(event.data)) + b"\n"


class JsonArray(Framing):
    media_type = "application/json"

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._pieces: list[str] = []
        self._is_open = False

    def decode(self, chunk: bytes) -> list[Event]:
        self._pieces.append(self._decoder.decode(chunk, final=not chunk))
        if chunk and b"}" not in chunk:
            return []
        text, at, events = "".join(self._pieces), 0, []
        if len(text) > MOST_VALUES and has_more_values(text.encode(), MOST_VALUES):
            raise garbled("an event has too many values")
        while (at := _next_item(text, at)) < len(text):
            try:
                value, at = json.JSONDecoder().raw_decode(text, at)
            except json.JSONDecodeError:
                if not chunk:
                    raise garbled("its array is cut off, or is not JSON") from None
                break
            events.append(_event(value, b""))
        self._pieces = [text[at:]]
        return events

    def encode(self, event: Event) -> bytes:
        lead, self._is_open = b",\r\n" if self._is_open else b"[", True
        return lead + json_bytes(event.data)

    def closing(self) -> bytes:
        return b"]" if self._is_open else b"[]"


def _next_item(text: str, at: int) -> int:
    between = _BETWEEN_ITEMS.match(text, at)
    return between.end() if between else at


def _event(value: object, raw: bytes) -> Event:
    if not isinstance(value, dict):
        raise garbled("an event is not a JSON object")
    return Event("", value, raw)
