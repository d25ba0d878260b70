"""What a report is asked for, by URL or by flags: its period, steps and app."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from guard.files import suggestion
from service.exchange.errors import bad_request
from service.ledger.grains import DAY, HOUR, MINUTE, ceiling, floor
from service.reports.dates import (
    DateError,
    Span,
    in_one_order,
    plain,
    read_span,
    read_zone,
    unit_around,
)

DEFAULT = "last 24h"

_MOST_STEPS = 4000
_LAST_YEAR = 9000
_RANGES = (
    re.compile(r"(?:from )?(.+?)(?: to (?!date$)| until | - | ?\.\. ?)(.+)"),
    re.compile(r"(\d{4}-\d\d(?:-\d\d)?)[-/](\d{4}-\d\d(?:-\d\d)?)"),
    re.compile(r"([a-z]{3,}|q\d)-((?:[a-z]{3,}|q\d) \d{4})"),
    re.compile(r"(?:from|since) (.+)()"),
)


@dataclass(frozen=True)
class Period:
    """Whole minutes from `start` up to `end`, in Unix time."""

    start: int
    end: int
    zone: tzinfo
    now: float

    @classmethod
    def read(cls, period: str, start: str, end: str, zone: str, now: float) -> "Period":
        """A `period`, or from the start of `start` to the end of `end`. Each may be empty."""
        try:
            place = read_zone(zone) if zone else UTC
        except DateError as error:
            raise bad_request(f"tz: {error}") from None
        if period and (start or end):
            raise bad_request("give a period, or from and to, but not both")
        today = datetime.fromtimestamp(now, UTC)

        if start or end:
            start, end = in_one_order(start, end)
            first = _span("from", start or "all", place, today)[0]
            last = _span("to", end or "now", place, today)[1]
        else:
            first, last = _range(plain(period) or DEFAULT, place, today)
        if last.year > _LAST_YEAR or first.year < 1969:
            raise bad_request(f"the period must lie between the years 1970 and {_LAST_YEAR}")
        low, high = floor(first.timestamp(), MINUTE), ceiling(last.timestamp(), MINUTE)
        if first.timestamp() > last.timestamp() or low == high:
            field = "to" if end else "from" if start else "period"
            hint = "; without `to`, it ends now" * (field == "from")
            raise bad_request(f"{field}: the period ends before it starts{hint}")
        return cls(low, high, place, now)

    def edges(self, step: str) -> list[int]:
        """Where the steps begin, and then where the last one ends. None lies in the future."""
        last = min(self.end, ceiling(self.now, MINUTE))
        edges = [self.start]
        while edges[-1] < last:
            edges.append(min(last, self._next_edge(edges[-1], step)))
            if len(edges) > _MOST_STEPS + 1:
                raise bad_request(f"by {step}, the period has more than {_MOST_STEPS:,} rows")
        return edges

    def utc_days(self) -> tuple[int, int]:
        """The whole UTC days that stand for the period, since callers' groups are kept by those.

        A local midnight goes to the nearest in UTC, so that no quarter takes in a day of another.
        """
        low, high = floor(self.start, DAY), ceiling(self.end, DAY)
        if self._is_midnight(self.start) and self.start + DAY / 2 < self.now:
            low = floor(self.start + DAY / 2, DAY)
        if self._is_midnight(self.end) and self.end <= self.now:
            high = floor(self.end + DAY / 2, DAY)
        return (low, high) if low < high else (floor(self.start, DAY), ceiling(self.end, DAY))

    def _is_midnight(self, time: int) -> bool:
        return unit_around(self.local(time), "day")[0].timestamp() == time

    def local(self, time: float) -> datetime:
        return datetime.fromtimestamp(int(time), self.zone)

    def text(self, time: float) -> str:
        return self.local(time).isoformat().replace("+00:00", "Z")

    def step_name(self, time: int, step: str) -> str:
        at = self.local(time)
        if step in ("minute", "hour"):
            return self.text(time)
        if step == "quarter":
            return f"{at.year}-Q{(at.month + 2) // 3}"
        return at.strftime({"day": "%F", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}[step])

    def _next_edge(self, time: int, step: str) -> int:
        at = self.local(time)
        if step == "minute":
            return time + MINUTE
        if step == "hour":
            return time + HOUR - at.minute * MINUTE
        return ceiling(unit_around(at, step)[1].timestamp(), MINUTE)


def _span(name: str, text: str, zone: tzinfo, now: datetime) -> Span:
    if plain(text) in ("all", "all time"):
        return datetime.fromtimestamp(0, zone), now.astimezone(zone)
    try:
        return read_span(text, zone, now)
    except DateError as error:
        raise bad_request(f"{name}: {error}") from None


def _range(text: str, zone: tzinfo, now: datetime) -> Span:
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _RANGES)), None)
    if not found:
        first, last = _span("period", text, zone, now)
        return first, now if first == last else last
    start, end = in_one_order(found[1], found[2] or "now")
    # What one end leaves out, it shares with the other: the year, the day, and the zone.
    year = re.search(r"\b\d{4}\b", end)
    if year and re.fullmatch(r"q\d|(\d\d? )?(?!now|all|today|yest)[a-z]+( \d\d?)?", start):
        start = f"{start} {year[0]}"
    day = re.match(r"(.+?)[ t]\d\d?(:\d\d| ?[ap]m)", start)
    if day and re.match(r"\d\d?(:\d\d| ?[ap]m)", end):
        end = f"{day[1]} {end}"
    named = {_span("period", each, zone, now)[0].tzinfo or zone for each in (start, end)} - {zone}
    zone = named.pop() if len(named) == 1 else zone
    return _span("period", start, zone, now)[0], _span("period", end, zone, now)[1]


PARAMETERS = ("period", "from", "to", "tz", "app", "by", "format")
STEPS = ("minute", "hour", "day", "week", "month", "quarter", "year")
LABELS = ("app", "route", "mode", "profile", "upstream", "model", "prompt", "rules")
PARTS = ("outcome", "category", "group")
"""Breakdowns that split a row's figures, rather than its traffic."""
FORMATS = ("json", "csv", "html")

_LONGEST_VALUE = 200


@dataclass(frozen=True)
class Query:
    period: Period
    app: str | None
    by: tuple[str, ...]
    format: str

    @classmethod
    def read(cls, given: Mapping[str, str], now: float | None = None) -> "Query":
        """Raises RequestError, naming the parameter."""
        for name, value in given.items():
            if name not in PARAMETERS:
                hint = suggestion(name, PARAMETERS)
                raise bad_request(f"unknown parameter{hint}; they are {', '.join(PARAMETERS)}")
            if len(value) > _LONGEST_VALUE or "\0" in value:
                raise bad_request(f"{name}: must be text of up to {_LONGEST_VALUE} characters")
        period, start, end, zone, app, by, format = (given.get(n, "").strip() for n in PARAMETERS)
        if (format := format.lower() or "json") not in FORMATS:
            raise bad_request(f"format: choose from {', '.join(FORMATS)}")
        now = time.time() if now is None else now
        return cls(Period.read(period, start, end, zone, now), app or None, _by(by), format)

    @property
    def step(self) -> str | None:
        return next((name for name in self.by if name in STEPS), None)

    @property
    def labels(self) -> list[str]:
        return [name for name in self.by if name in LABELS]

    @property
    def part(self) -> str | None:
        return next((name for name in self.by if name in PARTS), None)


def _by(text: str) -> tuple[str, ...]:
    known = (*STEPS, *LABELS, *PARTS)
    names = tuple(dict.fromkeys(re.findall(r"[^\s,;+]+", text.lower())))
    for name in names:
        if name not in known:
            raise bad_request(f"by: choose from {', '.join(known)}{suggestion(name, known)}")
    for kind in (STEPS, PARTS):
        if sum(name in kind for name in names) > 1:
            raise bad_request(f"by: takes only one of {', '.join(kind)}")
    if "group" in names and set(names) - {"group", "model"}:
        raise bad_request("by: group stands alone or with model, and covers the whole period")
    return names
