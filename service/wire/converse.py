"""Bedrock's Converse."""

import json
import re

import msgspec
from msgspec import Raw

from service.exchange.body import Json, add_to_turn, checked, dig, objects, with_rule
from service.exchange.errors import RequestError
from service.exchange.format import Event, Framing
from service.exchange.schemas import Schema
from service.wire.blocks import BlockFormat, Part, Role
from service.wire.eventstream import EXCEPTION, EventStream, exception_event

_PLAIN_BLOCKS = frozenset(
    {"text", "json", "toolUse", "toolResult", "cachePoint", "reasoningContent"}
)
# A stream brings the signature after the reasoning, so only the model tells that none will come.
_NEVER_SIGNS = re.compile(r"\b(deepseek|openai\.gpt-oss|qwen|moonshot|minimax|mistral|nvidia|zai)")


class _Holder(msgspec.Struct):
    """A message or a tool's result."""

    content: list[dict[str, Raw]] = []


class ConverseFormat(BlockFormat):
    index_key = "contentBlockIndex"
    unread = frozenset({"citations", "citation", "toolResult", "redactedContent", "stop_sequence"})

    def is_text_only(self) -> bool:
        messages = self.body.outline("messages", list[_Holder])
        return (
            messages is not None
            and all(map(_is_plain, messages))
            and all(block.keys() <= _PLAIN_BLOCKS for block in objects(self.body.get("system")))
            and not any("systemTool" in tool for tool in self._tools_offered())
            and not dig(self.body.get("additionalModelRequestFields"), "tools")
        )

    def check_request(self) -> None:
        pass

    def add_rule(self, rule: str) -> None:
        self.body.set("system", with_rule(self.body.get("system") or [], rule, {"text": rule}))

    def add_rule_to_user(self, rule: str) -> None:
        add_to_turn(self.body, "messages", "content", rule, {"text": rule})

    def _tools_offered(self) -> list[Json]:
        return objects(dig(self.body.get("toolConfig"), "tools"))

    def text_schema(self) -> Schema:
        text = dig(self.body.get("outputConfig"), "textFormat", "structure", "jsonSchema", "schema")
        try:
            schema: Schema = json.loads(text)
        except (TypeError, ValueError, RecursionError):
            return None
        return schema

    def tool_schema(self, name: object) -> Schema:
        specs = (tool.get("toolSpec") for tool in self._tools_offered())
        return next((dig(s, "inputSchema", "json") for s in specs if dig(s, "name") == name), None)

    def filter_reply(self, reply: Json) -> None:
        message = reply["output"]["message"]
        for block in message["content"]:
            if tool := block.get("toolUse"):
                self.filter_tool_input(tool)
        message["content"] = self.filter_text_blocks(message["content"], _text_in)

    def framing(self, media_type: str) -> Framing:
        return EventStream()

    def part_of(self, event: Event) -> Part:
        data = event.data
        match event.name:
            case "contentBlockDelta":
                return self._part_of_delta(data[self.index_key], data["delta"])
            case "contentBlockStart":
                if tool := data["start"].get("toolUse"):
                    return Part(Role.TOOL_START, data[self.index_key], tool["name"])
                return Part(Role.OTHER if data["start"] else Role.TEXT_START, data[self.index_key])
            case "contentBlockStop":
                return Part(Role.STOP, data[self.index_key])
            case "messageStart" | "messageStop" | "metadata":
                return Part(Role.OTHER)
        return Part(Role.PING)

    def _part_of_delta(self, index: int, delta: Json) -> Part:
        if "text" in delta:
            return Part(Role.TEXT, index, delta["text"])
        if "toolUse" in delta:
            return Part(Role.TOOL_INPUT, index, delta["toolUse"]["input"])
        if "reasoningContent" in delta and not _NEVER_SIGNS.search(self.model):
            delta["reasoningContent"] = checked(delta["reasoningContent"])
        return Part(Role.CITATION if "citation" in delta else Role.OTHER, index)

    def delta(self, role: Role, block: int, text: str) -> Event:
        text = checked(text)
        delta = {"text": text} if role is Role.TEXT else {"toolUse": {"input": text}}
        return Event("contentBlockDelta", {self.index_key: block, "delta": delta})

    def with_text(self, event: Event, text: str) -> Event:
        delta = event.data["delta"]
        holder, key = (delta, "text") if "text" in delta else (delta["toolUse"], "input")
        holder[key] = text
        event.data.pop("p", None)  # padding, to the length of the text that was there
        is_bare = len(event.data) + len(delta) + len(holder) <= 4
        return Event(event.name, event.data, is_filler=is_bare and not text)

    def is_error(self, event: Event) -> bool:
        return event.name.startswith(EXCEPTION) or event.name.endswith("Exception")

    def is_last(self, event: Event) -> bool:
        return event.name == "messageStop"

    def error_event(self, error: RequestError, body: Json) -> Event:
        return exception_event(error, body)


class ManagedPromptFormat(ConverseFormat):
    """Converse on a prompt that is stored in Bedrock, which forbids a system prompt."""

    def is_text_only(self) -> bool:
        return False

    def add_rule(self, rule: str) -> None:
        pass

    add_rule_to_user = add_rule


def _is_plain(holder: _Holder) -> bool:
    try:
        return all(
            block.keys() <= _PLAIN_BLOCKS
            and (
                "toolResult" not in block
                or _is_plain(msgspec.json.decode(block["toolResult"], type=_Holder))
            )
            for block in holder.content
        )
    except ValueError:
        return False


def _text_in(block: Json) -> list[Json]:
    if "text" in block:
        return [block]
    return list(dig(block, "citationsContent", "content") or [])
