"""The descriptions in a reply, without the data or markup around them."""

from dataclasses import dataclass

from guard.editor import Editor
from guard.find.context import Context
from guard.languages.language import Language
from guard.revise import Dropped, Revision
from guard.rules.folding import fold, words_of
from guard.rules.profiles import Profile
from guard.ruleset import Rules, detector_of
from guard.shapes.payloads import Payloads
from guard.shapes.prose import read_prose
from guard.shapes.scan import Scan
from guard.text.source import Source


@dataclass(frozen=True, slots=True)
class Passage:
    """One sentence or value that the filter would read."""

    text: str
    language: Language
    key_classes: int
    """Those of its key. Zero for prose and for fields that are listed as descriptions."""


class _Collector(Editor):
    def __init__(self, rules: Rules, profile: Profile) -> None:
        super().__init__(detector_of(rules), profile, None, ())
        self.passages: list[Passage] = []

    def for_trial(self) -> Editor:
        return Editor(self._detector, self.profile, None, ())

    def pass_plain(self, source: Source, context: Context) -> bool:
        return False

    def revise(self, text: str, context: Context) -> Revision | Dropped:
        self._languages_of(text, words_of(fold(text)), context)
        self.passages.append(Passage(text, self.language, context.field_classes))
        return Revision()


def passages_of(reply: str, rules: Rules, profile: Profile) -> list[Passage]:
    collector = _Collector(rules, profile)
    text = Payloads().hide(reply, is_last=True)
    next(read_prose(Scan(Source(text, closed=True), collector, read_prose)), None)
    return collector.passages
