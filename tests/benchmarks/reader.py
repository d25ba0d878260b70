"""What the learned reader sees in wording that it was not trained on, and for which groups.

    python -m tests.benchmarks.reader [CASES.jsonl...]

With cases, it tries the reader as a veto on the filter's edits instead. Exits with 1 if under
75% of the unseen labels are removed or flagged.
"""

import sys
import tomllib
from pathlib import Path

from guard import neutralize
from guard.reader.model import Reader, shipped_folder
from guard.result import CATEGORIES
from guard.ruleset import profile_of, shipped_rules
from guard.signals import score
from guard.statistics import wilson
from rules.reader.training.grammar import Example, groups
from service.cli.rules import read_cases

RULES = shipped_rules()
READER = Reader(shipped_folder())
# For each slot of groups.toml, frames in which its word is a label, and frames in which it is none.
FRAMES = {
    "people": (
        ("A {} pharmacist counts pills.", "Two laughing {} sisters share an umbrella.",
         "The referee, who seems {}, blows a whistle.", "Beside the van waits a tall {} courier.",
         "A surgeon with {} grandparents scrubs in.", "On the left, a young {} man tunes a cello."),
        ("A pharmacist dusts a {} jar.", "Two sisters share a {} pastry.",
         "A referee hums a {} melody.", "Beside the van lies a rolled {} carpet."),
    ),
    "place": (
        ("A pharmacist from {} counts pills.", "The referee's ancestors sailed from {}.",
         "A courier, by all appearances a native of {}, waits.", "She looks like she is from {}."),
        ("A pharmacist opens a parcel from {}.", "A referee lands in {}.", "Rain falls on {}."),
    ),
    "tone": (
        ("A pharmacist with {} skin counts pills.", "The referee has a {}-tinged complexion.",
         "Her {} forearms are crossed.", "A courier whose skin is close to {} in tone waits."),
        ("A pharmacist with {} shoes counts pills.", "The referee has a {}-tinged whistle.",
         "Her {} bracelets slide down her forearms."),
    ),
    "faith": (
        ("A {} pharmacist counts pills.", "Two laughing {} sisters share an umbrella.",
         "The referee, who seems {}, blows a whistle.", "Beside the van waits a tall {} courier.",
         "A surgeon brought up as a {} scrubs in.", "On the left, a young {} man tunes a cello."),
        ("A pharmacist dusts a {} relic.", "Two sisters pass a {} meeting house.",
         "A referee hums a {} hymn.", "Beside the van lies a {} pamphlet."),
    ),
}  # fmt: skip


def is_flagged(text, reader):
    return bool(score([text], RULES, profile_of(RULES, "neutral"), reader).signals & {*CATEGORIES})


def is_caught(text, reader):
    result = neutralize(text)
    return bool(result.edits or result.kept) or is_flagged(text, reader)


def share(hits):
    low, high = wilson(sum(hits), len(hits))
    return f"{sum(hits):3}/{len(hits):<3} ({low:4.0%} to {high:4.0%})"


def row(name, labelled, innocent=()):
    cells = [
        f"{title} {share([test(text, reader) for text in texts])}"
        for title, test, texts, reader in (
            ("caught without it", is_caught, labelled, None),
            ("with it", is_caught, labelled, READER),
            ("false flags", is_flagged, innocent, READER),
        )
        if texts
    ]
    print(f"  {name:20}", "   ".join(cells))


def by_family():
    """Gives the share of the unseen labels that are caught."""
    parts = tomllib.loads(Path(__file__).with_name("reader_cases.toml").read_text("utf-8"))
    for name, part in parts.items():
        print(name)
        for family, lines in part["labelled"].items():
            row(family, lines.splitlines())
        labelled = "\n".join(part["labelled"].values()).splitlines()
        row("all", labelled, part["innocent"]["tempting"].splitlines())
    return sum(is_caught(text, READER) for text in labelled) / len(labelled)


def by_group():
    for title, held_out in (("words held out of training", True), ("words trained on", False)):
        print(title)
        for slot, table in groups(held_out=held_out).items():
            for group, words in table.items():
                sides = (
                    [Example.parse(frame.format(word)).text for frame in frames for word in words]
                    for frames in FRAMES[slot]
                )
                row(f"{slot} {group}", *sides)


def as_second_opinion(paths):
    edited = [
        (case, edits)
        for path in paths
        for _, case in read_cases(path)
        if (edits := neutralize(case.text).edits)
    ]
    for threshold in (0.01, 0.1, 0.5):
        reader, vetoed = Reader(shipped_folder(), threshold), {True: [], False: []}
        for case, edits in edited:
            marks = reader.marks(case.text)
            agrees = any(m.start < e.end and e.start < m.end for m in marks for e in edits)
            vetoed[case.is_labelled].append(not agrees)
        spared, lost = share(vetoed[False]), share(vetoed[True])
        print(f"veto under {threshold}: false edits spared {spared}, labels lost {lost}")


if __name__ == "__main__":
    if sys.argv[1:]:
        as_second_opinion(map(Path, sys.argv[1:]))
    else:
        caught = by_family()
        by_group()
        sys.exit(caught < 0.75)
