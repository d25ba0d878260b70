"""Ollama's native chat and generate. A whole reply is a stream of one line."""

from abc import abstractmethod
from typing import ClassVar

import msgspec
from msgspec import Raw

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
from service.exchange.errors import bad_request, unguardable
from service.exchange.format import Event, Format, Framing
from service.exchange.schemas import Schema
from service.exchange.texts import Channel, Texts
from service.wire.jsonstreams import JsonLines


class _Message(msgspec.Struct, forbid_unknown_fields=True):
    """Only what a plain message has."""

    role: str
    content: str | None = None
    images: tuple[()] | None = None
    thinking: Raw = Raw()
    tool_calls: Raw = Raw()
    tool_name: Raw = Raw()
    tool_call_id: Raw = Raw()


class _Ollama(Format):
    answer_key: ClassVar[str]

    def __init__(self, texts: Texts, body: Body, model: str = "") -> None:
        super().__init__(texts, body, model)
        self._channels: dict[str, Channel] = {}

    @abstractmethod
    def _holder(self, line: Json) -> Json:
        """The object that has the line's text."""

    def check_request(self) -> None:
        if self.body.get("logprobs") or self.body.get("top_logprobs"):
            raise unguardable("logprobs")

    def filter_reply(self, reply: Json) -> None:
        if not isinstance(self._holder(reply).get(self.answer_key), str):
            raise TypeError
        self._filter(reply, is_done=True)

    def framing(self, media_type: str) -> Framing:
        return JsonLines()

    def filter_event(self, event: Event) -> list[Event]:
        self._filter(event.data, self.is_last(event))
        return [Event(event.name, event.data)]

    def is_last(self, event: Event) -> bool:
        return event.data.get("done") is True

    def _filter(self, line: Json, is_done: bool) -> None:
        holder, channels = self._holder(line), self._channels
        has_answer = bool(holder.get(self.answer_key))
        for key in ("thinking", self.answer_key):
            if holder.get(key):
                if key not in channels:
                    channels[key] = self.texts.open(self._schema() if key != "thinking" else None)
                holder[key] = channels[key].feed(holder[key])
            if key in channels and (is_done or (key == "thinking" and has_answer)):
                holder[key] = checked((holder.get(key) or "") + channels.pop(key).finish())
        for call in objects(holder.get("tool_calls")):
            function = call["function"]
            schema = self._tool_schema(function.get("name"))
            function["arguments"] = self.texts.filter_value(function.get("arguments"), schema)
        # The prompt and the unfiltered reply, as tokens.
        self.is_altered |= line.pop("context", None) is not None

    def _schema(self) -> Schema:
        form = self.body.get("format")
        return form if isinstance(form, dict) else None

    def _tool_schema(self, name: object) -> Schema:
        offered = (tool.get("function") for tool in objects(self.body.get("tools")))
        return next((dig(f, "parameters") for f in offered if dig(f, "name") == name), None)


class OllamaChatFormat(_Ollama):
    """With no messages, a request only loads or unloads a model, and takes no rule."""

    answer_key = "content"

    def _holder(self, line: Json) -> Json:
        message: Json = line.setdefault("message", {"role": "assistant"})
        return message

    def own_prompt(self) -> bytes:
        leading = [Body(message) for message in self.body.items_of("messages")[:1]]
        own = (message for message in leading if message.get("role") == "system")
        return b"".join(bytes(message.fields.get("content", b"")) for message in own)

    def is_text_only(self) -> bool:
        is_plain = self.body.outline("messages", list[_Message]) is not None
        return is_plain and "images" not in self.body.fields

    def add_rule(self, rule: str) -> None:
        first, *rest = self.body.items_of("messages")
        system = Body(first)
        system.set("content", with_rule(system.get("content"), rule, {}))
        self.body.set("messages", [system, *rest])

    def add_rule_to_user(self, rule: str) -> None:
        if self.body.items_of("messages"):
            add_to_turn(self.body, "messages", "content", rule, {})
        elif self.body.get("messages"):
            raise bad_request("messages must be a list")


class OllamaGenerateFormat(_Ollama):
    """With no prompt, a request only loads or unloads a model."""

    answer_key = "response"

    def _holder(self, line: Json) -> Json:
        return line

    def instruction(self) -> bytes:
        return opening_words(self.body, "prompt")

    def is_text_only(self) -> bool:
        return not any(self.body.items_of(name) for name in ("images", "context"))

    def leads_with_prompt(self) -> bool:
        """These leave the system prompt out of what the model sees."""
        bypasses = any(map(self.body.get, ("raw", "suffix", "template")))
        return super().leads_with_prompt() and not bypasses

    def add_rule(self, rule: str) -> None:
        self.body.set("system", with_rule(self.body.get("system"), rule, {}))

    def add_rule_to_user(self, rule: str) -> None:
        prompt = self.body.get("prompt") or ""
        if not isinstance(prompt, str):
            raise bad_request("prompt must be text")
        if prompt and rule not in prompt:  # first, since the model goes on from a raw prompt's end
            self.body.set("prompt", f"{rule}\n\n{prompt}")
