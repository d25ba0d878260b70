import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import in_process
from tests.support.ledger import Ledger

COMMAND = Path(sys.executable).with_name("altguard")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALTGUARD_DATA_DIR", str(tmp_path))

    def run(*arguments):
        done = in_process(*arguments)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    return run


def test_every_format_of_one_quarter(run, tmp_path):
    ledger = Ledger(f"sqlite:///{tmp_path}/ledger.sqlite3")
    ledger.count("2026-08-01", {"model": "\x1b[2J"}, clean=1900, neutralized=100, race=100)
    ledger.sample("2026-08-01", "black", 200, flagged=40)
    ledger.sample("2026-08-01", "white", 200)
    ledger.batch.rules["abc"] = '[{"name": "en.toml"}]'
    ledger.write()
    ledger.database.close()

    summary = subprocess.check_output([COMMAND, "report", "Q3", "2026", "--by", "group"], text=True)
    assert "Neutralization rate: 5.0% (95%: 4.1% to 6.0%)" in summary
    assert "200  20.0% (95%: 15.0% to 26.1%)" in summary
    assert "\x1b" not in summary
    assert "2026-08    2,000    2,000  5.0%" in run("report", "2026-Q3", "--by", "month").stdout
    report = json.loads(run("report", "--from", "2026-07", "--to", "2026-09", "--json").stdout)
    assert report["neutralization_rate"] == 0.05
    for name, start in (("q3.csv", "from,to,"), ("q3.HTML", "<!doctype html>")):
        assert run("report", "2026-Q3", "-o", name).returncode == 0
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert json.loads(run("rules", "show", "abc").stdout)["files"] == [{"name": "en.toml"}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "there is no ledger at"),
        (["01/02/2026"], "ambiguous"),
        (["-o", "q3.pdf"], "end the name in"),
    ],
)
def test_errors_name_their_cause_and_create_nothing(run, tmp_path, arguments, message):
    done = run("report", *arguments)

    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert message in done.stderr
