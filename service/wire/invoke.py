"""Bedrock's InvokeModel, whose body is the model's own, and its count of tokens."""

import base64
from collections.abc import Callable

from msgspec import Raw

from service.exchange.body import Body, Json
from service.exchange.errors import RefusalError, RequestError, bad_request
from service.exchange.format import Event, Format, Framing
from service.exchange.texts import Texts
from service.wire.converse import ConverseFormat
from service.wire.eventstream import EXCEPTION, ChunkStream, KeyedChunkStream, exception_event
from service.wire.messages import MessagesFormat


def invoke_format(texts: Texts, body: Body, model: str) -> Format:
    fields = body.fields
    if "messages" in fields and "anthropic_version" in fields:
        return _Claude(texts, body, model)
    is_nova = "nova" in model or "schemaVersion" in fields or "inferenceConfig" in fields
    return (_Nova if "messages" in fields and is_nova else _OtherFamily)(texts, body, model)


class _Claude(MessagesFormat):
    def framing(self, media_type: str) -> Framing:
        return ChunkStream()

    def is_error(self, event: Event) -> bool:
        return event.name.startswith(EXCEPTION) or super().is_error(event)

    def error_event(self, error: RequestError, body: Json) -> Event:
        return exception_event(error, body)


class _Nova(ConverseFormat):
    joins_blocks = True

    def framing(self, media_type: str) -> Framing:
        return KeyedChunkStream()


class _OtherFamily(_Claude):
    """Only an app with no filter may call it."""

    def is_text_only(self) -> bool:
        return False

    def check_request(self) -> None:
        message = "only Claude's and Nova's bodies can be guarded in InvokeModel; use Converse"
        raise RefusalError("unguardable", message, 400)

    def add_rule(self, rule: str) -> None:
        pass

    add_rule_to_user = add_rule

    def is_last(self, event: Event) -> bool:
        return "amazon-bedrock-invocationMetrics" in event.data


class CountTokensFormat(ConverseFormat):
    """Wraps a request of either kind, which must be counted with its rule."""

    def add_rule(self, rule: str) -> None:
        self._edit_wrapped(lambda form: form.add_rule(rule))

    def add_rule_to_user(self, rule: str) -> None:
        self._edit_wrapped(lambda form: form.add_rule_to_user(rule))

    def _edit_wrapped(self, edit: Callable[[Format], None]) -> None:
        wrapped = self.body.skim("input", dict[str, Raw]) or {}
        if "converse" in wrapped:
            inner = Body(wrapped["converse"])
            edit(ConverseFormat(self.texts, inner))
            self.body.set("input", {"converse": Raw(inner.encode())})
        elif "invokeModel" in wrapped:
            try:
                inner = Body(base64.b64decode(Body(wrapped["invokeModel"]).get("body")))
            except (TypeError, ValueError):
                raise bad_request("input.invokeModel.body is not base64") from None
            edit(invoke_format(self.texts, inner, self.model))
            self.body.set("input", {"invokeModel": {"body": inner.encode()}})
