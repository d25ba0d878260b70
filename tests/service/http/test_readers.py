"""The read-only token, and the server that has only reports."""

import pytest

from service.config.errors import SettingsError
from tests.support.clients import IMAGE, REQUEST

READER = {"x-altguard-token": "reader"}
SPENDING = (
    ("POST", "/v1/messages"),
    ("POST", "/v1/describe"),
    ("POST", "/model/m/converse"),
    ("POST", "/v1/neutralize"),
    ("GET", "/v1/models"),
    ("GET", "/v1/rules/a/../../models"),
    ("POST", "/v1/rates/x"),
)


@pytest.mark.parametrize("mode", ["enforce", "monitor"])
def test_the_read_token_reads_and_never_reaches_a_provider(start, provider, mode):
    http = start(token="full", read_token="reader", mode=mode).http

    for how in ({"headers": READER}, {"auth": ("", "reader")}, {"auth": ("reader", "")}):
        assert http.get("/", **how).is_success
        assert http.get("/v1/rates?format=csv", **how).is_success
    for headers in (READER, {"x-api-key": "reader"}, {"authorization": "Bearer reader"}):
        for method, path in (*SPENDING, ("GET", "/metrics")):
            assert http.request(method, path, json=REQUEST, headers=headers).status_code == 403
    page = http.post("/", files={"image": IMAGE}, headers=READER).text
    assert "which you may not make" in page
    assert provider.requests == []


def test_a_browser_is_asked_for_the_token_which_then_opens_only_the_page(start, provider):
    http = start(token="full").http

    assert http.get("/").headers["www-authenticate"].startswith("Basic")
    assert http.get("/", auth=("me", "wrong")).status_code == 401
    assert http.get("/", headers={"authorization": "Basic %%%é".encode()}).status_code == 401
    assert http.post("/v1/messages", json=REQUEST, auth=("me", "full")).status_code == 401
    foreign = {"origin": "https://elsewhere.example"}
    assert (
        http.post("/", files={"image": IMAGE}, auth=("", "full"), headers=foreign).status_code
        == 403
    )
    assert provider.requests == []


@pytest.mark.parametrize("tokens", [{"read_token": "a"}, {"read_token": "a", "token": "a"}])
def test_a_read_token_that_would_protect_nothing_is_refused(start, tokens):
    with pytest.raises(SettingsError, match="read_token"):
        start(**tokens)


def test_a_reports_only_server_reads_the_shared_ledger_and_does_no_more(start, provider, ledger):
    ledger.count("2026-08-01", {"app": "photos"}, clean=3, neutralized=1)
    ledger.write()
    guarded = start(database_url=ledger.url, reports_only=True, read_token="reader")
    sidecar = start(database_url=ledger.url, reports_only=True, mode="monitor")

    assert guarded.http.get("/v1/rates").status_code == 401
    report = guarded.http.get("/apps/photos/v1/rates?period=all", headers=READER).json()
    assert (report["neutralization_rate"], len(report["replicas"])) == (0.25, 1)
    for method, path in SPENDING:
        assert sidecar.http.request(method, path, json=REQUEST).status_code == 404
    assert "which you may not make" in sidecar.http.post("/", files={"image": IMAGE}).text
    assert provider.requests == []
    assert "altguard_ledger_up" not in sidecar.http.get("/metrics").text
