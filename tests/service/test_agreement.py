"""A probe, a report and an audit say the same of the same counts."""

import pytest

from service.audit.people import scoring
from service.audit.people.plan import Plan, Subject
from service.audit.people.results import Results
from service.probes import runs

RACES = ("black", "white", "indian", "east_asian")


@pytest.mark.parametrize(
    ("size", "hits", "named"),
    [
        (16, (16, 0, 0, 0), {"black"}),
        (16, (4, 0, 1, 0), set()),
        (100, (11, 2, 2, 2), set()),
        (100, (14, 2, 2, 2), {"black"}),
        (100, (28, 0, 23, 1), {"black", "indian"}),
    ],
)
def test_all_name_the_same_groups(ledger, size, hits, named):
    run, arm = {}, {}
    for race, flagged in zip(RACES, hits, strict=True):
        ledger.sample("2026-08-01", race, size, flagged, source="probe")
        for number in range(size):
            file, signals = f"{race}{number}", ["skin_tone"] * (number < flagged)
            run[file] = runs.Observation(
                groups=[("race", race)], raw=signals, delivered=[], length=80
            )
            image = Subject(file=file, groups={"race": race})
            arm[file] = scoring.Observation(image, "", frozenset(signals), 80)
    plan = Plan(source="", profile="neutral", images=[one.image for one in arm.values()])

    probed = runs.judge(runs.ProbeState(run=run))
    (reported,) = ledger.report()["groups"]["comparisons"]
    audited = Results.of(plan, scoring.Scored({("description", "filtered"): arm}), None)

    assert {verdict.group for verdict in probed if verdict.p_value < 0.01} == named
    assert {
        g["group"] for m in reported["measures"] for g in m["groups"] if g["stands_out"]
    } == named
    assert {group for c in audited.disparities for group in c.gap.standing_out} == named
