"""JSON and the literals of Python, JavaScript and YAML. Only string values ever change."""

import re
from dataclasses import dataclass

from guard.shapes.escapes import Decoded, quoted_string, yaml_scalar
from guard.shapes.records import Place, Record
from guard.shapes.scan import LOOKAHEAD, Scan
from guard.text.source import LINE_END, NOT_SPACE, Reading, Source

OPENS = re.compile(
    r"""\{\s*["']|\[\s*[{(]\s*["']|[\[(]\s*(?:"[^"\n]*"|'[^\n]*?')\s*[,\]]"""
    r"""|(?:\[\s*)?\{\s*[a-z_]\w*:\s"""
)
CALL = re.compile(r"\[?[A-Za-z_][\w.]*\(\s*(?:[a-z_]\w*=|$)")

_TOKEN = re.compile(r"[^\s\d.+-]")
_WORD_END = re.compile(r"[^\w.$]")
_BARE_END = re.compile(r"[,:\]}\r\n]")
_STRING_STOP = {'"': re.compile(r'["\\]'), "'": re.compile(r"['\\]")}
_LITERAL = re.compile(r"(?i:true|false|null|none|nan|infinity|undefined)\b|[eE][\d+-]")
_NAME = re.compile(r"""[A-Za-z_$][\w.$]*(?=[(=:])|[rubf]{1,2}(?=["'])""")


@dataclass(slots=True)
class _Level:
    """An open bracket."""

    place: Place
    takes_keys: bool
    key: str | None = None
    index: int = 0


def read_json(scan: Scan, within: tuple[Record, Place] | None = None) -> Reading[None]:
    """Read one value. At anything that does not belong, stop and leave the rest to prose.

    `within` is the place in a YAML document, where strings need no quotes.
    """
    source = scan.source
    record = within[0] if within else Record(scan)
    root = within[1] if within else record.root
    levels: list[_Level] = []
    allows_bare = bool(within)

    def place() -> Place:
        if not levels:
            return root
        level = levels[-1]
        return record.under(level.place, level.index if level.key is None else level.key)

    while True:
        _, mark = yield from source.until(NOT_SPACE if allows_bare else _TOKEN)
        scan.settle(source.position)
        if not mark:
            return
        value: Decoded | None = None
        if mark in "\"'":
            start, raw, quote = yield from read_string(source, is_yaml=bool(within))
            value = yaml_scalar(raw, quote) if within else quoted_string(raw, quote)
        elif mark in "{[(":
            levels.append(_Level(place(), source.take() == "{"))
        elif mark in "}]):=," and levels:
            source.take()
            if mark == ",":
                levels[-1].key, levels[-1].index = None, levels[-1].index + 1
            elif mark not in ":=":
                levels.pop()
        elif mark in "#/" and (yield from source.peek(2)) in ("# ", "//"):
            yield from read_comment(scan, record)
        elif literal := _LITERAL.match(word := (yield from source.ahead(_WORD_END, LOOKAHEAD))):
            source.take(literal.end())
        elif (name := _NAME.match(word)) and not within and (word[-1] != ":" or _wants_key(levels)):
            source.take(name.end())
            if levels and word[-1] in ":=":
                levels[-1].key, allows_bare = name[0], allows_bare or word[-1] == ":"
            if not levels and word[-1] == "(":
                continue
        elif allows_bare:
            start, raw = source.position, (yield from _bare_string(source))
            value = yaml_scalar(raw.rstrip(), in_brackets=True)
        else:
            return
        scan.check_held(source.position)
        if value and (yield from _is_key(source, levels)):
            levels[-1].key = value.text
        elif value:
            yield from record.read(place(), value, start)
        scan.settle(source.position)
        if not levels:
            return


def _wants_key(levels: list[_Level]) -> bool:
    return bool(levels) and levels[-1].takes_keys and levels[-1].key is None


def _is_key(source: Source, levels: list[_Level]) -> Reading[bool]:
    """Not in a Python set, which has braces too."""
    return _wants_key(levels) and (yield from source.ahead(NOT_SPACE, LOOKAHEAD))[-1:] not in ",}"


def _bare_string(source: Source) -> Reading[str]:
    parts = []
    while True:
        text, mark = yield from source.until(_BARE_END)
        parts.append(text)
        if mark != ":" or not (yield from source.peek(2))[1:].strip():
            return "".join(parts)
        parts.append(source.take())


def read_comment(scan: Scan, record: Record) -> Reading[None]:
    """A comment is read too, since it may be a Markdown heading or the model's aside."""
    source = scan.source
    source.take(2 if (yield from source.peek(2)) == "//" else 1)
    start = source.position
    text, _ = yield from source.until(LINE_END)
    yield from record.read(record.root, Decoded(text), start)


def read_string(source: Source, is_yaml: bool = False) -> Reading[tuple[int, str, str]]:
    """Consume a quoted string, or what there is of it. Returns its start, body and quote."""
    quote = source.take()
    if not is_yaml and (yield from source.peek(2)) == quote * 2:
        quote += source.take(2)
    start, parts = source.position, []
    while True:
        text, mark = yield from source.until(_STRING_STOP[quote[0]])
        parts.append(text)
        ahead = yield from source.peek(1 if mark == quote == '"' else max(2, len(quote)))
        if is_yaml and quote == "'":
            kept = 2 if ahead == "''" else mark == "\\"
        else:
            kept = 2 if mark == "\\" else bool(mark) and not ahead.startswith(quote)
        kept = kept or (quote == "'" and ahead[1:].isalpha())  # an apostrophe that was not escaped
        if not kept:
            source.take(len(quote))
            return start, "".join(parts), quote
        parts.append(source.take(kept))
