"""Tell which lexicons apply to a sentence. One applies only on evidence of its language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

import regex

from guard.languages.identifier import likelihoods
from guard.languages.language import Language
from guard.rules import classes as c
from guard.rules.folding import fold, words_of

_FREQUENT = c.FUNCTION | c.COMMON | c.CORE
# Names, and the "de" in them, are the same in every language.
_NO_NAME = ~(c.PARTICLE | c.FAMOUS)
_QUOTED = regex.compile(
    r"""["“„«「『《][^"“”«»」』》]{0,400}["“”»」』》]|(?<!\w)['‘][^'‘’]{0,200}['’]"""
)
_NOT_LANGUAGE = regex.compile(
    r"<[^<>\s]{1,60}(?:\s[^<>]{0,300}=[^<>]{0,300})?>|`[^`]{0,200}`|\]\([^\s()]{0,300}"
    r"|(?<![!-~])(?=[!-~]{0,200}?(?:\w[./@]\w\w|[a-zA-Z]\d|://))[!-~]++"
)
_LETTERS = regex.compile(r"[\p{L}--\p{Script=Common}]", regex.V1)
_NAME = regex.compile(r"(?<=[\w,]\s)\p{Lu}\w+")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
# One character of these scripts carries about as much as three letters.
_DENSE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")

# What each sign adds to the identifier's log likelihood. Fitted on public captions.
_KNOWN_WORD, _UNKNOWN_WORD, _MOST_UNKNOWN = 2.5, -3.0, 4
_ANY_LEXICON, _LIKELY, _GOES_ON, _TERM = 5.0, 3.0, 9.0, 24.0
_SAMPLE = 40

_Known = dict[Language, set[str]]


class Vocabulary:
    """What tells one language from the others. Its large sets are built only if it is met."""

    def __init__(
        self, language: Language, every: Mapping[Language, "Vocabulary"], is_default: bool
    ) -> None:
        self._language, self._entries = language, language.lexicon.entries
        self._every, self._is_default = every, is_default
        self.is_spaced = language.lexicon.grammar.spaces
        self.frequent = frozenset(
            key.rstrip("'")
            for key, classes in self._entries.items()
            if classes & _FREQUENT and " " not in key and self.is_spaced
        )

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset("".join(self._entries))

    @cached_property
    def telling(self) -> frozenset[str]:
        """Words that show a text to go on in this language. Dutch "man" does not."""
        words = {word for word in self.frequent if len(word) > 2}
        rivals = (
            each for each in self._every.values() if each is not self and not self._is_default
        )
        return frozenset(words.difference(*(each.known(words) for each in rivals)))

    @cached_property
    def foreign(self) -> frozenset[str]:
        # Single letters are also what apostrophes and initials leave behind.
        words = {word for each in self._every.values() for word in each.frequent if len(word) > 1}
        return frozenset(words - self.known(words))

    @cached_property
    def alarms(self) -> frozenset[str]:
        """Words that call for a closer look at a sentence."""
        return self.foreign | self._language.screen.triggers

    def known(self, words: Iterable[str]) -> set[str]:
        """Without spaces there are no words to count, but the characters tell as much."""
        if not self.is_spaced:
            return set(self.characters.intersection(words))
        get = self._entries.get
        return {
            word
            for word in words
            if get(word, 0) & _NO_NAME or word in self.frequent  # l'
        }

    def is_familiar(self, words: list[str], is_first: bool) -> bool:
        """Whether enough of the words are known. Less is asked once a text is under way."""
        if len(self.telling.intersection(words)) > 2 * is_first:
            return True
        known = len(self._entries.keys() & words) if self._is_default else 0
        return known > 6 or (known * 2 > len(words) and (known > 3 or not is_first))


class Detector:
    def __init__(self, languages: Mapping[str, Language], others: Iterable[str]) -> None:
        """`others` are frequent words of languages without a lexicon, if an overlay lists any."""
        self.languages = languages
        self.default = languages["en"]
        self._others = frozenset(map(fold, others))
        self.vocabularies: dict[Language, Vocabulary] = {}
        self._by_script: dict[str, list[Language]] = defaultdict(list)
        for language in languages.values():
            is_default = language is self.default
            self.vocabularies[language] = Vocabulary(language, self.vocabularies, is_default)
            self._by_script[language.lexicon.grammar.script].append(language)
        self._scripts = {name: regex.compile(rf"\p{{Script={name}}}") for name in self._by_script}

    def detect(
        self, text: str, words: list[str], previous: Language | None, is_term: bool = False
    ) -> tuple[Language, ...]:
        """The lexicons to filter with: none, if the text is in a language that we lack.

        `previous` is the language so far. A term, such as "kimono" in a field or a table,
        is no sign of another language unless it is a strong one.
        """
        likely = previous or self.default
        own = self.vocabularies[likely]
        is_alone = own.foreign.isdisjoint(words) and "".join(words).isascii()
        if is_alone and own.is_familiar(words, not previous):
            return (likely,)
        # Words quoted from the image say nothing about the language of the description.
        text = _NOT_LANGUAGE.sub(" ", text)
        unquoted = _QUOTED.sub(" ", text)
        if len(_LETTERS.findall(unquoted)) > 1 and not unquoted.rstrip().endswith(":"):
            text = unquoted
        found = []
        for rank, (script, _) in enumerate(self._script_weights(text).most_common()):
            language = None
            if script:
                known, common = self._words(script, text)
                language, is_sure = self._by_words(known, common, text, previous)
                if language and not is_sure and not rank:
                    language = self._by_identifier(known, common, text, previous, is_term)
            if language:
                found.append(language)
            elif not rank:
                return ()
        return tuple(found) or (likely,)

    def _script_weights(self, text: str) -> Counter[str]:
        """Letters by script. Those of scripts without a lexicon count under ""."""
        if text.isascii():
            return Counter({"Latin": 1} if _LETTERS.search(text) else {})
        weights: Counter[str] = Counter()
        for letter, count in Counter(_LETTERS.findall(text)).items():
            script = next((name for name, own in self._scripts.items() if own.match(letter)), "")
            script = script or "Han" * bool(_KANA.match(letter))
            weights[script] += count * (3 if _DENSE.match(letter) else 1)
        return weights

    def _words(self, script: str, text: str) -> tuple[_Known, set[str]]:
        """The words that each lexicon of the script knows, and all words but the names."""
        candidates, folded = self._by_script[script], fold(text).replace("'s", "")
        units = words_of(folded) if candidates[0].lexicon.grammar.spaces else folded
        words = {each for each in units if each[0].isalpha()}
        names = set(words_of(fold(" ".join(_NAME.findall(text)))))
        return {each: self.vocabularies[each].known(words) for each in candidates}, words - names

    def _by_words(
        self, known: _Known, words: set[str], text: str, previous: Language | None
    ) -> tuple[Language | None, bool]:
        """The lexicon that knows the text best, and whether that settles its language."""
        votes = {
            each: 2 * len(own) + len(own & self.vocabularies[each].frequent) + (each is previous)
            for each, own in known.items()
        }
        if not next(iter(known)).lexicon.grammar.spaces:
            for each in votes:
                votes[each] += self._fit(each, text)
        best, *others = sorted(votes, key=lambda each: (-votes[each], each is not self.default))
        grammar, unknown = best.lexicon.grammar, words - known[best]
        has_foreign_letters = sum(map(text.count, grammar.foreign_letters)) * 25 > len(text)
        if has_foreign_letters or len(unknown & self._others) > max(len(known[best]), 1):
            return None, True
        if not grammar.spaces:
            return best, bool(others) and votes[best] > votes[others[0]]
        telling = sum(len(word) > 2 for word in known[best])
        english = known.get(self.default, set())
        if previous and words <= english >= known[best] and english > known.get(previous, english):
            return self.default, True  # a reply in any language can fall back into English
        if previous and telling and not unknown and not known.get(previous):
            return best, True  # "Black", after a name that looked Italian
        if best is not (previous or self.default):
            return best, telling >= max(3, 5 * len(unknown))  # it may be a close relative
        if best is not self.default and len(english) >= len(known[best]) > 0:
            return best, False
        if previous and (not unknown or (len(words) == 1 and text.isascii())):
            return best, True
        is_mostly_known = telling > len(unknown) or (
            telling > 2 and len(known[best]) > len(unknown)
        )
        return best, known[best] == words or (telling > 1 and is_mostly_known)

    def _fit(self, language: Language, text: str) -> int:
        """Between Chinese and Japanese, which share most of their characters."""
        fit, kana = 0, len(_KANA.findall(text))
        # A language that has kana goes only so far without any.
        if "の" in self.vocabularies[language].characters:
            fit = 6 * kana if kana else -2 * max(0, len(_DENSE.findall(text)) - 5)
        # One of them has the longer words: 日本人男性.
        return fit - 2 * len(language.tokenizer.read(text[:_SAMPLE]))

    def _by_identifier(
        self, known: _Known, words: set[str], text: str, previous: Language | None, is_term: bool
    ) -> Language | None:
        scores = likelihoods(text)
        foreign = max(score for code, score in scores.items() if code not in self.languages)

        def evidence(language: Language) -> float:
            prior = _LIKELY * ((language is self.default) + (language is previous))
            own = prior + _KNOWN_WORD * len(known[language])
            if language.code not in scores:  # an overlay's, which can only go by its words
                return own - 2 * _ANY_LEXICON
            unknown = min(len(words - known[language]), _MOST_UNKNOWN)
            return own + _UNKNOWN_WORD * unknown + scores[language.code] - foreign

        best, doubt = max(known, key=evidence), _ANY_LEXICON + _TERM * is_term
        if evidence(best) + doubt > 0:
            return best
        # A text seldom changes into a language that we lack.
        goes_on = previous in known and previous and evidence(previous) + doubt + _GOES_ON > 0
        return previous if goes_on else None
