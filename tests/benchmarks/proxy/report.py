"""Print the figures, and each target as a ratio within the run."""

import statistics

from tests.benchmarks.proxy.load import Work

SMALL, USUAL, LARGE, HUGE = map(Work, (20_000, 300_000, 4_000_000, 30_000_000))
ALONE = Work(USUAL.image_bytes, clients=1)
STREAMED = Work(USUAL.image_bytes, stream=True)
BEDROCK = Work(USUAL.image_bytes, "converse")
BEDROCK_STREAMED = Work(USUAL.image_bytes, "converse", stream=True)
NAMES = {
    SMALL: "20 KB",
    USUAL: "300 KB",
    ALONE: "One connection",
    LARGE: "4 MB",
    HUGE: "30 MB",
    STREAMED: "Streamed",
    BEDROCK: "Bedrock",
    BEDROCK_STREAMED: "Bedrock, streamed",
}
GUARD, GUARD_TLS, EARLIER = "altguard", "altguard, TLS", "altguard, earlier"


def print_figures(figures, subjects):
    cpu = [[name, *(_ms(figures.median("cpu", name, w)) for w in NAMES)] for name in subjects]
    cpu.append(["signing", *(_ms(figures.median("cpu", "signing", work)) for work in NAMES)])
    _table(["CPU ms per request", *NAMES.values()], cpu)
    sizes = (SMALL, USUAL, LARGE)
    _table(
        ["Added ms, p50 / p99", *(NAMES[work] for work in sizes), "To first text, p50"],
        [
            [
                name,
                *(
                    f"{_added(figures, name, w, 50)} / {_added(figures, name, w, 99)}"
                    for w in sizes
                ),
                _added(figures, name, STREAMED, 50),
            ]
            for name in subjects
        ],
    )
    columns = {
        "Requests/s, 300 KB": ("rate", USUAL),
        "MB at rest": ("resident", None),
        "Peak MB": ("busy", None),
        "With 4 and 30 MB": ("peak", None),
        "Ready in s": ("ready", None),
    }
    rows = [
        [name, *(_number(figures.median(figure, name, work)) for figure, work in columns.values())]
        for name in subjects
    ]
    _table(["", *columns], rows)
    for (name, work), faults in figures.faults.items():
        found = ", ".join(f"{count} with {fault}" for fault, count in faults.items())
        print(f"{name}, {NAMES[work]}: {found}")


def print_targets(figures):
    """False if one that could be measured is missed."""

    def ratio(above, below, less=None):
        """The median of each round's own ratio, since the machine's speed drifts."""
        tops, bottoms = (figures.samples.get(("cpu", *key), []) for key in (above, below))
        if less:
            parts = figures.samples.get(("cpu", *less), [])
            tops = [top - part for top, part in zip(tops, parts, strict=False)]
        ratios = [top / bottom for top, bottom in zip(tops, bottoms, strict=False)]
        return statistics.median(ratios) if ratios else None

    own, floor, streamed_floor = (GUARD, USUAL), ("nginx", USUAL), ("nginx", STREAMED)
    signing = ("signing", BEDROCK)
    ours = (GUARD, GUARD_TLS)
    faults = sum(n.total() for (name, _), n in figures.faults.items() if name in ours)
    checked = sum(figures.checked[name] for name in ours)
    targets = [
        ("CPU, times less than LiteLLM", ratio(("LiteLLM", USUAL), own), "at least", 15),
        ("CPU, times less than Portkey", ratio(("Portkey", USUAL), own), "at least", 5),
        ("CPU, times nginx", ratio(own, floor), "at most", 5),
        ("One connection, times nginx", ratio((GUARD, ALONE), ("nginx", ALONE)), "at most", 10),
        ("Streamed, times nginx", ratio((GUARD, STREAMED), streamed_floor), "at most", 3),
        (
            "Bedrock less signing, times nginx",
            ratio((GUARD, BEDROCK), floor, signing),
            "at most",
            8,
        ),
        (
            "The same, streamed",
            ratio((GUARD, BEDROCK_STREAMED), streamed_floor, signing),
            "at most",
            5,
        ),
        ("CPU at 30 MB, times that at 300 KB", ratio((GUARD, HUGE), own), "at most", 100),
        *(
            (
                f"{NAMES[work]}, times the earlier",
                ratio((GUARD, work), (EARLIER, work)),
                "at most",
                1,
            )
            for work in (USUAL, STREAMED)
        ),
        ("Resident MB, at rest after load", figures.median("resident", GUARD), "at most", 260),
        ("Seconds to ready", figures.median("ready", GUARD), "at most", 2),
        (f"Replies not neutralized, of {checked:,}", faults, "at most", 0),
    ]
    rows = [
        [name, _number(value), f"{side} {bound}", _verdict(value, side, bound)]
        for name, value, side, bound in targets
    ]
    _table(["", "Measured", "Target", ""], rows)
    return all(row[-1] != "MISSED" for row in rows)


def _verdict(value, side, bound):
    if value is None:
        return "not measured"
    return "met" if (value >= bound if side == "at least" else value <= bound) else "MISSED"


def _added(figures, name, work, percent):
    own, direct = (figures.samples.get(("latency", each, work), []) for each in (name, "direct"))
    if len(own) < 2:
        return "-"
    own, direct = (statistics.quantiles(v, n=100, method="inclusive") for v in (own, direct))
    return _ms(own[percent - 1] - direct[percent - 1])


def _ms(seconds):
    return _number(None if seconds is None else seconds * 1000)


def _number(value):
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 1 else f"{value:.2g}"


def _table(head, rows):
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    print()
    for row in (head, ["-" * width for width in widths], *rows):
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        print(f"| {' | '.join(cells)} |")
