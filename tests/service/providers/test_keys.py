"""Whose key failed decides whether anyone is paged."""

import pytest

from tests.support.clients import REQUEST
from tests.support.sidecar import image_bytes


def test_the_operators_failures_are_counted_apart_from_callers(start, provider):
    sidecar = start(token="guard-token", describer="anthropic")
    token = {"x-altguard-token": "guard-token"}

    def counts():
        reasons = ("credentials", "not_found", "4xx")
        return [sidecar.metric("provider_errors_total", reason=reason) for reason in reasons]

    for status in (401, 403, 404):
        provider.answers(status, {"error": {"message": "no"}})
        reply = sidecar.http.post(
            "/v1/messages", json=REQUEST, headers=token | {"x-api-key": "own"}
        )
        assert reply.status_code == status
    assert counts() == [0, 0, 3]
    for status in (400, 401, 403, 404):
        provider.answers(status, {"error": {"message": "no"}})
        reply = sidecar.http.post(
            "/v1/messages", json=REQUEST, headers={"x-api-key": "guard-token"}
        )
        assert reply.status_code == status
        sidecar.http.post("/v1/describe", files={"image": image_bytes()}, headers=token)
    assert counts() == [4, 2, 5]


@pytest.mark.parametrize(
    ("headers", "reason"), [({}, "credentials"), ({"x-goog-api-key": "own"}, "4xx")]
)
def test_gemini_says_it_with_400(start, provider, headers, reason):
    sidecar = start(gemini_api_key="revoked")
    provider.answers(400, {"error": {"details": [{"reason": "API_KEY_INVALID"}]}})
    request = {"contents": [{"parts": [{"text": "Hello"}]}]}

    sidecar.http.post("/v1beta/models/fake:generateContent", json=request, headers=headers)

    assert sidecar.metric("provider_errors_total", reason=reason) == 1
