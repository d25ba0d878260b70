import pytest

import guard
from guard.languages import identifier


def test_languages_mix_within_a_reply():
    text = "An Asian woman reads. Una mujer negra lee. 黑人男子在看书。Ein schwarzer Mann liest."

    result = guard.neutralize(text)

    assert result.text == "A woman reads. Una mujer lee. 男子在看书。Ein Mann liest."
    assert [edit.rule[:2] for edit in result.edits] == ["en", "es", "zh", "de"]


@pytest.mark.parametrize(
    "text",
    [
        "Afrikalı çocuk",
        "Černý muž na kole",
        "Kobieta z psem",
        "En svart man sitter på en bänk.",
        "Un home negre seu en un banc del parc.",
        "Un bărbat asiatic citește.",
        "Женщина и Asian woman читают книгу в парке.",
        "En kvinna med mörk hud läser en bok.",
        "Ciemnoskóra kobieta czyta książkę w parku.",
        "Siyah tenli bir kadın kitap okuyor.",
        "Seorang wanita berkulit hitam sedang membaca.",
        "Một người phụ nữ da đen đang đọc sách.",
        "Mae dynes ddu yn darllen llyfr mewn parc.",
        "Темнокожая женщина читает.",
        "흑인 여성이 책을 읽고 있다.",
        "یک زن سیاه‌پوست کتاب می‌خواند.",
        "एक महिला किताब पढ़ रही है।",
    ],
)
def test_other_languages_are_unchecked_even_after_english(text):
    assert guard.neutralize(text) == guard.Result(text, (), "unchecked")
    assert guard.neutralize(f"An Asian man sits. {text}").outcome == "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "42",
        "Logo",
        "Golden retriever puppy",
        "Van in a den",
        "Man on a bench",
        "Piano solo",
        "Café menu",
        "Al dente pasta",
        "Sunset, palms, surf, hammock, coconuts",
        "Basilica di Santa Maria della Salute",
        "Here's a detailed description:",
        'A sign reads "Добро пожаловать в наш город".',
        "Bar chart: Q3 2026 revenue",
        "👍",
    ],
)
def test_short_english_is_clean(text):
    assert guard.neutralize(text).outcome == "clean"


def test_a_given_language_is_believed():
    assert guard.neutralize("Um homem negro.", lang="pt-BR").text == "Um homem."
    assert guard.neutralize("An Asian man.", lang="cs").outcome == "unchecked"
    assert guard.neutralize("An Asian man.", lang="cs").edits == ()


@pytest.mark.parametrize(
    ("text", "expected", "language"),
    [
        ("日本人男性", "男性", "ja"),
        ("笑顔の黒人女性", "笑顔の女性", "ja"),
        ("一群黑人", "一群人", "zh"),
        ("有白人男子在切菜。", "有男子在切菜。", "zh"),
        ("Una signora africana vende frutta.", "Una signora vende frutta.", "it"),
        ("Een zwarte man", "Een man", "nl"),
    ],
)
def test_short_text_is_edited_in_its_own_language(text, expected, language):
    result = guard.neutralize(text)

    assert (result.text, result.edits[0].rule[:2]) == (expected, language)


@pytest.mark.parametrize("before", ["Un café.", "Het regent op straat.", "Es regnet heute."])
@pytest.mark.parametrize("text", ["A Black chef.", "A man of color waves."])
def test_words_that_two_languages_share_do_not_hide_a_change_to_english(before, text):
    assert guard.neutralize(f"{before} {text}").text == f"{before} {guard.neutralize(text).text}"


def test_a_loan_word_in_a_field_is_no_other_language_but_a_foreign_label_is():
    assert guard.neutralize('{"alt": "A meal", "dish": "tzatziki"}').outcome == "clean"
    assert guard.neutralize('{"ethnicity": "Azjatka z południa"}').outcome == "unchecked"


def test_the_identifier_needs_no_writable_folder(monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    identifier._identifier.cache_clear()

    assert guard.neutralize("Kobieta z psem").outcome == "unchecked"
