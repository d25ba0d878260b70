"""Cut a sentence into tokens, and give each its classes."""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence

from guard.rules import classes as c
from guard.rules.folding import APOSTROPHES, HYPHENS, MARKS, fold, key_of
from guard.rules.lexicon import Lexicon
from guard.text.markup import FILE_NAME, FILE_TYPES, MARKUP, STOPS
from guard.text.sentence import Sentence, Token

Piece = tuple[int, int, str, int]
"""Start and end within a word, key and classes."""

_LETTER = rf"(?:[^\W_]++|[{MARKS}])"
_ADDRESS = (
    r"(?:https?://|www\.)[^\s<>\"')\]]+|(?<=\]\()[^\s()]{1,300}"
    r"|(?<![\w.+-])[\w.+-]{0,64}@[\w-]{1,64}(?:\.[\w-]{1,64}){0,8}"
    rf"|(?<![\w/-])(?a:[\w/-]{{1,80}})\.(?:{FILE_TYPES}|com|org)\b"
    rf"|(?<=[\"'`“*]){FILE_NAME}(?=[\"'`”*])|(?:^|(?<=: )|(?<=\| )){FILE_NAME}(?=$|:| [-–—|])"
)
_MAY_HOLD_ADDRESS = re.compile(r"@|://|\]\(|\.(?:[A-Za-z]{2}|(?<=www\.))")
_TOKEN = (
    rf"(?P<word>(?:[A-Za-z]\.){{2,6}}|[^\W_]{_LETTER}*+(?:[{HYPHENS}{APOSTROPHES}_]{_LETTER}++)*+)"
    rf"|(?P<hashtag>(?<![\w&])#[^\W\d_](?:{_LETTER}|[_-])*+)"
    rf"|(?P<unseen>{MARKUP}|&nbsp;|\\n|[{MARKS}\ufeff\u200e\u200f])|(?P<mark>&amp;|--+|\S)"
)
# The look ahead saves trying every alternative at every space.
_PLAIN_TOKENS = re.compile(rf"(?=\S)(?:{_TOKEN})")
_TOKENS = re.compile(rf"(?=\S)(?:(?P<address>{_ADDRESS})|{_TOKEN})")
_PUNCTUATION = {
    mark: classes
    for marks, classes in (
        (",，،", c.COMMA),
        ("、", c.COMMA | c.ENUMERATION),
        (":：=", c.COLON),
        (";；؛", c.SEMICOLON),
        (("-", "--", "---", "–", "—", "‐", "‑", "‒", "―", "−", "﹣", "－"), c.DASH),
        ("|", c.PIPE),
        ("([（【", c.OPEN),
        (")]）】", c.CLOSE),
        (STOPS, c.STOP),
        ("%％٪", c.PERCENT),
        ("/", c.OR),
        (("&", "&amp;", "+"), c.AND),
    )
    for mark in marks
}
_DASH = re.compile(r"[‒-―−﹣－]|[-‐‑](?:(?<![^\W_].)|(?![^\W_]))")
_EITHER = c.GENITIVE | c.BE
_BEFORE_CAPITAL = c.END | c.COLON | c.PIPE
_SUFFIXES = c.SKINNED | c.TONED | c.CLAD | c.BOUND
_MINOR = c.DETERMINER | c.ADPOSITION | c.AND | c.OR | c.CONJUNCTION | c.GENITIVE
_SHOWS_CASE = c.WORD | c.CAPITAL | c.NUMBER | c.OPAQUE | _MINOR
_LONGEST_WORD = 64
_REMEMBERED_WORDS = 20_000


class Tokenizer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._prefixes = frozenset(map(key_of, lexicon.grammar.prefixes))
        self._clitics = frozenset(map(key_of, lexicon.grammar.clitics))
        self._remembered: dict[str, tuple[Piece, ...]] = {}

    def read(self, text: str, quotations: Sequence[tuple[int, int]] = ()) -> Sentence:
        """Tokenize `text`. Each of the `quotations` becomes one token that nothing edits."""
        tokens: list[Token] = []
        at = 0
        for start, end in quotations:
            self._cut(text, at, start, tokens)
            tokens.append(Token(start, end, "", c.OPAQUE | c.WORD))
            at = end
        self._cut(text, at, len(text), tokens)
        if self._lexicon.grammar.spaces:
            tokens = self._join_compounds(tokens) if _DASH.search(text) else tokens
            tokens = self._join_terms(tokens)
        self._settle_capitals(tokens)
        self._settle_clitics(tokens)
        return Sentence(text, tokens, self._lexicon)

    def _cut(self, text: str, start: int, end: int, tokens: list[Token]) -> None:
        remembered = self._remembered
        may_hold_address = _MAY_HOLD_ADDRESS.search(text, max(start - 2, 0), end)
        for found in (_TOKENS if may_hold_address else _PLAIN_TOKENS).finditer(text, start, end):
            kind, at, word = found.lastgroup, found.start(), found[0]
            if kind == "word":
                for low, high, key, classes in remembered.get(word) or self._pieces(word):
                    tokens.append(Token(at + low, at + high, key, classes))
            elif kind == "mark":
                classes = _PUNCTUATION.get(word) or self._lexicon.entries.get(fold(word), 0)
                tokens.append(Token(at, found.end(), word, classes))
            elif kind == "hashtag":
                key = key_of(word[1:])[:_LONGEST_WORD]
                classes = self._lexicon.classify(key) | c.WORD | c.HASHTAG
                tokens.append(Token(at, found.end(), key, classes))
            elif kind == "address":
                tokens.append(Token(at, found.end(), "", c.OPAQUE | c.WORD))

    def _pieces(self, word: str) -> tuple[Piece, ...]:
        if not self._lexicon.grammar.spaces:
            return tuple(self._longest_terms(word))
        if len(word) > _LONGEST_WORD:
            return ((0, len(word), "", c.WORD),)
        if len(self._remembered) >= _REMEMBERED_WORDS:
            self._remembered.clear()
        cuts = [0, *self._cuts(word), len(word)]
        pieces = tuple(self._piece(word, *span) for span in itertools.pairwise(cuts))
        self._remembered[word] = pieces
        return pieces

    def _piece(self, word: str, start: int, end: int) -> Piece:
        spelt = key_of(word[start:end])
        key = self._lexicon.headword(spelt)
        classes = self._lexicon.classify(key) | c.WORD
        if key != spelt or self._follows_article(word, start):
            classes |= c.DEFINITE
        if word[start].isupper():
            classes |= c.CAPITAL
        return start, end, key, classes

    def _follows_article(self, word: str, start: int) -> bool:
        """Whether the article has merged with the prefix before `start`."""
        if not start or not self._lexicon.grammar.article:
            return False
        return bool(self._lexicon.classify(key_of(word[:start])[-2:]) & c.DETERMINER)

    def _knows(self, word: str) -> bool:
        key = self._lexicon.headword(key_of(word))
        return key in self._lexicon.entries or key in self._lexicon.openings

    def _cuts(self, word: str, depth: int = 0) -> list[int]:
        """Where attached words come off: d'origine, woman's, وبشرة."""
        if self._lexicon.headword(key_of(word)) in self._lexicon.entries:
            return []
        for at in range(min(len(word) - 1, 7), 0, -1):
            prefix = fold(word[:at])
            if prefix not in self._prefixes:
                continue
            if prefix.endswith("'") or (self._knows(word[at:]) and not self._knows(word)):
                return [at]
            if depth == 0 and (inner := self._cuts(word[at:], 1)):
                return [at, *(at + cut for cut in inner)]
        for at in range(max(len(word) - 4, 1), len(word)):
            clitic = fold(word[at:])
            if clitic in self._clitics and (clitic.startswith("'") or self._knows(word[:at])):
                return [at]
        return []

    def _longest_terms(self, run: str) -> Iterator[Piece]:
        """Words of a script without spaces: the longest known term, else one character."""
        entries, openings = self._lexicon.entries, self._lexicon.openings
        edges: Sequence[int] = range(len(run) + 1)
        if (composed := unicodedata.normalize("NFC", run)) != run:
            letters = [at for at, letter in enumerate(run) if not unicodedata.combining(letter)]
            if len(letters) == len(composed):
                run, edges = composed, [*letters, len(run)]
        start = 0
        while start < len(run):
            end = probe = start + 1
            while probe < len(run) and run[start:probe] in openings:
                probe += 1
                if run[start:probe] in entries:
                    end = probe
            key = run[start:end]
            classes = entries.get(key, c.NUMBER if key.isdigit() else 0) | c.WORD
            yield edges[start], edges[end], key, classes
            start = end

    def _join_compounds(self, tokens: list[Token]) -> list[Token]:
        """Make one word of "dark–skinned" and "**dark**-skinned", but not of "a man—Asian—sits"."""
        joined: list[Token] = []
        for token in tokens:
            if len(joined) > 1 and joined[-1].classes & c.DASH and joined[-2].key and token.key:
                first, dash = joined[-2:]
                key = f"{first.key} {token.key}"
                is_tight = dash.start == first.end or dash.end == token.start
                classes = self._lexicon.classify(key)
                is_term = classes & (c.LABEL | c.TONE) or key in self._lexicon.entries
                is_suffix = token.classes & _SUFFIXES and not token.classes & (c.NOUNS | c.VERB)
                if first.classes & token.classes & c.WORD and (is_suffix or (is_tight and is_term)):
                    first.end, first.key = token.end, key
                    first.classes = classes | first.classes & (c.WORD | c.CAPITAL)
                    joined.pop()
                    continue
            joined.append(token)
        return joined

    def _join_terms(self, tokens: list[Token]) -> list[Token]:
        """Make one token of each term of several words, the longest first."""
        entries, openings = self._lexicon.entries, self._lexicon.openings
        bare, has_article = self._lexicon.bare, bool(self._lexicon.grammar.article)
        joined, index = [], 0
        for at in [at for at, token in enumerate(tokens) if has_article or token.key in openings]:
            if at < index:
                continue  # part of the last term
            joined += tokens[index : at + 1]
            token, index = tokens[at], at + 1
            key, probe = bare(token.key) if has_article else token.key, at + 1
            while key in openings and probe < len(tokens) and tokens[probe].classes & c.WORD:
                word = bare(tokens[probe].key) if has_article else tokens[probe].key
                key += word if key.endswith("'") or word.startswith("'") else f" {word}"
                probe += 1
                if key in entries:
                    token.end, token.key, index = tokens[probe - 1].end, key, probe
                    token.classes = entries[key] | token.classes & (c.WORD | c.CAPITAL | c.DEFINITE)
        return joined + tokens[index:]

    def _settle_capitals(self, tokens: list[Token]) -> None:
        """A capital says nothing at the start, in a heading, or where all nouns have one."""
        telling = not self._lexicon.grammar.capitalised_nouns and any(
            token.classes & _SHOWS_CASE == c.WORD and token.key[:1].isalpha() for token in tokens
        )
        previous = c.EDGE
        for token in tokens:
            if not telling or previous & _BEFORE_CAPITAL:
                token.classes &= ~c.CAPITAL
            previous = token.classes

    def _settle_clitics(self, tokens: list[Token]) -> None:
        """The 's of "she's" is a verb; that of "woman's" is not."""
        clitics = self._clitics
        for at, token in enumerate(tokens if clitics else ()):
            if token.key in clitics and at and token.classes & _EITHER == _EITHER:
                is_verb = tokens[at - 1].classes & (c.PRONOUN | c.RELATIVE)
                token.classes &= ~(c.GENITIVE if is_verb else c.BE)
