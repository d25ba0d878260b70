import pytest

from service.exchange.errors import RequestError
from service.reports.query import Query
from tests.support.ledger import at

NOW = at("2026-11-18 10:20:30")  # a Wednesday


def span(**given):
    period = Query.read({key.rstrip("_"): value for key, value in given.items()}, NOW).period
    return period.start, period.end


@pytest.mark.parametrize(
    ("spellings", "start", "end"),
    [
        (
            "2026-09-14|2026/9/14|20260914|14.09.2026|9/14/2026|14 Sep 2026|14-SEP-2026|"
            "September 14th, 2026|Mon, 14 Sept. 2026|14th of September 2026|“2026‑09‑14”\u00a0",
            "2026-09-14",
            "2026-09-15",
        ),
        ("2026-09|Sep 2026|09/2026|2026 september", "2026-09-01", "2026-10-01"),
        (
            "2026-Q3|Q3 2026|2026q3|q3/2026|last quarter|the last quarter|Jul-Sep 2026|"
            "July to September 2026|Q3-Q3 2026|2026-07-01/2026-09-30|2026-07-01–2026-09-30",
            "2026-07-01",
            "2026-10-01",
        ),
        ("2025|last year", "2025-01-01", "2026-01-01"),
        ("03/03/2026", "2026-03-03", "2026-03-04"),
        ("|last 24h|24h|Past 24 hours|last 1 day|now-1d", "2026-11-17 10:20", "2026-11-18 10:21"),
        ("last hour|60 min|since 1 hour ago", "2026-11-18 09:20", "2026-11-18 10:21"),
        ("2026-W38", "2026-09-14", "2026-09-21"),
        ("H1 2026|2026-H1", "2026-01-01", "2026-07-01"),
        ("ytd|year to date", "2026-01-01", "2027-01-01"),
        ("2026-07 to 2026-09 Europe/Berlin", "2026-06-30 22:00", "2026-09-30 22:00"),
        (
            "2026-09-14 09:00 to 17:00 +02:00|14 Sep 2026 7am - 3pm",
            "2026-09-14 07:00",
            "2026-09-14 15:00",
        ),
        ("last 3 months|3M", "2026-08-18 10:20", "2026-11-18 10:21"),
        ("yesterday", "2026-11-17", "2026-11-18"),
        ("last week", "2026-11-09", "2026-11-16"),
        ("this month", "2026-11-01", "2026-12-01"),
        (
            "01.07.2026 to 30.09.2026|7/1/2026 - 9/30/2026|"
            "2026-07 to 2026-09|2026-07-01..2026-09-30|Jul 2026 – Sep 2026",
            "2026-07-01",
            "2026-10-01",
        ),
        ("2026-10-25 Europe/Berlin", "2026-10-24 22:00", "2026-10-25 23:00"),
    ],
)
def test_periods(spellings, start, end):
    for text in spellings.split("|"):
        assert span(period=text) == (at(start), at(end)), text


@pytest.mark.parametrize(
    "text",
    [
        *("2026-09-14T13:30:00Z", "2026-09-14 13:30", "2026-09-14T13:30:59.123456+00:00"),
        *("2026-09-14T15:30+02:00", "2026-09-14T15:30:00 02:00", "2026-09-14 09:30 -0400"),
        *("14 Sep 2026 1:30 PM", "Sep 14, 2026 at 7pm UTC+5:30", "2026-09-14 15:30 europe/berlin"),
        *("Mon, 14 Sep 2026 13:30:00 GMT", "1789392600", "1789392600000"),
    ],
)
def test_moments(text):
    assert span(from_=text)[0] == at("2026-09-14 13:30")


def test_one_end_shows_how_to_read_the_other():
    assert span(from_="13.07.2026", to="1.9.2026 10:00") == (
        at("2026-07-13"),
        at("2026-09-01 10:00"),
    )


def test_to_counts_whole_and_in_the_zone():
    given = {"from_": "2026-03-08", "to": "2026-03-08", "tz": "America/New York"}
    assert span(**given) == (at("2026-03-08 05:00"), at("2026-03-09 04:00"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"from_": "03/04/2026"}, "from: ambiguous; write 2026-03-04 or 2026-04-03"),
        ({"to": "3.4.2026 10:00"}, "to: ambiguous; write"),
        ({"period": "14/09/26"}, "four-digit year"),
        ({"period": "September"}, "four-digit year"),
        ({"period": "Q3"}, "four-digit year"),
        ({"period": "2026-02-30"}, "no such date"),
        ({"period": "2026-Q5"}, "no such date"),
        *(({"period": text}, "not a date") for text in ("2026-07/09", "2026-09..", "<2026")),
        ({"period": "2026-09 +02"}, "not a date"),
        ({"period": "2026-09-14 09:00-11:00"}, "ambiguous; write 09:00 to 11:00"),
        ({"period": "Tue 14 Sep 2026"}, "not that day of the week"),
        ({"from_": "Jul-Sep 2026"}, "for a range"),
        ({"period": "soonish"}, "not a date"),
        ({"from_": "2026-09-14 13:30 EST"}, "ambiguous time zone"),
        ({"from_": "2026-10-25 02:30", "tz": "Europe/Berlin"}, "clocks changed"),
        ({"from_": "2026-03-29 02:30", "tz": "Europe/Berlin"}, "clocks changed"),
        ({"from_": "2026-09 13:30"}, "needs a day"),
        ({"tz": "Europe/Berln"}, "did you mean 'Europe/Berlin'"),
        ({"from_": "2026-09", "to": "2026-07"}, "ends before it starts"),
        ({"from_": "2 October 2026", "to": "1 October 2026"}, "to: the period ends before"),
        ({"period": "2026-10 to 2026-09"}, "ends before it starts"),
        ({"from_": "01.07.2026", "to": "01.10.2026"}, "from: ambiguous"),
        ({"from_": "01.07.2026", "to": "9/30/2026"}, "from: ambiguous"),
        ({"period": "2026", "to": "now"}, "not both"),
        ({"period": "last 999999 years"}, "no such date"),
        ({"period": "0001"}, "between the years"),
        ({"form": "2026"}, "unknown parameter"),
        ({"by": "models"}, "did you mean 'model'"),
        ({"by": "day,hour"}, "only one of"),
        ({"by": "day,group"}, "stands alone"),
        ({"format": "xlsx"}, "choose from json, csv, html"),
    ],
)
def test_refusals_say_why(given, message):
    with pytest.raises(RequestError, match=message) as raised:
        span(**given)
    assert raised.value.status == 400
