"""The captions as the filter would deliver them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from guard import FilterError, neutralize
from guard.result import CATEGORIES
from guard.signals import score
from service.audit.captions.reading import Caption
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
        return not score([text], app.rules, app.profile).signals.isdisjoint(CATEGORIES)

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
