"""`altguard audit`: evaluations to run before a prompt or model ships."""

import typer

from service.cli.audit.common import exiting_2_on_errors, with_shared_options
from service.cli.audit.consistency import grader, pairs, structure
from service.cli.audit.descriptions import captions, people

audit = typer.Typer(no_args_is_help=True, help="Evaluate a model or prompt before it ships.")
for command in (people, grader, structure, pairs, captions):
    audit.command()(exiting_2_on_errors(with_shared_options(command)))
