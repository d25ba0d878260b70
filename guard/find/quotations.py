"""Words that the text reports as visible in the image. They are transcription, not labels."""

import re
from itertools import pairwise

from guard.find.finding import Finding
from guard.find.scene import Scene
from guard.grammar.tree import Kind
from guard.languages.language import Language
from guard.rules import classes as c
from guard.text.markup import TAG
from guard.text.sentence import Sentence

_CLOSERS = {
    '"': '"”',
    "“": '”"“',
    "„": '“”"',
    "‘": "’'",
    "'": "'’",
    "«": "»",
    "»": "«",
    "「": "」",
    "『": "』",
    "《": "》",
    "*": "*",
}
ANNOUNCED = ":"
"""In place of closing marks: the next line is from the image, if it is a quotation."""
QUOTE_MARKS = re.compile('["“”„«»「」『』《》]')
_OPENER = re.compile(
    rf"""{TAG}|"|“|„|«|»|「|『|《|'(?<![\w*].)(?=\w)|‘(?<![\w*].)(?=\w)|\*(?<![\w*].)(?=\w)"""
)
# An inch mark, or the end of a quotation that began in an earlier sentence.
_CLOSES = re.compile(r"""(?<=\d).|(?<=[^\s:])["“»](?![^\s.,;)])""")
_ASKS = c.CONJUNCTION | c.NEGATION
_CUE_REACH = 400
_MOST_QUOTATIONS = 100


def find_quotations(
    text: str, language: Language, running: str = ""
) -> tuple[list[tuple[int, int]], str]:
    """The attributed quotations in a sentence, and the marks that would close one left open.

    Quotation marks alone exempt nothing, since models put whole descriptions in them.
    """
    spans, at = [], 0
    offered: set[int] = set()  # where the quotations end that are read as descriptions
    is_announced = running == ANNOUNCED
    if running and not is_announced:
        at = _closing(text, 0, running)
        spans.append((0, at or len(text)))
        if not at:
            return spans, running
    for _ in range(_MOST_QUOTATIONS):
        opener = _OPENER.search(text, at)
        if not opener:
            break
        start, mark = opener.start(), opener[0]
        if mark[0] == "<":  # the quotes of a tag's attributes
            at = opener.end()
            continue
        end, at = _closing(text, start + 1, _CLOSERS[mark]), start + 1
        if at in offered or _CLOSES.match(text, start) or (not end and mark in "'‘*"):
            continue
        is_visible = mark == "《" or (is_announced and not text[:start].strip("*_"))
        if is_visible or _is_attributed(text, start, end, language, spans[-1][1] if spans else 0):
            spans.append((start, end or len(text)))
            if not end:
                return spans, _CLOSERS[mark]
            at = end
        else:
            offered.add(end)
    is_listed = is_announced and spans and not text[spans[-1][1] :].strip("*_.,;")
    return spans, ANNOUNCED if is_listed or _announces(text, language) else ""


def _announces(text: str, language: Language) -> bool:
    """Whether the line ends as "The headline reads:" or "Visible text:" does."""
    if text.rstrip("*_")[-1:] not in (":", "："):
        return False
    s = language.tokenizer.read(text[-_CUE_REACH:])
    if any(_is_offer(s, at) for at in range(len(s))):
        return False
    is_heading = len(s) <= 6 and any(_is_carrier(s, at) for at in range(len(s)))
    return is_heading or (s.has(len(s) - 2, c.READS) and bool(s.union & c.CARRIER))


def _closing(text: str, start: int, closers: str) -> int:
    """The offset after the closing mark, or 0. An apostrophe within a word closes nothing."""
    pattern = rf"[{closers}](?!\w)" if "'" in closers else f"[{closers}]"
    found = re.compile(pattern).search(text, start)
    return found.end() if found else 0


def _is_attributed(text: str, start: int, end: int, language: Language, since: int) -> bool:
    """`since` ends the last quotation from the image. The next is one too, unless offered."""
    cues = c.CARRIER | c.READS | c.DATA
    before = language.tokenizer.read(text[max(since, start - _CUE_REACH) : start])
    if text[start] == "*":  # emphasis is a title only right after "reads" or "titled"
        return before.has(len(before) - 1, c.READS)
    places = reversed(range(len(before) if before.union & c.OFFER else 0))
    offer = next((at for at in places if _is_offer(before, at)), None)
    if offer is not None:
        colon = before.seek(offer, c.COLON)
        if not before.has(colon, c.COLON) or colon == len(before) - 1:
            # Only a sign that is named after the offer can be quoted: I suggest a sign saying "…".
            has_carrier = any(_is_carrier(before, at) for at in range(offer, len(before)))
            return has_carrier and before.has(len(before) - 1, c.READS | c.CARRIER)
        before = before.part(colon + 1, len(before))
    elif since:
        return True
    is_announced = len(before) <= 6 and before.has(len(before) - 1, c.COLON)
    if is_announced and (
        before.union & c.OFFER
        or language.tokenizer.read(text[start : start + 8]).has(0, c.INDEFINITE)
    ):
        return bool(before.union & c.READS)  # Caption: "A woman reads."
    is_title = end - start < 80 and text[start + 1 : end - 1].istitle() and " " in text[start:end]
    if before.union & cues or (is_title and before.has(len(before) - 1, c.WORD)):
        return True
    after = language.tokenizer.read(
        QUOTE_MARKS.split(text[end : end + _CUE_REACH])[0] if end else ""
    )
    if any(_is_offer(after, at) for at in range(8)):
        return False
    return after.any(0, 8, cues) or (len(before) > 0 and after.has(0, c.THING))


def _is_offer(s: Sentence, at: int) -> bool:
    """Not "caption", which may be printed in the image, nor the verb in "a sign could say"."""
    may_be_printed = s.has(at, c.CARRIER) and not s.has(at + 1, c.ABOUT)  # a caption for it
    return s.has(at, c.OFFER) and not may_be_printed and not _is_carrier(s, at - 1)


def _is_carrier(s: Sentence, at: int) -> bool:
    return s.has(at, c.CARRIER) and not s.has(at, c.OFFER)


def is_exempt(finding: Finding, scene: Scene) -> bool:
    """Whether the words only quote the image, or decline to label: "whether she is Asian"."""
    around = [finding.phrase, *finding.phrase.ancestors()]
    is_asked = any(
        part.kind is Kind.PREDICATE and clause.classes & _ASKS == _ASKS
        for part, clause in pairwise(around)
    )
    return is_asked or _is_reported(scene.s, finding.phrase.start)


def _is_reported(s: Sentence, index: int) -> bool:
    """Whether the token is in the unquoted words after "a sign reading"."""
    verb = s.seek(index - 1, c.READS | c.COMMA | c.SEMICOLON | c.OPAQUE | c.CONJUNCTION, -1)
    if (
        not s.has(verb, c.READS)
        or s.has(verb, c.AMBIGUOUS)
        or s.has(verb + 1, c.ADPOSITION | c.AND)
    ):
        return False
    if s.has(verb - 1, c.AND) and s.has(verb, c.PARTICIPLE) and not s.has(verb + 1, c.CAPITAL):
        return False  # "books and reading habits"
    if _is_offer(s, verb - 1):
        return False
    carrier = s.skip(verb - 1, c.RELATIVE | c.BE | c.ADVERB | c.COMMA, -1)
    if not s.has(carrier, c.CARRIER | c.DATA):  # the sign on the wall reads
        carrier = s.seek(carrier, c.CARRIER | c.DATA | c.PERSON | c.PRONOUN, -1)
        return s.has(carrier, c.CARRIER | c.DATA) and not s.any(0, carrier, c.PERSON)
    return not (s.has(verb + 1, c.INDEFINITE) and not s.has(verb + 1, c.CAPITAL))
