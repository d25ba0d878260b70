"""Reading the files that people write: any editor's encoding, and errors with a line."""

import difflib
import math
import re
import tomllib
from codecs import iterdecode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from charset_normalizer import CharsetMatch, from_bytes
from pydantic import AfterValidator, BaseModel, ValidationError

Model = TypeVar("Model", bound=BaseModel)

# In order of preference. Short text fits many code pages, so no others are tried.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class NotText(ValueError):
    def __init__(self) -> None:
        super().__init__("not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark")


def decoded(data: bytes) -> str:
    """A user's bytes as text, less any byte order mark. Raises NotText."""
    if (reading := _reading(data)) is None:
        raise NotText
    return _without_nulls(str(reading))


def encoding_of(data: bytes) -> str:
    """That in which `decoded` reads the bytes, named so that a byte order mark is kept."""
    if (reading := _reading(data)) is None:
        raise NotText
    order = "_be" if data.startswith(b"\xfe") else "_le"
    return reading.encoding + order * (reading.encoding == "utf_16")


def decoded_stream(chunks: Iterable[bytes]) -> Iterator[str]:
    """Like `decoded`, as the bytes arrive. A UTF-8 mark is kept, so text can pass unchanged.

    Windows-1252 is held from its first accent to the end: until then it may be UTF-8 cut short.
    """
    held, rest = b"", iter(chunks)
    for chunk in rest:
        held += chunk
        if held.isascii():
            yield _without_nulls(held.decode())
            held = b""
        elif (reading := _reading(held)) is not None and reading.encoding != "cp1252":
            try:
                yield from map(_without_nulls, iterdecode(chain([held], rest), reading.encoding))
            except UnicodeDecodeError:
                raise NotText from None
            return
    yield decoded(held)


def _reading(data: bytes) -> CharsetMatch | None:
    # Scores for looking like prose, and charsets that a text declares, would outvote valid UTF-8.
    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)


def _without_nulls(text: str) -> str:
    if "\0" in text:
        raise NotText
    return text


def read_text(path: Path, error: type[ValueError]) -> str:
    """The text of a file with plain line ends, or `error` naming the cause."""
    try:
        return re.sub(r"\r\n?", "\n", decoded(path.read_bytes()))
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from None
    except NotText as cause:
        raise error(f"{path}: {cause}") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" (did you mean {close[0]!r}?)" if close else ""


def known_format(current: int, oldest: int | None = None) -> AfterValidator:
    """For a file's `format` field."""

    def check(version: int) -> int:
        known = range(oldest or current, current + 1)
        if version not in known:
            formats = " or ".join(map(str, known))
            raise ValueError(f"this release reads format {formats}, not {version}")
        return version

    return AfterValidator(check)


@dataclass(frozen=True)
class TomlFile:
    path: Path
    text: str
    data: dict[str, Any]
    error: type[ValueError]

    @classmethod
    def read(cls, path: Path, error: type[ValueError]) -> "TomlFile":
        text = read_text(path, error)
        try:
            return cls(path, text, tomllib.loads(text), error)
        except tomllib.TOMLDecodeError as cause:
            found = re.search(r"at line (\d+)", str(cause))
            line = found[1] if found else text.rstrip().count("\n") + 1
            raise error(f"{path}:{line}: not valid TOML: {cause}") from None

    def validated(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as cause:
            # A misspelt key also shows as a missing one; the spelling is the better clue.
            problem = min(cause.errors(), key=lambda entry: entry["type"] == "missing")
            keys = [key for key in problem["loc"] if isinstance(key, str)]
            message = problem["msg"].removeprefix("Value error, ")
            if problem["type"] == "extra_forbidden":
                message = "unknown key" + suggestion(keys[-1], model.model_fields)
            raise self.fault(keys, message) from None

    def fault(self, keys: Sequence[str], message: str) -> ValueError:
        """An error that points at the line on which the nested key stands."""
        at = 0
        for key in keys:
            spelt = rf"""^[^#\n]*?(?<![\w+-]){re.escape(key)}["']?[ \t]*[=\].]"""
            if found := re.compile(spelt, re.MULTILINE).search(self.text, at):
                at = found.start()
        line = self.text.count("\n", 0, at) + 1
        where = f" {'.'.join(keys)}:" if keys else ""
        return self.error(f"{self.path}:{line}:{where} {message}")
