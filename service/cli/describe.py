"""`altguard describe`: alt text for files and folders."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from service.cli.common import (
    AppOption,
    ConfigOption,
    JsonOption,
    ProfileOption,
    app_named,
    printable,
    warn,
    write,
    write_json,
)
from service.config.apps import DEFAULT_APP
from service.config.errors import InputError
from service.config.sources import Config
from service.html.formats import words
from service.providers.describers.base import Role, Wishes

_MANY = 20


def describe(
    images: Annotated[
        list[Path] | None, typer.Argument(help="Image files, or folders to search.")
    ] = None,
    context: Annotated[str, typer.Option(help="The text around the images on their page.")] = "",
    lang: Annotated[str | None, typer.Option(help="The language to write in, such as es.")] = None,
    role: Annotated[Role | None, typer.Option(help="What the images are on their page.")] = None,
    length: Annotated[int | None, typer.Option(help="The most characters of alt text.")] = None,
    instructions: Annotated[str, typer.Option(help="Your own, which cannot lift the rule.")] = "",
    manifest: Annotated[
        Path | None, typer.Option(help="A CSV file that gives these five for each image.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl or .csv file to write to, and resume from."),
    ] = None,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Pay again for replies that were unusable.")
    ] = False,
    concurrency: Annotated[int, typer.Option(min=1, max=32, help="Calls at once.")] = 4,
    app: AppOption = DEFAULT_APP,
    profile: ProfileOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write neutral alt text for images. Exits with 1 if any failed, and 2 if it had to give up."""
    import logging

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from service.documents.describing import Run
    from service.documents.pictures import gather
    from service.runtime import Runtime

    logging.getLogger("service").setLevel(logging.CRITICAL)  # failures are reported by file
    if not images and not manifest:
        raise InputError("name some images or folders, or give --manifest")
    usual = Wishes(context, lang, role, length, instructions)
    pictures = gather(images or (), manifest, usual)
    runtime = Runtime(Config(config, {"sample_rate": 0, "reader_cpu": 0}))
    policy = app_named(runtime.settings, app, profile, runtime.policy.rules)
    run = Run(runtime, policy, usual, output, retry_failed)
    for note in pictures.notes:
        warn(note)
    if not output and len(pictures.wishes) > _MANY:
        warn("with --output FILE.jsonl, a run that is stopped can be resumed")
    if is_local := runtime.settings.chosen_describer == "local":
        warn("using the local model; set ALTGUARD_DESCRIBER for a better one")

    results: dict[Path, dict[str, Any]] = {}
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, redirect_stdout=False)
    bar = progress.add_task("Describing", total=len(pictures.wishes))

    def on_result(file: Path, result: dict[str, Any]) -> None:
        results[file] = {key: value for key, value in result.items() if key != "request"}
        progress.advance(bar)
        if "error" in result:
            warn(f"{file}: {result['error']}")
        elif not as_json and not output:
            if console.is_terminal and os.isatty(1):
                console.out(_shown(result), highlight=False)  # above the bar
            else:
                write(_shown(result) + "\n")

    def on_stopping() -> None:
        warn("stopping once the calls under way have ended; interrupt again to abandon them")

    try:
        with progress:
            run.describe(pictures.wishes, 1 if is_local else concurrency, on_result, on_stopping)
    finally:
        # Even after Ctrl-C, what was paid for is printed.
        if as_json and results:
            write_json([results[file] for file in pictures.wishes if file in results])
        failed = sum("error" in result for result in results.values())
        left = len(pictures.wishes) - len(results)
        if output:
            counts = f"{len(results) - failed:,} described, {failed:,} failed, {left:,} left"
            advice = "; run the same command to resume" * bool(left)
            warn(f"{output}: {counts}; {run.reused:,} were there already{advice}")
    if run.given_up:
        raise InputError(f"gave up after {run.given_up}; {left:,} images were not asked about")
    if failed:
        raise typer.Exit(1)


def _shown(result: dict[str, Any]) -> str:
    alt = "(decorative)" if result["decorative"] else result["alt"]
    lines = (
        result["file"],
        f"  alt:         {alt}",
        f"  description: {' '.join(result['description'].split())}",
        f"  outcome:     {result['outcome']}",
        *(
            f"  kept:        {words(kept['category'])} in {kept['field']}, as {kept['reason']}"
            for kept in result["kept"]
        ),
    )
    return printable("\n".join(lines))
