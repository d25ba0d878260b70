"""OpenAI's Responses, whose streams repeat each text in up to five events."""

from dataclasses import dataclass, field

import msgspec

from service.exchange.body import (
    Body,
    Json,
    add_to_turn,
    checked,
    dig,
    objects,
    opening_words,
    with_rule,
)
from service.exchange.errors import RequestError, bad_request, uncheckable, unguardable
from service.exchange.format import Event, Format, Framing
from service.exchange.schemas import Schema
from service.exchange.texts import Channel, Texts
from service.wire.chat import move_annotation, openai_error
from service.wire.sse import COMMENT, DONE, ServerSentEvents

# Streamed texts, by the middle of their events' names, and the key of the whole in `.done`.
_TEXT_EVENTS = {
    "output_text": "text",
    "refusal": "refusal",
    "reasoning_text": "text",
    "reasoning_summary_text": "text",
    "function_call_arguments": "arguments",
    "custom_tool_call_input": "input",
}
_TEXT_PARTS = ("output_text", "refusal", "reasoning_text", "summary_text")
_TOOL_TEXT = {"function_call": "arguments", "custom_tool_call": "input"}
_TOOLS = ("function_call", "custom_tool_call", "shell_call", "apply_patch_call", "program")
# What tools on the provider's side returned.
_UNREAD_BY_TYPE = {
    "file_search_call": ("results",),
    "web_search_call": ("results",),
    "code_interpreter_call": ("outputs",),
    "mcp_call": ("output", "error"),
    "mcp_list_tools": ("tools",),
    "tool_search_output": ("tools",),
} | {f"{tool}_output": ("output", "result") for tool in _TOOLS}
_ECHOES = (
    *("instructions", "input", "input_messages", "prompt", "tools", "tool_choice", "text"),
    *("metadata", "user", "safety_identifier", "prompt_cache_key"),
)
_BARE_DELTA = frozenset(
    {
        *("type", "delta", "sequence_number", "item_id", "logprobs", "obfuscation"),
        *("output_index", "content_index", "summary_index"),
    }
)
_PLAIN_ITEMS = frozenset(
    {"message", "input_text", *_TEXT_PARTS, *_TOOL_TEXT, *(f"{tool}_output" for tool in _TOOL_TEXT)}
)
_STORED_CONTENT = ("previous_response_id", "conversation", "prompt")
_ENDINGS = ("response.completed", "response.incomplete", "response.failed")


class _Item(msgspec.Struct):
    type: str | None = None
    role: str | None = None
    content: "str | list[_Item] | None" = None
    output: "str | list[_Item] | None" = None


@dataclass
class _Text:
    channel: Channel
    template: Event
    """A delta of this text, to copy for the one that carries what was held."""
    annotations: list[Event] = field(default_factory=list)


class _NumberedEvents(ServerSentEvents):
    """Holding and merging deltas must leave no gaps in `sequence_number`."""

    def __init__(self) -> None:
        super().__init__()
        self._next = 0

    def encode(self, event: Event) -> bytes:
        if event.raw:
            self._next = event.data.get("sequence_number", self._next - 1) + 1
        else:
            event.data["sequence_number"] = self._next
            self._next += 1
        return super().encode(event)


class ResponsesFormat(Format):
    unread = frozenset({"annotations", "annotation", "sources", "citations"})
    unread_by_type = _UNREAD_BY_TYPE

    def __init__(self, texts: Texts, body: Body, model: str = "") -> None:
        super().__init__(texts, body, model)
        self._open: dict[tuple[object, ...], _Text] = {}
        self._filtered: dict[str, Channel] = {}
        self._tool_names: dict[object, str] = {}

    def own_prompt(self) -> bytes:
        return bytes(self.body.fields.get("instructions") or b"")

    def instruction(self) -> bytes:
        return opening_words(self.body, "input", ("system", "developer"))

    def is_text_only(self) -> bool:
        body = self.body
        items = body.outline("input", list[_Item])
        if items is None and body.outline("input", str) is None:
            return False
        return (
            _is_plain(items)
            and all(
                tool.get("type") in ("function", "custom") for tool in objects(body.get("tools"))
            )
            and not any(map(body.get, _STORED_CONTENT))
        )

    def check_request(self) -> None:
        if self.body.get("background"):
            raise unguardable("a background response")
        if self.body.get("top_logprobs") or "logprobs" in str(self.body.get("include")):
            raise unguardable("logprobs")

    def add_rule(self, rule: str) -> None:
        instructions = self.body.get("instructions") or ""
        if not isinstance(instructions, str):
            raise bad_request("instructions must be text")
        self.body.set("instructions", with_rule(instructions, rule, {}))

    def add_rule_to_user(self, rule: str) -> None:
        if self.body.items_of("input"):
            add_to_turn(self.body, "input", "content", rule, {"type": "input_text", "text": rule})
        else:
            self.body.set("input", with_rule(self.body.get("input") or "", rule, {}))

    def _channel(self, kind: str, tool: str | None) -> Channel:
        schema: Schema = None
        if kind == "output_text":
            schema = dig(self.body.get("text"), "format", "schema")
        elif kind.startswith("function_call"):
            offered = objects(self.body.get("tools"))
            schema = next((t.get("parameters") for t in offered if t.get("name") == tool), None)
        return self.texts.open(schema, "json" if kind.startswith("function_call") else None)

    def _filter_whole(self, holder: Json, key: str, kind: str) -> None:
        """Each distinct text is filtered and counted once, however often it is repeated."""
        if not (text := holder.get(key)) or not isinstance(text, str):
            return
        if text not in self._filtered:
            self._filtered[text] = self._channel(kind, holder.get("name"))
            self._filtered[text].read(text)
        channel = self._filtered[text]
        holder[key] = checked(channel.delivered)
        for note in holder.get("annotations") or ():
            move_annotation(note, channel)

    def _filter_part(self, part: Json) -> None:
        kind = part["type"]
        if kind in _TEXT_PARTS:
            self._filter_whole(part, "refusal" if kind == "refusal" else "text", kind)

    def _filter_item(self, item: Json) -> None:
        kind = item["type"]
        if kind in ("message", "reasoning"):
            parts = objects(item.get("summary")) + objects(item.get("content"))
            texts = [part["text"] for part in parts if part["type"] == "output_text"]
            if len(texts) > 1 and texts[0] not in self._filtered:  # one text, cut into parts
                shares = iter(self.texts.filter_parts(texts))
                for part in parts:
                    part |= {"text": next(shares)} if part["type"] == "output_text" else {}
                parts = [part for part in parts if part["type"] != "output_text"]
            for part in parts:
                self._filter_part(part)
        elif kind in _TOOL_TEXT:
            self._filter_whole(item, _TOOL_TEXT[kind], kind)

    def filter_reply(self, reply: Json) -> None:
        if reply.get("status") == "failed":
            self.has_failed = True
        reply |= {key: checked(reply[key]) for key in _ECHOES if key in reply}
        for item in reply["output"] or ():
            self._filter_item(item)
        if isinstance(reply.get("output_text"), str):  # some servers add this convenience
            self._filter_whole(reply, "output_text", "output_text")

    def framing(self, media_type: str) -> Framing:
        return _NumberedEvents()

    def filter_event(self, event: Event) -> list[Event]:
        if event.name in (COMMENT, DONE):
            return [event]
        data = event.data
        kind, _, step = data["type"].removeprefix("response.").rpartition(".")
        # Not by content_index: some servers count it up with every delta.
        item = data.get("output_index")
        changed = Event(event.name, data)
        if kind in _TEXT_EVENTS and step == "delta":
            return [self._filter_delta((kind, item), changed)]
        if kind == "output_text.annotation" and ("output_text", item) in self._open:
            self._open["output_text", item].annotations.append(changed)
            return []
        is_over = data["type"] in _ENDINGS
        ending = [
            key for key in self._open if is_over or (step == "done" and item in (key[1], None))
        ]
        held = [released for key in ending for released in self._finish(key)]
        if kind in _TEXT_EVENTS:
            self._filter_whole(data, _TEXT_EVENTS[kind], kind)
        elif "part" in data:
            self._filter_part(data["part"])
        elif "item" in data:
            if data["item"]:
                self._tool_names[item] = data["item"].get("name")
                self._filter_item(data["item"])
        elif "response" in data:
            data["response"].setdefault("output", None)
            self.filter_reply(data["response"])
        elif kind == "audio":
            raise uncheckable("audio")
        return [*held, changed]

    def _filter_delta(self, key: tuple[object, ...], event: Event) -> Event:
        if key not in self._open:
            channel = self._channel(str(key[0]), self._tool_names.get(key[1]))
            self._open[key] = _Text(channel, event)
        text = self._open[key]
        text.template = event
        released = text.channel.feed(event.data["delta"])
        is_filler = not released and event.data.keys() <= _BARE_DELTA
        return Event(event.name, event.data | {"delta": released}, is_filler=is_filler)

    def _finish(self, key: tuple[object, ...]) -> list[Event]:
        text = self._open.pop(key)
        rest = text.channel.finish()
        self._filtered[text.channel.raw] = text.channel
        for event in text.annotations:
            move_annotation(event.data["annotation"], text.channel)
        bare = {name: value for name, value in text.template.data.items() if name in _BARE_DELTA}
        last = Event(text.template.name, bare | {"delta": rest})
        return [last, *text.annotations] if rest else text.annotations

    def is_error(self, event: Event) -> bool:
        return event.data.get("type") == "error" or super().is_error(event)

    def is_last(self, event: Event) -> bool:
        return event.data.get("type") in _ENDINGS

    def error_event(self, error: RequestError, body: Json) -> Event:
        # The flat fields are the documented event; the SDK raises only on the nested one.
        body = openai_error(error)
        return Event("error", body["error"] | body | {"type": "error"})


def _is_plain(items: str | list[_Item] | None) -> bool:
    if not isinstance(items, list):
        return True
    # With neither a type nor a role, an item is a reference to a stored one.
    return all(
        (item.type in _PLAIN_ITEMS if item.type else item.role)
        and _is_plain(item.content)
        and _is_plain(item.output)
        for item in items
    )
