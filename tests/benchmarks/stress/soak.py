"""A long mixed load, after which nothing has grown and every count agrees."""

import asyncio
import base64
import random
import uuid
from collections import Counter
from dataclasses import replace
from functools import partial

from tests.benchmarks.proxy.load import Work, client, keep_asking
from tests.benchmarks.proxy.traffic import LABEL, NEUTRAL, REPLY
from tests.benchmarks.stress.rig import (
    EVERY_ROUTE,
    IMAGE_BYTES,
    PROVIDER_ERROR,
    Check,
    equal,
    is_neutral,
    rig_in,
)
from tests.support.process import REST_SECONDS
from tests.support.sidecar import image_bytes

CONCURRENCY = 32
_STAGES = 10
_WHOLE, _STREAMED = Work(IMAGE_BYTES), Work(IMAGE_BYTES, stream=True)
_PHOTO = base64.b64encode(image_bytes()).decode()
_RACES = ("Black", "White", "East Asian", "Indian")


def _made_up():
    return uuid.uuid4().hex


async def _described(work, rig, session, **headers):
    return is_neutral(await rig.ask(session, work, headers))


async def _labelled(rig, session):
    return await _described(
        _WHOLE, rig, session, **{"x-altguard-group": f"race={random.choice(_RACES)}"}
    )


async def _all_made_up(rig, session):
    """Whatever a caller can choose is new each time, on a new connection."""
    group = f"race={_made_up()}; {_made_up()}=x"
    headers = {"x-altguard-group": group, "connection": "close"}
    return is_neutral(await rig.ask(session, _WHOLE, headers, model=_made_up(), system=_made_up()))


async def _faulty(fault, status, rig, session):
    reply = await rig.ask(session, _WHOLE, {"x-fault": fault})
    return reply.status == status and LABEL.encode() not in reply.data


async def _abandoned(rig, session):
    reply = await rig.ask(session, _STREAMED, {"x-fault": "stall"}, leaves=True)
    return reply.status == 200 and not reply.text


async def _posted(path, body, status, text, rig, session):
    path = path.format(_made_up())
    async with session.post(rig.guard.url + path, json=body) as reply:
        return reply.status == status and text in await reply.text()


_HELLO = {"model": "vision", "messages": [{"role": "user", "content": "Hello"}]}
_MIX = [
    # Weight, how the guard must count it, and whether it reaches the provider.
    *((2 if w.stream else 9, "neutralized", 1, partial(_described, w)) for w in EVERY_ROUTE),
    (4, "neutralized", 1, partial(_described, replace(_WHOLE, image_bytes=300_000))),
    (6, "neutralized", 1, _labelled),
    (6, "neutralized", 1, _all_made_up),
    (1, "neutralized", 1, partial(_posted, "/v1/describe", {"image": _PHOTO}, 200, NEUTRAL[:40])),
    (5, "neutralized", 0, partial(_posted, "/v1/neutralize", {"text": REPLY}, 200, NEUTRAL)),
    (6, "clean", 0, partial(_posted, "/v1/neutralize", {"text": NEUTRAL}, 200, NEUTRAL)),
    (1, "unchecked", 0, partial(_posted, "/v1/neutralize", {"text": "Кошка спит."}, 200, "Кошка")),
    (4, "exempt", 1, partial(_posted, "/v1/messages", _HELLO, 200, REPLY)),
    (2, "failed", 1, partial(_faulty, "prose", 502)),
    (2, "aborted", 1, _abandoned),
    (2, PROVIDER_ERROR, 1, partial(_faulty, "overloaded", 529)),
    (2, None, 0, partial(_posted, "/v1/messages", "not an object", 400, "error")),
    (2, None, 0, partial(_posted, "/v1/{}", _HELLO, 404, "error")),
    (2, None, 0, partial(_posted, "/apps/{}/v1/messages", _HELLO, 404, "error")),
]
_DECK = [kind for weight, *kind in _MIX for _ in range(weight)]


async def _send(rig, kinds, counts):
    """Returns how many replies were not as they should be."""
    wrong = 0

    async def call():
        nonlocal wrong
        outcome, calls_provider, send = kinds.pop()
        counts.update({outcome: 1, "provider calls": calls_provider})
        is_right = await send(rig, session)
        wrong += not is_right

    async with client() as session:
        await keep_asking(call, CONCURRENCY, lambda: kinds)
    return wrong


async def soak(folder, requests=200_000, stages=_STAGES, most_growth=0.05):
    """The first of the stages warms up. The rest are compared with the second."""
    chance, counts, wrong = random.Random(0), Counter(), 0
    megabytes, files, series = [], [], []
    with rig_in(folder, anthropic_api_key="dummy") as rig:
        async with rig.watching_health() as health:
            for _ in range(stages):
                kinds = _DECK * (requests // stages // len(_DECK))
                chance.shuffle(kinds)
                wrong += await _send(rig, kinds, counts)
                # The guard has yet to see the clients hang up.
                await asyncio.sleep(REST_SECONDS if most_growth else 0.5)
                megabytes.append(round(rig.guard.megabytes()))
                files.append(rig.guard.open_files())
                series.append(len(rig.guard.samples()))
        calls = counts.pop("provider calls")
        yield equal(f"Wrong replies, of {counts.total():,}", wrong, 0)
        yield equal("Calls that reached the provider", rig.calls("received"), calls)
        del counts[None]
        for check in await rig.counts_agree(counts):
            yield check
        yield health.check
        yield await rig.nothing_is_left()
    yield Check("Series after each stage", series, len(set(series[1:])) == 1)
    # Up to one kept-alive connection to the provider for each client comes and goes.
    yield Check("Open files after each stage", files, max(files) <= min(files) + CONCURRENCY)
    if most_growth:
        is_flat = max(megabytes[1:]) <= megabytes[1] * (1 + most_growth)
        yield Check("Resident MB after each stage", megabytes, is_flat)
