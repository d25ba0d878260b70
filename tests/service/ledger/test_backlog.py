"""Counts that a stop finds undelivered reach the ledger once, or the report says they did not."""

import gzip
import json
import os
import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import pytest

from service.config.settings import Settings
from service.ledger import LedgerError, courier
from service.ledger.backlog import FORMAT, Backlog
from service.ledger.entries import COUNTS, SUMS, Batch, Cell, Run, Series
from service.telemetry.metrics import Metrics
from tests.support.clients import REQUEST
from tests.support.ledger import Ledger, at, run_of
from tests.support.sidecar import LABELLED, eventually

RUN = replace(run_of("gone", "2026-08-01 10:00", "2026-08-01 10:30"), id="a" * 32)
SAVED = Path(__file__).with_name("backlog-1.json")


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(courier, "_STOP_SECONDS", 1)
    monkeypatch.setattr(courier, "_SECONDS_BETWEEN_LOOKS", 0)


@pytest.fixture
def sqlite(tmp_path):
    ledger = Ledger(f"sqlite:///{tmp_path}/ledger.sqlite3")
    yield ledger
    ledger.database.close()


def backlog_of(ledger):
    return Backlog(ledger.settings, Metrics())


def leave_behind(ledger):
    """A file of two batches, with 3 and 4 clean replies, and 60 samples."""
    deliveries = []
    for number, replies in ((1, 3), (2, 4)):
        ledger.batch = Batch(number, entries=replies)
        ledger.count("2026-08-01 10:20", clean=replies)
        deliveries.append((RUN, ledger.batch))
    for group in ("black", "white"):
        ledger.sample("2026-08-01", group, 30, flagged=2)
    ledger.batch = Batch(1)
    backlog = backlog_of(ledger)
    backlog.save(deliveries, at("2026-08-01 10:20"))
    (file,) = backlog.folder.iterdir()
    return file


def deliver(ledger, backlog=None):
    return (backlog or backlog_of(ledger)).deliver_one(partial(courier.write, ledger.database))


def group_sizes(report):
    (comparison,) = report["groups"]["comparisons"]
    return {each["group"]: each["n"] for each in comparison["measures"][0]["groups"]}


def assert_counted_once(ledger):
    report = ledger.report("2026-08")
    assert report["outcomes"]["clean"] == 7
    assert group_sizes(report) == {"black": 30, "white": 30}
    assert [each["state"] for each in report["replicas"]] == ["stopped"]


def rates(sidecar):
    return sidecar.http.get("/v1/rates").json()


def outcomes(sidecar):
    return +Counter(rates(sidecar).get("outcomes", {}))


def test_stops_while_postgresql_is_down_lose_nothing(start, provider, postgres, tmp_path):
    provider.says(f"{LABELLED} Zorblax.")
    settings = {"database_url": postgres.new_database(), "data_dir": tmp_path / "data"}
    settings |= {"sample_rate": 0, "reader_cpu": 0}
    before = start(replica="before", **settings)
    assert before.http.post("/v1/messages", json=REQUEST).is_success
    eventually(lambda: outcomes(before) == {"neutralized": 1})

    postgres.crash()
    try:
        during = start(replica="during", **settings)
        for sidecar, group in ((before, "Black"), (during, "White")):
            for number in range(12):
                text = {"text": f"A woman reads page {number} of Zorblax."}
                headers = {"x-altguard-group": f"race={group}"}
                assert sidecar.http.post("/v1/neutralize", json=text, headers=headers).is_success
            assert sidecar.http.post("/v1/messages", json=REQUEST).is_success
            eventually(lambda s=sidecar: s.metric("shadow_samples_total", dimension="race") == 12)
            sidecar.stop()
    finally:
        postgres.start()

    files = list(tmp_path.glob("data/waiting/*/*"))
    assert [file.stat().st_mode & 0o777 for file in files] == [0o600, 0o600]
    for text in (gzip.decompress(file.read_bytes()).decode() for file in files):
        assert "Zorblax" not in text
        # One sum for the whole outage, and none for its first moment.
        cells = [cell for each in json.loads(text)["deliveries"] for cell in each["reserves"]]
        assert [sums["n"] >= 10 for _, sums in cells] == [True]

    after = [start(replica=name, **settings) for name in ("one", "two")]
    eventually(lambda: not any(file.exists() for file in files))
    report = rates(after[0])
    assert outcomes(after[0]) == {"neutralized": 3, "clean": 24}
    assert group_sizes(report) == {"black": 12, "white": 12}
    states = {each["replica"]: each["state"] for each in report["replicas"]}
    assert (states["before"], states["during"]) == ("stopped", "stopped")
    assert not {"unclean_stop", "counts_lost"} & {gap["kind"] for gap in report["gaps"]}
    for sidecar in after:
        sidecar.stop()
    assert not list(tmp_path.glob("data/waiting/*/*"))


@pytest.mark.parametrize("commits", ["before it hangs", "after the stop"])
def test_a_write_that_hangs_through_the_stop_counts_once(start, monkeypatch, commits):
    write, hangs, wakes = courier.write, threading.Event(), threading.Event()
    threads = []

    def hanging(database, run, batch):
        if not batch.counts or hangs.is_set():
            return write(database, run, batch)
        threads.append(threading.current_thread())
        if commits == "before it hangs":
            write(database, run, batch)
        hangs.set()
        wakes.wait(60)
        return write(database, run, batch)

    monkeypatch.setattr(courier, "write", hanging)
    first = start(sample_rate=0)
    first.http.post("/v1/messages", json=REQUEST)
    eventually(hangs.is_set)
    first.http.post("/v1/messages", json=REQUEST)
    first.stop()
    wakes.set()
    threads[0].join()
    (file,) = first.runtime.settings.data_folder.glob("waiting/*/*")

    second = start()
    eventually(lambda: not file.exists())
    assert outcomes(second).total() == 2


@pytest.mark.parametrize("crashes_after", [1, 2])
def test_a_crash_while_delivering_counts_nothing_twice(ledger, crashes_after):
    file = leave_behind(ledger)

    def crashing(run, batch):
        courier.write(ledger.database, run, batch)
        if batch.number == crashes_after:
            raise SystemExit

    with pytest.raises(SystemExit):
        backlog_of(ledger).deliver_one(crashing)

    assert deliver(ledger)
    assert not file.exists()
    assert_counted_once(ledger)


def test_replicas_that_deliver_one_file_together_count_it_once(ledger):
    leave_behind(ledger)
    all_have_read = threading.Barrier(4)

    def replica(_):
        own = Ledger(ledger.url)

        def write(run, batch):
            all_have_read.wait(30)
            courier.write(own.database, run, batch)

        backlog_of(own).deliver_one(write)
        own.database.close()

    with ThreadPoolExecutor(4) as together:
        list(together.map(replica, range(4)))

    assert_counted_once(ledger)


def flipped(content):
    return content[:100] + bytes([content[100] ^ 1]) + content[101:]


SPOILED = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[:-30],
    "one bit": flipped,
    "zeros": lambda content: bytes(len(content)),
    "not ours": lambda content: gzip.compress(b'{"format": 1, "deliveries": [7]}'),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_damaged_file_is_set_aside_and_the_report_owns_up(sqlite, caplog, how):
    file, metrics = leave_behind(sqlite), Metrics()
    file.write_bytes(content := SPOILED[how](file.read_bytes()))

    assert [deliver(sqlite, Backlog(sqlite.settings, metrics)) for _ in "12"] == [True, False]

    report = sqlite.report("2026-08")
    (gap,) = (gap for gap in report["gaps"] if gap["kind"] == "counts_lost")
    assert (gap["lost"], gap["seconds"], report["outcomes"]["clean"]) == (7, 600, 0)
    assert metrics.registry.get_sample_value("altguard_ledger_dropped_total") == 7
    assert f"the counts in {file}.damaged are lost" in caplog.text
    assert Path(f"{file}.damaged").read_bytes() == content


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_draft_is_left_to_its_writer_for_a_minute(sqlite, is_whole):
    file = leave_behind(sqlite)
    draft = file.rename(f"{file}.part")
    draft.write_bytes(draft.read_bytes()[: None if is_whole else 200])

    assert not deliver(sqlite)
    os.utime(draft, (0, 0))
    assert deliver(sqlite)

    report = sqlite.report("2026-08")
    lost = sum(gap["lost"] or 0 for gap in report["gaps"])
    assert (report["outcomes"]["clean"], lost) == ((7, 0) if is_whole else (0, 7))


def test_a_newer_file_and_a_strangers_are_left_and_named_once(sqlite, caplog):
    file, backlog = leave_behind(sqlite), backlog_of(sqlite)
    file.write_bytes(gzip.compress(b'{"format": 2, "deliveries": "otherwise"}'))
    (copy := file.with_name("copy.json.gz")).touch()

    assert not deliver(sqlite, backlog) and not deliver(sqlite, backlog)

    assert caplog.text.count(f"{file} is not counted: it has format 2; upgrade") == 1
    assert caplog.text.count(f"{copy} is not counted") == 1
    assert file.exists()


def test_another_ledgers_file_waits_until_it_is_moved(sqlite, tmp_path, caplog):
    file = leave_behind(sqlite)
    other = Ledger(f"sqlite:///{tmp_path}/other.sqlite3")
    folder = backlog_of(other).folder

    assert not deliver(other)
    assert f"move it to {folder}" in caplog.text

    folder.mkdir()
    shutil.move(file, folder)
    assert deliver(other)
    assert_counted_once(other)
    other.database.close()


def test_a_new_role_or_password_is_the_same_ledger():
    urls = ("postgresql://a:1@db/one", "postgres://b:2@db/one?sslmode=require", "postgres://db/two")
    same, again, other = (Backlog(Settings(database_url=url), Metrics()).folder for url in urls)

    assert same == again != other


def test_a_file_that_the_database_refuses_holds_up_no_other(sqlite, caplog):
    refused = leave_behind(sqlite)
    backlog_of(sqlite).save([(replace(RUN, id="b" * 32), Batch(1))], RUN.started)

    def write(run, batch):
        if run.id == RUN.id:
            raise LedgerError("the ledger says no")

    assert backlog_of(sqlite).deliver_one(write)

    assert list(refused.parent.iterdir()) == [refused]
    assert f"{refused} is not counted: the ledger says no" in caplog.text


def test_a_folder_that_cannot_be_written_is_named_at_the_start_and_the_stop(
    start, tmp_path, closed_port, caplog
):
    (tmp_path / "file").touch()
    url = f"postgresql://127.0.0.1:{closed_port}/ledger"
    sidecar = start(database_url=url, data_dir=tmp_path / "file" / "data", sample_rate=0)
    eventually(lambda: f"would lose counts: {tmp_path}/file/data/waiting: Not a" in caplog.text)
    assert sidecar.http.post("/v1/messages", json=REQUEST).is_success
    sidecar.stop()

    (last,) = (each for each in caplog.records if "never reached the ledger" in each.message)
    assert last.entries == 1


def test_a_file_of_format_1_is_counted(sqlite):
    # Never write this file again: it stands for those that an earlier release leaves behind.
    leave_behind(sqlite).write_bytes(gzip.compress(SAVED.read_bytes()))

    assert deliver(sqlite)
    assert_counted_once(sqlite)


def test_a_new_column_takes_a_new_format():
    """An older guard would deliver the file without that column, and then delete it."""
    sizes = tuple(map(len, (COUNTS, SUMS, Series._fields, Cell._fields, fields(Run))))

    assert (FORMAT, sizes) == (1, (25, 23, 9, 7, 13))
