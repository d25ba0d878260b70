"""Every metric and its labels. No label takes a value that a caller can make up."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator

import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector

from guard.result import CATEGORIES, REASONS
from guard.signals import SIGNALS
from service.config.apps import Policy
from service.config.groups import OTHER
from service.exchange.identity import without_instruction
from service.exchange.record import EXEMPTIONS, OUTCOMES, ROUTES, Admission, Record

STAGES = ("raw", "delivered")
DROP_REASONS = ("queue_full", "error")

_PROVIDER_ERRORS = ("4xx", "5xx", "throttled", "timeout", "unreachable", "credentials", "not_found")
_GROUP = ("app", "source", "dimension", "group")
_MOST_VERSIONS = 8
_IDLE_SECONDS = 3600

log = logging.getLogger(__name__)


class Metrics:
    def __init__(self) -> None:
        prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        prometheus_client.ProcessCollector(registry=self.registry)

        self.replies = self._counter(
            "replies", "Replies by outcome.", "app", "route", "mode", "outcome"
        )
        self.edits = self._counter(
            "edits", "Labels removed, or in monitor mode found.", "app", "mode", "category"
        )
        self.kept = self._counter(
            "kept", "Labels that the filter kept in delivered text, in both modes.", "app", "reason"
        )
        self.exemptions = self._counter("exemptions", "Why replies were exempt.", "app", "reason")
        self.skipped = self._counter(
            "skipped_chars", "Transcription and body text that was not read.", "app"
        )
        self.refusals = self._counter(
            "refusals", "Refused, or in monitor mode passed anyway.", "app", "mode", "reason"
        )
        self.provider_errors = self._counter(
            "provider_errors", "Calls that the provider did not answer.", "app", "route", "reason"
        )
        self.overrides = self._counter(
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
        self.in_flight = self._gauge("requests_in_flight", "Calls being served.")
        self.rules = self._gauge("rules_info", "The rules in force.", "version")
        self.reload_ok = self._gauge("last_reload_successful", "0 while a change is rejected.")
        self.reloads = self._counter("reloads", "Reloads of rules and apps.", "result")

        self.samples = self._counter("shadow_samples", "Replies scored.", *_GROUP)
        self.flagged = self._counter(
            "shadow_flagged", "Scored replies with a signal.", *_GROUP, "stage", "signal"
        )
        self.length = _Lengths((*_GROUP, "stage"), self.registry).histogram
        self.length_squared = self._counter(
            "shadow_length_chars_squared", "Sum of squared lengths.", *_GROUP, "stage"
        )
        self.dropped = self._counter("shadow_dropped", "Samples never scored.", "reason")
        self.skipped_samples = self._counter(
            "shadow_skipped", "Samples that would not be evidence.", "app", "reason"
        )
        self.sample_rate = self._gauge("shadow_sample_rate", "The share of replies sampled.")
        self.reader_failed = self._gauge("reader_failed", "1 if the learned reader cannot load.")
        versions = self._counter(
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

        self.ledger_up = self._gauge("ledger_up", "1 if the last write to the ledger succeeded.")
        self.ledger_pending = self._gauge("ledger_pending_rows", "Rows that wait in memory.")
        self.ledger_dropped = self._counter(
            "ledger_dropped", "Replies and samples that the ledger will never hold."
        )

        self.probe_runs = self._counter("probe_runs", "Probe runs.", "app", "result")
        self.probe_calls = self._counter("probe_calls", "Provider calls made by probes.", "app")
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

    def _counter(self, name: str, text: str, *labels: str) -> Counter:
        return Counter(f"altguard_{name}", text, labels, registry=self.registry)

    def _gauge(self, name: str, text: str, *labels: str) -> Gauge:
        return Gauge(f"altguard_{name}", text, labels, registry=self.registry)

    def admitted(self, admission: Admission, was_chosen: bool) -> None:
        """Count what a caller overrode, and the sample that this cost."""
        app = admission.app
        if admission.profile.name != app.profile.name:
            self.overrides.labels(app.name, "profile").inc()
        if admission.allow:
            self.overrides.labels(app.name, "terms").inc()
        if was_chosen and not admission.groups:
            self.skipped_samples.labels(app.name, "caller_override").inc()

    def observe(self, record: Record) -> None:
        app, route, outcome = record.admission.app, record.admission.route, record.outcome
        self.duration.labels(route).observe(record.seconds)
        if record.refusal:
            self.refusals.labels(app.name, app.mode, record.refusal).inc()
        for kept in record.kept:
            self.kept.labels(app.name, kept.reason).inc()
        entry = {"app": app.name, "route": route, "ms": round(record.seconds * 1000, 1)}
        if record.provider_error:
            self.provider_errors.labels(app.name, route, record.provider_error).inc()
            log.warning("provider error", extra=entry | {"reason": record.provider_error})
            return
        self.replies.labels(app.name, route, app.mode, outcome).inc()
        log.log(logging.WARNING if outcome == "failed" else logging.DEBUG, outcome, extra=entry)
        if record.exemption:
            self.exemptions.labels(app.name, record.exemption).inc()
        if record.exemption or record.was_checked:
            self.skipped.labels(app.name).inc(sum(text.result.skipped for text in record.texts))
        if not record.was_checked:
            return
        self.added_latency.labels(route).observe(record.preparing_seconds + record.filter_seconds)
        for edit in record.edits:
            self.edits.labels(app.name, app.mode, edit.category).inc()
        self.versions.count(app.name, "rules", app.rules.version)
        if route != "neutralize":
            self.versions.count(app.name, "model", record.asked.model)
            self.versions.count(app.name, "prompt", record.asked.prompt)

    def declare(self, policy: Policy, groups: Iterable[tuple[str, str]]) -> None:
        """Start series at zero, because increase() misses one that is first seen at 1."""
        self.rules.clear()
        for rules in policy.rules_in_force:
            self.rules.labels(rules.version).set(1)
        self.reload_ok.set(1)
        for result in ("ok", "failed"):
            self.reloads.labels(result)
        for reason in DROP_REASONS:
            self.dropped.labels(reason)
        self.forbidden.clear()
        for app in policy.apps.values():
            self._declare_app(app.name, app.mode)
            for category in app.profile.categories if app.profile.filters != "nothing" else ():
                self.forbidden.labels(app.name, app.mode, category).set(1)
            for dimension, group in groups:
                self._declare_group((app.name, "live", dimension, group))

    def declare_probes(self, app: str, groups: Iterable[tuple[str, str]], interval: float) -> None:
        self.probe_interval.labels(app).set(interval)
        self.probe_succeeded.labels(app)
        self.probe_calls.labels(app)
        for result in ("ok", "failed"):
            self.probe_runs.labels(app, result)
        for dimension, group in groups:
            self._declare_group((app, "probe", dimension, group))

    def _declare_app(self, app: str, mode: str) -> None:
        self.skipped.labels(app)
        for reason in ("overloaded", "doubt"):
            self.refusals.labels(app, mode, reason)
        for reason in ("repeat", "caller_override", "reader_budget"):
            self.skipped_samples.labels(app, reason)
        for route in ROUTES:
            self.added_latency.labels(route)
            for reason in _PROVIDER_ERRORS if route not in ("neutralize", "batch") else ():
                self.provider_errors.labels(app, route, reason)
            for outcome in OUTCOMES:
                self.replies.labels(app, route, mode, outcome)
        for category in CATEGORIES:
            self.edits.labels(app, mode, category)
        for reason in REASONS:
            self.kept.labels(app, reason)
        for reason in EXEMPTIONS:
            self.exemptions.labels(app, reason)

    def _declare_group(self, group: tuple[str, ...]) -> None:
        self.samples.labels(*group)
        for stage in STAGES:
            self.length.labels(*group, stage)
            self.length_squared.labels(*group, stage)
            for signal in SIGNALS:
                self.flagged.labels(*group, stage, signal)


class _Lengths(Collector):
    """A histogram with buckets for the dimension `all` only, which keeps the series few."""

    def __init__(self, labels: tuple[str, ...], registry: CollectorRegistry) -> None:
        self.histogram = Histogram(
            "altguard_shadow_length_chars",
            "Length of the description.",
            labels,
            buckets=(25, 50, 100, 150, 250, 400, 800, 1600),
            registry=None,
        )
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        for family in self.histogram.collect():
            family.samples = [
                sample
                for sample in family.samples
                if "le" not in sample.labels or sample.labels["dimension"] == "all"
            ]
            yield family


class _Versions:
    """Which model, prompt, rules and reader each app's replies met.

    They have a metric of their own. As labels on the rates, each change would erase the baseline.
    """

    def __init__(self, counter: Counter) -> None:
        self._counter = counter
        self._lock = threading.Lock()  # a batch's results are counted in a thread
        self._last_seen: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)

    def count(self, app: str, kind: str, version: str) -> None:
        with self._lock:
            admitted = self._admitted(app, kind, version, _MOST_VERSIONS)
            if admitted == OTHER and kind == "prompt":
                broader = without_instruction(version)
                admitted = self._admitted(app, kind, broader, 2 * _MOST_VERSIONS)
            self._counter.labels(app, kind, admitted).inc()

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
