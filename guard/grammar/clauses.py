"""Build a sentence's clauses, lists and attachments from its smallest phrases."""

from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from guard.grammar.arabic import Arabic
from guard.grammar.family import Family
from guard.grammar.germanic import German, Germanic
from guard.grammar.linked import Linked
from guard.grammar.postposed import Postposed
from guard.grammar.romance import Romance
from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c
from guard.rules.schema import Grammar
from guard.text.sentence import Sentence

_SOMEONE = c.PERSON | c.GROUP | c.NOUN_ONLY | c.NOUN | c.FULL_NAME | c.PRONOUN
_PARTS = (Kind.LINK, Kind.ACTION, Kind.QUALITY, Kind.WORD)
_LISTING = (Kind.NOUN, Kind.COMMA, Kind.AND)
_NEVER_ATTACHED = (Kind.BREAK, Kind.END, Kind.PREDICATE)
_ENDS_SUBJECT = c.FUNCTION | c.SINGULAR
_HOLDERS = frozenset((Kind.NOUN, Kind.PREDICATE, Kind.ACTION))
_KIND = attrgetter("kind")
_MOST_TOKENS = 160


def family_of(grammar: Grammar) -> type[Family]:
    if grammar.linked:
        return Postposed if grammar.verb_last else Linked
    if grammar.adjectives == "after":
        return Arabic if grammar.article or not grammar.copula else Romance
    return German if grammar.capitalised_nouns or grammar.verb_last else Germanic


class Analysis(NamedTuple):
    family: Family
    root: Phrase


def analyse(s: Sentence) -> Iterator[Analysis]:
    """One analysis, or several of a sentence so long that the work would not stay linear."""
    grammar = family_of(s.lexicon.grammar)
    if grammar.PILES_NOUNS and s.union & (c.OR | c.HEDGE):
        _join_second_guesses(s)
    start = 0
    while start < len(s):
        end = stretch_end(s, start + _MOST_TOKENS)
        stretch = s if end - start == len(s) else s.part(start, end)
        family = grammar(stretch)
        yield Analysis(family, _Parser(family).sentence())
        start = end


def _join_second_guesses(s: Sentence) -> None:
    """In "an Italian (or perhaps Greek) cook", all before the noun is one adjective."""
    kept, end = [], 0
    for at, token in enumerate(s.tokens):
        if at < end:
            continue
        kept.append(token)
        if token.classes & c.IDENTITY and s.has(at + 1, c.OPEN | c.DASH | c.COMMA):
            close = s.skip(at + 2, c.OR | c.HEDGE | c.IDENTITY)
            is_guess = s.has(at + 2, c.OR | c.HEDGE) and s.has(close - 1, c.IDENTITY)
            noun = s.skip(close + 1, c.MODIFIER)
            has_noun = s.any(close + 1, noun + 1, c.NOUNS) and not s.has(close + 1, _ENDS_SUBJECT)
            is_adjective = not token.classes & (c.NOUN_ONLY | c.PLURAL)
            if is_guess and is_adjective and has_noun and s.has(close, c.CLOSE | c.DASH | c.COMMA):
                token.end, end = s.tokens[close].end, close + 1
    s.tokens = kept


def stretch_end(s: Sentence, limit: int) -> int:
    """The best place to part a sentence, at the token `limit` or shortly before."""
    if limit >= len(s):
        return len(s)
    places = range(limit, max(limit - _MOST_TOKENS // 2, 1), -1)
    for before, after in ((c.BREAK, -1), (-1, c.DETERMINER | c.PRONOUN), (c.NOUNS | c.COMMA, -1)):
        for at in places:
            if s.has(at - 1, before) and s.has(at, after) and not s.has(at, c.LABEL | c.TONE):
                return at
    return limit


class _Gap:
    """The comma and conjunction that begin at a place, and the phrase after them."""

    __slots__ = ("at", "has_and", "has_comma", "is_empty", "phrase", "start")

    def __init__(self, chunks: list[Phrase], start: int) -> None:
        self.start = start
        self.has_comma = chunks[start].kind is Kind.COMMA
        self.has_and = chunks[start + self.has_comma].kind is Kind.AND
        self.at = start + self.has_comma + self.has_and
        self.is_empty = self.at == start
        self.phrase = chunks[self.at]


def _is_someone(noun: Phrase) -> bool:
    return noun.kind is Kind.NOUN and (bool(noun.classes & _SOMEONE) or noun.picks)


class _Parser:
    """Whatever could hang on two nouns hangs on the nearer, unless only a person can take it."""

    def __init__(self, family: Family) -> None:
        self._family = family
        self._chunks = family.read() + [Phrase(Kind.END, family.size, family.size)] * 4
        self._at = 0
        self._last_gap = _Gap(self._chunks, 0)
        self._open: list[Phrase] = []
        self._awaits_verb = True

    def sentence(self) -> Phrase:
        root = Phrase(Kind.SENTENCE, 0, self._family.size)
        root.adopt(Role.MEMBER, self._clauses(Kind.END))
        return root

    @property
    def _next(self) -> Phrase:
        return self._chunks[self._at]

    def _take(self) -> Phrase:
        self._at += 1
        return self._chunks[self._at - 1]

    def _gap(self) -> _Gap:
        # Each open phrase asks in turn whether it takes what comes.
        if self._last_gap.start != self._at:
            self._last_gap = _Gap(self._chunks, self._at)
        return self._last_gap

    def _clauses(self, closer: Kind) -> list[Phrase]:
        clauses = []
        while self._next.kind not in (closer, Kind.END):
            if self._next.kind in (*_PARTS, Kind.NOUN, Kind.PREDICATE, Kind.CONJUNCTION):
                self._awaits_verb = True
                clauses.append(self._clause())
            elif self._next.kind is Kind.RELATIVE:
                clauses.append(self._clause())
            elif self._next.kind is Kind.CLAUSE:  # one that the family has built itself
                clauses.append(self._take())
            else:
                self._at += 1
        return clauses

    def _clause(self, classes: int = 0) -> Phrase:
        first = self._next
        clause = Phrase(Kind.CLAUSE, first.start, first.start, classes)
        if first.kind in (Kind.CONJUNCTION, Kind.RELATIVE):
            clause = Phrase(Kind.CLAUSE, first.start, self._take().end, first.classes)
        self._open.append(clause)
        fronted: list[Phrase] = []
        while (gap := self._gap()).phrase.kind in _PARTS and (fronted or gap.is_empty):
            self._at = gap.at
            fronted.append(self._part())
        clause.adopt(Role.ATTACHMENT, fronted)
        if fronted and gap.phrase.kind in (Kind.NOUN, Kind.PREDICATE) and not gap.has_and:
            self._at = gap.at
        if self._next.kind is Kind.NOUN:
            clause.adopt(Role.SUBJECT, self._nouns())
            if clause.classes & c.POSSESSIVE:
                clause.subjects[0].marks |= c.POSSESSIVE | c.RELATIVE
        clause.adopt(Role.MEMBER, self._predicates(clause))
        return self._open.pop()

    def _predicates(self, clause: Phrase) -> list[Phrase]:
        found: list[Phrase] = []
        is_inferred = len(self._open) > 1 and self._open[-2].classes & c.SUGGESTS
        is_relative = bool(clause.classes & c.RELATIVE) and len(self._open) > 1 and not is_inferred
        while (gap := self._gap()).phrase.kind is Kind.PREDICATE:
            if found and gap.has_comma and len(self._open) > 1 and not is_relative:
                break
            if found and gap.phrase.classes & c.SPEAKER:
                break  # "there is" brings its own subject
            if is_relative and found and not gap.has_and and not self._lists_verbs(gap):
                break
            if found and clause.subjects and clause.subjects[0].is_trait:
                # In "her skin is dark and [she] wears a hat", the subject changes unsaid.
                is_unsaid = found[0].core_end == found[0].stem
                is_spliced = not gap.has_and and not gap.phrase.classes & (c.BE | c.OF_SKIN)
                if is_unsaid or is_spliced or gap.phrase.classes & (c.WEARING | c.PERSONAL):
                    break
            self._at = gap.at
            self._awaits_verb &= is_relative
            found.append(self._verb_phrase())
        return found

    def _lists_verbs(self, gap: _Gap) -> bool:
        """Whether "who is tall, has a beard and smiles" goes on, or the main verb has come."""
        if not gap.has_comma:
            return False
        rest = takewhile(lambda chunk: chunk.kind is not Kind.BREAK, self._chunks[gap.at :])
        joins = [one.kind for one, verb in pairwise(rest) if verb.kind is Kind.PREDICATE]
        if Kind.AND not in joins:
            return False
        holders = (Kind.CLAUSE, Kind.PREDICATE, Kind.ACTION)
        holder = next(each for each in reversed(self._open[:-1]) if each.kind in holders)
        return holder.kind is not Kind.CLAUSE or Kind.COMMA in joins[joins.index(Kind.AND) :]

    def _part(self) -> Phrase:
        kind = self._next.kind
        if kind is Kind.LINK:
            return self._link(self._take())
        if kind is Kind.ACTION:
            return self._verb_phrase()
        return self._noun() if kind is Kind.NOUN else self._take()

    def _link(self, link: Phrase) -> Phrase:
        self._open.append(link)
        if self._next.kind is Kind.NOUN:
            link.adopt(Role.MEMBER, self._nouns())
        elif self._next.kind is Kind.QUALITY:
            link.adopt(Role.MEMBER, self._qualities())
        elif self._next.kind is Kind.PREDICATE and link.classes & c.TO:
            link.adopt(Role.MEMBER, [self._verb_phrase()])
        return self._open.pop()

    def _qualities(self) -> list[Phrase]:
        found = [self._take()]
        while (gap := self._gap()).phrase.kind is Kind.QUALITY:
            is_alike = gap.phrase.classes & found[0].classes & (c.LABEL | c.PAINT | c.TONE)
            if not is_alike and not self._open[-1].classes & c.INCLUDING:
                break
            self._at = gap.at
            found.append(self._take())
        return found

    def _verb_phrase(self) -> Phrase:
        verb = self._take()
        self._open.append(verb)
        parts: list[Phrase] = []
        is_object = self._next.is_trait and self._awaits_verb
        if (
            verb.classes & c.SUGGESTS
            and not is_object
            and (self._next.kind is Kind.RELATIVE or self._starts_clause(self._at, is_sure=True))
        ):
            parts.append(self._clause())
            parts[0].classes = c.CONJUNCTION * bool(parts[0].classes)
        while self._verb_takes(verb, parts, gap := self._gap()):
            self._at = gap.at
            parts.append(self._aside() if gap.phrase.kind is Kind.OPEN else self._part())
        verb.adopt(Role.MEMBER, parts)
        return self._open.pop()

    def _verb_takes(self, verb: Phrase, parts: list[Phrase], gap: _Gap) -> bool:
        phrase = gap.phrase
        if phrase.kind is Kind.NOUN:
            if gap.is_empty:
                return not parts or not self._starts_clause(gap.at)
            if not parts:
                return verb.kind is Kind.PREDICATE and phrase.is_trait and self._lists(verb, gap)
            is_known = phrase.is_definite or (phrase.marks & c.POSSESSIVE and not phrase.is_trait)
            if verb.classes & c.BE and is_known and parts[-1].kind is Kind.QUALITY:
                return False
            is_unlike = parts[-1].kind is not Kind.NOUN and gap.has_comma and self._is_inner
            return not is_unlike and self._lists(parts[-1], gap)
        if phrase.kind is Kind.OPEN:
            return gap.is_empty
        if phrase.kind not in _PARTS:
            return False
        if gap.is_empty:
            return not (parts and self._is_persons(phrase) and self._within_person(verb))
        if verb.kind is Kind.ACTION and not verb.classes & c.BE:
            is_dress = verb.classes & c.WEARING and parts and parts[-1].is_a(Kind.QUALITY, c.PAINT)
            return bool(is_dress and gap.has_and and phrase.is_a(Kind.QUALITY, c.PAINT))
        if phrase.classes & c.SUGGESTS and self._chunks[gap.at + 1].kind is Kind.COMMA:
            return False  # "by the look of it," opens the next clause
        # A comma ends an inner clause, unless it lists: "who is tall, thin and bald".
        return not (self._is_inner and gap.has_comma and phrase.kind is not Kind.QUALITY)

    @property
    def _is_inner(self) -> bool:
        holder = self._open[-2]
        return holder.kind is not Kind.CLAUSE or bool(holder.classes) or len(self._open) > 2

    def _within_person(self, verb: Phrase) -> bool:
        return verb.kind is Kind.ACTION and any(map(_is_someone, self._open))

    def _is_persons(self, phrase: Phrase) -> bool:
        return phrase.is_a(Kind.ACTION, c.PERSONAL) or phrase.is_a(Kind.RELATIVE, c.PERSONAL)

    def _nouns(self) -> list[Phrase]:
        found = [self._noun()]
        while (gap := self._gap()).phrase.kind is Kind.NOUN and not gap.is_empty:
            if not self._lists(found[-1], gap):
                break
            self._at = gap.at
            found.append(self._noun())
        return found

    def _lists(self, last: Phrase, gap: _Gap) -> bool:
        """Whether the noun ahead is one more of the list being read."""
        holder, noun = self._open[-1], gap.phrase
        is_comma = gap.has_and or self._next.classes & self._family.LISTS_WITH
        if not is_comma and not all(p.is_trait or p.classes & c.FEATURE for p in (last, noun)):
            return False
        if self._starts_clause(gap.at):
            is_fronted = len(self._open) > 1 and not any(p.kind is Kind.NOUN for p in self._open)
            is_known = noun.marks & (c.POSSESSIVE | c.OWNED) or noun.classes & c.PRONOUN
            is_spliced = not gap.has_and and (is_fronted or is_known or noun.is_definite)
            is_new = noun.is_trait and is_known and _is_someone(self._subject or last)
            is_new = is_new or (is_known and gap.has_comma and holder.kind is Kind.LINK)
            if not self._awaits_verb or is_spliced or is_new:
                return False
        if holder.kind in (Kind.CLAUSE, Kind.ASIDE):
            return True
        outer = [phrase for phrase in self._open if phrase.kind is Kind.NOUN]
        if last.classes & c.PLACE and holder.classes & c.FROM:
            return bool(noun.classes & (c.PLACE | c.NAME))
        if _is_someone(noun) and not _is_someone(last):
            if holder.kind is Kind.PREDICATE:
                return not outer and not last.is_trait
            is_fronted = not outer and holder.kind is Kind.LINK and len(self._open) == 2
            return not any(map(_is_someone, outer)) and (gap.has_and or not is_fronted)
        if last.is_trait and holder.kind is Kind.LINK:
            return self._is_had_too(holder, gap)
        if noun.is_trait or noun.classes & c.FEATURE:
            # Not "in a park and dark skin", if a list of what someone has is still open.
            has = c.WITH | c.HAVE
            return bool(holder.classes & has) or not any(p.classes & has for p in self._open)
        return True

    def _is_had_too(self, link: Phrase, gap: _Gap) -> bool:
        """Whether the noun after "with dark skin," is one more thing that the person has."""
        noun = gap.phrase
        if noun.is_trait or noun.classes & c.FEATURE:
            return True
        if noun.picks or noun.is_definite or noun.marks & (c.EACH | c.POSSESSIVE):
            return False
        if link.classes & c.OF and not noun.is_bare:
            return False
        if noun.classes & (c.WORN | c.BODY):
            return True
        if gap.has_and and noun.classes & c.CREATURE:  # "…and a dog walk" are two subjects
            verbs = (chunk for chunk in self._chunks[gap.at :] if chunk.kind is Kind.PREDICATE)
            return any(verb.marks & c.SINGULAR for verb in islice(verbs, 1))
        if gap.has_and:
            return not self._chunks[gap.at - 1].classes & c.OR
        rest = takewhile(lambda chunk: chunk.kind in _LISTING, self._chunks[gap.at :])
        is_being = noun.classes & (c.PERSON | c.CREATURE | c.PARTICIPLE)
        return not is_being and any(chunk.classes & c.AND for chunk in rest)

    @property
    def _subject(self) -> Phrase | None:
        return next((phrase for phrase in self._open if phrase.kind is Kind.NOUN), None)

    def _starts_clause(self, at: int, is_sure: bool = False) -> bool:
        """Whether a subject and its verb begin here."""
        chunks = self._chunks
        if chunks[at].kind is not Kind.NOUN:
            return is_sure and chunks[at].kind is Kind.PREDICATE
        at += 1
        if self._is_contact(at):
            return True
        while chunks[at].kind in (Kind.LINK, Kind.WORD, Kind.ACTION):
            at += 1 + (chunks[at + 1].kind in (Kind.NOUN, Kind.QUALITY))
        if chunks[at].kind is Kind.COMMA and chunks[at + 1].kind in (Kind.RELATIVE, *_PARTS):
            rest = range(at + 1, len(chunks) - 1)
            at = next((end + 1 for end in rest if chunks[end].kind is Kind.COMMA), at)
        is_infinitive = chunks[at - 1].classes & c.TO and chunks[at - 1].kind is Kind.LINK
        return chunks[at].kind is Kind.PREDICATE and not is_infinitive

    def _is_contact(self, at: int) -> bool:
        """Whether a relative clause with no relative word begins: "the hat [he wears] is"."""
        chunks = self._chunks
        if not self._family.PILES_NOUNS or chunks[at - 1].classes & (c.PRONOUN | c.SKIN):
            return False
        is_past = chunks[at].classes & c.PRONOUN and chunks[at + 1].kind is Kind.ACTION
        if not _is_someone(chunks[at]) or not (is_past or chunks[at + 1].kind is Kind.PREDICATE):
            return False
        at += 2
        while chunks[at].kind in _PARTS:
            at += chunks[at].classes & c.TO and chunks[at + 1].is_a(Kind.PREDICATE, c.VERB)
            at += 1 + (chunks[at].kind is not Kind.WORD and chunks[at + 1].kind is Kind.NOUN)
        return chunks[at].is_a(Kind.PREDICATE, c.BE | c.HAVE)

    def _noun(self) -> Phrase:
        noun = self._take()
        self._open.append(noun)
        attached: list[Phrase] = []
        while self._attaches(noun, attached, gap := self._gap()):
            self._at = gap.at
            if gap.phrase.kind in (Kind.OPEN, Kind.DASH):
                attached.append(self._aside())
            elif gap.phrase.kind is Kind.RELATIVE or self._is_verbless(gap):
                attached.append(self._clause())
            elif gap.is_empty and self._is_contact(gap.at):
                attached.append(self._clause(c.RELATIVE))
            elif gap.phrase.picks:
                aside = Phrase(Kind.ASIDE, gap.phrase.start, gap.phrase.start)
                self._open.append(aside)
                aside.adopt(Role.MEMBER, self._picked(aside))
                attached.append(self._open.pop())
            else:
                attached.append(self._part())
        noun.adopt(Role.ATTACHMENT, attached)
        return self._open.pop()

    def _picked(self, aside: Phrase) -> list[Phrase]:
        """The members of "one in red and the other in blue"."""
        aside.members = found = [self._noun()]
        while (gap := self._gap()).phrase.picks and not self._is_main_clause(gap):
            self._at = gap.at
            found.append(self._noun())
        return found

    def _is_main_clause(self, gap: _Gap) -> bool:
        return self._starts_clause(gap.at) and (not self._awaits_verb or not gap.has_and)

    def _is_verbless(self, gap: _Gap) -> bool:
        """Whether a clause with no relative word describes the noun: "a man his-skin dark"."""
        verb = self._chunks[gap.at + 1]
        is_unsaid = verb.kind is Kind.PREDICATE and verb.start == verb.end
        return gap.is_empty and bool(gap.phrase.marks & c.OWNED) and is_unsaid

    def _attaches(self, noun: Phrase, attached: list[Phrase], gap: _Gap) -> bool:
        phrase = gap.phrase
        if phrase.kind in _NEVER_ATTACHED:
            return False
        if noun.classes & c.PRONOUN and gap.is_empty and noun.classes & (c.SINGULAR | c.PLURAL):
            return phrase.is_a(Kind.RELATIVE, c.PERSONAL)
        is_colour = noun.classes & (c.TONE | c.SHADE) and not noun.classes & c.NOUNS
        if is_colour and noun.marks & c.INDEFINITE and phrase.is_a(Kind.LINK, c.PREPOSITION):
            return bool(phrase.classes & c.TO)
        if phrase.kind is Kind.OPEN:
            return gap.is_empty
        if phrase.kind is Kind.DASH:
            return gap.is_empty and self._opens_dashes(gap.at)
        if phrase.kind is Kind.NOUN:
            is_clause = gap.is_empty and not attached and self._is_contact(gap.at)
            return is_clause or (not gap.has_and and self._is_apposed(noun, gap))
        if phrase.kind not in (*_PARTS, Kind.RELATIVE) or phrase.classes & c.NEGATION:
            return False
        if noun.is_trait and phrase.kind is Kind.QUALITY:
            is_of_skin = phrase.classes & (c.LABEL | c.TONE | c.PAINT) or (
                phrase.classes & c.TEXTURE and not (phrase.classes & c.MODIFIER and self._has_owner)
            )
            if not is_of_skin:
                return False
        is_someone, outer = _is_someone(noun), self._open[:-1]
        is_top = _HOLDERS.isdisjoint(map(_KIND, outer))
        # What follows the last of "one… the other" is about all, unless the others had the like.
        is_picked = gap.has_comma and noun.picks and outer[-1].kind is Kind.ASIDE
        is_last = is_picked and not self._has_fellow(gap.at)
        if is_last and not any(each.attachments for each in outer[-1].members):
            return False
        if gap.has_and:
            is_object = any(p.kind in (Kind.PREDICATE, Kind.ACTION) for p in outer)
            earlier = attached or [each for each in noun.modifiers if each.start > noun.head]
            is_parallel = earlier and (not is_object or earlier[-1].kind is phrase.kind)
            return bool(is_parallel and (is_someone or is_top or phrase.kind is Kind.QUALITY))
        if (
            phrase.kind is Kind.LINK
            and attached
            and attached[-1].kind is Kind.QUALITY
            and gap.is_empty
        ):
            return True
        if phrase.kind is Kind.WORD:
            return is_top and (gap.is_empty or self._awaits_verb)
        if phrase.kind is Kind.QUALITY:
            is_listed = outer[-1].kind is Kind.PREDICATE and outer[-1].classes & c.BE
            return not is_listed and (gap.has_comma or self._family.TAKES_ADJECTIVE)
        if (
            noun.classes & (c.PLACE | c.CREED)
            and outer[-1].classes & c.FROM
            and any(map(_is_someone, outer))
        ):
            return False
        if noun.is_trait and (gap.has_comma or not is_top):
            return self._describes_trait(gap)
        if is_someone or is_top or (not gap.has_comma and not any(map(_is_someone, outer))):
            is_fronted = outer[-1].kind is Kind.LINK and outer[-2].kind is Kind.CLAUSE
            return not (gap.has_comma and is_fronted) or phrase.kind is Kind.RELATIVE
        if phrase.kind is Kind.RELATIVE:
            return not phrase.classes & c.PERSONAL
        return not gap.has_comma and not self._is_persons(phrase) and not self._brings_trait(gap)

    @property
    def _has_owner(self) -> bool:
        """Whether the noun being read hangs on a person, as skin does in "a boy with dark skin"."""
        return len(self._open) > 2 and _is_someone(self._open[-3])

    def _brings_trait(self, gap: _Gap) -> bool:
        """Whether "with dark skin" comes after "in a hat", and so is not the hat's."""
        following = self._chunks[gap.at + 1]
        is_things = (
            self._open[-1].classes & (c.CREATURE | c.BODY) or not self._open[-1].classes & c.NOUNS
        )
        return bool(
            following.classes & c.SKIN and gap.phrase.classes & c.WITH and not is_things
        ) and (self._open[-2].kind is Kind.LINK)

    def _describes_trait(self, gap: _Gap) -> bool:
        """Whether what follows "dark skin" is about the skin, and not about its owner."""
        phrase, following = gap.phrase, self._chunks[gap.at + 1]
        is_skin = self._open[-1].classes & c.SKIN
        if phrase.classes & (c.SUGGESTS | c.INCLUDING):
            return True
        if is_skin and phrase.classes & c.COMPARES:
            # In "a woman with dark skin against a wall", it is the woman who is against it.
            is_had = self._open[-1].is_bare and self._open[-2].is_a(Kind.LINK, c.WITH)
            return not is_had or phrase.kind is not Kind.LINK or bool(phrase.classes & c.DEGREE)
        if phrase.kind is Kind.RELATIVE:
            if phrase.classes & (c.PERSONAL | c.POSSESSIVE):
                return False
            if following.classes & c.BE:
                said = self._chunks[gap.at + 2]
                return bool(said.classes & (c.TONE | c.TEXTURE | c.SHADE | c.IDENTITY))
            is_act = following.classes & (c.PERSONAL | c.WEARING | c.HAVE)
            words = following.classes | (0 if is_act else phrase.classes)
            return bool(words & (c.OF_SKIN | c.SUGGESTS | c.COMPARES))
        if phrase.kind is Kind.ACTION:
            return bool(phrase.classes & (c.OF_SKIN | c.TEXTURE)) or (
                bool(phrase.classes & c.BE) and bool(following.classes & c.TONE)
            )
        if following.classes & (c.SHADE | c.TONE | c.OF_SKIN) and not following.classes & c.FEATURE:
            is_shade = following.kind is Kind.QUALITY and not phrase.classes & c.WEARING
            return is_shade or bool(phrase.classes & (c.WITH | c.OF | c.OF_SKIN))
        is_cause = phrase.classes & c.FROM and not following.classes & (c.PLACE | c.NAME)
        is_around = following.is_definite and following.classes & c.FEATURE
        is_whose = phrase.classes & c.OF and self._open[-1].is_definite
        if is_skin and gap.is_empty and (is_cause or is_whose or is_around):
            return not phrase.classes & c.WITH  # tan skin from the sun, or around the eyes
        has_owner = self._has_owner
        is_owner = not following.is_bare and not following.marks & c.INDEFINITE and not has_owner
        places = c.BODY if has_owner else c.BODY | c.CREATURE
        is_place = is_skin and following.classes & places and not phrase.classes & c.WITH
        is_likeness = phrase.classes & (c.SHADE | c.OF_SKIN)
        return gap.is_empty and bool(
            (phrase.classes & c.OF and is_owner) or is_place or is_likeness
        )

    def _is_apposed(self, noun: Phrase, gap: _Gap) -> bool:
        """Whether the noun ahead is this one again, or says more of it, as a name does."""
        other = gap.phrase
        if gap.is_empty:
            if self._is_verbless(gap):
                return bool(noun.classes & c.PERSON)
            if other.picks and other.marks & c.EACH and not other.marks & c.INDEFINITE:
                return noun.is_plural and _is_someone(noun) and self._has_fellow(gap.at)
            is_tone = noun.classes & c.SKIN and other.classes & (c.TONE | c.SHADE)
            is_origin = other.classes & c.ORIGIN and other.is_bare and noun.classes & c.PERSON
            return bool(other.classes & (c.NAME | c.OPAQUE) or is_tone or is_origin)
        if other.picks:
            return (
                not self._is_main_clause(gap)
                and not noun.picks
                and (noun.is_plural or bool(noun.classes & c.GROUP) or self._awaits_verb)
                and (_is_someone(noun) or not any(map(_is_someone, self._open)))
            )
        if noun.classes & c.SKIN:
            return bool(other.classes & (c.TONE | c.SHADE) and not other.classes & c.NOUNS)
        if not _is_someone(noun) and not noun.classes & c.NAME:
            return False
        if other.is_trait or other.classes & c.FEATURE:
            return not self._starts_clause(gap.at) and self._open[-2].kind is not Kind.PREDICATE
        is_fronted = len(self._open) == 3 and not self._open[0].subjects
        is_new = noun.classes & c.NAME or other.marks & c.INDEFINITE
        if is_fronted and is_new and self._open[1].is_a(Kind.LINK, c.PREPOSITION):
            return False  # "in Los Angeles, a woman"
        is_named = bool(noun.classes & c.NAME) != bool(other.classes & c.NAME)
        comma, verb = self._chunks[gap.at + 1 : gap.at + 3]
        is_one = comma.kind is Kind.COMMA and verb.kind is Kind.PREDICATE and not noun.is_plural
        is_first = len(self._open) == 2 and not self._family.k[noun.start - 1] & c.COMMA
        is_one = (is_one and is_first) or bool(other.marks & c.HEDGE and not noun.is_plural)
        is_again = is_named or ((noun.is_definite or is_one) and other.marks & c.INDEFINITE)
        return bool(is_again and (_is_someone(other) or other.classes & c.NAME)) and (
            is_named or self._chunks[gap.at + 1].kind is not Kind.AND
        )

    def _has_fellow(self, at: int) -> bool:
        """Whether "one" is followed by "the other", with no verb between."""
        later = takewhile(lambda chunk: chunk.kind is not Kind.PREDICATE, self._chunks[at + 1 :])
        return any(chunk.picks for chunk in later)

    def _opens_dashes(self, at: int) -> bool:
        for chunk in self._chunks[at + 1 :]:
            if chunk.kind in (Kind.DASH, Kind.BREAK, Kind.END):
                return chunk.kind is Kind.DASH
        return False

    def _aside(self) -> Phrase:
        aside = self._take()
        closer = Kind.CLOSE if aside.kind is Kind.OPEN else Kind.DASH
        outside = self._open, self._awaits_verb
        self._open = []
        aside.kind = Kind.ASIDE
        aside.adopt(Role.MEMBER, self._clauses(closer))
        self._open, self._awaits_verb = outside
        if self._next.kind is closer:
            aside.end = self._take().end
        return aside
