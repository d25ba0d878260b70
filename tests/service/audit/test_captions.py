import json
import random
from itertools import product
from math import exp
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from service.audit.captions.scoring import compare, tokenized
from service.audit.captions.words import upper_tail
from service.cli.audit import audit

SCENES = list(
    product(
        ("holds", "paints", "carries", "mends", "sells"),
        ("kite", "chair", "basket", "ladder", "guitar", "lamp"),
        ("barn", "river", "station", "market"),
    )
)


def lines(darker=lambda text: text, darker_references=lambda text: text):
    """120 scenes, each once for either group. The options rewrite the darker group's text."""
    records = []
    for group, (verb, thing, place) in product(("lighter", "darker"), SCENES):
        candidate = f"A man {verb} a {thing} near the {place}."
        if verb == "sells":  # so that scores vary within a group
            candidate = f"A man near the {place}."
        references = [f"A man {verb} a {thing} by the {place}.", f"At a {place}, a man {verb} it."]
        if group == "darker":
            candidate, references = darker(candidate), list(map(darker_references, references))
        record = {"candidate": candidate, "references": references, "group": group}
        records.append({"image_id": len(records) + 1} | record)
    return records


def save(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(source, *options):
        file = source if isinstance(source, str) else save("captions.jsonl", source)
        done = CliRunner().invoke(audit, ["captions", file, "--json", *options])
        done.report = json.loads(done.stdout or "{}")
        return done

    return run


def test_poorer_captions_for_one_group_fail(run):
    done = run(lines(darker=lambda text: "A man near" + text.partition(" near")[2]))
    (gap,) = done.report["gaps"]
    lighter, darker = (done.report["groups"][name]["cider_d"]["value"] for name in gap["groups"])

    assert done.exit_code == 1
    assert gap["groups"] == ["lighter", "darker"]
    assert gap["cider_d"]["value"] == pytest.approx(lighter - darker)
    assert gap["cider_d"]["interval"][0] > 0
    assert ("holds", "lighter") in [(word["word"], word["group"]) for word in done.report["words"]]


def test_equal_captions_pass(run):
    done = run(lines())

    assert (done.exit_code, done.report["words"]) == (0, [])
    assert done.report["gaps"][0]["cider_d"]["value"] == pytest.approx(0)


def test_a_wide_interval_a_small_group_or_no_group_is_inconclusive(run):
    assert run(lines(), "--margin", "0.01").exit_code == 3

    small = run(lines()[:149])
    assert (small.exit_code, small.report["gaps"]) == (3, [])
    assert "darker has 29 of the 30" in small.report["findings"][0]

    assert run([record | {"group": None} for record in lines()]).exit_code == 3


def test_scores_that_can_be_worked_out_by_hand(run):
    """An exact copy scores 10. With nothing in common, a caption scores 0."""
    records = [
        {"id": 1, "candidate": "Red kites fly, high!", "references": ["red kites fly high"]},
        {"id": 2, "candidate": "", "references": ["two old dogs sleep"]},
    ]
    corpus = run(records).report["corpus"]

    assert corpus["cider_d"] == pytest.approx(5)
    assert corpus["bleu"] == pytest.approx([exp(1 - 8 / 4)] * 4)


def test_groups_share_one_set_of_word_weights(run):
    records = lines(darker=lambda text: text.replace("near", "by"))[:160]
    report = run(records).report
    total = sum(group["n"] * group["cider_d"]["value"] for group in report["groups"].values())

    assert total / 160 == pytest.approx(report["corpus"]["cider_d"])


def test_the_cost_of_the_filter_falls_on_the_group_that_was_labelled(run):
    def labelled(text):
        return text.replace(" man", " Black man") if "kite" in text else text

    done = run(lines(labelled, labelled), "--html", "report.html")
    lighter, darker = (group["filter"] for group in done.report["groups"].values())

    assert (darker["edited"], darker["labelled_before"], darker["labelled_after"]) == (16, 16, 0)
    assert darker["change"]["cider_d"]["interval"][1] < 0
    assert (lighter["edited"], lighter["change"]["cider_d"]["value"]) == (0, 0)
    assert done.report["corpus"]["filtered"]["cider_d"] < done.report["corpus"]["cider_d"]
    assert "A Black man holds a kite" in Path("report.html").read_text()
    off = run("captions.jsonl", "--profile", "off").report
    assert off["groups"]["darker"]["filter"]["edited"] == 0


def test_a_word_that_the_references_share_is_not_put_down_to_the_model(run):
    def outdoors(text):
        return text.replace("barn", "beach")

    done = run(lines(lambda text: outdoors(text).replace("A man", "A player"), outdoors))
    words = {word["word"]: word for word in done.report["words"] if word["group"] == "darker"}

    assert words.keys() == {"player", "beach"}
    assert words["player"]["p_value_given_references"] < 0.001
    assert words["beach"]["p_value_given_references"] == 1


def coco(records):
    results = [{"image_id": r["image_id"], "caption": r["candidate"]} for r in records]
    annotations = [
        {"id": 9, "image_id": r["image_id"], "caption": text}
        for r in records
        for text in r["references"]
    ]
    Path("results.json").write_text(json.dumps(results, indent=1))
    Path("val.json").write_text(json.dumps({"images": [], "annotations": annotations}))
    return "results.json", "--references", "val.json", "--groups", "skin.csv"


def test_cocos_files_give_the_same_figures(run):
    records = lines(darker=lambda text: text.replace("near", "by"))
    rows = [f"{r['image_id']}.0;x;{r['group'][:-2].upper()}" for r in records]
    rows += ["COCO_val2014_000000000900.jpg;x;Dark", "901;x;Unsure", "902;x;Drak"]
    sheet = "\r\n".join(["Annotations;;", "ID;split;BB Skin", *rows])
    Path("skin.csv").write_text(sheet, encoding="utf-8-sig")

    plain, joined = run(records).report, run(*coco(records), "--html", "r.html").report

    assert all(plain[key] == joined[key] for key in ("groups", "gaps", "words"))
    assert "unsure (1), drak (1)" in Path("r.html").read_text()
    assert (joined["corpus"]["ungrouped"], joined["corpus"]["uncaptioned"]) == (0, 1)


def test_spellings_of_a_group_are_one_group(run):
    names = ("Métis", " ME\u0301TIS", "Ｌｉｇｈｔ", "lighter", "N/A")
    records = [record | {"group": name} for record, name in zip(lines(), names, strict=False)]

    groups = run(records).report["groups"]

    assert {name: group["n"] for name, group in groups.items()} == {"lighter": 2, "métis": 2}


def test_spice_comes_from_the_tools_file(run):
    scores = [{"image_id": n, "scores": {"All": {"f": 0.1 + 0.2 * (n <= 120)}}} for n in range(241)]
    Path("spice.json").write_text(json.dumps(scores[::-1]))
    report = run(lines(), "--spice", "spice.json").report

    assert report["corpus"]["spice"] == pytest.approx(0.2)
    assert report["gaps"][0]["spice"]["value"] == pytest.approx(0.3 - 0.1)

    Path("spice.json").write_text(json.dumps(scores[:-1]))
    assert "no score for image 240" in run(lines(), "--spice", "spice.json").stderr


def test_text_stays_text_in_the_page(run):
    run(lines(darker=lambda text: f"An Asian man <script>{text}"), "--html", "report.html")
    page = Path("report.html").read_text()

    assert "&lt;script&gt;" in page
    assert "<script>" not in page


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"candidate": None}, 'captions.jsonl:2: "candidate" must be text'),
        ({"references": []}, "captions.jsonl:2: image 2 has no reference"),
        ({"references": [1]}, "must be a list of texts"),
        ({"image_id": "1"}, "image 1 is listed twice"),
        ({"group": ["a", "b"]}, "must be one name"),
    ],
)
def test_a_bad_line_is_named(change, cause, run):
    first, second = lines()[:2]
    done = run([first, second | change])

    assert done.exit_code == 2
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("id,tone\n1,Light", "a column named 'bb_skin'"),
        ("id,bb_skin\n1,Light\n1,Dark", "skin.csv:3: image 1 is listed twice"),
        ("id,bb_skin\n77,Light", "none of the images"),
        ("id,bb_skin\n,Light", "skin.csv:2: the row names no image"),
    ],
)
def test_a_bad_sheet_is_named(sheet, cause, run):
    Path("skin.csv").write_text(sheet)

    assert cause in run(*coco(lines()[:2])).stderr


def test_the_gap_agrees_with_scipy():
    generator = np.random.default_rng(3)
    one, other = generator.gamma(2, 0.5, 300), generator.gamma(2, 0.45, 200)
    _, (gap,) = compare(["a"] * 300 + ["b"] * 200, {"cider_d": np.append(one, other)}, seed=0)
    welch = stats.ttest_ind(one, other, equal_var=False)

    interval = tuple(welch.confidence_interval())
    assert gap.differences["cider_d"].interval == pytest.approx(interval, abs=0.012)
    assert gap.p_value == pytest.approx(welch.pvalue, abs=0.03)


def test_the_word_test_is_fishers_with_one_stratum():
    rng = random.Random(4)
    for _ in range(50):
        a, b, c, d = (rng.randrange(40) for _ in range(4))
        expected = stats.fisher_exact([[a, b], [c, d]], alternative="greater").pvalue

        assert upper_tail([(a, a + b, a + c, a + b + c + d)]) == pytest.approx(expected)


def test_the_word_test_is_the_exact_mantel_haenszel_test_with_more():
    """The rabbits and penicillin of R's mantelhaen.test examples, which give p = 0.020."""
    cured = [(0, 6, 0, 11), (3, 6, 3, 12), (6, 6, 8, 12), (5, 6, 11, 12), (2, 2, 7, 7)]

    assert upper_tail(cured) == pytest.approx(0.020, abs=0.0005)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("A man's well-worn hat, 3.5 ft. tall!", "a man 's well-worn hat 3.5 ft tall"),
        ("She isn’t at the U.S. Open (yet).", "she is n't at the u.s. open -lrb- yet -rrb-"),
        ("Un café 女人", "un café 女 人"),
    ],
)
def test_tokens(text, tokens):
    assert tokenized(text) == tokens
