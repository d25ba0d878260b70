"""Prose and Markdown, and the other shapes that turn up in them."""

import re
from dataclasses import replace

from guard.result import Edit
from guard.revise import Dropped, Revision
from guard.shapes import csv, elements, json, yaml
from guard.shapes.escapes import Decoded
from guard.shapes.gaps import Removal
from guard.shapes.scan import LOOKAHEAD, Scan
from guard.shapes.sentences import look_at_bracket, parts_of, read_gap, read_sentence
from guard.shapes.wraps import rewrapped, unwrapped
from guard.text.source import LINE_END, Reading

_ALT_END = re.compile(r"[\[\]\n]")
_HEAD_END = re.compile(r"[\r\n。！？।॥؟]|[.!?] ")
_MAY_BE_DATA = re.compile(r"""[:=(\t"\r\n]|[,;](?! )|\.\w+[,;]""")
_FENCE_NAME = re.compile(r"[A-Za-z0-9]+(?=\s*[\r\n])|[a-z0-9]+(?=\s|[{\[<])")
_KEY_END = re.compile(r"[:\r\n]")
# Front matter, or a key with another indented under it.
_NESTED_KEY = re.compile(r"(?:---\n|\w[\w -]{0,30}:\n +(?:- )?)\w[\w -]*:")


def read_prose(scan: Scan, detects_shapes: bool = True) -> Reading[None]:
    source = scan.source
    removal: Removal | None = None
    has_text, is_tabular = False, scan.declared in ("csv", "yaml")
    spill = ""  # space that the last sentence read before it found its end
    while True:
        may_hurry = scan.reads_prose and not removal and not spill and not is_tabular
        if may_hurry and scan.editor.pass_plain(source, scan.context):
            scan.advance(source.position)
            has_text = True
            if source.is_spent:
                break
        gap, first = yield from read_gap(scan)
        gap = spill + gap
        start = source.position
        if not first:
            break
        shape = (yield from _shape_here(scan, first, gap)) if detects_shapes else None
        if shape:
            if removal:
                scan.edits += removal.before_text(gap, start)
            removal, spill = None, ""
            scan.has_structure = True
            seen = scan.editor.checked + scan.editor.skipped
            yield from shape
            has_text |= scan.editor.checked + scan.editor.skipped > seen  # not just brackets
            continue
        read = yield from read_sentence(scan, detects_shapes, gap)
        sentence = read.rstrip()
        spill = read[len(sentence) :]
        scan.check_held(start + len(sentence))
        for part in parts_of(scan, gap, start, sentence):
            removal, has_text = _read_part(scan, *part, removal, has_text)
    if removal:
        scan.edits += removal.at_end(gap, source.position, has_text, scan.placeholder)
        if not has_text and scan.placeholder is None:  # later values see what a second pass would
            scan.context.add(scan.editor.language.lexicon.wording.placeholder, scan.editor.language)
    scan.finish()


def _read_part(
    scan: Scan, gap: str, start: int, text: str, removal: Removal | None, has_text: bool
) -> tuple[Removal | None, bool]:
    """Returns the run of dropped sentences that is still open, and whether any text is left."""
    revision: Revision | Dropped = Revision()
    if scan.reads_prose:
        revision = _revise(scan, text)
    else:
        scan.skip(text)
    if isinstance(revision, Dropped):
        removal = removal or Removal(start - len(gap), at_start=not has_text)
        if not removal.add(gap, start, text, revision) or not has_text:
            return removal, has_text
        gap, start, text, revision = "", start + len(text), "", Revision()
    if removal and (has_text or not text or any(map(str.isalpha, text))):
        scan.edits += removal.before_text(gap, start)
    elif removal:
        scan.edits += removal.at_end(gap, start, has_text, scan.placeholder)
    for e in revision.edits:
        scan.edits.append(
            Edit(e.start + start, e.end + start, e.replacement, e.category, e.rule, e.field)
        )
    for k in revision.kept:
        scan.kept.append(replace(k, start=k.start + start, end=k.end + start))
    scan.settle(start + len(text))
    # A rule or a number describes nothing, so alone it does not stand in for dropped text.
    return None, has_text or bool(removal) or any(map(str.isalpha, text))


def _revise(scan: Scan, text: str) -> Revision | Dropped:
    if "\n" not in text and "\r" not in text:
        return scan.editor.revise(text, scan.context)
    line = unwrapped(text)
    revision = scan.editor.revise(line.text, scan.context)
    return revision if isinstance(revision, Dropped) else rewrapped(revision, line, text)


def _shape_here(scan: Scan, first: str, gap: str) -> Reading[Reading[None] | None]:
    """The reader for what begins here, unless it is prose."""
    source = scan.source
    if first in "{[(":
        ahead = yield from look_at_bracket(scan, first)
        is_prose = first == "(" or (ahead[1:2].isalpha() and ahead[1:2] not in "tfn")
        if json.OPENS.match(ahead) or not is_prose:
            return json.read_json(scan)
    elif first == "!" and (yield from source.peek(2)) == "![":
        return _read_image_alt(scan)
    elif first == "`" and (yield from source.peek(3)) == "```":
        return _read_fence(scan)
    elif first == "<" and elements.opens((yield from look_at_bracket(scan, first))):
        return elements.read_elements(scan)
    # Lines need no brackets to nest, so a value's value is not searched for them.
    if scan.depth < 2 and ("\n" in gap or source.position == len(gap)):
        return (yield from _shape_of_line(scan, gap.rpartition("\n")[2]))
    return None


def _shape_of_line(scan: Scan, margin: str) -> Reading[Reading[None] | None]:
    head = yield from scan.source.ahead(_HEAD_END, LOOKAHEAD)
    if not scan.declared and not _MAY_BE_DATA.search(head):
        return None
    if json.CALL.match(head):
        return json.read_json(scan)
    marker = margin.strip("\ufeff \t")
    is_yaml = scan.declared in ("yaml", "yml") or bool(yaml.OPENS.match(head))
    if not is_yaml and head[-1] in "\r\n" and head.rstrip().endswith((":", "---")):
        below = yield from scan.source.ahead(_KEY_END, 40, len(head) + (head[-1] == "\r"))
        is_nested = _NESTED_KEY.match(f"{head.rstrip()}\n{below.removeprefix(margin)}")
        is_yaml = bool(is_nested) and (head[0] != "-" or not scan.source.position)
    if is_yaml and marker in ("", "-"):
        return yaml.read_yaml(scan, len(margin.lstrip("\ufeff")), in_list=bool(marker))
    delimiter = "" if marker or head[0] == "|" else (yield from csv.delimiter_of(scan, head))
    return csv.read_csv(scan, delimiter) if delimiter else None


def _read_fence(scan: Scan) -> Reading[None]:
    """The backticks and language name are not text, and a lone word after them is that name."""
    source = scan.source
    source.take(3)
    name = _FENCE_NAME.match((yield from source.ahead(LINE_END, 12)))
    scan.in_fence = bool(name) or not scan.in_fence
    scan.declared = source.take(name.end()).lower() if name else ""
    scan.settle(source.position)


def _read_image_alt(scan: Scan) -> Reading[None]:
    """Markdown's `![alt](address)`. The text may hold brackets, and be wrapped."""
    source = scan.source
    source.take(2)
    start, parts, depth = source.position, [], 1
    while True:
        text, mark = yield from source.until(_ALT_END)
        parts.append(text)
        depth += (mark == "[") - (mark == "]")
        if not mark or not depth or (mark == "\n" and not text.strip()):
            break
        parts.append(source.take())
    scan.read_value(Decoded("".join(parts)), start, "alt")
    scan.settle(source.position)
