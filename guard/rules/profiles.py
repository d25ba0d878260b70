"""Profiles: what the model is told, and what the filter enforces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from guard.result import CATEGORIES, Category
from guard.rules.folding import field_key
from guard.rules.schema import ProfilesFile, RuleText

HtmlText = Literal["skip", "filter"]


@dataclass(frozen=True)
class Profile:
    name: str
    categories: frozenset[Category]
    filters: str
    instruction: str
    wording: RuleText
    transcription_fields: frozenset[str]
    description_fields: frozenset[str]
    html_text: HtmlText = "skip"

    @cached_property
    def rule(self) -> str:
        """The PEOPLE rule, which forbids just what the filter removes. Empty if there is none."""
        if self.filters == "nothing":
            return ""
        names = self.wording.names
        forbidden = [word for key in CATEGORIES if key in self.categories for word in names[key]]
        forbids = ""
        if forbidden and self.wording.forbids:
            listed = " or ".join(filter(None, (", ".join(forbidden[:-1]), forbidden[-1])))
            forbids = self.wording.forbids.replace("{categories}", listed)
        return " ".join(f"{self.wording.text} {forbids} {self.instruction}".split())

    @cached_property
    def supplied_terms_rule(self) -> str:
        """Added to the rule for an app whose callers may supply terms."""
        return " ".join((self.wording.supplied_terms or "").split())


def compile_profiles(files: Sequence[ProfilesFile]) -> dict[str, Profile]:
    """Merge the shipped file with an overlay's. A new profile starts as a copy of `neutral`."""
    rule: dict[str, Any] = {}
    entries: dict[str, dict[str, Any]] = {}
    for file in files:
        names = rule.get("names", {}) | file.rule.names
        rule |= file.rule.model_dump(exclude_none=True) | {"names": names}
        for name, entry in file.profiles.items():
            base = entries.get(name) or entries.get("neutral", {})
            entries[name] = base | entry.model_dump(exclude_none=True)
    transcription = frozenset(field_key(key) for f in files for key in f.fields.transcription)
    description = frozenset(field_key(key) for f in files for key in f.fields.description)
    return {
        name: Profile(
            name=name,
            categories=frozenset(entry["categories"]),
            filters=entry["filters"],
            instruction=entry["instruction"],
            wording=RuleText(**rule),
            transcription_fields=transcription,
            description_fields=description,
        )
        for name, entry in entries.items()
    }
