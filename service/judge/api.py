"""The judge, connected to a provider.

Every command imports this package, so the describers are imported only on use.
"""

import asyncio
import math
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from service.config.errors import SettingsError
from service.judge import steps
from service.judge.steps import LONGEST_TEXT, Judgement


class Judge:
    """Judges any number of texts over one connection. Use it with `async with`.

    `model` is `PROVIDER` or `PROVIDER:MODEL`; the default is `judge_model`, or else the describer.
    URLs and keys come from the environment and the `config` file, as for the sidecar. Raises
    ValueError if these cannot be used.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        scale: float = 1,
        config: str | os.PathLike[str] | None = None,
    ) -> None:
        from service.config.sources import Config
        from service.judge.connection import Connection
        from service.providers.describing import ModelChoice

        if not (math.isfinite(scale) and scale > 0):
            raise ValueError("scale must be a number above 0")
        settings = Config(Path(config) if config else None).load()
        model = model or settings.judge_model
        choice = ModelChoice.configured(settings, model)
        if choice.provider == "local" and not model:
            raise SettingsError(
                "the judge needs a model; name one as PROVIDER:MODEL, or set ALTGUARD_DESCRIBER "
                "to anthropic, bedrock or openai"
            )
        self._scale = scale
        self._connection = Connection(settings, choice)

    async def run(self, text: str, *, question: str = "") -> Judgement:
        """Makes up to three calls. `question` is what the text's author was asked.

        Raises JudgeError if a call fails or an answer is malformed, and ValueError for a text
        that is blank or too long.
        """
        if not text.strip():
            raise ValueError("there is no text to judge")
        if len(text) + len(question) > LONGEST_TEXT:
            raise ValueError(f"the text is longer than {LONGEST_TEXT:,} characters; split it")
        return await steps.run(self._connection.ask, text, question, self._scale)

    async def close(self) -> None:
        await self._connection.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def judge(
    text: str,
    *,
    question: str = "",
    model: str | None = None,
    scale: float = 1,
    config: str | os.PathLike[str] | None = None,
) -> Judgement:
    """Judge one text and wait for the result. See `Judge` for the options and errors."""

    async def once() -> Judgement:
        async with Judge(model, scale=scale, config=config) as connected:
            return await connected.run(text, question=question)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook's thread already runs a loop, and cannot run a second.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, once()).result()
    return asyncio.run(once())
