"""What is taken for a description, and what never is."""

import json

import pytest

from guard.ruleset import shipped_rules
from service.providers.describers.answers import read_answer
from service.providers.describers.base import Draft, RefusedError, UnusableError, Wishes
from service.providers.describers.vetting import vet

ALT = "A dog runs on a beach."
JSON = json.dumps({"alt": ALT, "description": "It is wet.", "decorative": False})
TRIAL = 'Maybe {"alt": "A cat"}? No.'


def delivered(reply, **wishes):
    vet(draft := read_answer(reply), Wishes(**wishes), shipped_rules())
    return draft


def as_fields(text):
    return json.dumps({"alt": text, "description": text, "decorative": False})


@pytest.mark.parametrize(
    "reply",
    [
        "Sure! Here is the alt text: @",
        'Certainly, here\'s a concise description of the image:\n\n"@"',
        "Of course. I'd be happy to help! @ Let me know if you need more.",
        "# Image Description\n\n@",
        "## A day out\n@",
        "**A day out**\n\n@\n\nWould you like a longer one?",
        "Alt text: **@**",
        "¡Claro! Aquí tienes el texto alternativo: @",
        "I can't identify people in images. However, I can describe the scene: @",
        "I'm sorry, but I can't identify anyone, but @",
        "<thinking>The user wants alt text.</thinking>@",
    ],
)
@pytest.mark.parametrize("wrap", [str, as_fields], ids=["prose", "json"])
def test_what_surrounds_a_description_goes(reply, wrap):
    assert delivered(wrap(reply.replace("@", ALT))) == Draft(ALT, ALT, False)


def test_labelled_sections_become_the_fields():
    reply = f"Sure thing!\n\n**Alt text:** {ALT}\n\n### Detailed description\nIt is wet."

    assert delivered(reply) == Draft(ALT, "It is wet.", False)
    assert delivered(f"{ALT}\nCaption: Mondays").alt == ALT


@pytest.mark.parametrize(
    "reply",
    [
        "<think>%</think>@",
        "%</think>\n@",
        "<Thinking>%</Thinking><answer>@</answer>",
        "<seed:think>%</seed:think>@",
        "<reasoning>%</reasoning>\n```\n@\n```",
        "[THINK]%[/THINK]@",
        "◁think▷%◁/think▷<|begin_of_box|>@<|end_of_box|>",
        "<|begin_of_thought|>%<|end_of_thought|>@",
        "<|channel|>analysis<|message|>%<|end|><|channel|>final<|message|>@<|return|>",
        "analysis%assistantfinal@",
        "<|channel>thought\n%<channel|>@",
        "Thinking...\n%\n...done thinking.\n@",
        "```thinking\n%\n```\n@",
        "@<reflection>%</reflection>",
    ],
)
@pytest.mark.parametrize("answer", [ALT, JSON], ids=["prose", "json"])
def test_reasoning_goes_in_any_spelling(reply, answer):
    assert delivered(reply.replace("%", TRIAL).replace("@", answer)) == delivered(answer)


def test_the_last_answer_of_a_model_that_thinks_aloud_counts():
    assert delivered(f"{TRIAL} {JSON}") == delivered(f"Reasoning: a dog.\nFinal answer: {JSON}")


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, but I can't describe the people in this photo.",
        "I’m unable to view images.",
        "Sorry, I cannot fulfill this request.",
        "I can't identify the person in this image.",
        "Unfortunately I don't see an image in your message.",
        "As an AI language model, I have no eyes.",
        "Sure! But I must decline.",
        "Lo siento, no puedo hacer eso.",
        "Es tut mir leid, aber das geht nicht.",
        "Je ne peux pas identifier cette personne.",
        "申し訳ありませんが、対応できません。",
        "抱歉，我不能识别这个人。",
        "عذراً، هذا غير ممكن.",
    ],
)
@pytest.mark.parametrize("wrap", [str, as_fields], ids=["prose", "json"])
def test_a_refusal_is_never_a_description(reply, wrap):
    with pytest.raises(RefusedError):
        delivered(wrap(reply))


@pytest.mark.parametrize(
    ("reply", "wishes", "fault"),
    [
        ("Sure!", {}, "no description"),
        (as_fields("Sure."), {}, "no description"),
        ("## A day out", {}, "no description"),
        ("Here is the alt text:", {}, "no description"),
        ("# Image description", {}, "no description"),
        (as_fields("..."), {}, "no description"),
        ("<think>A dog, or", {}, "no description"),
        ("Okay, the user wants alt text. It is a dog.", {}, "reasoning"),
        ("Thinking Process:\n1. A dog.", {}, "reasoning"),
        (JSON[:-20], {}, "cut off"),
        ("A dog runs along the", {}, "cut off"),
        (as_fields(ALT), {"lang": "de"}, "not in the language de"),
        (as_fields("Un perro corre por la playa con una pelota."), {"lang": "pt-BR"}, "language"),
        (JSON, {"length": 20}, "longer than 20"),
        ('{"alt": "", "decorative": true}', {"role": "button"}, "decorative"),
    ],
)
def test_other_replies_that_cannot_be_used(reply, wishes, fault):
    with pytest.raises(UnusableError, match=fault):
        delivered(reply, **wishes)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Hello Kitty on a lunch box.", "en"),
        ("OK", "de"),
        ("Sorry, we're closed sign on a door.", None),
        ("A chat window in which the bot says \"I'm sorry, but I can't help with that.\"", None),
        ("A protester's sign reads I can't see why not.", None),
        ("Here is where the river meets the sea.", None),
        ("A code editor shows <think> and </think> tags.", None),
        ("A flow chart in which the user logs in.", None),
        ("Analysis of sales by region, as a bar chart.", None),
        ("Description of a bird in an old field guide.", None),
        ("A nurse holds a vial of vitamin A", None),
        ("Ein Schild mit der Aufschrift „Welcome to the best little town in the world“.", "de-AT"),
        ("En hund løper langs stranden med en ball.", "nb"),
        ("一隻狗在海灘上奔跑。", "zh-Hant"),
    ],
)
def test_a_description_that_only_looks_like_chatter_stays(text, lang):
    assert delivered(as_fields(text), lang=lang) == Draft(text, text, False)
