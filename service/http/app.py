"""Put the routes together."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.telemetry import TelemetryConfig
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from service.exchange.errors import RequestError
from service.http.access import Access
from service.http.bodies import Bodies
from service.http.browsers import docs_routes
from service.http.describe import describe_routes
from service.http.gate import Gate
from service.http.neutralize import neutralize_routes
from service.http.page import page_routes
from service.http.payloads import error_response, json_response
from service.http.relay import Relay
from service.http.reports import Reports, report_routes
from service.probes.prober import Prober
from service.runtime import Runtime

# FastAPI's own telemetry records exception messages, which may quote a request.
_NO_TELEMETRY: TelemetryConfig = {
    "tracing": False,
    "metrics": False,
    "logs": False,
    "auto_configure": False,
}


def create_app(runtime: Runtime) -> FastAPI:
    settings = runtime.settings
    access, reports = Access(settings), Reports(runtime)
    bodies = Bodies(settings, runtime.budget)
    relay = None if settings.reports_only else Relay(runtime, bodies, access)
    probes = settings.probes.items() if settings.prober else ()
    probers = [Prober(runtime, relay, name, probe) for name, probe in probes] if relay else []

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stack.callback(reports.close)
            # The ledger stops last, once the calls and the scorer have given it everything.
            for part in (runtime.ledger, runtime, relay) if relay else (runtime,):
                await stack.enter_async_context(part.running())
            for prober in probers:
                stack.callback(asyncio.create_task(prober.watch()).cancel)
            yield

    app = FastAPI(
        title="altguard",
        summary="Neutral alt text. Providers' own routes are served too, as they define them.",
        version=version("altguard"),
        lifespan=lifespan,
        redirect_slashes=False,
        docs_url=None,
        redoc_url=None,
        telemetry=_NO_TELEMETRY,
        exception_handlers={405: _wrong_method},
    )
    app.add_middleware(Gate, runtime=runtime, access=access)
    if relay:
        app.include_router(describe_routes(runtime, bodies))
        app.include_router(neutralize_routes(runtime, bodies))
    app.include_router(report_routes(runtime, reports))
    app.include_router(page_routes(runtime, bodies, reports))
    app.include_router(docs_routes())
    app.include_router(_status_routes(runtime))
    # Every other path is guarded, passed or refused by the relay's table.
    app.router.default = relay or _reports_only
    return app


def create_status_app(runtime: Runtime) -> FastAPI:
    app = FastAPI(openapi_url=None, telemetry=_NO_TELEMETRY)
    app.include_router(_status_routes(runtime))
    return app


def _status_routes(runtime: Runtime) -> APIRouter:
    """Health, readiness and metrics: all that the optional second port serves."""
    router = APIRouter(tags=["status"])
    thread = ThreadPoolExecutor(1, "metrics")  # its own, so that a scrape queues behind nothing

    @router.get("/healthz")
    async def health() -> Response:
        """The process is alive."""
        return json_response({"status": "ok"})

    @router.get("/readyz", responses={503: {"description": "Stopping"}})
    async def readiness() -> Response:
        """Requests are being taken. This depends on neither a provider nor the scorer."""
        if runtime.is_ready:
            return json_response({"status": "ready"})
        return json_response({"status": "stopping"}, 503)

    @router.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """Prometheus metrics."""
        text = await asyncio.wrap_future(thread.submit(runtime.metrics.exposition))
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return router


async def _reports_only(*_: object) -> None:
    raise RequestError(404, "reports_only", "this server has only the page and the reports")


async def _wrong_method(request: Request, error: Exception) -> Response:
    allowed = (getattr(error, "headers", None) or {}).get("Allow", "POST")
    response = error_response(None, RequestError(405, "method", f"this route takes {allowed}"))
    response.headers["allow"] = allowed
    return response
