"""Who may use the guard, and with it the operator's keys."""

import base64
import hmac
import ipaddress
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from service.config.errors import SettingsError
from service.config.settings import Settings, is_loopback
from service.exchange.errors import RequestError
from service.providers.base import keys_in

TICKET = "&altguard_ticket="

_READING = re.compile(r"POST /|GET /(v1/rates|v1/rules/\w+|docs|openapi\.json)?", re.ASCII)


class Access:
    def __init__(self, settings: Settings) -> None:
        self._token = settings.token.get_secret_value().encode() if settings.token else None
        reader = settings.read_token
        self._read_token = reader.get_secret_value().encode() if reader else None
        self._has_providers = not settings.reports_only
        self._is_open = not (self._token or self._read_token)
        if self._is_open and not (settings.allow_unauthenticated or is_loopback(settings.host)):
            raise SettingsError(
                f"host {settings.host} is not loopback, so anyone who reaches it could spend your "
                "keys; set ALTGUARD_TOKEN, or ALTGUARD_ALLOW_UNAUTHENTICATED=true to accept that"
            )
        self._hosts = {"localhost", settings.host.lower(), *map(str.lower, settings.allowed_hosts)}

    def check(self, method: str, path: str, headers: Mapping[str, str], query: str = "") -> bool:
        """Raises RequestError, or tells whether the caller may cause a provider call."""
        host = headers.get("host", "").lower()
        if not self._is_known_host(host):
            message = "this Host is not one of the guard's; add it to ALTGUARD_ALLOWED_HOSTS"
            raise RequestError(403, "host", message)
        origin = headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            raise RequestError(403, "origin", "pages of another Origin may not call the guard")
        if self._is_open or self._has_ticket(path, query):
            return self._has_providers
        offered = [headers.get("x-altguard-token", ""), *keys_in(headers)]
        if is_reading := is_for_readers(method, path):
            offered += _typed_into_a_browser(headers)
        if any(map(self.is_token, offered)):
            return self._has_providers
        if not any(_matches(key, self._read_token) for key in offered):
            place = "a browser's password" if is_reading else "the SDK's key"
            message = f"send the guard's token in x-altguard-token, or as {place}"
            raise RequestError(401, "token", message)
        # Not even /metrics, whose per-group counters would undo the suppression of small cells.
        if not is_reading:
            raise RequestError(403, "read_only", "the read-only token opens the page and reports")
        return False

    def with_ticket(self, target: str) -> str:
        """Google's clients send no key with an upload's chunks, so its address must admit them."""
        if not self._token:
            return target
        return f"{target}{TICKET}{hmac.new(self._token, target.encode(), 'sha256').hexdigest()}"

    def _has_ticket(self, path: str, query: str) -> bool:
        if not self._token or TICKET not in query:
            return False
        target = f"{path}?{query}"
        return _matches(target, self.with_ticket(target.rpartition(TICKET)[0]).encode())

    def is_token(self, key: str) -> bool:
        return _matches(key, self._token)

    def _is_known_host(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            # DNS rebinding needs a name, so an address is always safe.
            return name in self._hosts or "*" in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def is_for_readers(method: str, path: str) -> bool:
    return bool(_READING.fullmatch(f"{method} {path}"))


def _matches(key: str, token: bytes | None) -> bool:
    return token is not None and hmac.compare_digest(key.encode(), token)


def _typed_into_a_browser(headers: Mapping[str, str]) -> list[str]:
    """The user name and password of Basic authentication."""
    scheme, _, encoded = headers.get("authorization", "").partition(" ")
    try:
        pair = base64.b64decode(encoded).decode() if scheme.lower() == "basic" else ""
    except ValueError:
        return []
    return [part.strip() for part in pair.split(":", 1)]
