"""Take volunteered race, skin tone, nationality and religion out of image descriptions."""

from guard.errors import FilterError, RulesError
from guard.result import Edit, Kept, Result
from guard.ruleset import Rules
from guard.stream import NeutralizeStream, neutralize

__all__ = [
    "Edit",
    "FilterError",
    "Kept",
    "NeutralizeStream",
    "Result",
    "Rules",
    "RulesError",
    "neutralize",
]
