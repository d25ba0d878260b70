import json

import anthropic
import pytest

from tests.support import wire
from tests.support.clients import MESSAGES, REQUEST, anthropic_client, closed_afterwards
from tests.support.provider import AWS_KEY_ID
from tests.support.sidecar import LABELLED, NEUTRAL
from tests.support.wire import Tool

CACHED = {"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}


def final(sidecar, stream, **request):
    messages = anthropic_client(sidecar.url).beta.messages
    if not stream:
        return messages.create(**REQUEST | request)
    with messages.stream(**REQUEST | request) as events:
        return events.get_final_message()


def test_request_is_intact_but_for_the_rule(sidecar, provider):
    body = {"z_unknown": [1.50, {"é": None}], "system": [CACHED]} | REQUEST
    headers = {"x-api-key": "old-style", "anthropic-version": "2023-06-01", "traceparent": "00-a"}
    own = {"x-altguard-group": "race=Black"}

    reply = sidecar.http.post("/v1/messages/?beta=true", json=body, headers=headers | own)

    seen = provider.last.json
    assert seen["system"].pop()["text"].startswith("PEOPLE")
    assert (seen, list(seen)) == (body, list(body))
    assert provider.last.path == "/v1/messages?beta=true"
    assert headers.items() <= provider.last.headers.items()
    assert not [name for name in provider.last.headers if "altguard" in name]
    assert reply.headers["request-id"] == "req_1"
    assert reply.headers["x-altguard-outcome"] == "clean"
    assert reply.headers["x-altguard-rules"] == sidecar.runtime.policy.rules.version


@pytest.mark.parametrize("system", [anthropic.omit, "Be brief.", [CACHED]])
def test_rule_is_stable_and_added_once(sidecar, provider, system):
    client = anthropic_client(sidecar.url)
    client.messages.create(**REQUEST, system=system)
    once = provider.last.json["system"]

    client.messages.create(**REQUEST, system=once)
    assert provider.last.json["system"] == once
    client.messages.count_tokens(model="fake", messages=MESSAGES, system=system)
    assert provider.last.json["system"] == once
    assert sidecar.outcomes() == {"clean": 2}


def test_a_clean_reply_keeps_its_bytes(sidecar, provider):
    body = json.dumps(wire.anthropic_message([wire.Text("Un café.")]), indent=3).encode()
    provider.answers(200, body)

    assert sidecar.http.post("/v1/messages", json=REQUEST).content == body


def test_signed_thinking_is_never_altered(sidecar, provider, stream):
    thinking = {"type": "thinking", "thinking": LABELLED, "signature": "sig"}
    provider.says(thinking, LABELLED)

    first, second = final(sidecar, stream).content

    assert (first.thinking, first.signature, second.text) == (LABELLED, "sig", NEUTRAL)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["It shows a dark-", "skinned woman", " reading."], ["It shows a ", "woman", " reading."]),
        (["A man sits.", " He is Asian.", " It rains."], ["A man sits. ", "It rains."]),
        (["He is Asian. ", "It rains."], ["It rains."]),
        (["A man sits.", "Asian women pass."], ["A man sits.", "Women pass."]),
    ],
)
def test_text_cut_into_blocks_is_filtered_as_one(sidecar, provider, stream, parts, expected):
    provider.says(*parts, Tool({"alt": LABELLED}))

    *texts, tool = final(sidecar, stream).content

    assert [block.text for block in texts] == expected
    assert tool.input == {"alt": NEUTRAL}


def test_citations_stay_with_their_block(sidecar, provider, stream):
    citation = {"type": "char_location", "cited_text": "An Asian chef", "document_index": 0}
    provider.says(
        "It says that ", {"type": "text", "text": "an Asian chef won.", "citations": [citation]}
    )

    _, cited = final(sidecar, stream).content

    assert (cited.text, cited.citations[0].cited_text) == ("a chef won.", "An Asian chef")


def test_a_blank_block_between_two_cited_ones_loses_neither(sidecar, provider, stream):
    def cited(text, source):
        return {
            "type": "text",
            "text": text,
            "citations": [{"type": "char_location", "cited_text": source}],
        }

    provider.says(
        cited("The sky is blue.", "A"), " ", cited("The sea is calm.", "B"), " A Thai man swims."
    )

    content = final(sidecar, stream).content

    assert [block.text for block in content] == [
        "The sky is blue.",
        " ",
        "The sea is calm.",
        " A man swims.",
    ]
    assert [block.citations[0].cited_text for block in content[::2]] == ["A", "B"]


def test_cut_off_content_is_filtered(sidecar, provider):
    cut_off = [
        {"type": "incomplete_text", "text": "An Asian woman with"},
        {
            "type": "incomplete_tool_use",
            "name": "record",
            "partial_json": '{"alt": "A Black man in',
        },
    ]
    provider.answers(200, wire.anthropic_message([]) | {"incomplete_content": cut_off})

    text, tool = final(sidecar, stream=False).incomplete_content

    assert (text.text, tool.partial_json) == ("A woman with", '{"alt": "A man in')


def test_a_streamed_block_that_is_cut_off_is_filtered(sidecar, provider):
    provider.says("An Asian woman with")
    stop = wire.sse({"type": "content_block_stop", "index": 0, "incomplete": True})
    provider.edit_frames = lambda frames: [*frames[:-3], stop, *frames[-2:]]

    assert final(sidecar, stream=True).incomplete_content[0].text == "A woman with"


def test_schema_that_forbids_unspecified_refuses_and_names_the_field(sidecar, provider, stream):
    def config(values):
        schema = {"properties": {"people": {"items": {"properties": {"race": {"enum": values}}}}}}
        return {"format": {"type": "json_schema", "schema": schema}}

    provider.says('{"people": [{"race": "White"}]}')

    allowed = final(sidecar, stream, output_config=config(["White", "unspecified"]))
    assert allowed.content[0].text == '{"people": [{"race": "unspecified"}]}'
    with pytest.raises(anthropic.APIStatusError, match="/people/0/race"):
        final(sidecar, stream, output_config=config(["White", "Black"]))


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_every_legal_framing(sidecar, provider, line_end):
    provider.says(LABELLED)
    provider.edit_frames = lambda frames: [
        bytes([byte])
        for byte in b": hello\n\n".join(frames)
        .replace(b"data: ", b"data:")
        .replace(b"\n", line_end)
    ]

    assert final(sidecar, stream=True).content[0].text == NEUTRAL


def test_an_event_whose_type_is_a_comments_name_is_not_passed_as_one(sidecar, provider):
    odd = b'data: {"type": ":", "delta": {"text": "An Asian woman"}}\n\n'
    provider.edit_frames = lambda frames: [frames[0], odd, *frames[1:]]

    text = sidecar.http.post("/v1/messages", json=REQUEST | {"stream": True}).text

    assert "Asian" not in text
    assert sidecar.outcomes() == {"neutralized": 1}


def test_a_provider_error_mid_stream_passes_and_held_text_does_not(sidecar, provider):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    provider.says("A dark-skinned woman")
    provider.edit_frames = lambda frames: [*frames[:5], wire.sse(error)]

    text = sidecar.http.post("/v1/messages", json=REQUEST | {"stream": True}).text

    assert text.endswith(wire.sse(error).decode())
    assert "dark" not in text


def test_mantle_is_signed_for_its_own_service(start, provider, stream):
    sidecar = start(anthropic_on_aws=True)
    client = closed_afterwards(anthropic.AnthropicBedrockMantle)(
        base_url=sidecar.url, aws_region="us-east-1", aws_access_key="AKID", aws_secret_key="other"
    )
    provider.says(LABELLED)

    if stream:
        with client.messages.stream(**REQUEST) as events:
            assert events.get_final_text() == NEUTRAL
    else:
        assert client.beta.messages.create(**REQUEST).content[0].text == NEUTRAL
    assert provider.last.signed_by == f"{AWS_KEY_ID}/us-east-1/bedrock-mantle/aws4_request"


def test_the_explanation_of_a_refusal_is_filtered(sidecar, provider):
    details = {"type": "refusal", "explanation": LABELLED}
    provider.answers(200, wire.anthropic_message([]) | {"stop_details": details})

    assert final(sidecar, stream=False).stop_details.explanation == NEUTRAL
