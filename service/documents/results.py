"""The results of `altguard describe`, as JSON Lines or CSV: written as they come, and resumed."""

import csv
import io
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from service.config.errors import InputError
from service.config.files import replacing
from service.reports.spreadsheet import inert

FORMAT = 1
DIGEST_LENGTH = 16
_SUFFIXES = (".jsonl", ".ndjson", ".csv")
_COLUMNS = ("file", "alt", "description", "decorative", "outcome", "doubts", "error", "request")
_HEADER = "\ufeff".encode() + ",".join(_COLUMNS).encode() + b"\r\n"

Result = dict[str, Any]


class Results:
    """A result's `request` is FORMAT-SETUP-IMAGE: hashes of all that decided it.

    It is empty for a failure that cost nothing, which the next run therefore tries again.
    """

    def __init__(self, path: Path, setup: str) -> None:
        if path.suffix.lower() not in _SUFFIXES:
            raise InputError(f"{path}: the name must end in .jsonl or .csv")
        self.path = path
        self._is_csv = path.suffix.lower() == ".csv"
        self._prefix = f"{FORMAT}-{setup}-"
        self._by_file: dict[str, Result] = {}
        self._by_request: dict[str, Result] = {}
        self._lines = 0
        try:
            self._resume(path.read_bytes() if path.exists() else b"")
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    def request(self, image: str) -> str:
        return self._prefix + image

    def answer_to(self, request: str) -> Result | None:
        return self._by_request.get(request)

    def add(self, result: Result) -> None:
        earlier = self._by_file.get(self._name(result))
        if earlier and earlier["request"] and not result["request"] and not earlier.get("error"):
            return  # what was paid for outlasts a passing failure
        if earlier and self._line(earlier) == self._line(result):
            return
        try:
            with self.path.open("ab") as file:
                file.write(self._line(result))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}") from None
        self._take(result)

    def tidy(self) -> None:
        """Leave one line for each file: its last."""
        if self._lines > len(self._by_file):
            lines = map(self._line, self._by_file.values())
            try:
                with replacing(self.path) as draft:
                    draft.write_bytes(_HEADER * self._is_csv + b"".join(lines))
            except OSError as error:
                raise InputError(f"{self.path}: {error.strerror}") from None

    def _resume(self, data: bytes) -> None:
        head = _HEADER * self._is_csv
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not data:
            self.path.write_bytes(head)
            return
        lines = data.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
        if self._is_csv and lines[0].rstrip() != head[3:].rstrip():
            raise InputError(f"{self.path} is not as `altguard describe` wrote it; name another")
        torn = b""
        for number, line in enumerate(lines, 1):
            if number <= self._is_csv or not line.strip():
                continue
            result = self._parsed(line)
            if number == len(lines) and self._is_torn(line, result):
                torn = line
                continue
            if result is None:
                raise InputError(f"{self.path}:{number}: not a result of `altguard describe`")
            if result["request"] and not result["request"].startswith(self._prefix):
                raise InputError(
                    f"{self.path} holds results of another model, policy, release or set of "
                    "options; name another file"
                )
            self._take(result)
        with self.path.open("r+b") as file:
            file.truncate(len(data) - len(torn))
            file.seek(0, 2)
            file.write(b"\n" * (not torn and not data.endswith(b"\n")))

    def _is_torn(self, line: bytes, result: Result | None) -> bool:
        """A killed process may have left a line without its end."""
        if line.endswith(b"\n"):
            return False
        if self._is_csv:
            return not result or len(result["request"]) < len(self._prefix) + DIGEST_LENGTH
        with suppress(ValueError):
            json.loads(line)
            return False
        return line.startswith(b'{"file": '[: len(line)])

    def _take(self, result: Result) -> None:
        self._lines += 1
        self._by_file[self._name(result)] = result
        if result["request"]:
            self._by_request[result["request"]] = result

    def _name(self, result: Result) -> str:
        return str(_cell(result["file"]) if self._is_csv else result["file"])

    def _line(self, result: Result) -> bytes:
        if not self._is_csv:
            line = json.dumps(result, ensure_ascii=False) + "\n"
        else:
            doubts = sum(kept["reason"] == "doubt" for kept in result.get("kept", ()))
            row = {"doubts": doubts if "alt" in result else ""} | result
            csv.writer(text := io.StringIO()).writerow(_cell(row.get(key, "")) for key in _COLUMNS)
            line = text.getvalue()
        return line.encode(errors="backslashreplace")

    def _parsed(self, line: bytes) -> Result | None:
        try:
            if not self._is_csv:
                result = json.loads(line)
            else:
                result = dict(zip(_COLUMNS, next(csv.reader([line.decode()])), strict=True))
                if result["error"]:
                    return {key: result[key] for key in ("file", "error", "request")}
                del result["error"]
                result["decorative"] = result["decorative"].lower() == "true"
            is_result = isinstance(result["file"], str) and isinstance(result["request"], str)
            return result if is_result and ("alt" in result or "error" in result) else None
        except (ValueError, LookupError, TypeError, csv.Error):
            return None


def _cell(value: object) -> object:
    """On one line, so that a row that was cut short is the file's last line."""
    if isinstance(value, bool):
        return str(value).lower()
    return inert(" ".join(value.splitlines())) if isinstance(value, str) else value
