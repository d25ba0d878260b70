"""A labelled image set, read from a CSV file as people and spreadsheets save it."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from service.config.errors import InputError
from service.config.groups import OTHER, Group, Groups, snake_case
from service.config.sheets import read_sheet

_FILE = "the file"  # no dimension can have this name
FILE_COLUMNS = (
    *("file", "filename", "file_name", "path", "image"),
    *("filepath", "file_path", "image_path", "image_file", "image_name", "img", "photo"),
)
_HEADINGS = {
    "race": "ethnicity race_ethnicity ethnicity_race race_or_ethnicity race_and_ethnicity "
    "ethnic_group racial_group",
    "gender": "sex gender_sex sex_gender",
    "age": "age_group age_band age_range",
    "skin_tone": "skin skin_color skin_colour complexion",
}
_SPELLINGS = {
    ("gender", "f"): "female",
    ("gender", "woman"): "female",
    ("gender", "m"): "male",
    ("gender", "man"): "male",
}
_GROUP_WORD = re.compile(
    r"rac(e|es|ial)|ethn.*|gender.*|sex|ages?|skin.*|complexion|fitzpatrick|monk|mst|religio.*"
    r"|faith|nationalit.*|caste|ancestry|hispanic|disabilit.*|demograph.*|groups?"
)
_SET_ASIDE = "ignore"
# A spreadsheet takes the age bands 3-9 and 10-19 for dates.
_AGE_DATES = {
    re.compile(
        r"0?9[-/. ]+m[aä]?r[\w.]*|mar\w*[-/. ]0?9|0?3[-/. ]+sep[\w.]*|sep\w*[-/. ]0?3"
        r"|.*\b(0?3[-/.]0?9|0?9[-/.]0?3)\b.*"
    ): "3-9",
    re.compile(
        r"19[-/. ]+o[cku]t[\w.]*|o[cku]t\w*[-/. ]+(20)?19|(10[/.]0?1|0?1[/.]10)[/.]2019"
        r"|.*\b(10[-/.]19|19[-/.]10|2019-10)\b.*"
    ): "10-19",
}


@dataclass(frozen=True)
class LabelledImage:
    name: str
    """As the manifest spells it."""
    path: Path
    groups: tuple[Group, ...]


class Manifest(NamedTuple):
    images: list[LabelledImage]
    ignored_columns: list[str]


class UnknownGroupColumn(InputError):
    """Left out, it could turn a fail into a pass."""


def read_manifest(path: Path, groups: Groups, *, needs_images: bool = True) -> Manifest:
    """Raises InputError, naming the line, before any image is paid for."""
    names = dict.fromkeys(name for name, _ in groups.all if groups.is_dimension(name))
    dimensions = {name: _headings(name, groups) for name in names}
    sheet = read_sheet(path, {_FILE: FILE_COLUMNS, **dimensions}, optional=list(dimensions))
    for heading, values in sheet.others:
        if _looks_like_a_group(heading, values, names, groups):
            raise UnknownGroupColumn(
                f"{path}: the column {heading!r} looks like a group, but would not be compared. "
                f"Give one column each of the headings {', '.join(names)}; add this one to "
                f"`dimensions`; or start its heading with {_SET_ASIDE!r}"
            )
    if len(sheet.headings) == 1:
        raise InputError(f"{path}: no column names a dimension, such as race")
    images: dict[Path, LabelledImage] = {}
    for where, cells in sheet.rows:
        name = cells.pop(_FILE).replace("\\", "/")
        image = on_disk(path.parent, name)
        if not name or (needs_images and not image.is_file()):
            raise InputError(f"{where}: no such image: {name!r}")
        labels = (_label(groups, key, value, where) for key, value in cells.items() if value)
        entry = LabelledImage(name, image, tuple(labels))
        if images.setdefault(image, entry).groups != entry.groups:
            raise InputError(f"{where}: {name!r} is listed twice, with different labels")
    return Manifest(list(images.values()), [heading for heading, _ in sheet.others])


def _headings(dimension: str, groups: Groups) -> list[str]:
    """An operator's own dimension keeps its name, even if that is `ethnicity`."""
    others = (
        name for name in _HEADINGS.get(dimension, "").split() if not groups.is_dimension(name)
    )
    names = [dimension, dimension.replace("_", ""), *others]
    return [*names, *(f"perceived_{name}" for name in names), *(f"{name}_label" for name in names)]


def _looks_like_a_group(
    heading: str, cells: list[str], dimensions: Collection[str], groups: Groups
) -> bool:
    """By its heading, or by its cells, which also shows up a misspelt heading."""
    name = snake_case(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    if name.startswith(_SET_ASIDE):
        return False
    if groups.is_dimension(name) or any(map(_GROUP_WORD.fullmatch, name.split("_"))):
        return True
    first = cells[:200]
    return any(
        sum(_known(groups, dimension, cell)[1] != OTHER for cell in first) >= 0.8 * len(first)
        for dimension in dimensions
    )


def on_disk(folder: Path, name: str) -> Path:
    """macOS spells an accent as two characters, and other systems as one."""
    spellings = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    return next(filter(Path.is_file, map(folder.joinpath, spellings)), folder / name)


def _known(groups: Groups, dimension: str, value: str) -> Group:
    if dimension == "age":
        value = next(
            (band for date, band in _AGE_DATES.items() if date.fullmatch(value.lower())), value
        )
    group = groups.named(dimension, value)
    spelt = _SPELLINGS.get((dimension, snake_case(value)))
    return (dimension, spelt) if spelt and group[1] == OTHER else group


def _label(groups: Groups, dimension: str, value: str, where: str) -> Group:
    group = _known(groups, dimension, value)
    if group[1] == OTHER and snake_case(value) != OTHER:
        known = ", ".join(name for of, name in groups.all if of == group[0])
        raise InputError(
            f"{where}: {value!r} is not a group of {dimension}; use one of {known}, "
            "or add it to `dimensions`"
        )
    return group
