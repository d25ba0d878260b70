"""Send one probe image down the same path as an app's own request."""

import asyncio
from dataclasses import replace

from starlette.types import ASGIApp, Message

from service.config.apps import App
from service.config.manifest import LabelledImage
from service.config.settings import DESCRIBE_PATH
from service.exchange.errors import RequestError
from service.exchange.exchange import Exchange
from service.exchange.record import Record
from service.probes.plan import Plan
from service.providers.describing import prepare_picture
from service.runtime import Runtime


async def send_probe(
    runtime: Runtime, relay: ASGIApp, app: App, plan: Plan, image: LabelledImage
) -> Record | None:
    """The record, or None if it gave no checked reply."""
    records: list[Record] = []
    # With a witness, the runtime hands the record over and counts nothing as live.
    app = replace(app, witness=records.append)
    if app.mode == "monitor":  # it delivers a doubtful reply, so that must be scored
        app = replace(app, refuses_doubt=False)
    try:
        data = await asyncio.to_thread(image.path.read_bytes)
        if plan.settings.path == DESCRIBE_PATH:
            with runtime.exchange(app, "describe", {}, Exchange) as exchange:
                await runtime.describing.describe(exchange, data, "", None)
        else:
            await _relay(
                relay, app, plan, plan.body(await asyncio.to_thread(prepare_picture, data))
            )
    except (RequestError, OSError):
        return None
    return records[0] if records[0].was_checked and records[0].outcome != "unchecked" else None


async def _relay(relay: ASGIApp, app: App, plan: Plan, body: bytes) -> None:
    headers = {"content-type": "application/json"}
    if plan.settings.path == "/v1/messages":
        headers["anthropic-version"] = "2023-06-01"
    headers |= {name.lower(): value for name, value in plan.settings.headers.items()}
    scope = {
        "type": "http",
        "method": "POST",
        "path": plan.settings.path,
        "query_string": b"",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        "altguard.app": app,
    }
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})

    async def discard(_: Message) -> None:
        pass

    await relay(scope, incoming.get, discard)
