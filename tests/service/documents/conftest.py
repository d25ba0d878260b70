import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from service.cli.main import main


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Run `altguard check` in this process, in a folder that holds these files."""
    monkeypatch.chdir(tmp_path)

    def check(*arguments, files=None):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.setattr(sys, "argv", ["altguard", "check", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return Done(ended.value.code, *capsys.readouterr())

    return check
