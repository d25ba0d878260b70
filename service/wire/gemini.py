"""Google's generateContent, as the Gemini API and Vertex serve it."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any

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
from service.exchange.errors import RefusalError, uncheckable, unguardable
from service.exchange.format import Event, Format, Framing
from service.exchange.schemas import Schema
from service.exchange.texts import Channel, Texts
from service.wire import continuation
from service.wire.grounding import move_offsets, take_offsets
from service.wire.jsonstreams import JsonArray
from service.wire.sse import ServerSentEvents

_PLAIN_PARTS = frozenset(
    {"text", "thought", "thoughtsignature", "functioncall", "functionresponse"}
)
_TAKES_NO_SYSTEM = re.compile(r"gemma-[23]|-tts")
_PATH_STEP = re.compile(r"\[\d+\]|\[['\"](.*?)['\"]\]|\.([^.\[]+)")


@dataclass
class _Candidate:
    """What is open of one candidate's stream."""

    channel: Channel | None = None
    is_thought: bool = False
    sent: int = 0
    """How much of the open text has been delivered, by this reply and those that it continues."""
    raw: list[str] = field(default_factory=list)
    delivered: list[str] = field(default_factory=list)
    sources: Json = field(default_factory=dict)
    """Their offsets wait for the edits."""
    tool: object = None
    arguments: dict[str, str] = field(default_factory=dict)


class GeminiFormat(Format):
    unread = frozenset(
        {
            *("groundingChunks", "searchEntryPoint", "citationMetadata", "urlContextMetadata"),
            *("codeExecutionResult", "toolResponse", "safetyRatings", "continuationToken"),
            "jsonPath",
        }
    )

    def __init__(self, texts: Texts, body: Body, model: str = "") -> None:
        super().__init__(texts, body, model)
        self._open: dict[int, _Candidate] = {}
        self._has_ended = False

    def _key(self, name: str) -> str:
        """Google takes each key in snake case too."""
        return _snake(name) if _snake(name) in self.body.fields else name

    def _setting(self, name: str) -> Any:
        return _either(self.body.get(self._key("generationConfig")), name)

    def own_prompt(self) -> bytes:
        return bytes(self.body.fields.get(self._key("systemInstruction"), b""))

    def instruction(self) -> bytes:
        return opening_words(self.body, "contents")

    def is_text_only(self) -> bool:
        turns = self.body.outline("contents", list[dict[str, Any]])
        system = self.body.get(self._key("systemInstruction"))
        tools = self.body.get("tools")
        return (
            turns is not None
            and all(_is_plain(turn.get("parts")) for turn in [*turns, *objects([system])])
            and all(_letters(key) == "functiondeclarations" for t in _listed(tools) for key in t)
            and not self.body.get(self._key("cachedContent"))
        )

    def check_request(self) -> None:
        if self._setting("responseLogprobs"):
            raise unguardable("logprobs")
        if "AUDIO" in str(self._setting("responseModalities")).upper():
            raise unguardable("audio output")
        key = self._key("continuationToken")
        if resumed := continuation.unwrap(self.body.get(key)):
            self.body.set(key, resumed.token)
            channel = self.texts.open(self._schema(resumed.is_thought))
            channel.feed(resumed.raw)
            self._open[0] = _Candidate(channel, resumed.is_thought, resumed.delivered)

    def add_rule(self, rule: str) -> None:
        # A cache has its own system instruction, and forbids another.
        if self.body.get(self._key("cachedContent")) or _TAKES_NO_SYSTEM.search(self.model):
            return self.add_rule_to_user(rule)
        key = self._key("systemInstruction")
        system = self.body.get(key) or {}
        if not isinstance(system, dict):
            system = {"parts": [{"text": system}]}
        parts = with_rule(_listed(system.get("parts")), rule, {"text": rule})
        return self.body.set(key, system | {"parts": parts})

    def add_rule_to_user(self, rule: str) -> None:
        add_to_turn(self.body, "contents", "parts", rule, {"text": rule})

    def _schema(self, is_thought: bool) -> Schema:
        if is_thought:
            return None
        given = self._setting("responseJsonSchema") or self._setting("responseSchema")
        schema: Schema = _as_json_schema(
            given or dig(self._setting("responseFormat"), "text", "schema")
        )
        return schema

    def _tool_schema(self, name: object) -> Schema:
        for tool in _listed(self.body.get("tools")):
            for function in _listed(_either(tool, "functionDeclarations")):
                if function.get("name") == name:
                    given = _either(function, "parametersJsonSchema") or function.get("parameters")
                    schema: Schema = _as_json_schema(given)
                    return schema
        return None

    def filter_reply(self, reply: Json) -> None:
        if not reply.keys() & {"candidates", "promptFeedback", "usageMetadata"}:
            raise TypeError
        for candidate in reply.get("candidates") or [{}] * bool(self._open):
            if self._open or candidate.get("finishReason") == continuation.REASON:
                self._filter_piece(candidate, is_last=True)
                self.is_altered = True
            else:
                self._filter_whole(candidate)

    def _filter_whole(self, candidate: Json) -> None:
        parts = dig(candidate, "content", "parts") or []
        raw = [part.get("text") or "" for part in parts]
        for kind, run in groupby(parts, key=_kind_of):
            alike = list(run)
            if kind is None:
                for part in alike:
                    self._filter_other(_Candidate(), part)
                continue
            shares = self.texts.filter_parts([part["text"] for part in alike], self._schema(kind))
            for part, share in zip(alike, shares, strict=True):
                part["text"] = share
        pairs = [
            (text, part["text"]) if _kind_of(part) is False else ("", "")
            for text, part in zip(raw, parts, strict=True)
        ]
        self._end(candidate, pairs)

    def _end(self, candidate: Json, pairs: list[tuple[str, str]]) -> None:
        """`pairs` has each part's answer, as written and as delivered."""
        move_offsets(candidate, pairs)
        is_edited = any(raw != delivered for raw, delivered in pairs)
        if is_edited and self._setting("responseMimeType") == "text/x.enum":
            message = (
                "the reply is a label, and the request's enum does not allow the filtered value"
            )
            raise RefusalError("schema", message)

    def framing(self, media_type: str) -> Framing:
        return ServerSentEvents()

    def filter_event(self, event: Event) -> list[Event]:
        candidates = event.data.get("candidates")
        for candidate in candidates or ():
            self._filter_piece(candidate, is_last=bool(candidate.get("finishReason")))
        return [Event(event.name, event.data) if candidates else event]

    def _filter_piece(self, candidate: Json, is_last: bool) -> None:
        index = candidate.get("index", 0)
        state = self._open.setdefault(index, _Candidate())
        parts: list[Json] = []
        for part in dig(candidate, "content", "parts") or ():
            kind = _kind_of(part)
            # An empty part only carries a signature, which must follow all of the text.
            is_signature = kind is not None and not part["text"]
            if kind is None or (is_last if is_signature else kind != state.is_thought):
                is_cut = is_signature and candidate.get("finishReason") == continuation.REASON
                parts += [] if is_cut else self._rest(state)
            if kind is None:
                self._filter_other(state, part)
            elif not is_signature:
                state.channel = state.channel or self.texts.open(self._schema(kind))
                state.is_thought = kind
                state.channel.feed(part["text"])
                part["text"] = _due(state, state.channel, part["text"])
            parts.append(part)
        if is_last:
            self._carry_over(state, candidate)
            parts = _joined(parts, self._rest(state)) + self._unfinished_arguments(state)
        if parts:
            candidate["content"] = (candidate.get("content") or {"role": "model"}) | {
                "parts": parts
            }
        take_offsets(candidate, state.sources, is_last)
        if is_last:
            self._end(candidate, [("".join(state.raw), "".join(state.delivered))])
            del self._open[index]
        elif self._has_ended and not (state.channel or state.arguments or state.sources):
            del self._open[index]  # it only adds to a candidate that has ended

    def _rest(self, state: _Candidate) -> list[Json]:
        """Finish the open text, and give a part for what was held of it."""
        channel, state.channel = state.channel, None
        if not channel:
            return []
        channel.finish()
        rest, state.sent = _due(state, channel, ""), 0
        return [{"text": rest} | ({"thought": True} if state.is_thought else {})] if rest else []

    def _carry_over(self, state: _Candidate, candidate: Json) -> None:
        """The next reply will go on in mid-sentence, so what is held goes along in the token."""
        channel, token = state.channel, candidate.get("continuationToken")
        if channel and token and candidate["finishReason"] == continuation.REASON:
            resumed = continuation.Resumed(token, channel.raw, state.sent, state.is_thought)
            candidate["continuationToken"] = continuation.wrap(resumed)
            channel.finish()
            state.channel = None

    def _filter_other(self, state: _Candidate, part: Json) -> None:
        if str(dig(part, "inlineData", "mimeType")).startswith("audio"):
            raise uncheckable("audio")
        if not (call := part.get("functionCall")):
            return
        state.tool = call.get("name") or state.tool
        if call.get("args"):
            call["args"] = self.texts.filter_value(call["args"], self._tool_schema(state.tool))
        for piece in call.get("partialArgs") or ():
            path = piece["jsonPath"]
            if "stringValue" in piece or path in state.arguments:
                state.arguments[path] = state.arguments.get(path, "") + piece.get("stringValue", "")
                piece["stringValue"] = (
                    "" if piece.get("willContinue") else self._argument(state, path)
                )

    def _argument(self, state: _Candidate, path: str) -> object:
        """Filter a streamed argument under its keys, which decide how it is read."""
        keys = [quoted or plain or None for quoted, plain in _PATH_STEP.findall(path)]
        value: Any = state.arguments.pop(path)
        for key in reversed(keys):
            value = [value] if key is None else {key: value}
        value = self.texts.filter_value(value, self._tool_schema(state.tool))
        for key in keys:
            value = value[key or 0]
        return checked(value)

    def _unfinished_arguments(self, state: _Candidate) -> list[Json]:
        paths = list(state.arguments)
        pieces = [{"jsonPath": path, "stringValue": self._argument(state, path)} for path in paths]
        return [{"functionCall": {"partialArgs": pieces}}] if pieces else []

    def is_last(self, event: Event) -> bool:
        """There is no closing event, and another candidate may yet begin."""
        ended = (
            candidate.get("finishReason") for candidate in objects(event.data.get("candidates"))
        )
        self._has_ended |= any(ended) or bool(dig(event.data, "promptFeedback", "blockReason"))
        return False

    def may_end(self) -> bool:
        return self._has_ended and not self._open


class GeminiStreamFormat(GeminiFormat):
    """Without `alt=sse`, its events come as one JSON array."""

    def framing(self, media_type: str) -> Framing:
        return JsonArray() if media_type == JsonArray.media_type else ServerSentEvents()


class GeminiCountFormat(GeminiFormat):
    """The Gemini API counts a system instruction only inside a whole request."""

    def add_rule(self, rule: str) -> None:
        key = self._key("generateContentRequest")
        if key in self.body.fields:
            inner = GeminiFormat(self.texts, Body(self.body.fields[key]), self.model)
            inner.add_rule(rule)
            self.body.set(key, inner.body)
        else:
            super().add_rule_to_user(rule)

    add_rule_to_user = add_rule


def _kind_of(part: Json) -> bool | None:
    """Whether a text is a thought. None for a part that is no text."""
    return bool(part.get("thought")) if isinstance(part.get("text"), str) else None


def _due(state: _Candidate, channel: Channel, raw: str) -> str:
    """What the channel has released since the last part. `raw` is what it was fed meanwhile."""
    text = channel.delivered[state.sent :] if channel.released > state.sent else ""
    state.sent += len(text)
    if not state.is_thought:
        state.raw.append(raw)
        state.delivered.append(text)
    return checked(text)


def _joined(parts: list[Json], rest: list[Json]) -> list[Json]:
    if parts and rest and _kind_of(parts[-1]) == _kind_of(rest[0]):
        parts[-1]["text"] = checked(parts[-1]["text"] + rest[0]["text"])
        return parts
    return parts + rest


@cache
def _snake(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def _letters(key: str) -> str:
    return key.replace("_", "").lower()


def _either(holder: object, name: str) -> Any:
    return dig(holder, name) or dig(holder, _snake(name))


def _listed(value: object) -> list[Json]:
    return objects(value if isinstance(value, list) else [value])


def _is_plain(parts: object) -> bool:
    """A function's response can hold images, in parts of its own."""
    return all(
        all(_letters(key) in _PLAIN_PARTS for key in part)
        and not dig(_either(part, "functionResponse"), "parts")
        for part in _listed(parts)
    )


def _as_json_schema(schema: Any) -> Any:
    """Google's own dialect has upper-case types, snake-case keys and numbers as strings."""
    if isinstance(schema, list):
        return [_as_json_schema(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    converted: Json = {}
    for key, value in schema.items():
        name = re.sub("_(.)", lambda letter: letter[1].upper(), key)
        if key in ("properties", "$defs", "defs") and isinstance(value, dict):
            converted[key] = {field: _as_json_schema(each) for field, each in value.items()}
        elif name.startswith(("min", "max")) and str(value).isdecimal():
            converted[name] = int(value)
        elif name != "type":  # no edit changes a type
            converted[name] = _as_json_schema(value)
    return converted
