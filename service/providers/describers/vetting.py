"""Tell a description from whatever else a model may write in its place."""

import re

from guard import Rules
from guard.languages.identifier import likelihoods
from guard.rules.folding import fold
from guard.ruleset import watchwords_of
from guard.stream import language_code
from service.providers.describers.answers import is_preamble
from service.providers.describers.base import Draft, RefusedError, UnusableError, Wishes

# Words that the image shows may say anything, in any language.
_QUOTED = re.compile(
    r"""["“„«「『][^"“”«»」』]*["“”»」』]|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))*['’]"""
)
_REPORTED = re.compile(r"\b(?:reads?|reading|says?|saying|text|message|captioned|titled)\b[^.!?]*")
_START = r"(?:^|[.!?:。\n]\s*|\b(?:but|however|unfortunately|sorry),? )"
_REFUSAL = re.compile(
    rf"{_START}(?:i(?:'m| am) (?:\w+ )?(?:sorry|afraid|unable|not (?:able|allowed|permitted|going))"
    r"|i (?:apologi[sz]e|refuse|must decline)|my apologies|as an? (?:ai|language model|text)"
    r"|i (?:can't|cannot|can not|won't|will not|don't|do not|couldn't|could not|shouldn't) "
    r"(?:see|view|process|access|provide|fulfill?|comply|do|describe|identify|generate|create|have"
    r"|help|assist|write|open|comment|continue|discuss|interpret)\b"
    r"|(?:unable to|cannot|can't) (?:describe|process|provide|assist|generate|comply|analy[sz]e)"
    r"|(?:there is |there's )?no image (?:was |has been |is )?(?:provided|attached|uploaded)"
    r"|please (?:provide|upload|share|attach) (?:the|an) image|sorry\W*$"
    r"|(?:this|that|the|your) (?:request|image|content) (?:violates|goes against))"
    r"|^(?:lo siento|lamento|je suis désolée?|désolée?|(?:es )?tut mir leid|entschuldigung|desculpe"
    r"|sinto muito|mi (?:di)?spiace|het spijt me)[,.]|^(?:no puedo|je ne peux pas|não posso"
    r"|non posso|(?:leider |das )?(?:ich kann|kann ich)\b.*\b(?:nicht|keine?n?)|sorry, (?:maar )?ik"
    r"|ik kan\b.*\b(?:niet|geen))\b"
    r"|^(?:申し訳|すみませんが|(?:很|非常)?抱歉|对不起|我(?:无法|不能)|عذرا|اسف)"
)
_THINKING_ALOUD = re.compile(
    r"(?:^|[.!?\n]\s*)\W*(?:(?:okay|ok|alright|hmm+|so|well|first|now|wait),? )*"
    r"(?:the user (?:wants|is asking|asks|asked|has (?:asked|provided))"
    r"|let me |let's (?:see|think|analy|look|break)"
    r"|(?:i|we) (?:need|should|have) (?:to )?"
    r"(?:describe|write|produce|output|provide|look|answer|avoid|respond|analy)"
    r"|i(?:'ll| will) (?:describe|write|analy|look))"
    r"|^\W*(?:thinking(?: process)?|thoughts?|thought process|reasoning|analysis)\W*[:\n]"
    r"|^(?:首先，?)?用户(?:想|要|让|希望)"
)
_BREAKS_OFF = re.compile(r"(?:[,;:，、(]| (?:a|the|and|or|of|with|is|are|their))\Z")

# In log likelihood. docs/describe.md gives the errors that it makes on captions.
_LANGUAGE_MARGIN = 12.0
_FEWEST_LETTERS = 12
_KIN = ("no nb nn da", "hr sr bs sh", "id ms", "zh yue wuu", "tl fil", "he iw", "ar ary arz")


def vet(draft: Draft, wishes: Wishes, rules: Rules) -> None:
    """Raises UnusableError. Blocks, since the language identifier may have to be loaded."""
    for text in filter(None, (draft.alt, draft.description)):
        own_words = _QUOTED.sub(" ", text)
        said = _REPORTED.sub(" ", fold(own_words)).strip()
        if _REFUSAL.search(said) or any(map(said.__contains__, watchwords_of(rules).refusals)):
            raise RefusedError(text)
        if _THINKING_ALOUD.search(said):
            raise UnusableError("it is the model's reasoning, and no description")
        if is_preamble(text) or not any(map(str.isalnum, text)):
            raise UnusableError("it holds no description")
        if _BREAKS_OFF.search(text):
            raise UnusableError("it was cut off")
    if wishes.lang and _is_in_another_language(draft, wishes.lang):
        raise UnusableError(f"it is not in the language {wishes.lang}")
    if wishes.role and draft.decorative:
        raise UnusableError(f"it calls a {wishes.role} decorative")
    if wishes.length and len(draft.alt) > wishes.length:
        raise UnusableError(f"its alt text is longer than {wishes.length} characters")


def _is_in_another_language(draft: Draft, lang: str) -> bool:
    code = language_code(lang) or ""
    wanted = next((kin.split() for kin in _KIN if code in kin.split()), [code])

    def doubts(text: str) -> dict[str, float]:
        """How far each language is ahead of the wanted one."""
        text = _QUOTED.sub(" ", text)
        if len(text.encode(errors="replace").strip()) < _FEWEST_LETTERS:
            return {}
        scores = likelihoods(text)
        if own := [scores[each] for each in wanted if each in scores]:
            return {name: score - max(own) for name, score in scores.items()}
        # Of a language that the identifier lacks, we can only tell that it is not English.
        return {"en": scores.pop("en") - max(scores.values())}

    if max(doubts(draft.description).values(), default=0) > _LANGUAGE_MARGIN:
        return True
    # Alt text may be just a name or a slogan. But models do leave a sentence of it in English.
    is_sentence = len(draft.alt.split()) > 5
    return is_sentence and doubts(draft.alt).get("en", 0) > 2 * _LANGUAGE_MARGIN
