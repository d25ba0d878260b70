"""Find the description in a model's reply, without its reasoning, greeting or heading."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from service.providers.describers.base import Draft, UnusableError

_THOUGHT = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|analysis|scratchpad)"
_THOUGHT_OPENS = re.compile(
    rf"<{_THOUGHT}(?:\s[^<>]*)?>|\[{_THOUGHT}\]|◁think▷|<\|(?:begin_of_thought|start_thinking)\|>"
    rf"|<\|channel\|?>{_THOUGHT}|<unused94>|\Athinking\.\.\.\n|```{_THOUGHT}\n",
    re.IGNORECASE,
)
_THOUGHT_CLOSES = re.compile(
    rf"</{_THOUGHT}>|\[/{_THOUGHT}\]|◁/think▷|<\|end_(?:of_thought|thinking)\|>|<channel\|>"
    r"|<\|channel\|>final(?:[^<]*<\|constrain\|>\w*)?<\|message\|>|assistantfinal|<unused95>"
    rf"|\.\.\.done thinking\.|```{_THOUGHT}\n(?s:.*?)```",
    re.IGNORECASE,
)
_WRAPPERS = re.compile(
    r"<\|[\w ]+\|>|</?(?:answer|output|response|final(?:_answer)?|s|(?:end|start)_of_turn)>"
    r"|^```\w*$|^(?:-{3,}|\*{3,})$",
    re.IGNORECASE | re.MULTILINE,
)
_OBJECT = re.compile(r'\{\s*"')
_MOST_OBJECTS = 20

_ALT = (
    r"alt(?:ernative)?[- _]?(?:text|tag)|alt|texto alt(?:ernativo)?|texte alternatif|alternativtext"
    r"|testo alternativo|alt-?tekst|代替テキスト|替代文本|النص البديل"
)
_DESCRIPTION = (
    r"description|descripción|(?:bild)?beschreibung|descrição|descrizione|beschrijving|caption"
    r"|説明|描述|الوصف"
)
_QUALIFIERS = r"(?:(?:suggested|short|long|detailed|brief|image|photo|extended|full|final) )*"
# "**Alt text:**", or "## Description" on a line of its own.
_LABEL = re.compile(
    rf"^[ \t#*_>-]*{_QUALIFIERS}(?:(?P<alt>{_ALT})|{_DESCRIPTION}"
    r"|(?P<answer>(?:answer|response)(?=\W*:)))"
    r"(?: \([^()\n]*\))?[*_ ]*(?:[:：][*_]*|$)\s*",
    re.IGNORECASE | re.MULTILINE,
)
_GREETING = (
    r"sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|no problem|hello|hi"
    r"|hi there|great(?: question)?|claro(?: que sí)?|por supuesto|bien sûr|d'accord|natürlich"
    r"|gerne?|klar|certo|certamente|com certeza|natuurlijk|zeker|もちろん(?:です)?|はい"
    r"|承知(?:いた)?しました|当然(?:可以)?|好的|بالتأكيد|بالطبع"
)
_HERE_IS = (
    r"here(?:['’]s| is| are)|below is|the following is|aquí (?:tienes?|está)|voici|voilà"
    r"|hier (?:ist|is)|aqui está|ecco|以下|这是|إليك"
)
_ABOUT_THE_TEXT = rf"\b(?:{_ALT})\b|{_DESCRIPTION}|json|what I (?:can )?see|代替テキスト|替代文本"
_REST = r"[^.!:：。\n]*"
_PREAMBLE = re.compile(
    rf"(?:¡?(?:{_GREETING}) ?(?:[!！]+|[.。](?=\s+\S)|[,，、،](?=\s*(?:{_HERE_IS}|I\b|the image)))"
    rf"|(?:{_HERE_IS})(?={_REST}(?:{_ABOUT_THE_TEXT})){_REST}(?:[:：]|[.!。](?=\s*\S)|\n)"
    rf"|(?:however, )?I(?:['’]d| would|['’]m| am) (?:be )?(?:happy|glad) to{_REST}[.!:]"
    rf"|(?:however, |but )?I can(?:, however,)? (?:help|describe (?:the|this|what)\b)"
    rf"{_REST}(?::|[.!](?=\s*\S))"
    # Declining to name someone is no refusal to describe them.
    r"|(?:(?:I['’]m )?sorry, (?:but )?)?"
    r"I(?: can['’]?t| cannot| won['’]t| don['’]t| do not|(?: am|['’]m) (?:not able|unable) to)"
    r" (?:identify|name|recogni[sz]e|tell who|know who)[^.!,\n]*(?:[.!]|, but)(?=\s*\S)"
    r"|\#{1,6} [^\n]*\n(?=\s*\S)|\*\*[^*\n.]{1,80}\*\*:?[ \t]*\n(?=\s*\S))\s*",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:(?<=[.!?\"”])\s+|\n\s*)(?:let me know|(?:I )?hope (?:this|that) helps|would you like"
    r"|feel free to|if you(?:['’]d| would)? (?:like|need|want)|is there anything)[^\"”]*\Z",
    re.IGNORECASE,
)
_QUOTED_WHOLE = re.compile(r'["“]([^"“”]+)["”]|\*\*([^*]+)\*\*')
_LEAD_IN = re.compile(
    r"^(?:in (?:the (?:foreground|center|middle) of )?)?"
    r"(?:the|this) (?:image|photo(?:graph)?|picture)"
    r"(?: (?:shows|depicts|features|displays|presents|captures|contains|is of|is)|"
    r",? (?:there (?:is|are)|(?:we|i) can see)|,) ",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+(?=[^a-z])|(?<=[。！？])|\n(?![a-z])")


class EmptyAnswerError(UnusableError):
    """A failure for whoever wanted a description, but an omission to an audit."""

    def __init__(self) -> None:
        super().__init__("it holds no description")


def without_thinking(text: str) -> str:
    """Some chat templates open the thought themselves, so only its end may be there."""
    text = text.strip()
    if _OBJECT.match(text) and text.endswith("}"):  # a tag in it is one that the image shows
        return text
    *thoughts, rest = _THOUGHT_CLOSES.split(text)
    if thoughts and not rest.strip():  # an afterthought
        rest = _THOUGHT_OPENS.split(text)[0] if _THOUGHT_OPENS.search(text) else ""
    return _THOUGHT_OPENS.split(rest)[0].strip()


def _objects(text: str) -> Iterator[dict[str, Any] | None]:
    """The JSON objects amid prose, with None for one that is broken."""
    decoder, at = json.JSONDecoder(strict=False), 0
    for _ in range(_MOST_OBJECTS):
        if not (opening := _OBJECT.search(text, at)):
            return
        try:
            found, at = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            found, at = None, opening.end()
        yield found


def _whole(found: dict[str, Any] | None) -> dict[str, Any]:
    if found is None:
        raise UnusableError("its JSON is broken or cut off")
    return found


def first_object(text: str) -> dict[str, Any] | None:
    """A reply's JSON object, even amid prose. Raises ProviderError if it is broken."""
    return next(map(_whole, _objects(text)), None)


def read_answer(text: str) -> Draft:
    """The JSON that we asked for. Small models send prose alone."""
    text = without_thinking(text)
    if not (objects := list(_objects(text))):
        return from_prose(text)
    # A model that thinks aloud tries out answers before it gives one.
    answers = [each for each in objects if each is None or each.keys() & {"alt", "description"}]
    answer = _whole((answers or objects)[-1])
    alt, description = (answer.get(key) or "" for key in ("alt", "description"))
    if not isinstance(alt, str) or not isinstance(description, str):
        raise UnusableError("its alt and description are not text")
    is_decorative = str(answer.get("decorative")).lower() == "true"
    return _draft(_bare(alt), _bare(description), is_decorative)


def from_prose(text: str) -> Draft:
    """Its labelled sections if it has any, or else all of it as the description."""
    text = _WRAPPERS.sub("", text)
    lead, *rest = _LABEL.split(text)
    is_marked = any(rest[::3]) or any(rest[1::3])
    if not rest or not (is_marked or is_preamble(lead)):  # "Caption:" may be in the image
        return _draft("", _bare(text), False)
    sections = list(zip(rest[::3], map(_bare, rest[2::3]), strict=True))
    alt = next((_bare(body.split("\n\n")[0]) for is_alt, body in sections if is_alt and body), "")
    others = [body for is_alt, body in sections if not is_alt and body]
    return _draft(alt, "\n\n".join(others), False)


def is_preamble(text: str) -> bool:
    """Whether it only leads up to an answer, as a greeting or a heading does."""
    return _bare(f"{text}\nX") == "X"


def _draft(alt: str, description: str, is_decorative: bool) -> Draft:
    if is_decorative:
        return Draft("", description, decorative=True)
    if not alt:
        # The first sentence serves. A screen reader already says that it is an image.
        first = _SENTENCE_END.split(description, maxsplit=1)[0]
        alt = _LEAD_IN.sub("", " ".join(first.split()))
        if len(alt) > 250 and " " in alt:
            alt = textwrap.shorten(alt, 250, placeholder="…")
        alt = alt[:1].upper() + alt[1:]
    if not alt:
        raise EmptyAnswerError
    return Draft(alt, description or alt, decorative=False)


def _bare(text: str) -> str:
    """Without what a chat model says around its answer."""
    text = _OFFER.sub("", text.strip())
    if _THOUGHT_OPENS.match(text):
        text = without_thinking(text)
    start = text
    while found := _PREAMBLE.match(text) or _LABEL.match(text):
        text = text[found.end() :]
    if quoted := _QUOTED_WHOLE.fullmatch(text):
        text = quoted[quoted.lastindex or 0]
    return text if text == start else text[:1].upper() + text[1:]
