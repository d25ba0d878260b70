import base64
import json
import sys
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import anthropic
import pytest
import trustme
from botocore.exceptions import ClientError, EventStreamError

from service.config.settings import Settings
from service.providers.describing import build
from tests.support import wire
from tests.support.clients import (
    CONVERSE_MESSAGES,
    MESSAGES,
    MODEL,
    REQUEST,
    bedrock_client,
    closed_afterwards,
)
from tests.support.sidecar import LABELLED, NEUTRAL

CONVERSE = {"modelId": MODEL, "messages": CONVERSE_MESSAGES}
ARN = f"arn:aws:bedrock:us-east-1:123456789012:inference-profile/{MODEL}"


def test_an_arn_arrives_encoded_once_and_signed(sidecar, provider):
    bedrock_client(sidecar.url).converse(**CONVERSE | {"modelId": ARN})

    assert provider.last.path == f"/model/{quote(ARN, safe='')}/converse"
    assert provider.last.signed_by


def test_rule_goes_after_the_cache_point(sidecar, provider):
    system = [{"text": "Be brief."}, {"cachePoint": {"type": "default"}}]
    bedrock_client(sidecar.url).converse(**CONVERSE, system=system)

    *own, rule = provider.last.json["system"]
    assert (own, rule["text"][:6]) == (system, "PEOPLE")


def test_a_managed_prompt_gets_no_system_field_and_is_filtered(sidecar, provider):
    provider.says(LABELLED)
    prompt = "arn:aws:bedrock:us-east-1:123456789012:prompt/ABCDEFGHIJ:1"

    reply = bedrock_client(sidecar.url).converse(modelId=prompt)

    assert "system" not in provider.last.json
    assert reply["output"]["message"]["content"] == [{"text": NEUTRAL}]


def test_cited_text_is_filtered_and_reasoning_is_not(sidecar, provider):
    reasoning = {"reasoningContent": {"reasoningText": {"text": LABELLED, "signature": "sig"}}}
    provider.says(
        reasoning, "It shows an ", {"citationsContent": {"content": [{"text": "Asian chef."}]}}
    )

    content = bedrock_client(sidecar.url).converse(**CONVERSE)["output"]["message"]["content"]

    assert content[0] == reasoning
    assert (
        content[1]["text"] + content[2]["citationsContent"]["content"][0]["text"]
        == "It shows a chef."
    )


def test_token_counts_see_the_rule(sidecar, provider):
    client = bedrock_client(sidecar.url)
    client.count_tokens(modelId=MODEL, input={"converse": {"messages": CONVERSE_MESSAGES}})
    assert provider.last.json["input"]["converse"]["system"][0]["text"].startswith("PEOPLE")

    body = json.dumps({"anthropic_version": "bedrock-2023-05-31", "messages": MESSAGES})
    client.count_tokens(modelId=MODEL, input={"invokeModel": {"body": body}})
    counted = json.loads(base64.b64decode(provider.last.json["input"]["invokeModel"]["body"]))
    assert counted["system"].startswith("PEOPLE")


def test_embeddings_pass_and_other_families_are_refused(sidecar, provider):
    client = bedrock_client(sidecar.url, attempts=3)
    client.invoke_model(modelId="amazon.titan-embed-text-v2:0", body='{"inputText": "hi"}')
    assert provider.last.json == {"inputText": "hi"}

    with pytest.raises(client.exceptions.ValidationException, match="use Converse") as caught:
        client.invoke_model(modelId="meta.llama3-2-11b-instruct-v1:0", body='{"prompt": "hi"}')
    assert caught.value.response["ResponseMetadata"]["RetryAttempts"] == 0
    assert len(provider.requests) == 1


def test_a_guardrail_trace_and_extra_response_fields_are_filtered(sidecar, provider):
    output = json.dumps(wire.anthropic_message([wire.Text(LABELLED)]))
    more = {
        "trace": {"guardrail": {"modelOutput": [output]}},
        "additionalModelResponseFields": {"content": [{"text": LABELLED}]},
    }
    provider.answers(200, wire.converse_message([wire.Text(LABELLED)]) | more)
    guardrail = {"guardrailIdentifier": "g", "guardrailVersion": "1", "trace": "enabled"}

    reply = bedrock_client(sidecar.url).converse(
        **CONVERSE, guardrailConfig=guardrail, additionalModelResponseFieldPaths=["/content/0/text"]
    )

    assert reply["trace"]["guardrail"]["modelOutput"] == [output.replace(LABELLED, NEUTRAL)]
    assert reply["additionalModelResponseFields"] == {"content": [{"text": NEUTRAL}]}


@pytest.mark.parametrize(
    ("model", "expected"),
    [(MODEL, LABELLED), (ARN[:50], LABELLED), ("us.deepseek.r1-v1:0", NEUTRAL)],
)
def test_streamed_reasoning_is_filtered_if_no_signature_can_follow(
    sidecar, provider, model, expected
):
    provider.says(*({"reasoningContent": {"text": piece}} for piece in wire.pieces(LABELLED, 7)))

    events = bedrock_client(sidecar.url).converse_stream(**CONVERSE | {"modelId": model})["stream"]

    deltas = [
        event["contentBlockDelta"]["delta"] for event in events if "contentBlockDelta" in event
    ]
    assert "".join(delta["reasoningContent"]["text"] for delta in deltas) == expected


def test_nova_streams_by_sentence_though_each_token_is_a_block(sidecar, provider):
    provider.says("An Asian woman reads. " + "It rains. " * 500)
    provider.pause = 0.01
    body = json.dumps({"schemaVersion": "messages-v1", "messages": [{"content": [{"image": {}}]}]})

    reply = bedrock_client(sidecar.url).invoke_model_with_response_stream(modelId="nova", body=body)
    events = (
        json.loads(event["chunk"]["bytes"]).get("contentBlockDelta") for event in reply["body"]
    )
    first = next(event for event in events if event and event["delta"]["text"])

    assert first == {"contentBlockIndex": 0, "delta": {"text": "A woman reads."}}
    assert provider.open_calls == 1
    reply["body"].close()


@pytest.mark.parametrize(
    ("region", "area"), [("us-gov-west-1", "us-gov"), ("us-west-2", "us"), ("ap-south-1", "global")]
)
def test_the_default_model_is_the_regions_own(provider, region, area):
    describer = build(Settings(bedrock_url=provider.url, aws_region=region))

    assert describer.model.startswith(f"{area}.anthropic.")


def test_an_exception_event_keeps_its_type(sidecar, provider):
    throttled = wire.aws_frame("throttlingException", {"message": "Too fast"}, "exception")
    provider.edit_frames = lambda frames: [*frames[:2], throttled]

    with pytest.raises(EventStreamError, match=r"throttlingException.*Too fast"):
        list(bedrock_client(sidecar.url).converse_stream(**CONVERSE)["stream"])


@pytest.mark.parametrize("damage", [lambda f: f[:-9], lambda f: f[:-1] + bytes([f[-1] ^ 1])])
def test_a_cut_or_corrupt_frame_is_an_error(sidecar, provider, damage):
    provider.edit_frames = lambda frames: [frames[0], damage(frames[1])]

    with pytest.raises(EventStreamError, match="altguard"):
        list(bedrock_client(sidecar.url).converse_stream(**CONVERSE)["stream"])


def test_bearer_keys_pass_through(sidecar, provider, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    client = closed_afterwards(anthropic.AnthropicBedrock)(
        base_url=sidecar.url, aws_region="us-east-1", api_key="mine"
    )
    client.messages.create(**REQUEST)

    assert provider.last.headers["authorization"] == "Bearer mine"


def test_boto3_sends_a_bearer_key_over_tls(start, provider, monkeypatch, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    cert.write_bytes(issued.cert_chain_pems[0].bytes() + authority.cert_pem.bytes())
    issued.private_key_pem.write_to_path(key)
    sidecar = start(tls_cert=cert, tls_key=key)
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "mine")

    bedrock_client(sidecar.url, verify=str(cert), signature_version="bearer").converse(**CONVERSE)

    assert sidecar.url.startswith("https://")
    assert provider.last.headers["authorization"] == "Bearer mine"


def test_expiring_credentials_are_refreshed(sidecar, provider, monkeypatch, tmp_path):
    current = tmp_path / "current.json"
    config = tmp_path / "aws-config"
    script = tmp_path / "credentials.py"
    script.write_text(f"print(open({str(current)!r}).read())")
    config.write_text(f'[default]\ncredential_process = "{sys.executable}" "{script}"\n')
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.setenv("AWS_CONFIG_FILE", str(config))

    for key_id in ("ASIAFIRST", "ASIASECOND"):
        soon = (datetime.now(UTC) + timedelta(minutes=5)).isoformat()
        keys = {"AccessKeyId": key_id, "SecretAccessKey": "s", "SessionToken": f"token-{key_id}"}
        current.write_text(json.dumps({"Version": 1, "Expiration": soon} | keys))
        provider.secrets = {key_id: "s"}
        bedrock_client(sidecar.url).converse(**CONVERSE)
        assert provider.last.headers["x-amz-security-token"] == f"token-{key_id}"


def test_missing_credentials_are_named(sidecar, provider, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")

    with pytest.raises(ClientError, match=r"AccessDeniedException.*no credentials of its own"):
        bedrock_client(sidecar.url).converse(**CONVERSE)
