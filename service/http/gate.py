"""What every request passes first: its app is chosen, its access checked, its errors shaped."""

import logging
import re
from urllib.parse import unquote

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service.capacity.memory import let_go
from service.config.apps import DEFAULT_APP, App
from service.exchange.errors import ProviderError, RequestError
from service.http.access import Access, is_for_readers
from service.http.browsers import error_page
from service.http.headers import first_values, header_pairs
from service.http.payloads import error_response, verdict_headers
from service.runtime import Runtime

_APP_PREFIX = re.compile(rb"/apps/([^/]*)")
_KEY_IN_QUERY = re.compile(rb"(?:^|&)key=([^&]+)")
# Kubelets and load balancers carry no token, and these tell nothing.
_OPEN_PATHS = ("/healthz", "/readyz")

log = logging.getLogger(__name__)


def app_of(scope: Scope) -> App:
    app: App = scope["altguard.app"]
    return app


def named_app(scope: Scope) -> str | None:
    """The app, if the path began with `/apps/NAME`."""
    name: str | None = scope["altguard.named_app"]
    return name


def may_call_providers(scope: Scope) -> bool:
    return bool(scope["altguard.may_call_providers"])


class Gate:
    def __init__(self, app: ASGIApp, runtime: Runtime, access: Access) -> None:
        self._inner = app
        self._runtime = runtime
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._inner(scope, receive, send)
        policy, headers = self._runtime.policy, first_values(header_pairs(scope))
        name = scope["altguard.named_app"] = _take_app_name(scope)
        app = policy.apps.get(DEFAULT_APP if name is None else name)
        if app is None and self._runtime.settings.reports_only:
            app = policy.apps[DEFAULT_APP]  # its apps are those in the ledger
        self._take_google_key(scope, headers)
        match = self._runtime.table.find(scope["method"], scope["path"], headers)
        provider = match.provider if match else None
        rules, has_started = (app or policy).rules, False

        async def send_with_version(message: Message) -> None:
            nonlocal has_started
            if message["type"] == "http.response.start":
                has_started = True
                version = (b"x-altguard-rules", rules.version.encode())
                message["headers"] = [*message.get("headers", ()), version]
            await send(message)

        try:
            if scope["path"] not in _OPEN_PATHS:
                query = scope["query_string"].decode("latin-1")
                may_call = self._access.check(scope["method"], scope["path"], headers, query)
                scope["altguard.may_call_providers"] = may_call
            if app is None:
                raise RequestError(404, "unknown_app", "no such app is in the configuration")
            scope["altguard.app"] = app
            # The router would try each of the guard's own routes first.
            inner: ASGIApp = scope["app"].router.default if provider else self._inner
            return await inner(scope, receive, send_with_version)
        except ClientDisconnect as error:
            return let_go(error)
        except RequestError as error:
            failure = error
            let_go(error)
        except Exception as error:
            log.exception("a request failed")
            let_go(error)
            failure = RequestError(500, "internal", "the guard failed, so the reply is withheld")
        if failure.status != 500 and not isinstance(failure, ProviderError):
            app = app or policy.apps[DEFAULT_APP]
            self._runtime.metrics.refusals.add(app.name, app.mode, failure.reason)
        if not has_started:
            is_reading = is_for_readers(scope["method"], scope["path"])
            if is_reading and "text/html" in headers.get("accept", ""):
                home = "/" if name else "../" * (scope["path"].count("/") - 1) or "./"
                response = await error_page(failure, home)
            else:
                response = error_response(provider, failure)
            if failure.status in (422, 500) or failure.reason == "garbled":
                response.headers.update(verdict_headers("failed", failure.doubts))
            if failure.status == 401 and is_reading:
                response.headers["www-authenticate"] = 'Basic realm="altguard", charset="UTF-8"'
            await response(scope, receive, send_with_version)
        return None

    def _take_google_key(self, scope: Scope, headers: dict[str, str]) -> None:
        """Google's clients may send their key in the query, where our token must not stay."""
        query: bytes = scope["query_string"]
        if "x-goog-api-key" in headers or not (found := _KEY_IN_QUERY.search(query)):
            return
        key = unquote(found[1].decode("latin-1"))
        match = self._runtime.table.find(scope["method"], scope["path"], {"x-goog-api-key": key})
        if match and match.provider.takes("google") and key.isascii() and key.isprintable():
            headers["x-goog-api-key"] = key
            scope["headers"] = [*scope["headers"], (b"x-goog-api-key", key.encode())]
            if self._access.is_token(key):
                scope["query_string"] = _KEY_IN_QUERY.sub(b"", query).lstrip(b"&")


def _take_app_name(scope: Scope) -> str | None:
    """Take `/apps/NAME` off the path. Routes then see the raw path, so `%2F` stays as it is."""
    path: bytes = scope["raw_path"]
    prefix = _APP_PREFIX.match(path)
    path = path[prefix.end() :] if prefix else path
    scope["raw_path"] = path.rstrip(b"/") or b"/"
    scope["path"] = scope["raw_path"].decode("latin-1")
    return prefix[1].decode("latin-1") if prefix else None
