"""OpenAI's chat completions, as vLLM, Ollama and others serve them too."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec import Raw

from service.exchange.body import Body, Json, add_to_turn, checked, dig, objects, with_rule
from service.exchange.errors import RequestError, bad_request, uncheckable, unguardable
from service.exchange.format import Event, Format, Framing
from service.exchange.schemas import Schema
from service.exchange.texts import Channel, Texts, moved
from service.wire.sse import DONE, ServerSentEvents

# Reasoning is not signed here, and apps show it.
_TEXT_FIELDS = ("content", "refusal", "reasoning", "reasoning_content")
_NAMING = ("id", "object", "created", "model", "system_fingerprint", "service_tier")
# These differ from chunk to chunk, and say nothing.
_NOT_ENVELOPE = ("choices", "usage", "obfuscation", "p")
_RAW_TOKENS = ("logprobs", "top_logprobs", "prompt_logprobs", "return_token_ids")
_UNREAD_BY_TYPE = {"reasoning.encrypted": ("data",)}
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
    unread = frozenset(
        {
            *("annotations", "citations", "search_results", "thinking_blocks"),
            # llama.cpp's echoes of the request
            *("prompt", "generation_settings"),
        }
    )
    unread_by_type = _UNREAD_BY_TYPE

    def __init__(self, texts: Texts, body: Body, model: str = "") -> None:
        super().__init__(texts, body, model)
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

    def leads_with_prompt(self) -> bool:
        return any(Body(m).get("role") in _INSTRUCTING for m in self.body.items_of("messages")[:1])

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
            self.body.set("messages", [first, *messages[1:]])
        else:
            self.body.set("messages", [{"role": "system", "content": rule}, *messages])

    def add_rule_to_user(self, rule: str) -> None:
        add_to_turn(self.body, "messages", "content", rule, {"type": "text", "text": rule})

    def _schema(self, slot: _Slot) -> Schema:
        schema: Schema = None
        if slot.place == _CONTENT:
            schema = dig(self.body.get("response_format"), "json_schema", "schema")
        elif slot.key == "arguments":
            offered = [tool.get("function") for tool in objects(self.body.get("tools"))]
            for function in offered + objects(self.body.get("functions")):
                if dig(function, "name") == slot.holder.get("name"):
                    schema = dig(function, "parameters")
        return schema

    def _open(self, slot: _Slot) -> Channel:
        return self.texts.open(self._schema(slot), "json" if slot.key == "arguments" else None)

    def filter_reply(self, reply: Json) -> None:
        self.has_failed = "choices" not in reply and bool(reply.get("error"))
        for choice in () if self.has_failed else reply["choices"]:
            message = choice.get("message") or {}  # Azure's filter leaves none
            slots = list(_slots(message))
            parts = [slot for slot in slots if slot.key == "text"]
            if parts:
                raw = [part.holder["text"] for part in parts]
                shares = self.texts.filter_parts(raw, self._schema(parts[0]))
                for part, share in zip(parts, shares, strict=True):
                    part.holder["text"] = share
            for slot in slots:
                if slot.key != "text":
                    channel = self._open(slot)
                    slot.holder[slot.key] = checked(channel.read(slot.holder[slot.key]).text)
                    for note in objects(message.get("annotations")) * (slot.place == _CONTENT):
                        move_annotation(note.get("url_citation") or {}, channel)

    def framing(self, media_type: str) -> Framing:
        return ServerSentEvents()

    def filter_event(self, event: Event) -> list[Event]:
        if event.name == DONE:
            return [*(e for index in list(self._channels) for e in self._finish(index)), event]
        data = event.data
        choices = [choice for choice in data.get("choices") or () if _is_part_of_reply(choice)]
        if not choices:
            return [event]
        envelope = {key: value for key, value in data.items() if key not in _NOT_ENVELOPE}
        says_more = bool(data.get("usage")) or len(choices) < len(data["choices"])
        says_more |= envelope != self._envelope
        self._envelope = envelope
        earlier: list[Event] = []
        for choice in choices:
            index, delta = choice.get("index", 0), choice.get("delta") or {}
            slots = list(_slots(delta))
            earlier += self._finish_earlier(index, delta, slots)
            says_more |= self._filter_delta(index, delta, slots)
            says_more |= any(choice[key] for key in choice if key not in ("index", "delta"))
            if choice.get("finish_reason"):
                earlier += self._finish_choice(index, delta, slots)
        return [*earlier, Event(event.name, data, is_filler=not says_more)]

    def _finish_choice(self, index: int, delta: Json, slots: list[_Slot]) -> list[Event]:
        """Held text cannot follow the finish marker, so it joins that delta or goes before it."""
        for place, slot in {slot.place: slot for slot in slots}.items():
            channel, _ = self._channels[index].pop(place)
            slot.holder[slot.key] = checked(slot.holder[slot.key] + channel.finish())
            delta |= self._moved_annotations(index, channel) if place == _CONTENT else {}
        events = self._finish(index)
        del self._channels[index]
        return events

    def _moved_annotations(self, index: int, channel: Channel) -> Json:
        notes = self._annotations.pop(index, [])
        for note in notes:
            move_annotation(note.get("url_citation") or {}, channel)
        return {"annotations": notes} if notes else {}

    def _finish_earlier(self, index: int, delta: Json, slots: list[_Slot]) -> list[Event]:
        """SDKs take a text for complete once the next one starts, so it must be."""
        channels = self._channels.setdefault(index, {})
        # Some servers number every tool call 0, and only its id shows that a new one starts.
        has_id = any(tool.get("id") for tool in delta.get("tool_calls") or ())
        places = {slot.place for slot in slots}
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

    def _filter_delta(self, index: int, delta: Json, slots: list[_Slot]) -> bool:
        """Filter a delta in place. False if nothing is left in it."""
        channels = self._channels[index]
        for slot in slots:
            if slot.place not in channels:
                channels[slot.place] = self._open(slot), slot.key
            slot.holder[slot.key] = channels[slot.place][0].feed(slot.holder[slot.key])
        if _CONTENT in channels and delta.get("annotations"):  # their offsets wait for the edits
            self._annotations.setdefault(index, []).extend(delta.pop("annotations"))
        return any(delta.values())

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
            if place == _CONTENT and (notes := self._moved_annotations(index, channel)):
                deltas.append(notes)
        return [self._chunk({"index": index, "delta": d, "finish_reason": None}) for d in deltas]

    def may_end(self) -> bool:
        """Some servers send no [DONE] after the last finish marker."""
        return bool(self._envelope) and not self._channels

    def _chunk(self, choice: Json) -> Event:
        """One of our own. It names the reply, but must not repeat a server's own fields."""
        naming = {key: value for key, value in self._envelope.items() if key in _NAMING}
        return Event("", naming | {"choices": [choice]})

    def is_error(self, event: Event) -> bool:
        return super().is_error(event) or event.data.get("object") == "error"

    def is_last(self, event: Event) -> bool:
        return event.name == DONE

    def error_event(self, error: RequestError, body: Json) -> Event:
        return Event("", openai_error(error))


def openai_error(error: RequestError) -> Json:
    """In a stream, OpenAI's SDKs know no other shape, whoever the provider is."""
    kind = "invalid_request_error" if error.status < 500 else "api_error"
    message = error.attributed
    return {"error": {"message": message, "type": kind, "param": None, "code": error.reason}}


def _is_part_of_reply(choice: Json) -> bool:
    """Azure also sends choices that hold only its own filter's verdict, even after the end."""
    return choice.get("delta") is not None or bool(choice.get("finish_reason"))


def _slots(message: Json) -> Iterator[_Slot]:
    if dig(message, "audio", "data"):
        raise uncheckable("audio")
    for key in _TEXT_FIELDS:
        if message.get(key) and isinstance(message[key], str):
            yield _Slot((key, 0), message, key)
    for part in objects(message.get("content")):
        if part.get("type") == "text" and part.get("text"):
            yield _Slot(_CONTENT, part, "text")
    for detail in objects(message.get("reasoning_details")):
        # Claude's is signed, though a stream brings the signature last.
        if str(detail.get("format")).startswith("anthropic") and "text" in detail:
            detail["text"] = checked(detail["text"])
    for tool in objects(message.get("executed_tools")):
        if "output" in tool:
            tool["output"] = checked(tool["output"])
    if "arguments" in (message.get("function_call") or {}):
        yield _Slot(("function_call", 0), message["function_call"], "arguments")
    for position, tool in enumerate(message.get("tool_calls") or ()):
        place = ("tool_calls", tool.get("index", position))
        for kind, key in (("function", "arguments"), ("custom", "input")):
            if (holder := tool.get(kind)) and isinstance(holder.get(key) or "", str):
                holder[key] = holder.get(key) or ""
                yield _Slot(place, holder, key)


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
