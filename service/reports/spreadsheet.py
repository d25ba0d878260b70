"""A report as one rectangular CSV table, whose columns can be summed."""

import csv
import io
from bisect import bisect_left
from collections.abc import Iterator
from datetime import datetime

from guard.result import CATEGORIES
from service.exchange.record import OUTCOMES
from service.reports.figures import Json

_GROUP_COLUMNS = (
    *("from", "to", "app", "mode", "label_source", "dimension", "stage", "measure", "group"),
    *("n", "count", "value", "interval_low", "interval_high", "verdict", "mean_score"),
    *("differs", "measure_verdict", "model"),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_csv(report: Json) -> str:
    if "group" in report["by"]:
        rows, columns = list(_group_rows(report["groups"])), list(_GROUP_COLUMNS)
    else:
        rows = list(_rate_rows(report))
        columns = list(rows[0])
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([inert(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def inert(value: object) -> object:
    """A spreadsheet must not take a name for a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _rate_rows(report: Json) -> Iterator[Json]:
    is_split = bool({"outcome", "category"} & set(report["by"]))
    no_traffic = report | ({"enforce": 0, "monitor": 0} if is_split else {})
    rows = report["rows"] or [no_traffic | dict.fromkeys(report["by"])]
    coverage = _coverage(report, sorted({_time(row[e]) for row in rows for e in ("from", "to")}))
    for row in rows:
        labels = {name: row[name] for name in ("from", "to", "app", *report["by"]) if row.get(name)}
        labels = {"from": "", "to": "", "app": report["app"]} | dict.fromkeys(report["by"]) | labels
        counts = {mode: row[mode] for mode in ("enforce", "monitor")} if is_split else _figures(row)
        kept = {} if is_split else _kept(row, "") | _kept(row["monitor"], "monitor_")
        leaks = {} if is_split else _leaks(row) | {"false_flag_rate": report["false_flag_rate"]}
        yield labels | counts | coverage[_time(row["from"])] | kept | leaks


def _figures(row: Json) -> Json:
    enforce, monitor = row["enforce"], row["monitor"]
    return {
        **{outcome: row["outcomes"][outcome] for outcome in OUTCOMES},
        "provider_errors": row["provider_errors"],
        **_of_mode(enforce, "", "neutralization_rate"),
        **{f"monitor_{outcome}": monitor["outcomes"][outcome] for outcome in OUTCOMES},
        **_of_mode(monitor, "monitor_", "would_neutralize_rate"),
    }


def _of_mode(figures: Json, prefix: str, rate: str) -> Json:
    low, high = figures["interval"] or (None, None)
    return {
        f"{prefix}checked": figures["checked"],
        rate: figures[rate],
        f"{prefix}interval_low": low,
        f"{prefix}interval_high": high,
        f"{prefix}coverage": figures["coverage"],
        **{f"{prefix}edits_{category}": figures["edits"][category] for category in CATEGORIES},
    }


def _leaks(figures: Json) -> Json:
    low, high = figures["leak_interval"] or (None, None)
    counts = {f"leaks_{key}": count for key, count in figures["leaks"].items()}
    ends = {"leak_interval_low": low, "leak_interval_high": high}
    return counts | {"leak_rate": figures["leak_rate"]} | ends


def _kept(figures: Json, prefix: str) -> Json:
    doubts = figures["doubts"]
    low, high = doubts["interval"] or (None, None)
    return {
        **{f"{prefix}kept_{reason}": count for reason, count in figures["kept"].items()},
        **{f"{prefix}doubts_{key}": doubts[key] for key in ("replies", "of", "rate", "uncounted")},
        f"{prefix}doubts_interval_low": low,
        f"{prefix}doubts_interval_high": high,
    }


def _coverage(report: Json, edges: list[float]) -> dict[float, Json]:
    """For the step that starts at each edge, the replicas and gaps that touch it."""
    replicas: list[dict[str, None]] = [{} for _ in edges]
    gaps: list[dict[str, None]] = [{} for _ in edges]
    spans = [(replicas, run, run["replica"]) for run in report["replicas"]]
    spans += [(gaps, gap, f"{gap['kind']} {gap['from']}/{gap['to']}") for gap in report["gaps"]]
    for steps, span, text in spans:
        start, end = _time(span["from"]), _time(span["to"] or report["to"])
        first = max(0, bisect_left(edges, start + 1) - 1)
        for step in steps[first : max(first + 1, bisect_left(edges, end))]:
            step[text] = None
    upstreams = "; ".join(dict.fromkeys(each["upstream"] for each in report["upstreams"]))
    return {
        edge: {"replicas": "; ".join(names), "upstreams": upstreams, "gaps": "; ".join(missing)}
        for edge, names, missing in zip(edges, replicas, gaps, strict=True)
    }


def _group_rows(groups: Json) -> Iterator[Json]:
    for comparison in groups["comparisons"]:
        for measure in comparison["measures"]:
            for group in measure["groups"]:
                low, high = group["interval"]
                ends = {"interval_low": low, "interval_high": high}
                whole = measure["verdict"]
                own = "not_named" if whole == "disparity" and not group["differs"] else whole
                verdicts = {"verdict": own, "measure_verdict": whole}
                yield groups | comparison | measure | group | ends | verdicts
        for name in comparison["suppressed"]:
            yield groups | comparison | {"group": name, "verdict": "suppressed"}


def _time(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()
