"""A sentence being mended, and the check that each mend must pass."""

from collections.abc import Callable, Iterable, Mapping

from guard.find.scene import Scene
from guard.grammar.tree import Phrase
from guard.rules import classes as c
from guard.rules.folding import key_of
from guard.text.sentence import Cause, Token

# What a reader would miss, if it went with a label.
_CONTENT = (
    c.THING | c.CREATURE | c.FEATURE | c.OPAQUE | c.NAME | c.CONDITION | c.CARRIER | c.VERB
    | c.PAINT | c.PARTICIPLE | c.TEXTURE | c.TRADE
)  # fmt: skip
_EMPTY = (
    c.PICTURE | c.SHADE | c.ORIGIN | c.FUNCTION | c.SUGGESTS | c.SKIN | c.HEDGE | c.GENERIC
    | c.INCLUDING
)  # fmt: skip
_NO_WORD = c.DELIMITER | c.AND
_WITH_LABEL = _EMPTY | c.ADJECTIVE | c.OF_SKIN | c.TAIL | c.QUALIFIER


class UnsafeError(Exception):
    """This mend would leave the sentence false or broken, so the next must be tried."""


class Draft:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.family = scene.family
        self.s = scene.s
        self.tokens = scene.s.tokens
        self._cause: Cause | None = None
        self._spent: set[int] = set()
        self._undo: dict[int, tuple[str | None, Cause | None, str, int]] = {}

    def attempt(self, mend: Callable[[], object], cause: Cause, label: Phrase) -> bool:
        """Make a mend, and take it back unless it passes the check."""
        self._cause, self._undo = cause, {}
        # A verb in a label means that the sentence was misread.
        k = self.family.k
        self._spent = {
            at for at in range(label.start, label.end) if not k[at] & c.VERB or k[at] & _WITH_LABEL
        }
        try:
            mend()
            self.reword_all(self.family.reinflect())
            self._check()
        except UnsafeError:
            for at, before in self._undo.items():
                token = self.tokens[at]
                token.text, token.cause, token.key, token.classes = before
            return False
        return True

    def spend(self, phrase: Phrase) -> None:
        """Let these words go, whatever they are."""
        self._spent.update(range(phrase.start, phrase.end))

    def _check(self) -> None:
        """Nothing else that a reader would miss has gone, and no gap joins what cannot meet."""
        k = self.family.k
        gone = [k[at] for at in self._undo if not self.has(at)]
        if sum(bool(each & c.OPEN) - bool(each & c.CLOSE) for each in gone):
            raise UnsafeError
        if self.scene.context.columns and self._loses_cell(gone):
            raise UnsafeError
        for at in self._undo:
            if self.has(at):
                continue
            is_content = (k[at] & _CONTENT and not k[at] & _EMPTY) or self.family.is_unknown(at)
            if is_content and at not in self._spent:
                raise UnsafeError
            left, right = self.before(at), self.after(at)
            if self.classes(right) & c.END and self._ends_on_copula(left):
                raise UnsafeError
            if self.classes(right) & c.DELIMITER and self._strands_count(left):
                raise UnsafeError
            is_new = not self.family.is_broken(k[left], k[left + 1])
            if is_new and self.family.is_broken(self.classes(left), self.classes(right)):
                raise UnsafeError

    def _ends_on_copula(self, last: int) -> bool:
        """As in "he is, however"."""
        if self.family.HEAD_LAST:
            return False
        at = last
        while self.classes(at) & (c.ADVERB | c.HEDGE | c.COMMA) and not self.classes(at) & c.BE:
            at = self.before(at)
        return bool(self.classes(at) & (c.BE | c.HAVE) and self.classes(at + 1) & c.COMMA)

    def _strands_count(self, last: int) -> bool:
        """As in "two of whom are white and one", where the first label could not go."""
        joiner = self.before(last)
        is_count = self.classes(last) & c.NUMBER and self.classes(joiner) & c.AND
        label = self.before(joiner)
        return bool(is_count and self.classes(label) & c.LABEL and not self.has(last + 1))

    def _loses_cell(self, gone: list[int]) -> bool:
        """A table's row may go whole, or else must keep its columns."""
        is_row = not self.union(0, len(self.tokens)) & c.WORD
        return not is_row and any(each & c.PIPE for each in gone)

    def has(self, at: int) -> bool:
        return self.tokens[at].text != ""

    def classes(self, at: int) -> int:
        is_reworded = 0 <= at < len(self.tokens) and self.tokens[at].text
        return self.tokens[at].classes if is_reworded else self.family.k[at]

    def left(self, start: int, end: int) -> list[int]:
        """The tokens in a stretch that are still there."""
        return [at for at in range(start, end) if self.tokens[at].text != ""]

    def union(self, start: int, end: int) -> int:
        classes = 0
        for at in self.left(start, end):
            classes |= self.classes(at)
        return classes

    def stands(self, phrase: Phrase) -> bool:
        for at in range(phrase.start, phrase.end):
            if self.tokens[at].text != "" and not self.classes(at) & _NO_WORD:
                return True
        return False

    def standing(self, phrases: Iterable[Phrase]) -> list[Phrase]:
        return [phrase for phrase in phrases if self.stands(phrase)]

    def before(self, at: int) -> int:
        at -= 1
        while at >= 0 and not self.has(at):
            at -= 1
        return at

    def after(self, at: int) -> int:
        """The first token that is left from `at` on."""
        while at < len(self.tokens) and not self.has(at):
            at += 1
        return at

    def remove(self, start: int, end: int) -> None:
        for at in self.left(start, end):
            self._change(at).text = ""
            self.tokens[at].cause = self._cause

    def reword(self, at: int, text: str) -> None:
        """The new word takes a capital only where the sentence gives every word one."""
        s, token = self.s, self._change(at)
        text = text.upper() if s.is_upper else text.title() if s.is_title and len(s) > 3 else text
        token.text, token.cause, token.key = text, token.cause or self._cause, key_of(text)
        last = token.key.rpartition(" ")[2]
        token.classes = s.lexicon.classify(s.lexicon.headword(last)) | c.WORD

    def reword_all(self, changes: Mapping[int, str] | None) -> None:
        if changes is None:
            raise UnsafeError
        for at, text in changes.items():
            self.reword(at, text)

    def _change(self, at: int) -> Token:
        token = self.tokens[at]
        self._undo.setdefault(at, (token.text, token.cause, token.key, token.classes))
        return token

    def finish(self) -> None:
        """Restore capitals and the forms of articles next to every change."""
        s = self.s
        left: Token | None = None
        lost: Token | None = None
        for token in self.tokens:
            if token.text == "":
                lost = lost or token
                continue
            if not (lost or token.text or (left and left.text)):
                left = token
                continue
            changed = lost or (token if token.text else None)
            if changed and token.classes & c.WORD and not token.classes & c.OPAQUE:
                opens = left is None or left.classes & (c.STOP | c.COLON | c.PIPE)
                if opens and s.text[changed.start].isupper():
                    _respell(token, _capitalised(s.spelling(token)), s.spelling(token), changed)
            if (
                left
                and token.classes & c.WORD
                and (changed := changed or (left if left.text else None))
            ) and (form := self.family.by_sound(left, token)):
                old = s.spelling(left)
                form = (
                    form.upper() if s.is_upper else _capitalised(form) if old[0].isupper() else form
                )
                _respell(left, form.replace("'", "’") if "’" in s.text else form, old, changed)
            left, lost = token, None


def _capitalised(word: str) -> str:
    # iPhone and eBay keep their spelling.
    return word if word[1:2].isupper() else word[:1].upper() + word[1:]


def _respell(token: Token, text: str, old: str, because: Token) -> None:
    if text != old:
        token.text, token.cause, token.key = text, token.cause or because.cause, key_of(text)
