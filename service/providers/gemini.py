"""The Gemini API."""

from collections.abc import Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from service.exchange import errors
from service.exchange.body import Json, dig
from service.exchange.errors import RequestError
from service.providers.base import Handling, Outgoing, Provider, Route, Usage
from service.providers.describers.base import Describer, Question
from service.providers.openai import OpenAI, generating_routes
from service.providers.upstream import HttpDescriber
from service.wire.gemini import GeminiCountFormat, GeminiFormat, GeminiStreamFormat

_VERSION = "/v1(beta|alpha)?"
_MODEL = f"{_VERSION}/(models|tunedModels)/(?P<model>[^/]+)"
_STATUSES = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    422: "FAILED_PRECONDITION",
    429: "RESOURCE_EXHAUSTED",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}
_ORDINARY_ENDS = ("STOP", "MAX_TOKENS", None)


def content_routes(model: str) -> tuple[Route, ...]:
    guard = Handling.GUARD
    return (
        Route("POST", f"{model}:generateContent", guard, GeminiFormat, "gemini"),
        Route("POST", f"{model}:streamGenerateContent", guard, GeminiStreamFormat, "gemini"),
        Route("POST", f"{model}:(embedContent|batchEmbedContents|computeTokens)"),
    )


def _stored_routes(version: str, is_borrowed: bool) -> tuple[Route, ...]:
    kinds = (
        ("GET", "/files/[^/:]+:download", Handling.RESULTS),
        ("GET DELETE", "/(models|files)(/[^/:]+)?", Handling.PASS),
        ("*", "/batches(/[^/:]+(:cancel)?)?", Handling.BATCH),
        ("*", "/(files|batches)/.+", Handling.REFUSE),
    )
    return tuple(
        Route(methods, version + path, handling, is_borrowed=is_borrowed)
        for methods, path, handling in kinds
    )


class Gemini(Provider):
    name = "gemini"
    default_url = "https://generativelanguage.googleapis.com"
    marks = ("google",)
    routes: ClassVar[Sequence[Route]] = (
        *content_routes(_MODEL),
        Route("POST", f"{_MODEL}:countTokens", Handling.ADD_RULE, GeminiCountFormat),
        Route("POST", f"{_MODEL}:batchGenerateContent", Handling.BATCH),
        Route("POST PUT", f"/upload{_VERSION}/files", Handling.UPLOAD),
        Route("GET", f"/download{_VERSION}/files/[^/:]+:download", Handling.RESULTS),
        Route("*", f"{_VERSION}/cachedContents(/[^/:]+)?"),
        *_stored_routes("/v1(beta|alpha)", is_borrowed=False),
        *_stored_routes("/v1", is_borrowed=True),
        *generating_routes("/v1beta/openai"),
        Route("POST", f"{_MODEL}:.+", Handling.REFUSE),
        Route("*", f"{_VERSION}/interactions(/.*)?", Handling.REFUSE),
    )
    usage: ClassVar[Sequence[Usage]] = (
        Usage(
            "usageMetadata", ("promptTokenCount",), ("candidatesTokenCount", "thoughtsTokenCount")
        ),
        *OpenAI.usage,
    )

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        if request.target.startswith("/v1beta/openai/"):
            await super().authenticate(request, offered)
        elif key := self.settings.key_of(self.name):
            request.headers["x-goog-api-key"] = key

    def error_body(self, error: RequestError) -> Json:
        general = "INVALID_ARGUMENT" if error.status < 500 else "INTERNAL"
        message, status = error.attributed, _STATUSES.get(error.status, general)
        return {"error": {"code": error.status, "message": message, "status": status}}

    def models_path(self) -> str:
        """Where the guard's own calls find a model. May block."""
        return "/v1beta/models"

    def describer(self, model: str | None) -> Describer:
        return _Describer(self, model or "gemini-2.5-flash")


class _Describer(HttpDescriber):
    def __init__(self, provider: Gemini, model: str) -> None:
        super().__init__(provider, model)
        name = quote(model.removeprefix("models/"), safe="@")
        self._target = f"{provider.models_path()}/{name}:generateContent"

    async def _answer(self, question: Question) -> str:
        parts: list[Json] = [
            {"inlineData": {"mimeType": picture.media_type, "data": picture.base64}}
            for picture in question.pictures
        ]
        parts.append({"text": question.text})
        # No token limit: thinking counts against it, and could leave none for the answer.
        body: Json = {"contents": [{"role": "user", "parts": parts}]}
        if question.system:
            body["systemInstruction"] = {"parts": [{"text": question.system}]}
        if question.schema:
            structured = {"responseMimeType": "application/json"}
            body["generationConfig"] = structured | {"responseJsonSchema": question.schema}
        reply = await self._call(self._target, question, body)
        if dig(reply, "promptFeedback", "blockReason"):
            raise errors.declined("Gemini")
        candidate = reply["candidates"][0]
        if candidate.get("finishReason") not in _ORDINARY_ENDS:
            raise errors.declined("Gemini")
        question.check_end(candidate.get("finishReason") == "MAX_TOKENS")
        said = candidate["content"].get("parts", [])
        return "".join(part.get("text", "") for part in said if not part.get("thought"))


PROVIDER = Gemini
