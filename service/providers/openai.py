"""OpenAI's API, and any server that speaks it, such as vLLM."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from service.config.settings import Settings
from service.exchange import errors
from service.exchange.body import Json
from service.exchange.errors import RequestError
from service.providers.aws import Aws
from service.providers.base import Handling, Outgoing, Provider, Route, Usage
from service.providers.describers.base import Describer, Question
from service.providers.upstream import HttpDescriber
from service.wire.chat import ChatFormat, openai_error
from service.wire.responses import ResponsesFormat

_AWS_SERVICE = re.compile("bedrock-(runtime|mantle)")
_OLLAMA_PORT = 11434
_UNGUARDED = (
    "completions|chat|responses|batches|files|conversations|threads|assistants|audio|images"
    "|realtime"
)


def generating_routes(prefix: str, is_borrowed: bool = False) -> tuple[Route, ...]:
    guard = Handling.GUARD
    return (
        Route("POST", f"{prefix}/chat/completions", guard, ChatFormat, "chat", is_borrowed),
        Route("POST", f"{prefix}/responses", guard, ResponsesFormat, "responses", is_borrowed),
    )


def openai_routes(prefix: str) -> tuple[Route, ...]:
    return (
        *generating_routes(prefix),
        Route("POST", f"{prefix}/responses/input_tokens", Handling.ADD_RULE, ResponsesFormat),
        Route("GET", f"{prefix}/models(/.+)?"),
        Route("POST", f"{prefix}/(embeddings|moderations)"),
        Route("POST", f"{prefix}/files", Handling.UPLOAD),
        Route("GET DELETE", f"{prefix}/files(/[^/]+)?"),
        Route("GET", f"{prefix}/files/[^/]+/content", Handling.RESULTS),
        Route("GET POST", f"{prefix}/batches(/[^/]+(/cancel)?)?", Handling.BATCH),
        Route("*", f"{prefix}/({_UNGUARDED})(/.*)?", Handling.REFUSE),
    )


class OpenAICompatible(Provider):
    """The base of every provider that speaks OpenAI's API."""

    routes = openai_routes("/v1")
    usage = (
        Usage("usage", ("prompt_tokens", "input_tokens"), ("completion_tokens", "output_tokens")),
    )
    api_path = "/v1"
    """Where the guard's own calls find that API, under the base URL."""

    def error_body(self, error: RequestError) -> Json:
        return openai_error(error)

    def describer(self, model: str | None) -> Describer:
        return _Describer(self, model)


class OpenAI(OpenAICompatible):
    """Its URL may also be that of vLLM, or of another provider's copy of the API."""

    name = "openai"
    default_url = "https://api.openai.com/v1"
    api_path = ""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        address = urlsplit(self.base_url)
        service = _AWS_SERVICE.search(address.hostname or "")
        self._aws = Aws(settings, service[0].removesuffix("-runtime")) if service else None
        self.has_model_prompts = address.port == _OLLAMA_PORT
        may_be_azure = self.base_url != self.default_url and not settings.url_of("azure")
        self.marks = ("aws",) if self._aws else ("azure",) if may_be_azure else ()

    def target(self, path: str, query: str, model: str | None) -> str:
        """The base URL has its own /v1, or whatever its server has in place of that."""
        return super().target(path.removeprefix("/v1"), query, model)

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        # A key of OpenAI's own may stand in the environment, and Bedrock must not get it.
        key = self.settings.key_of(self.name)
        if self._aws and (not key or key.startswith("sk-")):
            await self._aws.authenticate(request, self.url(request.target))
        else:
            await super().authenticate(request, offered)


class _Describer(HttpDescriber):
    def __init__(self, provider: OpenAICompatible, model: str | None) -> None:
        super().__init__(provider, model)
        self._path = provider.api_path

    async def _answer(self, question: Question) -> str:
        content: Any = question.text
        if question.picture:
            urls = (f"data:{each.media_type};base64,{each.base64}" for each in question.pictures)
            content = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
            content.append({"type": "text", "text": question.text})
        messages = [{"role": "system", "content": question.system}] if question.system else []
        messages.append({"role": "user", "content": content})
        await self._find_model(f"{self._path}/models", question, "data", "id")
        # No token limit: servers disagree about its name, and reject the wrong one.
        body: Json = {"model": self.model, "messages": messages}
        if question.schema:
            schema = {"name": "answer", "strict": True, "schema": question.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        choice = (await self._call(f"{self._path}/chat/completions", question, body))["choices"][0]
        if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
            raise errors.declined("the provider")
        question.check_end(choice.get("finish_reason") in ("length", "model_length"))
        if isinstance(text := choice["message"]["content"], list):  # Mistral's, beside its thoughts
            text = "".join(part["text"] for part in text if part["type"] == "text")
        if not isinstance(text, str):
            raise errors.garbled("it holds no text")
        return text


PROVIDER = OpenAI
