"""`POST /v1/describe`: an image in, neutral alt text out."""

import base64
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.datastructures import Headers

from service.capacity.workers import Work
from service.exchange.body import MOST_TEXT, Body, check_text_size, json_value
from service.exchange.errors import RequestError, bad_request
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
_OPENS_JSON = re.compile(rb"[\xef\xbb\xbf \t\r\n]{0,4096}\{")
_SLICE = 2**18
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
        return _from_base64(value[at : at + _SLICE] for at in range(0, len(value), _SLICE))


def _from_base64(slices: Iterable[str]) -> bytes:
    """A slice at a time, since each step on the whole would be a copy of it, and a long wait."""
    image, rest = io.BytesIO(), ""
    try:
        for index, text in enumerate(slices):
            prefix = None if index else _DATA_URL.match(text)
            rest += text[prefix.end() if prefix else 0 :].translate(_URL_SAFE)
            whole = len(rest) // 4 * 4
            image.write(base64.b64decode(rest[:whole], validate=True))
            rest = rest[whole:]
        image.write(base64.b64decode(rest + "=" * (-len(rest) % 4), validate=True))
    except ValueError:
        raise ValueError("neither a file nor base64 (with curl: -F image=@FILE)") from None
    return image.getvalue()


def _huge_json(data: bytes) -> dict[str, object]:
    """Its fields, with the image decoded and never held as text."""
    body = Body(data.removeprefix(BOM_UTF8))
    image = memoryview(body.fields.pop("image", b'""'))
    check_text_size(len(data) - len(image), "what is beside the image")
    try:
        return {name: body.get(name) for name in body.fields} | {
            "image": _from_base64(_slices(image))
        }
    except ValueError as error:
        raise bad_request(f"image: {error}") from None


def _slices(string: memoryview) -> Iterator[str]:
    """Of a JSON string. None ends inside an escape."""
    if string[0] != ord('"'):
        raise ValueError
    at, end = 1, len(string) - 1
    while at < end:
        piece = bytes(string[at : min(at + _SLICE, end)])
        if at + _SLICE < end and (escape := piece.rfind(b"\\", -6)) > 0:
            piece = piece[:escape]
        at += len(piece)
        yield json_value(b'"%s"' % piece)


def describe_routes(runtime: Runtime, bodies: Bodies) -> APIRouter:
    router = APIRouter(tags=["guard"], responses=DOCUMENTED_ERRORS | DOCUMENTED_VERDICT)

    def read_json(body: bytes) -> DescribeRequest:
        return validated(
            DescribeRequest, (_huge_json if len(body) > MOST_TEXT else parse_json)(body)
        )

    async def read(headers: Headers, body: bytes) -> DescribeRequest:
        media_type, work = headers.get("content-type", "").lower(), Work(runtime.workers)
        if media_type.startswith("multipart/form-data"):
            fields = await form_fields(headers, body)
            size = len(image) if isinstance(image := fields.get("image"), str) else 0
            return await work.do(partial(validated, DescribeRequest, fields), size // 128)
        if not _OPENS_JSON.match(body) and "json" not in media_type:
            message = "send multipart form data with an image, or JSON with the image in base64"
            raise RequestError(415, "bad_request", message)
        return await bodies.preparing(body, partial(read_json, body), work)

    async def serve(request: Request, body: bytes) -> Response:
        asked = await read(request.headers, body)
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
            return await while_connected(request.receive, serve(request, body))

    return router
