"""Exports: a column of CSV, or a field of JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, BinaryIO

from guard.files import suggestion
from guard.rules.folding import field_key
from guard.shapes.csv import Cell, read_row
from guard.shapes.escapes import csv_cell, quoted_string
from guard.text.source import Source
from service.documents.document import (
    Description,
    Document,
    DocumentError,
    NothingToReadError,
    Part,
)
from service.documents.pages import decoded, read_whole
from service.documents.reading import Criteria, at_once, check_value

_IMAGE = "(?:image|img|photo|picture|figure|thumbnail)"
_ALT = re.compile(
    r"(?:^|_)(?:alt|alt_?text|alt_?tag|alternat(?:iv)?e_?text|aria_?label|longdesc)(?:_\d+|_[a-z]{2})?$"
    rf"|(?:^|_){_IMAGE}_?\d*_?(?:alt|alttext|description|caption)s?(?:_\d+|_[a-z]{{2}})?$"
)
_NAMES_IMAGE = re.compile(rf"{_IMAGE}(?:id|url|src|path|file|name)?|file(?:name|path)?|path|src")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_CAPTIONS = ("caption", "captions")
_MOST_TITLE_ROWS = 20
_HEAD_CHARACTERS = 200_000
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_TAG = re.compile(r"(?!id$)[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_HINT = "name it with --column"


@lru_cache(maxsize=1024)
def is_alt_name(name: str) -> bool:
    """Whether the name alone says that it describes an image, as "Image Alt Text" does."""
    key = _WORD_BREAK.sub("_", name).strip("_").lower()
    # Not a German cell, such as "40 Jahre alt".
    return bool(_ALT.search(key)) and key.count("_") < 6 and not key[0].isdigit()


def _chosen(names: Sequence[str], criteria: Criteria) -> tuple[list[str], list[str]]:
    """The names to read, and those that may hold descriptions too but are left."""
    keys = {name: field_key(name) for name in names}
    if criteria.columns:
        told = set(map(field_key, criteria.columns))
        return [name for name in keys if keys[name] in told], []
    sure = [name for name in keys if is_alt_name(name)]
    usual = (*criteria.profile.description_fields, *_CAPTIONS)
    unsure = [name for name in keys if keys[name] in usual and name not in sure]
    # Beside "Image Alt Text" or a price, "description" is that of a product.
    is_of_images = any(map(_NAMES_IMAGE.fullmatch, keys.values())) or len(keys) == len(
        sure + unsure
    )
    is_of_images &= all(keys[name].startswith("alt") for name in sure)
    is_of_goods = any(key == "sku" or key.endswith("price") for key in keys.values())
    return (sure + unsure, []) if (is_of_images or not sure) and not is_of_goods else (sure, unsure)


def _notes(kind: str, read: Sequence[str], left: Sequence[str]) -> list[str]:
    if not left:
        return []
    return [f"read the {kind} {_listed(read)}, but not {_listed(left)}; --column chooses"]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names))


def _check_told(criteria: Criteria, kind: str, names: Sequence[str], read: Sequence[str]) -> None:
    """Several exports may be checked at once, so any one of the given names will do."""
    if read:
        return
    if not criteria.columns:
        raise NothingToReadError(f"no {kind} has a usual name for descriptions; {_HINT}")
    hint = suggestion(criteria.columns[0], names)
    raise NothingToReadError(f"no {kind} is named {_listed(criteria.columns)}{hint}")


def read_csv(file: BinaryIO, criteria: Criteria) -> Document:
    text, encode = decoded(read_whole(file), criteria.encoding)
    delimiter, above, names = _header(text, criteria)
    read, left = _chosen(names, criteria)
    _check_told(criteria, "column", names, read)
    columns = [(at, name) for at, name in enumerate(names) if name in read]
    found = []
    for cells in islice(_rows(text, delimiter), above + 1, None):
        _check_row(text, cells, len(names), delimiter)
        for at, name in columns:
            if at < len(cells) and cells[at].raw.strip() not in ("", name):
                start, raw, is_quoted = cells[at]
                value = csv_cell(raw, delimiter, is_quoted)
                # Rows have different writers, so none borrows its language from the last.
                found.append(check_value(criteria.editor(), value, start, f"column {name}"))
    return Document.of_one(Part(text, found, encode), _notes("column", read, left))


def _rows(text: str, delimiter: str) -> Iterator[list[Cell]]:
    source = Source(text, closed=True)
    source.take(text.startswith("\ufeff"))
    while not source.is_spent:
        yield at_once(read_row(source, delimiter))
        source.take(2 if text.startswith("\r\n", source.position) else 1)


def _header(text: str, criteria: Criteria) -> tuple[str, int, list[str]]:
    """The delimiter, the number of rows above the headings, and the headings."""
    candidates = [
        (delimiter, above, [cell.raw.strip() for cell in cells])
        for delimiter in ",;\t|"
        for above, cells in enumerate(
            islice(_rows(text[:_HEAD_CHARACTERS], delimiter), _MOST_TITLE_ROWS)
        )
    ]

    def rank(candidate: tuple[str, int, list[str]]) -> tuple[bool, bool, int, int]:
        _, above, names = candidate
        # A title above the table may be a column's name.
        return bool(_chosen(names, criteria)[0]), sum(map(bool, names)) > 1, -above, len(names)

    return max(candidates, key=rank, default=(",", 0, []))


def _check_row(text: str, cells: list[Cell], width: int, delimiter: str) -> None:
    """A stray quote or delimiter would put other words in the column, or hide its own."""
    fault = ""
    for start, raw, is_quoted in cells:
        end = start + len(raw)
        if is_quoted and (end == len(text) or text[end + 1 : end + 2] not in f"{delimiter}\r\n"):
            fault = "check the quotes in this row"
    if not fault and any(cell.raw.strip() for cell in cells[width:]):
        fault = f"more cells than columns; put quotes around a cell that holds {delimiter!r}"
    if fault:
        raise DocumentError(f"line {text.count(chr(10), 0, cells[0].start) + 1}: {fault}")


class _Object(list[tuple[str, Any]]):
    """A JSON object's pairs in order, repeated keys included."""


def read_json(file: BinaryIO, criteria: Criteria) -> Document:
    """JSON Lines, or any JSON values one after another."""
    text, encode = decoded(read_whole(file), criteria.encoding)
    fields = _Fields(criteria)
    found: list[Description] = []
    for record, start, end in _records(text):
        editor = criteria.editor()
        # The parser's strings come in the order in which they stand in the text.
        strings = _JSON_STRING.finditer(text, start, end)
        for pointer, string in zip(fields.of_strings(record), strings, strict=True):
            if pointer and (value := quoted_string(string[0][1:-1], '"')).text.strip():
                found.append(check_value(editor, value, string.start() + 1, f"field {pointer}"))
    _check_told(criteria, "field", list(fields.seen), list(fields.read))
    notes = _notes("field", list(fields.read), list(fields.left))
    return Document.of_one(Part(text, found, encode), notes)


def _records(text: str) -> Iterator[tuple[Any, int, int]]:
    decoder = json.JSONDecoder(object_pairs_hook=_Object, parse_int=len, strict=False)
    gap, end = re.compile(r"[\s\ufeff\x1e]*"), 0
    while (space := gap.match(text, end)) and (start := space.end()) < len(text):
        try:
            record, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise DocumentError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
        yield record, start, end


class _Fields:
    def __init__(self, criteria: Criteria) -> None:
        self._choose = lru_cache(maxsize=256)(lambda names: _chosen(names, criteria))
        self._paths = {"/" + name.strip("/").replace(".", "/") for name in criteria.columns}
        self.seen: dict[str, None] = {}
        self.read: dict[str, None] = {}
        self.left: dict[str, None] = {}

    def of_strings(
        self, value: Any, pointer: str = "", path: str = "", is_read: bool = False
    ) -> Iterator[str]:
        """For each key and string in turn, its JSON Pointer if it is a description."""
        if isinstance(value, str):
            yield pointer * is_read
        elif isinstance(value, _Object):
            names = tuple(name for name, _ in value)
            read, left = self._choose(names)
            if not self.read:
                self.seen |= dict.fromkeys(names)
            self.left |= dict.fromkeys(left)
            for name, member in value:
                yield ""
                is_chosen = name in read or f"{path}/{name}" in self._paths
                if is_chosen:
                    self.read[name] = None
                # {"alt": {"en": "..."}} is one description in several languages.
                is_own = is_read and (name in ("text", "value") or bool(_TAG.fullmatch(name)))
                yield from self.of_strings(
                    member, f"{pointer}/{name}", f"{path}/{name}", is_chosen or is_own
                )
        elif isinstance(value, list):
            for index, member in enumerate(value):
                yield from self.of_strings(member, f"{pointer}/{index}", path, is_read)
