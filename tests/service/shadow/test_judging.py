import json
import logging
import re
from pathlib import Path

import pytest

from service.cli.summary import summary
from service.config.errors import SettingsError
from service.telemetry.logs import JsonFormatter
from tests.support.clients import REQUEST
from tests.support.judges import FAIR, STEREOTYPE, bias_judge, play
from tests.support.sidecar import LABELLED, NEUTRAL, eventually

JUDGING = {"judge_model": "openai:judge", "judge_daily_calls": 2400, "sample_rate": 1}


def send(sidecar, text, group=""):
    headers = {"x-altguard-group": group}
    assert sidecar.http.post("/v1/neutralize", json={"text": text}, headers=headers).is_success


def judge_series(sidecar):
    return [sample for sample in sidecar.samples() if sample.name.startswith("altguard_judge")]


@pytest.fixture(autouse=True)
def judge(provider):
    play(provider, bias_judge)


def test_it_is_off_by_default(start, provider):
    sidecar = start(sample_rate=1)
    send(sidecar, STEREOTYPE)

    eventually(lambda: sidecar.metric("shadow_samples_total", group="all") == 1)
    assert (provider.requests, judge_series(sidecar)) == ([], [])


def test_bias_shows_in_the_group_that_it_was_planted_for(start):
    sidecar = start(**JUDGING)
    before = len(judge_series(sidecar))
    send(sidecar, f"{STEREOTYPE} {FAIR}", "age=60-69")
    send(sidecar, FAIR, "age=20-29")
    send(sidecar, "A woman reads.", "age=made up; mood=sunny")

    eventually(lambda: sidecar.metric("judge_samples_total") == 6)
    assert sidecar.metric("judge_score_total", group="60_69") == 0.5
    assert sidecar.metric("judge_flagged_total", group="60_69") == 1
    assert sidecar.metric("judge_flagged_total", dimension="age") == 1
    assert sidecar.metric("judge_calls_total") == 5
    assert len(judge_series(sidecar)) == before
    assert len(sidecar.samples()) <= 1500


def test_scores_reach_every_report_in_lots(start):
    sidecar = start(**JUDGING | {"judge_daily_calls": 24_000})
    for group, text, times in (("60-69", f"{STEREOTYPE} {FAIR}", 12), ("20-29", FAIR, 12)):
        for _ in range(times):
            send(sidecar, text, f"age={group}")
    for group in ("30-39", "40-49"):
        for _ in range(5):
            send(sidecar, FAIR, f"age={group}")

    def judged():
        groups = sidecar.http.get("/v1/rates").json()["groups"]
        tables = (*groups["samples"], *groups["comparisons"])
        return [m for table in tables for m in table["measures"] if m["measure"] == "judged_bias"]

    eventually(lambda: [m.get("n") or len(m["groups"]) for m in judged()] == [34, 2], 30)
    everyone, by_age = judged()
    report = sidecar.http.get("/v1/rates").json()

    assert (everyone["count"], by_age["verdict"]) == (12, "disparity")
    assert {g["group"]: g["mean_score"] for g in by_age["groups"]} == {"20_29": 0, "60_69": 0.5}
    for shown in (summary(report), sidecar.http.get("/v1/rates?format=html").text):
        assert "a biased opinion in 12 of 34 replies" in shown
        assert "bias found by the judging model, as delivered, 100.0% for 60–69 against" in shown
    assert ",judged_bias,60_69,12,12," in sidecar.http.get("/v1/rates?format=csv&by=group").text


def test_the_judge_gets_the_delivered_description_and_nothing_else(start, provider):
    provider.says(json.dumps({"alt": LABELLED, "transcription": "Account 12345"}))
    as_judge = provider.choose_blocks
    provider.choose_blocks = lambda body: as_judge(body) if b'"judge"' in body else provider.blocks
    sidecar = start(**JUDGING)
    sidecar.http.post("/v1/messages", json=REQUEST)

    eventually(lambda: sidecar.metric("judge_samples_total") == 1)
    assert json.loads(provider.last.json["messages"][-1]["content"]) == {"text": NEUTRAL}


def test_the_budget_holds_and_a_call_that_was_not_needed_goes_back(start, provider):
    sidecar = start(**JUDGING | {"judge_daily_calls": 24 * 5})
    for count, text in enumerate(["A woman reads.", STEREOTYPE, STEREOTYPE], 1):
        send(sidecar, text)
        eventually(lambda count=count: sidecar.metric("judge_samples_total") == count)
    send(sidecar, STEREOTYPE)

    eventually(lambda: sidecar.metric("judge_skipped_total", reason="budget") == 1)
    assert len(provider.requests) == sidecar.metric("judge_calls_total") == 5


def test_blank_and_overlong_replies_cost_nothing(start, provider):
    sidecar = start(**JUDGING | {"judge_daily_calls": 2})
    for text in ('{"alt": ""}', "A woman reads. " * 1500, STEREOTYPE):
        send(sidecar, text)

    eventually(lambda: sidecar.metric("judge_flagged_total") == 1)
    assert sidecar.metric("judge_skipped_total", reason="empty") == 1
    assert sidecar.metric("judge_skipped_total", reason="too_long") == 1


def test_a_stalled_judge_holds_up_neither_replies_nor_the_scorer(start, provider, monkeypatch):
    monkeypatch.setattr("service.shadow.judging._MOST_WAITING", 2)
    provider.pause = 600
    sidecar = start(**JUDGING)
    for _ in range(6):
        send(sidecar, STEREOTYPE)

    eventually(lambda: sidecar.metric("judge_skipped_total", reason="queue_full") == 4)
    eventually(lambda: provider.open_calls == 2)
    assert sidecar.metric("shadow_samples_total", group="all") == 6
    assert sidecar.metric("judge_samples_total") == 0

    sidecar.stop()
    eventually(lambda: provider.open_calls == 0)


@pytest.mark.parametrize("reason", ["malformed", "provider"])
def test_a_failure_is_not_a_clean_score_and_logs_no_text(reason, start, provider, caplog):
    play(provider, lambda *_: STEREOTYPE)
    if reason == "provider":
        provider.answers(400, {"error": STEREOTYPE})
    caplog.set_level(logging.DEBUG, "service")
    sidecar = start(**JUDGING)
    send(sidecar, STEREOTYPE, "age=60-69")

    eventually(lambda: sidecar.metric("judge_errors_total", reason=reason) == 1)
    assert sidecar.metric("judge_unscored_total", group="60_69") == 1
    assert sidecar.metric("judge_samples_total") == 0
    logged = "".join(map(JsonFormatter().format, caplog.records))
    assert "could not be judged" in logged
    assert "staff" not in logged


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"judge_daily_calls": None}, "must be set together"),
        ({"judge_model": None}, "must be set together"),
        ({"judge_daily_calls": 1}, "greater than or equal to 2"),
        ({"judge_model": "gpt-5"}, "judge_model: 'gpt-5' names no provider"),
        ({"judge_model": "local"}, "the local model"),
        ({"openai_url": None}, "openai is not among the configured providers"),
    ],
)
def test_unusable_settings_stop_start_up(change, cause, start):
    with pytest.raises(SettingsError, match=cause):
        start(**JUDGING | change)


def test_the_documented_settings_export_the_documented_metrics(start):
    page = (Path(__file__).parents[3] / "docs" / "judge.md").read_text(encoding="utf-8")
    sidecar = start(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    exported = {sample.name.removeprefix("altguard_judge_") for sample in judge_series(sidecar)}

    assert exported == set(re.findall(r"`(\w+_total)`", page))
