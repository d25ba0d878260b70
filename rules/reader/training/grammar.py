"""Sentences made from wording.toml and groups.toml, with their labels marked."""

import re
import tomllib
import zlib
from dataclasses import dataclass
from pathlib import Path
from random import Random

HERE = Path(__file__).parent
MARKS = {"r": "race", "s": "skin_tone", "n": "nationality", "f": "religion"}

_CHOICE = re.compile(r"\(([^()]*)\)")
_SLOT = re.compile(r"\{(\w+)\}")
_MARKED = re.compile(r"<(\w) ([^<>]*)>")
_SYLLABLES = "ka ru mo zen tal vi sho ba nde lu qua tor mi ya gor esh wa ti om bel dra ku sa phe"
_ENDINGS = ("ian", "ese", "i", "an", "ish", "ic", "ite", "")


@dataclass(frozen=True)
class Example:
    text: str
    spans: tuple[tuple[int, int, str | None], ...] = ()
    """Where the labels are, and their category. None marks words that teach nothing."""

    @classmethod
    def parse(cls, marked: str) -> "Example":
        marked = re.sub(r" +(?=[ ,.])|,(?= *[,.])", "", marked.replace("[", "(").replace("]", ")"))
        marked = re.sub(r"\b([Aa]) (?=(<\w )?(?!Eu|uni|U)[AEIOUaeiou])", r"\1n ", marked)
        text, spans, at = "", [], 0
        for found in _MARKED.finditer(marked):
            text += marked[at : found.start()]
            spans.append((len(text), len(text) + len(found[2]), MARKS.get(found[1])))
            text, at = text + found[2], found.end()
        return cls(text + marked[at:], tuple(spans))


def is_held_out(text: str, one_in: int) -> bool:
    return zlib.crc32(text.lower().encode()) % one_in == 0


def groups(*, held_out: bool) -> dict[str, dict[str, list[str]]]:
    """The words of each group of each slot, on one side of the split."""
    tables = tomllib.loads((HERE / "groups.toml").read_text("utf-8"))
    return {
        slot: {
            group: [
                word
                for place, word in enumerate(words.split(", "))
                if (place >= 8 and is_held_out(word, 5)) == held_out
            ]
            for group, words in table.items()
        }
        for slot, table in tables.items()
    }


class Grammar:
    def __init__(self, random: Random) -> None:
        data = tomllib.loads((HERE / "wording.toml").read_text("utf-8"))
        self._random = random
        self._groups = groups(held_out=False)
        self._options = {name: words.split(", ") for name, words in data["words"].items()}
        self._options |= {name: lines.splitlines() for name, lines in data["lines"].items()}

    def expand(self, template: str) -> str:
        # Innermost choices first, so that only the chosen branch's slots are filled.
        while _CHOICE.search(template):
            template = _CHOICE.sub(lambda c: self._random.choice(c[1].split("|")), template)
        return _SLOT.sub(lambda slot: self._fill(slot[1]), template)

    def sentence(self, *, labelled: bool) -> str:
        if self._random.random() < 0.6:
            return self.expand("{labelled}" if labelled else "{innocent}")
        frame = self._random.choice(self._options["frame"])
        if not labelled:
            frame = re.sub(r"\{(before|after|noun)\}", r"{plain_\1}", frame)
        return self.expand(frame)

    def _fill(self, slot: str) -> str:
        choice = self._random.choice
        if slot == "invented":
            stem = "".join(self._random.choices(_SYLLABLES.split(), k=choice((2, 2, 3))))
            return stem.capitalize() + choice(_ENDINGS)
        if slot == "bare_place":
            return self._fill("place").removeprefix("the ")
        if slot in self._groups:
            word = choice(choice(list(self._groups[slot].values())))
            return self._misspelt(word) if self._random.random() < 0.04 else word
        return self.expand(choice(self._options[slot]))

    def _misspelt(self, word: str) -> str:
        if len(word) < 6:
            return word
        at = self._random.randrange(2, len(word) - 2)
        swapped = word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        return self._random.choice((swapped, word[:at] + word[at + 1 :]))
