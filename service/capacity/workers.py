"""Run a request's work so that it never holds the event loop for long.

Short work starts on the loop, since a thread would cost more than it does. If it outlasts its
turn, it pauses at the next checkpoint. Long work has steps that no checkpoint divides, so it goes
to a thread.
"""

import asyncio
import contextvars
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, TypeVar

from greenlet import greenlet

from guard.checkpoint import on_checkpoint
from service.exchange.errors import RefusalError

T = TypeVar("T")

MOST_SECONDS = 60
"""Of the processor, for one request's work in threads. That also bounds what it can allocate."""

JSON_BYTES_PER_BYTE_OF_TEXT = 64
"""So much JSON can cost as much to take apart as a byte of text does to filter."""

_TURN_SECONDS = 0.003
# Calls that are ready together cost less back to back, so they wait for turns only past this.
_MOST_HELD_SECONDS = 0.01
# The loop accepts only one connection at each look, and a health check may be behind many.
_LOOKS_BETWEEN_TURNS = 8
# Copying or decoding megabytes holds up every thread. After such a step, the others catch up.
_LONG_STEP_SECONDS, _MOST_REST_SECONDS = 0.02, 0.05
_MOST_ON_LOOP = 2**12
# Python's threads take turns, so more of them would do no more work, and would slow the loop.
# Each size has one, so that a page of text never waits behind a book.
_LANES = (2**15, 2**19, float("inf"))


def size_of(text: str) -> int:
    """For `Work.do`. A character of Chinese says as much as a short word."""
    return len(text) if text.isascii() else 3 * len(text)


class _Runner(greenlet):
    """A stack on which tasks can pause. It is used again, as making one costs more than most do."""

    task: Callable[[], Any] | None = None
    """None once it has ended, in a result or an error."""
    result: Any = None
    failure: BaseException | None = None
    pause_at = 0.0

    def run(self) -> None:
        on_checkpoint.set(self._pause_if_due)
        assert self.parent is not None
        while self.task:
            try:
                self.result = self.task()
            except BaseException as error:
                self.failure = error
            self.task = None
            self.parent.switch()

    def _pause_if_due(self) -> None:
        if time.perf_counter() > self.pause_at and self.parent is not None:
            self.parent.switch()


class Workers:
    """One event loop's."""

    def __init__(self) -> None:
        self._lanes = {most: ThreadPoolExecutor(1, "heavy") for most in _LANES}
        self._spare: _Runner | None = None
        self._seconds_held = self._held_until = 0.0
        self._turns, self._further_turns = asyncio.Lock(), asyncio.Lock()

    def lane_for(self, size: int) -> Executor:
        return next(lane for most, lane in self._lanes.items() if size <= most)

    async def in_turns(self, task: Callable[[], T]) -> T:
        # Ordinary calls leave the loop more time than they take, and so never wait.
        now = time.perf_counter()
        self._seconds_held = max(0, self._seconds_held - (now - self._held_until))
        self._held_until = now
        if self._seconds_held > _MOST_HELD_SECONDS:
            await self._wait_for_turn()
        runner, self._spare = self._spare, None
        runner = _Runner() if runner is None else runner
        runner.task = task
        try:
            while not self._take_turn(runner):
                # Of all that have paused, only one stands in line before a newcomer.
                async with self._further_turns:
                    await self._wait_for_turn()
            if runner.failure:
                raise runner.failure
            result: T = runner.result
            return result
        finally:
            if runner.task is not None:
                runner.pause_at = float("inf")
                runner.throw(asyncio.CancelledError)
            runner.result = runner.failure = None
            self._keep(runner)

    def _keep(self, runner: _Runner | None) -> None:
        if self._spare is not None:
            self._spare.switch()  # with no task it ends; a paused one is never collected
        self._spare = runner

    def _take_turn(self, runner: _Runner) -> bool:
        """Whether the task has ended."""
        started = time.perf_counter()
        runner.pause_at = started + _TURN_SECONDS
        runner.switch()
        self._held_until = time.perf_counter()
        self._seconds_held += self._held_until - started
        return runner.task is None

    async def _wait_for_turn(self) -> None:
        """However many calls are ready, sockets are looked at between one turn and the next."""
        async with self._turns:
            for _ in range(_LOOKS_BETWEEN_TURNS):
                await asyncio.sleep(0)
            self._seconds_held = 0

    def close(self) -> None:
        self._keep(None)
        for lane in self._lanes.values():
            lane.shutdown(wait=False)


class Work:
    """That of one request. If it is cancelled, it stops at the next checkpoint."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._seconds_left = self._deadline = float(MOST_SECONDS)
        self._checked_at = 0.0
        self._is_abandoned = False

    def do(self, task: Callable[[], T], size: int) -> Awaitable[T]:
        """`size` is the bytes of text that the task filters, or of one that costs as much."""
        if size <= _MOST_ON_LOOP:
            return self._workers.in_turns(task)
        return self.do_in(self._workers.lane_for(size), task)

    async def do_in(self, pool: Executor, task: Callable[[], T]) -> T:
        job = pool.submit(contextvars.copy_context().run, self._watched, task)
        result = asyncio.wrap_future(job)
        try:
            return await asyncio.shield(result)
        except asyncio.CancelledError:
            self._is_abandoned = True
            job.cancel()
            # Until the thread has let go, the request's memory is in use and its record unsettled.
            await asyncio.gather(result, return_exceptions=True)
            raise

    def _watched(self, task: Callable[[], T]) -> T:
        on_checkpoint.set(self._check)
        self._checked_at = time.thread_time()
        self._deadline = self._checked_at + self._seconds_left
        try:
            return task()
        finally:
            self._seconds_left = self._deadline - time.thread_time()

    def _check(self) -> None:
        if self._is_abandoned:
            raise asyncio.CancelledError
        now = time.thread_time()
        step, self._checked_at = now - self._checked_at, now
        if step > _LONG_STEP_SECONDS:
            time.sleep(min(step, _MOST_REST_SECONDS))
        if now > self._deadline:
            message = f"it takes more than {MOST_SECONDS} seconds to check; send less at once"
            raise RefusalError("filter", message)
