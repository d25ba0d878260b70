"""Take a reply sentence by sentence: tell the language, and revise until nothing changes."""

import re
from collections.abc import Iterable, Sequence
from copy import copy

from guard.checkpoint import checkpoint
from guard.find.context import Context
from guard.find.fields import NAMES_LABEL, heading_classes
from guard.find.tags import heads_tags
from guard.languages.detection import Detector
from guard.languages.language import Language
from guard.result import Edit, Kept, apply_edits, compose, traced
from guard.revise import Dropped, Reviser, Revision
from guard.rules import classes as c
from guard.rules.folding import ascii_words, fold, key_of, words_of
from guard.rules.profiles import Profile
from guard.text.source import Source

# A repair can uncover a further label. Passes repeat until one finds nothing, which
# is what makes filtering twice the same as filtering once.
_MOST_PASSES = 6
# From a capital to a full stop, with nothing between that could end it or open a shape.
_PLAIN_SENTENCE = re.compile(r" ?([A-Z][\w \"$-\-/:;=>@^`]{1,999}+\.)(?= |\Z)", re.ASCII)
_ROW_OR_CALL = re.compile(r"""\w*+\(|[^,;]*+[,;]"?+[^ ]""")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_KEY_FILLER = c.HEDGE | c.MODIFIER | c.GROUP


class Editor:
    """Holds what one reply's sentences share: the policy, the language so far, the tallies."""

    def __init__(
        self, detector: Detector, profile: Profile, lang: str | None, allow: Iterable[str]
    ) -> None:
        self.profile = profile
        self.unchecked = False
        self.checked = 0
        self.skipped = 0
        self._detector = detector
        self._is_given = lang is not None
        self._language = detector.languages.get(lang) if lang else None
        self._is_foreign = self._is_given and not self._language
        self._suspect: tuple[str, Language] | None = None
        """The sentence at which the screen last stopped, which need not be screened again."""
        self._keys: dict[str, int] = {}
        self._reviser = Reviser(profile.categories, allow)

    @property
    def language(self) -> Language:
        return self._language or self._detector.default

    def language_of(self, text: str) -> Language:
        """The likeliest for a scrap of text, which is no evidence about the reply."""
        if self._is_given:
            return self.language
        found = self._detector.detect(text, words_of(fold(text)), self._language)
        return found[0] if found else self.language

    def for_trial(self) -> "Editor":
        """One whose work counts for nothing here."""
        return copy(self)

    def field_classes(self, name: str) -> int:
        """What a key says about its value, in any language."""
        if len(name) > 60:
            return c.WORD
        if name not in self._keys:
            self._keys[name] = self._classes_of_key(name)
        return self._keys[name]

    def _classes_of_key(self, name: str) -> int:
        classes = c.WORD
        spaced = key_of(_CAMEL_HUMP.sub(" ", name))
        for language in dict.fromkeys((self._detector.default, *self._detector.languages.values())):
            if language.screen.may_hold_label(spaced, words_of(spaced)) or classes == c.WORD:
                words = language.tokenizer.read(spaced).tokens
                # "perceived_ethnicity" names a label; "race_number" does not.
                last = next((t.classes for t in reversed(words) if not t.classes & _KEY_FILLER), 0)
                if last & NAMES_LABEL:
                    return last
                classes |= last if language is self._detector.default else 0
        return classes

    def pass_plain(self, source: Source, context: Context) -> bool:
        """Consume the ordinary sentences ahead that `revise` would leave as they are.

        Only a short cut: it stops at anything that it is not sure of.
        """
        language = self.language
        if self._is_foreign or language.screen.passes_all:
            return False
        if context.field_classes or context.columns or context.heading or context.is_listing:
            return False
        screen, own = language.screen, self._detector.vocabularies[language]
        alarms, telling, not_last = own.alarms, own.telling, language.not_last
        is_first = not self._language or not source.position
        passed = []
        for found in source.matches(_PLAIN_SENTENCE):
            text = found[1]
            words = ascii_words(text)
            if len(words) <= 4 or words[-1] in not_last:
                break
            if (is_first or telling.isdisjoint(words)) and (
                _ROW_OR_CALL.match(text) or not own.is_familiar(words, is_first)
            ):
                break
            is_first = False
            hits = alarms.intersection(words)
            if hits and not own.foreign.isdisjoint(hits):
                break
            if hits and screen.may_hold_label(text, words, hits):
                self._suspect = text, language
                break
            passed.append(text)
            if not len(passed) % 1024:
                checkpoint()
            end = found.end()
        if passed:
            source.jump(end)
            context.add_all(passed, language)
            self.checked += len(passed)
            self._language = language
        return bool(passed)

    def revise(self, text: str, context: Context) -> Revision | Dropped:
        checkpoint()
        # Stray marks around skipped text do not make a reply read.
        self.checked += any(map(str.isalnum, text))
        edits: list[Edit] = []
        current, before = text, (self._language, self._is_foreign)
        languages: tuple[Language, ...] = ()
        for _ in range(_MOST_PASSES):
            self._language, self._is_foreign = before
            words = words_of(fold(current))
            # What our own edit leaves may be too little to show its language.
            languages = self._languages_of(current, words, context) or languages
            found: Sequence[Edit] = ()
            kept: list[Kept] = []
            for language in languages:
                if not found and (
                    context.is_field
                    or self._suspect == (current, language)
                    or language.screen.may_hold_label(current, words)
                ):
                    revision = self._reviser.revise(current, language, context)
                    if isinstance(revision, Dropped):
                        return revision
                    found = revision.edits
                    kept += (traced(each, text, edits, current) for each in revision.kept)
            if not found:
                break
            edits = compose(text, edits, found) if edits else list(found)
            current = apply_edits(current, found)
        self.unchecked |= not languages and bool(words)
        if languages:
            self._language, self._is_foreign = languages[0], False
            context.add(current, languages[0])
            is_short = len(words) <= 4 and len(current) < 40
            line = languages[0].tokenizer.read(current) if is_short else None
            context.heading = heading_classes(line) if line else 0
            context.is_listing = bool(line and (context.is_listing or heads_tags(line)))
        return Revision(edits, sorted(kept, key=lambda each: each.start))

    def _languages_of(self, text: str, words: list[str], context: Context) -> tuple[Language, ...]:
        """Those to filter in. None if the text is in a language that we lack."""
        if self._is_given:
            return (self._language,) if self._language else ()
        if not any(map(str.isalpha, text)):
            return () if self._is_foreign and words else (self.language,)
        is_field = context.field_classes and not context.field_classes & NAMES_LABEL
        is_term = len(words) <= 2 and bool(is_field or text[0] == "|")
        languages = self._detector.detect(text, words, self._language, is_term)
        self._language, self._is_foreign = (languages[0], False) if languages else (None, True)
        return languages
