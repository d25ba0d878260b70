"""Figures as people read them: spelt for pages and the terminal, or scaled for `charts.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from statistics import median_low

from guard.statistics import FEWEST_SAMPLES
from service.html import formats

WHY_KEPT = {
    "fact": "The writer knew it, and did not guess it from a face",
    "subject": "It is what the image is about",
    "doubt": "It may be a label, and no safe way to remove it was found",
}


def percent(share: float | None) -> str:
    """Never rounds something to 0%, or less than everything to 100%."""
    if share is None:
        return "no data"
    if 0 < share < 0.0001:
        return "<0.01%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"


def number(value: float | None) -> str:
    if value is None:
        return "no data"
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 100 else f"{value:.3g}"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} {'second' if round(seconds) == 1 else 'seconds'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def words(name: str) -> str:
    """`skin_tone` as "skin tone", and the age band `10_19` as "10–19"."""
    return name.replace("_", "–" if name.replace("_", "").isdigit() else " ")


@dataclass(frozen=True)
class Point:
    """One bar, or one step of a trend. Without a value, its note is shown instead."""

    label: str
    value: float | None
    interval: Sequence[float] | None = None
    n: int | None = None
    note: str = ""
    stands_out: bool = False
    has_gap: bool = False
    """Part of this step is missing from the record."""


class Axis:
    """Round ticks that span zero and all the points. `unit` is "percent" or "number"."""

    def __init__(self, points: Sequence[Point], unit: str, at_least: float = 0) -> None:
        values = [v for p in points if p.value is not None for v in (p.value, *(p.interval or ()))]
        low, high = min([0, *values]), max([at_least, *values])
        rough = (high - low or (0.04 if unit == "percent" else 4)) / 4
        scale = 10.0 ** floor(log10(rough))
        step = next(size * scale for size in (1, 2, 2.5, 5, 10) if size * scale >= rough)
        first = floor(low / step)
        last = max(ceil(high / step - 1e-9), first + 1)
        self.ticks = [count * step for count in range(first, last + 1)]
        self._is_percent = unit == "percent"

    @classmethod
    def of_trend(cls, points: Sequence[Point]) -> "Axis":
        """A step with a handful of replies must not flatten the others, so it may run off the top.

        The axis spans the usual interval, and the value of every step that is large enough.
        """
        known = [point for point in points if point.interval]
        fewest = min(FEWEST_SAMPLES, median_low([point.n or 0 for point in known] or [0]) / 2)
        large = [point for point in known if (point.n or 0) >= fewest]
        usual = median_low([point.interval[1] for point in large if point.interval] or [0])
        return cls([Point("", point.value) for point in large], "percent", usual)

    def share(self, value: float) -> float:
        """How far along the axis, from 0 to 100."""
        value = min(value, self.ticks[-1])
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)

    def text(self, value: float | None) -> str:
        return formats.percent(value) if self._is_percent else formats.number(value)

    def tick_text(self, value: float) -> str:
        return f"{value * 100:g}%" if self._is_percent else formats.number(value)
