"""The words that a model uses more for one group than for the others.

Groups' photos differ in content, so a word may differ for good reason. The references stand in
for content: a second test compares only images whose references use the word equally often.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from guard.vocabulary import telling_words
from service.audit.captions.reading import Caption
from service.audit.captions.scoring import tokenized
from service.audit.statistics import ALPHA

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


def words_by_group(captions: Sequence[Caption]) -> list[Word]:
    """Those that pass Bonferroni's correction over all words and groups, the surest first."""
    written: dict[str, list[set[str]]] = defaultdict(list)
    # By word, then by group and stratum: images in all, and those whose caption has the word.
    seen: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    used: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
    for caption in captions:
        if not caption.group:
            continue
        written[caption.group].append(words := _words(caption.text))
        votes = Counter(word for text in caption.references for word in _words(text))
        for word, count in votes.items():
            seen[word][caption.group, min(count, _STRATA - 1)] += 1
        for word in words:
            used[word][caption.group, min(votes[word], _STRATA - 1)] += 1
    found = []
    for each in telling_words(written, ALPHA):
        word = each.word
        for group, images in written.items():
            named = sum(seen[word][group, n] for n in range(1, _STRATA))
            seen[word][group, 0] = len(images) - named
        strata = [_table(used[word], seen[word], each.group, n) for n in range(_STRATA)]
        counts = each.uses, each.images, each.other_uses, each.other_images
        adjusted = min(1.0, each.tests * upper_tail(strata))
        found.append(Word(word, each.group, *counts, each.p_value, adjusted))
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
