"""Quick tests that rule out most sentences: one before they are tokenized, and one after.

Nearly all their work is on colours, which most descriptions have and few say of a person.
"""

import re
from collections import defaultdict
from collections.abc import Set
from functools import lru_cache
from itertools import pairwise

from guard.grammar.clauses import family_of
from guard.rules import classes as c
from guard.rules.folding import words_of
from guard.rules.lexicon import Lexicon
from guard.text.sentence import Sentence

_STRONG = c.IDENTITY | c.SKIN_TONE | c.SKIN | c.SKINNED | c.FIELD
_WEAK = c.COLOUR | c.TINT | c.TONED
# Labels only near a person: "of color", "from India".
_DEPENDENT = c.POSTFIX | c.PLACE | c.CREED
_LIKENS = c.OF | c.SHADE  # the colour of
_WATCHED = _STRONG | _WEAK | _DEPENDENT | c.SHADE
_OF_BODY = c.TINT | c.TONED
_HEADS = c.PERSON | c.GROUP | c.PROFORM
_THINGS = c.THING | c.FEATURE | c.CREATURE | c.CARRIER
_BEFORE_HEAD = (
    c.ADJECTIVE | c.TRADE | c.PARTICIPLE | c.TONED | c.TAIL | c.ADVERB | c.HEDGE | c.NUMBER
    | c.QUALIFIER | c.AND | c.OR
)  # fmt: skip
_MORE_THAN_THING = _HEADS | _BEFORE_HEAD | c.BODY | c.FUNCTION | c.SHADE | c.PERSONAL
_ENDS_NOUN = c.FUNCTION & ~(c.AND | c.OR | c.DETERMINER)
_NO_NOUN = c.FUNCTION | c.PERSONAL | c.EDGE
_OPENS_ALONE = c.BE | c.HEDGE | c.LABEL
_EVERYDAY = c.FUNCTION | c.COMMON | c.THING | c.PICTURE | c.POSITION | c.ORIGIN
_LISTED = c.MODIFIER | c.PARTICIPLE | c.AND | c.DEGREE
_MORE_PAINT = c.AND | c.PAINT
_KINDS_OF_COLOUR = c.PAINT | c.MODIFIER | c.LABEL
_OPENS_NOUN = c.DETERMINER | c.POSSESSIVE
_BEFORE_SAID = c.BE | c.HEDGE | c.EACH | c.PERSON
_COUNTS = c.EACH | c.NUMBER
# A clause within the sentence may open with its adjectives: "left: pale and thin, a man sits".
_OPENS_CLAUSE = re.compile(r"[:;|(–—]| - ")
_LONGEST_WALK = 12
_MOST_WORDS = 200


class _Classes(dict[str, int]):
    """Those of single words. Part of a longer term counts as that term: "flight [attendant]"."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon.entries)
        self._guess = lru_cache(maxsize=4096)(lexicon.classify)
        for key, classes in lexicon.entries.items():
            if " " in key and classes & (_HEADS | c.TRADE | c.MODIFIER | c.EACH):
                words = words_of(key)
                for word in words:
                    self[word] |= 0 if self[word] & c.FUNCTION else c.TRADE
                self[words[-1]] |= classes & (c.PERSON | c.EACH)
            elif " " in key and classes & c.ADPOSITION and not self[words_of(key)[0]] & c.NOUNS:
                self[words_of(key)[0]] |= c.EDGE  # "due [to]" is no noun

    def __missing__(self, word: str) -> int:
        return self._guess(word)


class Screen:
    """Says no only where the rules would find nothing."""

    def __init__(self, lexicon: Lexicon) -> None:
        grammar = lexicon.grammar
        # Without clean word boundaries, tokenizing is the only way to know.
        self.passes_all = not grammar.spaces or bool(grammar.article)
        self._reads_on = family_of(grammar).PILES_NOUNS
        self._strong: set[str] = set()
        self._weak: set[str] = set()
        self._phrases: dict[str, list[str]] = defaultdict(list)
        for key, classes in lexicon.entries.items() if not self.passes_all else ():
            if classes & (_STRONG | _WEAK | _DEPENDENT) or classes & _LIKENS == _LIKENS:
                words = [key] if key.isalpha() else words_of(key) or [key]
                self._add_trigger(words, classes, lexicon.entries)
        self.triggers = frozenset(self._strong | self._weak | self._phrases.keys())
        self._classes: dict[str, int] = _Classes(lexicon) if self._reads_on else {}
        known = self._classes.items()
        self._colours = {
            word: (
                word.capitalize() * bool(classes & c.COLOUR),
                _HEADS | c.BODY * bool(classes & _OF_BODY),
            )
            for word, classes in known
            if word in self._weak
        }
        self._things = frozenset(word for word, k in known if _is_thing(k) and not k & c.VERB)
        self._bearers = frozenset(word for word, classes in known if _can_bear(classes))
        self._bodies = frozenset(word for word, classes in known if classes & c.BODY)
        self._counts = frozenset(word for word, classes in known if classes & _COUNTS)

    def _add_trigger(self, words: list[str], classes: int, entries: dict[str, int]) -> None:
        if len(words) > 1 or not classes & (_STRONG | _WEAK):
            rarest = max(words, key=lambda word: (not entries.get(word, 0) & _EVERYDAY, len(word)))
            self._phrases[rarest].append(f" {' '.join(words)} ")
        else:
            (self._strong if classes & _STRONG else self._weak).add(words[0])

    def may_hold_label(self, text: str, words: list[str], hits: Set[str] | None = None) -> bool:
        """`words` are those of `text`, folded, and `hits` the triggers among them, if known."""
        if self.passes_all or "#" in text:  # a hashtag runs its words together
            return True
        for word in hits or self.triggers.intersection(words):
            if word in self._strong or (word in self._weak and self._may_reach(word, text, words)):
                return True
            for phrase in self._phrases.get(word, ()):
                if phrase in f" {' '.join(words)} ":
                    return True
        return False

    def _may_reach(self, colour: str, text: str, words: list[str]) -> bool:
        """Whether a colour could be said of a person, before its noun or apart from it."""
        # A tag would count as a word, and on very many words the work would be quadratic.
        if not self._reads_on or "<" in text or "](" in text or len(words) > _MOST_WORDS:
            return True
        (capitalised, heads), at = self._colours[colour], -1
        if capitalised and text.find(capitalised, 1) > 0:
            return True  # with a capital, it is taken for an identity
        for _ in range(words.count(colour)):
            at = words.index(colour, at + 1)
            following = words[at + 1] if at + 1 < len(words) else ""
            if following in self._things and f"{colour} {following}" in text:
                continue
            if self._leads_to(heads, words, at):
                return True
            if self._has_noun(text.lower(), words, at):
                continue
            if self._has_bearer(heads, words, at) or _OPENS_CLAUSE.search(text):
                return True
        return False

    def _leads_to(self, heads: int, words: list[str], at: int) -> bool:
        is_paint = False
        for word in words[at + 1 : at + _LONGEST_WALK]:
            classes = self._classes[word]
            if is_paint and not classes & c.CLAD:  # "green" ends it, but not "green-eyed"
                break
            if classes & heads:
                return True
            if not classes & _BEFORE_HEAD:
                break
            is_paint = classes & _KINDS_OF_COLOUR == c.PAINT
        return False

    def _has_bearer(self, heads: int, words: list[str], at: int) -> bool:
        """Whether a colour, if it stood alone, would have someone to be said of."""
        classes, earlier = self._classes, words[:at]
        if not self._bearers.isdisjoint(earlier) or classes.get(words[0], 0) & _OPENS_ALONE:
            return True
        if heads & c.BODY and not self._bodies.isdisjoint(earlier):
            return True
        if all(classes.get(word, 0) & _LISTED for word in earlier[1:]):
            return True  # tall, white, he stands by the door
        is_opened = classes.get(words[at - 1], 0) & (c.INDEFINITE | c.CONJUNCTION)
        near = earlier[-3:]
        return bool(is_opened) or not self._counts.isdisjoint(near) or any(map(str.isdigit, near))

    def _has_noun(self, text: str, words: list[str], at: int) -> bool:
        """Whether the colour begins a noun phrase, as in "a black and white cat"."""
        classes, end = self._classes, at + 1
        before = classes[words[at - 1]] if at else 0
        if before & c.ADPOSITION and f"{words[at - 1]} {words[at]}" in text:
            return True
        while end < len(words) and classes[words[end]] & _MORE_PAINT:
            end += 1
        after = classes[words[end]] if end < len(words) else c.EDGE
        is_opened = before & _OPENS_NOUN and not before & c.EACH
        is_verb = (after & c.SINGULAR or (before & c.BE and after & c.VERB)) and not (
            is_opened and after & _THINGS
        )
        if is_verb or after & _NO_NOUN or classes[words[end - 1]] & c.AND:
            return False
        may_be_said = before & _BEFORE_SAID or (after & _BEFORE_HEAD and not is_opened)
        if may_be_said and (end > at + 1 or not after & _THINGS):
            return False
        return " ".join(words[at : end + 1]) in text

    def clears(self, s: Sentence) -> bool:
        """Whether the tokens show that nothing in the sentence can be a label."""
        if self.passes_all or not self._reads_on:
            return False
        for at, token in enumerate(s.tokens):
            if not (word := token.classes) & _WATCHED:
                continue
            if word & (_STRONG | c.POSTFIX) or (word & _WEAK and _may_label(s, at)):
                return False
            if word & _LIKENS == _LIKENS and s.any(0, at, c.BODY):
                return False
            if word & _DEPENDENT and (s.any(at - 4, at, c.FROM) or s.any(0, len(s), c.ORIGIN)):
                return False
        return True


def _is_thing(classes: int) -> bool:
    return bool(classes & _THINGS) and not classes & _MORE_THAN_THING


def _can_bear(classes: int) -> bool:
    """Whether "is white" can be a label, if said of this word."""
    if classes & c.RELATIVE and classes & c.PERSONAL:
        return True
    if classes & c.PRONOUN:
        return not classes & c.NEUTER
    return classes & (c.PERSON | c.THING) == c.PERSON


def _may_be_someone(s: Sentence, colour: int, noun: int) -> bool:
    """Not "a cowboy hat", nor "a star" or "a body" with no sign of a person about."""
    if s.has(noun, c.PROFORM):
        return not s.any(colour - 2, colour, c.INDEFINITE)
    is_vague = (
        s.has(noun, c.BODY) and s.has(colour, c.COLOUR | c.AMBIGUOUS) and not s.has(noun, c.PERSON)
    )
    if s.has(noun, _THINGS) or (is_vague and not s.has(colour + 1, c.TONED)):
        signs = c.PERSONAL | c.WORN | c.POSSESSIVE | c.PERSON
        return any(
            s.has(at, signs) and not s.has(at, c.NEUTER) for at in range(len(s)) if at != noun
        ) or s.has(noun, c.PERSONAL)
    return (
        s.has(noun, c.CORE | c.PLURAL)
        or s.classes(noun + 1) & (c.WORN | c.THING | c.VERB) != c.WORN | c.THING
    )


def _is_it(s: Sentence, at: int) -> bool:
    """Whether the token is "it", "its head", "the car" opening a clause, or a thing's "which"."""
    opens = s.has(at - 2, c.EDGE | c.BREAK) or (s.has(at - 3, c.COMMA) and s.has(at - 2, c.AND))
    if opens and s.has(at - 1, c.DETERMINER | c.POSSESSIVE) and _is_thing(s.classes(at)):
        return True
    if s.has(at, c.BODY | c.FEATURE) and s.has(at - 1, c.POSSESSIVE):
        return s.has(at - 1, c.NEUTER)
    if s.has(at, c.RELATIVE) and not s.has(at, c.PERSONAL):
        return _is_thing(s.classes(s.skip(at - 1, c.COMMA, -1)))
    return s.has(at, c.PRONOUN) and s.has(at, c.NEUTER)


def _picks(s: Sentence, at: int) -> bool:
    """Whether a count may stand for people: not in "one car", nor in "is all black"."""
    is_adverb = s.has(at - 1, c.BE) and s.has(at, c.EACH) and not s.has(at, c.NUMBER)
    return s.has(at, _COUNTS) and not is_adverb and not _is_thing(s.classes(at + 1))


def _may_label(s: Sentence, at: int) -> bool:
    """As `_may_reach`, but knowing the punctuation and the terms of several words."""
    if s.has(at, c.CAPITAL) and s.has(at, c.COLOUR):
        return True
    if s.is_paint(at):
        return False
    heads, end = _HEADS | c.BODY if s.has(at, _OF_BODY) else _HEADS, at + 1
    while s.has(end, c.WORD | c.COMMA | c.OR | c.OPEN | c.CLOSE) and not s.has(end, _ENDS_NOUN):
        if s.has(end, heads) and _may_be_someone(s, at, end):
            return True
        if _is_thing(s.classes(end)):
            break
        end += 1
    before = s.skip(at - 1, c.PAINT | c.TONE | c.DEGREE | c.AND, -1)
    after = s.classes(s.skip(at + 1, c.ADJECTIVE))
    if s.has(before, c.ADPOSITION) or (
        _is_thing(after) and not (after & c.VERB and s.has(before, c.BE))
    ):
        return False
    opener = s.skip(before, c.ADJECTIVE & ~c.PERSON, -1)
    noun = s.skip(at + 1, c.ADJECTIVE | c.TONED | c.SEPARATOR)
    is_opened = s.has(opener, c.DETERMINER | c.POSSESSIVE | c.ADPOSITION)
    is_picked = s.has(opener, _COUNTS) and s.any(at, noun, c.SEPARATOR)
    has_noun = s.has(noun, c.WORD) and not s.has(noun, _NO_NOUN | c.SINGULAR | c.PARTICIPLE)
    if is_opened and not is_picked and (has_noun or (noun > at + 1 and s.has(noun - 1, _THINGS))):
        return False
    if (s.has(before, c.BE) and _is_it(s, before - 1)) or s.classes(at) & _OF_BODY == c.TONED:
        return False
    opens = s.has(0, _OPENS_ALONE) or s.has(opener, c.BREAK | c.CONJUNCTION)
    opens |= s.skip(at - 1, _LISTED | c.COMMA, -1) <= 0 and s.any(at, at + 5, c.COMMA)
    is_noun = s.has(at - 1, c.INDEFINITE) and not s.has(at + 1, c.PAINT | c.TONED | c.THING)
    if opens or is_noun or any(_picks(s, word) for word in range(at - 3, at)):
        return True
    return any(
        _can_bear(token.classes) or token.classes & heads & c.BODY
        for token, after in pairwise(s.tokens[: at + 1])
        if not after.classes & c.GENITIVE
    )
