"""The JSON and forms that the guard itself takes and gives, with errors that quote none of it."""

import asyncio
import json
import sys
from collections.abc import AsyncGenerator, Mapping
from typing import Any, TypeVar, cast

from pydantic import BaseModel, ValidationError
from starlette.datastructures import FormData, Headers
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.responses import Response

from guard.files import decoded
from service.exchange.body import MOST_TEXT, json_bytes
from service.exchange.errors import RequestError, bad_request
from service.providers.base import Provider

Model = TypeVar("Model", bound=BaseModel)

_SLICE = 2**14
# Many times the longest text that a field takes.
_MOST_IN_TEXT_FILE = 2**19
_TEXT = {"type": "string"}
_CAUSE = {
    "type": "object",
    "required": ["type", "message"],
    "properties": {"type": _TEXT, "message": _TEXT},
}
_ERROR = {"type": "object", "required": ["error"], "properties": {"error": _CAUSE}}
DOCUMENTED_ERRORS: dict[int | str, dict[str, Any]] = {
    statuses: {"description": meaning, "content": {"application/json": {"schema": _ERROR}}}
    for statuses, meaning in (("4XX", "Refused"), ("5XX", "Failed, and may be tried again"))
}
DOCUMENTED_VERDICT: dict[int | str, dict[str, Any]] = {
    200: {
        "headers": {
            "x-altguard-outcome": {"schema": _TEXT},
            "x-altguard-doubts": {
                "description": "How many labels were kept as `doubt`.",
                "schema": {"type": "integer"},
            },
        }
    }
}


def parse_json(body: bytes) -> object:
    try:
        return json.loads(body)
    except json.JSONDecodeError as error:
        raise bad_request(f"the body is not JSON: {error.msg} at character {error.pos}") from None
    except ValueError:
        raise bad_request("the body is not JSON in UTF-8") from None


class _InMemoryParser(MultiPartParser):
    spool_max_size = sys.maxsize  # by default a large upload is written to a temporary file


async def form_fields(headers: Headers, body: bytes) -> dict[str, object]:
    async def whole() -> AsyncGenerator[bytes, None]:
        for at in range(0, len(body), _SLICE):
            yield body[at : at + _SLICE]
            await asyncio.sleep(0)  # other requests get their turn

    if not headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise bad_request("send multipart form data")
    parser = _InMemoryParser(headers, whole(), max_files=3, max_fields=8, max_part_size=MOST_TEXT)
    try:
        form = await parser.parse()
    except (MultiPartException, ValueError):
        raise bad_request(
            "the multipart body is malformed, has too many parts, or a huge one that is no file"
        ) from None
    try:
        return _fields_of(form)
    finally:
        await form.close()


def _fields_of(form: FormData) -> dict[str, object]:
    if len(form.getlist("image")) > 1:
        raise bad_request("send one image in each request")
    fields: dict[str, object] = {}
    for name, value in form.items():
        if isinstance(value, str):
            fields[name] = value
        else:
            data = cast(Any, value.file)._file.getvalue()  # read() would copy it
            try:
                fields[name] = data if name == "image" else _text_in(data)
            except ValueError as error:
                if "image" not in form:
                    raise bad_request("image: Field required; give the file that name") from None
                raise bad_request(f"a file other than the image is {error}") from None
    return fields


def _text_in(file: bytes) -> str:
    if len(file) > _MOST_IN_TEXT_FILE:
        raise ValueError(f"larger than {_MOST_IN_TEXT_FILE >> 10} KiB")
    return decoded(file)


def validated(model: type[Model], values: object) -> Model:
    if not isinstance(values, dict):
        raise bad_request("the body must be a JSON object")
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        message = f"unknown field; the fields are {', '.join(model.model_fields)}"
    where = ".".join(map(str, problem["loc"]))[:60]
    raise bad_request(f"{where}: {message}" if where else message)


def documented_body(schemas: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """OpenAPI for a route that reads its own body, by media type."""
    content = {media_type: {"schema": schema} for media_type, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


def json_response(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json_bytes(value), status, headers, "application/json")


def verdict_headers(outcome: str, doubts: int) -> dict[str, str]:
    """For every reply that is not streamed."""
    return {"x-altguard-outcome": outcome, "x-altguard-doubts": str(doubts)}


def error_response(provider: Provider | None, error: RequestError) -> Response:
    """`provider` is None for the guard's own routes."""
    headers = provider.error_headers(error) if provider else {}
    if error.reason == "overloaded":
        headers["retry-after"] = "1"
    elif error.status < 500 and error.status not in (408, 429):
        headers["x-should-retry"] = "false"
    own = {"error": {"type": error.reason, "message": error.message}}
    return json_response(provider.error_body(error) if provider else own, error.status, headers)
