"""The guard's own calls: choose a model, and have it describe one image."""

import asyncio
from dataclasses import asdict, dataclass, replace
from typing import Any

from guard import Edit, Kept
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
# A large image takes hundreds of megabytes while it is decoded.
_MOST_DECODING = 2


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


class Describing:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.model_copy(update={"rule_role": "system"})  # each app has its own
        self._describer: Describer | None = None
        self._loading = asyncio.Lock()
        self._decoding = asyncio.Semaphore(_MOST_DECODING)

    async def describe(self, exchange: Exchange, image: bytes, wishes: Wishes) -> Description:
        async with self._decoding:
            picture = await asyncio.to_thread(prepare_picture, image)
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
        # The language is detected, because a model may quote or slip into another.
        fields, edits, kept = {"alt": draft.alt, "description": draft.description}, [], []
        with exchange.tolerating():
            for name, text in fields.items():
                result = exchange.texts.filter(text, shape="prose")
                edits += [replace(edit, field=name) for edit in result.edits]
                kept += [replace(each, field=name) for each in result.kept]
                fields[name] = result.text if admission.enforces else text
        return Description(
            fields["alt"], fields["description"], draft.decorative, exchange.outcome, edits, kept
        )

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
        if self._describer:
            await self._describer.close()
