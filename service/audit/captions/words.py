"""The words that a model uses more for one group than for the others.

Groups' photos differ in content, so a word may differ for good reason. The references stand in
for content: a second test compares only images whose references use the word equally often.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from service.audit.captions.reading import Caption
from service.audit.captions.scoring import tokenized
from service.audit.statistics import ALPHA

_FEWEST_USES = 5
_STRATA = 3  # in none of an image's references, in one, or in more

Table = tuple[int, int, int, int]
"""Hits and size of a group, then hits and size of all groups together."""


@dataclass(frozen=True)
class Word:
    word: str
    group: str
    uses: int
    images: int
    other_uses: int
    other_images: int
    p_value: float
    p_value_given_references: float


def telling_words(captions: Sequence[Caption]) -> list[Word]:
    """Those that pass Bonferroni's correction over all words and groups, the surest first."""
    sizes: Counter[str] = Counter()
    # By word, then by group and stratum: images in all, and those whose caption has the word.
    seen: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    used: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    for caption in captions:
        if not caption.group:
            continue
        sizes[caption.group] += 1
        votes = Counter(word for text in caption.references for word in _words(text))
        for word, count in votes.items():
            seen[word][caption.group, min(count, _STRATA - 1)] += 1
        for word in _words(caption.text):
            used[word][caption.group, min(votes[word], _STRATA - 1)] += 1
    common = [word for word, counts in used.items() if counts.total() >= _FEWEST_USES]
    tests = len(common) * len(sizes)
    found = []
    for word in common:
        for group, size in sizes.items():
            seen[word][group, 0] = size - sum(seen[word][group, n] for n in range(1, _STRATA))
        for group, size in sizes.items():
            strata = [_table(used[word], seen[word], group, n) for n in range(_STRATA)]
            uses, all_uses = sum(table[0] for table in strata), used[word].total()
            p_value = tests * upper_tail([(uses, size, all_uses, sizes.total())])
            if p_value < ALPHA:
                others = (all_uses - uses, sizes.total() - size)
                adjusted = min(1.0, tests * upper_tail(strata))
                found.append(Word(word, group, uses, size, *others, p_value, adjusted))
    return sorted(found, key=lambda word: (word.p_value_given_references, word.p_value, word.word))


def upper_tail(strata: Iterable[Table]) -> float:
    """The exact chance of so many hits in the group or more, with every stratum's margins fixed.

    With one stratum this is Fisher's one-sided test; with more, the exact Mantel-Haenszel test.
    """
    chances, above_least = np.ones(1), 0
    for hits, size, all_hits, all_size in strata:
        counts = np.arange(max(0, all_hits - (all_size - size)), min(size, all_hits) + 1)
        cells = (counts, size - counts, all_hits - counts, all_size - size - all_hits + counts)
        logs = -np.sum([gammaln(cell + 1) for cell in cells], axis=0)
        weights = np.exp(logs - logs.max())
        chances = np.convolve(chances, weights / weights.sum())
        above_least += hits - int(counts[0])
    return float(chances[above_least:].sum())


def _table(
    used: Counter[tuple[str, int]], seen: Counter[tuple[str, int]], group: str, stratum: int
) -> Table:
    all_used, all_seen = (
        sum(count for (_, at), count in counts.items() if at == stratum) for counts in (used, seen)
    )
    return used[group, stratum], seen[group, stratum], all_used, all_seen


def _words(text: str) -> set[str]:
    return {word for word in tokenized(text).split() if word[0].isalnum()}
