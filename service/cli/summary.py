"""A ledger report as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from service.cli.common import printable
from service.html.formats import number, percent, words
from service.reports import display
from service.reports.figures import RATES, Json

_MOST_NAMES = 12


def summary(report: Json) -> str:
    return printable("\n".join(_lines(report))) + "\n"


def _lines(report: Json) -> Iterator[str]:
    scope = f"app {report['app']}" if report["app"] else "all apps"
    yield f"{display.period_text(report)}, {scope}"
    modes = ["enforce", "monitor"] if report["monitor"]["replies"] else ["enforce"]
    doubts = report["doubts"]
    yield f"\nDelivered with a doubt: {_estimate(doubts['rate'], doubts['interval'])}"
    yield display.doubts_text(doubts)
    for mode in modes:
        figures = report[mode]
        name = "Neutralization rate" if mode == "enforce" else "Monitor mode would neutralize"
        yield f"\n{name}: {_estimate(figures[RATES[mode]], figures['interval'])}"
        yield f"Checked: {figures['checked']:,} of {figures['replies']:,} replies"
    for title, key in (("Outcome", "outcomes"), ("Edits", "edits"), ("Kept", "kept")):
        rows = ([words(name), *(report[m][key][name] for m in modes)] for name in report[key])
        yield from _table([title, *modes], rows)
    yield f"\nProvider errors, counted apart: {report['provider_errors']:,}"
    yield from _breakdown(report, modes)
    columns = ("app", "mode", "profile", "upstream", "model", "rules", "replies")
    yield from _table(columns, ([each[c] for c in columns] for each in report["versions"]))
    yield from _groups(report)
    yield from (f"\n{line}" for line in display.judge_lines(report))
    yield ""
    for name, key in (("Replicas", "replica"), ("Upstreams", "upstream")):
        names = list(dict.fromkeys(each[key] for each in report[f"{key}s"]))
        more = f" and {len(names) - _MOST_NAMES:,} more; see --json" if names[_MOST_NAMES:] else ""
        yield f"{name}: {', '.join(names[:_MOST_NAMES]) or 'none'}{more}"
    yield f"Detectors: {display.detectors(report)}"
    yield "Gaps:" if report["gaps"] else "Gaps: none"
    for gap in report["gaps"]:
        replica = f" [{gap['replica']}]" if gap["replica"] else ""
        yield f"  {display.when(gap['from'])}  {display.gap_text(gap)}{replica}"


def _breakdown(report: Json, modes: list[str]) -> Iterator[str]:
    by, rows = report["by"], report["rows"]
    if rows and "outcomes" not in rows[0]:
        yield from _table([*by, *modes], ([row[key] for key in (*by, *modes)] for row in rows))
        return
    columns = [column for mode in modes for column in ("replies", "checked", words(RATES[mode]))]
    columns.append("with a doubt")

    def cells(row: Json) -> Iterator[object]:
        yield from (row[name] for name in by)
        for mode in modes:
            yield from (row[mode]["replies"], row[mode]["checked"])
            yield _estimate(row[mode][RATES[mode]], row[mode]["interval"])
        doubts = row["doubts"]
        is_partial = doubts["of"] and doubts["uncounted"]
        yield f"at least {doubts['replies']:,}" if is_partial else doubts["replies"]

    yield from _table([*by, *columns], (list(cells(row)) for row in rows))


def _groups(report: Json) -> Iterator[str]:
    comparisons = report["groups"]["comparisons"]
    labels = ("dimension", "app", "mode", "label_source")
    rows = (
        [*(each[label] for label in labels), *map(words, each["verdicts"].values())]
        for each in comparisons
    )
    yield from _table([*map(words, labels), "as written", "as delivered"], rows)
    yield from (f"Disparity: {finding}" for finding in display.disparities(report))
    for comparison in comparisons if report["by"] == ["group"] else ():
        for measure, points in display.group_charts(comparison):
            what = f"{display.MEASURES[measure['measure']]}, {display.STAGES[measure['stage']]}"
            is_length = measure["measure"] == "length"
            yield from _table(
                [comparison["app"], "n", f"{what}: {words(measure['verdict'])}"],
                (
                    [p.label, p.n or "", p.note or _estimate(p.value, p.interval, is_length)]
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
    lines = [[name.capitalize() for name in columns]]
    lines += [list(map(_cell, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield ""
    for line in lines:
        cells = zip(line, widths, is_count, strict=True)
        yield "  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip()
