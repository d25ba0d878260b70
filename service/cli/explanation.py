"""What `altguard neutralize --explain` says of a result."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from guard import Edit, Kept, Result
from guard.signals import SIGNALS, score
from service.config.apps import App
from service.html.formats import WHY_KEPT
from service.shadow.sample import Delivery, delivered_signals


def explanation(text: str, result: Result, app: App, *, has_own_terms: bool) -> dict[str, Any]:
    line_ends = [found.start() for found in re.finditer("\n", text)]

    def placed(span: Edit | Kept) -> dict[str, Any]:
        line = bisect_left(line_ends, span.start) + 1
        return {"line": line, "text": text[span.start : span.end], **asdict(span)}

    seen = leaks = frozenset[str]()
    if result.outcome != "exempt":
        seen = score([result.text], app.rules, app.profile).signals
        delivery = Delivery(text, result.edits, result.kept)
        leaks = delivered_signals(seen, [delivery], app.rules, app.profile) & app.profile.categories
    # A person's own terms would read as a leak, and text that was not read cannot be cleared.
    is_unknown = has_own_terms or (result.outcome in ("exempt", "unchecked") and not leaks)
    return {
        "edits": list(map(placed, result.edits)),
        "kept": [placed(kept) | {"why": WHY_KEPT[kept.reason]} for kept in result.kept],
        "detected": sorted(seen, key=SIGNALS.index),
        "leaks": None if is_unknown else sorted(leaks, key=SIGNALS.index),
    }


def explanation_lines(explained: dict[str, Any]) -> Iterator[str]:
    for each in sorted(explained["edits"] + explained["kept"], key=lambda each: each["start"]):
        where = f"line {each['line']}" + (f", {each['field']!r}" if each["field"] else "")
        rule = f"[{each['category']}, {each['rule']}]"
        if "reason" in each:
            yield f"{where}: {each['text']!r} kept as {each['reason']}  {rule}  {each['why']}."
        else:
            yield f"{where}: {each['text']!r} -> {each['replacement']!r}  {rule}"
    yield f"detectors still see: {', '.join(explained['detected']) or 'nothing'}"
    if explained["leaks"] is not None:
        yield f"counts as a leak: {', '.join(explained['leaks']) or 'nothing'}"
