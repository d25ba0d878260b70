"""A page's headings, paragraphs, lists and tables, and how a transcription's differ from them."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

import regex
from markdown_it import MarkdownIt
from pydantic import BaseModel
from selectolax.lexbor import LexborHTMLParser, LexborNode

from service.audit.calls import Reply
from service.providers.describers.answers import first_object, without_thinking

_FENCED = re.compile(r"^```[^\n]*\n(.*?)(?:^```|\Z)", re.DOTALL | re.MULTILINE)
_BLOCK_TAG = re.compile(r"<(?:h[1-6]|p|[ou]l|div|body)[\s>]", re.IGNORECASE)
_MARKDOWN_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = ", ".join((*_HEADINGS, "p", "ol", "ul", "table", "div"))


class Block(BaseModel):
    kind: Literal["heading", "text", "ol", "ul", "table"]
    rows: list[list[str]]
    """A table's cells. A list has one text in each row, and the other kinds one row."""
    level: int = 0

    @property
    def shape(self) -> str:
        if self.kind == "table":
            return f"table {len(self.rows)}×{max(map(len, self.rows))}"
        if self.kind in ("ol", "ul"):
            return f"{self.kind} of {len(self.rows)}"
        return f"h{self.level}" if self.level else "text"


def outline_of(html: str) -> list[Block]:
    """Tags that are left open are closed as a browser would close them."""
    page = LexborHTMLParser(html)
    page.strip_tags(["title", "style", "script", "template"])
    try:
        return list(_blocks(page.body)) if page.body else []
    except RecursionError:  # a model that repeats an opening tag until it is cut off
        return []


def read_outline(reply: Reply) -> list[Block]:
    """HTML or Markdown: bare, fenced, or the longest string of a JSON object."""
    text = without_thinking(reply.text)
    text = max(_FENCED.findall(text), key=len, default=text).strip()
    if text.startswith("{"):
        values = (first_object(text) or {}).values()
        text = max((value for value in values if isinstance(value, str)), key=len, default="")
    if _MARKDOWN_HEADING.search(text) or not _BLOCK_TAG.search(text):
        text = MarkdownIt().enable("table").render(text)
    return outline_of(text)


def _blocks(parent: LexborNode) -> Iterator[Block]:
    for is_block, nodes in itertools.groupby(parent.iter(include_text=True), _holds_a_block):
        if is_block:
            yield from itertools.chain.from_iterable(map(_block, nodes))
        elif text := _text(*nodes):
            yield Block(kind="text", rows=[[text]])


def _holds_a_block(node: LexborNode) -> bool:
    return node.is_element_node and node.css_first(_BLOCKS) is not None


def _block(node: LexborNode) -> Iterator[Block]:
    if node.tag in _HEADINGS:
        yield Block(kind="heading", rows=[[_text(node)]], level=_HEADINGS.index(node.tag) + 1)
    elif node.tag in ("ol", "ul") and (items := node.css("li")):
        yield Block(kind="ol" if node.tag == "ol" else "ul", rows=[[_text(li)] for li in items])
    elif node.tag == "table" and node.css_first("th, td"):
        if caption := node.css_first("caption"):
            yield from _blocks(caption)
        rows = ([_text(cell) for cell in tr.css("th, td")] for tr in node.css("tr"))
        yield Block(kind="table", rows=[row for row in rows if row])
    else:
        yield from _blocks(node)


def _text(*nodes: LexborNode) -> str:
    return " ".join("".join(node.text() for node in nodes if not node.is_comment_node).split())


Outline = Sequence[Block]
ABSOLUTE = "absolute_levels"

_OPENING = 20


def check(source: Outline, found: Outline) -> dict[str, bool]:
    """Those checks that apply: a page with no table has no `table`."""
    return {
        name: passes(_only(source, kinds), _only(found, kinds))
        for name, (kinds, passes) in _CHECKS.items()
        if _only(source, kinds)
    }


def _only(outline: Outline, kinds: Sequence[str]) -> list[Block]:
    return [block for block in outline if block.kind in kinds]


def _same_content(source: Outline, found: Outline) -> bool:
    def layout(outline: Outline) -> list[tuple[str, list[int]]]:
        return [(block.kind, [len(row) for row in block.rows]) for block in outline]

    def texts(outline: Outline) -> list[str]:
        return [_letters(text) for block in outline for row in block.rows for text in row]

    return layout(source) == layout(found) and all(map(_alike, texts(source), texts(found)))


def _same_steps(source: Outline, found: Outline) -> bool:
    shifts = {theirs.level - ours.level for ours, theirs in zip(source, found, strict=False)}
    return _same_content(source, found) and len(shifts) == 1


def _same_levels(source: Outline, found: Outline) -> bool:
    return _same_steps(source, found) and source[0].level == found[0].level


def _same_order(source: Outline, found: Outline) -> bool:
    """Every heading, paragraph, item and row comes after the last, however it is marked up."""
    page = _letters("".join(text for block in found for row in block.rows for text in row))
    at = 0
    for row in (row for block in source for row in block.rows):
        opening = max(map(_letters, row), key=len)[:_OPENING]
        # Letters and digits need no escaping.
        match = regex.search(f"(?e)(?:{opening}){{e<={_most_misread(opening)}}}", page, pos=at)
        if not match:
            return False
        at = match.end()
    return True


def _alike(ours: str, theirs: str) -> bool:
    runs = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return max(len(ours), len(theirs)) - sum(run.size for run in runs) <= _most_misread(ours)


def _most_misread(text: str) -> int:
    """A quarter, but at least one, or Chinese words of two characters would be held to more."""
    return max(len(text) // 4, int(len(text) > 1))


def _letters(text: str) -> str:
    """Without case, accents, vowel marks or punctuation, and with every script's digits as 0–9."""
    plain = unicodedata.normalize("NFKD", text).casefold()
    return "".join(str(unicodedata.decimal(c, c)) for c in plain if c.isalnum())


_CHECKS: dict[str, tuple[Sequence[str], Callable[[Outline, Outline], bool]]] = {
    "relative_levels": (["heading"], _same_steps),
    ABSOLUTE: (["heading"], _same_levels),
    "lists": (["ol", "ul"], _same_content),
    "tables": (["table"], _same_content),
    "reading_order": (["heading", "text", "ol", "ul", "table"], _same_order),
}
