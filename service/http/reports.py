"""`GET /v1/rates` and `GET /v1/rules/{version}`."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from fastapi import APIRouter, Request, Response
from msgspec import Raw

from service.exchange.body import json_bytes
from service.exchange.errors import RequestError, bad_request
from service.http.browsers import CONTENT_POLICY, NO_CACHE
from service.http.gate import named_app
from service.http.payloads import DOCUMENTED_ERRORS, json_response
from service.ledger import LedgerError
from service.reports.query import FORMATS, LABELS, PARTS, STEPS, Query
from service.runtime import Runtime

if TYPE_CHECKING:
    from service.reports.report import Library

T = TypeVar("T")

# Longer than the database lets a statement run, so only one that has frozen meets it.
_PATIENCE_SECONDS = 65
_SECONDS_FOR_A_NEW_LEDGER = 3
_PARAMETERS = {
    "period": "Such as `last 24h` (the default), `2026-09`, `2026-Q3`, `last quarter` or `all`.",
    "from": "In place of `period`: a date or time, such as `2026-09-14 13:30`.",
    "to": "A date or month counts whole. Default: now.",
    "tz": "Such as `Europe/Berlin`. Default: UTC.",
    "app": "Only this app.",
    "by": f"One or more of {', '.join((*STEPS, *LABELS, *PARTS))}.",
    "format": f"One of {', '.join(FORMATS)}. HTML is the attestation.",
}


class Reports:
    """Reads in threads of its own, so that a slow database holds up nothing else."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._library: Library | None = None
        self._threads = ThreadPoolExecutor(2, "reports")

    async def read(self, work: Callable[["Library"], T], seconds: float = _PATIENCE_SECONDS) -> T:
        reading = asyncio.get_running_loop().run_in_executor(self._threads, self._read, work)
        try:
            return await asyncio.wait_for(reading, seconds)
        except TimeoutError:
            message = f"the ledger's database gave no answer in {seconds:g} seconds"
            raise RequestError(503, "ledger", message) from None

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._library:
            self._library.close()

    def _read(self, work: Callable[["Library"], T]) -> T:
        from service.reports.report import Library

        if why := self._runtime.ledger.why_off:
            raise RequestError(503, "ledger", why)
        self._library = self._library or Library(self._runtime.settings)
        deadline = time.monotonic() + _SECONDS_FOR_A_NEW_LEDGER
        while True:
            try:
                return work(self._library)
            except LedgerError as error:
                # Just after a first start, our own recorder is still creating it.
                is_coming = error.is_missing and not self._runtime.settings.reports_only
                if not is_coming or time.monotonic() > deadline:
                    raise RequestError(503, "ledger", str(error)) from None
                time.sleep(0.1)


def parameters_of(request: Request) -> dict[str, str]:
    """`by` may be repeated, and `/apps/NAME` in front stands for `app`."""
    query = request.query_params
    if any(len(set(query.getlist(name))) > 1 for name in query if name != "by"):
        raise bad_request("only `by` may be given more than once")
    given = {name: ",".join(query.getlist(name)) if name == "by" else query[name] for name in query}
    return given | ({"app": app} if (app := named_app(request.scope)) else {})


def report_routes(runtime: Runtime, reports: Reports) -> APIRouter:
    router = APIRouter(tags=["reports"], responses=DOCUMENTED_ERRORS)
    parameters = [
        {"name": name, "in": "query", "description": text, "schema": {"type": "string"}}
        for name, text in _PARAMETERS.items()
    ]

    def answer(library: "Library", query: Query) -> Response:
        from service.reports.attestation import attestation
        from service.reports.display import file_name
        from service.reports.spreadsheet import as_csv

        is_page = query.format == "html"
        report = library.report_with_trend(query) if is_page else library.report(query)
        kind = "simulated" if runtime.is_simulated else "altguard"
        place = "attachment" if query.format == "csv" else "inline"
        name = f"{kind}-{file_name(report)}.{query.format}"
        headers = NO_CACHE | {"content-disposition": f'{place}; filename="{name}"'}
        if is_page:
            page = attestation(report, is_simulated=runtime.is_simulated)
            headers["content-security-policy"] = CONTENT_POLICY
            return Response(page, headers=headers, media_type="text/html")
        if runtime.is_simulated:
            report["simulated"] = True
        if query.format == "json":
            # Row by row, since one call for them all would hold up the event loop.
            for key in [key for key, value in report.items() if isinstance(value, list)]:
                report[key] = [Raw(json_bytes(row)) for row in report[key]]
            return Response(json_bytes(report), headers=headers, media_type="application/json")
        return Response(as_csv(report), headers=headers, media_type="text/csv")

    as_text = {"schema": {"type": "string"}}
    also = {"200": {"content": {"text/csv": as_text, "text/html": as_text}}}

    @router.get("/v1/rates", openapi_extra={"parameters": parameters, "responses": also})
    async def rates(request: Request) -> Response:
        """What reached readers in a period (`leak_rate`), then exact counts and rates."""
        query = Query.read(parameters_of(request))
        return await reports.read(lambda library: answer(library, query))

    @router.get("/v1/rules/{version}")
    async def rules(version: str) -> Response:
        """The files behind a rules version, as in `x-altguard-rules` and in reports."""
        return json_response(await reports.read(lambda library: library.rules(version)))

    return router
