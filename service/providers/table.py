"""The one table of providers' routes. What it does not guard or pass is refused."""

import re
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from typing import NamedTuple
from urllib.parse import unquote

from service.config.settings import PROVIDERS, Settings
from service.exchange.errors import RequestError, bad_request
from service.providers.base import Provider, Route, mark_of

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
            raise RequestError(404, "unknown_route", "no such route; GET / lists them")
        decoded = unquote(path)
        if not _SAFE_PATH.fullmatch(decoded) or {".", ".."} & set(decoded.split("/")):
            raise bad_request("the path has characters or segments that no provider's route has")
        if match.provider.name not in self._allowed:
            setting = f"ALTGUARD_{match.provider.name.upper()}_URL"
            message = f"the operator has named other providers; set {setting} to allow this one"
            raise RequestError(403, "provider_off", message)
        return match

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
