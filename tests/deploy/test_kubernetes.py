"""A real API server on loopback judges the manifests. It has no node, so no pod runs."""

import re
import runpy
import secrets
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack
from importlib import import_module
from importlib.util import find_spec
from urllib.parse import urlsplit

import httpx2
import pytest
import trustme
import yaml

from guard.ruleset import shipped_rules
from service.config.apps import Policy
from service.ledger.backlog import Backlog
from service.telemetry.metrics import Metrics
from tests.deploy.image import ROOT, settings_in_container
from tests.support.sidecar import eventually

FOLDER = ROOT / "deploy" / "kubernetes"
OPERATOR = "monitoring.coreos.com/v1"
SECRET = {
    "database-url": "postgresql://altguard_writer:password@ledger/altguard",
    "reports-database-url": "postgresql://altguard_reader:password@ledger/altguard",
    "owner-database-url": "postgresql://owner:password@ledger/altguard",
    "read-token": "r" * 32,
}
STATUS_PORT = 9464
# With those of four sample ports that anyone may reach.
SERVERS = {"example-app": [80, 8080, 9463, 9465], "altguard-reports": [8080], "altguard-prober": []}
RESTRICTED = {
    "apiVersion": "v1",
    "kind": "Namespace",
    "metadata": {"name": "strict", "labels": {"pod-security.kubernetes.io/warn": "restricted"}},
}


@pytest.fixture
def build(run, tmp_path):
    """The objects, after edits to kustomization.yaml and with more files beside it."""

    def build(edits, files):
        folder = shutil.copytree(FOLDER, tmp_path / "copy/deploy/kubernetes", dirs_exist_ok=True)
        shutil.copytree(ROOT / "dashboards", tmp_path / "copy/dashboards", dirs_exist_ok=True)
        text = (FOLDER / "kustomization.yaml").read_text()
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        for name, content in (files | {"kustomization.yaml": text}).items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(content)
        built = yaml.load_all(run("kubectl", "kustomize", folder), yaml.CSafeLoader)
        return {(each["kind"], each["metadata"]["name"]): each for each in built}

    return build


@pytest.fixture
def objects(build):
    """With every optional component."""
    return build({"#  - ": "  - "}, {})


@pytest.fixture
def apply(program, run, tmp_path):
    """Send objects to a new, empty cluster. An unknown field or a warning is an error."""
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        port, client_port, peer_port = (each.getsockname()[1] for each in sockets)
    server, store = f"https://127.0.0.1:{port}", f"http://127.0.0.1:{client_port}"
    authority, token = trustme.CA(), secrets.token_hex()
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    (tmp_path / "tokens.csv").write_text(f"{token},tester,1,system:masters\n")
    commands = {
        "etcd": f"--listen-client-urls={store} --advertise-client-urls={store} "
        f"--listen-peer-urls=http://127.0.0.1:{peer_port}",
        "kube-apiserver": f"--etcd-servers={store} --secure-port={port} --bind-address=127.0.0.1 "
        "--advertise-address=127.0.0.1 --endpoint-reconciler-type=none "
        "--tls-cert-file=cert.pem --tls-private-key-file=key.pem --token-auth-file=tokens.csv "
        "--service-account-key-file=key.pem --service-account-signing-key-file=key.pem "
        f"--service-account-issuer={server}",
    }
    trust = ssl.create_default_context(cafile=tmp_path / "ca.pem")
    processes = {}

    def is_ready():
        for name, process in processes.items():
            assert process.poll() is None, (tmp_path / f"{name}.log").read_text()[-2000:]
        try:
            headers = {"authorization": f"Bearer {token}"}
            return httpx2.get(f"{server}/readyz", headers=headers, verify=trust).is_success
        except httpx2.TransportError:
            return False

    def apply(objects, **options):
        access = [f"--server={server}", f"--token={token}"]
        access.append(f"--certificate-authority={tmp_path / 'ca.pem'}")
        strictly = ["--validate=strict", "--warnings-as-errors", "--namespace=strict"]
        text = yaml.safe_dump_all(objects)
        return run("kubectl", *access, "apply", *strictly, "--filename=-", input=text, **options)

    with ExitStack() as running:
        for name, flags in commands.items():
            log = running.enter_context((tmp_path / f"{name}.log").open("w"))
            command = [program(name), *flags.split()]
            process = subprocess.Popen(command, cwd=tmp_path, env={}, stdout=log, stderr=log)
            processes[name] = running.enter_context(process)
            running.callback(process.kill)
        eventually(is_ready, 180)
        apply([RESTRICTED])
        yield apply


def pod_of(objects, name):
    if cron := objects.get(("CronJob", name)):
        return cron["spec"]["jobTemplate"]["spec"]["template"]
    return objects["Deployment", name]["spec"]["template"]


def guard_of(objects, name):
    pod = pod_of(objects, name)["spec"]
    (guard,) = pod.get("initContainers") or pod["containers"]
    return guard


def volumes_of(objects, name):
    """By the place at which the guard has them."""
    volumes = {each["name"]: each for each in pod_of(objects, name)["spec"]["volumes"]}
    return {m["mountPath"]: volumes[m["name"]] for m in guard_of(objects, name)["volumeMounts"]}


def environ_of(objects, name):
    return {
        each["name"]: each.get("value") or SECRET[each["valueFrom"]["secretKeyRef"]["key"]]
        for each in guard_of(objects, name)["env"]
    }


def settings_of(objects, name, root):
    """Its ConfigMaps are laid out under `root` as the kubelet does, behind links."""
    mounts = {}
    for place, volume in volumes_of(objects, name).items():
        folder = mounts[place] = root / "pod" / place.lstrip("/")
        (folder / "..data").mkdir(parents=True)
        named = volume.get("configMap", {}).get("name")
        for key, text in (objects["ConfigMap", named].get("data", {}) if named else {}).items():
            (folder / "..data" / key).write_text(text.replace('= "/', f'= "{root}/pod/'))
            (folder / key).symlink_to(f"..data/{key}")
    return settings_in_container(environ_of(objects, name), mounts)


def selects(selector, labels):
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        each["operator"] == "In" and labels.get(each["key"]) in each["values"]
        for each in selector.get("matchExpressions", ())
    )


def of_kind(objects, wanted):
    return [each for (kind, _), each in objects.items() if kind == wanted]


def test_a_cluster_accepts_them_under_the_restricted_pod_standard(objects, build, apply):
    def built_in(objects):
        return [each for each in objects.values() if each["apiVersion"] != OPERATOR]

    as_shipped, whole = built_in(build({}, {})), built_in(objects)
    assert apply(as_shipped).count(" created") == len(as_shipped)
    assert apply(whole).count(" created") == len(whole) - len(as_shipped) > 0

    sidecar = guard_of(objects, "example-app")
    del sidecar["securityContext"]
    assert "PodSecurity" in apply(whole, fails=True)
    sidecar["restartPolicies"] = "Always"
    assert "restartPolicies" in apply(whole, fails=True)


@pytest.mark.parametrize("kind", ["PodMonitor", "PrometheusRule"])
def test_the_operators_objects_fit_its_definitions(objects, needs, kind):
    needs(find_spec("cloudcoil"), "needs the operator's models; see docs/deploy.md")
    model = getattr(import_module("cloudcoil.models.prometheus_operator.v1"), kind)
    given = of_kind(objects, kind)

    # A field that the model does not know would be lost on the way.
    options = {"mode": "json", "by_alias": True, "exclude_unset": True}
    read = [model.model_validate(each).model_dump(**options) for each in given]

    assert read == given != []


def test_the_prometheus_rule_is_current():
    generator = runpy.run_path(ROOT / "deploy" / "prometheus_rule.py")
    text = generator["FILE"].read_text(encoding="utf-8")
    files = sorted((ROOT / "rules" / "prometheus").glob("*.yml"))

    is_current = text == generator["render"]()
    assert is_current, "run `make generate`"
    assert yaml.safe_load(text)["spec"]["groups"] == [
        group for file in files for group in yaml.safe_load(file.read_bytes())["groups"]
    ]


@pytest.mark.parametrize("name", SERVERS)
def test_the_guard_takes_its_settings_and_is_where_the_probes_look(objects, name, tmp_path):
    guard, settings = guard_of(objects, name), settings_of(objects, name, tmp_path)

    ports = {port["name"]: port["containerPort"] for port in guard["ports"]}
    assert ports["altguard-status"] == settings.metrics_port == STATUS_PORT
    assert (settings.metrics_host or settings.host) == "0.0.0.0"
    served = {settings.metrics_port, settings.reports_only and settings.port}
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert ports[guard[probe]["httpGet"]["port"]] in served
    assert settings.data_dir.as_posix() in volumes_of(objects, name)
    # Whatever can spend a key is reached from its own pod alone.
    assert settings.reports_only or settings.host == "127.0.0.1"
    assert bool(settings.prober and settings.probes) == (name == "altguard-prober")


@pytest.mark.parametrize("name", ["example-app", "altguard-prober"])
@pytest.mark.parametrize("files", ["[]", "[rules/signals.toml]"])
def test_an_overlay_reaches_the_guards(build, tmp_path, name, files):
    overlay = {"rules/signals.toml": 'format = 1\nrefusal.en = ["no can do"]'}
    objects = build({"#  - ": "  - ", "files: []": f"files: {files}"}, overlay)

    rules = Policy.from_settings(settings_of(objects, name, tmp_path)).rules

    assert (rules.version == shipped_rules().version) == (files == "[]")


def test_what_must_outlive_a_pod_is_on_a_claim(objects, tmp_path):
    folder = Backlog(settings_of(objects, "example-app", tmp_path), Metrics()).folder

    for name, place, access in (
        ("example-app", folder.parent, "ReadWriteMany"),
        ("altguard-prober", folder.parents[1], "ReadWriteOnce"),
    ):
        claim = volumes_of(objects, name)[place.as_posix()]["persistentVolumeClaim"]["claimName"]
        assert objects["PersistentVolumeClaim", claim]["spec"]["accessModes"] == [access]
        assert pod_of(objects, name)["spec"]["securityContext"]["fsGroup"]


@pytest.mark.parametrize("name", SERVERS)
def test_only_prometheus_reaches_the_metrics_and_scrapes_them_once(objects, name):
    labels = pod_of(objects, name)["metadata"]["labels"]
    policies = (each["spec"] for each in of_kind(objects, "NetworkPolicy"))
    rules = [
        r for each in policies if selects(each["podSelector"], labels) for r in each["ingress"]
    ]

    def callers(port):
        return [
            [peer["podSelector"]["matchLabels"] for peer in rule.get("from", ())] or "anyone"
            for rule in rules
            for each in rule["ports"]
            if each.get("protocol", "TCP") == "TCP"
            and each["port"] <= port <= each.get("endPort", each["port"])
        ]

    assert callers(STATUS_PORT) == [[{"app.kubernetes.io/name": "prometheus"}]]
    open_ports = [port for port in (80, 8080, 9463, 9465) if callers(port) == ["anyone"]]
    assert open_ports == SERVERS[name]
    (monitor,) = (
        m for m in of_kind(objects, "PodMonitor") if selects(m["spec"]["selector"], labels)
    )
    assert monitor["metadata"]["name"] == name.replace("example-app", "altguard")
    assert [each["port"] for each in monitor["spec"]["podMetricsEndpoints"]] == ["altguard-status"]


def test_each_pod_holds_the_least_credential_that_serves(objects):
    users = {
        name: urlsplit(environ_of(objects, name)["ALTGUARD_DATABASE_URL"]).username
        for name in (*SERVERS, "altguard-ledger")
    }

    assert users == {
        "example-app": "altguard_writer",
        "altguard-prober": "altguard_writer",
        "altguard-reports": "altguard_reader",
        "altguard-ledger": "owner",
    }
    granted = ["--writer=altguard_writer", "--reader=altguard_reader"]
    assert guard_of(objects, "altguard-ledger")["args"] == granted


def test_the_dashboards_are_in_a_config_map_that_grafana_looks_for(objects):
    given = objects["ConfigMap", "altguard-dashboards"]

    assert given["metadata"]["labels"] == {"grafana_dashboard": "1"}
    assert given["data"] == {
        f"altguard-{file.name}": file.read_text(encoding="utf-8")
        for file in (ROOT / "dashboards").glob("*.json")
    }


def test_the_manual_creates_the_secret_that_they_read():
    manual = (ROOT / "docs" / "deploy.md").read_text(encoding="utf-8")

    assert set(re.findall(r"--from-literal=([a-z-]+)=", manual)) == SECRET.keys()


def test_the_app_calls_its_sidecar(objects):
    (app,) = pod_of(objects, "example-app")["spec"]["containers"]
    sidecar = guard_of(objects, "example-app")
    environ = {each["name"]: each.get("value") for each in app["env"] + sidecar["env"]}

    assert sidecar["restartPolicy"] == "Always"
    assert environ["ANTHROPIC_BASE_URL"] == f"http://127.0.0.1:{environ['ALTGUARD_PORT']}"
