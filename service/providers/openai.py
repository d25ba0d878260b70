"""OpenAI's API, and any server that speaks it, such as vLLM."""

import base64
from typing import Any

from service.exchange import errors
from service.exchange.body import Json
from service.exchange.errors import RequestError
from service.providers.base import Handling, Provider, Route, Usage
from service.providers.describers.base import Describer, Question
from service.providers.upstream import HttpDescriber
from service.wire.chat import ChatFormat
from service.wire.responses import ResponsesFormat

_UNGUARDED = (
    "completions|chat|responses|batches|files|conversations|threads|assistants|audio|images"
    "|realtime"
)


def openai_routes(prefix: str) -> tuple[Route, ...]:
    return (
        Route("POST", f"{prefix}/chat/completions", Handling.GUARD, ChatFormat, "chat"),
        Route("POST", f"{prefix}/responses", Handling.GUARD, ResponsesFormat, "responses"),
        Route("POST", f"{prefix}/responses/input_tokens", Handling.ADD_RULE, ResponsesFormat),
        Route("GET", f"{prefix}/models(/.+)?"),
        Route("POST", f"{prefix}/(embeddings|moderations)"),
        Route("GET POST", f"{prefix}/files"),
        Route("GET DELETE", f"{prefix}/files/[^/]+"),
        Route("*", f"{prefix}/({_UNGUARDED})(/.*)?", Handling.REFUSE),
    )


class OpenAI(Provider):
    name = "openai"
    default_url = "https://api.openai.com/v1"
    routes = openai_routes("/v1")
    usage = (
        Usage("usage", ("prompt_tokens", "input_tokens"), ("completion_tokens", "output_tokens")),
    )

    def target(self, path: str, query: str, model: str | None) -> str:
        """The base URL has its own /v1, or whatever its server has in place of that."""
        return super().target(path.removeprefix("/v1"), query, model)

    def error_body(self, error: RequestError) -> Json:
        kind = "invalid_request_error" if error.status < 500 else "api_error"
        message = f"altguard: {error.message}"
        return {"error": {"message": message, "type": kind, "param": None, "code": error.reason}}

    def describer(self, model: str | None) -> Describer:
        return CompletionsDescriber(self, model)


class CompletionsDescriber(HttpDescriber):
    async def _answer(self, question: Question) -> str:
        content: Any = question.text
        if picture := question.picture:
            url = f"data:{picture.media_type};base64,{base64.b64encode(picture.data).decode()}"
            content = [
                {"type": "image_url", "image_url": {"url": url}},
                {"type": "text", "text": question.text},
            ]
        messages = [{"role": "system", "content": question.system}] if question.system else []
        messages.append({"role": "user", "content": content})
        await self._find_model("/models", question, "data", "id")
        # No token limit: servers disagree about its name, and reject the wrong one.
        body = {"model": self.model, "messages": messages}
        choice = (await self._call("/chat/completions", question, body))["choices"][0]
        if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
            raise errors.declined("the provider")
        if not isinstance(text := choice["message"]["content"], str):
            raise errors.garbled("it holds no text")
        return text


PROVIDER = OpenAI
