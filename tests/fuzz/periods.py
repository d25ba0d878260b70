"""Any period and time zone: a report's steps tile it, or the caller is told what is wrong."""

from service.exchange.errors import RequestError
from service.reports.query import STEPS, Query

NOW = 1_790_000_000
_DATES = [
    *("last 24h", "previous quarter", "all", "now", "yesterday 3pm", "since 3 days ago", "2026-Q3"),
    *("2026-W38", "Sep 2026", "Mon, 14 September 2026 at 1:30 pm UTC", "2026-03-29 02:30", "2026"),
    *("2026-09-14T13:30:00.5+02:00", "2026-01 to 2026-03", "1970-01-01", "9000-12-31 24:00"),
]
_ZONES = ["", "Europe/Berlin", "-09:30", "+14", "Australia/Lord_Howe", "Africa/Monrovia"]
# The period, from, to and tz.
SEEDS = [
    text.encode()
    for date in _DATES
    for zone in _ZONES
    for text in (f"{date}\n\n\n{zone}", f"\n{date}\nnow\n{zone}")
]
WORDS = [
    f" {word}".encode()
    for word in (*" ".join(_DATES + _ZONES).split(), "0", "0001", "9999", "9" * 30, "²", "٣", "..")
]


def check(data):
    given = zip(
        ("period", "from", "to", "tz"), data.decode(errors="replace").split("\n"), strict=False
    )
    step = STEPS[len(data) % len(STEPS)]
    try:
        period = Query.read(dict(given), NOW).period
        edges = period.edges(step)
    except RequestError as error:
        assert error.status == 400, data
        return
    assert period.start <= period.end, data
    assert edges == sorted(set(edges)), data
    assert period.text(period.end) and period.step_name(edges[-1], step), data
