"""YAML, read line by line so that cut-off and careless documents work too."""

import re
from dataclasses import dataclass

from guard.rules import classes as c
from guard.shapes.escapes import yaml_block, yaml_scalar
from guard.shapes.json import read_comment, read_json, read_string
from guard.shapes.records import Place, Record
from guard.shapes.scan import LOOKAHEAD, Scan
from guard.shapes.wraps import is_wrapped
from guard.text.source import LINE_END, NOT_SPACE, Reading

# With a capital, or with a second field on its line, "Race: White" is a line of prose.
OPENS = re.compile(
    r"""(?:[a-z_][\w-]*|"[a-z_][\w-]*"):(?:\s*$|[ \t]+(?:["'{\[]|(?!.*:\s)))"""
    r"""|[a-z_]\w* ?= ?["']""",
    re.ASCII,
)

_KEY = re.compile(
    r"""(?:"([^"\n]{1,80})"|'([^'\n]{1,80})'|(\w[\w./()-]*(?: [\w./()-]+){0,3}|<<)) ?:(?=\s|$)"""
    r"""|([a-z_]\w*) ?= ?(?=["'\[{])"""
)
_ITEM = re.compile(r"-(?=\s|$)")
_MARKER = re.compile(r"(?:---|\.\.\.)(?=\s|$)|[&!][\w!:/.-]+(?=\s|$)|\*[\w-]+(?=\s*$)")
_BLOCK = re.compile(r"[|>][-+\d]{0,2}(?=\s*$|\s+#)")
_PLAIN_END = re.compile(r"[\r\n#]")
_NOT_BLANK = re.compile(r"[^ \t]")
_TYPED = re.compile(r"(?i:true|false|null|yes|no|~|[-+]?[\d._:]+)")


@dataclass(slots=True)
class _Node:
    """A key or a list item, and the column at which it stands."""

    column: int
    place: Place
    index: int | None = None


def read_yaml(scan: Scan, column: int, in_list: bool) -> Reading[None]:
    """Read from a key that stands at `column`, for as long as the lines are YAML."""
    source, record = scan.source, Record(scan)
    nodes = [_Node(-1, record.root)]
    if in_list:
        nodes.append(_Node(column - 2, record.under(record.root, 0), 0))
    while True:
        is_open = yield from _read_line(scan, record, nodes, column)
        scan.settle(source.position)
        gap, line = yield from _next_line(scan)
        column = len(gap.rpartition("\n")[2])
        is_value = is_open and column > nodes[-1].column
        belongs = _key(scan, line) or _ITEM.match(line) or line.startswith(("#", "---"))
        if not line or line.startswith("```") or not (is_value or belongs):
            return
        source.take(len(gap))


def _next_line(scan: Scan) -> Reading[tuple[str, str]]:
    """The space ahead and the line after it. Consumes neither."""
    gap = (yield from scan.source.ahead(NOT_SPACE, LOOKAHEAD))[:-1]
    line = yield from scan.source.ahead(LINE_END, LOOKAHEAD, len(gap))
    return gap, line.strip()


def _key(scan: Scan, line: str) -> re.Match[str] | None:
    """Keys are not filtered, so "Asian woman: reading" has none."""
    key = _KEY.match(line)
    if (
        key
        and " " in (key[3] or "")
        and scan.editor.language.tokenizer.read(key[3]).union & c.LABEL
    ):
        return None
    return key


def _read_line(scan: Scan, record: Record, nodes: list[_Node], column: int) -> Reading[bool]:
    """True if the line leaves its last key or item without a value."""
    source = scan.source
    origin, has_key, is_open = source.position - column, False, True
    while True:
        yield from source.until(_NOT_BLANK)
        column = source.position - origin
        line = (yield from source.ahead(LINE_END, LOOKAHEAD)).rstrip("\r\n")
        if not line:
            return is_open
        if line[0] == "#" and (line[1:2] in " #" or not has_key):
            yield from read_comment(scan, record)
        elif marker := _MARKER.match(line):
            source.take(marker.end())
        elif not has_key and is_open and _ITEM.match(line):
            source.take()
            _open(record, nodes, column, None)
        elif not has_key and is_open and (key := _key(scan, line)):
            source.take(key.end())
            _open(record, nodes, column, key[key.lastindex or 0])
            has_key = True
        else:
            yield from _read_value(scan, record, nodes[-1], line)
            is_open = False


def _open(record: Record, nodes: list[_Node], column: int, key: str | None) -> None:
    """A list may stand at the same column as the key that it belongs to."""
    index = 0
    while nodes[-1].column > column or (
        nodes[-1].column == column and (key is not None or nodes[-1].index is not None)
    ):
        left = nodes.pop()
        index = left.index + 1 if left.index is not None and left.column == column else 0
    place = record.under(nodes[-1].place, index if key is None else key)
    nodes.append(_Node(column, place, index if key is None else None))


def _read_value(scan: Scan, record: Record, node: _Node, line: str) -> Reading[None]:
    source, start = scan.source, scan.source.position
    if line[0] in "[{" and "](" not in line:
        yield from read_json(scan, (record, node.place))
        return
    if line[0] in "\"'" and not _is_quotation(line):
        start, raw, quote = yield from read_string(source, is_yaml=not line.startswith('"""'))
        value = yaml_scalar(raw, quote)
    elif _BLOCK.match(line):
        value = yaml_block((yield from _scalar_lines(scan, node.column, is_block=True)))
    else:
        value = yaml_scalar((yield from _scalar_lines(scan, node.column, is_block=False)).rstrip())
        if _TYPED.fullmatch(value.text):
            return
    yield from record.read(node.place, value, start)


def _is_quotation(line: str) -> bool:
    """Whether words follow the closing quote, as they would in prose."""
    return bool(re.match(r'"(?:[^"\\]|\\.)*" \w', line))


def _scalar_lines(scan: Scan, column: int, is_block: bool) -> Reading[str]:
    """Consume the rest of the line, and the lines that go on with it."""
    source, parts = scan.source, []
    while True:
        text, mark = yield from source.until(LINE_END if is_block else _PLAIN_END)
        parts.append(text)
        if mark == "#":
            if text[-1:].isspace() and (yield from source.peek(2)) == "# ":
                return "".join(parts)
            parts.append(source.take())
            continue
        gap, line = yield from _next_line(scan)
        is_deeper = len(gap.rpartition("\n")[2]) > column
        if is_block:
            goes_on = is_deeper
        else:
            goes_on = not (line.startswith(("# ", "```")) or _KEY.match(line)) and (
                is_deeper or (text[-1:] not in ".!?" and (yield from is_wrapped(scan, text, False)))
            )
        if not line or not goes_on:
            return "".join(parts)
        parts.append(source.take(len(gap)))
