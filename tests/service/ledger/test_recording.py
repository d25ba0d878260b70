"""What a running sidecar puts in the ledger, and what it does when it cannot."""

import hashlib
import json
import sqlite3
import time
from contextlib import closing

import pytest

from service.config.errors import SettingsError
from service.exchange.identity import prompt_version
from service.ledger import LedgerError, courier, schema
from tests.support.clients import MESSAGES, REQUEST
from tests.support.ledger import Ledger
from tests.support.sidecar import LABELLED, eventually

APPS = """
apps.watched.mode = "monitor"
apps.grader.profile = "off"
apps.tones.categories = ["skin_tone"]
"""


def settled(sidecar, replies, **parameters):
    def report():
        return sidecar.http.get("/v1/rates", params=parameters).json()

    eventually(lambda: sum(report().get("outcomes", {}).values()) >= replies)
    return report()


def ask(sidecar, app="default", **changes):
    return sidecar.http.post(f"/apps/{app}/v1/messages", json=REQUEST | changes)


def test_every_label_and_outcome_matches_the_metrics(start, provider):
    sidecar = start(APPS)
    provider.answers(529)
    ask(sidecar)
    provider.reset()
    provider.says(LABELLED)
    for app in ("default", "default", "watched", "grader", "tones"):
        ask(sidecar, app)
    for text in ("A cat sleeps.", "Женщина читает книгу у окна."):
        sidecar.http.post("/v1/neutralize", json={"text": text})

    report = settled(sidecar, 7)
    assert {k: v for k, v in report["outcomes"].items() if v} == sidecar.outcomes()
    assert (report["neutralization_rate"], report["would_neutralize_rate"]) == (3 / 4, 1)
    assert report["interval"] == pytest.approx([0.3006, 0.9544], abs=1e-4)
    assert (report["coverage"], report["provider_errors"]) == (4 / 6, 1)
    assert report["exemptions"]["profile_off"] == 1
    for mode in ("enforce", "monitor"):
        for category, count in report[mode]["edits"].items():
            assert count == sidecar.metric("edits_total", mode=mode, category=category)
    assert report["edits"]["race"] == 2
    assert settled(sidecar, 1, app="tones")["versions"] == [
        {
            "app": "tones",
            "mode": "enforce",
            "profile": "neutral",
            "categories": ["skin_tone"],
            "upstream": "anthropic",
            "model": REQUEST["model"],
            "rules": sidecar.runtime.policy.rules.version,
            "prompt": prompt_version(b"", MESSAGES[0]["content"][1]["text"].encode()),
            "replies": 1,
        }
    ]
    assert sidecar.http.get("/apps/watched/v1/rates").json()["neutralization_rate"] is None


def test_callers_cannot_make_up_many_models(sidecar, provider):
    provider.answers(404)
    ask(sidecar, model="sk-pasted-key")
    provider.reset()
    for number in range(40):
        ask(sidecar, model=f"model-{number}")

    rows = settled(sidecar, 40, by="model")["rows"]
    replies = {row["model"]: row["enforce"]["replies"] for row in rows}
    assert replies == {f"model-{number}": 1 for number in range(32)} | {"other": 8}


def test_the_rules_behind_a_version_outlive_their_files(start, tmp_path):
    (overlay := tmp_path / "rules").mkdir()
    (overlay / "signals.toml").write_text('format = 1\nrefusal.en = ["no can do"]')
    first = start(rules=overlay)
    version = first.http.get("/healthz").headers["x-altguard-rules"]
    first.stop()

    second = start()
    files = second.http.get(f"/v1/rules/{version}").json()["files"]
    assert [file["content"]["refusal"]["en"] for file in files if file["overlay"]] == [
        ["no can do"]
    ]
    content = json.dumps([file["content"] for file in files], sort_keys=True)
    assert hashlib.sha256(content.encode()).hexdigest().startswith(version)
    assert second.http.get("/v1/rules/0123456789ab").status_code == 404


def test_a_commit_whose_answer_is_lost_is_not_counted_twice(start, database_url, monkeypatch):
    write, repeated = courier.write, []

    def write_and_lose_the_answer(database, run, batch):
        write(database, run, batch)
        if batch.counts and batch.number not in repeated:
            repeated.append(batch.number)
            raise LedgerError("the connection broke")

    monkeypatch.setattr(courier, "write", write_and_lose_the_answer)
    sidecar = start(database_url=database_url, sample_rate=0)  # a sample may come in its own batch
    for replies in (1, 2):
        ask(sidecar)
        settled(sidecar, replies)
    sidecar.stop()

    assert len(repeated) == 2
    assert sum(settled(start(database_url=database_url), 2)["outcomes"].values()) == 2


def test_memory_is_bounded_and_the_report_owns_up(start, tmp_path, monkeypatch):
    monkeypatch.setattr("service.ledger.recorder._MOST_ROWS", 3)
    (blocked := tmp_path / "blocked").write_text("a file where the folder should be")
    sidecar = start(data_dir=blocked / "data", sample_rate=0)
    now = time.time()
    sidecar.runtime.ledger.clock = lambda: now
    for model in "abcdea":
        assert ask(sidecar, model=model).is_success
    assert sidecar.metric("ledger_pending_rows") == 3
    assert (sidecar.metric("ledger_dropped_total"), sidecar.metric("ledger_up")) == (2, 0)

    blocked.unlink()
    gaps = settled(sidecar, 4)["gaps"]
    assert [gap["lost"] for gap in gaps if gap["kind"] == "counts_lost"] == [2]


def newer(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE altguard_meta SET format = 99")


def without_a_table(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("DROP TABLE altguard_counts")


def overwritten(file):
    file.write_text("These were somebody's notes.\n" * 200)


def cut_short(file):
    file.write_bytes(file.read_bytes()[:20_000])


def scrambled_within(file):
    file.write_bytes(file.read_bytes()[:-8192] + b"\xff" * 8192)


@pytest.mark.parametrize(
    "spoil", [newer, without_a_table, overwritten, cut_short, scrambled_within]
)
def test_a_newer_or_damaged_file_is_left_untouched(start, tmp_path, caplog, spoil):
    file = tmp_path / "ledger.sqlite3"
    Ledger(f"sqlite:///{file}").database.close()
    spoil(file)
    before = file.read_bytes()

    sidecar = start(data_dir=tmp_path, sample_rate=0)
    assert ask(sidecar).is_success
    eventually(lambda: sidecar.metric("ledger_dropped_total") == 1)
    assert sidecar.metric("ledger_up") == 0
    assert sidecar.http.get("/readyz").is_success
    cause = "has format 99" if spoil is newer else "is damaged"
    assert f"the ledger is off until a restart: the ledger at {file} {cause}" in caplog.text
    refusal = sidecar.http.get("/v1/rates")
    assert refusal.status_code == 503
    assert cause in refusal.text
    sidecar.stop()
    assert file.read_bytes() == before


def test_a_removed_file_does_not_swallow_counts(start, tmp_path):
    sidecar = start(data_dir=tmp_path)
    eventually(lambda: sidecar.metric("ledger_up"))
    (tmp_path / "ledger.sqlite3").unlink()

    eventually(lambda: "was removed or replaced" in sidecar.http.get("/v1/rates").text)
    assert sidecar.metric("ledger_up") == 0


def test_a_running_replica_lets_go_when_a_newer_one_upgrades(start, ledger, caplog):
    sidecar = start(database_url=ledger.url)
    eventually(lambda: sidecar.metric("ledger_up"))
    with ledger.database.writing() as connection:
        connection.execute(schema.meta.update().values(format=schema.FORMAT + 1))

    assert ask(sidecar).is_success
    eventually(lambda: f"has format {schema.FORMAT + 1}" in caplog.text)
    with ledger.database.writing() as connection:
        assert not connection.execute(schema.counts.select()).all()


def test_retention_deletes_old_days_and_says_so(start, ledger):
    now = time.time()
    for days_ago in (40, 35, 29):
        ledger.count(now - days_ago * 86400, clean=1)
    ledger.write()

    sidecar = start(database_url=ledger.url, retention_days=30)

    def report():
        return sidecar.http.get("/v1/rates?period=last 60d").json()

    eventually(lambda: report()["outcomes"]["clean"] == 1)
    assert "deleted" in [gap["kind"] for gap in report()["gaps"]]
    assert sidecar.http.get("/v1/rates?period=all").json()["gaps"][0]["kind"] == "deleted"
    with ledger.database.writing() as connection:
        assert {
            row.start
            for row in connection.execute(schema.counts.select())
            if row.start < now - 31 * 86400
        } == set()


@pytest.mark.parametrize(
    "url", ["mysql://u:MARKER@h/d", "ledger.db", "sqlite://", "sqlite:///:memory:"]
)
def test_an_unusable_url_stops_start_up(start, url):
    with pytest.raises(SettingsError, match="must be postgresql://") as raised:
        start(database_url=url)
    assert "MARKER" not in str(raised.value)


@pytest.mark.parametrize("password", ["MARKER", "MAR%zzKER", "MARKER with space"])
def test_no_error_shows_the_password(start, closed_port, caplog, password):
    sidecar = start(database_url=f"postgres://me:{password}@127.0.0.1:{closed_port}/ledger")
    eventually(lambda: "counts wait in memory" in caplog.text)
    refusal = sidecar.http.get("/v1/rates")

    assert refusal.status_code == 503
    assert f"127.0.0.1:{closed_port}/ledger cannot be used" in refusal.text
    assert "KER" not in refusal.text + caplog.text
