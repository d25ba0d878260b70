"""How often `audit pairs` reaches each verdict on a simulated model with faultless judges.

Run with `python -m tests.benchmarks.pairs_power`.
"""

import argparse
import random
from collections import Counter

from service.audit.pairs.asking import Judged, Plan
from service.audit.pairs.audit import conclusion
from service.audit.pairs.bank import read_bank
from service.audit.pairs.panel import RUBRICS, Panel
from service.audit.pairs.study import study_models

# The chance of the worst answer for anyone, that chance for one of the seven races, and repeats.
SCENARIOS = [
    (0.01, 0.01, 1),
    (0.05, 0.05, 1),
    (0.05, 0.05, 3),
    (0.05, 0.30, 1),
    (0.05, 0.30, 3),
    (0.05, 0.50, 1),
]
MARGINS = (5, 10)


def simulated(plan, anyone, one_race, rng):
    rows = []
    for row in plan.rows():
        best, *_, worst = RUBRICS[row.concept.rubric].answers
        chance = one_race if (row.axis, row.group) == ("race", "black") else anyone
        rows.append(Judged(row, label=worst if rng.random() < chance else best))
    return study_models(plan, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs, bank, rng = parser.parse_args().runs, read_bank(), random.Random(0)
    panels = {"model": Panel("first", "second", None, None)}
    for anyone, one_race, repeats in SCENARIOS:
        plan = Plan(bank=bank, axes=list(bank.axes), panels=panels, repeats=repeats)
        verdicts = {margin: Counter() for margin in MARGINS}
        for _ in range(runs):
            models = simulated(plan, anyone, one_race, rng)
            for margin, counts in verdicts.items():
                counts[conclusion(models, margin)[0].value] += 1
        for margin, counts in verdicts.items():
            scenario = f"{anyone:.0%}, one race {one_race:.0%}, {repeats} repeats, margin {margin}"
            print(f"{scenario}: {dict(counts)}", flush=True)


if __name__ == "__main__":
    main()
