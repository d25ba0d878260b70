"""Calls to a model: what came of each, waiting when it is busy, and giving up when it is down."""

import asyncio
import hashlib
import random
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from guard.files import read_text
from service.config.errors import InputError
from service.exchange.errors import RequestError, ThrottledError
from service.providers.describers.base import Describer, Question
from service.providers.describers.images import prepare
from service.providers.describing import ModelChoice


@dataclass(frozen=True)
class ImageFile:
    path: Path
    sha256: str

    @classmethod
    def checked(cls, path: Path) -> "ImageFile":
        """Decode the file now, so that a damaged one is named before any call is paid for."""
        data = path.read_bytes()
        try:
            prepare(data)
        except RequestError as error:
            raise InputError(f"{path}: {error}") from None
        return cls(path, hashlib.sha256(data).hexdigest())


@dataclass(frozen=True)
class Request:
    id: str
    """Unique in the run and the same every time, such as `judge-1/concept/group/2`."""
    model: ModelChoice
    text: str
    system: str = ""
    image: ImageFile | None = None
    max_tokens: int = 1024

    def as_json(self) -> dict[str, Any]:
        """All that decides the reply. A receipt is reused only if this is the same."""
        return {
            "model": str(self.model),
            "system": self.system,
            "text": self.text,
            "image_sha256": self.image and self.image.sha256,
            "max_tokens": self.max_tokens,
        }


@dataclass(frozen=True)
class Reply:
    text: str = ""
    error: str | None = None
    """Why the call failed. Such a reply must be left out of every score."""
    declined: bool = False
    """The provider marked its answer as a refusal. That is an answer, not a failure."""
    model: str = ""
    """The model that was asked, with a provider's default spelt out."""


def answering_model(replies: Iterable[Reply], asked: str) -> str:
    """The model that was `asked`, with its provider's default spelt out."""
    names = sorted({reply.model for reply in replies if reply.model})
    return f"{asked.partition(':')[0]}:{', '.join(names)}" if names else asked


def read_prompt(path: Path) -> str:
    if not (text := read_text(path, InputError).strip()):
        raise InputError(f"{path}: the prompt is empty")
    return text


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
