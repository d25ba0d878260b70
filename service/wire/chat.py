"""OpenAI's chat completions, as vLLM, Ollama and others serve them too."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Raw

from service.exchange.body import Body, Json, dig, has_text, objects, with_rule
from service.exchange.errors import RequestError, bad_request, unguardable, unknown
from service.exchange.format import Event, Format, Framing
from service.exchange.schemas import Schema
from service.exchange.texts import Channel, Texts, moved
from service.wire.sse import COMMENT, DONE, ServerSentEvents

# Reasoning is not signed here, and apps show it.
_TEXT_FIELDS = ("content", "refusal", "reasoning", "reasoning_content")
_KNOWN_FIELDS = frozenset(
    {*_TEXT_FIELDS, "role", "name", "tool_calls", "function_call", "annotations"}
)
_RAW_TOKENS = ("logprobs", "top_logprobs", "prompt_logprobs", "return_token_ids")
_CONTENT = ("content", 0)
_INSTRUCTING = ("system", "developer")


class _Part(msgspec.Struct):
    type: str


class _Message(msgspec.Struct, forbid_unknown_fields=True):
    """Only what a plain message has. Servers take images in fields of their own, too."""

    role: str
    content: str | list[_Part] | None = None
    name: Raw = Raw()
    refusal: Raw = Raw()
    annotations: Raw = Raw()
    reasoning: Raw = Raw()
    reasoning_content: Raw = Raw()
    tool_calls: Raw = Raw()
    tool_call_id: Raw = Raw()
    function_call: Raw = Raw()
    audio: None = None


class _Slot(NamedTuple):
    """A text in a message or delta: `holder[key]`."""

    place: tuple[str, int]
    holder: Json
    key: str


class ChatFormat(Format):
    def __init__(self, texts: Texts, body: Body) -> None:
        super().__init__(texts, body)
        self._channels: dict[int, dict[tuple[str, int], tuple[Channel, str]]] = {}
        self._annotations: dict[int, list[Json]] = {}
        self._envelope: Json = {}

    def is_text_only(self) -> bool:
        messages = self.body.outline("messages", list[_Message])
        parts = (p for m in messages or () if isinstance(m.content, list) for p in m.content)
        tools = objects(self.body.get("tools"))
        return (
            messages is not None
            and all(part.type in ("text", "refusal") for part in parts)
            and all(tool.get("type") in ("function", "custom") for tool in tools)
            and not {"web_search_options", "images"} & self.body.fields.keys()
        )

    def own_prompt(self) -> bytes:
        messages = self.body.skim("messages", list[dict[str, Raw]]) or []
        roles = [f'"{role}"'.encode() for role in _INSTRUCTING]
        own = (message for message in messages if bytes(message.get("role", b"")) in roles)
        return b"".join(bytes(message.get("content", b"")) for message in own)

    def check_request(self) -> None:
        if any(map(self.body.get, _RAW_TOKENS)):
            raise unguardable("logprobs or token ids")
        if self.body.get("audio") or "audio" in str(self.body.get("modalities")):
            raise unguardable("audio output")

    def add_rule(self, rule: str) -> None:
        messages = self.body.skim("messages", list[Raw])
        if not messages:
            raise bad_request("messages must be a list with at least one message")
        # Many chat templates take one system message only, and only in first place.
        first = Body(messages[0])
        if first.get("role") in _INSTRUCTING:
            block = {"type": "text", "text": rule}
            first.set("content", with_rule(first.get("content"), rule, block))
            self.body.set("messages", [Raw(first.encode()), *messages[1:]])
        else:
            self.body.set("messages", [{"role": "system", "content": rule}, *messages])

    def _open(self, slot: _Slot) -> Channel:
        schema: Schema = None
        if slot.key == "content":
            schema = dig(self.body.get("response_format"), "json_schema", "schema")
        elif slot.key == "arguments":
            offered = [tool.get("function") for tool in objects(self.body.get("tools"))]
            for function in offered + objects(self.body.get("functions")):
                if dig(function, "name") == slot.holder.get("name"):
                    schema = dig(function, "parameters")
        return self.texts.open(schema, "json" if slot.key == "arguments" else None)

    def filter_reply(self, reply: Json) -> None:
        for choice in reply["choices"]:
            message = choice["message"]
            for slot in _slots(choice, message):
                channel = self._open(slot)
                slot.holder[slot.key] = channel.feed(slot.holder[slot.key]) + channel.finish()
                if slot.key == "content" and channel.result:
                    for note in message.get("annotations") or ():
                        move_annotation(note.get("url_citation") or {}, channel)

    def framing(self) -> Framing:
        return ServerSentEvents()

    def filter_event(self, event: Event) -> list[Event]:
        if event.name == DONE:
            return [*(e for index in list(self._channels) for e in self._finish(index)), event]
        choices = event.data.get("choices")
        if not choices:
            if event.name != COMMENT and choices is None and "usage" not in event.data:
                raise unknown("a kind of event")
            return [event]
        self._envelope = {k: v for k, v in event.data.items() if k not in ("choices", "usage")}
        says_more = bool(event.data.get("usage"))
        earlier: list[Event] = []
        endings: list[Event] = []
        for choice in choices:
            earlier += self._finish_earlier(choice)
            says_more |= self._filter_choice(choice)
            if choice.get("finish_reason"):
                # Held text must come before the finish marker, so that moves to a chunk of its own.
                marker = choice | {"delta": {}}
                choice["finish_reason"] = None
                endings += [*self._finish(choice.get("index", 0)), self._chunk(marker)]
                del self._channels[choice.get("index", 0)]
        if endings and "usage" in event.data:
            endings[-1].data["usage"] = event.data.pop("usage")
        own = (
            []
            if endings and not says_more
            else [Event(event.name, event.data, is_filler=not says_more)]
        )
        return earlier + own + endings

    def _finish_earlier(self, choice: Json) -> list[Event]:
        """SDKs take a text for complete once the next one starts, so it must be."""
        index, delta = choice.get("index", 0), choice.get("delta") or {}
        channels = self._channels.setdefault(index, {})
        # Some servers number every tool call 0, and only its id shows that a new one starts.
        has_id = any(tool.get("id") for tool in delta.get("tool_calls") or ())
        places = {slot.place for slot in _slots(choice, delta)}
        if not has_id and places <= channels.keys():
            return []
        return self._finish(
            index,
            [
                place
                for place, (channel, key) in channels.items()
                if (_is_json(channel.raw) if key == "arguments" else place not in places)
            ],
        )

    def _filter_choice(self, choice: Json) -> bool:
        """Filter a delta in place. False if nothing is left in it."""
        index, delta = choice.get("index", 0), choice.get("delta") or {}
        channels = self._channels[index]
        for slot in _slots(choice, delta):
            if slot.place not in channels:
                channels[slot.place] = self._open(slot), slot.key
            slot.holder[slot.key] = channels[slot.place][0].feed(slot.holder[slot.key])
        if _CONTENT in channels and delta.get("annotations"):  # their offsets wait for the edits
            self._annotations.setdefault(index, []).extend(delta.pop("annotations"))
        return has_text(delta) or any(
            map(delta.get, (*_TEXT_FIELDS, "tool_calls", "function_call"))
        )

    def _finish(self, index: int, places: list[tuple[str, int]] | None = None) -> list[Event]:
        deltas: list[Json] = []
        channels = self._channels[index]
        for place in list(channels) if places is None else places:
            (field, number), (channel, key) = place, channels.pop(place)
            rest = channel.finish()
            if rest and field == "tool_calls":
                kind = "function" if key == "arguments" else "custom"
                deltas.append({field: [{"index": number, kind: {key: rest}}]})
            elif rest:
                deltas.append({field: {key: rest} if field == "function_call" else rest})
            if place == _CONTENT and (notes := self._annotations.pop(index, None)):
                for note in notes:
                    move_annotation(note.get("url_citation") or {}, channel)
                deltas.append({"annotations": notes})
        return [self._chunk({"index": index, "delta": d, "finish_reason": None}) for d in deltas]

    def may_end(self) -> bool:
        """Some servers send no [DONE] after the last finish marker."""
        return bool(self._envelope) and not self._channels

    def _chunk(self, choice: Json) -> Event:
        return Event("", self._envelope | {"choices": [choice]})

    def is_error(self, event: Event) -> bool:
        return bool(event.data.get("error")) or event.data.get("object") == "error"

    def is_last(self, event: Event) -> bool:
        return event.name == DONE

    def error_event(self, error: RequestError, body: Json) -> Event:
        return Event("", body)


def _slots(choice: Json, message: Json) -> Iterator[_Slot]:
    if choice.get("logprobs") or choice.get("token_ids") or choice.get("text"):
        raise unknown("logprobs or raw tokens")
    if "delta" in choice and "message" in choice and has_text([choice["message"], choice["delta"]]):
        raise unknown("both a message and a delta")
    if any(has_text(value) for key, value in message.items() if key not in _KNOWN_FIELDS):
        raise unknown("a kind of message field")
    for key in _TEXT_FIELDS:
        if message.get(key):
            if not isinstance(message[key], str):
                raise unknown("content that is not plain text")
            yield _Slot((key, 0), message, key)
    if "arguments" in (message.get("function_call") or {}):
        yield _Slot(("function_call", 0), message["function_call"], "arguments")
    for position, tool in enumerate(message.get("tool_calls") or ()):
        place = ("tool_calls", tool.get("index", position))
        for kind, key in (("function", "arguments"), ("custom", "input")):
            if holder := tool.get(kind):
                holder[key] = holder.get(key) or ""
                yield _Slot(place, holder, key)
        if tool.get("type") not in (None, "function", "custom"):
            raise unknown("a kind of tool call")


def _is_json(text: str) -> bool:
    try:
        return text.rstrip().endswith("}") and json.loads(text) is not None
    except ValueError:
        return False


def move_annotation(note: Json, channel: Channel) -> None:
    """OpenAI's annotations count characters of the reply, which edits shift."""
    for key in ("start_index", "end_index", "index"):
        if channel.result and isinstance(note.get(key), int):
            note[key] = moved(note[key], channel.result.edits)
