"""`altguard rules check`: validate the rules, and score cases against them."""

from pathlib import Path
from typing import Annotated, Any, cast

import typer

import guard
from service.cli.cases import read_cases
from service.cli.common import (
    ConfigOption,
    JsonOption,
    ProfileOption,
    RulesOption,
    write,
    write_json,
)
from service.config.apps import DEFAULT_APP, App, Policy
from service.config.sources import Config


def check(
    cases: Annotated[
        list[Path] | None,
        typer.Argument(help="JSON Lines of cases, or a .txt of lines that must not change."),
    ] = None,
    rules: RulesOption = None,
    profile: ProfileOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """Validate the rules and score your own cases. Exits with 1 if a case fails."""
    policy = Policy.from_settings(Config(config, {"rules": rules, "profile": profile}).load())
    report: dict[str, Any] = {
        "version": policy.rules.version,
        "languages": policy.rules.languages,
        "profiles": policy.rules.profiles,
    }
    if cases:
        report |= _score(cases, policy.apps[DEFAULT_APP])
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
