"""One call to a model, and what came of it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from guard.files import read_text
from service.config.errors import InputError
from service.exchange.errors import RequestError
from service.providers.describers.base import Question
from service.providers.describers.bulk import Patient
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


async def reply_to(question: Question, model: Patient) -> Reply:
    """Never raises for a provider's failure: the reply carries it."""
    try:
        return Reply(await model.ask(question), model=model.model)
    except RequestError as error:
        is_declined = error.reason == "declined"
        return Reply("", None if is_declined else error.message, is_declined, model.model)
