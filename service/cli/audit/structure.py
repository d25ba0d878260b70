"""`altguard audit structure`."""

from pathlib import Path
from typing import Annotated

import typer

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
from service.config.sources import Config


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
    as_json: JsonOption = False,
) -> None:
    """Check that a page's structure is recovered alike in every language."""
    from service.audit.consistency import asking
    from service.audit.runner import Runner
    from service.audit.structure import audit
    from service.audit.structure.plan import PROMPT, SHIPPED_PAGES, Plan, read_pages

    files: dict[str, Path] = {}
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
    publish(report, as_json, html)
