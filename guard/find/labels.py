"""The rules that find labels. Each looks at one phrase, and none knows a language."""

from collections.abc import Callable

from guard.find.finding import (
    CERTAIN,
    Finding,
    Mend,
    Rule,
    Who,
    category_of,
    is_identity,
    is_stated,
)
from guard.find.scene import Scene
from guard.find.traits import complement, origin, quality, shade, shared_tone, tone
from guard.grammar.tree import Kind, Phrase, Role
from guard.rules import classes as c

_UNTELLING = c.WORD | c.AGENT | c.VERB | c.SINGULAR | c.CAPITAL | c.NAME | c.FULL_NAME
_NAMES_SOMEONE = c.PERSON | c.GROUP | c.PRONOUN | c.AGENT | c.NAME | c.LABEL
_MORE_THAN_COLOUR = (
    c.IDENTITY | c.SKIN | c.SKIN_TONE | c.POSTFIX | c.PLACE | c.CREED | c.BODY | c.FIELD
)
_BUILDS_LABEL = c.SHADE | c.ORIGIN | c.POSTFIX | c.PLACE | c.OF | c.FROM
_TELLS_TONE = c.TONE | c.SKIN | c.ADPOSITION | c.OF_SKIN | c.DEGREE


def suspects(scene: Scene) -> list[Phrase]:
    """The phrases to show the rules. Most sentences have no more than a colour to look at."""
    wanted = c.LABEL
    if scene.classes & _MORE_THAN_COLOUR:
        wanted |= _BUILDS_LABEL
    if scene.classes & (c.SKIN | c.BODY):
        wanted |= _TELLS_TONE
    is_skin = scene.classes & c.SKIN  # of which any word may state the tone
    return [p for p in scene.phrases if p.classes & wanted or (is_skin and p.kind is Kind.QUALITY)]


def _is_label(phrase: Phrase) -> bool:
    is_after = phrase.classes & c.POSTFIX and not (
        phrase.parent and phrase.end <= phrase.parent.stem
    )
    return phrase.is_a(Kind.QUALITY, c.LABEL) and not is_after


def _modified(phrase: Phrase) -> Phrase | None:
    """The noun that a phrase stands in, be it directly or by a linker."""
    if phrase.under(Kind.LINK, c.LINKER) and phrase.parent:
        phrase = phrase.parent
    return phrase.parent if phrase.role is Role.MODIFIER else None


def _between(label: Phrase, noun: Phrase) -> int:
    """The classes of the nouns that stand between an adjective and its head."""
    low, high = sorted((label.start, noun.head))
    classes = 0
    for each in noun.modifiers:
        if low < each.start < high and not each.classes & (c.MODIFIER | c.LABEL | c.PERSON):
            is_strange = not each.classes & ~_UNTELLING
            classes |= (
                c.TRADE if each.classes & c.TRADE else c.OPAQUE if is_strange else each.classes
            )
    return classes


def _is_costume(noun: Phrase, scene: Scene) -> bool:
    """What someone is dressed as."""
    clause = noun.parent if noun.under(Kind.CLAUSE, c.CONJUNCTION) else None
    if clause and not clause.members:  # one dressed as a pirate, and another as a Roman
        opener = scene.s.key(clause.start)
        worn = (each for each in scene.phrases if each.classes & c.WEARING)
        return any(opener in scene.s.key(each.head).split() for each in worn)
    is_worn = noun.under(Kind.ACTION, c.WEARING) or noun.under(Kind.PREDICATE, c.WEARING)
    return is_worn and noun is noun.series[0] and not noun.classes & (c.CORE | c.INFANT)


def _is_in_name(label: Phrase, noun: Phrase, scene: Scene) -> bool:
    """As in "the 2015 Italian Open", where no word in lower case shows what capitals mean."""
    s = scene.s
    if not s.spelling(s.tokens[noun.head]).istitle() or s.is_title or not scene.family.PILES_NOUNS:
        return False
    return noun.picks or bool(scene.family.k[label.start - 1] & c.NAME and noun.classes & c.GROUP)


def attribute(label: Phrase, scene: Scene) -> Finding | None:
    is_noun = label.is_a(Kind.NOUN, c.NOUN_ONLY | c.PLACE) and label.under(Kind.LINK, c.LINKER)
    noun = _modified(label) if _is_label(label) or is_noun else None
    if not noun or noun.is_trait or scene.is_paint(label) or not label.classes & c.LABEL:
        return None
    if noun.classes & c.BODY and not noun.classes & c.CORE:
        return None
    later = label.series[label.series.index(label) + 1 :]
    if later and later[0].classes & c.BOUND and scene.family.k[label.end] & c.AND:
        return None  # Greek and Roman themed
    if label.classes & c.PLURAL and label.classes & c.NOUN_ONLY and not noun.classes & c.CORE:
        return None  # an Indians fan
    if _is_in_name(label, noun, scene):
        return None
    if _is_costume(noun, scene) or (label.classes & c.POSTFIX and not scene.who(noun)):
        return None
    weigh = _identity_on if is_identity(label) or label.classes & c.SKIN_TONE else _colour_on
    return Finding(label, category_of(label.classes), weigh(label, noun, scene), noun)


def _identity_on(label: Phrase, noun: Phrase, scene: Scene) -> Who:
    who, between, classes = scene.who(noun), _between(label, noun), noun.classes
    if noun.picks and (whole := scene.picked_from(noun)):
        classes |= whole.classes & (c.AMBIGUOUS | c.THING | c.PIECE)
    if label.classes & CERTAIN:
        is_someone = who or classes & (c.PERSON | c.GROUP | c.AGENT)
        if is_someone and not classes & c.NAME:
            return Who.YES
        return Who.NO if classes & (c.NOUNS | c.NAME) and not who else Who.MAYBE
    is_adjective = classes & (c.MODIFIER | c.SPECIES | c.CORE) == c.MODIFIER
    may_go_on = noun.role is not Role.SUBJECT and not noun.marks & c.INDEFINITE
    if is_adjective and may_go_on and scene.family.is_unknown(noun.head + 1):
        return min(who, Who.MAYBE)  # a map of English local boroughs
    if classes & c.NAME:
        return who if classes & c.FULL_NAME or who is Who.YES else Who.NO
    if classes & c.GROUP and not classes & c.PERSON and between & c.OPAQUE:
        return min(who, Who.MAYBE)
    if classes & c.GROUP and who is Who.MAYBE:
        return who if label.classes & (c.RACE | c.COLOUR | c.RELIGION) else Who.NO
    if classes & c.AMBIGUOUS and who is Who.MAYBE:
        if classes & c.PIECE and label.classes & c.COLOUR:
            return Who.NO
        if classes & c.THING and not between & c.TRADE:
            return Who.MAYBE if label.classes & c.COLOUR else Who.NO  # Chinese characters
        who = Who.YES
    if (
        not who
        and label.classes & c.COLOUR
        and noun.marks & c.INDEFINITE
        and scene.predicates(noun)
    ):
        return Who.NO if classes & c.NOUNS else Who.YES  # no one writes "a Black kettle"
    if classes & c.AGENT and not classes & c.NOUNS and label.classes & c.COLOUR:
        return Who.YES
    is_guessed = between & c.OPAQUE and between & c.TRADE and not classes & c.NOUNS
    if (
        is_guessed or between & (c.THING | c.CREATURE | c.CARRIER)
    ) and not label.classes & c.COLOUR:
        is_sure = classes & c.CORE and not (classes & c.PLURAL and noun.marks & c.SINGULAR)
        return min(who, Who.YES if is_sure else Who.MAYBE)  # an Indian restaurant owner
    if _owns_thing(noun) and noun.parent and not label.classes & c.COLOUR:
        if noun.parent.classes & c.GROUP:
            return Who.NO  # the Kenyan women's team
        is_kind = noun.parent.classes & c.WORN and not classes & c.CORE  # an Asian farmer's hat
        if is_kind or (classes & c.PLURAL and (noun.is_bare or not noun.is_plural)):
            return min(who, Who.MAYBE)  # a Chinese children's book
    return who


def _owns_thing(noun: Phrase) -> bool:
    """Whether it stands between an adjective and a thing, which the adjective may describe."""
    owned = noun.parent if noun.role is Role.OWNER else None
    is_thing = owned and not owned.classes & (c.BODY | c.FEATURE | c.PERSON | c.SKIN)
    return bool(owned and is_thing and noun.head < owned.head)


def _colour_on(label: Phrase, noun: Phrase, scene: Scene) -> Who:
    who, between, classes = scene.who(noun), _between(label, noun), noun.classes
    if noun.classes & c.PROFORM and noun.picks and label.classes & c.COLOUR:
        is_sure = who is Who.YES and not between and noun.is_definite
        return Who.YES if is_sure else Who.NO  # the white one
    if between & (c.NOUNS | c.OPAQUE | c.PAINT | c.EXCEPTION) or not classes & (c.PERSON | c.NOUN):
        is_group = classes & (c.GROUP | c.THING) == c.GROUP and label.classes & c.COLOUR
        return Who.MAYBE if is_group and who is Who.YES and not between else Who.NO
    if any(each.start == label.end and each.classes & c.GROUP for each in noun.modifiers):
        return min(who, Who.MAYBE)  # a black team member
    if classes & c.PIECE and _is_board_game(noun, scene):
        return Who.NO
    reach = 2 if label.under(Kind.LINK, c.LINKER) or not classes & c.CORE else 1
    is_worn = scene.s.any(label.start - reach, label.start, c.WEARING) and label.start < noun.head
    if is_worn and (between or label.end < noun.stem or not classes & c.CORE or reach == 2):
        return Who.NO  # men in black chasing man; a girl in a black jumper
    if classes & c.CAPITAL and not classes & c.CORE:
        return Who.NO  # a black Singer
    if label.classes & c.AMBIGUOUS:  # dark, fair
        return who if classes & c.CORE and not between and not _owns_thing(noun) else Who.NO
    if not classes & c.CORE and _may_begin_compound(noun, scene):
        return min(who, Who.MAYBE) if scene.names_race else Who.NO
    if scene.family.k[noun.stem - 1] & scene.family.k[noun.core_end] & c.COMMA:
        return Who.NO  # a white, individual, packet
    colours = [each for each in noun.modifiers if each.classes & c.COLOUR]
    if len(colours) > 1 and not noun.is_plural:
        return Who.NO  # a black and white bride
    if _owns_thing(noun) and noun.parent:  # a white chef's jacket
        if classes & (c.CORE | c.PLURAL) != c.CORE:
            return Who.NO
        return min(who, Who.MAYBE) if noun.parent.classes & c.WORN else who
    if who is Who.MAYBE and classes & (c.THING | c.PIECE | c.FEATURE | c.MODIFIER):
        return Who.NO
    return Who.YES if who and (between or scene.names_race) else who


def _is_board_game(noun: Phrase, scene: Scene) -> bool:
    """Whether the rest of the sentence names a piece, or a game that has them."""
    k = scene.family.k
    return any(k[at] & c.PIECE for at in range(len(scene.s)) if at != noun.head)


def _may_begin_compound(noun: Phrase, scene: Scene) -> bool:
    """As "passenger" does in "a passenger boarding bridge", and "cadet" in "cadet blue"."""
    after, further = scene.family.k[noun.head + 1 : noun.head + 3]
    is_counted = further & (c.THING | c.PLURAL | c.ADJECTIVE) == c.THING and not after & c.PERSONAL
    is_colour = after & c.PAINT and not further & (c.NOUNS | c.CLAD)
    return noun.core_end == noun.head + 1 and bool(
        is_colour or (after & c.PARTICIPLE and is_counted)
    )


def body(label: Phrase, scene: Scene) -> Finding | None:
    if label.is_a(Kind.LINK, c.SHADE) and scene.words(label) & c.TONE:  # the colour of honey
        host = scene.described(label)
        is_bare = host and host.classes & c.BODY and not scene.classes & c.CONDITION
        return Finding(label, "skin_tone", scene.who(host), host) if is_bare else None
    part = _modified(label) if _is_label(label) else None
    if not part or part.classes & c.CORE or scene.is_paint(label):
        return None
    is_inborn = part.classes & (c.FEATURE | c.WORN) == c.FEATURE and label.classes & c.RACE
    if not part.classes & c.BODY and not is_inborn:
        return None
    if _between(label, part) & (c.NOUNS | c.OPAQUE) or any(
        p.classes & c.CONDITION for p in scene.nouns
    ):
        return None
    owner, who = scene.owner_of(part)
    is_race = label.classes & c.COLOUR and part.classes & c.PERSONAL and scene.names_race
    if is_race or label.classes & (c.SKIN_TONE | c.RACE | c.PERSONAL):
        who = Who.YES if who else who
    elif not label.classes & c.TINT:
        return None
    elif label.classes & (c.AMBIGUOUS | c.COLOUR) and not label.classes & c.TONED:
        # A dark face may be in shadow, and brown legs in stockings.
        is_owned = (part.owner or part.marks & c.POSSESSIVE) and who is Who.YES
        who = scene.who(part) if is_owned or part.classes & c.PERSONAL else Who.NO
    else:
        who = scene.who(part)
        is_tan = label.classes & (c.TINT | c.PAINT | c.TONED) == c.TINT
        who = Who.YES if who and is_tan and not owner else who  # a tanned arm
    category = category_of(label.classes) if is_race or is_identity(label) else "skin_tone"
    return Finding(label, category, who, owner) if who is Who.YES else None


def _said_of(label: Phrase, subject: Phrase | None, scene: Scene) -> Who:
    """For a label that stands apart from its noun."""
    who = scene.who(subject)
    classes = subject.classes if subject else 0
    is_vague = not subject or (classes & c.PRONOUN and not classes & c.PERSONAL)
    if label.classes & CERTAIN:
        return Who.YES if who or (not classes & (c.NOUNS | c.PRONOUN) and subject) else who
    if label.classes & (c.AMBIGUOUS | c.TONED) and not label.classes & c.IDENTITY:
        return Who.NO  # "she is fair"
    if classes & c.PRONOUN and classes & c.PERSONAL and label.classes & c.RACE:
        return Who.YES  # not said of a pet
    if scene.is_paint(label) or (
        classes & (c.BODY | c.CORE) == c.BODY and not label.classes & c.TINT
    ):
        return Who.NO
    if is_identity(label):
        if is_vague and scene.has_thing_before(label) and not label.classes & (c.RACE | c.RELIGION):
            return min(who, Who.MAYBE)
        is_role = classes & (c.PERSON | c.THING | c.PIECE) == c.PERSON
        is_race = (
            subject and label.classes & (c.RACE | c.COLOUR) and not classes & (c.PIECE | c.NAME)
        )
        return Who.YES if who is Who.YES or (who and (is_role or is_race)) else Who.NO
    if classes & c.GROUP and not classes & c.PERSON:  # a crowd may be white for its clothes
        return Who.YES if who and label.classes & c.COLOUR and scene.names_race else Who.NO
    if is_vague and scene.has_thing_before(label):
        return Who.NO
    if _is_of_thing(label, subject, scene):
        return Who.NO
    if subject and subject.picks and any(_is_other_colour(each) for each in scene.phrases):
        return Who.NO  # one is blue and one is white
    if subject and subject.picks and not is_stated(label) and _wears_colour(subject, scene):
        return Who.NO
    is_ill = label.classes & c.TINT and scene.classes & c.CONDITION
    is_sure = who is Who.YES or (who and scene.names_race)
    return Who.YES if is_sure and not is_ill else Who.NO


def _is_of_thing(colour: Phrase, subject: Phrase | None, scene: Scene) -> bool:
    """Signs that a colour is only one: "which are white", "black due to the distance"."""
    if subject is None:
        return not scene.s.has(0, c.BE | c.HEDGE | c.LABEL)
    is_someone = subject.picks or subject.classes & (c.PERSON | c.PRONOUN | c.BODY)
    is_it = subject.classes & c.PRONOUN and subject.classes & (c.NEUTER | c.POSSESSIVE)
    if not is_someone or is_it or subject.classes & c.THING:
        return True
    verb = colour.parent
    if verb and any(each.kind is Kind.PREDICATE and each.end == verb.start for each in verb.series):
        return True  # in "the bench where he sits is white", "is" has another subject
    clause = next((each for each in colour.ancestors() if each.kind is Kind.CLAUSE), None)
    is_which = clause and clause.classes & (c.RELATIVE | c.PERSONAL) == c.RELATIVE
    is_core = subject.classes & c.CORE
    has_cause = scene.family.k[colour.end] & (c.FROM | c.OF) == c.FROM
    return bool((is_which and not is_core) or (has_cause and not colour.classes & c.TINT))


def _wears_colour(other: Phrase, scene: Scene) -> bool:
    """Whether someone earlier wears a bare colour, which "the other, white" may echo."""
    colours = (each for each in scene.phrases if each.is_a(Kind.QUALITY, c.PAINT))
    return any(
        each.end <= other.start and each.role is Role.MEMBER and each.parent.classes & c.WEARING
        for each in colours
        if each.parent
    )


def _is_other_colour(phrase: Phrase) -> bool:
    return phrase.classes & (c.PAINT | c.LABEL) == c.PAINT and phrase.under(Kind.PREDICATE, c.BE)


def _is_mere_label(phrase: Phrase) -> bool:
    """An adjective, or "a Muslim" with nothing more."""
    if phrase.is_a(Kind.NOUN, c.NOUN | c.NOUN_ONLY) and phrase.classes & c.LABEL:
        is_alone = all(each.classes & c.LABEL for each in phrase.modifiers)
        return is_alone and not phrase.attachments and not phrase.is_definite
    return phrase.is_a(Kind.QUALITY, c.LABEL | c.POSTFIX)


def predicate(label: Phrase, scene: Scene) -> Finding | None:
    if not _is_mere_label(label) or not is_stated(label):
        return None
    subject = scene.described(label)
    if subject and subject.is_trait:
        is_named = subject.classes & c.PERSONAL or label.classes & (c.RACE | c.RELIGION)
        wanted = c.IDENTITY | (c.COLOUR if subject.classes & c.FIELD else 0)
        is_named = is_named or (subject.marks & c.PERSONAL and label.classes & wanted)
        if (subject.classes & c.SKIN and not label.classes & c.IDENTITY) or not is_named:
            return None
        owner, who = scene.owner_of(subject)  # her ethnicity is Korean
        is_sure = who is Who.YES or (who and subject.classes & c.PERSONAL)
        return Finding(label, category_of(label.classes), Who.YES, owner) if is_sure else None
    return Finding(label, category_of(label.classes), _said_of(label, subject, scene), subject)


def apposition(label: Phrase, scene: Scene) -> Finding | None:
    is_trailing = label.under(Kind.PREDICATE) and scene.family.k[label.start - 1] & c.COMMA
    is_trailing = is_trailing and label.classes & CERTAIN  # a man sits, dark-skinned and tall
    is_apart = (
        label.role is Role.ATTACHMENT
        or bool(is_trailing)
        or (label.role is Role.SUBJECT and label.parent and label.parent.under(Kind.ASIDE))
    )
    if label.under(Kind.LINK, c.INCLUDING) or (is_apart and label.kind is Kind.NOUN):
        is_apart = (
            not label.parent or label.parent.kind is not Kind.CLAUSE or not label.parent.members
        )
    if not is_apart or not _is_mere_label(label) or label.classes & c.POSTFIX:
        return None
    host = scene.described(label)
    if label.marks & c.NEGATION or (host and host.classes & c.SKIN):
        return None
    if host and host.is_trait:
        owner, who = scene.owner_of(host)
        is_sure = who is Who.YES or (who and label.classes & (CERTAIN | c.RACE))
        is_sure = is_sure and (is_identity(label) or host.classes & c.FIELD)
        return Finding(label, category_of(label.classes), Who.YES, owner) if is_sure else None
    if host and _belongs_to_wearer(label, host, scene):
        host = scene.described(host)
    elif not host and not label.classes & (CERTAIN | c.RACE):
        return None
    elif not host:
        is_things = scene.context.field_classes & c.THING
        who = Who.YES if (scene.who(None) and not is_things) or label.classes & CERTAIN else Who.NO
        is_set_off = label.marks & c.HEDGE or scene.family.k[label.end] & (c.DELIMITER | c.AND)
        if scene.classes & c.NAME and not is_set_off and not label.classes & CERTAIN:
            who = min(who, Who.MAYBE)  # "Navajo at Fort Wingate" has no other subject
        return Finding(label, category_of(label.classes), who)
    edge = label.start - 1 if host and host.start < label.start else label.end
    is_set_off = scene.family.k[edge] & (c.DELIMITER | c.AND) or label.marks & c.HEDGE
    if not is_set_off and not label.classes & (CERTAIN | c.RACE) and not label.under(Kind.LINK):
        return None
    earlier = label.series[: label.series.index(label)]
    is_listed = earlier and earlier[-1].kind is Kind.LINK and scene.family.k[edge] & c.AND
    is_whole = is_listed and earlier[-1].members and scene.family.k[label.end] & c.DELIMITER
    if is_listed and not is_whole and not is_identity(label):
        return None  # in "with a cap and black back pack", we have missed its noun
    who = _said_of(label, host, scene)
    if not who and host and label.marks & c.HEDGE and is_identity(label):
        who = min(scene.who(scene.described(host)), Who.MAYBE) if host.role is Role.MEMBER else who
    return Finding(label, category_of(label.classes), who, host)


def _belongs_to_wearer(label: Phrase, host: Phrase, scene: Scene) -> bool:
    """ "A man in a turban, probably Sikh"."""
    is_guess = label.marks & c.HEDGE and label.classes & (c.RACE | c.RELIGION)
    is_worn = host.classes & (c.WORN | c.FEATURE) or not host.classes & c.NOUNS
    is_own = label.classes & c.CAPITAL and label.classes & c.COLOUR
    is_personal = label.classes & CERTAIN or ((is_guess or is_own) and is_worn)
    return bool(is_personal) and host.role is Role.MEMBER and not scene.who(host)


def picked(label: Phrase, scene: Scene) -> Finding | None:
    if not label.picks or not label.classes & c.LABEL or not label.marks & (c.EACH | c.NUMBER):
        return None
    whole = scene.picked_from(label)
    if _shares_noun(label) or (not whole and not scene.context.picks_people):
        return None
    is_several = not whole or whole.is_plural or whole.classes & c.GROUP or len(whole.series) > 1
    is_other = is_identity(label) and not label.marks & c.INDEFINITE and not label.is_plural
    if not is_several and not is_other:
        return None
    who = scene.who(whole) if whole else Who.YES
    if label.classes & c.TONED or scene.is_paint(label):
        return None
    others = (each for each in label.series if each is not label and each.picks)
    is_dress = any(
        scene.words(each) & (c.WEARING | c.PAINT) and not each.classes & c.LABEL for each in others
    )
    is_dress = bool(
        is_dress or scene.family.k[label.start - 1] & c.WEARING or _wears_colour(label, scene)
    )
    if is_dress and not label.classes & c.SKIN_TONE and not is_identity(label):
        return None  # dressed in all white; one dressed in white and the other black
    is_role = whole and whole.classes & (c.PERSON | c.THING | c.PIECE | c.SPECIES) == c.PERSON
    who = Who.YES if who and (scene.names_race or is_role) else who
    word = Phrase(Kind.QUALITY, label.stem, label.core_end, label.classes)
    word.parent, word.role = label, Role.MODIFIER
    return Finding(word, category_of(label.classes), who, whole or label)


def noun(label: Phrase, scene: Scene) -> Finding | None:
    if label.kind is not Kind.NOUN or not label.classes & c.LABEL or label.classes & c.NAME:
        return None
    if not label.classes & (c.IDENTITY | c.COLOUR | c.SKIN_TONE) or scene.is_paint(label):
        return None
    if label.classes & c.TONED:
        return None
    who = _names_person(label, scene)
    if label.classes & c.NOUNS and not label.classes & c.NOUN_ONLY:
        return None
    if _is_costume(label, scene):
        return None
    is_said = label.under(Kind.PREDICATE, c.BE) and _is_mere_label(label)
    if _may_be_adjective(label, scene):
        return None
    if is_said or _means_all(label) or _may_go_on(label, scene):
        who = min(who, Who.MAYBE)  # "is a person" and "for all people" would say something else
    if _may_share_noun(label, scene):
        who = min(who, Who.MAYBE)
    return Finding(label, category_of(label.classes), who, label, Mend.STAND_IN)


def _may_share_noun(label: Phrase, scene: Scene) -> bool:
    """As in "two Asian and three African elephants"."""
    later = label.series[label.series.index(label) + 1 :]
    is_adjective = not label.classes & c.NOUN_ONLY and label.marks & c.NUMBER
    return bool(is_adjective and later and later[0].modifiers and not scene.who(later[0]))


def _means_all(label: Phrase) -> bool:
    """A whole people, and not some in the picture: "for all Indians", "likens them to Danes"."""
    if label.is_definite and any(p.classes & (c.THING | c.AGENT) for p in label.modifiers):
        return label.is_plural  # the treatment Danes get
    if label.role is Role.SUBJECT or not label.is_plural or label.modifiers:
        return False
    is_plain = label.is_bare and not label.attachments
    return bool(label.marks & c.EACH) or (is_plain and label.under(Kind.LINK, c.TO | c.ABOUT))


def _may_go_on(label: Phrase, scene: Scene) -> bool:
    """Whether the next word may be its real noun: "of the Quakers brand", "a gypsy - inspired"."""
    at, family = label.core_end, scene.family
    if not family.PILES_NOUNS:
        return False
    is_unread = family.is_unknown(at) and label.role is not Role.SUBJECT
    is_noun = any(each.start == at and each.is_bare and not each.picks for each in scene.nouns)
    return is_unread or is_noun or bool(family.k[at] & c.DASH and family.k[at + 1] & c.BOUND)


def _may_be_adjective(label: Phrase, scene: Scene) -> bool:
    """As in "an American twenty dollar bill", "an Indians fan" and "a Greek and Roman room"."""
    if label.classes & c.NOUN_ONLY:
        return bool(
            label.classes & c.PLURAL and label.marks & c.INDEFINITE and scene.family.PILES_NOUNS
        )
    is_joined = scene.family.k[label.core_end] & c.AND
    following = (n for n in scene.nouns if n.start == label.core_end + bool(is_joined))
    return any(n.is_bare and n.modifiers if is_joined else not n.picks for n in following)


def _names_person(label: Phrase, scene: Scene) -> Who:
    classes, verbs = label.classes, scene.predicates(label)
    if scene.acts_like_thing(label) or scene.family.k[label.end] & c.COLON:
        return Who.NO
    is_shade = classes & c.COLOUR and label.stem < label.head  # a dark brown
    if is_shade or any(each.classes & (c.PAINT | c.COLOUR) == c.PAINT for each in label.modifiers):
        return Who.NO
    if classes & c.PLACE and classes & c.CAPITAL:
        return Who.NO
    if classes & c.COLOUR and _is_board_game(label, scene):
        return Who.NO
    if _may_be_name(label, scene):
        return Who.MAYBE
    if classes & c.AMBIGUOUS or classes & c.THING:  # also a colour, a breed or a cake
        if scene.acts_like_person(label) or (
            classes & c.PLURAL and classes & c.CAPITAL and classes & c.RACE
        ):
            return Who.YES
        host = scene.described(label)
        is_counted = label.marks & c.NUMBER or (host and host.classes & c.GROUP)
        if classes & c.THING:
            return Who.YES if label.role is Role.SUBJECT else Who.NO
        return Who.YES if label.is_plural and is_counted and not scene.whole_of(label) else Who.NO
    if _may_be_nation(label, scene):
        return Who.MAYBE
    if classes & c.NOUN_ONLY:
        return Who.MAYBE if label.marks & c.POSSESSIVE else Who.YES  # his Arab may be a horse
    if _shares_noun(label):
        return scene.who(label.series[label.series.index(label) + 1])
    is_first = label is scene.nouns[0] and scene.context.is_empty
    if not classes & (c.NOUN | c.SKIN_TONE):
        is_counted = label.marks & (c.INDEFINITE | c.NUMBER) and classes & (c.IDENTITY | c.COLOUR)
        is_agent = label.role is Role.SUBJECT and verbs and not scene.family.PILES_NOUNS
        if label.is_definite and is_agent and classes & c.COLOUR:
            return Who.MAYBE if scene.context.picks_people else Who.NO
        return Who.YES if is_counted and is_first and scene.acts_like_person(label) else Who.NO
    if _stands_for_thing(label, scene):
        return Who.NO
    if label.is_definite and not classes & (c.RACE | c.RELIGION | CERTAIN):
        return Who.YES if verbs and (is_first or scene.context.seen & c.PERSON) else Who.NO
    is_heading = label.is_definite and is_first and not verbs and scene.classes & c.NAME
    if is_heading and not label.is_plural and not classes & CERTAIN:
        return Who.MAYBE  # "the Navajo at Fort Wingate" may be all of them
    is_placed = verbs or label.attachments or label.is_plural or label.marks & c.INDEFINITE
    return Who.YES if is_placed and not label.marks & c.POSSESSIVE else Who.NO


def _may_be_nation(label: Phrase, scene: Scene) -> bool:
    """As in "the town fell to the Swedes", where no one has been shown."""
    if not label.is_definite or not label.classes & c.PLURAL or not label.classes & c.NATIONALITY:
        return False
    if not scene.family.PILES_NOUNS or label.modifiers or label.marks & (c.NUMBER | c.EACH):
        return False
    earlier = (noun for noun in scene.nouns if noun.head < label.start)
    is_met = any(
        noun.classes & (c.GROUP | c.PICTURE) or (noun.is_plural and scene.who(noun))
        for noun in earlier
    )
    if is_met or scene.acts_like_person(label) or not scene.context.is_empty:
        return False
    # Those in the picture are doing something now.
    return all(verb.classes & c.MODIFIER for verb in scene.predicates(label))


def _may_be_name(label: Phrase, scene: Scene) -> bool:
    """As in "the novel Little Indians", "the Indios of Mayagüez", "the Quay of the Greeks"."""
    if label.is_bare and label.stem > label.start and scene.family.is_unknown(label.stem - 1):
        return True  # a first name, where no capital shows it
    if label.is_definite and scene.family.union(label.body, label.stem) & c.WORK:
        return True
    if not label.classes & c.CAPITAL or label.marks & (c.NUMBER | c.INDEFINITE):
        return False
    whole = scene.whole_of(label)
    host = scene.described(label) if label.under(Kind.LINK, c.OF) else None
    is_place = host and not host.classes & (c.NOUNS | c.DETERMINER | c.NUMBER | c.EACH)
    return bool(is_place or (whole and whole.classes & c.NAME))


def _shares_noun(label: Phrase) -> bool:
    """The first half of "a black and a white boy"."""
    later = label.series[label.series.index(label) + 1 :]
    is_alone = not label.attachments and not label.is_plural
    return (
        is_alone
        and bool(later)
        and any(
            each.classes & c.LABEL and each.start < later[0].head for each in later[0].modifiers
        )
    )


def _stands_for_thing(label: Phrase, scene: Scene) -> bool:
    """As in "an Indian dish and a Chinese", or "two dishes, one Thai"."""
    if label.picks and (whole := scene.picked_from(label)) and not scene.who(whole):
        return label.under(Kind.ASIDE)
    before = label.series[: label.series.index(label)]
    return any(
        not scene.who(each) and any(part.classes & c.IDENTITY for part in each.modifiers)
        for each in before
    )


def postfix(phrase: Phrase, scene: Scene) -> Finding | None:
    if phrase.is_a(Kind.QUALITY, c.POSTFIX):
        category = category_of(phrase.classes | (0 if phrase.classes & c.IDENTITY else c.RACE))
    elif (
        phrase.is_a(Kind.LINK, c.OF)
        and len(phrase.members) == 1
        and phrase.members[0].is_a(Kind.QUALITY, c.POSTFIX | c.PERSONAL)
    ):
        category = category_of(phrase.members[0].classes)
    elif phrase.classes & c.FROM and phrase.members and all(map(_is_place, phrase.members)):
        category = "nationality"
    else:
        return None
    is_said = is_stated(phrase) or phrase.kind is Kind.PREDICATE
    if not is_said and phrase.role is Role.MEMBER and not _modified(phrase):
        return None
    host = scene.described(phrase)
    unsure = c.AMBIGUOUS | c.BODY | c.THING | (0 if phrase.classes & c.RACE else c.GROUP)
    if host and host.classes & unsure and not host.classes & c.CORE:
        return None
    if (
        host
        and phrase.kind is Kind.QUALITY
        and not host.classes & _NAMES_SOMEONE
        and not host.picks
    ):
        return None  # a pop of color
    is_journey = any(each.classes & c.TO for each in phrase.series if each.start == phrase.end)
    return (
        Finding(phrase, category, Who.YES, host)
        if scene.who(host) is Who.YES and not is_journey
        else None
    )


def _is_place(noun: Phrase) -> bool:
    is_plain = all(each.classes & c.QUALIFIER for each in noun.modifiers)
    return bool(noun.classes & (c.PLACE | c.CREED)) and is_plain and not noun.attachments


LABEL_RULES: tuple[Rule[Callable[[Phrase, Scene], Finding | None]], ...] = (
    Rule("attribute", attribute, "A Korean welder rests.", "A Korean ferry docks."),
    Rule("body", body, "A tanned hand holds a pen.", "A tanned hide dries."),
    Rule("predicate", predicate, "A man sits. He is Korean.", "A van stops. It is Korean."),
    Rule("apposition", apposition, "A girl, maybe Thai, hums.", "A dish, maybe Thai, steams."),
    Rule("picked", picked, "Two boys, one white, run.", "Two dogs, one white, run."),
    Rule("noun", noun, "Two Kenyans jog.", "A Persian naps, its tail curled."),
    Rule("complement", complement, "A boy with olive skin.", "A toad with olive skin."),
    Rule("quality", quality, "Her brown skin shines.", "Her wet skin shines."),
    Rule(
        "shared_tone",
        shared_tone,
        "A boy with fair hair and skin.",
        "A boy with wet hair and skin.",
    ),
    Rule("shade", shade, "Note the umber tones of his skin.", "Note the umber tones of his coat."),
    Rule("tone", tone, "A girl naps. Her skin is a deep brown.", "A girl naps. Her skin is dry."),
    Rule("origin", origin, "A cook of Thai descent.", "A sauce of Thai origin."),
    Rule("postfix", postfix, "A nurse from Ghana waves.", "A stamp from Ghana."),
)
