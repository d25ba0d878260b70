"""`altguard audit captions`. It calls no model, so its input files are its whole record."""

from pathlib import Path
from typing import Annotated

import typer

from service.cli.audit.common import HtmlOption, publish
from service.cli.common import ConfigOption, JsonOption, ProfileOption, RulesOption
from service.config.apps import DEFAULT_APP, Policy
from service.config.sources import Config


def captions(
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
    html: HtmlOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare the quality of finished captions between groups, and what filtering costs each."""
    from rich.console import Console

    from service.audit.captions.reading import read_corpus
    from service.audit.captions.reporting import report_on
    from service.audit.captions.study import Study

    settings = Config(config, {"rules": rules, "profile": profile}).load()
    app = Policy.from_settings(settings).apps[DEFAULT_APP]
    corpus = read_corpus(file, references, groups, spice)
    with Console(stderr=True).status(f"Scoring {len(corpus.captions):,} captions"):
        study = Study.of(corpus, app, seed)
    files = {"Captions": file, "References": references, "Groups": groups, "SPICE": spice}
    facts = {name: str(path) for name, path in files.items() if path}
    facts |= {"Profile": app.profile.name, "Rules": app.rules.version}
    publish(report_on(study, facts, margin), as_json, html)
