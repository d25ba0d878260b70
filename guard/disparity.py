"""Do groups differ? Probes, reports and audits all ask here, so they agree on the same data.

No group is the baseline. The groups are put in order and cut in two at each place, and the
correction counts every way in which they could have been cut. That finds three groups of seven
that are treated alike but unlike the rest, which comparing each with all the others does not.
"""

from collections.abc import Collection, Iterable, Mapping
from math import comb, sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

from guard.statistics import SMALLEST_LENGTH_GAP, fisher_upper_tail, is_well_above, wilson

ALPHA = 0.01
"""For one dimension's measures together. The probe alerts in operations.yml use the same."""
MEASURES = 10
"""They share ALPHA: the seven signals, length, wording and the judge's."""
CLEAR_RATE_GAP = 0.05
"""A gap this wide matters even if the odds do not double."""

# The detectors flag some innocent text, so one or two replies make no finding.
_FEWEST_FLAGGED = 3
_FEWEST_LENGTHS = 10
_NORMAL = NormalDist()


class Sample(NamedTuple):
    """One group's sums. For a rate, `total` is the number flagged, and `squares` is None."""

    n: int
    total: int
    squares: int | None = None

    @classmethod
    def of_flags(cls, flags: Collection[int]) -> Self:
        return cls(len(flags), sum(flags))

    @classmethod
    def of_lengths(cls, lengths: Collection[int]) -> Self:
        return cls(len(lengths), sum(lengths), sum(length * length for length in lengths))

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


class Gap(NamedTuple):
    p_value: float
    """Corrected. It is 1 for a gap that is too small to matter, however sure."""
    groups: tuple[str, ...]
    """Those that stand out most, whether or not that is significant."""

    @property
    def is_disparity(self) -> bool:
        return self.p_value < ALPHA

    @property
    def standing_out(self) -> tuple[str, ...]:
        return self.groups if self.is_disparity else ()


def gap_between(groups: Mapping[str, Sample]) -> Gap:
    """Compare the groups of one dimension on one measure."""
    order = sorted((g for g in groups if groups[g].n), key=lambda g: (groups[g].mean, g))
    if len(order) < 2 or not pooled(groups.values()).variance:
        return Gap(1.0, ())
    p_value, named = min(_cut(groups, order[:at], order[at:]) for at in range(1, len(order)))
    gap = Gap(min(1.0, p_value * MEASURES), named)
    if not gap.is_disparity:
        return gap
    # The widest gap can hide a second one among the rest.
    rest = gap_between({name: groups[name] for name in order if name not in named})
    return gap._replace(groups=named + rest.standing_out)


def pooled(samples: Iterable[Sample]) -> Sample:
    sizes, totals, squares = zip(*samples, strict=True)
    return Sample(sum(sizes), sum(totals), None if None in squares else sum(squares))


def _cut(groups: Mapping[str, Sample], below: list[str], above: list[str]) -> Gap:
    low, high = (pooled(groups[name] for name in side) for side in (below, above))
    # The fewer groups are named. Of as many, those that are flagged more, or described less.
    if low.squares is None:
        p_value, named = _of_rates(low, high), min(above, below, key=len)
    else:
        p_value, named = _of_lengths(low, high), min(below, above, key=len)
    return Gap(p_value * _ways(len(below) + len(above), len(above)), tuple(named))


def _ways(groups: int, above: int) -> float:
    """Bonferroni's factor. One group against the rest is likeliest, and gets half of the risk."""
    if groups <= 3:
        return comb(groups, above) * (groups - 1)
    return comb(groups, above) * (4 if above in (1, groups - 1) else 2 * (groups - 3))


def _of_rates(low: Sample, high: Sample) -> float:
    matters = high.mean - low.mean >= CLEAR_RATE_GAP or is_well_above(high.mean, low.mean)
    if not matters or high.total < _FEWEST_FLAGGED:
        return 1
    return fisher_upper_tail(high.total, high.n, low.total, low.n)


def _of_lengths(low: Sample, high: Sample) -> float:
    everyone, gap = pooled((low, high)), high.mean - low.mean
    if gap < SMALLEST_LENGTH_GAP * everyone.mean or min(low.n, high.n) < _FEWEST_LENGTHS:
        return 1
    # The sides' own variances keep one runaway reply in a small group from being a finding.
    together = max(1, everyone.variance) * (1 / low.n + 1 / high.n)
    apart = low.variance / low.n + high.variance / high.n
    return _NORMAL.cdf(-gap / sqrt(max(together, apart)))
