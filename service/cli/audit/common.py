"""What the audit commands share: options, errors, and publishing the report."""

import functools
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from guard import FilterError, RulesError
from service.cli.common import as_json_text, warn, write
from service.config.errors import InputError
from service.exchange.errors import RequestError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    from service.audit.report import Report

_EXTRA = frozenset({"scipy", "pyarrow", "huggingface_hub", "pycocoevalcap", "selectolax"})
_ERROR = 2


def _in_a_folder(path: Path | None) -> Path | None:
    if path and not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    return path


ModelOption = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="PROVIDER[:MODEL]", help="The model to audit. Default: the describer."
    ),
]
HtmlOption = Annotated[
    Path | None,
    typer.Option(
        "--html", help="Also write the report to this file.", dir_okay=False, callback=_in_a_folder
    ),
]
ReceiptsOption = Annotated[
    Path | None,
    typer.Option(
        "--receipts",
        help="Where to record the run, or the run to resume. Default: a new file here.",
        dir_okay=False,
    ),
]
RescoreOption = Annotated[
    Path | None,
    typer.Option("--rescore", help="Score these receipts again, with no model.", dir_okay=False),
]
ConcurrencyOption = Annotated[
    int, typer.Option("--concurrency", min=1, max=32, help="Calls at once.")
]
PromptOption = Annotated[
    Path | None,
    typer.Option("--prompt", help="A file with your own system prompt.", dir_okay=False),
]
RepeatsOption = Annotated[
    int | None, typer.Option("--repeats", min=1, max=100, help="Calls for each case. Default: 5.")
]


def publish(
    report: "Report", as_json: bool, html: Path | None, key: "Ed25519PrivateKey | None"
) -> NoReturn:
    """Print the report, write its HTML, and exit with its verdict's code."""
    from service.reports.signing import key_id, signed

    if as_json or (key and not html):
        text = as_json_text(report.as_json())
        write(signed(text, "json", key) if key else text)
    else:
        from service.cli.audit.terminal import show

        show(report)
    if html:
        from service.html.rendering import render

        signer = key_id(key.public_key()) if key else None
        page = render("audit.html", title=report.title, report=report, signer=signer)
        page = signed(page, "html", key) if key else page
        html.write_bytes(page.encode("utf-8", "backslashreplace"))
    raise typer.Exit(report.verdict.exit_code)


def refuse_with(option: str, **others: object) -> None:
    """Stop if an input that `option` would silently ignore was given."""
    if given := [name for name, value in others.items() if value]:
        name = given[0] if given[0].isupper() else "--" + given[0].replace("_", "-")
        raise InputError(f"{name} cannot be used with {option}")


def exiting_2_on_errors(command: Callable[..., None]) -> Callable[..., None]:
    """Python exits with 1 for an exception, which a release gate would read as `fail`.

    Every audit command is registered through this.
    """

    @functools.wraps(command)
    def run(**options: Any) -> None:
        known = (InputError, RulesError, FilterError, RequestError)
        try:
            return command(**options)
        except (typer.Exit, typer.Abort, typer.BadParameter):
            raise
        except known as error:
            warn(str(error))
        except OSError as error:
            warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except Exception as error:
            missing = (error.name or "") if isinstance(error, ModuleNotFoundError) else ""
            if (package := missing.partition(".")[0]) in _EXTRA:
                warn(f"this audit needs {package}; install the extra: pip install '.[audit]'")
            else:
                traceback.print_exc()
        raise typer.Exit(_ERROR)

    return run
