"""Which headers cross the guard."""

from collections.abc import Iterable, Sequence

from starlette.types import Scope

_HOP_BY_HOP = frozenset(
    {
        "connection",
        "keep-alive",
        "proxy-authenticate",
        "proxy-authorization",
        "proxy-connection",
        "te",
        "trailer",
        "transfer-encoding",
        "upgrade",
        "http2-settings",
        # These describe bytes that we decompress or rewrite.
        "content-length",
        "content-encoding",
        "content-md5",
        "content-digest",
        "digest",
        "etag",
    }
)
_NOT_UPSTREAM = _HOP_BY_HOP | {"host", "accept-encoding", "expect", "cookie", "origin", "forwarded"}
# Ours, a signature that no longer fits, and what could steer a gateway at the provider.
_NOT_UPSTREAM_PREFIXES = (
    "x-altguard-",
    "x-amz-date",
    "x-amz-security-token",
    "x-amz-content-sha256",
    "x-amz-target",
    "x-forwarded-",
    "x-original-",
    "x-rewrite-",
    "x-http-method",
    "x-method-override",
)
_NOT_DOWNSTREAM = _HOP_BY_HOP | {"date", "server", "set-cookie", "alt-svc", "location"}


def header_pairs(scope: Scope) -> list[tuple[str, str]]:
    return [(name.decode("latin-1"), value.decode("latin-1")) for name, value in scope["headers"]]


def first_values(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Answers as Starlette's Headers does, without a search for each name."""
    return dict(reversed(pairs))


def upstream_headers(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    named = {n.strip() for k, v in pairs if k == "connection" for n in v.lower().split(",")}
    for name, value in pairs:
        if (
            name not in _NOT_UPSTREAM
            and name not in named
            and not name.startswith(_NOT_UPSTREAM_PREFIXES)
        ):
            headers[name] = f"{headers[name]},{value}" if name in headers else value
    headers["accept-encoding"] = "gzip, deflate"
    return headers


def downstream_headers(pairs: Iterable[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    lowered = ((name.lower(), value) for name, value in pairs)
    return [
        (name, value)
        for name, value in lowered
        if name.decode("latin-1") not in _NOT_DOWNSTREAM and not name.startswith(b"x-altguard-")
    ]
