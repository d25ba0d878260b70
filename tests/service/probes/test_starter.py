"""`probes init` writes a set that a sidecar really runs, and the prober can keep its replies."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from service.cli.main import app
from service.config.errors import InputError
from service.config.settings import PROVIDERS
from tests.support.commands import in_process
from tests.support.probes import finished
from tests.support.sidecar import LABELLED, NEUTRAL, Sidecar, image_bytes


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder, size in (("Black", 3), ("East Asian", 2)):
        Path("photos", folder).mkdir(parents=True)
        for number in range(size):
            Path("photos", folder, f"{number}.JPG").write_bytes(image_bytes())
    Path("photos/notes.txt").touch()


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_providers_template_runs(name, provider):
    provider.says(LABELLED)
    Path("prompt.txt").write_text('Say "what" you see.')
    options = ("--model", f"{name}:m", "--prompt", "prompt.txt", "--app", "shop", "--keep-replies")

    done = run("probes", "init", "photos", *options)
    settings = {f"{name}_url": provider.urls[f"{name}_url"], f"{name}_api_key": "key"}
    sidecar = Sidecar(Path("probes/altguard.toml"), data_dir="state", reader_cpu=0, **settings)
    try:
        finished(sidecar, 1)
    finally:
        sidecar.stop()

    assert "race: black 2, east_asian 2\n" in done.stdout
    assert "Cost: 4 calls a day" in done.stdout
    assert "notes.txt" in done.stderr
    assert [b'Say \\"what\\" you see.' in seen.body for seen in provider.requests] == [True] * 4
    replies = list(map(json.loads, Path("state/probe-replies-shop.jsonl").read_text().splitlines()))
    assert [(r["text"], r["delivered"], r["model"]) for r in replies] == [
        (LABELLED, NEUTRAL, "m")
    ] * 4


def test_kept_replies_are_audited_with_no_call_and_go_when_no_longer_wanted(probe, provider):
    provider.says(LABELLED)
    kept = Path("state/probe-replies-default.jsonl")
    route = 'path = "/v1/messages"\ntemplate = "request.json"\n'
    sidecar = probe(2, f"{route}keep_replies = true")
    finished(sidecar, 1)
    sidecar.stop()

    audit = run("audit", "people", "set.csv", "--responses", str(kept), "--json")
    preview = run("rules", "diff", str(kept), "--rules", "shipped", "--json")

    assert json.loads(audit.stdout)["verdict"] == "fail"
    assert json.loads(preview.stdout)["new"]["edited"] == len(provider.requests) == 4
    sidecar = probe(2, route)
    finished(sidecar, 1)
    sidecar.stop()
    assert not kept.exists()


def test_the_cost_counts_pairs_and_runs():
    done = run("probes", "init", "photos", "--paired", "--every-hours", "6", "--json")

    report = json.loads(done.stdout)
    assert (report["calls_per_run"], report["calls_per_day"]) == (8, 32)
    assert report["probes"]["default"]["daily_calls"] == 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("photos", "--per-cell", "3"), "needs 3 images per cell, but East Asian has 2"),
        (("photos/Black",), "no images in folders that are named for groups"),
        (("photos", "--model", "openai"), "--model openai:MODEL"),
        (("photos", "--output", "photos"), "photos is not empty"),
        (("photos", "--app", "a b"), "--app"),
        (("photos",), "East Asian/0.JPG"),
    ],
)
def test_a_fault_is_named_and_leaves_nothing_behind(arguments, message):
    Path("photos/East Asian/0.JPG").write_text("not an image")

    with pytest.raises(InputError, match=f"(?i){message}"):
        run("probes", "init", *arguments)

    assert [path.name for path in Path().iterdir()] == ["photos"]


def test_the_working_folder_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")

    done = in_process("probes", "init", "../faces", "-o", ".")

    assert (done.returncode, b"would replace the working folder" in done.stderr) == (2, True)
