"""Serve a provider's route, by moving bytes between two sockets and an exchange."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import ClientResponse
from starlette.types import Receive, Scope, Send

from service.config.apps import App
from service.exchange.errors import RefusalError
from service.exchange.proxied import Endpoint, Proxied
from service.exchange.record import Admission
from service.http.access import Access
from service.http.bodies import Bodies, while_connected, without_stalling
from service.http.gate import app_of
from service.http.headers import downstream_headers, first_values, header_pairs, upstream_headers
from service.http.payloads import verdict_headers
from service.providers.base import Handling, Outgoing, Provider
from service.providers.table import Match
from service.providers.upstream import Upstream, is_readable
from service.runtime import Runtime


class Relay:
    def __init__(self, runtime: Runtime, bodies: Bodies, access: Access) -> None:
        self._runtime = runtime
        self._bodies = bodies
        self._upstream = Upstream(runtime.settings, access.is_token)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await self._upstream.close()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, pairs = app_of(scope), header_pairs(scope)
        headers = first_values(pairs)
        match = self._runtime.table.route(scope["method"], scope["path"], headers)
        if match.route.handling is Handling.REFUSE:
            self._refuse(app)
        query = scope["query_string"].decode("latin-1")
        target = match.provider.target(scope["path"], query, match.model)
        async with self._bodies.read(headers, receive) as data:
            request = Outgoing(scope["method"], target, upstream_headers(pairs), [data])
            last = await while_connected(receive, self._serve(app, match, headers, request, send))
        # Sent only now, so that a client that has its whole reply also finds it counted.
        await send({"type": "http.response.body", "body": last})

    def _refuse(self, app: App) -> None:
        if app.mode == "enforce":
            message = (
                "this route could return text that the guard has not filtered, as batches and "
                "stored replies do, so it is refused"
            )
            raise RefusalError("unguarded_route", message, 403)
        self._runtime.metrics.refusals.labels(app.name, app.mode, "unguarded_route").inc()

    async def _serve(
        self, app: App, match: Match, headers: Mapping[str, str], request: Outgoing, send: Send
    ) -> bytes:
        """Send all but the last bytes of the reply, and return those."""
        provider, route, model = match
        if route.format is None:
            return await self._pass(provider, request, send)
        data = b"".join(request.body)  # one piece so far, so this is no copy
        self._bodies.check_nesting(data)
        kind = partial(Proxied, Endpoint(provider, route.format, model), data)
        if route.handling is Handling.ADD_RULE:
            request.body = kind(Admission.of(app, route.label, headers, [])).with_rule()
            return await self._pass(provider, request, send)
        with self._runtime.exchange(app, route.label, headers, kind) as exchange:
            request.body, traced = exchange.request(headers)
            request.headers.update(traced)
            async with self._upstream.send(provider, request) as reply:
                if exchange.begin_reply(reply.status, reply.content_type, is_readable(reply)):
                    return await self._stream(exchange, reply, send)
                data = await self._upstream.read(reply)
            data = await without_stalling(partial(exchange.reply, data), len(data))
            verdict = verdict_headers(exchange.outcome, exchange.texts.doubts)
            await _start(send, reply, len(data), verdict if reply.status < 400 else None)
            return data

    async def _pass(self, provider: Provider, request: Outgoing, send: Send) -> bytes:
        async with self._upstream.send(provider, request) as reply:
            write = await _start(send, reply)
            async for chunk in self._upstream.chunks(reply):
                await write(chunk)
        return b""

    async def _stream(self, exchange: Proxied, reply: ClientResponse, send: Send) -> bytes:
        write = await _start(send, reply)
        try:
            async for chunk in self._upstream.chunks(reply):
                size = len(chunk) + exchange.texts.held
                if output := await without_stalling(partial(exchange.feed, chunk), size):
                    await write(output)
                if exchange.is_over:
                    break
        except Exception as error:
            return exchange.finish(error)
        return exchange.finish()


async def _start(
    send: Send, reply: ClientResponse, length: int | None = None, own: dict[str, str] | None = None
) -> Callable[[bytes], Awaitable[None]]:
    """Send the provider's status and headers. Returns a function that sends a piece of the body."""
    headers = downstream_headers(reply.raw_headers)
    if not is_readable(reply):
        headers.append((b"content-encoding", reply.headers["content-encoding"].encode()))
    if length is not None:
        headers.append((b"content-length", b"%d" % length))
    headers += [(name.encode(), value.encode()) for name, value in (own or {}).items()]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})

    async def write(chunk: bytes) -> None:
        await send({"type": "http.response.body", "body": chunk, "more_body": True})

    return write
