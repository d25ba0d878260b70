"""Counts that a stop found undelivered. They wait in `data_dir` for any guard of that ledger.

A file holds the numbered batches of one run, and the database takes each number once. So a file
may be sent again after a crash, or by two replicas at once, and needs no lock.
"""

import gzip
import hashlib
import logging
import os
import re
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from service.config.settings import Settings
from service.ledger import LedgerError
from service.ledger.entries import Batch, Cell, Run, Series
from service.telemetry.metrics import Metrics

FORMAT = 1
"""A new count, label or field of a run makes a new format, which an older guard leaves alone."""

# The name alone says what was lost, if the content cannot be read.
_NAME = re.compile(
    r"(?P<run>[0-9a-f]{32})\.(?P<since>\d{10})-(?P<until>\d{10})\.(?P<entries>\d{1,15})"
    r"\.json\.gz(?P<is_draft>\.part)?"
)
_SET_ASIDE = ".damaged"
_DRAFT_SECONDS = 60
"""A younger draft may still be being written by another replica."""

log = logging.getLogger(__name__)

Write = Callable[[Run, Batch], None]


class _Delivery(msgspec.Struct):
    run: Run
    number: int
    counts: list[tuple[int, Series, dict[str, int]]]
    sums: list[tuple[Cell, dict[str, int]]]
    reserves: list[tuple[Cell, dict[str, int]]]
    rules: dict[str, str]
    days_to_publish: frozenset[int]

    @classmethod
    def of(cls, run: Run, batch: Batch) -> Self:
        # Sorted, or the order would tell which group came in which minute.
        return cls(
            run,
            batch.number,
            [(*key, dict(tally)) for key, tally in sorted(batch.counts.items())],
            [(cell, dict(sums)) for cell, sums in sorted(batch.sums.items())],
            [(cell, dict(sums)) for cell, sums in sorted(batch.reserves.items())],
            batch.rules,
            batch.days_to_publish,
        )

    @property
    def batch(self) -> Batch:
        return Batch(
            self.number,
            counts={(minute, labels): Counter(tally) for minute, labels, tally in self.counts},
            sums={cell: Counter(sums) for cell, sums in self.sums},
            reserves={cell: Counter(sums) for cell, sums in self.reserves},
            rules=self.rules,
            days_to_publish=self.days_to_publish,
        )


class _Stated(msgspec.Struct):
    format: int


class _File(_Stated):
    deliveries: list[_Delivery]


class Backlog:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        ledger = settings.ledger
        # Without the user and password, so that these can change while counts wait.
        address = os.path.realpath(ledger.file) if ledger.file else str(ledger)
        name = hashlib.sha256(os.fsencode(address)).hexdigest()[:12]
        self.folder = settings.data_folder / "waiting" / name
        self._metrics = metrics
        self._said: set[str] = set()

    def check(self) -> None:
        """At a stop it would be too late to learn this."""
        # `waiting` may be a volume of its own.
        waiting = self.folder.parent
        try:
            folder = waiting if waiting.is_dir() else waiting.parent
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            message = "a stop while the database is away would lose counts: %s: %s; set data_dir"
            log.warning(message, waiting, error.strerror)

    def save(self, deliveries: Sequence[tuple[Run, Batch]], since: float) -> None:
        """The last batches of one run, in order."""
        run, entries = deliveries[-1][0], sum(batch.entries for _, batch in deliveries)
        file = self.folder / f"{run.id}.{since:010.0f}-{run.seen:010.0f}.{entries}.json.gz"
        draft = file.with_name(f"{file.name}.part")
        content = _File(FORMAT, [_Delivery.of(*each) for each in deliveries])
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            draft.touch(0o600)
            with draft.open("wb") as output:
                # gzip brings a checksum.
                output.write(gzip.compress(msgspec.json.encode(content), compresslevel=1))
                output.flush()
                os.fsync(output.fileno())
            draft.replace(file)
        except OSError as error:
            message = "stopped with counts that never reached the ledger: %s: %s"
            log.error(message, self.folder, error.strerror, extra={"entries": entries})
        else:
            log.warning("counts wait in %s for the next guard", file, extra={"entries": entries})

    def deliver_one(self, write: Write) -> bool:
        """True if a file was dealt with, so that there may be more."""
        for file in sorted(self.folder.parent.glob("*/*")):
            try:
                if self._deliver(file, write):
                    return True
            except FileNotFoundError:
                continue  # another replica was quicker
            except OSError as error:
                self._leave(file, f"it cannot be read or removed: {error.strerror}")
            except LedgerError as error:
                if error.is_lasting:
                    raise
                self._leave(file, str(error))
        return False

    def _deliver(self, file: Path, write: Write) -> bool:
        if file.suffix == _SET_ASIDE or file.name.startswith("."):
            return False
        if not (name := _NAME.fullmatch(file.name)):
            return self._leave(file, "no guard gave it this name")
        if file.parent != self.folder:
            return self._leave(file, f"it is another ledger's; move it to {self.folder} if not")
        if name["is_draft"] and time.time() - file.stat().st_mtime < _DRAFT_SECONDS:
            return False
        try:
            text = gzip.decompress(file.read_bytes())
            if (found := msgspec.json.decode(text, type=_Stated).format) > FORMAT:
                return self._leave(file, f"it has format {found}; upgrade altguard")
            deliveries = msgspec.json.decode(text, type=_File).deliveries
        except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError):
            self._own_up(file, name, write)
            return True
        for each in deliveries:
            write(each.run, each.batch)
        file.unlink()
        log.info("the counts that waited in %s are in the ledger", file)
        return True

    def _own_up(self, file: Path, name: re.Match[str], write: Write) -> None:
        """Enter the loss in the ledger, where reports show it as a gap."""
        since, until, entries = (int(name[key]) for key in ("since", "until", "entries"))
        if entries:
            unknown = Run(f"{name['run']} lost", "unknown", "unknown", {}, 0, since, until, True)
            unknown.lost, unknown.lost_from, unknown.lost_to = entries, since, until
            write(unknown, Batch(1))
        with suppress(FileNotFoundError):
            aside = file.replace(file.with_name(file.name + _SET_ASIDE))
            self._metrics.ledger_dropped.inc(entries)
            message = "the counts in %s are lost: it is damaged or half written"
            log.error(message, aside, extra={"entries": entries})

    def _leave(self, file: Path, why: str) -> bool:
        if (message := f"{file} is not counted: {why}") not in self._said:
            self._said.add(message)
            log.error("%s", message)
        return False
