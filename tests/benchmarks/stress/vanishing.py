"""Clients that leave at every point of a call, politely or not."""

import asyncio
import socket
import struct
from collections import Counter

from tests.benchmarks.proxy.load import client
from tests.benchmarks.proxy.traffic import FORMATS
from tests.benchmarks.stress.rig import EVERY_ROUTE, equal, is_neutral, rig_in, settled


def _request(work, fault):
    form = FORMATS[work.format]
    body = form.body(work.image_bytes, work.stream)
    lines = [
        f"POST {form.stream_path if work.stream else form.path} HTTP/1.1",
        "host: localhost",
        f"x-fault: {fault}",
        f"content-length: {len(body)}",
    ]
    return "\r\n".join([*lines, "", ""]).encode() + body


async def _sent(port, data):
    _, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(data)
    await writer.drain()
    return writer


async def vanishing(folder, copies=20):
    works = EVERY_ROUTE * copies
    # In the headers, in the body, before the reply's first byte, and while its text is held.
    unfinished = [_request(work, "hang")[:end] for work in works for end in (30, -100)]
    whole = [_request(work, fault) for work in works for fault in ("hang", "stall")]
    with rig_in(folder, anthropic_api_key="dummy") as rig:
        async with rig.watching_health() as health, client() as session:
            clients = [await _sent(rig.guard.port, data) for data in unfinished + whole]
            waiting = await settled(lambda: rig.calls("open"), len(whole))
            for number, writer in enumerate(clients):
                if number % 3:  # a reset instead of a goodbye
                    raw = writer.get_extra_info("socket")
                    raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                writer.close()
            replies = await asyncio.gather(*(rig.ask(session, work) for work in works))
        yield equal("Calls at the provider when their clients left", waiting, len(whole))
        yield equal("Others answered meanwhile", sum(map(is_neutral, replies)), len(works))
        yield health.check
        for check in await rig.counts_agree(Counter(aborted=len(whole), neutralized=len(works))):
            yield check
        yield await rig.nothing_is_left()
