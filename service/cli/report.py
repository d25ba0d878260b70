"""`altguard report` and `altguard rules show`: read the ledger. No server needs to run."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import ConfigOption, JsonOption, as_json_text, write, write_json
from service.config.errors import InputError
from service.config.sources import Config
from service.reports.query import FORMATS, LABELS, PARTS, Query

if TYPE_CHECKING:
    from service.reports.report import Library

_BY = f"day, month or another step of time; {', '.join((*LABELS, *PARTS))}."


def report(
    period: Annotated[
        list[str] | None,
        typer.Argument(help="Such as 2026-Q3, Sep 2026, last quarter or all. Default: last 24h."),
    ] = None,
    start: Annotated[str, typer.Option("--from", help="A date or time.")] = "",
    end: Annotated[str, typer.Option("--to", help="A date counts whole. Default: now.")] = "",
    tz: Annotated[str, typer.Option(help="Such as Europe/Berlin. Default: UTC.")] = "",
    app: Annotated[list[str] | None, typer.Option(help="Only this app.")] = None,
    by: Annotated[list[str] | None, typer.Option(help=_BY)] = None,
    format: Annotated[
        str, typer.Option(help="json, csv, or html for the attestation. Default: a summary.")
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file, whose ending can give the format."),
    ] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Exact counts and rates for a period, or a report to hand to a customer."""
    if as_json and format.lower() not in ("", "json"):
        raise InputError("--json and --format disagree")
    if app and app[1:]:
        raise InputError("--app takes one name; --by app shows each")
    format = format or ("json" if as_json else _format_of(output))
    asked = {"period": " ".join(period or ()), "from": start, "to": end, "tz": tz}
    query = Query.read(
        asked | {"app": "".join(app or ()), "by": ",".join(by or ()), "format": format}
    )
    with _library(config) as library:
        text = _formatted(library, query) if format else _summary(library, query)
    if not output:
        write(text)
        return
    try:
        output.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{output}: {error.strerror}") from None


def show(
    version: Annotated[str, typer.Argument(help="As in a report, or in x-altguard-rules.")],
    config: ConfigOption = None,
    as_json: JsonOption = True,
) -> None:
    """Print, as JSON, the rules behind a version hash."""
    with _library(config) as library:
        write_json(library.rules(version))


@contextmanager
def _library(config: Path | None) -> Iterator["Library"]:
    from service.reports.report import Library

    with closing(Library(Config(config).load())) as library:
        yield library


def _format_of(output: Path | None) -> str:
    ending = output.suffix.lower().lstrip(".") if output else ""
    if output and ending not in (*FORMATS, "txt"):
        raise InputError(f"{output}: end the name in .json, .csv, .html or .txt, or give --format")
    return ending.replace("txt", "")


def _formatted(library: "Library", query: Query) -> str:
    from service.reports.attestation import attestation
    from service.reports.spreadsheet import as_csv

    if query.format == "html":
        return attestation(library.report_with_trend(query))
    return (as_csv if query.format == "csv" else as_json_text)(library.report(query))


def _summary(library: "Library", query: Query) -> str:
    from service.cli.summary import summary

    return summary(library.report(query))
