"""A damaged request is refused as the caller's mistake, or reaches the provider with the rule."""

import json

from guard.ruleset import profile_of, shipped_rules
from tests.fuzz.inputs import ODD_VALUES, damaged
from tests.fuzz.rig import shared_rig
from tests.support import wire

SCHEMA = {"type": "object", "properties": {"alt": {"type": "string", "minLength": 1}}}
_TEXT, _FUNCTION = {"type": "text", "text": "Hi"}, {"name": "record", "parameters": SCHEMA}
_MESSAGES = {
    "model": "fake",
    "system": [_TEXT],
    "messages": [{"role": "user", "content": [{"type": "image", "source": {"data": "AA"}}]}],
    "tools": [{"name": "record", "input_schema": SCHEMA}],
    "output_config": {"format": {"schema": SCHEMA}},
}
_CONVERSE = {
    "system": [{"text": "Hi"}],
    "messages": [{"role": "user", "content": [{"toolResult": {"content": [{"image": {}}]}}]}],
    "toolConfig": {"tools": [{"toolSpec": {"name": "record", "inputSchema": {"json": SCHEMA}}}]},
    "outputConfig": {"textFormat": {"structure": {"jsonSchema": {"schema": json.dumps(SCHEMA)}}}},
    "guardrailConfig": {"trace": "disabled"},
    "additionalModelResponseFieldPaths": ["/usage"],
}
_GEMINI = {
    "systemInstruction": {"parts": [{"text": "Hi"}]},
    "contents": [{"role": "user", "parts": [{"inlineData": {"data": "AA"}}, {"text": "Hi"}]}],
    "tools": [{"functionDeclarations": [_FUNCTION]}],
    "generationConfig": {"responseSchema": SCHEMA},
}
REQUESTS = {
    "/v1/messages": _MESSAGES,
    "/model/fake/invoke": _MESSAGES | {"anthropic_version": "bedrock-2023-05-31"},
    "/model/fake/converse": _CONVERSE,
    "/v1/chat/completions": {
        "model": "fake",
        "messages": [
            {"role": "system", "content": [_TEXT]},
            {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "AA"}}]},
        ],
        "tools": [{"type": "function", "function": _FUNCTION}],
        "response_format": {"json_schema": {"schema": SCHEMA}},
        "modalities": ["text"],
    },
    "/v1/responses": {
        "model": "fake",
        "instructions": "Hi",
        "input": [{"role": "user", "content": [{"type": "input_image", "image_url": "AA"}]}],
        "tools": [{"type": "function"} | _FUNCTION],
        "text": {"format": {"schema": SCHEMA}},
        "include": [],
    },
    "/model/nova/invoke": _CONVERSE | {"schemaVersion": "messages-v1"},
    "/v1beta/models/fake:generateContent": _GEMINI,
    "/v1beta/models/fake:streamGenerateContent": _GEMINI,
    "/api/chat": {
        "messages": [
            {"role": "system", "content": "Hi"},
            {"role": "user", "content": "Hi", "images": ["AA"]},
        ],
        "tools": [{"function": _FUNCTION}],
        "format": SCHEMA,
    },
    "/api/generate": {"system": "Hi", "prompt": "Hi", "images": ["AA"], "format": SCHEMA},
    "/v1/messages/count_tokens": _MESSAGES,
    "/model/fake/count-tokens": {"input": {"converse": _CONVERSE, "invokeModel": {"body": "e30="}}},
}
VALUES = [*ODD_VALUES, "text", "system", "e30=", "W10=", {"$ref": "#"}, {"pattern": "("}, _TEXT]
SEEDS = [bytes([number]) for number in range(len(REQUESTS))]
WORDS = []


def check(data):
    rig = shared_rig()
    path = list(REQUESTS)[sum(data[:1]) % len(REQUESTS)]
    body = json.dumps(damaged(REQUESTS[path], data[1:], VALUES)).encode()
    rig.provider.reset()
    rig.provider.says('{"alt": "An Asian woman."}', wire.Tool({"alt": "An Asian woman."}))

    status, answer = rig.post(path, body)

    assert status in (200, 400, 422), (path, body, answer)
    asked = json.loads(body)
    only_loads = path.startswith("/api/") and not (asked.get("messages") or asked.get("prompt"))
    if status == 200 and "count" not in path and not only_loads:
        rule = profile_of(shipped_rules(), "neutral").rule
        sent = json.dumps(rig.provider.last.json)
        assert sent.count(json.dumps(rule)[1:-1]) == 1, (path, body)
