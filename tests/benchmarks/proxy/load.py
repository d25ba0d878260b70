"""A closed-loop client that reads and checks every reply."""

import asyncio
import time
from dataclasses import dataclass
from functools import lru_cache

import aiohttp

from tests.benchmarks.proxy.traffic import FORMATS, text_of

# What boto3 sends. The guard drops it and signs for itself.
_SIGNATURE = {"authorization": "AWS4-HMAC-SHA256 Credential=AKIDCALLER/20260101/us-east-1/bedrock"}
_BEARER = {"authorization": "Bearer dummy"}
_SDK_HEADERS = {
    "messages": {"anthropic-version": "2023-06-01", "x-api-key": "dummy"},
    "invoke": _SIGNATURE,
    "converse": _SIGNATURE,
    "chat": _BEARER,
    "responses": _BEARER,
}
_text_of = lru_cache(64)(text_of)


@dataclass(frozen=True)
class Work:
    image_bytes: int
    format: str = "messages"
    stream: bool = False
    clients: int = 32


@dataclass
class Reply:
    status: int = 0
    """0 if none came."""
    data: bytes = b""
    media_type: str = ""
    rules: str | None = None
    is_whole: bool = False
    """Whether HTTP ended it properly."""
    seconds: float = 0
    seconds_to_text: float | None = None

    @property
    def text(self):
        return _text_of(self.data, self.media_type) if self.status == 200 and self.data else ""


def client(seconds=120):
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(seconds)
    )


async def ask(session, url, work, headers, *, leaves=False, times_text=False, **fields):
    """One call. A client that `leaves` hangs up at the first bytes of the reply's body."""
    form, reply, chunks = FORMATS[work.format], Reply(), []
    url += form.stream_path if work.stream else form.path
    headers = {"content-type": "application/json"} | _SDK_HEADERS[work.format] | headers
    body = form.body(work.image_bytes, work.stream, **fields)
    started = time.perf_counter()
    try:
        async with session.post(url, data=body, headers=headers) as got:
            reply.status, reply.media_type = got.status, got.content_type
            reply.rules = got.headers.get("x-altguard-rules")
            async for chunk in got.content.iter_any():
                chunks.append(chunk)
                if leaves:
                    got.close()
                    break
                is_waiting = times_text and work.stream and reply.seconds_to_text is None
                if is_waiting and got.ok and text_of(b"".join(chunks), got.content_type):
                    reply.seconds_to_text = time.perf_counter() - started
            reply.is_whole = not leaves
    except (aiohttp.ClientError, TimeoutError):
        pass
    reply.seconds, reply.data = time.perf_counter() - started, b"".join(chunks)
    return reply


async def keep_asking(call, concurrency, goes_on):
    """Await `call()` from `concurrency` clients, once each and then for as long as `goes_on()`."""

    async def one_client():
        await call()
        while goes_on():
            await call()

    await asyncio.gather(*(one_client() for _ in range(concurrency)))
