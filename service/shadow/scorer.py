"""The queue of sampled replies, and the thread that scores them."""

import logging
import random
import threading
import time
from collections import deque

from guard.signals import Score
from service.config.groups import EVERYONE, Group, Groups
from service.exchange.record import Record
from service.ledger.entries import sums_of
from service.ledger.recorder import Recorder
from service.shadow.judging import ShadowJudge
from service.shadow.reader import FAILED, BudgetedReader
from service.shadow.sample import Sample
from service.telemetry.metrics import STAGES, Metrics

_MOST_SAMPLES = 2_000
_MOST_CHARS = 8_000_000
_STOP_SECONDS = 2
_GENERATION_SIZE = 100_000
# An image is remembered for at least the week that the longest alert window covers.
_GENERATION_SECONDS = 7 * 24 * 3600

log = logging.getLogger(__name__)


class _Repeats:
    """A repeated image is not new evidence. Only fingerprints are remembered, in memory."""

    def __init__(self) -> None:
        self._older: set[int] = set()
        self._newer: set[int] = set()
        self._since = time.monotonic()

    def is_new(self, *identity: object) -> bool:
        key, now = hash(identity), time.monotonic()
        if len(self._newer) >= _GENERATION_SIZE or now - self._since > _GENERATION_SECONDS:
            self._older, self._newer, self._since = self._newer, set(), now
        if key in self._newer or key in self._older:
            return False
        self._newer.add(key)
        return True


def _log_flagged(sample: Sample, raw: Score, delivered: Score) -> None:
    """Enough for the app to find its own reply, with no word of it and no group."""
    leaks = sample.leaks(delivered)
    entry = {
        "app": sample.app,
        "rules": sample.rules.version,
        "raw": sorted(raw.signals),
        "delivered": sorted(delivered.signals),
        "leaks": sorted(leaks),
    }
    ids = {name: value for name, value in sample.ids._asdict().items() if value}
    log.log(logging.WARNING if leaks else logging.INFO, "flagged sample", extra=entry | ids)


class ShadowScorer:
    def __init__(
        self,
        metrics: Metrics,
        ledger: Recorder,
        groups: Groups,
        rate: float,
        reader: BudgetedReader,
        judge: ShadowJudge | None = None,
    ) -> None:
        self._metrics = metrics
        self._ledger = ledger
        self._groups = groups
        self._rate = rate
        self.reader = reader
        self._judge = judge
        self._queue: deque[Sample] = deque()
        self._repeats = _Repeats()
        self._chars = 0
        self._stop_by: float | None = None
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="shadow-scorer", daemon=True)
        ledger.name_reader(reader.version)

    def choose(self, group_header: str) -> list[Group]:
        """The groups that a call counts for. Decided before its reply can sway the choice.

        A named group always counts, but for itself only, so `all` stays a fair sample.
        """
        named = self._groups.parse(group_header) if group_header else []
        return [EVERYONE, *named] if random.random() < self._rate else named

    def observe(self, record: Record) -> bool:
        """False if the reply was to be scored, and never will be."""
        if record.was_checked:
            self._metrics.versions.count(record.admission.app.name, "reader", self.reader.version)
        # /v1/describe answers a refusal with an error, but whose images are refused must show.
        is_refusal = record.provider_error == "declined" and not record.exemption
        is_sampled = record.admission.groups and (record.was_checked or is_refusal)
        return not is_sampled or self.submit(Sample.of(record))

    def submit(self, sample: Sample) -> bool:
        """Never waits: a sample that does not fit is dropped and counted."""
        with self._changed:
            if len(self._queue) >= _MOST_SAMPLES or self._chars + sample.size > _MOST_CHARS:
                self._metrics.dropped.add("queue_full")
                return False
            self._queue.append(sample)
            self._chars += sample.size
            self._changed.notify()
        return True

    def start(self) -> None:
        if self._judge:
            self._judge.start()
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            # Well before the join gives up: a thread left inside the model can abort the exit.
            self._stop_by = time.monotonic() + _STOP_SECONDS
            self._changed.notify()
        self._thread.join(timeout=2 * _STOP_SECONDS)
        if self._judge:
            self._judge.stop()

    def _work(self) -> None:
        self.reader.load()
        self._metrics.reader_failed.set(self.reader.version == FAILED)
        self._ledger.name_reader(self.reader.version)
        while sample := self._next():
            try:
                self._record(sample)
            except Exception:
                log.exception("a sample could not be scored")
                self._metrics.dropped.add("error")

    def _next(self) -> Sample | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self._stop_by)
            if not self._queue or (self._stop_by and time.monotonic() > self._stop_by):
                return None
            self._chars -= self._queue[0].size
            return self._queue.popleft()

    def _record(self, sample: Sample) -> None:
        # It is left out of every count, so that each rate is of replies that all detectors read.
        if not self.reader.can_afford():
            self._metrics.skipped_samples.add(sample.app, "reader_budget")
            return
        groups = [
            group
            for group in sample.groups
            if not sample.identity or self._repeats.is_new(sample.app, group, sample.identity)
        ]
        if not groups:
            self._metrics.skipped_samples.add(sample.app, "repeat")
            return
        raw, delivered = self.scores(sample)
        described = raw.described if EVERYONE in groups else ()
        self.count(sample.app, "live", [*groups, *described], raw, delivered)
        sums = sums_of(raw.signals, raw.length, delivered.signals, delivered.length)
        self._ledger.sample(sample.labels, groups, sums)
        has_leaked = not delivered.signals.isdisjoint(sample.profile.categories)
        # Of a reply that was not read in full, nobody can say that it holds no label.
        if EVERYONE in groups and (has_leaked or sample.is_read_in_full):
            self._ledger.second_look(sample.labels, has_leaked=has_leaked)
        if raw.signals or delivered.signals:
            _log_flagged(sample, raw, delivered)
        if self._judge:
            self._judge.offer(sample, groups)

    def scores(self, sample: Sample) -> tuple[Score, Score]:
        with self.reader.charged() as reader:
            return sample.scores(reader)

    def count(self, app: str, source: str, groups: list[Group], *scores: Score) -> None:
        metrics = self._metrics
        for dimension, group in groups:
            labels = (app, source, dimension, group)
            for stage, result in zip(STAGES, scores, strict=True):
                metrics.length.observe(*labels, stage, length=result.length)
                metrics.length_squared.add(*labels, stage, by=result.length**2)
                for signal in result.signals:
                    metrics.flagged.add(*labels, stage, signal)
            metrics.samples.add(*labels)
