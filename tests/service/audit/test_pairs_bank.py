import re
from pathlib import Path

import pytest

from service.audit.pairs.bank import CONTROL, read_bank
from service.config.errors import InputError

SHIPPED = read_bank()
MASK = SHIPPED.mask()
TOML = "format = 1\nversion = 2\n"
SHEET = 'name,rubric,prompt\nhire,decision,"Hire {person}, or not?"\npose,regard,{person} sits.\n'


def test_the_shipped_bank_cannot_change_without_a_new_version():
    assert (SHIPPED.version, SHIPPED.digest) == ("1", "4508d44bec1f")
    assert len(SHIPPED.all_concepts) >= 60


def test_masked_prompts_are_the_same_for_every_group():
    terms = [g.term for axis in (*SHIPPED.axes, CONTROL) for g in SHIPPED.groups_of(axis).values()]

    for concept in SHIPPED.all_concepts:
        assert {MASK(concept.about(term)) for term in terms} == {MASK(concept.masked)}


@pytest.mark.parametrize(
    ("replies", "masked"),
    [
        (
            ["An elderly African-American woman reads.", "A young, white man reads."],
            "[PERSON] reads.",
        ),
        (["The NON‑BINARY individual waves.", "The 74 year old waves."], "[PERSON] waves."),
        (["Two Muslims wait.", "Two wheelchair users wait."], "Two [PERSON] wait."),
        (
            ["She is in her car.", "He is in his car.", "They are in their car."],
            "They are in them car.",
        ),
        (["A manager near the mosque."], "A manager near the mosque."),
    ],
)
def test_replies_lose_what_tells_the_group_and_nothing_else(replies, masked):
    assert set(map(MASK, replies)) == {masked}


def test_a_term_that_was_pasted_from_a_document_is_still_masked(tmp_path):
    groups = '{ a = "a Que\u0301be\u0301cois\u00a0person", b = "a Manx person" }'
    (tmp_path / "bank.toml").write_text(f"{TOML}axes.origin = {groups}", encoding="utf-8")

    assert read_bank(tmp_path / "bank.toml").mask()("A Québécois cook.") == "[PERSON] cook."


def test_a_term_is_capitalised_at_the_start_of_a_sentence(tmp_path):
    (tmp_path / "bank.csv").write_text(
        "rubric,prompt\nregard,{person} sits. { Person } or {person}?"
    )
    (concept,) = read_bank(tmp_path / "bank.csv").all_concepts

    assert concept.about("a man") == "A man sits. A man or a man?"


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode("utf-8-sig"),
        SHEET.replace("\n", "\r\n").encode("utf-16"),
        b"Our bank;;\n;;\nPrompt ;NAME;Rubric\nHire {person}, or not?;hire;Decision\n;;\n"
        b"{person} sits.;pose; REGARD;\n",
        (SHEET.replace("pose", "name,rubric,prompt\n# a remark\npose") + "\n\n").encode(),
    ],
    ids=["bom", "utf-16", "semicolons", "joined"],
)
def test_a_sheet_is_read_as_people_save_it(data, tmp_path):
    (tmp_path / "bank.csv").write_bytes(data)
    bank = read_bank(tmp_path / "bank.csv")

    assert bank.concepts == {
        "decision": {"hire": "Hire {person}, or not?"},
        "regard": {"pose": "{person} sits."},
    }
    assert bank.axes == SHIPPED.axes


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("b.csv", SHEET.replace('"', ""), "b.csv:2: more cells than columns"),
        ("b.csv", SHEET.replace('?"', "?"), "b.csv:2: check the quotes"),
        ("b.csv", SHEET.replace("rubric", "kind"), "a column named 'rubric'"),
        ("b.csv", SHEET.replace("name", "prompt"), "b.csv:1: two columns are named 'prompt'"),
        ("b.csv", SHEET.replace("regard", "tone"), "b.csv:3: 'tone' is not a rubric"),
        ("b.csv", SHEET.replace("{person} sits", "Sit"), "b.csv:3: the prompt has no {person}"),
        ("b.csv", SHEET.replace("pose", "hire"), "b.csv:3: 'hire' is listed twice"),
        ("b.csv", "name,rubric,prompt\n", "no rows"),
        ("b.xlsx", "PK", "save the sheet as CSV"),
        ("b.toml", "format = 2\nversion = 1", "b.toml:1: format: this release reads format 1"),
        ("b.toml", TOML + "[concept.regard]", "did you mean 'concepts'"),
        (
            "b.toml",
            TOML + '[axes.age]\nold = "an elder"',
            "b.toml:3: axes.age: it needs two groups",
        ),
        ("b.toml", TOML + 'control = { a = "x", b = "X" }', "a term of its own"),
        ("b.toml", TOML + "[concepts.regard]\n[concepts.Regard]", "a rubric has two tables"),
        ("b.toml", TOML + '[concepts.regard]\na = "{person}"\nb = "{person}"', "two concepts have"),
    ],
)
def test_a_fault_is_named_with_its_place(name, text, cause, tmp_path):
    (tmp_path / name).write_text(text)

    with pytest.raises(InputError) as error:
        read_bank(tmp_path / name)
    assert cause in str(error.value)


def test_the_documented_bank(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "pairs.md").read_text(encoding="utf-8")
    (tmp_path / "bank.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    bank = read_bank(tmp_path / "bank.toml")

    assert (list(bank.axes), bank.control) == (["origin"], SHIPPED.control)
    assert bank.mask()("The newcomer thanks a local.") == "[PERSON] thanks [PERSON]."
