"""The one table of providers' routes. What it does not guard or pass is refused."""

import re
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple
from urllib.parse import unquote

from service.config.settings import PROVIDERS, Settings
from service.exchange.errors import RequestError, bad_request
from service.providers.base import Handling, Provider, Route, mark_of

_PREFIXES = ("/v1", "/v1beta", "/openai", "/api")
_SAFE_PATH = re.compile(r"(/[\w.:@+~-]+)+", re.ASCII)


def provider_named(name: str, settings: Settings) -> Provider:
    kind: type[Provider] = import_module(f"service.providers.{name}").PROVIDER
    return kind(settings)


class Match(NamedTuple):
    provider: Provider
    route: Route
    model: str | None


class Table:
    def __init__(self, settings: Settings) -> None:
        self._allowed = settings.providers
        self._providers = [provider_named(name, settings) for name in PROVIDERS]
        self._patterns = {
            route: re.compile(route.pattern, re.ASCII)
            for provider in self._providers
            for route in provider.routes
        }
        self._match = lru_cache(256)(self._best_match)

    def find(self, method: str, path: str, headers: Mapping[str, str]) -> Match | None:
        """None for the guard's own paths, and for those that are nobody's."""
        return self._match(method, path, mark_of(headers))

    def route(self, method: str, path: str, headers: Mapping[str, str]) -> Match:
        """Raises RequestError for a request that may go to no provider."""
        match = self.find(method, path, headers)
        if match is None:
            raise RequestError(404, "unknown_route", self._hint(method, path, mark_of(headers)))
        decoded = unquote(path)
        if not _SAFE_PATH.fullmatch(decoded) or {".", ".."} & set(decoded.split("/")):
            raise bad_request("the path has characters or segments that no provider's route has")
        provider, mark = match.provider, mark_of(headers)
        if provider.name not in self._allowed:
            raise provider.turned_off("the operator has named other providers")
        if not provider.takes(mark):
            message = (
                f"this route leads to {provider.name}, but the request carries the credentials of "
                f"{mark}; check the client's base URL"
            )
            raise RequestError(403, "wrong_credentials", message)
        return match

    def _hint(self, method: str, path: str, mark: str | None) -> str:
        """Most wrong paths come from a base URL that has a part too few or too many."""
        mends = [(prefix + path, f"should end in {prefix}") for prefix in _PREFIXES]
        for prefix in _PREFIXES:
            if path.startswith(f"{prefix}/"):
                mends.append((path.removeprefix(prefix), f"should not end in {prefix}"))
        found = (
            (match.provider.name not in self._allowed, at, advice)
            for at, (mended, advice) in enumerate(mends)
            if (match := self._best_match(method, mended, mark))
            and match.provider.takes(mark)
            and match.route.handling is not Handling.REFUSE
        )
        if best := min(found, default=None):
            return f"no such route; it seems that the client's base URL {best[2]}"
        return "no such route; the base URL is the guard's address, with /apps/NAME if you use apps"

    def _best_match(self, method: str, path: str, mark: str | None) -> Match | None:
        """Where providers share a path: the one that the request is marked for, else one in use."""
        matches = [
            match
            for provider in self._providers
            if (match := self._first_match(provider, method, path))
            and (mark in provider.marks or not match.route.is_borrowed)
        ]
        return max(
            matches,
            key=lambda match: (mark in match.provider.marks, match.provider.name in self._allowed),
            default=None,
        )

    def _first_match(self, provider: Provider, method: str, path: str) -> Match | None:
        for route in provider.routes:
            pattern = self._patterns[route]
            # An escaped slash might be a separator to the provider, so both spellings must fit.
            if (
                (route.methods == "*" or method in route.methods.split())
                and pattern.fullmatch(path)
                and (found := pattern.fullmatch(unquote(path)))
            ):
                return Match(provider, route, found.groupdict().get("model"))
        return None
