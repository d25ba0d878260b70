"""Amazon Bedrock's runtime."""

import asyncio
import json
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any
from urllib.parse import quote

from service.config.settings import Settings
from service.exchange import errors
from service.exchange.body import Json
from service.exchange.errors import RequestError
from service.providers.anthropic import Anthropic
from service.providers.aws import Aws
from service.providers.base import Handling, Outgoing, Provider, Route, Usage
from service.providers.describers.base import Describer, Question, rejected
from service.providers.describers.prompt import ChatDescriber
from service.providers.openai import OpenAI, generating_routes
from service.wire.converse import ConverseFormat, ManagedPromptFormat
from service.wire.invoke import CountTokensFormat, invoke_format

_MOST_CALLS = 32
_MODEL = "/model/(?P<model>.+)"
_MANAGED_PROMPT = "/model/(?P<model>.+(:|%3[Aa])prompt(/|%2[Ff]).+)"
_NO_TEXT_MODEL = (
    r"/model/(?P<model>(.*([/.]|%2[Ff]))?(amazon\.titan-embed|amazon\.nova-[\w-]*embed"
    r"|cohere\.embed|twelvelabs\.marengo-embed|(amazon|cohere)\.rerank)[\w.:%-]*)"
)
_MODEL_ID = re.compile(r"[A-Za-z0-9][\w.:/-]{0,2047}", re.ASCII)
_ERROR_TYPES = {
    401: "AccessDeniedException",
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    503: "ServiceUnavailableException",
    504: "ModelTimeoutException",
}


class Bedrock(Provider):
    name = "bedrock"
    marks = ("aws",)
    routes = (
        Route("POST", f"{_NO_TEXT_MODEL}/invoke"),
        Route(
            "POST",
            f"{_MODEL}/invoke(-with-response-stream)?",
            Handling.GUARD,
            invoke_format,
            "invoke",
        ),
        Route(
            "POST",
            f"{_MANAGED_PROMPT}/converse(-stream)?",
            Handling.GUARD,
            ManagedPromptFormat,
            "converse",
        ),
        Route("POST", f"{_MODEL}/converse(-stream)?", Handling.GUARD, ConverseFormat, "converse"),
        Route("POST", f"{_MODEL}/count-tokens", Handling.ADD_RULE, CountTokensFormat),
        Route("POST", "/guardrail/.+/version/[^/]+/apply"),
        *generating_routes("(/openai)?/v1", is_borrowed=True),
        Route(
            "*",
            "/(model|model-invocation-jobs?|async-invoke|guardrail-checks)(/.*)?",
            Handling.REFUSE,
        ),
    )
    usage = (
        Usage(
            "usage",
            ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens"),
            ("outputTokens",),
        ),
        *Anthropic.usage,
        *OpenAI.usage,
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.aws = Aws(settings, "bedrock")

    @cached_property
    def base_url(self) -> str:
        url = self.settings.url_of(self.name)
        return url or f"https://bedrock-runtime.{self.aws.region}.amazonaws.com"

    def takes(self, mark: str | None) -> bool:
        """Anthropic's clients send their version here too."""
        return mark == "anthropic" or super().takes(mark)

    def target(self, path: str, query: str, model: str | None) -> str:
        """Its routes take no query, so one there could only be a presigned URL's."""
        if model is None:
            return f"/openai{path}" if path.startswith("/v1/") else path
        if not _MODEL_ID.fullmatch(model):
            raise errors.bad_request("that is not a Bedrock model id or ARN")
        return f"/model/{quote(model, safe='')}/{path.rpartition('/')[2]}"

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        await self.aws.authenticate(request, self.url(request.target))

    def error_body(self, error: RequestError) -> Json:
        return {"message": error.attributed}

    def error_headers(self, error: RequestError) -> dict[str, str]:
        general = "ValidationException" if error.status < 500 else "InternalServerException"
        return {"x-amzn-errortype": _ERROR_TYPES.get(error.status, general)}

    def describer(self, model: str | None) -> Describer:
        return _Describer(self, model)


class _Describer(ChatDescriber):
    def __init__(self, provider: Bedrock, model: str | None) -> None:
        import boto3  # slow to import
        from botocore import UNSIGNED
        from botocore.config import Config

        settings = provider.settings
        region, key = provider.aws.region, settings.key_of("bedrock")
        self.model = model or _default_model(region)
        config = Config(
            read_timeout=settings.provider_timeout,
            max_pool_connections=_MOST_CALLS,
            retries={"mode": "standard", "total_max_attempts": 3},
            signature_version=UNSIGNED if key else "v4",
        )
        # The URL is always given, or boto3 would take one from the environment: the guard's.
        self._client = boto3.Session().client(
            "bedrock-runtime", region, endpoint_url=provider.base_url, config=config
        )
        if key:

            def add_key(request: Any, **_: object) -> None:
                request.headers["Authorization"] = f"Bearer {key}"

            self._client.meta.events.register("request-created", add_key)
        # Its own threads, so that slow calls cannot starve other work.
        self._threads = ThreadPoolExecutor(_MOST_CALLS, "bedrock")

    async def ask(self, question: Question) -> str:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._ask, question)

    def _ask(self, question: Question) -> str:
        from botocore import exceptions
        from botocore.parsers import ResponseParserError

        content: list[Any] = [
            {"image": {"format": picture.format, "source": {"bytes": picture.data}}}
            for picture in question.pictures
        ]
        content.append({"text": question.text})
        structure = {"jsonSchema": {"name": "answer", "schema": json.dumps(question.schema)}}
        structured = {"textFormat": {"type": "json_schema", "structure": structure}}
        try:
            reply = self._client.converse(
                modelId=self.model,
                system=[{"text": question.system}] if question.system else [],
                messages=[{"role": "user", "content": content}],
                inferenceConfig={"maxTokens": question.max_tokens},
                **({"outputConfig": structured} if question.schema else {}),
            )
            if reply.get("stopReason") in ("guardrail_intervened", "content_filtered", "refusal"):
                raise errors.declined("Bedrock")
            question.check_end(
                reply.get("stopReason") in ("max_tokens", "model_context_window_exceeded")
            )
            return "".join(block.get("text", "") for block in reply["output"]["message"]["content"])
        except exceptions.ClientError as error:
            sent = error.response["ResponseMetadata"]
            raise rejected("Bedrock", sent["HTTPStatusCode"], sent["HTTPHeaders"]) from None
        except exceptions.ReadTimeoutError:
            raise errors.timed_out("Bedrock") from None
        except (exceptions.ConnectionError, exceptions.HTTPClientError):
            raise errors.unreachable("Bedrock") from None
        except exceptions.BotoCoreError:
            raise errors.no_credentials("give it an AWS role or keys") from None
        except (KeyError, TypeError, ResponseParserError):
            raise errors.garbled("it is not a message") from None

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.close()


def _default_model(region: str) -> str:
    """Haiku 4.5 is served through inference profiles. A regional one keeps images near."""
    area = next(
        (area for area in ("us-gov", "us", "eu") if region.startswith(f"{area}-")), "global"
    )
    return f"{area}.anthropic.claude-haiku-4-5-20251001-v1:0"


PROVIDER = Bedrock
