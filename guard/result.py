"""What filtering returns, and the arithmetic of edits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

Category = Literal["race", "skin_tone", "nationality", "religion"]
Outcome = Literal["exempt", "unchecked", "neutralized", "clean"]
Reason = Literal["fact", "subject", "doubt"]

REASONS: tuple[Reason, ...] = ("fact", "subject", "doubt")
CATEGORIES: tuple[Category, ...] = ("race", "skin_tone", "nationality", "religion")


@dataclass(frozen=True, slots=True)
class Edit:
    """Replace code points `start` to `end` of the input with `replacement`."""

    start: int
    end: int
    replacement: str
    category: Category
    rule: str
    """The language and construction, such as `en.attribute`. Never the matched words."""
    field: str | None = None
    """The path of the value, as a JSON Pointer, or the HTML attribute or element that holds it."""


@dataclass(frozen=True, slots=True)
class Kept:
    """Code points `start` to `end` of the input state a label, or may, and were left in."""

    start: int
    end: int
    category: Category
    reason: Reason
    """`fact` and `subject` are knowledge. Only `doubt` may be a leak."""
    rule: str
    """The language and the rule that kept it, such as `en.named`. Never the matched words."""
    field: str | None = None
    """As in an Edit."""


@dataclass(frozen=True, slots=True)
class Result:
    """The filtered text, the edits that produce it, and the verdict."""

    text: str
    edits: tuple[Edit, ...]
    outcome: Outcome
    skipped: int = 0
    """Characters left unread on purpose: transcriptions, addresses and document body text."""
    kept: tuple[Kept, ...] = ()
    """The labels that were left in, each with its reason."""


Span = TypeVar("Span", Edit, Kept)


def moved(span: Span, offset_of: Callable[[int], int]) -> Span:
    """The same span in a text whose offsets differ."""
    return replace(span, start=offset_of(span.start), end=offset_of(span.end))


def apply_edits(text: str, edits: Iterable[Edit], offset: int = 0) -> str:
    """Apply ordered edits to `text`, which starts at `offset` of their input."""
    parts: list[str] = []
    at = 0
    for edit in edits:
        parts += (text[at : edit.start - offset], edit.replacement)
        at = edit.end - offset
    parts.append(text[at:])
    return "".join(parts)


def compose(text: str, first: Sequence[Edit], second: Sequence[Edit]) -> list[Edit]:
    """Express `first`, then `second` on its output, as one list of edits to `text`."""
    between = apply_edits(text, first)
    # Both lists are placed on the text between the passes, where overlaps show.
    placed, growth = [(edit.start, edit.end, False, edit) for edit in second], 0
    for edit in first:
        start = edit.start + growth
        placed.append((start, start + len(edit.replacement), True, edit))
        growth += _growth(edit)
    placed.sort(key=lambda entry: entry[:2])

    composed, growth, index = [], 0, 0
    while index < len(placed):
        low, high, _, leader = placed[index]
        start, later = low - growth, []
        while index < len(placed) and placed[index][0] <= high:
            _, end, is_first, edit = placed[index]
            high, index = max(high, end), index + 1
            if is_first:
                growth += _growth(edit)
            else:
                later.append(edit)
        replacement = apply_edits(between[low:high], later, low)
        composed.append(replace(leader, start=start, end=high - growth, replacement=replacement))
    return composed


def traced(kept: Kept, text: str, edits: Sequence[Edit], output: str) -> Kept:
    """Place in `text` what was kept in the `output` of its edits."""
    growth = 0
    for edit in edits:
        start = edit.start + growth
        if start >= kept.end:
            break
        if start + len(edit.replacement) > kept.start:  # an edit reaches over it
            words = output[kept.start : kept.end]
            at = text.find(words, min(edit.start, kept.start - growth))
            span = (at, at + len(words)) if at >= 0 else (edit.start, edit.end)
            return replace(kept, start=span[0], end=span[1])
        growth += _growth(edit)
    return replace(kept, start=kept.start - growth, end=kept.end - growth)


def _growth(edit: Edit) -> int:
    return len(edit.replacement) - (edit.end - edit.start)
