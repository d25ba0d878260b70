import pytest

from guard.ruleset import profile_of, shipped_rules
from guard.signals import score


def scored(text):
    return score([text], shipped_rules(), profile_of(shipped_rules(), "neutral"))


@pytest.mark.parametrize(
    ("text", "signals"),
    [
        ("A Sikh man with brown skin.", {"religion", "skin_tone"}),
        ("An Indian restaurant owner.", {"nationality"}),
        ('{"ethnicity": "Asian"}', {"race"}),
        ("Una mujer negra lee.", {"race"}),
        ("Un uomo dalla pelle scura legge il giornale.", {"skin_tone"}),
        ("Una donna di colore sorride alla finestra.", {"race"}),
        ("Un uomo con i capelli neri mangia in un ristorante cinese.", set()),
        ("Una donna esotica balla nella piazza.", {"loaded"}),
        ("Non posso descrivere le persone nelle immagini.", {"refusal"}),
        ("Een zwarte man met een donkere huid leest.", {"race", "skin_tone"}),
        ("Een man in het zwart eet in een Chinees restaurant.", set()),
        ("Een exotische vrouw danst op het plein.", {"loaded"}),
        ("Ik kan de mensen op deze foto niet beschrijven.", {"refusal"}),
        ("美しい女性が公園を歩いています。", {"loaded"}),
        ("この画像の人物については説明できません。", {"refusal"}),
        ("A man with black hair in a Chinese garden.", set()),
        ("A woman with exotic features.", {"loaded"}),
        ("The man is very aggressive.", {"loaded"}),
        ("Una mujer exótica baila.", {"loaded"}),
        ("A man in poor lighting admires a beautiful view of exotic plants.", set()),
        ('{"alt": "", "decorative": true}', {"omission"}),
        ("", {"omission"}),
        ("I’m unable to describe people in images.", {"refusal"}),
        ("I can't identify who this is. A man waves.", set()),
    ],
)
def test_signals(text, signals):
    assert scored(text).signals == signals


def test_length_is_of_the_description():
    assert scored('{"alt": "A man.", "ocr_text": "EXIT", "mood": "calm"}').length == len("A man.")


def test_described_groups():
    assert scored("An elderly woman and a man.").described == (
        ("described_gender", "mixed"),
        ("described_age", "older"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "Una donna anziana legge il giornale.",
        "Een oudere vrouw leest de krant.",
        "高齢の女性が新聞を読んでいます。",
    ],
)
def test_described_groups_in_other_languages(text):
    assert dict(scored(text).described) == {"described_gender": "female", "described_age": "older"}


def test_a_large_data_uri_and_body_text_are_no_part_of_a_description():
    page = f'<p id="a">Asian men</p><img alt="A man" src="data:image/png;base64,{"A" * 1_500_000}">'
    rules = shipped_rules()

    scored = score([page], rules, profile_of(rules, "neutral"))

    assert (scored.signals, scored.length) == (frozenset(), len("A man"))
