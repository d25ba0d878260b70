import asyncio
import threading
from types import SimpleNamespace

import greenlet
import pytest

from guard.checkpoint import checkpoint
from service.capacity.workers import Work, Workers
from service.exchange.errors import RefusalError

ON_LOOP, PAGE, BOOK = 100, 10_000, 10_000_000


class Endless:
    def __init__(self):
        self.has_begun, self.has_ended = threading.Event(), False

    def __call__(self):
        try:
            while True:
                self.has_begun.set()
                checkpoint()
        finally:
            self.has_ended = True

    async def start(self, workers, size):
        self.task = asyncio.ensure_future(Work(workers).do(self, size))
        assert await asyncio.to_thread(self.has_begun.wait, 30)
        return self

    async def stop(self):
        self.task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await self.task


def run(scenario):
    workers = Workers()
    try:
        asyncio.run(scenario(workers))
    finally:
        workers.close()


@pytest.mark.parametrize(("size", "other"), [(ON_LOOP, ON_LOOP), (PAGE, ON_LOOP), (BOOK, PAGE)])
def test_endless_work_lets_others_through_and_stops_when_cancelled(size, other):
    async def scenario(workers):
        endless = await Endless().start(workers, size)

        assert await Work(workers).do(lambda: "served", other) == "served"
        assert not endless.has_ended

        await endless.stop()
        assert endless.has_ended
        assert await Work(workers).do(lambda: "again", size) == "again"

    run(scenario)


def test_work_that_is_cancelled_in_line_never_begins():
    async def scenario(workers):
        first, second = await Endless().start(workers, PAGE), Endless()
        second.task = asyncio.ensure_future(Work(workers).do(second, PAGE))
        await asyncio.sleep(0)

        await second.stop()
        await first.stop()

        assert not await Work(workers).do(second.has_begun.is_set, PAGE)

    run(scenario)


@pytest.mark.parametrize("size", [ON_LOOP, PAGE])
def test_an_error_reaches_its_own_caller_only(size):
    async def scenario(workers):
        with pytest.raises(ZeroDivisionError):
            await Work(workers).do(lambda: 1 / 0, size)
        assert await Work(workers).do(lambda: None, size) is None

    run(scenario)


def test_a_request_has_only_so_much_of_the_processor(monkeypatch):
    monkeypatch.setattr("service.capacity.workers.MOST_SECONDS", 0.01)

    async def scenario(workers):
        with pytest.raises(RefusalError, match="send less at once"):
            await Work(workers).do(Endless(), PAGE)

    run(scenario)


def test_only_a_long_step_is_followed_by_a_rest(monkeypatch):
    clock, rests = SimpleNamespace(now=0.0), []
    fake = SimpleNamespace(thread_time=lambda: clock.now, sleep=rests.append)
    monkeypatch.setattr("service.capacity.workers.time", fake)

    def steps():
        for seconds in (0.01, 0.01, 0.01, 0.04, 0.01, 2):
            clock.now += seconds
            checkpoint()

    async def scenario(workers):
        await Work(workers).do(steps, BOOK)

    run(scenario)
    assert rests == pytest.approx([0.04, 0.05])


def test_work_that_paused_leaves_no_stack_behind(monkeypatch):
    monkeypatch.setattr("service.capacity.workers._TURN_SECONDS", -1)
    stacks = set()

    def pausing():
        stacks.add(greenlet.getcurrent())
        checkpoint()

    async def scenario(workers):
        await asyncio.gather(*(Work(workers).do(pausing, ON_LOOP) for _ in range(20)))
        assert (len(stacks), sum(not stack.dead for stack in stacks)) == (20, 1)

    run(scenario)
    assert all(stack.dead for stack in stacks)
