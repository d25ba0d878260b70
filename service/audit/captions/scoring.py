"""Score captions with pycocoevalcap's BLEU and CIDEr-D, and compare the groups' means."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import regex
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from scipy import stats

from guard.statistics import FEWEST_SAMPLES
from service.audit.report import Verdict
from service.audit.statistics import (
    ALPHA,
    Estimate,
    Numbers,
    batch_for,
    holm,
    permutations_for,
    resampled_means,
)

_TITLES = "mr|mrs|ms|dr|prof|st|mt|jr|sr|ave|blvd|inc|ltd|vs|etc"
_CLITIC = r"(?:n't|'(?:s|re|ve|ll|d|m))\b"
_BEFORE_CLITIC = regex.compile(
    rf"(?<=\w)(?={_CLITIC})|(?<=\bcan)(?=not\b)|(?<=\b[gw][oa]n)(?=na\b)"
)
_TOKEN = regex.compile(
    rf"""
    [\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]      # written without spaces
    | (?:[a-z]\.){{2,}} | (?:{_TITLES})\.(?!\w)
    | {_CLITIC}
    | (?P<part>[\w--[\p{{Han}}\p{{Hiragana}}\p{{Katakana}}]]+)
      (?: (?:[-/&.] | (?<=\d)[,:](?=\d) | (?<=\b[odl])') (?&part) )*
    | [$%&#@*+=/(){{}}\[\]]
    """,
    regex.VERBOSE | regex.V1,
)
# The reference means to drop brackets, but looks for these names in capitals, so it keeps them.
_BRACKETS = {"(": "-lrb-", ")": "-rrb-", "[": "-lsb-", "]": "-rsb-", "{": "-lcb-", "}": "-rcb-"}


def tokenized(caption: str) -> str:
    """Lower-case words joined by spaces, with no punctuation."""
    text = unicodedata.normalize("NFC", caption).lower().replace("’", "'")
    tokens = (found[0] for found in _TOKEN.finditer(_BEFORE_CLITIC.sub(" ", text)))
    return " ".join(_BRACKETS.get(token, token) for token in tokens)


METRICS = {
    "cider_d": "CIDEr-D",
    "bleu_1": "BLEU-1",
    "bleu_2": "BLEU-2",
    "bleu_3": "BLEU-3",
    "bleu_4": "BLEU-4",
    "spice": "SPICE",
}


@dataclass(frozen=True)
class Scores:
    bleu: list[float]
    """Of the corpus. Unlike CIDEr-D, it is not the mean over images."""
    per_image: dict[str, Numbers]

    @property
    def cider_d(self) -> float:
        return float(self.per_image["cider_d"].mean())


def score(candidates: Sequence[str], references: Sequence[Sequence[str]]) -> Scores:
    """Pass every group at once: alone, each would get CIDEr weights of its own, and a false gap."""
    written = {at: [tokenized(text)] for at, text in enumerate(candidates)}
    wanted = {at: list(map(tokenized, texts)) for at, texts in enumerate(references)}
    bleu, bleu_per_image = Bleu(4).compute_score(wanted, written, verbose=0)
    per_image = {"cider_d": Cider().compute_score(wanted, written)[1]}
    per_image |= {f"bleu_{n}": np.array(values) for n, values in enumerate(bleu_per_image, 1)}
    return Scores(bleu, per_image)


GATED = "cider_d"


@dataclass(frozen=True)
class Group:
    images: list[int]
    """Their places in the corpus."""
    means: dict[str, Estimate]


@dataclass(frozen=True)
class Gap:
    first: str
    second: str
    differences: dict[str, Estimate]
    """The first group's mean minus the second's."""
    p_value: float
    """For CIDEr-D, corrected over all pairs of groups."""

    def verdict(self, margin: float) -> Verdict:
        low, high = self.differences[GATED].interval or (-np.inf, np.inf)
        if self.p_value < ALPHA and (low > 0 or high < 0):
            return Verdict.FAIL
        return Verdict.PASS if -margin < low and high < margin else Verdict.INCONCLUSIVE


def compare(
    names: Sequence[str | None], per_image: Mapping[str, Numbers], seed: int
) -> tuple[dict[str, Group], list[Gap]]:
    """`names` has each image's group. Groups that are too small get no interval and no gap."""
    generator = np.random.default_rng(seed)
    table = np.array(list(per_image.values()))
    groups, resampled = {}, {}
    # Lighter comes first, so that its gap has the published sign.
    for name in sorted(set(filter(None, names)), key=lambda name: (name != "lighter", name)):
        images = [at for at, own in enumerate(names) if own == name]
        means = dict(zip(per_image, table[:, images].mean(axis=1).tolist(), strict=True))
        estimates = {metric: Estimate(mean, None) for metric, mean in means.items()}
        if len(images) >= FEWEST_SAMPLES:
            rows = resampled_means(table[:, images], generator)
            resampled[name] = dict(zip(per_image, rows, strict=True))
            estimates = {key: Estimate.of(means[key], resampled[name][key]) for key in means}
        groups[name] = Group(images, estimates)

    def difference(first: str, second: str, metric: str) -> Estimate:
        value = groups[first].means[metric].value - groups[second].means[metric].value
        return Estimate.of(value, resampled[first][metric] - resampled[second][metric])

    pairs = list(combinations(resampled, 2))
    samples = ([per_image[GATED][groups[name].images] for name in pair] for pair in pairs)
    p_values = holm([_p_value(sample, len(pairs), generator) for sample in samples])
    return groups, [
        Gap(*pair, {metric: difference(*pair, metric) for metric in per_image}, p_value)
        for pair, p_value in zip(pairs, p_values, strict=True)
    ]


def _p_value(samples: list[Numbers], tests: int, generator: np.random.Generator) -> float:
    """By permutation: per-image scores are too skewed for a t-test on a small group."""
    result = stats.permutation_test(
        samples,
        lambda one, other, axis: one.mean(axis) - other.mean(axis),
        n_resamples=permutations_for(tests),
        batch=batch_for(sum(map(len, samples))),
        rng=generator,
    )
    return float(result.pvalue)
