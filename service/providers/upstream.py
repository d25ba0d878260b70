"""Send a request to its provider, with the right credentials, and nowhere else."""

import asyncio
import urllib.request
from abc import abstractmethod
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import lru_cache
from typing import Any, cast

import aiohttp
from aiohttp import Payload
from aiohttp.abc import AbstractStreamWriter
from aiohttp.http import StreamWriter
from yarl import URL

from service.capacity.budget import Share
from service.capacity.memory import joined
from service.config.settings import Settings, is_loopback
from service.exchange import errors
from service.exchange.body import Pieces, json_bytes, json_value
from service.exchange.errors import ProviderError, RefusalError
from service.providers.base import KEY_HEADERS, Outgoing, Provider, is_signed, keys_in
from service.providers.describers.base import Question, rejected
from service.providers.describers.prompt import ChatDescriber

_CONNECT_SECONDS = 10
# An ordinary reply has been paid for, so a full budget does not turn it away.
_MOST_UNCOUNTED = 2**17
# TLS encrypts each write whole, into a buffer that stays that large while the connection lives.
_MOST_ENCRYPTED_AT_ONCE = 2**16


class Upstream:
    def __init__(self, settings: Settings, is_token: Callable[[str], bool]) -> None:
        self._settings = settings
        self._is_token = is_token
        self._located: set[Provider] = set()
        self._session: aiohttp.ClientSession | None = None
        self._proxy_for = lru_cache(64)(_outbound_proxy)

    async def close(self) -> None:
        if self._session:
            await self._session.close()

    @asynccontextmanager
    async def send(
        self, provider: Provider, request: Outgoing
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Leaving the block early closes the connection, which stops the provider's work."""
        if provider not in self._located:
            await asyncio.to_thread(lambda: provider.base_url)
            self._located.add(provider)
        await self._authenticate(provider, request)
        url = URL(provider.url(request.target), encoded=True)
        upload = _Upload(request.body, self._settings.provider_timeout)
        self._session = self._session or self._new_session()
        with _as_provider_errors():
            reply = await self._session.request(
                request.method,
                url,
                headers=request.headers,
                data=upload if upload.size else None,
                proxy=self._proxy_for(url.scheme, url.raw_host or "", url.raw_authority),
                allow_redirects=False,
            )
        async with reply:
            if 300 <= reply.status < 400:
                raise errors.RedirectError(reply.headers.get("location", ""))
            yield reply

    async def chunks(
        self, reply: aiohttp.ClientResponse, share: Share | None = None, is_file: bool = False
    ) -> AsyncIterator[bytes]:
        """The decompressed body as it arrives. A file has no limit, but each of its lines has.

        A caller that keeps what it reads gives a `share`, which a large body makes grow.
        """
        size, most = 0, self._settings.max_reply
        with _as_provider_errors():
            while chunk := await reply.content.readany():
                size += len(chunk.partition(b"\n")[0] if is_file else chunk)
                if size > most:
                    message = f"the reply is larger than max_reply, {most:,} bytes"
                    raise RefusalError("reply_too_large", message)
                if share and size > _MOST_UNCOUNTED:
                    share.grow(len(chunk))
                if is_file and b"\n" in chunk:
                    size = len(chunk.rpartition(b"\n")[2])
                yield chunk

    async def read(self, reply: aiohttp.ClientResponse, share: Share | None = None) -> bytes:
        return await joined([chunk async for chunk in self.chunks(reply, share)])

    async def _authenticate(self, provider: Provider, request: Outgoing) -> None:
        """A caller's own key passes. Our token, a signature or no key gets the operator's."""
        headers = request.headers
        keys = keys_in(headers)
        if not keys or is_signed(headers) or any(map(self._is_token, keys)):
            offered = {name: headers.pop(name) for name in KEY_HEADERS if name in headers}
            request.has_operators_key = True
            await provider.authenticate(request, offered)

    def _new_session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(
                sock_connect=_CONNECT_SECONDS, sock_read=self._settings.provider_timeout
            ),
            # Or one caller's cookie would go with another's call.
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("user-agent", "content-type", "accept"),
        )


class HttpDescriber(ChatDescriber):
    """Puts the guard's own questions to a provider the way that callers' requests go."""

    def __init__(self, provider: Provider, model: str | None) -> None:
        self.model = model or ""
        self._provider = provider
        self._upstream = Upstream(provider.settings, lambda _: False)

    @abstractmethod
    async def _answer(self, question: Question) -> str:
        """May index the reply freely."""

    async def ask(self, question: Question) -> str:
        try:
            async with asyncio.timeout(self._provider.settings.provider_timeout):
                return await self._answer(question)
        except TimeoutError:
            raise errors.timed_out("the provider") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise errors.garbled("it does not have the provider's format") from None

    async def _call(self, target: str, question: Question, body: object = None) -> Any:
        headers = {"content-type": "application/json"} | question.trace_headers
        method, pieces = ("POST", [json_bytes(body)]) if body else ("GET", [])
        request = Outgoing(method, target, headers, list(pieces))
        async with self._upstream.send(self._provider, request) as reply:
            if reply.status != 200:
                # Gemini answers a bad key with 400.
                is_key = reply.status == 400 and b"API_KEY_INVALID" in await self._upstream.read(
                    reply
                )
                raise rejected("the provider", 401 if is_key else reply.status, reply.headers)
            return json_value(await self._upstream.read(reply))

    async def _find_model(self, target: str, question: Question, listed: str, name: str) -> None:
        """A self-hosted server usually has one model, so naming it is optional."""
        if self.model:
            return
        models = (await self._call(target, question))[listed]
        if len(models) != 1:
            message = f"the provider lists {len(models)} models; choose one with ALTGUARD_MODEL"
            raise ProviderError("model", message)
        self.model = str(models[0][name])

    async def close(self) -> None:
        await self._upstream.close()


async def let_gather(reply: aiohttp.ClientResponse, seconds: float) -> None:
    """Leave what arrives with the kernel for a while, to be read all at once."""
    transport = reply.connection.transport if reply.connection else None
    if transport and not transport.is_closing():
        transport.pause_reading()
        try:
            await asyncio.sleep(seconds)
        finally:
            if not transport.is_closing():
                transport.resume_reading()


def is_readable(reply: aiohttp.ClientResponse) -> bool:
    """Whether the body reaches us decompressed."""
    return reply.headers.get("content-encoding", "").lower() in ("", "identity", "gzip", "deflate")


@contextmanager
def _as_provider_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise errors.timed_out("the provider") from None
    except (
        aiohttp.ClientPayloadError,
        aiohttp.ClientResponseError,
        aiohttp.http.HttpProcessingError,
    ):
        raise ProviderError(
            "garbled", "the provider's reply broke off or was not valid HTTP"
        ) from None
    except aiohttp.ClientError:
        raise errors.unreachable("the provider") from None


def _outbound_proxy(scheme: str, host: str, authority: str) -> str | None:
    """The proxy that HTTPS_PROXY and NO_PROXY choose."""
    if is_loopback(host) or urllib.request.proxy_bypass(authority):
        return None
    return urllib.request.getproxies().get(scheme)


def _sliced(pieces: Pieces) -> Iterator[memoryview]:
    for piece in pieces:
        for at in range(0, len(piece), _MOST_ENCRYPTED_AT_ONCE):
            yield memoryview(piece)[at : at + _MOST_ENCRYPTED_AT_ONCE]


class _Upload(Payload):
    """Writes a body without copying it, and without waiting for ever."""

    _autoclose = True  # there is nothing to close

    def __init__(self, pieces: Pieces, seconds: float) -> None:
        super().__init__(pieces)
        self._size = sum(map(len, pieces))
        self._seconds = seconds

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return b"".join(self._value).decode(encoding, errors)

    async def write(self, writer: AbstractStreamWriter) -> None:
        transport = cast(StreamWriter, writer).transport
        is_encrypted = transport and transport.get_extra_info("sslcontext")
        try:
            # aiohttp's own clock starts only once the provider has taken the whole body.
            async with asyncio.timeout(self._seconds):
                for piece in _sliced(self._value) if is_encrypted else self._value:
                    await writer.write(piece)
        except (TimeoutError, asyncio.CancelledError):
            if transport:
                transport.abort()  # closing would hold on to the rest until it had been sent
            raise
        finally:
            self._value = []  # aiohttp keeps its last request in a cycle
