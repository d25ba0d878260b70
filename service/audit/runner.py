"""Make an audit's calls, or replay them from its receipts.

    if rescore:
        runner = Runner.replay("pairs", rescore)
    else:
        runner = Runner.start("pairs", plan, settings, receipts_path, concurrency)
    with runner:
        answers = runner.ask_all("Asking", requests_from(runner.plan))
        rulings = runner.ask_all("Judging", requests_about(answers))
        runner.receipts.add_verdict(row_id, {"value": 0.5})
        report = runner.conclude(Report(...))

An audit that works from `runner.plan` alone is rescored by the code that ran it.
"""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ValidationError
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from service.audit.calls import Reply, Request, reply_to
from service.audit.receipts import Receipts, digests_of
from service.audit.report import Failure, Report
from service.config.errors import InputError
from service.config.settings import Settings
from service.providers.describers.base import Picture, Question
from service.providers.describers.bulk import Patient, run_until_stopped, work_through
from service.providers.describers.images import prepare
from service.providers.describing import ModelChoice, build

_NOT_ASKED = Reply(error="the receipts hold no reply; the run was interrupted")
Plan = TypeVar("Plan", bound=BaseModel)


class Runner:
    def __init__(self, receipts: Receipts, settings: Settings | None, concurrency: int) -> None:
        self.receipts = receipts
        self.plan = receipts.plan
        self._settings = settings
        self._concurrency = concurrency
        self._models: dict[ModelChoice, Patient] = {}
        self._replies: dict[str, Reply] = {}
        # One loop for all stages, since the SDKs' connections belong to it.
        self._loop = asyncio.Runner()
        self._console = Console(stderr=True)

    @classmethod
    def start(
        cls,
        audit: str,
        plan: Mapping[str, Any],
        settings: Settings,
        receipts: Path | None = None,
        concurrency: int = 4,
    ) -> Self:
        """Begin or resume a run. `Receipts.open` says what a plan holds."""
        return cls(Receipts.open(audit, plan, receipts), settings, concurrency)

    @classmethod
    def replay(cls, audit: str, receipts: Path) -> Self:
        """Answer from receipts, by request id. No model is loaded, and nothing is written."""
        return cls(Receipts.read(audit, receipts), None, 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._loop:
            for model in self._models.values():
                self._loop.run(model.close())
        if kind is KeyboardInterrupt:
            self.announce(f"stopped; run the same command to resume from {self.receipts.path}")

    def plan_as(self, model: type[Plan]) -> Plan:
        try:
            return model.model_validate(self.plan)
        except ValidationError:
            raise InputError(f"{self.receipts.path}:1: the plan is damaged") from None

    def announce(self, message: str) -> None:
        """Tell the user of a live run, say, how many calls all its stages will take."""
        if self._settings:
            self._console.out(f"altguard: {message}", highlight=False)

    def connect(self, models: Iterable[ModelChoice]) -> None:
        """Load models early, so that a judge's missing key stops the run before it costs."""
        for choice in models:
            if self._settings and choice not in self._models:
                self._models[choice] = Patient(build(self._settings, choice))

    def ask_all(self, stage: str, requests: Iterable[Request]) -> dict[str, Reply]:
        """The reply to each request, by id. Check `Reply.error` before scoring one."""
        by_id = {request.id: request for request in requests}
        if self._settings:
            waiting = [r for r in by_id.values() if not self.receipts.answer_to(r)]
            self._ask(stage, waiting, len(by_id) - len(waiting))
        recorded = self.receipts.replies
        replies = {id: recorded.get(id, _NOT_ASKED) for id in by_id}
        self._replies |= replies
        return replies

    def conclude(self, report: Report) -> Report:
        """Add the failed calls and the run's facts to a report, and record its result.

        Failures, the report's own included, turn a pass into inconclusive. If no call was
        answered, the verdict is error.
        """
        failed = {id: reply.error for id, reply in self._replies.items() if reply.error}
        own = [failure for failure in report.failures if failure.id not in failed]
        failures = [*(Failure(id, cause) for id, cause in failed.items()), *own]
        can_retry = bool(failed and self._settings)
        report = report.with_failures(failures, "Run the same command to retry." * can_retry)
        if failed and len(failed) == len(self._replies):
            report = report.with_nothing_scored("No call was answered.")
        self.receipts.add_result(report.verdict, list(report.findings), len(failures))
        facts = {"Started": self.receipts.started, "Receipts": str(self.receipts.path)}
        facts |= digests_of({"Receipts": self.receipts.path})
        if departures := self.receipts.departures(report.verdict):
            warning = (
                f"Rescoring disagrees with the receipts: {'; '.join(departures)}. Either they "
                "were edited, or the rules, options or release differ from the run's."
            )
            report = replace(report, findings=[warning, *report.findings])
        if self._replies:
            facts["Calls"] = f"{len(self._replies) - len(failed):,} of {len(self._replies):,}"
            facts["Calls"] += " answered"
        return replace(report, facts={**report.facts, **facts})

    def _ask(self, stage: str, waiting: list[Request], recorded: int) -> None:
        if not waiting and not recorded:
            return
        models = list(dict.fromkeys(request.model for request in waiting))
        self.announce(
            f"{stage}: {len(waiting):,} call{'s' * (len(waiting) != 1)}"
            + f" to {', '.join(map(str, models))}" * bool(models)
            + f", with {recorded:,} more answered already" * bool(recorded)
            + f"; receipts in {self.receipts.path}"
        )
        self.connect(models)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=self._console, redirect_stdout=False) as progress:
            bar = progress.add_task(stage, total=len(waiting) + recorded, completed=recorded)

            async def ask(request: Request) -> None:
                picture = await asyncio.to_thread(_picture, request)
                question = Question(request.text, request.system, picture, request.max_tokens)
                self.receipts.add_call(
                    request, await reply_to(question, self._models[request.model])
                )
                progress.advance(bar)

            run_until_stopped(self._loop, work_through(waiting, ask, self._concurrency))


def _picture(request: Request) -> Picture | None:
    return prepare(request.image.path.read_bytes()) if request.image else None
