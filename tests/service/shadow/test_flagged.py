"""A flagged sample's log line lets the app find its reply, and says nothing else."""

import json
import logging

import pytest

from service.telemetry.logs import JsonFormatter
from tests.support.clients import REQUEST
from tests.support.sidecar import DOUBT, LABELLED, eventually

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
HEADERS = {"traceparent": f"00-{TRACE}-00f067aa0ba902b7-01", "x-altguard-group": "race=Indian"}


@pytest.fixture
def flagged(caplog):
    caplog.set_level(logging.INFO, "service")

    def lines():
        records = (each for each in caplog.records if each.message == "flagged sample")
        return [json.loads(JsonFormatter().format(record)) for record in records]

    def flagged():
        eventually(lines)
        return lines()

    return flagged


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_leak_is_logged_with_its_ids_and_no_text_or_group(
    sidecar, provider, flagged, is_streamed
):
    provider.says(DOUBT)
    reply = sidecar.http.post(
        "/v1/messages", json=REQUEST | {"stream": is_streamed}, headers=HEADERS
    )

    (line,) = flagged()

    assert f'"{line.pop("reply_id")}"' in reply.text
    assert line | {"time": None} == {
        "time": None,
        "level": "warning",
        "logger": "service.shadow.scorer",
        "message": "flagged sample",
        "app": "default",
        "rules": reply.headers["x-altguard-rules"],
        **{stage: ["nationality"] for stage in ("raw", "delivered", "leaks")},
        "request_id": reply.headers["request-id"],
        "trace_id": TRACE,
    }


def test_a_removed_label_is_no_leak_and_names_its_place_among_texts(start, flagged):
    texts = {"texts": ["A woman reads.", LABELLED]}
    start(sample_rate=1).http.post("/v1/neutralize", json=texts, headers={"x-request-id": "job-7"})

    (line,) = flagged()

    assert (line["level"], line["raw"], line["leaks"]) == ("info", ["race", "skin_tone"], [])
    assert (line["caller_request_id"], line["item"]) == ("job-7", "texts.1")


def test_words_in_place_of_an_id_are_not_logged(start, flagged):
    headers = {"x-request-id": "an Asian woman", "traceparent": "an Asian woman"}
    start(sample_rate=1).http.post("/v1/neutralize", json={"text": LABELLED}, headers=headers)

    assert not {"caller_request_id", "trace_id"} & flagged()[0].keys()
