"""The thread that writes: what to send when, and what to do when the database fails."""

import logging
import threading
import time
from collections import deque
from dataclasses import replace
from typing import Protocol

from service.config.settings import Settings
from service.ledger import LedgerError
from service.ledger.database import Database
from service.ledger.entries import Batch, Run
from service.ledger.grains import DAY, HOUR, floor
from service.ledger.writing import prune, write
from service.telemetry.metrics import Metrics

_TICK_SECONDS = 0.5
_SECONDS_BETWEEN_LOTS = 10
_SECONDS_BETWEEN_COMPLAINTS = 60
_HUNG_SECONDS = 15
_SHORTEST_OUTAGE_SECONDS = 4
_MOST_OUTAGES = 20

log = logging.getLogger(__name__)


class Source(Protocol):
    """Where the counts wait."""

    is_failing: bool

    def take(self) -> tuple[Run, Batch]: ...

    def delivered(self) -> None: ...

    def turn_off(self, why: str, unsent: Batch | None) -> None: ...


class Courier:
    def __init__(self, recorder: Source, settings: Settings, metrics: Metrics) -> None:
        self._recorder = recorder
        self._retention_days = settings.retention_days
        self._database = Database(settings.ledger, writes=True)
        self._is_prepared = False
        self._unsent: tuple[Run, Batch] | None = None
        self._days_with_held: set[int] = set()
        self._published = time.monotonic()
        self._written: float | None = None
        self._complained: float | None = None
        self._next_pruning = 0.0
        self._in_touch = time.time()
        self._outages: deque[tuple[float, float]] = deque(maxlen=_MOST_OUTAGES)
        metrics.ledger_up.set_function(self._is_up)

    def work(self, stopping: threading.Event, patience: float) -> None:
        """Until `stopping` is set, and then for up to `patience` seconds to deliver the rest."""
        try:
            while not stopping.is_set():
                started = time.monotonic()
                self._try(is_last=False)
                stopping.wait(max(0.05, started + _TICK_SECONDS - time.monotonic()))
            deadline = time.monotonic() + patience
            while not self._try(is_last=True) and time.monotonic() < deadline:
                time.sleep(_TICK_SECONDS)
        except LedgerError as error:
            log.error("the ledger is off until a restart: %s", error)
            self._recorder.turn_off(str(error), self._unsent[1] if self._unsent else None)
        finally:
            self._database.close()

    def _try(self, is_last: bool) -> bool:
        try:
            self._deliver(is_last)
        except Exception as error:
            self._written, self._recorder.is_failing = None, True
            if isinstance(error, LedgerError) and error.is_lasting:
                raise
            self._complain(error)
            return False
        if self._complained is not None:
            log.info("the ledger is being written again")
        self._complained = None
        return True

    def _deliver(self, is_last: bool) -> None:
        if not self._is_prepared:
            self._database.prepare()
            self._is_prepared = True
        # Sent again just as it was, since the failed try may have been committed after all.
        if self._unsent:
            self._send(*self._unsent)
        run, batch = self._recorder.take()
        batch.days_to_publish = self._days_due(batch, is_last)
        # An idle replica shows that it is alive on every other tick.
        if not batch.is_empty or is_last or not self._written or batch.number % 2:
            self._send(replace(run, has_stopped=is_last, outages=list(self._outages)), batch)
        if self._retention_days and not is_last and time.monotonic() >= self._next_pruning:
            cutoff = floor(time.time(), DAY) - self._retention_days * DAY
            self._next_pruning = 0 if prune(self._database, cutoff) else time.monotonic() + HOUR

    def _send(self, run: Run, batch: Batch) -> None:
        self._unsent = run, batch
        write(self._database, run, batch)
        self._unsent, self._written = None, time.monotonic()
        self._recorder.delivered()
        before, self._in_touch = self._in_touch, time.time()
        if self._in_touch - before > _SHORTEST_OUTAGE_SECONDS:
            self._outages.append((before, self._in_touch))

    def _days_due(self, batch: Batch, is_last: bool) -> frozenset[int]:
        """Publishing at a pause in the traffic leaves the fewest samples held back."""
        days = {cell.start for cell in batch.reserves}
        self._days_with_held |= days
        if days and not is_last and time.monotonic() - self._published < _SECONDS_BETWEEN_LOTS:
            return frozenset()
        due, self._days_with_held = frozenset(self._days_with_held), set()
        self._published = time.monotonic()
        return due

    def _complain(self, error: Exception) -> None:
        now = time.monotonic()
        if self._complained is None or now - self._complained > _SECONDS_BETWEEN_COMPLAINTS:
            self._complained = now
            if isinstance(error, LedgerError):
                log.error("counts wait in memory: %s", error)
            else:
                log.exception("counts wait in memory: the ledger could not be written")

    def _is_up(self) -> float:
        written = self._written
        return written is not None and time.monotonic() - written < _HUNG_SECONDS
