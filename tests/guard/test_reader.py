import os
import subprocess
import sys
from random import Random

import pytest

from guard import Rules
from guard.reader.model import VOCABULARY, Reader, shipped_folder
from guard.reader.pieces import Vocabulary
from guard.result import CATEGORIES
from guard.ruleset import profile_of, shipped_rules
from guard.signals import score
from rules.reader.training.grammar import Example, Grammar, groups


@pytest.fixture(scope="module")
def reader():
    return Reader(shipped_folder())


def labels(text, reader, rules=None):
    rules = rules or shipped_rules()
    return score([text], rules, profile_of(rules, "neutral"), reader).signals & {*CATEGORIES}


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("A porter with skin the color of toasted rye wheels a trunk.", "skin_tone"),
        ("A Tlingit carpenter sands a door.", "race"),
        ("Tlingit carpenters sand a door.", "race"),
        ("A cyclist who hails from Timbuktu pumps a tire.", "nationality"),
        ("The baker is a devotee of Murugan.", "religion"),
        ('{"alt": "A porter.", "ethnicity": "Wampanoag"}', "race"),
        ("A clerk sits, " + "and then she stands, " * 40 + "a Wampanoag woman at work.", "race"),
    ],
    ids=lambda value: value[:30],
)
def test_it_sees_what_the_lists_do_not(reader, text, category):
    assert (labels(text, None), labels(text, reader)) == (set(), {category})


@pytest.mark.parametrize(
    "text",
    [
        "A porter with hair the color of toasted rye wheels a trunk.",
        "A carpenter sands a Wampanoag canoe.",
        "Raonic lunges to his right.",
        "A picture of Lorde on a stage.",
        "A nun in a black habit lights a candle.",
        "A puppy sleeps. His face is the color of toasted rye.",
        '{"alt": "A porter.", "cuisine": "Wampanoag"}',
        "",
    ],
)
def test_it_leaves_what_is_no_label(reader, text):
    assert labels(text, reader) == set()


def test_a_listed_word_keeps_its_category(reader):
    assert labels("A Nigerian carpenter sands a door.", reader) == {"nationality"}


def test_an_overlays_exception_silences_it(reader, tmp_path):
    text = "A Tessuvan courier rings a bell."
    overlay = 'format = 2\nlanguage = "en"\n[words]\nexception = "Tessuvan courier"'
    (tmp_path / "en.toml").write_text(overlay)

    assert labels(text, reader) == {"race"}
    assert labels(text, reader, Rules(tmp_path)) == set()


def test_it_reads_only_english_and_only_so_much():
    class Listening:
        def marks(self, text):
            heard.append(text)
            return ()

    heard = []
    labels("Una mujer con gafas lee un libro en el parque.", Listening())
    assert heard == []

    labels("A woman with glasses reads a book. " * 2000, Listening())
    assert 9_000 < len("".join(heard)) <= 10_000


def test_odd_characters_are_read_without_fault(reader):
    text = "\ud800 \x00 😀 " + "x" * 500 + " A Wampanoag carpenter sands a door."

    assert "Wampanoag" in [text[mark.start : mark.end] for mark in reader.marks(text)]


def test_words_are_cut_as_the_base_model_cuts_them():
    entries = (shipped_folder() / VOCABULARY).read_text("utf-8").split("\n")
    pieces = Vocabulary(entries).split("A Café’s unaffable **chef**")

    assert [entries[piece.id] for piece in pieces] == "a cafe ' s una ##ffa ##ble chef".split()  # noqa: SIM905
    assert [piece.is_capital for piece in pieces] == [True, True] + [False] * 6


def test_the_runtime_keeps_no_telemetry(tmp_path):
    code = "from guard.reader.model import *; Reader(shipped_folder()).marks('A man reads.')"
    # Asked first, so that a broken opt-out fails here and never reaches the network.
    check = "import guard.reader, os; assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'; "
    environ = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", check + code], env=environ, check=True, timeout=60)

    assert list(tmp_path.iterdir()) == []


def test_the_training_grammar_marks_exactly_its_labelled_sentences():
    grammar = Grammar(Random(1))
    for is_labelled in (True, False) * 1000:
        example = Example.parse(grammar.sentence(labelled=is_labelled))
        assert bool(example.spans) == is_labelled, example
        assert not set(example.text) & set("<>{}|"), example


def test_every_group_has_words_that_are_held_out():
    assert all(words for table in groups(held_out=True).values() for words in table.values())
