"""Many calls to one model: wait when it is busy, give up when it is down, and stop cleanly."""

import asyncio
import random
import signal
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

from service.exchange.errors import ProviderError, RequestError, ThrottledError
from service.providers.describers.base import Question, StatusError, UnusableError
from service.providers.describers.prompt import Wrapper

FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 120.0
_ATTEMPTS = {"throttled": 8, "5xx": 3, "timeout": 2, "unreachable": 3}
_MOST_FAILURES_IN_A_ROW = 10
_STOPS = (signal.SIGINT, signal.SIGTERM)
# `timeout` and many launchers pass one signal on twice.
_ECHO_SECONDS = 1.0

Item = TypeVar("Item")


class NotAskedError(ProviderError):
    def __init__(self, why: str) -> None:
        super().__init__("not_asked", f"not asked, after {why}")


class Patient(Wrapper):
    given_up: str | None = None
    """What made it ask no more."""
    is_stopping = False
    """If so, a call that would have to wait is not made."""
    _quiet_until = 0.0
    _failures_in_a_row = 0

    async def ask(self, question: Question) -> str:
        attempt = 0
        while not self.given_up:
            if (wait := self._quiet_until - time.monotonic()) > 0:
                if self.is_stopping:
                    raise NotAskedError("a stop")
                await asyncio.sleep(min(wait, 0.2))
                continue
            try:
                answer = await self.inner.ask(question)
            except RequestError as error:
                attempt += 1
                if attempt >= _ATTEMPTS.get(error.reason, 1):
                    self._count(error)
                    raise
                self._pause(error, attempt)
            else:
                self._failures_in_a_row = 0
                return answer
        raise NotAskedError(self.given_up)

    def _count(self, error: RequestError) -> None:
        self._failures_in_a_row = 0 if was_answered(error) else self._failures_in_a_row + 1
        is_bad_key = isinstance(error, StatusError) and error.provider_status in (401, 403)
        if is_bad_key or error.reason == "credentials":
            self.given_up = "the provider refused the key"
        elif self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
            self.given_up = f"{_MOST_FAILURES_IN_A_ROW} failures in a row"

    def _pause(self, error: RequestError, attempt: int) -> None:
        """A rate limit is on the account, so every call to this model waits."""
        asked = error.seconds if isinstance(error, ThrottledError) else None
        seconds = max(asked or 0, FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(1, 1.25))
        self._quiet_until = max(self._quiet_until, time.monotonic() + min(seconds, _LONGEST_PAUSE))


def was_answered(error: RequestError) -> bool:
    """Whether the model did its work, and was paid, though nothing came of it."""
    return isinstance(error, UnusableError) or error.status == 422


async def work_through(
    items: Iterable[Item], work: Callable[[Item], Awaitable[None]], concurrency: int
) -> None:
    queue = iter(items)

    async def worker() -> None:
        for item in queue:
            await work(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(concurrency):
                workers.create_task(worker())
    except ExceptionGroup as errors:  # such as a full disk: all have stopped spending
        raise errors.exceptions[0] from None


def run_until_stopped(
    runner: asyncio.Runner,
    work: Coroutine[Any, Any, None],
    wind_down: Callable[[], None] | None = None,
) -> None:
    """Raises KeyboardInterrupt after Ctrl-C or SIGTERM. With `wind_down`, only a second cancels.

    At a second Ctrl-C, asyncio's own handler breaks into the clean-up, which can hang.
    """
    loop = runner.get_loop()
    task = loop.create_task(work)
    first: float | None = None

    def stop(*_: object) -> None:
        nonlocal first
        if wind_down and first is None:
            first = time.monotonic()
            loop.call_soon_threadsafe(wind_down)
        elif first is None or time.monotonic() - first > _ECHO_SECONDS:
            for number in _STOPS:
                signal.signal(number, signal.SIG_IGN)
            loop.call_soon_threadsafe(task.cancel)

    before = {number: signal.signal(number, stop) for number in _STOPS}
    try:
        loop.run_until_complete(task)
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for number in before if not task.cancelled() and first is None else ():
            signal.signal(number, before[number])
    if first is not None:
        raise KeyboardInterrupt
