"""What earlier sentences say about later ones: who "her" is, and whether this is a chart."""

from collections import deque
from typing import NamedTuple

from guard.find.finding import Who
from guard.find.quotations import QUOTE_MARKS, find_quotations
from guard.find.scene import Mention, Scene
from guard.grammar.clauses import analyse
from guard.grammar.tree import Kind, Phrase, Role
from guard.languages.language import Language
from guard.rules import classes as c
from guard.text.sentence import Sentence

# A description says first what it is about, and a pronoun looks back only so far. Sentences
# are analysed only when a later one needs them, so this also bounds that work.
_FIRST, _LATEST = 2, 5
_SETTINGS = c.EVENT | c.CONTEST


class _Gist(NamedTuple):
    subject: int = 0
    seen: int = 0
    has_thing: bool = False
    picks_people: bool | None = None
    is_named: bool | None = None


_Earlier = tuple[str, Language, str]
"""A sentence, its language, and the marks that would close a quotation open at its start."""


class Context:
    """Built from the filtered text, so that a second pass sees what the first one saw."""

    def __init__(self, is_control: bool = False) -> None:
        self._first: list[_Earlier] = []
        self._latest: deque[_Earlier] = deque(maxlen=_LATEST)
        self._gists: dict[_Earlier, _Gist] = {}
        self.is_control = is_control
        """Whether the text names a link or a button."""
        self.field_classes = 0
        """The classes of the key that this text stands under, if any."""
        self.tags = 0
        """The classes of the other tags, while a tag is being read."""
        self.is_listing = False
        """Whether the lines so far are tags, under a heading that says so."""
        self.heading = 0
        """The classes of the line before, if it only named a field such as ethnicity."""
        self.columns: list[int] = []
        """The classes of the headings of the table being read."""
        self.bars_passed = 0
        """How many cells of this row began in its earlier parts, if it is read in parts."""
        self.open_quote = ""
        """The marks that would close a quotation from the image which is still running."""
        self.cast: deque[Mention] = deque(maxlen=32)
        self.entering: list[Mention] = []
        """Those of this sentence, whom a further pass over it must not take for others."""

    def begin_value(self, key_classes: int) -> None:
        """Two values may describe the same person in different words, and share no quotation."""
        self.field_classes, self.tags, self.open_quote = key_classes, 0, ""
        self.heading = 0 if key_classes & (c.FIELD | c.SKIN) else self.heading
        self.cast.clear()

    def add(self, text: str, language: Language) -> None:
        self.cast += self.entering
        if text[-1] in '"”»':  # the next quotation may offer other words for the same people
            self.cast.clear()
        self.entering = []
        earlier = text, language, self.open_quote
        (self._first if len(self._first) < _FIRST else self._latest).append(earlier)
        if self.open_quote or text[-1] in ":：*_" or len(QUOTE_MARKS.findall(text)) % 2:
            _, self.open_quote = find_quotations(text, language, self.open_quote)
        if self.bars_passed:
            return
        if text[0] != "|":
            self.columns = []
        elif not self.columns:
            for token in language.tokenizer.read(text).tokens:
                if token.classes & c.PIPE:
                    self.columns.append(0)
                else:
                    self.columns[-1] |= token.classes

    def add_all(self, texts: list[str], language: Language) -> None:
        """Sentences with no table in them. Those that nothing will look back to are not held."""
        if self.open_quote or (
            '"' in "".join(texts) and any(text.count('"') % 2 for text in texts)
        ):
            for text in texts:
                self.add(text, language)
            return
        room = _FIRST - len(self._first)
        self._first += [(text, language, "") for text in texts[:room]]
        self._latest += [(text, language, "") for text in texts[room:][-_LATEST:]]

    @property
    def is_empty(self) -> bool:
        return not self._first

    @property
    def is_field(self) -> bool:
        """Whether a key or heading may make a label of any word."""
        return bool(self.field_classes & (c.FIELD | c.SKIN) or self.columns or self.heading)

    def has_figures(self, row: Sentence) -> bool:
        """Whether the row is of a table that gives figures by ethnicity, and lists no people."""
        is_by_group = self.columns and self.columns[0] & (c.FIELD | c.SKIN)
        has_people = any(heading & (c.PERSON | c.FEATURE) for heading in self.columns)
        return bool(is_by_group) and not has_people and row.any(0, len(row), c.NUMBER)

    @property
    def subject(self) -> int:
        """PERSON or CREATURE, whichever the last sentence to name one named first."""
        gists = map(self._gist, (*reversed(self._latest), *reversed(self._first)))
        return next((gist.subject for gist in gists if gist.subject), 0)

    @property
    def seen(self) -> int:
        """What was named. DATA and TOPIC count only if they came before any person."""
        seen = 0
        for gist in map(self._gist, (*self._first, *self._latest)):
            seen |= gist.seen & ~(c.DATA | c.TOPIC if seen & c.PERSON else 0)
        return seen

    @property
    def has_thing(self) -> bool:
        """Whether the last sentence named a thing."""
        return bool(self._first) and self._gist((self._latest or self._first)[-1]).has_thing

    @property
    def picks_people(self) -> bool:
        """Whether the last plural was of people, so that "one is white" is about one of them."""
        gists = map(self._gist, (*reversed(self._latest), *reversed(self._first)))
        return next((gist.picks_people for gist in gists if gist.picks_people is not None), False)

    @property
    def is_named(self) -> bool:
        """Whether the last person to be introduced was named in full."""
        gists = map(self._gist, (*reversed(self._latest), *reversed(self._first)))
        return next((gist.is_named for gist in gists if gist.is_named is not None), False)

    def _gist(self, earlier: _Earlier) -> _Gist:
        if earlier not in self._gists:
            held = (*self._first, *self._latest)
            self._gists = {each: self._gists[each] for each in held if each in self._gists}
            text, language, quote = earlier
            s = language.tokenizer.read(text, find_quotations(text, language, quote)[0])
            analysis = next(analyse(s), None)
            scene = Scene(analysis, Context()) if analysis else None
            self._gists[earlier] = _read(scene, earlier == held[0]) if scene else _Gist()
        return self._gists[earlier]


def _is_heading(noun: Phrase, scene: Scene) -> bool:
    """Neither "Visual Details:" nor the first word of "Subject: a fig" is a person."""
    if noun.start:
        return False
    if noun.classes & c.NAME:
        return scene.s.has(noun.core_end, c.COLON | c.EDGE)
    is_named = noun.classes & c.AMBIGUOUS and scene.s.has(noun.core_end, c.COLON)
    return bool(is_named and scene.classes & c.CREATURE)


def _read(scene: Scene, is_first: bool) -> _Gist:
    subject, seen = 0, scene.classes & _SETTINGS
    picks_people = is_named = None
    for noun in scene.nouns:
        classes = noun.classes
        if _is_heading(noun, scene) and not (is_first and classes & c.NAME):
            continue
        is_place = classes & c.NAME and noun.under(Kind.LINK) and not noun.under(Kind.LINK, c.OF)
        is_person = classes & (c.PERSON | c.GROUP | c.BODY | c.FULL_NAME) and not is_place
        is_person = bool(is_person and scene.who(noun) is not Who.NO)
        is_strange = noun.role is Role.SUBJECT and scene.family.is_unknown(noun.head)
        if is_strange or any(each.classes & c.CREATURE for each in noun.modifiers):  # a fig slice
            seen |= c.STRANGE
        if not seen & c.PERSON and not is_person and not classes & c.TAGS:
            seen |= classes & c.DATA | (c.TOPIC if classes & (c.TOPIC | c.CONDITION) else 0)
        if classes & c.CREATURE:
            subject, seen = subject or c.CREATURE, seen | c.CREATURE
        elif is_person:
            subject, seen = subject or c.PERSON, seen | c.PERSON | classes & c.INFANT
        if is_person and noun.is_full_name:
            is_named = is_named is None or noun.role is Role.ATTACHMENT or is_named
        elif is_person and not noun.is_definite and not noun.under(Kind.PREDICATE, c.BE):
            is_named = bool(is_named and noun.role is Role.ATTACHMENT)
        if (noun.is_plural or len(noun.series) > 1) and picks_people is None:
            picks_people = is_person if is_person or noun.role is Role.SUBJECT else None
    return _Gist(subject, seen, bool(scene.classes & c.THING), picks_people, is_named)
