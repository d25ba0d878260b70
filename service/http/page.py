"""The page at `/`."""

import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from service.config.apps import DEFAULT_APP
from service.exchange.errors import RequestError
from service.http.bodies import Bodies, while_connected
from service.http.browsers import ADVICE, as_sentence, html_response
from service.http.gate import may_call_providers, named_app
from service.http.payloads import form_fields
from service.http.reports import Reports, parameters_of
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
    "CSV of groups by model": {"format": "csv", "by": "group,model"},
    "CSV by model and prompt": {"format": "csv", "by": "model,prompt"},
    "JSON": {"format": "json"},
}
_KEPT = ("period", "from", "to", "tz", "app")
_FIELDS = {"from": "From", "to": "To", "tz": "Time zone", "app": "App"}
# Shorter than page.js waits, so that a frozen database is not taken for a frozen server.
_SECONDS_FOR_FIGURES = 8
_SECONDS_BESIDE_A_TRIAL = 2


def page_routes(runtime: Runtime, bodies: Bodies, reports: Reports) -> APIRouter:
    router, settings = APIRouter(include_in_schema=False), runtime.settings

    async def page(request: Request, trial: Trial | None) -> Response:
        asked, report, failure = _asked(request), None, None
        try:
            query = Query.read(asked)
            seconds = _SECONDS_BESIDE_A_TRIAL if trial else _SECONDS_FOR_FIGURES
            report = await reports.read(lambda library: library.report_with_trend(query), seconds)
        except RequestError as error:
            failure = error
        apps = [*runtime.policy.apps, *(report["apps"] if report else ()), asked.get("app")]
        nonce = secrets.token_urlsafe(16)
        values = {
            "title": "Live neutralization rates",
            "report": report,
            "problem": _problem(failure) if failure else None,
            "apps": sorted(set(filter(None, apps))),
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
        status = failure.status if failure else 200
        return await html_response("page.html", values, status, f"{policy}; frame-ancestors 'none'")

    @router.get("/")
    async def show(request: Request) -> Response:
        return await page(request, None)

    @router.post("/")
    async def try_it(request: Request) -> Response:
        async with bodies.read(request.headers, request.receive) as body:
            form = await form_fields(request.headers, body)
            name = _asked(request).get("app") or DEFAULT_APP
            work = try_out(runtime, name, form, may_call_providers(request.scope))
            trial = await while_connected(request.receive, work)
        if form.get("alone"):  # page.js has the rest, and need not wait for the database
            return await html_response("tried.html", {"trial": trial})
        return await page(request, trial)

    return router


def _asked(request: Request) -> dict[str, str]:
    given = parameters_of(request)
    given |= {"app": request.query_params["app"]} if "app" in request.query_params else {}
    asked = {name: value for name, value in given.items() if name in _KEPT and value.strip()}
    if asked.keys() & {"from", "to"}:
        asked.pop("period", None)  # the form carries it along, for when they are left empty
    return asked


def _problem(error: RequestError) -> dict[str, str | None]:
    name, _, rest = error.message.partition(": ")
    field = name if name in _FIELDS else None
    message = f"{_FIELDS[name]}: {rest}" if field else error.message
    return {"field": field, "message": as_sentence(message), "advice": ADVICE.get(error.reason)}


def _presets(asked: Mapping[str, str]) -> list[tuple[str, str, bool]]:
    kept = {name: asked[name] for name in ("tz", "app") if name in asked}
    current = None if asked.keys() & {"from", "to"} else asked.get("period", DEFAULT)
    return [
        (name, urlencode({"period": period} | kept), period == current)
        for name, period in _PRESETS.items()
    ]
