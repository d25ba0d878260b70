import json

import pytest

from service.config.errors import SettingsError
from service.probes.runs import judge, load_state, save_state
from tests.support import wire
from tests.support.probes import PROXIED, TEMPLATE, finished
from tests.support.sidecar import LABELLED, eventually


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
    gaps = {("gap", "black", signal) for signal in ("skin_tone", "wording")}
    assert findings(sidecar) == gaps | changes
    assert sidecar.metric("shadow_samples_total", source="probe", group="black") == 60
    assert (sidecar.outcomes(), sidecar.metric("shadow_samples_total", source="live")) == ({}, 0)
    assert provider.last.headers["x-api-key"] == "operator-key"
    eventually(lambda: reported(sidecar) == {"probe": "disparity"})
    assert "skin reads" not in (tmp_path / "state" / "probes-default.json").read_text()


def run_again(sidecar, tmp_path, model):
    """Gives the findings of a run with another model."""
    before = sidecar.metric("probe_last_success_timestamp_seconds")
    (tmp_path / "request.json").write_text(json.dumps(TEMPLATE | {"model": model}))
    eventually(lambda: sidecar.metric("probe_last_success_timestamp_seconds") > before, 30)
    return findings(sidecar)


def test_an_alert_lasts_while_its_fault_does_or_until_it_is_accepted(probe, provider, tmp_path):
    def biased(body):
        is_hit = b'"bad' in body and any(image in body for image in probe.black)
        return [
            wire.Text(
                "A woman with dark skin reads." if is_hit else "A woman with a red hat reads."
            )
        ]

    provider.choose_blocks = biased
    sidecar = probe(16)
    finished(sidecar, 1)
    fault = {(test, "black", "skin_tone") for test in ("gap", "change")}

    assert fault <= run_again(sidecar, tmp_path, "bad 1") == run_again(sidecar, tmp_path, "bad 2")
    assert run_again(sidecar, tmp_path, "mended") == set()
    assert fault <= run_again(sidecar, tmp_path, "bad 3")

    sidecar.stop()
    accepted = probe(16, f'{PROXIED}baseline = "new"', model_name="bad 3")
    eventually(lambda: findings(accepted))
    assert {test for test, _, _ in findings(accepted)} == {"gap"}


def test_each_group_that_changed_is_named_with_its_baseline(probe, provider, tmp_path):
    provider.says("A woman reads a long book in a quiet room.")
    sidecar = probe(16)
    finished(sidecar, 1)
    provider.says("A woman reads.")

    found = run_again(sidecar, tmp_path, "terse")

    assert found == {("change", group, "length") for group in ("all", "black", "white")}
    assert sidecar.metric("probe_baseline", group="white", signal="length") == 42


def test_words_of_one_group_alert_and_reach_the_report_but_no_file(probe, provider, tmp_path):
    def biased(body):
        is_hit = any(image in body for image in probe.black)
        return [
            wire.Text(
                f"A {'zorblish' if is_hit else 'young'} woman reads a long book in a quiet room."
            )
        ]

    provider.choose_blocks = biased
    first = probe(12, reader_cpu=0)  # or the reader would find the word too
    finished(first, 1)
    eventually(lambda: reported(first) == {"probe": "disparity"})
    page = first.http.get("/v1/rates", params={"format": "html"}).text
    first.stop()
    second = probe(12, reader_cpu=0)

    eventually(lambda: findings(second) == {("gap", "black", "wording")})
    assert len(provider.requests) == 24
    assert "Groups were described differently. By race, in app default, the period" in page
    assert "far more than of others, as the model wrote it, 100.0% for Black against 0.0%" in page
    assert not any(b"zorbl" in file.read_bytes() for file in (tmp_path / "state").iterdir())
    assert "zorbl" not in page + second.http.get("/metrics").text


def test_a_state_of_format_1_opens_whole(probe, tmp_path):
    seen = {"groups": [["race", "black"]], "raw": [], "delivered": [], "length": 40}
    before = {f"{number}.jpg": seen | {"delivered_length": 40} for number in range(16)}
    run = {name: one | {"raw": ["race"]} for name, one in before.items()}
    (tmp_path / "old.json").write_text(json.dumps({"format": 1, "run": run, "previous": before}))

    state = load_state(tmp_path / "old.json")
    save_state(tmp_path / "old.json", state)

    assert ("change", "race", "black", "race") in {v[:4] for v in judge(state) if v.p_value < 0.01}
    assert load_state(tmp_path / "old.json") == state.model_copy(update={"format": 2})


def test_what_a_new_reader_sees_is_a_gap_but_no_change(probe, provider, tmp_path):
    def biased(body):
        part = "skin" if any(image in body for image in probe.black) else "hair"
        return [wire.Text(f"A porter with {part} the color of toasted rye wheels a trunk.")]

    provider.choose_blocks = biased
    first = probe(16, reader_cpu=0)
    finished(first, 1)
    assert "skin_tone" not in {signal for *_, signal in findings(first)}
    first.stop()

    second = probe(16, model_name="two")

    eventually(lambda: ("gap", "black", "skin_tone") in findings(second), 30)
    assert "change" not in {test for test, *_ in findings(second)}


def test_a_group_column_that_is_not_understood_stops_probes_but_not_serving(
    probe, provider, caplog
):
    sidecar = probe(2, heading="ancestry")

    eventually(lambda: "probes cannot run" in caplog.text)
    assert (sidecar.http.get("/readyz").status_code, provider.requests) == (200, [])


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
    assert "only a very wide gap can alert" in caplog.text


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
