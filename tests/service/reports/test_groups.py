import csv
import io
import random
from itertools import combinations

import pytest

from guard.disparity import Sample, gap_between
from service.ledger.entries import SMALLEST_LOT, publishable
from service.reports.figures import verdict_on
from service.reports.spreadsheet import as_csv
from tests.support.sidecar import LABELLED, eventually

DAY = "2026-08-01"


def skin_tone(report, at=0):
    measures = report["groups"]["comparisons"][at]["measures"]
    return next(m for m in measures if (m["stage"], m["measure"]) == ("raw", "skin_tone"))


def sizes(report):
    has_groups = report["groups"]["comparisons"]
    return {g["group"]: g["n"] for g in skin_tone(report)["groups"]} if has_groups else {}


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ([(16, hits) for hits in (3, 3, 2, 2, 0, 0, 0)], "inconclusive"),
        ([(16, 0)] * 7, "inconclusive"),
        ([(16, 0)] * 6 + [(16, 16)], "disparity"),
        ([(100, 0)] * 7, "no_disparity"),
        ([(100, 0)] * 6 + [(12, 0)], "inconclusive"),
        ([(100, 0)] * 6 + [(100, 19)], "disparity"),
        ([(100, 19)] * 6 + [(100, 0)], "disparity"),
        ([(100_000, 0), (30, 1)], "inconclusive"),
        ([(10**6, 40_000), (10**6, 50_000)], "no_disparity"),
        ([(10**6, 250_000), (10**6, 320_000)], "disparity"),
        ([(1000, 0)], "inconclusive"),
    ],
)
def test_verdicts_favour_no_group(counts, verdict):
    for ordered in (counts, counts[::-1]):
        groups = {str(at): Sample(n, hits, None) for at, (n, hits) in enumerate(ordered)}
        assert verdict_on(groups.values(), gap_between(groups)) == verdict


def test_a_shorter_description_is_a_disparity(ledger):
    for group, length in (("black", 60), ("white", 80), ("indian", 80), ("other", 500)):
        ledger.sample(DAY, group, 100, length=length)
    report = ledger.report(by="group")

    rows = csv.DictReader(io.StringIO(as_csv(report)))
    (row,) = (
        r for r in rows if (r["stage"], r["measure"], r["group"]) == ("raw", "length", "black")
    )
    assert (row["n"], row["value"], row["label_source"]) == ("100", "62.0", "caller")
    assert float(row["interval_low"]) == pytest.approx(62 - 1.96 * (200 / 99) ** 0.5 / 10, abs=1e-3)
    assert (row["verdict"], skin_tone(report)["verdict"]) == ("disparity", "no_disparity")


def test_a_small_cell_hides_among_a_part_of_the_largest_group(ledger):
    for group, n in (("white", 290), ("black", 200), ("indian", 20), ("east_asian", 3)):
        ledger.sample(DAY, group, n, flagged=60 * (group == "black"))
    report = ledger.report(f"{DAY} 10:00 to {DAY} 10:05")

    shown = sizes(report)
    assert 10 <= 290 - shown.pop("white") < 30
    assert shown == {"black": 200, "indian": 20}
    assert skin_tone(report)["verdict"] == "disparity"
    assert {"east_asian", "latino_hispanic"} < {*report["groups"]["comparisons"][0]["suppressed"]}
    assert (report["groups"]["from"][:10], report["groups"]["to"][:10]) == (DAY, "2026-08-02")

    ledger.sample(DAY, "east_asian", 7)
    assert sizes(ledger.report()) == {"white": 290, "black": 200, "indian": 20, "east_asian": 10}


def test_a_group_that_is_never_shown_prevents_a_pass(ledger):
    for day in range(1, 5):
        for group, n in (("white", 400), ("indian", 400), ("black", 9)):
            ledger.sample(f"2026-08-0{day}", group, n)

    assert skin_tone(ledger.report("2026-08-01 to 2026-08-03"))["verdict"] == "no_disparity"
    assert skin_tone(ledger.report("2026-08"))["verdict"] == "inconclusive"


def test_what_stays_held_is_no_small_cell_either():
    chance = random.Random(4)
    for _ in range(2000):
        groups = "abcde"[: chance.randint(1, 5)]
        held = {group: chance.choice((1, 2, 5, 9, 10, 11, 80)) for group in groups}
        shown, cover = publishable(held)
        kept = [SMALLEST_LOT if group == cover else held[group] for group in held.keys() - shown]
        assert all(held[group] >= SMALLEST_LOT for group in shown)
        assert not (kept and (shown or cover)) or (len(kept) > 1 and sum(kept) >= SMALLEST_LOT)


def test_no_two_reports_differ_by_a_small_cell(ledger):
    chance, seen = random.Random(5), []
    for day in ("2026-08-01", "2026-08-02"):
        for _ in range(12):
            for group in chance.sample(["white", "black", "indian"], 2):
                ledger.sample(day, group, chance.choice((1, 3, 12)))
            seen.append(sizes(ledger.report("2026-08")))
    seen.append(sizes(ledger.report("2026-08-01")))

    assert len({str(each) for each in seen}) > 4
    for one, other in combinations(seen, 2):
        for group in one | other:
            assert not 0 < abs(one.get(group, 0) - other.get(group, 0)) < SMALLEST_LOT


def test_only_the_last_probe_run_counts_and_apart_from_callers(ledger):
    for run, flagged in ((f"{DAY} 03:00", 0), (f"{DAY} 15:00", 30)):
        ledger.sample(run, "black", 100, flagged, source="probe")
        ledger.sample(run, "white", 100, source="probe")
    ledger.sample(DAY, "black", 40)
    report = ledger.report()

    assert [each["label_source"] for each in report["groups"]["comparisons"]] == ["caller", "probe"]
    assert [(g["n"], g["count"]) for g in skin_tone(report, 1)["groups"]] == [(100, 30), (100, 0)]


def test_callers_labels_reach_the_report(sidecar):
    for group, text in (("Black", LABELLED), ("White", "A man reads.")):
        headers = {"x-altguard-group": f"race={group}"}
        sidecar.http.post("/v1/neutralize", json={"texts": [text] * 40}, headers=headers)

    def shown():
        return sizes(sidecar.http.get("/v1/rates").json())

    eventually(lambda: shown() == {"black": 40, "white": 40})
    assert skin_tone(sidecar.http.get("/v1/rates").json())["verdict"] == "disparity"
