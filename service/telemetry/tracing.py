"""OpenTelemetry spans for a request, its provider call and its filtering.

Off unless the standard OTEL_* variables name an endpoint. No span holds content or a group,
and no exception is recorded, since its text could quote either.
"""

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING

from opentelemetry.trace import (
    Span,
    SpanKind,
    StatusCode,
    Tracer,
    format_trace_id,
    get_current_span,
    set_span_in_context,
)
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from service.config.errors import SettingsError
from service.exchange.record import Asked, Record

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider

# The GenAI conventions have left the semantic-conventions package, so their names live here.
OPERATION = "gen_ai.operation.name"
PROVIDER = "gen_ai.provider.name"
MODEL = "gen_ai.request.model"
STREAM = "gen_ai.request.stream"
INPUT_TOKENS = "gen_ai.usage.input_tokens"
OUTPUT_TOKENS = "gen_ai.usage.output_tokens"

_PROVIDER_NAMES = {
    "bedrock": "aws.bedrock",
    "azure": "azure.ai.openai",
    "gemini": "gcp.gemini",
    "vertex": "gcp.vertex_ai",
}
_PROPAGATOR = TraceContextTextMapPropagator()


class Trace:
    """The spans of one exchange."""

    def __init__(self, tracer: Tracer, route: str, headers: Mapping[str, str]) -> None:
        self._tracer = tracer
        parent = _PROPAGATOR.extract(headers)
        self._request = tracer.start_span(f"altguard {route}", parent, SpanKind.SERVER)
        self._inside = set_span_in_context(self._request)
        self._provider: Span | None = None

    @property
    def id(self) -> str | None:
        return _trace_id(self._request)

    def call_provider(self, asked: Asked) -> dict[str, str]:
        """Start the provider's span, and return the headers that pass the context on."""
        name = _PROVIDER_NAMES.get(asked.provider, asked.provider)
        attributes = {OPERATION: "chat", PROVIDER: name, MODEL: asked.model}
        self._provider = self._tracer.start_span(
            f"chat {asked.model}", self._inside, SpanKind.CLIENT, attributes
        )
        headers: dict[str, str] = {}
        _PROPAGATOR.inject(headers, set_span_in_context(self._provider))
        return headers

    def observe(self, record: Record) -> None:
        now, app = time.time_ns(), record.admission.app
        error = record.provider_error or ("failed" if record.outcome == "failed" else None)
        # Filtering a stream is many short steps. The span has their total length.
        filter_start = now - int(record.filter_seconds * 1e9)
        if self._provider:
            counts = zip((INPUT_TOKENS, OUTPUT_TOKENS), record.tokens, strict=True)
            self._provider.set_attributes({name: count for name, count in counts if count})
            self._provider.set_attribute(STREAM, record.is_streamed)
            _end(self._provider, error, now if record.is_streamed else filter_start)
        if record.filter_seconds:
            span = self._tracer.start_span("altguard filter", self._inside, start_time=filter_start)
            span.end(now)
        self._request.set_attributes(
            {
                "altguard.app": app.name,
                "altguard.mode": app.mode,
                "altguard.profile": record.admission.profile.name,
                "altguard.rules": app.rules.version,
                STREAM: record.is_streamed,
            }
        )
        if not record.provider_error:
            self._request.set_attribute("altguard.outcome", record.outcome)
        _end(self._request, error, now)


def trace_id_in(headers: Mapping[str, str]) -> str | None:
    """The caller's, which is of use even if the guard exports no spans."""
    if "traceparent" not in headers:
        return None
    return _trace_id(get_current_span(_PROPAGATOR.extract(headers)))


def _trace_id(span: Span) -> str | None:
    context = span.get_span_context()
    return format_trace_id(context.trace_id) if context.is_valid else None


def _end(span: Span, error: str | None, at: int) -> None:
    if error:
        span.set_attribute("error.type", error)
        span.set_status(StatusCode.ERROR)
    span.end(at)


def tracer_provider(environ: Mapping[str, str]) -> "TracerProvider | None":
    def setting(name: str) -> str:
        specific = environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}")
        return specific or environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")

    exporter = environ.get("OTEL_TRACES_EXPORTER") or ("otlp" if setting("ENDPOINT") else "none")
    if exporter == "none" or environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return None
    if exporter != "otlp" or setting("PROTOCOL") not in ("", "http/protobuf"):
        raise SettingsError(
            "traces are exported only as OTLP over HTTP: set "
            "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf, or OTEL_TRACES_EXPORTER=none"
        )
    # Slow to import, so only those who trace pay for it.
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    resource = Resource.create()
    if str(resource.attributes["service.name"]).startswith("unknown_service"):
        resource = resource.merge(Resource({"service.name": "altguard"}))
    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider
