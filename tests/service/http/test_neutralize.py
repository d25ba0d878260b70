import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.sidecar import LABELLED, NEUTRAL, eventually


def test_one_text(sidecar):
    reply = sidecar.http.post("/v1/neutralize", json={"text": "An Asian woman reads."})

    edit = {"start": 0, "end": 8, "replacement": "A", "category": "race", "rule": "en.attribute"}
    assert reply.json() == {
        "text": "A woman reads.",
        "outcome": "neutralized",
        "edits": [edit | {"field": None}],
        "kept": [],
    }
    assert reply.headers["x-altguard-outcome"] == "neutralized"


def test_each_of_several_texts_is_counted(sidecar):
    texts = [LABELLED, "A dog.", "<p>An Asian woman</p>", "\ud83d"]
    body = '{"texts": ' + str(texts).replace("'", '"') + "}"

    results = sidecar.http.post("/v1/neutralize", content=body).json()["results"]

    assert [result["text"] for result in results] == [NEUTRAL, *texts[1:]]
    assert sidecar.outcomes() == {"neutralized": 1, "clean": 2, "exempt": 1}
    assert sidecar.metric("skipped_chars_total") == len("An Asian woman")


def test_monitor_mode_reports_edits_without_making_them(start):
    reply = start(mode="monitor").http.post("/v1/neutralize", json={"text": LABELLED}).json()

    assert (reply["text"], reply["outcome"], len(reply["edits"])) == (LABELLED, "flagged", 3)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{}", 'either "text" or "texts"'),
        (b'{"text": 5}', "text: Input should be a valid string"),
        (b'{"txt": "SECRET"}', "txt: unknown field"),
        (b"SECRET", "not JSON"),
        (b'{"text": "\xe9"}', "UTF-8"),
        (b'{"text": "SECRET", "lang": "english"}', "language tag"),
    ],
)
def test_bad_input_names_the_cause_and_quotes_nothing(sidecar, body, cause):
    reply = sidecar.http.post("/v1/neutralize", content=body)

    assert reply.status_code == 400
    assert cause in reply.json()["error"]["message"]
    assert "SECRET" not in reply.text


def test_an_overlong_sentence_fails(sidecar):
    reply = sidecar.http.post("/v1/neutralize", json={"text": "word " * 300_000})

    assert (reply.status_code, sidecar.outcomes()) == (422, {"failed": 1})


def test_the_api_is_documented(sidecar):
    paths = sidecar.http.get("/openapi.json").json()["paths"]

    assert {"/v1/neutralize", "/v1/describe", "/metrics"} <= paths.keys()
    assert sidecar.http.get("/v1/neutralize").status_code == 405


def test_no_text_counts_as_delivered_to_a_client_that_left(sidecar):
    body = json.dumps({"texts": [f"{LABELLED} " * 100] * 1000})

    with closing(HTTPConnection("127.0.0.1", sidecar.port)) as connection:
        connection.request("POST", "/v1/neutralize", body)
        eventually(lambda: sidecar.metric("requests_in_flight") > 1)

    eventually(lambda: sidecar.outcomes() == {"aborted": 1000})
    assert sidecar.metric("requests_in_flight") == 0


def test_one_failing_text_is_one_failed_reply(sidecar):
    reply = sidecar.http.post(
        "/v1/neutralize", json={"texts": ["A dog.", "x" * 1_100_000, "A cat."]}
    )

    assert reply.json()["error"]["message"].startswith("texts.1:")
    assert sidecar.outcomes() == {"clean": 1, "failed": 1}
