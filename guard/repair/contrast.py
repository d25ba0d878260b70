"""Keep apart the people whom only their labels told apart: "one boy… the other"."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from guard.find.finding import Finding
from guard.find.scene import Mention
from guard.grammar.tree import Kind, Phrase, Role
from guard.repair.cuts import cut
from guard.repair.draft import Draft
from guard.rules import classes as c
from guard.text.sentence import Cause


@dataclass(frozen=True, slots=True)
class _Person:
    noun: Phrase
    mention: Mention
    cause: Cause | None


def keep_apart(d: Draft, mended: Sequence[tuple[Finding, Cause, str]]) -> None:
    """`mended` are the sentence's removed labels, each with its cause and its words."""
    people = _people(d, mended)
    cast = d.scene.context.cast
    for at, person in enumerate(people):
        twins = [each for each in people[:at] if _are_twins(d, each, person)]
        if person.cause and (twins or cast):
            d.attempt(partial(_tell_apart, d, person, twins, cast), person.cause, person.noun)
    d.scene.context.entering += (person.mention for person in people if person.cause)


def _people(d: Draft, mended: Sequence[tuple[Finding, Cause, str]]) -> list[_Person]:
    people = []
    for noun in d.scene.nouns:
        own = [entry for entry in mended if _restricts(entry[0], noun)]
        if not (own or noun.classes & c.PERSON) or not d.stands(noun):
            continue
        if noun.is_apposed or noun.under(Kind.PREDICATE, c.BE):
            continue
        whole = d.scene.picked_from(noun) if noun.picks and not noun.classes & c.NOUN else noun
        modifiers = (d.s.key(at) for each in noun.modifiers for at in d.left(each.start, each.end))
        head = d.s.key((whole or noun).head)
        if noun.classes & c.NOUN_ONLY and own and d.tokens[noun.head].text:
            head = d.family.stand_in(noun)
        words = (d.s.lexicon.singular_nouns.get(head, head), *modifiers)
        label = " ".join(entry[2] for entry in own)
        mention = Mention(words, label, own[0][0].category if own else "", not noun.is_definite)
        people.append(_Person(noun, mention, own[0][1] if own else None))
    return people


def _restricts(finding: Finding, noun: Phrase) -> bool:
    if finding.phrase.parent is noun and (noun.classes & c.BODY or noun.picks):
        return True
    is_within = noun.start <= finding.phrase.start and finding.phrase.end <= noun.end
    return finding.bearer is noun and is_within


def _are_twins(d: Draft, one: _Person, other: _Person) -> bool:
    """Whether two noun phrases of one sentence now read alike, though they are not the same."""
    if one.mention.words != other.mention.words or one.mention.label == other.mention.label:
        return False
    is_uneven = one.noun.is_plural != other.noun.is_plural
    if (is_uneven and one.noun.series is not other.noun.series) or _is_told_apart(
        d, one.noun, other.noun
    ):
        return False
    if one.cause:
        return True
    # "An Asian man… the man" is one man, and "people wait, with two Thai people in front" is all.
    may_be_among = one.noun.is_plural and one.noun.series is not other.noun.series
    is_alone = other.noun.role is Role.SUBJECT and not d.scene.predicates(other.noun)
    is_afterthought = is_alone and other.noun.is_bare and len(other.noun.series) == 1
    return not (other.noun.is_definite or may_be_among or is_afterthought)


def _is_told_apart(d: Draft, one: Phrase, other: Phrase) -> bool:
    if (one.marks | other.marks) & c.POSSESSIVE or one.owner or other.owner:
        return True
    if other.marks & (c.EACH | c.INDEFINITE) == c.EACH and not other.picks:
        return True
    own = [each for each in d.standing(one.attachments) if not each.start < other.start < each.end]
    return bool(own and d.standing(other.attachments)) and d.family.DESCRIBES_AFTER


def _tell_apart(d: Draft, person: _Person, twins: list[_Person], cast: Sequence[Mention]) -> None:
    noun, mends = person.noun, d.s.lexicon.mends
    if twins:
        first = twins[0].noun
        if first.series is noun.series and noun.is_plural and noun.is_bare and not noun.attachments:
            cut(d, noun)  # "Black children and white children" are "children"
        elif not _refer_back(d, person, cast):
            is_known = first.is_definite or (first.is_bare and first.role is Role.SUBJECT)
            if len(twins) == 1 and is_known and (noun.is_definite or first.is_plural):
                d.reword_all(d.family.redetermine(first, mends.one) or {})
                if first.classes & c.PROFORM and d.tokens[first.start].text:
                    d.remove(first.start + 1, first.core_end)
            _mark_other(d, noun, may_stand_alone=noun.is_definite or noun.is_bare)
    elif not _refer_back(d, person, cast):
        rivals = [each for each in cast if _differs(each, person.mention)]
        if rivals and not (noun.is_definite and d.standing(noun.attachments)):
            _mark_other(d, noun, may_stand_alone=False)


def _differs(earlier: Mention, mention: Mention) -> bool:
    """ "The Asian man… the Chinese man" may be one man, but "a Chinese man" is a new one."""
    is_comparable = mention.is_new or earlier.category == mention.category
    return earlier.words == mention.words and earlier.label != mention.label and is_comparable


def _refer_back(d: Draft, person: _Person, cast: Sequence[Mention]) -> bool:
    """ "The Black man", after two men came in, is "the first man" or "the second man"."""
    mention = person.mention
    labels = list(dict.fromkeys(each.label for each in cast if each.words[0] == mention.words[0]))
    if not person.noun.is_definite or len(labels) < 2 or mention.label not in labels:
        return False
    if len(mention.words) > 1 or d.standing(person.noun.attachments):
        return True  # other words tell who it is
    ordinals = d.s.lexicon.mends.ordinals
    for table in ordinals[labels.index(mention.label) :][:1]:
        d.reword_all(d.family.redetermine(person.noun, table) or {})
    return True


def _mark_other(d: Draft, noun: Phrase, may_stand_alone: bool) -> None:
    mends = d.s.lexicon.mends
    is_loose = noun.determiner is None and not d.classes(d.before(noun.start)) & (
        c.DELIMITER | c.FUNCTION & ~c.RELATIVE | c.VERB
    )
    if is_loose or (d.union(noun.body, noun.core_end) & c.EACH and not noun.picks):
        return
    is_plain = not d.standing(noun.modifiers) and noun.role is not Role.OWNER
    alone = d.family.redetermine(noun, mends.alone) if may_stand_alone and is_plain else None
    if alone and noun.determiner is not None:
        d.spend(noun)
        d.remove(noun.determiner + 1, noun.core_end)
        d.reword_all(alone)
    else:
        d.reword_all(d.family.redetermine(noun, mends.other) or {})
