"""Ollama: its native API, and its copy of OpenAI's."""

from service.exchange.body import Json
from service.exchange.errors import RequestError
from service.providers.base import Handling, Provider, Route, Usage
from service.providers.describers.base import Describer, Question
from service.providers.openai import OpenAI, generating_routes
from service.providers.upstream import HttpDescriber
from service.wire.ollama import OllamaChatFormat, OllamaGenerateFormat


class Ollama(Provider):
    name = "ollama"
    default_url = "http://127.0.0.1:11434"
    has_model_prompts = True
    routes = (
        Route("POST", "/api/chat", Handling.GUARD, OllamaChatFormat, "ollama"),
        Route("POST", "/api/generate", Handling.GUARD, OllamaGenerateFormat, "ollama"),
        Route("GET", "/api/(tags|ps|version)|/v1/models(/.+)?"),
        Route("POST", "/api/(show|pull|embed|embeddings)|/v1/embeddings"),
        *generating_routes("/v1"),
    )
    usage = (Usage("", ("prompt_eval_count",), ("eval_count",)), *OpenAI.usage)

    def error_body(self, error: RequestError) -> Json:
        return {"error": error.attributed}

    def describer(self, model: str | None) -> Describer:
        return _Describer(self, model)


class _Describer(HttpDescriber):
    async def _answer(self, question: Question) -> str:
        await self._find_model("/api/tags", question, "models", "name")
        messages: list[Json] = [{"role": "user", "content": question.text}]
        if question.picture:
            messages[0]["images"] = [picture.base64 for picture in question.pictures]
        body: Json = {"model": self.model, "messages": messages, "stream": False}
        if question.schema:
            body["format"] = question.schema
        reply = await self._call("/api/chat", question, body)
        question.check_end(reply.get("done_reason") == "length")
        return str(reply["message"]["content"])


PROVIDER = Ollama
