"""The commands. Each imports what it needs when it runs, so that all start fast."""

from importlib.metadata import version
from typing import Annotated

import typer

from service.cli.audit import audit
from service.cli.batch import batch
from service.cli.changes import diff, restore
from service.cli.check import check as check_files
from service.cli.common import ConfigOption, new_app, run
from service.cli.demo import demo
from service.cli.describe import describe
from service.cli.judge import judge
from service.cli.ledger import ledger
from service.cli.neutralize import neutralize
from service.cli.probes import probes
from service.cli.report import report, show
from service.cli.rules import check
from service.cli.signing import verify
from service.config.sources import Config
from service.telemetry import logs

app = new_app()
rules = typer.Typer(no_args_is_help=True, help="Work with the rules and your overlay.")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"altguard {version('altguard')}")
        raise typer.Exit


@app.callback()
def _altguard(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Keep race and skin-tone labels out of machine-written alt text."""


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="Default: 8080.")] = None,
    config: ConfigOption = None,
) -> None:
    """Run the sidecar."""
    from service.http.server import Server
    from service.runtime import Runtime

    runtime = Runtime(Config(config, {"host": host, "port": port}))
    logs.configure(runtime.settings.log_level)
    Server(runtime).run()


app.command()(describe)
app.command()(neutralize)
app.command("check")(check_files)
app.command()(demo)
app.command()(report)
app.command()(verify)
app.command()(ledger)
rules.command()(check)
rules.command()(diff)
rules.command()(show)
rules.command()(restore)
app.add_typer(rules, name="rules")
app.add_typer(probes, name="probes")
app.add_typer(batch, name="batch")
app.add_typer(audit, name="audit")
app.command()(judge)


def main() -> None:
    run(app)
