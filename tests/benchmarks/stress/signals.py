"""Reloading and stopping under load."""

import asyncio
import signal
import time
from collections import Counter
from itertools import cycle, islice

from tests.benchmarks.proxy.load import client, keep_asking
from tests.benchmarks.stress.rig import EVERY_ROUTE, Check, equal, is_neutral, rig_in, settled

# What Kubernetes gives a pod.
_GRACE_SECONDS = 30


def _load(rig, session, concurrency, goes_on):
    """Gives the list that the replies are put in, and the task that asks for them."""
    replies, works = [], cycle(EVERY_ROUTE)

    async def call():
        replies.append(await rig.ask(session, next(works), {"x-pace": "0.002"}))

    return replies, asyncio.create_task(keep_asking(call, concurrency, goes_on))


def _write_overlay(folder, text):
    (folder / ".next").write_text(f'format = 1\nlanguage = "en"\n[words]\n{text}\n')
    (folder / ".next").replace(folder / "own.toml")


async def reload(folder, changes=6, concurrency=32):
    """Every second change to the rules is invalid."""
    overlay, is_over = folder / "overlay", False
    overlay.mkdir(parents=True)
    with rig_in(folder, rules=overlay) as rig:

        def reloads():
            return rig.guard.totals("reloads_total", "result")

        async with rig.watching_health() as health, client() as session:
            replies, load = _load(rig, session, concurrency, lambda: not is_over)
            for number in range(changes):
                good = f'nationality = "Manx{"x" * number}"'
                _write_overlay(overlay, "not TOML" if number % 2 else good)
                await settled(lambda: reloads().total(), number + 1, 120)
            rig.guard.child.send_signal(signal.SIGHUP)
            await settled(lambda: reloads().total(), changes + 1, 120)
            is_over = True
            await load
        # SIGHUP finds the last, invalid change.
        expected = Counter(ok=changes // 2, failed=changes // 2 + 1)
        yield equal("Reloads", dict(reloads()), dict(expected))
        versions = {reply.rules for reply in replies}
        yield equal("Versions of the rules that replies named", len(versions), changes // 2 + 1)
        yield equal("Calls answered and neutralized", sum(map(is_neutral, replies)), len(replies))
        yield health.check
        for check in await rig.counts_agree(Counter(neutralized=len(replies))):
            yield check


async def sigterm(folder, slow=200, stuck=10, concurrency=32):
    """`slow` calls are sure to be in flight at the signal, and `stuck` ones would never end."""
    # They are held at the provider until one more joins them, just after the signal.
    held = {"x-crowd": str(slow + 1), "x-delay": "1"}
    has_stopped = False
    with rig_in(folder) as rig:
        async with client() as session:

            def start(count, headers):
                works = islice(cycle(EVERY_ROUTE), count)
                return asyncio.gather(*(rig.ask(session, work, headers) for work in works))

            waiting, hung = start(slow, held), start(stuck, {"x-fault": "stall"})
            await settled(lambda: rig.calls("open"), slow + stuck)
            others, load = _load(rig, session, concurrency, lambda: not has_stopped)
            await settled(lambda: len(others) > concurrency, True)
            rig.guard.child.terminate()
            signalled = time.monotonic()
            has_stopped = await settled(lambda: any(not reply.status for reply in others), True)
            async with session.post(f"{rig.provider.url}/v1/messages", headers=held):
                pass
            await asyncio.gather(waiting, hung, load)
        status = await asyncio.to_thread(rig.guard.child.wait, 2 * _GRACE_SECONDS)
        seconds = time.monotonic() - signalled
        yield equal("Slow calls that were finished", sum(map(is_neutral, waiting.result())), slow)
        yield equal("Calls cut short", sum(r.status and not is_neutral(r) for r in others), 0)
        answered = slow + sum(map(is_neutral, others))
        yield equal("Calls that reached the provider", rig.calls("received") - 1, answered + stuck)
        whole = sum(reply.status == 200 and reply.is_whole for reply in hung.result())
        yield equal("Stuck calls that seemed to end well", whole, 0)
        yield equal("Exit status", status, 0)
        expected = +Counter(neutralized=answered, aborted=stuck)
        yield equal("The ledger afterwards", dict(rig.guard.ledger()), dict(expected))
        if stuck:
            claim = f"Stopped within {_GRACE_SECONDS} s"
            yield Check(claim, f"{seconds:.1f} s", seconds < _GRACE_SECONDS)
