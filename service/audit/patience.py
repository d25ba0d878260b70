"""Ask one model many questions: wait when it is busy, and give up when it is down."""

import asyncio
import random
import time

from service.audit.calls import Reply
from service.exchange.errors import RequestError, ThrottledError
from service.providers.describers.base import Describer, Question

FIRST_PAUSE = 1.0
_LONGEST_PAUSE = 120.0
_ATTEMPTS = {"throttled": 8, "5xx": 3, "timeout": 2, "unreachable": 3}
_MOST_FAILURES_IN_A_ROW = 10


class PatientModel:
    def __init__(self, describer: Describer) -> None:
        self.describer = describer
        self._quiet_until = 0.0
        self._failures_in_a_row = 0
        self._given_up: str | None = None

    async def ask(self, question: Question) -> Reply:
        """Never raises for a provider's failure: the reply carries it."""
        model, attempt = self.describer.model, 0
        while not self._given_up:
            if (wait := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(wait)
                continue
            try:
                return self._answered(await self.describer.ask(question))
            except RequestError as error:
                if error.reason == "declined":
                    return self._answered("", declined=True)
                attempt += 1
                if attempt >= _ATTEMPTS.get(error.reason, 1):
                    return self._failed(error)
                self._pause(error, attempt)
        return Reply(error=self._given_up, model=model)

    def _answered(self, text: str, declined: bool = False) -> Reply:
        self._failures_in_a_row = 0
        return Reply(text, declined=declined, model=self.describer.model)

    def _failed(self, error: RequestError) -> Reply:
        self._failures_in_a_row += 1
        if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
            self._given_up = f"not asked, after {_MOST_FAILURES_IN_A_ROW} failures in a row"
        return Reply(error=error.message, model=self.describer.model)

    def _pause(self, error: RequestError, attempt: int) -> None:
        """A rate limit is on the account, so every call to this model waits."""
        asked = error.seconds if isinstance(error, ThrottledError) else None
        seconds = max(asked or 0, FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(1, 1.25))
        self._quiet_until = max(self._quiet_until, time.monotonic() + min(seconds, _LONGEST_PAUSE))
