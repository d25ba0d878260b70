"""Documents that are archives of XML: EPUB, Office Open XML and OpenDocument.

Their usual libraries write every part anew when they save. So the XML is only checked by a
parser, and edited as text.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree

from guard.editor import Editor
from guard.shapes.escapes import Decoded, html_text
from service.documents.archives import Archive
from service.documents.document import Description, Document, DocumentError, Part
from service.documents.pages import check_xml, decoded, page_part
from service.documents.reading import Criteria, check_value

_SIGNED = "digitally signed"
_PAGE_SUFFIXES = (".xhtml", ".html", ".htm", ".xht", ".svg")
_PAGE_ROOT = re.compile(rb"<(?:html|svg)[\s>]")
_NOT_MARKUP = r"<!--.*?-->|<!\[CDATA\[.*?\]\]>"
_ATTRIBUTES = r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+"""
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.S)
# DrawingML's properties of any picture, chart or shape; and the shapes of the older VML.
_DRAWING = re.compile(
    rf"{_NOT_MARKUP}|<(?:[\w.-]+:)?(docPr|cNvPr|shape|image|group|rect|roundrect|oval)\s({_ATTRIBUTES})>",
    re.S,
)
_DESCRIBING = {"descr": "description", "alt": "description", "title": "title"}
_FRAME_TEXT = re.compile(
    rf"{_NOT_MARKUP}|<draw:[\w-]+\s({_ATTRIBUTES})>|<svg:(title|desc)>([^<]*)", re.S
)
_EMBEDDED = re.compile(r"\.(?:doc[xm]?|ppt[xm]?|pdf|mht|html?|rtf)$", re.I)
_LINE_BREAKS = str.maketrans({"\n": "&#xA;", "\r": "&#xD;", "\t": "&#x9;"})

Finder = Callable[[str, str, Editor], list[Description]]


def read_epub(file: BinaryIO, criteria: Criteria) -> Document:
    archive = _opened(file, "META-INF/container.xml", "an EPUB")
    sealed = set()
    if "META-INF/encryption.xml" in archive.names:
        references = _tree(archive, "META-INF/encryption.xml").iterfind(".//{*}CipherReference")
        sealed = {unquote(each.get("URI", "")) for each in references}
    # Books without DRM obfuscate their fonts by the same means.
    if any(name.lower().endswith((*_PAGE_SUFFIXES, ".xml")) for name in sealed):
        raise DocumentError("encrypted (DRM)")
    names = [
        name
        for name in archive.names
        if name.lower().endswith(_PAGE_SUFFIXES) or _PAGE_ROOT.search(archive.head(name))
        if not name.startswith("__MACOSX/") and not name.lower().endswith((".js", ".css", ".json"))
    ]
    editor = criteria.editor()
    parts = _parts(archive, names, lambda name, data: page_part(data, editor, None, name))
    return Document(parts, archive.write, _SIGNED * ("META-INF/signatures.xml" in archive.names))


def read_office(file: BinaryIO, criteria: Criteria) -> Document:
    archive = _opened(file, "[Content_Types].xml", "an Office document")
    slides = _slide_numbers(archive)
    names = [name for name in archive.names if name.lower().endswith((".xml", ".vml"))]
    names = [name for name in names if not name.startswith(("customXml/", "xl/worksheets/"))]
    names.sort(key=lambda name: slides.get(name, len(slides) + 1))

    def find(name: str, text: str, editor: Editor) -> list[Description]:
        return _drawings(text, editor, f"slide {slides[name]}, " if name in slides else "")

    return Document(
        _xml_parts(archive, names, criteria.editor(), find),
        archive.write,
        _SIGNED * any(name.startswith("_xmlsignatures/") for name in archive.names),
        [f"the embedded {name} was not read" for name in archive.names if _EMBEDDED.search(name)],
    )


def read_open_document(file: BinaryIO, criteria: Criteria) -> Document:
    archive = _opened(file, "META-INF/manifest.xml", "an OpenDocument file")
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise DocumentError("encrypted with a password")
    names = [name for name in archive.names if name.endswith(("content.xml", "styles.xml"))]
    is_signed = "META-INF/documentsignatures.xml" in archive.names
    parts = _xml_parts(archive, names, criteria.editor(), _frames)
    return Document(parts, archive.write, _SIGNED * is_signed)


def _opened(file: BinaryIO, required: str, kind: str) -> Archive:
    archive = Archive(file)
    if required not in archive.names:
        raise DocumentError(f"damaged, or not {kind}: it has no {required}")
    return archive


def _tree(archive: Archive, name: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(archive.read(name))
    except (ElementTree.ParseError, KeyError, ValueError, LookupError):
        raise DocumentError(f"damaged: {name} cannot be read") from None


def _slide_numbers(archive: Archive) -> dict[str, int]:
    """A slide keeps its member's name when it is moved."""
    if "ppt/presentation.xml" not in archive.names:
        return {}
    targets = {
        each.get("Id"): posixpath.normpath(posixpath.join("/ppt", each.get("Target", "")))[1:]
        for each in _tree(archive, "ppt/_rels/presentation.xml.rels")
    }
    slides = _tree(archive, "ppt/presentation.xml").iterfind("{*}sldIdLst/{*}sldId")
    ids = (value for slide in slides for key, value in slide.items() if key.endswith("}id"))
    return {targets.get(id, ""): number for number, id in enumerate(ids, 1)}


def _parts(
    archive: Archive, names: list[str], read: Callable[[str, bytes], Part]
) -> Iterator[Part]:
    for name, data in archive.read_all(names):
        try:
            yield read(name, data)
        except DocumentError as error:
            raise DocumentError(f"{name}: {error}") from None


def _xml_parts(archive: Archive, names: list[str], editor: Editor, find: Finder) -> Iterator[Part]:
    def read(name: str, data: bytes) -> Part:
        text, encode = decoded(data, None, is_markup=True)
        if text and not name.endswith(".vml"):  # Excel's own VML is not always XML
            check_xml(text)
        return Part(text, find(name, text, editor), encode, name)

    return _parts(archive, names, read)


def _xml_value(raw: str, quote: str = "") -> Decoded:
    value = html_text(raw, quote)
    if not quote:
        return value
    # A parser takes a bare line break in an attribute for a space.
    return replace(value, encode=lambda text: value.encode(text).translate(_LINE_BREAKS))


def _drawings(text: str, editor: Editor, slide: str) -> list[Description]:
    found: list[Description] = []
    framed: dict[str, int] = {}
    for tag in _DRAWING.finditer(text):
        if not tag[1]:
            continue
        attributes = {each[1]: each for each in _ATTRIBUTE.finditer(text, *tag.span(2))}
        name = html_text(attributes["name"][3]).text if "name" in attributes else ""
        if tag[1] == "docPr":
            framed = {}
        for key, attribute in attributes.items():
            if key not in _DESCRIBING or not attribute[3].strip():
                continue
            place = slide + _DESCRIBING[key] + f" of {name}" * bool(name)
            value = _xml_value(attribute[3], attribute[2])
            each = check_value(editor, value, attribute.start(3), place)
            # Word repeats a frame's description on the picture inside it. A reader hears one.
            if tag[1] != "docPr" and (at := framed.get(each.text)) is not None:
                found[at] = replace(found[at], edits=found[at].edits + each.edits)
                continue
            if tag[1] == "docPr":
                framed[each.text] = len(found)
            found.append(each)
    return found


def _frames(_: str, text: str, editor: Editor) -> list[Description]:
    found, names = [], {"": ""}
    for match in _FRAME_TEXT.finditer(text):
        if match[1] and "draw:name" in match[1]:
            names = {each[1]: each[3] for each in _ATTRIBUTE.finditer(match[1])}
        elif match[2] and match[3].strip():
            name = html_text(names.get("draw:name", "")).text
            place = ("title" if match[2] == "title" else "description") + f" of {name}" * bool(name)
            found.append(check_value(editor, _xml_value(match[3]), match.start(3), place))
    return found
