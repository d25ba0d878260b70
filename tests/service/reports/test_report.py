import csv
import io
import random
from collections import Counter
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from service.exchange.errors import RequestError
from service.reports.attestation import attestation
from service.reports.spreadsheet import as_csv
from tests.support.ledger import at, run_of


def table(report):
    return list(csv.DictReader(io.StringIO(as_csv(report))))


@pytest.fixture
def times(ledger):
    """Of clean replies, scattered over the days around a change of the clocks."""
    chance = random.Random(1)
    times = [at("2026-03-25") + 60 * chance.randrange(10 * 1440) for _ in range(1500)]
    for time in times:
        ledger.count(time, clean=1)
    return times


def test_any_period_is_exact(ledger, times):
    chance = random.Random(2)
    for _ in range(40):
        low = chance.choice(times)
        high = low + 60 * chance.randrange(1, chance.choice((20, 200, 2000, 9000)))
        period = " to ".join(datetime.fromtimestamp(t, UTC).isoformat() for t in (low, high))
        assert ledger.report(period)["outcomes"]["clean"] == sum(low <= t < high for t in times)


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "Asia/Kathmandu", "Pacific/Kiritimati"])
def test_days_are_those_of_the_zone(ledger, times, zone):
    rows = ledger.report("2026-03 to 2026-04", by="day", tz=zone)["rows"]

    days = Counter(f"{datetime.fromtimestamp(time, ZoneInfo(zone)):%F}" for time in times)
    assert len(rows) == 61
    assert +Counter({row["day"]: row["outcomes"]["clean"] for row in rows}) == days


def test_an_empty_period_has_no_rate(ledger):
    ledger.count("2026-08-01", exempt=3)
    report = ledger.report("2026-Q3")

    assert [report[key] for key in ("neutralization_rate", "interval", "coverage")] == [
        None,
        None,
        0,
    ]
    assert table(report)[0]["neutralization_rate"] == ""
    assert "supports no claim" in attestation(ledger.report("2026-Q2"))


def test_breakdowns_add_up_and_keep_monitor_traffic_apart(ledger):
    ledger.count("2026-07-01", clean=90, neutralized=10, race=12)
    ledger.count("2026-08-01", {"model": "two"}, clean=10, neutralized=10, skin_tone=10)
    ledger.count("2026-08-01", {"mode": "monitor", "app": "new"}, clean=500, flagged=500, race=500)

    report = ledger.report("2026-Q3", by="month,model")
    assert (report["neutralization_rate"], report["would_neutralize_rate"]) == (20 / 120, 0.5)
    assert [(r["month"], r["model"], r["neutralization_rate"]) for r in report["rows"]] == [
        ("2026-07", "one", 0.1),
        ("2026-08", "one", None),
        ("2026-08", "two", 0.5),
    ]
    assert sum(int(row["clean"]) for row in table(report)) == report["outcomes"]["clean"] == 600
    race = table(ledger.report("2026-Q3", by="category"))[0]
    assert (race["category"], race["enforce"], race["monitor"]) == ("race", "12", "500")
    assert ledger.report("2026-Q3", app="new")["outcomes"]["clean"] == 500
    with pytest.raises(RequestError, match="did you mean 'new'"):
        ledger.report("2026-Q3", app="neww")
    with pytest.raises(RequestError, match="more than 4,000 rows"):
        ledger.report("2026-Q3", by="minute")


def test_gaps_are_where_no_replica_was_up(ledger):
    ledger.write(run_of("a", "2026-07-05", "2026-08-01"))
    ledger.write(run_of("b", "2026-07-20", "2026-08-10", has_stopped=False))
    ledger.write(run_of("c", "2026-08-12", "2026-09-19 23:59:59", has_stopped=False))

    report = ledger.report("2026-Q3", now="2026-09-20", by="month")
    assert [(gap["kind"], gap["from"][5:10], gap["to"][5:10]) for gap in report["gaps"]] == [
        ("before_records", "07-01", "07-05"),
        ("unclean_stop", "08-10", "08-10"),
        ("no_replica", "08-10", "08-12"),
    ]
    assert [run["state"] for run in report["replicas"]] == ["stopped", "unclean", "running"]
    assert not report["is_complete"]
    assert [(row["replicas"], row["gaps"].count("/")) for row in table(report)] == [
        ("a; b", 1),
        ("b; c", 2),
        ("c", 0),
    ]
    assert ledger.report("all", now="2026-09-20")["from"] == "2026-07-05T00:00:00Z"


def test_a_replica_that_ended_in_an_outage_leaves_a_gap_as_long(ledger):
    outage = at("2026-08-01 10:00"), at("2026-08-01 12:00")
    ledger.write(run_of("survivor", "2026-07-01", "2026-10-01", outages=[outage]))
    ledger.write(run_of("lost", "2026-07-01", "2026-08-01 09:59:59", has_stopped=False))

    (gap,) = ledger.report("2026-08-01 11:00 to 11:30")["gaps"]
    assert (gap["kind"], gap["replica"], gap["seconds"]) == ("unclean_stop", "lost", 7201)
    assert ledger.report("2026-08-02")["gaps"] == []


def test_names_stay_text(ledger):
    names = ["@cf/llava", "=cmd|'/c calc'!A1", '-2+3,"x"', "<script>alert(1)</script>"]
    for name in names:
        ledger.count("2026-08-01", {"model": name}, clean=1)
    report = ledger.report("2026-Q3", by="model")

    assert {row["model"] for row in table(report)} == {f"'{n}" for n in names[:3]} | {names[3]}
    page = attestation(report)
    assert "&lt;script&gt;alert(1)" in page
    assert "<script" not in page


def test_the_attestation_tells_bad_news_and_keeps_addresses_in(ledger):
    ledger.run.replica, ledger.run.upstreams = "pod-7.internal", {"openai": "http://gpu.internal"}
    ledger.run.has_stopped, ledger.run.seen = False, at("2026-09-01")
    ledger.count("2026-08-01", clean=1900, neutralized=100, unchecked=7, race=100)
    ledger.count(
        "2026-08-01", {"mode": "monitor", "model": "http://gpu.internal/m"}, flagged=3, race=4
    )
    ledger.sample("2026-08-01", "black", 200, flagged=40)
    ledger.sample("2026-08-01", "white", 200)

    page = " ".join(attestation(ledger.report("2026-Q3")).split())
    for claim in (
        "2026-07-01 00:00 up to 2026-10-01 00:00 (UTC)",
        "100 of 2,000 checked replies<br>95% interval 4.1% to 6.0%",
        "Not checked: 7 in a language that the filter cannot read.",
        "Labels found in them, and so delivered: 4.",
        "described differently. By race, in app default: skin tone named, as the model wrote it",
        "It has 2 gaps, the longest from 2026-09-01",
        "claims conformity with no law",
    ):
        assert claim in page
    assert "internal" not in page
    assert "src=" not in page
