import shutil
import threading
from types import SimpleNamespace

import pytest

from guard.reader.model import VOCABULARY, WEIGHTS, shipped_folder, version_of
from service.cli.summary import summary
from service.shadow.reader import BudgetedReader
from tests.support.sidecar import FACT, LABELLED, eventually

UNLISTED = "A porter with skin the color of toasted rye wheels a trunk."
VERSION = version_of(shipped_folder())


def send(sidecar, *texts, group=""):
    headers = {"x-altguard-group": group}
    sidecar.http.post("/v1/neutralize", json={"texts": texts}, headers=headers).raise_for_status()


def reports_naming(sidecar, reader):
    """The terminal's, and the attestation."""

    def report():
        return sidecar.http.get("/v1/rates").json()

    eventually(lambda: [each["reader"] for each in report().get("replicas", ())] == [reader])
    return summary(report()), sidecar.http.get("/v1/rates", params={"format": "html"}).text


def test_a_label_in_unlisted_words_is_a_leak_and_knowledge_is_not(start):
    sidecar = start(sample_rate=1)
    send(sidecar, UNLISTED, FACT, LABELLED)

    eventually(lambda: sidecar.metric("shadow_samples_total", group="all") == 3)
    leaks = {"stage": "delivered", "group": "all"}
    assert sidecar.metric("shadow_flagged_total", **leaks) == 1
    assert sidecar.metric("shadow_flagged_total", signal="skin_tone", **leaks) == 1
    assert sidecar.metric("versions_total", kind="reader", version=VERSION) == 3
    assert sidecar.metric("reader_failed") == 0
    for shown in reports_naming(sidecar, VERSION):
        assert f"word lists and learned reader {VERSION}" in shown


@pytest.mark.parametrize("fault", ["missing", "damaged", "turned off"])
def test_without_it_serving_and_the_word_lists_go_on(start, monkeypatch, tmp_path, caplog, fault):
    if fault == "damaged":
        shutil.copy(shipped_folder() / VOCABULARY, tmp_path)
        (tmp_path / WEIGHTS).write_bytes(b"no model")
    monkeypatch.setattr("service.shadow.reader.shipped_folder", lambda: tmp_path)
    has_failed = fault != "turned off"
    sidecar = start(sample_rate=1, reader_cpu=0.1 * has_failed)
    send(sidecar, UNLISTED, LABELLED)

    eventually(lambda: sidecar.metric("shadow_samples_total", group="all") == 2)
    assert sidecar.outcomes() == {"clean": 1, "neutralized": 1}
    assert sidecar.metric("shadow_flagged_total", signal="skin_tone", group="all") == 1
    assert sidecar.metric("reader_failed") == has_failed
    assert ("cannot load" in caplog.text) == has_failed
    for shown in reports_naming(sidecar, "failed" if has_failed else "off"):
        assert "word lists only" in shown
        assert ("could not load" in shown) == has_failed


def test_past_the_budget_a_sample_is_in_no_count_but_the_skipped(start):
    sidecar = start(sample_rate=1, reader_cpu=1e-4)
    send(sidecar, *(f"{UNLISTED} It is number {number}." for number in range(200)))

    def scored():
        return sidecar.metric("shadow_samples_total", group="all")

    eventually(lambda: scored() + sidecar.metric("shadow_skipped_total") == 200)
    assert 0 < scored() < 200
    assert sidecar.metric("shadow_flagged_total", stage="raw", group="all") == scored()
    assert sidecar.metric("shadow_skipped_total", reason="reader_budget") == 200 - scored()


def test_the_budget_holds_and_favours_no_group(monkeypatch):
    clock = SimpleNamespace(wall=0.0, cpu=0.0)
    fake = SimpleNamespace(monotonic=lambda: clock.wall, thread_time=lambda: clock.cpu)
    monkeypatch.setattr("service.shadow.reader.time", fake)
    reader, read = BudgetedReader(0.1), [0, 0]

    # Twice what it can afford, from two groups in turn, of which one has the longer texts.
    for number in range(20_000):
        clock.wall += 0.1
        if reader.can_afford():
            with reader.charged():
                clock.cpu += (0.01, 0.03)[number % 2]
            read[number % 2] += 1

    assert clock.cpu / clock.wall == pytest.approx(0.1, abs=0.004)
    assert read[0] / read[1] == pytest.approx(1, abs=0.1)


def test_a_stop_does_not_wait_for_a_long_queue(start, monkeypatch):
    monkeypatch.setattr("service.shadow.scorer._STOP_SECONDS", 0)
    sidecar, scored, has_stopped = start(sample_rate=1), [], threading.Event()
    scorer = sidecar.runtime.scorer
    monkeypatch.setattr(scorer, "_record", lambda each: scored.append(each) or has_stopped.wait())
    send(sidecar, *[UNLISTED] * 100)
    eventually(lambda: scored)

    sidecar.stop()
    has_stopped.set()

    eventually(lambda: not scorer._thread.is_alive())
    assert len(scored) == 1
