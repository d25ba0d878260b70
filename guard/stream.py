"""The filter's one code path. `neutralize` is a stream that is fed once."""

from collections.abc import Iterable
from typing import Literal, get_args

from guard.checkpoint import checkpoint
from guard.editor import Editor
from guard.errors import FilterError
from guard.result import Edit, Kept, Outcome, Result, apply_edits
from guard.rules.profiles import Profile
from guard.ruleset import Rules, detector_of, profile_of, shipped_rules
from guard.shapes.elements import read_elements
from guard.shapes.json import read_json
from guard.shapes.payloads import Payloads
from guard.shapes.prose import read_prose
from guard.shapes.scan import FURTHEST_LOOK, Scan
from guard.shapes.sentences import read_gap
from guard.text.source import Reading, Source

Shape = Literal["prose", "json", "html", "xml", "yaml", "csv"]

# A pattern holds the GIL while it searches, so none is given more new text than this.
_SLICE = 65_536


class NeutralizeStream:
    """Filters a text that arrives in pieces. See `neutralize` for the options.

    What `feed` and `finish` return, joined, is what `neutralize` gives for the whole text.
    After a FilterError the stream is dead, and the text that it held is never returned.
    """

    def __init__(
        self,
        *,
        lang: str | None = None,
        shape: Shape | None = None,
        profile: str = "neutral",
        allow: Iterable[str] = (),
        rules: Rules | None = None,
    ) -> None:
        rules = rules or shipped_rules()
        if shape is not None and shape not in (get_args(Shape)):
            raise ValueError(f"shape must be {', '.join(map(repr, get_args(Shape)))} or None")
        # The service passes a profile that it has fitted to an app's field names.
        policy = profile if isinstance(profile, Profile) else profile_of(rules, profile)
        terms = (allow,) if isinstance(allow, str) else allow
        self._editor = Editor(detector_of(rules), policy, language_code(lang), terms)
        self._source = Source()
        self._scan = Scan(self._source, self._editor, read_prose)
        self._reading: Reading[None] | None = _read(self._scan, shape)
        self._is_off = policy.filters == "nothing"
        self._unread = ""
        self._held: list[str] = []
        self._received = 0
        self._released = 0
        self._payloads = Payloads()
        self._edits: list[Edit] = []
        self._output: list[str] = []
        self._result: Result | None = None

    def feed(self, chunk: str) -> str:
        """Take the next piece, and return the text that has become final."""
        if not isinstance(chunk, str):
            raise TypeError(f"text must be a str, not {type(chunk).__name__}")
        if len(chunk) > _SLICE and not self._source.closed:
            return "".join(
                [self.feed(chunk[at : at + _SLICE]) for at in range(0, len(chunk), _SLICE)]
            )
        self._unread += chunk
        # Most pieces of a stream end nothing, and are not worth waking the readers for.
        return "" if self._reading and self._source.would_wait(self._unread) else self._advance()

    def finish(self) -> str:
        """End the text, and return all that was still held."""
        if self._result is not None:
            return ""
        is_read, self._source.closed = self._source.closed and self._reading, True
        rest = "" if is_read else self._advance()
        self._reading = None
        editor, edits = self._editor, tuple(self._edits)
        skipped = self._received if self._is_off else editor.skipped + self._payloads.hidden
        outcome: Outcome = "neutralized" if edits else "clean"
        if self._is_off or (not editor.checked and (skipped or self._scan.has_structure)):
            outcome = "exempt"
        elif editor.unchecked:
            outcome = "unchecked"
        self._result = Result("".join(self._output), edits, outcome, skipped, self.kept)
        return rest

    @property
    def kept(self) -> tuple[Kept, ...]:
        """The labels that were left in so far, which can be asked at any time."""
        return tuple(map(self._payloads.placed, self._scan.kept)) if self._scan.kept else ()

    @property
    def result(self) -> Result:
        """The whole text, its edits and its outcome, once `finish` has been called."""
        if self._result is None:
            raise RuntimeError("the result is known only after finish()")
        return self._result

    def _advance(self) -> str:
        reading, scan, payloads = self._reading, self._scan, self._payloads
        chunk, self._unread = self._unread, ""
        if reading is None:
            raise FilterError("the stream has finished or failed")
        self._held.append(chunk)
        settled = self._received = self._received + len(chunk)
        if not self._is_off:
            self._reading = None  # stays so if anything below raises
            checkpoint()
            self._source.append(payloads.hide(chunk, self._source.closed))
            next(reading, None)
            scan.check_held(payloads.shown - FURTHEST_LOOK)
            self._reading, settled = reading, payloads.offset(scan.settled)
        if settled == self._released:
            return ""
        due = scan.edits[len(self._edits) :]
        edits = (
            [payloads.restored(edit) for edit in due if edit.start < scan.settled] if due else due
        )
        held, size = "".join(self._held), settled - self._released
        text = apply_edits(held[:size], edits, self._released)
        self._held, self._released = [held[size:]], settled
        self._edits += edits
        self._output.append(text)
        return text


def language_code(tag: str | None) -> str | None:
    """ "pt" for "pt-BR"."""
    return (tag or "").replace("_", "-").partition("-")[0].strip().lower() or None


def _read(scan: Scan, shape: Shape | None) -> Reading[None]:
    scan.declared = shape or ""
    if shape in ("html", "xml"):
        scan.has_structure = True
        yield from read_elements(scan, to_the_end=True)
    elif shape == "json":
        _, first = yield from read_gap(scan)
        if first == '"':  # unless we are told, a lone string is taken for a quotation
            yield from read_json(scan)
    yield from read_prose(scan, detects_shapes=shape != "prose")


def neutralize(
    text: str,
    *,
    lang: str | None = None,
    shape: Shape | None = None,
    profile: str = "neutral",
    allow: Iterable[str] = (),
    rules: Rules | None = None,
) -> Result:
    """Remove statements of a depicted person's race, skin tone, nationality and religion.

    `lang` (such as "en" or "pt-BR") and `shape` are detected when None. `allow` lists terms
    that a person uses of themself, which stay. `rules` defaults to the shipped rules.
    Raises FilterError if a single sentence or value is too long to check.
    """
    stream = NeutralizeStream(lang=lang, shape=shape, profile=profile, allow=allow, rules=rules)
    stream._source.closed = True  # known to be whole, so no reader need wait
    stream.feed(text)
    stream.finish()
    return stream.result
