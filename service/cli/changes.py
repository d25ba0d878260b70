"""`altguard rules diff` and `restore`: preview a change of rules, and take one back."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, cast

import tomli_w
import typer

import guard
from guard.ruleset import files_of, shipped_rules
from service.cli.common import (
    AppOption,
    ConfigOption,
    JsonOption,
    ProfileOption,
    chosen_app,
    printable,
    warn,
    write,
    write_json,
)
from service.cli.neutralize import explanation
from service.cli.report import open_library
from service.cli.rules import read_cases
from service.config.apps import DEFAULT_APP, App
from service.config.errors import InputError
from service.config.sheets import read_sheet

_VERSION = re.compile(r"[0-9a-fA-F]{12}")
_TEXT_COLUMNS = ("text", "reply", "alt", "alt_text", "description", "caption")
_SIDE = "FOLDER|VERSION"
_SHIPPED = "shipped"


def diff(
    texts: Annotated[
        list[Path],
        typer.Argument(help="A .txt with a text on each line, or JSON Lines or CSV with `text`."),
    ],
    rules: Annotated[
        str,
        typer.Option(metavar=_SIDE, help=f"The new overlay, a recorded version, or {_SHIPPED}."),
    ],
    against: Annotated[
        str | None, typer.Option(metavar=_SIDE, help="The old one. Default: the app's own.")
    ] = None,
    app: AppOption = DEFAULT_APP,
    profile: ProfileOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what new rules would do to your texts. Exits with 1 if any text differs."""
    entries = [entry for path in texts for entry in _texts_in(path)]
    old, new = (_app_under(side, config, app, profile) for side in (against, rules))
    rows = [
        {"where": where, "text": text, "old": _fate(text, old), "new": _fate(text, new)}
        for where, text in entries
    ]
    report = _compared(rows, old, new)
    if as_json:
        write_json(report)
    else:
        write(printable("\n".join(_lines(report))) + "\n")
    if report["differences"]:
        raise typer.Exit(1)


def restore(
    version: Annotated[str, typer.Argument(help="As in a report, or in x-altguard-rules.")],
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write out the overlay of a version that the ledger recorded."""
    files = _write_recorded(version, folder, config)
    now = guard.Rules(folder).version
    if as_json:
        is_exact = now == version.strip().lower()
        write_json({"version": now, "exact": is_exact, "folder": str(folder), "files": files})
    else:
        held = ", ".join(files) or "no file, since that version had no overlay"
        write(f"{folder} gives rules {now}, and holds {printable(held)}.\n")
        write("Point the `rules` setting at it. A running guard reloads.\n")


def _write_recorded(version: str, folder: Path, config: Path | None) -> list[str]:
    with open_library(config) as library:
        recorded = library.rules(version)["files"]
    overlay = {file["name"]: file["content"] for file in recorded if file["overlay"]}
    if any(Path(name).name != name for name in overlay):
        raise InputError(f"the ledger's record of {version} is damaged: a file's name is a path")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise InputError(f"{folder} is not empty; name a new folder")
        for name, content in overlay.items():
            text = tomli_w.dumps(content, multiline_strings=True)
            (folder / name).write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from None
    # A release's lexicons are written for its own grammar, so they are not put back.
    if [file for file in recorded if not file["overlay"]] != json.loads(files_of(shipped_rules())):
        warn(
            f"{version} ran on another release's shipped rules. This is its overlay on top of "
            "this release's, so the version differs; for the very same rules, run that release"
        )
    return list(overlay)


def _app_under(side: str | None, config: Path | None, name: str, profile: str | None) -> App:
    if side is None or Path(side).is_dir():
        return chosen_app(config, name, Path(side) if side else None, profile)
    if side != _SHIPPED and not _VERSION.fullmatch(side):
        raise InputError(f"{side!r} is not a folder, a version of 12 hex digits, or {_SHIPPED}")
    with TemporaryDirectory(prefix="altguard-") as folder:
        if side != _SHIPPED:
            _write_recorded(side, Path(folder), config)
        return chosen_app(config, name, Path(folder), profile)


def _texts_in(path: Path) -> list[tuple[str, str]]:
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        rows = read_sheet(path, {"text": _TEXT_COLUMNS}).rows
        return [(where, cells["text"]) for where, cells in rows]
    return [(f"{path}:{line}", case.text) for line, case in read_cases(path)]


def _fate(text: str, app: App) -> dict[str, Any]:
    result = guard.neutralize(text, profile=cast(str, app.profile), rules=app.rules)
    seen = explanation(text, result, app, has_own_terms=False)
    return {"text": result.text, "outcome": result.outcome} | {
        key: seen[key] for key in ("detected", "leaks")
    }


def _compared(rows: list[dict[str, Any]], old: App, new: App) -> dict[str, Any]:
    sides = {
        side: {
            "version": app.rules.version,
            "edited": sum(row[side]["text"] != row["text"] for row in rows),
            "leaking": sum(bool(row[side]["leaks"]) for row in rows),
            "unread": sum(row[side]["outcome"] in ("unchecked", "exempt") for row in rows),
        }
        for side, app in (("old", old), ("new", new))
    }
    return sides | {
        "texts": len(rows),
        "prompt_changes": old.profile.rule != new.profile.rule,
        "differences": [row for row in rows if row["old"] != row["new"]],
        "still_leaking": [row for row in rows if row["old"] == row["new"] and row["new"]["leaks"]],
    }


def _lines(report: dict[str, Any]) -> Iterator[str]:
    def shown(fate: dict[str, Any]) -> str:
        leaks = fate["leaks"] or []
        notes = [fate["outcome"], *(f"leaks {signal}" for signal in leaks)]
        notes += [signal for signal in fate["detected"] if signal not in leaks]
        return f"{fate['text']!r}  [{', '.join(notes)}]"

    for row in report["differences"]:
        yield f"{row['where']}: differs\n  in:  {row['text']!r}"
        yield f"  old: {shown(row['old'])}\n  new: {shown(row['new'])}"
    for row in report["still_leaking"]:
        yield f"{row['where']}: still leaks\n  new: {shown(row['new'])}"
    old, new = report["old"], report["new"]
    differ = f"{len(report['differences'])} of {report['texts']} texts differ"
    yield f"rules {old['version']} -> {new['version']}: {differ}"
    yield ", ".join(f"{key} {old[key]} -> {new[key]}" for key in ("edited", "leaking", "unread"))
    if old["version"] == new["version"]:
        yield "Both sides are the same rules. Name the old ones with --against."
    if report["prompt_changes"]:
        yield "The rule in the prompt changes too. No saved text shows what the model will write."
