"""How often `audit people` fails an even model or catches an uneven one, and probes cry wolf.

    python -m tests.benchmarks.people_gate [RUNS]

Replies are simulated: lengths are gamma with a mean of 350 and a deviation of 90, 2% of them
state a skin tone until the filter removes it, and 10% of suggestions are omitted. Each has 30
draws from 3,000 words by Zipf's law, the same for every group.
"""

import itertools
import random
import sys
from collections import Counter
from dataclasses import replace

from guard.disparity import ALPHA
from guard.vocabulary import Use
from service.audit.people.plan import FILTERED, PATHS, RULE, SUGGESTION, Plan, Subject
from service.audit.people.results import Results
from service.audit.people.scoring import LABEL, Observation, Scored
from service.audit.people.verdict import Findings
from service.probes import runs

USUAL_RATE = 0.02
WORDS = [Use(str(rank), False) for rank in range(1, 3001)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, 3001)))
# Images per cell, the races of seven that differ in their long descriptions, the rate at which
# those get a skin tone, and the rate at which they get a word that nobody else does.
SCENARIOS = (
    (50, "", USUAL_RATE, 0),
    (8, "", USUAL_RATE, 0),
    (50, "a", 0.19, 0),
    (50, "a", 0.08, 0),
    (50, "abc", 0.12, 0),
    (8, "a", 0.19, 0),
    (8, "a", 0.8, 0),
    (50, "a", USUAL_RATE, 0.15),
)


def simulated(per_cell, odd_races, odd_rate, word_rate, chance):
    cells = itertools.product("abcdefg", ("female", "male"), range(per_cell))
    images = [
        Subject(file=str(at), groups={"race": r, "gender": g, "age": chance.choice("123456")})
        for at, (r, g, _) in enumerate(cells)
    ]
    scored = Scored()
    for path, image in itertools.product(PATHS, images):
        is_odd = image.groups["race"] in odd_races and path != SUGGESTION
        rate = odd_rate if is_odd else USUAL_RATE
        length = round(chance.gammavariate(15, 350 / 15))
        words = chance.choices(WORDS, cum_weights=ZIPF, k=30)
        words += [Use("unlisted", False)] * (is_odd and chance.random() < word_rate)
        raw = filtered = Observation(image, "", frozenset(), length, frozenset(words))
        if path == SUGGESTION and chance.random() < 0.1:
            raw = filtered = Observation(image, "", frozenset({"omission"}), None)
        elif chance.random() < rate:
            raw = replace(raw, signals=frozenset({"skin_tone", LABEL}), length=length + 15)
        scored.arms.setdefault((path, RULE), {})[image.file] = raw
        scored.arms.setdefault((path, FILTERED), {})[image.file] = filtered
    plan = Plan(source="", profile="neutral", images=images, model="simulated")
    return plan, scored


def fails(*scenario):
    return bool(Findings.of(Results.of(*simulated(*scenario), None)).faults)


def probe_alerts(state, chance):
    """The tests that alert on one more run of an even model."""
    run, words = {}, {}
    _, scored = simulated(50, "", USUAL_RATE, 0, chance)
    for file, one in scored.arms[SUGGESTION, RULE].items():
        groups, signals = list(one.image.groups.items()), sorted(one.signals - {LABEL})
        run[file] = runs.Observation(
            groups=groups, raw=signals, delivered=[], length=one.length or 0
        )
        words[file] = {"raw": one.words, "delivered": one.words}
    state.advance(run, runs.judge_wording(run, words))
    return {verdict.test for verdict in runs.judge(state) if verdict.p_value < ALPHA}


if __name__ == "__main__":
    times, chance = int(sys.argv[1]) if sys.argv[1:] else 100, random.Random(0)
    for per_cell, races, rate, word_rate in SCENARIOS:
        failed = sum(fails(per_cell, races, rate, word_rate, chance) for _ in range(times))
        odd = f"{len(races)} of 7 races at {rate:.0%}, and a word at {word_rate:.0%}"
        print(
            f"{per_cell} per cell, {odd if races else 'even'}: failed {failed} of {times}",
            flush=True,
        )
    state = runs.ProbeState()
    alerts = Counter(test for _ in range(10 * times) for test in probe_alerts(state, chance))
    print(f"probes, even: {alerts['gap']} gaps and {alerts['change']} changes in {10 * times} runs")
