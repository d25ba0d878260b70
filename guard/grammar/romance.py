"""Languages whose adjectives follow the noun and agree with it, such as Spanish and Italian."""

from itertools import pairwise

from guard.grammar.family import ADJECTIVAL, GENDER, HUE, JOINER, NOUNISH, OPENS_NOUN, Family
from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c
from guard.rules.folding import fold
from guard.text.sentence import Token

_SAID_OF_SKIN = HUE | c.TEXTURE | c.SHADE | c.OF_SKIN
_NUMBER = c.SINGULAR | c.PLURAL


class Romance(Family):
    NOUN_STEP = -1

    def read(self) -> list[Phrase]:
        """A subject can go unsaid: in "la sua pelle è scura e ha la barba", it is he who has."""
        chunks = super().read()
        subject = next((chunk for chunk in chunks if chunk.kind is Kind.NOUN), None)
        for joiner, verb in pairwise(chunks if subject and subject.is_trait else ()):
            is_skins = verb.classes & (c.BE | c.OF_SKIN | c.COMPARES | c.SUGGESTS)
            is_had = self.union(verb.end, verb.end + 3) & (c.FEATURE | c.WORN | c.NUMBER)
            if joiner.kind is Kind.AND and verb.kind is Kind.PREDICATE and is_had and not is_skins:
                verb.classes |= c.PERSONAL
        return chunks

    def nominal(self, start: int) -> Phrase:
        k = self.k
        body = self.determiners(start)
        if body > start and self._stands_alone(body):
            return self.lone_determiner(start, body)
        is_subject = self.last.kind not in (Kind.NOUN, Kind.PREDICATE, Kind.LINK)
        if body > start and k[body - 1] & c.PROFORM and is_subject and self._ends_with_label(body):
            noun = self.lone_determiner(start, body)  # quella asiatica
            noun.classes &= ~c.DETERMINER
            self.add_adjectives(noun)
            return noun
        stem = body
        while self._precedes_noun(stem):
            stem = self.quality(stem).end
        # A preposition has a number if it holds an article: "della".
        is_fused = body == start and self.last.is_a(Kind.LINK, _NUMBER)
        is_fused = is_fused and not self.last.classes & c.DETERMINER  # "des" may be "some"
        is_determined = body > start or is_fused
        if k[stem] & NOUNISH and not self._is_said(stem, is_determined):
            end = self.skip(stem, c.NAME) if k[stem] & c.NAME else stem + 1
            head = Phrase(Kind.WORD, stem, end, k[stem])
        else:
            head = self.quality(stem)
        if not is_determined and not self.is_head(head):
            return self.quality(start)
        if head.classes & (c.CAPITAL | c.PLACE) == c.CAPITAL and head.classes & (
            c.IDENTITY | c.COLOUR
        ):
            head.classes |= c.NOUN | c.PERSONAL  # un Noir; les Chinois
        noun = self.noun(start, body, head, self.qualities(body, stem))
        if is_fused:
            noun.marks |= c.DEFINITE | self.last.classes & (_NUMBER | GENDER)
        if noun.classes & c.NOUNS and noun.marks & c.INDEFINITE:
            noun.marks &= ~c.EACH  # before a noun, "una" picks no one out
        if self._follows_trait() and not self._may_be_second_subject(noun):
            noun.marks |= c.INDEFINITE  # in "con la pelle scura e il cappello", the hat is new
        self.add_adjectives(noun)
        return noun

    def _ends_with_label(self, at: int) -> bool:
        quality = self.quality(at)
        return bool(quality.classes & c.LABEL) and not self.k[quality.end] & c.NOUNS

    def _follows_trait(self) -> bool:
        before = self.chunks[-2:][0] if self.last.kind in (Kind.AND, Kind.COMMA) else None
        return bool(before and before.is_trait and before.is_definite)

    def _may_be_second_subject(self, noun: Phrase) -> bool:
        if self.is_unknown(noun.head):
            return any(word & c.FINITE and word & c.PLURAL for word in self.k[noun.end :])
        return not noun.classes & (c.THING | c.BODY)

    def _stands_alone(self, body: int) -> bool:
        word = self.k[body]
        is_verb = word & (c.VERB | c.PARTICIPLE) and not word & (NOUNISH | ADJECTIVAL)
        return not self.is_content(body) or bool(is_verb and self.k[body - 1] & c.EACH)

    def _precedes_noun(self, at: int) -> bool:
        word = self.k[at]
        if not word & (c.MODIFIER | c.TONE | c.TEXTURE | c.DEGREE) or word & (c.IDENTITY | c.SHADE):
            return False
        after = self.k[self.quality(at).end]
        if after & c.FUNCTION or not after & c.WORD:
            return False
        if word & NOUNISH:  # "un joven soldado", but "un joven negro"
            is_noun = after & c.PERSON and not after & (ADJECTIVAL | c.VERB | c.PARTICIPLE)
            return bool(is_noun or (after & c.IDENTITY and after & c.CAPITAL))
        return bool(after & (NOUNISH | c.NOUN | c.MODIFIER) or self.is_unknown(at + 1))

    def _is_said(self, at: int, is_determined: bool) -> bool:
        """Whether a word that can be a noun is an adjective here: "es joven", "color canela"."""
        is_adjective = self.k[at] & c.ADJECTIVE and not is_determined
        return bool(is_adjective and self.last.kind not in (Kind.BREAK, Kind.LINK))

    def is_head(self, head: Phrase) -> bool:
        """Whether a word with no determiner is a noun."""
        if not head.classes & ADJECTIVAL:
            return not head.classes & (c.ADVERB | c.HEDGE)
        if head.kind is Kind.WORD:
            return True
        is_plural = head.classes & c.NOUN and head.classes & c.PLURAL
        is_member = self.last.classes & c.OF and self.chunks[-2:][0].classes & c.GROUP
        opens = self.last.kind is Kind.BREAK and self.k[head.end] & c.WORD
        return bool(is_plural and (is_member or opens))

    def add_adjectives(self, noun: Phrase) -> None:
        k, end = self.k, noun.end
        after: list[Phrase] = []
        while True:
            at = self.skip(end, JOINER) if after else end
            if at - end > 2 or not self.describes(noun, at, is_joined=at > end):
                break
            # "Un hombre alto, asiático, lee" sets the last adjective apart.
            quality = self.quality(at)
            if k[end] & c.COMMA and not self._lists_on(quality.end):
                break
            after.append(quality)
            end = quality.end
        noun.adopt(Role.MODIFIER, after)
        noun.core_end = noun.end

    def _lists_on(self, end: int) -> bool:
        at = self.skip(end, JOINER)
        return at > end and bool(self.k[at] & (c.ADJECTIVE | c.PARTICIPLE))

    def describes(self, noun: Phrase, at: int, is_joined: bool) -> bool:
        """Whether the word at `at` is one more adjective of the noun."""
        k = self.k
        while not k[at] & c.TONE and (k[at] & (c.HEDGE | c.DEGREE) or self._qualifies(at)):
            at += 1
        word, after = k[at], k[at + 1]
        if not self.is_content(at) or word & (OPENS_NOUN | c.NAME | c.OPAQUE):
            return False
        if word & c.POSTFIX:
            return not is_joined and (not after & c.ADJECTIVE or bool(after & c.PAINT))
        if word & (c.IDENTITY | c.SKIN_TONE):
            is_verb = word & c.VERB and after & OPENS_NOUN
            return not is_verb and (not word & c.NATIONALITY or self.agrees(noun, word))
        if word & c.VERB and (not word & ADJECTIVAL or after & OPENS_NOUN):
            return False
        if noun.is_trait and not word & HUE and not self.agrees(noun, word):
            return False
        is_fixed = (noun.classes & c.ORIGIN and noun.determiner is None) or noun.classes & c.PLACE
        if is_fixed and not word & (c.COLOUR | c.QUALIFIER):
            return False  # in "de origen indio sentado", it is the man who sits
        if noun.classes & c.SKIN and word & c.PARTICIPLE and word & c.PERSONAL:
            return False
        is_past_tone = noun.classes & c.SKIN and at > noun.end and self.last.kind is Kind.LINK
        if is_past_tone and word & (c.MODIFIER | c.PARTICIPLE) and not word & _SAID_OF_SKIN:
            return False  # in "de piel oscura corta pan", it is the man who cuts
        if word & c.COLOUR and not noun.classes & c.SKIN:
            is_one = word & GENDER and not word & c.PLURAL  # un treno passeggeri bianco
            return self.agrees(noun, word) and not (is_one and noun.is_plural)
        if word & c.ADJECTIVE:
            return not (is_joined and after & NOUNISH and not after & (ADJECTIVAL | c.VERB))
        if word & c.PARTICIPLE:
            return not after & (c.ADPOSITION | OPENS_NOUN | c.WEARING) and bool(word & GENDER)
        if word & c.PERSON:
            # Una mujer policía; un cane poliziotto.
            return not is_joined and bool(noun.classes & (c.PERSON | c.CREATURE))
        if word & c.SHADE:
            return bool(noun.classes & c.SKIN)
        # A word that we do not know is an adjective if it is listed with one, or said of skin.
        is_listed = after & JOINER and k[self.skip(at + 2, c.HEDGE)] & c.LABEL
        may_be_verb = after & (OPENS_NOUN | NOUNISH | c.ADVERB) or (
            self.lacks_verb and k[at - 1] & c.ADJECTIVE
        )
        may_be_verb = may_be_verb or (is_joined and not self.lacks_verb)
        is_between = after & c.IDENTITY and self.agrees(noun, after) and not self.lacks_verb
        is_said = (noun.is_trait and not may_be_verb) or (is_between and noun.classes & c.PERSON)
        return self.is_unknown(at) and bool(is_listed or is_said)

    def quality(self, start: int) -> Phrase:
        """An adjective can name what it is about: "moreno de piel"."""
        quality, k = super().quality(start), self.k
        end = quality.end
        if quality.classes & c.POSTFIX and k[end] & c.PAINT:  # di colore rosso
            return Phrase(Kind.QUALITY, start, self._hues_end(end), c.WORD | c.PAINT)
        is_about_skin = quality.classes & c.TONE and k[end] & c.OF and k[end + 1] & c.SKIN
        if is_about_skin and k[end + 2] & (c.DELIMITER | c.FUNCTION | c.VERB):
            return Phrase(Kind.QUALITY, start, end + 2, c.WORD | c.SKIN_TONE)
        return quality

    def agrees(self, noun: Phrase, adjective: int) -> bool:
        gender = (noun.marks & GENDER) or (noun.classes & GENDER)
        is_same = not gender or not adjective & GENDER or gender & adjective
        # A plural adjective may close a list: "un niño y una niña negros".
        return bool(is_same or (adjective & c.PLURAL and self.last.kind is Kind.AND))

    def is_preposition(self, at: int) -> bool:
        word = self.k[at]
        if word & c.OF and word & c.DETERMINER:  # "des" is "of the" after a noun
            return self.last.kind is Kind.NOUN and not self.last.classes & c.PRONOUN
        if word & c.TO and word & c.DETERMINER:
            return bool(self.k[at + 1] & c.VERB)
        return super().is_preposition(at) and not word & c.NAME

    def is_action(self, at: int) -> bool:
        word = self.k[at]
        if word & c.WEARING and self.k[at + 1] & (c.WEARING | c.WITH):  # vestito di blu
            return self.last.kind is not Kind.LINK or not word & NOUNISH
        may_be_noun = word & (NOUNISH | c.LABEL | c.TONE)
        return not may_be_noun or (self.follows_subject and not word & (c.LABEL | c.TONE))

    def is_verb(self, at: int) -> bool:
        word, after = self.k[at], self.k[at + 1]
        if word & (c.DETERMINER | c.NAME):
            return False
        if (
            word & c.VERB
            and after & (OPENS_NOUN | c.PREPOSITION)
            and self.last.kind is not Kind.LINK
        ):
            return True
        is_guessed = self.is_unknown(at) and (
            self.follows_subject
            or self.closes_aside
            or (after & OPENS_NOUN and self.last.kind is not Kind.LINK)
        )
        if self.is_unknown(at) and self.last.kind is Kind.AND and self._follows_trait():
            # In "ha la pelle scura e stende panni", a noun would have its article too.
            is_guessed = is_guessed or not (self.lacks_verb or after & (c.FEATURE | ADJECTIVAL))
        may_be_verb = word & c.VERB or (word & (c.TEXTURE | c.MODIFIER) and after & OPENS_NOUN)
        return bool(is_guessed or (may_be_verb and self.closes_aside)) or super().is_verb(at)

    def stand_in(self, noun: Phrase) -> str:
        """What is said of a label can show its gender: "due cinesi seduti"."""
        if not (noun.marks | noun.classes) & GENDER:
            said = (k for k in self.k[noun.head + 1 :] if k & (c.PARTICIPLE | c.MODIFIER))
            number = c.PLURAL * noun.is_plural
            noun.marks |= next((k & GENDER for k in said if k & c.PLURAL == number), 0)
        return super().stand_in(noun)

    def by_sound(self, article: Token, word: Token) -> str | None:
        sounds, having = self.s.lexicon.sounds, self.s.lexicon.mends.having
        if having and self._has_lost_noun(article):
            return having  # "dalla pelle scura e gli occhi verdi" is "con gli occhi verdi"
        is_pronoun = article.classes & c.EACH and not word.classes & c.NOUNS
        if is_pronoun and sounds.clusters:
            return None
        if article.key in sounds.before_clusters.values():
            plain = next(k for k, form in sounds.before_clusters.items() if form == article.key)
        else:
            plain = article.key
        form = (
            super().by_sound(Token(article.start, article.end, plain, article.classes), word)
            or plain
        )
        if fold(self.s.spelling(word)).startswith(tuple(sounds.clusters)):
            form = sounds.before_clusters.get(form, form)
        return None if form == article.key else form

    def _has_lost_noun(self, token: Token) -> bool:
        """Whether it is a "with" that only suited the first noun of a list, which has gone."""
        tokens = self.s.tokens
        links = (p for p in self.chunks if p.is_a(Kind.LINK, c.WITH | c.OF) and p.members)
        first = next((each.members[0] for each in links if tokens[each.head] is token), None)
        return bool(first and first.is_trait and tokens[first.head].text == "")
