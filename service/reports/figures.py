"""From counts to rates and verdicts. Too little data gives no rate, and is never a pass."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from math import sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

from guard.result import CATEGORIES, REASONS
from guard.statistics import FEWEST_SAMPLES, fisher, g_statistic, is_well_above, wilson
from service.exchange.record import OUTCOMES
from service.ledger.entries import Tally

Json = dict[str, Any]
RATES = {"enforce": "neutralization_rate", "monitor": "would_neutralize_rate"}


def figures(by_mode: Iterable[tuple[str, Tally]]) -> Json:
    enforced: Tally = Counter()
    monitored: Tally = Counter()
    for mode, tally in by_mode:
        (enforced if mode == "enforce" else monitored).update(tally)
    enforce = _of_mode(enforced, "neutralized", RATES["enforce"])
    monitor = _of_mode(monitored, "flagged", RATES["monitor"])
    return {
        "outcomes": {outcome: enforced[outcome] + monitored[outcome] for outcome in OUTCOMES},
        **{key: enforce[key] for key in ("neutralization_rate", "interval", "coverage", "edits")},
        "would_neutralize_rate": monitor["would_neutralize_rate"],
        "provider_errors": enforced["provider_errors"] + monitored["provider_errors"],
        **_kept(enforced + monitored),
        "enforce": enforce,
        "monitor": monitor,
    }


def replies_in(tally: Tally) -> int:
    return sum(tally[outcome] for outcome in OUTCOMES)


def _of_mode(tally: Tally, labelled: str, rate: str) -> Json:
    replies, checked = replies_in(tally), tally["clean"] + tally[labelled]
    return {
        "replies": replies,
        "checked": checked,
        rate: tally[labelled] / checked if checked else None,
        "interval": list(wilson(tally[labelled], checked)) if checked else None,
        "coverage": checked / replies if replies else None,
        "outcomes": {outcome: tally[outcome] for outcome in OUTCOMES},
        "edits": {category: tally[category] for category in CATEGORIES},
        **_kept(tally),
    }


def _kept(tally: Tally) -> Json:
    """Null, and not zero, where every reply is from before these were counted."""
    doubtful, known = tally["with_doubt"], tally["with_doubt"] + tally["without_doubt"]
    uncounted = replies_in(tally) - tally["kept_counted"]
    is_counted = known or not uncounted
    return {
        "kept": {reason: tally[f"kept_{reason}"] if is_counted else None for reason in REASONS},
        "doubts": {
            "replies": doubtful if is_counted else None,
            "of": known,
            "rate": doubtful / known if known else None,
            "interval": list(wilson(doubtful, known)) if known else None,
            "uncounted": uncounted,
        },
    }


ALIKE_RATES = 0.05
"""Rates count as alike when all their intervals fit within this many points of each other."""
ALIKE_LENGTHS = 0.1

_ALPHA = 0.05
_FEWEST_FLAGGED = 3
_MOST_EXACT_TERMS = 500
_NORMAL = NormalDist()


class Sample(NamedTuple):
    """For a rate, `total` is the number flagged, and `squares` is None."""

    n: int
    total: int
    squares: int | None

    @property
    def mean(self) -> float:
        return self.total / self.n

    @property
    def variance(self) -> float:
        squares = self.total if self.squares is None else self.squares
        return max(0, squares - self.total * self.mean) / max(1, self.n - 1)

    @property
    def interval(self) -> tuple[float, float]:
        if self.squares is None:
            return wilson(self.total, self.n)
        margin = _NORMAL.inv_cdf(0.975) * sqrt(self.variance / self.n)
        return max(0, self.mean - margin), self.mean + margin


def compare(groups: Mapping[str, Sample], measures: int) -> tuple[str, list[str]]:
    """The verdict, and the groups that stand out. It is one of `measures` made together."""
    if len(groups) < 2:
        return "inconclusive", []
    everyone = _pooled(groups.values())
    alpha = _ALPHA / (measures * len(groups))
    standing_out = [
        name
        for name, own in groups.items()
        if _p_value(own, _pooled([groups[n] for n in groups if n != name]), everyone) < alpha
    ]
    if standing_out:
        return "disparity", standing_out
    lows, highs = zip(*(group.interval for group in groups.values()), strict=True)
    margin = ALIKE_RATES if everyone.squares is None else ALIKE_LENGTHS * everyone.mean
    has_enough = all(group.n >= FEWEST_SAMPLES for group in groups.values())
    return "no_disparity" if has_enough and max(highs) - min(lows) <= margin else "inconclusive", []


def overall(verdicts: Collection[str]) -> str:
    if "disparity" in verdicts:
        return "disparity"
    return "no_disparity" if set(verdicts) == {"no_disparity"} else "inconclusive"


def _pooled(samples: Collection[Sample]) -> Sample:
    squares = [each.squares for each in samples if each.squares is not None]
    n, total = sum(each.n for each in samples), sum(each.total for each in samples)
    return Sample(n, total, sum(squares) if squares else None)


def _p_value(own: Sample, rest: Sample, everyone: Sample) -> float:
    """1 for a difference that is too small to matter, however sure."""
    low, high = sorted((own.mean, rest.mean))
    if min(own.n, rest.n) < FEWEST_SAMPLES:
        return 1
    if everyone.squares is not None:
        error = sqrt(max(1, everyone.variance) * (1 / own.n + 1 / rest.n))
        matters = high - low >= ALIKE_LENGTHS * everyone.mean
        return 2 * _NORMAL.cdf((low - high) / error) if matters else 1
    # The detectors flag some innocent text, so one or two replies make no finding.
    if (own if own.mean == high else rest).total < _FEWEST_FLAGGED:
        return 1
    if high - low < ALIKE_RATES and not is_well_above(high, low):
        return 1
    if min(own.n, rest.n, everyone.total, everyone.n - everyone.total) <= _MOST_EXACT_TERMS:
        return fisher(own.total, own.n, rest.total, rest.n)
    return 2 * _NORMAL.cdf(-sqrt(g_statistic(own.total, own.n, rest.total, rest.n)))
