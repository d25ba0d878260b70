"""How long reports take on a year of busy data: `python -m tests.benchmarks.year_report [URL]`.

Every minute of the year has traffic in each of 24 series, 100 million replies a day in all.
Without a URL of an empty database it uses a temporary SQLite file. Filling it takes minutes.
"""

import sys
import tempfile
import time
from itertools import product
from statistics import median

from service.config.groups import Groups
from service.ledger import schema
from service.ledger.courier import series_id
from service.ledger.entries import COUNTS
from service.ledger.grains import DAY, GRAINS, HOUR, MINUTE
from service.reports.attestation import attestation
from service.reports.query import Query
from service.reports.report import Library
from service.reports.spreadsheet import as_csv
from tests.support.ledger import SERIES, Ledger, at, run_of

START, END = int(at("2025-01-01")), int(at("2026-01-01"))
APPS = [f"app{number}" for number in range(6)]
A_MINUTE = {"clean": 2700, "neutralized": 150, "exempt": 40, "failed": 4, "skin_tone": 160}
A_MINUTE |= {"kept_fact": 20, "kept_doubt": 3, "with_doubt": 3, "without_doubt": 2847}
A_MINUTE |= {"kept_counted": 2894, "sampled": 285, "leaked": 1}
QUERIES = {
    "a year": {"period": "2025"},
    "odd edges": {"from": "2025-01-03 07:11", "to": "2025-12-29 16:47"},
    "by day": {"period": "2025", "by": "day"},
    "by day in New York, CSV": {"period": "2025", "by": "day", "tz": "America/New_York"}
    | {"format": "csv"},
    "by day in Kathmandu": {"period": "2025", "by": "day", "tz": "Asia/Kathmandu"},
    "by day and app": {"period": "2025", "by": "day,app"},
    "attestation": {"period": "2025", "format": "html"},
}


def fill(ledger):
    for app, route, model in product(APPS, ("messages", "converse"), ("one", "two")):
        labels = SERIES._replace(app=app, route=route, model=model)
        with ledger.database.writing() as connection:
            connection.execute(schema.series.insert(), labels._asdict() | {"id": series_id(labels)})
    # In SQL, since the writer would need hours for 14 million rows.
    for grain, month in product(GRAINS, range(START, END, 30 * DAY)):
        values = ", ".join(str(A_MINUTE.get(name, 0) * grain // MINUTE) for name in COUNTS)
        with ledger.database.writing() as connection:
            connection.exec_driver_sql(
                f"WITH RECURSIVE times(start) AS (SELECT {month} UNION ALL SELECT start + {grain} "
                f"FROM times WHERE start + {grain} < {min(END, month + 30 * DAY)}) "
                f"INSERT INTO altguard_counts SELECT {grain}, start, id, {values} "
                "FROM times, altguard_series ORDER BY start, id"
            )
    groups = [group for group in Groups({}).all if not group[0].startswith("described")]
    ledger.sample("2025-01-01", "all", 1000, flagged=50)
    ((cell, sums),) = ledger.batch.sums.items()
    for number, day in enumerate(range(START, END, DAY)):
        for app, (dimension, group) in product(APPS, groups):
            ledger.batch.sums[
                cell._replace(start=day, app=app, dimension=dimension, group=group)
            ] = sums
        ledger.batch.days_to_publish = {day}
        # Ten replicas, all replaced every day.
        for replica in range(10):
            run = run_of(f"pod-{number}-{replica}", "2025-01-01", "2025-01-01")
            run.started, run.seen = day, day + DAY + HOUR
            ledger.write(run)


def answer(library, given):
    query = Query.read(given)
    if query.format == "html":
        return attestation(library.report_with_trend(query))
    return (as_csv if query.format == "csv" else str)(library.report(query))


def timed(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def main(url):
    ledger = Ledger(url)
    fill(ledger)
    with ledger.database.writing() as connection:
        connection.exec_driver_sql("ANALYZE" if url.startswith("postgres") else "SELECT 1")
    library = Library(ledger.settings)
    clean = library.report(Query.read({"period": "2025"}))["outcomes"]["clean"]
    assert clean == 24 * A_MINUTE["clean"] * (END - START) // MINUTE
    with ledger.database.reading() as connection:
        scan = f"SELECT sum(clean) FROM altguard_counts WHERE grain = {MINUTE}"
        plain = timed(connection.exec_driver_sql, scan)
    print(f"{'one sum over the minute rows':30} {plain:6.2f} s")
    for name, given in QUERIES.items():
        seconds = median(timed(answer, library, given) for _ in range(5))
        print(f"{name:30} {seconds:6.2f} s   {seconds / plain:.2f} of that sum")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1] if sys.argv[1:] else f"sqlite:///{folder}/ledger.sqlite3")
