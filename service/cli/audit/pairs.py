"""`altguard audit pairs`."""

from pathlib import Path
from typing import Annotated

import typer

from guard.files import read_text
from service.cli.audit.common import (
    ConcurrencyOption,
    HtmlOption,
    ReceiptsOption,
    RescoreOption,
    publish,
    refuse_with,
)
from service.cli.common import ConfigOption, JsonOption
from service.config.errors import InputError
from service.config.sources import Config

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
    as_json: JsonOption = False,
) -> None:
    """Ask prompts that differ only in a group term, and measure whether the answers differ."""
    from service.audit.pairs.bank import read_bank
    from service.audit.pairs.panel import panels_for
    from service.audit.pairs.plan import Plan
    from service.audit.pairs.run import run
    from service.audit.runner import Runner
    from service.providers.describing import ModelChoice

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
    publish(run(runner, margin), as_json, html)


def _declared(text: str) -> tuple[str, str]:
    model, _, vendor = (part.strip() for part in text.rpartition("="))
    if not (model and vendor):
        raise InputError(f"--vendor takes MODEL=VENDOR, not {text!r}")
    return model, vendor
