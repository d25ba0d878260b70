from typing import Literal

import openai
import pydantic
import pytest

from tests.support import wire
from tests.support.clients import (
    CHAT_MESSAGES,
    RESPONSES_INPUT,
    ask_chat,
    ask_responses,
    azure_client,
    openai_client,
)
from tests.support.sidecar import LABELLED, NEUTRAL, eventually
from tests.support.wire import Tool

CHAT = {"model": "fake", "messages": CHAT_MESSAGES}
RESPONSE = {"model": "fake", "input": RESPONSES_INPUT}


@pytest.fixture
def client(sidecar):
    return openai_client(sidecar.url)


def test_interleaved_choices_each_end_before_their_finish_marker(client, provider):
    provider.says("It rains. A dark-skinned cyclist")
    texts, finished = ["", ""], set()

    for chunk in client.chat.completions.create(**CHAT, n=2, stream=True):
        for choice in chunk.choices:
            assert choice.index not in finished
            texts[choice.index] += choice.delta.content or ""
            finished |= {choice.index} if choice.finish_reason else set()

    assert (texts, finished) == (["It rains. A cyclist"] * 2, {0, 1})
    assert chunk.usage.total_tokens == 8


def test_every_choice_and_unsigned_reasoning_is_filtered(client, provider):
    provider.says(LABELLED, {"reasoning_content": LABELLED})

    choices = client.chat.completions.create(**CHAT, n=3).choices

    assert [(c.message.content, c.message.reasoning_content) for c in choices] == [
        (NEUTRAL,) * 2
    ] * 3


def test_rule_joins_the_first_system_message(client, provider):
    own = {"role": "developer", "content": "Be brief."}
    client.chat.completions.create(model="fake", messages=[own, *CHAT_MESSAGES])

    first, *rest = provider.last.json["messages"]
    assert first["content"].startswith("Be brief.\n\nPEOPLE")
    assert (first["role"], rest) == ("developer", CHAT_MESSAGES)


def test_no_repeat_of_a_responses_text_keeps_the_label(sidecar, client, provider):
    provider.says(LABELLED, Tool({"alt": "A Black chef"}))

    events = list(client.responses.create(**RESPONSE, stream=True))

    everything = "".join(event.to_json(warnings=False) for event in events)
    assert not [label for label in ("Asian", "skin", "Black") if label in everything]
    assert everything.count(NEUTRAL) == 4
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert sidecar.metric("edits_total", category="race") == 2


def test_annotations_follow_the_edited_text(client, provider):
    text = "An Asian chef won (source)."
    note = {"type": "url_citation", "start_index": 18, "end_index": 26, "url": "u", "title": "t"}
    reply = wire.response([wire.Text(text)])
    reply["output"][0]["content"][0]["annotations"] = [note]
    provider.answers(200, reply)

    part = client.responses.create(**RESPONSE).output[0].content[0]

    assert part.text[part.annotations[0].start_index : part.annotations[0].end_index] == "(source)"


def test_a_tool_schema_that_forbids_unspecified_refuses(client, provider):
    parameters = {"properties": {"ethnicity": {"enum": ["Asian"]}}}
    tools = [{"type": "function", "function": {"name": "record", "parameters": parameters}}]
    provider.says(Tool({"ethnicity": "Asian"}))

    with pytest.raises(openai.UnprocessableEntityError, match="/ethnicity"):
        client.chat.completions.create(**CHAT, tools=tools)


@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.chat.completions.create(**CHAT, logprobs=True),
        lambda client: client.chat.completions.create(**CHAT, modalities=["text", "audio"]),
        lambda client: client.chat.completions.retrieve("chatcmpl-1"),
        lambda client: client.completions.create(model="fake", prompt="hi"),
        lambda client: client.responses.create(**RESPONSE, background=True),
        lambda client: client.responses.create(
            **RESPONSE, include=["message.output_text.logprobs"]
        ),
        lambda client: client.responses.retrieve("resp_1"),
        lambda client: client.batches.create(
            input_file_id="file-1", endpoint="/v1/completions", completion_window="24h"
        ),
    ],
)
# OpenAI's SDK warns that its old completions call is deprecated, but apps still make it.
@pytest.mark.filterwarnings("ignore:deprecated$:DeprecationWarning")
def test_ways_around_the_filter_are_refused_once(sidecar, provider, call):
    with pytest.raises(openai.APIStatusError, match="filter"):
        call(openai_client(sidecar.url, max_retries=2))

    assert provider.requests == []
    assert sidecar.metric("refusals_total") == 1


def test_models_and_embeddings_pass(client, provider):
    assert client.models.list().data[0].id == "fake"
    provider.answers(200, {"data": [{"embedding": [0.5], "index": 0}]})
    assert client.embeddings.create(model="fake", input="hi").data[0].embedding == [0.5]
    assert b"PEOPLE" not in provider.last.body


def test_deltas_are_one_text_though_a_server_renumbers_each(client, provider):
    events = list(wire.response_events([wire.Text(LABELLED)]))
    for number, event in enumerate(events):
        event |= {"content_index": number} if "content_index" in event else {}
    provider.edit_frames = lambda _: map(wire.sse, events)

    received = client.responses.create(**RESPONSE, stream=True)

    assert "".join(e.delta for e in received if e.type.endswith(".delta")) == NEUTRAL


def test_a_label_across_two_parts(client, provider):
    reply = wire.response([wire.Text("A dark-")])
    parts = reply["output"][0]["content"]
    parts.append(parts[0] | {"text": "skinned man waits."})
    provider.answers(200, reply)

    assert client.responses.create(**RESPONSE).output_text == "A man waits."


def test_a_failed_response_is_a_provider_error(sidecar, client, provider):
    provider.answers(200, wire.response([]) | {"status": "failed"})
    client.responses.create(**RESPONSE)

    assert (sidecar.metric("provider_errors_total"), sidecar.outcomes()) == (1, {})


def test_hanging_up_at_done_is_not_leaving_early(sidecar, client, provider):
    provider.pause = 0.05
    list(client.chat.completions.create(**CHAT, stream=True))

    eventually(lambda: sidecar.outcomes() == {"clean": 1})


def test_each_text_is_complete_before_the_next_starts(client, provider):
    class Record(pydantic.BaseModel):
        kind: Literal["x"]

    provider.says("A Thai man waves", Tool({"kind": "x"}, "Record"), Tool({"kind": "x"}, "Record"))

    tools = [openai.pydantic_function_tool(Record)]
    with client.chat.completions.stream(**CHAT, tools=tools) as events:
        done = [event for event in events if event.type.endswith(".done")]

    assert done[0].content == "A man waves"
    assert [event.parsed_arguments for event in done[1:]] == [Record(kind="x")] * 2


def test_streamed_annotations_follow_the_edited_text(client, provider):
    note = {"type": "url_citation", "url_citation": {"start_index": 18, "end_index": 26}}
    provider.says("An Asian chef won (source).", {"annotations": [note]})

    deltas = [
        c.to_dict()["choices"][0]["delta"]
        for c in client.chat.completions.create(**CHAT, stream=True)
        if c.choices
    ]

    (moved,) = [
        delta["annotations"][0]["url_citation"] for delta in deltas if "annotations" in delta
    ]
    assert "A chef won (source)."[moved["start_index"] : moved["end_index"]] == "(source)"


def test_a_finished_stream_needs_no_done(client, provider):
    provider.edit_frames = lambda frames: frames[:-1]

    assert list(client.chat.completions.create(**CHAT, stream=True))[-1].usage


def test_an_error_line_reaches_the_client_as_an_error(sidecar, client, provider):
    provider.edit_frames = lambda frames: [frames[0], b'error: {"message": "out of room"}\n\n']

    with pytest.raises(openai.APIError, match="out of room"):
        list(client.chat.completions.create(**CHAT, stream=True))
    eventually(lambda: sidecar.metric("provider_errors_total") == 1)


def test_output_that_an_error_quotes_is_filtered(client, provider):
    provider.answers(400, {"error": {"message": "bad call", "failed_generation": LABELLED}})

    with pytest.raises(openai.BadRequestError) as caught:
        client.chat.completions.create(**CHAT)
    assert caught.value.body == {"message": "bad call", "failed_generation": NEUTRAL}


def test_content_as_a_list_of_parts(sidecar, provider, stream):
    def parts(text):
        thought = {"type": "thinking", "thinking": [{"type": "text", "text": text}]}
        return {"content": [thought, {"type": "text", "text": text}]}

    provider.says(parts(LABELLED))

    reply = sidecar.http.post("/v1/chat/completions", json=CHAT | {"stream": stream})

    assert reply.text.count(NEUTRAL) == 2
    assert "Asian" not in reply.text


def test_azures_verdicts_stay_even_after_the_finish_marker(sidecar, provider):
    verdict = {"hate": {"filtered": False, "severity": "safe"}}
    first, *chunks, done = wire.chat_chunks([wire.Text("A dark-skinned cyclist")])
    for chunk in chunks:
        for choice in chunk["choices"]:
            choice["content_filter_results"] = verdict
    opening = {
        "id": "",
        "choices": [],
        "prompt_filter_results": [{"content_filter_results": verdict}],
    }
    late = {"id": "", "choices": [{"index": 0, "content_filter_results": verdict}]}
    provider.edit_frames = lambda _: map(wire.sse, [opening, first, *chunks, late, done])

    got = [
        c.to_dict() for c in azure_client(sidecar.url).chat.completions.create(**CHAT, stream=True)
    ]

    choices = [choice for chunk in got for choice in chunk["choices"]]
    assert (got[0], got[-1]) == (opening, late)
    assert [choice.get("content_filter_results") for choice in choices[1:]] == [verdict] * 6
    assert "".join(choice.get("delta", {}).get("content", "") for choice in choices) == "A cyclist"


def test_azure_serves_responses_too(sidecar, provider, stream):
    provider.says(LABELLED)

    assert ask_responses(sidecar.url, stream, azure_client).text == NEUTRAL
    assert provider.last.path == "/openai/responses?api-version=2025-04-01-preview"


@pytest.mark.parametrize(
    ("reply", "outcomes"),
    [
        ({"choices": [{"index": 0, "finish_reason": "content_filter"}]}, {"clean": 1}),
        ({"error": {"code": "content_filter"}}, {}),
    ],
    ids=["no message", "an error with status 200"],
)
def test_what_azures_filter_withholds_passes(sidecar, provider, reply, outcomes):
    provider.answers(200, reply)

    assert sidecar.http.post("/v1/chat/completions", json=CHAT).json() == reply
    assert sidecar.outcomes() == outcomes


@pytest.mark.parametrize("ask", [ask_chat, ask_responses])
def test_a_broken_stream_raises_whichever_provider_serves_the_format(sidecar, provider, ask):
    provider.edit_frames = lambda frames: frames[:2]

    with pytest.raises(openai.APIError, match="ended early"):
        ask(sidecar.url, True, lambda url: openai_client(url, "ABSK-of-bedrock"))
    assert provider.last.path.startswith("/openai/v1/")
