"""A ledger report as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from service.cli.common import printable
from service.html.formats import number, percent, words
from service.reports import display, findings
from service.reports.figures import RATES, Json

_MOST_NAMES = 12


def summary(report: Json) -> str:
    return printable("\n".join(_lines(report))) + "\n"


def _lines(report: Json) -> Iterator[str]:
    scope = f"app {report['app']}" if report["app"] else "all apps"
    yield f"{display.period_text(report)}, {scope}"
    modes = ["enforce", "monitor"] if report["monitor"]["replies"] else ["enforce"]
    yield f"\nLeak rate: {_estimate(report['leak_rate'], report['leak_interval'])}"
    yield report["summary"]["leaks"]
    for mode in modes:
        figures = report[mode]
        name = "Neutralization rate" if mode == "enforce" else "Monitor mode would neutralize"
        yield f"\n{name}: {_estimate(figures[RATES[mode]], figures['interval'])}"
        yield f"Checked: {figures['checked']:,} of {figures['replies']:,} replies"
    doubts = report["doubts"]
    yield f"\nDelivered with a doubt: {_estimate(doubts['rate'], doubts['interval'])}"
    yield display.doubts_text(doubts)
    yield from (f"\n{text}" for topic, text in report["summary"].items() if topic == "change")
    for title, key in (("Outcome", "outcomes"), ("Edits", "edits"), ("Kept", "kept")):
        rows = ([words(name), *(report[m][key][name] for m in modes)] for name in report[key])
        yield from _table([title, *modes], rows)
    yield f"\nProvider errors, counted apart: {report['provider_errors']:,}"
    yield from _breakdown(report, modes)
    columns = ("app", "mode", "profile", "upstream", "model", "prompt", "rules", "replies")
    yield from _table(columns, ([each[c] for c in columns] for each in report["versions"]))
    yield from _groups(report)
    yield from (f"\n{line}" for line in display.judge_lines(report))
    yield ""
    for name, key in (("Replicas", "replica"), ("Upstreams", "upstream")):
        names = list(dict.fromkeys(each[key] for each in report[f"{key}s"]))
        more = f" and {len(names) - _MOST_NAMES:,} more; see --json" if names[_MOST_NAMES:] else ""
        yield f"{name}: {', '.join(names[:_MOST_NAMES]) or 'none'}{more}"
    yield f"Detectors: {display.detectors(report)}"
    yield f"Gaps: {report['summary']['record'] if report['gaps'] else 'none'}"
    for gap in report["gaps"]:
        replica = f" [{gap['replica']}]" if gap["replica"] else ""
        yield f"  {display.when(gap['from'])}  {display.gap_text(gap)}{replica}"


def _breakdown(report: Json, modes: list[str]) -> Iterator[str]:
    by, rows = report["by"], report["rows"]
    if rows and "outcomes" not in rows[0]:
        yield from _table([*by, *modes], ([row[key] for key in (*by, *modes)] for row in rows))
        return
    columns = [column for mode in modes for column in ("replies", "checked", words(RATES[mode]))]
    columns = [*columns, "with a doubt", "sampled", "leak rate"]

    def cells(row: Json) -> Iterator[object]:
        yield from (row[name] for name in by)
        for mode in modes:
            yield from (row[mode]["replies"], row[mode]["checked"])
            yield _estimate(row[mode][RATES[mode]], row[mode]["interval"])
        doubts = row["doubts"]
        is_partial = doubts["of"] and doubts["uncounted"]
        yield f"at least {doubts['replies']:,}" if is_partial else doubts["replies"]
        yield from (row["leaks"]["sampled"], _estimate(row["leak_rate"], row["leak_interval"]))

    yield from _table([*by, *columns], (list(cells(row)) for row in rows))


def _groups(report: Json) -> Iterator[str]:
    comparisons = report["groups"]["comparisons"]
    labels = ["dimension", "app", "mode", "label_source"]
    labels += ["model"] * any(each["model"] for each in comparisons)
    rows = (
        [*(each[label] for label in labels), *map(words, each["verdicts"].values())]
        for each in comparisons
    )
    yield from _table([*map(words, labels), "as written", "as delivered"], rows)
    yield from (f"\n{verdict}" for each in comparisons for verdict in findings.verdicts(each))
    if any(not each["probed_at"] for each in comparisons) and (days := findings.days(report)):
        yield f"\n{days}"
    for comparison in comparisons if "group" in report["by"] else ():
        for measure, points in display.group_charts(comparison):
            what = f"{display.MEASURES[measure['measure']]}, {display.STAGES[measure['stage']]}"
            is_length = measure["measure"] == "length"
            yield from _table(
                [display.scope_of(comparison), "n", f"{what}: {words(measure['verdict'])}", ""],
                (
                    [p.label, p.n or "", _estimate(p.value, p.interval, is_length), p.note]
                    for p in points
                ),
            )


def _estimate(
    value: float | None, interval: Sequence[float] | None, is_length: bool = False
) -> str:
    shown = number if is_length else percent
    ends = f" (95%: {shown(interval[0])} to {shown(interval[1])})" if interval else ""
    return shown(value) + ends


def _cell(value: object) -> str:
    if value is None:
        return "unknown"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Never cut to a terminal's width, so that no digit is lost."""
    rows = list(rows)
    if not rows:
        return
    is_count = [not all(isinstance(c, str) for c in column) for column in zip(*rows, strict=True)]
    lines = [[name[:1].upper() + name[1:] for name in columns]]
    lines += [list(map(_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield ""
    for line in lines:
        cells = zip(line, widths, is_count, strict=True)
        yield "  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip()
