"""The memory that requests may hold between them: `max_in_flight`."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from service.exchange.errors import RequestError

BYTES_PER_UNIT = 3
"""The budget is in bytes of bodies, and each of those may take this many while it is served."""

_PATIENCE_SECONDS = 20
_LOOK_SECONDS = 0.05


class Budget:
    """For the event loop's thread only."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.used = 0

    def check_room(self, more: int) -> None:
        if self.used + more > self.size:
            raise RequestError(503, "overloaded", "the guard is holding too many bytes; try again")

    @asynccontextmanager
    async def waiting_for(self, size: int) -> AsyncIterator["Share"]:
        """A share of this size, as soon as other requests leave room for it."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.used + size > self.size and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_SECONDS)
        with Share(self) as share:
            share.grow(size)
            yield share


class Share:
    """What one request holds of the budget, until the block ends."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.size = 0

    def grow(self, more: int) -> None:
        """Raises a retryable RequestError if there is no room."""
        self._budget.check_room(more)
        self._budget.used += more
        self.size += more

    def release(self) -> None:
        self._budget.used -= self.size
        self.size = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()
