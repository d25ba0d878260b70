"""All at once: ordinary calls, heavy texts, large images, reloads and a database that restarts."""

import asyncio
import time
from collections import Counter
from contextlib import closing
from itertools import count, cycle

from tests.benchmarks.proxy.load import client, keep_asking
from tests.benchmarks.proxy.traffic import dense
from tests.benchmarks.stress.heavy import (
    MOST_MEGABYTES,
    SHIPPED,
    dense_reply,
    image,
    post,
    texts,
    upload,
    warm_up,
)
from tests.benchmarks.stress.rig import EVERY_ROUTE, Check, equal, is_neutral, rig_in, settled
from tests.support.postgres import Postgres

_PAUSE_SECONDS = 0.05


async def mixed(folder, seconds=600, side=8000, chars=19_000):
    config = folder / "altguard.toml"
    config.write_text("[apps.first]\n")
    # Each with the replies that it makes.
    heavy = {
        "texts": (texts(*[dense(chars)] * 8), 8),
        "replies": (dense_reply(10 * chars), 1),
        "images": (upload(image("PNG", (side, side - 100))), 1),
    }
    ordinary, statuses, works = [], Counter(), cycle(EVERY_ROUTE)

    def goes_on():
        return time.monotonic() < deadline

    async def ask():
        ordinary.append(is_neutral(await rig.ask(session, next(works), {"x-pace": "0.005"})))
        await asyncio.sleep(_PAUSE_SECONDS)

    async def send(kind):
        async def call():
            status = await post(session, rig, heavy[kind][0])
            statuses[kind, status] += 1

        await keep_asking(call, 2, goes_on)

    async def edit():
        """As an editor saves: the file is empty for a moment."""
        for number in count():
            with config.open("w") as file:
                await asyncio.sleep(min(3, seconds / 10))
                file.write(f"[apps.first]\n[apps.app{number:04}]\n")
            await asyncio.sleep(min(10, seconds / 2))
            if not goes_on():
                return

    async def restart_database():
        await asyncio.sleep(seconds * 0.4)
        await asyncio.to_thread(database.crash)
        await asyncio.sleep(seconds * 0.1)
        await asyncio.to_thread(database.start)

    async def call_first_app():
        reply = await rig.ask(session, EVERY_ROUTE[0], prefix="/apps/first")
        ordinary.append(is_neutral(reply))
        await asyncio.sleep(_PAUSE_SECONDS)

    with (
        closing(Postgres()) as database,
        rig_in(folder, **SHIPPED, config=config, database_url=database.new_database()) as rig,
    ):
        async with client(300) as session:
            await warm_up(session, rig)
            expected, deadline = Counter(rig.metrics()), time.monotonic() + seconds
            async with rig.watching_health() as watch:
                await asyncio.gather(
                    keep_asking(ask, 8, goes_on),
                    keep_asking(call_first_app, 1, goes_on),
                    *map(send, heavy),
                    edit(),
                    restart_database(),
                )
        yield equal("Ordinary calls neutralized", sum(ordinary), len(ordinary))
        yield Check("Heavy calls", dict(statuses), {status for _, status in statuses} == {200})
        await settled(lambda: rig.guard.totals("reloads_total", "result")["ok"] > 0, True)
        reloads = rig.guard.totals("reloads_total", "result")
        yield Check("Reloads", dict(reloads), reloads["ok"] > 0)
        yield watch.check
        yield Check("Peak memory", f"{watch.megabytes:.0f} MB", watch.megabytes < MOST_MEGABYTES)
        replies = sum(heavy[kind][1] * times for (kind, _), times in statuses.items())
        for check in await rig.counts_agree(
            expected + Counter(neutralized=len(ordinary) + replies)
        ):
            yield check
