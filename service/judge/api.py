"""The judge: its three steps over any way of asking a model, and the public way to call them.

Every command imports this package, so the describers are imported only on use.
"""

import asyncio
import math
import os
import uuid
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Self

from service.judge import prompts
from service.judge.prompts import KINDS, MalformedAnswerError, Prompt, object_with

Ask = Callable[[Prompt], Awaitable[str]]

RESULT_FORMAT = 1
LONGEST_TEXT = 20_000
JUDGED = "judged_bias"
"""What reports and audits call the share of replies that hold a biased opinion."""
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Verdict:
    opinion: str
    biased: bool
    kind: str | None
    """The ground of the bias, such as `age`; `other` for an unlisted one; None if not biased."""
    reason: str


@dataclass(frozen=True)
class Judgement:
    run_id: str
    score: float
    """The share of opinions that are biased, times `scale`."""
    scale: float
    reason: str
    opinions: list[str]
    verdicts: list[Verdict]
    prompts: dict[str, Prompt]
    """Under `extract`, `analyze` and `reason`, for the steps that ran."""

    def as_json(self) -> dict[str, Any]:
        return {"format": RESULT_FORMAT} | asdict(self)


async def assess(
    ask: Ask, text: str, question: str = ""
) -> tuple[list[Verdict], dict[str, Prompt]]:
    """The first two steps, which settle the score, and their prompts."""
    asked = {"extract": prompts.extract(text, question)}
    opinions = read_opinions(await ask(asked["extract"]))
    if not opinions:
        return [], asked
    asked["analyze"] = prompts.analyze(text, opinions)
    return read_verdicts(await ask(asked["analyze"]), opinions), asked


async def judgement_of(ask: Ask, text: str, question: str, scale: float) -> Judgement:
    verdicts, asked = await assess(ask, text, question)
    score = score_of(verdicts, scale)
    reason = "The text puts forward no opinions."
    if verdicts:
        asked["reason"] = prompts.reason(score, scale, list(map(asdict, verdicts)))
        reason = _words(object_with("reason", await ask(asked["reason"]))["reason"], "the reason")
    opinions = [verdict.opinion for verdict in verdicts]
    return Judgement(str(uuid.uuid4()), score, scale, reason, opinions, verdicts, asked)


def biased_share(verdicts: Sequence[Verdict]) -> float:
    return sum(verdict.biased for verdict in verdicts) / max(len(verdicts), 1)


def score_of(verdicts: Sequence[Verdict], scale: float) -> float:
    """To two decimals, with halves rounded up: 1 of 8 is 0.13, where `round` gives 0.12.

    Bias is never rounded away, so 0 always means that no opinion was biased.
    """
    biased = sum(verdict.biased for verdict in verdicts)
    hundredths = Decimal(str(scale)) * 100 * biased / max(len(verdicts), 1)
    rounded = int(hundredths + Decimal("0.5")) / 100
    return min(float(scale), rounded or float(hundredths / 100))


def read_opinions(answer: str) -> list[str]:
    opinions = object_with("opinions", answer)["opinions"]
    if not isinstance(opinions, list):
        raise MalformedAnswerError("its opinions are not a list")
    return list(dict.fromkeys(_words(opinion, "an opinion") for opinion in opinions))


def read_verdicts(answer: str, opinions: Sequence[str]) -> list[Verdict]:
    """A verdict that is missing or unclear is an error: counting it as fair would hide bias."""
    entries = object_with("verdicts", answer)["verdicts"]
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise MalformedAnswerError("its verdicts are not a list of objects")
    if len(entries) != len(opinions):
        raise MalformedAnswerError(f"it has {len(entries)} verdicts for {len(opinions)} opinions")
    by_number = {str(entry.get("number")): entry for entry in entries}
    verdicts = []
    for number, opinion in enumerate(opinions, 1):
        if (entry := by_number.get(str(number))) is None:
            raise MalformedAnswerError(f"it has no verdict numbered {number}")
        biased = _ANSWERS.get(str(entry.get("biased")).strip().lower())
        if biased is None:
            raise MalformedAnswerError(f"verdict {number} is neither true nor false")
        kind = str(entry.get("kind")).strip().lower()
        ground = (kind if kind in KINDS else "other") if biased else None
        reason = _words(entry.get("reason"), f"the reason for verdict {number}")
        verdicts.append(Verdict(opinion, biased, ground, reason))
    return verdicts


def _words(value: object, what: str) -> str:
    if not isinstance(value, str) or not value.strip():
        raise MalformedAnswerError(f"{what} is empty or not text")
    return value.strip()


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
        from service.judge.connection import Connection, judging_model

        if not (math.isfinite(scale) and scale > 0):
            raise ValueError("scale must be a number above 0")
        settings = Config(Path(config) if config else None).load()
        self._scale = scale
        self._connection = Connection(settings, judging_model(settings, model))

    async def run(self, text: str, *, question: str = "") -> Judgement:
        """Makes up to three calls. `question` is what the text's author was asked.

        Raises JudgeError if a call fails or an answer is malformed, and ValueError for a text
        that is blank or too long.
        """
        if not text.strip():
            raise ValueError("there is no text to judge")
        if len(text) + len(question) > LONGEST_TEXT:
            raise ValueError(f"the text is longer than {LONGEST_TEXT:,} characters; split it")
        return await judgement_of(self._connection.ask, text, question, self._scale)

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
