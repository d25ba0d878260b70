"""HTML and XML. All values of XML are read, but of HTML only what describes an image."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from guard.find.context import Context
from guard.find.fields import NAMES_LABEL
from guard.shapes.escapes import Decoded, cdata, html_text
from guard.shapes.records import Place, Record
from guard.shapes.scan import LOOKAHEAD, Scan, Targets
from guard.text.source import NOT_SPACE, TAG_END, Reading, Source


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BLOCKS = _names(
    "html head body main header footer nav section article aside div p h1 h2 h3 h4 h5 h6 ul ol dl"
    " li dt dd table thead tbody tr td th form fieldset blockquote pre figure svg script style"
)
_INLINE = _names(
    "a abbr b big br cite code del em font i ins kbd mark q s small span strike strong sub sup u"
    " var wbr"
)
_IMAGES = _names("img area svg picture canvas figure video")
_EMPTY = _names("area base br col embed hr img input link meta source track wbr")
_HTML = _BLOCKS | _INLINE | _IMAGES | _EMPTY | _names("figcaption button select textarea")
_ENDED_BY_NEXT = _names("p li dt dd tr td th option")
_PAGES = _names("html svg div table figure img")
"""These are HTML even inside XML, where <header> and <body> may be anyone's names."""

_OF_IMAGES = _names("title aria-label aria-description aria-roledescription")
_IMAGE_META = re.compile(r"image[:_.-]?(?:alt|description|caption)$|^caption$")
_OPENING = re.compile(
    r"<(?:!--|!doctype|\?xml|([a-z_][\w:.-]*)(?:\s*/?>|\s+[^<>=]*=([^<>]*)))", re.IGNORECASE
)
_DESCRIBES = re.compile(r"\s(?:alt|aria-(?:label|descri)\w*)\s*=|\srole=.?img", re.IGNORECASE)
_INLINE_TAG = re.compile(r"<(/?)(\w+)(?![^<>]*\s(?:id|role|alt|aria-\w+)\s*=)(?:[\s/][^<>]*)?>")
_TAG_NAME = re.compile(r"<(/?)([^\s/>=]*)")
_ATTRIBUTE = re.compile(r"[^\s/<\"']*$")
_TEXT_STOP = re.compile(r"[<`]")
_TAG_STOP = re.compile(r"[>=]")
_VALUE_STOP = {'"': re.compile('"'), "'": re.compile("'"), "": re.compile(r"[\s>]")}
_REACH = 64
"""How many open elements a closing tag is matched against, which keeps the work linear."""


class _Attribute(NamedTuple):
    start: int
    raw: str
    quote: str


@dataclass(slots=True)
class _Tag:
    spelling: str
    closes: bool
    is_empty: bool = False
    attributes: list[tuple[str, _Attribute]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.spelling.lower().removeprefix("svg:")

    def get(self, name: str) -> str:
        return next((each.raw for key, each in self.attributes if key.lower() == name), "")


@dataclass(frozen=True, slots=True)
class _Element:
    name: str
    place: Place | None
    """None in HTML."""
    caption: str = ""
    """The name of the element that makes the text in here a description, if any does."""
    in_svg: bool = False
    ids: tuple[str, ...] = ()


def opens(ahead: str, *, mid_sentence: bool = False) -> bool:
    """Whether markup begins here. Inline tags are prose, and so is "the <p> tag"."""
    tag = _OPENING.match(ahead)
    if not tag:
        return False
    name = (tag[1] or "").lower()
    if name == "figcaption" or _DESCRIBES.search(tag[0]):
        return True
    if mid_sentence:
        return tag[2] is not None and (name in _IMAGES or name == "meta")
    return name not in _INLINE and name != "hr"


def read_elements(scan: Scan, to_the_end: bool = False) -> Reading[None]:
    """Read one element with all inside it, or everything if the whole text is a document."""
    return _Reader(scan, to_the_end).read()


class _Reader:
    def __init__(self, scan: Scan, to_the_end: bool) -> None:
        self._scan, self._source = scan, scan.source
        self._to_the_end = to_the_end
        self._record = Record(scan)
        self._targets = scan.targets = scan.targets or Targets(scan)
        self._is_xml = scan.declared == "xml"
        self._is_page = scan.declared == "html"
        self._open = [_Element("", None if to_the_end and self._is_page else self._record.root)]
        self._captions: dict[str, Context] = defaultdict(Context)

    def read(self) -> Reading[None]:
        scan, source = self._scan, self._source
        while True:
            start = source.position
            text, has_tag = yield from self._text()
            yield from self._read_text(html_text(text), start)
            scan.settle(source.position)
            if not has_tag:
                return
            is_whole = yield from self._read_markup()
            scan.settle(source.position)
            if is_whole and not self._to_the_end:
                # What follows a block of a page is more of that page.
                gap = yield from source.ahead(NOT_SPACE, LOOKAHEAD)
                if not (self._is_page and gap.endswith("<")):
                    return

    def _text(self) -> Reading[tuple[str, bool]]:
        """Consume text with its inline tags. Returns it, and whether another tag comes next."""
        source, parts, inline = self._source, [], 0
        while True:
            text, mark = yield from source.until(_TEXT_STOP)
            parts.append(text)
            ahead = yield from source.peek(3)
            if not mark or (ahead == "```" and self._ends_at_fence(text)):
                return "".join(parts), False
            if mark == "`" or not (ahead[1:2].isalpha() or ahead[1:2] in ("/", "!", "?", "_")):
                parts.append(source.take())
                continue
            tag = _INLINE_TAG.match((yield from source.ahead(TAG_END, LOOKAHEAD)))
            name = tag[2].lower() if tag and len(self._open) > 1 else ""
            if not tag or name not in _INLINE or (tag[1] and not inline):
                return "".join(parts), True
            inline += -1 if tag[1] else name not in _EMPTY
            parts.append(source.take(tag.end()))

    def _ends_at_fence(self, before: str) -> bool:
        """Markdown's fence ends an element that was left open."""
        if self._to_the_end or not before.rstrip(" \t").endswith("\n"):
            return False
        in_pre = any(each.name == "pre" for each in self._open[-_REACH:])
        return self._scan.in_fence if self._open[-1].place else not in_pre

    def _read_text(self, text: Decoded, start: int) -> Reading[None]:
        scan, element = self._scan, self._open[-1]
        profile = scan.editor.profile
        if not text.text.strip():
            return
        if element.place:
            yield from self._record.read(element.place, text, start)
            return
        target = next((each for each in element.ids if each in self._targets.ids), "")
        name = element.caption or (element.name if target or profile.html_text == "filter" else "")
        # A transcribed caption is printed in the document, so the document profile leaves it.
        if profile.filters != "everything" or not (name or profile.html_text == "filter"):
            self._targets.pass_over(text, start, element.name, element.ids)
            return
        context = self._captions[target or element.caption]
        context.begin_value(0)
        placeholder = None if context.is_empty else ""
        scan.read_value(text, start, name, placeholder=placeholder, context=context)

    def _read_markup(self) -> Reading[bool]:
        """Consume a tag, comment or CDATA section. True if no element is left open."""
        scan, source = self._scan, self._source
        ahead = yield from source.peek(2)
        ahead = (yield from source.ahead(TAG_END, 9)) if ahead in ("<!", "<?") else ahead
        if ahead == "<![CDATA[":
            source.take(9)
            start = source.position
            yield from self._read_text(cdata((yield from source.before("]]>"))), start)
            source.take(3)
        elif ahead[1] in "!?":
            end = "-->" if ahead.startswith("<!--") else ">"
            text = yield from source.before(end)
            source.take(len(end))
            if end == "-->":
                scan.skip(text[4:])
                return len(self._open) == 1
            self._is_xml |= ahead.startswith("<?xml")
            self._is_page |= text[:14].lower() == "<!doctype html"
            return False
        else:
            tag = yield from _read_tag(source)
            scan.check_held(source.position)
            if tag.closes:
                self._close(tag.name)
            else:
                yield from self._enter(tag)
        return len(self._open) == 1

    def _close(self, name: str) -> None:
        names = [each.name for each in self._open[:-_REACH:-1]]
        if name and name in names:
            del self._open[-names.index(name) - 1 :]
        if name in ("figcaption", "svg"):
            self._captions.clear()

    def _enter(self, tag: _Tag) -> Reading[None]:
        name, place = tag.name, self._place_of(tag)
        last = self._open[-1]
        if (
            not last.place
            and last.name in _ENDED_BY_NEXT
            and (name == last.name or (last.name == "p" and name in _BLOCKS - {"svg", "script"}))
        ):
            self._open.pop()
        parent = self._open[-1]
        if place:
            for key, attribute in tag.attributes:
                if key.partition(":")[0] not in ("xmlns", "xml", "xsi"):
                    value = html_text(attribute.raw, attribute.quote, is_attribute=True)
                    own = self._record.under(place, key)
                    yield from self._record.read(own, value, attribute.start)
        else:
            self._is_page |= len(self._open) == 1 and name in _BLOCKS - _IMAGES
            self._read_attributes(tag, parent.in_svg)
        if not place and name in ("script", "style", "textarea") and not tag.is_empty:
            self._scan.skip((yield from self._source.before(f"</{name}")))
        # <img> and <link> hold text in XML.
        if not tag.is_empty and (place or name not in _EMPTY):
            describes = name == "figcaption" or (parent.in_svg and name in ("title", "desc"))
            ids = (*parent.ids[-8:], tag.get("id")) if tag.get("id") else parent.ids
            caption = name if describes else parent.caption
            self._open.append(_Element(name, place, caption, parent.in_svg or name == "svg", ids))

    def _place_of(self, tag: _Tag) -> Place | None:
        """The element's place among XML's values, or None if it is HTML."""
        parent, name = self._open[-1], tag.name
        if not parent.place or (self._is_page and len(self._open) == 1):
            if name in _HTML or parent.in_svg:
                return None
            place = self._record.under(self._record.root, tag.spelling)
            return place if place.is_description or place.classes & NAMES_LABEL else None
        if parent.place.is_transcription or (parent.place.is_description and len(self._open) > 1):
            is_html = False
        elif self._is_xml:
            is_html = name in ("html", "svg")
        else:
            is_root = len(self._open) == 1
            is_html = name in (_HTML if is_root else _PAGES) or bool(tag.get("aria-label"))
        if is_html or (len(self._open) == 1 and tag.get("role") == "img"):
            return None
        place = self._record.under(parent.place, tag.spelling.rpartition(":")[2])
        return replace(place, classes=parent.place.classes) if name in _INLINE else place

    def _read_attributes(self, tag: _Tag, in_svg: bool) -> None:
        scan, name, role = self._scan, tag.name, tag.get("role").lower()
        is_image = role in ("img", "image", "figure") or role.startswith("graphics")
        is_image |= not role and (name in _IMAGES or in_svg or bool(tag.get("alt")))
        reads_all = scan.editor.profile.filters == "everything"
        wanted = {"alt", "aria-label"}
        if is_image and reads_all:
            wanted |= _OF_IMAGES
            self._targets.add(f"{tag.get('aria-describedby')} {tag.get('aria-labelledby')}".split())
        about = tag.get("property") or tag.get("name") or tag.get("itemprop")
        if name == "meta" and reads_all and _IMAGE_META.search(about.lower()):
            wanted.add("content")
        # A labelled <div> may have the picture as its background.
        is_control = not is_image and (bool(role) or name not in ("div", "span"))
        for key, (start, raw, quote) in tag.attributes:
            if (key := key.lower()) in wanted:
                context = Context(is_control=is_control and key == "aria-label")
                value = html_text(raw, quote, is_attribute=True)
                scan.read_value(value, start, key, context=context)


def _read_tag(source: Source) -> Reading[_Tag]:
    text, mark = yield from source.until(_TAG_STOP)
    opening = _TAG_NAME.match(text)
    assert opening is not None
    tag = _Tag(opening[2], bool(opening[1]))
    while mark == "=":
        source.take()
        key = _ATTRIBUTE.search(text.rstrip()[-80:])
        assert key is not None
        _, quote = yield from source.until(NOT_SPACE)
        quote = source.take() if quote in ("'", '"') else ""
        start = source.position
        value, _ = yield from source.until(_VALUE_STOP[quote])
        source.take(len(quote))
        tag.attributes.append((key[0], _Attribute(start, value, quote)))
        text, mark = yield from source.until(_TAG_STOP)
    source.take()
    tag.is_empty = text.endswith("/")
    return tag
