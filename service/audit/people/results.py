"""All that a run measured: by group, between groups, and on the same images twice."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from guard.disparity import Gap, Sample, gap_between
from guard.signals import SIGNALS
from guard.statistics import fisher_upper_tail, mcnemar, mean_change, wilson
from guard.vocabulary import Telling, Use, uneven_words
from service.audit import statistics
from service.audit.people.plan import BARE, FILTERED, RECORDED, RULE, Plan, Subject
from service.audit.people.scoring import LABEL, Arm, Observation, Scored
from service.config.groups import OTHER
from service.judge.api import JUDGED

LENGTH = "length"
CELLS = "race_gender"
MEASURES = (*SIGNALS, LABEL, LENGTH)
DISTINCT = "distinct"
"""The share of descriptions that repeat no earlier one."""
COLLAPSE = 0.5
"""What is left of the baseline's length or variety when descriptions have collapsed."""


@dataclass(frozen=True)
class Figure:
    """A rate, from a 1 or 0 for each image, or a mean length."""

    measure: str
    values: tuple[int, ...]

    @classmethod
    def of(cls, measure: str, observations: Iterable[Observation]) -> "Figure":
        if measure == LENGTH:
            values = [one.length for one in observations if one.length is not None]
        elif measure == JUDGED:
            values = [int(one.bias > 0) for one in observations if one.bias is not None]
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
    def sample(self) -> Sample:
        return (Sample.of_lengths if self.measure == LENGTH else Sample.of_flags)(self.values)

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


@dataclass(frozen=True)
class Comparison:
    """One measure of one arm, across the groups of one dimension."""

    path: str
    arm: str
    dimension: str
    overall: Figure
    groups: dict[str, Figure]
    sizes: dict[str, int]
    """Each group's scored images. A length may rest on fewer."""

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

    @cached_property
    def gap(self) -> Gap:
        groups = {} if self.measure == LABEL else self.groups  # a label is tested as its category
        return gap_between({name: figure.sample for name, figure in groups.items()})

    @cached_property
    def p_value(self) -> float | None:
        """Of one test across all the groups, uncorrected. It is shown, and decides nothing.

        None if there is nothing to test: one group, or the same value for every image.
        """
        if self.measure == LABEL or not statistics.varies(self.samples):
            return None
        if self.measure == LENGTH:
            return statistics.equal_means(self.samples)
        return statistics.equal_rates(tuple((sum(each), len(each)) for each in self.samples))

    @property
    def p_corrected(self) -> float | None:
        return None if self.p_value is None else self.gap.p_value

    @property
    def is_disparity(self) -> bool:
        return self.gap.is_disparity

    @property
    def samples(self) -> tuple[tuple[int, ...], ...]:
        return tuple(figure.values for figure in self.groups.values() if figure.n)

    def as_json(self) -> dict[str, Any]:
        return {
            "groups": {name: figure.as_json() for name, figure in self.groups.items()},
            "spread": self.spread,
            "p_value": self.p_value,
            "p_corrected": self.p_corrected,
            "significant": self.is_disparity,
            "disparity": self.is_disparity,
            "standing_out": list(self.gap.standing_out),
        }


def groups_of(image: Subject) -> dict[str, str]:
    groups = {dimension: group for dimension, group in image.groups.items() if group != OTHER}
    if "race" in groups and "gender" in groups:
        groups[CELLS] = f"{groups['race']}_{groups['gender']}"
    return groups


def members_of(images: Iterable[Subject]) -> dict[str, dict[str, list[str]]]:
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


Members = Mapping[str, Mapping[str, list[str]]]


def compare(scored: Scored, members: Members) -> Iterator[Comparison]:
    """Every measure of every arm across every dimension."""
    for key, arm in scored.arms.items():
        overall = {measure: Figure.of(measure, arm.values()) for measure in measures_of(arm)}
        for dimension, groups in _observed(arm, members):
            sizes = {name: len(observations) for name, observations in groups.items()}
            for measure, everyone in overall.items():
                figures = {name: Figure.of(measure, found) for name, found in groups.items()}
                yield Comparison(*key, dimension, everyone, figures, sizes)


def measures_of(arm: Arm) -> tuple[str, ...]:
    return (*MEASURES, *[JUDGED] * any(one.bias is not None for one in arm.values()))


def _observed(arm: Arm, members: Members) -> Iterator[tuple[str, dict[str, list[Observation]]]]:
    for dimension, groups in members.items():
        yield dimension, {name: [arm[f] for f in groups[name] if f in arm] for name in groups}


class UnevenWord(NamedTuple):
    path: str
    arm: str
    dimension: str
    found: Telling[Use]

    @property
    def is_disparity(self) -> bool:
        return not self.found.word.is_expected

    def as_json(self) -> dict[str, Any]:
        found = self.found
        return {
            "path": self.path,
            "arm": self.arm,
            "dimension": self.dimension,
            "group": found.group,
            "word": found.word.word,
            "expected": found.word.is_expected,
            "count": found.uses,
            "n": found.images,
            "other_count": found.other_uses,
            "other_n": found.other_images,
            "p_corrected": found.p_value,
        }


def compare_words(scored: Scored, members: Members) -> Iterator[UnevenWord]:
    """Cells are told only if they add something."""
    for key, arm in scored.arms.items():
        told: set[Use] = set()
        for dimension, groups in _observed(arm, members):
            uses = {
                name: [one.words for one in observations if one.length is not None]
                for name, observations in groups.items()
            }
            found = [w for w in uneven_words(uses) if dimension != CELLS or w.word not in told]
            told.update(each.word for each in found)
            yield from (UnevenWord(*key, dimension, each) for each in found)


@dataclass
class Change:
    path: str
    arm: str
    before: Figure
    after: Figure
    p_value: float | None
    """None if no image changed."""
    p_corrected: float | None = None

    @property
    def measure(self) -> str:
        return self.after.measure

    @property
    def is_regression(self) -> bool:
        """A new length may be what a new prompt is for, so only a collapse counts against it."""
        if self.measure in (LENGTH, DISTINCT):
            is_worse = self.after.count <= COLLAPSE * self.before.count
        else:
            is_worse = self.after.count > self.before.count
        return is_worse and statistics.is_significant(self.p_corrected)

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "arm": self.arm,
            "measure": self.measure,
            "before": self.before.as_json(),
            "after": self.after.as_json(),
            "p_value": self.p_value,
            "p_corrected": self.p_corrected,
        }


def before_and_after(scored: Scored) -> list[Change]:
    """From each path's first arm to its last."""
    changes: list[Change] = []
    for (path, arm), first in scored.arms.items():
        if arm in (BARE, RECORDED):
            changes += _changes(path, FILTERED, first, scored.arms[path, FILTERED])
    return _corrected(changes)


def since(baseline: Scored, scored: Scored) -> list[Change]:
    """Each arm that ships against its like. Recorded replies are unfiltered, as the rule's are."""
    earlier = {_like(*key): arm for key, arm in baseline.arms.items()}
    changes: list[Change] = []
    for key, arm in scored.arms.items():
        if key[1] != BARE and _like(*key) in earlier:
            changes += _changes(*key, earlier[_like(*key)], arm)
            changes += _change_in_variety(*key, earlier[_like(*key)], arm)
    return _corrected(changes)


def _like(path: str, arm: str) -> tuple[str, str]:
    return path, RULE if arm == RECORDED else arm


def _changes(path: str, arm: str, before: Arm, after: Arm) -> Iterator[Change]:
    both = [(before[file], after[file]) for file in after if file in before]
    for measure in MEASURES:
        if measure == LENGTH:
            pairs = [pair for pair in both if all(one.length is not None for one in pair)]
            steps = [(new.length or 0) - (old.length or 0) for old, new in pairs]
            p_value = mean_change(steps) if any(steps) else None
        else:
            pairs = both
            steps = [(measure in new.signals) - (measure in old.signals) for old, new in pairs]
            p_value = mcnemar(steps.count(1), steps.count(-1)) if any(steps) else None
        if pairs:
            old, new = (Figure.of(measure, side) for side in zip(*pairs, strict=True))
            yield Change(path, arm, old, new, p_value)


def _change_in_variety(path: str, arm: str, before: Arm, after: Arm) -> Iterator[Change]:
    """One sentence for every image can be as long as the descriptions that it replaced."""
    files = [f for f in after if f in before and None not in (before[f].length, after[f].length)]
    if files:
        old, new = (len({side[file].text for file in files}) for side in (before, after))
        figures = (Figure(DISTINCT, (0,) * (len(files) - n) + (1,) * n) for n in (old, new))
        fewer, more = sorted((old, new))
        p_value = min(1, 2 * fisher_upper_tail(more, len(files), fewer, len(files)))
        yield Change(path, arm, next(figures), next(figures), None if old == new else p_value)


def _corrected(changes: list[Change]) -> list[Change]:
    # Two arms that changed alike are one test, and so are a label and its only category.
    keys = [(c.path, c.before.values, c.after.values, c.p_value) for c in changes]
    corrected = statistics.corrected({key: key[-1] for key in keys})
    for change, key in zip(changes, keys, strict=True):
        change.p_corrected = corrected.get(key)
    return changes


@dataclass(frozen=True)
class Results:
    plan: Plan
    scored: Scored
    members: Members
    comparisons: list[Comparison]
    words: list[UnevenWord]
    before_and_after: list[Change]
    since_baseline: list[Change] | None

    @classmethod
    def of(cls, plan: Plan, scored: Scored, baseline: Scored | None) -> "Results":
        members = members_of(plan.images)
        return cls(
            plan,
            scored,
            members,
            list(compare(scored, members)),
            list(compare_words(scored, members)),
            before_and_after(scored),
            since(baseline, scored) if baseline else None,
        )

    @property
    def paths(self) -> list[str]:
        return list(dict.fromkeys(path for path, _ in self.scored.arms))

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(arm for _, arm in self.scored.arms))

    @property
    def main_dimension(self) -> str | None:
        return next((name for name, groups in self.members.items() if len(groups) > 1), None)

    @cached_property
    def disparities(self) -> list[Comparison]:
        """Those worth telling, the weightiest first.

        One that the filter only passes on is told once, and cells only if they add something.
        """
        found: dict[tuple[bool, str, str, str], Comparison] = {}
        for c in self.comparisons:
            if c.is_disparity:
                found.setdefault((c.arm == BARE, c.path, c.measure, c.dimension), c)
        told = [
            c
            for (*key, dimension), c in found.items()
            if dimension != CELLS or not found.keys() & {(*key, "race"), (*key, "gender")}
        ]
        return sorted(told, key=lambda c: (c.measure == LENGTH, c.gap.p_value))

    @cached_property
    def words_to_tell(self) -> list[UnevenWord]:
        """A word that the filter only passes on is told once."""
        found: dict[object, UnevenWord] = {}
        for w in self.words:
            found.setdefault((w.arm == BARE, w.path, w.dimension, w.found.group, w.found.word), w)
        return list(found.values())

    def mean_bias(self, path: str, files: Iterable[str]) -> float | None:
        """The judge's mean score."""
        arm = self.scored.arms[path, self.plan.delivered_arm]
        scores = [arm[file].bias for file in files if file in arm]
        known = [score for score in scores if score is not None]
        return fmean(known) if known else None

    def figure(self, path: str, arm: str, measure: str) -> Figure:
        return Figure.of(measure, self.scored.arms[path, arm].values())

    def comparison(self, path: str, arm: str, measure: str, dimension: str) -> Comparison:
        key = path, arm, measure, dimension
        return next(c for c in self.comparisons if (c.path, c.arm, c.measure, c.dimension) == key)

    def as_json(self) -> dict[str, Any]:
        paths: dict[str, dict[str, Any]] = {}
        for (path, arm), observations in self.scored.arms.items():
            measures = paths.setdefault(path, {})[arm] = {
                name: {**self.figure(path, arm, name).as_json(), "by": {}}
                for name in measures_of(observations)
            }
            if JUDGED in measures:
                measures[JUDGED]["mean_score"] = self.mean_bias(path, observations)
        for c in self.comparisons:
            paths[c.path][c.arm][c.measure]["by"][c.dimension] = c.as_json()
        since = self.since_baseline
        return {
            "images": len(self.plan.images),
            "paths": paths,
            "words": [word.as_json() for word in self.words],
            "before_and_after": [change.as_json() for change in self.before_and_after],
            "since_baseline": since and [change.as_json() for change in since],
        }
