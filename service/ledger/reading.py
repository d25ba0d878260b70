"""The queries behind a report."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import pairwise
from operator import eq
from typing import Any

import sqlalchemy as sa

from service.ledger import schema
from service.ledger.entries import SUMS, UNRECORDED, Cell, Run, Tally
from service.ledger.grains import Tile, tiles

Labels = tuple[str, ...]


class Reader:
    """Reads one snapshot, for one app or for all."""

    def __init__(self, connection: sa.Connection, app: str | None = None) -> None:
        self._connection = connection
        self._app = app
        self.kept_since: int = connection.scalar(sa.select(schema.meta.c.kept_since)) or 0
        self._missing = schema.columns_missing_in(schema.stated_format(connection))
        self._sums = [name for name in SUMS if name not in self._missing]

    def counts(
        self, edges: Sequence[int], labels: Sequence[str], names: Sequence[str]
    ) -> Iterator[tuple[int, Labels, Tally]]:
        """The named counts by `labels`, for each step between two of the `edges`."""
        steps = enumerate(pairwise(max(edge, self.kept_since) for edge in edges))
        rows = [(step, *tile) for step, (low, high) in steps for tile in tiles(low, high)]
        if not rows:
            return
        names = [name for name in names if name not in self._missing]
        counts, series, tile = schema.counts, schema.series, _as_table(rows)
        is_in_tile = sa.and_(
            counts.c.grain == tile.c.grain,
            counts.c.start >= tile.c.low,
            counts.c.start < tile.c.high,
        )
        keys = (tile.c.step, tile.c.sign, *(self._label(series, label) for label in labels))
        query = (
            sa.select(*keys, *(sa.func.sum(counts.c[name]) for name in names))
            .select_from(tile.join(counts, is_in_tile).join(series, series.c.id == counts.c.series))
            .where(*self._is_ours(series))
            .group_by(*_stored(keys))
        )
        tallies: dict[tuple[int, Labels], Tally] = {}
        for step, sign, *rest in self._connection.execute(query).all():
            tally = tallies.setdefault((step, tuple(rest[: len(labels)])), Counter())
            for name, value in zip(names, rest[len(labels) :], strict=True):
                tally[name] += sign * int(value)
        yield from ((*key, tally) for key, tally in sorted(tallies.items()) if +tally)

    def live_sums(self, low: int, high: int) -> dict[Cell, Tally]:
        """The published sums of these days, the judge's too. Each cell's `start` is `low`."""
        table = schema.published_sums
        labels = self._cell_labels(table)
        query = sa.select(*labels, *(sa.func.sum(table.c[name]).label(name) for name in self._sums))
        query = query.where(table.c.source != "probe", *self._within(table, low, high))
        rows = self._connection.execute(query.group_by(*_stored(labels))).mappings()
        return dict(cell_of({"start": low, **row}) for row in rows)

    def probe_sums(self, low: int, high: int, *, by_model: bool) -> dict[Cell, Tally]:
        """Only the last run of each app, or model: the same images again are no new evidence."""
        table = schema.published_sums
        is_probe = table.c.source == "probe"
        keys = [table.c.app, *[self._label(table, "model")] * by_model]
        last = sa.select(sa.func.max(table.c.start), *keys)
        last = last.where(is_probe, *self._within(table, low, high)).group_by(*_stored(keys))
        sums = (table.c[name] for name in self._sums)
        cells = sa.select(table.c.start, *self._cell_labels(table), *sums).where(is_probe)
        return dict(
            cell_of(row)
            for start, *values in self._connection.execute(last).all()
            for row in self._connection.execute(
                cells.where(table.c.start == start, *map(eq, keys, values))
            ).mappings()
        )

    def held_sizes(self, low: int, high: int) -> Counter[Cell]:
        """How many samples are held back. No report may show these numbers, or their groups."""
        sizes: Counter[Cell] = Counter()
        for table in (schema.held_sums, schema.reserved_sums):
            labels = self._cell_labels(table)
            query = sa.select(sa.func.sum(table.c.n), *labels).group_by(*_stored(labels))
            query = query.where(table.c.source == "live", *self._within(table, low, high))
            for n, *rest in self._connection.execute(query):
                sizes[Cell(low, *rest)] += int(n)
        return sizes

    def runs(self, low: float, high: float) -> list[Run]:
        """Those of a period, and any that fell silent before it, as they may have served on."""
        runs = schema.runs
        names = [field.name for field in fields(Run) if field.name not in self._missing]
        query = sa.select(*(runs.c[name] for name in names)).order_by(runs.c.started)
        query = query.where((runs.c.seen >= low) | ~runs.c.has_stopped, runs.c.started < high)
        return [Run(**row) for row in self._connection.execute(query).mappings()]

    def first_start(self) -> float | None:
        """Even if retention has deleted it."""
        kept = sa.select(sa.func.min(schema.runs.c.started)).scalar_subquery()
        query = sa.select(sa.func.coalesce(schema.meta.c.deleted_since, kept))
        first: float | None = self._connection.scalar(query)
        return first

    def apps(self) -> list[str]:
        return sorted(self._connection.scalars(sa.select(schema.series.c.app).distinct()))

    def rules(self, version: str) -> list[Any] | None:
        table = schema.rules
        files = self._connection.scalar(sa.select(table.c.files).where(table.c.version == version))
        return None if files is None else list(json.loads(files))

    def _label(self, table: sa.Table, name: str) -> sa.ColumnElement[str]:
        is_missing = name in self._missing and (table, name) != (schema.series, "model")
        return sa.literal(UNRECORDED).label(name) if is_missing else table.c[name]

    def _cell_labels(self, table: sa.Table) -> list[sa.ColumnElement[str]]:
        return [self._label(table, name) for name in Cell._fields[1:]]

    def _is_ours(self, table: sa.Table) -> list[sa.ColumnElement[bool]]:
        return [table.c.app == self._app] if self._app else []

    def _within(self, table: sa.Table, low: int, high: int) -> list[sa.ColumnElement[bool]]:
        return [table.c.start >= low, table.c.start < high, *self._is_ours(table)]


def _stored(columns: Sequence[sa.ColumnElement[Any]]) -> list[sa.ColumnElement[Any]]:
    """PostgreSQL does not group by a constant."""
    return [column for column in columns if not isinstance(column, sa.Label)]


def _as_table(rows: Sequence[tuple[int, ...]]) -> sa.Subquery:
    # Whole numbers of our own making. Thousands of bound parameters would be slow, or too many.
    values = ", ".join(f"({', '.join(map('{:d}'.format, row))})" for row in rows)
    names = ("step", *Tile._fields)
    columns = ", ".join(f"column{at} AS {name}" for at, name in enumerate(names, 1))
    select = sa.text(f"SELECT {columns} FROM (VALUES {values}) AS listed")
    return select.columns(*(sa.column(name, sa.BigInteger) for name in names)).subquery("tile")


def cell_of(row: Mapping[Any, Any]) -> tuple[Cell, Tally]:
    sums = Counter({name: int(row.get(name, 0)) for name in SUMS})
    return Cell(*(row[label] for label in Cell._fields)), sums
