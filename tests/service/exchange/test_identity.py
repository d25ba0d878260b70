"""The version of a request's prompt."""

import base64
import json
import random

import pytest

from service.exchange.body import Body
from service.wire.chat import ChatFormat
from service.wire.converse import ConverseFormat
from service.wire.gemini import GeminiFormat
from service.wire.messages import MessagesFormat
from service.wire.ollama import OllamaChatFormat, OllamaGenerateFormat
from service.wire.responses import ResponsesFormat
from tests.support.clients import REQUEST, SOURCE
from tests.support.sidecar import eventually


def turns(*content, key="content"):
    later = [
        {"role": "assistant", key: [{"text": "A cat."}]},
        {"role": "user", key: [{"text": "?"}]},
    ]
    return [{"role": "user", key: list(content)}, *later]


BODIES = {
    MessagesFormat: lambda i, t: {"messages": turns({"source": {"data": i}}, {"text": t})},
    ConverseFormat: lambda i, t: {"messages": turns({"image": {"bytes": i}}, {"text": t})},
    ChatFormat: lambda i, t: {"messages": turns({"image_url": {"url": i}}, {"text": t})},
    ResponsesFormat: lambda i, t: {
        "input": [{"role": "developer", "content": t}, *turns({"image_url": i})]
    },
    GeminiFormat: lambda i, t: {"contents": {"parts": [{"inlineData": {"data": i}}, {"text": t}]}},
    OllamaChatFormat: lambda i, t: {"messages": [{"images": [i], "role": "user", "content": t}]},
    OllamaGenerateFormat: lambda i, t: {"images": [i], "prompt": t},
}


@pytest.mark.parametrize("text", ["Décris “ça”.", "Describe this. " * 2000], ids=["short", "long"])
@pytest.mark.parametrize("format", BODIES)
def test_the_instruction_is_the_same_whatever_the_image(format, text):
    for size in (30, 30_000, 31_111):
        image = base64.b64encode(random.Random(size).randbytes(size)).decode()
        body = Body(json.dumps(BODIES[format](image, text), ensure_ascii=size > 30).encode())
        assert format(None, body).instruction() == text.encode()


def test_instructions_that_always_differ_leave_the_system_prompts_apart(sidecar):
    image = {"type": "image", "source": SOURCE}
    for number in range(40):
        content = [image, {"type": "text", "text": f"File {number}"}]
        messages = [{"role": "user", "content": content}]
        body = REQUEST | {"system": "AB"[number % 2], "messages": messages}
        sidecar.http.post("/v1/messages", json=body)

    eventually(lambda: sidecar.http.get("/v1/rates").json()["enforce"]["replies"] == 40)
    in_ledger = [row["prompt"] for row in sidecar.http.get("/v1/rates?by=prompt").json()["rows"]]
    in_metrics = [
        s.labels["version"] for s in sidecar.samples() if s.labels.get("kind") == "prompt"
    ]
    for versions, most in ((in_ledger, 32), (in_metrics, 8)):
        assert len(versions) == most + 2
        assert {v for v in versions if "other" in v} == {f"{v[:8]}-other" for v in versions}
