"""The shipped roles on a real PostgreSQL: enough for their work, and no more."""

import os
import subprocess
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import psycopg
import pytest

from service.config.settings import Settings
from service.ledger import schema
from service.ledger.database import Database
from tests.support.clients import REQUEST
from tests.support.ledger import Ledger
from tests.support.process import ALTGUARD
from tests.support.roles import READER, WRITER, Site, psql
from tests.support.sidecar import eventually


@pytest.fixture
def site(postgres):
    return Site(postgres.new_database())


def command(url, *arguments):
    line = [*ALTGUARD, "ledger", *arguments]
    environ = os.environ | {"ALTGUARD_DATABASE_URL": url}
    return subprocess.run(line, env=environ, capture_output=True, text=True)


def outcomes(sidecar, period="last 24h"):
    report = sidecar.http.get("/v1/rates", params={"period": period}).json()
    return +Counter(report.get("outcomes", {}))


def fill(url):
    """Counts that are added to, and groups that are published and held."""
    ledger = Ledger(url)
    for _ in range(2):
        ledger.count("2026-08-01", neutralized=4)
        ledger.batch.rules["abc"] = "[]"
        for group, size in (("black", 50), ("white", 60), ("indian", 2)):
            ledger.sample("2026-08-01", group, size, flagged=1)
        ledger.write()
    ledger.database.close()


def report_by(url):
    ledger = Ledger(url)
    with closing(ledger.database):
        return ledger.report("2026-08")


REWRITES = [
    "UPDATE altguard_counts SET neutralized = 0",
    "UPDATE altguard_counts SET start = start - 86400",
    "INSERT INTO altguard_counts SELECT (jsonb_populate_record(c, "
    """'{"start": 60, "neutralized": -4}')).* FROM altguard_counts c""",
    "DELETE FROM altguard_counts",
    "TRUNCATE altguard_counts",
    "UPDATE altguard_published_sums SET raw_skin_tone = 0",
    'UPDATE altguard_published_sums SET "group" = "group" || \'s\'',
    "DELETE FROM altguard_published_sums",
    "UPDATE altguard_reserved_sums SET n = 0",
    "UPDATE altguard_series SET app = 'other'",
    "DELETE FROM altguard_series",
    "UPDATE altguard_rules SET files = ''",
    "UPDATE altguard_meta SET kept_since = 2000000000",
    "UPDATE altguard_runs SET upstreams = '{}'",
    "UPDATE altguard_runs SET started = 0",
    "DELETE FROM altguard_runs",
    "ALTER TABLE altguard_counts DISABLE TRIGGER altguard_update",
    "DROP FUNCTION altguard_refuse CASCADE",
    "DROP TABLE altguard_counts",
    "CREATE TABLE mine (n int)",
]


def assert_refused(url, statements):
    refusals = (psycopg.errors.InsufficientPrivilege, psycopg.errors.RaiseException)
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            with pytest.raises(refusals):
                connection.execute(statement)
                pytest.fail(f"allowed: {statement}")


def test_the_writer_only_adds_and_the_reader_only_reads(site, postgres):
    done = command(site.owner, "--writer", WRITER, "--reader", READER)
    assert f"has format {schema.FORMAT} and keeps everything" in done.stdout, done.stderr
    with psycopg.connect(site.owner) as connection:
        connection.execute(f"GRANT ALL ON altguard_counts TO {WRITER}, {READER}")
    site.maintain()
    fill(site.writer)

    assert_refused(site.writer, REWRITES)
    additions = ["UPDATE altguard_counts SET clean = 1", "DELETE FROM altguard_held_sums"]
    assert_refused(site.reader, [*REWRITES, *additions, "INSERT INTO altguard_rules VALUES (1, 1)"])

    fill(single_role := postgres.new_database())
    limited, plain = report_by(site.reader), report_by(single_role)
    assert limited["outcomes"] == plain["outcomes"]
    assert limited["outcomes"]["neutralized"] == 8
    (comparison,) = limited["groups"]["comparisons"]
    sizes = {each["group"]: each["n"] for each in comparison["measures"][0]["groups"]}
    assert sizes["black"] == 100


@pytest.mark.parametrize("is_released", [False, True], ids=["empty", "of format 1"])
def test_counts_wait_for_the_owner_to_create_or_upgrade(site, start, caplog, is_released):
    if is_released:
        with psycopg.connect(site.owner) as connection:
            connection.execute(Path(__file__).with_name("format-1.sql").read_text())
            connection.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {WRITER}")
    guard = start(database_url=site.writer)
    assert guard.http.post("/v1/messages", json=REQUEST).is_success
    eventually(lambda: "as its owner, run `altguard ledger" in caplog.text)

    site.maintain()

    reports = start(database_url=site.reader, reports_only=True)
    eventually(lambda: outcomes(reports).total() == 1)
    assert outcomes(reports, "2026-Q3").total() == 1018 * is_released
    assert outcomes(guard).total() == 1


def test_rights_and_limits_outlast_the_next_upgrade(site, monkeypatch):
    site.maintain()
    upgrade = partial(schema._add_columns, table=schema.counts, names=["new"])
    monkeypatch.setattr(schema, "_UPGRADES", (*schema._UPGRADES, upgrade))
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)

    with closing(Database(Settings(database_url=site.owner).ledger, writes=True)) as database:
        database.prepare()
    fill(site.writer)

    assert_refused(site.writer, REWRITES)
    assert report_by(site.reader)["outcomes"]["neutralized"] == 8


def test_retention_is_left_to_the_owner(site, start, caplog):
    caplog.set_level("INFO", "service.ledger")
    site.maintain()
    ledger = Ledger(site.writer)
    for days_ago in (40, 35, 29):
        ledger.count(time.time() - days_ago * 86400, exempt=1)
    ledger.write()
    ledger.database.close()
    guard = start(database_url=site.writer, retention_days=30)
    eventually(lambda: "left for the ledger's owner" in caplog.text)
    assert (outcomes(guard, "last 60d"), guard.metric("ledger_up")) == ({"exempt": 3}, 1)

    site.maintain(retention_days=30)

    assert outcomes(guard, "last 60d") == {"exempt": 1}
    assert "counts wait" not in caplog.text


def test_a_guard_of_a_single_role_carries_on_while_roles_are_added(site, start):
    guard = start(database_url=site.owner)
    for replies in (1, 2):
        assert guard.http.post("/v1/messages", json=REQUEST).is_success
        eventually(lambda replies=replies: outcomes(guard).total() == replies)
        site.maintain()


def test_mistakes_are_named(site, tmp_path):
    for url, arguments, cause in [
        (site.owner, ["--writer", "nobody"], "has no role 'nobody'"),
        (site.owner, ["--reader", "altguard"], "cannot limit 'altguard'"),
        (site.owner, ["--writer", WRITER, "--reader", WRITER], "must be different roles"),
        (site.writer, ["--writer", WRITER], "permission denied"),
        (f"sqlite:///{tmp_path}/ledger", ["--writer", WRITER], "SQLite has no roles"),
    ]:
        done = command(url, *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    done = psql(site.admin, {})
    assert done.returncode and "set WRITER_PASSWORD" in done.stderr
