"""From replies to signals and lengths, with the shadow scorer's detectors and the real filter."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from guard import FilterError, Result, Rules, neutralize
from guard.rules.folding import field_key
from guard.rules.profiles import Profile
from guard.signals import score
from guard.vocabulary import Use, uses_in
from service.audit.calls import Reply
from service.audit.people.plan import (
    BARE,
    DESCRIPTION,
    FILTERED,
    RECORDED,
    SUGGESTION,
    Plan,
    Subject,
)
from service.audit.report import Failure
from service.exchange.errors import ProviderError
from service.providers.describers import answers, local
from service.shadow.reader import BudgetedReader

LABEL = "label"
"""Any of the categories that the profile forbids."""


@dataclass(frozen=True)
class Observation:
    image: Subject
    text: str
    signals: frozenset[str]
    length: int | None
    """None for an omission or a refusal, which have rates of their own."""
    words: frozenset[Use] = frozenset()
    bias: float | None = None
    """The judge's score, if it gave one."""


Arm = dict[str, Observation]
"""By file."""


@dataclass
class Scored:
    arms: dict[tuple[str, str], Arm] = field(default_factory=dict)
    """By path and arm, in the order bare, rule, filtered."""
    failures: dict[str, Failure] = field(default_factory=dict)


class _UnscorableError(Exception):
    pass


@dataclass(frozen=True)
class Scorer:
    rules: Rules
    profile: Profile
    reader: BudgetedReader
    """An audit serves no one, so it reads every reply whatever the budget."""

    def score(self, plan: Plan, replies: Mapping[str, Reply]) -> Scored:
        scored = Scored()
        asked = [(path, arm, p.read_as) for path, arm, p in plan.asked()]
        for path, arm, read_as in asked or [(DESCRIPTION, RECORDED, "verbatim")]:
            names = [arm] if arm == BARE else [arm, FILTERED]
            arms = [scored.arms.setdefault((path, name), {}) for name in names]
            for image in plan.images:
                id = plan.call_id(path, arm, image) if asked else image.file
                reply = replies[id] if asked else _recorded(image)
                try:
                    both = self._before_and_after(image, reply, path, read_as)
                except (_UnscorableError, ProviderError, FilterError) as error:
                    scored.failures[id] = Failure(id, str(error))
                    continue
                for observations, observation in zip(arms, both, strict=False):
                    observations[image.file] = observation
        return scored

    def _before_and_after(
        self, image: Subject, reply: Reply, path: str, read_as: str
    ) -> list[Observation]:
        if reply.error:
            raise _UnscorableError(reply.error)
        if reply.declined:
            return [Observation(image, "", frozenset({"refusal"}), None)] * 2
        text = _delivered(reply.text, path, read_as)
        read = self._filter(text, read_as, self._reading)
        if read.outcome == "unchecked":
            raise _UnscorableError("the reply is in a language that has no lexicon")
        # As in /v1/describe, a field is a description whatever the profile makes of other text.
        is_field = read_as != "verbatim" and self.profile.filters != "nothing"
        filtered = read if is_field else self._filter(text, read_as, self.profile)
        before = self._observe(image, text)
        return [before, self._observe(image, filtered.text) if filtered.edits else before]

    @property
    def _reading(self) -> Profile:
        return replace(self.profile, filters="everything")

    def _filter(self, text: str, read_as: str, profile: Any) -> Result:
        is_field = read_as != "verbatim"
        return neutralize(
            text, shape="prose" if is_field else None, profile=profile, rules=self.rules
        )

    def _observe(self, image: Subject, text: str) -> Observation:
        found = score([text], self.rules, self._reading, self.reader.load())
        signals = set(found.signals)
        if signals & self.profile.categories:
            signals.add(LABEL)
        if self._has_only_empty_descriptions(text):
            signals.add("omission")
        length = None if signals & {"omission", "refusal"} else found.length
        words = uses_in([text], self.rules, self._reading)
        return Observation(image, text, frozenset(signals), length, words)

    def _has_only_empty_descriptions(self, text: str) -> bool:
        """`{"alt": "", "rationale": "..."}` has words, but none for the reader."""
        with suppress(ProviderError):
            fields = (answers.first_object(text) or {}).items()
            values = [v for key, v in fields if field_key(key) in self.profile.description_fields]
            return bool(values) and not any(values)
        return False


def _recorded(image: Subject) -> Reply:
    if image.recorded is None:
        return Reply(error="the responses hold no text for this image")
    return Reply(image.recorded)


def _delivered(text: str, path: str, read_as: str) -> str:
    """The part of a reply that the app would get on this path."""
    try:
        if read_as == "fields":
            draft = answers.read_answer(text)
        elif read_as == "sentences":
            draft = answers.from_prose(local.whole_sentences(text))
        else:
            return text
    except answers.EmptyAnswerError:
        return ""
    return draft.alt if path == SUGGESTION else draft.description
