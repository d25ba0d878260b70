import json
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.monitoring import scenarios

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "rules" / "prometheus").glob("*.yml"))
RULES = [
    rule
    for file in FILES
    for group in yaml.safe_load(file.read_text())["groups"]
    for rule in group["rules"]
]
ALERTS = {rule["alert"]: rule for rule in RULES if "alert" in rule}


def test_the_rules_match_their_source():
    for path, text in runpy.run_path(ROOT / "rules/prometheus/source/build.py")["render"]().items():
        assert path.read_text() == text, "run `make generate`"


@pytest.mark.parametrize("name", ["drift.yml", "operations.yml", "recovery.yml"])
def test_promtool_scenarios_pass(needs, name):
    needs(shutil.which("promtool"), "needs promtool")
    file = scenarios.FOLDER / name
    assert file.read_text() == scenarios.render()[file], "run `make generate`"

    done = subprocess.run(["promtool", "test", "rules", file], capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_has_scenarios_and_a_runbook():
    runbook = (ROOT / "docs" / "alerts.md").read_text(encoding="utf-8")

    board = json.loads((ROOT / "dashboards" / "runbooks.json").read_text())
    titles = {panel["id"]: panel["title"] for panel in board["panels"]}

    assert {f"Altguard{name}" for name, *_ in scenarios.ALERTS} == ALERTS.keys()
    for name, rule in ALERTS.items():
        assert f"\n### {name}\n" in runbook
        _, panel = rule["annotations"]["runbook_url"].split(f"/d/{board['uid']}?viewPanel=")
        assert titles[int(panel)] == name


def test_every_alert_links_to_a_dashboard_that_has_its_variables():
    boards = [json.loads(file.read_text()) for file in (ROOT / "dashboards").glob("*.json")]
    for rule in ALERTS.values():
        link = rule["annotations"]["dashboard_url"]
        (board,) = (each for each in boards if f"/d/{each['uid']}?" in link)
        variables = {each["name"] for each in board["templating"]["list"]}
        assert {"namespace"} <= set(re.findall(r"&var-(\w+)=", link)) <= variables


def test_every_alert_gives_figures_and_links(needs, tmp_path):
    """promtool prints the annotations that it got when it was told to expect no alert."""
    needs(shutil.which("promtool"), "needs promtool")
    tests = [
        {
            "interval": "1m",
            "input_series": scenarios.moved(build(20, True, False), namespace="shop"),
            "alert_rule_test": [{"alertname": f"Altguard{alert}", "eval_time": "240m"}],
        }
        for alert, build, _ in scenarios.ALERTS
    ]
    file = {"rule_files": list(map(str, FILES)), "evaluation_interval": "20m", "tests": tests}
    file["group_eval_order"] = ["altguard-operations", "altguard-drift", "altguard-probes"]
    (tmp_path / "test.yml").write_text(yaml.safe_dump(file))

    done = subprocess.run(["promtool", "test", "rules", tmp_path / "test.yml"], capture_output=True)

    got = re.findall(r"Annotations:(.*)", (done.stdout + done.stderr).decode())
    assert len(got) == len(tests)
    for each in got:
        notes = dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', each))
        assert not re.search("error expanding|<no value>|NaN|none of|  ", each), each
        assert notes["summary"].startswith("shop: ")
        assert re.search(r"in the last|10 minutes|5 minutes|probe run", notes["summary"])
        assert re.search(r"\d", notes["summary"] + notes["description"])
        for link in (notes["runbook_url"], notes["dashboard_url"]):
            assert re.fullmatch(r"http://localhost:3000/d/altguard-\S+", link)
    gap = "skin_tone is 19.0% (228 of 1200) for black and 0.1% (2 of 2400) for the other groups"
    assert gap in got[0]
    assert "is 30.0% (30 of 100 images). In the baseline it was 2.0%" in got[-2]
    assert "got through for 25 of 700 images" in got[-1]


def test_only_outage_errors_and_failed_replies_page():
    pages = {name for name, rule in ALERTS.items() if rule["labels"]["severity"] == "page"}

    assert pages == {"AltguardDown", "AltguardErrors", "AltguardRepliesFailing"}


def test_every_queried_metric_is_exported(start):
    sidecar = start(judge_model="anthropic", judge_daily_calls=2)
    exported = {family.name for family in sidecar.families()}
    text = "".join(file.read_text() for file in (*FILES, *(ROOT / "dashboards").glob("*.json")))

    queried = {
        re.sub("_(total|sum|count|bucket)$", "", name) for name in re.findall(r"altguard_\w+", text)
    }

    assert queried <= exported
