"""Named columns from a CSV file, as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from guard.files import read_text
from service.config.errors import InputError
from service.config.groups import snake_case

_MOST_TITLE_ROWS = 20
_PADDING_AFTER_QUOTE = re.compile(r'" +(?=[\t\n]|\Z)')


@dataclass(frozen=True)
class Sheet:
    headings: dict[str, str]
    """For each column that was found, the name that it goes by in the file."""
    rows: list[tuple[str, dict[str, str]]]
    """Each row's file and line, and its cells by column."""
    others: list[tuple[str, list[str]]]
    """Each column that was not asked for: its heading as written, and the cells that are filled."""


def read_sheet(
    path: Path, columns: Mapping[str, Sequence[str]], optional: Sequence[str] = ()
) -> Sheet:
    """`columns` gives the headings that each may have, in snake case, the preferred one first."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save the sheet as CSV")
    text = _PADDING_AFTER_QUOTE.sub('"', read_text(path, InputError))
    delimiter, start, written = _header(path, text, columns, optional)
    header = list(map(snake_case, written))
    others: dict[int, list[str]] = {}
    headings = _headings(header, columns)
    if twice := [name for name in headings.values() if header.count(name) > 1]:
        raise InputError(f"{path}:{start}: two columns are named {twice[0]!r}")
    rows = []
    for line, row in _rows(path, text, delimiter, after=start):
        is_comment = row[0].startswith(("#", "```")) and (
            len(row) != len(header) or not any(row[1:])
        )
        if is_comment or list(map(snake_case, row)) == header:
            continue
        if any(row[len(header) :]):
            raise InputError(
                f"{path}:{line}: more cells than columns; put quotes around a cell "
                f"that holds {delimiter!r}"
            )
        for at, (heading, cell) in enumerate(zip(header, row, strict=False)):
            if cell and heading not in headings.values():
                others.setdefault(at, []).append(cell)
        cells = dict(zip(header, row, strict=False))
        rows.append((f"{path}:{line}", {key: cells.get(at, "") for key, at in headings.items()}))
    if not rows:
        raise InputError(f"{path}: there are no rows under its header")
    named = [(written[at].strip() or f"column {at + 1}", others[at]) for at in sorted(others)]
    return Sheet(headings, rows, named)


def _header(
    path: Path, text: str, columns: Mapping[str, Sequence[str]], optional: Sequence[str]
) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the first row that names every required column."""
    required = [key for key in columns if key not in optional]
    missing = required
    for number, line in enumerate(islice(io.StringIO(text), _MOST_TITLE_ROWS), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True))
            header = list(map(snake_case, cells))
            # A title above the table may be a column's name.
            is_row = sum(map(bool, header)) > 1 or len(columns) == 1
            found = _headings(header, columns) if is_row else {}
            missing = min(missing, [key for key in required if key not in found], key=len)
            if not missing:
                return delimiter, number, cells
    wanted = " or ".join(map(repr, columns[missing[0]]))
    raise InputError(f"{path}: found no header row with a column named {wanted}")


def _headings(header: list[str], columns: Mapping[str, Sequence[str]]) -> dict[str, str]:
    found = {key: [name for name in names if name in header] for key, names in columns.items()}
    in_file_order = sorted((header.index(names[0]), key) for key, names in found.items() if names)
    return {key: header[at] for at, key in in_file_order}


def _rows(path: Path, text: str, delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    # Strict, since a quote that is left open would swallow the rows below it.
    lines = islice(io.StringIO(text), after, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = after + 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: check the quotes in this row: {error}") from None
