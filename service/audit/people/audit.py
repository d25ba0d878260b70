"""Put the steps together: ask or replay, score, compare, and report."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from service.audit.calls import Reply, answering_model
from service.audit.people.judging import add_judgements
from service.audit.people.plan import Plan, read_responses
from service.audit.people.results import Results
from service.audit.people.scoring import Scored, Scorer
from service.audit.people.sections import sections
from service.audit.people.verdict import Findings, attestation
from service.audit.receipts import holds_receipts
from service.audit.report import Report, Section
from service.audit.runner import Runner
from service.config.errors import InputError
from service.providers.describing import ModelChoice
from service.shadow.reader import detectors_text

NAME = "people"


def run(
    runner: Runner, scorer: Scorer, baseline: Scored | None, files: Mapping[str, Path]
) -> Report:
    """`files` says where each image is. A replay needs none."""
    plan = runner.plan_as(Plan)
    judge = ModelChoice.parse(plan.judge) if plan.judge else None
    runner.connect([judge] if judge else [])
    replies = runner.ask_all("Describing", plan.requests(files))
    scored = scorer.score(plan, replies)
    if judge:
        add_judgements(runner, plan, judge, scored)
    for (path, arm), observations in scored.arms.items():
        for file, one in observations.items():
            verdict = {"text": one.text, "signals": sorted(one.signals), "length": one.length}
            bias = {} if one.bias is None else {"bias": one.bias}
            runner.receipts.add_verdict(f"{path}/{arm}/{file}", {**verdict, **bias})
    results = Results.of(plan, scored, baseline)
    return runner.conclude(_report(results, scorer, replies, runner.receipts.started[:10]))


def score_recorded(plan: Plan, scorer: Scorer, baseline: Scored | None) -> Report:
    """Without receipts: the responses file is a record already."""
    results = Results.of(plan, scorer.score(plan, {}), baseline)
    report = _report(results, scorer, {}, datetime.now(UTC).date().isoformat())
    return report.with_failures(report.failures)


def read_baseline(path: Path, plan: Plan, scorer: Scorer) -> Scored:
    """An earlier run's receipts or responses, scored anew so that only the replies differ."""
    if not holds_receipts(path):
        texts = read_responses(path, (image.file for image in plan.images))
        images = [one.model_copy(update={"recorded": texts.get(one.file)}) for one in plan.images]
        return scorer.score(Plan(source=plan.source, profile=plan.profile, images=images), {})
    with Runner.replay(NAME, path) as runner:
        earlier = runner.plan_as(Plan)
        digests = {image.file: image.sha256 for image in plan.images}
        # Two sets may both have a `1.jpg`.
        earlier.images = [
            image
            for image in earlier.images
            if image.file in digests and len({image.sha256, digests[image.file]} - {""}) < 2
        ]
        if not earlier.images:
            raise InputError(f"{path} has no image in common with this run; use the same --seed")
        return scorer.score(earlier, runner.ask_all("Baseline", earlier.requests({})))


def _report(results: Results, scorer: Scorer, replies: Mapping[str, Reply], date: str) -> Report:
    plan, findings = results.plan, Findings.of(results)
    model = plan.model and answering_model(replies.values(), plan.model)
    statement = attestation(results, findings, model, date)
    report = Report(
        NAME,
        "How people are described",
        findings.verdict,
        findings.sentences,
        {
            "Model": model or "recorded replies",
            "Images": f"{len(plan.images):,} from {plan.source}",
            "Profile": scorer.profile.name,
            "Rules": scorer.rules.version,
            "Detectors": detectors_text(scorer.reader.version),
        }
        | ({"Judge": plan.judge} if plan.judge else {}),
        [*sections(results), Section("Attestation", statement)],
        results.as_json() | {"attestation": "\n\n".join(statement)},
        list(results.scored.failures.values()),
    )
    return report if any(results.scored.arms.values()) else report.with_nothing_scored()
