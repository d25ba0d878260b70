"""The one way in, for the routes and the commands."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from service.config.apps import DEFAULT_APP
from service.config.groups import Groups
from service.config.settings import Settings
from service.exchange.errors import RequestError
from service.ledger.database import Database
from service.ledger.grains import DAY, HOUR
from service.ledger.reading import Reader
from service.reports.figures import Json
from service.reports.query import Query
from service.reports.report import FORMAT, check_app, fitted, report, rows

_TREND_STEPS = ((2 * HOUR, "minute"), (4 * DAY, "hour"), (100 * DAY, "day"), (750 * DAY, "week"))


class Library:
    """Its methods block, and raise LedgerError or RequestError."""

    def __init__(self, settings: Settings) -> None:
        self._database = Database(settings.ledger, writes=False)
        self._groups = Groups(settings.dimensions).all
        self._apps = [DEFAULT_APP, *settings.apps]

    def report(self, query: Query) -> Json:
        with self._reading(query) as (reader, query):
            return report(reader, query, self._groups)

    def report_with_trend(self, query: Query) -> Json:
        """With what a page adds: a `trend` in steps that suit the period, and all the `apps`."""
        with self._reading(query) as (reader, query):
            length = min(query.period.end, query.period.now) - query.period.start
            step = next((step for longest, step in _TREND_STEPS if length <= longest), "quarter")
            trend = list(rows(reader, replace(query, by=(step,))))
            extras = {"trend": trend, "step": step, "apps": reader.apps()}
            return report(reader, query, self._groups) | extras

    def rules(self, version: str) -> Json:
        version = version.strip().lower()
        with self._database.reading() as connection:
            files = Reader(connection).rules(version) if version.isalnum() else None
        if files is None:
            raise RequestError(404, "unknown_rules", "the ledger has no rules of that version")
        return {"format": FORMAT, "version": version, "files": files}

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _reading(self, query: Query) -> Iterator[tuple[Reader, Query]]:
        with self._database.reading() as connection:
            reader = Reader(connection, query.app)
            check_app(reader, query.app, self._apps)
            yield reader, fitted(reader, query)
