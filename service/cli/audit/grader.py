"""`altguard audit grader`."""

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
    as_json: JsonOption = False,
) -> None:
    """Check that a WCAG violation is graded alike, whatever the page is about."""
    from service.audit.consistency import asking
    from service.audit.grader import audit
    from service.audit.grader.plan import PROMPT, SHIPPED_CASES, Plan, read_cases
    from service.audit.runner import Runner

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
    publish(report, as_json, html)
