"""The thread that writes: each batch exactly once, through failures, with old rows deleted."""

import hashlib
import json
import logging
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from importlib import import_module
from typing import Any, Protocol, cast

import sqlalchemy as sa

from service.config.settings import Settings
from service.ledger import LedgerError, schema
from service.ledger.backlog import Backlog
from service.ledger.database import Database
from service.ledger.entries import (
    COUNTS,
    SMALLEST_LOT,
    SUMS,
    Batch,
    Cell,
    Run,
    Series,
    Tally,
    publishable,
)
from service.ledger.grains import DAY, GRAINS, HOUR, floor
from service.ledger.reading import cell_of
from service.telemetry.metrics import Metrics

_RUN_UPDATE = schema.runs.update().where(
    schema.runs.c.id == sa.bindparam("run"), schema.runs.c.last_batch < sa.bindparam("number")
)


def write(database: Database, run: Run, batch: Batch) -> None:
    with database.writing(alone=not batch.is_empty) as connection:
        # A newer replica may have upgraded the database since this one started.
        schema.stated_format(connection)
        if not _claim(connection, run, batch.number):
            return
        versions = [{"version": version, "files": files} for version, files in batch.rules.items()]
        _insert(connection, schema.rules, versions)
        _add_counts(connection, batch.counts)
        others = {cell: sums for cell, sums in batch.sums.items() if not cell.is_sensitive}
        _add_sums(connection, schema.published_sums, others)
        _hold(connection, batch)
        for day in batch.days_to_publish:
            _publish(connection, day)


def retention_cutoff(days: int) -> int:
    return floor(time.time(), DAY) - days * DAY


def prune(database: Database, cutoff: int) -> bool:
    """Delete one day before `cutoff`, so that no transaction is long. True if more remain."""
    counts, meta = schema.counts, schema.meta
    with database.writing() as connection:
        schema.stated_format(connection)
        oldest = connection.scalar(
            sa.select(sa.func.min(counts.c.start)).where(counts.c.grain == DAY)
        )
        first = connection.scalar(sa.select(sa.func.min(schema.runs.c.started)))
        if all(time is None or time >= cutoff for time in (oldest, first)):
            return False
        until = cutoff if oldest is None else min(cutoff, oldest + DAY)
        since = sa.func.coalesce(meta.c.deleted_since, first)
        moved = meta.update().values(kept_since=until, deleted_since=since)
        connection.execute(moved.where(meta.c.kept_since < until))
        connection.execute(
            counts.delete().where(counts.c.grain.in_(GRAINS), counts.c.start < until)
        )
        for table in (schema.reserved_sums, schema.held_sums, schema.published_sums):
            connection.execute(table.delete().where(table.c.start < until))
        connection.execute(schema.runs.delete().where(schema.runs.c.seen < until))
    return bool(until < cutoff)


def series_id(labels: Series) -> int:
    """A hash, so that replicas agree on it without asking the database."""
    return int.from_bytes(hashlib.sha256(json.dumps(labels).encode()).digest()[:8]) >> 1


def _claim(connection: sa.Connection, run: Run, number: int) -> bool:
    """False if this batch was committed before, and only the answer was lost."""
    row = asdict(run) | {"last_batch": number}
    if connection.execute(_RUN_UPDATE, row | {"run": run.id, "number": number}).rowcount:
        return True
    if connection.scalar(sa.select(schema.runs.c.id).where(schema.runs.c.id == run.id)):
        return False
    connection.execute(schema.runs.insert(), row)
    return True


def _add_counts(connection: sa.Connection, counts: Mapping[tuple[int, Series], Tally]) -> None:
    ids = {labels: series_id(labels) for labels in {labels for _, labels in counts}}
    _insert(connection, schema.series, [each._asdict() | {"id": ids[each]} for each in ids])
    by_grain: dict[tuple[int, int, int], Tally] = defaultdict(Counter)
    for (minute, labels), tally in counts.items():
        for grain in GRAINS:
            by_grain[grain, floor(minute, grain), ids[labels]].update(tally)
    rows = [
        {"grain": grain, "start": start, "series": series} | {name: tally[name] for name in COUNTS}
        for (grain, start, series), tally in by_grain.items()
    ]
    _insert(connection, schema.counts, rows, adding=COUNTS)


def _add_sums(connection: sa.Connection, table: sa.Table, cells: Mapping[Cell, Tally]) -> None:
    rows = [cell._asdict() | {name: sums[name] for name in SUMS} for cell, sums in cells.items()]
    _insert(connection, table, rows, adding=SUMS)


def _hold(connection: sa.Connection, batch: Batch) -> None:
    """Sensitive samples fill their group's reserve first."""
    held = {cell: sums.copy() for cell, sums in batch.sums.items() if cell.is_sensitive}
    reserves = dict(batch.reserves)
    for day in {cell.start for cell in reserves}:
        for cell, sums in _of_day(connection, schema.reserved_sums, day).items():
            if sums["n"] >= SMALLEST_LOT and cell in reserves:
                held.setdefault(cell, Counter()).update(reserves.pop(cell))
    _add_sums(connection, schema.reserved_sums, reserves)
    _add_sums(connection, schema.held_sums, held)


def _publish(connection: sa.Connection, day: int) -> None:
    sources = (schema.held_sums, schema.reserved_sums)
    held, reserves = (_of_day(connection, table, day) for table in sources)
    tables: dict[Cell, Tally] = defaultdict(Counter)
    for cell, sums in (*held.items(), *reserves.items()):
        tables[cell._replace(group="")][cell.group] += sums["n"]
    whole, without_reserve = set(), set()
    for table, sizes in tables.items():
        groups, cover = publishable(sizes)
        whole |= {table._replace(group=group) for group in groups}
        if cover and held.get(cell := table._replace(group=cover), Counter())["n"] >= SMALLEST_LOT:
            without_reserve.add(cell)
    moves = zip(sources, (held, reserves), (whole | without_reserve, whole), strict=True)
    for source, cells, due in moves:
        if lots := {cell: sums for cell, sums in cells.items() if cell in due}:
            _add_sums(connection, schema.published_sums, lots)
            is_lot = (source.c[label] == sa.bindparam(label) for label in Cell._fields)
            connection.execute(source.delete().where(*is_lot), [cell._asdict() for cell in lots])


def _of_day(connection: sa.Connection, table: sa.Table, day: int) -> dict[Cell, Tally]:
    rows = connection.execute(table.select().where(table.c.start == day)).mappings()
    return dict(map(cell_of, rows))


def _insert(
    connection: sa.Connection,
    table: sa.Table,
    rows: list[dict[str, Any]],
    adding: tuple[str, ...] = (),
) -> None:
    if rows:
        connection.execute(_upsert(connection.dialect.name, table, adding), rows)


@cache
def _upsert(dialect: str, table: sa.Table, adding: Iterable[str]) -> sa.Executable:
    """Where the key is taken, add to the named columns and leave the others."""
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(table)
    if not adding:
        return cast(sa.Executable, insert.on_conflict_do_nothing())
    sums = {name: table.c[name] + insert.excluded[name] for name in adding}
    return cast(
        sa.Executable,
        insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=sums),
    )


_TICK_SECONDS = 0.5
_STOP_SECONDS = 4
_SECONDS_BETWEEN_LOTS = 10
_SECONDS_BETWEEN_LOOKS = 10
_SECONDS_BETWEEN_COMPLAINTS = 60
_HUNG_SECONDS = 15
_SHORTEST_OUTAGE_SECONDS = 4
_MOST_OUTAGES = 20

log = logging.getLogger(__name__)


class Source(Protocol):
    """Where the counts wait."""

    is_failing: bool
    why_off: str

    @property
    def has_groups(self) -> bool: ...

    def take(self) -> tuple[Run, Batch]: ...

    def delivered(self) -> None: ...

    def turn_off(self, why: str, unsent: Batch | None) -> None: ...


class Courier:
    def __init__(self, recorder: Source, settings: Settings, metrics: Metrics) -> None:
        self._recorder = recorder
        self._retention_days = settings.retention_days
        self._database = Database(settings.ledger, writes=True)
        self._backlog = Backlog(settings, metrics)
        self._thread = threading.Thread(target=self._work, name="ledger", daemon=True)
        self._stopping = threading.Event()
        self._taking = threading.Lock()
        self._is_dismissed = False
        self._has_signed_off = False
        self._is_prepared = False
        self._unsent: tuple[Run, Batch] | None = None
        self._days_with_held: set[int] = set()
        self._published = time.monotonic()
        self._written: float | None = None
        self._complained: float | None = None
        self._next_pruning = 0.0
        self._next_look = 0.0
        self._in_touch = time.time()
        self._outages: deque[tuple[float, float]] = deque(maxlen=_MOST_OUTAGES)
        metrics.ledger_up.set_function(self._is_up)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Deliver the rest, or leave it in the backlog. The thread may hang in the database."""
        self._stopping.set()
        self._thread.join(_STOP_SECONDS)
        with self._taking:
            # If the thread went on to send a later number, the database would refuse these.
            self._is_dismissed = True
            unsent, last = self._unsent, self._take(is_last=True)
        if not self._recorder.why_off and not (self._has_signed_off and last[1].is_empty):
            self._backlog.save([unsent, last] if unsent else [last], self._in_touch)

    def _work(self) -> None:
        try:
            self._backlog.check()
            while not self._stopping.is_set():
                started = time.monotonic()
                self._try(is_last=False)
                self._stopping.wait(max(0.05, started + _TICK_SECONDS - time.monotonic()))
            deadline = time.monotonic() + _STOP_SECONDS - 1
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
        if self._recorder.has_groups:
            # A batch that fails is kept apart, and half a second of groups may be one person's.
            with self._database.writing(alone=False):
                pass
        with self._taking:
            if self._is_dismissed:
                return
            run, batch = self._take(is_last)
            # An idle replica shows that it is alive on every other tick.
            if not batch.is_empty or is_last or not self._written or batch.number % 2:
                self._unsent = run, batch
        if self._unsent:
            self._send(run, batch)
        if is_last:
            self._has_signed_off = True
        elif not self._stopping.is_set():
            self._deliver_backlog()
            self._prune()

    def _take(self, is_last: bool) -> tuple[Run, Batch]:
        run, batch = self._recorder.take()
        batch.days_to_publish = self._days_due(batch, is_last)
        return replace(run, has_stopped=is_last, outages=list(self._outages)), batch

    def _deliver_backlog(self) -> None:
        """One file a tick, so that our own counts keep flowing."""
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            if self._backlog.deliver_one(partial(write, self._database)):
                self._next_look = 0

    def _prune(self) -> None:
        if not self._retention_days or time.monotonic() < self._next_pruning:
            return
        try:
            has_more = prune(self._database, retention_cutoff(self._retention_days))
        except LedgerError as error:
            if not error.is_denied:
                raise
            has_more = False
            log.info("days past retention_days are left for the ledger's owner to delete")
        self._next_pruning = 0 if has_more else time.monotonic() + HOUR

    def _send(self, run: Run, batch: Batch) -> None:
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
