"""What commit cec1fd3 named still exists, and what it stored opens whole.

cec1fd3/given holds a user's files, and cec1fd3/written what that commit's own code made of them;
see record.py. Its PostgreSQL ledger, and the steps of each upgrade, are tested in
tests/service/ledger/test_formats.py.
"""

import json
import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from service.cli.main import app
from service.config.sources import Config
from service.probes.runs import load_state
from tests.released import job
from tests.released.names import names
from tests.support.probes import finished
from tests.support.sidecar import Sidecar, eventually


def written(name):
    return json.loads((job.WRITTEN / f"{name}.json").read_text())


NAMES, REPORT = written("names"), written("report")
DAY = REPORT["from"][:10]


def lost_keys(old, new):
    return set(job.keys_of(old)) - set(job.keys_of(new))


def figures(value, path=""):
    """Every number, truth value and verdict in a report, by its path. Its wording may improve."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {k: v for key, inner in items for k, v in figures(inner, f"{path}.{key}").items()}
    is_verdict = path.endswith((".verdict", ".status", ".outcome"))
    return {path: value} if is_verdict or isinstance(value, int | float) else {}


def assert_says_the_same(old, new):
    before, now = figures(old), figures(new)
    assert not lost_keys(old, new)
    assert {path: now.get(path) for path in before} == pytest.approx(before)


@pytest.fixture
def altguard(provider, tmp_path, monkeypatch):
    """Run a command in the folder as the release left it, and give its JSON."""
    monkeypatch.chdir(tmp_path)
    for name, value in job.set_up_here(provider).items():
        monkeypatch.setenv(name, value)
    shutil.copytree(job.WRITTEN, tmp_path, dirs_exist_ok=True)

    def altguard(line):
        done = CliRunner().invoke(app, [*line.split(), "--json"], catch_exceptions=False)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    return altguard


@pytest.fixture
def upgraded(altguard):
    """Today's server, on the release's configuration, overlay, ledger and probe state."""
    sidecar = Sidecar(environ=os.environ)
    finished(sidecar, 1)
    yield sidecar
    sidecar.stop()


@pytest.mark.parametrize("kind", ["commands", "settings", "python", "alerts"])
def test_every_name_still_exists(kind):
    assert NAMES[kind]
    assert set(NAMES[kind]) - set(names()[kind]) == set()


def test_every_route_answers_and_every_metric_has_its_labels(upgraded):
    def lost_metrics():
        return set(NAMES["metrics"]) - set(job.metric_names(upgraded.http.get("/metrics").text))

    routes = set(job.call_every_route(upgraded.http))
    eventually(lambda: upgraded.metric("shadow_samples_total", source="live", group="north"))

    assert set(NAMES["routes"]) - routes == set()
    assert lost_metrics() == set()


def test_the_configuration_keeps_its_meaning(altguard):
    settings = Config().load()
    pages, probe = settings.apps["pages"], settings.probes["default"]

    assert (settings.max_body, settings.dimensions) == (20 * 2**20, {"region": ["north", "south"]})
    assert (settings.apps["photos"].mode, pages.profile) == ("monitor", "archive")
    assert (pages.unchecked, pages.caller_profiles) == ("refuse", ["appearance"])
    assert (probe.every_hours, probe.paired, probe.template.is_file()) == (12, True, True)


def test_the_ledger_reports_the_same_and_gives_back_its_rules(altguard):
    report = altguard(f"report {DAY} --by app")
    restored = altguard(f"rules restore {REPORT['versions'][0]['rules']} restored")

    assert not lost_keys(REPORT, report)
    for key in ("outcomes", "edits", "enforce", "monitor", "exemptions", "rows"):
        assert_says_the_same({key: REPORT[key]}, report)
    assert restored["version"] == altguard("rules check")["version"]


def test_the_ledger_takes_more_after_its_upgrade(altguard, upgraded):
    upgraded.http.post("/v1/neutralize", json={"text": job.LABELLED}).raise_for_status()
    upgraded.stop()

    outcomes = altguard("report all")["outcomes"]

    assert outcomes == REPORT["outcomes"] | {"neutralized": REPORT["outcomes"]["neutralized"] + 1}


def test_the_probe_state_opens_whole_and_is_the_next_runs_baseline(upgraded):
    old = written("data/probes-default")
    opened = load_state(job.WRITTEN / "data" / "probes-default.json")
    state = load_state(Path("data", "probes-default.json"))

    assert json.loads(opened.model_dump_json(exclude_unset=True)) == old
    assert state.previous == opened.run
    assert state.run.keys() == old["previous"].keys()
    # The overlay's own word for the scorer, and its own nationality for the filter.
    assert all({"loaded", "nationality"} <= set(each.raw) for each in state.run.values())
    assert all(each.delivered == ["loaded"] for each in state.run.values())


@pytest.mark.parametrize("audit", job.AUDITS)
def test_receipts_are_rescored_to_the_same_figures(altguard, provider, audit):
    assert_says_the_same(written(audit), altguard(f"audit {audit} --rescore {audit}.jsonl"))
    assert not provider.requests


@pytest.mark.parametrize("audit", job.AUDITS)
def test_a_run_is_resumed_from_its_manifest_cases_or_bank(altguard, provider, audit):
    """No call is paid for twice, so the user's files gave the very same plan and prompts."""
    report = altguard(f"audit {job.AUDITS[audit]} --receipts {audit}.jsonl")

    assert_says_the_same(written(audit), report)
    assert not provider.requests


@pytest.mark.parametrize("name", job.REPORTS)
def test_a_command_gives_the_same_json(altguard, name):
    assert_says_the_same(written(name), altguard(job.REPORTS[name]))


def test_its_audit_reports_can_be_enclosed(altguard):
    audits = [*job.AUDITS, "captions"]

    report = altguard(f"report {DAY} " + " ".join(f"--audit {name}.json" for name in audits))

    assert [(each["audit"], each["findings"]) for each in report["audits"]] == [
        (name, written(name)["findings"]) for name in audits
    ]
