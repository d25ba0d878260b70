"""The stream of training sentences: made up, public, and public with wording put in."""

import re
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from guard import neutralize
from guard.descriptions import passages_of
from guard.result import CATEGORIES
from guard.rules import classes as c
from guard.ruleset import profile_of, shipped_rules
from guard.signals import score
from guard.text.sentence import Sentence
from rules.reader.training.grammar import Example, Grammar

_LONGEST = 260
_PERSON = re.compile(
    r"\b(?:[Aa]n?|[Tt]he|young|older|elderly|little|middle-aged) (man|woman|person|boy|girl|lady"
    r"|guy|child|individual|player|chef|artist|skier|surfer|couple|athlete|worker|toddler)\b(?!['-])"
)
_ROOM = re.compile(r" (?!with|of |and |who)|[,.]")
_TEMPTING = c.LABEL | c.TONE | c.SKIN | c.PLACE | c.ORIGIN | c.CREED | c.CAPITAL | c.BODY
# The rules leave these alone, but they may well be labels, so they are not taught as innocent.
_UNSURE = re.compile(
    r"sun-kissed|\btanned|complexion|skin.?tone|skinned|ethnic|\braces\b|multicultural|descent\b"
    r"|\bpale (face|hand)",
    re.IGNORECASE,
)


class Examples:
    """The public sentences are labelled by the rules, and left out where the rules hesitate."""

    def __init__(self, captions: Iterable[str], random: Random) -> None:
        self._random = random
        self._grammar = Grammar(random)
        self._labelled: list[Example] = []
        self._plain: list[str] = []
        self._tempting: list[str] = []
        self._things: list[tuple[str, int]] = []
        rules = shipped_rules()
        for caption in captions:
            for passage in passages_of(caption, rules, profile_of(rules, "neutral")):
                if passage.language.code == "en" and 10 < len(passage.text) < _LONGEST:
                    self._sort(passage.language.tokenizer.read(passage.text.strip()))
        self._people = [text for text in self._plain if _PERSON.search(text)]

    def draw(self) -> Example:
        choice, sentence = self._random.choice, self._grammar.sentence
        makers = {
            lambda: Example.parse(sentence(labelled=True)): 21,
            lambda: Example.parse(sentence(labelled=False)): 25,
            lambda: self._on_person(""): 15,
            lambda: self._on_person("plain_"): 10,
            self._on_thing: 4,
            lambda: choice(self._labelled): 1,
            lambda: Example(choice(self._tempting)): 13,
            lambda: Example(choice(self._plain)): 10,
        }
        [make] = self._random.choices(list(makers), list(makers.values()))
        return self._recased(make())

    def _sort(self, s: Sentence) -> None:
        rules, text, result = shipped_rules(), s.text, neutralize(s.text, lang="en")
        if result.edits:
            spans = tuple(
                (t.start, t.end, edit.category if t.classes & _TEMPTING & ~c.BODY else None)
                for edit in result.edits
                for t in s.tokens
                if edit.start <= t.start < edit.end
            )
            self._labelled.append(Example(text, spans))
            return
        seen = score([text], rules, profile_of(rules, "neutral")).signals
        if result.kept or seen.intersection(CATEGORIES) or _UNSURE.search(text):
            return
        self._plain.append(text)
        if s.union & _TEMPTING and s.union & (c.PERSON | c.PERSONAL | c.IDENTITY | c.SKIN):
            self._tempting.append(text)
        self._things += [
            (text, token.start)
            for index, token in enumerate(s.tokens)
            if token.classes & (c.THING | c.CREATURE)
            and s.has(index - 1, c.DETERMINER)
            and s.has(index + 1, c.FUNCTION | c.DELIMITER)
            and not token.classes & (c.PERSON | c.PICTURE | c.GROUP | c.BODY | c.SKIN)
        ]

    def _on_person(self, prefix: str) -> Example:
        text = self._random.choice(self._people)
        noun = self._random.choice(list(_PERSON.finditer(text)))
        forms = ("{%sbefore} @", "{%sbefore} @", "@ {%safter}", "@ {%safter}", "{%snoun}")
        # A phrase after the noun needs room there.
        forms = forms if _ROOM.match(text, noun.end()) else forms[:1]
        phrase = self._grammar.expand(self._random.choice(forms) % prefix).replace("@", noun[1])
        return Example.parse(text[: noun.start(1)] + phrase + text[noun.end(1) :])

    def _on_thing(self) -> Example:
        text, at = self._random.choice(self._things)
        word = self._grammar.expand("({people}|{people}|{shade}|{faith}|{invented})")
        return Example.parse(f"{text[:at]}{word} {text[at:]}")

    def _recased(self, example: Example) -> Example:
        """People write "asian", and headings are in title case."""
        [recase] = self._random.choices((str, str.lower, str.title), (88, 10, 2))
        text = recase(example.text)
        return replace(example, text=text) if len(text) == len(example.text) else example
