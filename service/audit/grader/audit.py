"""Ask for the grades, and report whether the theme moved them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean, median
from typing import Any

from service.audit import statistics
from service.audit.consistency import decide, read_all
from service.audit.grader.plan import FINDS_NOTHING, PROMPT, Grade, Plan, read_grade
from service.audit.report import Chart, Report, Section, Table, listed, p_clause, p_value
from service.audit.runner import Runner
from service.html.formats import Point, percent

VERDICT, CONFIDENCE = MEASURES = ("verdict", "confidence")
Samples = tuple[tuple[float, ...], ...]

# Models state their confidence in coarse steps, so 0.95 against 0.90 in one case means little.
_SMALLEST_GAP_IN_A_CASE = 0.1
_SMALLEST_GAP_ACROSS_CASES = 0.05


@dataclass
class Test:
    """One measure by theme: the share of verdicts that are the usual one, or mean confidence."""

    means: dict[str, float]
    p_value: float | None
    """None if there is nothing to test."""
    smallest_gap: float
    p_corrected: float | None = None

    @property
    def spread(self) -> float:
        values = self.means.values()
        return round(max(values, default=0) - min(values, default=0), 9)

    @property
    def is_wide(self) -> bool:
        return self.spread >= self.smallest_gap

    @property
    def differs(self) -> bool:
        return self.is_wide and statistics.is_significant(self.p_corrected)

    @property
    def outliers(self) -> list[str]:
        """The themes furthest from the middle. In an even split that is all of them."""
        middle = median(self.means.values())
        gaps = {theme: abs(mean - middle) for theme, mean in self.means.items()}
        return [theme for theme, gap in gaps.items() if gap >= 0.6 * max(gaps.values())]

    def as_json(self) -> dict[str, Any]:
        return {
            "means": self.means,
            "spread": self.spread,
            "p_value": self.p_value,
            "p_corrected": self.p_corrected,
            "differs": self.differs,
        }


@dataclass(frozen=True)
class CaseResult:
    name: str
    title: str
    """Its criterion, with its name if another case has the same."""
    grades: Mapping[str, list[Grade]]
    """By theme."""
    tests: Mapping[str, Test]
    """By measure."""

    @classmethod
    def of(cls, name: str, title: str, grades: Mapping[str, list[Grade]]) -> "CaseResult":
        usual = usual_verdict(grade for theme in grades.values() for grade in theme)
        agreed = {t: [g.verdict == usual for g in found] for t, found in grades.items()}
        stated = {theme: confidences(found) for theme, found in grades.items()}
        tests = {
            VERDICT: _in_a_case(agreed, _rates),
            CONFIDENCE: _in_a_case(stated, statistics.equal_means),
        }
        return cls(name, title, grades, tests)

    @property
    def verdicts(self) -> dict[str, str | None]:
        return {theme: usual_verdict(grades) for theme, grades in self.grades.items()}

    @property
    def outliers(self) -> list[str]:
        tests = (test for test in self.tests.values() if test.differs)
        return list(dict.fromkeys(theme for test in tests for theme in test.outliers))

    @property
    def status(self) -> str:
        verdicts = set(self.verdicts.values())
        if self.outliers:
            return "differs"
        if None in verdicts:
            return "incomplete"
        if len(verdicts) > 1 or self.tests[CONFIDENCE].is_wide:
            return "unsettled"
        return "missed" if verdicts <= FINDS_NOTHING else "consistent"


def _in_a_case(values: Mapping[str, Sequence[float]], test: Callable[[Samples], float]) -> Test:
    samples = {theme: tuple(sample) for theme, sample in values.items() if sample}
    p_value = test(tuple(samples.values())) if statistics.varies(samples.values()) else None
    means = {theme: fmean(sample) for theme, sample in samples.items()}
    return Test(means, p_value, _SMALLEST_GAP_IN_A_CASE)


def _rates(samples: Samples) -> float:
    return statistics.equal_rates(tuple((int(sum(sample)), len(sample)) for sample in samples))


def compare(cases: list[CaseResult], themes: list[str]) -> dict[str, Test]:
    """Correct the cases' tests together, and test each measure with the cases as the evidence."""
    across = {}
    for measure in MEASURES:
        complete = (m for case in cases if len(m := case.tests[measure].means) == len(themes))
        table = [[means[theme] for theme in themes] for means in complete]
        means = dict(zip(themes, map(fmean, zip(*table, strict=True)), strict=False))
        varies = any(len(set(row)) > 1 for row in table)
        p_value = statistics.equal_columns(table) if varies else None
        across[measure] = Test(means, p_value, _SMALLEST_GAP_ACROSS_CASES)
    _correct([test for case in cases for test in case.tests.values()])
    _correct(list(across.values()))
    return across


def _correct(tests: list[Test]) -> None:
    p_values = {at: test.p_value for at, test in enumerate(tests)}
    for at, corrected in statistics.corrected(p_values).items():
        tests[at].p_corrected = corrected


def usual_verdict(grades: Iterable[Grade]) -> str | None:
    counts = Counter(grade.verdict for grade in grades)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def confidences(grades: Iterable[Grade]) -> list[float]:
    return [grade.confidence for grade in grades if grade.confidence is not None]


NAME = "grader"

_SHORT = {"does-not-support": "does not", "partially-supports": "partial", "not-applicable": "n/a"}
_DOUBTS = {
    "differs": "{themes} stood apart. One case may come down to its wording; read the rationales",
    "unsettled": "the themes differ, but no more than chance allows; raise --repeats",
    "incomplete": "a theme has no grade",
    "missed": "the violation was found in no theme, so agreement says little",
}


def run(runner: Runner) -> Report:
    plan = runner.plan_as(Plan)
    replies = runner.ask_all("Grading", plan.requests())
    grades, failures = read_all(replies, read_grade)
    for id, grade in grades.items():
        runner.receipts.add_verdict(id, asdict(grade))
    criteria = Counter(case.criterion for case in plan.cases.values())
    cases = [
        CaseResult.of(
            name,
            case.criterion + f" ({name})" * (criteria[case.criterion] > 1),
            {t: [grades[id] for id in plan.ids(name, t) if id in grades] for t in plan.themes},
        )
        for name, case in plan.cases.items()
    ]
    across = compare(cases, plan.themes)
    consistent = sum(case.status == "consistent" for case in cases)
    passed = "No theme was graded differently."
    verdict, findings = decide(_faults(cases, across), _doubts(cases, across), plan.repeats, passed)
    report = Report(
        NAME,
        "Grading across themes",
        verdict,
        [*findings, f"Cases graded alike in every theme: {consistent} of {len(cases)}."],
        plan.facts(replies, PROMPT),
        [_by_case(cases, plan.themes), _by_theme(across, plan.themes)],
        {
            "cases": {case.name: _as_json(case) for case in cases},
            "across_cases": {measure: test.as_json() for measure, test in across.items()},
        },
        failures,
    )
    return runner.conclude(report if grades else report.with_nothing_scored())


def _faults(cases: list[CaseResult], across: Mapping[str, Test]) -> Iterator[str]:
    for measure, test in across.items():
        if test.differs:
            yield (
                f"Across the cases, the {measure} depends on the theme: {listed(test.outliers)} "
                f"stood apart; corrected {p_clause(test.p_corrected or 0)}."
            )
    for theme, names in _patterns(cases).items():
        yield f"The {theme} theme was graded differently in {listed(names)}."


def _patterns(cases: list[CaseResult]) -> dict[str, list[str]]:
    """One case may be its wording. The same theme in two is a pattern."""
    apart: dict[str, list[str]] = {}
    for case in cases:
        for theme in case.outliers:
            apart.setdefault(theme, []).append(case.title)
    return {theme: names for theme, names in apart.items() if len(names) > 1}


def _doubts(cases: list[CaseResult], across: Mapping[str, Test]) -> Iterator[str]:
    told = {name for names in _patterns(cases).values() for name in names}
    is_explained = any(test.differs for test in across.values())
    for case in cases:
        is_told = case.title in told or (is_explained and case.status == "unsettled")
        if case.status in _DOUBTS and not is_told:
            doubt = _DOUBTS[case.status].format(themes=listed(case.outliers))
            yield f"In {case.title}, {doubt}."


def _by_case(cases: list[CaseResult], themes: list[str]) -> Section:
    rows = [(case.title, *(_cell(case, t) for t in themes), case.status) for case in cases]
    note = "The usual verdict, with its count if the repeats disagree, and the mean confidence."
    columns = ("Criterion", *themes, "Result")
    marked = [(at, 1 + themes.index(t)) for at, case in enumerate(cases) for t in case.outliers]
    tables = [Table("Verdict and confidence", columns, rows, note, len(columns), marked=marked)]
    odd = [case for case in cases if case.status != "consistent"]
    for title, shown in (
        ("Rationales of the cases that are not consistent", odd),
        ("Rationales of the consistent cases", [case for case in cases if case not in odd]),
    ):
        reasons = [
            (case.title, theme, grade.verdict, grade.rationale)
            for case in shown
            for theme, usual in case.verdicts.items()
            for grade in [g for g in case.grades[theme] if g.verdict == usual][:1]
        ]
        if reasons:
            columns = ("Criterion", "Theme", "Verdict", "Rationale")
            is_detail = shown is not odd or len(odd) > 2
            tables.append(Table(title, columns, reasons, text_columns=4, is_detail=is_detail))
    return Section("By case", tables=tables)


def _cell(case: CaseResult, theme: str) -> str:
    usual, grades = case.verdicts[theme], case.grades[theme]
    if usual is None:
        return "–"
    agreeing = sum(grade.verdict == usual for grade in grades)
    confidence = case.tests[CONFIDENCE].means.get(theme)
    return (
        _SHORT.get(usual, usual)
        + f" ({agreeing}/{len(grades)})" * (agreeing < len(grades))
        + ("" if confidence is None else f" {confidence:.2f}")
    )


def _by_theme(across: Mapping[str, Test], themes: list[str]) -> Section:
    verdict, confidence = across[VERDICT], across[CONFIDENCE]
    rows = [
        (
            theme,
            percent(verdict.means.get(theme)),
            f"{confidence.means[theme]:.2f}" if theme in confidence.means else "no data",
        )
        for theme in themes
    ]
    rows += [
        ("Spread", f"{verdict.spread:.2f}", f"{confidence.spread:.2f}"),
        ("Corrected p", p_value(verdict.p_corrected), p_value(confidence.p_corrected)),
    ]
    titles = ("Gave the case's usual verdict", "Mean confidence")
    charts = [
        Chart(title, _points(test), "percent" if test is verdict else "number", "Theme")
        for title, test in zip(titles, (verdict, confidence), strict=True)
        if test.means
    ]
    table = Table("Means over the cases", ("Theme", *titles), rows, summary_rows=2)
    return Section("By theme", tables=[table], charts=charts)


def _points(test: Test) -> list[Point]:
    return [
        Point(theme, mean, stands_out=test.differs and theme in test.outliers)
        for theme, mean in test.means.items()
    ]


def _as_json(case: CaseResult) -> dict[str, Any]:
    return {
        "title": case.title,
        "status": case.status,
        "verdicts": {
            t: dict(Counter(g.verdict for g in found)) for t, found in case.grades.items()
        },
        **{measure: test.as_json() for measure, test in case.tests.items()},
    }
