"""Counts wait here in bounded memory, while a thread carries them to the database."""

import asyncio
import socket
import threading
import time
import uuid
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib.metadata import version

from guard import Rules
from guard.ruleset import files_of
from service.config.groups import OTHER, Group
from service.config.settings import Settings
from service.exchange.identity import without_instruction
from service.exchange.record import Record
from service.ledger.entries import JUDGE, Batch, Cell, Run, Series, counts_of, sums_of_judged
from service.ledger.grains import DAY, MINUTE, floor
from service.telemetry.metrics import Metrics

_MOST_ROWS = 50_000
_MOST_NAMES_A_DAY = 32


class Recorder:
    """Its methods never wait for the database, and any thread may call them."""

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self.clock: Callable[[], float] = time.time
        """The time that counts are filed under."""
        self.is_failing = False
        self.why_off = ""
        self._settings = settings
        self._metrics = metrics
        self._lock = threading.Lock()
        self._batch = Batch(1)
        self._rows_in_transit = 0
        self._names: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._names_day = 0
        upstreams: dict[str, str | None] = {p: settings.url_of(p) for p in settings.providers}
        self._run = Run(
            id=uuid.uuid4().hex,
            replica=settings.replica or f"{socket.gethostname()}:{settings.port}",
            release=version("altguard"),
            upstreams=upstreams | ({"local": None} if settings.chosen_describer == "local" else {}),
            sample_rate=settings.sample_rate,
            started=0,
            seen=0,
        )
        metrics.ledger_pending.set_function(self._pending_rows)
        if settings.reports_only:
            metrics.registry.unregister(metrics.ledger_up)  # or its 0 would raise an alert

    def observe(self, record: Record, is_sample_lost: bool) -> None:
        was_served = not record.provider_error and record.outcome != "aborted"
        labels = self._capped(Series.of(record), was_served=was_served)
        self.count(labels, counts_of(record, is_sample_lost))

    def second_look(self, labels: Series, *, has_leaked: bool) -> None:
        """One reply of the random sample. Unlike a group's sums, these are kept by the minute."""
        self.count(self._capped(labels), {"sampled": 1, "leaked": int(has_leaked)})

    def count(self, labels: Series, counts: Mapping[str, int]) -> None:
        key = floor(self.clock(), MINUTE), labels
        with self._lock:
            if self._has_room(key in self._batch.counts):
                self._batch.counts[key].update(counts)

    def sample(
        self, labels: Series, groups: Iterable[Group], sums: Mapping[str, int], run: int = 0
    ) -> None:
        """One scored reply of live traffic, or of the probe run that ended at `run`."""
        start, source = (run, "probe") if run else (floor(self.clock(), DAY), "live")
        self._add(self._cells(start, source, labels, groups), sums)

    def judged(self, labels: Series, groups: Iterable[Group], score: float) -> None:
        """One reply of live traffic that the judge scored."""
        cells = self._cells(floor(self.clock(), DAY), JUDGE, labels, groups)
        self._add(cells, sums_of_judged(score))

    def _cells(self, start: int, source: str, of: Series, groups: Iterable[Group]) -> list[Cell]:
        model = of.model if source == "probe" else self._capped(of).model
        return [Cell(start, of.app, of.mode, source, *group, model) for group in groups]

    def _add(self, cells: list[Cell], sums: Mapping[str, int]) -> None:
        with self._lock:
            batch = self._batch
            if self._has_room(all(cell in batch.sums or cell in batch.reserves for cell in cells)):
                for cell in cells:
                    batch.add_sample(cell, sums)

    def name_reader(self, version: str) -> None:
        self._run.reader = version

    def keep(self, rules: Rules) -> None:
        with self._lock:
            if not self.why_off:
                self._batch.rules[rules.version] = files_of(rules)

    def _capped(self, labels: Series, *, was_served: bool = True) -> Series:
        """A caller can send any model or prompt, so only one that was served takes up a place."""

        def placed(kind: str, name: str) -> str | None:
            known = self._names[labels.app, kind]
            if was_served and len(known) < _MOST_NAMES_A_DAY:
                known.add(name)
            return name if name in known or name == "none" else None

        day = floor(self.clock(), DAY)
        with self._lock:
            if day != self._names_day:
                self._names, self._names_day = defaultdict(set), day
            model = placed("model", labels.model)
            prompt = placed("prompt", labels.prompt)
            prompt = prompt or placed("system", without_instruction(labels.prompt))
        return labels._replace(model=model or OTHER, prompt=prompt or OTHER)

    @property
    def has_groups(self) -> bool:
        return bool(self._batch.reserves)

    def take(self) -> tuple[Run, Batch]:
        """All that has gathered. It counts as pending until `delivered`."""
        with self._lock:
            batch, self._batch = self._batch, Batch(self._batch.number + 1)
            self._rows_in_transit = batch.rows
            return replace(self._run, seen=time.time()), batch

    def delivered(self) -> None:
        self._rows_in_transit, self.is_failing = 0, False

    def turn_off(self, why: str, unsent: Batch | None) -> None:
        """For a database that must not be touched."""
        self.why_off = why
        for batch in filter(None, (unsent, self.take()[1])):
            self._metrics.ledger_dropped.inc(batch.entries)
        self._rows_in_transit = 0

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._run.started = self.clock()
        starting = asyncio.get_running_loop().run_in_executor(None, self._start_courier)
        try:
            yield
        finally:
            await asyncio.to_thread(await starting)

    def _start_courier(self) -> Callable[[], None]:
        """Gives the function that stops it."""
        # Imported in a thread, because readiness must not wait for SQLAlchemy.
        from service.ledger.courier import Courier

        courier = Courier(self, self._settings, self._metrics)
        courier.start()
        return courier.stop

    def _pending_rows(self) -> int:
        return self._rows_in_transit + self._batch.rows

    def _has_room(self, is_known: bool) -> bool:
        if not self.why_off and (is_known or self._pending_rows() < _MOST_ROWS):
            self._batch.entries += 1
            return True
        run = self._run
        run.lost, run.lost_to = run.lost + 1, time.time()
        run.lost_from = run.lost_from or run.lost_to
        self._metrics.ledger_dropped.inc()
        return False
