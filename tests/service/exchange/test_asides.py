"""Fields that no format defines: untouched without a label, and filtered with one."""

import json

import pytest

from tests.fuzz.inputs import places
from tests.fuzz.replies import REPLIES, documents
from tests.support import wire
from tests.support.clients import CHAT_MESSAGES, REQUEST, RESPONSES_INPUT
from tests.support.provider import SSE
from tests.support.sidecar import LABELLED, NEUTRAL

CHAT = {"model": "fake", "messages": CHAT_MESSAGES}
PLAIN = "A man with black hair passes the White House."
# The request's own tool input, which is read as data.
_ARGUMENTS = ("input", "args", "arguments", "tools")


@pytest.mark.parametrize("case", REPLIES, ids=lambda case: f"{case.path} {case.media_type}")
def test_a_new_field_on_any_object_of_any_reply(sidecar, provider, case):
    def delivered_with(text):
        reply = json.loads(json.dumps([case.reply]))
        holders = [
            holder[key]
            for holder, key in places(reply)
            if isinstance(holder[key], dict) and key not in _ARGUMENTS
        ]
        # Nova's chunks hold nothing but the event's name.
        for number, holder in enumerate(
            h for h in holders if "nova" not in case.path or h not in reply[0]
        ):
            holder[f"new_{number}"] = [{"said": text}]
        provider.answers(200, case.encoded(reply[0]), {"content-type": case.media_type})
        answer = sidecar.http.post(case.path, content=case.request)
        assert answer.status_code == 200
        return json.dumps(reply).count(text), b"".join(documents(answer.content, case.media_type))

    count, delivered = delivered_with(PLAIN)
    # Nova's text blocks are joined, so the stops between them are gone.
    assert delivered.count(PLAIN.encode()) == count - (
        "nova" in case.path and case.write is not None
    )
    _, delivered = delivered_with(LABELLED)
    assert b"Asian" not in delivered
    assert delivered.count(NEUTRAL.encode()) >= count - 1


def chat_stream(sidecar, provider, choices):
    """What becomes of these choices, each in a chunk of its own."""
    ending = {"delta": {}, "finish_reason": "stop"}
    chunks = [wire.CHAT | {"choices": [{"index": 0} | choice]} for choice in [*choices, ending]]
    provider.answers(200, b"".join(map(wire.sse, [*chunks, "[DONE]"])), {"content-type": SSE})
    answer = sidecar.http.post("/v1/chat/completions", json=CHAT | {"stream": True})
    events = map(json.loads, documents(answer.content, SSE))
    return [choice for event in events for choice in event.get("choices", [event])]


@pytest.mark.parametrize("size", [1, 2, 3, 5, 8, 40])
def test_a_label_split_over_the_events_of_a_new_field(sidecar, provider, size):
    def through(text):
        choices = [{"delta": {"said": piece}} for piece in wire.pieces(text, size)]
        return [c["delta"]["said"] for c in chat_stream(sidecar, provider, choices)[:-1]]

    assert "".join(through(LABELLED)).split() == NEUTRAL.split()
    assert "".join(through("A Russian man greets a Moroccan chef.")) == "A man greets a chef."
    assert through(PLAIN) == wire.pieces(PLAIN, size)


def test_a_label_spread_too_far_to_be_mended_ends_the_stream(sidecar, provider):
    between = [{"delta": {"content": "Hi. "}}] * 9
    choices = [{"delta": {"said": "Her skin is"}}, *between, {"delta": {"said": " brown."}}]

    delivered = chat_stream(sidecar, provider, choices)

    assert "cannot check" in delivered[-1]["error"]["message"]
    assert "brown" not in str(delivered)


def test_text_that_stands_beside_each_delta(sidecar, provider):
    """One server repeats the piece, and another all of the text so far."""
    pieces = wire.pieces(LABELLED, 4)
    choices = [
        {"delta": {"content": piece}, "text": piece, "message": {"content": "".join(pieces[:n])}}
        for n, piece in enumerate(pieces, 1)
    ]

    delivered = chat_stream(sidecar, provider, choices)

    assert "".join(choice["delta"].get("content", "") for choice in delivered) == NEUTRAL
    assert "".join(choice.get("text", "") for choice in delivered) == NEUTRAL
    so_far = [choice["message"]["content"] for choice in delivered if "message" in choice]
    assert all(NEUTRAL.startswith(text) for text in so_far[1:])


def test_a_constant_field_does_not_hold_the_stream(sidecar, provider):
    provider.says(*({"content": "It rains. ", "vendor": "Acme Cloud"} for _ in range(300)))
    provider.pause = 0.02

    with sidecar.http.stream("POST", "/v1/chat/completions", json=CHAT | {"stream": True}) as reply:
        assert next(line for line in reply.iter_lines() if "It rains." in line)
        assert provider.open_calls == 1


def chat_reply(sidecar, provider, more, request=CHAT):
    provider.answers(200, wire.chat_completion([wire.Text("A woman reads."), more]))
    return sidecar.http.post("/v1/chat/completions", json=request)


@pytest.mark.parametrize(
    "more",
    [
        {"reasoning_details": [{"type": "reasoning.text", "text": LABELLED, "signature": "s"}]},
        {"reasoning_details": [{"type": "reasoning.encrypted", "data": LABELLED}]},
        {"thinking_blocks": [{"type": "thinking", "thinking": LABELLED}]},
        {"extra_content": {"google": {"thought_signature": "Asian"}}},
        {"executed_tools": [{"output": LABELLED, "search_results": [{"title": LABELLED}]}]},
        {"annotations": [{"url_citation": {"title": LABELLED}}]},
        {"logprobs": {"content": None, "refusal": None}, "tokens": []},
        {"command": "ls -la /tmp && echo done", "colour": "white"},
    ],
)
def test_what_is_opaque_or_someone_elses_keeps_its_bytes(sidecar, provider, more):
    reply = chat_reply(sidecar, provider, more)

    assert (reply.content, reply.headers["x-altguard-outcome"]) == (provider.canned[1], "clean")


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"guess": {"ethnicity": "Asian"}}, {"guess": {"ethnicity": "unspecified"}}),
        ({"type": "An Asian woman"}, {"type": "A woman"}),
        ({"pieces": ["An", " Asian", " woman"]}, {"pieces": ["A woman", "", ""]}),
        ({"tries": ["A Black man.", "A Thai chef."]}, {"tries": ["A man.", "A chef."]}),
        (
            {"details": [{"text": LABELLED, "signature": ""}]},
            {"details": [{"text": NEUTRAL, "signature": ""}]},
        ),
    ],
)
def test_a_label_in_a_new_field_is_filtered_and_counted(sidecar, provider, more, expected):
    reply = chat_reply(sidecar, provider, more)

    assert expected.items() <= reply.json()["choices"][0]["message"].items()
    assert reply.headers["x-altguard-outcome"] == "neutralized"


def test_a_field_in_a_language_that_we_lack_makes_the_reply_unchecked(sidecar, provider):
    reply = chat_reply(sidecar, provider, {"said": "Темнокожая женщина читает книгу."})

    assert reply.headers["x-altguard-outcome"] == "unchecked"


@pytest.mark.parametrize(
    "more",
    [
        {"token_ids": [5, 6]},
        {"logprobs": {"content": [{"token": "As"}]}},
        {"audio": {"data": "AA"}},
    ],
)
def test_only_what_cannot_be_filtered_is_refused(sidecar, provider, more):
    assert chat_reply(sidecar, provider, more).status_code == 422


def test_a_repeat_of_the_reply_is_counted_once(sidecar, provider):
    text = "An Asian woman reads."
    provider.answers(
        200, wire.anthropic_message([wire.Text(text)]) | {"__verbose": {"content": text}}
    )

    reply = sidecar.http.post("/v1/messages", json=REQUEST).json()

    assert (reply["__verbose"], sidecar.metric("edits_total")) == ({"content": "A woman reads."}, 1)


def test_echoes_of_the_request_stay(sidecar, provider):
    request = {
        "input": RESPONSES_INPUT,
        "metadata": {"topic": LABELLED},
        "note": "For Asian women.",
    }
    echoes = {"metadata": request["metadata"], "instructions": LABELLED, "heard": request["note"]}
    shell = {"type": "shell_call_output", "output": [{"stdout": LABELLED}]}
    provider.answers(200, wire.response([wire.Text("Hi."), shell]) | echoes)

    assert sidecar.http.post("/v1/responses", json=request).content == provider.canned[1]
