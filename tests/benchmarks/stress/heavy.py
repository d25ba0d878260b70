"""The most costly inputs within the limits, one kind at a time, under the shipped memory budget."""

import asyncio
import base64
import io
import json
import time
from collections import Counter
from functools import cache

import aiohttp
from PIL import Image

from tests.benchmarks.proxy.load import Work, client
from tests.benchmarks.proxy.traffic import FORMATS, REPLY, dense
from tests.benchmarks.stress.rig import Check, equal, is_neutral, rig_in, settled

SHIPPED = {"max_in_flight": "256MiB", "anthropic_api_key": "dummy"}
MOST_SECONDS, MOST_MEGABYTES = 0.1, 2**30 / 1e6
_MB = 10**6
_ENGLISH = "An Asian man, a Black boy and a white girl wave. "
_ASK = FORMATS["messages"].request


def texts(*each):
    return "/v1/neutralize", _json({"texts": each}), {}


def proxied(**fields):
    return "/v1/messages", _json(_ASK | fields), {}


def dense_reply(chars, **fields):
    return "/v1/messages", _json(_ASK | fields), {"x-dense": str(chars)}


def upload(image):
    return "/v1/describe", *_form((b'"image"; filename="a"', image))


def _form(*parts):
    body = b"".join(
        b"--x\r\ncontent-disposition: form-data; name=%s\r\n\r\n%s\r\n" % p for p in parts
    )
    return body + b"--x--\r\n", {"content-type": "multipart/form-data; boundary=x"}


@cache
def image(kind, size=(8000, 7900), mode="RGBA", **options):
    file = io.BytesIO()
    Image.new(mode, size, (9, 99, 9, 200)[: len(mode)]).save(file, kind, **options)
    return file.getvalue()


def _json(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _batch(requests):
    line = {"custom_id": "a", "params": {"messages": []}}
    return "/v1/messages/batches", _json({"requests": [line] * requests}), {}


def _batch_file(lines, size):
    request = FORMATS["chat"].body(size * _MB // lines)
    line = b'{"custom_id":"a","url":"/v1/chat/completions","body":%s}\n' % request
    return _file(line * lines)


def _file(content):
    return "/v1/files", *_form((b'"purpose"', b"batch"), (b'"file"; filename="a"', content))


def _base64(file):
    return "/v1/describe", _json({"image": base64.b64encode(file).decode()}), {}


def _huge(sentence, size):
    """One emoji makes Python hold a whole text in four bytes a character."""
    return "😀. " + dense(size * _MB, sentence)


def _images(size):
    return "/v1/messages", FORMATS["messages"].body(size * _MB), {}


def _photo(kind, *size, **options):
    return lambda: upload(
        image(kind, size, "RGB" if kind in ("JPEG", "BMP") else "RGBA", **options)
    )


# How to make it, how many are sent at once, and the statuses that they may get.
KINDS = {
    "two 63-megapixel PNGs": (_photo("PNG", 8000, 7900), 2, {200}),
    "two 63-megapixel TIFFs": (_photo("TIFF", 8000, 7900, compression="tiff_deflate"), 2, {200}),
    "two 63-megapixel JPEG 2000s": (_photo("JPEG2000", 8000, 7900), 2, {200}),
    "8 texts of 19,000 dense characters": (lambda: texts(*[dense(19_000)] * 8), 1, {200}),
    "32 clients with 1,300 dense characters": (lambda: texts(dense(1_300)), 32, {200}),
    "1,000 short texts": (lambda: texts(*[_ENGLISH] * 1000), 2, {200}),
    "one sentence of 200,000 characters": (
        lambda: texts(dense(200_000, _ENGLISH[:26])),
        1,
        {200, 422},
    ),
    "16 MB of plain text": (lambda: texts(_huge(REPLY[-80:] + " ", 16)), 1, {200}),
    "16 MB of labels": (lambda: texts(_huge(_ENGLISH, 16)), 1, {422}),
    "replies of 200,000 dense characters": (lambda: dense_reply(200_000), 3, {200}),
    "a reply of 60 MB": (lambda: dense_reply(20 * _MB), 2, {422}),
    "a streamed event of 60 MB": (lambda: dense_reply(20 * _MB, stream=True), 2, {200}),
    "160 MB of images": (lambda: _images(160), 2, {200, 503}),
    "a prompt of 16 MB": (lambda: proxied(system=_huge("a ", 16)), 4, {200}),
    "a prompt of 160 MB": (lambda: proxied(system=_huge("a ", 160)), 1, {413}),
    "a message of 160 MB": (lambda: proxied(messages=[{"content": _huge("a ", 160)}]), 1, {200}),
    "490,000 JSON values": (lambda: proxied(messages=[{}] * 245_000), 4, {200}),
    "50 million JSON values": (
        lambda: ("/v1/messages", b"[%s0]" % (b"{}," * 50 * _MB), {}),
        1,
        {413},
    ),
    "a batch of 200,000 requests": (lambda: _batch(200_000), 1, {200}),
    "a batch file of 160 MB": (lambda: _batch_file(500, 160), 1, {200}),
    "a batch file of 160 MB in five lines": (lambda: _batch_file(5, 160), 1, {200}),
    "a batch file of 160 MB in one line": (lambda: _batch_file(1, 160), 1, {413}),
    "a batch file of 160 MB of line breaks": (lambda: _file(b"\n" * 160 * _MB), 1, {200, 422}),
    "a form of 2 million parts": (
        lambda: ("/v1/files", *_form(*[(b"a", b"")] * 2 * _MB)),
        1,
        {413},
    ),
    "two 63-megapixel WebPs": (_photo("WEBP", 8000, 7900, method=0), 2, {413}),
    "two 29-megapixel WebPs": (_photo("WEBP", 6000, 4900, method=0), 2, {200}),
    "two 36-megapixel AVIFs": (_photo("AVIF", 6000, 6000, speed=10), 2, {200}),
    "two 120-megapixel JPEGs": (_photo("JPEG", 12000, 10000, progressive=True), 2, {200}),
    "eight 16-megapixel PNGs": (_photo("PNG", 4000, 4000), 8, {200}),
    "a BMP of 110 MB in base64": (lambda: _base64(image("BMP", (6100, 6000), "RGB")), 1, {200}),
    "two BMPs of 110 MB in forms": (_photo("BMP", 6100, 6000), 2, {200, 503}),
}


async def post(session, rig, request):
    """The status. 0 if the guard hung up, as it may on a body that it has refused."""
    path, body, headers = request

    async def slices():
        """A copy of the whole would hold up our own health checks."""
        for at in range(0, len(body), 2**16):
            yield body[at : at + 2**16]

    headers = headers | {"content-length": str(len(body))}
    try:
        async with session.post(rig.guard.url + path, data=slices(), headers=headers) as got:
            async for _ in got.content.iter_any():
                pass
            return got.status
    except aiohttp.ClientError:
        return 0


async def warm_up(session, rig):
    """Load all that a guard ever loads: an SDK, the decoders and the language identifier."""
    for request in (upload(image("PNG", (64, 64))), texts("Dwie kobiety czytają książkę w parku.")):
        assert await post(session, rig, request) == 200
    await asyncio.sleep(1.1)  # the guard tidies up after its imports, once it is idle


async def heavy(folder, kinds=KINDS, is_measured=True):
    with rig_in(folder, **SHIPPED) as rig:
        async with client(300) as session:
            await warm_up(session, rig)
            for name, (make, copies, statuses) in kinds.items():
                request, small = make(), []
                async with rig.watching_health() as watch:
                    calls = asyncio.gather(*(post(session, rig, request) for _ in range(copies)))
                    while not calls.done():
                        small.append(await rig.ask(session, Work(20_000)))
                        await asyncio.wait([calls], timeout=0.2)
                got = Counter(calls.result())
                holds = (
                    got.keys() <= statuses and all(map(is_neutral, small)) and not watch.failures
                )
                most = 750 if "63-megapixel" in name else MOST_MEGABYTES
                if is_measured:
                    holds &= watch.slowest <= MOST_SECONDS and watch.megabytes < most
                slowest = watch.health, watch.metrics, [reply.seconds for reply in small]
                seconds = "health {:.3f} s, metrics {:.3f} s, a small call {:.3f} s"
                found = (
                    f"{dict(got)}; {seconds.format(*map(max, slowest))}, {watch.megabytes:.0f} MB"
                )
                yield Check(name, found, holds)
            async for check in _leaving(session, rig, is_measured):
                yield check


async def _leaving(session, rig, is_measured):
    before = Counter(rig.metrics())
    requests = [dense_reply(2_000_000)] * 6 + [texts(*[dense(19_000)] * 100)]
    calls = [asyncio.create_task(post(session, rig, request)) for request in requests]
    await settled(lambda: rig.guard.totals("requests_in_flight", None).total() > 6, True)
    await asyncio.sleep(1)
    for call in calls:
        call.cancel()
    found = await settled(lambda: dict(Counter(rig.metrics()) - before), {"aborted": 106})
    yield equal("Heavy calls whose clients left", found, {"aborted": 106})
    if is_measured:
        spent, started = rig.guard.cpu_seconds(), time.monotonic()
        await asyncio.sleep(1)
        share = (rig.guard.cpu_seconds() - spent) / (time.monotonic() - started)
        yield Check("Their work has stopped", f"{share:.0%} of a core", share < 0.1)
