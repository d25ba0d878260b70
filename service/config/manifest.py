"""A labelled image set, read from a CSV file as people and spreadsheets save it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from service.config.errors import InputError
from service.config.groups import OTHER, Group, Groups, snake_case
from service.config.sheets import read_sheet

_FILE = "the file"  # no dimension can have this name
_FILE_COLUMNS = ("file", "filename", "file_name", "path", "image")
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


def read_manifest(path: Path, groups: Groups, *, needs_images: bool = True) -> list[LabelledImage]:
    """Raises InputError, naming the line, before any image is paid for."""
    names = (name for name, _ in groups.all if groups.is_dimension(name))
    dimensions = {name: (name, name.replace("_", "")) for name in names}
    sheet = read_sheet(path, {_FILE: _FILE_COLUMNS, **dimensions}, optional=list(dimensions))
    if len(sheet.headings) == 1:
        raise InputError(f"{path}: no column names a dimension, such as race")
    images: dict[Path, LabelledImage] = {}
    for where, cells in sheet.rows:
        name = cells.pop(_FILE).replace("\\", "/")
        image = _on_disk(path.parent, name)
        if not name or (needs_images and not image.is_file()):
            raise InputError(f"{where}: no such image: {name!r}")
        labels = (_label(groups, key, value, where) for key, value in cells.items() if value)
        entry = LabelledImage(name, image, tuple(labels))
        if images.setdefault(image, entry).groups != entry.groups:
            raise InputError(f"{where}: {name!r} is listed twice, with different labels")
    return list(images.values())


def _on_disk(folder: Path, name: str) -> Path:
    """macOS spells an accent as two characters, and other systems as one."""
    spellings = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    return next(filter(Path.is_file, map(folder.joinpath, spellings)), folder / name)


def _label(groups: Groups, dimension: str, value: str, where: str) -> Group:
    if dimension == "age":
        value = next(
            (band for date, band in _AGE_DATES.items() if date.fullmatch(value.lower())), value
        )
    group = groups.named(dimension, value)
    if group[1] == OTHER and snake_case(value) != OTHER:
        known = ", ".join(name for of, name in groups.all if of == group[0])
        raise InputError(
            f"{where}: {value!r} is not a group of {dimension}; use one of {known}, "
            "or add it to `dimensions`"
        )
    return group
