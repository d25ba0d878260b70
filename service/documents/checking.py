"""Check one file, and fix it if asked."""

import os
import re
import stat
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Literal

from guard import FilterError
from guard.result import apply_edits
from service.config.files import replacing
from service.documents.accepted import Accepted, AcceptedTexts
from service.documents.diffs import description_diff, unified_diff
from service.documents.document import (
    Description,
    Document,
    DocumentError,
    NothingToReadError,
    Part,
)
from service.documents.reading import Criteria

_READERS = {
    "pages.read_html": ".html .htm .xhtml .xht",
    "pages.read_svg": ".svg",
    "markdown.read_markdown": ".md .markdown .mdown .mkd .qmd .rmd",
    "markdown.read_mdx": ".mdx",
    "tables.read_csv": ".csv .tsv",
    "tables.read_json": ".jsonl .ndjson .json",
    "packages.read_epub": ".epub",
    "packages.read_office": ".docx .docm .dotx .pptx .pptm .ppsx .potx .xlsx .xlsm",
    "packages.read_open_document": ".odt .odp .ods .odg",
    "pdf.read_pdf": ".pdf",
}
READERS = {suffix: name for name, suffixes in _READERS.items() for suffix in suffixes.split()}
"""By name, so that a format's library is imported only when such a file is met."""
_LINE_END = re.compile(r"\r\n?|\n")

Kind = Literal["label", "doubt", "unchecked"]
Action = Literal["report", "diff", "fix"]


@dataclass(frozen=True, slots=True)
class Finding:
    id: str
    kind: Kind
    file: str
    member: str | None
    line: int | None
    column: int | None
    place: str
    text: str
    mend: str | None = None
    categories: tuple[str, ...] = ()
    detail: str = ""
    """The doubted words, or why the text was not checked."""
    fixed: bool = False


@dataclass
class Checked:
    file: str
    descriptions: int = 0
    accepted: int = 0
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    diff: str = ""
    error: str = ""
    skipped: str = ""


def check_file(
    path: Path, criteria: Criteria, accepted: Accepted, action: Action, is_named: bool
) -> Checked:
    """Never raises for a fault of the file. One that `is_named` by the user must be readable."""
    checked = Checked(os.fspath(path))
    try:
        read = _reader(path)
        if not stat.S_ISREG((before := path.stat()).st_mode):
            raise DocumentError("not a regular file")
        with path.open("rb") as file:
            document = read(file, criteria)
            changed = _go_through(document, checked, accepted.of(path), action)
            checked.notes += document.notes
            if document.lock and changed:
                raise DocumentError(f"{document.lock}, so it is left as it is")
            if document.lock:
                checked.notes.append(f"{document.lock}, so --fix leaves it as it is")
            if changed:
                _replace(path, before, partial(document.write, changed), file)
                checked.findings = [replace(f, fixed=f.kind == "label") for f in checked.findings]
    except NothingToReadError as error:
        # An untagged PDF is no mistake of the user's, but a table without the column may be.
        if is_named and path.suffix.lower() != ".pdf":
            checked.error = str(error)
        else:
            checked.skipped = str(error)
    except (DocumentError, FilterError) as error:
        checked.error = str(error)
    except OSError as error:
        checked.error = error.strerror or str(error)
    except RecursionError:
        checked.error = "nested too deeply"
    except Exception as error:  # a crash would end the run with 1, which means findings
        checked.error = f"altguard failed on this file, with {error!r}"
    return checked


def _reader(path: Path) -> Callable[[BinaryIO, Criteria], Document]:
    if not (name := READERS.get(path.suffix.lower())):
        path.stat()
        raise DocumentError("not a type of file that check reads; see --help")
    module, _, function = name.partition(".")
    try:
        library = import_module(f"service.documents.{module}")
    except ImportError:
        raise DocumentError(f"needs an extra: pip install 'altguard[{module}]'") from None
    read: Callable[[BinaryIO, Criteria], Document] = getattr(library, function)
    return read


def _go_through(
    document: Document, checked: Checked, accepted: AcceptedTexts, action: Action
) -> dict[str, bytes]:
    """Note the findings. Gives the parts that a fix changes."""
    changed = {}
    for part in document.parts:
        checked.descriptions += len(part.descriptions)
        flagged = [each for each in part.descriptions if each.edits or each.doubts or each.unread]
        if not flagged:
            continue
        flagged.sort(key=lambda each: each.start)
        lines = [0, *(end.end() for end in _LINE_END.finditer(part.text))]
        mended = []
        for each in flagged:
            for finding in _findings(checked.file, part, lines, each, accepted.id_of):
                if each.text in accepted or finding.text in accepted:
                    checked.accepted += 1
                    continue
                checked.findings.append(finding)
                if finding.kind == "label":
                    mended.append((each, finding))
        edits = sorted((edit for each, _ in mended for edit in each.edits), key=lambda e: e.start)
        if edits and action == "fix":
            changed[part.name] = part.encode(apply_edits(part.text, edits))
        elif edits and action == "diff" and not part.name:
            checked.diff = unified_diff(checked.file, part.text, edits)
        elif action == "diff":
            for each, finding in mended:
                name = ":".join(filter(None, (checked.file, finding.member)))
                checked.diff += description_diff(name, each)
    return changed


def _findings(
    file: str, part: Part, lines: list[int], each: Description, id_of: Callable[[str], str]
) -> Iterator[Finding]:
    line = bisect_right(lines, each.start)
    column = each.start - lines[line - 1] + 1 - (line == 1 and part.text.startswith("\ufeff"))

    def finding(kind: Kind, text: str) -> Finding:
        if not part.has_lines:
            return Finding(id_of(text), kind, file, None, None, None, each.place, text)
        return Finding(id_of(text), kind, file, part.name or None, line, column, each.place, text)

    categories: tuple[str, ...]
    if each.edits:
        categories = tuple(dict.fromkeys(edit.category for edit in each.edits))
        yield replace(finding("label", each.text), mend=each.mended, categories=categories)
    # These are of the mended text, so that accepting one outlasts the fix.
    if each.doubts:
        categories = tuple(dict.fromkeys(category for category, _ in each.doubts))
        words = ", ".join(dict.fromkeys(words for _, words in each.doubts))
        yield replace(finding("doubt", each.mended), categories=categories, detail=words)
    if each.unread:
        yield replace(finding("unchecked", each.mended), detail=each.unread)


def _replace(
    path: Path, before: os.stat_result, write: Callable[[BinaryIO], object], source: BinaryIO
) -> None:
    if not before.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise DocumentError("read-only, so it is left as it is")

    def check_unchanged() -> None:
        now = path.stat()
        if (now.st_mtime_ns, now.st_size) != (before.st_mtime_ns, before.st_size):
            raise DocumentError("changed by another program meanwhile, so it is left as it is")

    with replacing(path, check_unchanged) as draft, draft.open("w+b") as out:
        write(out)
        source.close()  # Windows replaces no open file
