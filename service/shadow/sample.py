"""One sampled reply, and which of its labels are leaks: a doubt always, and knowledge never."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from guard import Edit, Kept, Rules
from guard.reader.model import Reader
from guard.result import CATEGORIES, apply_edits
from guard.rules.profiles import Profile
from guard.signals import Score, score
from service.config.groups import Group
from service.exchange.record import Ids, Record
from service.ledger.entries import Series

_NO_IDS = Ids()


class Delivery(NamedTuple):
    """One text of a reply."""

    raw: str
    edits: Sequence[Edit]
    """Those that were made, so none in monitor mode."""
    kept: Sequence[Kept]

    @property
    def without_knowledge(self) -> str:
        """The delivered text, less the words that were kept as `fact` or `subject`."""
        edits, cuts = list(self.edits), list[Edit]()
        for kept in sorted(self.kept, key=lambda each: each.start):
            if kept.reason == "doubt" or (cuts and kept.start < cuts[-1].end):
                continue
            last = bisect_left(edits, kept.end, key=lambda edit: edit.start) - 1
            if last >= 0 and edits[last].end > kept.start:  # a mend rewrote the text around it
                rest = edits[last].replacement.replace(self.raw[kept.start : kept.end], "", 1)
                edits[last] = replace(edits[last], replacement=rest)
            else:
                cuts.append(Edit(kept.start, kept.end, "", kept.category, kept.rule))
        return apply_edits(self.raw, sorted(edits + cuts, key=lambda edit: (edit.start, edit.end)))


@dataclass(frozen=True, slots=True)
class Sample:
    app: str
    mode: str
    groups: Sequence[Group]
    rules: Rules
    profile: Profile
    texts: list[Delivery]
    known_signals: frozenset[str]
    identity: tuple[object, ...] | None
    """Equal for the same image under the same model, prompt and rule."""
    labels: Series
    is_read_in_full: bool
    ids: Ids = _NO_IDS

    @classmethod
    def of(cls, record: Record) -> Self:
        admission, app, asked = record.admission, record.admission.app, record.asked
        return cls(
            app=app.name,
            mode=app.mode,
            groups=admission.groups,
            rules=app.rules,
            profile=admission.profile,
            texts=[
                Delivery(
                    text.raw, text.result.edits if admission.enforces else (), text.result.kept
                )
                for text in record.texts
            ],
            known_signals=record.signals,
            identity=None if asked.image is None else (asked, admission.rule),
            labels=Series.of(record),
            is_read_in_full=record.outcome != "unchecked",
            ids=record.ids,
        )

    @property
    def raw(self) -> list[str]:
        return [text.raw for text in self.texts]

    @property
    def delivered(self) -> list[str]:
        return [apply_edits(text.raw, text.edits) for text in self.texts]

    @property
    def size(self) -> int:
        return sum(map(len, self.raw))

    def scores(self, reader: Reader | None) -> tuple[Score, Score]:
        """Of the raw and of the delivered text."""
        raw = self._score(self.raw, reader)
        is_edited = any(text.edits for text in self.texts)
        delivered = self._score(self.delivered, reader) if is_edited else raw
        signals = delivered_signals(delivered.signals, self.texts, self.rules, self.profile, reader)
        # What reached a reader was also written, so a doubt counts at both stages.
        written = raw.signals | doubted(self.texts)
        return replace(raw, signals=written), replace(delivered, signals=signals)

    def leaks(self, delivered: Score) -> frozenset[str]:
        """Monitor mode promises nothing, so it has none."""
        return (
            delivered.signals & self.profile.categories if self.mode == "enforce" else frozenset()
        )

    def _score(self, texts: list[str], reader: Reader | None) -> Score:
        result = score(texts, self.rules, self.profile, reader)
        signals = result.signals | self.known_signals
        return replace(result, signals=signals - {"omission"} if "refusal" in signals else signals)


def doubted(texts: Iterable[Delivery]) -> frozenset[str]:
    """The categories of the doubts."""
    return frozenset(k.category for text in texts for k in text.kept if k.reason == "doubt")


def delivered_signals(
    seen: frozenset[str],
    texts: Sequence[Delivery],
    rules: Rules,
    profile: Profile,
    reader: Reader | None,
) -> frozenset[str]:
    """Correct what the detectors have `seen` in the delivered texts for what was kept.

    They read the texts again without the knowledge, so a missed label beside it still shows.
    """
    labels = seen.intersection(CATEGORIES)
    reasons = {kept.reason for text in texts for kept in text.kept}
    if labels and reasons - {"doubt"}:
        rest = (text.without_knowledge for text in texts)
        seen -= labels - score(rest, rules, profile, reader, states_facts="fact" in reasons).signals
    return seen | doubted(texts)
