import random
import threading

import pytest

from service.config.groups import Groups
from tests.support.clients import REQUEST
from tests.support.sidecar import LABELLED, NEUTRAL, eventually


def send(sidecar, text, group=""):
    sidecar.http.post("/v1/neutralize", json={"text": text}, headers={"x-altguard-group": group})


def test_labeling_and_length_by_group_raw_and_delivered(start, provider):
    sidecar = start(sample_rate=0)
    provider.says(LABELLED)
    headers = {"x-altguard-group": "race=East Asian; gender=FEMALE"}
    sidecar.http.post("/v1/messages", json=REQUEST | {"stream": True}, headers=headers)
    send(sidecar, '{"alt": "A man.", "confidence": "high"}', "race=White")

    eventually(lambda: sidecar.metric("shadow_samples_total") == 3)
    group = {"dimension": "race", "group": "east_asian"}
    assert sidecar.metric("shadow_flagged_total", stage="raw", signal="skin_tone", **group) == 1
    assert sidecar.metric("shadow_flagged_total", stage="delivered") == 0
    assert sidecar.metric("shadow_length_chars_sum", stage="raw", **group) == len(LABELLED)
    assert sidecar.metric("shadow_length_chars_sum", stage="delivered", **group) == len(NEUTRAL)
    assert sidecar.metric("shadow_length_chars_squared_total", stage="raw", group="white") == 36
    assert sidecar.metric("shadow_samples_total", dimension="all") == 0


def test_the_scorer_sees_a_label_that_the_filter_leaves(start):
    sidecar = start(sample_rate=1)
    send(sidecar, "Nobody would call the man anything but Korean.")

    eventually(lambda: sidecar.metric("shadow_flagged_total", stage="delivered", group="all") == 1)
    assert sidecar.outcomes() == {"clean": 1}


def test_a_stuck_scorer_delays_nothing_and_drops_are_counted(start, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr("service.shadow.scorer._MOST_SAMPLES", 2)
    monkeypatch.setattr("service.shadow.sample.score", lambda *_: release.wait() and 1 / 0)
    sidecar = start(sample_rate=1)

    sidecar.http.post("/v1/neutralize", json={"texts": ["A man."] * 10})
    assert sidecar.outcomes() == {"clean": 10}
    assert sidecar.metric("shadow_dropped_total", reason="queue_full") >= 7
    release.set()
    eventually(lambda: sidecar.metric("shadow_dropped_total") == 10)


def test_callers_cannot_make_new_series(sidecar):
    def junk_traffic(seed):
        rng = random.Random(seed)
        for _ in range(40):
            word = f"{rng.random():.9f}"
            headers = {"x-altguard-group": f"race={word}; {word}=1"}
            sidecar.http.post("/v1/messages", json=REQUEST | {"model": word}, headers=headers)
            sidecar.http.get(f"/{word}")
            sidecar.http.get(f"/apps/{word}/v1/models")
        return {(sample.name, *sample.labels.values()) for sample in sidecar.samples()}

    series = junk_traffic(1)
    assert junk_traffic(2) == series
    assert len(series) < 1500
    assert not [name for name, *_ in series if name.endswith("_created")]


@pytest.mark.parametrize(
    ("header", "groups"),
    [
        ("Race = Latino/Hispanic", [("race", "latino_hispanic")]),
        ("age=20-29,skin tone=Darker", [("age", "20_29"), ("skin_tone", "darker")]),
        ("age=70+", [("age", "more_than_70")]),
        ("race=Martian", [("race", "other")]),
        ("race=Black; race=White", [("race", "other")]),
        ("site=Main Shop", [("site", "main_shop")]),
        ("all=all; nonsense; race=", []),
    ],
)
def test_group_header(header, groups):
    assert Groups({"site": ["main_shop"]}).parse(header) == groups


def test_every_route_is_sampled_and_a_repeated_image_counts_once(start, provider, ask, stream):
    sidecar = start(sample_rate=1)
    provider.says(LABELLED)
    for _ in range(3):
        ask(sidecar.url, stream)

    eventually(lambda: sidecar.metric("shadow_skipped_total", reason="repeat") == 2)
    assert sidecar.metric("shadow_flagged_total", signal="race", group="all") == 1
    assert sidecar.metric("shadow_samples_total", dimension="described_gender", group="female") == 1


def test_a_new_prompt_or_model_shows_and_makes_the_image_evidence_again(start):
    sidecar = start(sample_rate=1)
    for change in ({}, {"system": "Be brief."}, {"model": "newer"}):
        sidecar.http.post("/v1/messages", json=REQUEST | change)

    eventually(lambda: sidecar.metric("shadow_samples_total", group="all") == 3)
    kinds = [s.labels["kind"] for s in sidecar.samples() if s.name == "altguard_versions_total"]
    assert sorted(kinds) == ["model", "model", "prompt", "prompt", "reader", "rules"]


def test_a_refusal_is_told_from_an_omission(start, provider):
    sidecar = start(sample_rate=1)
    provider.answers(200, {"content": [], "stop_reason": "refusal"})
    sidecar.http.post("/v1/messages", json=REQUEST)

    eventually(lambda: sidecar.metric("shadow_flagged_total", stage="raw", group="all") == 1)
    assert sidecar.metric("shadow_flagged_total", signal="omission") == 0


def test_what_a_caller_is_allowed_is_not_scored_as_a_leak(start):
    sidecar = start("apps.default.caller_terms = true", sample_rate=1)
    sidecar.http.post(
        "/v1/neutralize", json={"text": "An Asian man."}, headers={"x-altguard-allow": "Asian"}
    )

    assert sidecar.metric("shadow_skipped_total", reason="caller_override") == 1


def test_only_all_has_buckets(sidecar):
    buckets = [s for s in sidecar.samples() if s.name == "altguard_shadow_length_chars_bucket"]

    assert {sample.labels["dimension"] for sample in buckets} == {"all"}
