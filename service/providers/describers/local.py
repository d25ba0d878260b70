"""Describe with a small vision model on this machine, for trying the guard without a key."""

import asyncio
import logging
import re
import textwrap
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PIL import ImageStat

from guard.stream import language_code
from service.exchange.errors import ProviderError, bad_request
from service.providers.describers.answers import from_prose
from service.providers.describers.base import Brief, Describer, Draft, Picture, Question
from service.providers.describers.vetting import vet

DEFAULT_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
MAX_TOKENS = 80

# Given the PEOPLE rule in full, a model this small rambles, and labels people anyway.
_SHORT_RULE = "For people, give only their actions, clothing and setting."
_WHOLE_SENTENCES = re.compile(r".*[A-Za-z)\"'][.!?](?=\s|$)", re.DOTALL)

log = logging.getLogger(__name__)


class LocalDescriber(Describer):
    """Building one downloads and loads the model, so do that in a thread."""

    def __init__(self, model: str | None) -> None:
        self.model = model or DEFAULT_MODEL
        log.info(
            "loading the local model; the first time, it is downloaded", extra={"model": self.model}
        )
        try:
            import torch
            import transformers
        except ImportError:
            message = (
                "no provider is configured and the local model is not installed; set "
                "ALTGUARD_DESCRIBER, or install the 'local' extra (make run does)"
            )
            raise ProviderError("not_installed", message, 503) from None
        library: Any = transformers
        try:
            self._processor = library.AutoProcessor.from_pretrained(self.model)
            self._network = library.AutoModelForImageTextToText.from_pretrained(
                self.model, dtype=torch.float32
            )
        except (OSError, ValueError):
            message = f"the local model {self.model} could not be downloaded or loaded"
            raise ProviderError("model", message, 503) from None
        log.info("the local model is ready")
        # One image at a time: each already uses every core.
        self._thread = ThreadPoolExecutor(1, "local-model")

    async def describe(self, brief: Brief) -> Draft:
        wishes = brief.wishes
        if language_code(wishes.lang) not in ("en", None):
            raise bad_request("the local model writes only English; configure a provider")
        if wishes.role or wishes.length or wishes.instructions:
            raise bad_request("the local model follows no role, length or instructions")
        if await asyncio.to_thread(_is_decorative, brief.picture):
            return Draft("", "A plain area of color or a thin line.", decorative=True)
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._describe, brief)

    async def ask(self, question: Question) -> str:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._ask, question)

    def _describe(self, brief: Brief) -> Draft:
        alt, description = (
            whole_sentences(self._ask(Question(text, "", brief.picture, MAX_TOKENS)))
            for text in prompts(brief.rule, brief.wishes.context)
        )
        short, long = from_prose(alt or description), from_prose(description or alt)
        draft = Draft(short.alt, long.description, False)
        vet(draft, brief.wishes, brief.rules)  # asked again, it would write the same
        return draft

    def _ask(self, question: Question) -> str:
        # Small models are not trained on a system turn.
        text = f"{question.system}\n\n{question.text}".strip()
        for token in self._processor.tokenizer.get_added_vocab():
            if token.startswith("<"):  # such as <image>, which text must not be able to spell
                text = text.replace(token, f"< {token[1:]}")
        images = [question.picture.pixels] if question.picture else None
        content = [{"type": "image"}] * bool(images) + [{"type": "text", "text": text}]
        chat = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        inputs = self._processor(
            text=chat, images=images, do_image_splitting=False, return_tensors="pt"
        )
        output = self._network.generate(
            **inputs, max_new_tokens=question.max_tokens, do_sample=False
        )
        new_tokens = output[0, inputs["input_ids"].shape[1] :]
        return str(self._processor.decode(new_tokens, skip_special_tokens=True)).strip()

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


def prompts(rule: str, context: str) -> tuple[str, str]:
    """What the model is asked for alt text, and for the long description."""
    context = textwrap.shorten(re.sub("[<>]", " ", context), 300, placeholder="")
    page = f"Page text: {context}\n" if context else ""
    describe = f"Describe this image in two sentences. {_SHORT_RULE * bool(rule)}".strip()
    return f"{page}Write alt text for this image.", page + describe


def whole_sentences(text: str) -> str:
    """The token limit often falls mid-sentence."""
    whole = _WHOLE_SENTENCES.match(text)
    return whole[0] if whole else text


def _is_decorative(picture: Picture) -> bool:
    """A flat fill or a hairline. The model cannot judge this, and invents a scene for either."""
    assert picture.pixels
    is_flat = all(high - low < 8 for low, high in ImageStat.Stat(picture.pixels).extrema)
    return is_flat or min(picture.pixels.size) <= 4
