"""`altguard neutralize`: filter standard input, and explain the result if asked."""

import io
import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from typing import Annotated, Any, cast

import typer

from guard import Edit, Kept, NeutralizeStream, Result
from guard.files import NotText, decoded_stream
from guard.stream import Shape
from service.cli.common import (
    AllowOption,
    AppOption,
    ConfigOption,
    JsonOption,
    LangOption,
    ProfileOption,
    RulesOption,
    chosen_app,
    warn,
    write,
    write_json,
)
from service.config.apps import DEFAULT_APP, App
from service.config.errors import InputError


def explanation(text: str, result: Result, app: App, *, has_own_terms: bool) -> dict[str, Any]:
    from guard.signals import SIGNALS, Sighting, score
    from service.html.formats import WHY_KEPT
    from service.shadow.reader import shipped_reader
    from service.shadow.sample import Delivery, delivered_signals

    line_ends = [found.start() for found in re.finditer("\n", text)]

    def placed(span: Edit | Kept) -> dict[str, Any]:
        line = bisect_left(line_ends, span.start) + 1
        return {"line": line, "text": text[span.start : span.end], **asdict(span)}

    seen = leaks = frozenset[str]()
    sightings: tuple[Sighting, ...] = ()
    if result.outcome != "exempt":
        reader = shipped_reader()
        seen = score([result.text], app.rules, app.profile, reader).signals
        delivery = Delivery(text, result.edits, result.kept)
        leaks = delivered_signals(seen, [delivery], app.rules, app.profile, reader)
        leaks &= app.profile.categories
        if leaks:
            rest, has_facts = (
                delivery.without_knowledge,
                any(k.reason == "fact" for k in result.kept),
            )
            scored = score([rest], app.rules, app.profile, reader, states_facts=has_facts)
            sightings = scored.sightings
    # A person's own terms would read as a leak, and text that was not read cannot be cleared.
    is_unknown = has_own_terms or (result.outcome in ("exempt", "unchecked") and not leaks)
    doubts = [text[kept.start : kept.end] for kept in result.kept if kept.reason == "doubt"]
    missed = [
        each._asdict()
        for each in sightings
        if each.signal in leaks
        and not any(each.words in words or words in each.words for words in doubts)
    ]
    return {
        "edits": list(map(placed, result.edits)),
        "kept": [placed(kept) | {"why": WHY_KEPT[kept.reason]} for kept in result.kept],
        "missed": [] if is_unknown else missed,
        "detected": sorted(seen, key=SIGNALS.index),
        "leaks": None if is_unknown else sorted(leaks, key=SIGNALS.index),
    }


def explanation_lines(explained: dict[str, Any]) -> Iterator[str]:
    for each in sorted(explained["edits"] + explained["kept"], key=lambda each: each["start"]):
        where = f"line {each['line']}" + (f", {each['field']!r}" if each["field"] else "")
        rule = f"[{each['category']}, {each['rule']}]"
        if "reason" in each:
            yield f"{where}: {each['text']!r} kept as {each['reason']}  {rule}  {each['why']}."
        else:
            yield f"{where}: {each['text']!r} -> {each['replacement']!r}  {rule}"
    for each in explained["missed"]:
        yield "{words!r} was left in, and may be a label  [{signal}, {detector}]".format(**each)
    yield f"detectors still see: {', '.join(explained['detected']) or 'nothing'}"
    if explained["leaks"] is not None:
        yield f"counts as a leak: {', '.join(explained['leaks']) or 'nothing'}"


def neutralize(
    lang: LangOption = None,
    shape: Annotated[Shape | None, typer.Option(help="Default: detect.")] = None,
    profile: ProfileOption = None,
    allow: AllowOption = None,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Say what was removed, kept and still detected, on standard error."
        ),
    ] = False,
    app: AppOption = DEFAULT_APP,
    rules: RulesOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Filter the text on standard input."""
    own = chosen_app(config, app, rules, profile)
    stream = NeutralizeStream(
        lang=lang, shape=shape, profile=cast(str, own.profile), allow=allow or (), rules=own.rules
    )
    if sys.stdin.isatty():
        warn("reading text from the terminal; end it with Ctrl-D")
    emit = write if not as_json else len
    chunks = []
    for chunk in _standard_input():
        chunks.append(chunk)
        emit(stream.feed(chunk))
    emit(stream.finish())
    text, result = "".join(chunks), stream.result
    explained = explanation(text, result, own, has_own_terms=bool(allow)) if explain else None
    if as_json:
        edits, kept = list(map(asdict, result.edits)), list(map(asdict, result.kept))
        reply = {"text": result.text, "outcome": result.outcome, "edits": edits, "kept": kept}
        write_json(reply | ({"explanation": explained} if explained else {}))
    elif result.outcome == "unchecked":
        warn("some of the text is in a language with no lexicon, and was not checked")
    if explained:
        start = [] if text.endswith("\n") or not text else [""]
        caveat = " to the filter, but not to the detectors"
        outcome = result.outcome + caveat * bool(explained["missed"] and result.outcome == "clean")
        lines = [*start, *explanation_lines(explained), f"outcome: {outcome}"]
        print("\n".join(lines), file=sys.stderr)
    elif not as_json and any(kept.reason == "doubt" for kept in result.kept):
        warn("a possible label was left in; --explain shows it")


def _standard_input() -> Iterator[str]:
    """As it arrives, so that the command can sit in a pipe behind a model."""
    source = cast(io.BufferedReader, sys.stdin.buffer)
    first = source.read1(2**16)
    if first.startswith((b"%PDF-", b"PK\x03\x04")):
        raise InputError("standard input is a document; give its path to `altguard check`")
    try:
        yield from decoded_stream(chain([first], iter(lambda: source.read1(2**16), b"")))
    except NotText as error:
        raise InputError(f"standard input is {error}") from None
