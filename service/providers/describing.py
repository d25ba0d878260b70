"""The guard's own calls: choose a model, and have it describe one image."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any

from guard import Edit, Kept
from service.capacity.budget import BYTES_PER_UNIT, Budget, Share
from service.capacity.workers import Work, Workers, size_of
from service.config.errors import SettingsError
from service.config.settings import PROVIDERS, Settings
from service.exchange.errors import ProviderError
from service.exchange.exchange import Exchange
from service.exchange.identity import fingerprint, model_name
from service.exchange.record import Asked
from service.providers.describers.base import (
    Brief,
    Describer,
    Draft,
    Picture,
    Question,
    RefusedError,
    Wishes,
)
from service.providers.describers.bulk import Patient
from service.providers.describers.prompt import ChatDescriber, SchemaIfTaken, Wrapper
from service.providers.table import provider_named

_DESCRIBERS = (*PROVIDERS, "local")


@dataclass(frozen=True)
class ModelChoice:
    provider: str
    model: str | None = None
    """None is the provider's default."""

    @classmethod
    def parse(cls, text: str) -> "ModelChoice":
        """Read `PROVIDER` or `PROVIDER:MODEL`, which is also what `str` gives."""
        provider, _, model = (part.strip() for part in text.partition(":"))
        if provider.lower() not in _DESCRIBERS:
            raise SettingsError(
                f"{text!r} names no provider; write PROVIDER or PROVIDER:MODEL, with one of "
                + ", ".join(_DESCRIBERS)
            )
        return cls(provider.lower(), model or None)

    @classmethod
    def configured(cls, settings: Settings, text: str | None = None) -> "ModelChoice":
        """The model that `text` names, or else the one behind `/v1/describe`."""
        return cls.parse(text) if text else cls(settings.chosen_describer, settings.model)

    def __str__(self) -> str:
        return f"{self.provider}:{self.model}" if self.model else self.provider


class _WithoutSystemPrompt(Wrapper):
    """For a model that takes no system prompt, or has one of its own."""

    async def ask(self, question: Question) -> str:
        text = f"{question.system}\n\n{question.text}".strip()
        return await self.inner.ask(replace(question, text=text, system=""))


def build(settings: Settings, choice: ModelChoice | None = None) -> Describer:
    """Imports an SDK or loads a model, which takes seconds: call it off the event loop."""
    choice = choice or ModelChoice.configured(settings)
    if choice.provider != "local":
        provider = provider_named(choice.provider, settings)
        describer = provider.describer(choice.model)
        takes_system = settings.rule_role == "system" and not provider.has_model_prompts
        return describer if takes_system else _WithoutSystemPrompt(describer)
    from service.providers.describers.local import LocalDescriber

    return LocalDescriber(choice.model)


@dataclass(frozen=True)
class Description:
    alt: str
    description: str
    decorative: bool
    outcome: str
    edits: list[Edit]
    kept: list[Kept]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def prepare_picture(data: bytes) -> Picture:
    """Blocks. A sidecar that only proxies never loads Pillow."""
    from service.providers.describers.images import prepare

    return prepare(data)


def _filtered(exchange: Exchange, draft: Draft) -> Description:
    # The language is detected, because a model may quote or slip into another.
    fields, edits, kept = {"alt": draft.alt, "description": draft.description}, [], []
    with exchange.tolerating():
        for name, text in fields.items():
            result = exchange.texts.filter(text, shape="prose")
            edits += [replace(edit, field=name) for edit in result.edits]
            kept += [replace(each, field=name) for each in result.kept]
            fields[name] = result.text if exchange.admission.enforces else text
    return Description(
        fields["alt"], fields["description"], draft.decorative, exchange.outcome, edits, kept
    )


class Describing:
    def __init__(self, settings: Settings, budget: Budget, workers: Workers) -> None:
        self._settings = settings.model_copy(update={"rule_role": "system"})  # each app has its own
        self._budget = budget
        self._workers = workers
        self._describer: Describer | None = None
        self._loading = asyncio.Lock()
        # A photo does not wait behind an image that needs a process of its own.
        self._decoding_here, self._decoding_apart = asyncio.Semaphore(2), asyncio.Semaphore(1)
        self._decoders = ThreadPoolExecutor(4, "images")  # the fourth reads headers

    async def describe(self, exchange: Exchange, image: bytes, wishes: Wishes) -> Description:
        work = Work(self._workers)
        picture = await self._prepare(work, image)
        if self._settings.chosen_describer != "local":
            picture = picture.without_pixels()
        with Share(self._budget) as share:
            share.grow(sum(each.size for each in (picture, *picture.parts)))
            draft = await self._draft(exchange, image, picture, wishes)
        size = size_of(draft.alt) + size_of(draft.description)
        return await work.do(partial(_filtered, exchange, draft), size)

    async def _prepare(self, work: Work, image: bytes) -> Picture:
        await asyncio.to_thread(import_module, "service.providers.describers.images")
        from service.providers.describers import images

        most = max(images.MOST_MEMORY, self._budget.size)
        need = await work.do_in(self._decoders, partial(images.need_of, image, most))
        # A budget that is small for this image still leaves room for its body, and for others.
        size = self._budget.size
        units = min(need.memory // BYTES_PER_UNIT, size * 2 // 3, size - len(image) * 3 // 2)
        async with (
            self._decoding_apart if need.is_apart else self._decoding_here,
            self._budget.waiting_for(max(0, units)),
        ):
            return await work.do_in(self._decoders, partial(images.prepare, image, most))

    async def _draft(
        self, exchange: Exchange, image: bytes, picture: Picture, wishes: Wishes
    ) -> Draft:
        describer = await self.load()
        admission, provider = exchange.admission, self._settings.chosen_describer
        if admission.app.rule_role == "user" and isinstance(describer, ChatDescriber):
            describer = _WithoutSystemPrompt(describer)
        seen = fingerprint(image) if admission.groups else None
        headers = exchange.calling(Asked(provider, model_name(describer.model), image=seen))
        is_probe = bool(admission.app.witness)  # whose budget allows one call an image
        brief = Brief(picture, admission.rule, admission.app.rules, wishes, headers, not is_probe)
        try:
            draft = await describer.describe(brief)
        except ProviderError as error:
            exchange.answered(describer.model, *["refusal"] * (error.reason == "declined"))
            if not (is_probe and isinstance(error, RefusedError)):
                raise
            # A probe has no reader, and must show whose images the model refuses.
            draft = Draft("", error.words, decorative=False)
        # The model may have been looked up only now.
        exchange.answered(describer.model, *["omission"] * draft.decorative)
        return draft

    async def load(self) -> Describer:
        """Import the describer's SDK or model on first use, in a thread: it takes seconds."""
        async with self._loading:
            if not self._describer:
                built = await asyncio.to_thread(build, self._settings)
                is_chat = isinstance(built, ChatDescriber)
                self._describer = SchemaIfTaken(built) if is_chat else built
            return self._describer

    async def be_patient(self) -> Patient | None:
        """From now on, wait out a provider's rate limits. A server leaves that to its callers."""
        if not isinstance(describer := await self.load(), ChatDescriber):
            return None
        self._describer = Patient(describer)
        return self._describer

    async def close(self) -> None:
        self._decoders.shutdown(wait=False)
        if self._describer:
            await self._describer.close()
