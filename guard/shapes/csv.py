"""Rows of cells parted by commas, semicolons or tabs. Every row keeps its columns."""

import re
from itertools import count, zip_longest
from math import inf
from typing import NamedTuple

from guard.find.fields import NAMES_LABEL
from guard.rules import classes as c
from guard.shapes.escapes import csv_cell
from guard.shapes.records import ADDRESS, Record
from guard.shapes.scan import FURTHEST_LOOK, LOOKAHEAD, Scan
from guard.text.markup import STOPS
from guard.text.source import LINE_END, Reading, Source

_DELIMITER = re.compile(r"[,;\t]")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_NAME = re.compile(r'\s*"?(?:[\w#][\w#/()%-]*(?: [\w#/()%-]+){0,2})?"?\s*')
_FIGURE = re.compile(r"\s*[-+$€£]?\d[\d.]*%?\s*")
_OF_GUESSES = re.compile(r"(?i)confidence|probab|score|^age$|^alt|descri|caption")
_QUOTE = re.compile('"')
_CELL_END = {delimiter: re.compile(rf"[{delimiter}\r\n]") for delimiter in ",;\t|"}
_LOWEST_HEADER = 5
_LONGEST_OPENING = 12
# The rest of a longer row is read as the next. A million cells would stall the collector.
_MOST_CELLS = 10_000
_LONGEST_ROW = FURTHEST_LOOK // 2 - 2


class Cell(NamedTuple):
    start: int
    raw: str
    is_quoted: bool


def delimiter_of(scan: Scan, head: str) -> Reading[str]:
    """That of the row which starts here with `head`, or nothing if this is prose."""
    is_declared = scan.declared in ("csv", "tsv")
    if not (is_declared or _may_be_row(head)):
        return ""
    line = (yield from scan.source.ahead(LINE_END, _LONGEST_ROW)).rstrip("\r\n")
    bare = _QUOTED.sub('""', line)
    delimiter = max(
        "\t,;", key=lambda mark: (bare.count(mark) - bare.count(f"{mark} "), mark in bare)
    )
    cells, names = bare.split(delimiter), line.split(delimiter)
    if len(cells) < 2:
        return ""
    # Prose sets a space after a comma, except within "1,000 people".
    is_tight = bool(cells[1][:1].strip() or (len(cells) > 2 and not cells[1]))
    is_number = cells[0][-1:].isdigit() and re.match(r"\d+ ", cells[1])
    has_data = any(
        cell == '""' or _FIGURE.fullmatch(cell) or ADDRESS.fullmatch(cell) for cell in cells
    )
    if is_declared or ADDRESS.fullmatch(cells[0]) or (is_tight and has_data and not is_number):
        return delimiter
    has_phrases = len(line.split()) > len(names) * 2 - (len(names) == 2)
    if line[-1] in STOPS or not (is_tight or (not has_phrases and _names_fields(scan, names))):
        return ""
    if is_tight and (
        len(cells) == len(scan.headings) or (len(cells) > 2 and _names_fields(scan, names))
    ):
        return delimiter
    below = _QUOTED.sub("", (yield from _following(scan.source, len(line)))).count(delimiter) + 1
    is_header = is_tight and all(map(_NAME.fullmatch, names))
    return delimiter if below == len(cells) or (is_header and below > 1) else ""


def _may_be_row(head: str) -> bool:
    """Asked first, so that prose need not be held until its line ends."""
    first = _DELIMITER.search(head)
    if not first or head[0] == '"':
        return head[0] == '"'
    opening, rest = head[: first.start()], head[first.end() :].removeprefix('"')
    if rest[:1].strip():
        return opening.count(" ") < _LONGEST_OPENING
    return bool(ADDRESS.fullmatch(opening) or (head[-1] in "\r\n" and _NAME.fullmatch(opening)))


def _following(source: Source, skip: int = 0) -> Reading[str]:
    """The line after the line break that is `skip` characters ahead."""
    is_double = (yield from source.peek(skip + 2))[skip:] == "\r\n"
    return (yield from source.ahead(LINE_END, _LONGEST_ROW, skip + 1 + is_double))


def _names_fields(scan: Scan, cells: list[str]) -> bool:
    """Whether these are headings, of which we know at least one."""
    record = Record(scan)
    places = (record.under(record.root, cell.strip().strip('"')) for cell in cells[:LOOKAHEAD])
    return _are_names(scan, cells) and any(
        place.is_address
        or place.is_transcription
        or place.is_description
        or place.classes & (NAMES_LABEL | c.TAGS)
        for place in places
    )


def _are_names(scan: Scan, cells: list[str]) -> bool:
    """Headings are not filtered, so "dark skin" is none."""
    if not all(_NAME.fullmatch(cell) and not _FIGURE.fullmatch(cell) for cell in cells):
        return False
    return not scan.editor.language.tokenizer.read(", ".join(cells)).union & c.LABEL


def read_csv(scan: Scan, delimiter: str) -> Reading[None]:
    source, record = scan.source, Record(scan)
    names: list[str] = []
    first, is_settled = 0, False
    for number in count():
        cells = yield from read_row(source, delimiter, _MOST_CELLS)
        if not number and len(cells) == len(scan.headings):
            names = scan.headings  # the table goes on after an empty line
        scan.check_held(source.position)
        below = yield from _following(source)
        goes_on = delimiter in below and not below.lstrip().startswith("```")
        texts = [cell.raw.strip() for cell in cells]
        # A title may stand above the headings, and an empty line below them.
        is_known = number < _LOWEST_HEADER and not is_settled and _names_fields(scan, texts)
        is_first = not number and not names and goes_on
        if is_known or (is_first and _is_header(scan, cells, below.split(delimiter))):
            names, first, is_settled = texts, number + 1, is_known
            scan.headings = names if is_known else []
        elif (goes_on or number > 1) and _gives_figures(scan, names, cells):
            scan.skip(cells[0].raw)
        else:
            row = record.under(record.root, number - first)
            cells = cells if len(cells) == len(names) else _rejoined(cells, delimiter)
            words = ", ".join(cell.raw for cell in cells if " " not in cell.raw.strip())[:LOOKAHEAD]
            for at, (start, raw, is_quoted) in enumerate(cells):
                if not _FIGURE.fullmatch(raw):
                    place = record.under(row, names[at] if at < len(names) else at)
                    is_tag = not names and len(raw.split()) == 1
                    value = csv_cell(raw, delimiter, is_quoted)
                    yield from record.read(place, value, start, words * is_tag)
        scan.settle(source.position)
        if not goes_on:
            return
        source.take(2 if (yield from source.peek(2)) == "\r\n" else 1)


def _is_header(scan: Scan, cells: list[Cell], below: list[str]) -> bool:
    """A heading over figures only names them, even if it is "Asian" or a year."""
    pairs = zip_longest([cell.raw for cell in cells], below[: len(cells)], fillvalue="")
    others = [
        name for name, under in pairs if not (_FIGURE.fullmatch(under) and _NAME.fullmatch(name))
    ]
    return _are_names(scan, others)


def _gives_figures(scan: Scan, names: list[str], cells: list[Cell]) -> bool:
    """Whether the row holds a chart's figures for one group, and so lists no person."""
    if not names or not _NAME.fullmatch(cells[0].raw) or any(map(_OF_GUESSES.search, names)):
        return False
    if len(cells) < 2 or not all(_FIGURE.fullmatch(cell.raw) for cell in cells[1:]):
        return False
    return not any(scan.editor.field_classes(name) & (c.PERSON | c.FEATURE) for name in names[1:])


def _rejoined(cells: list[Cell], delimiter: str) -> list[Cell]:
    """Where a description was left unquoted, its own commas are those before a space."""
    if len(cells) < 2 or (cells[1].raw.startswith(" ") and not ADDRESS.fullmatch(cells[0].raw)):
        return cells
    groups = [[cells[0]], [cells[1]]]
    for cell in cells[2:]:
        if cell.raw.startswith(" ") and not cell.is_quoted and not groups[-1][0].is_quoted:
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [group[0]._replace(raw=delimiter.join(each.raw for each in group)) for group in groups]


def read_row(source: Source, delimiter: str, most: float = inf) -> Reading[list[Cell]]:
    cells: list[Cell] = []
    while True:
        opening = yield from source.peek(2)
        if opening.lstrip(" ").startswith('"'):
            source.take(opening.index('"') + 1)
            cells.append(Cell(source.position, (yield from _quoted_cell(source)), True))
            if (yield from source.peek()) not in delimiter + "\r\n":
                continue  # whatever strayed after the quote is read as a cell too
        else:
            start = source.position
            raw, _ = yield from source.until(_CELL_END[delimiter])
            cells.append(Cell(start, raw, False))
        if (yield from source.peek()) != delimiter or len(cells) >= most:
            return cells
        source.take()


def _quoted_cell(source: Source) -> Reading[str]:
    parts = []
    while True:
        parts.append((yield from source.until(_QUOTE))[0])
        if (yield from source.peek(2)) != '""':
            source.take()
            return "".join(parts)
        parts.append(source.take(2))
