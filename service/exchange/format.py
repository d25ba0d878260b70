"""What an exchange needs to know about a wire format."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar

from service.exchange.body import Body, Json, opening_words
from service.exchange.errors import RequestError
from service.exchange.texts import Texts


@dataclass(slots=True)
class Event:
    name: str
    data: Json
    raw: bytes = b""
    """As it arrived. Empty for an event that is new or changed, which is then encoded."""
    is_filler: bool = False
    """Says nothing, and is sent only if the client has been waiting on held text."""


class Framing(ABC):
    """How one stream's events are cut from bytes and written back."""

    media_type: ClassVar[str]

    @abstractmethod
    def decode(self, chunk: bytes) -> list[Event]:
        """An empty chunk is the end of the stream."""

    @abstractmethod
    def encode(self, event: Event) -> bytes: ...

    def closing(self) -> bytes:
        """What follows the last event."""
        return b""


class Format(ABC):
    """Knows where one request takes the rule, and where its reply has text.

    What it filters, it marks with `checked`. Every other string is then read by `Asides`, unless
    it is listed here as opaque or as someone else's words.
    """

    unread: ClassVar[Collection[str]] = ()
    """Keys, at any depth."""
    unread_by_type: ClassVar[Mapping[str, Collection[str]]] = {}
    """Keys, of objects with this `type`."""

    def __init__(self, texts: Texts, body: Body, model: str = "") -> None:
        self.texts = texts
        self.body = body
        self.model = model
        self.has_failed = False
        """The reply says that the provider failed, though its status did not."""
        self.is_altered = False
        """A whole reply was changed by something other than an edit."""

    def own_prompt(self) -> bytes:
        """The app's system prompt, before the rule is added."""
        return bytes(self.body.fields.get("system") or b"")

    def instruction(self) -> bytes:
        """What the user's first message says, which many apps use in place of a system prompt."""
        return opening_words(self.body, "messages")

    def leads_with_prompt(self) -> bool:
        """Whether the request opens with a system prompt, for the rule to join."""
        return self.own_prompt() not in (b"", b'""', b"null")

    @abstractmethod
    def is_text_only(self) -> bool:
        """Whether all of the request is known to be plain text. When in doubt, it is not."""

    @abstractmethod
    def check_request(self) -> None:
        """Raise RefusalError if the request asks for something that cannot be filtered."""

    @abstractmethod
    def add_rule(self, rule: str) -> None:
        """To the system prompt."""

    @abstractmethod
    def add_rule_to_user(self, rule: str) -> None: ...

    @abstractmethod
    def filter_reply(self, reply: Json) -> None:
        """Filter a whole reply in place."""

    @abstractmethod
    def framing(self, media_type: str) -> Framing:
        """The reply is a stream if this framing has its media type."""

    @abstractmethod
    def filter_event(self, event: Event) -> list[Event]:
        """The events to send in place of this one."""

    def is_error(self, event: Event) -> bool:
        """Whether the provider ends the stream with this error."""
        return event.name == "error" or bool(event.data.get("error"))

    @abstractmethod
    def is_last(self, event: Event) -> bool:
        """Whether the reply is complete with this event."""

    def may_end(self) -> bool:
        """Whether the reply is complete although no last event came."""
        return False

    def error_event(self, error: RequestError, body: Json) -> Event:
        """`body` is the error in its provider's shape."""
        return Event("", body)
