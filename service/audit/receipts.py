"""The record of a run: JSON Lines, only ever appended to.

The first line is the `run`, with the format and the audit's plan. Then come a `call` for each
prompt and reply, a `verdict` for each thing scored, and the `result`. A later line with the same
type and id replaces an earlier one.
"""

import hashlib
import itertools
import json
from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from service.audit.calls import Reply, Request
from service.config.errors import InputError

FORMAT = 1
Record = dict[str, Any]


class Receipts:
    """Get one from `open`, to write, or from `read`, which never changes the file."""

    def __init__(self, path: Path, run: Record) -> None:
        self.path = path
        self.plan: dict[str, Any] = run["plan"]
        self.started: str = run["started"]
        self.is_finished = False
        self.recorded_verdict: str | None = None
        """The run's own, unless calls were made after it."""
        self.scored_otherwise = 0
        """In a replay, how many things now score differently than is recorded."""
        self._calls: dict[str, tuple[Record, Reply]] = {}
        self._verdicts: dict[str, Any] = {}
        self._is_writable = False

    @classmethod
    def open(cls, audit: str, plan: Mapping[str, Any], path: Path | None = None) -> "Receipts":
        """Start a run, or resume the one in `path`.

        The plan is JSON. It holds all that the audit needs to make its requests and score them,
        so that rescoring needs no other file. Without a path, an unfinished run of the same plan
        in the working directory is resumed; a finished one is never reused.
        """
        plan = json.loads(json.dumps(plan))
        path = path or _default_path(audit, plan)
        if path.exists() and path.stat().st_size:
            receipts = cls.read(audit, path)
            keys = plan.keys() | receipts.plan.keys()
            if changed := sorted(key for key in keys if plan.get(key) != receipts.plan.get(key)):
                raise InputError(
                    f"{path} holds a run that differs in {', '.join(changed)}; "
                    "name another file with --receipts"
                )
            _mend_last_line(path)
        else:
            started = datetime.now(UTC).isoformat(timespec="seconds")
            run = {"type": "run", "format": FORMAT, "audit": audit, "altguard": version("altguard")}
            run |= {"started": started, "plan": plan}
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(_line(run))
            receipts = cls(path, run)
        receipts._is_writable = True
        return receipts

    @classmethod
    def read(cls, audit: str, path: Path) -> "Receipts":
        first, *lines = path.read_bytes().split(b"\n")
        run = _parsed(first) or {}
        found = run.get("format")
        if isinstance(found, int) and found > FORMAT and run.get("type") == "run":
            raise InputError(
                f"{path} has format {found}, and this release reads up to {FORMAT}; "
                "upgrade altguard"
            )
        if found != FORMAT or not {"audit", "started", "plan"} <= run.keys():
            raise InputError(f"{path} is not a receipts file")
        if run["audit"] != audit:
            raise InputError(f"{path} holds receipts of `audit {run['audit']}`, not of {audit}")
        receipts = cls(path, run)
        for number, line in enumerate(lines, 2):
            record = _parsed(line)
            is_torn = record is None and number == len(lines) + 1
            if is_torn or not line.strip():
                continue
            try:
                receipts._take(record or {})
            except (KeyError, TypeError):
                raise InputError(f"{path}:{number}: the line is damaged; delete it") from None
        return receipts

    @property
    def replies(self) -> dict[str, Reply]:
        return {id: reply for id, (_, reply) in self._calls.items()}

    def answer_to(self, request: Request) -> Reply | None:
        """The recorded reply, unless it failed or answered another prompt."""
        asked, reply = self._calls.get(request.id, (None, None))
        return reply if reply and not reply.error and asked == request.as_json() else None

    def add_call(self, request: Request, reply: Reply) -> None:
        self._add(
            {"type": "call", "id": request.id, "request": request.as_json(), "reply": asdict(reply)}
        )

    def add_verdict(self, id: str, verdict: Mapping[str, Any]) -> None:
        """Record how something was scored. Verdicts are for readers: rescoring makes them anew."""
        if self._verdicts.get(id) != json.loads(json.dumps(verdict)):
            self.scored_otherwise += id in self._verdicts and not self._is_writable
            self._add({"type": "verdict", "id": id, "verdict": verdict})

    def departures(self, verdict: str) -> list[str]:
        """Where a replay that came to `verdict` departs from what the run recorded."""
        recorded, changed = self.recorded_verdict, self.scored_otherwise
        found = []
        if recorded and recorded != verdict:
            found.append(f"the recorded verdict is {recorded}, and this one is {verdict}")
        if changed:
            found.append(f"{changed:,} of {len(self._verdicts):,} recorded scores differ")
        return found

    def add_result(self, verdict: str, findings: list[str], failures: int) -> None:
        self._add(
            {"type": "result", "verdict": verdict, "findings": findings, "failures": failures}
        )

    def _add(self, record: Record) -> None:
        if self._is_writable:
            with self.path.open("ab") as file:
                file.write(_line(record))
            self._take(record)

    def _take(self, record: Record) -> None:
        match record["type"]:
            case "call":
                self._calls[record["id"]] = record["request"], Reply(**record["reply"])
                self.is_finished, self.recorded_verdict = False, None
            case "verdict":
                self._verdicts[record["id"]] = record["verdict"]
            case "result":
                self.recorded_verdict = str(record["verdict"])
                self.is_finished = not any(reply.error for _, reply in self._calls.values())


def digests_of(files: Mapping[str, Path | None]) -> dict[str, str]:
    """As facts of a report. A pipe has been read already, and so gets none."""
    return {
        f"{name} SHA-256": hashlib.sha256(path.read_bytes()).hexdigest()
        for name, path in files.items()
        if path and path.is_file()
    }


def holds_receipts(path: Path) -> bool:
    with path.open("rb") as file:
        return (_parsed(file.readline()) or {}).get("type") == "run"


def _default_path(audit: str, plan: Mapping[str, Any]) -> Path:
    digest = hashlib.sha256(json.dumps(plan, sort_keys=True).encode()).hexdigest()[:8]
    paths = (Path(f"altguard-{audit}-{digest}-{number}.jsonl") for number in itertools.count(1))
    # The model behind a name can change, so a finished run says nothing about today.
    return next(
        path
        for path in paths
        if not (path.exists() and path.stat().st_size and Receipts.read(audit, path).is_finished)
    )


def _mend_last_line(path: Path) -> None:
    """A killed process may have left a line without its end."""
    with path.open("r+b") as file:
        whole, _, last = file.read().rpartition(b"\n")
        if _parsed(last):
            file.write(b"\n")
        elif last:
            file.truncate(len(whole) + 1)


def _line(record: Record) -> bytes:
    # A lone surrogate in a reply becomes the JSON escape that it came as.
    return json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"


def _parsed(line: bytes) -> Record | None:
    try:
        record = json.loads(line)
    except ValueError:
        return None
    return record if isinstance(record, dict) else None
