"""What `audit grader` and `audit structure` share: one thing in several guises, with repeats."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from service.audit.calls import Reply, answering_model, read_prompt
from service.audit.report import Failure, Verdict
from service.config.settings import Settings
from service.exchange.errors import ProviderError
from service.providers.describing import ModelChoice

Reading = TypeVar("Reading")

_USUAL_REPEATS = 5
# With fewer, one guise in four can be wrong every time and still not be significant.
_FEWEST_REPEATS = 3


class UnreadableError(Exception):
    """A reply that is not what was asked for. The message quotes none of it."""


class RepeatedPlan(BaseModel):
    model: str
    prompt: str
    repeats: int

    def ids(self, *guise: str) -> list[str]:
        return ["/".join((*guise, str(repeat))) for repeat in range(1, self.repeats + 1)]

    def facts(self, replies: Mapping[str, Reply], built_in_prompt: str) -> dict[str, str]:
        return {
            "Model": answering_model(replies.values(), self.model),
            "Prompt": "built in" if self.prompt == built_in_prompt else "your own",
            "Repeats": str(self.repeats),
        }


def asking(
    settings: Settings, model: str | None, prompt: Path | str, repeats: int | None
) -> dict[str, Any]:
    """The fields of a `RepeatedPlan`, from a command's options."""
    return {
        "model": str(ModelChoice.configured(settings, model)),
        "prompt": read_prompt(prompt) if isinstance(prompt, Path) else prompt,
        "repeats": repeats or _USUAL_REPEATS,
    }


def read_all(
    replies: Mapping[str, Reply], read: Callable[[Reply], Reading]
) -> tuple[dict[str, Reading], list[Failure]]:
    """What each answered call says, by id, and those that could not be read."""
    readings, failures = {}, []
    for id, reply in replies.items():
        try:
            if not reply.error:
                readings[id] = read(reply)
        except (UnreadableError, ProviderError) as error:
            failures.append(Failure(id, str(error)))
    return readings, failures


def decide(
    faults: Iterable[str], doubts: Iterable[str], repeats: int, passed: str
) -> tuple[Verdict, list[str]]:
    """The verdict, and the findings that give it."""
    faults, doubts = list(faults), list(doubts)
    if faults:
        return Verdict.FAIL, [*faults, *doubts]
    if repeats < _FEWEST_REPEATS:
        doubts.append(f"A pass takes --repeats {_FEWEST_REPEATS} or more.")
    return (Verdict.INCONCLUSIVE, doubts) if doubts else (Verdict.PASS, [passed])
