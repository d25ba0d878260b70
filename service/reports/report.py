"""Put a report together from the ledger. Every route, command and format shows this document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from guard.files import suggestion
from service.config.apps import DEFAULT_APP
from service.config.groups import EVERYONE, Group, Groups
from service.config.settings import Settings
from service.exchange.errors import RequestError, bad_request
from service.exchange.record import EXEMPTIONS
from service.ledger.database import Database
from service.ledger.entries import COUNTS, MAIN_COUNTS, UNRECORDED, Cell, Run, Series, Tally
from service.ledger.grains import DAY, HOUR, MINUTE, floor
from service.ledger.reading import Labels, Reader
from service.reports import findings
from service.reports.changes import changes
from service.reports.figures import Json, figures, leaks_by_day, replies_in
from service.reports.groups import group_figures
from service.reports.query import Period, Query
from service.shadow.reader import false_flag_rate

SILENT_SECONDS = 4
"""A replica writes every second. Silent for this long, it has died or lost the database."""


class Gap(NamedTuple):
    start: float
    end: float
    kind: str
    replica: str | None = None
    lost: int | None = None


def states(runs: Sequence[Run], now: float) -> list[str]:
    """`running`, `stopped` or `unclean`, for each of the runs."""
    last_start = {run.replica: run.started for run in runs}

    def state(run: Run) -> str:
        if run.has_stopped:
            return "stopped"
        is_replaced = last_start[run.replica] > run.seen + 0.5
        return "unclean" if is_replaced or now - run.seen > SILENT_SECONDS else "running"

    return list(map(state, runs))


def uptime(runs: Sequence[Run], period: Period, kept_since: int, first: float | None) -> Json:
    """`runs` are in the order of their starts, and `first` is the earliest on record."""
    stated = list(zip(runs, states(runs, period.now), strict=True))
    ours = [(run, state) for run, state in stated if _end(run, state, period) >= period.start]
    upstreams = {(name, url or "") for run, _ in ours for name, url in run.upstreams.items()}
    gaps = [*_gaps(ours, period, kept_since, first), *_unclean_stops(stated, period)]
    return {
        "replicas": [
            {
                "replica": run.replica,
                "release": run.release,
                "from": period.text(run.started),
                "to": None if state == "running" else period.text(run.seen),
                "state": state,
                "sample_rate": run.sample_rate,
                "reader": run.reader,
            }
            for run, state in ours
        ],
        "upstreams": [{"upstream": name, "url": url or None} for name, url in sorted(upstreams)],
        "gaps": [
            {
                "kind": gap.kind,
                "from": period.text(gap.start),
                "to": period.text(gap.end),
                "seconds": round(gap.end - gap.start),
                "replica": gap.replica,
                "lost": gap.lost,
            }
            for gap in sorted(gaps, key=lambda gap: gap[:3])
        ],
    }


def _end(run: Run, state: str, period: Period) -> float:
    return period.now if state == "running" else run.seen


def _gaps(
    runs: list[tuple[Run, str]], period: Period, kept_since: int, first: float | None
) -> Iterator[Gap]:
    covered, end = float(period.start), min(period.end, period.now)
    for kind, until in (("before_records", first or end), ("deleted", kept_since)):
        if min(until, end) - covered >= 1:
            yield Gap(covered, min(until, end), kind)
            covered = min(until, end)
    for run, state in runs:
        if run.started - covered >= 1:
            yield Gap(covered, run.started, "no_replica")
        covered = max(covered, _end(run, state, period))
        if run.lost_from and run.lost_to and run.lost_from < end and run.lost_to >= period.start:
            yield Gap(run.lost_from, run.lost_to, "counts_lost", run.replica, run.lost)
    if end - covered >= 1:
        yield Gap(covered, end, "no_replica")


def _unclean_stops(runs: list[tuple[Run, str]], period: Period) -> Iterator[Gap]:
    """A second each, unless others lost the database then: it may have served until they had it."""
    outages = [outage for run, _ in runs for outage in run.outages]
    for run in (run for run, state in runs if state == "unclean"):
        ends = (end for start, end in outages if start - SILENT_SECONDS <= run.seen < end)
        end = max([run.seen + 1, *ends])
        if run.seen < period.end and end > period.start:
            yield Gap(run.seen, end, "unclean_stop", run.replica)


FORMAT = 1
_MOST_ROWS = 20_000
_TREND_STEPS = ((2 * HOUR, "minute"), (4 * DAY, "hour"), (100 * DAY, "day"), (750 * DAY, "week"))
_FOR_PAGES = ("trend", "step", "apps")


def fitted(reader: Reader, query: Query) -> Query:
    """A period that is open at its start begins with the records."""
    period = query.period
    if period.start > 0:
        return query
    first = floor(reader.first_start() or period.now, MINUTE)
    return replace(query, period=replace(period, start=first)) if first < period.end else query


def check_app(reader: Reader, app: str | None, configured: Sequence[str]) -> None:
    """A misspelt name would otherwise read as an app that had no traffic."""
    if app and app not in (known := [*configured, *reader.apps()]):
        raise bad_request(f"app: the ledger has none of that name{suggestion(app, known)}")


def report(reader: Reader, query: Query, known_groups: Sequence[Group]) -> Json:
    """With a `trend`, in the `step` that suits the period."""
    period = query.period
    length = min(period.end, period.now) - period.start
    step = next((step for longest, step in _TREND_STEPS if length <= longest), "quarter")
    trend = list(rows(reader, replace(query, by=(step,))))
    counts = reader.counts((period.start, period.end), Series._fields, COUNTS)
    series = [(Series(*labels), tally) for _, labels, tally in counts]
    total: Tally = sum((tally for _, tally in series), Counter())
    runs = reader.runs(period.start, period.end)
    low, high = period.utc_days()
    live = reader.live_sums(max(low, reader.kept_since), high)
    by_mode = [(labels.mode, tally) for labels, tally in series]
    whole = figures([*by_mode, *_earlier_leaks(live, [labels for labels, _ in series])])
    running = uptime(runs, period, reader.kept_since, reader.first_start())
    document = {
        "format": FORMAT,
        "from": period.text(period.start),
        "to": period.text(period.end),
        "timezone": str(period.zone),
        "generated": period.text(period.now),
        "is_complete": period.end <= period.now,
        "app": query.app,
        **{key: whole[key] for key in ("leak_rate", "leak_interval")},
        "false_flag_rate": false_flag_rate(each["reader"] for each in running["replicas"]),
        **whole,
        "changes": changes(trend),
        "exemptions": {reason: total[reason] for reason in EXEMPTIONS},
        "supplied_terms": total["supplied_terms"],
        "samples_dropped": total["samples_dropped"],
        "versions": _versions(series),
        **running,
        "groups": group_figures(reader, query, live, known_groups),
        "by": list(query.by),
        "rows": list(rows(reader, query)) if query.by and query.part != "group" else [],
    }
    return document | {"summary": findings.summary(document), "trend": trend, "step": step}


def _earlier_leaks(live: dict[Cell, Tally], series: list[Series]) -> Iterator[tuple[str, Tally]]:
    """From the samples that an earlier release took, where it served any of the period."""
    forbidden: dict[tuple[str, str], set[str]] = defaultdict(set)
    for labels in (labels for labels in series if labels.prompt == UNRECORDED):
        forbidden[labels.app, labels.mode].update(labels.categories.split())
    for cell, sums in live.items():
        is_earlier = (cell.source, cell.dimension, cell.model) == ("live", EVERYONE[0], UNRECORDED)
        if is_earlier and (cell.app, cell.mode) in forbidden:
            yield cell.mode, leaks_by_day(sums, forbidden[cell.app, cell.mode])


def rows(reader: Reader, query: Query) -> Iterator[Json]:
    period, step, labels = query.period, query.step, query.labels
    edges = period.edges(step) if step else [period.start, period.end]
    found: dict[tuple[int, Labels], list[tuple[str, Tally]]] = defaultdict(list)
    # A step without traffic is a row too, unless it would be one for every label.
    for at in range(len(edges) - 1) if not labels else ():
        found[at, ()] = []
    for at, values, tally in reader.counts(edges, [*labels, "mode"], MAIN_COUNTS):
        found[at, values[:-1]].append((values[-1], tally))
    if len(found) > _MOST_ROWS:
        raise bad_request(f"by: that makes more than {_MOST_ROWS:,} rows; ask for fewer")
    times = list(map(period.text, edges))
    for (at, values), tallies in found.items():
        row: Json = {"from": times[at], "to": times[at + 1]}
        row |= {step: period.step_name(edges[at], step)} if step else {}
        row |= dict(zip(labels, values, strict=True))
        yield from _split(row, figures(tallies), query.part)


def _split(row: Json, whole: Json, part: str | None) -> Iterator[Json]:
    if not part:
        yield row | whole
        return
    key = "outcomes" if part == "outcome" else "edits"
    for name in whole[key]:
        yield row | {part: name} | {mode: whole[mode][key][name] for mode in ("enforce", "monitor")}


def _versions(series: list[tuple[Series, Tally]]) -> list[Json]:
    """Under which rules, profile, model and prompt each app's replies were made."""
    replies: Counter[Series] = Counter()
    for labels, tally in series:
        replies[labels._replace(route="")] += replies_in(tally)
    return [
        {name: value for name, value in labels._asdict().items() if name != "route"}
        | {"categories": labels.categories.split(), "replies": count}
        for labels, count in sorted((+replies).items())
    ]


class Library:
    """Its methods block, and raise LedgerError or RequestError."""

    def __init__(self, settings: Settings) -> None:
        self._database = Database(settings.ledger, writes=False)
        self._groups = Groups(settings.dimensions).all
        self._apps = [DEFAULT_APP, *settings.apps]
        self._operator: Json = {
            "issuer": settings.issuer,
            "statement": settings.statement,
            "audits": [],
        }

    def report(self, query: Query) -> Json:
        whole = self.report_with_trend(query)
        return {key: value for key, value in whole.items() if key not in _FOR_PAGES}

    def report_with_trend(self, query: Query) -> Json:
        """With what a page adds: the `trend`, its `step`, and all the `apps`."""
        with self._reading(query) as (reader, query):
            return report(reader, query, self._groups) | self._operator | {"apps": reader.apps()}

    def rules(self, version: str) -> Json:
        version = version.strip().lower()
        with self._database.reading() as connection:
            files = Reader(connection).rules(version) if version.isalnum() else None
        if files is None:
            raise RequestError(404, "unknown_rules", "the ledger has no rules of that version")
        return {"format": FORMAT, "version": version, "files": files}

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reading(self, query: Query) -> Iterator[tuple[Reader, Query]]:
        with self._database.reading() as connection:
            reader = Reader(connection, query.app)
            check_app(reader, query.app, self._apps)
            yield reader, fitted(reader, query)
