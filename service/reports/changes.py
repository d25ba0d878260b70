"""Is a rate rising? The later half of a period's replies is set against the earlier half."""

from collections.abc import Sequence
from itertools import accumulate

from guard.statistics import FEWEST_SAMPLES, g_statistic
from service.reports.figures import Json

_SIGNIFICANT = 6.635  # the G statistic at 1%
# Among millions of replies, any wobble is significant.
_SMALLEST_RATIO = 1.1


def changes(trend: Sequence[Json]) -> Json:
    enforce, monitor = ([row[mode] for row in trend] for mode in ("enforce", "monitor"))
    counts = {
        "leak_rate": [(row["leaks"]["flagged"], row["leaks"]["sampled"]) for row in trend],
        "neutralization_rate": [(r["outcomes"]["neutralized"], r["checked"]) for r in enforce],
        "would_neutralize_rate": [(r["outcomes"]["flagged"], r["checked"]) for r in monitor],
    }
    return {rate: _change(steps, trend) for rate, steps in counts.items()}


def _change(steps: Sequence[tuple[int, int]], trend: Sequence[Json]) -> Json | None:
    """None where the replies cannot be cut in two parts that are large enough."""
    before = list(accumulate((total for _, total in steps), initial=0))
    cuts = (at for at, (_, total) in enumerate(steps) if total)
    cut = min(cuts, key=lambda at: abs(2 * before[at] - before[-1]), default=0)
    early, late = before[cut], before[-1] - before[cut]
    if min(early, late) < FEWEST_SAMPLES:
        return None
    early_hits, late_hits = (sum(hits for hits, _ in half) for half in (steps[:cut], steps[cut:]))
    rates = early_hits / early, late_hits / late
    is_clear = max(rates) > _SMALLEST_RATIO * min(rates) and (
        g_statistic(early_hits, early, late_hits, late) > _SIGNIFICANT
    )
    return {
        "direction": ("rising" if rates[1] > rates[0] else "falling") if is_clear else "unclear",
        "before": rates[0],
        "after": rates[1],
        "since": trend[cut]["from"],
    }
