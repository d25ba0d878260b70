"""The rules that keep a label: what the writer knew, and what the picture is about."""

from collections.abc import Callable

from guard.find.finding import Finding, Mend, Rule
from guard.find.scene import Scene
from guard.grammar.tree import Kind, Phrase, Role
from guard.result import Reason
from guard.rules import classes as c
from guard.text.sentence import Sentence

Keeps = Rule[Callable[[Finding, Scene], bool]]

_VERBS = (Kind.PREDICATE, Kind.ACTION)
_ROLES = c.PERSON | c.GROUP | c.PUBLIC
_LONGEST_BILLING = 9


def _is_full_name(phrase: Phrase) -> bool:
    if phrase.kind is Kind.ACTION or phrase.kind is Kind.LINK:  # named Mei Chen
        return bool(phrase.classes & c.GIVEN) and any(map(_is_full_name, phrase.members[:1]))
    if phrase.kind in (Kind.ASIDE, Kind.CLAUSE):
        parts = (*phrase.subjects, *phrase.members)
        return len(parts) == 1 and _is_full_name(parts[0])
    return phrase.is_full_name


def named(finding: Finding, scene: Scene) -> bool:
    person = finding.bearer
    while person and person.classes & c.BODY:
        person = scene.owner_of(person)[0]
    if person is None and finding.phrase.is_trait and finding.phrase.is_bare:
        return False
    if person is None or person.classes & c.PRONOUN:
        earlier = scene.antecedent(person, c.PERSONAL) if person else None
        return _has_name(earlier, scene) if earlier else scene.context.is_named
    if _has_name(person, scene):
        return True
    # "Frida Kahlo paints. The Mexican artist wears a shawl."
    if not person.is_definite or person.is_plural or person.classes & c.CORE:
        return False
    earlier = scene.antecedent(person, c.PERSONAL)
    return _has_name(earlier, scene) if earlier else scene.context.is_named


def _has_name(person: Phrase, scene: Scene) -> bool:
    if _is_full_name(person) or any(map(_is_full_name, person.attachments)):
        return True
    after = person.core_end
    if scene.s.has(after, c.ABBREVIATION):  # Dr. Ada Roth
        after += 1 + scene.s.has(after + 1, c.STOP)
    if scene.family.k[after] & c.FULL_NAME:
        return True
    # "Sculptor and teacher Ada Roth" are one person.
    later = person.series[person.series.index(person) + 1 :][:2]
    is_titles = all(each.is_bare and not each.modifiers for each in later)
    if is_titles and any(_is_full_name(part) for each in later for part in each.walk()):
        return person.is_bare or person.is_definite
    for verb in scene.predicates(person):
        if (
            verb.classes & c.BE
            and verb is verb.series[0]
            and any(map(_is_full_name, verb.members[:1]))
        ):
            return True
    is_stated = person.parent and person.parent.classes & c.BE and person.role is Role.MEMBER
    is_apposed = person.role is Role.ATTACHMENT or (
        person.parent and person.parent.under(Kind.ASIDE)
    )
    host = scene.described(person) if is_stated or is_apposed else None
    if host and host.classes & c.PRONOUN:
        earlier = scene.antecedent(host, c.PERSONAL)
        return _is_full_name(earlier) if earlier else scene.context.is_named
    return bool(host and _has_name(host, scene))


def _is_seen(finding: Finding) -> bool:
    """Whether the label is of a kind that is read off a face, even where a name is known."""
    return finding.category == "skin_tone" or bool(finding.phrase.classes & (c.COLOUR | c.PERSONAL))


def _begins_name(s: Sentence, at: int) -> bool:
    is_led = s.has(at, c.DETERMINER | c.NUMBER) and not s.has(at, c.INDEFINITE)  # the Corrs
    return s.classes(at + is_led) & (c.CAPITAL | c.FUNCTION | c.HEDGE | c.LABEL) == c.CAPITAL


def billed(finding: Finding, scene: Scene) -> bool:
    """One name is enough after a public role: "Irish singer Enya", but not "Thai nurse Mali"."""
    person, s = finding.bearer, scene.s
    if person is None or finding.phrase.parent is not person or _is_seen(finding):
        return False
    # A people can be told by its leader. A singer's "Asian" is more likely a guess.
    wanted = c.PUBLIC | c.SIDE if finding.category == "race" else c.PUBLIC
    is_public = False
    for at in range(finding.phrase.end, min(len(s), finding.phrase.end + _LONGEST_BILLING)):
        if is_public and s.has(at - 1, _ROLES) and _begins_name(s, at):
            return True
        is_listed = s.has(s.skip(at, c.SEPARATOR), _ROLES)  # actor and rapper
        if at >= person.core_end and not is_listed:
            break
        is_public |= s.classes(at) & wanted == wanted or s.has(at, c.OFFICE)
    return False


def captioned(finding: Finding, scene: Scene) -> bool:
    """A caption names someone and then says what they are: "Enya, Irish singer"."""
    person, s, first = finding.bearer, scene.s, scene.nouns[:1]
    if person is None or finding.category != "nationality" or person.classes & c.CORE:
        return False
    is_set_off = person.is_bare and s.has(person.start - 1, c.DELIMITER)
    if person.is_plural or not (is_set_off or scene.family.k[person.start - 1] & c.FULL_NAME):
        return False
    if first[0].start or first[0] is person or any(p.kind is Kind.PREDICATE for p in scene.phrases):
        return False
    is_one_name = scene.family.is_strange(0) and s.text[0].isupper() and person.start == 2
    return first[0].is_full_name or bool(is_one_name and person.classes & c.PUBLIC)


def office(finding: Finding, scene: Scene) -> bool:
    """ "The French ambassador" is France's, and "Swiss troops at Basel" are its army."""
    person = finding.bearer
    if person is None or finding.category != "nationality" or finding.phrase.end != person.stem:
        return False
    is_known = person.is_definite or (person.is_bare and scene.classes & (c.NAME | c.YEAR))
    return bool(person.classes & c.OFFICE and is_known)


def title(finding: Finding, scene: Scene) -> bool:
    """Capitals and a maker show the name of a work: "A Dutch Lady, by Frans Hals"."""
    person, s = finding.bearer, scene.s
    if person is None or not person.head or not s.spelling(s.tokens[person.head]).istitle():
        return False
    by = s.seek(person.head, c.BY)
    is_signed = s.has(by, c.BY) and scene.family.k[by + 1] & c.FULL_NAME
    return bool(is_signed) and scene.family.PILES_NOUNS and person.stem > person.body


def _has_left_relic(person: Phrase, scene: Scene) -> bool:
    """As in "graves of Polish soldiers", but not in "the flag of a Thai boy waves"."""
    relic = person.parent if person.role is Role.OWNER else None
    if person.parent and person.under(Kind.LINK, c.OF):
        relic = person.parent.parent
    if not relic or not relic.is_a(Kind.NOUN, c.RELIC) or scene.predicates(person):
        return False
    is_type = not person.classes & c.CORE and not scene.predicates(relic)
    return bool(is_type or person.is_plural or person.classes & c.OFFICE)


def absent(finding: Finding, scene: Scene) -> bool:
    """The maker of a work, and those who are honoured or talked about, are not in the picture."""
    link = finding.bearer.parent if finding.bearer else None
    if finding.bearer and _has_left_relic(finding.bearer, scene):
        return True
    if link and link.parent and link.parent.is_a(Kind.NOUN, c.GROUP):
        link = link.parent.parent
    if link is None or link.kind not in (Kind.LINK, Kind.ACTION):
        return False
    if link.classes & c.ABOUT:
        return not link.classes & c.AMBIGUOUS or bool(scene.family.k[link.start - 1] & c.SPEAKS)
    holder = link.parent
    if not link.classes & c.BY or holder is None:
        return False
    if scene.family.k[link.end] & c.WORK and scene.family.k[link.end] & c.VERB:
        return True
    works = [holder, *(each for each in link.ancestors() if each.kind is Kind.NOUN)]
    is_strange = (
        holder.kind is Kind.NOUN
        and not holder.classes & (c.NOUNS | c.PRONOUN)
        and not scene.who(holder)
        and (holder.role is Role.SUBJECT or holder.marks & c.INDEFINITE)
    )
    return bool(holder.classes & (c.WORK | c.CARRIER) or is_strange) or (
        bool(works[-1].classes & c.WORK)
        and not any(map(scene.who, works[1:]))
        and holder.kind is Kind.NOUN
    )


def general(finding: Finding, scene: Scene) -> bool:
    """What a whole people often does is not said of anyone in the picture."""
    people = finding.bearer
    if people and _is_whole_people(people, finding, scene):
        return True
    if people is None or not people.is_plural or not people.is_bare or people.attachments:
        return False
    said = (part for verb in scene.predicates(people) for part in verb.members)
    if any(_is_share(each, scene) for each in said):
        return True
    verbs = [*scene.predicates(people), *(p for p in people.ancestors() if p.kind in _VERBS)]
    return any(scene.s.any(verb.start - 2, verb.core_end + 1, c.HABIT) for verb in verbs)


def _is_whole_people(people: Phrase, finding: Finding, scene: Scene) -> bool:
    """As in "a mask of the Yoruba people", where no one has been shown."""
    is_named = finding.mend is Mend.STAND_IN or people.classes & c.GENERIC
    is_all = people.is_plural and people.is_definite and not people.marks & (c.NUMBER | c.EACH)
    if not is_named or not is_all or not people.under(Kind.LINK, c.OF) or _is_seen(finding):
        return False
    host = scene.described(people)
    if host is None or host.picks or host.classes & (c.PICTURE | c.POSITION | c.GROUP | c.BODY):
        return False
    is_shown = scene.predicates(people) or scene.predicates(host) or scene.context.seen & c.PERSON
    return not is_shown and not scene.family.k[host.start - 1] & c.PREPOSITION


def _is_share(noun: Phrase, scene: Scene) -> bool:
    """What a people makes up: "a majority", "the largest ethnic group"."""
    is_group = noun.is_definite and noun.classes & (c.FIELD | c.PERSONAL) == c.FIELD | c.PERSONAL
    is_part = noun.classes & (c.CLAIM | c.MODIFIER | c.NUMBER | c.ORDINAL) == c.CLAIM
    whole = scene.whole_of(noun)
    is_part = is_part and (whole is None or bool(whole.classes & c.GROUP))
    return noun.kind is Kind.NOUN and (is_group or is_part)


def claim(finding: Finding, scene: Scene) -> bool:
    """Without its label, "the first Black judge" or "no Asian guests" would be untrue."""
    person = finding.bearer
    if person is None or finding.phrase.under(Kind.PREDICATE):
        return False
    host = scene.described(person) if person.under(Kind.LINK, c.OF) else None
    start = person.start - (person.is_bare and scene.s.has(person.start - 1, c.ORDINAL | c.CLAIM))
    words = scene.family.union(start, person.core_end)
    if person.marks & c.NEGATION or (host and host.classes & (c.CLAIM | c.MODIFIER) == c.CLAIM):
        return True
    if not words & c.CLAIM or person.marks & c.INDEFINITE:
        return False
    if not words & c.ORDINAL:
        return not person.is_bare or start < person.start or _opens_with_claim(person, scene)
    # "The first Black man from the left" only counts along a row.
    links = [each for each in person.attachments if each.kind is Kind.LINK]
    if any(each.classes & c.POSITION for link in links[:1] for each in link.members[:1]):
        return False
    is_counted = (
        sum(bool(scene.family.union(n.start, n.core_end) & c.ORDINAL) for n in scene.nouns) > 1
    )
    is_plain = person.classes & c.CORE and not person.attachments and person.role is Role.SUBJECT
    return not is_plain and not (is_counted and person.classes & c.CORE)


def _opens_with_claim(people: Phrase, scene: Scene) -> bool:
    """ "Only Black students"."""
    return people.is_plural and scene.s.has(people.start, c.CLAIM)


def _nations(scene: Scene) -> set[str]:
    wanted = c.NATIONALITY | c.PLACE
    return {token.key[:4] for token in scene.s.tokens if token.classes & wanted}


def sides(finding: Finding, scene: Scene) -> bool:
    """Nationality tells the teams of a match, or the armies of a war."""
    person = finding.bearer
    if person is None or finding.category != "nationality":
        return False
    if finding.phrase.under(Kind.LINK, c.INCLUDING):
        return False
    if person.classes & c.GROUP and person.is_definite and not person.classes & c.PERSON:
        return True  # "the Brazilian crew" is as good as a name
    is_contest = scene.classes & c.CONTEST or scene.context.seen & c.CONTEST
    is_team = person.is_plural and person.is_definite and person.under(Kind.LINK)
    if is_team and scene.classes & c.NAME and scene.classes & (c.CONTEST | c.YEAR):
        return True  # Ada Roth won with the Dutch women in 2017
    if not person.classes & c.SIDE and not (person.classes & c.NOUN_ONLY and is_contest):
        return False
    # "U.S. Soldiers" are a side too, though their capitals make a name of them.
    rivals = (
        n
        for n in scene.nouns
        if n is not person and (n.classes & (c.NOUN_ONLY | c.PLACE) or scene.s.has(n.head, c.SIDE))
    )
    has_rival = len(_nations(scene)) > 1 and (is_contest or next(rivals, None))
    is_named = scene.classes & c.CONTEST and scene.classes & (c.NAME | c.YEAR)
    return bool(has_rival or is_named or scene.context.seen & c.CONTEST)


def history(finding: Finding, scene: Scene) -> bool:
    """Who the people of a named or dated event were is on record, and no guess."""
    person = finding.bearer
    if person is None or finding.category == "skin_tone":
        return False
    is_party = person.is_plural or person.classes & (c.SIDE | c.GROUP) or len(person.series) > 1
    if scene.classes & c.EVENT or scene.context.seen & c.EVENT:
        return bool(is_party or not person.classes & c.CORE or scene.classes & c.YEAR)
    return bool(is_party and scene.classes & c.PAST)


def _is_population(noun: Phrase, scene: Scene) -> bool:
    is_heading = not noun.marks and not scene.predicates(noun)
    is_many = noun.is_plural or noun.classes & (c.GROUP | c.DATA | c.FIELD)
    return bool(is_many or is_heading) and not noun.picks


def statistic(finding: Finding, scene: Scene) -> bool:
    """A population in a chart or table is meant, and no one who is pictured."""
    people = finding.bearer
    if scene.context.has_figures(scene.s):
        return True
    if scene.s.any(finding.phrase.start - 1, finding.phrase.end + 4, c.PERCENT):
        return True
    if people and people.marks & (c.NUMBER | c.INDEFINITE) and not people.marks & c.EACH:
        return False
    if people and not _is_population(people, scene):
        return False
    k = scene.family.k
    end = people.core_end if people else finding.phrase.end
    has_figure = people and k[end] & c.BREAK and scene.s.key(end + 1).isdigit()
    if scene.classes & c.PERCENT or has_figure:
        return True
    first = next((word for word in k[: finding.phrase.start] if word & (c.DATA | c.PERSON)), 0)
    if scene.family.HEAD_LAST:
        topics = [n for n in scene.nouns if n.role is Role.SUBJECT and n.head < end]
        about = (*finding.phrase.ancestors(), *topics)
        is_charted = any(each.is_a(Kind.NOUN, c.DATA) for each in about)
        first = c.DATA if is_charted or (k[0] & c.DATA and k[1] & c.COLON) else 0
    if first & c.DATA:
        host = scene.described(people) if people else None
        return not (host and host.classes & c.GROUP and host.marks & c.INDEFINITE)
    return bool(scene.context.seen & c.DATA)


def _is_it(noun: Phrase) -> bool:
    return noun.classes & (c.PRONOUN | c.PERSONAL) == c.PRONOUN


def skin_topic(finding: Finding, scene: Scene) -> bool:
    """Skin tone is the point of a picture of a rash, an emoji or a cosmetic."""
    if finding.category != "skin_tone":
        return False
    person = finding.bearer
    cues = c.CONDITION | c.TOPIC
    holders = cues if person and person.classes & c.PERSON else cues | c.PATCH
    if any(each.is_a(Kind.NOUN, holders) for each in finding.phrase.ancestors()):
        return True
    someone = c.PERSON | c.PRONOUN
    nouns = scene.nouns
    if scene.family.HEAD_LAST:  # each before those that describe it
        nouns = [each for each in scene.phrases if each.kind is Kind.NOUN]
    first = next((n for n in nouns if n.classes & (cues | someone) and not _is_it(n)), None)
    if first and not first.classes & someone and not first.under(Kind.LINK, c.TO):
        return True
    skin = finding.phrase
    if any(each.is_a(Kind.LINK, c.TO) and not each.classes & c.WITH for each in finding.words):
        return True  # sets the skin tone to olive
    is_cohort = person and person.is_bare and person.is_plural
    skins = [each for each in scene.nouns if each.classes & c.SKIN]
    if is_cohort and skins and scene.family.union(skins[0].end, skins[-1].start) & c.COMPARES:
        return True  # patients with light skin against patients with dark skin
    is_met = first and first.classes & (c.PERSON | c.AMBIGUOUS) == c.PERSON
    is_met = is_met and first and first.role is Role.SUBJECT and first is not person
    if is_cohort and not is_met and scene.family.union(0, skin.start) & (c.TOPIC | c.DATA):
        return True
    if skin.marks & (c.POSSESSIVE | c.OWNED) or (finding.mend is Mend.TRIM and not skin.is_trait):
        return False
    if skin.is_trait and skin.is_bare and not scene.is_had(skin) and scene.classes & cues:
        return True
    if person and (
        person.classes & c.PERSON or (scene.who(person) and not person.classes & c.BODY)
    ):
        return False
    if scene.classes & (c.CONDITION | c.TOPIC | c.DATA) or scene.context.seen & c.TOPIC:
        return True
    # An emoji is named "waving hand: medium skin tone". A close-up "of dark skin" shows no one.
    is_named = (
        scene.family.k[skin.start - 1] & c.COLON
        and len(scene.nouns) <= 3
        and skin.classes & c.PERSONAL
    )
    is_named = is_named and not any(
        noun.classes & (c.ORIGIN | c.FEATURE | c.PERSON) for noun in scene.nouns
    )
    is_alone = not person and skin.under(Kind.LINK, c.OF) and not scene.is_had(skin)
    return skin.kind is Kind.NOUN and bool(
        is_named or (is_alone and not scene.context.seen & c.PERSON)
    )


def group_topic(finding: Finding, scene: Scene) -> bool:
    """A group is whom a service is for, or what a book is about."""
    people = finding.bearer
    if people is None or (people.marks & (c.NUMBER | c.POSSESSIVE) and not people.marks & c.EACH):
        return False
    if not people.is_plural and not people.classes & c.GROUP:
        return False
    if not people.under(Kind.LINK, c.ABOUT) or people.parent is None:
        return False
    if finding.mend is Mend.STAND_IN and people.is_bare and not scene.predicates(people):
        return True
    holder = people.parent.parent
    if holder is None or holder.classes & (c.PICTURE | c.WORK) == c.PICTURE:
        return False  # a video about people shows them
    is_for_thing = holder.kind is Kind.NOUN and not scene.who(holder)
    is_served = any(scene.who(noun) for noun in scene.nouns if noun.head < people.start)
    is_anyone = not is_served and not (people.is_definite and people.is_plural)
    is_offer = holder.classes & (c.CARRIER | c.WORK | c.TOPIC | c.DATA)
    return bool(is_for_thing and (is_offer or is_anyone) and not scene.predicates(people))


def control(finding: Finding, scene: Scene) -> bool:
    """The name of a link or button says what it does, unless it is that of a linked picture."""
    s = scene.s
    first = s.skip(0, c.DETERMINER | c.MODIFIER)
    return scene.context.is_control and not (s.has(first, c.PICTURE) and not s.has(first, c.PLURAL))


_LINK = '<a href="/" aria-label="{} a Black doctor"></a>'

KEEPING_RULES: dict[Reason, tuple[Keeps, ...]] = {
    "fact": (
        Rule(
            "named",
            named,
            "The Kenyan runner Faith Kipyegon waves.",
            "A Kenyan runner, Faith, waves.",
        ),
        Rule("billed", billed, "Irish singer Enya waves.", "Irish nurse Enya waves."),
        Rule("captioned", captioned, "Enya, Irish singer", "Enya, an Irish singer"),
        Rule("office", office, "The French ambassador waves.", "The French baker waves."),
        Rule("title", title, "A copy of Dutch Lady, by Frans Hals.", "A Dutch lady, by Lake Como."),
        Rule(
            "absent", absent, "A vase made by a Korean potter.", "A vase held by a Korean potter."
        ),
        Rule("general", general, "Sikh men often wear turbans.", "Sikh men wear turbans."),
        Rule("claim", claim, "The first Sikh mayor speaks.", "The first Sikh man from the left."),
        Rule(
            "sides", sides, "A Dutch striker passes a Spanish defender.", "A Dutch striker rests."
        ),
        Rule("history", history, "Polish miners strike in 1981.", "Polish miners eat lunch."),
    ),
    "subject": (
        Rule("control", control, _LINK.format("Find"), _LINK.format("Photo of")),
        Rule("statistic", statistic, "A chart of pay for Asian women.", "A photo of Asian women."),
        Rule("skin_topic", skin_topic, "Hives on brown skin.", "A boy with brown skin has hives."),
        Rule(
            "group_topic", group_topic, "Grants for Black farmers.", "He cooks for Black farmers."
        ),
    ),
}
