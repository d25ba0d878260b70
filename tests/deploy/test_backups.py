"""The manual's own commands, on ledgers that are open for writing."""

import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from tests.deploy.image import ROOT
from tests.support.ledger import Ledger
from tests.support.postgres import programs
from tests.support.roles import Site

MANUAL = (ROOT / "docs" / "deploy.md").read_text(encoding="utf-8")


def steps(heading):
    """The commands that back up, and those that restore."""
    section = MANUAL.partition(f"\n### {heading}\n")[2].partition("\n#")[0]
    return re.findall(r"```sh\n(.+?)```", section, re.DOTALL)


def shell(script, folder, **variables):
    path = os.pathsep.join(map(str, (Path(sys.executable).parent, programs(), os.environ["PATH"])))
    command = ["bash", "-euo", "pipefail", "-c", script]
    subprocess.run(command, cwd=folder, env={"PATH": path, **variables}, check=True)


def filled(url):
    ledger = Ledger(url)
    ledger.count("2026-08-01", clean=9, neutralized=3)
    for group, size in (("black", 50), ("white", 60), ("indian", 2)):
        ledger.sample("2026-08-01", group, size, flagged=1)
    return ledger, ledger.report()


def add_one(ledger):
    ledger.count("2026-08-01", clean=1)
    assert ledger.report()["outcomes"]["clean"] == 10


def assert_restored(url, before):
    ledger = Ledger(url)
    with closing(ledger.database):
        assert ledger.report() == before
        ledger.batch.number = 2
        add_one(ledger)


def test_sqlite(program, tmp_path):
    program("sqlite3")
    back_up, restore = steps("SQLite")
    data = tmp_path / "the data"
    ledger, before = filled(f"sqlite:///{data}/ledger.sqlite3")

    shell(back_up, tmp_path, DATA_DIR=data)
    add_one(ledger)
    # As a guard that was killed leaves them.
    left = {file: file.read_bytes() for file in data.iterdir()}
    ledger.database.close()
    assert len(left) == 3
    for file, content in left.items():
        file.write_bytes(content)
    shell(restore, tmp_path, DATA_DIR=data)

    assert_restored(ledger.url, before)


@pytest.mark.parametrize("into", ["the same, damaged", "an empty one"])
def test_postgresql(postgres, tmp_path, into):
    back_up, restore = steps("PostgreSQL")
    site = Site(postgres.new_database())
    site.maintain()
    ledger, before = filled(site.writer)

    shell(back_up, tmp_path, OWNER_URL=site.owner)
    add_one(ledger)
    ledger.database.close()
    if into == "an empty one":
        site = Site(postgres.new_database())
    else:
        with psycopg.connect(site.owner) as connection:
            connection.execute("DROP TABLE altguard_series")
    shell(restore, tmp_path, OWNER_URL=site.owner)

    assert_restored(site.writer, before)
    with psycopg.connect(site.writer) as connection, pytest.raises(psycopg.errors.RaiseException):
        connection.execute("UPDATE altguard_counts SET clean = 0")
