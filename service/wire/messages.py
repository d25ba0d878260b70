"""Anthropic's Messages format, in both API versions."""

import msgspec

from service.exchange.body import Body, Json, dig, has_text, objects, with_rule
from service.exchange.errors import RequestError, unguardable, unknown
from service.exchange.format import Event, Framing
from service.exchange.schemas import Schema
from service.exchange.texts import Texts
from service.wire.blocks import BlockFormat, Part, Role
from service.wire.sse import ServerSentEvents

# Signed, or the provider's own record of a tool that it ran. Changing these breaks a replay.
_UNTOUCHED_BLOCKS = frozenset(
    {
        "thinking",
        "redacted_thinking",
        "compaction",
        "fallback",
        "container_upload",
        "server_tool_use",
        "mcp_tool_use",
        "mcp_tool_result",
        "mcp_tool_listing",
        "advisor_tool_result",
        "web_search_tool_result",
        "web_fetch_tool_result",
        "code_execution_tool_result",
        "bash_code_execution_tool_result",
        "text_editor_code_execution_tool_result",
        "tool_search_tool_result",
        "incomplete_thinking",
        "incomplete_server_tool_use",
        "incomplete_mcp_tool_use",
    }
)
_UNTOUCHED_DELTAS = ("thinking_delta", "signature_delta", "compaction_delta")
_PLAIN_BLOCKS = ("text", "thinking", "redacted_thinking", "tool_use", "tool_result")
_STORED_CONTENT = ("container", "mcp_servers", "thread", "resumption", "fallback_credit_token")


class _Block(msgspec.Struct):
    type: str = "message"
    content: "str | list[_Block] | None" = None


class MessagesFormat(BlockFormat):
    index_key = "index"

    def __init__(self, texts: Texts, body: Body) -> None:
        super().__init__(texts, body)
        self._untouched: set[int] = set()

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

    def text_schema(self) -> Schema:
        form = dig(self.body.get("output_config"), "format") or self.body.get("output_format")
        schema: Schema = dig(form, "schema")
        return schema

    def tool_schema(self, name: str) -> Schema:
        tools = objects(self.body.get("tools"))
        return next((tool.get("input_schema") for tool in tools if tool.get("name") == name), None)

    def filter_reply(self, reply: Json) -> None:
        reply["content"] = self._filter_blocks(reply["content"])
        self._filter_stop_details(reply)
        if reply.get("incomplete_content"):
            reply["incomplete_content"] = self._filter_blocks(reply["incomplete_content"])

    def _filter_stop_details(self, holder: Json) -> None:
        if explanation := dig(holder, "stop_details", "explanation"):
            holder["stop_details"]["explanation"] = self.texts.filter(explanation).text

    def _filter_blocks(self, blocks: list[Json]) -> list[Json]:
        for block in blocks:
            kind = block["type"]
            if kind == "tool_use":
                block["input"] = self.filter_tool_input(block["name"], block["input"])
            elif kind == "incomplete_tool_use":
                block["partial_json"] = self.texts.filter(block["partial_json"], shape="json").text
            elif kind not in _UNTOUCHED_BLOCKS and not _text_in(block) and has_text(block):
                raise unknown("a kind of content block")
        return self.filter_text_blocks(blocks, _text_in)

    def framing(self) -> Framing:
        return ServerSentEvents()

    def part_of(self, event: Event) -> Part:
        data = event.data
        match data.get("type") or event.name:
            case "content_block_delta":
                return self._part_of_delta(data["index"], data["delta"])
            case "content_block_start":
                return self._part_of_start(event, data["index"], data["content_block"])
            case "content_block_stop":
                self._untouched.discard(data["index"])
                return Part(Role.STOP, data["index"])
            case "message_start" if data["message"].get("content"):
                self.filter_reply(data["message"])
                event.raw = b""
            case "message_delta" if dig(data, "delta", "stop_details"):
                self._filter_stop_details(data["delta"])
                event.raw = b""
            case "message_start" | "message_delta" | "message_stop":
                pass
            case _ if not has_text(data):  # a ping, or a comment
                return Part(Role.PING)
            case _:
                raise unknown("a kind of event")
        return Part(Role.OTHER)

    def _part_of_start(self, event: Event, index: int, block: Json) -> Part:
        if block["type"] == "text":
            text = block.get("text") or ""
            if text:  # it is sent on as a delta instead
                block["text"], event.raw = "", b""
            return Part(Role.TEXT_START, index, text)
        if block["type"] == "tool_use":
            if block.get("input"):
                block["input"] = self.filter_tool_input(block["name"], block["input"])
                event.raw = b""
            return Part(Role.TOOL_START, index, block["name"])
        if block["type"] in _UNTOUCHED_BLOCKS:
            self._untouched.add(index)
        elif has_text(block):
            raise unknown("a kind of content block")
        return Part(Role.OTHER, index)

    def _part_of_delta(self, index: int, delta: Json) -> Part:
        kind = delta["type"]
        if kind == "text_delta":
            return Part(Role.TEXT, index, delta["text"])
        if kind == "citations_delta":
            return Part(Role.CITATION, index)
        if kind == "input_json_delta" and index not in self._untouched:
            return Part(Role.TOOL_INPUT, index, delta["partial_json"])
        if kind in (*_UNTOUCHED_DELTAS, "input_json_delta") and index in self._untouched:
            return Part(Role.OTHER, index)
        if has_text(delta):
            raise unknown("a kind of delta")
        return Part(Role.PING)

    def delta(self, role: Role, block: int, text: str) -> Event:
        delta = (
            {"type": "text_delta", "text": text}
            if role is Role.TEXT
            else {"type": "input_json_delta", "partial_json": text}
        )
        name = "content_block_delta"
        return Event(name, {"type": name, "index": block, "delta": delta})

    def is_error(self, event: Event) -> bool:
        return "error" in (event.name, event.data.get("type"))

    def is_last(self, event: Event) -> bool:
        return event.data.get("type") == "message_stop"

    def error_event(self, error: RequestError, body: Json) -> Event:
        return Event("error", body)


def _text_in(block: Json) -> list[Json]:
    return [block] if block["type"] in ("text", "incomplete_text") else []


def _is_plain(content: str | list[_Block] | None) -> bool:
    if not isinstance(content, list):
        return True
    return all(block.type in _PLAIN_BLOCKS and _is_plain(block.content) for block in content)
