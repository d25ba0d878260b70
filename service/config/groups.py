"""The groups that callers may name. Nobody's group is ever guessed."""

import re
from collections.abc import Mapping

from guard.signals import DESCRIBED
from service.config.errors import SettingsError

Group = tuple[str, str]
"""A dimension and one of its values, as they are exported."""

EVERYONE: Group = ("all", "all")
OTHER = "other"

# FairFace's labels, and the two bands of skin tone.
_BUILT_IN = {
    "race": "east_asian indian black white middle_eastern latino_hispanic southeast_asian",
    "gender": "male female",
    "age": "0_2 3_9 10_19 20_29 30_39 40_49 50_59 60_69 more_than_70",
    "skin_tone": "lighter darker",
}
_ALIASES = {("age", "70"): "more_than_70"}  # FairFace's classifier writes "70+"
_MOST_GROUPS = 60


def snake_case(text: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", text.casefold()))


def _letters(text: str) -> str:
    return snake_case(text).replace("_", "")


class Groups:
    def __init__(self, own: Mapping[str, list[str]]) -> None:
        dimensions = {name: values.split() for name, values in _BUILT_IN.items()}
        for name, values in own.items():
            dimensions.setdefault(snake_case(name), []).extend(map(snake_case, values))
        if reserved := dimensions.keys() & {EVERYONE[0], *DESCRIBED}:
            raise SettingsError(f"dimensions: {min(reserved)!r} is reserved")
        self._dimensions = {
            _letters(name): (name, {_letters(value): value for value in values})
            for name, values in dimensions.items()
        }
        named = ((name, value) for name, values in dimensions.items() for value in (*values, OTHER))
        self.all: list[Group] = [EVERYONE, *dict.fromkeys(named)]
        if len(self.all) > _MOST_GROUPS:
            raise SettingsError(f"dimensions: more than {_MOST_GROUPS} groups in all")
        self.all += [(name, group) for name, groups in DESCRIBED.items() for group in groups]

    def is_dimension(self, name: str) -> bool:
        return _letters(name) in self._dimensions

    def named(self, name: str, value: str) -> Group:
        dimension, values = self._dimensions[_letters(name)]
        key = _letters(value)
        return dimension, values.get(key) or _ALIASES.get((dimension, key), OTHER)

    def parse(self, header: str) -> list[Group]:
        """Read `race=Black; gender=Female`. A mistake in it must not fail the app's call."""
        found: dict[str, str] = {}
        for pair in re.split("[;,]", header[:1000]):
            name, _, value = pair.partition("=")
            if self.is_dimension(name) and _letters(value):
                dimension, known = self.named(name, value)
                found[dimension] = known if found.get(dimension, known) == known else OTHER
        return list(found.items())
