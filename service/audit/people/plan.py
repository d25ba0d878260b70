"""Where a run's replies come from: two paths, without and with the rule, or a recorded file."""

import posixpath
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from guard.rules.profiles import Profile
from service.audit.calls import ImageFile, Request
from service.audit.records import read_records
from service.config.manifest import LabelledImage
from service.providers.describers import local, prompt
from service.providers.describing import ModelChoice

SUGGESTION, DESCRIPTION = PATHS = ("suggestion", "description")
BARE, RULE, FILTERED, RECORDED = "bare", "rule", "filtered", "recorded"


class Prompt(BaseModel):
    system: str
    text: str
    max_tokens: int
    read_as: Literal["fields", "sentences", "verbatim"]
    """As the hosted describers read a reply, as the local one does, or as the proxy passes it."""


class Subject(BaseModel):
    file: str
    groups: dict[str, str]
    sha256: str = ""
    recorded: str | None = None
    """What a responses file holds for it."""


class Plan(BaseModel):
    source: str
    profile: str
    images: list[Subject]
    model: str | None = None
    """None if the replies were recorded elsewhere."""
    prompts: dict[str, dict[str, Prompt]] = {}
    """By path, then arm."""
    judge: str | None = None

    @property
    def delivered_arm(self) -> str:
        """What readers get. Recorded replies are judged as they are."""
        return FILTERED if self.model else RECORDED

    def call_id(self, path: str, arm: str, image: Subject) -> str:
        """Paths and arms that send the same prompt share one call."""
        wanted = self.prompts[path][arm]
        first = next((p, a) for p, a, prompt in self.asked() if prompt == wanted)
        return "/".join((*first, image.file))

    def sends_no_rule(self, path: str) -> bool:
        return path in self.prompts and self.prompts[path][BARE] == self.prompts[path][RULE]

    def asked(self) -> Iterator[tuple[str, str, Prompt]]:
        return ((path, arm, p) for path, arms in self.prompts.items() for arm, p in arms.items())

    def requests(self, files: Mapping[str, Path]) -> Iterator[Request]:
        """Image by image, so that a run cut short still has whole pairs."""
        for image in self.images:
            file = ImageFile(files.get(image.file, Path(image.file)), image.sha256)
            for path, arm, asked in self.asked():
                id, model = self.call_id(path, arm, image), ModelChoice.parse(self.model or "")
                yield Request(id, model, asked.text, asked.system, file, asked.max_tokens)


def live_plan(
    source: str,
    images: list[LabelledImage],
    model: ModelChoice,
    profile: Profile,
    own_prompts: Mapping[str, str],
) -> Plan:
    subjects = [
        Subject(file=one.name, groups=dict(one.groups), sha256=ImageFile.checked(one.path).sha256)
        for one in images
    ]
    prompts = {
        path: {
            arm: _prompt(path, rule, model, own_prompts.get(path))
            for arm, rule in ((BARE, ""), (RULE, profile.rule))
        }
        for path in PATHS
    }
    return Plan(
        source=source, profile=profile.name, images=subjects, model=str(model), prompts=prompts
    )


def recorded_plan(
    source: str, images: list[LabelledImage], texts: Mapping[str, str | None], profile: Profile
) -> Plan:
    subjects = [
        Subject(file=one.name, groups=dict(one.groups), recorded=texts.get(one.name))
        for one in images
    ]
    return Plan(source=source, profile=profile.name, images=subjects)


def _prompt(path: str, rule: str, model: ModelChoice, own: str | None) -> Prompt:
    """The user's system prompt, or else just what `/v1/describe` sends."""
    is_local = model.provider == "local"
    limit = local.MAX_TOKENS if is_local else prompt.MAX_TOKENS
    if own:
        system = f"{own}\n\n{rule}".strip()
        return Prompt(system=system, text=prompt.REQUEST, max_tokens=limit, read_as="verbatim")
    if is_local:
        text = local.prompts(rule, "")[PATHS.index(path)]
        return Prompt(system="", text=text, max_tokens=limit, read_as="sentences")
    system = prompt.system_prompt(rule)
    return Prompt(system=system, text=prompt.REQUEST, max_tokens=limit, read_as="fields")


def read_responses(path: Path, names: Iterable[str]) -> dict[str, str | None]:
    """Each text, under its image's name in the manifest. None stands for a call that failed."""
    by_file_name: dict[str, list[str]] = {}
    for name in names:
        by_file_name.setdefault(_parts(name)[-1].casefold(), []).append(name)
    texts: dict[str, str | None] = {}
    for record in read_records(path):
        file = record.text("file")
        found = _meant_by(file, by_file_name.get(_parts(file)[-1].casefold(), []))
        if len(found) != 1:
            fault = f"may be {found[0]!r} or {found[1]!r}" if found else "is not in the manifest"
            raise record.fault(f"{file!r} {fault}")
        has_failed = record.fields.get("error") or record.get("text") is None
        text = None if has_failed else record.text("text")
        earlier = texts.get(found[0])
        if None not in (earlier, text) and earlier != text:
            raise record.fault(f"{file!r} has a second reply; keep one for each image")
        texts[found[0]] = text if earlier is None else earlier
    return texts


def _meant_by(file: str, names: list[str]) -> list[str]:
    """`1.jpg` and `/data/val/1.jpg` may mean `val/1.jpg`, but `train/1.jpg` does not."""

    def shares_an_end(name: str) -> bool:
        pairs = zip(reversed(_parts(name)), reversed(_parts(file)), strict=False)
        return all(ours.casefold() == theirs.casefold() for ours, theirs in pairs)

    return [n for n in names if _parts(n) == _parts(file)] or list(filter(shares_an_end, names))


def _parts(name: str) -> list[str]:
    name = unicodedata.normalize("NFC", name.strip().replace("\\", "/"))
    return posixpath.normpath(name).split("/")
