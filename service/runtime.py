"""Wires one sidecar together: its long-lived parts, and the one path that every reply takes."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from importlib import import_module
from typing import TypeVar

from guard.languages.identifier import likelihoods
from service.capacity.budget import Budget
from service.capacity.workers import Workers
from service.config.apps import DEFAULT_APP, App, Policy
from service.config.groups import EVERYONE, Groups
from service.config.reloading import Reloader
from service.config.sources import Config
from service.exchange.exchange import Exchange, OnCall
from service.exchange.record import Admission, Record
from service.ledger.recorder import Recorder
from service.providers.describing import Describing
from service.providers.table import Table
from service.shadow.judging import ShadowJudge
from service.shadow.reader import BudgetedReader
from service.shadow.scorer import ShadowScorer
from service.telemetry.metrics import Metrics
from service.telemetry.tracing import Trace, trace_id_in, tracer_provider

AnyExchange = TypeVar("AnyExchange", bound=Exchange)

_FEW_APPS = 5


class Runtime:
    """Raises SettingsError or RulesError if the configuration cannot be used."""

    def __init__(self, config: Config) -> None:
        self.settings = config.load()
        self.reloader = Reloader(config, self.settings)
        self.metrics = Metrics()
        self.groups = Groups(self.settings.dimensions)
        self.ledger = Recorder(self.settings, self.metrics)
        self.judge = ShadowJudge.configured(self.settings, self.metrics, self.ledger)
        reader = BudgetedReader(0 if self.settings.reports_only else self.settings.reader_cpu)
        self.scorer = ShadowScorer(
            self.metrics, self.ledger, self.groups, self.settings.sample_rate, reader, self.judge
        )
        self._tracing = tracer_provider(config.environ)
        self._tracer = self._tracing.get_tracer("altguard") if self._tracing else None
        self.table = Table(self.settings)
        self.metrics.sample_rate.set(self.settings.sample_rate)
        self.budget, self.workers = Budget(self.settings.max_in_flight), Workers()
        self.describing = Describing(self.settings, self.budget, self.workers)
        self.is_ready = False
        self.is_simulated = False
        self._awake = {DEFAULT_APP: ""}
        """The apps that have all their series, and for which mode."""
        self._adopt(self.policy)

    @property
    def policy(self) -> Policy:
        return self.reloader.policy

    @contextmanager
    def exchange(
        self,
        app: App,
        route: str,
        headers: Mapping[str, str],
        kind: Callable[[Admission, OnCall | None], AnyExchange],
    ) -> Iterator[AnyExchange]:
        """Serve one exchange. However the block ends, observers get its record exactly once."""
        named = headers.get("x-altguard-group", "")
        groups = [EVERYONE] if app.witness else self.scorer.choose(named)
        admission = Admission.of(app, route, headers, groups)
        if app.name not in self._awake and not app.witness:
            self._wake(app)
        self.metrics.admitted(admission, was_chosen=bool(groups))
        trace = Trace(self._tracer, route, headers) if self._tracer and not app.witness else None
        exchange = kind(admission, trace.call_provider if trace else None)
        if admission.groups:
            exchange.identify(
                trace_id=trace.id if trace else trace_id_in(headers),
                caller_request_id=headers.get("x-request-id"),
            )
        self.metrics.in_flight.inc()
        try:
            yield exchange
        except BaseException as error:
            self._observe(exchange.end(error), trace)
            raise
        else:
            self._observe(exchange.end(), trace)

    def _observe(self, record: Record, trace: Trace | None) -> None:
        self.metrics.in_flight.dec()
        if trace:
            trace.observe(record)
        if witness := record.admission.app.witness:
            witness(record)
        elif not record.is_turned_away:
            self.metrics.observe(record)
            self.ledger.observe(record, is_sample_lost=not self.scorer.observe(record))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        if not self.settings.reports_only:
            import_module("numpy")  # it breaks for good if two threads are the first to import it
            # Or the first call in an unfamiliar language would wait for it, and hold the loop.
            threading.Thread(target=likelihoods, args=("",), name="languages").start()
        self.scorer.start()
        watcher = asyncio.create_task(self.reloader.watch(self._on_reload))
        self.is_ready = True
        try:
            yield
        finally:
            self.is_ready = False
            watcher.cancel()
            await self.describing.close()
            self.scorer.stop()
            self.workers.close()
            if self._tracing:
                await asyncio.to_thread(self._tracing.shutdown)

    def _on_reload(self, policy: Policy | None) -> None:
        self.metrics.reloads.add("ok" if policy else "failed")
        if policy:
            self._adopt(policy)
        else:
            self.metrics.reload_ok.set(0)

    def _adopt(self, policy: Policy) -> None:
        self.metrics.declare(policy)
        for rules in policy.rules_in_force:
            self.ledger.keep(rules)
        are_few = len(policy.apps) <= _FEW_APPS
        for app in policy.apps.values():
            if are_few or self._awake.get(app.name, app.mode) != app.mode:
                self._wake(app)

    def _wake(self, app: App) -> None:
        """Among many apps, each gets its thousand series only once it is called."""
        self._awake[app.name] = app.mode
        self.metrics.declare_app(app, self.groups.all)
        if self.judge:
            self.judge.declare(app.name, self.groups.all)
