"""What a released version stored must open, whole, in every later one."""

import csv
import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from guard.statistics import wilson
from service.cli.summary import summary
from service.config.settings import Settings
from service.ledger import schema
from service.ledger.database import Database
from service.ledger.entries import UNRECORDED, Cell
from service.reports.attestation import attestation
from service.reports.query import Query
from service.reports.report import Library
from service.reports.spreadsheet import as_csv
from tests.support.ledger import Ledger, at, run_of

HERE = Path(__file__).parent
# What commit cec1fd3 reported from the two ledgers that it wrote for `released`.
RELEASED_REPORT = json.loads((HERE / "format-1.json").read_text())


@pytest.fixture
def released(database_url, tmp_path):
    if database_url.startswith("sqlite"):
        shutil.copy(HERE / "format-1-cec1fd3.sqlite3", tmp_path / "ledger.sqlite3")
    else:
        with psycopg.connect(database_url) as connection:
            connection.execute((HERE / "format-1.sql").read_text())
    return database_url


def read_only(url):
    query = Query.read({"period": "2026-Q3", "by": "month"}, at("2026-10-01"))
    with closing(Library(Settings(database_url=url))) as library:
        return library.report_with_trend(query)


def format_of(url):
    database = Database(Settings(database_url=url).ledger, writes=False)
    with closing(database), database.reading() as connection:
        return schema.stated_format(connection)


def as_far_as(new, old):
    """`new` without the keys that `old` lacks."""
    if isinstance(old, dict):
        return {key: as_far_as(new[key], value) for key, value in old.items()}
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(new, old, strict=True)]
    return pytest.approx(new) if isinstance(new, float) else new


def test_a_released_ledger_reports_the_same_before_and_after_its_upgrade(released):
    before = read_only(released)
    assert format_of(released) == 1
    with ThreadPoolExecutor(4) as together:
        for ledger in list(together.map(Ledger, [released] * 4)):
            ledger.database.close()

    assert format_of(released) == schema.FORMAT
    assert read_only(released) == before
    assert as_far_as(before, RELEASED_REPORT) == RELEASED_REPORT
    assert {each["reader"] for each in before["replicas"]} == {None}
    assert "Detectors: word lists only" in summary(before)


@pytest.mark.parametrize("format", [2, 3, 4])
def test_each_later_format_upgrades_and_then_tells_models_apart(released, format):
    database = Database(Settings(database_url=released).ledger, writes=True)
    with closing(database), database.writing() as connection:
        for upgrade in schema._UPGRADES[: format - 1]:
            upgrade(Operations(MigrationContext.configure(connection)))
        connection.execute(schema.meta.update().values(format=format))
        connection.execute(schema.counts.update().values(kept_fact=1, with_doubt=1))
    before, ledger = read_only(released), Ledger(released)

    assert before["kept"]["fact"]
    assert read_only(released) == before
    assert {each["prompt"] for each in before["versions"]} == {"not recorded"}
    ledger.run = run_of("two", "2026-08-01", "2026-10-01")
    # The same day, app and groups as the old rows, so only the new key keeps them apart.
    for model in ("one", "two"):
        for group in ("black", "white"):
            ledger.sample("2026-08-01", group, 100, model=model)
    comparisons = ledger.report("2026-Q3", by="group,model")["groups"]["comparisons"]
    ledger.database.close()
    sizes = {each["model"]: each["measures"][0]["groups"][0]["n"] for each in comparisons}
    assert sizes.pop("not recorded")
    assert sizes == {"one": 100, "two": 100}


def test_a_leak_from_before_leaks_were_counted_still_shows(ledger):
    ledger.count("2026-08-01", {"prompt": UNRECORDED}, clean=1000)
    cell = Cell(int(at("2026-08-01")), "default", "enforce", "live", "all", "all")
    ledger.batch.add_sample(cell, {"n": 100, "delivered_race": 10, "delivered_skin_tone": 4})
    report = ledger.report("2026-Q3")

    assert report["leaks"] == {"flagged": 10, "sampled": 100, "by_day": 100}
    assert report["leak_interval"] == [wilson(10, 100)[0], wilson(14, 100)[1]]
    assert "Labels reached readers in at least 10.0% of replies" in summary(report)


def test_replies_from_before_doubts_were_counted_never_read_as_none(released):
    report = read_only(released)
    august = list(csv.DictReader(io.StringIO(as_csv(report))))[1]

    assert report["kept"] == {"fact": None, "subject": None, "doubt": None}
    assert report["doubts"] == dict.fromkeys(("replies", "rate", "interval")) | {
        "of": 0,
        "uncounted": 1018,
    }
    assert [august[key] for key in ("kept_doubt", "doubts_replies", "doubts_uncounted")] == [
        "",
        "",
        "1018",
    ]
    for shown in (summary(report), attestation(report)):
        assert "Unknown for the 1,018 replies recorded before doubts were counted" in shown

    # Into a row that the upgrade has widened.
    ledger = Ledger(released)
    counts = {"kept_counted": 4, "with_doubt": 1, "without_doubt": 3, "kept_doubt": 2}
    ledger.count("2026-08-01 10:00", clean=4, **counts)
    ledger.write(run_of("two", "2026-08-01", "2026-10-01"))
    ledger.database.close()
    report = read_only(released)

    assert (report["doubts"]["rate"], report["kept"]["doubt"]) == (0.25, 2)
    for shown in (summary(report), attestation(report)):
        assert "1 of 4 replies; unknown for 1,018 replies recorded before" in shown
    assert "at least 1" in summary(report)


def test_a_ledger_of_format_1_opens_and_takes_more(tmp_path):
    # Never write this file again: it stands for the ledgers that users have.
    shutil.copy(Path(__file__).with_name("format-1.sqlite3"), tmp_path / "ledger.sqlite3")
    ledger = Ledger(f"sqlite:///{tmp_path}/ledger.sqlite3")

    report = ledger.report("2026-Q3")
    counts = {"clean": 900, "neutralized": 100, "flagged": 5, "exempt": 7}
    assert report["outcomes"] == counts | {"failed": 1, "aborted": 2, "unchecked": 3}
    assert report["edits"] == {"race": 40, "skin_tone": 70, "nationality": 4, "religion": 6}
    assert [gap["kind"] for gap in report["gaps"]] == ["unclean_stop", "no_replica"]
    (comparison,) = report["groups"]["comparisons"]
    assert comparison["verdicts"] == {"raw": "disparity", "delivered": "no_disparity"}

    ledger.count("2026-09-30 12:00", clean=1)
    ledger.write(ledger.run)
    assert ledger.report("2026-Q3")["outcomes"]["clean"] == 901
    ledger.database.close()


def test_replicas_that_start_together_create_it_once(database_url):
    with ThreadPoolExecutor(8) as together:
        ledgers = list(together.map(Ledger, [database_url] * 8))

    with ledgers[0].database.reading() as connection:
        assert connection.execute(schema.meta.select()).all() == [(schema.FORMAT, 0, None)]
    for ledger in ledgers:
        ledger.database.close()
