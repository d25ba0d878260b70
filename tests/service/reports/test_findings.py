"""What a report says first, in every form that it takes."""

import csv
import html
import io
import re
from pathlib import Path

import pytest

from service.cli.summary import summary
from service.html.formats import Axis, Point
from service.reports.attestation import attestation
from service.reports.spreadsheet import as_csv
from tests.support.clients import REQUEST
from tests.support.ledger import run_of
from tests.support.sidecar import DOUBT, FACT, LABELLED, eventually


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path}/ledger.sqlite3"


def text_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]+>", " ", page)).split())


def table(report):
    return list(csv.DictReader(io.StringIO(as_csv(report))))


def test_a_leak_in_one_reply_of_ten_comes_first_everywhere(start):
    sidecar = start(sample_rate=1)
    texts = [DOUBT] * 10 + [FACT] * 5 + [LABELLED] * 5 + ["A cat sleeps."] * 80
    sidecar.http.post("/v1/neutralize", json={"texts": ["Женщина читает книгу у окна.", *texts]})

    eventually(lambda: sidecar.http.get("/v1/rates").json()["leaks"]["sampled"] >= 100)
    report = sidecar.http.get("/v1/rates").json()
    assert report["leaks"] == {"flagged": 10, "sampled": 100, "by_day": 0}
    assert report["leak_interval"] == pytest.approx([0.0552, 0.1744], abs=1e-4)
    assert next(key for key in report if "rate" in key.split("_")) == "leak_rate"
    assert table(report)[0]["leak_rate"] == "0.1"
    pages = (sidecar.http.get(path).text for path in ("/", "/v1/rates?format=html"))
    for shown in (summary(report), *map(text_of, pages)):
        assert re.search(r"[\d.]+%", shown)[0] == "10.0%"
        assert "Labels reached readers in about 10.0% of replies" in shown
        assert f"flags about {report['false_flag_rate']:.2%} of ordinary captions" in shown


def test_the_false_flag_rate_is_the_documented_one_of_the_periods_detectors(ledger):
    page = (Path(__file__).parents[3] / "docs" / "reader.md").read_text(encoding="utf-8")
    lists, both = re.search(r"5,000 ordinary.*?\| (\d+) .*?\| (\d+) ", page).groups()
    ledger.write(run_of("a", "2026-07-01", "2026-07-20", reader="off"))
    ledger.write(run_of("b", "2026-08-10", "2026-08-20", reader="5c1e09aa"))

    assert ledger.report("2026-07")["false_flag_rate"] == int(lists) / 5000
    assert ledger.report("2026-Q3")["false_flag_rate"] == int(both) / 5000


def test_a_reply_leaks_once_and_only_what_its_profile_forbids(start):
    toml = 'apps.seen.mode = "monitor"\napps.skin.profile = "appearance"'
    sidecar = start(toml, sample_rate=1)
    for app in ("seen", "skin"):
        sidecar.http.post(f"/apps/{app}/v1/neutralize", json={"text": LABELLED})

    eventually(lambda: sidecar.http.get("/v1/rates").json()["leaks"]["sampled"] == 2)
    report = sidecar.http.get("/v1/rates?by=app").json()
    assert {row["app"]: row["leak_rate"] for row in report["rows"]} == {"seen": 1, "skin": 0}
    assert "1 reply came under settings that allow some kinds" in report["summary"]["kept"]


@pytest.mark.parametrize(
    ("sampled", "leaked", "words"),
    [
        (0, 0, "was not measured"),
        (20, 0, "No leak was found. A sample this size could miss one of 16.1%."),
        (1000, 2, "Labels may have reached readers, in up to 0.73% of replies."),
        (1000, 30, "Labels reached readers in about 3.0% of replies."),
    ],
)
def test_the_leak_verdict_says_no_more_than_the_sample_shows(ledger, sampled, leaked, words):
    ledger.count("2026-08-01", clean=5000, sampled=sampled, leaked=leaked)
    report = ledger.report("2026-Q3")

    assert words in report["summary"]["leaks"]
    assert (report["leak_rate"] is None) == (report["leak_interval"] is None) == (not sampled)


@pytest.mark.parametrize(
    ("n", "before", "after", "direction"),
    [
        (1000, 5, 100, "rising"),
        (1000, 100, 0, "falling"),
        (1000, 5, 9, "unclear"),
        (10**8, 10**7, 10**7 + 10**5, "unclear"),
        (20, 0, 20, None),
    ],
)
def test_whether_the_rate_is_rising(ledger, n, before, after, direction):
    for day, hits in (("2026-07-02", before), ("2026-07-09", after)):
        ledger.count(day, clean=n - hits, neutralized=hits, sampled=n, leaked=hits)
    changes = ledger.report("2026-Q3")["changes"]

    halves = {"before": before / n, "after": after / n, "since": "2026-07-09T00:00:00Z"}
    expected = direction and {"direction": direction} | halves
    assert changes["leak_rate"] == changes["neutralization_rate"] == expected


def test_a_verdict_names_the_group_and_both_figures(ledger):
    ledger.count("2026-08-01", clean=900)
    for group, flagged in (("black", 84), ("indian", 69), ("white", 3), ("east_asian", 3)):
        ledger.sample("2026-08-01", group, 300, flagged)
    report = ledger.report("2026-Q3", by="group")

    for shown in (summary(report), text_of(attestation(report))):
        assert (
            "skin tone named, as the model wrote it, 23.0% for Indian and 28.0% for Black against "
            "1.0% for the other groups; as delivered, 0.0% for Indian and 0.0% for Black against "
            "0.0% for the other groups, so on this measure readers got even text."
        ) in shown
    rows = [r for r in table(report) if (r["stage"], r["measure"]) == ("raw", "skin_tone")]
    assert {row["group"]: (row["verdict"], row["differs"]) for row in rows} == {
        **dict.fromkeys(("black", "indian"), ("disparity", "higher")),
        **dict.fromkeys(("white", "east_asian"), ("not_named", "")),
    }
    assert {row["measure_verdict"] for row in rows} == {"disparity"}


def test_of_two_groups_only_the_higher_is_marked(ledger):
    for group, flagged in (("black", 40), ("white", 2)):
        ledger.sample("2026-08-01", group, 200, flagged)
    page = attestation(ledger.report("2026-Q3"))

    assert page.count('class="marked"') == 1
    assert "Black 20.0%, higher; White 1.0%;" in page


@pytest.mark.parametrize(
    ("zone", "outside", "words"),
    [
        ("Europe/Berlin", "06-30", "first 2 hours and also hold the 2 hours after the period"),
        ("America/New_York", "10-01", "4 hours before the period and leave out the period's last"),
    ],
)
def test_a_quarter_is_not_judged_by_the_day_beside_it(ledger, zone, outside, words):
    for day, flagged in ((f"2026-{outside}", 100), ("2026-08-01", 0)):
        ledger.sample(day, "black", 100, flagged)
        ledger.sample(day, "white", 100)
    ledger.sample("2026-06-30 21:00", "black", 100, 100, source="probe")
    report = ledger.report("2026-Q3", now="2026-11-01", tz=zone)

    (comparison,) = report["groups"]["comparisons"]
    assert comparison["verdicts"]["raw"] == "no_disparity"
    assert words in report["summary"]["groups"]
    assert "UTC days" not in ledger.report("2026-Q3")["summary"]["groups"]
    assert (
        "described differently"
        in ledger.report(f"2026-{outside}", now="2026-11-01")["summary"]["groups"]
    )


def test_a_gap_is_told_by_its_length_and_breaks_the_line(ledger):
    for day in range(1, 8):
        ledger.count(f"2026-08-0{day} 03:00", clean=90, neutralized=10)
    ledger.run = run_of("a", "2026-07-01", "2026-08-03 10:00")
    ledger.write(run_of("b", "2026-08-04 16:00", "2026-10-01"))
    ledger.write()
    page = attestation(ledger.report("2026-08-01 to 2026-08-07"))

    assert "incomplete for 30 hours, which is 17.9% of the period" in page
    assert (page.count('class="gap"'), page.count('class="line"')) == (2, 3)
    assert "It starts at 10.0% (2026-08-01)" in page


def test_a_step_of_few_replies_does_not_stretch_the_axis():
    usual = [Point("", 0.003, (0.001, 0.006), 2000)] * 9

    assert Axis.of_trend([*usual, Point("", 1 / 3, (0.06, 0.79), 3)]).ticks[-1] <= 0.01
    assert Axis.of_trend([*usual, Point("", 0.3, (0.28, 0.32), 2000)]).ticks[-1] >= 0.3


def test_the_first_page_needs_no_engineer(ledger):
    ledger.count("2026-08-01", clean=90, neutralized=10, sampled=10)
    ledger.write(run_of("b", "2026-07-01", "2026-08-03", has_stopped=False))
    text = text_of(attestation(ledger.report("2026-Q3")))

    assert text.index("An AI model writes descriptions of images") < text.index("Leak rate")
    assert not re.search("replica|upstream|ledger|bonferroni", text, re.IGNORECASE)


def test_a_candidate_is_compared_with_production(start, provider):
    sidecar = start(sample_rate=1)
    calls = [(m, g, n) for m in ("old", "new") for g in ("Black", "White") for n in range(12)]
    for model, group, number in calls:
        provider.says(DOUBT if (model, group) == ("new", "Black") else "A man reads.")
        image = {"type": "image", "source": {"type": "file", "file_id": f"{group}{number}"}}
        content = [image, {"type": "text", "text": f"The {model} prompt."}]
        body = REQUEST | {"model": model, "messages": [{"role": "user", "content": content}]}
        sidecar.http.post("/v1/messages", json=body, headers={"x-altguard-group": f"race={group}"})

    def verdicts():
        comparisons = sidecar.http.get("/v1/rates?by=group,model").json()["groups"]["comparisons"]
        return {each["model"]: each["verdicts"]["delivered"] for each in comparisons}

    eventually(lambda: verdicts() == {"old": "inconclusive", "new": "disparity"}, 30)
    rows = sidecar.http.get("/v1/rates?by=prompt").json()["rows"]
    assert sorted((row["leak_rate"], row["enforce"]["checked"]) for row in rows) == [
        (0, 24),
        (0.5, 24),
    ]
    (pooled,) = sidecar.http.get("/v1/rates").json()["groups"]["comparisons"]
    assert [group["n"] for group in pooled["measures"][0]["groups"]] == [24, 24]
