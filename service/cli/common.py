"""What the commands share: options, and how they print."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from guard import FilterError, Rules, RulesError
from guard.files import suggestion
from service.config.apps import DEFAULT_APP, App, Policy
from service.config.compiled import compiled_rules
from service.config.errors import InputError
from service.config.settings import Settings
from service.config.sources import Config
from service.exchange.errors import RequestError
from service.ledger import LedgerError

AppOption = Annotated[str, typer.Option(help="Apply the policy of this app.")]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", help="A TOML settings file.", show_default=False)
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
RulesOption = Annotated[
    Path | None, typer.Option("--rules", help="An overlay folder.", show_default=False)
]
ProfileOption = Annotated[
    str | None, typer.Option(help="neutral, document, appearance, off, or one of your own.")
]
LangOption = Annotated[str | None, typer.Option(help="Such as en or pt-BR. Default: detect.")]
AllowOption = Annotated[
    list[str] | None,
    typer.Option(metavar="TERM", help="A term that people use of themselves. Repeatable."),
]

EXPLAINED_ERRORS = (InputError, RulesError, FilterError, RequestError, LedgerError)
"""Their message is all that a user needs."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def app_named(settings: Settings, name: str, profile: str | None, rules: Rules) -> App:
    """`--profile` comes before the app's own choice."""
    if name != DEFAULT_APP and name not in settings.apps:
        raise InputError(f"no app {name!r} is configured{suggestion(name, settings.apps)}")
    if profile:
        apps = {key: own.model_copy(update={"profile": None}) for key, own in settings.apps.items()}
        settings = settings.model_copy(update={"profile": profile, "apps": apps})
    return Policy.from_settings(settings, rules).apps[name]


def chosen_app(config: Path | None, name: str, rules: Path | None, profile: str | None) -> App:
    settings = Config(config, {"rules": rules, "profile": profile}).load()
    return app_named(settings, name, profile, compiled_rules(settings.rules))


def write(text: str) -> None:
    """As UTF-8 whatever the locale, and with line ends as they are."""
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace"))
    sys.stdout.buffer.flush()


def as_json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def write_json(value: object) -> None:
    write(as_json_text(value))


def printable(text: str) -> str:
    """A model's words or a file's name, with no power over the terminal."""
    return _CONTROL.sub("\ufffd", text)


def warn(message: str) -> None:
    print(f"altguard: {printable(message)}", file=sys.stderr)


def new_app() -> typer.Typer:
    # Rich's help shows a flag as `--json <bool>`, as if it took a value.
    return typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )


def run(app: typer.Typer) -> None:
    try:
        app(prog_name="altguard")
    except EXPLAINED_ERRORS as error:
        warn(str(error))
        raise SystemExit(2) from None
