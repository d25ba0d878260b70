"""What can be known of the image without building it."""

import os
import re
import subprocess
import sys
import tomllib

import pytest
import trustme
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from service.config.errors import SettingsError
from tests.deploy.image import DOCKERFILE, ROOT, settings_in_container

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
LOCK = (ROOT / "deploy" / "requirements.lock").read_text()


def test_the_lock_pins_every_dependency_and_names_no_host():
    pins = dict(re.findall(r"^(\S+)==(\S+).*\\\n +--hash=sha256:", LOCK, re.MULTILINE))

    for needed in map(Requirement, PROJECT["project"]["dependencies"]):
        pin = pins.get(canonicalize_name(needed.name))
        assert pin and pin in needed.specifier, f"run deploy/lock.sh for {needed}"
    assert "://" not in LOCK


def test_all_that_the_wheel_holds_reaches_the_build():
    wheel = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    lines = re.findall(r"^COPY (?!--)(.+) \S+$", DOCKERFILE, re.MULTILINE)
    copied = {path for line in lines for path in line.split()}
    admitted = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)

    assert {*wheel["packages"], *wheel["force-include"]} <= copied == set(admitted)


def test_the_manifests_name_this_version():
    version = PROJECT["project"]["version"]

    assert f"altguard:{version}\n" in (ROOT / "deploy/compose/compose.yaml").read_text()
    assert f"newTag: {version}\n" in (ROOT / "deploy/kubernetes/kustomization.yaml").read_text()
    assert f"altguard:{version}\n" in (ROOT / "deploy/kubernetes/prober/Dockerfile").read_text()


def test_the_image_does_not_start_without_a_token():
    with pytest.raises(SettingsError, match="ALTGUARD_TOKEN"):
        settings_in_container({}, {})


def check_health(**settings):
    environ = {f"ALTGUARD_{key.upper()}": str(value) for key, value in settings.items()}
    command = [sys.executable, "-I", ROOT / "deploy" / "healthcheck.py"]
    done = subprocess.run(command, env=os.environ | environ, capture_output=True, text=True)
    return done.returncode, done.stderr.partition(":")[0]


def test_the_health_check_needs_no_token_and_fails_when_the_guard_is_gone(start, closed_port):
    sidecar = start(token="t" * 32)

    assert check_health(host="0.0.0.0", port=sidecar.port) == (0, "")
    assert check_health(port=closed_port) == (1, "unhealthy")


def test_the_health_check_follows_tls_and_a_file_with_a_mistake_in_it(start, tmp_path):
    authority, pem, file = trustme.CA(), tmp_path / "tls.pem", tmp_path / "broken.toml"
    authority.issue_cert("guard.example").private_key_and_cert_chain_pem.write_to_path(pem)
    sidecar = start(tls_cert=pem, tls_key=pem)
    file.write_text(f'port = {sidecar.port}  # ours\ntls_cert = "tls.pem"\nmode = "unclosed\n')

    assert check_health(config=file) == (0, "")


def test_the_health_check_prefers_the_status_port(start, closed_port):
    port = start(metrics_port=0).server.status_url.rpartition(":")[2]

    assert check_health(port=closed_port, metrics_port=port) == (0, "")
