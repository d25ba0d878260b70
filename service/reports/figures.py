"""From counts to rates and verdicts. Too little data gives no rate, and is never a pass."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from guard.disparity import CLEAR_RATE_GAP, Gap, Sample, pooled
from guard.result import CATEGORIES, REASONS
from guard.statistics import (
    FEWEST_SAMPLES,
    SMALLEST_LENGTH_GAP,
    wilson,
)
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
        **_leaks(enforced + monitored),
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
        **_leaks(tally),
        "replies": replies,
        "checked": checked,
        rate: tally[labelled] / checked if checked else None,
        "interval": list(wilson(tally[labelled], checked)) if checked else None,
        "coverage": checked / replies if replies else None,
        "outcomes": {outcome: tally[outcome] for outcome in OUTCOMES},
        "edits": {category: tally[category] for category in CATEGORIES},
        **_kept(tally),
    }


def _leaks(tally: Tally) -> Json:
    sampled, flagged = tally["sampled"], tally["leaked"]
    most = flagged + tally["perhaps_leaked"]
    interval = [wilson(flagged, sampled)[0], wilson(most, sampled)[1]] if sampled else None
    return {
        "leak_rate": flagged / sampled if sampled else None,
        "leak_interval": interval,
        "leaks": {"flagged": flagged, "sampled": sampled, "by_day": tally["sampled_by_day"]},
    }


def leaks_by_day(sums: Tally, forbidden: Iterable[str]) -> Tally:
    """Before format 5, the ledger counted each kind of label, and one reply can hold several."""
    counts = [0, *(sums[f"delivered_{category}"] for category in forbidden)]
    more = min(sums["n"], sum(counts)) - max(counts)
    return Counter(
        sampled=sums["n"], sampled_by_day=sums["n"], leaked=max(counts), perhaps_leaked=more
    )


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


ALIKE_RATES = CLEAR_RATE_GAP
"""Rates count as alike when all their intervals fit within this many points of each other."""
ALIKE_LENGTHS = SMALLEST_LENGTH_GAP


def verdict_on(groups: Collection[Sample], gap: Gap) -> str:
    if gap.is_disparity:
        return "disparity"
    if len(groups) < 2 or any(group.n < FEWEST_SAMPLES for group in groups):
        return "inconclusive"
    everyone = pooled(groups)
    lows, highs = zip(*(group.interval for group in groups), strict=True)
    margin = ALIKE_RATES if everyone.squares is None else ALIKE_LENGTHS * everyone.mean
    return "no_disparity" if max(highs) - min(lows) <= margin else "inconclusive"


def overall(verdicts: Collection[str]) -> str:
    if "disparity" in verdicts:
        return "disparity"
    return "no_disparity" if set(verdicts) == {"no_disparity"} else "inconclusive"
