"""Which provider a request goes to, with which credentials, and where its rule stands."""

import json

import openai
import pytest
from openai.providers import bedrock

from service.config.settings import PROVIDERS, Settings
from service.providers.table import Table
from tests.support.clients import CHAT_MESSAGES, IMAGE, closed_afterwards
from tests.support.provider import AWS_KEY_ID
from tests.support.sidecar import LABELLED, NEUTRAL

SIGNED = {
    "authorization": "AWS4-HMAC-SHA256 Credential=AKID/20260101/us-east-1/bedrock/aws4_request"
}
KEYS = {f"{name}_api_key": f"key-of-{name}" for name in PROVIDERS}


@pytest.mark.parametrize(
    ("path", "headers", "name"),
    [
        ("/v1/models", {"authorization": "Bearer k"}, "openai"),
        ("/v1/models", {"anthropic-version": "2023-06-01"}, "anthropic"),
        ("/v1/files", {"x-goog-api-key": "k"}, "gemini"),
        ("/v1/batches", {"x-goog-api-client": "google-genai-sdk/3"}, "gemini"),
        ("/openai/v1/models", {"authorization": "Bearer k"}, "azure"),
    ],
)
def test_a_path_that_providers_share_goes_by_its_credentials(path, headers, name):
    assert Table(Settings()).route("GET", path, headers).provider.name == name


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/v1/chat/completions", {"x-goog-api-key": "k"}),
        ("/v1/chat/completions", {"api-key": "k"}),
        ("/v1/embeddings", {"anthropic-version": "2023-06-01", "x-api-key": "k"}),
        ("/v1/embeddings", SIGNED),
        ("/v1/messages", SIGNED),
        ("/api/chat", {"authorization": "Bearer ABSKk"}),
    ],
)
def test_one_providers_credentials_never_go_to_another(sidecar, provider, path, headers):
    reply = sidecar.http.post(path, json={}, headers=headers)

    assert (reply.status_code, provider.requests) == (403, [])
    assert "credentials" in reply.text


def test_each_provider_gets_its_own_operators_key_and_never_the_token(start, provider):
    sidecar = start(token="secret", **KEYS)
    paths = {
        "anthropic": "/v1/messages",
        "bedrock": "/model/m/converse",
        "openai": "/v1/chat/completions",
        "azure": "/openai/deployments/d/chat/completions",
        "gemini": "/v1beta/models/m:generateContent",
        "vertex": "/v1/projects/p/locations/l/publishers/google/models/m:generateContent",
        "ollama": "/api/chat",
    }
    assert paths.keys() == PROVIDERS.keys()

    body = {"messages": [{"role": "user", "content": "Hi"}]}
    for name, path in paths.items():
        sidecar.http.post(path, json=body, headers={"authorization": "Bearer secret"})
        sent = json.dumps(provider.last.headers)
        assert ([key for key in KEYS.values() if key in sent], "secret" in sent) == (
            [f"key-of-{name}"],
            False,
        )


@pytest.mark.parametrize("prefix", ["/v1", "/openai/v1"])
def test_openais_client_for_bedrock_is_signed_anew(start, provider, prefix):
    sidecar = start(openai_api_key="key-of-openai")
    aws = {"region": "us-east-1", "access_key_id": "AKID", "secret_access_key": "other"}
    client = closed_afterwards(openai.OpenAI)(
        provider=bedrock(base_url=sidecar.url + prefix, **aws)
    )
    provider.says(LABELLED)

    reply = client.chat.completions.create(model="fake", messages=CHAT_MESSAGES)

    assert reply.choices[0].message.content == NEUTRAL
    assert provider.last.path == "/openai/v1/chat/completions"
    assert provider.last.signed_by.startswith(AWS_KEY_ID)


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("/chat/completions", "should end in /v1"),
        ("/messages", "should end in /v1"),
        ("/v1/v1/messages", "should not end in /v1"),
        ("/v1/api/chat", "should not end in /v1"),
        ("/chat", "should end in /api"),
        ("/deployments/d/chat/completions", "should end in /openai"),
        ("/projects/p/locations/l/publishers/anthropic/models/m:rawPredict", "should end in /v1"),
        ("/nothing", "/apps/NAME"),
    ],
)
def test_a_wrong_path_gets_a_hint(sidecar, path, advice):
    reply = sidecar.http.post(path, json={})

    assert reply.status_code == 404
    assert advice in reply.json()["error"]["message"]


def test_rule_role_user_leaves_the_request_with_no_system_prompt(start, provider, ask):
    sidecar = start('[apps.old]\nrule_role = "user"')
    provider.says(LABELLED)

    assert ask(f"{sidecar.url}/apps/old", False).text == NEUTRAL

    once = provider.last
    (turn,) = once.json.get("messages") or once.json.get("contents") or once.json["input"]
    assert (turn["role"], json.dumps(turn).count("PEOPLE"), once.body.count(b"PEOPLE")) == (
        "user",
        1,
        1,
    )
    sidecar.http.post(
        f"/apps/old{once.path}", content=once.body, headers={"authorization": "Bearer k"}
    )
    assert provider.last.json == once.json


@pytest.mark.parametrize("name", PROVIDERS)
@pytest.mark.parametrize("rule_role", ["system", "user"])
def test_every_provider_is_a_describer(start, provider, name, rule_role):
    sidecar = start(describer=name, rule_role=rule_role, **KEYS)
    provider.says(json.dumps({"alt": "An Asian woman reads.", "description": LABELLED}))

    reply = sidecar.http.post("/v1/describe", files={"image": IMAGE}).json()

    assert (reply["alt"], reply["description"]) == ("A woman reads.", NEUTRAL)
    sent = provider.last.json
    last_turn = (sent.get("messages") or sent["contents"])[-1]
    assert ("PEOPLE" in str(last_turn)) == (rule_role == "user" or name == "ollama")
    assert provider.last.body.count(b"PEOPLE") == 1
