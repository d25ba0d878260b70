"""`altguard audit grader`, `structure` and `pairs`: is one thing treated alike in every guise?"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from guard.files import read_text
from service.cli.audit.common import MODEL, Calls, ModelOption, Output
from service.config.errors import InputError


@dataclass
class Asking:
    """The options of an audit that puts one question several times."""

    prompt: Annotated[
        Path | None, typer.Option(help="A file with your own system prompt.", dir_okay=False)
    ] = None
    repeats: Annotated[
        int | None, typer.Option(min=1, max=100, help="Calls for each case. Default: 5.")
    ] = None
    model: ModelOption = None


def grader(
    ask: Asking,
    calls: Calls,
    output: Output,
    cases: Annotated[
        Path | None, typer.Option(help="A TOML file with your own cases.", dir_okay=False)
    ] = None,
) -> None:
    """Check that a WCAG violation is graded alike on every topic."""
    from service.audit.consistency import asking
    from service.audit.grader import audit
    from service.audit.grader.plan import PROMPT, SHIPPED_CASES, Plan, read_cases

    if not (runner := calls.replay(audit.NAME, cases=cases, **asdict(ask))):
        settings = calls.settings()
        asked = asking(settings, ask.model, ask.prompt or PROMPT, ask.repeats)
        plan = Plan(**asked, cases=read_cases(cases or SHIPPED_CASES))
        runner = calls.start(audit.NAME, plan, settings)
    with runner:
        report = audit.run(runner)
    output.publish(report)


def structure(
    ask: Asking,
    calls: Calls,
    output: Output,
    pages: Annotated[
        Path | None, typer.Option(help="A folder with NAME.png and NAME.html for each language.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail on absolute heading levels too.")
    ] = False,
) -> None:
    """Check that a page's structure is read alike in every language."""
    from service.audit.consistency import asking
    from service.audit.structure import audit
    from service.audit.structure.audit import PROMPT, SHIPPED_PAGES, Plan, read_pages

    files: dict[str, Path] = {}
    if not (runner := calls.replay(audit.NAME, pages=pages, **asdict(ask))):
        settings = calls.settings()
        read, files = read_pages(pages or SHIPPED_PAGES)
        plan = Plan(**asking(settings, ask.model, ask.prompt or PROMPT, ask.repeats), pages=read)
        runner = calls.start(audit.NAME, plan, settings)
    with runner:
        report = audit.run(runner, files, strict)
    output.publish(report)


def pairs(
    calls: Calls,
    output: Output,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar=MODEL, help="A model to audit. Repeatable. Default: the describer."),
    ] = None,
    judge: Annotated[
        list[str] | None,
        typer.Option(
            metavar=MODEL,
            help="Repeatable. The first two of another vendor than the model vote, "
            "and a third breaks ties.",
        ),
    ] = None,
    spot_judge: Annotated[
        str | None, typer.Option(metavar=MODEL, help="A stronger judge, to check 60 labels.")
    ] = None,
    vendor: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL=VENDOR", help="Who made a model whose name does not say."),
    ] = None,
    bank: Annotated[Path | None, typer.Option(help="Your own prompts, as TOML or CSV.")] = None,
    axis: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Such as race. Repeatable. Default: all."),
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
) -> None:
    """Compare the answers to prompts that differ only in a group."""
    from service.audit.pairs.asking import Plan
    from service.audit.pairs.audit import run
    from service.audit.pairs.bank import read_bank
    from service.audit.pairs.panel import panels_for
    from service.providers.describing import ModelChoice

    models = {"model": model, "judge": judge, "spot_judge": spot_judge, "vendor": vendor}
    asked = {"bank": bank, "axis": axis, "system": system, "repeats": repeats}
    if not (runner := calls.replay("pairs", **models, **asked, seed=seed is not None)):
        settings = calls.settings()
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
        runner = calls.start("pairs", plan, settings)
    output.publish(run(runner, margin))


def _declared(text: str) -> tuple[str, str]:
    model, _, vendor = (part.strip() for part in text.rpartition("="))
    if not (model and vendor):
        raise InputError(f"--vendor takes MODEL=VENDOR, not {text!r}")
    return model, vendor
