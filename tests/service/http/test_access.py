import httpx2
import pytest

from service.config.errors import SettingsError
from service.config.settings import Settings
from service.http.access import Access
from tests.support.clients import (
    CHAT_MESSAGES,
    CONVERSE_MESSAGES,
    MODEL,
    REQUEST,
    SDK_ERRORS,
    anthropic_client,
    bedrock_client,
    openai_client,
)

TOKEN = "guard-token"


@pytest.fixture
def sidecar(start):
    return start(token=TOKEN, openai_api_key="operator-key")


def test_another_address_needs_a_token_or_an_opt_out():
    with pytest.raises(SettingsError, match="ALTGUARD_TOKEN"):
        Access(Settings(host="0.0.0.0"))
    Access(Settings(host="0.0.0.0", token=TOKEN))
    Access(Settings(host="0.0.0.0", allow_unauthenticated=True))


def test_without_the_token_every_sdk_gets_its_own_error(sidecar, provider, ask):
    with pytest.raises(SDK_ERRORS, match="x-altguard-token"):
        ask(sidecar.url, False)
    assert provider.requests == []


def test_the_token_as_a_key_is_replaced_by_the_operators(sidecar, provider):
    anthropic_client(sidecar.url, TOKEN).messages.create(**REQUEST)
    sidecar.http.post("/v1/messages", json=REQUEST, headers={"x-api-key": TOKEN})
    openai_client(sidecar.url, TOKEN).chat.completions.create(model="m", messages=CHAT_MESSAGES)
    bedrock_client(sidecar.url, TOKEN).converse(modelId=MODEL, messages=CONVERSE_MESSAGES)

    new, old, chat, converse = provider.requests
    assert new.headers["authorization"] == chat.headers["authorization"] == "Bearer operator-key"
    assert old.headers["x-api-key"] == "operator-key"
    assert converse.signed_by
    assert TOKEN not in str([seen.headers for seen in provider.requests])


def test_with_the_token_in_its_header_the_callers_key_passes(sidecar, provider):
    client = anthropic_client(sidecar.url, default_headers={"x-altguard-token": TOKEN})
    client.messages.create(**REQUEST)

    assert provider.last.headers["authorization"] == "Bearer caller-key"
    assert TOKEN not in str(provider.last.headers)


def test_only_health_is_open(sidecar):
    paths = ("/healthz", "/readyz", "/metrics", "/docs", "/")

    assert [sidecar.http.get(path).status_code for path in paths] == [200, 200, 401, 401, 401]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "rebound.example"}, 403),
        ({"host": "guard.internal:8080"}, 200),
        ({"host": "[::1]:8080"}, 200),
        ({"origin": "https://page.example"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "localhost:1", "origin": "http://localhost:1"}, 200),
    ],
)
def test_host_and_origin_are_checked_on_loopback_too(start, headers, status):
    sidecar = start(allowed_hosts="guard.internal")

    assert sidecar.http.post("/v1/messages", json=REQUEST, headers=headers).status_code == status


def test_the_second_port_serves_only_metrics_and_health(start):
    url = start(token=TOKEN, metrics_port=0).server.status_url

    assert "altguard_replies_total" in httpx2.get(f"{url}/metrics").text
    assert httpx2.get(f"{url}/readyz").is_success
    assert httpx2.post(f"{url}/v1/messages", json=REQUEST).status_code == 404
