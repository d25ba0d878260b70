"""JSON on the wire. A request is edited one field at a time, and its image is never decoded."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from itertools import accumulate, groupby
from typing import Any, TypeVar, cast

import msgspec
from msgspec import Raw
from propcache.api import cached_property

from guard.checkpoint import checkpoint
from service.exchange.errors import RequestError, bad_request

T = TypeVar("T")

Json = dict[str, Any]
Pieces = list[bytes | memoryview]
"""Bytes to be sent one after the other, so that an image need not be copied to join them."""

# Decoding cannot be interrupted, and a value of two bytes can take a hundred in memory.
MOST_VALUES = 500_000
# Nor can copying a text, which takes four bytes a character once it has one emoji.
MOST_TEXT = 16 * 2**20
_FEW = 256
_SLICE = 2**17
_NOT_MARKS = bytes(set(range(256)) - set(b"[]{},"))
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_FIELDS = msgspec.json.Decoder(dict[str, Raw])
_REMOVED = object()
_LONG = 8192
_STRIDE = 1024
# Outside its strings, JSON has no capital but E. What follows it is longer than any escape.
_WITHIN_STRING = re.compile(rb"[A-DF-Z][A-Za-z0-9+/]{6}")


class _CheckedText(str):
    __slots__ = ()


class _CheckedObject(dict[str, Any]):
    __slots__ = ()


class _CheckedList(list[Any]):
    __slots__ = ()


_CHECKED: dict[type, type] = {str: _CheckedText, dict: _CheckedObject, list: _CheckedList}
_ENCODER = msgspec.json.Encoder(enc_hook=str)


def checked(value: T) -> T:
    """The same value of a reply, marked as filtered or as not to be read. `Asides` skips it."""
    kind = _CHECKED.get(type(value))
    return kind(value) if kind else value


def json_bytes(value: object) -> bytes:
    try:
        return _ENCODER.encode(value)
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can carry
        return json.dumps(value, separators=(",", ":"), default=asdict).encode()


def _before_reading(data: bytes | Raw | str) -> None:
    if len(data) > _SLICE:
        checkpoint()


def json_value(data: bytes | Raw) -> Any:
    """Raises ValueError unless it is JSON in UTF-8, of no more than `MOST_VALUES`."""
    if len(data) > MOST_VALUES and has_more_values(bytes(data), MOST_VALUES):
        raise ValueError("too many values")
    _before_reading(data)
    try:
        return msgspec.json.decode(data)
    except msgspec.DecodeError:  # perhaps NaN or half of a surrogate pair, which SDKs do read
        return json.loads(bytes(data).decode())


def is_simple(data: bytes, most: int = _FEW) -> bool:
    """Whether some JSON has no more than this many brackets and commas, as with one image."""
    for mark in b"{[,":
        at = -1
        # find() runs through an image many times faster than count() does.
        while (at := data.find(mark, at + 1)) >= 0:
            if (most := most - 1) < 0:
                return False
    return True


def has_more_values(data: bytes, most: int) -> bool:
    if len(data) <= most or is_simple(data):
        return False
    counts = (len(marks.translate(None, b"]}")) for marks in _structure(data))
    return any(total > most for total in accumulate(counts))


def is_deeper(data: bytes, most: int) -> bool:
    depth = 0
    for marks in _structure(data):
        steps = memoryview(marks.translate(_DEPTH_STEPS, b",")).cast("b")
        depths = list(accumulate(steps, initial=depth))
        if max(depths) > most:
            return True
        depth = depths[-1]
    return False


def _structure(data: bytes) -> Iterator[bytes]:
    """The brackets and commas outside strings, a slice at a time."""
    is_in_string, carried = False, b""
    for at in range(0, len(data), _SLICE):
        checkpoint()
        piece = (carried + data[at : at + _SLICE]).replace(b"\\\\", b"").replace(b'\\"', b"")
        carried = b"\\" * piece.endswith(b"\\")
        parts = piece.split(b'"')
        yield b"".join(parts[is_in_string::2]).translate(None, _NOT_MARKS)
        is_in_string ^= len(parts) % 2 == 0


def check_values(data: bytes, most: int = MOST_VALUES) -> None:
    if has_more_values(data, most):
        raise RequestError(413, "too_large", f"the JSON has more than {most:,} values")


def check_text_size(size: int, name: str) -> None:
    if size > MOST_TEXT:
        raise RequestError(413, "too_large", f"{name} is more than {MOST_TEXT >> 20} MiB of text")


class Body:
    def __init__(self, data: bytes | Raw) -> None:
        self._data = data
        self._edits: dict[str, object] = {}
        _before_reading(data)
        try:
            self.fields = _FIELDS.decode(data)
        except (ValueError, RecursionError):
            raise bad_request("the body is not a JSON object") from None

    def get(self, name: str) -> Any:
        """A small field, decoded. None if it is absent."""
        check_text_size(len(self.fields.get(name, b"")), name[:60])
        try:
            return json_value(self.fields[name]) if name in self.fields else None
        except ValueError:
            raise bad_request(f"{name} is not valid JSON in UTF-8") from None

    def skim(self, name: str, shape: type[T]) -> T | None:
        """Only what `shape` names of a large field. None if it has some other shape."""
        return _decoded(self.fields, name, shape)

    def outline(self, name: str, shape: type[T]) -> T | None:
        """Like `skim`, and faster, but long strings may be cut short. None if it is still huge."""
        is_huge = len(self._outline.get(name, b"")) > MOST_TEXT
        return None if is_huge else _decoded(self._outline, name, shape)

    @cached_property
    def _outline(self) -> dict[str, Raw]:
        return Body(_shortened(bytes(self._data))).fields

    def set(self, name: str, value: object) -> None:
        """Replace or add a field in what is sent. Raw and Body parts go as they are."""
        self._edits[name] = value

    def remove(self, name: str) -> None:
        self._edits[name] = _REMOVED

    def items_of(self, name: str) -> list[Raw]:
        """The items of a large list, undecoded. Google takes a lone object for a list of one."""
        if self.skim(name, dict[str, Raw]) is not None:
            return [self.fields[name]]
        return self.skim(name, list[Raw]) or []

    def quotes(self, text: str) -> bool:
        """Whether one of its strings is this text."""
        spellings = json_bytes(text), json.dumps(text).encode()
        return any(spelling in bytes(self._data) for spelling in spellings)

    def encode(self) -> bytes:
        return b"".join(self.pieces())

    def pieces(self) -> Pieces:
        if not self._edits:
            return [bytes(self._data)]
        parts: Pieces = []
        for name, value in (self.fields | self._edits).items():
            if value is not _REMOVED:
                parts += (b",", msgspec.json.encode(name), b":", *_encoded(value))
        pieces: Pieces = []
        for is_long, run in groupby([b"{", *parts[1:], b"}"], key=lambda part: len(part) > _LONG):
            alike = list(run)
            pieces += alike if is_long else [b"".join(alike)]
        return pieces


def _encoded(value: object) -> Pieces:
    if isinstance(value, Raw):
        return [memoryview(value)]
    if isinstance(value, Body):
        return value.pieces()
    if isinstance(value, list) and any(isinstance(item, Raw | Body) for item in value):
        items = [part for item in value for part in (b",", *_encoded(item))]
        return [b"[", *items[1:], b"]"]
    checkpoint()
    return [json_bytes(value)]


def _decoded(fields: dict[str, Raw], name: str, shape: type[T]) -> T | None:
    try:
        _before_reading(fields[name])
        return msgspec.json.decode(fields[name], type=shape)
    except (KeyError, ValueError):
        return None


def _shortened(data: bytes) -> bytes:
    """Valid JSON, with a tilde for the tail of each long string that a few glances find."""
    kept: list[bytes] = []
    start, at = 0, _STRIDE
    while at < len(data):
        if found := _WITHIN_STRING.search(data, at, at + 64):
            at = data.index(b'"', found.end())
            if at - found.end() > _LONG and not data.endswith(b"\\", 0, at):
                kept += (data[start : found.end()], b"~")
                start = at
        at += _STRIDE
    return b"".join([*kept, data[start:]])


def dig(value: object, *keys: str) -> Any:
    """The value under nested keys, or None where one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: object) -> list[Json]:
    """The objects in a list, and none if it is no list."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def with_rule(prompt: object, rule: str, block: dict[str, str]) -> object:
    """A system prompt, as text or a list of blocks, that holds the rule once.

    The rule goes last, so that the caller's cached prefix and its markers stay as they are.
    `block` is empty for a format that has no blocks.
    """
    if not (block or prompt is None or isinstance(prompt, str)):
        raise bad_request("the prompt must be text")
    if not prompt:
        return [block] if isinstance(prompt, list) else rule
    if isinstance(prompt, str):
        _before_reading(prompt)
        return prompt if rule in prompt else f"{prompt}\n\n{rule}"
    if not isinstance(prompt, list):
        raise bad_request("the system prompt must be text or a list of blocks")
    if any(rule in str(item.get("text")) for item in objects(prompt)):
        return prompt
    return [*prompt, block]


class _Block(msgspec.Struct):
    text: Any = None


class _Turn(msgspec.Struct):
    role: Any = "user"
    content: str | list[_Block] | _Block | None = None
    parts: list[_Block] | _Block | None = None


def opening_words(body: Body, field: str, roles: tuple[str, ...] = ()) -> bytes:
    """The text of the user's first turn, and of earlier ones in `roles`. Images are passed over."""
    words = _opening_words(body.outline(field, _TURNS), roles)
    # Where an outline cuts a long text depends on the size of the image before it.
    if any(text.endswith("~") for text in words) and len(body.fields[field]) <= MOST_TEXT:
        words = _opening_words(body.skim(field, _TURNS), roles)
    return "\n".join(filter(None, words)).encode()


_TURNS: Any = str | list[_Turn] | _Turn


def _opening_words(turns: str | list[_Turn] | _Turn | None, roles: tuple[str, ...]) -> list[str]:
    if turns is None or isinstance(turns, str):
        return [turns or ""]
    words = []
    for turn in turns if isinstance(turns, list) else [turns]:
        content = turn.content or turn.parts or []
        if turn.role in ("user", *roles):
            blocks = content if isinstance(content, list) else [content]
            texts = (block if isinstance(block, str) else block.text for block in blocks)
            words += [text for text in texts if isinstance(text, str)]
        if turn.role == "user" and content:
            break
    return words


def add_to_turn(body: Body, field: str, key: str, rule: str, block: dict[str, str]) -> None:
    """Put the rule at the end of the user's first turn, which is the same on every later call."""
    turns: list[Raw | Body | Json] = [*body.items_of(field)]
    for at, raw in enumerate(turns):
        turn = Body(cast(Raw, raw))
        if turn.get("role") not in ("user", None) or key not in turn.fields:
            continue
        if not (blocks := turn.items_of(key)) or not block:
            turn.set(key, with_rule(turn.get(key), rule, block))
        elif not any(rule in str(each.text) for each in turn.skim(key, list[_Block]) or ()):
            turn.set(key, [*blocks, block])
        turns[at] = turn
        break
    else:
        turns.append({"role": "user", key: [block] if block else rule})
    body.set(field, turns)
