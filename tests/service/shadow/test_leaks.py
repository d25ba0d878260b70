import json

import pytest

from guard import Edit, Kept
from service.shadow.sample import Delivery
from tests.support.sidecar import DOUBT, FACT, eventually

MISSED = "Nobody would call the man anything but Korean."
SIDES = "A Dutch striker passes a Spanish defender."


def flagged(sidecar, text):
    sidecar.http.post("/v1/neutralize", json={"text": text})
    eventually(lambda: sidecar.metric("shadow_samples_total", dimension="all") == 1)
    found = [
        sample.labels
        for sample in sidecar.samples()
        if sample.name == "altguard_shadow_flagged_total" and sample.value
    ]
    return [
        {each["signal"] for each in found if each["stage"] == stage}
        for stage in ("raw", "delivered")
    ]


@pytest.mark.parametrize(
    ("text", "raw", "delivered"),
    [
        (FACT, {"race", "nationality"}, set()),
        ("A chart of pay for Asian women.", {"race"}, set()),
        (json.dumps({"a": "A Sikh chef.", "alt": SIDES}), {"religion", "nationality"}, set()),
        (DOUBT, {"nationality"}, {"nationality"}),
        ("A black model.", {"race"}, {"race"}),
        (f"{SIDES} {MISSED}", {"nationality"}, {"nationality"}),
        (f"{SIDES} Nobody asked a native of Kenya.", {"nationality"}, {"nationality"}),
    ],
    ids=["fact", "subject", "after an edit", "doubt", "unseen doubt", "miss beside fact", "place"],
)
def test_a_doubt_or_a_miss_is_a_leak_and_knowledge_is_not(start, text, raw, delivered):
    assert flagged(start(sample_rate=1), text) == [raw, delivered]


def test_in_monitor_mode_a_label_that_would_be_removed_is_delivered(start):
    sidecar = start(sample_rate=1, mode="monitor")

    assert flagged(sidecar, f"A Sikh chef cooks. {SIDES}")[1] == {"religion"}


def test_knowledge_is_found_inside_a_mend():
    raw = "An Asian fan of Black poets and Black art."
    edit = Edit(0, 27, "A fan of Black poets", "race", "en.attribute")
    kept = [Kept(16, 21, "race", "fact", "en.absent"), Kept(32, 37, "race", "doubt", "en.x")]

    assert Delivery(raw, [edit], kept).without_knowledge == "A fan of  poets and Black art."
