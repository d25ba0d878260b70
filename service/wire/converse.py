"""Bedrock's formats: InvokeModel with Claude's bodies, and Converse."""

import base64
import json

import msgspec
from msgspec import Raw

from service.exchange.body import Body, Json, dig, has_text, objects, with_rule
from service.exchange.errors import RefusalError, RequestError, bad_request, unguardable, unknown
from service.exchange.format import Event, Framing
from service.exchange.schemas import Schema
from service.wire.blocks import BlockFormat, Part, Role
from service.wire.eventstream import EXCEPTION, ChunkStream, EventStream
from service.wire.messages import MessagesFormat

_PLAIN_BLOCKS = frozenset(
    {"text", "json", "toolUse", "toolResult", "cachePoint", "reasoningContent"}
)
# Signed reasoning, and what tools on the provider's side returned.
_UNTOUCHED = frozenset({"reasoningContent", "toolResult", "image", "toolAddition", "toolRemoval"})
_HARMLESS_PATHS = ("/stop_sequence", "/stop_reason", "/usage", "/model", "/id")


def _error_event(error: RequestError, body: Json) -> Event:
    kind = "validationException" if error.status < 500 else "modelStreamErrorException"
    return Event(EXCEPTION + kind, body)


def _check_trace(reply: Json) -> None:
    """A Bedrock guardrail's trace repeats the model's unfiltered output."""
    for key in ("trace", "amazon-bedrock-trace"):
        if has_text(dig(reply, key, "guardrail", "modelOutput")):
            raise unknown("a guardrail trace")


class InvokeFormat(MessagesFormat):
    def _is_claude(self) -> bool:
        return "anthropic_version" in self.body.fields and "messages" in self.body.fields

    def is_text_only(self) -> bool:
        return self._is_claude() and super().is_text_only()

    def check_request(self) -> None:
        if not self._is_claude():
            message = "only Claude's Messages body can be guarded in InvokeModel; use Converse"
            raise RefusalError("unguardable", message, 400)

    def add_rule(self, rule: str) -> None:
        if self._is_claude():
            super().add_rule(rule)

    def filter_reply(self, reply: Json) -> None:
        _check_trace(reply)
        super().filter_reply(reply)

    def framing(self) -> Framing:
        return ChunkStream()

    def part_of(self, event: Event) -> Part:
        _check_trace(event.data)
        return super().part_of(event)

    def is_error(self, event: Event) -> bool:
        return event.name.startswith(EXCEPTION) or super().is_error(event)

    def is_last(self, event: Event) -> bool:
        # Bedrock marks the last chunk of every family, which an app with no filter may call.
        return super().is_last(event) or "amazon-bedrock-invocationMetrics" in event.data

    def error_event(self, error: RequestError, body: Json) -> Event:
        return _error_event(error, body)


class _Holder(msgspec.Struct):
    """A message or a tool's result."""

    content: list[dict[str, Raw]] = []


class ConverseFormat(BlockFormat):
    index_key = "contentBlockIndex"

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
        if str(dig(self.body.get("guardrailConfig"), "trace")).startswith("enabled"):
            raise unguardable("a guardrail trace")
        paths = self.body.get("additionalModelResponseFieldPaths") or []
        if not isinstance(paths, list) or not all(
            str(p).startswith(_HARMLESS_PATHS) for p in paths
        ):
            raise unguardable("these additionalModelResponseFieldPaths")

    def add_rule(self, rule: str) -> None:
        self.body.set("system", with_rule(self.body.get("system") or [], rule, {"text": rule}))

    def _tools_offered(self) -> list[Json]:
        return objects(dig(self.body.get("toolConfig"), "tools"))

    def text_schema(self) -> Schema:
        text = dig(self.body.get("outputConfig"), "textFormat", "structure", "jsonSchema", "schema")
        try:
            schema: Schema = json.loads(text)
        except (TypeError, ValueError, RecursionError):
            return None
        return schema

    def tool_schema(self, name: str) -> Schema:
        specs = (tool.get("toolSpec") for tool in self._tools_offered())
        return next((dig(s, "inputSchema", "json") for s in specs if dig(s, "name") == name), None)

    def filter_reply(self, reply: Json) -> None:
        _check_trace(reply)
        message = reply["output"]["message"]
        for block in message["content"]:
            if tool := block.get("toolUse"):
                tool["input"] = self.filter_tool_input(tool["name"], tool["input"])
            _check_known(block, "text", "citationsContent", "toolUse")
        message["content"] = self.filter_text_blocks(message["content"], _text_in)

    def framing(self) -> Framing:
        return EventStream()

    def part_of(self, event: Event) -> Part:
        data = event.data
        match event.name:
            case "contentBlockDelta":
                index, delta = data[self.index_key], data["delta"]
                _check_known(delta, "text", "toolUse", "citation")
                if "text" in delta:
                    return Part(Role.TEXT, index, delta["text"])
                if "toolUse" in delta:
                    return Part(Role.TOOL_INPUT, index, delta["toolUse"]["input"])
                return Part(Role.CITATION if "citation" in delta else Role.OTHER, index)
            case "contentBlockStart":
                _check_known(data["start"], "toolUse")
                if tool := data["start"].get("toolUse"):
                    return Part(Role.TOOL_START, data[self.index_key], tool["name"])
                return Part(Role.OTHER if data["start"] else Role.TEXT_START, data[self.index_key])
            case "contentBlockStop":
                return Part(Role.STOP, data[self.index_key])
            case "messageStart" | "messageStop" | "metadata":
                _check_trace(data)
                return Part(Role.OTHER)
        if has_text({key: value for key, value in data.items() if key != "p"}):  # p is padding
            raise unknown("a kind of event")
        return Part(Role.PING)

    def delta(self, role: Role, block: int, text: str) -> Event:
        delta = {"text": text} if role is Role.TEXT else {"toolUse": {"input": text}}
        return Event("contentBlockDelta", {self.index_key: block, "delta": delta})

    def is_error(self, event: Event) -> bool:
        return event.name.startswith(EXCEPTION) or event.name.endswith("Exception")

    def is_last(self, event: Event) -> bool:
        return event.name == "messageStop"

    def error_event(self, error: RequestError, body: Json) -> Event:
        return _error_event(error, body)


class ManagedPromptFormat(ConverseFormat):
    """Converse on a prompt that is stored in Bedrock, which forbids a system prompt."""

    def is_text_only(self) -> bool:
        return False

    def add_rule(self, rule: str) -> None:
        pass


class CountTokensFormat(ConverseFormat):
    """Wraps a request of either format, which must be counted with its rule."""

    def add_rule(self, rule: str) -> None:
        wrapped = self.body.skim("input", dict[str, Raw]) or {}
        if "converse" in wrapped:
            inner = Body(wrapped["converse"])
            ConverseFormat(self.texts, inner).add_rule(rule)
            self.body.set("input", {"converse": Raw(inner.encode())})
        elif "invokeModel" in wrapped:
            try:
                inner = Body(base64.b64decode(Body(wrapped["invokeModel"]).get("body")))
            except (TypeError, ValueError):
                raise bad_request("input.invokeModel.body is not base64") from None
            InvokeFormat(self.texts, inner).add_rule(rule)
            self.body.set("input", {"invokeModel": {"body": inner.encode()}})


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


def _check_known(block: Json, *filtered: str) -> None:
    if any(has_text(v) for key, v in block.items() if key not in (*filtered, *_UNTOUCHED)):
        raise unknown("a kind of content block")
