"""What every describer takes and gives."""

import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, get_args

from guard import Rules
from service.exchange import errors
from service.exchange.errors import ProviderError, bad_request

if TYPE_CHECKING:
    from PIL import Image

Role = Literal["link", "button", "chart"]

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")
_LONGEST = {"context": 20_000, "instructions": 2_000}
_LENGTHS = range(20, 1001)


class UnusableError(ProviderError):
    """The model answered, but not with a description. Asking again may help."""

    def __init__(self, fault: str) -> None:
        super().__init__("garbled", f"the model's reply cannot be used: {fault}")
        self.fault = fault


class RefusedError(UnusableError):
    """A refusal in the model's own words, which the provider did not mark as one."""

    def __init__(self, words: str) -> None:
        marked = errors.declined("the model")
        ProviderError.__init__(self, marked.reason, marked.message, marked.status)
        self.fault, self.words = "it was declined", words


class StatusError(ProviderError):
    def __init__(self, error: ProviderError, provider_status: int) -> None:
        super().__init__(error.reason, error.message, error.status)
        self.provider_status = provider_status


def rejected(provider: str, status: int, headers: Mapping[str, str]) -> ProviderError:
    """The error for a status, which tells a bad key from a request that the model cannot take."""
    error = errors.answered(provider, status, headers)
    return error if status == 429 else StatusError(error, status)


@dataclass(frozen=True)
class Picture:
    """Upright RGB pixels, and the same as a file without metadata."""

    pixels: "Image.Image | None"
    """Only the local model reads them."""
    data: bytes
    format: str
    parts: tuple["Picture", ...] = ()
    """Of a long strip, whose print is too small to read in the whole."""
    note: str = ""
    """What the model should know about how it was made."""

    def without_pixels(self) -> "Picture":
        """They take many times the file's memory, for as long as a provider takes to answer."""
        return replace(self, pixels=None, parts=tuple(map(Picture.without_pixels, self.parts)))

    @property
    def size(self) -> int:
        """What it counts for in the budget. The file is copied into base64, JSON and a buffer."""
        return 2 * len(self.data) + (self.pixels.width * self.pixels.height if self.pixels else 0)

    @property
    def media_type(self) -> str:
        return f"image/{self.format}"

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()


def check_language(lang: str | None) -> None:
    if lang and not _LANGUAGE_TAG.fullmatch(lang):
        raise bad_request("lang must be a language tag, such as en or pt-BR")


@dataclass(frozen=True)
class Wishes:
    """What a caller says about an image and its text. Raises RequestError if that is invalid."""

    context: str = ""
    lang: str | None = None
    role: Role | None = None
    length: int | None = None
    """The most characters of alt text."""
    instructions: str = ""

    def __post_init__(self) -> None:
        check_language(self.lang)
        if self.role and self.role not in get_args(Role):
            raise bad_request(f"role must be one of {', '.join(get_args(Role))}")
        if self.length is not None and self.length not in _LENGTHS:
            raise bad_request(f"length must be {_LENGTHS[0]} to {_LENGTHS[-1]:,} characters")
        for name, most in _LONGEST.items():
            if len(getattr(self, name)) > most:
                raise bad_request(f"{name} is longer than {most:,} characters")


@dataclass(frozen=True)
class Brief:
    picture: Picture
    rule: str
    rules: Rules
    wishes: Wishes
    trace_headers: dict[str, str]
    may_ask_again: bool = True


@dataclass(frozen=True)
class Question:
    """A free prompt. Its answer is neither parsed nor filtered."""

    text: str
    system: str = ""
    picture: Picture | None = None
    max_tokens: int = 1024
    trace_headers: dict[str, str] = field(default_factory=dict)
    schema: dict[str, Any] | None = None
    """Of the answer, for the provider's structured output."""
    must_end: bool = False

    def check_end(self, is_cut_off: bool) -> None:
        if is_cut_off and self.must_end:
            raise UnusableError("it was cut off")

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
