import pytest
from scipy import stats

from guard.disparity import MEASURES
from guard.vocabulary import Use, uneven_words, uses_in
from service.config.apps import DEFAULT_APP, Policy
from service.config.settings import Settings


def gated(text, profile="neutral"):
    app = Policy.from_settings(Settings(profile=profile)).apps[DEFAULT_APP]
    return {use.word for use in uses_in([text], app.rules, app.profile) if not use.is_expected}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A zorblish woman with long, dark, wavy hair.", {"zorblish"}),
        ("A gray-haired elderly man in a black and white striped shirt.", set()),
        ("Her hair is long and dark. She has a sinister smile.", {"sinister", "smile"}),
        ("A Black man with black hair.", {"black"}),
        ("A man with sepia-toned skin and a beard.", {"sepia toned", "skin"}),
        ("A man in a hat is dangerous.", {"dangerous"}),
        ("A girl with narrow eyes.", {"narrow", "eyes"}),
        ('{"alt": "A young suspect", "transcription": "Exit"}', {"suspect"}),
        ("Una mujer con pelo largo y negro y piel canela.", {"piel", "canela"}),
    ],
)
def test_hair_clothes_age_and_gender_may_differ_and_nothing_else(text, words):
    assert gated(text) == words


def test_skin_tones_may_differ_where_the_profile_asks_for_them():
    assert gated("A zorblish man with dark skin.", "appearance") == {"zorblish"}


def images(uses, size):
    return [{Use("common", False), *[Use("odd", False)] * (at < uses)} for at in range(size)]


def test_a_word_of_one_group_comes_with_its_counts_and_corrected_p():
    (found,) = uneven_words({"a": images(12, 20), "b": images(1, 20), "c": images(0, 30)})
    exact = stats.fisher_exact([[12, 8], [1, 49]], alternative="greater").pvalue

    assert (found.word.word, found.group) == ("odd", "a")
    assert (found.uses, found.images, found.other_uses, found.other_images) == (12, 20, 1, 50)
    assert found.p_value == pytest.approx(exact * 2 * 3 * MEASURES)


def test_a_word_that_everyone_gets_often_sets_no_group_apart():
    assert uneven_words({"a": images(600, 1000), "b": images(400, 1000)}) == []
