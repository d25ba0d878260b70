"""A lexicon together with the indexes that make it quick to use."""

from functools import cached_property
from string import ascii_lowercase

from guard.languages.screen import Screen
from guard.rules import classes as c
from guard.rules.lexicon import Lexicon
from guard.text.tokenizer import Tokenizer


class Language:
    def __init__(self, lexicon: Lexicon) -> None:
        self.code = lexicon.language
        self.lexicon = lexicon
        short = (key for key, classes in lexicon.entries.items() if classes & c.ABBREVIATION)
        self.not_last = frozenset((*short, *ascii_lowercase))
        """Words after which a full stop may not end the sentence."""

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.lexicon)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.lexicon)
