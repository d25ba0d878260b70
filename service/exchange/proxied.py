"""An exchange in a provider's format: request in, request out; reply or chunks in, bytes out."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple, Protocol

from service.exchange.body import Body, Json, Pieces, json_bytes, json_value, objects
from service.exchange.errors import (
    RefusalError,
    RequestError,
    garbled,
    status_reason,
    unguardable,
    unknown,
)
from service.exchange.exchange import Exchange, OnCall
from service.exchange.format import Event, Format, Framing
from service.exchange.identity import images_in, model_name, prompt_version
from service.exchange.record import Admission, Asked, Tokens
from service.exchange.texts import Texts

# While text is held, an empty delta goes out this often, so that no client times out.
_KEEP_ALIVE_SECONDS = 0.5
_REFUSED = ("refusal", "content_filter", "content_filtered", "guardrail_intervened")

log = logging.getLogger(__name__)


class Counterpart(Protocol):
    """What an exchange needs to know about its provider."""

    name: str

    def error_body(self, error: RequestError) -> Json: ...

    def tokens_in(self, holder: Json) -> Tokens: ...


class Endpoint(NamedTuple):
    provider: Counterpart
    format: Callable[[Texts, Body], Format]
    model: str | None = None
    """Where the path names it."""


class Proxied(Exchange):
    """However a stream ends, held text never leaves it unchecked."""

    def __init__(
        self, endpoint: Endpoint, data: bytes, admission: Admission, on_call: OnCall | None = None
    ) -> None:
        super().__init__(admission, on_call)
        self._endpoint = endpoint
        self._data = data
        self._output: list[bytes] = []
        self._last_sent = time.monotonic()

    @cached_property
    def _format(self) -> Format:
        return self._endpoint.format(self.texts, Body(self._data))

    @cached_property
    def _framing(self) -> Framing:
        return self._format.framing()

    def request(self, headers: Mapping[str, str]) -> tuple[Pieces, dict[str, str]]:
        """The body to send, and headers to add. Raises RequestError if it may not be sent."""
        form, admission = self._format, self.admission
        if not admission.app.filters_text_only_calls and form.is_text_only():
            self._exemption = self._exemption or "text_only"
        if not self._exemption:
            with self.tolerating():
                if headers.get("x-amzn-bedrock-trace", "").upper().startswith("ENABLED"):
                    raise unguardable("a guardrail trace")
                form.check_request()
        asked = Asked(
            self._endpoint.provider.name,
            model_name(self._endpoint.model or form.body.get("model")),
            prompt_version(form.own_prompt()),
            images_in(self._data) if admission.groups else None,
        )
        pieces = self.with_rule()
        self._preparing_seconds = time.perf_counter() - self._started
        return pieces, self.calling(asked)

    def with_rule(self) -> Pieces:
        if rule := self.admission.rule:
            self._format.add_rule(rule)
        return self._format.body.pieces()

    def begin_reply(self, status: int, media_type: str, is_readable: bool) -> bool:
        """Whether a stream follows, for `feed` and `finish`. Any other body goes to `reply`."""
        if status >= 400:
            self._provider_error = status_reason(status)
        elif not is_readable:
            with self.tolerating():
                raise unknown("a content encoding")
        else:
            self._is_streamed = media_type == self._framing.media_type
        return self._is_streamed

    def reply(self, data: bytes) -> bytes:
        """The reply's own bytes, unless something was edited."""
        if self._provider_error or self._exemption or self._ending:
            return data
        with self.tolerating(), _expecting_format():
            reply = json_value(data)
            self._note_facts(reply)
            self._format.filter_reply(reply)
            self._provider_error = "failed" if self._format.has_failed else None
            if self.admission.enforces and any(result.edits for result in self.texts.results):
                return json_bytes(reply)
        return data

    def feed(self, chunk: bytes) -> bytes:
        """What may go out now. If this raises, end the stream with `finish`."""
        if not self._ending:
            with self.tolerating(), _expecting_format():
                self._read(chunk)
        output = self._take_output()
        return output if self.admission.enforces else chunk

    @property
    def is_over(self) -> bool:
        """Whether the provider has ended the stream with an error of its own."""
        return self._provider_error is not None

    def finish(self, error: Exception | None = None) -> bytes:
        """The last bytes. SDKs take a stream that just stops for whole, so it gets an error."""
        if error and not self.admission.enforces:
            raise error  # the connection breaks as the provider's did, perhaps in mid-frame
        if self._is_complete and not isinstance(error, RefusalError):
            return b""
        if not error and (self.is_over or self._format.may_end()):
            return b""
        error = error or garbled("the stream ended early")
        self._fail(error)
        if not isinstance(error, RequestError):
            error = RequestError(500, "internal", "the guard failed, so the rest is withheld")
        body = self._endpoint.provider.error_body(error)
        self._send(self._format.error_event(error, body))
        return self._take_output() if self.admission.enforces else b""

    def _read(self, chunk: bytes) -> None:
        form = self._format
        for event in self._framing.decode(chunk):
            if form.is_error(event):
                self._provider_error = "stream"
                self._send(event)
                return
            self._note_facts(event.data)
            for filtered in [event] if self._exemption else form.filter_event(event):
                self._send(filtered)
            self._is_complete |= form.is_last(event)
            if form.has_failed:
                self._provider_error = "failed"

    def _send(self, event: Event) -> None:
        if not event.is_filler or (
            not self._output and time.monotonic() - self._last_sent > _KEEP_ALIVE_SECONDS
        ):
            self._output.append(self._framing.encode(event))

    def _take_output(self) -> bytes:
        if not self._output:
            return b""
        output, self._output, self._last_sent = b"".join(self._output), [], time.monotonic()
        return output

    def _note_facts(self, data: Json) -> None:
        """What a reply or event says about itself: its tokens, and whether the model refused."""
        if not (self.admission.groups or self._on_call):
            return
        choices = objects(data.get("choices"))
        inner = (data.get(key) for key in ("message", "delta", "response"))
        messages = (choice.get("message") or choice.get("delta") for choice in choices)
        for holder in objects([data, *inner, *choices, *messages]):
            reasons = (holder.get(key) for key in ("stop_reason", "stopReason", "finish_reason"))
            if holder.get("refusal") or any(reason in _REFUSED for reason in reasons):
                self._signals.add("refusal")
            if self._on_call:
                new, old = self._endpoint.provider.tokens_in(holder), self._tokens
                self._tokens = Tokens(new.input or old.input, new.output or old.output)


@contextmanager
def _expecting_format() -> Iterator[None]:
    """Formats index replies freely. One that lacks what its format promises is garbled."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        log.debug("a reply did not fit its format", exc_info=True)
        raise garbled("it does not have the provider's format") from None
