"""What an exchange needs to know about a wire format."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

from service.exchange.body import Body, Json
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


class Framing(Protocol):
    """How one stream's events are cut from bytes and written back."""

    media_type: str

    def decode(self, chunk: bytes) -> list[Event]: ...

    def encode(self, event: Event) -> bytes: ...


class Format(ABC):
    """Knows where one request takes the rule, and where its reply has text."""

    def __init__(self, texts: Texts, body: Body) -> None:
        self.texts = texts
        self.body = body
        self.has_failed = False
        """The reply says that the provider failed, though its status did not."""

    def own_prompt(self) -> bytes:
        """The app's system prompt, before the rule is added."""
        return bytes(self.body.fields.get("system") or self.body.fields.get("instructions") or b"")

    @abstractmethod
    def is_text_only(self) -> bool:
        """Whether all of the request is known to be plain text. When in doubt, it is not."""

    @abstractmethod
    def check_request(self) -> None:
        """Raise RefusalError if the request asks for something that cannot be filtered."""

    @abstractmethod
    def add_rule(self, rule: str) -> None: ...

    @abstractmethod
    def filter_reply(self, reply: Json) -> None:
        """Filter a whole reply in place."""

    @abstractmethod
    def framing(self) -> Framing: ...

    @abstractmethod
    def filter_event(self, event: Event) -> list[Event]:
        """The events to send in place of this one."""

    @abstractmethod
    def is_error(self, event: Event) -> bool:
        """Whether the provider ends the stream with this error."""

    @abstractmethod
    def is_last(self, event: Event) -> bool:
        """Whether the reply is complete with this event."""

    def may_end(self) -> bool:
        """Whether the reply is complete although no last event came."""
        return False

    @abstractmethod
    def error_event(self, error: RequestError, body: Json) -> Event:
        """`body` is the error in its provider's shape."""
