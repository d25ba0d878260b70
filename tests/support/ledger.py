"""Fill a ledger with counts of any date, and read reports from it."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

from service.config.settings import Settings
from service.ledger.courier import write
from service.ledger.database import Database
from service.ledger.entries import Batch, Cell, Run, Series, sums_of
from service.ledger.grains import DAY, MINUTE, floor
from service.reports.query import Query
from service.reports.report import Library

CATEGORIES = "nationality race religion skin_tone"
SERIES = Series(
    "default", "messages", "enforce", "neutral", CATEGORIES, "anthropic", "one", "abc", "none"
)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def run_of(replica, started, seen, has_stopped=True, **more):
    times = at(started), at(seen), has_stopped
    return Run(f"{replica} {started}", replica, "0.1.0", {"anthropic": None}, 0.1, *times, **more)


class Ledger:
    def __init__(self, url):
        self.url = url
        self.settings = Settings(database_url=url)
        self.database = Database(self.settings.ledger, writes=True)
        self.run = run_of("one", "2025-01-01", "2026-10-01")
        self.batch = Batch(1)
        self.database.prepare()

    def count(self, time, labels=None, **counts):
        minute = floor(at(time) if isinstance(time, str) else time, MINUTE)
        self.batch.counts[minute, SERIES._replace(**labels or {})].update(counts)

    def sample(
        self, day, group, n, flagged=0, length=80, app="default", source="live", model="one"
    ):
        """`flagged` of them name a skin tone, which the filter removes."""
        dimension = "all" if group == "all" else "race"
        cell = Cell(int(at(day)), app, "enforce", source, dimension, group, model)
        for number in range(n):
            size = length + number % 5
            self.batch.add_sample(cell, sums_of(["skin_tone"] * (number < flagged), size, [], size))
        self.batch.days_to_publish |= {floor(cell.start, DAY)}

    def write(self, run=None):
        write(self.database, replace(run or self.run), self.batch)
        self.batch = Batch(self.batch.number + 1)

    def report(self, period="2025 to 2026-09", now="2026-10-01", **parameters):
        if not self.batch.is_empty:
            self.write()
        with closing(Library(self.settings)) as library:
            return library.report_with_trend(Query.read({"period": period} | parameters, at(now)))
