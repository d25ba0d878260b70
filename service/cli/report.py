"""`altguard report` and `altguard rules show`: read the ledger. No server needs to run."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from guard.files import read_text
from service.cli.common import ConfigOption, JsonOption, as_json_text, write, write_json
from service.cli.signing import SignOption, signing_key
from service.config.errors import InputError
from service.config.sources import Config
from service.reports.query import FORMATS, LABELS, PARTS, Query

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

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
    app: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this app.")] = None,
    by: Annotated[list[str] | None, typer.Option(metavar="KEY", help=_BY)] = None,
    format: Annotated[
        str, typer.Option(help="json, csv, or html for the attestation. Default: a summary.")
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file, whose ending can give the format."),
    ] = None,
    issuer: Annotated[str | None, typer.Option(help="Who issues it, such as your company.")] = None,
    statement: Annotated[
        Path | None, typer.Option(help="A text file with your own words on provider and retention.")
    ] = None,
    audit: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="An audit's JSON report, to enclose. Repeatable."),
    ] = None,
    sign: SignOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Exact counts and rates for a period, or a customer's report."""
    if as_json and format.lower() not in ("", "json"):
        raise InputError("--json and --format disagree")
    if app and app[1:]:
        raise InputError("--app takes one name; --by app shows each")
    format = format or ("json" if as_json else _format_of(output))
    ending = output.suffix.lower() if output else ""
    if sign and ending in (".csv", ".txt"):
        raise InputError("--sign wraps a table in a JSON envelope: use --format csv -o NAME.json")
    format, key = format or "json" * bool(sign), signing_key(sign)
    if format.lower() not in ("json", "html") and (issuer or statement or audit):
        raise InputError("--issuer, --statement and --audit go with the formats html and json")
    asked = {"period": " ".join(period or ()), "from": start, "to": end, "tz": tz}
    query = Query.read(
        asked | {"app": "".join(app or ()), "by": ",".join(by or ()), "format": format}
    )
    words = read_text(statement, InputError).strip() if statement else None
    if words == "":
        raise InputError(f"{statement} is empty")
    with open_library(config, issuer=issuer, statement=words) as library:
        text = _formatted(library, query, audit or [], key) if format else _summary(library, query)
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
    with open_library(config) as library:
        write_json(library.rules(version))


@contextmanager
def open_library(config: Path | None, **flags: str | None) -> Iterator["Library"]:
    from service.reports.report import Library

    with closing(Library(Config(config, flags).load())) as library:
        yield library


def _format_of(output: Path | None) -> str:
    ending = output.suffix.lower().lstrip(".") if output else ""
    if output and ending not in (*FORMATS, "txt"):
        raise InputError(f"{output}: end the name in .json, .csv, .html or .txt, or give --format")
    return ending.replace("txt", "")


def _formatted(
    library: "Library", query: Query, audits: list[Path], key: "Ed25519PrivateKey | None"
) -> str:
    from service.reports.attestation import attestation
    from service.reports.enclosures import enclosed_audit
    from service.reports.signing import key_id, signed
    from service.reports.spreadsheet import as_csv

    public = key.public_key() if key else None
    enclosed = {"audits": [enclosed_audit(path, public) for path in audits]}
    if query.format == "html":
        report = library.report_with_trend(query) | enclosed
        text = attestation(report, signer=key_id(public) if public else None)
    else:
        text = (as_csv if query.format == "csv" else as_json_text)(library.report(query) | enclosed)
    return signed(text, query.format, key) if key else text


def _summary(library: "Library", query: Query) -> str:
    from service.cli.summary import summary

    return summary(library.report(query))
