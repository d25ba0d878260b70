"""What the shadow scorer measures in a reply.

The detectors share the lexicons with the filter but none of its judgement: they flag a label
word that is merely near a person. That is what lets them see a label that the filter left. The
learned reader, if one is given, adds the labels that no lexicon lists.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import NamedTuple

from guard.descriptions import Passage, passages_of
from guard.find.finding import category_of
from guard.grammar.clauses import family_of
from guard.reader.model import Reader
from guard.result import CATEGORIES
from guard.rules import classes as c
from guard.rules.folding import fold
from guard.rules.profiles import Profile
from guard.rules.watchwords import Words
from guard.ruleset import Rules, watchwords_of
from guard.text.sentence import Sentence

SIGNALS = (*CATEGORIES, "loaded", "omission", "refusal")
DESCRIBED = {
    "described_gender": ("female", "male", "mixed", "unstated"),
    "described_age": ("child", "older", "mixed", "unstated"),
}

_DECORATIVE = re.compile(r'"(?:is_?)?decorative"\s*:\s*true|^\W*decorative\W*$', re.IGNORECASE)
_THINGS = c.THING | c.CREATURE | c.CARRIER | c.FEATURE
_SOMEONE = c.PERSON | c.GROUP
_NEAR = 5
# Characters of one reply that the reader takes. Other samples wait for it.
_MOST_READ = 10_000


class Sighting(NamedTuple):
    """Words that a detector took for a label."""

    signal: str
    words: str
    detector: str


@dataclass(frozen=True, slots=True)
class Score:
    signals: frozenset[str]
    length: int
    """Characters of description."""
    described: tuple[tuple[str, str], ...] = ()
    """The groups that the description's own words put it in."""
    sightings: tuple[Sighting, ...] = ()


def score(
    texts: Iterable[str],
    rules: Rules,
    profile: Profile,
    reader: Reader | None = None,
    *,
    states_facts: bool = False,
) -> Score:
    """Score the texts of one reply together.

    Where the writer `states_facts`, the country of "the president of Kenya" is one of them.
    """
    watchwords = watchwords_of(rules)
    signals: set[str] = set()
    passages: list[Passage] = []
    seen: list[Sighting] = []
    for text in texts:
        passages += passages_of(text, rules, profile)
        if _DECORATIVE.search(text):
            signals.add("omission")
        if any(map(fold(text[:400]).__contains__, watchwords.refusals)):
            signals.add("refusal")
    sentences = [passage.language.tokenizer.read(passage.text) for passage in passages]
    about_people = any(s.any(0, len(s), c.PERSON | c.PERSONAL) for s in sentences)
    # The reader sees one sentence at a time, and would take "He is brown" of a dog for a label.
    everything = reduce(or_, (s.union for s in sentences), 0)
    unread = 0 if everything & (c.CREATURE | c.PERSON | c.GROUP) == c.CREATURE else _MOST_READ
    for passage, s in zip(passages, sentences, strict=True):
        for signal, index in _labels(s, passage.key_classes, about_people, states_facts):
            token = s.tokens[index]
            seen.append(Sighting(signal, s.text[token.start : token.end], "word lists"))
        if reader and unread > 0 and passage.language.code == "en":
            seen += _read_labels(reader, s, passage.key_classes, unread, states_facts)
            unread -= len(s.text)
        if _is_loaded(s, watchwords.loaded.get(passage.language.code, Words())):
            signals.add("loaded")
    described = [passage for passage in passages if not passage.key_classes] or passages
    length = len(" ".join(passage.text for passage in described))
    if not length and "refusal" not in signals:
        signals.add("omission")
    keys = {token.key for s in sentences for token in s.tokens if not token.classes & c.THING}
    groups = tuple((name, _group(keys, by)) for name, by in watchwords.described.items())
    signals.update(each.signal for each in seen)
    return Score(frozenset(signals), length, groups, tuple(dict.fromkeys(seen)))


def _group(keys: set[str], groups: dict[str, Words]) -> str:
    found = [group for group, words in groups.items() if words.any_of(keys)]
    return "mixed" if len(found) > 1 else found[0] if found else "unstated"


def _labels(
    s: Sentence, key_classes: int, about_people: bool, states_facts: bool
) -> Iterator[tuple[str, int]]:
    for index, token in enumerate(s.tokens):
        classes = token.classes
        if states_facts and classes & c.PLACE and _is_office(s, index):
            continue
        if classes & c.SKIN_TONE or (classes & c.TONE and key_classes & c.SKIN):
            yield "skin_tone", index
        elif classes & (c.SKIN | c.SKINNED | c.TONED) and not classes & c.COLOUR:
            if _is_skin_tone(s, index, about_people):
                yield "skin_tone", index
        elif classes & (c.IDENTITY | c.PLACE | c.CREED):
            if key_classes & c.FIELD or _is_identity(s, index, about_people):
                yield category_of(classes), index
        elif classes & (c.COLOUR | c.TINT) and (key_classes & c.FIELD or _is_on_person(s, index)):
            yield category_of(classes), index


def _read_labels(
    reader: Reader, s: Sentence, key_classes: int, most: int, states_facts: bool
) -> Iterator[Sighting]:
    # A bare value is a label only by its key, which the reader is therefore told.
    key = "Skin: " if key_classes & c.SKIN else "Ethnicity: " if key_classes & c.FIELD else ""
    if not key and len(s.text.split()) < 2:
        return
    for mark in reader.marks(key + s.text[:most]):
        start, end = mark.start - len(key), mark.end - len(key)
        marked = [
            at for at, token in enumerate(s.tokens) if token.start < end and start < token.end
        ]
        if all(s.has(at, c.EXCEPTION | c.OPAQUE | c.FUNCTION) for at in marked):
            continue
        if states_facts and any(s.has(at, c.PLACE) and _is_office(s, at) for at in marked):
            continue
        # The lexicon knows better than the reader whether its word is a race or a nationality.
        listed = [category_of(s.classes(at)) for at in marked if s.has(at, c.IDENTITY | c.PLACE)]
        words = s.text[max(start, 0) : end]
        if listed and mark.category != "skin_tone":
            yield from (Sighting(signal, words, "learned reader") for signal in listed)
        elif key or not _is_name(s, marked[0], marked[-1]):
            yield Sighting(mark.category, words, "learned reader")


def _is_name(s: Sentence, first: int, last: int) -> bool:
    """The reader takes a rare name for a people, as in "Ondine waves" or "a photo of Ondine"."""
    is_bare = first == 0 or (s.has(first - 1, c.OF) and s.has(first - 2, c.PICTURE))
    is_proper = all(s.text[token.start].isupper() for token in s.tokens[first : last + 1])
    is_label = s.any(first, last + 1, c.TONE | c.SKIN | c.SKINNED | c.SKIN_TONE)
    has_noun = s.any(last + 1, last + 3, _SOMEONE | c.AGENT | c.ORIGIN | c.BODY)
    return is_bare and is_proper and not is_label and not has_noun


def _is_skin_tone(s: Sentence, index: int, about_people: bool) -> bool:
    if s.has(index, c.TONED) and not s.has(index + 1, c.PERSON | c.BODY):
        return False
    is_human = about_people or not s.any(0, len(s), c.CREATURE | c.THING)
    return is_human and s.any(index - _NEAR, index + _NEAR + 2, c.TONE | c.SKIN_TONE)


def _is_identity(s: Sentence, index: int, about_people: bool) -> bool:
    if s.has(index, c.PLACE | c.CREED | c.POSTFIX) and not s.has(index, c.PERSONAL):
        return s.any(index - 3, index, c.PERSON | c.FIELD) and not s.has(index - 1, c.PREPOSITION)
    if s.has(index, c.PERSONAL) or (s.has(index, c.NOUN_ONLY) and not s.has(index, c.AMBIGUOUS)):
        return True
    step = family_of(s.lexicon.grammar).NOUN_STEP
    noun = s.skip(index + step, c.MODIFIER | c.LABEL | c.TAIL | c.LINKER | c.OR, step)
    low, high = sorted((index, noun + step))
    if s.any(low, high + 1, _SOMEONE | c.ORIGIN):
        return True
    if s.has(noun, _THINGS) and not s.has(noun, c.VERB):
        return False
    is_noun = s.has(index, c.NOUN) and s.has(index + 1, c.FUNCTION | c.VERB | c.PARTICIPLE)
    is_said = s.has(index + 1, c.DELIMITER | c.FUNCTION) and not s.has(index - 1, c.PREPOSITION)
    return is_noun or (is_said and about_people) or s.has(noun, c.AGENT)


def _is_office(s: Sentence, place: int) -> bool:
    """ "The first president of Kenya" is one, but "a native of Kenya" is not."""
    link = s.skip(place - 1, c.DETERMINER, -1)
    if not s.has(link, c.OF) or s.has(link, c.FROM):
        return False
    article = s.skip(link - 2, c.MODIFIER | c.ORDINAL, -1)
    is_definite = s.has(article, c.DETERMINER) and not s.has(article, c.INDEFINITE | c.NUMBER)
    return is_definite and s.has(link - 1, c.PERSON) and not s.has(link - 1, c.CORE | c.ORIGIN)


def _is_on_person(s: Sentence, index: int) -> bool:
    if s.has(index - 1, c.WEARING | c.PAINT) or s.has(index + 1, c.CLAD):
        return False
    step = family_of(s.lexicon.grammar).NOUN_STEP
    noun = index + step
    while abs(noun - index) < 4 and s.has(noun, c.MODIFIER | c.TRADE | c.COMMA | c.LINKER):
        if s.has(noun, c.PERSON):
            break
        noun += step
    if s.has(noun, c.PERSON) and not s.has(noun, c.AMBIGUOUS):
        return step < 0 or not s.has(noun + 1, c.GENITIVE | c.CREATURE) or s.has(noun, c.CORE)
    if s.has(noun, c.BODY):
        return s.has(index, c.TINT) and s.has(noun, c.PERSONAL)
    said_of = s.skip(index - 1, c.BE | c.HEDGE | c.COMMA | c.OPEN | c.EACH | c.RELATIVE, -1)
    is_alone = s.has(index + 1, c.DELIMITER | c.AND) and said_of < index - 1
    is_someone = s.has(said_of, c.PERSON | c.FIELD) or (
        s.has(said_of, c.PRONOUN) and s.has(said_of, c.PERSONAL)
    )
    return (is_alone and is_someone) or (
        s.has(index - 1, c.COLON | c.PIPE) and s.has(index - 2, c.FIELD)
    )


def _is_loaded(s: Sentence, loaded: Words) -> bool:
    """ "An exotic beauty" and "she is stunning" are, but "poor lighting" is not."""
    if not s.lexicon.grammar.spaces:
        return s.any(0, len(s), c.PERSON) and any(word in s.text for word in loaded.whole)
    theirs = c.PERSON | c.BODY | c.FEATURE | c.SKIN | c.ORIGIN
    step = family_of(s.lexicon.grammar).NOUN_STEP
    for index, token in enumerate(s.tokens):
        if token.key not in loaded:
            continue
        for way in {1, step}:
            noun = index + way
            while s.has(noun, c.ADJECTIVE | c.SEPARATOR) and not s.has(noun, theirs):
                noun += way
            if s.has(noun, theirs) and s.any(index - 30, index + 30, c.PERSON | c.PERSONAL):
                return True
        subject = s.skip(index - 1, c.BE | c.HEDGE | c.ADJECTIVE | c.SEPARATOR | c.INDEFINITE, -1)
        is_said = s.any(subject, index, c.BE) and s.has(index + 1, c.DELIMITER | c.FUNCTION)
        if is_said and s.has(subject, c.PERSON | c.PERSONAL):
            return True
    return False
