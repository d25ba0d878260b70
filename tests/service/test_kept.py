"""Kept labels, from the filter to the reply, the metrics and the report."""

import csv
import io
import json
import re

import jsonschema
import pytest

from tests.support.clients import (
    CHAT_MESSAGES,
    CONVERSE_MESSAGES,
    IMAGE_BASE64,
    MODEL,
    REQUEST,
    SDK_ERRORS,
    anthropic_client,
    bedrock_client,
    openai_client,
)
from tests.support.sidecar import DOUBT, FACT, LABELLED, SUBJECT, eventually
from tests.support.wire import Tool

RUSSIAN = "Темнокожая женщина читает книгу. Идёт дождь."


def neutralize(sidecar, app="default", **body):
    return sidecar.http.post(f"/apps/{app}/v1/neutralize", json=body)


def describe(sidecar, provider, alt, description):
    provider.says(json.dumps({"alt": alt, "description": description, "decorative": False}))
    return sidecar.http.post("/v1/describe", json={"image": IMAGE_BASE64})


def kept(sidecar):
    return [sidecar.metric("kept_total", reason=reason) for reason in ("fact", "subject", "doubt")]


def report(sidecar, replies):
    """Once the ledger holds that many."""
    eventually(lambda: sum(sidecar.http.get("/v1/rates").json()["outcomes"].values()) == replies)
    return sidecar.http.get("/v1/rates").json()


@pytest.mark.parametrize("mode", ["enforce", "monitor"])
def test_each_label_is_delivered_and_counted_once(start, provider, ask, stream, mode):
    sidecar = start(mode=mode)
    provider.says(f"{FACT} {DOUBT}", Tool({"alt": SUBJECT}))

    answer = ask(sidecar.url, stream)

    assert (answer.text, answer.tools) == (f"{FACT} {DOUBT}", [{"alt": SUBJECT}])
    eventually(lambda: sidecar.outcomes() == {"clean": 1})
    assert kept(sidecar) == [1, 2, 1]


def test_the_series_start_at_zero(start):
    samples = start("[apps.shop]").samples()

    found = {(*s.labels.values(), s.value) for s in samples if s.name == "altguard_kept_total"}
    assert found == {(a, r, 0) for a in ("default", "shop") for r in ("fact", "subject", "doubt")}


@pytest.mark.parametrize(("blocks", "count"), [([FACT], "0"), ([DOUBT, Tool({"alt": DOUBT})], "2")])
def test_every_sdk_gets_the_header(sidecar, provider, blocks, count):
    provider.says(*blocks)
    chat = openai_client(sidecar.url).chat.completions.with_raw_response
    converse = bedrock_client(sidecar.url).converse(modelId=MODEL, messages=CONVERSE_MESSAGES)

    for headers in (
        anthropic_client(sidecar.url).messages.with_raw_response.create(**REQUEST).headers,
        chat.create(model="fake", messages=CHAT_MESSAGES).headers,
        converse["ResponseMetadata"]["HTTPHeaders"],
    ):
        assert (headers["x-altguard-outcome"], headers["x-altguard-doubts"]) == ("clean", count)
    streamed = sidecar.http.post("/v1/messages", json=REQUEST | {"stream": True})
    assert "x-altguard-doubts" not in streamed.headers


def test_an_app_can_refuse_doubts_and_still_gets_knowledge(start, provider, ask, stream):
    sidecar = start('[apps.strict]\ndoubt = "refuse"')
    strict = f"{sidecar.url}/apps/strict"

    provider.says(f"{SUBJECT} {FACT}")
    assert ask(strict, stream).text == f"{SUBJECT} {FACT}"
    for blocks in ([f"{FACT} {DOUBT} It is raining."], ["Noted.", Tool({"alt": DOUBT})]):
        provider.says(*blocks)
        with pytest.raises(SDK_ERRORS, match=r"altguard: .*cannot be removed safely") as caught:
            ask(strict, stream)
        assert "Indian" not in str(caught.value)

    eventually(lambda: sidecar.outcomes() == {"clean": 1, "failed": 2})
    assert sidecar.metric("refusals_total", app="strict", reason="doubt") == 2
    assert kept(sidecar) == [1, 2, 0]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/messages", REQUEST | {"stream": True}),
        ("/v1/chat/completions", {"model": "fake", "messages": CHAT_MESSAGES, "stream": True}),
        ("/v1/responses", {"model": "fake", "input": "Alt?", "stream": True}),
        ("/model/fake/converse-stream", {"messages": []}),
    ],
)
@pytest.mark.parametrize("before", [[], ["A cat sleeps. "]], ids=["first block", "later block"])
def test_no_word_of_a_doubt_is_streamed_before_the_refusal(start, provider, path, body, before):
    sidecar = start(doubt="refuse", scope="all")
    provider.says(*before, f"{DOUBT} It is raining. A bus passes.")
    provider.size = 40

    sent = sidecar.http.post(path, json=body).content

    assert b"cannot be removed safely" in sent
    assert not re.search(b"Indian|restaurant|owner", sent)


def test_monitor_mode_passes_and_counts_what_would_be_refused(start, provider, ask, stream):
    sidecar = start(mode="monitor", doubt="refuse")
    provider.says(f"{DOUBT} A Black chef cooks.", Tool({"alt": DOUBT}), Tool({"alt": FACT}))

    assert ask(sidecar.url, stream).text == f"{DOUBT} A Black chef cooks."

    eventually(lambda: sidecar.outcomes() == {"failed": 1})
    assert sidecar.metric("refusals_total", mode="monitor", reason="doubt") == 1
    assert (kept(sidecar), sidecar.metric("edits_total")) == ([1, 0, 2], 1)


def test_the_setting_is_global_or_per_app_and_reloads(start, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("service.config.reloading._POLL_SECONDS", 0.05)
    sidecar = start("[apps.lax]")
    assert neutralize(sidecar, text=DOUBT).is_success

    (tmp_path / "altguard.toml").write_text('doubt = "Refuse"\n[apps.lax]\ndoubt = "pass"')

    eventually(lambda: neutralize(sidecar, text=DOUBT).status_code == 422)
    assert neutralize(sidecar, "lax", text=DOUBT).is_success
    assert "only at a restart" not in caplog.text
    assert "Indian" not in caplog.text


def test_the_own_routes_list_what_was_kept_as_documented(sidecar, provider):
    one = neutralize(sidecar, text=json.dumps({"alt": DOUBT}))
    several = neutralize(sidecar, texts=[DOUBT, FACT, LABELLED, DOUBT])
    described = describe(sidecar, provider, DOUBT, FACT)

    doubt = {"category": "nationality", "reason": "doubt", "rule": "en.attribute"}
    fact = {"category": "race", "reason": "fact", "rule": "en.named"}
    assert one.json()["kept"] == [doubt | {"start": 12, "end": 18, "field": "/alt"}]
    assert [len(each["kept"]) for each in several.json()["results"]] == [1, 1, 0, 1]
    assert described.json()["kept"] == [
        doubt | {"start": 3, "end": 9, "field": "alt"},
        fact | {"start": 24, "end": 29, "field": "description"},
    ]
    api = sidecar.http.get("/openapi.json").json()
    for reply, doubts in ((one, "1"), (several, "2"), (described, "1")):
        path = reply.url.path.removeprefix("/apps/default")
        documented = api["paths"][path]["post"]["responses"]["200"]
        schema = documented["content"]["application/json"]["schema"] | {
            "components": api["components"]
        }
        assert reply.headers["x-altguard-doubts"] == doubts
        assert "x-altguard-doubts" in documented["headers"]
        jsonschema.validate(reply.json(), schema)
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(json.loads(reply.text.replace('"doubt"', '"whim"')), schema)


def test_the_own_routes_refuse_too(start, provider):
    sidecar = start('doubt = "refuse"\n[apps.watch]\nmode = "monitor"')
    several = neutralize(sidecar, texts=[FACT, DOUBT])

    for reply in (
        neutralize(sidecar, text=DOUBT),
        several,
        describe(sidecar, provider, "A cook.", DOUBT),
    ):
        assert (reply.status_code, reply.json()["error"]["type"]) == (422, "doubt")
        assert reply.headers["x-altguard-outcome"] == "failed"
        assert reply.headers["x-altguard-doubts"] == "1"
        assert "Indian" not in reply.text
    assert several.json()["error"]["message"].startswith("texts.1: ")
    watched = neutralize(sidecar, "watch", text=DOUBT).json()
    assert (watched["text"], watched["outcome"], len(watched["kept"])) == (DOUBT, "failed", 1)


def test_the_trial_shows_what_was_kept_and_counts_nothing(start):
    sidecar = start(doubt="refuse")

    page = sidecar.http.post("/", files={"text": (None, f"{FACT} {DOUBT}")}).text

    assert ">Black</th><td>Fact</td><td>The writer knew it" in page
    assert ">Indian</th><td>Doubt</td><td>It may be a label" in page
    assert "<code>en.named</code>" in page
    assert "would withhold this reply" in page
    assert kept(sidecar) == [0, 0, 0]


def test_the_report_counts_every_reply_that_reached_a_reader_with_a_doubt(start, database_url):
    apps = '[apps.strict]\ndoubt = "refuse"\n[apps.watch]\ndoubt = "refuse"\nmode = "monitor"'
    sidecar = start(apps, database_url=database_url)
    texts = [FACT, SUBJECT, LABELLED, f"{DOUBT} {DOUBT}", f"{DOUBT} {RUSSIAN}", RUSSIAN]
    neutralize(sidecar, texts=texts)
    neutralize(sidecar, "strict", text=DOUBT)
    neutralize(sidecar, "watch", text=DOUBT)

    found = report(sidecar, 8)

    assert found["kept"] == {"fact": 1, "subject": 2, "doubt": 4}
    # Neither the refused reply nor the one that nobody could read is among the six.
    doubts = {"replies": 3, "of": 6, "rate": 0.5, "uncounted": 0}
    assert found["doubts"] == doubts | {"interval": pytest.approx([0.188, 0.812], abs=0.001)}
    assert [found[mode]["doubts"]["replies"] for mode in ("enforce", "monitor")] == [2, 1]
    rows = csv.DictReader(io.StringIO(sidecar.http.get("/v1/rates?format=csv&by=app").text))
    columns = ("app", "kept_doubt", "doubts_replies", "doubts_of", "monitor_doubts_replies")
    assert [[row[column] for column in columns] for row in rows] == [
        ["default", "3", "2", "5", "0"],
        ["strict", "0", "0", "0", "0"],
        ["watch", "1", "1", "1", "1"],
    ]
    for path in ("/", "/v1/rates?format=html"):
        page = " ".join(sidecar.http.get(path).text.split())
        assert "3 of 6 replies<br>95% interval 18.8% to 81.2%" in page
        assert "was found</td><td>3</td><td>1</td>" in page


def test_a_doubt_that_went_out_counts_though_its_stream_broke(sidecar, provider, ask):
    provider.says(f"{DOUBT} {FACT} " + "It rains and rains " * 20)
    provider.edit_frames = lambda frames: frames[:18]

    with pytest.raises(SDK_ERRORS, match="altguard"):
        ask(sidecar.url, True)

    found = report(sidecar, 1)
    assert (found["outcomes"]["failed"], found["doubts"]["replies"]) == (1, 1)
    assert kept(sidecar) == [0, 0, 1]


def test_a_doubt_in_a_withheld_reply_reached_nobody(start, provider):
    sidecar = start(unchecked="refuse")
    provider.says(DOUBT, Tool({"alt": RUSSIAN}))

    assert sidecar.http.post("/v1/messages", json=REQUEST).status_code == 422
    assert (sidecar.outcomes(), kept(sidecar)) == ({"failed": 1}, [0, 0, 0])
