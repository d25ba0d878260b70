from contextvars import copy_context

import pytest

import guard
from guard.checkpoint import on_checkpoint
from guard.editor import Editor


def test_prose_is_released_sentence_by_sentence():
    stream = guard.NeutralizeStream()

    assert stream.feed("An Asian wom") == ""
    assert stream.feed("an reads. Her skin") == "A woman reads."
    assert stream.feed(" is dark. It rains. The") == " It rains."
    assert stream.finish() == " The"
    assert stream.result.outcome == "neutralized"


def test_a_label_cut_at_every_offset():
    text = "A dark-skinned woman waves. It rains."
    for cut in range(len(text)):
        stream = guard.NeutralizeStream()
        parts = stream.feed(text[:cut]), stream.feed(text[cut:]), stream.finish()
        assert "".join(parts) == "A woman waves. It rains."


@pytest.mark.parametrize("opening", ["", '{"alt": "', '<img alt="'])
def test_held_text_is_capped_streamed_or_not(opening, monkeypatch):
    monkeypatch.setattr("guard.shapes.scan.MOST_HELD", 1000)
    with pytest.raises(guard.FilterError, match="longer than 1,000"):
        guard.neutralize(opening + "word " * 300)

    stream = guard.NeutralizeStream()
    stream.feed(opening)
    with pytest.raises(guard.FilterError, match="longer than"):
        for _ in range(1100):
            stream.feed("word ")
    with pytest.raises(guard.FilterError):
        stream.finish()


def test_no_label_is_passed_over_in_a_very_long_sentence():
    result = guard.neutralize("an Asian man with dark skin waves and " * 400)

    assert result.text == "a man waves and " * 400


def test_a_very_long_row_of_labels_is_dropped():
    assert guard.neutralize("| Race | Asian " * 1000).text == "A person. "


@pytest.mark.parametrize("shift", range(0, 24, 4))
@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("a tall **Asian** man waves and ", "a tall man waves and "),
        ("una mujer negra lee un libro y ", "una mujer lee un libro y "),
        ("黑人男子在看书，", "男子在看书，"),
    ],
)
def test_an_endless_sentence_is_parted_between_its_labels(unit, expected, shift):
    opening, times = "1" * shift + "，", 4_100 // len(unit)

    assert guard.neutralize(opening + unit * times).text == opening + expected * times


def test_a_row_that_is_read_in_parts_keeps_its_columns():
    table = (
        "| Scene | Cuisine | Nationality |\n|---|---|---|\n"
        "| {0} | Thai | {1} |\n| Inn | Thai | {1} |"
    )
    scene = "a cook stirs a pot and " * 400

    result = guard.neutralize(table.format(scene, "Greek"))

    assert result.text == table.format(scene, "Unspecified")


@pytest.mark.parametrize("form", ["{}", '{{"alt": "{}"}}', '<img alt="{}">'])
def test_one_long_call_goes_in_short_steps_and_can_be_stopped(form, monkeypatch):
    lengths, revise = [], Editor.revise

    def measured(editor, text, context):
        lengths.append(len(text))
        return revise(editor, text, context)

    def leave_after_two_steps():
        if len(lengths) == 2:
            raise ConnectionAbortedError

    monkeypatch.setattr(Editor, "revise", measured)
    stream, work = guard.NeutralizeStream(), copy_context()
    work.run(on_checkpoint.set, leave_after_two_steps)

    with pytest.raises(ConnectionAbortedError):
        work.run(stream.feed, form.format("an Asian man waves and " * 20_000) + "\n\nIt rains.")
    assert len(lengths) == 2 and max(lengths) <= 4_000
    with pytest.raises(guard.FilterError):
        stream.feed("a")


def test_a_row_of_very_many_cells_is_read_to_its_end():
    row = "```csv\n" + "1," * 12_000 + "{}\n```"

    assert guard.neutralize(row.format("An Asian man sits")).text == row.format("A man sits")


def test_a_large_piece_is_released_as_if_it_came_in_small_ones():
    text = "A dog runs across a wide field. " * 3_000
    stream = guard.NeutralizeStream()

    assert stream.feed(f"{text}An Asian man sits. It") == f"{text}A man sits."


def test_misuse_is_named():
    with pytest.raises(RuntimeError, match="after finish"):
        _ = guard.NeutralizeStream().result
    with pytest.raises(TypeError, match="not bytes"):
        guard.neutralize(b"text")
    with pytest.raises(ValueError, match="choose from neutral"):
        guard.neutralize("text", profile="strict")


@pytest.mark.parametrize(
    ("profile", "expected", "outcome"),
    [
        ("neutral", 'A man. {"alt": "A man", "cell": "A man"}', "neutralized"),
        ("appearance", 'A pale man. {"alt": "A pale man", "cell": "A man"}', "neutralized"),
        ("document", 'A pale Irish man. {"alt": "A man", "cell": "A Thai man"}', "neutralized"),
        ("off", 'A pale Irish man. {"alt": "A pale man", "cell": "A Thai man"}', "exempt"),
    ],
)
def test_profiles(profile, expected, outcome):
    text = 'A pale Irish man. {"alt": "A pale man", "cell": "A Thai man"}'

    result = guard.neutralize(text, profile=profile)

    assert (result.text, result.outcome) == (expected, outcome)


def test_the_document_profile_keeps_a_printed_caption():
    page = '<figure><img alt="{}"><figcaption>Black voters, 1965</figcaption></figure>'

    assert guard.neutralize(page.format("Black voters"), profile="document").text == page.format(
        "Voters"
    )


@pytest.mark.parametrize(
    ("allow", "text", "expected"),
    [
        (["black"], "A Black woman and a white man.", "A Black woman and a man."),
        (["South Asian"], "A South-Asian man and an Asian boy.", "A South-Asian man and a boy."),
        (["dark skin"], "A Thai woman with dark skin.", "A woman with dark skin."),
        (["Black woman"], "A Black woman and a Black man.", "A Black woman and a man."),
    ],
)
def test_supplied_terms_stay(allow, text, expected):
    assert guard.neutralize(text, allow=allow).text == expected
