"""`altguard rules check`: validate the rules, and score a user's cases against them."""

from pathlib import Path
from typing import Annotated, Any, cast

import typer
from pydantic import BaseModel, ConfigDict, ValidationError

import guard
from guard.files import read_text, suggestion
from service.audit.records import json_values
from service.cli.common import (
    AppOption,
    ConfigOption,
    JsonOption,
    ProfileOption,
    RulesOption,
    chosen_app,
    write,
    write_json,
)
from service.config.apps import DEFAULT_APP, App
from service.config.errors import InputError


class Case(BaseModel):
    """With neither `expect` nor `remove`, the text must come back unchanged."""

    model_config = ConfigDict(extra="allow")

    text: str
    expect: str | None = None
    remove: list[str] = []
    keep: list[str] = []

    @property
    def is_labelled(self) -> bool:
        return bool(self.remove) or self.expect not in (None, self.text)

    def fault(self, output: str) -> str | None:
        if not self.is_labelled:
            return "changed" if output != self.text else None
        if output == self.text or any(label in output for label in self.remove):
            return "missed"
        if any(words.casefold() not in output.casefold() for words in self.keep):
            return "lost"
        return "wording" if self.expect not in (None, output) else None


def read_cases(path: Path) -> list[tuple[int, Case]]:
    """Cases with their line numbers, from JSON Lines, a JSON array, or lines of clean text."""
    text = read_text(path, InputError)
    if path.suffix.lower() == ".txt" and not text.lstrip().startswith('{"'):
        lines = enumerate(text.split("\n"), 1)
        cases = [(number, Case(text=line)) for number, line in lines if line.strip()]
    else:
        cases = _json_cases(path, text)
    if not cases:
        raise InputError(f"{path}: there are no cases in it")
    return cases


def _json_cases(path: Path, text: str) -> list[tuple[int, Case]]:
    cases = []
    for line, values in json_values(path, text, between=",[]"):
        try:
            cases.append((line, case := Case.model_validate(values)))
        except ValidationError as error:
            problem = error.errors()[0]
            where = problem["loc"][0] if problem["loc"] else 'each case is {"text": ...}'
            raise InputError(f"{path}:{line}: {where}: {problem['msg']}") from None
        # Other keys are the user's notes, but a misspelt one would turn the case around.
        for key in (case.model_extra or {}).keys() - {"kept"}:  # the shipped cases have that one
            if hint := suggestion(key.lower(), Case.model_fields.keys() - case.model_fields_set):
                raise InputError(f"{path}:{line}: unknown key {key!r}{hint}")
    return cases


def check(
    cases: Annotated[
        list[Path] | None,
        typer.Argument(help="JSON Lines of cases, or a .txt of lines that must not change."),
    ] = None,
    rules: RulesOption = None,
    app: AppOption = DEFAULT_APP,
    profile: ProfileOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Validate the rules and score your own cases. Exits with 1 if a case fails."""
    chosen = chosen_app(config, app, rules, profile)
    report: dict[str, Any] = {
        "version": chosen.rules.version,
        "languages": chosen.rules.languages,
        "profiles": chosen.rules.profiles,
    }
    if cases:
        report |= _score(cases, chosen)
    if as_json:
        write_json(report)
    else:
        write(_shown(report))
    if report.get("failures"):
        raise typer.Exit(1)


def _score(paths: list[Path], app: App) -> dict[str, Any]:
    counts = dict.fromkeys(("labelled", "cleaned", "innocent", "changed", "unchecked"), 0)
    failures = []
    for path, line, case in [(file, *entry) for file in paths for entry in read_cases(file)]:
        result = guard.neutralize(case.text, profile=cast(str, app.profile), rules=app.rules)
        fault = case.fault(result.text)
        counts["labelled" if case.is_labelled else "innocent"] += 1
        counts["cleaned"] += case.is_labelled and not fault
        counts["changed"] += fault == "changed"
        counts["unchecked"] += result.outcome == "unchecked"
        if fault:
            where = {"file": str(path), "line": line, "fault": fault}
            failures.append(where | {"text": case.text, "output": result.text})
    return counts | {"failures": failures}


def _shown(report: dict[str, Any]) -> str:
    lines = [
        f"rules {report['version']} are valid",
        f"languages: {', '.join(report['languages'])}",
        f"profiles: {', '.join(report['profiles'])}",
    ]
    for failure in report.get("failures", ()):
        lines.append("{file}:{line}: {fault}\n  in:  {text!r}\n  out: {output!r}".format(**failure))
    if "failures" in report:
        summary = "cleaned {cleaned}/{labelled}, innocent changed {changed}/{innocent}"
        lines.append(
            (summary + ", unchecked {unchecked}" * bool(report["unchecked"])).format(**report)
        )
    return "\n".join(lines) + "\n"
