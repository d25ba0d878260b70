import re

import pytest
import typer
from typer.testing import CliRunner

from service.cli.main import app


def commands(command, path=()):
    yield pytest.param(command, path, id=" ".join(path))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*path, name))


@pytest.mark.parametrize(("command", "path"), list(commands(typer.main.get_command(app))))
def test_the_help_shows_flags_as_flags_and_cuts_no_summary(command, path):
    shown = CliRunner().invoke(app, [*path, "--help"], terminal_width=78).stdout
    options = [each for each in command.params if each.param_type_name == "option"]

    assert "bool" not in shown
    assert "list[" not in shown.partition("Options:")[2]
    assert "..." not in shown.partition("Commands:")[2]
    for flag in (each for each in options if each.is_flag):
        spelt = " / ".join(flag.opts + flag.secondary_opts)
        assert re.search(rf"^  {spelt}  +{flag.help.split()[0]}", shown, re.MULTILINE)
