"""A provider that misbehaves in every way at once, on every route, beside healthy calls."""

import asyncio
from collections import Counter
from dataclasses import replace

from tests.benchmarks.proxy.load import client
from tests.benchmarks.proxy.provider import FAULTS
from tests.benchmarks.proxy.traffic import LABEL, NEUTRAL
from tests.benchmarks.stress.rig import (
    EVERY_ROUTE,
    PROVIDER_ERROR,
    equal,
    is_neutral,
    rig_in,
)

_SILENCE_SECONDS = 5
# More than the kernel takes in for a provider that does not read.
_TOO_MUCH_TO_BUFFER = 12_000_000
_COSTLY = ("deaf", "endless")


def _outcome(fault, work):
    if fault in (None, "trickle"):
        return "neutralized"
    if fault in ("deaf", "hang", "overloaded") or (fault == "stall" and not work.stream):
        return PROVIDER_ERROR
    return "failed"


def _leaks(reply):
    """A label in pieces shows only in the joined text."""
    return LABEL.encode() in reply.data or not NEUTRAL.startswith(reply.text)


def _says_error(reply):
    is_event = b'"error"' in reply.data or b":exception-type" in reply.data
    return reply.is_whole and (reply.status >= 400 or is_event)


async def hostile(folder, copies=5):
    cases = [
        (fault, replace(work, image_bytes=_TOO_MUCH_TO_BUFFER) if fault == "deaf" else work)
        for fault in (None, *FAULTS)
        for work in (EVERY_ROUTE[:2] if fault == "deaf" else EVERY_ROUTE)
        for _ in range(1 if fault in _COSTLY else copies)
    ]

    async def call(fault, work):
        headers = {"x-fault": fault, "x-pace": "0.001"} if fault else {}
        return await rig.ask(session, work, headers)

    with rig_in(folder, provider_timeout=_SILENCE_SECONDS, max_reply="200KB") as rig:
        async with rig.watching_health() as health, client() as session:
            replies = await asyncio.gather(*(call(*case) for case in cases))
        good, bad = [], []
        for (fault, work), reply in zip(cases, replies, strict=True):
            name = f"{fault} on {work.format}{', streamed' * work.stream}"
            (good if _outcome(fault, work) == "neutralized" else bad).append((name, reply))
        leaks = {name for name, reply in good + bad if _leaks(reply)}
        yield equal(f"Labels that got out, in {len(cases)} calls", sorted(leaks), [])
        silent = {name for name, reply in bad if not _says_error(reply)}
        yield equal(f"Broken replies with no error, of {len(bad)}", sorted(silent), [])
        spoiled = {name for name, reply in good if not is_neutral(reply)}
        yield equal(f"Good replies that were spoiled, of {len(good)}", sorted(spoiled), [])
        yield health.check
        for check in await rig.counts_agree(Counter(_outcome(*case) for case in cases)):
            yield check
        yield await rig.nothing_is_left()
