"""Choose the mend for a finding: the smallest that passes the check."""

from collections.abc import Callable, Iterator

from guard.find.finding import Finding, Mend
from guard.grammar.tree import Kind, Phrase, Role
from guard.repair.cuts import cut
from guard.repair.draft import Draft, UnsafeError
from guard.repair.series import neighbours
from guard.rules import classes as c
from guard.rules.folding import APOSTROPHES
from guard.text.sentence import Cause

UNSPECIFIED = "unspecified"


def mend(d: Draft, finding: Finding, cause: Cause) -> bool:
    """False if no safe mend was found."""
    return any(d.attempt(step, cause, _spent(finding)) for step in _steps(d, finding))


def _spent(finding: Finding) -> Phrase:
    """The words that may go, whatever they are."""
    phrase = finding.phrase
    if not finding.words:
        return phrase
    return Phrase(Kind.WORD, phrase.start, max(phrase.core_end, *(w.end for w in finding.words)))


def _steps(d: Draft, finding: Finding) -> Iterator[Callable[[], None]]:
    phrase = finding.phrase
    if finding.mend is Mend.BLANK:
        yield lambda: _blank(d, phrase)
    elif finding.mend is Mend.STAND_IN:
        if phrase.under(Kind.LINK, c.INCLUDING) and phrase.is_bare and phrase.is_plural:
            yield lambda: cut(d, phrase)  # "including people" would say nothing
        yield lambda: _stand_in(d, phrase)
    elif finding.words:
        if finding.mend is Mend.CUT and _can_go_whole(d, phrase):
            yield lambda: _cut_trait(d, finding)
        yield lambda: _trim(d, finding)
    else:
        yield lambda: _cut_label(d, phrase)


def _blank(d: Draft, value: Phrase) -> None:
    is_capital = d.s.spelling(d.tokens[value.start])[0].isupper()
    d.remove(value.start + 1, value.end)
    d.reword(value.start, UNSPECIFIED.capitalize() if is_capital else UNSPECIFIED)


def _stand_in(d: Draft, noun: Phrase) -> None:
    for each in noun.modifiers:
        if (each.members or [each])[0].classes & (c.IDENTITY | c.QUALIFIER) and d.stands(each):
            d.spend(each)
            cut(d, each)
    nouns = [each for each in noun.modifiers if each.classes & c.PERSON and each.end == noun.stem]
    nouns = [each for each in nouns if each.classes & c.PERSONAL or not each.classes & c.MODIFIER]
    following = noun.series[noun.series.index(noun) + 1 :]
    if (
        nouns
        and (not noun.is_plural or nouns[0].classes & c.PLURAL)
        and not nouns[0].classes & c.AMBIGUOUS
    ):
        d.remove(noun.stem, noun.head + 1)  # "a male African American" has its noun already
    elif following and not noun.classes & (c.NOUN | c.NOUN_ONLY):
        d.remove(noun.stem, noun.head)  # "a black and a white boy"
        d.reword(noun.head, d.family.spelling(following[0].head))
    else:
        d.remove(noun.stem, noun.head)
        d.reword_all(d.family.replace_noun(noun))
        if d.s.text.startswith(tuple(APOSTROPHES), d.tokens[noun.head].end) and noun.is_plural:
            raise UnsafeError  # "the Danes' ships"
    d.remove(
        noun.head + 1,
        min(
            (each.start for each in noun.modifiers if each.start > noun.head), default=noun.core_end
        ),
    )


def _cut_label(d: Draft, label: Phrase) -> None:
    noun = label.parent
    is_headless = noun and noun.classes & (c.NOUNS | c.MODIFIER | c.PROFORM) == c.MODIFIER
    if is_headless and label.role is Role.MODIFIER and d.family.NOUN_STEP < 0:
        raise UnsafeError  # the label was the noun: "un Noir âgé"
    cut(d, label)
    if label.role is not Role.MODIFIER or noun is None or not noun.under(Kind.LINK, c.INCLUDING):
        return
    # "Colleagues, including Black and Asian employees" listed nothing but the labels.
    is_list = len(noun.modifiers) > 1 or noun.classes & c.GENERIC
    if is_list and noun.is_bare and not d.standing((*noun.modifiers, *noun.attachments)):
        cut(d, noun)


def _can_go_whole(d: Draft, trait: Phrase) -> bool:
    """Not where the sentence is about it: "light falls on her skin", "between skin and dress"."""
    holder = trait.parent
    is_compared = holder and (holder.classes | d.classes(holder.start - 1)) & c.COMPARES
    if holder and trait.role is Role.SUBJECT:
        objects = (each for verb in holder.members for each in verb.members)
        is_compared = is_compared or any(each.is_a(Kind.NOUN, c.COMPARES) for each in objects)
        later = neighbours(d, holder)[1][:1]
        if not holder.members and any(each.members and not each.subjects for each in later):
            return False  # its verb comes after an aside
    if trait.marks & c.POSSESSIVE and _is_held(d, trait):
        return False
    is_shown = holder and holder.classes & c.AMBIGUOUS and not trait.marks & c.POSSESSIVE
    nouns = [each for each in trait.series if each.kind is Kind.NOUN]
    is_listed = len(nouns) > 1 and (not trait.owner or nouns[0] is trait)
    if is_listed and nouns[0] is trait and not trait.is_bare and nouns[1].is_bare:
        # "Her" cannot pass to what may be a verb: "bathes her skin and casts shadows".
        is_listed = bool(nouns[1].classes & (c.FEATURE | c.BODY | c.WORN | c.SKIN | c.ORIGIN))
    return (
        not is_compared
        and trait.role is not Role.OWNER
        and bool(d.scene.is_had(trait) or is_listed or is_shown)
    )


def _is_held(d: Draft, trait: Phrase) -> bool:
    """Whether the words beside "her dark skin" need it, however they were analysed."""
    before, after = d.classes(trait.start - 1), d.classes(trait.end)
    if before & c.OF or (trait.role is not Role.MEMBER and not before & (c.DELIMITER | c.FUNCTION)):
        return True  # most of her skin; the object of a verb that we took for a noun
    has_verb = trait.role is Role.SUBJECT and len(trait.series) > 1 and after & (c.FINITE | c.VERB)
    return not has_verb and not after & (c.DELIMITER | c.AND | c.OR)  # her skin veiled by smoke


def _cut_trait(d: Draft, finding: Finding) -> None:
    if any(each not in finding.words for each in d.standing(finding.phrase.attachments)):
        raise UnsafeError  # "skin that glows": what hangs on it would move to another noun
    cut(d, finding.phrase)


def _trim(d: Draft, finding: Finding) -> None:
    for word in finding.words:
        if d.stands(word):
            cut(d, word)
    trait = finding.phrase
    is_stub = d.has(trait.head) and not d.standing(trait.modifiers)
    is_new = trait.marks & c.INDEFINITE or (trait.is_bare and trait.under(Kind.LINK, c.OF | c.WITH))
    if is_stub and is_new and trait.classes & (c.ORIGIN | c.PERSONAL):
        raise UnsafeError  # "of descent", "by a complexion"
    if is_stub and d.classes(trait.end - 1) & c.LINKER:
        raise UnsafeError  # it describes a noun that we could not find
    rest = d.standing(trait.attachments)
    is_own = rest and (rest[0].kind is not Kind.LINK or rest[0].classes & c.WITH)
    is_said = is_own and not d.left(trait.head + 1, rest[0].start)
    if is_stub and is_new and trait.under(Kind.LINK, c.WITH) and rest and not is_said:
        raise UnsafeError  # "a boy with skin, suggesting a hot summer"
