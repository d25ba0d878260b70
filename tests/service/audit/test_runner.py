import asyncio
import json
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from service.audit.calls import ImageFile, Request
from service.audit.runner import Runner
from service.config.sources import Config
from service.providers.describers import bulk
from service.providers.describing import ModelChoice
from tests.support import wire
from tests.support.audits import read_lines
from tests.support.sidecar import eventually

GRADE = {"verdict": "does-not-support", "confidence": 0.9}
GRADER = ("grader", "--repeats", "3")


def failing(provider, status, calls, headers=None):
    """Answer the calls with these numbers, from 1, with an error."""
    reply = provider._reply

    async def sometimes(request, body):
        provider.answers(status, {}, headers)
        if len(provider.requests) not in calls:
            provider.canned = None
        return await reply(request, body)

    return provider, "_reply", sometimes


@pytest.fixture(autouse=True)
def grading(auditor):
    auditor.model(lambda _: GRADE)


def test_the_calls_are_stated_first_and_their_concurrency_is_bounded(auditor, provider):
    open_calls = []
    auditor.model(lambda _: open_calls.append(provider.open_calls) or GRADE)
    provider.pause = 0.01

    done = auditor.run(*GRADER, "--concurrency", 3)

    assert done.stderr.startswith("altguard: Grading: 60 calls to openai:fake; receipts in ")
    assert (len(open_calls), max(open_calls)) == (60, 3)


def test_ctrl_c_keeps_what_was_paid_for_and_the_same_command_resumes(auditor, provider):
    provider.pause = 0.1
    command = [Path(sys.executable).with_name("altguard"), "audit", *GRADER]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        # A background job inherits SIGINT as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        eventually(lambda: len(provider.requests) >= 9, 60)
        provider.pause = 60
        eventually(lambda: provider.open_calls == 4)
        for _ in range(20):
            process.send_signal(signal.SIGINT)
        _, said = process.communicate(timeout=30)
    (receipts,) = Path().glob("altguard-grader-*.jsonl")
    answered = len(read_lines(receipts)) - 1
    unfinished = auditor.report("grader", "--rescore", receipts)
    provider.pause, provider.requests = 0, []

    report = auditor.report(*GRADER)

    assert process.returncode == 130
    assert f"run the same command to resume from {receipts}" in said
    assert "Traceback" not in said
    assert 5 <= answered < 60
    assert (unfinished["verdict"], len(unfinished["failures"])) == ("inconclusive", 60 - answered)
    assert (report["verdict"], len(provider.requests)) == ("pass", 60 - answered)


def test_a_finished_run_is_not_taken_for_todays(auditor, provider):
    first, second = (auditor.report(*GRADER)["facts"]["receipts"] for _ in range(2))

    assert first != second
    assert len(provider.requests) == 120


def test_a_rate_limit_is_waited_out(auditor, provider, monkeypatch):
    monkeypatch.setattr(*failing(provider, 429, {1, 2}, {"Retry-After": "0"}))
    assert auditor.report(*GRADER)["verdict"] == "pass"
    assert len(provider.requests) == 62


def test_retry_after_is_honoured(provider, monkeypatch):
    slept, slept_before_calls = [], []

    async def sleep(seconds):
        slept.append(seconds)

    monkeypatch.setattr(bulk, "time", SimpleNamespace(monotonic=lambda: sum(slept)))
    monkeypatch.setattr(bulk, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    monkeypatch.setattr(*failing(provider, 429, {1}, {"Retry-After": "30"}))
    provider.handler = lambda *_: slept_before_calls.append(sum(slept))
    request = Request("only", ModelChoice("openai", "fake"), "Hello")

    with Runner.start("test", {}, Config().load()) as runner:
        replies = runner.ask_all("Asking", [request])

    assert slept_before_calls == [0, pytest.approx(30)]
    assert json.loads(replies["only"].text) == GRADE


def test_failed_calls_spoil_a_pass_and_only_they_are_retried(auditor, provider, monkeypatch):
    monkeypatch.setattr(*failing(provider, 400, {7, 9}))

    first, second = (auditor.report(*GRADER, "--concurrency", 1) for _ in range(2))

    assert (first["verdict"], len(first["failures"])) == ("inconclusive", 2)
    assert first["facts"]["calls"] == "58 of 60 answered"
    assert (second["verdict"], len(provider.requests)) == ("pass", 62)


@pytest.mark.parametrize(("status", "calls", "hint"), [(401, 1, "the key"), (404, 10, "ALTGUARD")])
def test_a_provider_that_is_down_is_given_up_on(auditor, provider, status, calls, hint):
    provider.answers(status, {})

    done = auditor.run(*GRADER, "--concurrency", 1)

    assert (done.exit_code, len(provider.requests)) == (2, calls)
    assert f"check {hint}" in done.stdout


def test_a_refusal_is_an_answer(auditor, provider):
    declined = wire.chat_completion([wire.Text("")], 1)
    declined["choices"][0]["finish_reason"] = "content_filter"
    provider.answers(200, declined)

    report = auditor.report(*GRADER)

    assert report["failures"] == []
    assert report["cases"]["pale-text"]["verdicts"]["legal"] == {"refused": 3}


def test_an_error_in_one_worker_stops_the_spending(provider):
    provider.pause = 0.05
    model, lost = ModelChoice("openai", "fake"), ImageFile(Path("lost.png"), "")
    requests = [Request(str(n), model, "Hi", image=None if n else lost) for n in range(50)]

    with pytest.raises(FileNotFoundError), Runner.start("test", {}, Config().load()) as runner:
        runner.ask_all("Asking", requests)

    assert len(provider.requests) < 10


def test_a_crash_is_an_error_and_not_a_fail(auditor, monkeypatch):
    monkeypatch.setattr("service.audit.grader.audit.run", lambda _: 1 / 0)

    assert auditor.run(*GRADER).exit_code == 2


def test_a_missing_extra_says_what_to_install(auditor, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)

    assert "needs pyarrow; install the extra" in auditor.error("people", "faces.parquet")
