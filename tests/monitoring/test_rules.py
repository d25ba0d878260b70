import re
import shutil
import subprocess
from pathlib import Path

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


def test_promtool_scenarios_pass(needs):
    needs(shutil.which("promtool"), "needs promtool")
    assert scenarios.FILE.read_text() == scenarios.render(), "run `make generate`"

    done = subprocess.run(
        ["promtool", "test", "rules", scenarios.FILE], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_has_scenarios_and_a_runbook():
    runbook = (ROOT / "docs" / "alerts.md").read_text(encoding="utf-8")

    assert {f"Altguard{name}" for name, *_ in scenarios.ALERTS} == ALERTS.keys()
    for name, rule in ALERTS.items():
        assert f"\n### {name}\n" in runbook
        assert rule["annotations"]["runbook_url"].endswith(f"alerts.md#{name.lower()}")


def test_only_outage_errors_and_failed_replies_page():
    pages = {name for name, rule in ALERTS.items() if rule["labels"]["severity"] == "page"}

    assert pages == {"AltguardDown", "AltguardErrors", "AltguardRepliesFailing"}


def test_every_queried_metric_is_exported(start):
    sidecar = start(judge_model="anthropic", judge_daily_calls=2)
    exported = {family.name for family in sidecar.runtime.metrics.registry.collect()}
    text = "".join(file.read_text() for file in (*FILES, *(ROOT / "dashboards").glob("*.json")))

    queried = {
        re.sub("_(total|sum|count|bucket)$", "", name) for name in re.findall(r"altguard_\w+", text)
    }

    assert queried <= exported
