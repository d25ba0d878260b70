"""The lines of every provider's batches. Each holds one request or one reply in a known format."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

from msgspec import Raw

from guard.checkpoint import checkpoint
from service.exchange.body import (
    MOST_VALUES,
    Body,
    Json,
    Pieces,
    check_values,
    dig,
    json_bytes,
    json_value,
    objects,
)
from service.exchange.errors import RefusalError, RequestError, bad_request, garbled
from service.exchange.exchange import OnCall
from service.exchange.proxied import Counterpart, Endpoint, FormatFor, Proxied
from service.exchange.record import Admission
from service.wire.chat import ChatFormat
from service.wire.converse import ConverseFormat
from service.wire.gemini import GeminiFormat
from service.wire.messages import MessagesFormat
from service.wire.responses import ResponsesFormat

Serve = Callable[[Callable[[Admission, OnCall | None], Proxied]], AbstractContextManager[Proxied]]
"""Opens an exchange of this kind, and has it observed when the block ends."""

_REQUEST_KEYS = ("params", "body", "request", "modelInput")
_OPENAI_FORMATS: dict[str, FormatFor | None] = {
    "chat/completions": ChatFormat,
    "responses": ResponsesFormat,
    "embeddings": None,
    "moderations": None,
}
_EMBEDDING_INPUT = frozenset({"inputText", "inputImage", "content", "texts"})
_TYPED_CONTENT = re.compile(rb'"content"\s*:\s*("|\[\s*\{\s*"type")')
_ENVELOPE = frozenset(
    {"id", "custom_id", "key", "recordId", "metadata", "error", "status"}
    | {"result", "response", "modelOutput"}
)
# More than any provider takes. Each grows by the rule, however small it was.
_MOST_REQUESTS = 200_000
# A request is copied several times while its rule goes in.
_MOST_REQUEST_BYTES = 32 * 2**20
_MOST_INLINE_VALUES = 4 * MOST_VALUES
_BESIDE = "beside the reply"


class Submission(NamedTuple):
    """Adds the rule to a batch's requests. Raises RequestError for one that may not be sent."""

    provider: Counterpart
    admission: Admission

    def body(self, data: bytes) -> Pieces:
        """A call that creates a batch, with its requests inline or in a file that it names."""
        check_values(data, _MOST_INLINE_VALUES)
        body = Body(data)
        if "endpoint" in body.fields:
            self._openai_format(body.get("endpoint"))
        self._inline(body)
        return body.pieces()

    def _inline(self, body: Body) -> None:
        if items := body.skim("requests", list[Raw]):
            _check_count(len(items))
            lines = (self.line(item, f"request {n}") for n, item in enumerate(items, 1))
            body.set("requests", list(lines))
            return
        for key in body.fields.keys() & {"batch", "inputConfig", "input_config", "requests"}:
            if body.skim(key, dict[str, Raw]):
                self._inline(inner := Body(body.fields[key]))
                body.set(key, inner)

    def file(self, data: bytes) -> Pieces:
        pieces: Pieces = []
        for number, line in enumerate(_lines(data), 1):
            if line:
                _check_count(len(pieces) + 1)
                pieces.append(b"".join([*self.line(line, f"line {number}").pieces(), b"\n"]))
        return pieces

    def line(self, data: bytes | Raw, where: str) -> Body:
        checkpoint()
        try:
            if len(data) > _MOST_REQUEST_BYTES:
                message = f"it is larger than {_MOST_REQUEST_BYTES >> 20} MiB"
                raise RequestError(413, "too_large", message)
            check_values(data := bytes(data))
            line = Body(data)
            key = next((key for key in _REQUEST_KEYS if key in line.fields), None)
            if key is None and "contents" not in line.fields:
                raise bad_request(f"it has none of {', '.join(_REQUEST_KEYS)}, so it is no request")
            request = bytes(line.fields[key] if key else data)
            if form := self._format(line, key, request):
                exchange = Proxied(Endpoint(self.provider, form), request, self.admission)
                request = b"".join(exchange.request()[0])
        except RequestError as error:
            raise error.within(where) from None
        if key is None:
            return Body(request)
        line.set(key, Raw(request))
        return line

    def _format(self, line: Body, key: str | None, request: bytes) -> FormatFor | None:
        """None for a request that gives no text."""
        fields = Body(request).fields
        if key == "body":
            return self._openai_format(line.get("url") or "chat/completions")
        if key == "params" or ("anthropic_version" in fields and "messages" in fields):
            return MessagesFormat
        if "contents" in fields:
            return GeminiFormat
        if "messages" in fields:
            return ChatFormat if _TYPED_CONTENT.search(fields["messages"]) else ConverseFormat
        if fields.keys() & _EMBEDDING_INPUT:
            return None
        return self._unknown()

    def _openai_format(self, url: object) -> FormatFor | None:
        endpoint = str(url).strip("/").removeprefix("v1/")
        return _OPENAI_FORMATS[endpoint] if endpoint in _OPENAI_FORMATS else self._unknown()

    def _unknown(self) -> None:
        if self.admission.profile.filters != "nothing":
            message = "the guard does not know this kind of request, and could not filter its reply"
            raise RefusalError("unguardable", message, 400)


def _lines(data: bytes) -> Iterator[bytes]:
    file = io.BytesIO(data)
    file.seek(len(BOM_UTF8) * data.startswith(BOM_UTF8))
    for line in map(bytes.strip, file):
        checkpoint()
        yield line


def _check_count(requests: int) -> None:
    if requests > _MOST_REQUESTS:
        raise RequestError(413, "too_large", f"a batch has at most {_MOST_REQUESTS:,} requests")


def is_gemini_batch(data: bytes) -> bool:
    """Gemini's uploads do not say what they are for."""
    first = next(filter(None, _lines(data)), b"")
    try:
        check_values(first)
        line = Body(first)
        return bool(Body(line.fields.get("request") or line.encode()).items_of("contents"))
    except RefusalError:  # out of time, which does not make it some other file
        raise
    except RequestError:
        return False


class _Result(NamedTuple):
    """Where a line has its reply, and how it tells of a failure."""

    path: tuple[str, ...]
    failure: Callable[[RequestError], Json]


def _anthropic_failure(error: RequestError) -> Json:
    cause = {"type": "error", "error": {"type": "api_error", "message": error.attributed}}
    return {"result": {"type": "errored", "error": cause}}


def _openai_failure(error: RequestError) -> Json:
    return {"response": None, "error": {"code": error.reason, "message": error.attributed}}


def _google_failure(error: RequestError) -> Json:
    return {"error": {"code": 9, "message": error.attributed}}  # FAILED_PRECONDITION


def _bedrock_failure(error: RequestError) -> Json:
    return {"error": {"errorCode": error.status, "errorMessage": error.attributed}}


def _result_in(line: Json) -> _Result | None:
    if "result" in line and "custom_id" in line:
        return _Result(("result", "message"), _anthropic_failure)
    if "modelOutput" in line or ("modelInput" in line and "error" in line):
        return _Result(("modelOutput",), _bedrock_failure)
    if dig(line, "response", "status_code") or ("custom_id" in line and "request" not in line):
        return _Result(("response", "body"), _openai_failure) if "body" not in line else None
    if line.keys() & {"response", "error", "status"}:
        return _Result(("response",), _google_failure)
    return _Result((), _google_failure) if "candidates" in line else None


def is_result(data: bytes) -> bool:
    try:
        line = json_value(data)
        return isinstance(line, dict) and _result_in(line) is not None
    except (ValueError, RecursionError):
        return False


class Results(NamedTuple):
    """Filters a batch's results. One that cannot be delivered becomes an error in its place."""

    provider: Counterpart
    serve: Serve

    def body(self, data: bytes, own_url: Callable[[str], str]) -> bytes:
        """A batch or a list of them, which may have results inline, or say where they are."""
        try:
            reply = json_value(data)
        except (ValueError, RecursionError):
            raise garbled("it is not JSON") from None
        is_changed = False
        for batch in [reply, *objects(dig(reply, "data")), *objects(dig(reply, "operations"))]:
            if dig(batch, "results_url"):  # or the SDK would fetch them past the guard
                batch["results_url"] = own_url(f"/v1/messages/batches/{batch.get('id')}/results")
                is_changed = True
        seen: dict[tuple[int, bytes], bytes] = {}  # Gemini gives each twice
        for results in _inline_results(reply):
            for at, raw in enumerate(map(json_bytes, results)):
                seen[at, raw] = seen.get((at, raw)) or self.line(raw)
                results[at] = json_value(seen[at, raw])
                is_changed |= seen[at, raw] != raw
        return json_bytes(reply) if is_changed else data

    def line(self, data: bytes) -> bytes:
        try:
            line = json_value(data)
            result = _result_in(line)
        except (ValueError, RecursionError, TypeError, AttributeError):
            line, result = None, None
        reply = dig(line, *result.path) if result else None
        request = dig(line, "modelInput") or dig(line, "request") or {}
        # Beside an echoed request stand the caller's own columns. Other new fields are read.
        is_enveloped = result and result.path and not request
        beside = {key: line[key] for key in line.keys() - _ENVELOPE} if is_enveloped else {}
        if result and (_has_no_text(line, reply) if reply else not beside):
            return data
        model = dig(reply, "model") or dig(reply, "modelVersion")
        kind = partial(
            Proxied, Endpoint(self.provider, _format_of(reply), model), json_bytes(request)
        )
        raw = json_bytes(reply | {_BESIDE: beside} if beside and isinstance(reply, dict) else reply)
        try:
            with self.serve(kind) as exchange:
                filtered = exchange.recall(raw)
        except RequestError as error:
            if not result or not result.path:
                return json_bytes(_openai_failure(error))
            kept = {key: line[key] for key in line if key not in beside and key != result.path[0]}
            return json_bytes(kept | result.failure(error))
        if not result or filtered == raw:
            return data
        if not result.path:
            return filtered
        reply = dig(line, *result.path[:-1])[result.path[-1]] = json_value(filtered)
        return json_bytes(line | reply.pop(_BESIDE, {}))


def _inline_results(value: object) -> Iterator[list[Any]]:
    if isinstance(value, dict) and isinstance(results := value.get("inlinedResponses"), list):
        yield results
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _inline_results(item)


def _has_no_text(line: Json, reply: object) -> bool:
    """An error of the provider's, embeddings or a moderation."""
    status = dig(line, "response", "status_code")
    if isinstance(status, int) and status >= 400:
        return True
    is_moderation = str(dig(reply, "id")).startswith("modr-")
    return (
        is_moderation
        or dig(reply, "object") == "list"
        or bool(dig(reply, "embedding") or dig(reply, "embeddings"))
    )


def _format_of(reply: object) -> FormatFor:
    """The line does not name it. A reply of no known format fails as garbled."""
    if dig(reply, "choices") is not None:
        return ChatFormat
    if isinstance(output := dig(reply, "output"), dict | list):
        return ConverseFormat if isinstance(output, dict) else ResponsesFormat
    return MessagesFormat if dig(reply, "content") is not None else GeminiFormat
