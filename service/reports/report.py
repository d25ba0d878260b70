"""Put a report together. Every format shows this one document."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from guard.files import suggestion
from service.config.groups import Group
from service.exchange.errors import bad_request
from service.exchange.record import EXEMPTIONS
from service.ledger.entries import COUNTS, MAIN_COUNTS, Series, Tally
from service.ledger.grains import MINUTE, floor
from service.ledger.reading import Labels, Reader
from service.reports.figures import Json, figures, replies_in
from service.reports.groups import group_figures
from service.reports.query import Query
from service.reports.uptime import uptime

FORMAT = 1
_MOST_ROWS = 20_000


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
    period = query.period
    counts = reader.counts((period.start, period.end), Series._fields, COUNTS)
    series = [(Series(*labels), tally) for _, labels, tally in counts]
    total: Tally = sum((tally for _, tally in series), Counter())
    runs = reader.runs(period.start, period.end)
    return {
        "format": FORMAT,
        "from": period.text(period.start),
        "to": period.text(period.end),
        "timezone": str(period.zone),
        "generated": period.text(period.now),
        "is_complete": period.end <= period.now,
        "app": query.app,
        **figures((labels.mode, tally) for labels, tally in series),
        "exemptions": {reason: total[reason] for reason in EXEMPTIONS},
        "supplied_terms": total["supplied_terms"],
        "samples_dropped": total["samples_dropped"],
        "versions": _versions(series),
        **uptime(runs, period, reader.kept_since, reader.first_start()),
        "groups": group_figures(reader, period, known_groups),
        "by": list(query.by),
        "rows": list(rows(reader, query)) if query.by and query.part != "group" else [],
    }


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
    """Under which rules, profile and model each app's replies were made."""
    replies: Counter[Series] = Counter()
    for labels, tally in series:
        replies[labels._replace(route="")] += replies_in(tally)
    return [
        {name: value for name, value in labels._asdict().items() if name != "route"}
        | {"categories": labels.categories.split(), "replies": count}
        for labels, count in sorted((+replies).items())
    ]
