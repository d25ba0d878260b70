"""AWS's binary event streams. botocore decodes them but cannot write them."""

import base64
import struct
import zlib

from service.exchange.body import Json, json_bytes, json_value
from service.exchange.errors import RequestError, garbled
from service.exchange.format import Event, Framing

EXCEPTION = "exception:"
"""Begins the name of an event that is an error, before its type."""

_PRELUDE = struct.Struct(">III")
_STRING = 7


class EventStream(Framing):
    media_type = "application/vnd.amazon.eventstream"

    def __init__(self) -> None:
        self._buffer = bytearray()

    def decode(self, chunk: bytes) -> list[Event]:
        buffer, events = self._buffer, []
        buffer += chunk
        while len(buffer) >= _PRELUDE.size:
            length, _, checksum = _PRELUDE.unpack_from(buffer)
            if zlib.crc32(buffer[:8]) != checksum or length < _PRELUDE.size + 4:
                raise garbled("an event's length is damaged")
            if len(buffer) < length:
                break
            events.append(self._event(bytes(buffer[:length])))
            del buffer[:length]
        return events

    def _event(self, frame: bytes) -> Event:
        from botocore.eventstream import EventStreamBuffer, ParserError  # slow to import

        parser = EventStreamBuffer()
        parser.add_data(frame)
        try:
            message = next(parser)
            headers = message.headers
            if headers.get(":message-type") != "event":
                return Event(EXCEPTION + str(headers.get(":exception-type")), {}, frame)
            if not isinstance(name := headers[":event-type"], str):
                raise TypeError
            return Event(name, self._unwrap(json_value(message.payload)), frame)
        except (ParserError, ValueError, LookupError, TypeError, RecursionError, struct.error):
            raise garbled("an event is damaged") from None

    def _unwrap(self, payload: object) -> Json:
        if not isinstance(payload, dict):
            raise TypeError
        return payload

    def _wrap(self, event: Event) -> tuple[str, Json]:
        return event.name, event.data

    def encode(self, event: Event) -> bytes:
        if event.raw:
            return event.raw
        if event.name.startswith(EXCEPTION):
            kind = event.name.removeprefix(EXCEPTION)
            return _frame({":message-type": "exception", ":exception-type": kind}, event.data)
        name, payload = self._wrap(event)
        return _frame({":message-type": "event", ":event-type": name}, payload)


class ChunkStream(EventStream):
    """InvokeModel's stream: each event holds one of the model's own, in base64."""

    def _unwrap(self, payload: object) -> Json:
        return super()._unwrap(json_value(base64.b64decode(super()._unwrap(payload)["bytes"])))

    def _wrap(self, event: Event) -> tuple[str, Json]:
        return "chunk", {"bytes": base64.b64encode(json_bytes(event.data)).decode()}


class KeyedChunkStream(ChunkStream):
    """Nova's: each chunk holds one of Converse's events, under its name."""

    _BESIDE = "amazon-bedrock-"

    def _event(self, frame: bytes) -> Event:
        event = super()._event(frame)
        names = [key for key in event.data if not key.startswith(self._BESIDE)]
        if len(names) != 1 or not isinstance(inner := event.data[names[0]], dict):
            return event
        beside = {key: value for key, value in event.data.items() if key != names[0]}
        return Event(names[0], inner | beside, frame)

    def _wrap(self, event: Event) -> tuple[str, Json]:
        if event.name == "chunk":
            return super()._wrap(event)
        beside = {key: value for key, value in event.data.items() if key.startswith(self._BESIDE)}
        inner = {key: value for key, value in event.data.items() if key not in beside}
        return super()._wrap(Event("chunk", {event.name: inner} | beside))


def exception_event(error: RequestError, body: Json) -> Event:
    kind = "validationException" if error.status < 500 else "modelStreamErrorException"
    return Event(EXCEPTION + kind, body)


def _frame(headers: dict[str, str], payload: Json) -> bytes:
    head = b""
    for name, value in (headers | {":content-type": "application/json"}).items():
        key, text = name.encode(), value.encode()
        head += struct.pack(f">B{len(key)}sBH{len(text)}s", len(key), key, _STRING, len(text), text)
    body = json_bytes(payload)
    lengths = struct.pack(">II", _PRELUDE.size + len(head) + len(body) + 4, len(head))
    message = lengths + zlib.crc32(lengths).to_bytes(4) + head + body
    return message + zlib.crc32(message).to_bytes(4)
