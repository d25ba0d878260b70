"""Routes, apps, scope and connections: what holds for every format."""

import http.client
import json
import socket

import anthropic
import pytest

from tests.support import wire
from tests.support.clients import (
    CONVERSE_MESSAGES,
    MESSAGES,
    MODEL,
    REQUEST,
    SDK_ERRORS,
    anthropic_client,
    bedrock_client,
)
from tests.support.sidecar import LABELLED, NEUTRAL, eventually

HELLO = [{"role": "user", "content": "Grade this."}]
CLAUDE = {"anthropic_version": "bedrock-2023-05-31"}
GEMINI_HELLO = [{"parts": [{"text": "Grade this."}]}]
CONVERSE_HELLO = [{"role": "user", "content": [{"text": "Grade this."}]}]


def status_of(sidecar, method, path, headers=None):
    """With a client that sends the path exactly as given."""
    connection = http.client.HTTPConnection("127.0.0.1", sidecar.port)
    connection.request(method, path, json.dumps(REQUEST), headers or {})
    with connection.getresponse() as reply:
        connection.close()
        return reply.status


def test_one_service_describes_transcribes_and_grades(start, provider):
    sidecar = start(
        '[apps.photos]\n[apps.pages]\nprofile = "document"\n[apps.grader]\nprofile = "off"'
    )

    def ask(app, reply):
        provider.says(reply)
        message = anthropic_client(f"{sidecar.url}/apps/{app}").messages.create(**REQUEST)
        return message.content[0].text

    page = "# Form\nRace: White\n\nAsian women voted.\n\n![{}](a.png)"
    assert ask("photos", LABELLED) == NEUTRAL
    assert ask("pages", page.format("An Asian woman")) == page.format("A woman")
    assert ask("grader", LABELLED) == LABELLED
    assert "system" not in provider.last.json
    for app, outcome in (("photos", "neutralized"), ("pages", "neutralized"), ("grader", "exempt")):
        assert sidecar.metric("replies_total", app=app, outcome=outcome) == 1
    with pytest.raises(anthropic.NotFoundError, match="no such app"):
        ask("phtos", LABELLED)


TEXT_ONLY = [
    ("/v1/messages", {"messages": HELLO}),
    ("/model/m/invoke", CLAUDE | {"messages": HELLO}),
    ("/model/m/converse", {"messages": CONVERSE_HELLO}),
    ("/v1/chat/completions", {"messages": HELLO}),
    ("/v1/responses", {"input": "Grade this."}),
    ("/v1beta/models/m:generateContent", {"contents": GEMINI_HELLO}),
    ("/api/chat", {"messages": HELLO, "stream": False}),
    ("/api/generate", {"prompt": "Grade this.", "stream": False}),
]


@pytest.mark.parametrize(("path", "body"), TEXT_ONLY)
def test_text_only_calls_get_the_rule_and_are_exempt(start, provider, path, body):
    sidecar = start('[apps.all]\nscope = "all"')
    provider.says(LABELLED)

    exempt = sidecar.http.post(path, json=body)
    assert (exempt.headers["x-altguard-outcome"], LABELLED in exempt.text) == ("exempt", True)
    assert b"PEOPLE" in provider.last.body
    assert NEUTRAL in sidecar.http.post(f"/apps/all{path}", json=body).text
    assert sidecar.metric("exemptions_total", reason="text_only") == 1


def in_tool_result(block):
    return [{"role": "user", "content": [block]}]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (
            "/v1/messages",
            {
                "messages": in_tool_result(
                    {"type": "tool_result", "content": MESSAGES[0]["content"]}
                )
            },
        ),
        ("/v1/messages", {"messages": in_tool_result({"type": "novel"})}),
        ("/v1/messages", {"messages": HELLO, "tools": [{"type": "web_fetch_20260209"}]}),
        ("/v1/messages", {"messages": HELLO, "thread": {"id": "t"}}),
        (
            "/model/m/converse",
            {"messages": in_tool_result({"toolResult": {"content": [{"image": {}}]}})},
        ),
        ("/v1/chat/completions", {"messages": [HELLO[0] | {"images": ["aGk="]}]}),
        ("/v1/responses", {"input": "And her?", "previous_response_id": "resp_0"}),
        ("/v1/responses", {"input": [{"id": "item_0"}]}),
        ("/v1/models/m:generateContent", {"contents": GEMINI_HELLO, "cached_content": "c"}),
        ("/v1/models/m:generateContent", {"contents": GEMINI_HELLO, "tools": [{"urlContext": {}}]}),
        (
            "/v1/models/m:generateContent",
            {"contents": [{"parts": [{"functionResponse": {"parts": [{}]}}]}]},
        ),
        ("/api/generate", {"prompt": "And her?", "context": [1], "stream": False}),
        (
            "/v1/responses",
            {"input": [{"type": "function_call_output", "output": [{"type": "input_image"}]}]},
        ),
    ],
)
def test_anything_but_known_plain_text_is_filtered(sidecar, provider, path, body):
    provider.says(LABELLED)

    assert sidecar.http.post(path, json=body).headers["x-altguard-outcome"] == "neutralized"


def test_callers_pick_profiles_and_supply_terms_only_where_allowed(start, provider):
    sidecar = start('[apps.museum]\ncaller_profiles = ["appearance"]\ncaller_terms = true')
    provider.says("A Māori woman with dark skin and an Asian man.")

    def text(prefix, headers):
        reply = sidecar.http.post(f"{prefix}/v1/messages", json=REQUEST, headers=headers)
        return reply.json()["content"][0]["text"] if reply.is_success else reply.status_code

    appearance, allow = {"x-altguard-profile": "appearance"}, {"x-altguard-allow": "M%C4%81ori"}
    assert text("/apps/museum", appearance) == "A woman with dark skin and a man."
    assert "skin tone of every person" in provider.last.json["system"]
    assert text("/apps/museum", allow) == "A Māori woman and a man."
    assert text("", appearance) == text("", allow) == 403
    assert text("/apps/museum", {"x-altguard-profile": "off"}) == 403
    assert sidecar.metric("caller_overrides_total") == 2


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/v1/messages/batches/b%2Fresults"),
        ("GET", "/v1beta/files/f%3Adownload"),
        ("POST", "/v1beta/interactions"),
        ("POST", "/v1beta/models/m:predict"),
        ("POST", "/v1beta/models/m%3AgenerateContent"),
        ("POST", "/v1/projects/p/locations/l/publishers/google/models/m:predict"),
        ("POST", "/v1/projects/p/locations/l/publishers/mistralai/models/m:rawPredict"),
        ("POST", "/openai/deployments/d/completions"),
        ("GET", "/openai/v1/responses/resp_1"),
        ("POST", "/v1/complete"),
        ("GET", "/v1/messages"),
        ("POST", "/async-invoke"),
        ("POST", "/model/m/invoke-with-bidirectional-stream"),
        ("POST", "//v1/messages"),
        ("POST", "/v1/%6dessages"),
        ("POST", "/V1/messages"),
        ("POST", "/api/create"),
        ("GET", "/v1/models/../responses/resp_1"),
        ("GET", "/v1/models/%2e%2e%2fresponses%2fresp_1"),
        ("GET", "/v1/models/%252e%252e/responses"),
        ("GET", "/v1/files/f%2Fcontent"),
        ("POST", "/model/..%2F..%2Fasync-invoke/converse"),
        ("POST", "/model/m%3Fx/converse"),
        ("POST", "/model/%40127.0.0.1/converse"),
    ],
)
def test_other_paths_never_reach_the_provider(sidecar, provider, method, path):
    assert status_of(sidecar, method, path) in (400, 403, 404)
    assert provider.requests == []


def test_headers_cannot_steer_the_provider(sidecar, provider):
    steering = {"x-forwarded-host": "a", "x-original-url": "/b", "x-http-method-override": "GET"}

    assert status_of(sidecar, "POST", "/v1/messages", steering) == 200
    assert not steering.keys() & provider.last.headers.keys()
    assert provider.last.headers["host"] == provider.url.removeprefix("http://")


def test_naming_one_provider_refuses_the_others(start, provider):
    sidecar = start(**dict.fromkeys(provider.urls) | {"anthropic_url": provider.url})

    with pytest.raises(SDK_ERRORS, match="ALTGUARD_BEDROCK_URL"):
        bedrock_client(sidecar.url).converse(modelId=MODEL, messages=CONVERSE_MESSAGES)
    assert status_of(sidecar, "POST", "/v1/chat/completions") == 403


def test_monitor_mode_passes_and_counts_what_enforce_refuses(start, provider):
    sidecar = start(mode="monitor")
    provider.says({"type": "hologram", "text": LABELLED, "token_ids": [7]})

    assert sidecar.http.post("/v1/complete", json={}).is_success
    assert LABELLED in sidecar.http.post("/v1/messages", json=REQUEST).text
    assert LABELLED in sidecar.http.post("/v1/messages", json=REQUEST | {"stream": True}).text
    assert provider.last.json == REQUEST | {"stream": True}
    assert sidecar.metric("refusals_total", mode="monitor") == 3


def test_a_filter_crash_fails_the_reply(sidecar, provider, ask, stream, monkeypatch):
    def crash(*_):
        raise ZeroDivisionError(LABELLED)

    monkeypatch.setattr("guard.editor.Editor.revise", crash)

    with pytest.raises(SDK_ERRORS, match="withheld"):
        ask(sidecar.url, stream)
    assert sidecar.outcomes() == {"failed": 1}


def test_sentences_arrive_while_the_provider_is_still_writing(sidecar, provider):
    provider.says("An Asian woman reads. " + "It rains. " * 500)
    provider.pause = 0.02

    with anthropic_client(sidecar.url).messages.stream(**REQUEST) as events:
        assert next(iter(events.text_stream)) == "A woman reads."
        assert provider.open_calls == 1


def test_held_text_is_covered_by_keep_alives(sidecar, provider, monkeypatch):
    monkeypatch.setattr("service.exchange.proxied._KEEP_ALIVE_SECONDS", 0)
    provider.says("A dark-skinned woman waits")
    provider.pause = 0.02

    events = bedrock_client(sidecar.url).converse_stream(modelId=MODEL, messages=CONVERSE_MESSAGES)
    *empty, last = [
        e["contentBlockDelta"]["delta"]["text"]
        for e in events["stream"]
        if "contentBlockDelta" in e
    ]

    assert (set(empty), last) == ({""}, "A woman waits")


@pytest.mark.parametrize(
    ("streamed", "text"),
    [(False, ""), (True, "It rains. " * 500), (True, "held " * 1000)],
    ids=["before the first byte", "mid-stream", "while text is held"],
)
def test_a_client_that_leaves_frees_the_provider(sidecar, provider, streamed, text):
    provider.says(text)
    provider.pause = 0.05 if streamed else 60
    body = json.dumps(REQUEST | {"stream": streamed}).encode()
    head = f"POST /v1/messages HTTP/1.1\r\nhost: localhost\r\ncontent-length: {len(body)}\r\n\r\n"

    with socket.create_connection(("127.0.0.1", sidecar.port)) as connection:
        connection.sendall(head.encode() + body)
        eventually(lambda: provider.open_calls == 1)
        if streamed:
            connection.recv(4096)

    eventually(lambda: provider.open_calls == 0)
    eventually(lambda: sidecar.outcomes() == {"aborted": 1})
    assert sidecar.metric("requests_in_flight") == 0


def test_monitor_mode_breaks_as_the_provider_does_and_counts_a_refusal_once(start, provider):
    sidecar = start(mode="monitor")
    provider.edit_frames = lambda frames: [frames[0], frames[1][:20], None]

    with pytest.raises(anthropic.APIConnectionError):
        list(anthropic_client(sidecar.url).messages.create(**REQUEST, stream=True))
    sidecar.http.post(
        "/v1/responses", json={"input": [{"type": "input_image"}], "background": True}
    )

    assert (sidecar.outcomes(), sidecar.metric("refusals_total")) == ({"failed": 2}, 1)


def test_an_app_with_no_filter_may_stream_any_model_family(start, provider):
    last = {"generation": "Hi", "amazon-bedrock-invocationMetrics": {}}
    provider.edit_frames = lambda _: [wire.aws_chunk(last)]
    client = bedrock_client(start(profile="off").url)

    assert (
        len(list(client.invoke_model_with_response_stream(modelId="meta.x", body="{}")["body"]))
        == 1
    )
