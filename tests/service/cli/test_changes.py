"""Changing rules: a preview, a canary, and the way back."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import guard
from service.cli.main import app
from service.config.errors import InputError
from tests.support.sidecar import eventually

LEAK, MENDED = "A Sorbian woman reads a book.", "A woman reads a book."
OVERLAY = 'format = 1\nlanguage = "en"\n[words]\nrace = """\nSorbian,\nLusatian"""\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("next").mkdir()
    Path("next/more.toml").write_text(OVERLAY)
    Path("texts.txt").write_text(f"{LEAK}\nA Black chef cooks.\nA man of Vessarine stock reads.\n")


def run(*arguments, **options):
    return CliRunner().invoke(app, arguments, catch_exceptions=False, **options)


@pytest.mark.parametrize("space", [" ", "\N{NO-BREAK SPACE}"])
def test_explain_names_the_words_that_only_the_detectors_saw(space):
    text = f"{LEAK}\n".replace(" ", space)

    assert run("neutralize", "--explain", input=text).stderr.splitlines() == [
        "'Sorbian' was left in, and may be a label  [race, learned reader]",
        "detectors still see: race",
        "counts as a leak: race",
        "outcome: clean to the filter, but not to the detectors",
    ]


def test_diff_shows_what_differs_and_what_still_leaks():
    done = run("rules", "diff", "texts.txt", "--rules", "next")

    lines = done.stdout.splitlines()
    assert done.exit_code == 1
    assert lines[:5] == [
        "texts.txt:1: differs",
        f"  in:  {LEAK!r}",
        f"  old: {LEAK!r}  [clean, leaks race]",
        f"  new: {MENDED!r}  [neutralized]",
        "texts.txt:3: still leaks",
    ]
    assert lines[-1] == "edited 1 -> 2, leaking 2 -> 1, unread 0 -> 0"


def test_diff_shows_a_flag_that_an_exception_silences():
    Path("next/more.toml").write_text(OVERLAY.replace("race", "exception"))
    Path("texts.csv").write_text(f"id;Alt text\n1;{LEAK}\n")

    report = json.loads(run("rules", "diff", "texts.csv", "--rules", "next", "--json").stdout)

    (row,) = report["differences"]
    assert [(row[side]["text"], row[side]["leaks"]) for side in ("old", "new")] == [
        (LEAK, ["race"]),
        (LEAK, []),
    ]


def test_diff_reads_a_table_of_one_column():
    Path("texts.csv").write_text('text\n"A Black chef, who cooks."\n')

    report = json.loads(run("rules", "diff", "texts.csv", "--rules", "next", "--json").stdout)

    assert (report["texts"], report["new"]["edited"]) == (1, 1)


def test_diff_refuses_a_side_that_is_nothing():
    with pytest.raises(InputError, match="'nxet' is not a folder"):
        run("rules", "diff", "texts.txt", "--rules", "nxet")


def test_a_canary_has_its_own_rules_and_a_replaced_version_can_be_restored(start):
    sidecar = start('data_dir = "state"\n[apps.canary]\nrules = "next"\n')

    def served(name):
        reply = sidecar.http.post(f"/apps/{name}/v1/neutralize", json={"text": LEAK})
        return reply.json()["text"], reply.headers["x-altguard-rules"]

    (text, version), (usual, shipped) = served("canary"), served("default")
    assert (text, usual) == (MENDED, LEAK)
    assert [sidecar.metric("rules_info", version=each) for each in (version, shipped)] == [1, 1]
    Path("next/more.toml").write_text(OVERLAY.replace("Sorbian,", ""))
    eventually(lambda: served("canary")[0] == LEAK)
    sidecar.stop()

    done = run("rules", "restore", version, "back", "--config", "altguard.toml", "--json")

    assert (json.loads(done.stdout)["exact"], done.stderr) == (True, "")
    assert guard.Rules("back").version == version
    options = ("--config", "altguard.toml", "--app", "canary", "--json")
    report = json.loads(run("rules", "diff", "texts.txt", "--rules", version, *options).stdout)
    assert [row["new"]["text"] for row in report["differences"]] == [MENDED]
    with pytest.raises(InputError, match="next is not empty"):
        run("rules", "restore", version, "next", "--config", "altguard.toml")


def test_restore_says_when_the_shipped_rules_were_another_releases(monkeypatch):
    files = [
        {"name": "en.toml", "overlay": False, "content": {"format": 1}},
        {"name": "own.toml", "overlay": True, "content": {"format": 1, "language": "en"}},
    ]
    monkeypatch.setattr("service.reports.report.Library.rules", lambda *_: {"files": files})

    done = run("rules", "restore", "0123456789ab", "back", "--json")

    report = json.loads(done.stdout)
    assert (report["exact"], report["files"]) == (False, ["own.toml"])
    assert "another release's shipped rules" in done.stderr
