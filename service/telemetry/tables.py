"""Metrics that have a series for each app and group, and so a great many.

prometheus_client writes every series anew at each scrape, which takes 25 ms an app. Most stand
still, so these keep their lines and rewrite only those that changed.
"""

import threading
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

from prometheus_client.utils import floatToGoString

Key = tuple[str, ...]


class Table:
    """A counter or a gauge. Any thread may use it."""

    def __init__(
        self, kind: Literal["counter", "gauge", "histogram"], name: str, text: str, labels: Key
    ) -> None:
        self._name = f"{name}_total" if kind == "counter" else name
        self._head = f"# HELP {self._name} {text}\n# TYPE {self._name} {kind}\n".encode()
        self._labels = labels
        self._plain, self._with_bound = _template(labels), _template((*labels, "le"))
        self._lock = threading.Lock()
        self._values: dict[Key, float] = {}
        self._lines: dict[Key, bytes] = {}
        self._changed: set[Key] = set()

    def add(self, *key: str, by: float = 1) -> None:
        with self._lock:
            self._values[key] = self._values.get(key, 0) + by
            self._changed.add(key)

    def declare(self, *key: str) -> None:
        """Start a series at zero, because increase() misses one that is first seen at 1."""
        if key not in self._values:
            self.add(*key, by=0)

    def set(self, *key: str, to: float) -> None:
        with self._lock:
            self._values[key] = to
            self._changed.add(key)

    def remove(self, *start: str) -> None:
        """Drop the series whose labels begin with these."""
        with self._lock:
            for key in [key for key in self._values if key[: len(start)] == start]:
                del self._values[key]
                self._lines.pop(key, None)
                self._changed.discard(key)

    def total(self, **labels: str) -> float:
        """The sum of the series that have these labels."""
        with self._lock:
            return sum(
                value
                for key, value in self._values.items()
                if labels.items() <= set(zip(self._labels, key, strict=True))
            )

    def exposition(self) -> bytes:
        # One series at a time, so that counting never waits for a whole scrape.
        for key in list(self._changed):
            with self._lock:
                if key in self._changed:
                    self._changed.remove(key)
                    self._lines[key] = self._written(key).encode()
        return b"".join([self._head, *self._lines.values()])

    def _written(self, key: Key) -> str:
        return self._plain.format(self._name, _number(self._values[key]), *map(_escaped, key))


class Lengths(Table):
    """A histogram with buckets for the dimension `all` only, which keeps the series few."""

    def __init__(self, name: str, text: str, labels: Key, bounds: Sequence[float]) -> None:
        super().__init__("histogram", name, text, labels)
        self._bounds = (*bounds, float("inf"))
        self._counts: dict[Key, list[int]] = {}

    def observe(self, *key: str, length: int) -> None:
        with self._lock:
            counts = self._counts.setdefault(key, [0] * len(self._bounds))
            counts[bisect_left(self._bounds, length)] += 1
            self._values[key] = self._values.get(key, 0) + length
            self._changed.add(key)

    def _written(self, key: Key) -> str:
        totals = list(accumulate(self._counts.get(key) or [0] * len(self._bounds)))
        is_all = key[self._labels.index("dimension")] == "all"
        buckets = zip(self._bounds, totals, strict=True) if is_all else ()
        name, texts = self._name, [*map(_escaped, key)]
        lines = [
            self._with_bound.format(f"{name}_bucket", _number(total), *texts, _number(bound))
            for bound, total in buckets
        ]
        for suffix, value in ("count", totals[-1]), ("sum", self._values[key]):
            lines.append(self._plain.format(f"{name}_{suffix}", _number(value), *texts))
        return "".join(lines)


def _template(labels: Key) -> str:
    """Of a line. It takes the name, the value, and then the value of each label."""
    pairs = (f'{name}="{{{labels.index(name) + 2}}}"' for name in sorted(labels))
    return "{0}{{" + ",".join(pairs) + "}} {1}\n"


def _escaped(text: str) -> str:
    return text.replace("\\", r"\\").replace("\n", r"\n").replace('"', r"\"")


def _number(value: float) -> str:
    return str(floatToGoString(value))  # type: ignore[no-untyped-call]
