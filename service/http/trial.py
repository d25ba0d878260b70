"""The page's try-it panel: the real pipeline, with nothing counted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from guard import Result
from service.capacity.workers import Work, size_of
from service.exchange.errors import RequestError, bad_request
from service.exchange.exchange import Exchange
from service.providers.describers.base import Wishes
from service.runtime import Runtime

_LONGEST_TEXT = 20_000


@dataclass(frozen=True)
class Passage:
    name: str
    raw: str
    result: Result

    @property
    def changes(self) -> Iterator[tuple[str, str, str]]:
        """What is kept, removed and added, in reading order."""
        at = 0
        for edit in self.result.edits:
            yield self.raw[at : edit.start], self.raw[edit.start : edit.end], edit.replacement
            at = edit.end
        yield self.raw[at:], "", ""


@dataclass
class Trial:
    text: str
    app: str
    profile: str = ""
    problem: str = ""
    outcome: str = ""
    is_decorative: bool = False
    is_refused: bool = False
    """The app would withhold it for a doubt."""
    passages: list[Passage] = field(default_factory=list)


async def try_out(
    runtime: Runtime, app_name: str, form: Mapping[str, object], takes_images: bool
) -> Trial:
    text, image = str(form.get("text", "")).replace("\r\n", "\n"), form.get("image")
    trial = Trial(text[:_LONGEST_TEXT], app_name)
    if not (app := runtime.policy.apps.get(app_name)):
        trial.problem = f"This server has no settings for app {app_name}. Choose another app."
        return trial
    trial.profile = app.profile.name
    # Shown as enforce mode would deliver it. A witness keeps the call out of every count.
    shown = replace(app, mode="enforce", refuses_doubt=False, witness=lambda _: None)
    names: tuple[str, ...] = ("Delivered text",)
    try:
        with runtime.exchange(
            shown, "describe" if image else "neutralize", {}, Exchange
        ) as exchange:
            if image and isinstance(image, bytes):
                if not takes_images:
                    raise bad_request("an image needs a provider call, which you may not make")
                described = await runtime.describing.describe(exchange, image, Wishes())
                trial.is_decorative, names = described.decorative, ("Alt text", "Description")
            elif not text.strip() or len(text) > _LONGEST_TEXT:
                raise bad_request(f"type a text of 1 to {_LONGEST_TEXT:,} characters")
            else:
                await Work(runtime.workers).do(partial(exchange.texts.filter, text), size_of(text))
    except RequestError as error:
        trial.problem = f"That did not work: {error.message}."
        return trial
    trial.outcome, trial.is_refused = (
        exchange.outcome,
        app.refuses_doubt and exchange.texts.doubts > 0,
    )
    trial.passages = [
        Passage(name, channel.raw, channel.result)
        for name, channel in zip(names, exchange.texts.channels, strict=False)
        if channel.result
    ]
    return trial
