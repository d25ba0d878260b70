"""A provider that costs little, in a process of its own: `python -m ...provider PORT [PEM]`.

It always gives the same description. `x-delay` sets the seconds before a reply, `x-pace` those
between a stream's events, and `x-fault` one of FAULTS. `x-crowd` holds a call until that many are
waiting. `x-dense` makes a Messages reply that many characters of labels. `GET /calls` says what it
has served. Given a key and certificate, it speaks TLS too.
"""

import asyncio
import json
import random
import socket
import ssl
import struct
import sys
import zlib
from collections import Counter
from functools import cache, partial

import uvloop

from tests.benchmarks.proxy.traffic import FORMATS, REPLY, dense
from tests.support import wire
from tests.support.process import ROOT, Process, free_port

FAULTS = {
    "deaf": "never reads the request",
    "hang": "never answers",
    "stall": "falls silent in mid-sentence",
    "reset": "resets the connection in mid-sentence",
    "cut": "closes the connection in mid-sentence",
    "trickle": "sends a good reply 37 bytes at a time",
    "garbage": "does not speak HTTP",
    "noise": "turns to random bytes",
    "prose": "sends the description with no JSON around it",
    "endless": "sends megabytes with no full stop",
    "bomb": "sends 32 MB in a little gzip",
    "overloaded": "answers 529",
}
_BY_PATH = {path: form for form in FORMATS.values() for path in (form.path, form.stream_path)}
_WHOLE = {path: json.dumps(form.whole).encode() for path, form in _BY_PATH.items()}
_EDGE = 512
# A stream cut after this many events has sent the label, and no full stop.
_PAST_LABEL = 12


def start_provider(folder, *pem):
    port = free_port()
    command = [sys.executable, "-m", "tests.benchmarks.proxy.provider", str(port), *pem]
    return Process(command, port, folder, {"PYTHONPATH": str(ROOT)}, "/calls")


def start_tls_provider(folder):
    """Also gives its https URL, and the environment that makes a guard trust it."""
    import trustme

    folder.mkdir(parents=True)
    authority, pem = trustme.CA(), folder / "server.pem"
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    provider = start_provider(folder, pem)
    port = json.loads(provider.get("/calls")[1])["tls_port"]
    return provider, f"https://127.0.0.1:{port}", {"SSL_CERT_FILE": str(folder / "ca.pem")}


class _Crowds(dict):
    def __missing__(self, size):
        return self.setdefault(size, asyncio.Barrier(size))


class _Connection(asyncio.Protocol):
    def __init__(self, calls, crowds):
        self._calls = calls
        self._crowds = crowds
        self._head = b""
        self._unread = None
        self._reply = None

    def connection_made(self, transport):
        self._transport = transport

    def connection_lost(self, _):
        if self._reply:
            self._reply.cancel()

    def data_received(self, data):
        if self._unread is None:
            head, ended, data = (self._head + data).partition(b"\r\n\r\n")
            self._head = b"" if ended else head
            if not ended:
                return
            first, *lines = head.decode("latin-1").split("\r\n")
            self._path = first.split()[1].partition("?")[0]
            self._headers = dict(line.lower().split(": ", 1) for line in lines if ": " in line)
            self._unread = int(self._headers.get("content-length", 0))
            self._start = self._end = b""
            if self._headers.get("x-fault") == "deaf":
                self._transport.pause_reading()
                asyncio.get_running_loop().call_later(120, self._transport.abort)
        # The stream flag is at one end of the body, so the image between need not be kept.
        self._start += data[: _EDGE - len(self._start)]
        self._end = (self._end + data[-_EDGE:])[-_EDGE:]
        self._unread -= len(data)
        if self._unread <= 0:
            self._unread = None
            self._reply = asyncio.create_task(self._answer())

    async def _answer(self):
        if self._path not in _BY_PATH:
            return self._transport.write(_whole(json.dumps(self._calls).encode()))
        self._calls.update(["received", "open"])
        try:
            if size := int(self._headers.get("x-crowd", 0)):
                await self._crowds[size].wait()
            if delay := float(self._headers.get("x-delay", 0)):
                await asyncio.sleep(delay)
            await self._send(*self._script())
        finally:
            self._calls["open"] -= 1

    def _script(self):
        """The head of the reply, and its pieces."""
        form, fault = _BY_PATH[self._path], self._headers.get("x-fault")
        edges = (self._start + self._end).replace(b" ", b"")
        if fault == "overloaded":
            return _whole(b'{"error": {"message": "busy"}}', "529 Overloaded"), []
        if fault == "bomb":
            return _whole(_bomb(), "200 OK\r\ncontent-encoding: gzip"), []
        if chars := int(self._headers.get("x-dense", 0)):
            return _dense_reply(chars, b'"stream":true' in edges), []
        if not (self._path.endswith("stream") or b'"stream":true' in edges):
            body = _spoiled([_WHOLE[self._path]], fault)[0]
            head = _whole(body)[: -len(body)]
            return (head, [body[:250], body[250:]]) if fault else (head + body, [])
        kind = "application/vnd.amazon.eventstream" if form.is_aws else "text/event-stream"
        head = f"HTTP/1.1 200 OK\r\ncontent-type: {kind}\r\ntransfer-encoding: chunked\r\n\r\n"
        frames = [*_spoiled(form.frames, fault), b""]
        return head.encode(), [b"%x\r\n%s\r\n" % (len(frame), frame) for frame in frames]

    async def _send(self, head, pieces):
        write, fault = self._transport.write, self._headers.get("x-fault")
        pace = float(self._headers.get("x-pace", 0.005))
        if fault == "hang":
            await asyncio.Event().wait()
        if fault == "garbage":
            return write(b"\x00\xff" + REPLY.encode() + b"\r\n\r\n")
        if fault in ("stall", "reset", "cut"):
            pieces = pieces[: min(_PAST_LABEL, len(pieces) // 2)]
        if fault == "trickle":
            data = head + b"".join(pieces)
            head, pieces = b"", [data[at : at + 37] for at in range(0, len(data), 37)]
        write(head)
        for piece in pieces if pace else [b"".join(pieces)]:
            await asyncio.sleep(pace)
            write(piece)
        if fault == "stall":
            await asyncio.Event().wait()
        if fault == "reset":
            raw = self._transport.get_extra_info("socket")
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        if fault in ("reset", "cut"):
            self._transport.close()
        return None


def _spoiled(frames, fault):
    """Valid HTTP around content that is not the provider's format."""
    if fault == "prose":
        return [f"data: {REPLY}\n\n".encode()]
    if fault == "noise":
        kept = frames[: min(_PAST_LABEL, len(frames) - 1)]
        return [*kept, b"data: " + random.randbytes(200) + REPLY.encode() + b"\n\n"]
    if fault == "endless" and len(frames) == 1:
        return [frames[0].replace(b".", b" and on" * 100_000)]
    if fault == "endless":
        return [*frames[:_PAST_LABEL], frames[_PAST_LABEL] * 20_000]
    return frames


@cache
def _dense_reply(chars, is_streamed):
    """A stream has all of its text in one event."""
    blocks, written = [wire.Text(dense(chars))], partial(json.dumps, ensure_ascii=False)
    if not is_streamed:
        return _whole(written(wire.anthropic_message(blocks)).encode())
    events = wire.anthropic_events(blocks, chars)
    body = "".join(f"event: {each['type']}\ndata: {written(each)}\n\n" for each in events)
    return _whole(body.encode(), kind="text/event-stream")


@cache
def _bomb():
    packer = zlib.compressobj(wbits=31)
    return b"".join([*(packer.compress(b" " * 2**20) for _ in range(32)), packer.flush()])


def _whole(body, status="200 OK", kind="application/json"):
    head = f"HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {len(body)}"
    return head.encode() + b"\r\n\r\n" + body


async def _serve(port, pem=None):
    calls = Counter(received=0, open=0)
    connect = partial(_Connection, calls, _Crowds())
    listen = partial(asyncio.get_running_loop().create_server, connect, "127.0.0.1", backlog=4096)
    if pem:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(pem)
        calls["tls_port"] = (await listen(0, ssl=context)).sockets[0].getsockname()[1]
    await (await listen(int(port))).serve_forever()


if __name__ == "__main__":
    uvloop.run(_serve(*sys.argv[1:]))
