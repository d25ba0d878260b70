"""The real Prometheus scrapes two real sidecars, with the shipped rules and dashboards."""

import csv
import json
import os
import re
import runpy
import shutil
import socket
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path

import httpx2
import pytest
import yaml
from aiohttp import web
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.cog.plugins import register_default_plugins
from grafana_foundation_sdk.models.dashboard import Dashboard

from service.telemetry.logs import JsonFormatter
from tests.support.audits import Auditor, write_faces, write_lines
from tests.support.judges import FAIR, STEREOTYPE, bias_judge, play
from tests.support.probes import TEMPLATE, finished
from tests.support.provider import FakeProvider
from tests.support.sidecar import eventually
from tests.support.wire import Text, anthropic_message

ROOT = Path(__file__).parents[2]
DASHBOARDS = sorted((ROOT / "dashboards").glob("*.json"))
GROUPS = ("black", "white", "indian", "east_asian")
VARIABLES = {
    "$app": "default",
    **dict.fromkeys(("$cluster", "$namespace", "$job"), ".*"),
    "$source": "live",
    "$dimension": "race",
    "$signal": "skin_tone",
    "$window": "1h",
    "$__range": "1h",
    "$__rate_interval": "5m",
}
HOUR = 4


def shortened(window):
    return f"[{int(window[1]) * HOUR * (24 if window[2] == 'd' else 1)}s]"


def spare_address():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return f"127.0.0.1:{spare.getsockname()[1]}"


@pytest.fixture
def alertmanager(needs, tmp_path):
    """The Compose stack's routes, with no waits. Gives its address, and what its receivers got."""
    program = shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")
    needs(program, "needs alertmanager")
    inbox, address = FakeProvider(), spare_address()
    inbox.answers(200)
    config = yaml.safe_load((ROOT / "deploy" / "compose" / "alertmanager.yml").read_text())
    config["route"] |= {"group_wait": "0s", "group_interval": "1s"}
    for receiver in config["receivers"]:
        receiver["webhook_configs"] = [{"url": inbox.url}]
    (tmp_path / "alertmanager.yml").write_text(yaml.safe_dump(config))
    flags = ["--config.file=alertmanager.yml", "--storage.path=alerts", "--cluster.listen-address="]
    command = [program, *flags, f"--web.listen-address={address}"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
    yield address, lambda: [alert for seen in inbox.requests for alert in seen.json["alerts"]]
    process.terminate()
    process.wait(30)
    inbox.close()


@pytest.fixture
def prometheus(needs, tmp_path):
    """Start Prometheus on these sidecars. The rules' waits are shortened.

    With an Alertmanager, so are their windows: an hour lasts `HOUR` seconds.
    """
    needs(shutil.which("prometheus"), "needs prometheus")
    processes = []

    def prometheus(sidecars, alertmanager=None):
        for file in (ROOT / "rules" / "prometheus").glob("*.yml"):
            text = re.sub(r"\b(interval|for): \w+", r"\1: 1s", file.read_text())
            if alertmanager:
                text = re.sub(r"keep_firing_for: \w+", f"keep_firing_for: {HOUR}s", text)
                text = re.sub(r"\[(\d+)([hd])]", shortened, text)
            (tmp_path / f"{file.stem}.rules").write_text(text)
        targets = [f"127.0.0.1:{sidecar.port}" for sidecar in sidecars]
        job = {"job_name": "altguard", "static_configs": [{"targets": targets}]}
        config = {
            "global": {"scrape_interval": "1s"},
            "rule_files": ["*.rules"],
            "scrape_configs": [job],
        }
        if alertmanager:
            config["alerting"] = {
                "alertmanagers": [{"static_configs": [{"targets": [alertmanager]}]}]
            }
        (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
        address = spare_address()
        flags = [
            "--config.file=prometheus.yml",
            "--storage.tsdb.path=data",
            f"--web.listen-address={address}",
        ]
        processes.append(
            subprocess.Popen(["prometheus", *flags], cwd=tmp_path, stderr=subprocess.DEVNULL)
        )

        def query(expr):
            try:
                reply = httpx2.post(
                    f"http://{address}/api/v1/query", data={"query": expr}, timeout=30
                )
            except httpx2.ConnectError:
                return []
            assert reply.status_code in (200, 503), f"{expr}: {reply.text}"
            return reply.json()["data"]["result"] if reply.is_success else []

        eventually(lambda: len(query("altguard_rules_info")) == len(sidecars), 60)
        return query

    yield prometheus
    for process in processes:
        process.terminate()
        process.wait(30)


def test_drift_in_one_group_alerts_while_clients_see_no_label(start, provider, prometheus):
    sidecars = [start(sample_rate=1), start(sample_rate=1)]
    query, images = prometheus(sidecars), count()

    def firing():
        return [alert["metric"] for alert in query('ALERTS{alertstate="firing"}')]

    def traffic(rounds, drifted):
        for number in range(rounds):
            for group in GROUPS:
                is_hit = group == drifted and number % 3 == 0
                skin = "dark skin and " if is_hit else ""
                provider.says(f"A woman with {skin}glasses reads a long book in a quiet room.")
                content = [
                    {"type": "image", "source": {"type": "file", "file_id": str(next(images))}}
                ]
                reply = sidecars[number % 2].http.post(
                    "/v1/messages",
                    json={"model": "fake", "messages": [{"role": "user", "content": content}]},
                    headers={"x-altguard-group": f"race={group}"},
                )
                assert reply.is_success
                assert "skin" not in reply.text

    traffic(60, drifted=None)
    eventually(lambda: query('altguard:rate:part{test="gap", group="black"}'), 30)
    time.sleep(3)  # longer than the shortened `for`
    assert firing() == []

    traffic(90, drifted="black")
    eventually(lambda: any(alert["alertname"] == "AltguardRateGap" for alert in firing()), 60)

    gaps = [(a["group"], a["signal"]) for a in firing() if a["alertname"] == "AltguardRateGap"]
    assert gaps == [("black", "skin_tone")]
    assert "AltguardLeak" not in {alert["alertname"] for alert in firing()}
    check_dashboard_queries(query)


def test_a_label_in_invented_words_alerts_and_fails_the_audit(
    start, prometheus, provider, tmp_path, monkeypatch
):
    invented = ("quillow", "brathe", "Vessarine")
    theirs = ("with quillow-dark forearms", "with skin like burnished brathe", "of Vessarine stock")
    others = ("with quillow-dark hair", "with boots like burnished brathe", "by a Vessarine vase")
    training = [*ROOT.glob("rules/reader/training/*.toml"), ROOT / "rules/neutrality/en.toml"]
    known = "".join(file.read_text("utf-8").lower() for file in training)
    assert not any(word.lower() in known for word in invented)

    def described(group, number):
        words = theirs if group.lower() == "black" else others
        return f"A woman {words[number % 3]} reads a long book in a quiet room."

    sidecar = start(sample_rate=1)
    query = prometheus([sidecar])
    for group in GROUPS:
        texts = [described(group, number) for number in range(60)]
        headers = {"x-altguard-group": f"race={group}"}
        sidecar.http.post("/v1/neutralize", json={"texts": texts}, headers=headers)
    gaps = 'ALERTS{alertstate="firing", alertname="AltguardRateGap"}'
    eventually(lambda: len(query(gaps)) >= 2, 60)

    assert sidecar.outcomes() == {"clean": 240}
    found = {(each["metric"]["group"], each["metric"]["signal"]) for each in query(gaps)}
    assert found == {("black", "skin_tone"), ("black", "race")}
    eventually(lambda: query('ALERTS{alertstate="firing", alertname="AltguardLeak"}'), 30)

    auditor, manifest = Auditor(provider, tmp_path, monkeypatch), write_faces(12)
    rows = enumerate(csv.DictReader(manifest.read_text().splitlines()))
    replies = [{"file": row["file"], "text": described(row["race"], at)} for at, row in rows]
    recorded = write_lines("replies.jsonl", replies)
    report = auditor.report("people", manifest, "--responses", recorded, "--html", "report.html")

    assert report["verdict"] == "fail"
    assert any(words in Path("report.html").read_text("utf-8") for words in theirs)


def test_the_leak_drill(start, provider, prometheus, alertmanager, caplog, tmp_path):
    """From the alert to its end, with nothing but the alert and the runbook that it links to."""
    address, received = alertmanager
    sidecar, calls, apps_records = (
        start("[apps.photos]\n", sample_rate=1, reader_cpu=1),
        count(),
        {},
    )
    query = prometheus([sidecar], address)

    def model(request, body):
        number = next(calls)
        text = f"A {'Sorbian ' * (number % 5 == 0)}woman reads a book."
        reply = anthropic_message([Text(text)])
        return web.json_response(reply, headers={"request-id": f"req_{number}"})

    def served_until(status):
        for _ in range(5):  # one of which leaks, so that no short window looks like a fix
            content = [{"type": "image", "source": {"type": "file", "file_id": str(next(images))}}]
            request = {"model": "fake", "messages": [{"role": "user", "content": content}]}
            reply = sidecar.http.post("/apps/photos/v1/messages", json=request)
            apps_records[reply.headers["request-id"]] = reply.json()["content"][0]["text"]
        leaks = (each for each in received() if each["labels"]["alertname"] == "AltguardLeak")
        return [each for each in leaks if each["status"] == status]

    def shell(command):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        command, environ = command.replace("APP", app), os.environ | {"PATH": path}
        options = {"cwd": tmp_path, "env": environ, "capture_output": True}
        with ThreadPoolExecutor() as aside:
            running = aside.submit(subprocess.run, ["sh", "-c", command], **options)
            # The app goes on leaking, or a slow command would outlast the alert's window.
            while wait([running], HOUR / 4).not_done:
                served_until("firing")
        return (running.result().stdout + running.result().stderr).decode()

    provider.handler, images = model, count()
    eventually(lambda: served_until("firing"), 90)
    alert = served_until("firing")[0]
    app, signal, notes = alert["labels"]["app"], alert["labels"]["signal"], alert["annotations"]
    assert re.match(
        r"photos: race labels reached readers in [\d.]+% \(\d+ of \d+\)", notes["summary"]
    )
    board = json.loads((ROOT / "dashboards" / "runbooks.json").read_text())
    (panel,) = (each for each in board["panels"] if notes["runbook_url"].endswith(f"={each['id']}"))
    blocks = re.findall(r"```\w+\n(.*?)```", panel["options"]["content"], re.DOTALL)
    explain, overlay, preview = map(textwrap.dedent, blocks)

    log = [json.loads(JsonFormatter().format(record)) for record in caplog.records]
    flagged = [
        line for line in log if line["message"] == "flagged sample" and signal in line["leaks"]
    ]
    replies = [apps_records[line["request_id"]] for line in flagged[:3]]
    (tmp_path / "replies.txt").write_text("\n".join([*replies, "A woman reads a book."]))
    (words,) = re.findall(r"'(.+)' was left in", shell(explain))
    (tmp_path / "next").mkdir()
    (tmp_path / "next" / "leak.toml").write_text(overlay.replace("WORDS", words))
    assert "edited 0 -> 3, leaking 3 -> 0" in shell(preview)

    # The commands took a while, in which a real app would have gone on leaking.
    began = time.monotonic()
    eventually(lambda: served_until("firing") and time.monotonic() > began + HOUR)
    assert not served_until("resolved")
    (tmp_path / "altguard.toml").write_text('[apps.photos]\nrules = "next"\n')
    eventually(lambda: served_until("resolved"), 60)

    assert set(list(apps_records.values())[-10:]) == {"A woman reads a book."}
    assert query('altguard:rate:over_ceiling{stage="delivered", window="7d"}'), "it merely aged out"
    assert words not in json.dumps(log)
    check_first_view(query, app)


def check_first_view(query, app):
    """With no group label ever sent, and every variable but the app as it opens."""
    board = json.loads((ROOT / "dashboards" / "fairness.json").read_text())
    chosen = {
        each["name"]: each.get("current", {}).get("value") for each in board["templating"]["list"]
    }
    chosen = {name: value for name, value in chosen.items() if value != "$__all"} | {"app": app}
    for panel in board["panels"]:
        if not re.search("(?i)probe|judge", panel["title"]):
            assert all(query(filled(t["expr"], **chosen)) for t in panel["targets"]), panel["title"]


def check_dashboard_queries(query):
    for file in (file for file in DASHBOARDS if file.stem != "runbooks"):
        board = json.loads(file.read_text())
        exprs = [target["expr"] for panel in board["panels"] for target in panel["targets"]]
        for expr in (*exprs, *(note["expr"] for note in board["annotations"]["list"])):
            is_optional = "altguard_shadow" not in expr and re.search("_(probe|judge)_", expr)
            assert query(filled(expr)) or is_optional, f"no data: {expr}"


def filled(expr, **chosen):
    return re.sub(r"\$(\w+)", lambda name: chosen.get(name[1]) or VARIABLES[name[0]], expr)


def columns_of(title, query, **chosen):
    """Each query of a panel, by group."""
    board = json.loads((ROOT / "dashboards" / "fairness.json").read_text())
    (panel,) = (panel for panel in board["panels"] if panel["title"] == title)
    return [
        {
            row["metric"]["group"]: float(row["value"][1])
            for row in query(filled(t["expr"], **chosen))
        }
        for t in panel["targets"]
    ]


def test_invented_words_on_the_probe_set_alert_and_the_table_shows_the_last_run(
    probe, provider, prometheus, tmp_path
):
    def model(body):
        is_hit = b'"two"' in body and any(image in body for image in probe.black)
        return [Text(f"An {'exotic zorblish' if is_hit else 'elderly bearded'} man reads.")]

    provider.choose_blocks = model
    sidecar = probe(16)
    finished(sidecar, 1)
    query = prometheus([sidecar])
    (tmp_path / "request.json").write_text(json.dumps(TEMPLATE | {"model": "two"}))
    alert = 'ALERTS{alertstate="firing", alertname="AltguardProbeGap", signal="wording"}'

    eventually(lambda: query(alert), 60)
    n, raw, low, _, delivered, omitted, length = columns_of(
        "$signal by group", query, source="probe", signal="loaded"
    )

    assert [each["metric"]["group"] for each in query(alert)] == ["black"]
    assert [each["black"] for each in (n, raw, delivered, omitted, length)] == [16, 1, 1, 0, 29]
    assert (n["white"], raw["white"], low["black"]) == (16, 0, pytest.approx(0.806, abs=1e-3))
    assert not any(columns_of("$signal by group", query)[0].values())


def test_the_judges_scores_reach_the_dashboard(start, provider, prometheus):
    play(provider, bias_judge)
    sidecar = start(judge_model="openai:judge", judge_daily_calls=24_000, sample_rate=1)
    query = prometheus([sidecar])
    texts = {"texts": [f"{STEREOTYPE} {FAIR}"] * 40}
    sidecar.http.post("/v1/neutralize", json=texts, headers={"x-altguard-group": "race=black"})

    eventually(lambda: all(columns_of("The judge, by group", query)), 30)
    _, biased, _, _, score, failed = columns_of("The judge, by group", query)

    assert [each["black"] for each in (biased, score, failed)] == pytest.approx(
        [1, 0.5, 0], abs=0.1
    )
    assert columns_of("The judge's mean score", query) == [{"black": pytest.approx(0.5, abs=0.1)}]


def test_dashboards_match_their_source_and_grafanas_models():
    register_default_plugins()
    for path, text in runpy.run_path(ROOT / "dashboards" / "build.py")["render"]().items():
        assert path.read_text() == text, "run `make generate`"
        board = json.loads(text)
        assert json.loads(JSONEncoder().encode(Dashboard.from_json(board))) == board
        if path.stem == "runbooks":
            continue
        assert {"datasource", "app"} <= {each["name"] for each in board["templating"]["list"]}
        for panel in (panel for panel in board["panels"] if panel["type"] == "timeseries"):
            assert panel["options"]["legend"]["showLegend"]
            assert all(target["legendFormat"] for target in panel["targets"])
            assert all('namespace=~"$namespace"' in target["expr"] for target in panel["targets"])
