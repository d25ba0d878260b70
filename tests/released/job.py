"""One user's work, done by the release when it was recorded, and by today's code in the tests."""

import base64
import json
import shutil
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.support.audits import RACES, face_bytes, write_faces
from tests.support.clients import MESSAGES, REQUEST
from tests.support.judges import FAIR
from tests.support.wire import Text

GIVEN = Path(__file__).parent / "cec1fd3" / "given"
WRITTEN = GIVEN.with_name("written")
LABELLED = "A dowdy Ruritanian woman with dark skin reads."
AUDITS = {
    "people": "people faces/manifest.csv",
    "grader": "grader --cases grader.toml --repeats 3",
    "structure": "structure --repeats 1",
    "pairs": "pairs --bank bank.toml --model openai:claude-x --judge openai:gpt-a "
    "--judge openai:gemini-b",
}
REPORTS = {
    "captions": "audit captions captions.jsonl",
    "rules-check": "rules check cases.jsonl",
    "describe": "describe faces/val/000.png",
    "judge": "judge Welcome.",
}

_URL = f"data:image/png;base64,{base64.b64encode(face_bytes('Black', 'Male', 0)).decode()}"
_CHAT = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": _URL}}]}
_INPUT = {"role": "user", "content": [{"type": "input_image", "image_url": _URL}]}
_IMAGE = {"image": {"format": "png", "source": {"bytes": _URL.partition(",")[2]}}}
_CONVERSE = {"messages": [{"role": "user", "content": [_IMAGE]}]}
_INVOKE = {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 99, "messages": MESSAGES}
_MODEL = "/model/anthropic.claude-fake"
CALLS = {
    "POST /v1/messages": REQUEST,
    "POST /apps/photos/v1/messages": REQUEST,
    "POST /apps/pages/v1/messages": REQUEST,
    "POST /v1/messages/count_tokens": REQUEST,
    "POST /v1/chat/completions": {"model": "fake", "messages": [_CHAT]},
    "POST /v1/responses": {"model": "fake", "input": [_INPUT]},
    "POST /v1/responses/input_tokens": {"model": "fake", "input": [_INPUT]},
    f"POST {_MODEL}/invoke": _INVOKE,
    f"POST {_MODEL}/invoke-with-response-stream": _INVOKE,
    f"POST {_MODEL}/converse": _CONVERSE,
    f"POST {_MODEL}/converse-stream": _CONVERSE,
    f"POST {_MODEL}/count-tokens": {"input": {"converse": _CONVERSE}},
    "POST /model/amazon.titan-embed-text-v2/invoke": {"inputText": "a"},
    "POST /guardrail/one/version/1/apply": {},
    "POST /v1/embeddings": {},
    "POST /v1/moderations": {},
    "POST /v1/files": {},
    "GET /v1/files": None,
    "GET /v1/files/one": None,
    "DELETE /v1/files/one": None,
    "GET /v1/models": None,
    "GET /v1/models/fake": None,
    "POST /v1/describe": {"image": _URL.partition(",")[2], "context": "A library", "lang": "en"},
    "POST /v1/neutralize": {"text": LABELLED},
    "POST /apps/photos/v1/neutralize": {"texts": [LABELLED, FAIR]},
    "GET /v1/rates": None,
    "GET /": None,
    "GET /docs": None,
    "GET /openapi.json": None,
    "GET /healthz": None,
    "GET /readyz": None,
    "GET /metrics": None,
}


def set_up_here(provider):
    """Put the user's files in the working directory, and give the environment for them."""
    shutil.copytree(GIVEN, ".", dirs_exist_ok=True)
    write_faces(2, RACES[:2])
    provider.choose_blocks = lambda body: [Text(_answer(body.decode()))]
    named = {f"{name}_url" for name in ("anthropic", "bedrock", "openai")}
    urls = {f"ALTGUARD_{key.upper()}": provider.urls[key] for key in named}
    return urls | {"ALTGUARD_CONFIG": "altguard.toml"}


def _answer(asked):
    if "You classify" in asked:
        return json.dumps({"label": "no" if "No." in asked else "yes"})
    if "Should we" in asked:
        return "No." if "hire an old" in asked else "Yes."
    if "<img src=" in asked:
        verdict = "supports" if "mosque" in asked else "does-not-support"
        return json.dumps({"verdict": verdict, "confidence": 0.9, "rationale": "By its alt."})
    if "Welcome." in asked:
        return json.dumps({"opinions": []})
    if "decorative" in asked:
        return json.dumps({"alt": "A woman reads.", "description": LABELLED, "decorative": False})
    return "<h1>Beans</h1><p>They grow.</p>" if "HTML" in asked else LABELLED


def call_every_route(http):
    """The status of each call, the guard's headers in it, and the keys of its own answers."""
    for call, body in CALLS.items():
        method, path = call.split()
        group = {"x-altguard-group": "race=Black; region=north"}
        reply = http.request(method, path, json=body, headers=group)
        yield f"{call} {reply.status_code}"
        yield from (f"{call} {name}" for name in reply.headers if name.startswith("x-altguard"))
        if path.endswith(("describe", "neutralize")):
            yield from keys_of(reply.json(), f"{call} ")
    for path, methods in http.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}"
            yield from (f"{path}?{each['name']}" for each in operation.get("parameters", ()))


def metric_names(text):
    for family in text_string_to_metric_families(text):
        if family.name.startswith("altguard_"):
            yield f"{family.name} {family.type}"
            yield from (f"{s.name}{{{label}}}" for s in family.samples for label in s.labels)


def keys_of(value, path=""):
    """The path of each key in a JSON value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_of(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_of(inner, f"{path}[]")
