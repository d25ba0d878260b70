"""Read request bodies within the limits on size, time and memory."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import TypeVar

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from service.capacity.budget import Budget, Share
from service.capacity.memory import joined
from service.capacity.workers import JSON_BYTES_PER_BYTE_OF_TEXT, Work
from service.config.settings import Settings
from service.exchange.body import check_values, is_deeper, is_simple
from service.exchange.errors import RequestError, bad_request

T = TypeVar("T")

_INFLATE_STEP = 2**20
_MOST_SKIMMED_INLINE = 2**21


class Bodies:
    def __init__(self, settings: Settings, budget: Budget) -> None:
        self._settings = settings
        self._budget = budget

    @asynccontextmanager
    async def read(self, headers: Mapping[str, str], receive: Receive) -> AsyncIterator[bytes]:
        """The whole body, decompressed. It counts as in flight until the block ends."""
        if (declared := headers.get("content-length", "")).isdecimal():
            self._check_size(int(declared))
            self._budget.check_room(int(declared))
        with Share(self._budget) as share:
            chunks = []
            try:
                async with asyncio.timeout(self._settings.body_timeout):
                    async for chunk in _decoded(headers, receive):
                        self._check_size(share.size + len(chunk))
                        share.grow(len(chunk))
                        chunks.append(chunk)
            except TimeoutError:
                message = f"the body took more than {self._settings.body_timeout:g} s to arrive"
                raise RequestError(408, "slow_body", message) from None
            body = await joined(chunks)
            chunk = b""  # or it would be held for as long as the call lasts
            yield body

    def _check_size(self, size: int) -> None:
        if size > self._settings.max_body:
            message = f"the body is larger than max_body, {self._settings.max_body:,} bytes"
            raise RequestError(413, "too_large", message)

    def preparing(self, body: bytes, read: Callable[[], T], work: Work) -> Awaitable[T]:
        """Run what takes this JSON apart, once it is known to be within the limits."""
        most = self._settings.max_nesting

        def checked() -> T:
            if not is_simple(body, most):
                check_values(body)
                if is_deeper(body, most):
                    raise bad_request(f"the JSON is nested deeper than max_nesting, {most}")
            return read()

        if len(body) <= _MOST_SKIMMED_INLINE and is_simple(body, most):
            return work.do(read, 0)
        return work.do(checked, len(body) // JSON_BYTES_PER_BYTE_OF_TEXT)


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
