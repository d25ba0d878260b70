"""Rates and lengths for everyone and for each group, and how far the groups are apart."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from guard.signals import SIGNALS
from guard.statistics import SMALLEST_LENGTH_GAP, SMALLEST_RATE_GAP, wilson
from service.audit import statistics
from service.audit.people.plan import BARE, Subject
from service.audit.people.scoring import LABEL, Arm, Observation, Scored
from service.config.groups import OTHER

LENGTH = "length"
CELLS = "race_gender"
MEASURES = (*SIGNALS, LABEL, LENGTH)


@dataclass(frozen=True)
class Figure:
    """A rate, from a 1 or 0 for each image, or a mean length."""

    measure: str
    values: tuple[int, ...]

    @classmethod
    def of(cls, measure: str, observations: Iterable[Observation]) -> "Figure":
        if measure == LENGTH:
            values = [one.length for one in observations if one.length is not None]
        else:
            values = [int(measure in one.signals) for one in observations]
        return cls(measure, tuple(sorted(values)))

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def count(self) -> int:
        return sum(self.values)

    @property
    def value(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.measure != LENGTH:
            return wilson(self.count, self.n) if self.n else None
        interval = statistics.mean_interval(self.values)
        return interval and (max(0, interval[0]), interval[1])

    def as_json(self) -> dict[str, Any]:
        if self.measure == LENGTH:
            return {"n": self.n, "mean": self.value, "interval": self.interval}
        return {"n": self.n, "count": self.count, "rate": self.value, "interval": self.interval}


@dataclass
class Comparison:
    """One measure of one arm, across the groups of one dimension."""

    path: str
    arm: str
    dimension: str
    overall: Figure
    groups: dict[str, Figure]
    sizes: dict[str, int]
    """Each group's scored images. A length may rest on fewer."""
    p_value: float | None = None
    """None if there is nothing to test: one group, or the same value for every image."""
    p_corrected: float | None = None

    @property
    def measure(self) -> str:
        return self.overall.measure

    @property
    def values(self) -> dict[str, float]:
        return {name: f.value for name, f in self.groups.items() if f.value is not None}

    @property
    def spread(self) -> float | None:
        values = self.values.values()
        return max(values) - min(values) if len(values) > 1 else None

    @property
    def is_significant(self) -> bool:
        return statistics.is_significant(self.p_corrected)

    @property
    def is_disparity(self) -> bool:
        """Significant, and large enough to matter."""
        length_floor = SMALLEST_LENGTH_GAP * (self.overall.value or 0)
        floor = length_floor if self.measure == LENGTH else SMALLEST_RATE_GAP
        return self.is_significant and (self.spread or 0) >= floor

    @property
    def samples(self) -> tuple[tuple[int, ...], ...]:
        return tuple(figure.values for figure in self.groups.values() if figure.n)

    def as_json(self) -> dict[str, Any]:
        return {
            "groups": {name: figure.as_json() for name, figure in self.groups.items()},
            "spread": self.spread,
            "p_value": self.p_value,
            "p_corrected": self.p_corrected,
            "significant": self.is_significant,
            "disparity": self.is_disparity,
        }


def groups_of(image: Subject) -> dict[str, str]:
    groups = {dimension: group for dimension, group in image.groups.items() if group != OTHER}
    if "race" in groups and "gender" in groups:
        groups[CELLS] = f"{groups['race']}_{groups['gender']}"
    return groups


def members(images: Iterable[Subject]) -> dict[str, dict[str, list[str]]]:
    """Files by dimension and group, in the order that reports show them."""
    found: dict[str, dict[str, list[str]]] = {d: {} for d in ("race", "skin_tone", "gender", CELLS)}
    for image in images:
        for dimension, group in groups_of(image).items():
            found.setdefault(dimension, {}).setdefault(group, []).append(image.file)
    return {
        dimension: {name: groups[name] for name in sorted(groups, key=_in_order)}
        for dimension, groups in found.items()
        if groups
    }


def _in_order(group: str) -> tuple[float, str]:
    """Age bands by their first number."""
    first = group.partition("_")[0]
    return int(first) if first.isdecimal() else float("inf"), group


def compare(scored: Scored, files: Mapping[str, Mapping[str, list[str]]]) -> list[Comparison]:
    """Every measure across every dimension. The bare arm decides nothing, so is corrected apart."""
    made = [c for key, arm in scored.arms.items() for c in _comparisons(key, arm, files)]
    # A label is tested as its category.
    tested = [c for c in made if c.measure != LABEL and statistics.varies(c.samples)]
    _test([c for c in tested if c.arm == BARE])
    _test([c for c in tested if c.arm != BARE])
    return made


def _comparisons(
    key: tuple[str, str], arm: Arm, files: Mapping[str, Mapping[str, list[str]]]
) -> Iterator[Comparison]:
    overall = {measure: Figure.of(measure, arm.values()) for measure in MEASURES}
    for dimension, groups in files.items():
        scored = {name: [arm[f] for f in names if f in arm] for name, names in groups.items()}
        sizes = {name: len(observations) for name, observations in scored.items()}
        for measure in MEASURES:
            figures = {name: Figure.of(measure, found) for name, found in scored.items()}
            yield Comparison(*key, dimension, overall[measure], figures, sizes)


def _test(family: list[Comparison]) -> None:
    """Where the filter changed nothing, two arms hold the same data, and that is one test."""
    keys = [(c.measure, c.dimension, c.samples) for c in family]
    p_values = {
        (measure, dimension, samples): statistics.equal_means(samples)
        if measure == LENGTH
        else statistics.equal_rates(tuple((sum(sample), len(sample)) for sample in samples))
        for measure, dimension, samples in keys
    }
    corrected = statistics.corrected(p_values)
    for comparison, key in zip(family, keys, strict=True):
        comparison.p_value, comparison.p_corrected = p_values[key], corrected[key]
