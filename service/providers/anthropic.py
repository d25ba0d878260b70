"""Anthropic's API, also as Bedrock serves it at its Mantle endpoint."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from service.config.settings import Settings
from service.exchange import errors
from service.exchange.body import Json
from service.exchange.errors import RequestError
from service.providers.aws import Aws, host_of
from service.providers.base import Handling, Outgoing, Provider, Route, Usage
from service.providers.describers.base import Describer, Question, rejected
from service.providers.describers.prompt import ChatDescriber
from service.wire.messages import MessagesFormat

_ERROR_TYPES = {
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    503: "overloaded_error",
    504: "timeout_error",
}


class Anthropic(Provider):
    name = "anthropic"
    default_url = "https://api.anthropic.com"
    routes = (
        Route("POST", "/v1/messages", Handling.GUARD, MessagesFormat, "messages"),
        Route("POST", "/v1/messages/count_tokens", Handling.ADD_RULE, MessagesFormat),
        Route("GET", "/v1/messages/batches/[^/]+/results", Handling.RESULTS),
        Route("*", "/v1/messages/batches(/[^/]+(/cancel)?)?", Handling.BATCH),
        Route("GET", "/v1/models(/.+)?", is_borrowed=True),
        # Uploads carry images in. Downloads could carry a model's text out.
        Route("GET POST", "/v1/files", is_borrowed=True),
        Route("GET DELETE", "/v1/files/[^/]+", is_borrowed=True),
        Route("*", "/v1/files(/.*)?", Handling.REFUSE, is_borrowed=True),
        Route("*", "/v1/(messages|complete)(/.*)?", Handling.REFUSE),
    )
    # Cached tokens are counted apart, but OpenTelemetry's conventions include them in the input.
    usage = (
        Usage(
            "usage",
            ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
            ("output_tokens",),
        ),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        is_mantle = "bedrock-mantle" in host_of(settings.url_of(self.name)).split(".")
        on_aws = settings.anthropic_on_aws or is_mantle
        self.aws = Aws(settings, "bedrock-mantle") if on_aws else None
        self.marks = ("anthropic", "aws") if on_aws else ("anthropic",)

    @cached_property
    def base_url(self) -> str:
        if self.aws and not self.settings.url_of(self.name):
            return f"https://bedrock-mantle.{self.aws.region}.api.aws/anthropic"
        return super().base_url

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        if self.aws:
            await self.aws.authenticate(request, self.url(request.target))
        elif "authorization" in offered:
            await super().authenticate(request, offered)
        elif key := self.settings.key_of(self.name):
            request.headers["x-api-key"] = key

    def error_body(self, error: RequestError) -> Json:
        general = "invalid_request_error" if error.status < 500 else "api_error"
        kind = _ERROR_TYPES.get(error.status, general)
        return {"type": "error", "error": {"type": kind, "message": error.attributed}}

    def describer(self, model: str | None) -> Describer:
        return _Describer(self, model)


class _Describer(ChatDescriber):
    def __init__(self, provider: Anthropic, model: str | None) -> None:
        import anthropic  # slow to import

        settings = provider.settings
        options: dict[str, Any] = {
            "base_url": provider.base_url,
            "timeout": settings.provider_timeout,
            "open_telemetry": False,
            # A redirect would carry the image to a host that the operator never named.
            "http_client": anthropic.DefaultAsyncHttpxClient(follow_redirects=False),
        }
        self._client: anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrockMantle
        if provider.aws:
            self.model = model or "anthropic.claude-haiku-4-5"
            self._client = anthropic.AsyncAnthropicBedrockMantle(
                api_key=settings.key_of("bedrock"), aws_region=provider.aws.region, **options
            )
            return
        self.model = model or "claude-haiku-4-5"
        try:
            self._client = anthropic.AsyncAnthropic(api_key=settings.key_of("anthropic"), **options)
        except anthropic.AnthropicError:
            raise errors.no_credentials("set ANTHROPIC_API_KEY, or mend its profile") from None
        if not (self._client.api_key or self._client.auth_token or self._client.credentials):
            raise errors.no_credentials("set ANTHROPIC_API_KEY")

    async def ask(self, question: Question) -> str:
        import anthropic

        content: list[Any] = []
        for picture in question.pictures:
            source = {"type": "base64", "media_type": picture.media_type, "data": picture.base64}
            content.append({"type": "image", "source": source})
        content.append({"type": "text", "text": question.text})
        structured: Any = {"format": {"type": "json_schema", "schema": question.schema}}
        try:
            message = await self._client.messages.create(
                model=self.model,
                max_tokens=question.max_tokens,
                system=question.system or anthropic.omit,
                messages=[{"role": "user", "content": content}],
                output_config=structured if question.schema else anthropic.omit,
                extra_headers=question.trace_headers,
            )
            if message.stop_reason == "refusal":
                raise errors.declined("Anthropic")
            question.check_end(
                message.stop_reason in ("max_tokens", "model_context_window_exceeded")
            )
            return "".join(block.text for block in message.content if block.type == "text")
        except anthropic.APIStatusError as error:
            raise rejected("Anthropic", error.status_code, error.response.headers) from None
        except anthropic.APITimeoutError:
            raise errors.timed_out("Anthropic") from None
        except anthropic.APIConnectionError:
            raise errors.unreachable("Anthropic") from None
        except (anthropic.APIError, AttributeError, TypeError, ValueError):
            raise errors.garbled("it is not a message") from None

    async def close(self) -> None:
        await self._client.close()


PROVIDER = Anthropic
