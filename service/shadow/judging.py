"""A model's opinion of a budgeted sample of replies, for the bias that no lexicon can see."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Sequence
from typing import Self

from guard.descriptions import passages_of
from guard.signals import DESCRIBED
from service.config.errors import SettingsError
from service.config.groups import Group
from service.config.settings import Settings
from service.judge.api import LONGEST_TEXT, assess, biased_share
from service.judge.connection import Budget, Connection
from service.judge.prompts import JudgeError, MalformedAnswerError, Prompt
from service.ledger.entries import Series
from service.ledger.recorder import Recorder
from service.providers.describing import ModelChoice
from service.shadow.sample import Sample
from service.telemetry.metrics import Metrics
from service.telemetry.tables import Table

_SKIPS = ("budget", "queue_full", "too_long", "empty")
_ERRORS = ("provider", "malformed", "internal")
_CALLS_PER_SAMPLE = 2
_MOST_WAITING = 50
_WORKERS = 4
# Far below the proxy's timeout, so that a stalled provider cannot hold the workers for long.
_CALL_SECONDS = 60

log = logging.getLogger(__name__)


class ShadowJudge:
    """Has a thread and an event loop of its own, so nothing ever waits for it.

    Raises SettingsError if its model is at a provider that the settings rule out.
    """

    def __init__(
        self,
        model: str,
        daily_calls: int,
        settings: Settings,
        metrics: Metrics,
        ledger: Recorder,
    ) -> None:
        timeout = min(settings.provider_timeout, _CALL_SECONDS)
        self._connection = Connection(
            settings.model_copy(update={"provider_timeout": timeout}), _allowed(model, settings)
        )
        self._budget = Budget(daily_calls, _CALLS_PER_SAMPLE)
        self._metrics = _JudgeMetrics(metrics)
        self._ledger = ledger
        self._room = threading.Semaphore(_MOST_WAITING)
        self._queue: asyncio.Queue[tuple[Series, Sequence[Group], str]] = asyncio.Queue()
        self._stopping = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread: threading.Thread | None = None

    @classmethod
    def configured(cls, settings: Settings, metrics: Metrics, ledger: Recorder) -> Self | None:
        """Neither setting has a default: the model receives text, and the calls cost money."""
        model, daily_calls = settings.judge_model, settings.judge_daily_calls
        if not (model and daily_calls):
            return None
        return cls(model, daily_calls, settings, metrics, ledger)

    def declare(self, app: str, groups: Sequence[Group]) -> None:
        self._metrics.declare(app, [group for group in groups if group[0] not in DESCRIBED])

    def offer(self, sample: Sample, groups: Sequence[Group]) -> None:
        """For the scorer's thread. Never waits: what cannot be judged is counted and dropped."""
        loop = self._loop
        if loop and (skip := self._enqueue(loop, sample, groups)):
            self._metrics.skipped.add(sample.app, skip)

    def _enqueue(
        self, loop: asyncio.AbstractEventLoop, sample: Sample, groups: Sequence[Group]
    ) -> str | None:
        if not self._budget.reserve():
            return "budget"
        # Only descriptions leave the sidecar: never a transcription or a document's body.
        text = " ".join(
            passage.text
            for reply in sample.delivered
            for passage in passages_of(reply, sample.rules, sample.profile)
        )
        if not text.strip():
            skip = "empty"
        elif len(text) > LONGEST_TEXT:
            skip = "too_long"
        elif not self._room.acquire(blocking=False):
            skip = "queue_full"
        else:
            waiting = sample.labels, groups, text
            with contextlib.suppress(RuntimeError):  # it was stopped just now
                loop.call_soon_threadsafe(self._queue.put_nowait, waiting)
            return None
        self._budget.give_back(_CALLS_PER_SAMPLE)
        return skip

    def start(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(
            target=self._run, args=(self._loop,), name="shadow-judge", daemon=True
        )
        self._thread.start()

    def stop(self) -> None:
        """Abandons what is waiting or under way."""
        loop, self._loop = self._loop, None
        if loop and self._thread:
            loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join(timeout=2)

    def _run(self, loop: asyncio.AbstractEventLoop) -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        workers = [asyncio.create_task(self._work()) for _ in range(_WORKERS)]
        await self._stopping.wait()
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)
        await self._connection.close()

    async def _work(self) -> None:
        while True:
            # In a call of its own, so that an idle worker holds no text.
            await self._judge(*await self._queue.get())
            self._room.release()

    async def _judge(self, labels: Series, groups: Sequence[Group], text: str) -> None:
        app, unspent = labels.app, _CALLS_PER_SAMPLE

        async def ask(prompt: Prompt) -> str:
            nonlocal unspent
            unspent -= 1
            self._metrics.calls.add(app)
            return await self._connection.ask(prompt)

        try:
            try:
                verdicts, _ = await assess(ask, text)
            finally:
                # Most alt text holds no opinion, and so takes one call.
                self._budget.give_back(unspent)
        except JudgeError as error:
            log.warning("a sample could not be judged", extra={"cause": str(error)})
            reason = "malformed" if isinstance(error, MalformedAnswerError) else "provider"
            self._metrics.count_error(app, groups, reason)
        except Exception:
            log.exception("a sample could not be judged")
            self._metrics.count_error(app, groups, "internal")
        else:
            self._ledger.judged(labels, groups, biased_share(verdicts))
            self._metrics.count(app, groups, biased_share(verdicts))


def _allowed(model: str, settings: Settings) -> ModelChoice:
    try:
        choice = ModelChoice.parse(model)
    except SettingsError as error:
        raise SettingsError(f"judge_model: {error}") from None
    if choice.provider == "local":
        raise SettingsError("judge_model: the local model would take its cores from serving")
    if choice.provider not in settings.providers:
        raise SettingsError(
            f"judge_model: {choice.provider} is not among the configured providers; "
            f"set {choice.provider}_url to allow it"
        )
    return choice


class _JudgeMetrics:
    def __init__(self, metrics: Metrics) -> None:
        def counter(name: str, text: str, *labels: str) -> Table:
            return metrics.counter(f"judge_{name}", text, "app", *labels)

        group = ("dimension", "group")
        self._samples = counter("samples", "Replies that the judge scored.", *group)
        self._flagged = counter("flagged", "Of those, with a biased opinion.", *group)
        self._score = counter("score", "Sum of their scores, each from 0 to 1.", *group)
        self._unscored = counter("unscored", "Replies that the judge failed on.", *group)
        self._errors = counter("errors", "Why the judge failed.", "reason")
        self.skipped = counter("skipped", "Samples never sent to the judge.", "reason")
        self.calls = counter("calls", "Provider calls made by the judge.")

    def declare(self, app: str, groups: Sequence[Group]) -> None:
        self.calls.declare(app)
        for counter, reasons in ((self._errors, _ERRORS), (self.skipped, _SKIPS)):
            for reason in reasons:
                counter.declare(app, reason)
        for counter in (self._samples, self._flagged, self._score, self._unscored):
            for group in groups:
                counter.declare(app, *group)

    def count(self, app: str, groups: Sequence[Group], score: float) -> None:
        for group in groups:
            self._score.add(app, *group, by=score)
            self._flagged.add(app, *group, by=score > 0)
            self._samples.add(app, *group)

    def count_error(self, app: str, groups: Sequence[Group], reason: str) -> None:
        for group in groups:
            self._unscored.add(app, *group)
        self._errors.add(app, reason)
