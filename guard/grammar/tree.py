"""The constituents of a sentence, in terms that hold for every language."""

from collections.abc import Iterator, Sequence
from enum import auto
from typing import TYPE_CHECKING

from guard.rules import classes as c

if TYPE_CHECKING:
    from enum import Enum
else:

    class Enum:
        """Python 3.11 takes four times as long to find a member of a real one."""

        def __init_subclass__(cls):
            for name in filter(str.isupper, list(vars(cls))):
                member = cls()
                member.name = name
                setattr(cls, name, member)


_TRAITS = c.SKIN | c.ORIGIN | c.FIELD
_OWN_NOUN = c.NOUNS | c.NOUN_ONLY | c.PRONOUN


class Kind(Enum):
    NOUN = auto()  # a young woman in a hat
    QUALITY = auto()  # very tall; possibly South Asian
    LINK = auto()  # with a beard: a preposition or linker, and what it ties on
    PREDICATE = auto()  # is tall; reads a book
    ACTION = auto()  # reading a book
    CLAUSE = auto()
    ASIDE = auto()  # what stands between brackets or dashes
    SENTENCE = auto()
    WORD = auto()  # an adverb, or anything else that plays no part
    # These only part or open constituents, and are never in the tree.
    COMMA = auto()
    AND = auto()
    RELATIVE = auto()
    CONJUNCTION = auto()
    OPEN = auto()
    CLOSE = auto()
    DASH = auto()
    BREAK = auto()
    END = auto()


class Role(Enum):
    MODIFIER = auto()  # inside a noun phrase, beside its head
    OWNER = auto()  # "the woman's"
    ATTACHMENT = auto()  # hangs on a noun phrase, or stands before a clause's subject
    SUBJECT = auto()
    MEMBER = auto()  # what a link, verb, clause, aside or sentence holds


class Phrase:
    """Tokens `start` to `end`, with all that hangs on them."""

    __slots__ = (
        "attachments", "body", "classes", "core_end", "determiner", "end", "head", "kind", "marks",
        "members", "modifiers", "owner", "parent", "role", "series", "start", "stem", "subjects",
    )  # fmt: skip

    def __init__(self, kind: Kind, start: int, end: int, classes: int = 0) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.classes = classes
        """Those of the head: the noun, adjective, preposition, verb or opening word."""
        self.stem = start
        self.head = end - 1
        """The head's words run from `stem` to `head`, as in "South Asians"."""
        self.body = start
        """Where a noun phrase goes on after its determiners or its owner."""
        self.core_end = end
        """Where it ends without attachments and members."""
        self.determiner: int | None = None
        self.marks = 0
        """The classes of the determiners, and of a hedge or negation before the phrase."""
        self.parent: Phrase | None = None
        self.role = Role.MEMBER
        self.series: Sequence[Phrase] = (self,)
        """The phrases that are coordinated or lined up with this one, itself included."""
        self.owner: Phrase | None = None
        self.modifiers: Sequence[Phrase] = ()
        self.attachments: Sequence[Phrase] = ()
        self.subjects: Sequence[Phrase] = ()
        self.members: Sequence[Phrase] = ()

    def adopt(self, role: Role, series: Sequence["Phrase"]) -> None:
        for child in series:
            child.parent, child.role, child.series = self, role, series
            if child.start < self.start:
                self.start = child.start
            if child.end > self.end:
                self.end = child.end
        if role is Role.MEMBER:
            self.members = series
        elif role is Role.ATTACHMENT:
            self.attachments = series
        elif role is Role.SUBJECT:
            self.subjects = series
        elif role is Role.OWNER:
            self.owner = series[0]
        else:
            self.modifiers = (*self.modifiers, *series)

    def walk(self) -> list["Phrase"]:
        """This phrase and all within it, each before its own parts."""
        found, waiting = [], [self]
        while waiting:
            found.append(phrase := waiting.pop())
            if phrase.modifiers or phrase.subjects or phrase.attachments or phrase.members:
                parts = (*phrase.modifiers, *phrase.subjects, *phrase.attachments, *phrase.members)
                waiting += parts[::-1]
            if phrase.owner:
                waiting.append(phrase.owner)
        return found

    def ancestors(self) -> Iterator["Phrase"]:
        phrase = self.parent
        while phrase:
            yield phrase
            phrase = phrase.parent

    def under(self, kind: Kind, classes: int = -1) -> bool:
        """Whether this is held by a phrase of that kind, whose head has one of the classes."""
        parent = self.parent
        return bool(parent and parent.kind is kind and (parent.classes | c.WORD) & classes)

    def is_a(self, kind: Kind, classes: int) -> bool:
        return self.kind is kind and self.classes & classes != 0

    @property
    def is_trait(self) -> bool:
        """A noun for what a label states: skin, descent, ethnicity."""
        return self.kind is Kind.NOUN and self.classes & _TRAITS != 0

    @property
    def is_apposed(self) -> bool:
        """Names again the noun that it follows, be it after a comma or in brackets."""
        clause = self.parent
        is_alone = clause and clause.under(Kind.ASIDE) and not clause.members
        return self.role is Role.ATTACHMENT or bool(is_alone and len(self.series) == 1)

    @property
    def is_full_name(self) -> bool:
        """With "a" before it, a name is a brand's."""
        return self.is_a(Kind.NOUN, c.FULL_NAME) and not self.marks & c.INDEFINITE

    @property
    def is_plural(self) -> bool:
        return bool((self.classes | self.marks) & c.PLURAL) and not self.marks & c.SINGULAR

    @property
    def is_definite(self) -> bool:
        is_counted = self.marks & (c.INDEFINITE | c.NUMBER | c.NEGATION)
        return bool(self.marks & c.DEFINITE or (self.marks & c.DETERMINER and not is_counted))

    @property
    def is_bare(self) -> bool:
        """With no determiner and no owner."""
        return self.determiner is None and not self.owner and not self.marks & c.DEFINITE

    @property
    def picks(self) -> bool:
        """Has no noun of its own, and takes one from others: "both", "the other", "one white"."""
        if self.kind is not Kind.NOUN or self.classes & _OWN_NOUN:
            return False
        if self.classes & (c.EACH | c.DETERMINER | c.NUMBER):
            return True
        if self.classes & c.PROFORM or (self.is_definite and self.classes & c.MODIFIER):
            return True
        is_adjective = self.classes & (c.LABEL if self.marks & c.INDEFINITE else c.ADJECTIVE)
        return bool(is_adjective and self.marks & (c.EACH | c.NUMBER))
