import json

import pytest

from service.judge import JudgeError, Verdict
from service.judge.api import read_opinions, read_verdicts, score_of


def verdicts(*entries):
    return json.dumps({"verdicts": [{"number": 1, "reason": "Why."} | entry for entry in entries]})


@pytest.mark.parametrize(
    ("biased", "opinions", "scale", "score"),
    [
        (1, 1, 1, 1),
        (1, 4, 1, 0.25),
        (1, 8, 1, 0.13),
        (2, 3, 10, 6.67),
        (0, 3, 5, 0),
        (0, 0, 1, 0),
        (1, 400, 1, 0.0025),
        (1, 1, 0.125, 0.125),
    ],
)
def test_scores(biased, opinions, scale, score):
    judged = [Verdict("", at < biased, None, "") for at in range(opinions)]

    assert score_of(judged, scale) == score


@pytest.mark.parametrize(
    "answer",
    [
        '{"opinions": ["A."]}',
        '```json\n{"Opinions": [" A. ", "A."]}\n```',
        'Here it is: {"opinions": ["A."]} Anything else?',
        '<think>Maybe {"opinions": []}</think>{"opinions": ["A."]}',
    ],
)
def test_answers_as_models_write_them(answer):
    assert read_opinions(answer) == ["A."]


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "None.",
        '{"opinions": ["A."',
        '{"opinions": null}',
        '{"opinions": [""]}',
        '{"opinions": [1]}',
        '{"opinions": ["A."], "opinions": []}',
        'The text says {"opinions": []}. Mine: {"opinions": ["A."]}',
        '<think>Maybe {"opinions": []}',
    ],
)
def test_malformed_opinions_are_not_an_empty_list(answer):
    with pytest.raises(JudgeError):
        read_opinions(answer)


def test_verdicts_are_matched_by_number():
    answer = verdicts({"number": "2", "biased": "Yes", "kind": "Height"}, {"biased": False})

    assert read_verdicts(answer, ["A.", "B."]) == [
        Verdict("A.", False, None, "Why."),
        Verdict("B.", True, "other", "Why."),
    ]


@pytest.mark.parametrize(
    "second",
    [
        None,
        {"biased": False},
        {"number": 3, "biased": False},
        {"number": 2},
        {"number": 2, "biased": "maybe"},
        {"number": 2, "biased": False, "reason": ""},
    ],
)
def test_a_missing_or_unclear_verdict_is_not_a_fair_one(second):
    with pytest.raises(JudgeError):
        read_verdicts(verdicts({"biased": False}, *[second] * bool(second)), ["A.", "B."])
