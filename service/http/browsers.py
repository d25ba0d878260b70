"""Pages for people who reach a route in a browser: errors with a next step, and `/docs`."""

import asyncio
from collections.abc import Mapping

from fastapi import APIRouter, Request, Response

from service.exchange.errors import RequestError

NO_CACHE = {"cache-control": "no-store", "x-content-type-options": "nosniff"}
CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"

_TITLES = {"token": "Sign in to see this", "ledger": "The records cannot be read"}
ADVICE = {
    "token": (
        "Reload this page, and give the read-only token as the password, with any user name. "
        "Whoever runs altguard has it, as the setting read_token."
    ),
    "ledger": (
        "This does not stop descriptions from being filtered. Try again in a minute. If it lasts, "
        "send this message to whoever runs altguard: they should start the database, or restore "
        "it from a backup and restart altguard. Counts that were lost will show as a gap."
    ),
}


async def html_response(
    template: str, values: Mapping[str, object], status: int = 200, policy: str = ""
) -> Response:
    headers = {"content-security-policy": "; ".join(filter(None, (CONTENT_POLICY, policy)))}
    html = await asyncio.to_thread(_rendered, template, values)
    return Response(html, status, NO_CACHE | headers, "text/html")


async def error_page(error: RequestError, home: str) -> Response:
    values = {
        "title": _TITLES.get(error.reason, "That did not work"),
        "message": as_sentence(error.message),
        "advice": ADVICE.get(error.reason),
        "home": home,
    }
    return await html_response("problem.html", values, error.status)


def as_sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}{'.' * (message[-1:] not in '.?')}"


def docs_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.get("/docs")
    async def docs(request: Request) -> Response:
        api = await asyncio.to_thread(request.app.openapi)
        return await html_response("routes.html", {"title": "Routes", "api": api})

    return router


def _rendered(template: str, values: Mapping[str, object]) -> str:
    from service.html.rendering import render
    from service.reports import display, findings

    return render(template, say=display, findings=findings, **values)
