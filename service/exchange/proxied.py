"""An exchange in a provider's format: request in, request out; reply or chunks in, bytes out."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from propcache.api import cached_property

from service.exchange.asides import Asides
from service.exchange.body import Body, Json, Pieces, dig, json_bytes, json_value, objects
from service.exchange.errors import (
    RefusalError,
    RequestError,
    garbled,
    operators_fault,
    status_reason,
    uncheckable,
)
from service.exchange.exchange import Exchange, OnCall
from service.exchange.format import Event, Format, Framing
from service.exchange.identity import fingerprint, images_in, model_name, prompt_version
from service.exchange.record import Admission, Asked, Tokens
from service.exchange.texts import Texts

# While text is held, an empty delta goes out this often, so that no client times out.
_KEEP_ALIVE_SECONDS = 0.5
_FACT_HOLDERS = ("message", "delta", "response", "promptFeedback", "messageStop", "metadata")
_STOP_KEYS = ("stop_reason", "stopReason", "finish_reason", "finishReason")
_BAD_GEMINI_KEY = b"API_KEY_INVALID"  # it comes with status 400
_REFUSED = (
    *("refusal", "content_filter", "content_filtered", "guardrail_intervened"),
    *("SAFETY", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII", "IMAGE_SAFETY"),
)

log = logging.getLogger(__name__)


class Counterpart(Protocol):
    """What an exchange needs to know about its provider."""

    name: str
    has_model_prompts: bool

    def error_body(self, error: RequestError) -> Json: ...

    def tokens_in(self, holder: Json) -> Tokens: ...


FormatFor = Callable[[Texts, Body, str], Format]


class Endpoint(NamedTuple):
    provider: Counterpart
    format: FormatFor
    model: str | None = None
    """Where the path names it."""


class Proxied(Exchange):
    """However a stream ends, held text never leaves it unchecked."""

    _framing: Framing
    _has_operators_key = False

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
        body = Body(self._data)
        return self._endpoint.format(
            self.texts, body, model_name(self._endpoint.model or body.get("model"))
        )

    @cached_property
    def _asides(self) -> Asides:
        return Asides(self._format)

    def request(self) -> tuple[Pieces, dict[str, str]]:
        """The body to send, and headers to add. Raises RequestError if it may not be sent."""
        asked = self._read_request(images_in(self._data) if self.admission.groups else None)
        if not self._exemption:
            with self.tolerating():
                self._format.check_request()
        pieces = self.with_rule()
        self._preparing_seconds = time.perf_counter() - self._started
        return pieces, self.calling(asked)

    def recall(self, reply: bytes) -> bytes:
        """Filter a batch's result, whose request went out earlier."""
        self._asked = self._read_request(fingerprint(reply))
        return self.reply(reply)

    def _read_request(self, image: int | None) -> Asked:
        form = self._format
        if not self.admission.app.filters_text_only_calls and form.is_text_only():
            self._exemption = self._exemption or "text_only"
        # An exempt call's message is anyone's text, and no instruction to describe.
        prompt = prompt_version(form.own_prompt(), b"" if self._exemption else form.instruction())
        return Asked(self._endpoint.provider.name, form.model, prompt, image)

    def with_rule(self) -> Pieces:
        form, rule = self._format, self.admission.rule
        would_displace = self._endpoint.provider.has_model_prompts and not form.leads_with_prompt()
        if rule and (would_displace or self.admission.app.rule_role == "user"):
            form.add_rule_to_user(rule)
        elif rule:
            form.add_rule(rule)
        return form.body.pieces() if self.admission.enforces else [self._data]

    def begin_reply(
        self, status: int, media_type: str, is_readable: bool, has_operators_key: bool = False
    ) -> bool:
        """Whether a stream follows, for `feed` and `finish`. Any other body goes to `reply`."""
        self._has_reply, self._has_operators_key = True, has_operators_key
        if status >= 400:
            fault = operators_fault(status) if has_operators_key else None
            self._provider_error = fault or status_reason(status)
        elif not is_readable:
            with self.tolerating():
                raise uncheckable("a content encoding")
        else:
            self._framing = self._format.framing(media_type)
            self._is_streamed = media_type == self._framing.media_type
        return self._is_streamed

    def reply(self, data: bytes) -> bytes:
        """The reply's own bytes, unless something was edited."""
        if self._provider_error == "4xx" and self._has_operators_key and _BAD_GEMINI_KEY in data:
            self._provider_error = "credentials"
        if self._exemption or self._ending:
            return data
        if self._provider_error:
            return self._error_reply(data)
        form = self._format
        with self.tolerating(), _expecting_format():
            reply = json_value(data)
            self._note_facts(reply)
            form.filter_reply(reply)
            self._asides.filter_reply(reply)
            self._provider_error = "failed" if form.has_failed else None
            is_changed = form.is_altered or any(result.edits for result in self.texts.results)
            if is_changed and self.admission.enforces:
                return json_bytes(reply)
        return data

    def _error_reply(self, data: bytes) -> bytes:
        with suppress(ValueError, RecursionError):
            if b"failed_generation" in data and self._filter_error(error := json_value(data)):
                return json_bytes(error)
        return data

    def _filter_error(self, data: Json) -> bool:
        """Errors pass as they are, but Groq quotes the model's output in some. True if edited."""
        raw = dig(data, "error", "failed_generation")
        if self._exemption or not self.admission.enforces or not isinstance(raw, str):
            return False
        data["error"]["failed_generation"] = text = self.texts.filter(raw).text
        return text != raw

    def feed(self, chunk: bytes) -> bytes:
        """What may go out now. An empty chunk is the end. If this raises, go on to `finish`."""
        try:
            if not self._ending:
                self._read(chunk)
        except Exception:  # entered only now, since most chunks bring a single token
            with self.tolerating(), _expecting_format():
                raise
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
            error = None
        elif not error and not (self.is_over or self._format.may_end()):
            error = garbled("the stream ended early")
        if error:
            self._fail(error)
            if not isinstance(error, RequestError):
                error = RequestError(500, "internal", "the guard failed, so the rest is withheld")
            self._send(self._format.error_event(error, self._endpoint.provider.error_body(error)))
        return self._take_output() + self._framing.closing() if self.admission.enforces else b""

    def _read(self, chunk: bytes) -> None:
        form = self._format
        for event in self._framing.decode(chunk):
            if form.is_error(event):
                self._provider_error = "stream"
                self._release([], is_last=True)
                self._send(replace(event, raw=b"") if self._filter_error(event.data) else event)
                return
            self._note_facts(event.data)
            is_complete = self._is_complete or form.is_last(event)
            if self._exemption:
                self._send(event)
            else:
                self._release(form.filter_event(event), is_complete)
            self._is_complete = is_complete
            if form.has_failed:
                self._provider_error = "failed"
        if not chunk and form.may_end():
            self._release([], is_last=True)

    def _release(self, events: list[Event], is_last: bool) -> None:
        if len(events) == 1 and self._asides.is_idle and not self._is_due(events[0]):
            return
        for event in self._asides.filter_events(events, is_last):
            self._send(event)

    def _is_due(self, event: Event) -> bool:
        if not event.is_filler:
            return True
        return not self._output and time.monotonic() - self._last_sent > _KEEP_ALIVE_SECONDS

    def _send(self, event: Event) -> None:
        if self._is_due(event):
            self._output.append(self._framing.encode(event))

    def _take_output(self) -> bytes:
        if not self._output:
            return b""
        output, self._output, self._last_sent = b"".join(self._output), [], time.monotonic()
        return output

    def _note_facts(self, data: Json) -> None:
        """What a reply or event says about itself: its id, its tokens, and any refusal."""
        if not (self.admission.groups or self._on_call):
            return
        if not self._ids.reply_id and (found := _reply_id(data)):
            self.identify(reply_id=found)
        choices = objects(data.get("choices") or data.get("candidates"))
        inner = (data.get(key) for key in _FACT_HOLDERS)
        messages = (choice.get("message") or choice.get("delta") for choice in choices)
        for holder in objects([data, *inner, *choices, *messages]):
            is_refused = any(holder.get(key) in _REFUSED for key in _STOP_KEYS)
            if is_refused or holder.get("refusal") or holder.get("blockReason"):
                self._signals.add("refusal")
            if self._on_call:
                new, old = self._endpoint.provider.tokens_in(holder), self._tokens
                self._tokens = Tokens(new.input or old.input, new.output or old.output)


def _reply_id(data: Json) -> object:
    own = data.get("id") or data.get("responseId")
    return own or dig(data, "message", "id") or dig(data, "response", "id")


@contextmanager
def _expecting_format() -> Iterator[None]:
    """Formats index replies freely. One that lacks what its format promises is garbled."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        log.debug("a reply did not fit its format", exc_info=True)
        raise garbled("it does not have the provider's format") from None
