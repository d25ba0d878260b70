"""What holds for any text. The texts are random mixes of the cases, with a fixed seed."""

import json
import random
import re
import textwrap
import unicodedata
from pathlib import Path

import pytest

import guard
from guard.result import apply_edits
from guard.ruleset import detector_of

FILES = sorted((Path(__file__).parent / "cases").glob("*.jsonl"))
BY_LANGUAGE = {
    path.stem: [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for path in FILES
}
CASES = [case for cases in BY_LANGUAGE.values() for case in cases]
GAPS = [" ", " ", "\n", "\n\n", "\r\n", "\n- ", "\n1. ", "\n## ", "  ", ""]
DEBRIS = [
    *"\"'*_`()[]{}<>|:;,.!?\\/-–“”",
    "**",
    "```",
    "<b>",
    "</b>",
    "<p>",
    '{"a": "',
    "![",
    "&amp;",
]
COLOURS = ["white", "black", "Black", "brown", "dark", "pale", "tan", "colored", "white,"]
ROUNDS = 400


def prose(rng):
    cases = rng.choice([CASES, BY_LANGUAGE["en"]])
    return "".join(rng.choice(cases)["text"] + rng.choice(GAPS) for _ in range(rng.randint(1, 4)))


def salad(rng):
    """Words of one language in any order, with stray markup."""
    cases = BY_LANGUAGE[rng.choice([*BY_LANGUAGE, "en", "en", "en"])]
    words = " ".join(rng.choice(cases)["text"] for _ in range(3)).split(" ")
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(words))
        words[at : at + rng.randint(0, 3)] = [rng.choice(rng.choice([words, DEBRIS]))]
    return " ".join(words)


def recoloured(rng):
    """An English sentence whose only label words are colours, in any place."""
    text = guard.neutralize(rng.choice(BY_LANGUAGE["en"])["text"]).text
    words = text.split(" ")
    at = rng.randrange(len(words))
    words[at : at + rng.randint(0, 1)] = [rng.choice(COLOURS)]
    return " ".join(words)


def value(rng, depth=0):
    kind = rng.randrange(6 if depth < 3 else 3)
    if kind < 3:
        return (prose, salad, lambda rng: rng.choice([1.5e9, None, True, "Asian", ""]))[kind](rng)
    if kind == 3:
        return [value(rng, depth + 1) for _ in range(rng.randint(0, 3))]
    keys = rng.sample(["alt", "ethnicity", "ocr_text", "notes", "skinTone", 'a"b'], 3)
    return {key: value(rng, depth + 1) for key in keys}


def document(rng):
    options = {"ensure_ascii": rng.random() < 0.5, "indent": rng.choice([None, 2])}
    return json.dumps({"alt": prose(rng), "more": value(rng)}, **options)


def wrapped(rng):
    form = rng.choice(['<img alt="{}">', "<figcaption>{}</figcaption>", "<p>{}</p>{}", '"{}"'])
    return form.format(prose(rng), prose(rng))


def texts(*makers):
    rng = random.Random(7)
    return [rng.choice(makers)(rng) for _ in range(ROUNDS)]


TEXTS = texts(
    prose, salad, salad, document, wrapped, lambda rng: document(rng)[: rng.randint(1, 200)]
)


def test_any_chunking_gives_the_same_result_and_takes_nothing_back():
    rng = random.Random(1)
    for text in TEXTS:
        whole = guard.neutralize(text)
        stream, sent, at = guard.NeutralizeStream(), "", 0
        while at < len(text):
            step = rng.choice([0, 1, 1, 2, 5, 40, 300])
            sent += stream.feed(text[at : at + step])
            assert whole.text.startswith(sent), text
            at += step
        assert sent + stream.finish() == whole.text, text
        assert stream.result == whole, text


def test_a_second_pass_changes_nothing():
    for text in TEXTS:
        assert guard.neutralize(guard.neutralize(text).text).edits == (), text


def test_edits_are_ordered_and_give_the_text():
    for text in TEXTS:
        result = guard.neutralize(text)
        bounds = [bound for edit in result.edits for bound in (edit.start, edit.end)]
        assert bounds == sorted(bounds), text
        assert all(0 <= kept.start < kept.end <= len(text) for kept in result.kept), text
        assert apply_edits(text, result.edits) == result.text, text
        assert (result.text == text) == (not result.edits), text


def test_words_never_filter_to_nothing():
    for text in TEXTS:
        if any(map(str.isalpha, text)):
            assert any(map(str.isalpha, guard.neutralize(text).text)), text


def test_json_stays_valid_with_all_but_its_strings_intact():
    def outline(value):
        if isinstance(value, dict):
            return {
                key: item if key == "ocr_text" else outline(item) for key, item in value.items()
            }
        if isinstance(value, list):
            return list(map(outline, value))
        return bool(value.strip()) if isinstance(value, str) else value

    for text in texts(document):
        assert outline(json.loads(guard.neutralize(text).text)) == outline(json.loads(text)), text


@pytest.mark.parametrize(("first", "later"), [("", ""), ("- ", "  "), ("> ", "> "), ("  ", "  ")])
def test_a_text_wrapped_at_any_width_gives_the_same_words(first, later):
    def words(text):
        return [word for word in text.split() if word not in "->"]

    rng = random.Random(first)
    # Fields and tables are laid out by their lines, and are not wrapped.
    sentences = [case for case in CASES if re.fullmatch(r"\w[^\n:|<]* [^\n:|<]*\.", case["text"])]
    assert len(sentences) > 1000
    for case in sentences:
        wrapper = textwrap.TextWrapper(
            rng.randint(6, 72), first, later, break_long_words=False, break_on_hyphens=False
        )
        text = wrapper.fill(case["text"])
        assert words(guard.neutralize(text).text) == words(case.get("expect", case["text"])), text


def test_the_quick_screen_hides_nothing():
    thorough = guard.Rules()
    for language in detector_of(thorough).languages.values():
        language.screen.passes_all = True

    rng = random.Random(3)
    generated = [rng.choice([salad, salad, recoloured])(rng) for _ in range(3000)]
    for text in (*(case["text"] for case in CASES), *generated):
        assert guard.neutralize(text, rules=thorough) == guard.neutralize(text), text


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("-skinned", "‑skinned").replace("-American", "‑American"),
    ],
    ids=["decomposed", "curly", "no-break space", "no-break hyphen"],
)
def test_typography_changes_nothing(retype):
    def plain(text):
        return unicodedata.normalize("NFKC", text).replace("’", "'").replace("‐", "-")

    # The others are just as test_cases.py has them.
    for case in (case for case in CASES if retype(case["text"]) != case["text"]):
        output = guard.neutralize(retype(case["text"])).text
        assert plain(output) == plain(case.get("expect", case["text"]))


@pytest.mark.parametrize("recase", [str.lower, str.upper])
def test_letter_case_changes_nothing_but_what_only_a_capital_tells(recase):
    cases = [case for case in CASES if not case.get("needs_case")]
    for case in cases:
        output = guard.neutralize(recase(case["text"])).text
        assert output.casefold() == case.get("expect", case["text"]).casefold()
