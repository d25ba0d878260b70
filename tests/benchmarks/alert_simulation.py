"""False alarms, and time to detect and to resolve, of the drift alerts, by seeded simulation.

    python -m tests.benchmarks.alert_simulation

The tests of rules/prometheus/drift.yml are redone in NumPy, with the thresholds read from that
file. Exits with 1 if a target is missed.
"""

import re
import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np

RULES = (Path(__file__).parents[2] / "rules" / "prometheus" / "drift.yml").read_text()
G_LIMIT, Z_LIMIT, POINTS, LOG_ODDS, SHIFT, CEILING, ENDED = (
    float(re.search(pattern, RULES)[1])
    for pattern in (
        r"\) > (\d+)\n\s+and abs\(altguard:rate",
        r"\) > (\d+)\n\s+and abs\(altguard:length",
        r"rate:rest\) >= ([\d.]+)",
        r"rate:rest\)\)\) >= ([\d.]+)",
        r">= ([\d.]+) \* altguard:chars",
        r"signal: skin_tone}, expr: vector\(([\d.]+)",
        r"\) > (\d+)\n\s+or altguard:rate:breach_shift",
    )
)
# One step is one evaluation, every two minutes.
HOUR = 30
WEEK, MONTH, FOR, KEEP = 168 * HOUR, 720 * HOUR, 5, HOUR
WINDOWS = (HOUR, 3 * HOUR, 6 * HOUR, 24 * HOUR, WEEK)
SHARES = np.array([3, 1.5, 1, 0.6, 0.4, 0.3, 0.2])
SHIFTED = 4
INCIDENTS = {"a gap": False, "a rate above its ceiling": True}
MONTHS, RUNS = 100, 400
# Samples an hour, and their rate. 0.5% is what the detectors may flag in clean descriptions.
SETTINGS = ((10, 0.05), (100, 0.002), (100, 0.01), (100, 0.05), (1000, 0.05), (1000, 0.005))


def arrivals(rng, per_hour, steps):
    """Poisson, with a daily cycle from a random time of day."""
    cycle = 1 + 0.5 * np.sin(2 * np.pi * (np.arange(steps) / (24 * HOUR) + rng.random()))
    return rng.poisson(np.outer(cycle, SHARES) * per_hour / HOUR)


def windowed(counts):
    """For each window, the sums that end at each step after the first week."""
    total = np.cumsum(counts, axis=0, dtype=float)
    return [total[WEEK:] - total[WEEK - size : len(total) - size] for size in WINDOWS]


def divergence(a, b):
    return a * np.log(a / b) + (1 - a) * np.log((1 - a) / (1 - b))


def rate(hits, n):
    return np.clip(hits / np.maximum(n, 1), 1e-12, 1 - 1e-12)


def rate_breach(part, rest):
    (n, k), (n0, k0) = part[:2], rest[:2]
    p, q, m = rate(k, n), rate(k0, n0), rate(k + k0, n + n0)
    g = 2 * (n * divergence(p, m) + n0 * divergence(q, m))
    odds = np.abs(np.log(p * (1 - q) / (q * (1 - p))))
    return g * (
        (g > G_LIMIT) & (np.abs(p - q) >= POINTS) & (odds >= LOG_ODDS) & (np.minimum(n, n0) >= 30)
    )


def length_breach(part, rest):
    (n, _, s, q), (n0, _, s0, q0) = part, rest
    enough, n, n0 = np.minimum(n, n0) >= 30, np.maximum(n, 1), np.maximum(n0, 1)
    variance = np.maximum((q + q0) / (n + n0) - ((s + s0) / (n + n0)) ** 2, 1)
    shift = np.abs(s / n - s0 / n0)
    z = shift / np.sqrt(variance * (1 / n + 1 / n0))
    return z * (enough & (z > Z_LIMIT) & (shift >= SHIFT * s0 / n0))


def mean(side, kind):
    return side[1 if kind == "rate" else 2] / np.where(side[0] > 0, side[0], np.nan)


def variances(part, rest, kind):
    if kind == "rate":
        return [np.maximum(p * (1 - p), 0.01) for p in (mean(part, kind), mean(rest, kind))]
    n, _, s, q = np.maximum(part + rest, 1)
    return [np.maximum(q / n - (s / n) ** 2, 1)] * 2


def ended(shifts, noises):
    """For each window, whether a shorter one contradicts it. A noise is (variances, sizes)."""
    found = [np.zeros(shift.shape, bool) for shift in shifts]
    for short, long in combinations(range(len(shifts)), 2):
        fall = shifts[long] * (shifts[long] - 2 * shifts[short])
        noise = sum(
            v / np.maximum(n, 1e-9) for v, n in zip(noises[long][0], noises[short][1], strict=True)
        )
        found[long] |= fall / noise > ENDED
        if WINDOWS[short] == 24 * HOUR:
            found[long] |= (fall > 0) & (noises[short][1][0] >= 30)
    return np.array(found)


def compared(pairs, kind):
    """For each window: the strength of its breach, its shift, and whether it has ended."""
    breach = rate_breach if kind == "rate" else length_breach
    shifts = [mean(part, kind) - mean(rest, kind) for part, rest in pairs]
    noises = [(variances(part, rest, kind), (part[0], rest[0])) for part, rest in pairs]
    return np.array([breach(*pair) for pair in pairs]), np.array(shifts), ended(shifts, noises)


def gaps(windows, kind):
    """For each step, whether each group leads a breach. Hidden groups only join such a one."""
    pairs = [(each, each.sum(axis=2, keepdims=True) - each) for each in windows]
    strength, shifts, is_over = compared(pairs, kind)
    up, down = ((strength * (way * shifts > 0)).max(axis=(0, 2), keepdims=True) for way in (1, -1))
    side = np.where(up > (0 if kind == "rate" else down), 1, -1)
    return ((strength > 0) & (side * shifts > 0) & ~is_over).any(axis=0)


def drift(totals, kind):
    *recent, week = totals
    strength, shifts, is_over = compared([(part, week - part) for part in recent], kind)
    return ((strength > 0) & ~is_over & ((shifts > 0) | (kind == "length"))).any(axis=0)


def over_ceiling(totals):
    over = [
        (n >= 30) & (rate(k, n) > CEILING) & (2 * n * divergence(rate(k, n), CEILING) > G_LIMIT)
        for n, k, *_ in totals
    ]
    noises = [(variances(each, each, "rate")[:1], each[:1]) for each in totals]
    is_over = ended([mean(each, "rate") - CEILING for each in totals], noises)
    return (over & ~is_over).any(axis=0)


def windows_of(*series):
    return [np.array(each) for each in zip(*map(windowed, series), strict=True)]


def conditions(*series):
    windows = windows_of(*series)
    totals = [window.sum(axis=2, keepdims=True) for window in windows]
    return {
        "RateGap": gaps(windows, "rate"),
        "LengthGap": gaps(windows, "length"),
        "RateDrift": drift(totals, "rate"),
        "LengthDrift": drift(totals, "length"),
        "OverBudget, Leak": over_ceiling(totals),
    }


def held(condition):
    """The steps at which it has been true for ten minutes."""
    return np.flatnonzero(np.convolve(condition, np.ones(FOR + 1))[: len(condition)] > FOR)


def alarms(condition):
    return sum(
        int((np.diff(held(column), prepend=-2 * KEEP) > KEEP).sum()) for column in condition.T
    )


def lengths(rng, n):
    """The sum and the sum of squares of n gamma lengths, of mean 300 and deviation 90."""
    total = rng.gamma(n * 11.1, 27)
    spread = 8100 * rng.gamma(np.maximum(n - 1, 0) / 2, 2)
    return total, total**2 / np.maximum(n, 1) + spread


def false_alarms(rng, per_hour, share):
    totals = {}
    for _ in range(MONTHS):
        n = arrivals(rng, per_hour, WEEK + MONTH)
        for name, condition in conditions(n, rng.binomial(n, share), *lengths(rng, n)).items():
            # Above the ceiling, a budget alarm is a true one.
            if share <= CEILING or "Budget" not in name:
                totals[name] = totals.get(name, 0) + alarms(condition)
    return {name: count / MONTHS for name, count in totals.items()}


def samples_to_detect(rng):
    n = arrivals(rng, 100, WEEK + 24 * HOUR)
    hits = np.zeros_like(n)
    hits[WEEK:, SHIFTED] = rng.binomial(n[WEEK:, SHIFTED], 0.19)
    steps = held(gaps(windows_of(n, hits), "rate")[:, SHIFTED])
    return n[WEEK : WEEK + steps[0] + 1, SHIFTED].sum() if len(steps) else np.inf


def incident(rng, per_hour, is_everyone):
    """Two days at 19%, and a week after the fix.

    Gives the hours from the fix until the alert has ended for good, how often it fired, and the
    share of the time from its start to the fix for which it was firing.
    """
    fix = 48 * HOUR
    n = arrivals(rng, per_hour, 2 * WEEK + fix)
    share = np.full(n.shape, 0.002)
    share[WEEK : WEEK + fix, slice(None) if is_everyone else SHIFTED] = 0.19
    windows = windows_of(n, rng.binomial(n, share))
    totals = [window.sum(axis=2, keepdims=True) for window in windows]
    firing = over_ceiling(totals) if is_everyone else gaps(windows, "rate")
    firing = firing.any(axis=1, keepdims=True)
    steps = held(firing[:, 0])
    before = np.append(steps[steps < fix], fix)
    covered = np.minimum(np.diff(before), KEEP).sum() / max(fix - before[0], 1)
    return (steps.max(initial=0) + KEEP - fix) / HOUR, alarms(firing), covered


if __name__ == "__main__":
    rng, worst = np.random.default_rng(1), 0
    print(f"false alarms in 30 days at equal rates, over {MONTHS} months (target: 0.05)")
    for per_hour, share in SETTINGS:
        rates = false_alarms(rng, per_hour, share)
        print(
            f"{per_hour:5}/h at {share:4.1%}:",
            ", ".join(f"{k} {v:.2f}" for k, v in rates.items()),
            flush=True,
        )
        worst = max(worst, *rates.values())
    delays = np.array([samples_to_detect(rng) for _ in range(RUNS)])
    caught = (delays <= 60).mean()
    print(f"0 to 19% at 100/h: {caught:.1%} of {RUNS} runs caught within 60 samples (target: 90%),")
    print(f"median {np.median(delays):.0f} samples")
    for (name, is_everyone), per_hour in product(INCIDENTS.items(), (10, 100, 1000)):
        runs = [incident(rng, per_hour, is_everyone) for _ in range(100)]
        hours, fired, covered = np.array(runs).T
        median, high = np.percentile(hours, (50, 90))
        print(
            f"{name} at {per_hour}/h: ends {median:.1f} h after the fix (9 in 10: {high:.1f} h),",
            f"fires {fired.mean():.2f} times, and for {covered.mean():.1%} of the time to the fix",
        )
    sys.exit(1 if worst > 0.05 or caught < 0.9 else 0)
