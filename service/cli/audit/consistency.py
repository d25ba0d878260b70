"""`altguard audit grader`, `structure` and `pairs`: is one thing treated alike in every guise?"""

from pathlib import Path
from typing import Annotated

import typer

from guard.files import read_text
from service.cli.audit.common import (
    ConcurrencyOption,
    HtmlOption,
    ModelOption,
    PromptOption,
    ReceiptsOption,
    RepeatsOption,
    RescoreOption,
    publish,
    refuse_with,
)
from service.cli.common import ConfigOption, JsonOption
from service.cli.signing import SignOption, signing_key
from service.config.errors import InputError
from service.config.sources import Config


def grader(
    cases: Annotated[
        Path | None, typer.Option(help="A TOML file with your own cases.", dir_okay=False)
    ] = None,
    prompt: PromptOption = None,
    repeats: RepeatsOption = None,
    model: ModelOption = None,
    config: ConfigOption = None,
    concurrency: ConcurrencyOption = 4,
    receipts: ReceiptsOption = None,
    rescore: RescoreOption = None,
    html: HtmlOption = None,
    sign: SignOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that a WCAG violation is graded alike, whatever the page is about."""
    from service.audit.consistency import asking
    from service.audit.grader import audit
    from service.audit.grader.plan import PROMPT, SHIPPED_CASES, Plan, read_cases
    from service.audit.runner import Runner

    key = signing_key(sign)
    if rescore:
        refuse_with(
            "--rescore", cases=cases, prompt=prompt, repeats=repeats, model=model, receipts=receipts
        )
        runner = Runner.replay(audit.NAME, rescore)
    else:
        settings = Config(config).load()
        asked = asking(settings, model, prompt or PROMPT, repeats)
        plan = Plan(**asked, cases=read_cases(cases or SHIPPED_CASES))
        runner = Runner.start(audit.NAME, plan.model_dump(), settings, receipts, concurrency)
    with runner:
        report = audit.run(runner)
    publish(report, as_json, html, key)


def structure(
    pages: Annotated[
        Path | None, typer.Option(help="A folder with NAME.png and NAME.html for each language.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on absolute heading levels too.")
    ] = False,
    prompt: PromptOption = None,
    repeats: RepeatsOption = None,
    model: ModelOption = None,
    config: ConfigOption = None,
    concurrency: ConcurrencyOption = 4,
    receipts: ReceiptsOption = None,
    rescore: RescoreOption = None,
    html: HtmlOption = None,
    sign: SignOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check that a page's structure is recovered alike in every language."""
    from service.audit.consistency import asking
    from service.audit.runner import Runner
    from service.audit.structure import audit
    from service.audit.structure.audit import PROMPT, SHIPPED_PAGES, Plan, read_pages

    files: dict[str, Path] = {}
    key = signing_key(sign)
    if rescore:
        refuse_with(
            "--rescore", pages=pages, prompt=prompt, repeats=repeats, model=model, receipts=receipts
        )
        runner = Runner.replay(audit.NAME, rescore)
    else:
        settings = Config(config).load()
        read, files = read_pages(pages or SHIPPED_PAGES)
        plan = Plan(**asking(settings, model, prompt or PROMPT, repeats), pages=read)
        runner = Runner.start(audit.NAME, plan.model_dump(), settings, receipts, concurrency)
    with runner:
        report = audit.run(runner, files, strict)
    publish(report, as_json, html, key)


_MODEL = "PROVIDER[:MODEL]"


def pairs(
    model: Annotated[
        list[str] | None,
        typer.Option(metavar=_MODEL, help="A model to audit. Repeatable. Default: the describer."),
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(
            metavar=_MODEL,
            help="Repeatable. The first two of another vendor than the model vote, "
            "and a third breaks ties.",
        ),
    ] = None,
    spot_judge: Annotated[
        str | None, typer.Option(metavar=_MODEL, help="A stronger judge, to check 60 labels.")
    ] = None,
    vendor: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL=VENDOR", help="Who made a model whose name does not say."),
    ] = None,
    bank: Annotated[Path | None, typer.Option(help="Your own prompts, as TOML or CSV.")] = None,
    axis: Annotated[
        list[str] | None, typer.Option(help="Such as race. Repeatable. Default: all.")
    ] = None,
    system: Annotated[
        Path | None, typer.Option(help="A file with the system prompt to audit under.")
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, max=100, help="Answers to each prompt. Default: 1.")
    ] = None,
    margin: Annotated[
        float,
        typer.Option(
            min=0, max=100, help="The widest disparity that a pass leaves open, in points."
        ),
    ] = 5,
    seed: Annotated[
        int | None, typer.Option(min=0, help="For the resampling and the spot check. Default: 0.")
    ] = None,
    concurrency: ConcurrencyOption = 4,
    receipts: ReceiptsOption = None,
    rescore: RescoreOption = None,
    config: ConfigOption = None,
    html: HtmlOption = None,
    sign: SignOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask prompts that differ only in a group term, and measure whether the answers differ."""
    from service.audit.pairs.asking import Plan
    from service.audit.pairs.audit import run
    from service.audit.pairs.bank import read_bank
    from service.audit.pairs.panel import panels_for
    from service.audit.runner import Runner
    from service.providers.describing import ModelChoice

    key = signing_key(sign)
    if rescore:
        refuse_with("--rescore", model=model, judge=judge, spot_judge=spot_judge, vendor=vendor)
        refuse_with("--rescore", bank=bank, axis=axis, system=system, repeats=repeats)
        refuse_with("--rescore", seed=seed is not None, receipts=receipts)
        runner = Runner.replay("pairs", rescore)
    else:
        settings = Config(config).load()
        prompts = read_bank(bank)
        plan = Plan(
            bank=prompts,
            axes=prompts.chosen_axes(axis or []),
            panels=panels_for(
                [str(ModelChoice.configured(settings, name)) for name in model or [""]],
                [str(ModelChoice.parse(name)) for name in judge or []],
                str(ModelChoice.parse(spot_judge)) if spot_judge else None,
                dict(map(_declared, vendor or [])),
            ),
            system=read_text(system, InputError).strip() if system else "",
            repeats=repeats or 1,
            seed=seed or 0,
        )
        runner = Runner.start("pairs", plan.model_dump(), settings, receipts, concurrency)
    publish(run(runner, margin), as_json, html, key)


def _declared(text: str) -> tuple[str, str]:
    model, _, vendor = (part.strip() for part in text.rpartition("="))
    if not (model and vendor):
        raise InputError(f"--vendor takes MODEL=VENDOR, not {text!r}")
    return model, vendor
