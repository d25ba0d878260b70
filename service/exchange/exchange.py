"""One request and its reply. It does no I/O, and ends in a record."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from guard import Kept
from service.exchange.errors import ProviderError, RefusalError, RequestError, operators_fault
from service.exchange.identity import identifier, model_name
from service.exchange.record import Admission, Asked, Ids, Record, Text, Tokens
from service.exchange.texts import Texts

OnCall = Callable[[Asked], dict[str, str]]
"""Hears that a provider is being called, and gives the headers that carry a trace to it."""

log = logging.getLogger(__name__)


class Exchange:
    """As it stands, it serves the guard's own routes. A provider's route takes `Proxied`."""

    def __init__(self, admission: Admission, on_call: OnCall | None = None) -> None:
        self.admission = admission
        self.texts = Texts(admission)
        self._on_call = on_call
        self._asked = Asked()
        self._ids = Ids()
        self._exemption = "profile_off" if admission.profile.filters == "nothing" else None
        self._ending: str | None = None
        """`failed` or `aborted`, if the reply was not delivered whole."""
        self._refusal: str | None = None
        self._provider_error: str | None = None
        self._signals: set[str] = set()
        self._tokens = Tokens()
        self._has_reply = self._is_streamed = self._is_complete = False
        self._started = time.perf_counter()
        self._preparing_seconds = 0.0

    def calling(self, asked: Asked) -> dict[str, str]:
        """Note that a provider is being called. Returns headers for it."""
        self._asked = asked
        return self._on_call(asked) if self._on_call else {}

    def answered(self, model: str, *signals: str) -> None:
        self._asked = self._asked._replace(model=model_name(model))
        self._signals.update(signals)

    def identify(self, **ids: object) -> None:
        """Note fields of `Ids`."""
        if self.admission.groups:
            self._ids = self._ids._replace(**{name: identifier(ids[name]) for name in ids})

    @contextmanager
    def tolerating(self) -> Iterator[None]:
        """In monitor mode, note what would have stopped the reply, and carry on."""
        try:
            yield
        except Exception as error:
            if self.admission.enforces:
                raise
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        self._ending = "failed"
        if isinstance(error, RefusalError):
            self._refusal = error.reason
        elif not isinstance(error, RequestError):
            log.error("the filter failed", exc_info=error)

    @property
    def outcome(self) -> str:
        outcomes = {result.outcome for result in self.texts.results}
        if self._ending:
            return self._ending
        if self._would_refuse_doubt:
            return "failed"
        if self._exemption or outcomes == {"exempt"}:
            return "exempt"
        if "unchecked" in outcomes:
            return "unchecked"
        if "neutralized" in outcomes:
            return "neutralized" if self.admission.enforces else "flagged"
        return "clean"

    @property
    def _would_refuse_doubt(self) -> bool:
        """In monitor mode, where the reply passes all the same."""
        admission = self.admission
        return admission.app.refuses_doubt and not admission.enforces and self.texts.doubts > 0

    def end(self, error: BaseException | None = None) -> Record:
        """`error` is what stopped the exchange, if anything did."""
        is_turned_away = False
        if isinstance(error, ProviderError) and error.reason != "garbled":
            self._provider_error = operators_fault(error.provider_status) or error.reason
        elif isinstance(error, asyncio.CancelledError):
            # SDKs hang up at the last event, and that is not leaving early.
            self._ending = self._ending if self._is_complete else "aborted"
        elif error:
            self._ending = "failed"
            if isinstance(error, RequestError) and not isinstance(error, ProviderError):
                error.doubts = self.texts.doubts
                is_withheld = isinstance(error, RefusalError) and error.status == 422
                is_turned_away = not (is_withheld or self._has_reply)
        outcome, channels = self.outcome, self.texts.channels
        return Record(
            admission=self.admission,
            asked=self._asked,
            ids=self._ids,
            outcome=outcome,
            is_turned_away=is_turned_away,
            is_whole=not self._ending,
            provider_error=self._provider_error,
            exemption=(self._exemption or "skipped") if outcome == "exempt" else None,
            refusal=self._refusal or ("doubt" if self._would_refuse_doubt else None),
            texts=tuple(Text(ch.raw, ch.result) for ch in channels if ch.result),
            kept=self._delivered_kept(),
            signals=frozenset(self._signals),
            is_streamed=self._is_streamed,
            tokens=self._tokens,
            seconds=time.perf_counter() - self._started,
            preparing_seconds=self._preparing_seconds,
            filter_seconds=sum(channel.seconds for channel in channels),
        )

    def _delivered_kept(self) -> tuple[Kept, ...]:
        enforces = self.admission.enforces
        is_withheld = self._ending == "aborted" or (self._ending and enforces)
        if is_withheld and not self._is_streamed:
            return ()
        sent = (channel for channel in self.texts.channels if channel.released or not enforces)
        return tuple(kept for channel in sent for kept in channel.kept)
