"""Read a date or time as people type it, and refuse what could mean two things."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from guard.files import suggestion

Span = tuple[datetime, datetime]
"""From its start up to its end. For a moment, they are the same."""

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_SECONDS = {"minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_SHORT_UNITS = {"m": "minute", "min": "minute", "h": "hour", "hr": "hour", "d": "day"} | {
    "w": "week",
    "wk": "week",
    "mo": "month",
    "y": "year",
    "yr": "year",
}
_OTHER_WORDS = {"today": "this day", "yesterday": "previous day"} | {
    words: f"this {unit}" for unit in _MONTHS_IN for words in (f"{unit[0]}td", f"{unit} to date")
}
_TIME = re.compile(
    r"(?P<date>.+?)(?:(?<=\d)t|,? (?:at )?)"
    r"(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?P<zone>.*)"
)
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]?)(\d\d?)(?::?(\d\d))?")
_NAMED_ZONE = re.compile(r"(.+) \(?(utc(?:[+-][\d:]+)?|[a-z]+(?:/[a-z_+-]+)+)\)?")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"(?:{'|'.join(_WEEKDAYS)})[a-z]*,? ")
_YEAR_LAST = re.compile(r"\b(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4})\b")
_EXAMPLES = "try 2026-09-14, 2026-09-14 13:30, Sep 2026, 2026-Q3 or last 24h"


class DateError(ValueError):
    """Its message says what to type instead."""


def plain(text: str) -> str:
    """In lower case, and without what pasting adds: odd spaces, typographic dashes and quotes."""
    text = re.sub(r"(?<=\d) ?M\b", "mo", text)  # 6M is months, and 6m minutes
    return " ".join(re.sub("[‐‑‒–—−]", "-", text).strip(" \t\r\n\"'“”‘’\ufeff").lower().split())


def read_zone(text: str) -> tzinfo:
    name = plain(text)
    if name in ("z", "utc", "gmt"):
        return UTC
    # A plus sign that was not escaped in a URL arrives as a space.
    if (found := _OFFSET.fullmatch(name)) and int(found[2]) <= 14 and int(found[3] or 0) < 60:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    if known := _zones().get(name.replace(" ", "_")):
        return ZoneInfo(known)
    hint = suggestion(text.strip(), _zones().values()) if "/" in name else ""
    raise DateError(f"unknown or ambiguous time zone{hint}; name it like Europe/Berlin or +02:00")


def read_span(text: str, zone: tzinfo, now: datetime) -> Span:
    text = plain(text)
    try:
        if found := _TIME.fullmatch(text):
            moment = _moment(found, zone, now)
            return moment, moment
        if found := _NAMED_ZONE.fullmatch(text):
            text, zone = found[1], read_zone(found[2])
        return _relative(text, now.astimezone(zone)) or _calendar(text, zone)
    except DateError:
        raise
    except (ValueError, OverflowError, OSError):
        raise DateError("no such date or time") from None


def in_one_order(start: str, end: str) -> tuple[str, str]:
    """In 01.07.2026 to 30.09.2026, the second date shows how to read the first."""
    dates = [found for text in (start, end) if (found := _YEAR_LAST.search(text))]
    day_places = {place for found in dates for place in (1, 3) if int(found[place]) > 12}
    if len(day_places) != 1 or len({found[2] for found in dates}) != 1:
        return start, end
    year_first = r"\4-\3-\1" if day_places == {1} else r"\4-\1-\3"
    return _YEAR_LAST.sub(year_first, start), _YEAR_LAST.sub(year_first, end)


def midnight(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time(), zone)


def months_later(start: datetime, count: int) -> datetime:
    year, month = divmod(start.year * 12 + start.month - 1 + count, 12)
    return start.replace(year, month + 1, min(start.day, monthrange(year, month + 1)[1]))


def unit_around(moment: datetime, unit: str) -> Span:
    """The day, week (from Monday), month, quarter or year that holds `moment`, in its zone."""
    start = moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if size := _MONTHS_IN.get(unit):
        start = start.replace(month=(start.month - 1) // size * size + 1, day=1)
        return start, months_later(start, size)
    start -= timedelta(days=start.weekday() if unit == "week" else 0)
    return start, start + timedelta(seconds=_SECONDS[unit])


@cache
def _zones() -> dict[str, str]:
    # Not EST and its kin: they ignore summer time, and several name more than one zone.
    return {name.lower(): name for name in available_timezones() if "/" in name}


def _moment(found: re.Match[str], zone: tzinfo, now: datetime) -> datetime:
    if re.fullmatch(r".* \d\d?:\d\d-\d\d?:\d\d", found[0]):
        raise DateError("ambiguous; write 09:00 to 11:00 for a range, or 09:00 -11:00 for a zone")
    zone = read_zone(found["zone"].strip(" ()")) if found["zone"] else zone
    start, end = _relative(found["date"], now.astimezone(zone)) or _calendar(found["date"], zone)
    if end - start != timedelta(days=1):
        raise DateError(f"a time needs a day before it; {_EXAMPLES}")
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"]:
        if not 1 <= hour <= 12:
            raise DateError("with am or pm, the hour is from 1 to 12")
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    if (hour, minute, second) == (24, 0, 0):
        return end
    moment = start.replace(hour=hour, minute=minute, second=second)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise DateError("the clocks changed at that time, so it is ambiguous; add an offset")
    return moment


def _relative(text: str, now: datetime) -> Span | None:
    text = _OTHER_WORDS.get(text, text.removeprefix("the "))
    if text == "now":
        return now, now
    if found := re.fullmatch(r"(this|current|last|previous) (day|week|month|quarter|year)", text):
        span = unit_around(now, found[2])
        if found[1] in ("this", "current"):
            return span
        if text != "last day":
            return unit_around(span[0] - timedelta(days=1), found[2])
    found = re.fullmatch(r"(last |past |now ?- ?|-)?(\d{1,6})? ?([a-z]+?)s?( ago)?", text)
    unit = _SHORT_UNITS.get(found[3], found[3]) if found else ""
    if not found or not (found[1] or found[2]) or unit not in _SECONDS | _MONTHS_IN:
        return None
    count = int(found[2] or 1)
    if unit in _SECONDS:
        start = datetime.fromtimestamp(now.timestamp() - count * _SECONDS[unit], now.tzinfo)
    else:
        start = months_later(now, -count * _MONTHS_IN[unit])
    is_moment = found[4] or "-" in (found[1] or "")
    return start, start if is_moment else now


def _calendar(text: str, zone: tzinfo) -> Span:
    if re.fullmatch(r"\d{10}(\d{3}|\.\d+)?", text):  # Unix time, in seconds or milliseconds
        moment = datetime.fromtimestamp(int(text[:10]), zone)
        return moment, moment
    if found := _WEEKDAY.match(text):
        start, end = _calendar(text[found.end() :], zone)
        if _WEEKDAYS[start.weekday()] != text[:3]:
            raise DateError(f"{start.date()} is not that day of the week")
        return start, end
    if found := re.fullmatch(r"(\d{4})-?w(\d\d?)", text):
        monday = date.fromisocalendar(int(found[1]), int(found[2]), 1)
        return unit_around(midnight(monday, zone), "week")
    if found := re.fullmatch(r"(\d{4})[ -]?h([12])", re.sub(r"^(h.)[ /-](.+)", r"\2\1", text)):
        start = midnight(date(int(found[1]), int(found[2]) * 6 - 5, 1), zone)
        return start, months_later(start, 6)
    # Other marks, or mixed ones as in 2026-07/09, mean something that would be lost.
    is_mixed = not re.search("[a-z]", text) and len(set(re.findall(r"[^\d ]", text))) > 1
    if is_mixed or not re.fullmatch(r"\w+(?:(?:[ ./-]|[.,] )\w+)*\.?", text):
        raise DateError(f"not a date that can be read; {_EXAMPLES}")
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    parts = re.findall(r"q\d(?!\d)|\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b| of\b", "", text))
    years = [part for part in parts if re.fullmatch(r"\d{4}", part)]
    rest = [_month_named(part) or part for part in parts if part not in years]
    if not all(re.fullmatch(r"[qm]?\d\d?", part) for part in rest) or not 0 < len(parts) <= 3:
        raise DateError(f"not a date that can be read; {_EXAMPLES}")
    if len(years) != 1:
        raise DateError(f"ambiguous without one four-digit year; {_EXAMPLES}")
    if len(rest) > 1 and (all(part[0] == "m" for part in rest) or "q" in "".join(rest)):
        raise DateError("for a range, write 2026-07 to 2026-09")
    year = int(years[0])
    if not rest:
        return unit_around(midnight(date(year, 1, 1), zone), "year")
    if len(rest) == 1:
        number, is_quarter = int(rest[0].lstrip("qm")), rest[0].startswith("q")
        first = date(year, number * 3 - 2 if is_quarter else number, 1)
        return unit_around(midnight(first, zone), "quarter" if is_quarter else "month")
    month, day = _month_and_day(rest, year, is_year_first=parts[0] in years)
    return unit_around(midnight(date(year, month, day), zone), "day")


def _month_named(word: str) -> str | None:
    numbered = enumerate(_MONTHS, 1)
    return next((f"m{n}" for n, name in numbered if len(word) > 2 and name.startswith(word)), None)


def _month_and_day(parts: list[str], year: int, is_year_first: bool) -> tuple[int, int]:
    first, second = (int(part.lstrip("m")) for part in parts)
    if parts[1].startswith("m"):
        return second, int(parts[0])
    if is_year_first or parts[0].startswith("m") or second > 12 or first == second:
        return first, second
    if first > 12:
        return second, first
    one, other = date(year, first, second), date(year, second, first)
    raise DateError(f"ambiguous; write {one} or {other}")
