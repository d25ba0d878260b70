"""Many calls at once to a slow provider."""

import asyncio
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice

from tests.benchmarks.proxy.load import client
from tests.benchmarks.stress.rig import EVERY_ROUTE, Check, equal, is_neutral, rig_in
from tests.support.process import REST_SECONDS


async def crowd(folder, calls=1_000, seconds=2, most_megabytes=700):
    # The provider answers none until it has them all, so that they really are concurrent.
    slow = {"x-crowd": str(calls), "x-delay": str(seconds)}
    works = [replace(work, image_bytes=300_000) for work in islice(cycle(EVERY_ROUTE), calls)]
    with rig_in(folder, files=calls + 24) as rig:
        async with rig.watching_health() as health, client() as session:
            replies = await asyncio.gather(*(rig.ask(session, work, slow) for work in works))
        yield equal("Calls answered and neutralized", sum(map(is_neutral, replies)), calls)
        yield health.check
        for check in await rig.counts_agree(Counter(neutralized=calls)):
            yield check
        yield await rig.nothing_is_left()
        if most_megabytes:
            peak = rig.guard.megabytes("VmHWM")
            yield Check(f"Peak under {most_megabytes} MB", f"{peak:.0f} MB", peak < most_megabytes)
            await asyncio.sleep(REST_SECONDS)
            rest = rig.guard.megabytes()
            yield Check("Most of it is given back", f"{rest:.0f} MB stay", rest < peak / 2)
