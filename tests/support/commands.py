"""Run a command in the test's own process, which saves it a second or more of imports."""

import logging
import sys
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from service.cli.main import main


def in_process(*arguments, stdin=b"", **environ):
    """Gives what `subprocess.run` would."""
    log = logging.getLogger("service")
    level = log.level
    with (
        patch.object(sys, "argv", ["altguard", *arguments]),
        CliRunner().isolation(input=stdin, env=environ) as (out, err, _),
    ):
        try:
            with pytest.raises(SystemExit) as ended:
                main()
        finally:
            log.setLevel(level)  # `describe` changes it
        sys.stdout.flush()
        sys.stderr.flush()
        return CompletedProcess(arguments, ended.value.code, out.getvalue(), err.getvalue())
