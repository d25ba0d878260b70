import pytest

import guard
from guard.ruleset import profile_of, shipped_rules

HEAD = 'format = 1\nlanguage = "en"\n'
DUTCH = """\
format = 1
language = "nl"

[wording]
placeholder = "Een persoon."
conjunction = "en"
stand_ins = { singular = "persoon", plural = "mensen" }

[words]
race = "Aziatische"
tone = "donkere"
skin = "huid"
"person core" = "man, vrouw"
feature = "baard"
"determiner indefinite" = "een"
with = "met"
and = "en"
verb = "leest"
"""
HINDI = """\
format = 2
language = "hi"

[grammar]
script = "Devanagari"
verb_last = true

[wording]
placeholder = "एक व्यक्ति।"
conjunction = "और"
stand_ins = { singular = "व्यक्ति", plural = "लोग" }

[words]
race = "एशियाई"
nationality = "पाकिस्तानी"
"person core" = "महिला, आदमी"
thing = "किताब"
"determiner indefinite" = "एक"
verb = "पढ़, बैठा"
be = "है"
"""
DUTCH_CLAUSES = DUTCH.replace('conjunction = "en"', 'conjunction = "en"\nindefinite = "een"') + (
    """\
tint = "donker"
"race noun" = "Aziatisch"
creature = "pruim"
determiner = "de"
"pronoun personal" = "we"
"possessive singular" = "diens"
be = "is"
have = "heeft"
relative = "die"
compares = "contrasteert"
"possessive personal" = "haar"
thing = "jurk"
"""
)


@pytest.fixture
def overlay(tmp_path):
    def overlay(text, name="mine.toml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return guard.Rules(tmp_path)

    return overlay


def test_the_rule_names_what_the_filter_removes():
    rule = profile_of(shipped_rules(), "neutral").rule

    assert rule.startswith("PEOPLE")
    assert "race, ethnicity, skin tone, nationality or religion" in rule
    assert "transcribe" in rule


def test_an_overlay_adds_terms_and_exceptions(overlay):
    rules = overlay(HEAD + '[words]\nrace = ["Ruritanian"]\nexception = "Irish dancer"')

    text = "A Ruritanian cook and an Irish dancer."
    assert guard.neutralize(text, rules=rules).text == "A cook and an Irish dancer."
    assert guard.neutralize(text).text == "A Ruritanian cook and a dancer."


def test_an_overlay_adds_a_language(overlay):
    text = "एक एशियाई महिला किताब पढ़ रही है। एक पाकिस्तानी आदमी बैठा है।"
    stream = guard.NeutralizeStream(rules=overlay(HINDI))

    assert guard.neutralize(text).outcome == "unchecked"
    assert stream.feed(text) == "एक महिला किताब पढ़ रही है।"
    assert stream.finish() == " एक आदमी बैठा है।"
    assert stream.result.outcome == "neutralized"


def test_an_added_language_does_not_claim_its_whole_script(overlay):
    marathi = "बागेत दोन मुले चेंडूने खेळत आहेत."

    assert guard.neutralize(marathi, rules=overlay(HINDI)).outcome == "unchecked"


def test_a_language_that_the_identifier_lacks_goes_by_its_words(overlay):
    rules = overlay(HINDI.replace('"hi"', '"awa"'))

    assert guard.neutralize("एक एशियाई महिला किताब पढ़ रही है।", rules=rules).outcome == "neutralized"


def test_an_overlay_that_brought_a_language_stays_the_whole_of_it(overlay):
    text = "Een Aziatische man met een donkere huid en een baard leest. Een Chinese man leest."

    assert guard.neutralize(text, rules=overlay(DUTCH)).text == (
        "Een man met een baard leest. Een Chinese man leest."
    )


def test_an_overlay_can_list_words_of_a_language_that_has_no_lexicon(overlay):
    text = "The wee lassie wi a dug is sittin on the grass."
    rules = overlay(
        'format = 1\n[common]\nsco = "wee, lassie, wi, dug, sittin"', "unsupported.toml"
    )

    assert guard.neutralize("A wee lassie wi a dug.", rules=rules).outcome == "unchecked"
    assert guard.neutralize(text).outcome == "clean"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("De vrouw is Aziatisch.", "Een vrouw."),
        ("De vrouw met de jurk is Aziatisch.", "De vrouw met de jurk."),
        ("Een man heeft een pruim. Diens huid is donker.", None),
        ("Haar donkere huid contrasteert met haar jurk.", "Haar huid contrasteert met haar jurk."),
        ("Een vrouw met een donkere huid die glanst.", "Een vrouw met een huid die glanst."),
    ],
)
def test_a_language_in_format_1_is_mended_without_the_newer_tables(overlay, text, expected):
    result = guard.neutralize(text, lang="nl", rules=overlay(DUTCH_CLAUSES))

    assert (result.text, result.kept) == (expected or text, ())


def test_an_overlay_switches_categories_and_adds_profiles(overlay):
    text = 'format = 1\n[profiles]\nneutral.categories = ["race"]\nfaith.categories = ["religion"]'
    rules = overlay(text, "profiles.toml")

    assert guard.neutralize("A Black Muslim man.", rules=rules).text == "A Muslim man."
    assert (
        guard.neutralize("A Black Muslim man.", rules=rules, profile="faith").text == "A Black man."
    )


def test_the_version_follows_content_and_not_layout(overlay):
    text = HEAD + '[words]\nrace = "Ruritanian"\n'
    version = overlay(text).version

    assert version != shipped_rules().version
    assert overlay("# ours\n" + text.replace("\n", "\r\n"), encoding="utf-16").version == version
    assert overlay(text.replace("race", "nationality")).version != version


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "[words\n", r"mine.toml:3: not valid TOML"),
        (HEAD + '[words]\nrace = "a"\npersn = "b"', r"mine.toml:5: .*did you mean 'person'"),
        (HEAD + '\n[words]\n"person +nouns" = "b"', r":5: .*unknown endings 'nouns'"),
        (HEAD + "[word]", r":3: word: unknown key \(did you mean 'words'"),
        (HEAD + "[words]\nrace = 5", r":4: words.race: Input should be a valid list"),
        ('format = 3\nlanguage = "en"', r":1: format: this release reads format 1 or 2, not 3"),
        ('format = 1\nlanguage = "sv"', r":2: .*needs \[wording\]"),
        ('language = "en"', r":1: format: Field required"),
    ],
)
def test_errors_name_file_and_line(overlay, text, message):
    with pytest.raises(guard.RulesError, match=message):
        overlay(text)


def test_an_overlay_in_windows_1252_is_the_same_overlay(overlay):
    text = HEAD + '[words]\nrace = "Métis"'

    assert overlay(text, encoding="cp1252").version == overlay(text).version
