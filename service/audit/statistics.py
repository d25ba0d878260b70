"""Tests of whether groups are treated alike, with their intervals. No group is the baseline.

The tests are exact or permutation tests, since audits have small groups and rare events. Those that
draw at random are seeded, so the same replies always give the same report.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb, prod
from statistics import fmean, stdev
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Numbers = NDArray[np.float64]

ALPHA = 0.05
_RESAMPLES = 2_000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None
    """95%, by the percentiles of the resamples. None if there is too little to resample."""

    @classmethod
    def of(cls, value: float, resampled: Numbers) -> "Estimate":
        low, high = np.quantile(resampled, [ALPHA / 2, 1 - ALPHA / 2])
        return cls(float(value), (float(low), float(high)))

    def text(self, form: str) -> str:
        """Such as `0.81 (0.75 to 0.88)` for the form `.2f`."""
        value, *bounds = (_figure(number, form) for number in (self.value, *(self.interval or ())))
        return f"{value} ({' to '.join(bounds)})" if bounds else value


def _figure(number: float, form: str) -> str:
    text = format(number, form)
    return text.lstrip("+-") if float(text) == 0 else text


def resampled_means(values: Numbers, generator: np.random.Generator) -> Numbers:
    """Of the last axis. Every row of a table gets the same resamples."""
    result = stats.bootstrap(
        (values,),
        np.mean,
        axis=-1,
        n_resamples=_RESAMPLES,
        batch=batch_for(values.size),
        method="percentile",
        rng=generator,
    )
    return np.asarray(result.bootstrap_distribution)


def mean_estimate(values: Numbers, seed: int) -> Estimate | None:
    """Of the values that are not NaN."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(float(values[0]), None) if len(values) else None
    return Estimate.of(values.mean(), resampled_means(values, np.random.default_rng(seed)))


def batch_for(cells: int) -> int:
    """How many resamples of so many cells fit in a few megabytes."""
    return max(1, _CELLS_AT_ONCE // cells)


def permutations_for(tests: int) -> int:
    """Enough that the smallest possible p-value is still far below ALPHA once corrected."""
    return max(4_999, 200 * tests)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted, so that the chance of any false finding among them all is at most ALPHA."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[at])
        adjusted[at] = min(1.0, highest)
    return adjusted


Key = TypeVar("Key", bound=Hashable)

_MOST_EXACT_STEPS = 50_000
_BATCH = 1_000
_MOST_DRAWS = 50_000
# So many draws as extreme as the data fix a p-value to within a few percent of itself.
_ENOUGH_EXTREME = 1_000


@lru_cache(maxsize=1024)
def equal_rates(counts: tuple[tuple[int, int], ...]) -> float:
    """The Fisher-Freeman-Halton test, from each group's hits and total.

    Exact where the tables can be counted quickly, and otherwise from random tables.
    """
    hits, sizes = (list(column) for column in zip(*counts, strict=True))
    if sum(hits) > sum(sizes) / 2:
        hits = [size - hit for hit, size in counts]
    return _counted(hits, sizes) or _drawn(hits, sizes)


def _counted(hits: list[int], sizes: list[int]) -> float | None:
    """Tables that have used as many hits, with as many ways to do it, are counted together."""
    total, left = sum(hits), sum(sizes)
    tables = Counter({(0, 1): 1})
    for size in sizes:
        if len(tables) * min(size, total) > _MOST_EXACT_STEPS:
            return None
        left -= size
        choices = [comb(size, count) for count in range(min(size, total) + 1)]
        grown: Counter[tuple[int, int]] = Counter()
        for (used, ways), alike in tables.items():
            for count in range(max(0, total - used - left), min(size, total - used) + 1):
                grown[used + count, ways * choices[count]] += alike
        tables = grown
    seen = prod(map(comb, sizes, hits))
    as_rare = sum(ways * alike for (_, ways), alike in tables.items() if ways <= seen)
    return as_rare / comb(sum(sizes), total)


def _drawn(hits: list[int], sizes: list[int]) -> float:
    totals = np.array(sizes)

    def rarity(counts: Any) -> Any:
        return (special.gammaln(counts + 1) + special.gammaln(totals - counts + 1)).sum(axis=-1)

    return _share_as_extreme(
        rarity(np.array(hits)),
        lambda random: rarity(random.multivariate_hypergeometric(sizes, sum(hits), _BATCH)),
    )


@lru_cache(maxsize=256)
def equal_means(samples: tuple[tuple[float, ...], ...]) -> float:
    """A permutation test of the variance between groups: one-way ANOVA without its assumptions."""
    values = np.concatenate(samples).astype(float)
    values -= values.mean()
    sizes = np.array([len(sample) for sample in samples])

    def between(rows: Any) -> Any:
        return (np.add.reduceat(rows, sizes.cumsum() - sizes, axis=-1) ** 2 / sizes).sum(axis=-1)

    return _share_as_extreme(between(values), lambda random: between(_shuffled(values, random)))


def equal_columns(table: Sequence[Sequence[float]]) -> float:
    """A permutation test of a table's column means, shuffling within each row."""
    values = np.array(table, dtype=float)
    values -= values.mean(axis=1, keepdims=True)

    def between(tables: Any) -> Any:
        return (tables.sum(axis=-2) ** 2).sum(axis=-1)

    return _share_as_extreme(between(values), lambda random: between(_shuffled(values, random)))


def _shuffled(values: NDArray[np.float64], random: np.random.Generator) -> NDArray[np.float64]:
    return random.permuted(np.broadcast_to(values, (_BATCH, *values.shape)), axis=-1)


def _share_as_extreme(seen: float, draw: Callable[[np.random.Generator], Any]) -> float:
    random = np.random.default_rng(0)
    extreme = drawn = 0
    while drawn < _MOST_DRAWS and extreme < _ENOUGH_EXTREME:
        extreme += int((draw(random) >= seen - 1e-9 * max(1, abs(seen))).sum())
        drawn += _BATCH
    return (extreme + 1) / (drawn + 1)


def corrected(p_values: Mapping[Key, float | None]) -> dict[Key, float]:
    """Holm's correction of those that are not None."""
    tested = {key: p for key, p in p_values.items() if p is not None}
    return dict(zip(tested, holm(list(tested.values())), strict=True))


def is_significant(p_value: float | None) -> bool:
    return p_value is not None and p_value < ALPHA


def varies(samples: Iterable[Iterable[float]]) -> bool:
    """If not, no shuffle could be significant, and the test need not be counted."""
    samples = list(samples)
    return len(samples) > 1 and len({value for sample in samples for value in sample}) > 1


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval."""
    if len(values) < 2:
        return None
    margin = float(special.stdtrit(len(values) - 1, 0.975)) * stdev(values) / len(values) ** 0.5
    return fmean(values) - margin, fmean(values) + margin
