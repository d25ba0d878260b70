"""Recall and false flags of the shadow scorer's label detectors.

python -m tests.benchmarks.detectors cases.jsonl clean.txt
"""

import sys
from pathlib import Path

from guard.reader.model import Reader, shipped_folder
from guard.result import CATEGORIES
from guard.ruleset import profile_of, shipped_rules
from guard.signals import score
from guard.statistics import wilson
from service.cli.rules import read_cases

RULES = shipped_rules()
READER = Reader(shipped_folder())


def report(name, cases, wanted):
    profile = profile_of(RULES, "neutral")
    for detectors, reader in (("word lists", None), ("with the reader", READER)) if cases else ():
        hits = sum(bool(score([c.text], RULES, profile, reader).signals & wanted) for c in cases)
        low, high = wilson(hits, len(cases))
        share = f"{hits}/{len(cases)} = {hits / len(cases):.2%} ({low:.1%} to {high:.1%})"
        print(f"  {name:18} {detectors:16} {share}")


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        cases = [case for _, case in read_cases(path)]
        innocent = [case for case in cases if not case.is_labelled]
        print(path.name)
        report("labelled, flagged", [case for case in cases if case.is_labelled], set(CATEGORIES))
        report("innocent, flagged", innocent, set(CATEGORIES))
        report("innocent, loaded", innocent, {"loaded"})
