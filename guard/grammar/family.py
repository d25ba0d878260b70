"""What all families of grammar share: cutting a sentence into its smallest phrases, and wording.

A family says how a noun phrase is built and what a verb looks like. `clauses` does the rest.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_

from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c
from guard.rules.folding import APOSTROPHES, fold, without_accents
from guard.rules.schema import StandIn
from guard.text.sentence import Sentence, Token

GENDER = c.FEMININE | c.MASCULINE
OPENS_NOUN = c.DETERMINER | c.POSSESSIVE | c.NUMBER | c.EACH
NOUNISH = c.NOUNS | c.FIELD | c.NOUN_ONLY | c.DATA | c.PATCH | c.PLACE | c.CREED | c.OPAQUE | c.NAME
ADJECTIVAL = c.ADJECTIVE | c.SKINNED | c.TONED | c.CLAD | c.QUALIFIER | c.TAIL | c.POSTFIX
JOINER = c.COMMA | c.AND | c.OR
HUE = c.TONE | c.PAINT | c.TINT | c.COLOUR

_KNOWN = (
    NOUNISH | ADJECTIVAL | OPENS_NOUN | c.FUNCTION | c.FINITE | c.PARTICIPLE | c.ADVERB | c.HEDGE
    | c.NEGATION | c.TRADE | c.SHADE | c.EXCEPTION | c.LINKER | c.GENITIVE | c.SUGGESTS
    | c.INCLUDING | c.ABOUT | c.BY | c.WEARING
)  # fmt: skip
_MARKS = (
    (c.COMMA, Kind.COMMA),
    (c.AND | c.OR, Kind.AND),
    (c.OPEN, Kind.OPEN),
    (c.CLOSE, Kind.CLOSE),
    (c.DASH, Kind.DASH),
    (c.BREAK, Kind.BREAK),
    (c.CONJUNCTION, Kind.CONJUNCTION),
)
_ANY_MARK = reduce(or_, (classes for classes, _ in _MARKS))
_LEADS = c.HEDGE | c.NEGATION | c.ADVERB
_LINKS = c.ADPOSITION | c.INCLUDING | c.ABOUT | c.BY
_NO_CONTENT = c.FUNCTION | c.GENITIVE | c.INCLUDING | c.ABOUT
_NOT_LEAD = OPENS_NOUN | c.CONJUNCTION | c.NOUNS | c.LABEL | c.FINITE | c.ADPOSITION
_NEEDS_MORE = c.DETERMINER | c.POSSESSIVE | c.ADPOSITION | c.AND | c.OR | c.CONJUNCTION | c.DEGREE
_CAN_END = c.EACH | c.NUMBER | c.PRONOUN | c.ADVERB | c.NOUNS | c.VERB
_ADJECTIVES_OF_IDENTITY = (c.RACE, c.NATIONALITY, c.RELIGION)
_PLAIN_CAPITAL = c.MODIFIER | c.CAPITAL | c.PERSON | c.LABEL | c.QUALIFIER
_BUILDS_QUALITY = c.QUALIFIER | c.DEGREE | c.HEDGE | c.ADVERB | c.LABEL | HUE
_ENDS_QUALITY = c.SKINNED | c.BOUND
_AMONG_QUALITIES = JOINER | c.DASH | c.OPEN | c.CLOSE
_NAME_KEEPS = c.WORD | c.CAPITAL | c.EVENT | c.CONTEST | c.THING | c.DATA | c.TOPIC | c.WORK


class Family:
    """Reads one sentence. Subclasses differ in word order and inflection."""

    NOUN_STEP = 1
    """From an adjective to its noun."""
    MOVES_VERB = False
    """Whether "the man in red is X" can become "the man is in red"."""
    PILES_NOUNS = False
    """Whether adjectives and nouns stand in a row before the head, with nothing to mark it."""
    TAKES_ADJECTIVE = True
    """Whether an adjective right after a finished noun phrase describes it."""
    DESCRIBES_AFTER = True
    """Whether what follows a noun can say which one is meant."""
    HEAD_LAST = False
    """Whether what a sentence is about is named after all that is said of it."""
    LISTS_WITH = c.COMMA
    """The comma that parts the nouns of a list."""

    def __init__(self, s: Sentence) -> None:
        self.s = s
        self.size = len(s)
        self.space = s.lexicon.space
        # The padding answers for the places beyond both ends.
        self.k = [token.classes for token in s.tokens] + [c.EDGE] * 4
        self.chunks: list[Phrase] = []

    def read(self) -> list[Phrase]:
        """The sentence as a row of phrases that hold no other clause, link or verb."""
        self.mark_names()
        k, at = self.k, 0
        while at < self.size:
            word = at
            while k[word] & _LEADS and not k[word] & _NOT_LEAD:
                word += 1
            chunk = self.chunk(word) if word < self.size else None
            if word > at:
                leads = self.union(at, word)
                if chunk and self._takes_lead(chunk, leads):
                    self._add_lead(chunk, at, leads & (c.HEDGE | c.NEGATION))
                else:
                    self.chunks.append(Phrase(Kind.WORD, at, word, leads))
            if chunk is None:
                break
            self.chunks.append(chunk)
            at = chunk.end
        return self.chunks

    @staticmethod
    def _add_lead(chunk: Phrase, start: int, marks: int) -> None:
        for first in chunk.modifiers[:1]:
            if first.start == chunk.start and first.classes & c.LABEL and marks == c.HEDGE:
                first.start = chunk.body = start  # in "mostly Thai men", all are men
        chunk.start, chunk.marks = start, chunk.marks | marks

    @staticmethod
    def _takes_lead(chunk: Phrase, leads: int) -> bool:
        """A hedge stands or falls with what follows it. An adverb only does with a verb."""
        if chunk.kind in (Kind.NOUN, Kind.QUALITY, Kind.LINK):
            return bool(leads & (c.HEDGE | c.NEGATION))
        return chunk.kind in (Kind.PREDICATE, Kind.ACTION)

    def chunk(self, at: int) -> Phrase:
        word = self.k[at]
        if word & _ANY_MARK:
            return Phrase(next(kind for mask, kind in _MARKS if word & mask), at, at + 1, word)
        if not word & c.WORD:
            return Phrase(Kind.WORD, at, at + 1, word)
        if word & c.RELATIVE and not word & c.PARTICIPLE and self.is_relative(at):
            return Phrase(Kind.RELATIVE, at, at + 1, word)
        if self.is_preposition(at):
            return Phrase(Kind.LINK, at, at + 1, word)
        if word & c.PARTICIPLE and self.is_action(at):
            return Phrase(Kind.ACTION, at, at + 1, word)
        if self.is_verb(at):
            end = at + 1
            while self._ends_verb(self.k[end]) and not self._is_second_verb(end):
                end += 1
            verb = Phrase(Kind.PREDICATE, at, end, self.k[end - 1])
            verb.marks = word & (c.PLURAL | c.SINGULAR)
            return verb
        if word & c.PRONOUN and not word & OPENS_NOUN:
            return Phrase(Kind.NOUN, at, at + 1, word)
        if word & c.POSTFIX:
            return self.quality(at)
        return self.nominal(at)

    @staticmethod
    def _ends_verb(word: int) -> bool:
        """As "be" and "hail from" do after "may"."""
        is_linking = word & (c.BE | c.HAVE) or (word & c.FROM and word & c.VERB)
        return bool(is_linking) and not word & (c.PARTICIPLE | c.DETERMINER)

    def _is_second_verb(self, at: int) -> bool:
        """As "is" in "the shirt he wears is white": no auxiliary can stand before it."""
        has_two = [chunk.kind for chunk in self.chunks[-2:]] == [Kind.NOUN] * 2
        key, wording = self.s.key(at), self.s.lexicon.wording
        is_finite = self.k[at] & c.SINGULAR or key in wording.singular_verbs
        return key in wording.be_to_have and bool(has_two or (self.PILES_NOUNS and is_finite))

    def nominal(self, at: int) -> Phrase:
        """The noun phrase or lone quality that begins here."""
        raise NotImplementedError

    def is_relative(self, at: int) -> bool:
        return True

    def is_preposition(self, at: int) -> bool:
        word = self.k[at]
        is_verb = word & c.FROM and word & c.VERB  # hails from
        if word & c.WEARING and not word & (c.FINITE | c.PARTICIPLE | NOUNISH):
            return True
        return bool(word & _LINKS) and not is_verb

    def is_action(self, at: int) -> bool:
        return True

    def is_verb(self, at: int) -> bool:
        word = self.k[at]
        if word & (c.BE | c.HAVE):
            return True
        if not word & (c.VERB | c.SUGGESTS):
            return False
        return not word & (NOUNISH | ADJECTIVAL) or self.follows_subject

    @property
    def last(self) -> Phrase:
        return self.chunks[-1] if self.chunks else Phrase(Kind.BREAK, 0, 0, c.EDGE)

    @property
    def follows_subject(self) -> bool:
        last = self.last
        is_relative = last.kind is Kind.RELATIVE and not last.classes & c.POSSESSIVE
        return is_relative or last.kind in (Kind.NOUN, Kind.CLOSE)

    @property
    def awaits_verb(self) -> bool:
        return self.lacks_verb and any(chunk.kind is Kind.NOUN for chunk in self.chunks)

    @property
    def closes_aside(self) -> bool:
        """Whether a second comma or dash has just come, between a subject and its verb."""
        kind = self.last.kind
        if kind is not Kind.COMMA and kind is not Kind.DASH:
            return False
        return sum(chunk.kind is kind for chunk in self.chunks) > 1 and self.awaits_verb

    @property
    def lacks_verb(self) -> bool:
        """Whether the clause has no verb so far but those of relative clauses."""
        verbs = 0
        for chunk in self.chunks:
            verbs += (chunk.kind is Kind.PREDICATE) - (chunk.kind is Kind.RELATIVE)
            if chunk.kind in (Kind.BREAK, Kind.CONJUNCTION):
                verbs = 0
        return verbs <= 0

    def is_unknown(self, at: int) -> bool:
        return bool(self.k[at] & c.WORD and not self.k[at] & _KNOWN)

    def is_content(self, at: int) -> bool:
        """Whether the word can stand in a noun phrase after its determiners."""
        word = self.k[at]
        if word & c.WEARING and self.is_preposition(at):
            return False
        return bool(word & c.WORD and not word & _NO_CONTENT)

    def skip(self, at: int, classes: int) -> int:
        while self.k[at] & classes:
            at += 1
        return at

    def union(self, start: int, end: int) -> int:
        return reduce(or_, self.k[start:end], 0)

    def determiners(self, at: int) -> int:
        """Where the determiners that begin here end: "all the", "her two"."""
        k, end = self.k, at
        while k[end] & OPENS_NOUN and (end == at or not k[end] & (c.INDEFINITE | c.ADPOSITION)):
            if (
                end > at
                and k[end - 1] & (c.INDEFINITE | c.EACH) == c.INDEFINITE
                and not k[end] & c.EACH
            ):
                break
            end += 1
        is_part = k[end] & c.OF and k[end + 1] & (c.PRONOUN | c.RELATIVE)  # two of them
        return end + 2 if is_part and end > at and k[end - 1] & (c.EACH | c.NUMBER) else end

    def quality_end(self, start: int) -> int:
        is_one_word = not self.k[start] & _BUILDS_QUALITY and not self.k[start + 1] & _ENDS_QUALITY
        return start + 1 if is_one_word else self.quality(start).end

    def quality(self, start: int) -> Phrase:
        """One adjective with the words that only it governs: "very light to medium skinned"."""
        k = self.k
        if not k[start] & _BUILDS_QUALITY and not k[start + 1] & _ENDS_QUALITY:
            return Phrase(Kind.QUALITY, start, start + 1, k[start])
        at = start
        while self._leads_quality(at):
            at += 1
        end = at + 1
        if k[at] & (c.IDENTITY | c.COLOUR):
            while k[further := self.skip(end, c.QUALIFIER)] & c.IDENTITY and not (
                k[end - 1] & c.NOUN_ONLY and self.NOUN_STEP > 0
            ):
                end = further + 1
        if k[at] & HUE and end == at + 1:
            end = self._hues_end(at)
        classes = k[end - 1] | self.union(at, end) & (c.IDENTITY | c.PERSONAL | c.CAPITAL)
        # Any word can be the tone in "walnut skinned", but not in "a glimpse of skin".
        may_be_tone = classes & (c.TONE | c.TINT) or " " not in self.s.key(end)
        if k[end] & c.SKINNED and may_be_tone and not k[at] & (c.TEXTURE | c.DETERMINER):
            is_tone = classes & (c.TONE | c.TINT) or not classes & (c.PAINT | c.MODIFIER)
            classes, end = c.WORD | (c.SKIN_TONE if is_tone else c.MODIFIER), end + 1
        elif k[at] & c.TONED and at > start:
            classes = c.WORD | c.MODIFIER  # brightly colored
        elif k[end] & c.SHADE and k[end + 1] & c.SKIN and classes & c.TONE:
            end += 1
        elif k[end] & c.TONED and classes & c.TONE:
            classes, end = c.WORD | c.TONE | c.TINT | c.TONED, end + 1
        elif k[end] & c.BOUND and not k[end + 1] & (c.FUNCTION | c.DELIMITER | c.IDENTITY):
            classes, end = c.WORD | c.MODIFIER | c.BOUND, end + 1
        elif k[end] & c.CLAD and classes & HUE and not classes & (c.CAPITAL | c.IDENTITY):
            classes, end = c.WORD | c.MODIFIER, end + 1
        quality = Phrase(Kind.QUALITY, start, end, classes)
        quality.marks = self.union(start, at)
        is_verb = k[end] & c.PARTICIPLE and k[end + 1] & (c.PREPOSITION | c.ADVERB | c.DETERMINER)
        if classes & (c.LABEL | c.TONE) and not (is_verb and classes & (c.NOUN | c.NOUN_ONLY)):
            end = self.skip(end, c.TAIL)
            # An afterthought belongs to it: "Thai, I think", "Thai and Dutch, respectively".
            last = end + bool(k[end] & c.COMMA)
            if k[last] & (c.HEDGE | c.TAIL) and k[last + 1] & c.DELIMITER:
                end = last + 1
            quality.end = quality.core_end = end
        return quality

    def _qualifies(self, at: int) -> bool:
        return bool(self.k[at] & c.QUALIFIER and self.k[at + 1] & (c.IDENTITY | c.QUALIFIER))

    def _leads_quality(self, at: int) -> bool:
        word, after = self.k[at], self.k[at + 1]
        if self._qualifies(at):
            return True
        is_adverb = word & (c.DEGREE | c.HEDGE | c.ADVERB) and not word & (c.NOUNS | c.ADPOSITION)
        is_adjective = after & (ADJECTIVAL | c.HEDGE | c.PARTICIPLE) or self.is_unknown(at + 1)
        return bool(is_adverb and is_adjective and not after & (c.FUNCTION | c.SKINNED))

    def _hues_end(self, at: int) -> int:
        k, end = self.k, at + 1
        while True:
            further = self.skip(end, c.TO | c.DASH)
            if further > end and k[further - 1] & c.DASH and not k[further] & (c.AND | c.OR):
                further = end
            further += bool(further > end and k[further] & (c.AND | c.OR))
            further = self.skip(further, c.DEGREE) if not k[further] & HUE else further
            is_hue = k[further] & (HUE | c.SKIN_TONE) and not k[further] & c.IDENTITY
            # "A rich white man" is rich.
            if not is_hue or (k[end - 1] & c.MODIFIER and k[further] & c.COLOUR):
                return end
            end = further + 1

    def qualities(self, start: int, end: int) -> list[Phrase]:
        """Those from `start` to `end`, without the commas and conjunctions between them."""
        found: list[Phrase] = []
        while (start := self.skip(start, _AMONG_QUALITIES)) < end:
            start += bool(found and self.k[start] & c.TO and start + 1 < end)
            quality = self.quality(start)
            if quality.end > end:
                quality = Phrase(Kind.QUALITY, start, end, self.k[end - 1])
            found.append(quality)
            start = quality.end
        return found

    def noun(self, start: int, body: int, head: Phrase, before: list[Phrase]) -> Phrase:
        """A noun phrase whose determiners run from `start` to `body`."""
        noun = Phrase(Kind.NOUN, start, head.end, head.classes)
        noun.body, noun.stem, noun.head = body, head.start, head.head
        noun.marks = self.union(start, body) & ~c.RELATIVE | head.classes & (c.DEFINITE | c.OWNED)
        if body > start:
            noun.determiner = start
            spelling = self.s.key(body - 1)
            if spelling.isdigit() and spelling != "1" and len(spelling) < 4:
                noun.marks |= c.PLURAL
        if before:
            noun.adopt(Role.MODIFIER, before)
        return noun

    def lone_determiner(self, start: int, end: int) -> Phrase:
        classes = self.union(start, end) & ~(c.PRONOUN | c.RELATIVE | c.ADPOSITION)
        if self.k[end - 1] & c.POSSESSIVE:
            classes |= c.PRONOUN
        return self.noun(start, end, Phrase(Kind.WORD, end - 1, end, classes), [])

    # Names

    def mark_names(self) -> None:
        """Take all other meaning from the words of each name, so that none is ever cut into."""
        for start, end in list(self.names()):
            classes = self.union(start, end)
            plain = [self.k[at] & ~(c.GUESSED | c.AGENT) for at in range(start, end)]
            is_full = end - start > 1 and not plain[-1] & (c.THING | c.GROUP | c.PLURAL | c.PLACE)
            is_full = is_full and not classes & (c.EVENT | c.CONTEST | c.DATA | c.CARRIER)
            is_full = is_full and not all(word & c.NOUNS for word in plain)
            is_full = is_full or bool(classes & c.FAMOUS)
            for at in range(start, end):
                self.k[at] = classes & _NAME_KEEPS | c.NAME | (c.FULL_NAME if is_full else 0)
                self.k[at] &= ~(c.THING | c.WORK) if is_full else -1

    def names(self) -> Iterator[tuple[int, int]]:
        text, end = self.s.text, -1
        for at in [at for at, token in enumerate(self.s.tokens) if text[token.start].isupper()]:
            if at <= end:
                continue
            end = at
            while self.is_capitalised(end) or (end > at and self._is_particle(end)):
                end += 1
            if end > at:
                yield from self._names_among(at, end)

    def is_capitalised(self, at: int) -> bool:
        word = self.k[at]
        if word & (c.HEDGE | c.EDGE) or not self.s.text[self.s.tokens[at].start].isupper():
            return False
        if word & c.CAPITAL:
            is_beside = (self.k[at - 1] | self.k[at + 1]) & c.CAPITAL and not word & c.INDEFINITE
            return not word & (c.FUNCTION | c.NUMBER) or bool(is_beside)
        if not word & c.WORD or word & (c.FUNCTION | c.NUMBER | c.OPAQUE) or self.s.is_upper:
            return False
        if word & c.FAMOUS:
            return True
        # At the start or in a heading, a capital only counts beside a word that we do not know.
        if self.k[at + 1] & c.CAPITAL:
            is_common = word & (c.MODIFIER | c.QUALIFIER | c.PERSON | c.HEDGE | c.PARTICIPLE)
            is_race = self.k[at + 1] & c.COLOUR and self.k[at + 2] & c.CORE
            is_label = is_race or self.k[at + 1] & c.IDENTITY
            return (self.is_strange(at) and not is_race) or not (is_common or is_label)
        if not word & c.LABEL:
            return self.is_strange(at) and any(map(self._has_capital, (at - 1, at + 1)))
        is_surname = word & (c.COLOUR | c.NOUN_ONLY) and self.is_strange(at - 1)
        return bool(is_surname and self._has_capital(at - 1) and not self.k[at + 1] & c.PERSON)

    def is_strange(self, at: int) -> bool:
        return self.is_unknown(at) or bool(self.k[at] & c.FAMOUS)

    def _has_capital(self, at: int) -> bool:
        is_word = self.k[at] & c.WORD and not self.k[at] & c.FUNCTION
        return bool(is_word) and self.s.text[self.s.tokens[at].start].isupper()

    def _is_particle(self, at: int) -> bool:
        """The "van" of "Vincent van Gogh"."""
        return bool(self.k[at] & c.PARTICLE and self.k[at + 1] & c.CAPITAL) and self.is_strange(
            at - 1
        )

    def _names_among(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The names in a run of capitalised words, which may also be labels and titles."""
        k = self.k
        if k[end] & (c.PERSON | c.MODIFIER):  # "a Texas Hispanic voter"
            while (
                end > start and k[end - 1] & (c.IDENTITY | c.NOUN_ONLY) in _ADJECTIVES_OF_IDENTITY
            ):
                end -= 1
        labels = start
        while labels < end and k[labels] & (c.LABEL | c.QUALIFIER | c.MODIFIER):
            labels += 1
        if labels == end and any(
            k[at] & _PLAIN_CAPITAL == c.MODIFIER | c.CAPITAL for at in range(start, end)
        ):
            labels = start  # a title: "Crazy Rich Asians"
        if labels == end or (end - start == 1 and k[start] & _KNOWN and not k[start] & c.FAMOUS):
            return
        if all(k[at] & (c.PLACE | c.QUALIFIER | c.ORIGIN | c.FIELD) for at in range(labels, end)):
            return
        if labels > start and self.union(start, labels) & c.LABEL:
            is_own = (
                self.union(start, labels) & (c.RACE | c.PERSONAL) or k[start - 1] & c.INDEFINITE
            )
            is_initials = self.s.spelling(self.s.tokens[labels]).isupper()
            is_last = labels + 1 == end and not (k[end] & c.GENITIVE and k[end + 1] & c.CAPITAL)
            describes = is_last and (
                k[labels] & (c.CORE | c.SPECIES)
                or (is_own and (k[labels] & c.PERSON or (is_initials and k[end] & c.PERSON)))
            )
            if describes and (k[start - 1] & c.INDEFINITE or not k[labels] & c.PLURAL or is_own):
                return
        yield start, end

    # Wording

    def stand_in(self, noun: Phrase) -> str:
        """The plain noun for a label that names a person: "two Africans" are "two people"."""
        marks, own = noun.marks, noun.classes
        is_plural = noun.is_plural or (noun.is_bare and noun.under(Kind.LINK, c.OF))
        if marks & GENDER in (c.FEMININE, c.MASCULINE):
            own = own & ~GENDER | marks & GENDER
        for modifier in noun.modifiers if not own & GENDER else ():
            own |= modifier.classes & GENDER
        number: StandIn = "plural" if is_plural else "singular"
        kinds: dict[int, tuple[StandIn, StandIn]] = {
            c.FEMININE: ("feminine", "feminine_plural"),
            c.MASCULINE: ("masculine", "masculine_plural"),
        }
        kind = kinds[own & GENDER][is_plural] if own & GENDER in kinds else number
        if own & c.DUAL and noun.determiner is None and not noun.under(Kind.LINK, c.OF):
            kind = "feminine_dual" if own & c.FEMININE else "dual"
        wording = self.s.lexicon.wording
        word = wording.stand_ins_after.get(self.s.key(noun.body - 1)) or wording.stand_ins.get(kind)
        return word or wording.stand_ins[number]

    def replace_noun(self, noun: Phrase) -> dict[int, str] | None:
        """The tokens that change when a stand-in becomes the head. None if it cannot."""
        return {noun.head: self.stand_in(noun)}

    def redetermine(self, noun: Phrase, table: Mapping[str, str]) -> dict[int, str] | None:
        """The tokens that change to give the noun the table's determiner. None if it has none."""
        at = noun.determiner
        if noun.owner or (form := self._entry(noun, table)) is None:
            return None
        if at is None:
            first = next(i for i in range(noun.body, noun.end) if self.s.tokens[i].text != "")
            return {first: self.joined(form, self.spelling(first))}
        return {at: form.replace("{}", self.spelling(at).lower())}

    def _entry(self, noun: Phrase, table: Mapping[str, str]) -> str | None:
        if noun.determiner is None:
            names = ["definite" if noun.is_definite else "none"]
        else:
            is_number = self.k[noun.determiner] & (c.NUMBER | c.EACH) == c.NUMBER
            names = [self.s.key(noun.determiner), *["number"] * is_number]
        genders = {c.FEMININE: " feminine", c.MASCULINE: " masculine", c.NEUTER: " neuter"}
        gender = genders.get(noun.classes & (GENDER | c.NEUTER)) or genders.get(
            noun.marks & GENDER, ""
        )
        number = " plural" * noun.is_plural
        keys = (name + rest for name in names for rest in (gender + number, number, gender, ""))
        return next((table[key] for key in keys if key in table), None)

    def spelling(self, at: int) -> str:
        """A word as it would be written in the middle of the sentence."""
        word = self.s.spelling(self.s.tokens[at])
        is_first = self.s.tokens[at].text or not self.k[at] & (c.CAPITAL | c.NAME)
        return word[0].lower() + word[1:] if is_first and word.istitle() else word

    def joined(self, *words: str) -> str:
        return self.space.join(word for word in words if word).replace("' ", "'")

    def shares_determiner(self, first: Phrase, second: Phrase) -> bool:
        """Whether "her X and Y" says "her Y"."""
        return second.is_bare and bool(first.owner or first.marks & c.POSSESSIVE)

    def reinflect(self) -> dict[int, str] | None:
        """The tokens whose form depended on words that have gone. None if one has no other form."""
        return {}

    def is_broken(self, left: int, right: int) -> bool:
        """Whether no sentence has words of these classes side by side."""
        if left & (c.COMMA | c.EDGE | c.OPEN | c.COLON | c.SEMICOLON) and right & c.DELIMITER:
            return not (left & c.EDGE and right & (c.END | c.PIPE)) and not right & (
                c.OPEN | c.DASH
            )
        if left & _NEEDS_MORE and not left & _CAN_END:
            is_verb = right & c.FINITE and not right & (
                c.PARTICIPLE | c.DETERMINER | NOUNISH | ADJECTIVAL
            )
            wants_noun = not left & (c.AND | c.OR | c.CONJUNCTION | c.RELATIVE)
            return bool(right & (c.DELIMITER | c.AND | c.OR) or (is_verb and wants_noun))
        return False

    def attaches(self, token: Token) -> bool:
        """Whether the token is written as one word with the next."""
        return self.s.spelling(token)[-1] in APOSTROPHES and token.key.endswith("'")

    def space_between(self, left: Token, right: Token, old: str) -> str:
        """What parts two tokens once one is reworded: ", " to " and ", or "de " to "d'"."""
        if self.attaches(left):
            return ""
        if old or not self.space or not left.classes & right.classes & c.WORD:
            return old
        return " " if self.s.spelling(right)[0].isalnum() else ""

    def by_sound(self, article: Token, word: Token) -> str | None:
        """The form that "a" or "le" takes before the word, if it is such a word."""
        s = self.s
        last = article.key.rpartition(" ")[2]
        pairs = [pair for pair in s.lexicon.sounds.pairs if last in pair]
        if not pairs or (last == "a" and article.classes & c.CAPITAL and not s.is_title):
            return None  # "vitamin A" is no article
        agreeing = (p for p in pairs if s.lexicon.classify(p[0]) & word.classes & GENDER)
        before_consonant, before_vowel = next(agreeing, pairs[0])
        form = before_vowel if self._starts_with_vowel(s.spelling(word)) else before_consonant
        return None if form == last else article.key.removesuffix(last) + form

    def _starts_with_vowel(self, spelling: str) -> bool:
        sounds, word = self.s.lexicon.sounds, without_accents(fold(spelling))
        is_initials = spelling.split("-")[0].isupper() and not self.s.is_upper
        is_spelt_out = is_initials and (
            len(word.split("-")[0]) <= 3 or not set("aeiou") & set(word[1:3])
        )
        if sounds.vowel_letters and (is_spelt_out or word[1:2] == "-") and word[0].isalpha():
            return word[0] in sounds.vowel_letters
        vowel, consonant = (
            max(map(len, filter(word.startswith, starts)), default=0)
            for starts in (sounds.vowels, sounds.consonants)
        )
        return vowel > consonant
