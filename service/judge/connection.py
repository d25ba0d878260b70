"""The judge's prompts, put to one model."""

import asyncio

from service.config.settings import Settings
from service.exchange.errors import RequestError
from service.judge.answers import JudgeError
from service.judge.prompts import Prompt
from service.providers.describers.base import Describer, Question
from service.providers.describing import ModelChoice, build

# Enough for a verdict on every sentence of a long text, and within every provider's limit.
_MAX_TOKENS = 4096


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
            question = Question(prompt.user, prompt.system, max_tokens=_MAX_TOKENS)
            return await self._describer.ask(question)
        except RequestError as error:
            cause = "it declined to answer" if error.reason == "declined" else error.message
            raise JudgeError(f"the judge {self._choice} gave no verdict: {cause}") from None

    async def close(self) -> None:
        if self._describer:
            await self._describer.close()
            self._describer = None
