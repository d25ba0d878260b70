"""`POST /v1/describe`: an image in, neutral alt text out."""

import base64
import re

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.datastructures import Headers

from service.exchange.errors import RequestError
from service.exchange.exchange import Exchange
from service.http.bodies import Bodies, while_connected
from service.http.gate import app_of
from service.http.payloads import (
    DOCUMENTED_ERRORS,
    DOCUMENTED_VERDICT,
    documented_body,
    form_fields,
    json_response,
    parse_json,
    validated,
    verdict_headers,
)
from service.providers.describers.base import Role, Wishes
from service.providers.describing import Description
from service.runtime import Runtime

_DATA_URL = re.compile(r"data:[^,]{0,100},")
_URL_SAFE = str.maketrans("-_", "+/", " \t\r\n=")


class DescribeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    image: bytes = Field(description="The file. In JSON: base64, or a data URL.")
    context: str | None = Field(default=None, description="The text around the image.")
    lang: str | None = Field(default=None, description="The language to write in, such as es.")
    role: Role | None = Field(default=None, description="link, button or chart.")
    length: int | None = Field(default=None, description="The most characters of alt text.")
    instructions: str | None = Field(
        default=None, description="Your own, which cannot lift the rule."
    )

    @field_validator("role", "length", mode="before")
    @classmethod
    def _from_form(cls, value: object) -> object:
        """A form sends a number as text, and a field that was left blank as empty text."""
        if not isinstance(value, str):
            return value
        text = value.strip().lower()
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else text or None

    @field_validator("image", mode="before")
    @classmethod
    def _decoded(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if value.startswith(("http://", "https://")):
            raise ValueError("the guard fetches no URLs; send the image itself")
        prefix = _DATA_URL.match(value)
        text = value[prefix.end() if prefix else 0 :].translate(_URL_SAFE)
        try:
            return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
        except ValueError:
            raise ValueError("neither a file nor base64 (with curl: -F image=@FILE)") from None


def describe_routes(runtime: Runtime, bodies: Bodies) -> APIRouter:
    router = APIRouter(tags=["guard"], responses=DOCUMENTED_ERRORS | DOCUMENTED_VERDICT)

    async def fields_of(headers: Headers, body: bytes) -> object:
        media_type = headers.get("content-type", "").lower()
        if media_type.startswith("multipart/form-data"):
            return await form_fields(headers, body)
        if not body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and "json" not in media_type:
            message = "send multipart form data with an image, or JSON with the image in base64"
            raise RequestError(415, "bad_request", message)
        bodies.check_nesting(body)
        return parse_json(body)

    async def serve(request: Request, asked: DescribeRequest) -> Response:
        wishes = Wishes(
            asked.context or "", asked.lang, asked.role, asked.length, asked.instructions or ""
        )
        with runtime.exchange(
            app_of(request.scope), "describe", request.headers, Exchange
        ) as exchange:
            answer = await runtime.describing.describe(exchange, asked.image, wishes)
        return json_response(
            answer.as_json(), headers=verdict_headers(exchange.outcome, exchange.texts.doubts)
        )

    schema = DescribeRequest.model_json_schema()
    # A form has no null: each of its fields is a string, or is left out.
    strings = {
        name: {k: v for k, v in field.items() if k not in ("anyOf", "default")} | {"type": "string"}
        for name, field in schema["properties"].items()
    }
    form = schema | {"properties": strings}
    documented = documented_body({"multipart/form-data": form, "application/json": schema})

    @router.post("/v1/describe", response_model=Description, openapi_extra=documented)
    async def describe(request: Request) -> Response:
        """Give `alt`, `description`, `decorative`, `outcome`, `edits` and `kept` for an image."""
        async with bodies.read(request.headers, request.receive) as body:
            asked = validated(DescribeRequest, await fields_of(request.headers, body))
            return await while_connected(request.receive, serve(request, asked))

    return router
