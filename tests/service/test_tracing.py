import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from service.config.errors import SettingsError
from service.telemetry.tracing import tracer_provider
from tests.support.clients import REQUEST
from tests.support.provider import FakeProvider

TRACE_ID, CALLER_SPAN = "ab" * 16, "cd" * 8


@pytest.fixture
def receiver():
    receiver = FakeProvider()
    receiver.answers(200)
    yield receiver
    receiver.close()


def test_three_spans_reach_an_otlp_receiver_with_no_content(
    start, provider, receiver, monkeypatch, stream
):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.url)
    sidecar = start(environ={"OTEL_EXPORTER_OTLP_ENDPOINT": receiver.url})
    provider.says("An Asian woman called MARKER.")
    headers = {
        "traceparent": f"00-{TRACE_ID}-{CALLER_SPAN}-01",
        "x-api-key": "MARKER",
        "x-altguard-group": "race=Indian",
    }

    sidecar.http.post(
        "/v1/messages", json=REQUEST | {"system": "MARKER", "stream": stream}, headers=headers
    )
    sidecar.stop()

    export = receiver.last
    (resource,) = ExportTraceServiceRequest.FromString(export.body).resource_spans
    call, filtering, request = resource.scope_spans[0].spans
    attributes = {
        a.key: a.value.string_value or a.value.int_value or a.value.bool_value
        for a in call.attributes
    }
    assert (export.path, request.name, filtering.name) == (
        "/v1/traces",
        "altguard messages",
        "altguard filter",
    )
    assert (request.trace_id.hex(), request.parent_span_id.hex()) == (TRACE_ID, CALLER_SPAN)
    assert call.parent_span_id == filtering.parent_span_id == request.span_id
    assert provider.last.headers["traceparent"] == f"00-{TRACE_ID}-{call.span_id.hex()}-01"
    assert attributes == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "anthropic",
        "gen_ai.request.model": REQUEST["model"],
        "gen_ai.request.stream": stream,
        "gen_ai.usage.input_tokens": 3,
        "gen_ai.usage.output_tokens": 5,
    }
    assert not [word for word in (b"marker", b"asian", b"indian") if word in export.body.lower()]


def test_tracing_is_off_until_asked_for():
    assert tracer_provider({}) is None
    with pytest.raises(SettingsError, match="http/protobuf"):
        tracer_provider({"OTEL_TRACES_EXPORTER": "otlp", "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"})
