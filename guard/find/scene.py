"""Who and what a sentence is about: whom a phrase describes, and whether that is a person."""

from collections import deque
from dataclasses import dataclass
from typing import Protocol

from propcache.api import cached_property

from guard.find.finding import Who
from guard.grammar.clauses import Analysis
from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c
from guard.text.sentence import Sentence

_BEINGS = c.PERSON | c.GROUP | c.NOUN_ONLY | c.CREATURE | c.FULL_NAME
_THINGS = c.THING | c.CARRIER | c.DATA | c.FEATURE | c.CONDITION | c.EXCEPTION | c.PLACE


@dataclass(slots=True)
class Mention:
    """Someone whose label was removed, and who must not merge with another."""

    words: tuple[str, ...]
    label: str
    category: str
    is_new: bool
    """Introduced with "a", so that "the first" can point back here."""


class Setting(Protocol):
    """What the sentences before say. `Context` finds that out, from scenes of its own."""

    is_control: bool
    field_classes: int
    tags: int
    heading: int
    columns: list[int]
    bars_passed: int
    cast: deque[Mention]
    entering: list[Mention]

    def has_figures(self, row: Sentence) -> bool: ...

    @property
    def is_empty(self) -> bool: ...

    @property
    def subject(self) -> int: ...

    @property
    def seen(self) -> int: ...

    @property
    def has_thing(self) -> bool: ...

    @property
    def picks_people(self) -> bool: ...

    @property
    def is_named(self) -> bool: ...


class Scene:
    """One analysed sentence, with what came before it."""

    def __init__(self, analysis: Analysis, context: Setting) -> None:
        self.family = analysis.family
        self.s = analysis.family.s
        self.root = analysis.root
        self.context = context
        self.phrases = analysis.root.walk()
        self.nouns = sorted((p for p in self.phrases if p.kind is Kind.NOUN), key=lambda p: p.head)
        self.classes = self.words(self.root)
        self._who: dict[Phrase, Who] = {}

    @cached_property
    def names_race(self) -> bool:
        """Beside "Black" or "Asian", a mere "white" is no paint."""
        return any(k & c.RACE or (k & c.COLOUR and k & c.CAPITAL) for k in self.family.k)

    def words(self, phrase: Phrase) -> int:
        """The classes of all the words in a phrase."""
        return self.family.union(phrase.start, phrase.end)

    def has_thing_before(self, phrase: Phrase) -> bool:
        """Whether a thing was just named, which "it" or "they" may mean."""
        earlier = [n for n in self.nouns if n.head < phrase.start and not n.classes & c.PRONOUN]
        if not earlier:
            return self.context.has_thing
        return not self.who(earlier[0]) or not self.who(earlier[-1])

    def described(self, phrase: Phrase) -> Phrase | None:
        """The noun that a phrase hangs on, or the subject that it is said of."""
        child = phrase
        for parent in phrase.ancestors():
            if parent.kind is Kind.NOUN:
                return parent
            if parent.kind is Kind.CLAUSE:
                is_about = child.role is not Role.SUBJECT or not parent.members
                if is_about and parent.subjects and child is not parent.subjects[0]:
                    return parent.subjects[0]
                if parent.under(Kind.SENTENCE) and not self.classes & c.PIPE:
                    earlier = parent.series[: parent.series.index(parent)]
                    subjects = [clause.subjects[0] for clause in earlier if clause.subjects]
                    return next((s for s in reversed(subjects) if not s.is_trait), None)
            child = parent
        return None

    def predicates(self, noun: Phrase) -> list[Phrase]:
        """The verbs and participles that have the noun for their subject."""
        found = [each for each in noun.attachments if each.kind is Kind.ACTION]
        for clause in noun.attachments:
            found += clause.members if clause.kind is Kind.CLAUSE else ()
        if noun.role is Role.SUBJECT and noun.parent:
            found += noun.parent.members
        return found + [part for verb in found for part in verb.members if part.kind is Kind.ACTION]

    def acts_like_person(self, noun: Phrase) -> bool:
        """Smiles, wears something, has hair, or is called "who" or "her"."""
        said = [*noun.attachments, *self.predicates(noun)]
        for phrase in said:
            if phrase.kind is not Kind.NOUN and phrase.classes & c.PERSONAL:
                return True
            worn = (each.classes for each in phrase.members if each.is_a(Kind.NOUN, c.WORN))
            has = c.WITH | c.WEARING
            if any(phrase.classes & (has | c.HAVE if w & c.FEATURE else has) for w in worn):
                return True
        if noun.classes & c.PERSON and any(each.classes & c.PERSON for each in noun.modifiers):
            return True
        if noun.classes & c.THING or not noun.classes & (c.PERSON | c.AGENT | c.LABEL):
            return False  # "the characters on his apron"
        rivals = (each for each in self.nouns if each.head < noun.head and each.classes & c.PERSON)
        owned = (part for phrase in said for part in phrase.walk())
        is_hers = any(p.marks & c.POSSESSIVE and p.marks & c.PERSONAL for p in owned)
        return is_hers and next(rivals, None) is None

    def acts_like_thing(self, noun: Phrase) -> bool:
        """Is called "its"."""
        said = [*noun.attachments, *self.predicates(noun), *noun.series]
        owned = (part for phrase in said for part in phrase.walk())
        return any(p.marks & c.POSSESSIVE and p.marks & c.NEUTER for p in owned)

    def is_paint(self, label: Phrase) -> bool:
        """Whether it is one of a list of mere colours."""
        is_colour = not label.classes & (c.IDENTITY | c.SKIN_TONE | c.CAPITAL)
        return is_colour and self.s.is_paint(label.head)

    def who(self, noun: Phrase | None) -> Who:
        """Whether the noun is a person or a person's body. None is an unsaid subject."""
        if noun is None:
            return self._unsaid()
        if noun not in self._who:
            self._who[noun] = Who.NO  # while it is being worked out
            self._who[noun] = self._judge(noun)
        return self._who[noun]

    def _unsaid(self) -> Who:
        context = self.context
        if context.field_classes & c.PERSON:
            return Who.YES
        return {c.PERSON: Who.YES, c.CREATURE: Who.NO}.get(context.subject, Who.MAYBE)

    def _judge(self, noun: Phrase) -> Who:
        classes = noun.classes
        if classes & c.PRONOUN:
            return self._pronoun(noun, classes)
        if noun.picks and not classes & (c.NOUN | c.SKIN_TONE | c.PERSON):
            return self._picked(noun)
        if classes & c.GROUP:
            whole = self.whole_of(noun)
            is_kin = not classes & (c.AMBIGUOUS | c.THING) and classes & c.PERSON
            if whole and not whole.picks and (whole.classes & c.NOUNS or not is_kin):
                return self.who(whole)
            is_vague = classes & c.AMBIGUOUS and not self.acts_like_person(noun)
            return Who.MAYBE if is_vague else Who.YES
        if classes & c.PERSON and (classes & c.CORE or not classes & c.BODY):
            return self._person(noun)
        if classes & c.BODY or noun.is_trait:
            owner, who = self.owner_of(noun)
            is_sure = who is Who.MAYBE and not owner and classes & c.PERSONAL
            return Who.YES if is_sure else who
        if classes & (c.NOUN_ONLY | c.FULL_NAME) or (classes & c.NOUN and classes & c.LABEL):
            return Who.YES
        if noun.marks & (c.PERSONAL | c.POSSESSIVE | c.DETERMINER) == c.PERSONAL | c.DETERMINER:
            return Who.YES  # counted with a word that only counts people
        if classes & (c.CREATURE | _THINGS | c.SHADE):
            return Who.NO
        if self.acts_like_person(noun):
            return Who.YES
        if classes & c.AGENT and self._works(noun):
            return Who.YES
        return Who.MAYBE if classes & (c.AGENT | c.NAME) else Who.NO

    def _works(self, noun: Phrase) -> bool:
        """Does something that a machine or a dish is not said to do."""
        verbs = [verb for verb in self.predicates(noun) if not verb.classes & (c.BE | c.HAVE)]
        is_passive = c.MODIFIER | c.AMBIGUOUS
        return any(verb.members and not verb.classes & is_passive for verb in verbs)

    def _person(self, noun: Phrase) -> Who:
        classes = noun.classes
        if self._classifies(noun):
            return Who.NO
        is_groomed = any(self.words(each) & c.WORN for each in noun.attachments)
        if classes & c.SPECIES and self._is_about_animals and not is_groomed:
            return Who.MAYBE if self.acts_like_person(noun) else Who.NO
        if not classes & c.AMBIGUOUS or self.acts_like_person(noun):
            return Who.YES
        if self._restates_thing(noun):
            return Who.NO
        if not classes & c.THING and any(each.classes & c.TRADE for each in noun.modifiers):
            return Who.YES  # a football player
        whole = self.whole_of(noun)
        is_copy = whole and not whole.is_definite and not whole.classes & (c.PLACE | c.NAME)
        if self.acts_like_thing(noun) or (is_copy and not self.who(whole)):
            return Who.NO  # a model of a bus
        return Who.MAYBE

    def _restates_thing(self, noun: Phrase) -> bool:
        """As in "the car is a black model" and "the car, a black model, skids"."""
        before = noun.series[: noun.series.index(noun)]
        if noun.under(Kind.PREDICATE, c.BE) and not before:
            other = self.described(noun)
        else:
            other = before[-1] if before and not self.family.k[noun.start - 1] & c.AND else None
        if not other or not other.is_definite or not noun.marks & c.INDEFINITE:
            return False
        return other.classes & (c.THING | c.PERSON | c.PICTURE | c.POSITION) == c.THING

    @cached_property
    def _is_about_animals(self) -> bool:
        if any(noun.classes & c.CORE and not noun.classes & c.SPECIES for noun in self.nouns):
            return False
        has_creature = any(noun.classes & c.CREATURE for noun in self.nouns[:1])
        return has_creature or self.context.seen & (c.CREATURE | c.PERSON) == c.CREATURE

    def _classifies(self, noun: Phrase) -> bool:
        """In "vestido de novia", the person only says what kind of dress it is."""
        if not noun.is_bare or noun.is_plural or not noun.under(Kind.LINK, c.OF):
            return False
        host = self.described(noun)
        return bool(host and host.classes & (c.THING | c.PICTURE | c.WORK) == c.THING)

    def whole_of(self, noun: Phrase) -> Phrase | None:
        """The Y of "X of Y"."""
        link = noun.attachments[0] if noun.attachments else None
        if not link or not link.is_a(Kind.LINK, c.OF) or not link.members:
            return None
        whole = link.members[0]
        return whole if whole.kind is Kind.NOUN and not whole.is_trait else None

    def _pronoun(self, phrase: Phrase, classes: int) -> Who:
        """`classes` are those of a pronoun, or of the possessive in the phrase."""
        earlier = self.antecedent(phrase, classes)
        seen = self.context.seen
        if classes & c.PERSONAL:
            if earlier and self.who(earlier) is not Who.NO:
                return Who.YES
            is_animal = (earlier or self.context.subject & c.CREATURE) and not seen & c.PERSON
            return Who.NO if is_animal else Who.YES
        if classes & c.NEUTER:
            kinds = earlier.classes if earlier else seen
            return Who.YES if kinds & (c.INFANT | c.CREATURE) == c.INFANT else Who.NO
        return self.who(earlier)

    def antecedent(self, phrase: Phrase, classes: int = 0) -> Phrase | None:
        """The person or animal earlier in the sentence that a pronoun most likely means."""
        beings = [n for n in self.nouns if n.head < phrase.start and n.classes & _BEINGS]
        if classes & c.NEUTER:
            return next((n for n in reversed(beings) if n.classes & c.CREATURE), None) or next(
                iter(beings), None
            )
        if classes & c.PERSONAL:
            beings.sort(key=lambda noun: bool(noun.classes & c.CREATURE))
        return next(iter(beings), None)

    def picked_from(self, noun: Phrase) -> Phrase | None:
        """The noun that "one" or "the other" stands for, if it is in the sentence."""
        if (whole := self.whole_of(noun)) and not whole.classes & c.PRONOUN:
            return whole
        if noun.under(Kind.ASIDE) and (host := self.described(noun)):
            return host
        earlier = [n for n in self.nouns if n.head < noun.start and not n.is_trait]
        if fellow := next((n for n in earlier if n.picks and n.role is Role.SUBJECT), None):
            return self.picked_from(fellow)
        earlier = [n for n in earlier if not n.picks]
        plural = (n for n in reversed(earlier) if n.is_plural and not n.classes & c.FEATURE)
        subjects = [n for n in earlier if n.role is Role.SUBJECT]
        for subject in subjects[-1:]:
            is_parallel = noun.role is Role.SUBJECT and subject.classes & c.PERSON
            if subject.is_plural or len(subject.series) > 1 or (is_parallel and noun.attachments):
                return subject
        return next(plural, None) or next(reversed(subjects or earlier), None)

    def _picked(self, noun: Phrase) -> Who:
        is_counted = (noun.marks | noun.classes) & (c.EACH | c.NUMBER)
        if not is_counted and noun.role is not Role.SUBJECT and self.has_thing_before(noun):
            return Who.NO  # "clothes like those from India"
        if not is_counted and noun.classes & c.DETERMINER and not noun.attachments:
            return Who.NO  # "this is white"
        if (whole := self.picked_from(noun)) is not None:
            return Who.YES if self.who(whole) and self.acts_like_person(noun) else self.who(whole)
        if self.context.picks_people or self.acts_like_person(noun):
            return Who.YES
        has_other = self.context.has_thing or self.context.seen & ~c.STRANGE
        return Who.NO if has_other else Who.MAYBE

    def owner_of(self, noun: Phrase) -> tuple[Phrase | None, Who]:
        """Whose the skin, descent or hand is: a noun of this sentence if any, and if a person's."""
        if owner := noun.owner or self._named_after(noun):
            return owner, self.who(owner)
        if noun.marks & c.RELATIVE and noun.parent:
            host = self.described(noun.parent)
            return host, self.who(host)
        if noun.marks & (c.POSSESSIVE | c.OWNED):
            return self.antecedent(noun, noun.marks), self._pronoun(noun, noun.marks)
        host, is_had = self.described(noun), self.is_had(noun)
        if is_had and host and self.who(host) is not Who.NO:
            return host, self.who(host)
        if (
            is_had
            and host
            and host.classes & c.CREATURE
            and noun.classes & (c.SKIN | c.PERSONAL) != c.SKIN | c.PERSONAL
        ):
            return host, Who.NO
        if is_had and host:
            return self._wearer(host, noun)
        beings = [each for each in self.nouns if each.classes & _BEINGS]
        creature = next((each for each in beings if each.classes & c.CREATURE), None)
        if creature and (not noun.classes & c.PERSONAL or creature is beings[0]):
            return creature, Who.NO
        return (beings[0], self.who(beings[0])) if beings else (None, self._unsaid())

    def _named_after(self, noun: Phrase) -> Phrase | None:
        """The hands in "the skin of her hands" and "the skin on her hands"."""
        for link in noun.attachments[:1]:
            for owner in link.members[:1] if link.kind is Kind.LINK else ():
                is_owner = link.classes & c.OF and not owner.classes & (c.SHADE | c.ADJECTIVE)
                is_owner = is_owner and not (link.classes & c.FROM and self.family.PILES_NOUNS)
                is_place = noun.classes & c.SKIN and owner.classes & (c.BODY | c.CREATURE)
                if owner.kind is Kind.NOUN and (is_place or (is_owner and not owner.is_bare)):
                    return owner
        return None

    def is_had(self, noun: Phrase) -> bool:
        """Whether the noun says what its host has or is: "with dark skin", "of Thai descent"."""
        holder = noun.parent
        if holder is None or noun.role in (Role.MODIFIER, Role.ATTACHMENT):
            return True
        if holder.kind is Kind.CLAUSE:
            return not holder.members
        if holder.classes & c.OF and holder.kind is Kind.LINK:
            host = self.described(noun)
            return not host or not host.classes & (c.PICTURE | c.PATCH | c.SHADE | c.TOPIC)
        return bool(holder.classes & (c.WITH | c.HAVE | c.BE | c.LINKER | c.SUGGESTS))

    def _wearer(self, host: Phrase, trait: Phrase) -> tuple[Phrase | None, Who]:
        """For a trait that hangs on a thing: the person whom that thing describes, if any."""
        above = self.described(host) if host.role is not Role.SUBJECT else None
        is_material = trait.under(Kind.LINK, c.OF) and not trait.classes & c.PERSONAL
        if above and not (is_material and host.classes & c.THING) and host.classes & c.NOUNS:
            return (above, self.who(above)) if self.who(above) else self._wearer(above, trait)
        if host.classes & (c.THING | c.CREATURE | c.CARRIER) and not host.classes & c.PICTURE:
            return host, Who.NO
        has_hair = any(each.classes & c.FEATURE for each in trait.series)
        return host, Who.YES if trait.classes & c.PERSONAL or has_hair else Who.NO
