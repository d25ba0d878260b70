"""Which headers cross the guard."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence

from aiohttp import ClientResponse
from starlette.types import Scope, Send

from service.providers.upstream import is_readable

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
_REQUEST_IDS = ("request-id", "x-amzn-requestid", "x-request-id", "apim-request-id")


def header_pairs(scope: Scope) -> list[tuple[str, str]]:
    return [(name.decode("latin-1"), value.decode("latin-1")) for name, value in scope["headers"]]


def first_values(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Answers as Starlette's Headers does, without a search for each name."""
    return dict(reversed(pairs))


def request_id(reply: ClientResponse) -> str | None:
    """The one that the provider's SDK shows to the app."""
    return next(filter(None, map(reply.headers.get, _REQUEST_IDS)), None)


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


async def start_reply(
    send: Send, reply: ClientResponse, length: int | None = None, own: dict[str, str] | None = None
) -> Callable[[bytes], Awaitable[None]]:
    """Send the provider's status and headers. Returns a function that sends a piece of the body."""
    headers = _downstream_headers(reply.raw_headers, own or {})
    if not is_readable(reply):
        headers.append((b"content-encoding", reply.headers["content-encoding"].encode()))
    if length is not None:
        headers.append((b"content-length", b"%d" % length))
    headers += [(name.encode(), value.encode()) for name, value in (own or {}).items()]
    await send({"type": "http.response.start", "status": reply.status, "headers": headers})

    async def write(chunk: bytes) -> None:
        await send({"type": "http.response.body", "body": chunk, "more_body": True})

    return write


def _downstream_headers(
    pairs: Iterable[tuple[bytes, bytes]], own: Mapping[str, str]
) -> list[tuple[bytes, bytes]]:
    lowered = ((name.lower().decode("latin-1"), value) for name, value in pairs)
    return [
        (name.encode("latin-1"), value)
        for name, value in lowered
        if name not in _NOT_DOWNSTREAM and name not in own and not name.startswith("x-altguard-")
    ]
