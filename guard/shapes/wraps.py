"""Line breaks that only wrap a sentence. Finding never sees them, and mending keeps them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from guard.find.fields import NAMES_LABEL
from guard.result import Edit, moved
from guard.revise import Revision
from guard.rules import classes as c
from guard.shapes.escapes import Decoded, decode
from guard.shapes.scan import LOOKAHEAD, Scan
from guard.text.markup import STOPS
from guard.text.source import LINE_END, Reading

MARGIN = re.compile(r"(?:\r\n?|\n)[ \t>]*+")
_BREAK = re.compile(rf"(?<![ \t])[ \t]*{MARGIN.pattern}")
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# After a hyphen, and in scripts without spaces, a break stands for nothing.
_TIGHT_BREAK = re.compile(
    rf"(?<=[^\W\d]-){MARGIN.pattern}(?!(?:and|or|to)\b)|(?<=[{_UNSPACED}]){MARGIN.pattern}"
    rf"|{MARGIN.pattern}(?=[{_UNSPACED}])"
)
_ANY_BREAK = re.compile(f"({_TIGHT_BREAK.pattern})|{_BREAK.pattern}")
_OWN_LINE = re.compile(
    r"[-*+•]\s|#{1,6}\s|\d{1,3}[.)](?!\S)|[|{#]|<(?!/?(?:b|i|em|strong)>)|!\[|```|[-=*_]{3}|\s|$"
)
_ROW = re.compile(r'"[^"]*"[,;\t]\S|[\w./-]+[,;\t]|[\w .-]{1,40}[,;\t]\S')
_HEADINGS = re.compile(r"[\w -]+(?:[,;\t]\w[\w -]*)+")
_FIELD = re.compile(r"[*_]*[^\W\d][\w/()' -]{0,30}[*_]*(?::(?!//)|：)")
_SENTENCE_END = re.compile(f"[{STOPS}]")
_LAST_SPACE = re.compile(r"[ \xa0](?=\S*$)")
_SPACE_AND_WORD = re.compile(r"[ \xa0][^\W\d]")
_LEADS_ON = c.DETERMINER | c.POSSESSIVE | c.ADPOSITION | c.AND | c.OR | c.BE | c.NEGATION
_BEGINS = c.DETERMINER | c.POSSESSIVE | c.PRONOUN | c.NUMBER
_FULL_LINE = 28


def is_wrapped(scan: Scan, sentence: str, is_whole_line: bool) -> Reading[bool]:
    """Whether the line break ahead only wraps the sentence, of which this much has been read."""
    ahead = yield from scan.source.ahead(_SENTENCE_END, LOOKAHEAD)
    margin = MARGIN.match(ahead)
    if not margin or sentence.endswith(("  ", "\\")):
        return False
    *earlier, line = MARGIN.split(sentence)
    below, *later = MARGIN.split(ahead)[1:]
    read = scan.editor.language.tokenizer.read
    above = read(line[-60:])
    if _OWN_LINE.match(below) or (is_whole_line and not earlier and not above.union & c.WORD):
        return False
    if above.has(len(above) - 1, c.COLON):
        # The row may hold a full stop, as a file name does.
        row = yield from scan.source.ahead(LINE_END, LOOKAHEAD, margin.end())
        if _ROW.match(row):
            return False
    elif later and not earlier and _HEADINGS.fullmatch(below):
        return False
    last, first = len(above) - 1, next((each for each in below if each.isalnum()), "")
    is_field, is_before_field = bool(_FIELD.match(sentence)), bool(_FIELD.match(below))
    if above.has(last, c.COLON) and not earlier and not above.any(0, last, c.DELIMITER):
        is_said = first.islower() and not above.union & NAMES_LABEL and not is_before_field
        return below[0] in "\"“„«'‘" or is_said or first.isdigit()
    if above.has(last, c.COMMA | c.SEMICOLON | c.OPEN | c.PIPE | c.DASH) or (later and not first):
        return True
    if above.has(last, _LEADS_ON) and not (is_field and is_before_field):
        return True
    # A wrapped line ends only where the next word would not have fitted.
    width = max((len(each) for each in (below, *later[:2]) if " " in each), default=0)
    fits = len(line) + 1 + len(below.split(" ")[0]) <= width
    is_full = not (fits and is_whole_line)
    if is_before_field:
        return is_full and not is_field and first.islower() and " " in sentence
    if first.islower():
        return is_full or not is_field

    def begins_anew(text: str) -> bool:
        return text[0].isupper() and read(text[:24]).has(0, _BEGINS)

    if begins_anew(below):
        return False
    if above.has(above.skip(last, c.ADJECTIVE, -1), c.DETERMINER):
        return True
    # Items on lines of their own lead to no full stop, or do so only past a new sentence.
    ends = _SENTENCE_END.search(ahead) and not any(
        _OWN_LINE.match(each) or begins_anew(each) for each in later
    )
    is_label = above.has(last, c.LABEL) and last > 0 and not is_field
    is_caseless = first.isalpha() and not first.isupper() and not re.match(f"[{_UNSPACED}]", first)
    is_long = len(line) >= _FULL_LINE and not (later and later[0][:1].isupper())
    is_prose = ends or earlier or is_label or is_caseless or is_long
    return bool(is_prose) and (is_full or margin[0][-1] == " ")


def unwrapped(text: str) -> Decoded:
    tight = {found.start() for found in _TIGHT_BREAK.finditer(text)}
    spaces = ("" if found.start() in tight else " " for found in _ANY_BREAK.finditer(text))
    return decode(text, _ANY_BREAK, lambda _: next(spaces))


def rewrapped(revision: Revision, line: Decoded, text: str) -> Revision:
    """Carry the revision of the unwrapped `line` over to `text`."""
    edits = [moved(each, line.source_offset) for each in revision.edits]
    kept = [moved(each, line.source_offset) for each in revision.kept]
    return Revision(list(_with_breaks(edits, text)), kept)


def _with_breaks(edits: list[Edit], text: str) -> Iterator[Edit]:
    """A break within an edit moves to the nearest space before a word."""
    done = 0
    for edit, following in zip_longest(edits, edits[1:]):
        start, end, new = edit.start, edit.end, edit.replacement
        if lost := _BREAK.search(text, start, end):
            is_free = not following or following.start > end
            if space := _LAST_SPACE.search(new):
                new = new[: space.start()] + lost[0] + new[space.end() :]
            elif is_free and _SPACE_AND_WORD.match(text, end):
                end, new = end + 1, new + lost[0]
            elif start > done and _SPACE_AND_WORD.match(
                text[start - 1] + new + text[end : end + 1]
            ):
                start, new = start - 1, lost[0] + new
        done = end
        yield replace(edit, start=start, end=end, replacement=new)
