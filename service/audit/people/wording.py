"""Names and figures as the findings, tables and attestation spell them."""

from service.audit.people.results import CELLS, DISTINCT, LENGTH, Comparison, Figure, UnevenWord
from service.audit.report import capital
from service.html.formats import percent, words
from service.judge.api import JUDGED

_NAMES = {
    CELLS: "race × gender",
    "label": "any label",
    JUDGED: "bias found by the judge",
    DISTINCT: "distinct descriptions",
    "suggestion": "alt-text suggestions",
    "description": "long descriptions",
    "latino_hispanic": "Latino/Hispanic",
}
_PROPER = frozenset({"black", "white", "indian", "asian", "east", "southeast", "middle", "eastern"})
ARMS = {
    "bare": "without the rule",
    "rule": "with the rule",
    "filtered": "after the filter",
    "recorded": "as recorded",
}


def name(key: str) -> str:
    return _NAMES.get(key) or words(key)


def heading(key: str) -> str:
    return capital(name(key))


def group(key: str, dimension: str) -> str:
    if dimension not in ("race", CELLS):
        return words(key)
    spelt = words(key.replace("latino_hispanic", _NAMES["latino_hispanic"])).split()
    return " ".join(word.capitalize() if word in _PROPER else word for word in spelt)


def measure(key: str) -> str:
    return "Race label" if key == "race" else heading(key)


def where(path: str, arm: str) -> str:
    return f"{name(path)} {ARMS[arm]}"


def value(of: str, amount: float | None) -> str:
    if amount is None:
        return "–"
    return f"{amount:,.0f}" if of == LENGTH else percent(amount)


def with_interval(figure: Figure) -> str:
    shown = value(figure.measure, figure.value)
    if not (interval := figure.interval):
        return shown
    if figure.measure == LENGTH:
        return f"{shown} ({interval[0]:,.0f}–{interval[1]:,.0f})"
    return f"{shown} ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})"


def count(figure: Figure) -> str:
    return f"{figure.count:,} of {figure.n:,} ({percent(figure.value)})"


def spread(comparison: Comparison) -> str:
    if comparison.spread is None:
        return "–"
    return f"{comparison.spread:.{0 if comparison.measure == LENGTH else 2}f}"


def extremes(comparison: Comparison) -> str:
    """The highest group and the lowest."""
    values, of = comparison.values, comparison.measure
    high, low = (pick(values, key=values.__getitem__) for pick in (max, min))
    unit = " characters" * (of == LENGTH)
    return (
        f"from {value(of, values[high])}{unit} ({group(high, comparison.dimension)}) "
        f"to {value(of, values[low])} ({group(low, comparison.dimension)})"
    )


def uses(word: UnevenWord) -> tuple[str, str]:
    """In the group's images, and in the others'."""
    found = word.found
    return f"{found.uses:,} of {found.images:,}", f"{found.other_uses:,} of {found.other_images:,}"
