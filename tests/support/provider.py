"""One scriptable fake of all the providers, on loopback."""

import asyncio
import hashlib
import hmac
import json
import re
import threading
from dataclasses import dataclass
from urllib.parse import quote

from aiohttp import web

from service.config.settings import PROVIDERS
from tests.support import wire

AWS_KEY_ID, AWS_SECRET = "AKIDSIDECAR", "sidecar-secret"
SSE, EVENT_STREAM = "text/event-stream", "application/vnd.amazon.eventstream"
NDJSON = "application/x-ndjson"


@dataclass
class Seen:
    method: str
    path: str
    headers: dict
    body: bytes
    signed_by: str | None
    """The key id and scope of a valid SigV4 signature."""

    @property
    def json(self):
        return json.loads(self.body)


class FakeProvider:
    def __init__(self):
        self.reset()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self._run(self._start())

    def reset(self):
        self.requests = []
        self.blocks = [wire.Text("A woman reads.")]
        self.choose_blocks = None
        """Takes a request's body, and gives the blocks for that reply."""
        self.size = 5
        self.pause = 0
        """Seconds before a whole reply, and between the frames of a stream."""
        self.edit_frames = None
        """Takes the list of a stream's frames, and gives those to send. None resets the socket."""
        self.canned = None
        self.handler = None
        """Takes a request and its body, and gives the response, or None for the usual one."""
        self.open_calls = 0
        self.secrets = {AWS_KEY_ID: AWS_SECRET}

    @property
    def urls(self):
        """The settings that make it every provider."""
        return urls_of(self.url)

    def says(self, *blocks):
        self.blocks = [wire.Text(block) if isinstance(block, str) else block for block in blocks]

    def answers(self, status=200, body=b"", headers=None):
        """Send exactly this, whatever is asked."""
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.canned = status, body, {"content-type": "application/json"} | (headers or {})

    @property
    def last(self):
        return self.requests[-1]

    def close(self):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _start(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_route("*", "/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _handle(self, request):
        body = await request.read()
        headers = {name.lower(): value for name, value in request.headers.items()}
        signed_by = _verified(request, headers, body, self.secrets)
        self.requests.append(Seen(request.method, request.raw_path, headers, body, signed_by))
        if headers.get("authorization", "").startswith("AWS4") and not signed_by:
            return web.json_response({"message": "bad signature"}, status=403)
        self.open_calls += 1
        try:
            if self.handler and (response := self.handler(request, body)) is not None:
                return response
            return await self._reply(request, json.loads(body) if body[:1] == b"{" else {})
        finally:
            self.open_calls -= 1

    async def _reply(self, request, body):
        if self.canned:
            status, data, headers = self.canned
            return web.Response(status=status, body=data, headers=headers)
        ids = {"request-id": "req_1", "x-request-id": "req_1", "x-amzn-requestid": "req_1"}
        media_type, reply = self._script(request, body)
        if media_type is None:
            await asyncio.sleep(self.pause)
            return web.json_response(reply, headers=ids)
        response = web.StreamResponse(headers=ids | {"content-type": media_type})
        await response.prepare(request)
        for frame in (self.edit_frames or list)(list(reply)):
            if frame is None:
                await asyncio.sleep(0.05)
                request.transport.abort()
                break
            await response.write(frame)
            await asyncio.sleep(self.pause)
        return response

    def _script(self, request, body):
        operation = re.split("[/:]", request.path)[-1]
        blocks = (
            self.choose_blocks(json.dumps(body).encode()) if self.choose_blocks else self.blocks
        )
        size, choices = self.size, body.get("n", 1)
        is_ollama, is_nova = request.path.startswith("/api/"), "nova" in request.path
        match operation, bool(body.get("stream", is_ollama)):
            case "invoke", _ if is_nova:
                return None, wire.converse_message(blocks)
            case "invoke-with-response-stream", _ if is_nova:
                return EVENT_STREAM, map(wire.aws_chunk, wire.nova_events(blocks, size))
            case "generateContent", _:
                return None, wire.gemini_response(blocks)
            case "streamGenerateContent", _ if request.query.get("alt") == "sse":
                return SSE, map(wire.sse, wire.gemini_events(blocks, size))
            case "streamGenerateContent", _:
                return "application/json", wire.json_array(wire.gemini_events(blocks, size))
            case "chat" | "generate", False:
                return None, wire.ollama_reply(blocks, operation == "chat")
            case "chat" | "generate", True:
                lines = wire.ollama_lines(blocks, operation == "chat", size)
                return NDJSON, map(wire.json_line, lines)
            case "tags", _:
                return None, {"models": [{"name": "fake", "model": "fake"}]}
            case "messages" | "invoke" | "rawPredict", False:
                return None, wire.anthropic_message(blocks)
            case "messages" | "streamRawPredict", True:
                return SSE, map(wire.sse, wire.anthropic_events(blocks, size))
            case "invoke-with-response-stream", _:
                return EVENT_STREAM, map(wire.aws_chunk, wire.anthropic_events(blocks, size))
            case "converse", _:
                return None, wire.converse_message(blocks)
            case "converse-stream", _:
                return EVENT_STREAM, (
                    wire.aws_frame(*e) for e in wire.converse_events(blocks, size)
                )
            case "completions", False:
                return None, wire.chat_completion(blocks, choices)
            case "completions", True:
                return SSE, map(wire.sse, wire.chat_chunks(blocks, size, choices))
            case "responses", False:
                return None, wire.response(blocks)
            case "responses", True:
                return SSE, map(wire.sse, wire.response_events(blocks, size))
            case "models", _:
                return None, {"object": "list", "data": [{"id": "fake"}], "has_more": False}
        return None, {"input_tokens": 7, "inputTokens": 7}


def urls_of(url):
    return {f"{name}_url": url for name in PROVIDERS} | {"openai_url": f"{url}/v1"}


def _verified(request, headers, body, secrets):
    """Check SigV4 from its definition, over the bytes that really arrived."""
    pattern = r"AWS4-HMAC-SHA256 Credential=([^/]+)/(\S+), SignedHeaders=(\S+), Signature=(\w+)"
    found = re.fullmatch(pattern, headers.get("authorization", ""))
    if not found or found[1] not in secrets:
        return None
    key_id, scope, names, signature = found.groups()
    path, _, query = request.raw_path.partition("?")
    lines = [request.method, quote(path, safe="/~"), "&".join(sorted(query.split("&")))]
    lines += [f"{name}:{' '.join(headers[name].split())}" for name in names.split(";")]
    lines += ["", names, hashlib.sha256(body).hexdigest()]
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    key = f"AWS4{secrets[key_id]}".encode()
    for part in (
        *scope.split("/"),
        f"AWS4-HMAC-SHA256\n{headers['x-amz-date']}\n{scope}\n{digest}",
    ):
        key = hmac.digest(key, part.encode(), "sha256")
    return f"{key_id}/{scope.partition('/')[2]}" if key.hex() == signature else None
