"""Markdown: its images, the HTML in it, and alt text in its front matter. Never its code."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate
from typing import Any, BinaryIO

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.rules_inline import StateInline, html_inline
from markdown_it.token import Token

from guard.editor import Editor
from guard.shapes.escapes import Decoded, html_text
from service.documents.document import Description, Document, Part
from service.documents.pages import decoded, read_whole
from service.documents.reading import Criteria, check_value, page_descriptions, yaml_descriptions
from service.documents.tables import is_alt_name

_LINES = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(
    r"\ufeff?---[ \t]*\r?\n(?=[\w#\"']).*?\n(?:---|\.\.\.)[ \t]*\r?$", re.S | re.M
)
# Looser than CommonMark, since a site's generator first fills in `{{ site.url }}`.
_TARGET = re.compile(
    r"""\((?:[^()]|\([^()]*\))*?(?:\s(?P<quote>["'])(?P<title>(?:\\.|[^\\])*?)(?P=quote)\s*)?\)"""
    r"|\[(?P<label>[^\[\]]*)\]"
)
_ALT_ATTRIBUTE = re.compile(r'\{[^{}]*?\b(?:fig-)?alt="((?:\\.|[^"\\])*)"')
_DEFINED_TITLE = re.compile(r"""\]:\s*\S+\s+["'(](.*)["')]\s*\Z""", re.S)
_RAW_BLOCK = re.compile(r"\s*<(?:pre|script|style|textarea|!--)", re.I)
_LONGEST_TARGET = 4_000
_DATA_URI = re.compile(r"\(\s*<?data:[^\s)]*+")

Span = tuple[int, int]


def read_markdown(file: BinaryIO, criteria: Criteria, has_indented_code: bool = True) -> Document:
    text, encode = decoded(read_whole(file), criteria.encoding)
    editor = criteria.editor()
    front = _FRONT_MATTER.match(text)
    found = yaml_descriptions(front[0], editor, is_alt_name) if front else []
    if "![" in text or "<" in text:
        body = front.end() if front else int(text.startswith("\ufeff"))
        found += _Body(text, body, editor, _parser(has_indented_code)).descriptions()
    return Document.of_one(Part(text, found, encode))


def read_mdx(file: BinaryIO, criteria: Criteria) -> Document:
    return read_markdown(file, criteria, has_indented_code=False)


@cache
def _parser(has_indented_code: bool) -> MarkdownIt:
    """markdown-it keeps no offsets within a line, so two rules of ours note them."""

    def image(state: StateInline, silent: bool) -> bool:
        if not silent and state.src is state.env["text"] and state.src.startswith("![", state.pos):
            end = state.md.helpers.parseLinkLabel(state, state.pos + 1, False)
            if end > 0:
                state.env["alts"].append((state.pos + 2, end))
        return False

    def tag(state: StateInline, silent: bool) -> bool:
        start, is_tag = state.pos, html_inline(state, silent)
        if is_tag and not silent and state.src is state.env["text"]:
            state.env["tags"].append((start, state.pos))
        return is_tag

    parser = MarkdownIt("commonmark", {"maxNesting": 100})
    parser.disable(["inline", "text_join", *["code"] * (not has_indented_code)])
    parser.inline.ruler.before("image", "image_offsets", image)
    parser.inline.ruler.at("html_inline", tag)
    return parser


class _Body:
    def __init__(self, text: str, start: int, editor: Editor, parser: MarkdownIt) -> None:
        self._text, self._start, self._editor, self._parser = text, start, editor, parser
        self._lines = list(accumulate(map(len, _LINES.findall(text, start)), initial=start))
        self._env: dict[str, Any] = {"references": {}}
        self._found: dict[int, Description] = {}

    def descriptions(self) -> list[Description]:
        html: list[Span] = []
        for block in self._parser.parse(self._text[self._start :], self._env):
            if block.type not in ("inline", "html_block") or not block.map:
                continue
            low, high = (self._lines[line] for line in block.map)
            content = block.content
            if block.type == "html_block":
                html.append((low, high))
                if "![" not in content or _RAW_BLOCK.match(content):
                    continue
            elif "![" not in content and "<" not in content:
                if html:  # it may be the text of a <figcaption> that is still open
                    html += self._without_tags(low, high)
                continue
            env: dict[str, Any] = self._env | {"text": content, "alts": [], "tags": []}
            self._parser.inline.parse(content, self._parser, env, [])
            offset = self._offsets(block)
            for start, end in env["alts"]:
                self._read_image(offset(start), offset(end), high)
            if block.type == "inline":
                for start, end in env["tags"]:
                    html += self._without_tags(low, offset(start))
                    html.append((offset(start), low := offset(end - 1) + 1))
                html += self._without_tags(low, high)
        found = sorted(self._found.values(), key=lambda each: each.start)
        if html:
            starts = [each.start for each in found]
            for each in page_descriptions(self._only(html), self._editor):
                # A caption around an image has been read with that image.
                if bisect_right(starts, each.start - 1) == bisect_right(starts, each.end):
                    found.append(each)
        return found

    def _without_tags(self, start: int, end: int) -> Iterator[Span]:
        """Text in which a "<" opens no tag, since it is code or escaped."""
        while (at := self._text.find("<", start, end)) >= 0:
            yield start, at
            start = at + 1
        yield start, end

    def _only(self, spans: list[Span]) -> str:
        """The text with all else blanked, so that offsets hold."""
        parts: list[str] = []
        at = 0
        for start, end in spans:
            parts += (" " * (start - at), self._text[start:end])
            at = end
        return "".join(parts)

    def _offsets(self, block: Token) -> Callable[[int], int]:
        """A block's lines are those of the file, less their margins."""
        assert block.map is not None
        starts, shifts, at = [], [], 0
        for number, line in enumerate(block.content.removesuffix("\n").split("\n"), block.map[0]):
            source = self._text.rfind(line.strip(), self._lines[number], self._lines[number + 1])
            starts.append(at)
            shifts.append(source - at - (len(line) - len(line.lstrip())))
            at += len(line) + 1
        return lambda offset: offset + shifts[bisect_right(starts, offset) - 1]

    def _read_image(self, start: int, end: int, limit: int) -> None:
        text, alt = self._text, self._text[start:end]
        payload = _DATA_URI.match(text, end + 1)
        skipped = payload.end() - end - 2 if payload else 0
        after = text[end + 1 : end + 2] + text[end + 2 + skipped : limit][:_LONGEST_TARGET]
        target = _TARGET.match(after)
        label = (target and target["label"]) or alt
        is_inline = after.startswith("(")
        reference = None if is_inline else self._env["references"].get(normalizeReference(label))
        if not (is_inline or reference or target):
            return
        self._read(start, end, "alt")
        if reference and label is alt and (mend := self._found.get(start)) and mend.edits:
            # The text is also the name of the reference, which must go on matching.
            rest = end + (3 if target else 1)
            keep = replace(mend.edits[-1], start=end, end=rest, replacement=f"][{alt}]")
            self._found[start] = replace(mend, edits=(*mend.edits, keep))
        base = end + 1 + skipped
        if target and (attribute := _ALT_ATTRIBUTE.match(after, target.end())):
            self._read(base + attribute.start(1), base + attribute.end(1), "alt")
        if self._editor.profile.filters != "everything":
            return
        if target and target["title"]:
            self._read(base + target.start("title"), base + target.end("title"), "title")
        elif reference and reference["title"]:
            low, high = (self._lines[line] for line in reference["map"])
            if title := _DEFINED_TITLE.search(text, low, high):
                self._read(*title.span(1), "title")

    def _read(self, start: int, end: int, place: str) -> None:
        raw = self._text[start:end]
        if raw.strip() and start not in self._found:
            value = replace(html_text(raw), encode=_with_entities) if "&" in raw else Decoded(raw)
            self._found[start] = check_value(self._editor, value, start, place)


def _with_entities(text: str) -> str:
    return text.replace("﹤", "&lt;").replace("﹥", "&gt;")
