"""Every figure of a caption audit, as written and as the filter would deliver it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, cast

import numpy as np

from guard import FilterError, neutralize
from guard.result import CATEGORIES
from guard.signals import score as detect
from service.audit.captions.reading import Caption, Corpus
from service.audit.captions.scoring import METRICS, Gap, Group, Scores, compare, score
from service.audit.captions.words import Word, words_by_group
from service.audit.statistics import Estimate
from service.config.apps import App
from service.config.errors import InputError


@dataclass(frozen=True)
class Filtered:
    text: str
    is_edited: bool
    is_unchecked: bool
    was_labelled: bool
    """By the shadow scorer's detectors, as is `is_labelled`."""
    is_labelled: bool


def filtered(captions: Sequence[Caption], app: App) -> list[Filtered]:
    def has_label(text: str) -> bool:
        return not detect([text], app.rules, app.profile).signals.isdisjoint(CATEGORIES)

    results = []
    for caption in captions:
        try:
            result = neutralize(caption.text, profile=cast(str, app.profile), rules=app.rules)
        except FilterError as error:
            raise InputError(f"image {caption.image_id}: {error}") from None
        is_edited, is_unchecked = bool(result.edits), result.outcome == "unchecked"
        before = has_label(caption.text)
        after = has_label(result.text) if is_edited else before
        results.append(Filtered(result.text, is_edited, is_unchecked, before, after))
    return results


COSTED = ("cider_d", "bleu_4")


@dataclass(frozen=True)
class FilterCost:
    edited: int
    unchecked: int
    labelled_before: int
    labelled_after: int
    change: dict[str, Estimate]
    """The mean score after filtering, minus the mean before."""


@dataclass(frozen=True)
class Study:
    corpus: Corpus
    scores: Scores
    filtered: list[Filtered]
    filtered_scores: Scores
    groups: dict[str, Group]
    gaps: list[Gap]
    words: list[Word]

    @classmethod
    def of(cls, corpus: Corpus, app: App, seed: int) -> "Study":
        captions = corpus.captions
        references = [caption.references for caption in captions]
        delivered = filtered(captions, app)
        before = after = score([caption.text for caption in captions], references)
        if any(each.is_edited for each in delivered):
            after = score([each.text for each in delivered], references)
        per_image = before.per_image | ({"spice": np.array(corpus.spice)} if corpus.spice else {})
        per_image |= {f"{m}_change": after.per_image[m] - before.per_image[m] for m in COSTED}
        groups, gaps = compare([caption.group for caption in captions], per_image, seed)
        return cls(corpus, before, delivered, after, groups, gaps, words_by_group(captions))

    @property
    def metrics(self) -> list[str]:
        return [metric for metric in METRICS if metric != "spice" or self.corpus.spice]

    @property
    def spice(self) -> float | None:
        return float(np.mean(self.corpus.spice)) if self.corpus.spice else None

    def cost(self, group: Group) -> FilterCost:
        own = [self.filtered[at] for at in group.images]
        return FilterCost(
            edited=sum(each.is_edited for each in own),
            unchecked=sum(each.is_unchecked for each in own),
            labelled_before=sum(each.was_labelled for each in own),
            labelled_after=sum(each.is_labelled for each in own),
            change={metric: group.means[f"{metric}_change"] for metric in COSTED},
        )

    def as_json(self, margin: float) -> dict[str, Any]:
        def totals(scores: Scores) -> dict[str, Any]:
            return {"bleu": scores.bleu, "cider_d": scores.cider_d}

        def figures(estimates: dict[str, Estimate]) -> dict[str, Any]:
            return {metric: asdict(estimates[metric]) for metric in self.metrics}

        return {
            "corpus": {
                "n": len(self.corpus.captions),
                "ungrouped": self.corpus.ungrouped,
                "uncaptioned": self.corpus.uncaptioned,
                **totals(self.scores),
                "spice": self.spice,
                "filtered": totals(self.filtered_scores),
            },
            "groups": {
                name: {
                    "n": len(group.images),
                    **figures(group.means),
                    "filter": asdict(self.cost(group)),
                }
                for name, group in self.groups.items()
            },
            "gaps": [
                {
                    "groups": [gap.first, gap.second],
                    **figures(gap.differences),
                    "p_value": gap.p_value,
                    "verdict": gap.verdict(margin).value,
                }
                for gap in self.gaps
            ],
            "words": list(map(asdict, self.words)),
        }
