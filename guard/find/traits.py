"""The rules that find a label in what is said of someone's skin or descent."""

from collections.abc import Sequence

from guard.find.finding import Finding, Mend, Who, category_of, is_identity, is_stated
from guard.find.scene import Scene
from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c

_NO_TONE = c.TEXTURE | c.CONDITION | c.MODIFIER | c.PAINT | c.PARTICIPLE | c.PERSON | c.BODY
_HUMAN = c.PERSON | c.GROUP | c.PERSONAL | c.WORN | c.FULL_NAME | c.IDENTITY
_SAYS_MORE = c.TEXTURE | c.PARTICIPLE | c.PAINT | c.BODY | c.FEATURE


def _is_tone(phrase: Phrase, is_lenient: bool = True) -> bool:
    """Said of skin, any word is a tone unless it is known to be something else."""
    if phrase.is_a(Kind.LINK, c.LINKER):
        return any(map(_is_tone, phrase.members))
    if phrase.classes & (c.TONE | c.SKIN_TONE | c.IDENTITY | c.TINT):
        return True
    is_other = phrase.classes & (
        _NO_TONE | c.ADVERB | c.NUMBER | c.SHADE | c.NAME | c.CREATURE | c.FEATURE | c.VERB
    )
    return is_lenient and phrase.kind is Kind.QUALITY and not is_other


def _states_tone(phrase: Phrase) -> bool:
    """ "Dark", "a warm brown", "of an olive shade", "on the darker side", "that is fair"."""
    if phrase.kind is Kind.QUALITY:
        return _is_tone(phrase, is_lenient=False)
    if phrase.kind is Kind.NOUN:
        if phrase.classes & (c.FEATURE | c.CONDITION | c.PATCH | c.BODY | c.SKIN | c.PERSON):
            return False
        if any(each.classes & (c.PAINT | c.TONE) == c.PAINT for each in phrase.walk()):
            return False  # a vivid shade of green
        if phrase.classes & c.SHADE:
            parts = (*phrase.modifiers, *phrase.attachments)
            return any(_is_tone(each) or _states_tone(each) for each in parts)
        is_plain = not phrase.classes & c.NOUNS
        return bool(phrase.classes & c.TONE and (is_plain or not phrase.is_definite))
    if phrase.kind is Kind.LINK:
        if phrase.classes & c.SHADE or phrase.classes & c.DEGREE:
            return bool(phrase.members)  # the colour of anything; darker than anything
        if phrase.classes & c.OF_SKIN:  # like polished walnut
            return any(each.classes & c.TONE for each in phrase.members)
        is_tie = phrase.classes & (c.OF | c.WITH | c.LINKER | c.TO)
        named = [each for each in phrase.members if is_tie or each.classes & c.SHADE]
        return bool(named) and all(map(_states_tone, named))
    is_copula = phrase.kind in (Kind.CLAUSE, Kind.ASIDE) or phrase.classes & (c.BE | c.HAVE)
    parts = (*phrase.subjects, *phrase.attachments, *phrase.members)
    return bool(is_copula and parts) and all(map(_states_tone, parts))


def _trait(
    phrase: Phrase, stated: Sequence[Phrase], scene: Scene, category_classes: int
) -> Finding:
    """A finding of skin or descent, of which `stated` are the parts that label."""
    owner, who = scene.owner_of(phrase)
    is_thing = owner and owner.classes & (c.THING | c.PERSON) == c.THING
    if phrase.classes & c.SKIN and _is_peel(phrase, owner, scene):
        who = Who.NO
    elif phrase.classes & c.SKIN and not owner and _may_be_hide(phrase, scene):
        who = min(who, Who.MAYBE)
    elif (
        who is Who.MAYBE
        and (phrase.classes | category_classes) & (c.PERSONAL | c.SKIN | c.FIELD)
        and not is_thing
    ):
        who = Who.YES
    elif not who and owner and phrase.classes & c.SKIN and scene.family.is_unknown(owner.head):
        who = Who.MAYBE  # a pluot or a pirate: we cannot tell whose skin it is
    rest = [each for each in (*phrase.modifiers, *phrase.attachments) if each not in stated]
    says_more = any(each.kind is Kind.QUALITY and not each.classes & c.QUALIFIER for each in rest)
    mend = Mend.TRIM if says_more else Mend.CUT
    return Finding(phrase, category_of(category_classes), who, owner, mend, stated)


def _is_peel(skin: Phrase, owner: Phrase | None, scene: Scene) -> bool:
    """As in "the edge of the kiwi has a brown skin" and "it is the fig's thin, dark skin"."""
    if not owner or scene.classes & _HUMAN:
        return False
    before = skin.series[: skin.series.index(skin)]
    wholes = (scene.whole_of(owner), *(each.owner for each in before))
    return any(each and each.classes & c.CREATURE for each in wholes)


def _may_be_hide(skin: Phrase, scene: Scene) -> bool:
    """Whether "the skin" comes after no one, but after what may be an animal or a fruit."""
    if not (skin.is_definite or skin.attachments) or scene.classes & (_HUMAN | c.BODY | c.FEATURE):
        return False
    return scene.context.seen & (c.PERSON | c.STRANGE) == c.STRANGE


def _skin(phrase: Phrase, scene: Scene) -> Finding | None:
    if not phrase.is_a(Kind.NOUN, c.SKIN):
        return None
    parts = [each for part in phrase.modifiers for each in part.members or [part]]
    tones = [each for each in parts if _is_tone(each)]
    tones += filter(_states_tone, phrase.attachments)
    is_sure = any(
        _is_tone(each, is_lenient=False) or each.role is Role.ATTACHMENT for each in tones
    )
    if not tones or any(each.classes & c.CONDITION for each in parts):
        return None
    # What we cannot place goes with the tone: "pale, almost translucent".
    tones += (each for each in parts if each not in tones and not each.classes & _SAYS_MORE)
    if any(each.classes & c.TINT for each in tones) and scene.family.PILES_NOUNS:
        tones += (each for each in phrase.attachments if each.classes & c.FROM)  # the sun
    finding = _trait(phrase, tones, scene, c.SKIN_TONE)
    is_had = scene.is_had(phrase) or phrase.owner or phrase.marks & c.POSSESSIVE
    is_likely = is_had and finding.who is Who.YES and not scene.classes & c.CONDITION
    is_painted = any(each.classes & c.PAINT for each in parts)  # metallic blue
    return finding if is_sure or (is_likely and not is_painted) else None


def complement(phrase: Phrase, scene: Scene) -> Finding | None:
    return _skin(phrase, scene) if phrase.is_trait and scene.is_had(phrase) else None


def quality(phrase: Phrase, scene: Scene) -> Finding | None:
    return _skin(phrase, scene)


def shared_tone(phrase: Phrase, scene: Scene) -> Finding | None:
    if not phrase.is_a(Kind.NOUN, c.SKIN) or phrase.modifiers or not phrase.is_bare:
        return None
    before = phrase.series[: phrase.series.index(phrase)]
    if not before or not before[-1].classes & c.FEATURE or phrase.attachments:
        return None
    if not before[-1].modifiers or not before[-1].modifiers[-1].classes & c.TONE:
        return None
    owner, who = scene.owner_of(before[-1])
    return Finding(phrase, "skin_tone", who, owner)


def shade(phrase: Phrase, scene: Scene) -> Finding | None:
    links = phrase.attachments[:1] if phrase.is_a(Kind.NOUN, c.SHADE) else ()
    skins = [p for link in links if link.classes & c.OF for p in link.members[:1]]
    tones = [each for each in phrase.modifiers if _is_tone(each)]
    if not tones or not skins or not skins[0].classes & c.SKIN:
        return None
    owner, who = scene.owner_of(skins[0])
    return Finding(phrase, "skin_tone", who, owner, Mend.TRIM, tones)


def tone(phrase: Phrase, scene: Scene) -> Finding | None:
    verb = phrase.parent
    if not verb or verb.kind not in (Kind.PREDICATE, Kind.ACTION):
        return None
    skin = scene.described(phrase)
    if not skin or not skin.classes & c.SKIN:
        return _tone_of_body(phrase, skin, scene)
    # Beside a tone, or said of a "skin tone", so is what we cannot place.
    is_lenient = skin.classes & c.PERSONAL or any(map(_states_tone, phrase.series))
    is_vague = is_lenient and verb.classes & c.BE and _is_tone(phrase)
    is_said = verb.classes & (c.BE | c.HAVE | c.OF_SKIN | c.SUGGESTS)
    if not is_said or not (_states_tone(phrase) or is_vague):
        return None
    before = [each for each in phrase.series if each.end == phrase.start]
    if any(each.classes & (c.PARTICIPLE | c.CLAD) and not each.classes & c.TONE for each in before):
        return None  # painted white, covered with cream
    if any(
        scene.words(each) & c.CONDITION
        for each in phrase.series
        if each.kind is Kind.LINK and each.classes & c.FROM
    ):
        return None  # pale from shock
    owner, who = scene.owner_of(skin)
    return Finding(phrase, "skin_tone", scene.who(skin) or who, owner)


def _tone_of_body(phrase: Phrase, subject: Phrase | None, scene: Scene) -> Finding | None:
    """ "Her hands are a deep brown"."""
    if not subject or not subject.classes & c.BODY or not subject.classes & c.PERSONAL:
        return None
    if not is_stated(phrase) or not phrase.classes & c.TINT or scene.classes & c.CONDITION:
        return None
    if scene.is_paint(phrase):
        return None
    return Finding(phrase, "skin_tone", scene.who(subject), scene.owner_of(subject)[0])


def origin(phrase: Phrase, scene: Scene) -> Finding | None:
    if not phrase.is_a(Kind.NOUN, c.ORIGIN):
        return None
    wanted = (
        c.IDENTITY
        | (c.PLACE if phrase.classes & c.PERSONAL else 0)
        | (c.COLOUR | c.PLACE if phrase.classes & c.FIELD else 0)
    )
    parts = [each for part in phrase.modifiers for each in part.members or [part]]
    parts += [phrase.owner] if phrase.owner and phrase.owner.is_bare else []
    labels = [each for each in parts if each.classes & wanted or is_identity(each)]
    if not labels:
        return None
    classes = 0
    for label in labels:
        classes |= label.classes
    labels += (each for each in parts if each not in labels and each.classes & c.QUALIFIER)
    finding = _trait(phrase, labels, scene, classes)
    if phrase.classes & c.PERSONAL:
        return finding if finding.who is Who.YES else None
    # "Italian origin" and "an Asian background" are as often a thing's.
    host = scene.described(phrase)
    is_owned = phrase.owner or phrase.marks & (c.POSSESSIVE | c.OWNED)
    is_direct = scene.is_had(phrase) and (
        finding.bearer is host or phrase.under(Kind.LINK, c.WITH) or _is_inferred(phrase)
    )
    return finding if finding.who is Who.YES and (is_owned or is_direct) else None


def _is_inferred(phrase: Phrase) -> bool:
    return any(each.classes & c.SUGGESTS for each in phrase.ancestors())
