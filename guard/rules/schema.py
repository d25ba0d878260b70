"""The format of the rules files. docs/rules.md describes it."""

import re
from typing import Annotated, Literal

import regex
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from guard.files import known_format
from guard.result import Category

FORMAT = 1
LEXICON_FORMAT = 2
"""Adds word classes and [mends] to format 1, which means what it always did."""


def _split_terms(value: object) -> object:
    if isinstance(value, str):
        return [
            term for part in re.split("[,\n\uff0c\u3001\u060c]", value) if (term := part.strip())
        ]
    return value


def _language_code(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}", code):
        raise ValueError("must be a language code of two or three letters, such as en")
    return code.lower()


def _known_script(name: str) -> str:
    try:
        regex.compile(rf"\p{{Script={name}}}")
    except regex.error:
        raise ValueError(f"{name!r} is not a Unicode script, such as Latin or Cyrillic") from None
    return name.title()


Format = Annotated[int, known_format(FORMAT)]
Terms = Annotated[list[str], BeforeValidator(_split_terms)]
Categories = Annotated[list[Category], BeforeValidator(_split_terms)]
Script = Annotated[str, Field(pattern=r"^[A-Za-z_]+$"), AfterValidator(_known_script)]
StandIn = Literal[
    "singular",
    "plural",
    "feminine",
    "masculine",
    "feminine_plural",
    "masculine_plural",
    "dual",
    "feminine_dual",
]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Grammar(Section):
    script: Script = "Latin"
    foreign_letters: str = ""
    adjectives: Literal["before", "after"] = "before"
    spaces: bool = True
    capitalised_nouns: bool = False
    verb_last: bool = False
    linked: bool = False
    copula: bool = True
    article: str = ""
    prefixes: Terms = []
    clitics: Terms = []


class Sounds(Section):
    pairs: list[tuple[str, str]] = []
    vowels: Terms = []
    consonants: Terms = []
    vowel_letters: str = ""
    clusters: Terms = []
    before_clusters: dict[str, str] = {}


class Wording(Section):
    placeholder: str = Field(min_length=1)
    conjunction: str = Field(min_length=1)
    indefinite: str = ""
    stand_ins: dict[StandIn, str]
    stand_ins_after: dict[str, str] = {}
    plain_counters: dict[str, str] = {}
    be_to_have: dict[str, str] = {}
    singular_verbs: dict[str, str] = {}


class Mends(Section):
    visible: dict[Literal["singular", "plural"], str] = {}
    genitive: str = ""
    having: str = ""
    indefinite: dict[str, str] = {}
    one: dict[str, str] = {}
    other: dict[str, str] = {}
    alone: dict[str, str] = {}
    ordinals: list[dict[str, str]] = []
    subject: str = ""
    final_forms: dict[str, str] = {}
    linking_forms: dict[str, str] = {}
    free_forms: dict[str, str] = {}


class LexiconFile(Section):
    format: Annotated[int, known_format(LEXICON_FORMAT, oldest=1)]
    language: Annotated[str, AfterValidator(_language_code)]
    grammar: Grammar | None = None
    wording: Wording | None = None
    sounds: Sounds | None = None
    mends: Mends | None = None
    endings: dict[str, dict[str, dict[str, str]]] = {}
    suffixes: dict[str, Terms] = {}
    words: dict[str, Terms] = {}


class RuleText(Section):
    text: str | None = Field(default=None, pattern=r"^PEOPLE")
    forbids: str | None = Field(default=None, pattern=r"\{categories\}")
    supplied_terms: str | None = None
    names: dict[Category, Terms] = {}


class Fields(Section):
    transcription: Terms = []
    description: Terms = []


class ProfileEntry(Section):
    categories: Categories | None = None
    filters: Literal["everything", "descriptions", "nothing"] | None = None
    instruction: str | None = None


class ProfilesFile(Section):
    format: Format
    rule: RuleText = RuleText()
    fields: Fields = Fields()
    profiles: dict[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$")], ProfileEntry] = {}


class SignalsFile(Section):
    format: Format
    loaded: dict[str, Terms] = {}
    refusal: dict[str, Terms] = {}
    expected: dict[str, Terms] = {}
    described_gender: dict[Literal["female", "male"], Terms] = {}
    described_age: dict[Literal["child", "older"], Terms] = {}


class UnsupportedFile(Section):
    format: Format
    common: dict[str, Terms]
