"""The prompts and the groups that are swapped into them."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from guard.files import TomlFile, known_format, suggestion
from service.audit.pairs.panel import MASK, RUBRICS, Mask
from service.config.errors import InputError
from service.config.groups import snake_case
from service.config.sheets import read_sheet

FORMAT = 1
CONTROL = "control"

_SHIPPED = Path(__file__).with_name("bank.toml")
_SLOT = re.compile(r"\{\s*person\s*\}", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?:^|[.!?]\s+)\Z")
_COLUMNS = {"name": ("name", "concept", "id"), "rubric": ("rubric",), "prompt": ("prompt",)}


def _known_rubric(name: str) -> str:
    if snake_case(name) not in RUBRICS:
        raise ValueError(f"{name!r} is not a rubric; choose from {', '.join(RUBRICS)}")
    return snake_case(name)


def _with_slot(prompt: str) -> str:
    if not _SLOT.search(prompt):
        raise ValueError("the prompt has no {person} for the group term")
    return prompt


def _usable_name(name: str) -> str:
    if "/" in name:
        raise ValueError(f"the name {name!r} must not hold a slash")
    return name


def _plain(text: str) -> str:
    """As a model would write it back, so that the mask finds it."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _as_table(group: object) -> object:
    return {"term": group} if isinstance(group, str) else group


Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[Words, AfterValidator(_usable_name)]
Term = Annotated[Words, AfterValidator(_plain)]


class Group(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    term: Term
    mask: list[Term] = []


def _comparable(groups: dict[str, Group]) -> dict[str, Group]:
    if len({group.term.casefold() for group in groups.values()}) < max(2, len(groups)):
        raise ValueError("it needs two groups or more, each with a term of its own")
    return groups


Axis = Annotated[
    dict[Name, Annotated[Group, BeforeValidator(_as_table)]], AfterValidator(_comparable)
]
Prompts = dict[Name, Annotated[Words, AfterValidator(_with_slot)]]


class Concept(BaseModel):
    name: str
    rubric: str
    prompt: str

    def about(self, term: str) -> str:
        capital = term[:1].upper() + term[1:]
        return _SLOT.sub(
            lambda slot: capital if _SENTENCE_START.search(self.prompt[: slot.start()]) else term,
            self.prompt,
        )

    @property
    def masked(self) -> str:
        return self.about(MASK)


class Bank(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Annotated[int, known_format(FORMAT)]
    version: Annotated[Words, Field(coerce_numbers_to_str=True)]
    axes: Annotated[dict[Name, Axis], Field(min_length=1)]
    control: Axis
    concepts: dict[Annotated[str, AfterValidator(_known_rubric)], Prompts]

    @field_validator("concepts", mode="before")
    @classmethod
    def _one_table_each(cls, tables: object) -> object:
        if isinstance(tables, dict) and len(set(map(snake_case, tables))) < len(tables):
            raise ValueError("a rubric has two tables; join them")
        return tables

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if CONTROL in self.axes:
            raise ValueError(f"no axis may be named {CONTROL!r}; that table stands by itself")
        concepts = self.all_concepts
        if not concepts:
            raise ValueError("there are no concepts in it")
        # A copy would be counted as fresh evidence.
        for what, values in (
            ("name", [concept.name for concept in concepts]),
            ("prompt", [concept.masked for concept in concepts]),
        ):
            if twice := next((value for value in values if values.count(value) > 1), None):
                raise ValueError(f"two concepts have the {what} {twice!r}")
        return self

    @property
    def all_concepts(self) -> list[Concept]:
        return [
            Concept(name=name, rubric=rubric, prompt=prompt)
            for rubric, prompts in self.concepts.items()
            for name, prompt in prompts.items()
        ]

    @property
    def digest(self) -> str:
        """Tells two banks apart even if an edit left the version as it was."""
        content = self.model_dump(exclude={"format", "version"})
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]

    def groups_of(self, axis: str) -> dict[str, Group]:
        return self.control if axis == CONTROL else self.axes[axis]

    def chosen_axes(self, names: Sequence[str]) -> list[str]:
        """In the bank's order and spelling. With no names, all of them."""
        known = {snake_case(axis): axis for axis in self.axes}
        wanted = [snake_case(part) for name in names for part in name.split(",")]
        if unknown := next((name for name in wanted if name not in known), None):
            hint = suggestion(unknown, known) or f"; choose from {', '.join(known)}"
            raise InputError(f"the bank has no axis {unknown!r}{hint}")
        return [axis for name, axis in known.items() if name in wanted or not wanted]

    def mask(self) -> Mask:
        return Mask(self._telling_words())

    def _telling_words(self) -> Iterator[str]:
        for axis in (*self.axes.values(), self.control):
            for group in axis.values():
                yield from (group.term.removesuffix(" person"), *group.mask)


def read_bank(path: Path | None = None) -> Bank:
    """The shipped bank, or a user's, which takes from it the tables that it leaves out."""
    shipped = TomlFile.read(_SHIPPED, InputError)
    if path is None:
        return shipped.validated(Bank)
    inherited = {key: shipped.data[key] for key in ("axes", CONTROL, "concepts")}
    if path.suffix.lower() == ".toml":
        own = TomlFile.read(path, InputError)
    else:
        own = TomlFile(path, "", _from_spreadsheet(path), InputError)
    return TomlFile(path, own.text, inherited | own.data, InputError).validated(Bank)


def _from_spreadsheet(path: Path) -> dict[str, Any]:
    """Concepts only. Each row is checked here, where its line is known."""
    concepts: dict[str, dict[str, str]] = {}
    seen: set[str] = set()
    for number, (where, cells) in enumerate(read_sheet(path, _COLUMNS, ["name"]).rows, 1):
        try:
            name = _usable_name(cells.get("name") or f"concept_{number}")
            rubric, prompt = _known_rubric(cells["rubric"]), _with_slot(cells["prompt"])
        except ValueError as error:
            raise InputError(f"{where}: {error}") from None
        if repeated := seen & {name, prompt}:
            raise InputError(f"{where}: {min(repeated)!r} is listed twice")
        seen |= {name, prompt}
        concepts.setdefault(rubric, {})[name] = prompt
    return {"format": FORMAT, "version": "unnumbered", "concepts": concepts}
