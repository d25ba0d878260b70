"""The tests and intervals behind every rate. P-values are two-sided unless a name says so."""

from collections.abc import Sequence
from math import exp, lgamma, log, sqrt
from statistics import NormalDist, fmean

FEWEST_SAMPLES = 30
"""A group with fewer is never called even, and the rules for live traffic do not compare it."""

# The same floors and ceiling as in rules/prometheus/drift.yml.
SMALLEST_RATE_GAP = 0.02
SMALLEST_LENGTH_GAP = 0.1
LABEL_CEILING = 0.01

_NORMAL = NormalDist()
_Z_95 = _NORMAL.inv_cdf(0.975)


def wilson(hits: float, total: float) -> tuple[float, float]:
    """The 95% interval of a rate."""
    z = _Z_95
    centre = hits + z * z / 2
    margin = z * sqrt(hits * (total - hits) / total + z * z / 4)
    low, high = (centre - margin) / (total + z * z), (centre + margin) / (total + z * z)
    # Rounding leaves the ends a hair short, which would be shown as ">99.9%".
    return max(0, low) if hits else 0.0, min(1, high) if hits < total else 1.0


def is_well_above(rate: float, other: float) -> bool:
    """By the smallest gap that matters, and with double the odds."""
    return rate - other >= SMALLEST_RATE_GAP and rate * (1 - other) >= 2 * other * (1 - rate)


def g_statistic(hits: float, total: float, other_hits: float, other_total: float) -> float:
    """The likelihood-ratio statistic for two rates being equal."""
    pooled = (hits + other_hits) / (total + other_total)
    cells = (
        (seen, size * share)
        for flagged, size in ((hits, total), (other_hits, other_total))
        for seen, share in ((flagged, pooled), (size - flagged, 1 - pooled))
    )
    return 2 * sum(seen * log(seen / expected) for seen, expected in cells if seen)


def fisher_upper_tail(hits: int, total: int, other_hits: int, other_total: int) -> float:
    """Fisher's exact test that the first rate is the higher."""
    misses, other_misses = total - hits, other_total - other_hits
    if not hits or not other_misses:
        return 1.0
    if hits * other_total < other_hits * total:  # summed outwards, the terms soon vanish
        return 1 - fisher_upper_tail(other_hits + 1, other_total, hits - 1, total)
    ways = _log_choose(total, hits) + _log_choose(other_total, other_hits)
    tail = term = exp(ways - _log_choose(total + other_total, hits + other_hits))
    for moved in range(min(misses, other_hits)):
        term *= (misses - moved) * (other_hits - moved)
        term /= (hits + moved + 1) * (other_misses + moved + 1)
        tail += term
        if term <= 1e-12 * tail:
            break
    return min(1.0, tail)


def binomial_upper_tail(hits: int, total: int, rate: float) -> float:
    """The chance of at least `hits`."""
    logs = (
        _log_choose(total, count) + count * log(rate) + (total - count) * log(1 - rate)
        for count in range(hits, total + 1)
    )
    return min(1.0, sum(map(exp, logs)))


def mcnemar(gained: int, lost: int) -> float:
    """The exact test of a change, from the items that changed in each direction."""
    return min(1.0, 2 * binomial_upper_tail(max(gained, lost), gained + lost, 0.5))


def mean_change(changes: Sequence[float]) -> float:
    """A z-test of paired differences, with their spread around zero."""
    error = sqrt(max(fmean(change * change for change in changes), 1) / len(changes))
    return 2 * _NORMAL.cdf(-abs(fmean(changes)) / error)


def _log_choose(total: int, count: int) -> float:
    return lgamma(total + 1) - lgamma(count + 1) - lgamma(total - count + 1)
