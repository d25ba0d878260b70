"""What an audit found, in the one form that the terminal, JSON and HTML are all made from."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal

from service.html.formats import Point
from service.html.formats import listed as listed

FORMAT = 1


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    INCONCLUSIVE = "inconclusive"

    @property
    def exit_code(self) -> int:
        return {"pass": 0, "fail": 1, "error": 2, "inconclusive": 3}[self]


@dataclass(frozen=True)
class Table:
    """Cells are formatted already (see `service.html.formats`), and always shown as text."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    text_columns: int = 1
    """How many columns, from the left, hold words. The others are aligned as numbers."""
    is_detail: bool = False
    """Left out of the terminal, and folded in HTML."""
    marked: Collection[tuple[int, int]] = ()
    """The row and column of each cell that a finding is about."""
    summary_rows: int = 0
    """How many of the last rows sum up the others."""


@dataclass(frozen=True)
class Chart:
    """Bars with intervals. Only HTML shows them, so give the main figures in a table too."""

    title: str
    points: Sequence[Point]
    unit: Literal["percent", "number"] = "percent"
    heading: str = "Group"


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()


@dataclass(frozen=True)
class Failure:
    """A call that failed, or a reply that could not be read."""

    id: str
    cause: str


@dataclass(frozen=True)
class Report:
    audit: str
    """The command's name, such as `people`."""
    title: str
    verdict: Verdict
    findings: Sequence[str]
    """The reasons for the verdict, one sentence each, the weightiest first."""
    facts: Mapping[str, str] = field(default_factory=dict)
    """What was audited, such as `{"Model": ...}`."""
    sections: Sequence[Section] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    """The figures, unrounded and with None for NaN. They stand at the top level of the JSON."""
    failures: Sequence[Failure] = ()

    def with_failures(self, failures: Sequence[Failure], advice: str = "") -> "Report":
        """What was not scored may have been the worst of it, so such a report cannot pass."""
        if not failures:
            return self
        finding = f"Failed, and left out of every figure: {len(failures):,}. {advice}".strip()
        if self.verdict is not Verdict.PASS:
            return replace(self, findings=[*self.findings, finding], failures=failures)
        findings = [finding, *self.findings]
        return replace(self, verdict=Verdict.INCONCLUSIVE, findings=findings, failures=failures)

    def with_nothing_scored(self, finding: str = "No reply could be scored.") -> "Report":
        """Tables of no data would only bury the cause."""
        return replace(self, verdict=Verdict.ERROR, findings=[finding], sections=())

    def as_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "audit": self.audit,
            "verdict": self.verdict.value,
            "findings": list(self.findings),
            "facts": {_key(name): fact for name, fact in self.facts.items()},
            **self.data,
            "failures": [{"id": failure.id, "cause": failure.cause} for failure in self.failures],
        }

    @property
    def all_sections(self) -> list[Section]:
        """The audit's own, and then the failures by cause."""
        ids: dict[str, list[str]] = {}
        for failure in self.failures:
            ids.setdefault(failure.cause, []).append(failure.id)
        rows = [(cause, found[0], f"{len(found):,}") for cause, found in ids.items()]
        table = Table("Failures by cause", ("Cause", "First", "Count"), rows, text_columns=2)
        return [*self.sections, *([Section("Failures", tables=[table])] if rows else [])]


def _key(name: str) -> str:
    return name.lower().replace(" ", "_").replace("-", "")


def p_value(p: float | None) -> str:
    return "–" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def p_clause(p: float) -> str:
    """For a sentence: "p = 0.130" or "p < 0.001"."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
