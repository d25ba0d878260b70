"""What the ledger holds before it reaches a database, and which per-group sums may be shown.

A caller's group label is sensitive, and two reports that differ by one sample would give it away.
So samples are first held, and reports read only what has been published from there. A group's
figures in any two reports then differ by whole lots, whatever their periods, apps or moments.
"""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from guard.result import CATEGORIES, REASONS
from guard.signals import SIGNALS
from service.config.groups import EVERYONE
from service.exchange.record import EXEMPTIONS, OUTCOMES, Record
from service.telemetry.metrics import STAGES

SMALLEST_LOT = 10


def reserve_size() -> int:
    """How much of a large group stays held as cover. A known size could be subtracted."""
    return SMALLEST_LOT + secrets.randbelow(2 * SMALLEST_LOT)


def publishable(held: Mapping[str, int]) -> tuple[list[str], str | None]:
    """Of the groups of one app, model, day and dimension: those that may go out, and the cover.

    A total minus the published groups is what stays held, so that must be no small cell either.
    The cover is the group whose reserve stays behind to see to it.
    """
    by_size = sorted(held, key=lambda group: (held[group], group))
    small = [held[group] for group in by_size if held[group] < SMALLEST_LOT]
    large = by_size[len(small) :]
    needs_cover = len(small) == 1 or 0 < sum(small) < SMALLEST_LOT
    return (large[:-1], large[-1]) if needs_cover and large else (large, None)


# Each of these names is a column, so a new one needs a migration in schema.py.
KEPT_COUNTS = (*(f"kept_{r}" for r in REASONS), "with_doubt", "without_doubt", "kept_counted")
"""Labels, then replies. `kept_counted` counts every reply but those recorded in format 1."""
MAIN_COUNTS = (*OUTCOMES, *CATEGORIES, "provider_errors", *KEPT_COUNTS, "sampled", "leaked")
COUNTS = (*MAIN_COUNTS, *EXEMPTIONS, "supplied_terms", "samples_dropped")
SUMS = (
    "n",
    *(f"{stage}_{name}" for stage in STAGES for name in (*SIGNALS, "length", "length_squared")),
    *("raw_wording", "delivered_wording", "delivered_judged_bias", "judge_score"),
)

JUDGE = "judge"
"""The source of the judge's sums. It reads fewer samples, so they go out in lots of their own."""
SCORE_PARTS = 10_000
"""Sums are whole numbers, so a score from 0 to 1 is kept in these parts."""

UNRECORDED = "not recorded"
"""A count's prompt and a sum's model before format 5. No real one has a space."""

Tally = Counter[str]


class Series(NamedTuple):
    """The labels of a count."""

    app: str
    route: str
    mode: str
    profile: str
    categories: str
    """Those that the app's profile removes, which its name alone does not tell."""
    upstream: str
    model: str
    rules: str
    prompt: str = UNRECORDED

    @classmethod
    def of(cls, record: Record) -> Self:
        app, profile, asked = record.admission.app, record.admission.profile, record.asked
        return cls(
            app=app.name,
            route=record.admission.route,
            mode=app.mode,
            profile=profile.name,
            categories=" ".join(sorted(profile.categories)) if profile.filters != "nothing" else "",
            upstream=asked.provider,
            model=asked.model if asked.provider != "none" else "none",
            rules=app.rules.version,
            prompt=asked.prompt,
        )


class Cell(NamedTuple):
    """The labels of a group's sums."""

    start: int
    """The UTC day, or for probes the moment at which the run ended."""
    app: str
    mode: str
    source: str
    dimension: str
    group: str
    model: str = UNRECORDED

    @property
    def is_sensitive(self) -> bool:
        return self.source != "probe" and (self.dimension, self.group) != EVERYONE


@dataclass
class Run:
    """One replica, from a start to a stop."""

    id: str
    replica: str
    release: str
    upstreams: dict[str, str | None]
    sample_rate: float
    started: float
    seen: float
    has_stopped: bool = False
    lost: int = 0
    """Replies and samples that did not fit in memory while the database was away."""
    lost_from: float | None = None
    lost_to: float | None = None
    outages: Sequence[Sequence[float]] = ()
    """From when to when it last could not write."""
    reader: str | None = None
    """The learned reader's version, or why there was none. None in formats before 4."""


@dataclass
class Batch:
    """What one transaction adds. Its number makes a second try harmless."""

    number: int
    counts: dict[tuple[int, Series], Tally] = field(default_factory=lambda: defaultdict(Counter))
    sums: dict[Cell, Tally] = field(default_factory=lambda: defaultdict(Counter))
    reserves: dict[Cell, Tally] = field(default_factory=lambda: defaultdict(Counter))
    """The first samples of each sensitive cell, apart from its `sums`."""
    reserve_size: int = field(default_factory=reserve_size)
    rules: dict[str, str] = field(default_factory=dict)
    days_to_publish: frozenset[int] = frozenset()
    entries: int = 0
    """How many replies and samples went into it."""

    def add_sample(self, cell: Cell, sums: Mapping[str, int]) -> None:
        is_early = cell.is_sensitive and self.reserves[cell]["n"] < self.reserve_size
        (self.reserves if is_early else self.sums)[cell].update(sums)

    @property
    def rows(self) -> int:
        return len(self.counts) + len(self.sums) + len(self.reserves)

    @property
    def is_empty(self) -> bool:
        return not (self.rows or self.rules or self.days_to_publish)


def counts_of(record: Record, is_sample_lost: bool) -> Tally:
    """What one exchange adds to its series."""
    counts = Counter(f"kept_{kept.reason}" for kept in record.kept)
    counts["with_doubt"] = min(1, counts["kept_doubt"])
    if record.provider_error:
        return counts + Counter(provider_errors=1)
    counts[record.outcome] = counts["kept_counted"] = 1
    counts["supplied_terms"] = int(bool(record.admission.allow))
    counts["samples_dropped"] = int(is_sample_lost)
    # Of a reply that was not read in full, nobody can say that it holds no doubt.
    if record.outcome in ("clean", "neutralized", "flagged") and not counts["with_doubt"]:
        counts["without_doubt"] = 1
    if record.exemption:
        counts[record.exemption] = 1
    if record.was_checked:
        counts.update(edit.category for edit in record.edits)
    return counts


def sums_of(
    raw: Iterable[str], raw_length: int, delivered: Iterable[str], delivered_length: int
) -> dict[str, int]:
    """What one sample, with these signals and lengths, adds to its groups' sums."""
    sums = {"n": 1}
    stages = (("raw", raw, raw_length), ("delivered", delivered, delivered_length))
    for stage, signals, length in stages:
        sums |= {f"{stage}_{signal}": 1 for signal in signals}
        sums |= {f"{stage}_length": length, f"{stage}_length_squared": length**2}
    return sums


def sums_of_judged(score: float) -> dict[str, int]:
    parts = round(score * SCORE_PARTS)
    return {"n": 1, "delivered_judged_bias": int(score > 0), "judge_score": parts}
