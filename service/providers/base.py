"""What every provider is: routes, an address, authentication, an error shape and usage."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import ClassVar, NamedTuple

from service.config.settings import Settings
from service.exchange.body import Json, Pieces, dig
from service.exchange.errors import RequestError
from service.exchange.proxied import FormatFor
from service.exchange.record import Tokens
from service.providers.describers.base import Describer

KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")

_BEDROCK_KEYS = ("Bearer ABSK", "Bearer bedrock-api-key-")
_ACCESS_KEY_ID = re.compile(r"AWS4-\S+ Credential=(.+?)/\d{8}/")


class Handling(Enum):
    GUARD = auto()
    ADD_RULE = auto()  # counts tokens, so it must see the rule, and returns no text
    BATCH = auto()  # may hold requests, results or their address
    UPLOAD = auto()  # may be a batch's file of requests
    RESULTS = auto()
    PASS = auto()
    REFUSE = auto()  # only monitor mode passes it


@dataclass(frozen=True)
class Route:
    methods: str
    """Separated by spaces, or `*`."""
    pattern: str
    """For the whole path. A group named `model` gives the model."""
    handling: Handling = Handling.PASS
    format: FormatFor | None = None
    label: str = ""
    """The `route` of its metrics."""
    is_borrowed: bool = False
    """The path is another provider's, unless the request is marked as for this one."""


class Usage(NamedTuple):
    """Where a reply counts its tokens. Each side is the sum of its keys."""

    holder: str
    """Empty for the reply itself."""
    input: tuple[str, ...]
    output: tuple[str, ...]


@dataclass
class Outgoing:
    method: str
    target: str
    """The path and query under the provider's base URL."""
    headers: dict[str, str]
    body: Pieces
    has_operators_key: bool = False
    """Set when it is sent, if the caller brought no key of its own."""


class Provider(ABC):
    name: str
    routes: ClassVar[Sequence[Route]]
    """The first that fits a request serves it."""
    usage: ClassVar[Sequence[Usage]]
    default_url: ClassVar[str] = ""
    marks: tuple[str, ...] = ()
    """Those of `mark_of` that its clients' requests may bear."""
    has_model_prompts = False
    """Its models may have a system prompt of their own, which one in the request replaces."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @cached_property
    def base_url(self) -> str:
        """Only the operator's settings decide it. The first look may block."""
        if url := self.settings.url_of(self.name) or self.default_url:
            return url
        raise self.turned_off("it has no address")

    def takes(self, mark: str | None) -> bool:
        """Whether a request with this mark may be sent to it."""
        return mark is None or mark in self.marks

    def turned_off(self, why: str) -> RequestError:
        message = f"this is a route of {self.name}, but {why}; set ALTGUARD_{self.name.upper()}_URL"
        return RequestError(403, "provider_off", message)

    def target(self, path: str, query: str, model: str | None) -> str:
        """What follows the base URL. Raises RequestError for a path that may not be sent."""
        return f"{path}?{query}" if query else path

    def url(self, target: str) -> str:
        return self.base_url + target

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        """Add the operator's credentials, in place of those that the caller has `offered`."""
        if key := self.settings.key_of(self.name):
            request.headers["authorization"] = f"Bearer {key}"

    @abstractmethod
    def error_body(self, error: RequestError) -> Json:
        """In the shape that its SDKs turn into their own exceptions."""

    def error_headers(self, error: RequestError) -> dict[str, str]:
        return {}

    def tokens_in(self, holder: Json) -> Tokens:
        for usage in self.usage:
            counts = dig(holder, *usage.holder.split())
            if any(tokens := Tokens(_sum(counts, usage.input), _sum(counts, usage.output))):
                return tokens
        return Tokens()

    @abstractmethod
    def describer(self, model: str | None) -> Describer:
        """For the guard's own calls. May import an SDK, so call it off the event loop."""


def _sum(counts: object, keys: Sequence[str]) -> int:
    return sum(count for key in keys if isinstance(count := dig(counts, key), int))


def is_signed(headers: Mapping[str, str]) -> bool:
    return headers.get("authorization", "").startswith("AWS4")


def mark_of(headers: Mapping[str, str]) -> str | None:
    """Whose credentials a request carries, where its headers tell."""
    if is_signed(headers) or headers.get("authorization", "").startswith(_BEDROCK_KEYS):
        return "aws"
    if "x-goog-api-key" in headers or headers.get("x-goog-api-client", "").startswith("google-gen"):
        return "google"
    if "anthropic-version" in headers:
        return "anthropic"
    return "azure" if "api-key" in headers else None


def keys_in(headers: Mapping[str, str]) -> list[str]:
    """What the caller's SDK sent as its key, or as its AWS access key id."""
    authorization = headers.get("authorization", "")
    signed = _ACCESS_KEY_ID.match(authorization)
    bearer = signed[1] if signed else authorization.partition(" ")[2].strip()
    return [key for key in (bearer, *map(headers.get, KEY_HEADERS[1:])) if key]
