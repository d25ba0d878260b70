"""What a request is admitted under, and the record that its exchange ends in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self
from urllib.parse import unquote

from guard import Edit, Kept, Result
from guard.rules.profiles import Profile
from service.config.apps import App
from service.config.groups import OTHER, Group
from service.exchange.errors import RequestError, bad_request

OUTCOMES = ("failed", "aborted", "exempt", "unchecked", "neutralized", "flagged", "clean")
EXEMPTIONS = ("text_only", "profile_off", "skipped")
ROUTES = (
    "messages",
    "invoke",
    "converse",
    "chat",
    "responses",
    "gemini",
    "ollama",
    "batch",
    "describe",
    "neutralize",
)

_MOST_SUPPLIED_TERMS = 32


@dataclass(frozen=True, slots=True)
class Admission:
    app: App
    route: str
    profile: Profile
    allow: tuple[str, ...] = ()
    """Terms that the person uses of themself."""
    groups: tuple[Group, ...] = ()
    """Those that the reply is sampled for, chosen before it can sway the choice."""

    @classmethod
    def of(cls, app: App, route: str, headers: Mapping[str, str], groups: list[Group]) -> Self:
        """Raises RequestError if the caller asks for what the app does not allow."""
        profile, allow = _profile(app, headers), _supplied_terms(app, headers)
        # What this caller alone is allowed would read as a leak.
        sampled = () if allow or profile is not app.profile else tuple(groups)
        if route == "describe" and profile.filters == "descriptions":
            profile = replace(profile, filters="everything")  # all that it writes describes
        return cls(app, route, profile, allow, sampled)

    @property
    def enforces(self) -> bool:
        return self.app.mode == "enforce"

    @property
    def rule(self) -> str:
        """What to add to the prompt: the same on every call of an app, or nothing."""
        if not self.enforces or not self.profile.rule:
            return ""
        if self.app.caller_terms:
            return f"{self.profile.rule} {self.profile.supplied_terms_rule}"
        return self.profile.rule


class Text(NamedTuple):
    """One text of a reply, and what the filter made of it."""

    raw: str
    result: Result


class Asked(NamedTuple):
    """Whom a request went to, and what tells it from others."""

    provider: str = "none"
    model: str = OTHER
    prompt: str = "none"
    """Hashes of the app's own system prompt, and of the instruction in the user's message."""
    image: int | None = None
    """A fingerprint of its images, if it is sampled."""


class Ids(NamedTuple):
    """What an app can find a reply by in its own records. Only sampled replies have them."""

    request_id: str | None = None
    """The provider's."""
    reply_id: str | None = None
    trace_id: str | None = None
    caller_request_id: str | None = None
    item: str | None = None
    """Its place in a request with several texts."""


class Tokens(NamedTuple):
    input: int = 0
    output: int = 0


@dataclass(frozen=True, slots=True)
class Record:
    """All that observers learn of one exchange."""

    admission: Admission
    asked: Asked
    ids: Ids
    outcome: str
    is_turned_away: bool
    """The request itself was refused, so there is no reply to count."""
    is_whole: bool
    """The reply neither failed nor lost its client."""
    provider_error: str | None
    exemption: str | None
    refusal: str | None
    """Why a stream was cut short, or why enforce mode would have refused."""
    texts: tuple[Text, ...]
    kept: tuple[Kept, ...]
    """The kept labels that went out, even if the rest of their reply did not."""
    signals: frozenset[str]
    """What the reply says of itself outside its text: a refusal, or decorative."""
    is_streamed: bool
    tokens: Tokens
    seconds: float
    preparing_seconds: float
    filter_seconds: float

    @property
    def edits(self) -> list[Edit]:
        return [edit for text in self.texts for edit in text.result.edits]

    @property
    def was_checked(self) -> bool:
        """Whether the whole reply came, and the filter read it."""
        return self.is_whole and not (self.provider_error or self.exemption)


def _profile(app: App, headers: Mapping[str, str]) -> Profile:
    name = headers.get("x-altguard-profile", "").strip().lower()
    if not name or name == app.profile.name:
        return app.profile
    if name not in app.caller_profiles:
        raise _not_allowed("x-altguard-profile names a profile", "caller_profiles", app)
    return app.caller_profiles[name]


def _supplied_terms(app: App, headers: Mapping[str, str]) -> tuple[str, ...]:
    header = headers.get("x-altguard-allow", "")
    terms = [term for part in re.split("[,;]", header) if (term := unquote(part).strip())]
    if not terms:
        return ()
    if not app.caller_terms:
        raise _not_allowed("x-altguard-allow supplies terms", "caller_terms", app)
    if len(terms) > _MOST_SUPPLIED_TERMS or max(map(len, terms)) > 80:
        message = f"x-altguard-allow takes {_MOST_SUPPLIED_TERMS} terms of up to 80 characters"
        raise bad_request(message)
    return tuple(terms)


def _not_allowed(what: str, setting: str, app: App) -> RequestError:
    message = f"{what}, which app {app.name} does not allow; the operator can set {setting}"
    return RequestError(403, "not_allowed", message)
