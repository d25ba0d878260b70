"""Connections, transactions and errors: all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError

from service.config.location import Location
from service.ledger import LedgerError, schema

_BUSY_SECONDS = 5
_LOCK_KEY = 0x616C7467
# Reading a larger file through would keep counts waiting in memory. Damage in it still turns
# the ledger off when a write meets it.
_LARGEST_CHECKED_FILE = 128 * 2**20
_SQLITE_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# Corrupt data or index; a missing table or column.
_POSTGRES_DAMAGE = ("XX001", "XX002", "42P01", "42703")
_POSTGRES_DENIAL = "42501"
# A server or a replica that hangs must not hold the others for long.
_POSTGRES_OPTIONS = {
    "connect_timeout": 5,
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "application_name": "altguard",
}
_POSTGRES_LIMITS = (
    "SET LOCAL statement_timeout = '60s'; SET LOCAL jit = off; "
    "SET LOCAL idle_in_transaction_session_timeout = '10s'"
)
# The planner cannot know how narrow a tile is, and would hash or sort a year of minute rows.
_POSTGRES_READING = (
    f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; {_POSTGRES_LIMITS}; "
    "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off"
)


class Database:
    """Every method raises LedgerError, with a message that holds no password."""

    def __init__(self, location: Location, *, writes: bool) -> None:
        self._location = location
        self._file = location.file
        self._opened: os.stat_result | None = None
        if file := self._file:
            # Readers open the file anew each time, and so follow one that was restored.
            pool = sa.StaticPool if writes else sa.NullPool
            self._engine = sa.create_engine(
                "sqlite://", creator=lambda: _open_file(file, writes), poolclass=pool
            )
        else:
            self._engine = sa.create_engine(
                "postgresql+psycopg://", creator=self._open_server, pool_pre_ping=not writes
            )

    def prepare(self) -> None:
        """Create or upgrade the ledger. One that is newer or damaged is only read."""
        with self._explained():
            if self._file:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                if self._file.exists():
                    self._check_file(self._file)
                self._engine.connect().close()
                self._opened = self._file.stat()
        with self.writing() as connection:
            schema.migrate(connection)

    @contextmanager
    def writing(self, *, alone: bool = True) -> Iterator[sa.Connection]:
        """A transaction. `alone` makes writers take turns, so they cannot deadlock."""
        with self._explained(), self._engine.begin() as connection:
            self._check_still_there()
            lock = f"; SELECT pg_advisory_xact_lock({_LOCK_KEY})" if alone else ""
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self._file else _POSTGRES_LIMITS + lock)
            yield connection

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """One snapshot of a ledger, in the current format or an earlier one."""
        if self._file and not self._file.exists():
            raise LedgerError(f"there is no ledger at {self._location} yet", is_missing=True)
        with self._explained(), self._engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self._file else _POSTGRES_READING)
            if not schema.format_of(connection):
                raise LedgerError("is empty: no replica has written to it yet", is_missing=True)
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def _open_server(self) -> Any:
        import psycopg
        from psycopg.conninfo import conninfo_to_dict

        options: dict[str, Any] = _POSTGRES_OPTIONS | conninfo_to_dict(self._location.url)
        # Prepared statements would tie us to one backend of a connection pooler.
        return psycopg.connect(**options, prepare_threshold=None)

    def _check_file(self, file: Path) -> None:
        reader = Database(self._location, writes=False)
        with reader._engine.connect() as connection:
            schema.format_of(connection)
            is_small = file.stat().st_size <= _LARGEST_CHECKED_FILE
            if is_small and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise LedgerError("is damaged: it fails SQLite's own check", is_lasting=True)

    def _check_still_there(self) -> None:
        """Writes to a deleted file would succeed, and be gone at the next stop."""
        file, opened = self._file, self._opened
        if file and opened and not (file.exists() and os.path.samestat(file.stat(), opened)):
            raise LedgerError("was removed or replaced", is_lasting=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        name = f"the ledger at {self._location}"
        try:
            yield
        except LedgerError as error:
            error.args = (f"{name} {error}",)
            raise
        except OSError as error:
            raise LedgerError(f"{name} cannot be used: {error.strerror}; set data_dir") from None
        except SQLAlchemyError as error:
            cause = getattr(error, "orig", None) or error
            is_damaged = (
                getattr(cause, "sqlite_errorcode", 0) & 0xFF in _SQLITE_DAMAGE
                or getattr(cause, "sqlstate", None) in _POSTGRES_DAMAGE
                or str(cause).startswith(("no such table", "no such column"))
                or " has no column named " in str(cause)
            )
            state = "is damaged" if is_damaged else "cannot be used"
            reason = self._location.without_password(str(cause).partition("\n")[0])
            if is_denied := getattr(cause, "sqlstate", None) == _POSTGRES_DENIAL:
                reason += "; as its owner, run `altguard ledger --writer ROLE --reader ROLE`"
            message = f"{name} {state}: {reason}"
            raise LedgerError(message, is_lasting=is_damaged, is_denied=is_denied) from None


def _open_file(file: Path, writes: bool) -> sqlite3.Connection:
    uri = f"{file.absolute().as_uri()}?mode={'rwc' if writes else 'ro'}"
    # We begin transactions ourselves; the driver would leave reads and DDL outside them.
    connection = sqlite3.connect(
        uri, timeout=_BUSY_SECONDS, isolation_level=None, uri=True, check_same_thread=False
    )
    deadline = time.monotonic() + _BUSY_SECONDS
    while writes:
        try:
            # With these, readers never block the writer, and a commit waits for no disk.
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            break
        except sqlite3.Error as error:
            # Here SQLite itself does not wait for another replica that is starting.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                connection.close()
                raise
            time.sleep(0.02)
    return connection
