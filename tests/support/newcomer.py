"""Follows a page of the manual in one real shell, and holds it to the outputs that it shows.

A `console` block has commands after `$ `, each followed by all of its output, in which `...` stands
for any text. Any other block is a file to save, and names it in a comment on its first line.
"""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
_STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_PATIENCE = 90


def shows(shown, printed):
    """Line breaks and indents may differ, so that a page can wrap a long line."""
    parts = (re.escape("".join(part.split())) for part in shown.split("..."))
    return bool(re.fullmatch(".*".join(parts), "".join(printed.split())))


class Newcomer:
    """Works in `folder`, which is made to look like a clone that `make install` has run in."""

    def __init__(self, folder, **environ):
        for name in ("Makefile", "pyproject.toml", "docs"):
            (folder / name).symlink_to(ROOT / name)
        (folder / ".venv").symlink_to(sys.prefix)
        self._output = folder / "output"
        self._shell = subprocess.Popen(
            ["bash"],
            cwd=folder,
            # make only prints its steps, which would reinstall the environment under this test.
            env=os.environ | {"MAKEFLAGS": "--dry-run", "HOME": str(folder)} | environ,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._shell, suppress(ProcessLookupError):
            os.killpg(self._shell.pid, signal.SIGKILL)

    def follow(self, page, stand_ins):
        """`stand_ins` replaces what a test cannot use, such as the page's ports."""
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        assert all(old in text for old in stand_ins)
        text = re.sub("|".join(map(re.escape, stand_ins)), lambda old: stand_ins[old[0]], text)
        blocks = _BLOCK.findall(text)
        assert 2 * len(blocks) == text.count("```"), "an indented block would be left out"
        for language, block in blocks:
            if language == "console":
                self.type(block)
            else:
                (name,) = re.findall(r"\A# (\S+)\n", block)
                Path(self._run("pwd")[1].strip(), name).write_text(block, encoding="utf-8")

    def type(self, console_block):
        assert console_block.startswith("$ "), console_block
        for command, shown in _STEP.findall(console_block):
            self._expect(command, shown)

    def _run(self, command):
        """Its exit code and what it printed."""
        line = f"{{ {command}\n}} >'{self._output}' 2>&1 </dev/null; echo $?"
        print(line, file=self._shell.stdin, flush=True)
        return int(self._shell.stdout.readline()), self._output.read_text(encoding="utf-8")

    def _expect(self, command, shown):
        """Tries again, as a reader would while a server starts or a count is on its way."""
        deadline = time.monotonic() + _PATIENCE
        while True:
            code, printed = self._run(command)
            # A command may fail only where the page shows what it says.
            if shows(shown, printed) and (code == 0 or shown.strip(". \n")):
                return
            assert time.monotonic() < deadline, f"$ {command}\n{printed}\nThe page has:\n{shown}"
            time.sleep(0.2)
