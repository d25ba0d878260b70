"""Relay batches: the rule goes into their requests, and their results are filtered."""

import asyncio
import io
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from urllib.parse import parse_qs, urlsplit

from aiohttp import ClientResponse
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.types import Scope, Send

from guard.checkpoint import checkpoint
from service.capacity.budget import Budget, Share
from service.capacity.memory import joined
from service.capacity.workers import Work
from service.config.apps import App
from service.exchange.body import Body, Pieces
from service.exchange.errors import (
    RedirectError,
    RefusalError,
    RequestError,
    bad_request,
)
from service.exchange.record import Admission
from service.http.access import Access
from service.http.gate import app_of, named_app
from service.http.headers import start_reply
from service.providers.base import Handling, Outgoing, Provider
from service.providers.table import Match
from service.providers.upstream import Upstream, is_readable
from service.runtime import Runtime
from service.wire.batches import Results, Submission, is_gemini_batch, is_result
from service.wire.jsonstreams import Lines

BATCH_HANDLINGS = (Handling.BATCH, Handling.UPLOAD, Handling.RESULTS)

_UPLOAD_URLS = ("x-goog-upload-url", "x-goog-upload-control-url")
_MAY_BE_LINES = re.compile("json|text/plain|octet-stream|^$")
_OPENS_BATCH = re.compile(rb'\W*\{.{0,2000}?"(request|contents)"\s*:')
_UPLOAD_SECONDS = 600
_MOST_PARTS = 64
_SLICE = 2**16


def refuse_route(runtime: Runtime, app: App) -> None:
    """Raises, unless the app is in monitor mode."""
    if app.mode == "enforce":
        message = (
            "this route could return text that the guard has not filtered, as stored replies do, "
            "so it is refused; for a batch on Bedrock or Vertex, see altguard batch --help"
        )
        raise RefusalError("unguarded_route", message, 403)
    runtime.metrics.refusals.add(app.name, app.mode, "unguarded_route")


class Batches:
    def __init__(self, runtime: Runtime, upstream: Upstream, access: Access) -> None:
        self._access = access
        self._runtime = runtime
        self._upstream = upstream
        self._uploads = _Uploads(runtime.settings.max_body, runtime.budget)

    async def serve(
        self, scope: Scope, match: Match, headers: Mapping[str, str], request: Outgoing, send: Send
    ) -> bytes:
        """Send all but the last bytes of the reply, and return those."""
        app, provider, handling = app_of(scope), match.provider, match.route.handling
        # One group or trace cannot be that of every image in a batch.
        chosen = {
            k: v for k, v in headers.items() if k in ("x-altguard-profile", "x-altguard-allow")
        }
        submission = Submission(provider, Admission.of(app, "batch", chosen, []))
        results = Results(provider, partial(self._runtime.exchange, app, "batch", chosen))
        if handling is Handling.RESULTS:
            return await self._download(app, provider, results, request, send)
        data, work = b"".join(request.body), Work(self._runtime.workers)
        if submission.admission.rule and data and handling is Handling.BATCH:
            request.body = await work.do(partial(submission.body, data), len(data))
        elif submission.admission.rule and handling is Handling.UPLOAD:
            content_type = headers.get("content-type", "")
            if "boundary" in content_type or "x-goog-upload-command" not in headers:
                rewrite = partial(_rewrite_form, submission, content_type, data)
                request.body = await work.do(rewrite, len(data))
            elif not await self._uploads.rewrite(submission, request, work):
                active = [(b"x-goog-upload-status", b"active")]
                await send({"type": "http.response.start", "status": 200, "headers": active})
                return b""
        own_url = partial(_own_url, scope, headers)
        with Share(self._runtime.budget) as share:
            async with self._upstream.send(provider, request) as reply:
                data = await self._upstream.read(reply, share)
            if handling is Handling.BATCH and reply.status < 400 and data:
                data = await work.do(partial(results.body, data, own_url), len(data))
        # Or the file would go to the provider past the guard.
        urls = {
            name: own_url(self._access.with_ticket("".join(url.partition("/upload/")[1:])))
            for name in _UPLOAD_URLS
            if (url := reply.headers.get(name))
        }
        await start_reply(send, reply, len(data), urls)
        return data

    async def _download(
        self, app: App, provider: Provider, results: Results, request: Outgoing, send: Send
    ) -> bytes:
        request.headers.pop("range", None)  # a part of a line cannot be filtered
        try:
            async with self._upstream.send(provider, request) as reply:
                return await self._relay_file(app, results, reply, send)
        except RedirectError as redirect:
            # Gemini sends downloads on to another path of its own.
            if not redirect.location.startswith(f"{provider.base_url}/download/"):
                raise
            request.target = redirect.location.removeprefix(provider.base_url)
        async with self._upstream.send(provider, request) as reply:
            return await self._relay_file(app, results, reply, send)

    async def _relay_file(
        self, app: App, results: Results, reply: ClientResponse, send: Send
    ) -> bytes:
        chunks, lines = self._upstream.chunks(reply, is_file=True), Lines()
        head: list[bytes] = []
        ready: list[bytes] = []
        while not ready and (not head or head[-1]):
            head.append(await anext(chunks, b""))
            ready = lines.feed(head[-1])
        is_batch = reply.status < 400 and is_readable(reply)
        if is_batch and ready:
            work = Work(self._runtime.workers)
            is_batch = await work.do(partial(is_result, ready[0]), len(ready[0]))
        if reply.status < 400 and not is_batch:
            refuse_route(self._runtime, app)
        write = await start_reply(send, reply)
        is_over = not head[-1]
        chunk = await joined(head)
        while True:
            due = ready if is_batch else []
            work = Work(self._runtime.workers)  # a file has no limit, and so nor has its time
            filtered = await work.do(partial(_filtered, results, due), sum(map(len, due)))
            await write(filtered if is_batch and app.mode == "enforce" else chunk)
            if is_over:
                return b""
            chunk = await anext(chunks, b"")
            ready, is_over = lines.feed(chunk), not chunk


class _Uploads:
    """Google's uploads come in chunks. The rule changes their sizes, so a batch's are gathered."""

    def __init__(self, most_bytes: int, budget: Budget) -> None:
        self._most_bytes = most_bytes
        self._budget = budget
        self._gathered: dict[str, tuple[list[bytes], Share]] = {}

    async def rewrite(self, submission: Submission, request: Outgoing, work: Work) -> bool:
        """False if the chunk is only kept, and nothing is to be sent yet."""
        headers, data = request.headers, b"".join(request.body)
        command, offset = headers["x-goog-upload-command"], headers.get("x-goog-upload-offset", "0")
        if "start" in command:
            if _MAY_BE_LINES.search(headers.get("x-goog-upload-header-content-type", "")):
                _drop_size(request, data)
            return True
        name = "".join(parse_qs(urlsplit(request.target).query).get("upload_id", ()))
        if offset == "0" and _OPENS_BATCH.match(data):
            self._drop(name)
            self._gathered[name] = [], Share(self._budget)
            asyncio.get_running_loop().call_later(_UPLOAD_SECONDS, self._drop, name)
        if name not in self._gathered or not ("upload" in command or "finalize" in command):
            return True
        chunks, share = self._gathered[name]
        if not offset.isdecimal() or int(offset) > share.size:
            raise bad_request("a chunk of this upload is missing; upload the file again")
        data = data[share.size - int(offset) :]  # a chunk may be sent again
        if sum(each.size for _, each in self._gathered.values()) + len(data) > self._most_bytes:
            self._drop(name)
            message = f"batch files being uploaded exceed max_body, {self._most_bytes:,} bytes"
            raise RequestError(413, "too_large", message)
        if "finalize" not in command:
            share.grow(len(data))
            chunks.append(data)
            return False
        del self._gathered[name]
        with share:
            chunks.append(data)
            data = await joined(chunks)
            request.body = await work.do(partial(_gemini_file, submission, data), len(data))
        headers |= {"x-goog-upload-command": "upload, finalize", "x-goog-upload-offset": "0"}
        return True

    def _drop(self, name: str) -> None:
        if name in self._gathered:
            self._gathered.pop(name)[1].release()


def _drop_size(request: Outgoing, data: bytes) -> None:
    request.headers.pop("x-goog-upload-header-content-length", None)
    if b"ize" in data and isinstance(file := (body := Body(data)).get("file"), dict):
        body.set("file", {k: v for k, v in file.items() if k not in ("sizeBytes", "size_bytes")})
        request.body = body.pieces()


def _gemini_file(submission: Submission, data: bytes) -> Pieces:
    return submission.file(data) if is_gemini_batch(data) else [data]


def _rewrite_form(submission: Submission, content_type: str, data: bytes) -> Pieces:
    """OpenAI's form says that its file is for a batch. Google's two parts say nothing."""
    kind, options = parse_options_header(content_type)
    if not (boundary := options.get(b"boundary")):
        return _gemini_file(submission, data)
    parts = _parts(data, boundary)
    is_batch = any(
        _name_in(head) == b"purpose" and body.strip() == b"batch" for head, body in parts
    )
    if not is_batch and kind != b"multipart/related":
        return [data]
    pieces: Pieces = []
    for head, body in parts:
        if is_batch:
            content = submission.file(body) if _name_in(head) == b"file" else [body]
        else:
            content = _gemini_file(submission, body)
        pieces += [b"--%s\r\n%s\r\n" % (boundary, head), *content, b"\r\n"]
    return [*pieces, b"--%s--\r\n" % boundary]


def _name_in(head: bytes) -> bytes | None:
    found = re.search(rb'[; ]name="?(\w+)', head)
    return found[1] if found else None


def _parts(data: bytes, boundary: bytes) -> list[tuple[bytes, bytes]]:
    """Each part's header lines and content."""
    parts: list[tuple[bytearray, io.BytesIO]] = []
    name, value = bytearray(), bytearray()
    ended: list[bool] = []

    def begin_part() -> None:
        if len(parts) == _MOST_PARTS:
            raise RequestError(413, "too_large", f"the form has more than {_MOST_PARTS} parts")
        parts.append((bytearray(), io.BytesIO()))

    def end_header() -> None:
        parts[-1][0].extend(b"%s: %s\r\n" % (name, value))
        name[:] = value[:] = b""

    def add_content(chunk: bytes, start: int, end: int) -> None:
        parts[-1][1].write(chunk[start:end])

    parser = MultipartParser(
        boundary,
        {
            "on_part_begin": begin_part,
            "on_header_field": lambda chunk, start, end: name.extend(chunk[start:end]),
            "on_header_value": lambda chunk, start, end: value.extend(chunk[start:end]),
            "on_header_end": end_header,
            "on_part_data": add_content,
            "on_end": lambda: ended.append(True),
        },
    )
    with suppress(FormParserError):
        for at in range(0, len(data), _SLICE):
            checkpoint()
            parser.write(data[at : at + _SLICE])
    if not ended:
        raise bad_request("the multipart body is malformed")
    return [(bytes(head), body.getvalue()) for head, body in parts]


def _filtered(results: Results, lines: list[bytes]) -> bytes:
    return b"".join(results.line(line) + b"\n" for line in lines)


def _own_url(scope: Scope, headers: Mapping[str, str], target: str) -> str:
    """The guard's address as the caller knows it, with the app."""
    scheme = "https" if headers.get("x-forwarded-proto") == "https" else scope["scheme"]
    prefix = f"/apps/{name}" if (name := named_app(scope)) else ""
    return f"{scheme}://{headers['host']}{prefix}{target}"
