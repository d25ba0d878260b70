"""What is particular to Gemini and Vertex."""

import base64
import json

import pytest
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.genai.errors import APIError

from service.config.settings import Settings
from service.providers.table import provider_named
from tests.support import wire
from tests.support.clients import (
    GEMINI_CONTENTS,
    MESSAGES,
    Answer,
    ask_gemini,
    claude_on_vertex_client,
    gemini_client,
    vertex_client,
)
from tests.support.provider import SSE
from tests.support.sidecar import LABELLED, NEUTRAL, eventually, image_bytes
from tests.support.wire import Text, Tool

MODEL = "/v1beta/models/fake"
BODY = {"contents": [{"parts": [{"inline_data": {"data": "AA"}}]}]}


def replies(sidecar, provider, events):
    """Each candidate that is delivered. One event is a whole reply, and several are a stream."""
    if len(events) == 1:
        provider.answers(200, events[0])
        return sidecar.http.post(f"{MODEL}:generateContent", json=BODY).json()["candidates"]
    provider.answers(200, b"".join(map(wire.sse, events)), {"content-type": SSE})
    lines = sidecar.http.post(f"{MODEL}:streamGenerateContent?alt=sse", json=BODY).text.split(
        "data: "
    )
    return [candidate for line in lines[1:] for candidate in json.loads(line)["candidates"]]


def events_of(blocks, stream, **more):
    return (
        list(wire.gemini_events(blocks, **more))
        if stream
        else [wire.gemini_response(blocks, **more)]
    )


def parts_of(candidates):
    return [part for candidate in candidates for part in candidate["content"]["parts"]]


@pytest.mark.parametrize("key", ["systemInstruction", "system_instruction"])
def test_the_rule_follows_the_system_instruction_once(sidecar, provider, key):
    sidecar.http.post(
        f"{MODEL}:generateContent", json=BODY | {key: {"parts": {"text": "Be brief."}}}
    )
    once = provider.last.json
    sidecar.http.post(f"{MODEL}:generateContent", json=once)

    assert [part["text"][:6] for part in once[key]["parts"]] == ["Be bri", "PEOPLE"]
    assert provider.last.json == once == BODY | {key: once[key]}


@pytest.mark.parametrize(
    ("target", "more"),
    [
        ("fake:generateContent", {"cachedContent": "cachedContents/c"}),
        ("gemma-3-27b-it:generateContent", {}),
        ("fake:countTokens", {}),
    ],
)
def test_where_no_system_instruction_is_taken_the_rule_ends_the_users_turn(
    sidecar, provider, target, more
):
    sidecar.http.post(f"/v1beta/models/{target}", json=BODY | more)

    sent = provider.last.json
    assert sent["contents"][0]["parts"].pop()["text"].startswith("PEOPLE")
    assert sent == BODY | more


def test_vertex_counts_tokens_with_the_rule(sidecar, provider):
    with vertex_client(sidecar.url) as client:
        client.models.count_tokens(model="gemini-fake", contents=GEMINI_CONTENTS)
    claude_on_vertex_client(sidecar.url).messages.count_tokens(model="claude", messages=MESSAGES)

    assert "PEOPLE" in str(provider.requests[0].json["systemInstruction"])
    assert provider.last.json["system"].startswith("PEOPLE")
    assert sidecar.outcomes() == {}


def test_thoughts_are_filtered_and_signatures_stay_in_place(sidecar, provider, stream):
    signature = {"text": "", "thoughtSignature": "c2ln"}
    blocks = [{"text": "A Black man, I think", "thought": True}, Text("An Asian woman"), signature]

    parts = parts_of(replies(sidecar, provider, events_of(blocks, stream)))

    assert "".join(part["text"] for part in parts if part.get("thought")) == "A man, I think"
    assert "".join(part["text"] for part in parts if not part.get("thought")) == "A woman"
    assert parts[-1] == signature


def test_sources_follow_the_edited_text_in_bytes(sidecar, provider, stream):
    first, second = "An Asian chef opens a café.", "A Thai man orders crème brûlée."
    start = len(first.encode()) + 1
    end = start + len(second.encode())
    supports = [
        {"segment": {"endIndex": start - 1, "text": first}},
        {"segment": {"startIndex": start, "endIndex": end, "text": second}},
    ]
    chunks = [{"web": {"title": "An Asian chef"}}]
    grounding = {"groundingSupports": supports, "groundingChunks": chunks}
    events = events_of([Text(f"{first} {second}")], stream, groundingMetadata=grounding)
    events[0]["candidates"][0]["citationMetadata"] = {
        "citations": [{"startIndex": start, "endIndex": end}]
    }

    candidates = replies(sidecar, provider, events)

    text = "".join(part["text"] for part in parts_of(candidates)).encode()
    grounding, (citation,) = (
        candidates[-1]["groundingMetadata"],
        candidates[-1]["citationMetadata"]["citations"],
    )
    segments = [support["segment"] for support in grounding["groundingSupports"]]
    expected = ["A chef opens a café.", "A man orders crème brûlée."]
    assert [segment["text"] for segment in segments] == expected
    spans = [text[span["startIndex"] : span["endIndex"]].decode() for span in (*segments, citation)]
    assert spans == [*expected, expected[1]]
    assert grounding["groundingChunks"] == chunks


def test_streamed_arguments_are_read_under_their_keys(sidecar, provider):
    def pieces(path, text):
        cut = [
            {"jsonPath": path, "stringValue": piece, "willContinue": True}
            for piece in wire.pieces(text, 3)
        ]
        return [{"functionCall": {"partialArgs": [piece]}} for piece in [*cut, {"jsonPath": path}]]

    given = {"$.alt": LABELLED, "$.people[0].skin": "dark", "$.ocr_text": "Black chef wanted"}
    blocks = [block for path, text in given.items() for block in pieces(path, text)]

    got = dict.fromkeys(given, "")
    for part in parts_of(replies(sidecar, provider, events_of(blocks, stream=True))):
        for piece in part["functionCall"]["partialArgs"]:
            got[piece["jsonPath"]] += piece["stringValue"]

    assert list(got.values()) == [NEUTRAL, "unspecified", "Black chef wanted"]


def test_a_schema_in_googles_dialect_is_kept_valid(sidecar, provider, stream):
    def ask(*values):
        race = {"type": "STRING", "enum": list(values), "min_length": 1}
        schema = {"type": "OBJECT", "properties": {"race": race}}
        return ask_gemini(
            sidecar.url, stream, response_mime_type="application/json", response_schema=schema
        )

    provider.says('{"race": "White"}')

    assert ask("White", "unspecified") == Answer('{"race": "unspecified"}')
    with pytest.raises(APIError, match="/race"):
        ask("White", "Black")


def test_a_tools_schema_is_kept_valid(sidecar, provider, stream):
    parameters = {"type": "OBJECT", "properties": {"race": {"type": "STRING", "enum": ["White"]}}}
    provider.says(Tool({"race": "White"}))

    with pytest.raises(APIError, match="/race"):
        ask_gemini(
            sidecar.url,
            stream,
            tools=[{"function_declarations": [{"name": "record", "parameters": parameters}]}],
        )


def test_a_sentence_that_spans_continued_replies(sidecar, provider, stream):
    hops = {
        None: ("It rains. Her sk", "AQ=="),
        "AQ==": ("in is", "Ag=="),
        "Ag==": (" dark. A Thai man waits.", None),
    }

    def answer(_, body):
        text, token = hops[json.loads(body).get("continuationToken")]
        more = {"finishReason": "CONTINUATION", "continuationToken": token} if token else {}
        events = events_of([Text(text)], stream, **more)
        return (
            web.Response(body=b"".join(map(wire.sse, events)), content_type=SSE)
            if stream
            else web.json_response(events[0])
        )

    provider.handler = answer

    assert ask_gemini(sidecar.url, stream).text == "It rains. A man waits."


def test_a_continuation_from_another_replica_is_named(sidecar, provider):
    token = base64.b64encode(b"altguard:from elsewhere").decode()

    reply = sidecar.http.post(f"{MODEL}:generateContent", json=BODY | {"continuationToken": token})

    assert "another replica" in reply.json()["error"]["message"]
    assert provider.requests == []


@pytest.mark.parametrize("is_cut", [False, True])
def test_a_stream_without_sse_is_one_json_array(sidecar, provider, is_cut):
    provider.says(f"{LABELLED} Un café.")
    provider.edit_frames = lambda frames: wire.pieces(b"".join(frames[: -3 if is_cut else None]), 7)

    *events, last = sidecar.http.post(f"{MODEL}:streamGenerateContent", json=BODY).json()

    if is_cut:
        assert "ended early" in last["error"]["message"]
    else:
        parts = parts_of(event["candidates"][0] for event in [*events, last])
        assert "".join(part["text"] for part in parts) == f"{NEUTRAL} Un café."


def test_a_blocked_prompt_passes_and_counts_as_a_refusal(start, provider, stream):
    sidecar, blocked = start(sample_rate=1), {"promptFeedback": {"blockReason": "SAFETY"}}
    provider.answers(
        200, wire.sse(blocked) if stream else blocked, {"content-type": SSE} if stream else {}
    )

    assert ask_gemini(sidecar.url, stream) == Answer()
    eventually(
        lambda: sidecar.metric("shadow_flagged_total", signal="refusal", stage="raw", group="all")
    )


@pytest.mark.parametrize(
    "config", [{"response_logprobs": True}, {"response_modalities": ["AUDIO"]}]
)
def test_ways_around_the_filter_are_refused(sidecar, provider, config):
    with pytest.raises(APIError, match="past the filter"):
        ask_gemini(sidecar.url, False, **config)
    assert provider.requests == []


def test_the_token_in_the_query_is_swapped_for_the_operators_key(start, provider):
    sidecar = start(token="secret", gemini_api_key="operator-gemini")

    sidecar.http.post(f"{MODEL}:streamGenerateContent?key=secret&alt=sse", json=BODY)
    assert provider.last.path == f"{MODEL}:streamGenerateContent?alt=sse"
    assert provider.last.headers["x-goog-api-key"] == "operator-gemini"

    with (
        gemini_client(sidecar.url, "wrong") as client,
        pytest.raises(APIError, match="UNAUTHENTICATED"),
    ):
        client.models.list()


@pytest.mark.parametrize(
    ("location", "host"),
    [
        ("us-east5", "us-east5-aiplatform"),
        ("eu", "aiplatform.eu.rep"),
        ("global", "aiplatform"),
        ("example.org", "aiplatform"),
    ],
)
def test_vertex_has_a_host_for_each_location(location, host):
    target = f"/v1/projects/p/locations/{location}/publishers/google/models/m:generateContent"

    assert (
        provider_named("vertex", Settings()).url(target) == f"https://{host}.googleapis.com{target}"
    )


def test_vertex_describes_with_the_sidecars_service_account(start, provider, monkeypatch, tmp_path):
    sidecar, image = (
        start(describer="vertex", vertex_location="europe-west4"),
        {"image": image_bytes()},
    )
    assert "Application Default Credentials" in sidecar.http.post("/v1/describe", files=image).text

    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {
        "type": "service_account",
        "project_id": "mine",
        "client_email": "guard@mine.invalid",
    }
    account |= {"private_key": key.decode(), "token_uri": f"{provider.url}/token"}
    (tmp_path / "account.json").write_text(json.dumps(account))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "account.json"))
    granted = {"access_token": "granted", "expires_in": 3600}
    provider.handler = lambda request, _: (
        web.json_response(granted) if request.path == "/token" else None
    )
    provider.says(LABELLED)

    assert sidecar.http.post("/v1/describe", files=image).json()["description"] == NEUTRAL
    assert provider.last.path.startswith(
        "/v1/projects/mine/locations/europe-west4/publishers/google/"
    )
    assert provider.last.headers["authorization"] == "Bearer granted"
