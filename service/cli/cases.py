"""A user's own cases for the filter: reading them, and judging an output."""

import json
import re
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from guard.files import read_text, suggestion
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
    cases, decoder, at, line = [], json.JSONDecoder(), 0, 1
    next_value = re.compile(r"[^\s,\[\]]")
    counted = 0
    while found := next_value.search(text, at):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            values, at = decoder.raw_decode(text, counted)
            cases.append((line, case := Case.model_validate(values)))
        except json.JSONDecodeError as error:
            raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
        except ValidationError as error:
            problem = error.errors()[0]
            where = problem["loc"][0] if problem["loc"] else 'each case is {"text": ...}'
            raise InputError(f"{path}:{line}: {where}: {problem['msg']}") from None
        # Other keys are the user's notes, but a misspelt one would turn the case around.
        for key in case.model_extra or ():
            if hint := suggestion(key.lower(), Case.model_fields.keys() - case.model_fields_set):
                raise InputError(f"{path}:{line}: unknown key {key!r}{hint}")
    return cases
