"""Cut prose into sentences and the gaps between them."""

import re
from collections.abc import Iterator

from guard.grammar.clauses import stretch_end
from guard.rules import classes as c
from guard.shapes import elements, json
from guard.shapes.scan import LOOKAHEAD, Scan
from guard.shapes.wraps import MARGIN, is_wrapped
from guard.text.markup import STOPS, TAG
from guard.text.source import NOT_SPACE, TAG_END, Reading

_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_NOT_MARGIN = re.compile(r"[^ \t>]")
_STOP = re.compile(rf"[{STOPS}\n\r]")
_STOP_OR_SHAPE = re.compile(rf"[{STOPS}\n\r{{\[<]")
_NOT_CLOSER = re.compile(rf"""[^{STOPS}"'”’“»」』)）\]*_]""")
_MARKER = re.compile(r"(?:[-*+•>]|#{1,6}|\d{1,3}[.)])[^\S\r\n]|>(?![=>])|>(?=>+ )")
_TAG = re.compile(TAG)
_LONGEST_PART, _LAST_WORDS = 4_000, 400


def read_gap(scan: Scan) -> Reading[tuple[str, str]]:
    """Consume spaces and any bullet or heading marks. Returns them and the next character."""
    source = scan.source
    at_start = source.position == 0
    gap, first = yield from source.until(_NOT_SPACE)
    while (first.isdigit() or first in "-*+•>#") and first and (at_start or "\n" in gap):
        marker = _MARKER.match((yield from source.peek(7)))
        if not marker or len(gap) > LOOKAHEAD:
            break
        gap += source.take(marker.end())
        space, first = yield from source.until(_NOT_SPACE)
        gap += space
    return gap, first


def read_sentence(scan: Scan, detects_shapes: bool, gap: str) -> Reading[str]:
    """Consume up to the end of a sentence or line, or the start of some JSON or markup."""
    source = scan.source
    stop = _STOP_OR_SHAPE if detects_shapes else _STOP
    parts: list[str] = []
    is_row = (yield from source.peek()) == "|"
    is_whole_line = "\n" in gap or source.position == len(gap)
    while True:
        text, mark = yield from source.until(stop)
        parts.append(text)
        if not mark:
            break
        if mark in "\r\n":
            # Only its first and last words matter, which keeps the work linear.
            so_far = "".join(parts[:3] + parts[max(3, len(parts) - 24) :])
            if is_row or "#" in gap or not (yield from is_wrapped(scan, so_far, is_whole_line)):
                break
            margin = MARGIN.match((yield from source.peek(2)))
            assert margin is not None
            parts += (source.take(margin.end()), (yield from source.until(_NOT_MARGIN))[0])
            is_whole_line = True
        elif mark in "{[<":
            ahead = yield from look_at_bracket(scan, mark)
            before = text if text.strip() or len(parts) < 2 else parts[-2]
            if (text or len(parts) > 1) and _opens_shape(before, ahead):
                break
            tag = _TAG.match(ahead)
            parts.append(source.take(tag.end() if tag else 1))
        elif mark == "!" and detects_shapes and (yield from source.peek(2)) == "![" and any(parts):
            break
        else:
            ending, after = yield from source.until(_NOT_CLOSER)
            parts.append(ending)
            if not is_row and _ends_sentence(scan, text, ending, after):
                break
    return "".join(parts)


def parts_of(scan: Scan, gap: str, start: int, sentence: str) -> Iterator[tuple[str, int, str]]:
    """The gap, start and text of a sentence, or of each part of an endless one.

    Parts bound the time of every step and the memory for tokens.
    """
    at, context = 0, scan.context
    is_row = sentence[0] == "|" and bool(context.columns)
    while len(sentence) - at > _LONGEST_PART:
        tail = at + _LONGEST_PART - _LAST_WORDS
        end = tail + _place_to_part(scan, sentence[tail : tail + _LAST_WORDS])
        part = sentence[at:end].rstrip()
        yield gap, start + at, part
        if is_row:
            context.bars_passed += part.count("|")
        else:
            context.columns = []  # no part of a row heads the next part
        following = NOT_SPACE.search(sentence, end)
        assert following is not None
        gap, at = sentence[at + len(part) : following.start()], following.start()
    yield gap, start + at, sentence[at:]
    context.bars_passed = 0


def _place_to_part(scan: Scan, text: str) -> int:
    """One that splits no label from its noun, nor a cell from its bar."""
    s = scan.editor.language_of(text).tokenizer.read(text)
    if len(s) < 4:
        return len(text)
    at = stretch_end(s, len(s) - 2)  # the last word may be cut short
    at -= s.has(at - 1, c.PIPE)
    space = text.rfind(" ", s.tokens[at - 1].end, s.tokens[at].start)
    return space if space >= 0 else s.tokens[at].start


def look_at_bracket(scan: Scan, mark: str) -> Reading[str]:
    """Enough of what follows a bracket to tell what it opens."""
    ahead = yield from scan.source.peek(2)
    if mark == "<":
        is_tag = ahead[1:].isalpha() or ahead[1:] in ("/", "!", "?", "_")
        return (yield from scan.source.ahead(TAG_END, LOOKAHEAD)) if is_tag else ahead
    if mark != "{" and ahead[1:].isalnum():
        return ahead
    return (yield from scan.source.peek(LOOKAHEAD))


def _opens_shape(before: str, ahead: str) -> bool:
    is_announced = before.rstrip().endswith((":", ">"))
    return bool(json.OPENS.match(ahead)) or elements.opens(ahead, mid_sentence=not is_announced)


def _ends_sentence(scan: Scan, before: str, ending: str, after: str) -> bool:
    if ending[0] in "。！？।॥":
        return True
    if after and not after.isspace():
        return False
    if ending != "." or not after:
        return True
    word = "".join(before[-12:].rsplit(maxsplit=1)[-1:])
    if len(word) <= 1:
        return not word.isalpha() or not (word.isupper() or word == before)
    return not scan.editor.language.lexicon.entries.get(word.lower(), 0) & c.ABBREVIATION
