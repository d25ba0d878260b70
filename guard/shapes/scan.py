"""The state of reading one text, be it a whole reply or a value inside one."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from guard.editor import Editor
from guard.errors import FilterError
from guard.find.context import Context
from guard.result import Edit, Kept, Span, apply_edits, moved
from guard.shapes.escapes import Decoded
from guard.text.source import Reading, Source

LOOKAHEAD = 320
"""How far a reader may look before it decides what a bracket or a line opens."""
FURTHEST_LOOK = 4_000
"""The most that any reader looks at without consuming it: two rows of a table."""
MOST_HELD = 1_000_000
"""The longest sentence, value or tag, in characters."""
_DEEPEST = 8


class Scan:
    def __init__(
        self,
        source: Source,
        editor: Editor,
        reader: Callable[["Scan"], Reading[None]],
        *,
        is_description: bool = False,
        placeholder: str | None = None,
        context: Context | None = None,
        depth: int = 0,
    ) -> None:
        self.source = source
        self.editor = editor
        self.context = context or Context()
        self.edits: list[Edit] = []
        self.kept: list[Kept] = []
        self.settled = 0
        """No later edit will start before this position."""
        self.reads_prose = is_description or editor.profile.filters == "everything"
        self.placeholder = placeholder
        """What replaces a text that was nothing but labels, if not the language's "A person."."""
        self.depth = depth
        self.declared = ""
        """The shape that the caller or the open fence has named."""
        self.in_fence = False
        self.has_structure = False
        self.headings: list[str] = []
        """Those of the last table whose columns we knew by name."""
        self.targets: Targets | None = None
        self._held_from: int | None = None
        self._reached = 0
        self._reader = reader

    def settle(self, position: int) -> None:
        self.check_held(position)
        self.advance(position)

    def advance(self, position: int) -> None:
        if self._held_from is not None and position - self._held_from > MOST_HELD // 2:
            self._held_from = None
        self._reached = position
        self.settled = position if self._held_from is None else self._held_from

    def hold(self, start: int) -> None:
        """Settle nothing from here on, until the text ends or too much is held."""
        self._held_from = start if self._held_from is None else self._held_from

    def finish(self) -> None:
        self.check_held(position := self.source.position)
        self.settled, self._held_from = position, None

    def check_held(self, position: int) -> None:
        if position - self._reached > MOST_HELD:
            raise FilterError(f"a sentence or value is longer than {MOST_HELD:,} characters")

    def skip(self, text: str) -> None:
        self.editor.skipped += len(text.strip())

    def would_edit(self, value: Decoded) -> bool:
        return bool(self._read(value, self.editor.for_trial(), None, None).edits)

    def read_value(
        self,
        value: Decoded,
        start: int,
        field: str,
        *,
        is_description: bool = True,
        placeholder: str | None = None,
        context: Context | None = None,
    ) -> "Scan":
        """Filter a complete, decoded value by its own shape. Its source begins at `start`.

        Returns the value's own scan, whose offsets are those of the decoded text.
        """
        self.check_held(self.source.position)
        # An empty description has been read: it says that the image is decorative.
        self.editor.checked += is_description and not value.text.strip()
        inner = self._read(value, self.editor, placeholder, context, is_description)

        def in_source(offset: int) -> int:
            return start + value.source_offset(offset)

        edits = [
            replace(moved(edit, in_source), replacement=value.encode(edit.replacement), field=field)
            for edit in inner.edits
        ]
        whole = (
            value.requote(apply_edits(value.text, inner.edits)) if edits and value.requote else ""
        )
        if whole:
            end = in_source(len(value.text))
            edits = [replace(edits[0], start=start, end=end, replacement=whole)]
        self.edits += edits
        self.kept += (replace(moved(kept, in_source), field=field) for kept in inner.kept)
        return inner

    def _read(
        self,
        value: Decoded,
        editor: Editor,
        placeholder: str | None,
        context: Context | None,
        is_description: bool = True,
    ) -> "Scan":
        if self.depth >= _DEEPEST:
            raise FilterError(f"values are nested inside values more than {_DEEPEST} deep")
        inner = Scan(
            Source(value.text, closed=True),
            editor,
            self._reader,
            is_description=is_description,
            placeholder=placeholder,
            context=context,
            depth=self.depth + 1,
        )
        for _ in self._reader(inner):
            raise AssertionError("a closed source never waits")
        return inner


class _Passed(NamedTuple):
    text: Decoded
    start: int
    field: str


class Targets:
    def __init__(self, scan: Scan) -> None:
        self.ids: set[str] = set()
        self._scan = scan
        self._passed: dict[str, list[_Passed]] = defaultdict(list)
        self._read: set[int] = set()

    def pass_over(self, text: Decoded, start: int, field: str, ids: Iterable[str]) -> None:
        """Skip body text. If it has a label and an id, hold it: an image may yet refer to it."""
        scan = self._scan
        scan.skip(text.text)
        if ids and scan.reads_prose and scan.would_edit(text):
            scan.hold(start)
            for each in ids:
                self._passed[each].append(_Passed(text, start, field))

    def add(self, ids: Iterable[str]) -> None:
        """Make descriptions of these elements, be they ahead or behind."""
        scan = self._scan
        ordered_edits, ordered_kept = len(scan.edits), len(scan.kept)
        for each in ids:
            self.ids.add(each)
            for text, start, field in self._passed.pop(each, ()):
                if start in self._read:
                    continue
                if start < scan.settled:
                    raise FilterError("an image's description stands too far before the image")
                self._read.add(start)
                scan.editor.skipped -= len(text.text.strip())
                scan.read_value(text, start, field)
        _put_in_order(scan.edits, ordered_edits)
        _put_in_order(scan.kept, ordered_kept)


def _put_in_order(spans: list[Span], ordered: int) -> None:
    """Only the first `ordered` are. Sorting them all at every image would be quadratic."""
    late, spans[ordered:] = spans[ordered:], []
    for span in late:
        insort(spans, span, key=lambda each: each.start)
