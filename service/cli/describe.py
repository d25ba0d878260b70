"""`altguard describe`: alt text for files and folders."""

import asyncio
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from service.cli.common import (
    ConfigOption,
    JsonOption,
    ProfileOption,
    printable,
    warn,
    write,
    write_json,
)
from service.config.apps import DEFAULT_APP
from service.config.errors import InputError
from service.config.sources import Config
from service.exchange.errors import RequestError
from service.html.formats import words

if TYPE_CHECKING:
    from service.runtime import Runtime

# HEIC cannot be read, and is listed so that the user hears of it.
_IMAGE_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".avif", ".bmp", ".tif", ".tiff", ".heic"}
)
_CALLS_AT_ONCE = 4


def describe(
    images: Annotated[list[Path], typer.Argument(help="Image files, or folders to search.")],
    context: Annotated[str, typer.Option(help="The text around the images on their page.")] = "",
    lang: Annotated[str | None, typer.Option(help="The language to write in, such as es.")] = None,
    profile: ProfileOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write neutral alt text for images. Exits with 1 if any of them failed."""
    import logging

    from service.providers.describing import check_language
    from service.runtime import Runtime

    logging.getLogger("service").setLevel(logging.CRITICAL)  # failures are reported by file
    check_language(lang)
    files = list(dict.fromkeys(file for path in images for file in _images_in(path)))
    runtime = Runtime(Config(config, {"profile": profile, "sample_rate": 0}))
    results: list[dict[str, Any]] = []
    try:
        asyncio.run(_describe_all(runtime, files, context, lang, results, as_json))
    finally:
        # Even after Ctrl-C, what was paid for is printed.
        if as_json and results:
            write_json(results)
    if any("error" in result for result in results):
        raise typer.Exit(1)


def _images_in(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        yield path
        return
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in _IMAGE_SUFFIXES
        and file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError(f"{path}: no images in this folder")
    yield from found


async def _describe_all(
    runtime: "Runtime",
    files: list[Path],
    context: str,
    lang: str | None,
    results: list[dict[str, Any]],
    as_json: bool,
) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    is_local = runtime.settings.chosen_describer == "local"
    if is_local:
        warn("using the local model; set ALTGUARD_DESCRIBER for a better one")
    await runtime.describing.load()
    slots = asyncio.Semaphore(1 if is_local else _CALLS_AT_ONCE)

    async def describe_one(file: Path) -> dict[str, Any]:
        async with slots:
            return {"file": os.fspath(file)} | await _describe_file(runtime, file, context, lang)

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    try:
        with Progress(*columns, console=console, redirect_stdout=False) as progress:
            bar = progress.add_task("Describing", total=len(files))
            for task in [asyncio.create_task(describe_one(file)) for file in files]:
                results.append(result := await task)
                progress.advance(bar)
                if "error" in result:
                    warn(f"{result['file']}: {result['error']}")
                elif not as_json and console.is_terminal and os.isatty(1):
                    console.out(_shown(result), highlight=False)  # above the bar
                elif not as_json:
                    write(_shown(result) + "\n")
    finally:
        await runtime.describing.close()


async def _describe_file(
    runtime: "Runtime", file: Path, context: str, lang: str | None
) -> dict[str, Any]:
    from service.exchange.exchange import Exchange

    try:
        if (await asyncio.to_thread(file.stat)).st_size > runtime.settings.max_body:
            return {"error": "the file is larger than max_body"}
        image = await asyncio.to_thread(file.read_bytes)
        with runtime.exchange(
            runtime.policy.apps[DEFAULT_APP], "describe", {}, Exchange
        ) as exchange:
            return (await runtime.describing.describe(exchange, image, context, lang)).as_json()
    except OSError as error:
        return {"error": error.strerror}
    except RequestError as error:
        return {"error": error.message}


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
