from tests.support.clients import REQUEST
from tests.support.sidecar import eventually, half_sent, image_bytes


def test_decoding_an_image_needs_room(start, monkeypatch):
    monkeypatch.setattr("service.capacity.budget._PATIENCE_SECONDS", 0.1)
    sidecar = start(max_body="1MB", max_in_flight="1MB")

    def describe():
        return sidecar.http.post("/v1/describe", files={"image": image_bytes()})

    with half_sent(sidecar, 500_000):
        eventually(lambda: sidecar.runtime.budget.used > 490_000)
        assert sidecar.http.post("/v1/messages", json=REQUEST).is_success
        assert describe().json()["error"]["type"] == "overloaded"
    eventually(lambda: sidecar.runtime.budget.used == 0)
    assert describe().is_success
    assert sidecar.runtime.budget.used == 0


def test_a_large_reply_needs_room(start, provider, stream):
    provider.says("It rains. " * 40_000)
    provider.size = 20_000
    sidecar = start(max_body="100KB", max_in_flight="100KB")

    reply = sidecar.http.post("/v1/messages", json=REQUEST | {"stream": stream})

    assert "too many bytes" in reply.text
    assert sidecar.outcomes() == {"failed": 1}
    assert sidecar.runtime.budget.used == 0
