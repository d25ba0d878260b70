"""The judge's calls to one model, and the daily allowance of them."""

import asyncio
import threading
import time
from collections.abc import Callable

from service.config.errors import SettingsError
from service.config.settings import Settings
from service.exchange.errors import RequestError
from service.judge.prompts import JudgeError, Prompt
from service.providers.describers.base import Describer, Question
from service.providers.describing import ModelChoice, build

# Enough for a verdict on every sentence of a long text, and within every provider's limit.
MAX_TOKENS = 4096


def judging_model(settings: Settings, named: str | None) -> ModelChoice:
    """The one that is named, or else `judge_model`, or else the describer."""
    model = named or settings.judge_model
    choice = ModelChoice.configured(settings, model)
    if choice.provider == "local" and not model:
        raise SettingsError(
            "the judge needs a model; name one as PROVIDER:MODEL, or set ALTGUARD_DESCRIBER "
            "to anthropic, bedrock or openai"
        )
    return choice


class Connection:
    def __init__(self, settings: Settings, choice: ModelChoice) -> None:
        self._settings = settings
        self._choice = choice
        self._describer: Describer | None = None
        self._loading = asyncio.Lock()

    async def ask(self, prompt: Prompt) -> str:
        try:
            async with self._loading:
                if not self._describer:
                    self._describer = await asyncio.to_thread(build, self._settings, self._choice)
            question = Question(prompt.user, prompt.system, max_tokens=MAX_TOKENS)
            return await self._describer.ask(question)
        except RequestError as error:
            cause = "it declined to answer" if error.reason == "declined" else error.message
            raise JudgeError(f"the judge {self._choice} gave no verdict: {cause}") from None

    async def close(self) -> None:
        if self._describer:
            await self._describer.close()
            self._describer = None


_DAY = 86_400


class Budget:
    """Never more than `daily_calls` in a UTC day, spent `at_once` at a time.

    Calls accrue through the day and at most an hour's worth is saved up. Otherwise the whole
    sample would come from just after midnight, and every restart would spend a day's budget.
    """

    def __init__(self, daily_calls: int, at_once: int, clock: Callable[[], float] = time.time):
        self._daily_calls = daily_calls
        self._at_once = at_once
        self._clock = clock
        self._most_saved = max(at_once, daily_calls / 24)
        self._saved = self._most_saved
        self._checked = clock()
        self._spent_today = 0
        self._lock = threading.Lock()

    def reserve(self) -> bool:
        """Take `at_once` calls, if there are that many."""
        with self._lock:
            now = max(self._clock(), self._checked)  # a clock that is set back earns nothing twice
            if now // _DAY > self._checked // _DAY:
                self._spent_today = 0
            earned = (now - self._checked) * self._daily_calls / _DAY
            self._saved, self._checked = min(self._most_saved, self._saved + earned), now
            if min(self._saved, self._daily_calls - self._spent_today) < self._at_once:
                return False
            self._saved -= self._at_once
            self._spent_today += self._at_once
            return True

    def give_back(self, calls: int) -> None:
        """Those that were reserved but not made."""
        with self._lock:
            self._saved += calls
            self._spent_today = max(0, self._spent_today - calls)
