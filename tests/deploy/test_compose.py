"""Each file of the stack is read by the program that it is for. No container is started."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from guard.ruleset import shipped_rules
from service.config.apps import Policy
from tests.deploy.image import ROOT, settings_in_container
from tests.support import postgres as postgresql
from tests.support.postgres import PASSWORD
from tests.support.sidecar import eventually

FOLDER = ROOT / "deploy" / "compose"
EXAMPLE = (FOLDER / "example.env").read_text()
SECRETS = re.findall(r"^(\w+)=$", EXAMPLE, re.MULTILINE)


@pytest.fixture
def configure(run, tmp_path):
    def configure(left_empty=None, fails=False):
        file = tmp_path / "filled.env"
        lines = (f"{name}={name * 2 * (name != left_empty)}\n" for name in SECRETS)
        file.write_text("".join(lines))
        command = ["--file", FOLDER / "compose.yaml", "--env-file", file, "config", "--format=json"]
        return run("docker-compose", *command, fails=fails)

    return configure


@pytest.fixture
def services(configure):
    return json.loads(configure())["services"]


def mounts(service):
    return {mount["target"]: mount["source"] for mount in service["volumes"]}


def bound(service):
    return {m["target"]: Path(m["source"]) for m in service["volumes"] if m["type"] == "bind"}


def test_the_stack_has_no_default_secret(configure):
    assert SECRETS
    for name in set(SECRETS) - {"WRITER_PASSWORD"}:
        assert name in configure(left_empty=name, fails=True)


def test_the_first_releases_secrets_are_enough(configure):
    services = json.loads(configure(left_empty="WRITER_PASSWORD"))["services"]

    guard, roles = (services[name]["environment"] for name in ("guard", "roles"))
    assert guard["PGPASSWORD"] == roles["WRITER_PASSWORD"] == guard["ALTGUARD_TOKEN"]


def test_mounted_files_exist_and_ports_stay_on_loopback(services):
    for service in services.values():
        assert all(path.exists() for path in bound(service).values())
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ()))


def test_the_guard_takes_its_settings_and_is_where_prometheus_looks(services):
    guard = services["guard"]
    environ = {name: value for name, value in guard["environment"].items() if value}
    settings = settings_in_container(environ, bound(guard))

    (job,) = yaml.safe_load((FOLDER / "prometheus.yml").read_text())["scrape_configs"]
    assert job["static_configs"] == [{"targets": [f"guard:{settings.metrics_port}"]}]
    assert [port["target"] for port in guard["ports"]] == [settings.port]
    assert guard["read_only"]
    assert settings.data_dir.as_posix() in mounts(guard)
    assert 3 * settings.max_in_flight < int(guard["mem_limit"])


def test_the_guard_has_an_overlay_folder_and_not_the_owners_password(services):
    guard = services["guard"]
    environ = {name: value for name, value in guard["environment"].items() if value}
    settings = settings_in_container(environ, bound(guard))

    assert Policy.from_settings(settings).rules.version == shipped_rules().version
    assert settings.rules.is_relative_to(bound(guard)["/etc/altguard"])
    owners = services["postgres"]["environment"]["POSTGRES_PASSWORD"]
    holders = {name for name, each in services.items() if owners in str(each)}
    assert holders == {"postgres", "roles", "ledger"}


def test_the_two_set_up_steps_let_the_guard_write(services, postgres, start, tmp_path):
    """Their own commands and variables, against a real server."""
    url = postgres.new_database()
    place, programs = url.partition("@")[2], {"psql": postgresql.programs() / "psql"}

    def here(text, service):
        text = text.replace("postgres/altguard", place)
        text = text.replace(services["postgres"]["environment"]["POSTGRES_PASSWORD"], PASSWORD)
        for target, source in bound(service).items():
            text = text.replace(target, str(source), 1)
        return text

    for service in (services["roles"], services["ledger"]):
        program, *arguments = (here(each, service) for each in service["entrypoint"])
        environ = {name: here(value, service) for name, value in service["environment"].items()}
        command = [programs.get(program, Path(sys.executable).with_name(program)), *arguments]
        subprocess.run(command, env=environ, check=True, cwd=tmp_path)

    given = services["guard"]["environment"]
    url = given["ALTGUARD_DATABASE_URL"].replace("postgres/altguard", place)
    sidecar = start(database_url=f"{url}?password={given['PGPASSWORD']}")
    eventually(lambda: sidecar.metric("ledger_up"))


def test_prometheus_loads_every_rule_file(services, run, tmp_path):
    for target, source in bound(services["prometheus"]).items():
        copy = tmp_path / target.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copy)(source, copy)

    printed = run("promtool", "check", "config", tmp_path / "etc/prometheus/prometheus.yml")

    files = list((ROOT / "rules" / "prometheus").glob("*.yml"))
    assert f"{len(files)} rule files found" in printed


@pytest.mark.parametrize("severity", ["page", "ticket"])
def test_alertmanager_routes_by_severity(run, severity):
    file = FOLDER / "alertmanager.yml"
    run("amtool", "check-config", file)

    routed = run(
        "amtool", "config", "routes", "test", f"--config.file={file}", f"severity={severity}"
    )

    assert routed.split() == [severity]


def test_grafana_is_given_the_dashboards_and_this_prometheus(services):
    files = bound(services["grafana"])

    def provisioned(kind):
        return yaml.safe_load(files[f"/etc/grafana/provisioning/{kind}/altguard.yml"].read_text())

    (provider,) = provisioned("dashboards")["providers"]
    (source,) = provisioned("datasources")["datasources"]
    assert files[provider["options"]["path"]] == ROOT / "dashboards"
    assert source["url"] == f"http://prometheus:{services['prometheus']['ports'][0]['target']}"
