"""What the audit commands share: options, errors, and publishing the report."""

import functools
import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer
from pydantic import BaseModel

from service.cli.common import EXPLAINED_ERRORS, ConfigOption, JsonOption, as_json_text, warn, write
from service.cli.signing import SignOption, signing_key
from service.config.errors import InputError
from service.config.settings import Settings
from service.config.sources import Config

if TYPE_CHECKING:
    from service.audit.report import Report
    from service.audit.runner import Runner

MODEL = "PROVIDER[:MODEL]"
_EXTRA = frozenset({"scipy", "pyarrow", "huggingface_hub", "pycocoevalcap", "selectolax"})
_ERROR = 2


def _in_a_folder(path: Path | None) -> Path | None:
    if path and not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    return path


ModelOption = Annotated[
    str | None, typer.Option(metavar=MODEL, help="The model to audit. Default: the describer.")
]


@dataclass
class Calls:
    """The options of an audit that calls a model."""

    concurrency: Annotated[int, typer.Option(min=1, max=32, help="Calls at once.")] = 4
    receipts: Annotated[
        Path | None,
        typer.Option(
            help="Where to record the run, or the run to resume. Default: a new file here.",
            dir_okay=False,
        ),
    ] = None
    rescore: Annotated[
        Path | None, typer.Option(help="Score these receipts again, with no model.", dir_okay=False)
    ] = None
    config: ConfigOption = None

    def replay(self, audit: str, **inputs: object) -> "Runner | None":
        """The run to score again, if one is named. `inputs` are those that only a new run takes."""
        from service.audit.runner import Runner

        if not self.rescore:
            return None
        refuse_with("--rescore", **inputs, receipts=self.receipts)
        return Runner.replay(audit, self.rescore)

    def start(self, audit: str, plan: BaseModel, settings: Settings) -> "Runner":
        from service.audit.runner import Runner

        return Runner.start(audit, plan.model_dump(), settings, self.receipts, self.concurrency)

    def settings(self, **flags: object) -> Settings:
        return Config(self.config, flags).load()


@dataclass
class Output:
    """The options of every audit."""

    html: Annotated[
        Path | None,
        typer.Option(
            help="Also write the report to this file.", dir_okay=False, callback=_in_a_folder
        ),
    ] = None
    sign: SignOption = None
    as_json: JsonOption = False

    def __post_init__(self) -> None:
        self._key = signing_key(self.sign)

    def publish(self, report: "Report") -> NoReturn:
        """Print the report, write its HTML, and exit with its verdict's code."""
        from service.reports.signing import key_id, signed

        key = self._key
        if self.as_json or (key and not self.html):
            text = as_json_text(report.as_json())
            write(signed(text, "json", key) if key else text)
        else:
            from service.cli.audit.terminal import show

            show(report)
        if self.html:
            from service.html.rendering import render

            signer = key_id(key.public_key()) if key else None
            page = render("audit.html", title=report.title, report=report, signer=signer)
            page = signed(page, "html", key) if key else page
            self.html.write_bytes(page.encode("utf-8", "backslashreplace"))
        raise typer.Exit(report.verdict.exit_code)


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Turn each parameter that is a dataclass into one option for each of its fields."""
    own = inspect.signature(command).parameters
    shared: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    parameters = [each for name, each in own.items() if name not in shared]
    for group in shared.values():
        parameters += inspect.signature(group).parameters.values()

    @functools.wraps(command)
    def run(**options: Any) -> None:
        for name, group in shared.items():
            options[name] = group(**{each.name: options.pop(each.name) for each in fields(group)})
        command(**options)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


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
        try:
            return command(**options)
        except (typer.Exit, typer.Abort, typer.BadParameter):
            raise
        except EXPLAINED_ERRORS as error:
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
