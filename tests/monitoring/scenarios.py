"""The promtool tests of the alert rules. Write them out with `make generate`.

Each alert has four: it fires, it stays quiet, low volume is not evidence, and a counter reset
neither hides an incident nor makes one. Series have a sample every minute.
"""

from pathlib import Path

import yaml

FOLDER = Path(__file__).parents[2] / "rules" / "prometheus" / "tests"
GROUPS = ("black", "white", "indian")
CHANGE, END = 180, 240
"""The minute at which an incident starts, and the one at which alerts are read."""


def counter(before, after=None, reset=False):
    """Grows by `before` a minute, then by `after`. A reset comes in mid-incident."""
    after = before if after is None else after
    first = f"0+{before}x{CHANGE} {before * CHANGE + after}+{after}x"
    return f"{first}28 0+{after}x{END - CHANGE - 30}" if reset else f"{first}{END - CHANGE - 1}"


def gauge(before, after=None, reset=False):
    """A restart leaves a gauge unscraped for a moment."""
    after = before if after is None else after
    return f"{before}x{CHANGE} {after}x20 {'_ _' if reset else f'{after} {after}'} {after}x40"


def series(name, values, **labels):
    pairs = ",".join(f'{key}="{value}"' for key, value in labels.items())
    return {"series": f"{name}{{{pairs}}}", "values": values}


def moved(inputs, **labels):
    """The same series, with more labels."""
    more = series("", "", **labels)["series"][1:]
    return [each | {"series": f"{each['series'][:-1]},{more}"} for each in inputs]


def own(name, values, **labels):
    return series(f"altguard_{name}", values, **{"app": "a", "instance": "one"} | labels)


def shadow(
    volume, reset, group, rate=(0.001, 0.001), length=(200, 200), signal="skin_tone", stage="raw"
):
    """One group's traffic. `rate` and `length` are before and after the change."""
    labels = {"source": "live", "dimension": "race", "group": group}
    staged = labels | {"stage": stage}

    def scaled(pair):
        return counter(*(round(volume * each, 6) for each in pair), reset)

    return [
        own("shadow_samples_total", counter(volume, reset=reset), **labels),
        own("shadow_flagged_total", scaled(rate), signal=signal, **staged),
        own("shadow_length_chars_sum", scaled(length), **staged),
        own("shadow_length_chars_squared_total", scaled([n * n + 3600 for n in length]), **staged),
    ]


def traffic(who, signal="skin_tone", stage="raw", mode="enforce", **incident):
    """An incident for the first `who` groups."""

    def build(volume, is_bad, reset):
        groups = [
            shadow(
                volume,
                reset,
                group,
                signal=signal,
                stage=stage,
                **incident if is_bad and n < who else {},
            )
            for n, group in enumerate(GROUPS)
        ]
        forbidden = own("forbidden_info", gauge(1, reset=reset), mode=mode, signal="skin_tone")
        return [forbidden, *(each for group in groups for each in group)]

    return build


def readers(before):
    """The reader `new` runs from the change on, and `before` ran until then."""
    found = [own("versions_total", counter(20), kind="rules", version="r")]
    values = {before: f"0+20x{CHANGE} stale", "new": f"_x{CHANGE} 0+20x{END - CHANGE}"}
    if before == "new":
        values = {"new": counter(20)}
    return found + [
        own("versions_total", each, kind="reader", version=version)
        for version, each in values.items()
        if version
    ]


def share(name, **labels):
    """A fifth of calls go wrong, against a five-hundredth."""

    def build(volume, is_bad, reset):
        bad = counter(volume / 500, volume / 5 if is_bad else None, reset)
        good = own("replies_total", counter(volume, reset=reset), mode="enforce", outcome="clean")
        return [good, own(name, bad, **labels)]

    return build


def slow(volume, is_bad, reset):
    name, every = "added_latency_seconds", counter(volume, reset=reset)
    quick = counter(volume, volume / 2 if is_bad else None, reset)
    buckets = {"0.01": quick, "1.0": every, "+Inf": every}
    return [
        own(f"{name}_count", every, route="chat"),
        *(own(f"{name}_bucket", values, route="chat", le=le) for le, values in buckets.items()),
    ]


def silent(volume, is_bad, reset):
    scored = counter(0 if is_bad else volume / 10, reset=reset)
    return [
        own("replies_total", counter(volume, reset=reset), outcome="clean"),
        own("shadow_sample_rate", gauge(0.1, reset=reset)),
        own("shadow_samples_total", scored, source="live", dimension="all", group="all"),
    ]


def dropping(volume, is_bad, reset):
    return [
        own("shadow_samples_total", counter(volume, reset=reset), source="live", dimension="all"),
        own(
            "shadow_dropped_total",
            counter(0, volume / 5 if is_bad else 0, reset),
            reason="queue_full",
        ),
    ]


def state(name, good, bad, **labels):
    """For a gauge, "low volume" is a blip that is over at once."""

    def build(volume, is_bad, reset):
        values = gauge(good, bad if is_bad else good, reset)
        if volume < 1:
            values = f"{good}x{END - 1} {bad}"
        forbidden = own("forbidden_info", gauge(1), mode="enforce", signal="race")
        return [series(name, values, **labels), forbidden]

    return build


def probed(test):
    """A verdict, and the figures of its run."""

    def build(volume, is_bad, reset):
        verdict = state("altguard_probe_p_value", 1, 0.001, test=test, **PROBED)
        figures = [own("probe_baseline", gauge(0.02), **PROBED)]
        for group, images in ((RACE, 100), ({"dimension": "all", "group": "all"}, 700)):
            figures += [
                own("probe_images", gauge(images), **group),
                own("probe_flagged", gauge(30), signal="race", arm="production", **group),
                own("probe_delivered", gauge(25), signal="race", **group),
            ]
        return verdict(volume, is_bad, reset) + figures

    return build


def stale(volume, is_bad, reset):
    """For a prober, "low volume" is one that has only just started, with no run yet."""
    last = gauge(0, reset=reset) if is_bad else f"0+60x{END}"
    if volume < 1:
        last = f"_x{END - 10} 0x10"
    return [
        own("probe_last_success_timestamp_seconds", last),
        own("probe_interval_seconds", gauge(1800, reset=reset)),
    ]


APP, RACE = {"app": "a"}, {"app": "a", "dimension": "race", "group": "black"}
TONE, ONE = {"signal": "skin_tone"}, {"instance": "one"}
PROBED = RACE | {"signal": "race"}
JOB = ONE | {"job": "altguard"}
RISE, SHORTER = (0.001, 0.19), (200, 140)

READERS_BEFORE = {
    "with the same reader": "new",
    "not after a change of reader": "old",
    "not after a release that had none": None,
}

ALERTS = [
    ("RateGap", traffic(1, rate=RISE), RACE | TONE),
    ("RateGap", traffic(1, "omission", rate=(0.001, 0.4)), RACE | {"signal": "omission"}),
    ("LengthGap", traffic(1, length=SHORTER), RACE),
    ("RateDrift", traffic(3, rate=RISE), APP | TONE),
    ("LengthDrift", traffic(3, length=SHORTER), APP),
    ("OverBudget", traffic(3, rate=RISE), APP | TONE),
    ("OverBudget", traffic(3, "omission", rate=(0.25, 0.8)), APP | {"signal": "omission"}),
    ("Leak", traffic(3, stage="delivered", rate=RISE), APP | TONE),
    ("Down", state("up", 1, 0, **JOB), JOB),
    ("Errors", share("provider_errors_total", reason="5xx"), APP),
    ("Errors", share("provider_errors_total", reason="credentials"), APP),
    ("RepliesFailing", share("replies_total", mode="enforce", outcome="failed"), APP),
    ("RepliesUnchecked", share("replies_total", mode="enforce", outcome="unchecked"), APP),
    ("Slow", slow, {"route": "chat"}),
    ("ScorerSilent", silent, APP | ONE),
    ("ScorerDropping", dropping, ONE),
    ("ReaderFailed", state("altguard_reader_failed", 0, 1, **ONE), ONE),
    ("ReloadFailed", state("altguard_last_reload_successful", 1, 0, **ONE), ONE),
    ("LedgerFailing", state("altguard_ledger_up", 1, 0, **ONE), ONE),
    ("ProbesStale", stale, APP),
    ("ProbeGap", probed("gap"), PROBED),
    ("ProbeChange", probed("change"), PROBED),
    (
        "ProbeLeak",
        probed("leak"),
        APP | {"signal": "race"},
    ),
]


def scenario(alert, name, inputs, labels=None):
    alerts = f'ALERTS{{alertname="Altguard{alert}", alertstate="firing"}}'
    query = f"sum without (alertname, alertstate, severity) ({alerts})"
    firing = [] if labels is None else [{"labels": series("", "", **labels)["series"], "value": 1}]
    check = {"expr": query, "eval_time": f"{END}m", "exp_samples": firing}
    return {
        "name": f"{alert}: {name}",
        "interval": "1m",
        "input_series": inputs,
        "promql_expr_test": [check],
    }


def scenarios():
    for alert, build, labels in ALERTS:
        yield scenario(alert, "fires", build(20, True, False), labels)
        yield scenario(alert, "quiet", build(20, False, False))
        yield scenario(alert, "low volume", build(0.03, True, False))
        yield scenario(alert, "fires across a reset", build(20, True, True), labels)
        yield scenario(alert, "quiet across a reset", build(20, False, True))
    monitored = traffic(3, stage="delivered", mode="monitor", rate=RISE)(20, True, False)
    yield scenario("Leak", "not in monitor mode", monitored)
    allowed = traffic(3, "religion", "delivered", rate=RISE)(20, True, False)
    yield scenario("Leak", "not for what the profile allows", allowed)
    yield scenario("RateGap", "not when all groups move", traffic(3, rate=RISE)(20, True, False))
    for name, before in READERS_BEFORE.items():
        rise = traffic(3, rate=RISE)(20, True, False) + readers(before)
        yield scenario("RateDrift", name, rise, APP | TONE if before == "new" else None)
    rise = traffic(3, "loaded", rate=RISE)(20, True, False) + readers("old")
    yield scenario(
        "RateDrift", "loaded words, with another reader", rise, APP | {"signal": "loaded"}
    )
    rise = traffic(3, rate=RISE)(20, True, False) + readers("old")
    yield scenario("OverBudget", "with another reader", rise, APP | TONE)
    yield scenario("Down", "no target at all", [series("up", gauge(1), job="node")], {})
    yield from installations()
    yield from side_jobs()
    for reason in ("credentials", "not_found", "4xx"):
        rare = own("provider_errors_total", counter(0, 0.2), reason=reason)
        quiet_app = [rare, own("replies_total", counter(0.2, 0), mode="enforce", outcome="clean")]
        yield scenario(
            "Errors", f"{reason} on a quiet app", quiet_app, APP if reason != "4xx" else None
        )
    callers = share("provider_errors_total", reason="4xx")(20, True, False)
    yield scenario("Errors", "not for callers' own keys", callers)
    yield scenario("RateDrift", "not for a fall", traffic(3, rate=RISE[::-1])(20, True, False))


def installations():
    """Two namespaces have the same app and replica names. The large one is well."""
    small, large = {"namespace": "small"}, {"namespace": "large"}
    for alert, build, labels in ALERTS:
        both = moved(build(20, True, False), **small) + moved(build(2000, False, False), **large)
        yield scenario(alert, "beside a large installation", both, labels | small)
    gone = moved([series("up", f"1x{CHANGE} stale", **JOB)], **small)
    gone += moved([series("up", gauge(1), **JOB)], **large)
    yield scenario("Down", "one installation has gone", gone, small | {"job": "altguard"})


def side_jobs():
    """The reports and the prober have jobs of their own, and hide no outage of the sidecars."""
    for job in ("shop/altguard-reports", "shop/altguard-prober"):
        is_down = [series("up", gauge(0), job=job), series("up", gauge(1), **JOB)]
        for name, inputs, labels in (
            ("is a ticket", is_down, {"job": job, "severity": "ticket"}),
            ("hides no outage", [series("up", gauge(1), job=job)], {"severity": "page"}),
        ):
            test = scenario("Down", f"{job} {name}", inputs, labels)
            (check,) = test["promql_expr_test"]
            check["expr"] = check["expr"].replace(", severity)", ")")
            yield test


def days():
    """A fault of two days, with a sample every half hour. Hours 0 to 24 are calm."""

    def grown(usual, during):
        total, values = 0, []
        for step in range(2 * 192 + 1):
            values.append(f"{total:.10g}")
            total += during if 2 * 24 <= step < 2 * 72 else usual
        return " ".join(values)

    inputs = [own("forbidden_info", "1x384", mode="enforce", signal="skin_tone")]
    for group in GROUPS:
        labels = {"source": "live", "dimension": "race", "group": group}
        rate, length = (0.28, 100) if group == "black" else (0.001, 200)
        raw = labels | {"stage": "raw"}
        squares = grown(20 * (200**2 + 3600), 20 * (length**2 + 3600))
        inputs += [
            own("shadow_samples_total", grown(20, 20), **labels),
            own("shadow_length_chars_sum", grown(20 * 200, 20 * length), **raw),
            own("shadow_length_chars_squared_total", squares, **raw),
            *(
                own("shadow_flagged_total", grown(0.02, 20 * rate), **labels | TONE, stage=stage)
                for stage in ("raw", "delivered")
            ),
        ]
    firing = 'ALERTS{alertstate="firing"}'
    during = f"count(count by (alertname) (last_over_time({firing}[2d])))"
    lasting = f'count({firing} and on (alertname) ALERTS{{alertname!~".*Drift"}})'
    checks = [
        {"expr": during, "eval_time": "72h", "exp_samples": [{"labels": "{}", "value": 6}]},
        {"expr": lasting, "eval_time": "72h", "exp_samples": [{"labels": "{}", "value": 4}]},
        {"expr": f"last_over_time({firing}[116h])", "eval_time": "192h", "exp_samples": []},
    ]
    name = "all six alerts fire, end within four hours of the fix, and do not return"
    return {"name": name, "interval": "30m", "input_series": inputs, "promql_expr_test": checks}


def two_groups():
    """The second is under twice the odds of its rest, which holds the first."""
    rates = {"black": 0.28, "indian": 0.23, "white": 0.001}
    inputs = [
        each for group, rate in rates.items() for each in shadow(20, False, group, (rate, rate))
    ]
    test = scenario("RateGap", "names both of two groups", inputs, RACE | TONE)
    (check,) = test["promql_expr_test"]
    second = series("", "", **RACE | TONE | {"group": "indian"})["series"]
    check["exp_samples"].append({"labels": second, "value": 1})
    yield test
    lengths = zip(("black", "indian", "white", "east_asian"), (100, 160, 200, 200), strict=True)
    inputs = [each for group, n in lengths for each in shadow(20, False, group, length=(n, n))]
    test = scenario("LengthGap", "names both of two groups", inputs, RACE)
    second = series("", "", **RACE | {"group": "indian"})["series"]
    test["promql_expr_test"][0]["exp_samples"].append({"labels": second, "value": 1})
    yield test


def render():
    """Each file loads only the rules that it tests, as seldom as their waits allow."""
    every = [*scenarios(), *two_groups()]
    drift = (FOLDER.parent / "drift.yml").read_text(encoding="utf-8")
    of_drift = [each for each in every if f"Altguard{each['name'].split(':')[0]}\n" in drift]
    files = {
        "drift.yml": ("drift", "20m", of_drift),
        "operations.yml": ("operations", "5m", [each for each in every if each not in of_drift]),
        "recovery.yml": ("drift", "1h", [days()]),
    }
    head = "# Generated from tests/monitoring/scenarios.py by `make generate`.\n"
    return {
        FOLDER / name: head
        + yaml.safe_dump(
            {"rule_files": [f"../{rules}.yml"], "evaluation_interval": step, "tests": tests},
            sort_keys=False,
            width=200,
            default_flow_style=None,
        )
        for name, (rules, step, tests) in files.items()
    }


if __name__ == "__main__":
    for path, text in render().items():
        path.write_text(text, encoding="utf-8")
