"""The JavaScript AWS SDK, which speaks cleartext HTTP/2."""

import json

import pytest

from tests.service.providers.test_conformance import SHAPES
from tests.support.clients import MODEL, Answer
from tests.support.provider import AWS_KEY_ID
from tests.support.sidecar import LABELLED, NEUTRAL
from tests.support.wire import Tool

OPERATIONS = "converse,converseStream,invoke,invokeStream"


@pytest.fixture
def call(node):
    def call(url, operations=OPERATIONS, model=MODEL, **environ):
        return json.loads(node("bedrock.js", url, operations, model, **environ))

    return call


@pytest.mark.parametrize("shape", [name for name in SHAPES if name != "tools"])
def test_reply_shapes(call, sidecar, provider, shape):
    blocks, expected = SHAPES[shape]
    provider.says(*blocks)

    assert [Answer(answer["text"]) for answer in call(sidecar.url)] == [expected] * 4


def test_tool_input_with_an_arn_under_an_app_prefix(call, start, provider):
    arn = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc"
    provider.says(Tool({"alt": LABELLED}))

    answers = call(start("[apps.photos]").url + "/apps/photos", model=arn)

    assert [json.loads(answer["tool"]) for answer in answers] == [{"alt": NEUTRAL}] * 4
    assert all(seen.signed_by.startswith(AWS_KEY_ID) for seen in provider.requests)


def test_bearer_key_passes(call, sidecar, provider):
    call(sidecar.url, "converse", AWS_BEARER_TOKEN_BEDROCK="caller-bearer")

    assert provider.last.headers["authorization"] == "Bearer caller-bearer"


def test_a_broken_stream_throws(call, sidecar, provider):
    provider.says("A dark-skinned woman waits for a bus")
    provider.edit_frames = lambda frames: frames[:6]

    answers = call(sidecar.url, "converseStream,invokeStream")

    assert answers == [{"text": "", "tool": "", "error": "ModelStreamErrorException"}] * 2
