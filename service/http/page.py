"""The page at `/`."""

import asyncio
import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from service.exchange.errors import RequestError
from service.http.bodies import Bodies, while_connected
from service.http.gate import app_of, may_call_providers, named_app
from service.http.payloads import form_fields
from service.http.reports import CONTENT_POLICY, NO_CACHE, Reports, parameters_of
from service.http.trial import Trial, try_out
from service.reports.query import DEFAULT, Query
from service.runtime import Runtime

_PRESETS = {
    "Last hour": "last hour",
    "24 hours": DEFAULT,
    "7 days": "last 7d",
    "30 days": "last 30d",
    "Last month": "last month",
    "Last quarter": "last quarter",
    "All": "all",
}
_DOWNLOADS = {
    "Printable report": {"format": "html"},
    "CSV by day": {"format": "csv", "by": "day"},
    "CSV by group": {"format": "csv", "by": "group"},
    "JSON": {"format": "json"},
}
_KEPT = ("period", "from", "to", "tz", "app")


def page_routes(runtime: Runtime, bodies: Bodies, reports: Reports) -> APIRouter:
    router, settings = APIRouter(include_in_schema=False), runtime.settings

    async def page(request: Request, trial: Trial | None) -> Response:
        asked = {k: v for k, v in parameters_of(request).items() if k in _KEPT and v.strip()}
        if asked.keys() & {"from", "to"}:
            asked.pop("period", None)  # the form carries it along, for when they are left empty
        report, problem, status = None, "", 200
        try:
            query = Query.read(asked)
            report = await reports.read(lambda library: library.report_with_trend(query))
        except RequestError as error:
            problem, status = error.message, error.status
        nonce = secrets.token_urlsafe(16)
        values = {
            "report": report,
            "problem": problem,
            "trial": trial,
            "asked": asked,
            "presets": _presets(asked),
            "downloads": [(name, urlencode(asked | more)) for name, more in _DOWNLOADS.items()],
            # Links are relative where they can be, so that the page works behind a path prefix.
            "root": "/" if named_app(request.scope) else "",
            "address": f"{request.url.scheme}://{request.url.netloc}",
            "is_behind": runtime.ledger.is_failing,
            "has_token": bool(settings.token),
            "reports_only": settings.reports_only,
            "takes_images": may_call_providers(request.scope),
            "describer": settings.chosen_describer,
            "simulated": runtime.is_simulated,
            "nonce": nonce,
        }
        policy = f"script-src 'nonce-{nonce}'; connect-src 'self'; form-action 'self'"
        headers = {"content-security-policy": f"{CONTENT_POLICY}; {policy}; frame-ancestors 'none'"}
        html = await asyncio.to_thread(_rendered, values)
        return Response(html, status, NO_CACHE | headers, "text/html")

    @router.get("/")
    async def show(request: Request) -> Response:
        return await page(request, None)

    @router.post("/")
    async def try_it(request: Request) -> Response:
        async with bodies.read(request.headers, request.receive) as body:
            form = await form_fields(request.headers, body)
            work = try_out(runtime, app_of(request.scope), form, may_call_providers(request.scope))
            trial = await while_connected(request.receive, work)
        return await page(request, trial)

    return router


def _presets(asked: Mapping[str, str]) -> list[tuple[str, str, bool]]:
    kept = {name: asked[name] for name in ("tz", "app") if name in asked}
    current = None if asked.keys() & {"from", "to"} else asked.get("period", DEFAULT)
    return [
        (name, urlencode({"period": period} | kept), period == current)
        for name, period in _PRESETS.items()
    ]


def _rendered(values: Mapping[str, object]) -> str:
    from service.html.rendering import render
    from service.reports import display

    return render("page.html", title="Live neutralization rates", say=display, **values)
