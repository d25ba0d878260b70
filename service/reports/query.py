"""What a report is asked for, whether by URL or by flags."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

from guard.files import suggestion
from service.exchange.errors import bad_request
from service.reports.periods import Period

PARAMETERS = ("period", "from", "to", "tz", "app", "by", "format")
STEPS = ("minute", "hour", "day", "week", "month", "quarter", "year")
LABELS = ("app", "route", "mode", "profile", "upstream", "model", "rules")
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
    if "group" in names and len(names) > 1:
        raise bad_request("by: group stands alone, since its figures cover the whole period")
    return names
