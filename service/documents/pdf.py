"""Tagged PDF: the alternate descriptions in its structure tree."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

import pikepdf
from pikepdf import Array, Dictionary, Name, String

from guard.shapes.escapes import Decoded
from service.documents.document import Document, DocumentError, NothingToReadError, Part
from service.documents.reading import Criteria, check_value

# On these, /Alt stands for words, a formula or a purpose. Programs have many names for a figure.
_NO_IMAGES = frozenset(("/Link", "/Annot", "/Form", "/Formula", "/Table", "/Span", "/Reference"))
_LONGEST_ROLE_CHAIN = 8


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except pikepdf.PasswordError:
        raise DocumentError("encrypted with a password") from None
    except (pikepdf.PdfError, ValueError, TypeError, AttributeError) as error:
        raise DocumentError(f"damaged PDF: {str(error).rpartition(': ')[2]}") from None


def read_pdf(file: BinaryIO, criteria: Criteria) -> Document:
    with _naming_damage():
        pdf = pikepdf.open(file, attempt_recovery=False, inherit_page_attributes=False)
        if not isinstance(root := pdf.Root.get("/StructTreeRoot"), Dictionary):
            raise NothingToReadError("the PDF is not tagged, so it has no descriptions")
        figures = list(_figures(pdf, root))
        lock = "encrypted" if pdf.is_encrypted else "digitally signed" * _is_signed(pdf)
        if faults := pdf.get_warnings():  # what could not be parsed reads as absent
            raise ValueError(faults[0])
        editor, parts = criteria.editor(), []
        for index, (element, page) in enumerate(figures):
            text = str(element.Alt)
            place = f"page {page}, " * bool(page) + f"figure {index + 1}"
            # Word ends the string with a NUL.
            value = Decoded(text.rstrip("\0"))
            found = [check_value(editor, value, 0, place)] if value.text.strip() else []
            parts.append(Part(text, found, str.encode, str(index), has_lines=False))

    def write(changed: Mapping[str, bytes], out: BinaryIO) -> None:
        with _naming_damage():
            for name, text in changed.items():
                figures[int(name)][0].Alt = String(text.decode())
            pdf.save(
                out,
                compress_streams=False,
                stream_decode_level=pikepdf.StreamDecodeLevel.none,
                fix_metadata_version=False,
                linearize=pdf.is_linearized,
            )
            if faults := pdf.get_warnings():
                raise ValueError(faults[0])

    return Document(parts, write, lock)


def _walk(first: Any, children: str) -> Iterator[tuple[Any, Any]]:
    """Each dictionary of a tree in reading order, with the page that it or its parent names."""
    stack: list[tuple[Any, Any]] = [(first, None)]
    seen = set()
    while stack:
        node, page = stack.pop()
        if not isinstance(node, Array | Dictionary) or (node.is_indirect and node.objgen in seen):
            continue
        seen.add(node.objgen)
        if isinstance(node, Array):
            stack += ((child, page) for child in reversed(list(node)))
        else:
            page = node.get("/Pg", page)
            yield node, page
            stack.append((node.get(children), page))


def _figures(pdf: pikepdf.Pdf, root: Any) -> Iterator[tuple[Any, int | None]]:
    pages = {page.obj.objgen: number for number, page in enumerate(pdf.pages, 1)}
    roles = root.get("/RoleMap") or {}
    for element, page in _walk(root, "/K"):
        if not isinstance(element.get("/Alt"), String):
            continue
        role = str(element.get("/S", ""))
        for _ in range(_LONGEST_ROLE_CHAIN):
            role = str(roles.get(role, role)) if role else role
        if role not in _NO_IMAGES:
            if page is None:
                page = next((own for _, own in _walk(element, "/K") if own is not None), None)
            yield element, pages.get(page.objgen) if isinstance(page, Dictionary) else None


def _is_signed(pdf: pikepdf.Pdf) -> bool:
    form = pdf.Root.get("/AcroForm")
    fields = _walk(form.get("/Fields") if isinstance(form, Dictionary) else None, "/Kids")
    values = (field.get("/V") for field, _ in fields)
    return Name.Perms in pdf.Root or any(
        isinstance(value, Dictionary) and "/ByteRange" in value for value in values
    )
