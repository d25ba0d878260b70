"""Serve a provider's route, by moving bytes between two sockets and an exchange."""

import time
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import ClientResponse
from starlette.types import Receive, Scope, Send

from service.capacity.budget import Share
from service.capacity.memory import let_go
from service.capacity.workers import JSON_BYTES_PER_BYTE_OF_TEXT, Work
from service.config.apps import App
from service.exchange.proxied import Endpoint, Proxied
from service.exchange.record import Admission
from service.http.access import TICKET, Access
from service.http.batches import BATCH_HANDLINGS, Batches, refuse_route
from service.http.bodies import Bodies, while_connected
from service.http.gate import app_of
from service.http.headers import (
    first_values,
    header_pairs,
    request_id,
    start_reply,
    upstream_headers,
)
from service.http.payloads import verdict_headers
from service.providers.base import Handling, Outgoing, Provider
from service.providers.table import Match
from service.providers.upstream import Upstream, is_readable, let_gather
from service.runtime import Runtime

# Waking for an event costs more than reading it. While a sentence is unfinished nothing can go out,
# so the events of a fast provider are left to gather.
_GATHERING_SECONDS = 0.025
_FEW_EVENTS_BYTES = 4096


class Relay:
    def __init__(self, runtime: Runtime, bodies: Bodies, access: Access) -> None:
        self._runtime = runtime
        self._bodies = bodies
        self._upstream = Upstream(runtime.settings, access.is_token)
        self._batches = Batches(runtime, self._upstream, access)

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
            refuse_route(self._runtime, app)
        query = scope["query_string"].decode("latin-1").partition(TICKET)[0]
        target = match.provider.target(scope["path"], query, match.model)
        async with self._bodies.read(headers, receive) as data:
            request = Outgoing(scope["method"], target, upstream_headers(pairs), [data])
            if match.route.handling in BATCH_HANDLINGS:
                work = self._batches.serve(scope, match, headers, request, send)
            else:
                work = self._serve(app, match, headers, request, send)
            last = await while_connected(receive, work)
        # Sent only now, so that a client that has its whole reply also finds it counted.
        await send({"type": "http.response.body", "body": last})

    async def _serve(
        self, app: App, match: Match, headers: Mapping[str, str], request: Outgoing, send: Send
    ) -> bytes:
        """Send all but the last bytes of the reply, and return those."""
        provider, route, model = match
        if route.format is None:
            return await self._pass(provider, request, send)
        data = b"".join(request.body)  # one piece so far, so this is no copy
        work = Work(self._runtime.workers)
        kind = partial(Proxied, Endpoint(provider, route.format, model), data)
        if route.handling is Handling.ADD_RULE:
            counting = kind(Admission.of(app, route.label, headers, []))
            request.body = await self._bodies.preparing(data, counting.with_rule, work)
            return await self._pass(provider, request, send)
        with (
            Share(self._runtime.budget) as share,
            self._runtime.exchange(app, route.label, headers, kind) as exchange,
        ):
            request.body, traced = await self._bodies.preparing(data, exchange.request, work)
            request.headers.update(traced)
            async with self._upstream.send(provider, request) as reply:
                if exchange.admission.groups:
                    exchange.identify(request_id=request_id(reply))
                if exchange.begin_reply(
                    reply.status, reply.content_type, is_readable(reply), request.has_operators_key
                ):
                    return await self._stream(exchange, reply, send, work, share)
                data = await self._upstream.read(reply, share)
            data = await work.do(partial(exchange.reply, data), len(data))
            verdict = verdict_headers(exchange.outcome, exchange.texts.doubts)
            await start_reply(send, reply, len(data), verdict if reply.status < 400 else None)
            return data

    async def _pass(self, provider: Provider, request: Outgoing, send: Send) -> bytes:
        async with self._upstream.send(provider, request) as reply:
            write = await start_reply(send, reply)
            async for chunk in self._upstream.chunks(reply):
                await write(chunk)
        return b""

    async def _stream(
        self, exchange: Proxied, reply: ClientResponse, send: Send, work: Work, share: Share
    ) -> bytes:
        def feed(chunk: bytes, unanswered: int) -> Awaitable[bytes]:
            # A few bytes can end an event of megabytes, such as an image.
            size = len(chunk) + exchange.texts.held + unanswered // JSON_BYTES_PER_BYTE_OF_TEXT
            return work.do(partial(exchange.feed, chunk), size)

        write = await start_reply(send, reply)
        try:
            asked_at, unanswered = time.monotonic(), 0
            async for chunk in self._upstream.chunks(reply, share):
                is_brisk = time.monotonic() - asked_at < _GATHERING_SECONDS / 2
                if output := await feed(chunk, unanswered):
                    unanswered = 0
                    await write(output)
                unanswered += len(chunk)
                if exchange.is_over:
                    return exchange.finish()
                if is_brisk and not output and len(chunk) < _FEW_EVENTS_BYTES:
                    await let_gather(reply, _GATHERING_SECONDS)
                asked_at = time.monotonic()
            last = await feed(b"", unanswered)
        except Exception as error:
            last = exchange.finish(error)
            let_go(error)
            return last
        return last + exchange.finish()
