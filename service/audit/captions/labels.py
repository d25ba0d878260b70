"""Each image's group, from a CSV file such as Zhao et al.'s skin-tone annotations."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from service.audit.records import image_key
from service.config.errors import InputError
from service.config.groups import snake_case
from service.config.sheets import read_sheet

TONES = {"light": "lighter", "lighter": "lighter", "dark": "darker", "darker": "darker"}

_COLUMNS = {
    "image": ("image_id", "id", "file", "file_name", "filename"),
    "group": ("bb_skin", "group", "skin_tone", "skin"),
}
_NO_GROUP = frozenset({"", "n_a", "na", "nan", "null", "none", "unknown", "unsure", "both"})


@dataclass(frozen=True)
class Labels:
    groups: dict[str, str | None]
    """By image."""
    left_out: Counter[str]
    """The values that name no group, so that a misspelt one shows in the report."""


def group_name(text: str) -> str | None:
    name = snake_case(unicodedata.normalize("NFKC", text))
    return None if name in _NO_GROUP else TONES.get(name, name)


def read_labels(path: Path) -> Labels:
    sheet = read_sheet(path, _COLUMNS)
    labels = Labels({}, Counter())
    for where, cells in sheet.rows:
        if not cells["image"]:
            raise InputError(f"{where}: the row names no image")
        image, group = image_key(cells["image"]), group_name(cells["group"])
        if sheet.headings["group"] == "bb_skin":
            group = TONES.get(group or "")
        if image not in labels.groups and not group:
            labels.left_out[cells["group"].lower() or "blank"] += 1
        if labels.groups.setdefault(image, group) != group:
            raise InputError(f"{where}: image {image} is listed twice, with different groups")
    return labels
