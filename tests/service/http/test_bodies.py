import base64
import gzip
import json
import random
import socket

import pytest

from service.exchange.body import has_more_values, is_deeper
from tests.support.clients import REQUEST, SDK_ERRORS
from tests.support.sidecar import eventually, half_sent

PADDED = json.dumps(REQUEST | {"padding": "x" * 200_000}).encode()


def test_an_image_at_the_providers_limit_arrives_unchanged(sidecar, provider):
    data = base64.b64encode(random.Random(0).randbytes(7_800_000)).decode()
    content = [{"type": "image", "source": {"type": "base64", "data": data}}]

    sidecar.http.post("/v1/messages", json=REQUEST | {"messages": [{"content": content}]})

    assert provider.last.json["messages"][0]["content"] == content


@pytest.mark.parametrize(
    "sending",
    [
        lambda: {"content": PADDED},
        lambda: {"content": iter([PADDED[:90_000], PADDED[90_000:]])},
        lambda: {"content": gzip.compress(PADDED), "headers": {"content-encoding": "gzip"}},
    ],
    ids=["declared", "chunked", "compressed"],
)
def test_body_size(start, provider, sending):
    assert start().http.post("/v1/messages", **sending()).is_success
    assert len(provider.last.json["padding"]) == 200_000

    refused = start(max_body="100KB").http.post("/v1/messages", **sending())
    assert (refused.status_code, refused.json()["error"]["type"]) == (413, "request_too_large")


@pytest.mark.parametrize(
    ("content", "encoding", "status", "cause"),
    [
        (b"[]", "identity", 400, "not a JSON object"),
        (b'{"a": ' + b"[" * 5000 + b"]" * 5000 + b"}", "identity", 400, "max_nesting"),
        (gzip.compress(PADDED)[:-20], "gzip", 400, "not one whole gzip"),
        (b"{}", "br", 415, "gzip or deflate"),
    ],
    ids=["array", "deep", "cut gzip", "brotli"],
)
def test_bad_bodies_name_the_cause(sidecar, provider, content, encoding, status, cause):
    reply = sidecar.http.post(
        "/v1/messages", content=content, headers={"content-encoding": encoding}
    )

    assert (reply.status_code, provider.requests) == (status, [])
    assert cause in reply.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/v1/messages", lambda: {"messages": [0] * 500_001}, "500,000 values"),
        ("/v1/describe", lambda: {"image": [0] * 500_001}, "500,000 values"),
        ("/v1/messages", lambda: REQUEST | {"system": "a" * 2**24}, "system is more than 16 MiB"),
        ("/v1/neutralize", lambda: {"text": "a" * 2**24}, "16 MiB of text"),
        ("/v1/describe", lambda: {"image": "", "context": "a" * 2**24}, "16 MiB of text"),
        ("/v1/messages/batches", lambda: {"requests": [0] * 200_001}, "200,000 requests"),
    ],
)
def test_what_is_too_much_to_decode_is_refused(sidecar, provider, path, body, cause):
    reply = sidecar.http.post(path, json=body())

    assert (reply.status_code, provider.requests) == (413, [])
    assert cause in reply.json()["error"]["message"]


def test_depth_and_values_are_counted_wherever_the_slices_fall(monkeypatch):
    chance = random.Random(0)

    def text():
        return "".join(chance.choices('"\\[{,}]a', k=chance.randrange(8)))

    for _ in range(60):
        monkeypatch.setattr("service.exchange.body._SLICE", chance.randrange(1, 12))
        value, depth = [text() for _ in range(300)], chance.randrange(1, 6)
        for _ in range(depth - 1):
            value = chance.choice([[value], {text(): value}])
        data, values = json.dumps(value).encode(), 299 + depth

        assert (is_deeper(data, depth - 1), is_deeper(data, depth)) == (True, False)
        assert (has_more_values(data, values - 1), has_more_values(data, values)) == (True, False)


def test_brackets_in_strings_are_not_nesting(sidecar):
    assert sidecar.http.post("/v1/messages", json=REQUEST | {"system": '"[' * 5000}).is_success


def test_reply_size(start, provider, ask, stream):
    provider.says("It rains. " * 1000)

    with pytest.raises(SDK_ERRORS, match="max_reply"):
        ask(start(max_reply=5000).url, stream)


def test_a_slow_body_is_cut_off(start):
    with half_sent(start(body_timeout=0.2), 100) as connection:
        assert connection.recv(4096).startswith(b"HTTP/1.1 408")


@pytest.mark.parametrize("sent", [b"", b"POST /v1/messages HTTP/1.1\r\nhost: loc"])
def test_slow_headers_are_cut_off(start, sent):
    with socket.create_connection(("127.0.0.1", start(body_timeout=0.2).port), 10) as connection:
        connection.sendall(sent)
        assert connection.recv(4096) == b""


def test_a_slow_provider_is_not_taken_for_a_slow_sender(start, provider):
    provider.pause = 1

    assert start(body_timeout=0.2).http.post("/v1/messages", json=REQUEST).is_success


def test_too_many_bytes_in_flight_is_a_retryable_refusal(start):
    sidecar = start(max_body=10_000, max_in_flight=10_000)

    def call():
        return sidecar.http.post("/v1/messages", json=REQUEST)

    with half_sent(sidecar, 9_900):
        eventually(lambda: call().status_code == 503)
        assert call().headers["retry-after"] == "1"
    eventually(lambda: call().is_success)
