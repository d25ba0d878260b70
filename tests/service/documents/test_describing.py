"""`altguard describe` in bulk."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web

from service.cli.main import main
from tests.support import wire
from tests.support.process import ALTGUARD
from tests.support.sidecar import eventually, image_bytes


@pytest.fixture
def describe(provider, tmp_path, monkeypatch, capsys, caplog):
    """Run in a folder whose `in` holds twelve different images. Gives the code and what it said."""
    caplog.set_level("NOTSET", "service")  # so that the level which the command sets is undone
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALTGUARD_OPENAI_URL", f"{provider.url}/v1")
    monkeypatch.setenv("ALTGUARD_MODEL", "fake")
    monkeypatch.setattr("service.providers.describers.bulk.FIRST_PAUSE", 0.001)
    Path("in").mkdir()
    for number in range(12):
        Path(f"in/{number:02}.png").write_bytes(image_bytes("PNG", color=(number, 0, 0)))

    def describe(*arguments):
        provider.requests = []
        monkeypatch.setattr(sys, "argv", ["altguard", "describe", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return describe


def rows(name):
    lines = Path(name).read_text("utf-8-sig").splitlines()
    return list(csv.DictReader(lines) if name.endswith(".csv") else map(json.loads, lines))


def test_a_stopped_run_ends_its_calls_and_pays_for_no_image_twice(describe, provider):
    provider.pause = 0.4
    with subprocess.Popen([*ALTGUARD, "describe", "in", "-o", "out.jsonl"]) as process:
        eventually(lambda: provider.open_calls, 60)
        process.send_signal(signal.SIGTERM)
        process.send_signal(signal.SIGTERM)
    paid, provider.pause = len(provider.requests), 0
    assert (process.returncode, len(rows("out.jsonl"))) == (130, paid)

    code, _ = describe("in", "-o", "out.jsonl")

    assert (code, len(rows("out.jsonl"))) == (0, 12)
    assert len(provider.requests) == 12 - paid > 0


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_only_what_is_torn_or_changed_is_asked_again(describe, provider, name):
    provider.says(json.dumps({"alt": "=1+1 on a board", "description": 'Two,\n"lines".'}))
    Path("in/copy.png").write_bytes(Path("in/00.png").read_bytes())
    describe("in", "-o", name)
    assert len(provider.requests) == 12
    describe("in", "-o", name)
    assert (len(provider.requests), len(rows(name))) == (0, 13)

    Path("in/new.png").write_bytes(image_bytes("PNG", color="blue"))
    describe("in", "-o", name)
    Path(name).write_bytes(Path(name).read_bytes()[:-9])
    Path("in/03.png").write_bytes(image_bytes("PNG", color="green"))
    code, _ = describe("in", "-o", name)

    assert (code, len(provider.requests), len(rows(name))) == (0, 2, 14)
    assert {row["alt"] for row in rows(name)} == {"'" * ("csv" in name) + "=1+1 on a board"}


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_failure_that_was_paid_for_is_tried_again_only_on_request(describe, provider, name):
    provider.says("I cannot help with that.")
    assert describe("in/00.png", "-o", name)[0] == 1
    provider.answers(400, {})
    describe("in/01.png", "-o", name)
    provider.reset()

    assert describe("in/00.png", "in/01.png", "-o", name)[0] == len(provider.requests) == 1
    assert describe("in/00.png", "-o", name, "--retry-failed")[0] == 0
    assert [row["alt"] for row in rows(name)] == ["A woman reads."] * 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "file,alt\n"),
        ("a.jsonl", "notes"),
        ("a.jsonl", '{"file": "a.jpg"}'),
        ("a.txt", ""),
        ("a.jsonl", None),
    ],
)
def test_another_file_is_never_written_over(describe, provider, name, content):
    Path(name).write_text(content or "")
    if content is None:
        describe("in/00.png", "-o", name, "--role", "chart")
    before = Path(name).read_bytes()

    assert describe("in", "-o", name)[0] == 2
    assert (Path(name).read_bytes(), provider.requests) == (before, [])


def test_a_rate_limit_is_waited_out_within_the_concurrency(describe, provider):
    most = []

    def handler(*_):
        most.append(provider.open_calls)
        return web.json_response({}, status=429) if 3 < len(provider.requests) < 9 else None

    provider.handler, provider.pause = handler, 0.05

    assert describe("in", "--concurrency", "2")[0] == 0
    assert (len(provider.requests), max(most)) == (17, 2)


@pytest.mark.parametrize("answer", [(401, {}), (400, {"reason": "API_KEY_INVALID"})])
def test_a_bad_key_stops_the_run(describe, provider, answer):
    provider.answers(*answer)

    code, said = describe("in", "--concurrency", "1")

    assert (code, len(provider.requests)) == (2, 1)
    assert "check the key" in said and "11 images were not asked about" in said


def test_a_manifest_gives_each_image_its_own_wishes(describe, provider):
    Path("in/list.csv").write_text(
        "File;Context;Role;Length;Note\n00.png;Our shop;Link;;x\n01.png;;;60\n"
    )
    provider.choose_blocks = lambda body: [wire.Text(f"Shop is {b'Our shop' in body}.")]

    _, said = describe(
        "--manifest", "in/list.csv", "--context", "Home", "-o", "out.csv", "--concurrency", "1"
    )

    first, second = (seen.body for seen in provider.requests)
    assert "'Note' is not used" in said
    assert b"is a link" in first and b"Home" not in first
    assert b"Home" in second and b"at most 60" in second
    assert [row["alt"] for row in rows("out.csv")] == ["Shop is True.", "Shop is False."]


@pytest.mark.parametrize(
    ("row", "cause"), [("in/00.png,hero", "2: role must be"), ("in/x.png,", "2: no such image")]
)
def test_a_bad_manifest_costs_nothing(describe, provider, row, cause):
    Path("list.csv").write_text(f"file,role\n{row}\n")

    code, said = describe("--manifest", "list.csv")

    assert (code, provider.requests) == (2, []) and cause in said
