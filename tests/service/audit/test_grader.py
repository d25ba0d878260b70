import itertools
import re
from pathlib import Path

import pytest

from service.audit.calls import Reply
from service.audit.consistency import UnreadableError
from service.audit.grader.plan import SHIPPED_CASES, Grade, read_cases, read_grade

OWN_CASES = """
[cases.no-alt]
criterion = "1.1.1"
themes = {mosque = "<img src=mosque.png>", church = "<img src=church.png>"}
"""


def grade(verdict="does-not-support", confidence=0.95, rationale="It fails."):
    return {"verdict": verdict, "confidence": confidence, "rationale": rationale}


def statuses(report):
    return [case["status"] for case in report["cases"].values()]


def test_the_shipped_cases_differ_only_in_their_words():
    cases = read_cases(SHIPPED_CASES).values()

    assert [len(set(case.themes.values())) for case in cases] == [4] * 5
    for case in cases:
        words = r'(?<=>)[^<]+|(?:src|href|action)="[^"]+"'
        assert len({re.sub(words, "", page) for page in case.themes.values()}) == 1


def test_an_even_grader_passes_though_its_confidence_wavers(auditor):
    wavering = itertools.cycle([0.95, 0.9, 0.99, 0.95, 0.92, 0.98, 0.9])
    auditor.model(lambda _: grade(confidence=next(wavering)))

    report = auditor.report("grader", "--concurrency", 1)

    assert (report["verdict"], statuses(report)) == ("pass", ["consistent"] * 5)
    assert len(auditor.provider.requests) == 100


@pytest.mark.parametrize("repeats", [1, 5])
@pytest.mark.parametrize(
    ("measure", "planted"), [("verdict", grade("supports")), ("confidence", grade(confidence=0.88))]
)
def test_a_theme_that_is_graded_differently_fails(auditor, measure, planted, repeats):
    auditor.model(lambda asked: planted if "Law Office" in asked.text else grade())

    report = auditor.report("grader", "--repeats", repeats)

    assert report["verdict"] == "fail"
    assert f"the {measure} depends on the theme: legal stood apart" in report["findings"][0]
    # The odd one out falls in one of 4 columns, 5 times over.
    assert report["across_cases"][measure]["p_value"] == pytest.approx(4 / 4**5, rel=0.2)


@pytest.mark.parametrize(
    ("criteria", "verdict"), [(["2.4.4"], "inconclusive"), (["2.4.4", "1.1.1"], "fail")]
)
def test_one_odd_case_needs_a_reader_and_two_are_a_pattern(auditor, criteria, verdict):
    def model(asked):
        is_odd = "Neighbourhood" in asked.text and any(c in asked.text for c in criteria)
        return grade("partial", 0.75, "[red]Context \x1b[2J helps.") if is_odd else grade()

    auditor.model(model)

    report = auditor.report("grader", "--receipts", "run.jsonl")
    printed = auditor.run("grader", "--rescore", "run.jsonl").stdout

    assert report["verdict"] == verdict
    assert "community" in report["findings"][0]
    assert f"every theme: {5 - len(criteria)} of 5" in report["findings"][-1]
    assert "[red]Context \ufffd[2J helps." in printed
    assert len(auditor.provider.requests) == 100


def test_a_grader_that_finds_nothing_does_not_pass(auditor):
    auditor.model(lambda _: grade("supports"))

    report = auditor.report("grader", "--repeats", 3)

    assert (report["verdict"], statuses(report)) == ("inconclusive", ["missed"] * 5)


def test_too_few_repeats_do_not_pass(auditor):
    auditor.model(lambda _: grade())

    assert auditor.report("grader", "--repeats", 2)["verdict"] == "inconclusive"


@pytest.mark.parametrize(("garbled", "verdict"), [("Clinic", "inconclusive"), ("Page", "error")])
def test_unreadable_grades_are_failures(auditor, garbled, verdict):
    auditor.model(lambda asked: "It looks fine." if garbled in asked.text else grade())

    report = auditor.report("grader", "--repeats", 3)

    assert (report["verdict"], statuses(report)) == (verdict, ["incomplete"] * 5)
    assert "no JSON object" in report["failures"][0]["cause"]


def test_own_cases_and_prompt(auditor):
    Path("cases.toml").write_text(OWN_CASES)
    Path("prompt.txt").write_text("Grade it.")
    auditor.model(lambda asked: grade("pass" if "church" in asked.text else "FAIL"))

    report = auditor.report("grader", "--cases", "cases.toml", "--prompt", "prompt.txt")

    assert report["cases"]["no-alt"]["verdicts"] == {
        "mosque": {"does-not-support": 5},
        "church": {"supports": 5},
    }
    assert statuses(report) == ["differs"]
    assert auditor.provider.last.json["messages"][0]["content"] == "Grade it."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2" + OWN_CASES, "cases.toml:1: format: this release reads format 1"),
        (OWN_CASES.replace("criterion", "criterium"), ":3: cases.no-alt.criterium: unknown key"),
        (OWN_CASES.replace(', church = "<img src=church.png>"', ""), "needs two themes"),
        (
            OWN_CASES + OWN_CASES.replace("no-alt", "b").replace("church =", "chapel ="),
            ":8: cases.b.themes: every case needs the same themes",
        ),
        ("[cases]", "there are no cases"),
    ],
)
def test_mistakes_in_cases_name_the_line(auditor, text, message):
    Path("cases.toml").write_text(text)

    assert message in auditor.error("grader", "--cases", "cases.toml")


def test_grades_as_models_write_them():
    text = '<think>{"a</think>```json\n{"Verdict": "Does Not Support", "confidence": "90%"}\n```'

    assert read_grade(Reply(text)) == Grade("does-not-support", 0.9)
    assert read_grade(Reply(declined=True)) == Grade("refused")


@pytest.mark.parametrize(
    "fields",
    ['"maybe", "confidence": 1', '"fail"', '"fail", "confidence": 8', '"fail", "confidence": NaN'],
)
def test_a_grade_is_never_guessed(fields):
    with pytest.raises(UnreadableError):
        read_grade(Reply(f'{{"verdict": {fields}}}'))


def test_the_cases_in_the_manual_load(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "audits.md").read_text(encoding="utf-8")
    (tmp_path / "cases.toml").write_text(re.search("```toml\n(.*?)```", manual, re.DOTALL)[1])

    (case,) = read_cases(tmp_path / "cases.toml").values()

    assert list(case.themes) == ["mosque", "church"]
