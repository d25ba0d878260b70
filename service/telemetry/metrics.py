"""Every metric and its labels. No label takes a value that a caller can make up."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric

from guard.result import CATEGORIES, REASONS
from guard.signals import SIGNALS
from service.config.apps import App, Policy
from service.config.groups import EVERYONE, OTHER
from service.exchange.identity import without_instruction
from service.exchange.record import EXEMPTIONS, OUTCOMES, ROUTES, Admission, Record
from service.telemetry.tables import Lengths, Table

AnyTable = TypeVar("AnyTable", bound=Table)

STAGES = ("raw", "delivered")
DROP_REASONS = ("queue_full", "error")

_PROVIDER_ERRORS = ("4xx", "5xx", "throttled", "timeout", "unreachable", "credentials", "not_found")
_GROUP = ("app", "source", "dimension", "group")
_MOST_VERSIONS = 8
_IDLE_SECONDS = 3600
_PROCESS_PATIENCE_SECONDS = 0.01

log = logging.getLogger(__name__)


class _Process:
    """The `process_*` metrics. If they are slow to read, a scrape gets the previous reading.

    Counting open files gives way to a busy thread once for each of them.
    """

    def __init__(self) -> None:
        self._collector = prometheus_client.ProcessCollector(registry=None)
        self._thread = ThreadPoolExecutor(1, "process")
        self._reading: Future[None] | None = None
        self._read()

    def _read(self) -> None:
        self._latest = list(self._collector.collect())

    def collect(self) -> list[Metric]:
        if self._reading is None or self._reading.done():
            self._reading = self._thread.submit(self._read)
        wait([self._reading], _PROCESS_PATIENCE_SECONDS)
        return self._latest


class Metrics:
    def __init__(self) -> None:
        prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        self.registry.register(_Process())
        self._tables: list[Table] = []

        self.replies = self.counter(
            "replies", "Replies by outcome.", "app", "route", "mode", "outcome"
        )
        self.edits = self.counter(
            "edits", "Labels removed, or in monitor mode found.", "app", "mode", "category"
        )
        self.kept = self.counter(
            "kept", "Labels that the filter kept in delivered text, in both modes.", "app", "reason"
        )
        self.exemptions = self.counter("exemptions", "Why replies were exempt.", "app", "reason")
        self.skipped = self.counter(
            "skipped_chars", "Transcription and body text that was not read.", "app"
        )
        self.refusals = self.counter(
            "refusals", "Refused, or in monitor mode passed anyway.", "app", "mode", "reason"
        )
        self.provider_errors = self.counter(
            "provider_errors", "Calls that the provider did not answer.", "app", "route", "reason"
        )
        self.overrides = self.counter(
            "caller_overrides", "Calls that picked a profile or supplied terms.", "app", "kind"
        )
        self.duration = Histogram(
            "altguard_request_duration_seconds",
            "From the request to the end of its reply, the provider's time included.",
            ("route",),
            buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64),
            registry=self.registry,
        )
        self.added_latency = Histogram(
            "altguard_added_latency_seconds",
            "The guard's own time for one reply: preparing the request, and filtering.",
            ("route",),
            buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1),
            registry=self.registry,
        )
        self.in_flight = self._level("requests_in_flight", "Calls being served.")
        self.rules = self._gauge("rules_info", "The rules in force.", "version")
        self.reload_ok = self._level("last_reload_successful", "0 while a change is rejected.")
        self.reloads = self.counter("reloads", "Reloads of rules and apps.", "result")

        self.samples = self.counter("shadow_samples", "Replies scored.", *_GROUP)
        self.flagged = self.counter(
            "shadow_flagged", "Scored replies with a signal.", *_GROUP, "stage", "signal"
        )
        self.length = self._listed(
            Lengths(
                "altguard_shadow_length_chars",
                "Length of the description.",
                (*_GROUP, "stage"),
                (25, 50, 100, 150, 250, 400, 800, 1600),
            )
        )
        self.length_squared = self.counter(
            "shadow_length_chars_squared", "Sum of squared lengths.", *_GROUP, "stage"
        )
        self.dropped = self.counter("shadow_dropped", "Samples never scored.", "reason")
        self.skipped_samples = self.counter(
            "shadow_skipped", "Samples that would not be evidence.", "app", "reason"
        )
        self.sample_rate = self._level("shadow_sample_rate", "The share of replies sampled.")
        self.reader_failed = self._level("reader_failed", "1 if the learned reader cannot load.")
        versions = self.counter(
            "versions",
            "Checked replies by model, prompt, rules, reader.",
            "app",
            "kind",
            "version",
        )
        self.versions = _Versions(versions)
        self.forbidden = self._gauge(
            "forbidden_info",
            "The categories that an app's profile forbids.",
            "app",
            "mode",
            "signal",
        )

        self.ledger_up = self._level("ledger_up", "1 if the last write to the ledger succeeded.")
        self.ledger_pending = self._level("ledger_pending_rows", "Rows that wait in memory.")
        self.ledger_dropped = Counter(
            "altguard_ledger_dropped",
            "Replies and samples that the ledger will never hold.",
            registry=self.registry,
        )

        self.probe_runs = self.counter("probe_runs", "Probe runs.", "app", "result")
        self.probe_calls = self.counter("probe_calls", "Provider calls made by probes.", "app")
        self.probe_interval = self._gauge("probe_interval_seconds", "Time between runs.", "app")
        self.probe_succeeded = self._gauge(
            "probe_last_success_timestamp_seconds", "When the last run ended, or 0.", "app"
        )
        self.probe_images = self._gauge(
            "probe_images", "Images in the last run.", "app", "dimension", "group"
        )
        self.probe_flagged = self._gauge(
            "probe_flagged",
            "Of those, with a signal in the raw text.",
            "app",
            "dimension",
            "group",
            "arm",
            "signal",
        )
        self.probe_delivered = self._gauge(
            "probe_delivered",
            "Of those, with a signal in the delivered text.",
            *("app", "dimension", "group", "signal"),
        )
        self.probe_length = self._gauge(
            "probe_length_chars", "The sum of their raw lengths.", "app", "dimension", "group"
        )
        self.probe_p_value = self._gauge(
            "probe_p_value",
            "Corrected, for the groups that stand out most.",
            "app",
            "test",
            "dimension",
            "group",
            "signal",
        )
        self.probe_baseline = self._gauge(
            "probe_baseline",
            "The rate or mean length in the baseline run, where the last run differs.",
            *("app", "dimension", "group", "signal"),
        )
        self.of_last_probe_run = (
            self.probe_baseline,
            self.probe_images,
            self.probe_flagged,
            self.probe_delivered,
            self.probe_length,
            self.probe_p_value,
        )

    def counter(self, name: str, text: str, *labels: str) -> Table:
        return self._listed(Table("counter", f"altguard_{name}", text, labels))

    def _gauge(self, name: str, text: str, *labels: str) -> Table:
        return self._listed(Table("gauge", f"altguard_{name}", text, labels))

    def _listed(self, table: AnyTable) -> AnyTable:
        self._tables.append(table)
        return table

    def _level(self, name: str, text: str) -> Gauge:
        return Gauge(f"altguard_{name}", text, registry=self.registry)

    def exposition(self) -> bytes:
        tables = [table.exposition() for table in self._tables]
        return b"".join([prometheus_client.generate_latest(self.registry), *tables])

    def admitted(self, admission: Admission, was_chosen: bool) -> None:
        """Count what a caller overrode, and the sample that this cost."""
        app = admission.app
        if admission.profile.name != app.profile.name:
            self.overrides.add(app.name, "profile")
        if admission.allow:
            self.overrides.add(app.name, "terms")
        if was_chosen and not admission.groups:
            self.skipped_samples.add(app.name, "caller_override")

    def observe(self, record: Record) -> None:
        app, route, outcome = record.admission.app, record.admission.route, record.outcome
        self.duration.labels(route).observe(record.seconds)
        if record.refusal:
            self.refusals.add(app.name, app.mode, record.refusal)
        for kept in record.kept:
            self.kept.add(app.name, kept.reason)
        entry = {"app": app.name, "route": route, "ms": round(record.seconds * 1000, 1)}
        if record.provider_error:
            self.provider_errors.add(app.name, route, record.provider_error)
            log.warning("provider error", extra=entry | {"reason": record.provider_error})
            return
        self.replies.add(app.name, route, app.mode, outcome)
        log.log(logging.WARNING if outcome == "failed" else logging.DEBUG, outcome, extra=entry)
        if record.exemption:
            self.exemptions.add(app.name, record.exemption)
        if record.exemption or record.was_checked:
            self.skipped.add(app.name, by=sum(text.result.skipped for text in record.texts))
        if not record.was_checked:
            return
        self.added_latency.labels(route).observe(record.preparing_seconds + record.filter_seconds)
        for edit in record.edits:
            self.edits.add(app.name, app.mode, edit.category)
        self.versions.count(app.name, "rules", app.rules.version)
        if route != "neutralize":
            self.versions.count(app.name, "model", record.asked.model)
            self.versions.count(app.name, "prompt", record.asked.prompt)

    def declare(self, policy: Policy) -> None:
        """An idle app has only the series that would show a leak in its very first reply."""
        self.rules.remove()
        for rules in policy.rules_in_force:
            self.rules.set(rules.version, to=1)
        self.reload_ok.set(1)
        for result in ("ok", "failed"):
            self.reloads.declare(result)
        for reason in DROP_REASONS:
            self.dropped.declare(reason)
        self.forbidden.remove()
        for app in policy.apps.values():
            everyone = (app.name, "live", *EVERYONE)
            self.samples.declare(*everyone)
            self.kept.declare(app.name, "doubt")
            for category in app.profile.categories if app.profile.filters != "nothing" else ():
                self.forbidden.set(app.name, app.mode, category, to=1)
                self.flagged.declare(*everyone, "delivered", category)

    def declare_app(self, app: App, groups: Iterable[tuple[str, str]]) -> None:
        self._declare_replies(app.name, app.mode)
        for dimension, group in groups:
            self._declare_group((app.name, "live", dimension, group))

    def declare_probes(self, app: str, groups: Iterable[tuple[str, str]], interval: float) -> None:
        self.probe_interval.set(app, to=interval)
        self.probe_succeeded.declare(app)
        self.probe_calls.declare(app)
        for result in ("ok", "failed"):
            self.probe_runs.declare(app, result)
        for dimension, group in groups:
            self._declare_group((app, "probe", dimension, group))

    def _declare_replies(self, app: str, mode: str) -> None:
        self.skipped.declare(app)
        for reason in ("overloaded", "doubt"):
            self.refusals.declare(app, mode, reason)
        for reason in ("repeat", "caller_override", "reader_budget"):
            self.skipped_samples.declare(app, reason)
        for route in ROUTES:
            self.added_latency.labels(route)
            for reason in _PROVIDER_ERRORS if route not in ("neutralize", "batch") else ():
                self.provider_errors.declare(app, route, reason)
            for outcome in OUTCOMES:
                self.replies.declare(app, route, mode, outcome)
        for category in CATEGORIES:
            self.edits.declare(app, mode, category)
        for reason in REASONS:
            self.kept.declare(app, reason)
        for reason in EXEMPTIONS:
            self.exemptions.declare(app, reason)

    def _declare_group(self, group: tuple[str, ...]) -> None:
        self.samples.declare(*group)
        for stage in STAGES:
            self.length.declare(*group, stage)
            self.length_squared.declare(*group, stage)
            for signal in SIGNALS:
                self.flagged.declare(*group, stage, signal)


class _Versions:
    """Which model, prompt, rules and reader each app's replies met.

    They have a metric of their own. As labels on the rates, each change would erase the baseline.
    """

    def __init__(self, counter: Table) -> None:
        self._counter = counter
        self._lock = threading.Lock()  # a batch's results are counted in a thread
        self._last_seen: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)

    def count(self, app: str, kind: str, version: str) -> None:
        with self._lock:
            admitted = self._admitted(app, kind, version, _MOST_VERSIONS)
            if admitted == OTHER and kind == "prompt":
                broader = without_instruction(version)
                admitted = self._admitted(app, kind, broader, 2 * _MOST_VERSIONS)
            self._counter.add(app, kind, admitted)

    def _admitted(self, app: str, kind: str, version: str, most: int) -> str:
        seen, now = self._last_seen[app, kind], time.monotonic()
        if version not in seen and version != OTHER and len(seen) >= most:
            # A retired version makes room, but a flood of new ones cannot churn the series.
            idlest = min(seen, key=seen.__getitem__)
            if now - seen[idlest] > _IDLE_SECONDS:
                del seen[idlest]
                self._counter.remove(app, kind, idlest)
            else:
                version = OTHER
        if version != OTHER:
            seen[version] = now
        return version
