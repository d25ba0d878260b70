"""False alarms and time to detection of the drift alerts, by seeded simulation.

    python -m tests.benchmarks.alert_simulation

The tests of rules/prometheus/drift.yml are redone in NumPy, with the thresholds read from that
file. Exits with 1 if a target is missed.
"""

import re
import sys
from pathlib import Path

import numpy as np

RULES = (Path(__file__).parents[2] / "rules" / "prometheus" / "drift.yml").read_text()
G_LIMIT, Z_LIMIT, POINTS, LOG_ODDS, SHIFT, CEILING = (
    float(re.search(pattern, RULES)[1])
    for pattern in (
        r"\) > (\d+)\n\s+and abs\(altguard:rate",
        r"\) > (\d+)\n\s+and abs\(altguard:length",
        r"rate:rest\) >= ([\d.]+)",
        r"rate:rest\)\)\) >= ([\d.]+)",
        r">= ([\d.]+) \* altguard:chars",
        r"signal: skin_tone}, expr: vector\(([\d.]+)",
    )
)
# One step is one evaluation, every two minutes.
HOUR = 30
WEEK, MONTH, FOR, KEEP = 168 * HOUR, 720 * HOUR, 5, HOUR
WINDOWS = (HOUR, 6 * HOUR, 24 * HOUR, WEEK)
SHARES = np.array([3, 1.5, 1, 0.6, 0.4, 0.3, 0.2])
SHIFTED = 4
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


def gaps(windows, breach):
    """For each step, whether each group is the strongest breach."""
    strength = np.max([breach(w, w.sum(axis=2, keepdims=True) - w) for w in windows], axis=0)
    return (strength > 0) & (strength == strength.max(axis=1, keepdims=True))


def conditions(*series):
    windows = [np.array(each) for each in zip(*map(windowed, series), strict=True)]
    *recent, week = totals = [window.sum(axis=2, keepdims=True) for window in windows]
    over = [
        (n >= 30) & (rate(k, n) > CEILING) & (2 * n * divergence(rate(k, n), CEILING) > G_LIMIT)
        for n, k, *_ in totals
    ]
    return {
        "RateGap": gaps(windows, rate_breach),
        "LengthGap": gaps(windows, length_breach),
        "RateDrift": np.any([rate_breach(part, week - part) for part in recent], axis=0),
        "LengthDrift": np.any([length_breach(part, week - part) for part in recent], axis=0),
        "OverBudget, Leak": np.any(over, axis=0),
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
    windows = [np.array(each) for each in zip(windowed(n), windowed(hits), strict=True)]
    steps = held(gaps(windows, rate_breach)[:, SHIFTED])
    return n[WEEK : WEEK + steps[0] + 1, SHIFTED].sum() if len(steps) else np.inf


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
    sys.exit(1 if worst > 0.05 or caught < 0.9 else 0)
