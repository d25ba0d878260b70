"""Run one app's probes when they are due and affordable, and export the verdicts."""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from starlette.types import ASGIApp

from guard.signals import SIGNALS
from guard.vocabulary import WORDING, uses_in
from service.config.apps import App
from service.config.errors import InputError, SettingsError
from service.config.groups import EVERYONE
from service.config.manifest import LabelledImage, UnknownGroupColumn
from service.config.settings import ProbeSettings
from service.ledger.entries import Series, sums_of
from service.probes.runs import (
    Observation,
    ProbeState,
    Reply,
    Words,
    baseline_level,
    judge,
    judge_wording,
    load_state,
    members,
    save_replies,
    save_state,
)
from service.probes.sender import Plan, send_probe
from service.runtime import Runtime
from service.shadow.sample import Sample
from service.telemetry.metrics import STAGES

_LOOK_SECONDS = 30.0
_RETRY_SECONDS = 3600
_CALLS_AT_ONCE = 2
# With more missing than this, the images that remain are no longer the set that was chosen.
_MOST_FAILED = 0.1

log = logging.getLogger(__name__)


class Prober:
    """Building one checks the operator's files, and raises SettingsError if they are wrong."""

    def __init__(self, runtime: Runtime, relay: ASGIApp, app: str, settings: ProbeSettings) -> None:
        if app not in runtime.policy.apps:
            raise SettingsError(f"probes.{app}: there is no such app")
        self._runtime, self._relay, self._app, self._settings = runtime, relay, app, settings
        self._metrics = runtime.metrics
        self._file = runtime.settings.data_folder / f"probes-{app}.json"
        self._replies_file = runtime.settings.data_folder / f"probe-replies-{app}.jsonl"
        self._state: ProbeState | None = None
        self._entered_at = 0
        self._labels: dict[str, Series] = {}
        """Of each image's latest reply."""
        self._problem = ""
        groups = {EVERYONE}
        # Such a manifest was once accepted, so it stops the probes and not the sidecar.
        with suppress(UnknownGroupColumn):
            plan = Plan.read(app, settings, runtime)
            groups.update(group for image in plan.images for group in image.groups)
        self._metrics.declare_probes(app, sorted(groups), settings.every_hours * 3600)

    async def watch(self) -> None:
        """Runs until cancelled. Whatever goes wrong here, serving goes on."""
        while True:
            try:
                await self._look()
                self._problem = ""
            except InputError as error:
                if str(error) != self._problem:
                    log.error("probes cannot run", extra={"app": self._app, "cause": str(error)})
                self._problem = str(error)
            except Exception:
                log.exception("probes failed", extra={"app": self._app})
            await asyncio.sleep(_LOOK_SECONDS)

    async def _look(self) -> None:
        plan = await asyncio.to_thread(Plan.read, self._app, self._settings, self._runtime)
        if self._state is None:
            self._state = await asyncio.to_thread(load_state, self._file)
            if self._state.baseline != self._settings.baseline:
                self._state.previous, self._state.baseline = {}, self._settings.baseline
                await asyncio.to_thread(save_state, self._file, self._state)
            self._warn_about(plan)
            await self._export(self._state)
        kept, settings = self._state, self._runtime.settings
        app = self._runtime.policy.apps.get(self._app)
        if app is None:
            raise SettingsError("the app is no longer in the configuration")
        setup = plan.fingerprint(
            app.rules.version, app.mode, app.profile.rule, settings.chosen_describer, settings.model
        )
        now, today = time.time(), datetime.now(UTC).date().isoformat()
        is_due = (
            setup != kept.succeeded or now - kept.succeeded_at >= plan.settings.every_hours * 3600
        )
        has_just_failed = kept.tried_at > kept.succeeded_at and now - kept.tried_at < _RETRY_SECONDS
        if not is_due or (has_just_failed and setup == kept.tried):
            return
        spent = kept.calls_today if kept.day == today else 0
        if spent + plan.calls > plan.settings.daily_calls:
            raise SettingsError("a run is due, but today's daily_calls are spent")
        # Charged in full and recorded first, so that a crash cannot spend it twice.
        kept.day, kept.calls_today, kept.tried_at, kept.tried = (
            today,
            spent + plan.calls,
            now,
            setup,
        )
        await asyncio.to_thread(save_state, self._file, kept)
        run, words, replies = await self._run(app, plan)
        self._metrics.probe_runs.add(self._app, "ok" if run else "failed")
        if not run:
            log.error("a probe run failed: too many calls gave no reply", extra={"app": self._app})
            return
        kept.advance(run, await asyncio.to_thread(judge_wording, run, words))
        kept.succeeded_at, kept.succeeded = time.time(), setup
        await asyncio.to_thread(save_state, self._file, kept)
        await self._export(kept)
        self._enter_in_ledger(run)
        facts = {"app": self._app, "images": len(run)}
        if plan.settings.keep_replies:
            await asyncio.to_thread(save_replies, self._replies_file, replies)
            facts["replies"] = str(self._replies_file)
        else:  # an earlier run's would pass for this one's
            await asyncio.to_thread(self._replies_file.unlink, missing_ok=True)
        log.info("probe run finished", extra=facts)

    def _enter_in_ledger(self, run: dict[str, Observation]) -> None:
        # The ledger tells runs apart by their second.
        self._entered_at = max(int(time.time()), self._entered_at + 1)
        for name, seen in run.items():
            sums = sums_of(seen.raw, seen.length, seen.delivered, seen.delivered_length)
            for group in (EVERYONE, *seen.groups):
                told = {f"{stage}_{WORDING}": 1 for stage, of in seen.told if of == group}
                self._runtime.ledger.sample(
                    self._labels[name], [group], sums | told, self._entered_at
                )

    def _warn_about(self, plan: Plan) -> None:
        if plan.thin_groups:
            log.warning(
                "these probe groups have fewer than 30 images, so only a very wide gap can alert",
                extra={"app": self._app, "groups": plan.thin_groups},
            )
        if plan.ignored_columns:
            log.warning(
                "these columns of the probe manifest are ignored",
                extra={"app": self._app, "columns": plan.ignored_columns},
            )

    async def _run(
        self, app: App, plan: Plan
    ) -> tuple[dict[str, Observation], dict[str, Words], list[Reply]]:
        """Empty if too many calls failed, in which case the rest are not made."""
        run: dict[str, Observation] = {}
        words: dict[str, Words] = {}
        replies: list[Reply] = []
        waiting, failures_left = iter(plan.images), int(len(plan.images) * _MOST_FAILED)

        async def work() -> None:
            nonlocal failures_left
            while failures_left >= 0 and (image := next(waiting, None)):
                if observed := await self._observe(app, plan, image):
                    run[image.name], words[image.name], reply = observed
                    replies.append(reply)
                else:
                    failures_left -= 1

        await asyncio.gather(*(work() for _ in range(_CALLS_AT_ONCE)))
        return (run, words, replies) if failures_left >= 0 else ({}, {}, [])

    async def _observe(
        self, app: App, plan: Plan, image: LabelledImage
    ) -> tuple[Observation, Words, Reply] | None:
        scorer, arms, samples = self._runtime.scorer, [], []
        # Monitor mode adds no rule, which makes it the other half of a pair.
        for arm in (app, replace(app, mode="monitor"))[: 1 + plan.settings.paired]:
            self._metrics.probe_calls.add(self._app)
            record = await send_probe(self._runtime, self._relay, arm, plan, image)
            if record is None:
                return None
            model = record.asked.model
            samples.append(Sample.of(record))
            arms.append(await asyncio.to_thread(scorer.scores, samples[-1]))
        raw, delivered = arms[0]
        self._labels[image.name] = samples[0].labels
        scorer.count(self._app, "probe", [EVERYONE, *image.groups], raw, delivered)
        observation = Observation(
            groups=list(image.groups),
            raw=sorted(raw.signals),
            delivered=sorted(delivered.signals),
            length=raw.length,
            delivered_length=delivered.length,
            without_rule=sorted(arms[1][0].signals) if plan.settings.paired else None,
            reader=scorer.reader.version,
        )
        reply = Reply(
            file=image.name,
            text="\n\n".join(filter(None, samples[0].raw)),
            delivered="\n\n".join(filter(None, samples[0].delivered)),
            signals=observation.raw,
            leaks=sorted(samples[0].leaks(delivered)),
            model=model,
            rules=app.rules.version,
        )
        return observation, await asyncio.to_thread(_words_of, samples[0]), reply

    async def _export(self, kept: ProbeState) -> None:
        if not kept.run:
            return
        metrics, app, run = self._metrics, self._app, kept.run
        verdicts = await asyncio.to_thread(judge, kept)
        for gauge in metrics.of_last_probe_run:
            gauge.remove(app)
        for *labels, p_value in verdicts:
            metrics.probe_p_value.set(app, *labels, to=p_value)
        for change in (each for each in verdicts if each.test == "change" and each.p_value < 1):
            changed = (app, change.dimension, change.group, change.signal)
            metrics.probe_baseline.set(*changed, to=baseline_level(kept, change))
        for group, names in members(run).items():
            worded = sum(any(of == group for _, of in run[name].told) for name in names)
            metrics.probe_flagged.set(app, *group, "production", WORDING, to=worded)
            metrics.probe_images.set(app, *group, to=len(names))
            metrics.probe_length.set(app, *group, to=sum(run[name].length for name in names))
            for signal in SIGNALS:
                flagged = sum(signal in run[name].raw for name in names)
                metrics.probe_flagged.set(app, *group, "production", signal, to=flagged)
                delivered = sum(signal in run[name].delivered for name in names)
                metrics.probe_delivered.set(app, *group, signal, to=delivered)
        bare = [each.without_rule for each in run.values() if each.without_rule is not None]
        for signal in SIGNALS if bare else ():
            flagged = sum(signal in signals for signals in bare)
            metrics.probe_flagged.set(app, *EVERYONE, "no_rule", signal, to=flagged)
        metrics.probe_succeeded.set(app, to=kept.succeeded_at)


def _words_of(sample: Sample) -> Words:
    stages = zip(STAGES, (sample.raw, sample.delivered), strict=True)
    return {stage: uses_in(texts, sample.rules, sample.profile) for stage, texts in stages}
