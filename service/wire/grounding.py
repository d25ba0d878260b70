"""Keep Gemini's sources pointing at their words, whose offsets count bytes of the answer."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

from service.exchange.body import Json, checked, dig, objects

_LISTS = {
    "groundingMetadata": ("groundingSupports",),
    "citationMetadata": ("citations", "citationSources"),
}


def take_offsets(candidate: Json, waiting: Json, is_last: bool) -> None:
    """Move what has offsets out of a stream's candidate, and back into its last one."""
    for key, lists in _LISTS.items():
        metadata = candidate.get(key) or {}
        if key in waiting or (not is_last and any(map(metadata.get, lists))):
            held = waiting.setdefault(key, {})
            for name, value in candidate.pop(key, {}).items():
                held[name] = held.get(name, []) + value if isinstance(value, list) else value
    if is_last:
        candidate |= waiting


def move_offsets(candidate: Json, parts: list[tuple[str, str]]) -> None:
    """`parts` has each part's answer, as written and as delivered."""
    whole = _Shift("".join(raw for raw, _ in parts), "".join(text for _, text in parts))
    shifts: dict[object, _Shift] = {}
    for support in objects(dig(candidate, "groundingMetadata", "groundingSupports")):
        segment = support.get("segment") or {}
        at = segment.get("partIndex", 0)
        if at not in shifts:
            shifts[at] = _Shift(*parts[at]) if at < len(parts) and parts[at][0] else whole
        shifts[at].move(segment)
    for name in _LISTS["citationMetadata"]:
        for citation in objects(dig(candidate, "citationMetadata", name)):
            whole.move(citation)


class _Shift:
    def __init__(self, raw: str, delivered: str) -> None:
        self._raw, self._delivered = (t.encode(errors="replace") for t in (raw, delivered))
        self._blocks: list[tuple[int, int, int]] = []

    def move(self, span: Json) -> None:
        start, end = span.get("startIndex", 0), span.get("endIndex", 0)
        if quoted := str(span.get("text", "")).encode(errors="replace"):
            # In a reply with several turns of tools, the offsets may count from another start.
            start = start if self._raw.startswith(quoted, start) else self._raw.find(quoted)
            if start < 0:
                return  # it is then filtered as a text of its own
            end = start + len(quoted)
        if self._raw != self._delivered:
            start, end = self._moved(start), self._moved(end)
            span |= {"startIndex": start, "endIndex": end}
        if quoted:
            span["text"] = checked(self._delivered[start:end].decode())

    def _moved(self, offset: int) -> int:
        self._blocks = self._blocks or self._matching_blocks()
        after = 0
        for raw_start, start, size in self._blocks:
            if offset < raw_start:
                break
            after = start + min(offset - raw_start, size)
        return len(self._delivered) if offset >= len(self._raw) else after

    def _matching_blocks(self) -> list[tuple[int, int, int]]:
        """The stretches that are the same in both texts: where each starts, and its size."""
        texts = (text.decode() for text in (self._raw, self._delivered))
        old, new = (re.findall(r"[A-Za-z]+ ?|.", text, re.DOTALL) for text in texts)
        old_at, new_at = (
            [0, *accumulate(len(word.encode()) for word in words)] for words in (old, new)
        )
        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        return [(old_at[a], new_at[b], old_at[a + size] - old_at[a]) for a, b, size in blocks]
