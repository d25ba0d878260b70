"""A guard and its provider as processes, and what every scenario checks of them."""

import asyncio
import json
import threading
import time
from collections import Counter
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.benchmarks.proxy.load import Work, ask
from tests.benchmarks.proxy.provider import start_provider
from tests.benchmarks.proxy.traffic import FORMATS, NEUTRAL
from tests.support.process import ALTGUARD, Guard, Process

IMAGE_BYTES = 2_000
EVERY_ROUTE = [Work(IMAGE_BYTES, name, stream) for name in FORMATS for stream in (False, True)]
PROVIDER_ERROR = "provider error"
"""Counted apart from the outcomes."""

# The soft limit that most systems start a process with, cut to match the size of a scenario.
_WITH_FILES = ["sh", "-c", 'ulimit -Sn "$0" && exec "$@"']


class Check(NamedTuple):
    claim: str
    found: object
    holds: bool


def equal(claim, found, expected):
    holds = found == expected
    return Check(claim, found if holds else f"{found}, not {expected}", holds)


def is_neutral(reply):
    return reply.status == 200 and reply.is_whole and reply.text == NEUTRAL


async def settled(read, expected, seconds=30):
    """What `read()` gives, as soon as that is `expected` or the time is up."""
    deadline = time.monotonic() + seconds
    while True:
        found = await asyncio.to_thread(read)
        if found == expected or time.monotonic() > deadline:
            return found
        await asyncio.sleep(0.05)


@dataclass
class Watch:
    health: list = field(default_factory=list)
    metrics: list = field(default_factory=list)
    """The seconds that each answer took."""
    failures: int = 0
    megabytes: float = 0

    @property
    def slowest(self):
        return max(self.health + self.metrics)

    @property
    def check(self):
        found = f"{self.failures} of {len(self.health + self.metrics)} failed"
        slowest = f"the slowest in {max(self.health):.3f} and {max(self.metrics):.3f} s"
        return Check("Health and metrics are answered", f"{found}, {slowest}", not self.failures)


@dataclass
class Rig:
    guard: Guard
    provider: Process

    async def ask(self, session, work, headers=None, prefix="", **options):
        headers = {"x-pace": "0"} | (headers or {})
        return await ask(session, self.guard.url + prefix, work, headers, **options)

    def calls(self, which):
        """How many the provider has `received`, or has `open`."""
        return json.loads(self.provider.get("/calls")[1])[which]

    def metrics(self):
        errors = self.guard.totals("provider_errors_total", "reason").total()
        return dict(
            self.guard.totals("replies_total", "outcome") + Counter({PROVIDER_ERROR: errors})
        )

    def ledger(self):
        status, body = self.guard.get("/v1/rates")
        if status != 200:
            return f"status {status}, after this in the log: {self.guard.log.read_text()[-1000:]}"
        rates = json.loads(body)
        errors = Counter({PROVIDER_ERROR: rates["provider_errors"]})
        return dict(Counter(rates["outcomes"]) + errors)

    async def counts_agree(self, expected):
        expected = dict(+expected)
        return [
            equal(
                "The metrics count what was sent", await settled(self.metrics, expected), expected
            ),
            equal("So does the ledger", await settled(self.ledger, expected), expected),
        ]

    async def nothing_is_left(self):
        """Call once the clients have closed their connections."""

        def left():
            return {
                "calls in flight": self.guard.totals("requests_in_flight", None).total(),
                "calls at the provider": self.calls("open"),
                "sockets to clients": self.guard.connections(self.guard.port),
            }

        nothing = dict.fromkeys(left(), 0)
        return equal("Nothing is left open", await settled(left, nothing), nothing)

    @asynccontextmanager
    async def watching_health(self):
        """Gives a Watch, which is complete once the block has ended."""
        watch, is_over = Watch(), threading.Event()

        def ask(path, seconds):
            """As a kubelet does: on a new connection, and not in line behind our own clients."""
            while not (seconds and is_over.wait(0.1)):
                started = time.monotonic()
                try:
                    watch.failures += self.guard.get(path)[0] != 200
                except OSError:
                    watch.failures += 1
                seconds.append(time.monotonic() - started)

        def weigh():
            while not (watch.megabytes and is_over.wait(0.02)):
                watch.megabytes = max(watch.megabytes, self.guard.megabytes_with_children())

        threads = [
            threading.Thread(target=ask, args=("/readyz", watch.health)),
            threading.Thread(target=ask, args=("/metrics", watch.metrics)),
            threading.Thread(target=weigh),
        ]
        for thread in threads:
            thread.start()
        try:
            yield watch
        finally:
            is_over.set()
            for thread in threads:
                await asyncio.to_thread(thread.join)


@contextmanager
def rig_in(folder, files=1024, **settings):
    environ = {f"ALTGUARD_{name.upper()}": str(value) for name, value in settings.items()}
    command = [*_WITH_FILES, str(files), *ALTGUARD]
    with (
        start_provider(folder / "provider") as provider,
        Guard(provider.url, folder / "guard", environ, command) as guard,
    ):
        yield Rig(guard, provider)
