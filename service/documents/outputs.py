"""A run's results as text, JSON or SARIF. Findings are written as they come, and not kept."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from service.documents.checking import Checked, Finding, Kind
from service.documents.folders import NO_DOCUMENT, Entry

JSON_FORMAT = 1
_MOST_NAMED = 5
_RULES: dict[Kind, tuple[str, str]] = {
    "label": ("error", "An image description states race, skin tone, nationality or religion"),
    "doubt": ("warning", "An image description may hold a label, for a person to decide"),
    "unchecked": ("note", "An image description could not be checked"),
}
_KEYS = [each.name for each in fields(Finding)]


@dataclass
class Tally:
    files: int = 0
    descriptions: int = 0
    accepted: int = 0
    fixed: int = 0
    open: Counter[Kind] = field(default_factory=Counter)
    errors: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    passed_over: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def add(self, checked: Checked) -> None:
        self.files += bool(checked.descriptions or not (checked.error or checked.skipped))
        self.descriptions += checked.descriptions
        self.accepted += checked.accepted
        self.fixed += sum(finding.fixed for finding in checked.findings)
        self.open.update(finding.kind for finding in checked.findings if not finding.fixed)
        self.notes += ((checked.file, note) for note in checked.notes)
        if checked.error:
            self.errors.append((checked.file, checked.error))
        if checked.skipped:
            self.skipped.append((checked.file, checked.skipped))

    def pass_over(self, entry: Entry) -> None:
        self.passed_over[entry.passed_over].append(entry.name)

    @property
    def all_skipped(self) -> list[tuple[str, str]]:
        return self.skipped + [(n, why) for why, names in self.passed_over.items() for n in names]

    @property
    def exit_code(self) -> int:
        return 2 if self.errors or not (self.files or self.skipped) else int(bool(self.open))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summary_lines(tally: Tally, names_all: bool) -> Iterator[str]:
    for reason, names in tally.passed_over.items():
        if names_all or len(names) <= _MOST_NAMED:
            listed = ", ".join(names)
        elif reason == NO_DOCUMENT:
            types = Counter(Path(name).suffix.lower() or "untyped" for name in names)
            listed = ", ".join(f"{count:,} {suffix}" for suffix, count in types.most_common())
        else:
            listed = f"{', '.join(names[:_MOST_NAMED])} and more; --verbose names all"
        yield f"Skipped {len(names):,} ({reason}): {listed}"
    results = [
        (tally.fixed, "fixed"),
        (tally.open["label"], "to fix"),
        (tally.open["doubt"], "in doubt"),
        (tally.open["unchecked"], "unchecked"),
        (tally.accepted, "accepted"),
    ]
    found = ", ".join(f"{count:,} {what}" for count, what in results if count) or "no findings"
    line = f"Read {_count(tally.descriptions, 'description')} in {_count(tally.files, 'file')}"
    line = f"{line}: {found}." if tally.files else "Found no file to check."
    if tally.skipped:
        line += f" {_count(len(tally.skipped), 'file')} skipped."
    yield line + f" {_count(len(tally.errors), 'file')} failed." * bool(tally.errors)
    hints = ["--fix applies the mends"] * bool(tally.open["label"])
    if tally.open:
        yield "; ".join([*hints, "--accept ID keeps a description as it is."])


def _verdict(finding: Finding) -> str:
    categories = ", ".join(finding.categories).replace("_", " ")
    if finding.kind == "label":
        return f"{'fixed' if finding.fixed else 'label'} ({categories})"
    if finding.kind == "doubt":
        return f'doubt ({categories}): is "{finding.detail}" a guess about a person?'
    return f"unchecked: {finding.detail}"


def as_text(finding: Finding) -> str:
    where = (finding.file, finding.member, finding.line, finding.column)
    head = ":".join(str(each) for each in where if each)
    lines = [f"{head}: {finding.place}: {_verdict(finding)} [{finding.id}]"]
    texts = (
        [(" ", finding.text)]
        if finding.mend is None
        else [("-", finding.text), ("+", finding.mend)]
    )
    lines += (f"  {mark} {' '.join(text.split())}" for mark, text in texts)
    return "\n".join(lines) + "\n"


class JsonOutput:
    """One JSON document, whose array of findings is left open until the end."""

    def __init__(self, rules_version: str) -> None:
        self._rules_version = rules_version
        self._separator = "\n"

    def opening(self) -> str:
        return f'{{"format": {JSON_FORMAT}, "rules": "{self._rules_version}", "findings": ['

    def finding(self, finding: Finding) -> str:
        return self._item({key: getattr(finding, key) for key in _KEYS})

    def closing(self, tally: Tally) -> str:
        counts = {
            key: getattr(tally, key) for key in ("files", "descriptions", "accepted", "fixed")
        }
        lists = {"errors": tally.errors, "skipped": tally.all_skipped, "notes": tally.notes}
        rest: dict[str, Any] = {
            key: [{"file": file, "message": message} for file, message in pairs]
            for key, pairs in lists.items()
        }
        rest["summary"] = counts | {kind: tally.open[kind] for kind in _RULES}
        return f"\n],{_dumped(rest, indent=2)[1:]}\n"

    def _item(self, value: object) -> str:
        text, self._separator = self._separator + _dumped(value), ",\n"
        return text


class SarifOutput(JsonOutput):
    """SARIF 2.1.0. What has been fixed is no result."""

    def opening(self) -> str:
        rules = [
            {
                "id": kind,
                "shortDescription": {"text": text},
                "defaultConfiguration": {"level": level},
            }
            for kind, (level, text) in _RULES.items()
        ]
        driver = {"name": "altguard", "version": version("altguard"), "rules": rules}
        tool = {"driver": driver | {"properties": {"rules": self._rules_version}}}
        return (
            '{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", '
            f'"runs": [{{"tool": {_dumped(tool)}, "columnKind": "unicodeCodePoints", "results": ['
        )

    def finding(self, finding: Finding) -> str:
        if finding.fixed:
            return ""
        place = ", ".join(filter(None, (finding.member, finding.place)))
        message = f'{place}: {_verdict(finding)} "{finding.text}"'
        message += f' Mend: "{finding.mend}"' * (finding.mend is not None)
        # Code scanning wants a line, even of a file that has none.
        is_text = finding.line and not finding.member
        region = {"startLine": finding.line, "startColumn": finding.column} if is_text else None
        return self._item(
            {
                "ruleId": finding.kind,
                "level": _RULES[finding.kind][0],
                # In a message, square brackets make a link.
                "message": {"text": message.replace("[", "\\[").replace("]", "\\]")},
                "locations": [_location(finding.file, region or {"startLine": 1})],
                "partialFingerprints": {"altguard/v1": finding.id},
            }
        )

    def closing(self, tally: Tally) -> str:
        lists = (("error", tally.errors), ("warning", tally.skipped + tally.notes))
        notices = [
            {"level": level, "message": {"text": message}, "locations": [_location(file)]}
            for level, pairs in lists
            for file, message in pairs
        ]
        run = {"executionSuccessful": tally.exit_code < 2, "toolExecutionNotifications": notices}
        return f'\n], "invocations": [{_dumped(run)}]}}]}}\n'


def _location(file: str, region: object = None) -> dict[str, Any]:
    path, here = Path(file).absolute(), Path.cwd()
    is_here = path.is_relative_to(here)
    uri = quote(os.fsencode(path.relative_to(here).as_posix())) if is_here else path.as_uri()
    physical = {"artifactLocation": {"uri": uri}} | ({"region": region} if region else {})
    return {"physicalLocation": physical}


def _dumped(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
