"""Run the filter's own readers over a whole file, and keep each description's result apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from guard import Rules
from guard.editor import Editor
from guard.find.context import Context
from guard.result import apply_edits
from guard.rules.profiles import Profile
from guard.ruleset import detector_of
from guard.shapes.elements import read_elements
from guard.shapes.escapes import Decoded
from guard.shapes.prose import read_prose
from guard.shapes.scan import Scan
from guard.text.source import Reading, Source
from service.documents.document import Description

T = TypeVar("T")
_ANGLES = str.maketrans("﹤﹥", "<>")  # the readers' stand-ins for "&lt;" and "&gt;"
_NO_LEXICON = "it is in a language with no lexicon, or too short to tell"
_BODY_TEXT = 'it is HTML, whose body text is read only with html_text = "filter"'


@dataclass(frozen=True)
class Criteria:
    """What is looked for, and where."""

    rules: Rules
    profile: Profile
    lang: str | None = None
    allow: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    encoding: str | None = None

    def editor(self) -> Editor:
        """One serves a whole document, whose language then helps with its short descriptions."""
        return Editor(detector_of(self.rules), self.profile, self.lang, self.allow)


def at_once(reading: Reading[T]) -> T:
    """What a reader makes of a text that is all there."""
    try:
        next(reading)
    except StopIteration as end:
        result: T = end.value
        return result
    raise AssertionError("a closed source never waits")


def check_value(
    editor: Editor,
    value: Decoded,
    start: int,
    place: str,
    placeholder: str | None = None,
    context: Context | None = None,
) -> Description:
    """Filter one description, whose source begins at `start`, just as the proxy does."""
    editor.unchecked, editor.skipped = False, 0
    scan = Scan(Source(closed=True), editor, read_prose)
    inner = scan.read_value(value, start, place, placeholder=placeholder, context=context)
    text = value.text
    profile = editor.profile
    has_body = inner.targets and editor.skipped and profile.html_text == "skip"
    is_passed_over = has_body and profile.filters == "everything"
    return Description(
        start,
        start + value.source_offset(len(text)),
        place,
        text.translate(_ANGLES),
        apply_edits(text, inner.edits).translate(_ANGLES),
        tuple(scan.edits),
        tuple((k.category, text[k.start : k.end]) for k in inner.kept if k.reason == "doubt"),
        _NO_LEXICON if editor.unchecked else _BODY_TEXT if is_passed_over else "",
    )


class _Collector(Scan):
    """Takes the values that a reader finds. Nothing streams, so nothing need be let go early."""

    def __init__(self, text: str, editor: Editor, wants: Callable[[str], bool], shape: str) -> None:
        # An app may get its descriptions as HTML, but a stored page's body is none.
        finder = editor.for_trial()
        finder.profile = replace(editor.profile, html_text="skip")
        super().__init__(Source(text, closed=True), finder, read_prose)
        self._checker = editor
        self.declared = shape
        self.found: list[Description] = []
        self._wants = wants

    def check_held(self, position: int) -> None:
        pass

    def advance(self, position: int) -> None:
        pass

    def would_edit(self, value: Decoded) -> bool:
        return True

    def read_value(
        self,
        value: Decoded,
        start: int,
        field: str,
        *,
        is_description: bool = True,
        placeholder: str | None = None,
        context: Context | None = None,
    ) -> Scan:
        if self._wants(field) and value.text.strip():
            if field.startswith("/"):  # the keys around it are not read, and so say nothing
                placeholder, context = None, None
            self.found.append(check_value(self._checker, value, start, field, placeholder, context))
        return self


def page_descriptions(text: str, editor: Editor) -> list[Description]:
    """Those of HTML or SVG. A field with a slash is an XML value, which describes no image."""
    scan = _Collector(text, editor, lambda field: not field.startswith("/"), "html")
    at_once(read_elements(scan, to_the_end=True))
    return scan.found


def yaml_descriptions(text: str, editor: Editor, wants: Callable[[str], bool]) -> list[Description]:
    """The values whose last key is wanted."""
    scan = _Collector(text, editor, lambda field: wants(field.rpartition("/")[2]), "yaml")
    at_once(read_prose(scan))
    return scan.found
