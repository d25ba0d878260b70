"""Languages whose adjectives stand before the noun: English, German and Dutch."""

from collections.abc import Iterator
from itertools import pairwise

from guard.grammar.family import ADJECTIVAL, JOINER, NOUNISH, OPENS_NOUN, Family
from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c
from guard.text.sentence import Sentence

_SOMEONE = c.PERSON | c.GROUP
_STATES_IDENTITY = c.IDENTITY | c.SKIN_TONE
_OBJECT = c.DETERMINER | c.POSSESSIVE | c.PRONOUN
_LISTED = (Kind.QUALITY, Kind.COMMA, Kind.AND)
_MANY = c.PLURAL | c.MASS
_LONGEST_RUN = 14


class Germanic(Family):
    """Nouns pile up into compounds, and many of them are verbs too."""

    MOVES_VERB = True
    PILES_NOUNS = True

    def read(self) -> list[Phrase]:
        """A second "is" can be left out: "one man is tall; the other, short"."""
        chunks = super().read()
        is_stated = False
        for at, said in enumerate(chunks):
            if said.kind is not Kind.QUALITY or not said.classes & c.LABEL or at < 2:
                continue
            comma = chunks[at - 1]
            is_last = self.k[said.end] & c.BREAK and comma.kind in (Kind.COMMA, Kind.NOUN)
            if is_stated and is_last and self._has_new_subject(at):
                verb = Phrase(
                    Kind.PREDICATE, comma.end - (comma.kind is Kind.COMMA), said.start, c.BE
                )
                chunks[at - (comma.kind is Kind.COMMA) : at] = [verb]
                break
            is_stated = is_stated or comma.is_a(Kind.PREDICATE, c.BE)
        return chunks

    def _has_new_subject(self, at: int) -> bool:
        for chunk in reversed(self.chunks[:at]):
            if chunk.kind is Kind.PREDICATE:
                break
            if chunk.picks or (chunk.classes & c.PERSON and chunk.is_definite):
                return True
        return False

    def nominal(self, start: int) -> Phrase:
        noun = self._plain_nominal(start)
        while self.k[noun.end] & c.GENITIVE and noun.kind is Kind.NOUN:
            noun.end += 1
            owner = noun
            if self.is_content(owner.end):
                noun = self._plain_nominal(owner.end, is_owned=True)
            else:  # "his sister's is white" is about a thing of hers
                noun = Phrase(Kind.NOUN, owner.end - 1, owner.end, c.WORD | c.THING)
            noun.adopt(Role.OWNER, [owner])
        return noun

    def _plain_nominal(self, start: int, is_owned: bool = False) -> Phrase:
        k = self.k
        body = self.determiners(start)
        is_determined = is_owned or body > start
        if body > start and self._stands_alone(start, body):
            return self.lone_determiner(start, body)
        end = self.run_end(start, body, is_determined)
        is_proform = is_determined and k[end] & c.PROFORM and self._is_adjective(end - 1)
        if is_proform and not (k[start] & c.NUMBER and self.is_content(end + 1)):
            head = Phrase(Kind.WORD, end, end + 1, k[end])
            return self.noun(start, body, head, self.qualities(body, end))
        *before, head = self._fused(self.qualities(body, end)) or [self.quality(body)]
        is_noun = head.classes & (NOUNISH | c.SHADE) or not head.classes & (ADJECTIVAL | c.ADVERB)
        if not is_determined and not before and head.classes & c.ADJECTIVE:
            # "Male" and "light" are adjectives after "is".
            is_said = self.last.classes & c.BE or (self.last.kind is Kind.COMMA and k[end] & JOINER)
            is_noun = is_noun and not (head.classes & c.TONE or is_said)
        elif not is_determined and head.classes & (c.TONE | c.PAINT):
            is_noun = False
        if is_noun or is_determined:
            return self.noun(start, body, head, before)
        quality = self.quality(start)
        is_subject = self.last.kind is Kind.BREAK and quality.classes & c.NOUN
        if is_subject and k[quality.end] & (c.PARTICIPLE | c.WITH | c.WEARING | c.FINITE):
            return self.noun(start, start, quality, [])  # Asian playing a flute
        return quality

    def _stands_alone(self, start: int, body: int) -> bool:
        """As "one" does in "one sits", and "her" in "beside her"."""
        k, word = self.k, self.k[body]
        if not self.is_content(body):
            return True
        if not k[body - 1] & (c.EACH | c.NUMBER) or word & (NOUNISH | c.LABEL):
            return False
        if word & c.PARTICIPLE:
            return not (word & c.MODIFIER and self._leads_to(body + 1, _SOMEONE))
        return bool(
            word & (c.VERB | c.HEDGE) and not word & c.MODIFIER and not k[body + 1] & c.LABEL
        )

    def _fused(self, qualities: list[Phrase]) -> list[Phrase]:
        """In a loosely written "dark skin man", two words are one adjective."""
        for at in range(len(qualities) - 3, -1, -1):
            tone, skin = qualities[at : at + 2]
            stated = c.SKIN_TONE if tone.classes & c.TONE and skin.classes & c.SKIN else 0
            stated |= tone.classes & c.IDENTITY if skin.classes & c.ORIGIN else 0
            if stated and qualities[-1].classes & (_SOMEONE | c.BODY):
                fused = Phrase(Kind.QUALITY, tone.start, skin.end, c.WORD | stated)
                qualities[at : at + 2] = [fused]
        return qualities

    def run_end(self, start: int, body: int, is_determined: bool) -> int:
        """Where the adjectives and nouns that begin at `body` end."""
        k, end = self.k, self.quality_end(body)
        while True:
            if k[end] & JOINER:
                after = self.skip(end, JOINER)
                if after - end > 2 or not self._joins(end - 1, after, is_determined):
                    return end
            elif k[end] & c.OPEN and k[end + 2] & c.CLOSE and self._is_adjective(end - 1):
                if not self.is_content(end + 3) or k[end + 3] & (c.VERB | c.PARTICIPLE):
                    return end
                after = end + 3  # a young (Asian) woman
            elif (
                k[end] & c.TO
                and k[end - 1] & k[end + 1] & c.MODIFIER
                and self._is_adjective(end - 1)
            ):
                if not self._leads_to(end + 1, c.FEATURE):
                    return end
                after = end + 1  # short to medium-length hair
            elif self.is_content(end) and self.goes_on(start, end):
                after = end
            else:
                return end
            end = self.quality_end(after)

    def _is_adjective(self, at: int) -> bool:
        word = self.k[at]
        if word & NOUNISH:
            return bool(word & (c.MODIFIER | c.TONE) and not word & (c.CORE | c.FEATURE))
        return bool(word & (ADJECTIVAL | c.PARTICIPLE))

    def _joins(self, before: int, after: int, is_determined: bool) -> bool:
        """Whether the comma or "and" between two words parts adjectives of one noun."""
        k = self.k
        left, right = k[before], k[after]
        if is_determined and right & c.LABEL and not left & c.LABEL and k[after + 1] & c.BREAK:
            return False  # no noun follows: "the one on the right, white"
        is_dress = not is_determined and self.last.classes & c.WEARING and left & c.PAINT
        if is_dress and right & (c.IDENTITY | c.HEDGE):
            return False  # men in orange, probably Buddhist monks
        is_skins = left & (c.TONE | c.TEXTURE | c.PAINT | c.LABEL)
        if not is_skins and right & c.TONE and self._leads_to(after, c.SKIN | c.BODY):
            is_noun = left & c.POSITION or self._ends_in_s(before) or self.last.kind is Kind.BREAK
            if is_noun and not (is_determined and self.last.kind is Kind.BREAK):
                return False  # on the left, dark skin
        if right & c.HEDGE and not self.is_content(after + 1):
            return False  # in her 20s, possibly of Thai descent
        if not self.is_content(after) or right & c.NUMBER:
            return bool(right & c.LABEL and left & c.LABEL and self._leads_to(after, _SOMEONE))
        if right & c.PARTICIPLE and not right & c.TEXTURE:
            return self._is_adjective(before) and is_determined and self._leads_to(after, _SOMEONE)
        if not self._is_adjective(before) or left & c.PERSON:
            # Only what follows can show that a word which we do not know is an adjective.
            is_first = not self._is_adjective(before - 1)
            may_be_adjective = (self.is_unknown(before) and is_first) or left & c.MODIFIER
            needs_article = self._leads_to(after, c.PERSON) or (
                self._leads_to(after, c.SKIN) and self._leads_to(after, c.PERSONAL)
            )
            is_listed = not is_determined and not left & c.MODIFIER
            return bool(may_be_adjective and right & ADJECTIVAL and needs_article and not is_listed)
        is_said = not is_determined and left & (c.LABEL | c.TONE) and self._follows_copula()
        if is_said and not self._leads_to(after, (c.NOUNS | c.SHADE) & ~c.PERSON | c.CORE):
            noun = k[self.skip(after, ADJECTIVAL | JOINER)]
            return bool(noun & c.PERSON) and not right & c.PERSON  # is white and blonde
        if not right & (ADJECTIVAL | c.HEDGE | c.ADVERB):
            is_middle = self.is_content(after + 1) and not k[after + 1] & (c.VERB | c.PARTICIPLE)
            if right & c.PERSON and k[before + 1] & c.COMMA:
                return is_determined and not left & c.IDENTITY  # a young, smiling, woman
            is_aside = self.last.kind is Kind.COMMA and (
                not is_determined or k[before - 1] & c.EACH
            )
            if left & c.LABEL and is_aside and not k[after + 1] & _SOMEONE:
                return False  # two women, probably Thai, whittle wood
            return (self.is_unknown(after) or bool(right & c.TRADE)) and is_middle
        if left & _STATES_IDENTITY and not right & (c.LABEL | c.QUALIFIER | c.HEDGE):
            is_object = self.last.kind is Kind.LINK and not is_determined and k[before + 1] & c.AND
            nouns = _SOMEONE | c.THING if is_object else _SOMEONE  # of Thai and modern design
            is_third = is_object and self._is_adjective(before - 1) and not k[before - 1] & c.LABEL
            if is_third and self.is_content(after + 1):
                return True  # of old Thai and modern elements
            return self._leads_to(after, nouns) or (is_determined and not left & c.NOUN)
        if left & _STATES_IDENTITY and not right & c.IDENTITY:
            return not self._leads_to(after, c.THING | c.FEATURE | c.SKIN)
        return True

    def _leads_to(self, at: int, classes: int) -> bool:
        """Whether the first noun after some adjectives has one of the classes."""
        k = self.k
        for word, after in pairwise(k[at : at + _LONGEST_RUN]):
            # "Female" and "senior" are nouns where no other noun follows.
            is_last = word & c.PERSON and not after & (NOUNISH | ADJECTIVAL | c.TRADE)
            if word & classes and word & NOUNISH and (is_last or not word & c.MODIFIER):
                return True
            is_passed = word & (ADJECTIVAL | JOINER | c.TRADE | c.HEDGE | c.ADVERB)
            if not is_passed and not (word & c.PARTICIPLE and word & c.GUESSED):
                break
        return False

    def goes_on(self, start: int, at: int) -> bool:
        """Whether the word belongs to the noun phrase that began at `start`."""
        k = self.k
        left, word, after = k[at - 1], k[at], k[at + 1]
        if word & c.POSTFIX and not after & c.NOUNS:
            return False
        if word & c.HEDGE and not word & NOUNISH and k[at + 1] & c.DELIMITER:
            return False
        if word & c.NAME or left & c.NAME:
            if word & c.NAME:
                return not left & (_SOMEONE | c.THING) or bool(left & c.NAME)
            is_compound = word & (NOUNISH | c.TRADE) and not left & c.FULL_NAME
            return bool(is_compound or word & _SOMEONE) and not self._looks_finite(start, at)
        if word & (c.ADVERB | c.HEDGE | c.NEGATION) and not word & (NOUNISH | c.MODIFIER):
            return self._is_adjective(at - 1) and self._leads_to(at + 1, NOUNISH)
        if self._is_surely_verb(start, at):
            return False
        is_head = left & c.PERSON and not word & c.NOUN and not self._leads_to(at, c.NOUNS)
        if self._is_adjective(at - 1) and not is_head:
            return self._goes_on_after_adjective(start, at)
        if word & c.NUMBER:
            return bool(after & c.PERSON and not left & c.NOUNS)
        if word & (c.CLAD | c.SKINNED | c.TONED) and self._leads_to(at + 1, NOUNISH):
            return not left & _SOMEONE and not word & c.PERSONAL
        if self._is_adjective(at) and not (word & NOUNISH and not self._leads_to(at + 1, NOUNISH)):
            # Only in a loosely written "blond hair Asian woman", or after an unlisted adjective.
            if word & c.PARTICIPLE and (not word & (c.TRADE | c.THING) or left & c.ORIGIN):
                return False
            is_loose = left & (c.FEATURE | c.SKIN | c.TRADE) and self._leads_to(at, c.CORE)
            is_open = self.is_unknown(at - 1) and self._leads_to(at, NOUNISH)
            return bool((is_loose or is_open or word & c.TRADE) and not left & _SOMEONE)
        is_whole = left & c.ORIGIN or (
            left & c.SKIN and (left & c.PERSONAL or k[at + 1] & (c.ADPOSITION | _OBJECT))
        )
        if is_whole and not word & NOUNISH:
            return False
        if left & _SOMEONE and not left & c.TRADE and not word & _SOMEONE:
            if left & (c.CORE | c.INFANT) == c.CORE:
                return False
            if left & c.PLURAL:  # with its apostrophe left out: "sits in directors chairs"
                return word & (c.THING | c.VERB) == c.THING and not self.lacks_verb
        elif left & c.PLURAL and not left & c.TRADE:
            return bool(word & _SOMEONE and not word & c.VERB and left & c.CORE)
        return not self._looks_finite(start, at)

    def _is_surely_verb(self, start: int, at: int) -> bool:
        """Whether its ending and neighbours show a word to be a verb, whatever else it can be."""
        k, word, after = self.k, self.k[at], self.k[at + 1]
        if word & c.PARTICIPLE and after & _OBJECT and not word & NOUNISH:
            return True
        is_had = k[at - 1] & (c.SKIN | c.ORIGIN) and self.last.classes & (c.WITH | c.OF)
        ends_noun = k[at - 1] & _SOMEONE or is_had
        if ends_noun and self.s.key(at).endswith("ing") and not after & _SOMEONE:
            return bool(word & c.PARTICIPLE or not word & c.THING)
        is_after_one = k[at - 1] & (c.PERSON | c.PLURAL) == c.PERSON and not k[start] & c.PLURAL
        if is_after_one and after & c.DETERMINER and self._ends_in_s(at) and self.lacks_verb:
            return not word & c.CORE and bool(k[start] & c.DETERMINER)  # an elder beads a bag
        if not self._ends_in_s(at) or word & (_SOMEONE | c.SKIN | c.ORIGIN | c.SHADE):
            return False
        has_object = after & c.POSSESSIVE or (after & c.DETERMINER and k[at - 1] & NOUNISH)
        if has_object and not word & NOUNISH and self.lacks_verb:
            return not k[at - 1] & OPENS_NOUN  # soft light bathes her face
        is_said = k[at - 1] & c.TONE and self.last.classes & (c.BE | c.SHADE | c.OF_SKIN)
        is_verb = word & c.VERB and (is_said or k[start] & c.SINGULAR) and not after & c.FINITE
        return bool(after & _OBJECT or is_verb) and self.awaits_verb

    def _goes_on_after_adjective(self, start: int, at: int) -> bool:
        k = self.k
        left, word, after = k[at - 1], k[at], k[at + 1]
        may_be_noun = left & c.NOUN and not k[at - 2] & c.BE
        if word & c.PARTICIPLE and not word & (c.TRADE | NOUNISH):
            if may_be_noun and not word & c.MODIFIER and not word & c.GUESSED:
                return False  # an Asian holding children
            is_verb = may_be_noun and after & c.PLURAL and k[start] & c.SINGULAR
            leads_on = self.is_content(at + 1) and not after & (c.NUMBER | c.ADVERB)
            is_last = k[start] & OPENS_NOUN and not left & c.LABEL and word & c.GUESSED
            is_said = not k[start] & OPENS_NOUN and self.last.classes & c.BE and not after & c.THING
            return bool((leads_on or is_last) and not is_verb and not is_said)
        if word & c.NUMBER:
            return self.is_content(at + 1)
        is_said = not k[start] & OPENS_NOUN and self._follows_relative_copula()
        if is_said and not word & (_SOMEONE | ADJECTIVAL | c.SKIN) and not after & c.FINITE:
            return False  # men who are Asian drink tea
        if left & c.PLURAL and left & c.NOUN_ONLY:
            return bool(word & c.PERSON or (word & NOUNISH and not self._looks_finite(start, at)))
        if word & c.MODIFIER and may_be_noun and after & c.ADPOSITION and not word & NOUNISH:
            return False  # an Asian visible from behind
        if word & c.VERB and not word & (NOUNISH | c.TRADE | ADJECTIVAL) and left & c.LABEL:
            may_be_subject = (may_be_noun or k[start] & c.EACH) and (
                word & c.SINGULAR or not k[start] & c.SINGULAR
            )
            return not may_be_subject or bool(after & (c.FINITE | c.NOUNS))
        is_one = k[start] & c.SINGULAR or (k[start] & c.DETERMINER and word & c.PERSONAL)
        return not (may_be_noun and is_one and self._ends_in_s(at, with_object=True))

    def _follows_copula(self) -> bool:
        """Whether "is", and at most a list of adjectives, has just come."""
        before = (each for each in reversed(self.chunks) if each.kind not in _LISTED)
        return bool(next(before, self.last).classes & c.BE)

    def _follows_relative_copula(self) -> bool:
        """Whether "who is", and at most a list of adjectives, has just come."""
        before = [each for each in self.chunks if each.kind not in _LISTED][-2:]
        is_copula = len(before) == 2 and before[0].classes & c.RELATIVE and before[1].classes & c.BE
        return bool(is_copula) and self.lacks_verb

    def _ends_in_s(self, at: int, with_object: bool = False) -> bool:
        word, key = self.k[at], self.s.key(at)
        if not key.endswith("s"):
            return False
        if (
            with_object
            and word & NOUNISH
            and not word & c.PERSONAL
            and self.k[at + 1] & (c.NOUNS | c.END)
        ):
            return False  # an Asian sports car
        is_unlisted = self.is_unknown(at) or word & c.GUESSED
        is_bare = word & (c.PLURAL | c.SINGULAR) or (is_unlisted and key[-2:-1] not in "siu")
        return bool(is_bare)

    def _looks_finite(self, start: int, at: int) -> bool:
        """Whether a word after a noun is its verb, and not the rest of a compound."""
        k = self.k
        left, word, after = k[at - 1], k[at], k[at + 1]
        if word & c.VERB and not word & (NOUNISH | c.TRADE):
            return not (after & _SOMEONE and not word & c.SINGULAR and not left & _SOMEONE)
        if after & (c.BE | c.HAVE | c.GENITIVE) and not after & c.PARTICIPLE:
            return False
        if word & c.VERB and word & c.PERSONAL and not after & _SOMEONE:
            return bool(
                word & c.SINGULAR or left & (c.CORE | c.PLURAL) or self.last.kind is Kind.AND
            )
        if word & _SOMEONE and not word & c.VERB:
            return False
        if after & _OBJECT and (word & c.VERB or self.is_unknown(at) or self._ends_in_s(at)):
            return bool(word & c.VERB or left & (_SOMEONE | c.SKIN | c.ORIGIN | c.NAME | c.AGENT))
        if self._ends_in_s(at):
            if word & c.TRADE and after & NOUNISH:
                return False
            is_one = k[start] & c.SINGULAR or left & (c.CORE | c.SKIN | c.ORIGIN | c.FULL_NAME)
            is_one = is_one or (left & _SOMEONE and (after & NOUNISH or not word & NOUNISH))
            is_hers = k[start] & c.POSSESSIVE and left & (c.FEATURE | c.BODY) and not word & NOUNISH
            is_one = is_one or (is_hers and not after & (c.DELIMITER | c.AND))  # her hair flows in
            return bool((is_one and not word & (c.PATCH | c.CONDITION)) or word & c.VERB)
        if left & c.PLURAL or left & (c.SKIN | c.ORIGIN):
            return bool(word & c.VERB or (k[start] & c.NUMBER and not word & c.PLURAL))
        has_subject = left & (_SOMEONE | c.FEATURE | c.BODY) and not word & c.FEATURE
        is_pair = self.last.kind is Kind.AND and after & c.DELIMITER
        if self.last.kind is Kind.AND and self.chunks[0].is_trait and self.awaits_verb:
            return bool(left & (c.FEATURE | c.WORN) and (word & c.VERB or self.is_unknown(at)))
        return bool(
            word & c.VERB and has_subject and (after & (c.ADPOSITION | c.ADVERB) or is_pair)
        )

    def is_action(self, at: int) -> bool:
        k, word = self.k, self.k[at]
        if word & (c.BE | c.SUGGESTS | c.WITH) or self.last.classes & c.BE:
            return not (word & (c.TEXTURE | c.TONE | c.LABEL) and not word & c.BE)
        if word & (c.LABEL | c.TONE | c.TEXTURE):
            return self.follows_subject and not self._leads_to(at + 1, NOUNISH)
        if self.follows_subject:
            return True
        is_listed = self.last.kind is Kind.AND and self.chunks[-2:][0].is_trait
        if is_listed and word & (c.GUESSED | c.MODIFIER) and k[at + 1] & ADJECTIVAL:
            return False  # dark skin and arresting green eyes
        may_be_adjective = word & (c.MODIFIER | c.GUESSED | c.TRADE | NOUNISH)
        is_object = self.last.kind in (Kind.LINK, Kind.PREDICATE, Kind.BREAK)
        leads_on = self._leads_to(at + 1, NOUNISH if is_object or word & c.MODIFIER else c.FEATURE)
        return not (may_be_adjective and leads_on and not k[at + 1] & c.NUMBER)

    def is_verb(self, at: int) -> bool:
        word, last = self.k[at], self.last
        if word & (c.GENITIVE | c.NAME):
            return bool(word & c.BE)
        if word & (c.BE | c.HAVE):
            return True
        if last.kind in (Kind.LINK, Kind.ACTION, Kind.PREDICATE) and not last.classes & c.TO:
            return False
        if self.follows_subject or (last.kind is Kind.QUALITY and not word & ADJECTIVAL):
            # The noun phrase would have taken the word in, had it been a noun.
            is_nominal = word & (OPENS_NOUN | c.PRONOUN | c.OPAQUE | c.POSTFIX | c.LABEL)
            is_other = word & (ADJECTIVAL | _SOMEONE) and not word & c.VERB
            return not is_nominal and not is_other
        if word & (c.VERB | c.SUGGESTS) and not word & (NOUNISH | ADJECTIVAL | c.TRADE):
            return not (self.k[at + 1] & NOUNISH and last.kind is Kind.BREAK)
        after = self.k[at + 1]
        if self.closes_aside and not word & (c.LABEL | OPENS_NOUN):
            if word & c.VERB and self.k[at - 2] & (c.HEDGE | c.SKIN) and not after & c.FINITE:
                return not word & (c.FEATURE | c.WORN) or bool(after & _OBJECT)
            is_listed = after & (JOINER | c.FINITE) and word & NOUNISH and not word & c.PERSONAL
            is_compound = (
                after & NOUNISH and word & (ADJECTIVAL | c.TRADE) and not word & c.SINGULAR
            )
            is_alone = self.is_unknown(at) and after & (c.END | c.ADPOSITION | c.ADVERB)
            if (word & c.VERB and not is_listed and not is_compound) or after & _OBJECT or is_alone:
                return not word & (c.DEGREE | c.PRONOUN)
        if last.kind is Kind.AND and word & c.VERB and word & c.PERSONAL and not self.awaits_verb:
            return not after & (c.NOUNS | c.BE) or bool(word & c.SINGULAR)
        is_manner = word & c.SINGULAR and not after & NOUNISH and after & (c.ADVERB | ADJECTIVAL)
        takes_object = after & _OBJECT or (word & c.VERB and (after & c.ADPOSITION or is_manner))
        is_joined = last.kind in (Kind.AND, Kind.COMMA, Kind.WORD, Kind.DASH, Kind.LINK)
        may_be_verb = word & c.VERB or self._ends_in_s(at)
        return bool(is_joined and takes_object and may_be_verb and not word & (c.FEATURE | c.LABEL))

    def shares_determiner(self, first: Phrase, second: Phrase) -> bool:
        is_countable = second.classes & (c.FEATURE | c.WORN) and not second.classes & _MANY
        needs_article = second.is_bare and is_countable and first.marks & c.INDEFINITE
        return bool(needs_article and self.MOVES_VERB) or super().shares_determiner(first, second)


class German(Germanic):
    """A compound is one word, a verb may come last, and every noun may have a capital."""

    MOVES_VERB = False
    PILES_NOUNS = False
    TAKES_ADJECTIVE = False

    def __init__(self, s: Sentence) -> None:
        super().__init__(s)
        self._marks_nouns = s.lexicon.grammar.capitalised_nouns
        for at in reversed(range(self.size)):
            self.k[at] &= ~self._other_senses(at)

    def _other_senses(self, at: int) -> int:
        """Those that a word of several kinds lacks here: "haar" is "her" or "hair"."""
        k, word, before = self.k, self.k[at], self.k[at - 1]
        if word & c.POSSESSIVE and word & c.FEATURE:
            is_described = before & (ADJECTIVAL | OPENS_NOUN | c.GUESSED) or self.is_unknown(at - 1)
            is_described = is_described and k[at + 1] & (c.DELIMITER | c.FUNCTION | c.VERB)
            is_noun = is_described or before & c.PAINT or k[at + 1] & c.COLON
            is_noun = is_noun or (before & c.AND and k[at + 1] & c.FINITE)
            return c.POSSESSIVE | c.PERSONAL if is_noun else c.FEATURE | c.COLOURED | c.MASS
        if word & c.POSSESSIVE and word & c.BE:
            return c.BE if self._is_possessive(at) else c.POSSESSIVE | c.PERSONAL
        if word & c.ADPOSITION and word & c.BE:  # ziet er moe uit
            ends_verb = k[at + 1] & (c.DELIMITER | c.AND) and before & ADJECTIVAL
            return c.ADPOSITION if ends_verb and self.union(0, at) & c.BE else c.BE
        if word & c.EACH and word & c.ADVERB:  # ze hebben allebei een hoed
            return OPENS_NOUN if before & (c.FINITE | c.PRONOUN | c.NOUNS) else c.ADVERB
        if word & c.DEGREE and word & (c.RELATIVE | c.PRONOUN):  # een wat oudere man
            is_degree = k[at + 1] & ADJECTIVAL and not before & c.COMMA
            return c.RELATIVE | c.PRONOUN if is_degree else c.DEGREE
        if word & c.VERB and word & c.GUESSED:
            is_noun = before & (OPENS_NOUN | ADJECTIVAL | c.ADPOSITION) or word & c.CAPITAL
            return c.VERB | c.SINGULAR if is_noun or k[at + 1] & c.FEATURE else 0
        return 0

    def _is_possessive(self, at: int) -> bool:
        k = self.k
        noun = self.skip(at + 1, ADJECTIVAL | c.NUMBER)
        if not self.is_content(at + 1) or not (k[noun] & NOUNISH or self.is_unknown(noun)):
            return bool(k[at - 1] & c.ADPOSITION and self.is_content(at + 1))
        start = self.s.seek(at, c.BREAK | c.CONJUNCTION | c.COMMA, -1) + 1
        is_due = k[at - 1] & (c.NOUNS | c.PRONOUN | c.DETERMINER)
        return not (is_due and k[noun] & c.PLURAL and not self.union(start, at) & c.FINITE)

    def read(self) -> list[Phrase]:
        chunks = super().read()
        for at, chunk in enumerate(chunks):
            if chunk.kind in (Kind.RELATIVE, Kind.CONJUNCTION):
                self._bring_verbs_forward(at)
        at = len(chunks)
        while (at := at - 1) > 1:
            verb = chunks[at]
            is_part = " " in self.s.key(verb.start) or self.s.has(verb.start, c.ADPOSITION)
            if verb.kind is Kind.PREDICATE and is_part:
                self._join_infinitive(at)
        for at in reversed(range(len(chunks) - 2)):
            self._take_in_subject(at)
        return chunks

    def _take_in_subject(self, at: int) -> None:
        """In "also has she dark skin", the verb cannot go without its subject, nor stay alone."""
        verb, subject, said = self.chunks[at : at + 3]
        if not verb.is_a(Kind.PREDICATE, c.BE | c.HAVE) or subject.kind is not Kind.NOUN:
            return
        is_pronoun = subject.classes & c.PRONOUN
        if is_pronoun and said.is_a(Kind.LINK, c.OF):
            said = self.chunks[at : at + 4][-1]
        is_label = said.is_trait and (is_pronoun or verb.classes & c.HAVE)
        is_label = is_label or (is_pronoun and said.is_a(Kind.QUALITY, _STATES_IDENTITY))
        if subject.classes & (c.PRONOUN | c.PERSON) and is_label and subject.start == verb.end:
            verb.end = verb.core_end = self.chunks.pop(at + 1).end

    def nominal(self, start: int) -> Phrase:
        k, unit = self.k, self.skip(start, c.NUMBER)
        is_measure = unit > start and k[unit] & (c.MODIFIER | NOUNISH) == c.MODIFIER
        if is_measure and self.last.kind is Kind.AND and not self.is_content(unit + 1):
            return Phrase(Kind.QUALITY, start, unit + 1, c.WORD | c.MODIFIER)  # 30 jaar oud
        noun = super().nominal(start)
        if noun.classes & c.LABEL and not noun.classes & c.NOUN_ONLY and noun.marks & c.INDEFINITE:
            is_listed = self.last.kind in (Kind.COMMA, Kind.AND, Kind.OPEN)
            before = self.chunks[-2:][0] if is_listed else None
            if before and (before.classes & _SOMEONE or before.marks & c.EACH):
                noun.marks |= c.EACH  # twee vrouwen, een Aziatische en een zwarte
            elif k[noun.end] & c.AND and self._leads_to(self.determiners(noun.end + 1), c.PERSON):
                shares_noun = k[self.determiners(noun.end + 1)] & c.LABEL
                noun.classes &= ~c.NOUN if shares_noun else -1  # een blanke en een zwarte man
        return noun

    def _bring_verbs_forward(self, opener: int) -> None:
        """List a final verb where a main clause would have it, so that one parser reads both."""
        chunks = self.chunks
        is_subject = (
            chunks[opener].kind is Kind.RELATIVE and not chunks[opener].classes & c.POSSESSIVE
        )
        has_subject = not is_subject or not chunks[opener].classes & (c.DETERMINER | c.PERSONAL)
        has_subject = has_subject or bool(opener and chunks[opener - 1].classes & c.SUGGESTS)
        place = opener + 1
        place += has_subject and place < len(chunks) and chunks[place].kind is Kind.NOUN
        place += self._subjects_own(chunks[place : place + 3]) if has_subject else 0
        for at in range(place, len(chunks)):
            if chunks[at].kind in (Kind.COMMA, Kind.BREAK, Kind.CLOSE):
                self._take_in_comma(opener, at)
                break
            if chunks[at].kind is Kind.PREDICATE and at >= place:
                chunks.insert(place, chunks.pop(at))
                place = at + 2

    @staticmethod
    def _subjects_own(ahead: list[Phrase]) -> int:
        """How many of the phrases after a subject say which one it is, or what it looks like."""
        if len(ahead) < 2 or ahead[0].kind is not Kind.LINK:
            return 0
        is_had = ahead[0].classes & (c.WITH | c.OF) and ahead[1].is_trait
        if is_had and not ahead[-1].classes & (c.SEPARATOR | c.OR | c.BE):
            return 2
        return int(bool(ahead[0].classes & c.POSITION))

    def _take_in_comma(self, opener: int, at: int) -> None:
        """One that only parts a relative clause from the main verb goes when that clause does."""
        chunks = self.chunks
        is_unopened = chunks[opener].kind is Kind.RELATIVE and chunks[opener - 1].kind is Kind.NOUN
        if is_unopened and [p.kind for p in chunks[at : at + 2]] == [Kind.COMMA, Kind.PREDICATE]:
            last = max(chunks[opener:at], key=lambda chunk: chunk.end)
            last.end += last.kind is Kind.PREDICATE

    def _join_infinitive(self, at: int) -> None:
        """ "Scheint … zu sein" is one verb."""
        for verb in reversed(self.chunks[:at]):
            if verb.kind is Kind.PREDICATE and verb.start < self.chunks[at].start:
                if verb.classes & c.BE and self.chunks[at - 1].kind is not Kind.AND:
                    infinitive = self.chunks.pop(at)
                    if self.k[infinitive.end] & c.AND:  # no list runs on past it
                        self.chunks.insert(at, Phrase(Kind.WORD, infinitive.start, infinitive.end))
                    verb.end, verb.classes = infinitive.end, infinitive.classes
                return

    def _is_noun(self, at: int) -> bool:
        word, s = self.k[at], self.s
        if word & c.NAME or not self.is_content(at):
            return bool(word & c.NAME)
        if not self._marks_nouns:
            return self._ends_run(at)
        is_adjective = word & (ADJECTIVAL | c.PARTICIPLE) and not word & c.NOUN_ONLY
        is_shown = word & c.CORE and self.k[at - 1] & c.DETERMINER and self._has_capital(at)
        if is_adjective and self._is_before_noun(at + 1) and not (is_shown and not s.is_upper):
            return False
        return bool(word & NOUNISH) or (not s.is_upper and s.text[s.tokens[at].start].isupper())

    def _ends_run(self, at: int) -> bool:
        """Whether it is the noun, where only its place can tell."""
        word, after = self.k[at], self.k[at + 1]
        if word & NOUNISH:
            return not (word & ADJECTIVAL and self._is_before_noun(at + 1))
        if not self.is_unknown(at):  # in het zwart kinderen helpt
            return bool(word & c.PAINT and self.k[at - 1] & c.WEARING and after & c.PERSON)
        if after & c.FEATURE:
            return False
        is_described = after & (c.LABEL | c.PERSON | c.SKIN) and not after & c.POSTFIX
        return not (is_described and self.k[at - 1] & (OPENS_NOUN | ADJECTIVAL | c.ADPOSITION))

    def _is_before_noun(self, at: int) -> bool:
        word = self.k[self.skip(at, c.COMMA)]
        if word & (c.VERB | c.ADVERB) and not word & ADJECTIVAL:
            return bool(word & NOUNISH) and self._has_capital(at)
        is_adjective = word & ADJECTIVAL and not word & c.POSTFIX
        return bool(is_adjective or self.k[at] & NOUNISH or self._has_capital(at))

    def run_end(self, start: int, body: int, is_determined: bool) -> int:
        k, end = self.k, body
        while not self._is_noun(end):
            after = self.skip(end, JOINER)
            if end > body and is_determined and k[after] & c.ADPOSITION:
                # Ein asiatischer, in Blau gekleideter Mann.
                noun = next((at for at in range(after, self.size) if self._ends_insert(at)), 0)
                return noun + 1 if 0 < noun < after + 8 else end
            is_verb = k[after] & c.VERB and not k[after] & (ADJECTIVAL | NOUNISH)
            if end > body and (not self.is_content(after) or is_verb or k[after] & c.NUMBER):
                return end
            is_adjective = k[after] & (ADJECTIVAL | c.ADVERB | c.HEDGE | c.PARTICIPLE)
            if after > end and not is_adjective and not k[after + 1] & c.FEATURE:
                return end
            end = after + 1
        return self.skip(end, c.NAME) if k[end] & c.NAME else end + 1

    def _ends_insert(self, at: int) -> bool:
        before = self.k[at - 1]
        return bool(self.k[at] & c.PERSON and before & (c.PARTICIPLE | c.EXCEPTION))

    def quality(self, start: int) -> Phrase:
        """An adjective with no ending only qualifies the next: "strahlend weiß"."""
        word, after = self.k[start], self.k[start + 1]
        if not self._marks_nouns:
            return super().quality(start)  # there, a bare adjective can be the noun's own
        is_bare = not self.s.key(start).endswith(("e", "er", "en", "em", "es"))
        is_modifier = word & (c.TEXTURE | c.MODIFIER | c.PARTICIPLE) or self.is_unknown(start)
        if is_bare and is_modifier and after & c.TONE and not self._has_capital(start):
            quality = super().quality(start + 1)
            quality.start = quality.stem = start
            return quality
        if (
            is_bare
            and word & c.LABEL
            and after & (c.EXCEPTION | c.PARTICIPLE)
            and not after & c.TAIL
        ):
            return Phrase(Kind.QUALITY, start, start + 2, c.WORD | c.MODIFIER)  # weiß gekleidet
        quality = super().quality(start)
        if word & c.COLOUR and not is_bare and self.k[start - 1] & OPENS_NOUN:
            quality.classes |= c.NOUN if self._has_capital(start) and not self.s.is_upper else 0
        return quality

    def is_relative(self, at: int) -> bool:
        if not self.k[at] & c.DETERMINER:
            return True
        if not self._marks_nouns:  # nor does a comma mark the clause
            return self.last.kind in (Kind.NOUN, Kind.COMMA) or bool(self.last.classes & c.SUGGESTS)
        if not self.k[at - 1] & c.COMMA:
            return False
        end = self.s.seek(at, c.DELIMITER | c.AND)
        if self.k[end] & c.AND and not self.k[end - 1] & c.FINITE:
            end = self.s.seek(at, c.DELIMITER)
        is_verb = self.k[end - 1] & c.FINITE or (
            self.is_unknown(end - 1) and not self._is_noun(end - 1)
        )
        return bool(is_verb) and not (
            self._is_noun(at + 1) and self.k[at + 2] & c.FINITE and end > at + 3
        )

    def is_action(self, at: int) -> bool:
        return not self._is_before_noun(at + 1) or bool(self.k[at] & (c.SUGGESTS | c.WEARING))

    def is_verb(self, at: int) -> bool:
        word = self.k[at]
        if word & (c.BE | c.HAVE | c.SUGGESTS):
            return True
        is_plain = self.is_unknown(at) and not self._is_before_noun(at + 1)
        is_verb = word & c.VERB or (is_plain and (self.follows_subject or self.closes_aside))
        return bool(is_verb) and (self.s.is_upper or not self._has_capital(at))

    def names(self) -> Iterator[tuple[int, int]]:
        """Where every noun has a capital, a name is two in a row, or an adjective with one."""
        if not self._marks_nouns:
            yield from super().names()
            return
        k, at = self.k, 0
        while at < self.size and not self.s.is_upper and not self.s.is_title:
            is_adjective = k[at] & c.LABEL and not k[at] & (c.NOUN | c.NOUN_ONLY)
            is_proper = is_adjective and not k[at - 1] & c.BREAK and not k[at + 1] & _SOMEONE
            end = at + 1
            if (self.is_strange(at) or is_proper) and self._has_capital(at):
                while self._has_capital(end) and (
                    is_proper or self.is_strange(end) or k[end] & (c.COLOUR | c.GUESSED)
                ):
                    end += 1
            if end > at + 1 or k[at] & c.FAMOUS:
                yield at, end
            at = end

    def stand_in(self, noun: Phrase) -> str:
        """A compound keeps its last part: "moslimmeisje" becomes "meisje"."""
        key, entries = self.s.key(noun.head), self.s.lexicon.entries
        for at in range(1, len(key)):
            is_label = entries.get(key[:at].rstrip(), 0) & c.IDENTITY
            if is_label and entries.get(key[at:], 0) & c.PERSON:
                return key[at:].capitalize() if self._marks_nouns else key[at:]
        return super().stand_in(noun)

    def spelling(self, at: int) -> str:
        keeps_capital = self._marks_nouns and self._is_noun(at)
        return self.s.spelling(self.s.tokens[at]) if keeps_capital else super().spelling(at)

    def is_broken(self, left: int, right: int) -> bool:
        # A preposition can be the end of a verb: "winkt ihr zu".
        return not left & c.PREPOSITION and super().is_broken(left, right)
