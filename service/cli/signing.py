"""`altguard verify`, and the `--sign` option of reports and audits."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import JsonOption, printable, write, write_json
from service.config.errors import InputError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

SignOption = Annotated[
    Path | None,
    typer.Option("--sign", metavar="KEY", help="Sign the report with this PEM Ed25519 key."),
]


def signing_key(path: Path | None) -> "Ed25519PrivateKey | None":
    """Call it first, so that a wrong key stops a run before it costs."""
    if not path:
        return None
    from service.reports.signing import private_key

    return private_key(path, partial(_password, path))


def verify(
    file: Annotated[Path, typer.Argument(help="A signed report.", show_default=False)],
    key: Annotated[Path, typer.Option(help="The issuer's public key, in PEM.", show_default=False)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write what was signed to this file.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check a signed report. Exit with 1 if it is altered, unsigned, or signed by another key."""
    from service.reports.signing import NotVerifiedError, key_id, public_key, verified

    public = public_key(key, partial(_password, key))
    try:
        envelope = verified(file.read_bytes(), public)
        if output:
            output.write_bytes(envelope.payload)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    except NotVerifiedError as error:
        is_verified, message = False, f"NOT VERIFIED: {file} {error}."
    else:
        is_verified = True
        message = (
            f"Verified: {file} is unchanged since it was signed with the key {key_id(public)}.\n"
            "That does not show who holds the key, when they signed, or that the figures are true."
        )
    if as_json:
        write_json({"verified": is_verified, "key": key_id(public), "message": message})
    else:
        write(printable(message) + "\n")
    raise typer.Exit(0 if is_verified else 1)


def _password(key: Path) -> str:
    if not sys.stdin.isatty():
        raise InputError(f"{key} has a password, and there is no terminal to ask for it")
    return str(typer.prompt(f"Password of {key}", hide_input=True, err=True))
