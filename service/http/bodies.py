"""Read request bodies within the limits on size, time and memory."""

import asyncio
import re
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import TypeVar

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from service.config.settings import Settings
from service.exchange.errors import RequestError, bad_request

T = TypeVar("T")

_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_INFLATE_STEP = 2**20
_MOST_INLINE_CHARS = 20_000


class Bodies:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.in_flight = 0
        """Bytes of the bodies being served."""

    @asynccontextmanager
    async def read(self, headers: Mapping[str, str], receive: Receive) -> AsyncIterator[bytes]:
        """The whole body, decompressed. It counts as in flight until the block ends."""
        size = 0
        try:
            declared = headers.get("content-length", "")
            self._admit(*(int(declared),) * 2 if declared.isdecimal() else (0, 0))
            chunks = []
            try:
                async with asyncio.timeout(self._settings.body_timeout):
                    async for chunk in _decoded(headers, receive):
                        self._admit(size + len(chunk), len(chunk))
                        size += len(chunk)
                        self.in_flight += len(chunk)
                        chunks.append(chunk)
            except TimeoutError:
                message = f"the body took more than {self._settings.body_timeout:g} s to arrive"
                raise RequestError(408, "slow_body", message) from None
            body = b"".join(chunks)
            chunks, chunk = [], b""  # or they would be held for as long as the call lasts
            yield body
        finally:
            self.in_flight -= size

    def _admit(self, size: int, more: int) -> None:
        if size > self._settings.max_body:
            message = f"the body is larger than max_body, {self._settings.max_body:,} bytes"
            raise RequestError(413, "too_large", message)
        if self.in_flight + more > self._settings.max_in_flight:
            raise RequestError(503, "overloaded", "the guard is holding too many bytes; try again")

    def check_nesting(self, body: bytes) -> None:
        most = self._settings.max_nesting
        if _count_up_to(body, b"{", most) + _count_up_to(body, b"[", most) <= most:
            return
        outside_strings = b"".join(_ESCAPE.sub(b"", body).split(b'"')[::2])
        depth = 0
        for bracket in outside_strings.translate(None, _NOT_BRACKETS):
            depth += 1 if bracket in b"[{" else -1
            if depth > most:
                raise bad_request(f"the JSON is nested deeper than max_nesting, {most}")


def _count_up_to(body: bytes, mark: bytes, most: int) -> int:
    # find() runs through an image many times faster than count() does.
    at = -1
    for count in range(most + 1):
        if (at := body.find(mark, at + 1)) < 0:
            return count
    return most + 1


async def _decoded(headers: Mapping[str, str], receive: Receive) -> AsyncIterator[bytes]:
    encoding = headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip", "deflate"):
        raise RequestError(415, "encoding", "send the body plain, or as gzip or deflate")
    inflater = zlib.decompressobj(wbits=47) if encoding != "identity" else None
    more = True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        chunk, more = message.get("body", b""), message.get("more_body", False)
        if inflater is None:
            yield chunk
            continue
        try:
            while piece := inflater.decompress(chunk, _INFLATE_STEP):
                yield piece
                chunk = inflater.unconsumed_tail
                await asyncio.sleep(0)
        except zlib.error:
            raise bad_request(f"the body is not valid {encoding}") from None
        if inflater.unused_data or not (more or inflater.eof):
            raise bad_request(f"the body is not one whole {encoding} stream")


async def without_stalling(work: Callable[[], T], size: int) -> T:
    """Do `work` on `size` characters, in a thread if health checks would have to wait for it."""
    return work() if size <= _MOST_INLINE_CHARS else await asyncio.to_thread(work)


async def while_connected(receive: Receive, work: Awaitable[T]) -> T:
    """Await `work`, but cancel it at once if the client leaves. Call after reading the body."""
    # In a task of its own, a stream wakes for each event without the server's frames above it.
    task = asyncio.ensure_future(work)

    async def cancel_on_disconnect() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        task.cancel()

    watcher = asyncio.create_task(cancel_on_disconnect())
    try:
        return await task
    except asyncio.CancelledError:
        if watcher.done():
            raise ClientDisconnect from None
        raise
    finally:
        watcher.cancel()
