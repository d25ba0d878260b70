"""Server-sent events."""

import re

from guard.checkpoint import checkpoint
from service.exchange.body import dig, json_bytes, json_value
from service.exchange.errors import garbled
from service.exchange.format import Event, Framing

DONE = "[DONE]"
"""The name that we give to OpenAI's closing `data: [DONE]`."""
COMMENT = ":"

# Formats pass these unread, so no event with data of its own may have such a name.
_OWN_NAMES = (DONE.encode(), COMMENT.encode())
_LINE_END = re.compile(rb"\r\n|\r|\n")


class ServerSentEvents(Framing):
    media_type = "text/event-stream"

    def __init__(self) -> None:
        self._partial: list[bytes] = []
        self._after_return = False
        self._name = b""
        self._data: list[bytes] = []

    def decode(self, chunk: bytes) -> list[Event]:
        # A CRLF may be cut in two.
        chunk = chunk.removeprefix(b"\n") if self._after_return else chunk
        lines = _LINE_END.split(chunk) if b"\r" in chunk else chunk.split(b"\n")
        self._after_return = chunk.endswith(b"\r")
        self._partial.append(lines[0])
        if len(lines) == 1:
            return []
        lines[0] = b"".join(self._partial)
        self._partial = [lines.pop()]
        return [event for line in lines if (event := self._read(line))]

    def _read(self, line: bytes) -> Event | None:
        checkpoint()
        if not line:
            return self._dispatch()
        if line.startswith(b"data: "):  # as providers write it, and with one copy fewer
            self._data.append(line[6:])
            return None
        field, _, value = line.removeprefix(b"\xef\xbb\xbf").partition(b":")
        if field == b"data":
            self._data.append(value.removeprefix(b" "))
        elif field == b"event":
            self._name = value.strip()
        elif field == b"error":  # llama.cpp's, which SDKs would skip
            return _error(value.strip())
        elif not field:
            # It keeps the connection alive. Its words are unchecked, so they stay here.
            return Event(COMMENT, {}, b":\n\n")
        return None

    def _dispatch(self) -> Event | None:
        name, data = self._name, b" ".join(self._data).strip()
        self._name, self._data = b"", []
        if not data:
            return None
        if data == DONE.encode():
            return Event(DONE, {}, _frame(b"", data))
        try:
            parsed = json_value(data)
        except (ValueError, RecursionError):
            raise garbled("an event is not JSON") from None
        if not isinstance(parsed, dict):
            raise garbled("an event is not a JSON object")
        if name in _OWN_NAMES or not name.isascii():
            raise garbled("an event has a name that no provider uses")
        checkpoint()
        return Event(name.decode(), parsed, _frame(name, data))

    def encode(self, event: Event) -> bytes:
        return event.raw or _frame(event.name.encode(), json_bytes(event.data))


def _error(value: bytes) -> Event:
    try:
        cause = json_value(value)
    except (ValueError, RecursionError):
        cause = {"message": value.decode(errors="replace")}
    return Event("error", cause if dig(cause, "error") else {"error": cause})


def _frame(name: bytes, data: bytes) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name, data) if name else b"data: %s\n\n" % data
