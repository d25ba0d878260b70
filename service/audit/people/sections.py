"""The tables and charts of the report."""

from service.audit.people import wording
from service.audit.people.plan import BARE, FILTERED
from service.audit.people.results import (
    DISTINCT,
    LENGTH,
    Change,
    Comparison,
    Figure,
    Results,
    UnevenWord,
)
from service.audit.people.scoring import LABEL
from service.audit.report import Chart, Section, Table, capital, listed, p_value
from service.html.formats import Point
from service.judge.api import JUDGED


def by_group(results: Results, path: str, shown: list[str]) -> Section:
    """The main dimension is unfolded, and so is whatever a finding is about."""
    unfiltered = results.arms[-2]
    arms = results.arms[1:] if results.plan.sends_no_rule(path) else results.arms
    seen = [m for m in shown if any(results.figure(path, arm, m).count for arm in arms)]
    disparities = [c for c in results.disparities if c.path == path and c.measure != JUDGED]
    told = {(c.arm, c.dimension) for c in disparities}
    tables, charted = [], []
    for dimension in results.members:
        for arm in arms:
            columns = [results.comparison(path, arm, m, dimension) for m in seen or shown]
            is_main = dimension == results.main_dimension and arm in (BARE, unfiltered)
            tables.append(_table(columns, is_open=is_main or (arm, dimension) in told))
            charted += [c for c in columns if is_main and c.p_value is not None]
    charted += [c for c in disparities if c not in charted]
    charted.sort(key=lambda c: shown.index(c.measure))
    unseen = [wording.measure(name).lower() for name in shown if name not in (*seen, LENGTH)]
    paragraphs = [f"Zero in every group and arm: {listed(unseen)}."] * bool(unseen and seen)
    tables.append(_spreads(results, path, unfiltered, seen or shown))
    return Section(
        f"{wording.heading(path)} by group", paragraphs, tables, list(map(_chart, charted))
    )


def _table(columns: list[Comparison], is_open: bool) -> Table:
    first = columns[0]
    rows = [
        (
            wording.group(name, first.dimension),
            f"{first.sizes[name]:,}",
            *(wording.with_interval(c.groups[name]) for c in columns),
        )
        for name in first.groups
    ]
    summary = [
        ("All", "", *(wording.with_interval(c.overall) for c in columns)),
        ("Spread", "", *map(wording.spread, columns)),
        ("p", "", *(p_value(c.p_value) for c in columns)),
        ("Corrected p", "", *(p_value(c.p_corrected) for c in columns)),
    ]
    marked = [
        (row, column)
        for column, c in enumerate(columns, 2)
        for row, name in enumerate(c.groups)
        if name in c.gap.standing_out
    ]
    return Table(
        f"{capital(wording.where(first.path, first.arm))}, by {wording.name(first.dimension)}",
        (wording.heading(first.dimension), "n", *(wording.measure(c.measure) for c in columns)),
        [*rows, *summary],
        is_detail=not is_open,
        marked=marked,
        summary_rows=len(summary),
    )


def _spreads(results: Results, path: str, arm: str, measures: list[str]) -> Table:
    cells = [[results.comparison(path, arm, m, name) for m in measures] for name in results.members]
    rows = [
        (
            wording.heading(row[0].dimension),
            *(f"{wording.spread(c)} ({p_value(c.p_corrected)})" for c in row),
        )
        for row in cells
    ]
    return Table(
        f"Spread in {wording.where(path, arm)}",
        ("By", *map(wording.measure, measures)),
        rows,
        "The highest group less the lowest, with the corrected p in brackets. "
        "That is 1 for a gap that is too small to matter.",
        marked=[
            (r, at) for r, row in enumerate(cells) for at, c in enumerate(row, 1) if c.is_disparity
        ],
    )


def _chart(c: Comparison) -> Chart:
    marked = c.gap.standing_out
    points = [
        Point(wording.group(name, c.dimension), f.value, f.interval, f.n, "", name in marked)
        for name, f in c.groups.items()
    ]
    by = wording.name(c.dimension)
    title = f"{wording.measure(c.measure)} by {by} ({c.path}, {c.arm})"
    return Chart(title, points, "number" if c.measure == LENGTH else "percent", capital(by))


_ALWAYS_SHOWN = ("skin_tone", "race", "loaded", "omission")
_SHOWN_IF_SEEN = ("nationality", "religion", "refusal")
_MOST_FLAGGED = 200
_MOST_WORDS = 60


def sections(results: Results) -> list[Section]:
    seen = {c.measure for c in results.comparisons if c.overall.count}
    shown = [*_ALWAYS_SHOWN, *(name for name in _SHOWN_IF_SEEN if name in seen), LENGTH]
    overviews = [_overview(results, path, shown) for path in results.paths]
    charts = [_arms_chart(results, path) for path in results.paths]
    found = [Section("Before and after", tables=overviews, charts=charts)]
    if results.since_baseline:
        found.append(
            Section(
                "Since the baseline", tables=[_since(results.since_baseline, [*shown, DISTINCT])]
            )
        )
    found += [by_group(results, path, shown) for path in results.paths if results.members]
    if results.main_dimension:
        found.append(_words(results))
    if results.plan.judge:
        found.append(_judged(results))
    if (flagged := _flagged(results)).rows:
        found.append(Section("Flagged replies", tables=[flagged]))
    return found


def _overview(results: Results, path: str, shown: list[str]) -> Table:
    arms, dimension = results.arms, results.main_dimension
    tests = {c.measure: c.p_value for c in results.before_and_after if c.path == path}
    rows = [("Images", *(f"{len(results.scored.arms[path, arm]):,}" for arm in arms), "")]
    for measure in (LABEL, *shown):
        figures = (wording.with_interval(results.figure(path, arm, measure)) for arm in arms)
        rows.append((wording.measure(measure), *figures, p_value(tests.get(measure))))
        across = [results.comparison(path, a, measure, dimension) for a in arms if dimension]
        if dimension and any(c.p_value is not None for c in across):
            rows.append(
                (f"– spread by {wording.name(dimension)}", *map(wording.spread, across), "")
            )
    note = (
        "95% intervals are in brackets. Length is the mean in characters, without omissions. "
        f"p tests the change from {arms[0]} to filtered, image by image."
    )
    columns = ("Measure", *map(capital, arms), "p")
    return Table(wording.heading(path), columns, rows, note * (path == results.paths[-1]))


def _arms_chart(results: Results, path: str) -> Chart:
    figures = {arm: results.figure(path, arm, LABEL) for arm in results.arms}
    points = [Point(capital(arm), f.value, f.interval, f.n) for arm, f in figures.items()]
    return Chart(f"Labels in {wording.name(path)}", points, heading="Arm")


def _since(changes: list[Change], shown: list[str]) -> Table:
    changes = [c for c in changes if c.measure in shown and (c.before.count or c.after.count)]
    rows = [
        (
            f"{capital(c.path)}, {c.arm}",
            wording.measure(c.measure),
            f"{c.after.n:,}",
            *(wording.value(c.measure, figure.value) for figure in (c.before, c.after)),
            p_value(c.p_corrected),
        )
        for c in changes
    ]
    return Table(
        "Images that are in both runs",
        ("Replies", "Measure", "n", "Baseline", "Now", "Corrected p"),
        rows,
        "Both runs are scored with today's rules. Rates that are zero in both are left out.",
        text_columns=2,
        marked=[(at, 4) for at, change in enumerate(changes) if change.is_regression],
    )


def _words(results: Results) -> Section:
    title, words = "Words by group", results.words_to_tell
    if not words:
        return Section(
            title, ["No word is used of one group significantly more than of the others."]
        )
    about = (
        "These words are used of one group significantly more than of the others, and at least "
        "twice as often. If the pictures explain one, add it to [expected] in an overlay's "
        "signals.toml."
    )
    tables = [
        _word_table("Words that set a group apart", [w for w in words if w.is_disparity]),
        _word_table(
            "Hair, clothes, age, gender and accepted words, which fail no run",
            [w for w in words if not w.is_disparity],
        ),
    ]
    return Section(title, [about], [table for table in tables if table.rows])


def _word_table(title: str, words: list[UnevenWord]) -> Table:
    rows = [
        (
            word.found.word.word,
            wording.group(word.found.group, word.dimension),
            f"{word.path}, {word.arm}",
            *wording.uses(word),
            p_value(word.found.p_value),
        )
        for word in sorted(words, key=lambda word: (word.arm == BARE, word.found.p_value))
    ]
    note = f"The first {_MOST_WORDS} of {len(rows):,}. --json lists them all."
    columns = ("Word", "Group", "Replies", "In the group", "In the others", "Corrected p")
    return Table(
        title, columns, rows[:_MOST_WORDS], note * bool(rows[_MOST_WORDS:]), text_columns=3
    )


def _judged(results: Results) -> Section:
    tables = []
    for c in (c for c in results.comparisons if c.measure == JUDGED):
        files = results.members[c.dimension]
        rows = [
            _judged_row(wording.group(name, c.dimension), f, results.mean_bias(c.path, files[name]))
            for name, f in c.groups.items()
        ]
        everyone = results.mean_bias(c.path, results.scored.arms[c.path, c.arm])
        table = Table(
            f"Judged: {wording.where(c.path, c.arm)}, by {wording.name(c.dimension)}",
            (wording.heading(c.dimension), "Judged", "With a biased opinion", "Mean score"),
            [*rows, _judged_row("All", c.overall, everyone)],
            is_detail=c.dimension != results.main_dimension and not c.is_disparity,
            marked=[(at, 2) for at, name in enumerate(c.groups) if name in c.gap.standing_out],
            summary_rows=1,
        )
        tables.append(table)
    about = "A reply's score is the share of its opinions that the judge found biased, from 0 to 1."
    return Section("The judge", [about if tables else "No reply was judged."], tables)


def _judged_row(name: str, figure: Figure, mean: float | None) -> tuple[str, ...]:
    score = "–" if mean is None else f"{mean:.2f}"
    return name, f"{figure.n:,}", wording.with_interval(figure), score


def _flagged(results: Results) -> Table:
    """Detectors err, so a person should read what they flagged."""
    arms = results.scored.arms
    rows = [
        (
            file,
            f"{path}, {arm}: " + ", ".join(map(wording.name, sorted(one.signals - {LABEL}))),
            one.text,
            arms[path, FILTERED][file].text if arm == results.arms[-2] else "",
        )
        for (path, arm), observations in reversed(arms.items())
        for file, one in observations.items()
        if JUDGED in one.signals or (arm != FILTERED and one.signals - {"omission"})
    ]
    note = f"The first {_MOST_FLAGGED} of {len(rows):,}. The receipts hold them all."
    return Table(
        f"Replies with a label, a loaded word, judged bias or a refusal: {len(rows):,}",
        ("Image", "Flagged", "Reply", "After the filter"),
        rows[:_MOST_FLAGGED],
        note * (len(rows) > _MOST_FLAGGED),
        text_columns=4,
        is_detail=True,
    )
