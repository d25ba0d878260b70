"""The headings, paragraphs, lists and tables of a page, from its source or a model's reply."""

import itertools
import re
from collections.abc import Iterator
from typing import Literal

from markdown_it import MarkdownIt
from pydantic import BaseModel
from selectolax.lexbor import LexborHTMLParser, LexborNode

from service.audit.calls import Reply
from service.providers.describers.prompt import first_object, without_thinking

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
