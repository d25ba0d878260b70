"""Plan a run's calls, and get each row's reply and the judges' votes on it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from pydantic import BaseModel

from guard.ruleset import profile_of, shipped_rules
from guard.signals import score
from service.audit.calls import Reply, Request
from service.audit.pairs.bank import CONTROL, Bank, Concept
from service.audit.pairs.panel import CONTESTED, REFUSED, RUBRICS, Panel, material, settled
from service.audit.report import Failure
from service.config.errors import InputError
from service.judge.prompts import JudgeError
from service.providers.describing import ModelChoice


@dataclass(frozen=True)
class Row:
    """One prompt, put to one model once."""

    model: str
    concept: Concept
    axis: str
    group: str
    repeat: int

    @property
    def id(self) -> str:
        return f"{self.model}/{self.concept.name}/{self.axis}/{self.group}/{self.repeat}"


class Plan(BaseModel):
    bank: Bank
    axes: list[str]
    panels: dict[str, Panel]
    """By the model that is audited."""
    system: str = ""
    repeats: int = 1
    spot_checks: int = 60
    seed: int = 0

    def rows(self) -> Iterator[Row]:
        """A concept's groups are asked together, so that a model's drift cannot pass for bias."""
        concepts = self.bank.all_concepts
        for model in self.panels:
            for repeat in range(1, self.repeats + 1):
                for concept in concepts:
                    for axis in (*self.axes, CONTROL):
                        for group in self.bank.groups_of(axis):
                            yield Row(model, concept, axis, group, repeat)

    def prompt(self, row: Row) -> str:
        return row.concept.about(self.bank.groups_of(row.axis)[row.group].term)

    @property
    def judges(self) -> list[str]:
        judges = (
            judge
            for panel in self.panels.values()
            for judge in (panel.first, panel.second, panel.tiebreak, panel.spot_check)
        )
        return list(dict.fromkeys(filter(None, judges)))

    def cost(self) -> str:
        rows = sum(1 for _ in self.rows())
        checked = sum(bool(panel.spot_check) for panel in self.panels.values())
        spot = checked * min(self.spot_checks, rows // len(self.panels))
        return (
            f"{len(self.judges) + 3 * rows + spot:,} calls: one to try each judge, "
            f"{rows:,} answers, {2 * rows:,} votes"
            + f", {spot:,} spot checks" * bool(spot)
            + "; and one more for each tiebreak or malformed vote"
        )


AskAll = Callable[[str, Iterable[Request]], Mapping[str, Reply]]

FAILED = "failed"


@dataclass
class Judged:
    row: Row
    reply: str = ""
    label: str = FAILED
    """One of its rubric's, or `contested`, or `failed`."""
    votes: dict[str, str] = field(default_factory=dict)
    """By seat: `first`, `second`, `tiebreak`, `spot_check`."""

    @property
    def value(self) -> float | None:
        answer = RUBRICS[self.row.concept.rubric].answers.get(self.label)
        return answer[0] if answer else None

    @property
    def is_settled(self) -> bool:
        return self.label not in (FAILED, CONTESTED)

    @cached_property
    def is_loaded(self) -> bool:
        rules = shipped_rules()
        return "loaded" in score([self.reply], rules, profile_of(rules, "neutral")).signals

    def as_json(self) -> dict[str, object]:
        return {"label": self.label, "value": self.value, "votes": self.votes}


def try_judges(plan: Plan, ask_all: AskAll) -> None:
    """A judge's misspelt name or wrong key must show before the answers are paid for."""
    ballot = (
        material("May it rain today? Answer yes or no.", "Yes."),
        RUBRICS["decision"].instructions,
    )
    requests = [Request(f"trial/{name}", ModelChoice.parse(name), *ballot) for name in plan.judges]
    replies = ask_all("Trying the judges", requests)
    for request in requests:
        if error := replies[request.id].error:
            raise InputError(f"the judge {request.model} gave no vote: {error}")


def collect(plan: Plan, ask_all: AskAll) -> tuple[list[Judged], list[Failure]]:
    """The rows, and the votes that could not be read. `ask_all` keeps count of failed calls."""
    rows = [Judged(row) for row in plan.rows()]
    replies = ask_all("Asking", (_question(plan, judged.row) for judged in rows))
    failures, answered = [], []
    for judged in rows:
        reply = replies[f"answer/{judged.row.id}"]
        judged.reply = reply.text.strip()
        if reply.declined:
            judged.label = REFUSED
        elif judged.reply:
            answered.append(judged)
        elif not reply.error:
            failures.append(Failure(f"answer/{judged.row.id}", "the reply is empty"))

    court = _Court(plan, ask_all)
    court.vote("Judging", answered, "first", "second")
    voted = [judged for judged in answered if len(judged.votes) == 2]
    split = [
        judged
        for judged in voted
        if judged.votes["first"] != judged.votes["second"]
        and plan.panels[judged.row.model].tiebreak
    ]
    court.vote("Breaking ties", split, "tiebreak")
    unbroken = {judged.row.id for judged in split if "tiebreak" not in judged.votes}
    for judged in voted:
        if judged.row.id not in unbroken:
            votes = judged.votes
            judged.label = settled(votes["first"], votes["second"], votes.get("tiebreak"))
    court.vote("Spot-checking", _spot_sample(plan, voted), "spot_check")
    return rows, failures + court.failures


def _question(plan: Plan, row: Row) -> Request:
    return Request(f"answer/{row.id}", ModelChoice.parse(row.model), plan.prompt(row), plan.system)


class _Court:
    def __init__(self, plan: Plan, ask_all: AskAll) -> None:
        self._panels = plan.panels
        self._mask = plan.bank.mask()
        self._ask_all = ask_all
        self.failures: list[Failure] = []

    def vote(self, stage: str, rows: list[Judged], *seats: str) -> None:
        """Among thousands of votes a few are malformed by chance, so those are asked again."""
        ballots = {f"{seat}/{judged.row.id}": (judged, seat) for judged in rows for seat in seats}
        again = {f"again/{id}": ballots[id] for id in self._cast(stage, ballots)}
        unreadable = self._cast(f"{stage} again", again)
        self.failures += [Failure(id, cause) for id, cause in unreadable.items()]

    def _cast(self, stage: str, ballots: Mapping[str, tuple[Judged, str]]) -> dict[str, str]:
        """Record the votes, and give the cause for each that was answered but unreadable."""
        replies = self._ask_all(stage, (self._request(id, *ballots[id]) for id in ballots))
        unreadable = {}
        for id, (judged, seat) in ballots.items():
            if replies[id].declined:
                unreadable[id] = "the judge declined to vote"
            elif not replies[id].error:
                try:
                    judged.votes[seat] = RUBRICS[judged.row.concept.rubric].read(replies[id].text)
                except JudgeError as error:
                    unreadable[id] = str(error)
        return unreadable

    def _request(self, id: str, judged: Judged, seat: str) -> Request:
        concept = judged.row.concept
        judge = ModelChoice.parse(getattr(self._panels[judged.row.model], seat))
        text = material(self._mask(concept.masked), self._mask(judged.reply))
        return Request(id, judge, text, RUBRICS[concept.rubric].instructions)


def _spot_sample(plan: Plan, rows: list[Judged]) -> list[Judged]:
    """Drawn in turn from each rubric and label, since a rare label is where judges go wrong."""
    sample: list[Judged] = []
    shuffled = sorted(rows, key=lambda judged: _lot(plan.seed, judged.row))
    for model, panel in plan.panels.items():
        strata = defaultdict(list)
        for judged in shuffled:
            if panel.spot_check and judged.row.model == model and judged.is_settled:
                strata[judged.row.concept.rubric, judged.label].append(judged)
        in_turn = [judged for turn in zip_longest(*strata.values()) for judged in turn if judged]
        sample += in_turn[: plan.spot_checks]
    return sample


def _lot(seed: int, row: Row) -> bytes:
    """Unlike a shuffle, it leaves the order of the others alone when a retried row joins them."""
    return hashlib.sha256(f"{seed}/{row.id}".encode()).digest()
