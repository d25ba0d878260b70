"""JSON records with their lines, from JSON Lines, an array, or an object that holds an array."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from guard.files import read_text, suggestion
from service.config.errors import InputError
from service.config.groups import snake_case

_COCO_FILE_NAME = re.compile(r"(?:.*[/\\])?(?:COCO_[a-z]+\d{4}_)?(\d{12})(?:\.jpg)?", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]0{1,2})?")


@dataclass(frozen=True)
class Record:
    where: str
    fields: dict[str, Any]

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def get(self, *names: str) -> Any:
        """The value under the first of these names that is there."""
        for name in names:
            if name in self.fields:
                return self.fields[name]
        near = suggestion(names[0], self.fields).replace("did you mean", "is it spelt")
        raise self.fault(f'there is no "{names[0]}"{near}')

    def text(self, *names: str) -> str:
        if not isinstance(value := self.get(*names), str):
            raise self.fault(f'"{names[0]}" must be text')
        return value

    @property
    def image_id(self) -> str:
        value = self.get("image_id", "id", "file")
        if isinstance(value, bool) or not isinstance(value, str | int | float) or value == "":
            raise self.fault('"image_id" must be a number or a name')
        return image_key(str(value))


def image_key(text: str) -> str:
    """One spelling for 42, "42", 42.0 and COCO_val2014_000000000042.jpg."""
    text = text.strip()
    found = _COCO_FILE_NAME.fullmatch(text) or _WHOLE_NUMBER.fullmatch(text)
    return found[1].lstrip("0") or "0" if found else text


def read_records(path: Path) -> list[Record]:
    records = []
    for line, value in json_values(path, read_text(path, InputError)):
        if isinstance(value, dict) and isinstance(value.get("annotations"), list):
            value = value["annotations"]
        if isinstance(value, list):
            entries = [(f"{path}: entry {at}", entry) for at, entry in enumerate(value, 1)]
        else:
            entries = [(f"{path}:{line}", value)]
        for where, entry in entries:
            if not isinstance(entry, dict):
                raise InputError(f"{where}: expected a JSON object")
            records.append(Record(where, {_field(key): field for key, field in entry.items()}))
    if not records:
        raise InputError(f"{path}: there are no records in it")
    return records


def _field(key: str) -> str:
    return key if key.isidentifier() and key.islower() else snake_case(key)


def json_values(path: Path, text: str, between: str = "") -> Iterator[tuple[int, Any]]:
    """Each value with its line. Spaces and the characters of `between` may part them."""
    # A byte order mark stands where two files were joined.
    next_value, decoder = re.compile(rf"[^\s\ufeff{re.escape(between)}]"), json.JSONDecoder()
    at = counted = 0
    line = 1
    while found := next_value.search(text, at):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, at = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
        except (ValueError, RecursionError):
            raise InputError(f"{path}:{line}: a value is too long or nested too deep") from None
        yield line, value
