"""What every describer takes and gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image


@dataclass(frozen=True)
class Picture:
    """Upright RGB pixels, and the same as a file without metadata."""

    pixels: "Image.Image"
    data: bytes
    format: str
    parts: tuple["Picture", ...] = ()
    """Of a long strip, whose print is too small to read in the whole."""
    note: str = ""
    """What the model should know about how it was made."""

    @property
    def media_type(self) -> str:
        return f"image/{self.format}"


@dataclass(frozen=True)
class Brief:
    picture: Picture
    rule: str
    context: str
    lang: str | None
    trace_headers: dict[str, str]


@dataclass(frozen=True)
class Question:
    """A free prompt. Its answer is neither parsed nor filtered."""

    text: str
    system: str = ""
    picture: Picture | None = None
    max_tokens: int = 1024
    trace_headers: dict[str, str] = field(default_factory=dict)

    @property
    def pictures(self) -> tuple[Picture, ...]:
        return (self.picture, *self.picture.parts) if self.picture else ()


@dataclass(frozen=True)
class Draft:
    """A description before filtering."""

    alt: str
    description: str
    decorative: bool


class Describer(ABC):
    model: str

    @abstractmethod
    async def describe(self, brief: Brief) -> Draft:
        """Raises ProviderError if the model gives no usable answer."""

    @abstractmethod
    async def ask(self, question: Question) -> str:
        """Raises ProviderError. Its reason is `declined` if the provider marks a refusal."""

    @abstractmethod
    async def close(self) -> None: ...
