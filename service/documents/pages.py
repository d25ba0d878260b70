"""HTML and SVG, and the decoding that all text formats share."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO
from xml.parsers import expat

from guard.editor import Editor
from guard.files import NotText, encoding_of
from service.documents.document import Document, DocumentError, Part
from service.documents.reading import Criteria, page_descriptions

MOST_TEXT_BYTES = 256 * 2**20
_DECLARED = re.compile(
    rb"""<(?:meta\b[^>]*\bcharset|\?xml[^>]*\bencoding)\s*=\s*["']?([\w-]+)""", re.I
)

Encoder = Callable[[str], bytes]


def read_whole(file: BinaryIO) -> bytes:
    if file.seek(0, 2) > MOST_TEXT_BYTES:
        raise DocumentError(f"larger than the limit of {MOST_TEXT_BYTES >> 20} MiB; split it")
    file.seek(0)
    return file.read()


def decoded(data: bytes, given: str | None, is_markup: bool = False) -> tuple[str, Encoder]:
    """The text with its byte order mark and line ends, and how to get the same bytes again."""
    declared = _DECLARED.search(data[:4096]) if is_markup else None
    own = declared[1].decode() if declared else None
    try:
        if data.isascii() and own and not own.lower().startswith("utf"):
            encoding = "ascii"  # a mend must not bring UTF-8 into it
        else:
            encoding = "utf_8" if data.isascii() else _encoding(data, given or own)
        text = data.decode(encoding)
    except (NotText, UnicodeDecodeError, LookupError):
        raise DocumentError("not text in a known encoding; --encoding names one") from None
    if "\0" in text:
        raise DocumentError("not text, or UTF-16 with no byte order mark")

    def encode(mended: str) -> bytes:
        try:
            if text.encode(encoding) == data:
                return mended.encode(encoding, "xmlcharrefreplace" if is_markup else "strict")
        except UnicodeEncodeError:
            pass
        raise DocumentError(f"cannot be written back as {encoding}; save it as UTF-8")

    return text, encode


def _encoding(data: bytes, named: str | None) -> str:
    """Pages are often saved anew in UTF-8 with their old declaration, so Unicode comes first."""
    with suppress(NotText):
        found = encoding_of(data)
        if found.startswith("utf") or not named or named.lower().startswith("utf"):
            return found
    return named or "utf_8"


def check_xml(text: str) -> None:
    """Expat opens no outside entity, and itself limits what those inside expand to."""
    try:
        expat.ParserCreate().Parse(text.removeprefix("\ufeff").lstrip(), True)
    except expat.ExpatError as error:
        raise DocumentError(f"damaged XML: {error}") from None


def page_part(data: bytes, editor: Editor, encoding: str | None, name: str = "") -> Part:
    text, encode = decoded(data, encoding, is_markup=True)
    return Part(text, page_descriptions(text, editor), encode, name)


def read_html(file: BinaryIO, criteria: Criteria) -> Document:
    editor = criteria.editor()
    return Document.of_one(page_part(read_whole(file), editor, criteria.encoding))


def read_svg(file: BinaryIO, criteria: Criteria) -> Document:
    part = page_part(read_whole(file), criteria.editor(), criteria.encoding)
    check_xml(part.text)
    return Document.of_one(part)
