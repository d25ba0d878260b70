"""Diffs made from the edits themselves. difflib takes minutes to find them in a long export."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from guard import Edit
from guard.result import apply_edits
from service.documents.document import Description

_LINES = re.compile(r"[^\n]*\n|[^\n]+")
_CONTEXT = 3


def unified_diff(name: str, text: str, edits: Sequence[Edit]) -> str:
    """One that `patch -p0` applies."""
    lines = _LINES.findall(text)
    starts = list(accumulate(map(len, lines), initial=0))[:-1]
    changes: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        low, high = bisect_right(starts, edit.start) - 1, bisect_right(starts, edit.end)
        if changes and low < changes[-1][1]:
            low, _, own = changes.pop()
        else:
            own = []
        own.append(edit)
        changes.append((low, high, own))
    hunks: list[list[tuple[int, int, list[Edit]]]] = []
    for change in changes:
        if not hunks or change[0] - hunks[-1][-1][1] > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    out, growth = (
        [f"--- {name}\t\n+++ {name}\t\n" if " " in name else f"--- {name}\n+++ {name}\n"],
        0,
    )
    for hunk in hunks:
        first = at = max(0, hunk[0][0] - _CONTEXT)
        last, grown = min(len(lines), hunk[-1][1] + _CONTEXT), 0
        body: list[str] = []
        for low, high, own in hunk:
            new = _LINES.findall(apply_edits("".join(lines[low:high]), own, starts[low]))
            body += (_marked(" ", lines[at:low]), _marked("-", lines[low:high]), _marked("+", new))
            at, grown = high, grown + len(new) - (high - low)
        size = last - first
        out.append(f"@@ -{first + 1},{size} +{first + 1 + growth},{size + grown} @@\n")
        out += (*body, _marked(" ", lines[at:last]))
        growth += grown
    return "".join(out)


def description_diff(name: str, description: Description) -> str:
    """For a file that is no text, and so can only be read about."""
    old, new = (_LINES.findall(f"{text}\n") for text in (description.text, description.mended))
    return f"{name}: {description.place}\n{_marked('-', old)}{_marked('+', new)}"


def _marked(mark: str, lines: Iterable[str]) -> str:
    return "".join(
        mark + line + "\n\\ No newline at end of file\n" * (line[-1] != "\n") for line in lines
    )
