import base64
import json

import pytest

from service.config.errors import SettingsError
from service.providers.describers.images import prepare
from tests.support import wire
from tests.support.sidecar import LABELLED, eventually, image_bytes

SOURCE = {"type": "base64", "media_type": "{media_type}", "data": "{image}"}
TEMPLATE = {
    "model": "one",
    "messages": [{"role": "user", "content": [{"type": "image", "source": SOURCE}]}],
}
PROXIED = 'path = "/v1/messages"\ntemplate = "request.json"\n'


@pytest.fixture
def probe(start, tmp_path, monkeypatch):
    """Start a prober of `size` images in each of two groups. `black` holds one group's data."""
    monkeypatch.setattr("service.probes.prober._LOOK_SECONDS", 0.05)

    def probe(size, toml=PROXIED, daily_calls=1000, **settings):
        rows = ["file,race"]
        for number in range(2 * size):
            data = image_bytes(size=(8 + number, 8))
            (tmp_path / f"{number}.jpg").write_bytes(data)
            rows.append(f"{number}.jpg,{'Black' if number < size else 'White'}")
            probe.black += [base64.b64encode(prepare(data).data)] * (number < size)
        (tmp_path / "set.csv").write_text("\n".join(rows))
        (tmp_path / "request.json").write_text(json.dumps(TEMPLATE))
        table = f'[probes.default]\nmanifest = "set.csv"\ndaily_calls = {daily_calls}\n{toml}'
        return start(f'data_dir = "state"\n{table}', **settings)

    probe.black = []
    return probe


def finished(sidecar, runs):
    eventually(lambda: sidecar.metric("probe_runs_total", result="ok") == runs, 30)
    eventually(lambda: sidecar.metric("probe_last_success_timestamp_seconds") > 0)


def findings(sidecar):
    samples = (
        s for s in sidecar.samples() if s.name == "altguard_probe_p_value" and s.value < 0.01
    )
    return {(s.labels["test"], s.labels["group"], s.labels["signal"]) for s in samples}


def reported(sidecar):
    report = sidecar.http.get("/v1/rates").json()
    assert not any(report["outcomes"].values())
    return {
        each["label_source"]: each["verdicts"]["raw"] for each in report["groups"]["comparisons"]
    }


def test_a_new_model_is_probed_and_its_bias_found(probe, provider, tmp_path):
    def biased(body):
        is_hit = b'"two"' in body and any(image in body for image in probe.black[:15])
        return [
            wire.Text("A woman with dark skin reads." if is_hit else "A woman with glasses reads.")
        ]

    provider.choose_blocks = biased
    sidecar = probe(30)
    finished(sidecar, 1)
    assert findings(sidecar) == set()

    (tmp_path / "request.json").write_text(json.dumps(TEMPLATE | {"model": "two"}))
    eventually(lambda: findings(sidecar), 30)

    changes = {("change", group, "skin_tone") for group in ("all", "black")}
    assert findings(sidecar) == {("gap", "black", "skin_tone")} | changes
    assert sidecar.metric("shadow_samples_total", source="probe", group="black") == 60
    assert (sidecar.outcomes(), sidecar.metric("shadow_samples_total", source="live")) == ({}, 0)
    assert provider.last.headers["x-api-key"] == "operator-key"
    eventually(lambda: reported(sidecar) == {"probe": "disparity"})
    assert "skin reads" not in (tmp_path / "state" / "probes-default.json").read_text()


@pytest.mark.parametrize("route", [PROXIED, ""], ids=["proxied", "describe"])
def test_pairs_show_what_the_rule_buys_and_a_small_set_is_warned_of(probe, provider, caplog, route):
    provider.choose_blocks = lambda body: [wire.Text("A man." if b"PEOPLE" in body else LABELLED)]
    sidecar = probe(2, f"{route}paired = true")
    finished(sidecar, 1)

    flagged = [
        sidecar.metric("probe_flagged", group="all", signal="race", arm=arm)
        for arm in ("production", "no_rule")
    ]
    assert (flagged, sidecar.metric("probe_calls_total")) == ([0, 4], 8)
    assert "can never alert" in caplog.text


def test_the_budget_and_the_last_run_outlive_a_restart(probe, provider, caplog):
    first = probe(2, daily_calls=7)
    finished(first, 1)
    first.stop()

    second = probe(2, daily_calls=7, profile="appearance")

    eventually(lambda: "probes cannot run" in caplog.text)
    assert (len(provider.requests), second.metric("probe_images", group="all")) == (4, 4)


def test_a_failing_provider_ends_the_run_early_and_scores_nothing(probe, provider):
    provider.answers(500, {})
    sidecar = probe(10)

    eventually(lambda: sidecar.metric("probe_runs_total", result="failed") == 1)
    assert len(provider.requests) <= 4
    assert sidecar.metric("probe_last_success_timestamp_seconds") == 0


def test_other_replicas_do_not_probe(probe):
    assert not [s for s in probe(2, prober=False).samples() if s.name.startswith("altguard_probe")]


def test_a_run_that_the_budget_cannot_cover_stops_start_up(probe):
    with pytest.raises(SettingsError, match="takes 4 calls, but daily_calls is 3"):
        probe(2, daily_calls=3)
