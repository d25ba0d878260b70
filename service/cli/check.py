"""`altguard check`: the image descriptions in stored files."""

import codecs
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from service.cli.common import (
    AllowOption,
    AppOption,
    ConfigOption,
    JsonOption,
    LangOption,
    ProfileOption,
    RulesOption,
    chosen_app,
    printable,
    warn,
    write,
)
from service.config.apps import DEFAULT_APP
from service.config.errors import InputError

if TYPE_CHECKING:
    from service.documents.accepted import Accepted
    from service.documents.checking import Checked


def _repeatable(*names: str, metavar: str, help: str) -> object:
    return typer.Option(*names, metavar=metavar, help=f"{help} Repeatable.", show_default=False)


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files, or folders to search. Default: this one.", readable=False),
    ] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Write the mends into the files.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print what --fix would change.")] = False,
    as_json: JsonOption = False,
    sarif: Annotated[bool, typer.Option("--sarif", help="Print SARIF, for code scanning.")] = False,
    column: Annotated[
        list[str] | None,
        _repeatable("--column", "--field", metavar="NAME", help="Of CSV or JSON. Default: detect."),
    ] = None,
    accept: Annotated[
        list[str] | None,
        _repeatable(metavar="ID", help="Keep the description with this id from now on, or 'all'."),
    ] = None,
    accepted: Annotated[
        Path | None, typer.Option(help="Default: the nearest .altguard-accepted.toml.")
    ] = None,
    exclude: Annotated[
        list[str] | None, _repeatable(metavar="PATTERN", help="As a line of .gitignore.")
    ] = None,
    app: AppOption = DEFAULT_APP,
    profile: ProfileOption = None,
    lang: LangOption = None,
    allow: AllowOption = None,
    encoding: Annotated[
        str | None, typer.Option(help="Of text that is neither Unicode nor Windows-1252.")
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Name every skipped file.")] = False,
    rules: RulesOption = None,
    config: ConfigOption = None,
) -> None:
    """Find labels in the image descriptions of stored files.

    Reads HTML, Markdown, SVG, EPUB, Office and OpenDocument files, tagged PDF, CSV and JSON Lines.
    Exits with 0 if clean, 1 with findings and 2 on an error.
    """
    from guard.stream import language_code
    from service.documents import outputs
    from service.documents.accepted import Accepted
    from service.documents.checking import Action, Checked, check_file
    from service.documents.folders import Entry, entries
    from service.documents.reading import Criteria

    if diff + as_json + sarif > 1 or (fix and diff):
        raise InputError("choose one of --diff, --json and --sarif, and --diff without --fix")
    if accept and (fix or diff or as_json or sarif):
        raise InputError("run --accept by itself first, so that a mistyped id changes nothing")
    if accepted and not accept and not accepted.is_file():
        raise InputError(f"{accepted}: no such file")
    policy = chosen_app(config, app, rules, profile)
    if policy.profile.filters == "nothing":
        raise InputError(f"the profile {policy.profile.name} checks nothing; choose another")
    criteria = Criteria(
        policy.rules,
        policy.profile,
        language_code(lang),
        tuple(allow or ()),
        tuple(column or ()),
        _known_encoding(encoding),
    )
    kept, tally = Accepted(accepted), outputs.Tally()
    action: Action = "fix" if fix else "diff" if diff else "report"
    found: list[Entry] = []
    for entry in entries(paths or [Path()], exclude or ()):
        (tally.pass_over if entry.passed_over else found.append)(entry)

    def results() -> Iterator[Checked]:
        with _progress(len(found)) as advance:
            for entry in found:
                checked = Checked(entry.name, error=entry.error, skipped=entry.skipped)
                if not (entry.error or entry.skipped):
                    checked = check_file(Path(entry.name), criteria, kept, action, entry.is_named)
                tally.add(checked)
                yield checked
                for note in (*checked.notes, checked.skipped and f"skipped: {checked.skipped}"):
                    if note:
                        warn(f"{checked.file}: {note}")
                if checked.error:
                    warn(f"{checked.file}: error: {checked.error}")
                advance()

    if accept:
        _accept(results(), accept, kept)
        raise typer.Exit(2 * bool(tally.errors))
    if as_json or sarif:
        output = (outputs.SarifOutput if sarif else outputs.JsonOutput)(policy.rules.version)
        write(output.opening())
        for checked in results():
            write("".join(map(output.finding, checked.findings)))
        write(output.closing(tally))
    else:
        for checked in results():
            _show(checked.diff)
            for finding in checked.findings:
                if not diff:
                    _show(printable(outputs.as_text(finding)))
                elif finding.kind != "label":  # standard output is a patch
                    print(printable(outputs.as_text(finding)), end="", file=sys.stderr)
    summary = printable("\n".join(outputs.summary_lines(tally, verbose))) + "\n"
    (sys.stderr.write if diff or as_json or sarif else write)(summary)
    raise typer.Exit(tally.exit_code)


def _known_encoding(name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise InputError(f"--encoding: {name!r} is unknown; try one such as shift_jis") from None


def _accept(results: Iterator["Checked"], ids: list[str], accepted: "Accepted") -> None:
    wanted = {each.strip("[] ").lower() for each in ids}
    chosen = [
        finding
        for checked in results
        for finding in checked.findings
        if finding.id in wanted or "all" in wanted
    ]
    if unknown := wanted - {"all", *(finding.id for finding in chosen)}:
        raise InputError(f"no open finding in these paths has the id {', '.join(sorted(unknown))}")
    accepted.add((Path(finding.file), finding.text) for finding in chosen)
    write(f"Accepted {len(chosen):,}, in {accepted.path}\n")


def _show(text: str) -> None:
    if text and sys.stdout.isatty():
        print(printable(text.replace("\r\n", "\n")), end="")  # above the progress bar
    elif text:
        write(text)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True, highlight=False, markup=False, emoji=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as progress:
        bar = progress.add_task("Checking", total=total)
        yield lambda: progress.advance(bar)
