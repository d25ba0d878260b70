"""Anthropic's Messages format, in both API versions."""

import msgspec

from service.exchange.body import Json, add_to_turn, checked, dig, objects, with_rule
from service.exchange.errors import RequestError, unguardable
from service.exchange.format import Event, Framing
from service.exchange.schemas import Schema
from service.wire.blocks import BlockFormat, Part, Role
from service.wire.sse import ServerSentEvents

_SERVER_TOOLS = (
    *("mcp", "advisor", "web_search", "web_fetch", "tool_search"),
    *("code_execution", "bash_code_execution", "text_editor_code_execution"),
)
_UNREAD_BY_TYPE = {
    # Signed, though a stream brings the signature last. Changing these breaks a replay.
    "thinking_delta": ("thinking",),
    "incomplete_thinking": ("thinking",),
    "redacted_thinking": ("data",),
    "compaction": ("content",),
    "compaction_delta": ("content",),
    "mcp_tool_listing": ("tools",),
} | {f"{tool}_tool_result": ("content",) for tool in _SERVER_TOOLS}
_SIGNED_DELTAS = ("thinking_delta", "signature_delta", "compaction_delta")
_DELTA_TEXT = {"text_delta": "text", "input_json_delta": "partial_json"}
_PLAIN_BLOCKS = ("text", "thinking", "redacted_thinking", "tool_use", "tool_result")
_STORED_CONTENT = ("container", "mcp_servers", "thread", "resumption", "fallback_credit_token")


class _Block(msgspec.Struct):
    type: str = "message"
    content: "str | list[_Block] | None" = None


class MessagesFormat(BlockFormat):
    index_key = "index"
    unread = frozenset({"citations", "citation", "stop_sequence"})
    unread_by_type = _UNREAD_BY_TYPE

    def is_text_only(self) -> bool:
        body = self.body
        messages, system = body.outline("messages", list[_Block]), body.get("system")
        return (
            messages is not None
            and all(_is_plain(message.content) for message in messages)
            and all(block.get("type") == "text" for block in objects(system))
            and all(tool.get("type") in (None, "custom") for tool in objects(body.get("tools")))
            and not any(map(body.get, _STORED_CONTENT))
        )

    def check_request(self) -> None:
        if self.body.get("logprobs") or self.body.get("top_logprobs"):
            raise unguardable("logprobs")

    def add_rule(self, rule: str) -> None:
        block = {"type": "text", "text": rule}
        self.body.set("system", with_rule(self.body.get("system"), rule, block))

    def add_rule_to_user(self, rule: str) -> None:
        add_to_turn(self.body, "messages", "content", rule, {"type": "text", "text": rule})

    def text_schema(self) -> Schema:
        form = dig(self.body.get("output_config"), "format") or self.body.get("output_format")
        schema: Schema = dig(form, "schema")
        return schema

    def tool_schema(self, name: object) -> Schema:
        tools = objects(self.body.get("tools"))
        return next((tool.get("input_schema") for tool in tools if tool.get("name") == name), None)

    def filter_reply(self, reply: Json) -> None:
        reply["content"] = self._filter_blocks(reply["content"])
        if reply.get("incomplete_content"):
            reply["incomplete_content"] = self._filter_blocks(reply["incomplete_content"])

    def _filter_blocks(self, blocks: list[Json]) -> list[Json]:
        for block in blocks:
            if "input" in block:
                self.filter_tool_input(block)
            if "partial_json" in block:
                cut_off = self.texts.filter(block["partial_json"], shape="json")
                block["partial_json"] = checked(cut_off.text)
        return self.filter_text_blocks(blocks, _text_in)

    def framing(self, media_type: str) -> Framing:
        return ServerSentEvents()

    def part_of(self, event: Event) -> Part:
        data = event.data
        match data.get("type") or event.name:
            case "content_block_delta":
                return _part_of_delta(data["index"], data["delta"])
            case "content_block_start":
                return self._part_of_start(event, data["index"], data["content_block"])
            case "content_block_stop":
                return Part(Role.STOP, data["index"])
            case "message_start" if data["message"].get("content"):
                self.filter_reply(data["message"])
                event.raw = b""
                return Part(Role.OTHER)
            case "message_start" | "message_delta" | "message_stop":
                return Part(Role.OTHER)
        return Part(Role.PING)

    def _part_of_start(self, event: Event, index: int, block: Json) -> Part:
        if block["type"] == "text":
            text = block.get("text") or ""
            if text:  # it is sent on as a delta instead
                block["text"], event.raw = "", b""
            return Part(Role.TEXT_START, index, text)
        if "input" not in block:
            return Part(Role.OTHER, index)
        if block["input"]:
            self.filter_tool_input(block)
            event.raw = b""
        return Part(Role.TOOL_START, index, block.get("name", ""))

    def delta(self, role: Role, block: int, text: str) -> Event:
        name, kind = (
            "content_block_delta",
            "text_delta" if role is Role.TEXT else "input_json_delta",
        )
        delta = {"type": kind, _DELTA_TEXT[kind]: checked(text)}
        return Event(name, {"type": name, "index": block, "delta": delta})

    def with_text(self, event: Event, text: str) -> Event:
        delta = event.data["delta"]
        delta[_DELTA_TEXT[delta["type"]]] = text
        is_bare = len(event.data) + len(delta) <= 5
        return Event(event.name, event.data, is_filler=is_bare and not text)

    def is_error(self, event: Event) -> bool:
        return "error" in (event.name, event.data.get("type"))

    def is_last(self, event: Event) -> bool:
        return event.data.get("type") == "message_stop"

    def error_event(self, error: RequestError, body: Json) -> Event:
        return Event("error", body)


def _part_of_delta(index: int, delta: Json) -> Part:
    kind = delta["type"]
    if kind == "text_delta":
        return Part(Role.TEXT, index, delta["text"])
    if kind == "input_json_delta":
        return Part(Role.TOOL_INPUT, index, delta["partial_json"])
    if kind == "citations_delta":
        return Part(Role.CITATION, index)
    return Part(Role.OTHER, index) if kind in _SIGNED_DELTAS else Part(Role.PING)


def _text_in(block: Json) -> list[Json]:
    return [block] if block["type"] in ("text", "incomplete_text") else []


def _is_plain(content: str | list[_Block] | None) -> bool:
    if not isinstance(content, list):
        return True
    return all(block.type in _PLAIN_BLOCKS and _is_plain(block.content) for block in content)
