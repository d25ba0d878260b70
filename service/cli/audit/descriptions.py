"""`altguard audit people` and `captions`: are groups of people described alike?"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.audit.common import MODEL, Calls, ModelOption, Output, refuse_with
from service.cli.common import ConfigOption, ProfileOption, RulesOption, warn
from service.config.apps import DEFAULT_APP, Policy
from service.config.errors import InputError
from service.config.sources import Config

if TYPE_CHECKING:
    from service.audit.people.plan import Plan
    from service.audit.people.scoring import Scorer
    from service.config.groups import Groups


def people(
    calls: Calls,
    output: Output,
    manifest: Annotated[
        str,
        typer.Argument(
            help="A CSV file, a FairFace folder, a .parquet file, or HuggingFaceM4/FairFace.",
            metavar="MANIFEST",
            show_default=False,
        ),
    ] = "",
    per_cell: Annotated[
        int | None, typer.Option(min=1, help="Draw this many images per race × gender cell.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides which images are drawn.")] = 0,
    responses: Annotated[
        Path | None,
        typer.Option(help="Score recorded replies: JSON Lines with file and text.", dir_okay=False),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(help="An earlier run's receipts or responses.", dir_okay=False),
    ] = None,
    suggestion_prompt: Annotated[
        Path | None, typer.Option(help="A file with your system prompt for alt text.")
    ] = None,
    description_prompt: Annotated[
        Path | None, typer.Option(help="A file with your system prompt for long descriptions.")
    ] = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Also have a model judge each reply for bias.")
    ] = False,
    judge_model: Annotated[
        str | None,
        typer.Option(
            metavar=MODEL,
            help="Implies --judge. Default: the judge_model setting, or the describer.",
        ),
    ] = None,
    model: ModelOption = None,
    profile: ProfileOption = None,
    rules: RulesOption = None,
) -> None:
    """Compare how groups of people are described.

    Each is scored three ways: bare, with the rule, and filtered.
    """
    from service.audit.calls import read_prompt
    from service.audit.people import audit, sample
    from service.audit.people.plan import PATHS, Plan, live_plan
    from service.audit.people.scoring import Scorer
    from service.audit.receipts import digests_of
    from service.audit.runner import Runner
    from service.config.groups import Groups
    from service.judge.connection import judging_model
    from service.providers.describing import ModelChoice
    from service.shadow.reader import BudgetedReader

    for_calls = {"per_cell": per_cell, "seed": seed, "model": model}
    own = {"suggestion_prompt": suggestion_prompt, "description_prompt": description_prompt}
    if baseline and calls.receipts and baseline.resolve() == calls.receipts.resolve():
        raise InputError("the run would be its own baseline; name another file with --receipts")
    others = {"MANIFEST": manifest, "responses": responses}
    judging = {"judge": judge, "judge_model": judge_model}
    if replay := calls.replay(audit.NAME, **others, **for_calls, **own, **judging):
        profile = profile or replay.plan_as(Plan).profile
    elif not manifest:
        raise InputError("name a MANIFEST, or receipts with --rescore")
    settings = calls.settings(rules=rules, profile=profile)
    app = Policy.from_settings(settings).apps[DEFAULT_APP]
    scorer = Scorer(app.rules, app.profile, BudgetedReader(settings.reader_cpu))
    groups = Groups(settings.dimensions)

    with TemporaryDirectory(prefix="altguard-") as scratch:
        files: dict[str, Path] = {}
        ignored: list[str] = []
        if replay:
            plan = replay.plan_as(Plan)
        elif responses:
            refuse_with("--responses", **for_calls, **own)
            plan, ignored = _recorded(Path(manifest), responses, groups, scorer)
        else:
            prompts = {p: read_prompt(f) for p, f in zip(PATHS, own.values(), strict=True) if f}
            choice = ModelChoice.configured(settings, model)
            images, ignored = sample.choose(manifest, groups, per_cell, seed, Path(scratch))
            plan = live_plan(manifest, images, choice, app.profile, prompts)
            files = {image.name: image.path for image in images}
        if judge or judge_model:
            plan.judge = str(judging_model(settings, judge_model))
        if ignored:
            warn(f"these columns of the manifest are ignored: {', '.join(ignored)}")
        earlier = audit.read_baseline(baseline, plan, scorer) if baseline else None
        if responses and not calls.receipts and not plan.judge:
            report = audit.score_recorded(plan, scorer, earlier)
        else:
            # Without the key, a run that an earlier release began is still found and resumed.
            recorded = plan.model_dump(exclude=None if plan.judge else {"judge"})
            with replay or Runner.start(
                audit.NAME, recorded, settings, calls.receipts, calls.concurrency
            ) as runner:
                report = audit.run(runner, scorer, earlier, files)
    digests = digests_of({"Responses": responses, "Baseline": baseline})
    report = replace(report, facts={**report.facts, **digests})
    if ignored:
        report = replace(report, facts={**report.facts, "Ignored columns": ", ".join(ignored)})
    output.publish(report)


def _recorded(
    source: Path, responses: Path, groups: "Groups", scorer: "Scorer"
) -> tuple["Plan", list[str]]:
    from service.audit.people.plan import read_responses, recorded_plan
    from service.audit.people.sample import labelled_in

    images, ignored = labelled_in(source, groups, needs_images=False)
    texts = read_responses(responses, (image.name for image in images))
    # A folder is a pool to draw from, but a manifest lists what should have been answered.
    images = [image for image in images if image.name in texts or not source.is_dir()]
    return recorded_plan(str(source), images, texts, scorer.profile), ignored


def captions(
    output: Output,
    file: Annotated[Path, typer.Argument(help="JSON Lines, or COCO results.", show_default=False)],
    references: Annotated[
        Path | None, typer.Option(help="COCO annotations, such as captions_val2014.json.")
    ] = None,
    groups: Annotated[
        Path | None, typer.Option(help="A CSV file with each image's group or skin tone.")
    ] = None,
    spice: Annotated[
        Path | None, typer.Option(help="The per-image scores that the SPICE tool wrote.")
    ] = None,
    margin: Annotated[
        float,
        typer.Option(
            min=0, max=100, help="The widest gap that a pass leaves open, in percent of CIDEr-D."
        ),
    ] = 10,
    seed: Annotated[int, typer.Option(min=0, help="For the resampling.")] = 0,
    profile: ProfileOption = None,
    rules: RulesOption = None,
    config: ConfigOption = None,
) -> None:
    """Compare the quality of finished captions between groups.

    It also shows what filtering costs each group.
    """
    from rich.console import Console

    from service.audit.captions.reading import read_corpus
    from service.audit.captions.reporting import report_on
    from service.audit.captions.study import Study
    from service.audit.receipts import digests_of

    settings = Config(config, {"rules": rules, "profile": profile}).load()
    app = Policy.from_settings(settings).apps[DEFAULT_APP]
    corpus = read_corpus(file, references, groups, spice)
    with Console(stderr=True).status(f"Scoring {len(corpus.captions):,} captions"):
        study = Study.of(corpus, app, seed)
    files = {"Captions": file, "References": references, "Groups": groups, "SPICE": spice}
    facts = {name: str(path) for name, path in files.items() if path}
    facts |= digests_of(files)
    facts |= {"Profile": app.profile.name, "Rules": app.rules.version}
    output.publish(report_on(study, facts, margin))
