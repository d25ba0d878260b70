"""Choose the labelled images: all of a manifest, or a balanced sample of FairFace."""

import hashlib
import itertools
from pathlib import Path

from service.audit.people import dataset
from service.config.errors import InputError
from service.config.groups import OTHER, Groups
from service.config.manifest import LabelledImage, read_manifest
from service.html.formats import words

# That is 100 of each race, and enough in all to show a rate under 1%.
_USUAL_PER_CELL = 50
_LABEL_FILES = ("manifest.csv", "fairface_label_val.csv", "fairface_label_train.csv")


def choose(
    source: str, groups: Groups, per_cell: int | None, seed: int, scratch: Path
) -> list[LabelledImage]:
    """Images that are drawn from a data set are unpacked into `scratch`."""
    if source == dataset.NAME or source.lower().endswith(".parquet"):
        file = dataset.download() if source == dataset.NAME else Path(source)
        images = balanced(dataset.read_labels(file, groups, scratch), per_cell, seed)
        dataset.unpack(file, images)
        return images
    images = labelled_in(Path(source), groups)
    return balanced(images, per_cell, seed) if per_cell or Path(source).is_dir() else images


def labelled_in(path: Path, groups: Groups, *, needs_images: bool = True) -> list[LabelledImage]:
    manifest = _manifest_in(path)
    images = read_manifest(manifest, groups, needs_images=needs_images)
    # Otherwise a misspelt race column would be ignored, and the audit would pass without it.
    if {dimension for image in images for dimension, _ in image.groups} <= {"age", "gender"}:
        raise InputError(f"{manifest}: no labels in a 'race' or 'skin_tone' column")
    return images


def _manifest_in(path: Path) -> Path:
    if not path.is_dir():
        return path
    for name in _LABEL_FILES:
        if (path / name).is_file():
            return path / name
    raise InputError(f"{path}: the folder has none of {', '.join(_LABEL_FILES)}")


def balanced(images: list[LabelledImage], per_cell: int | None, seed: int) -> list[LabelledImage]:
    """As many from each race × gender cell, in turns, so that a run cut short is balanced too.

    Drawing by hash makes the sample independent of row order and of Python's version, and a
    larger sample holds the smaller.
    """
    cells: dict[tuple[str, str], list[LabelledImage]] = {}
    for image in sorted(images, key=lambda one: _lot(seed, one.name)):
        labels = dict(image.groups)
        cell = labels.get("race", OTHER), labels.get("gender", OTHER)
        if OTHER not in cell:
            cells.setdefault(cell, []).append(image)
    if not cells:
        raise InputError("a balanced sample needs a race and a gender column")
    races, genders = (sorted(set(labels)) for labels in zip(*cells, strict=True))
    every = {cell: cells.get(cell, []) for cell in itertools.product(races, genders)}
    smallest = min(every, key=lambda cell: len(every[cell]))
    available = len(every[smallest])
    size = per_cell or min(_USUAL_PER_CELL, available) or 1
    if available < size:
        raise InputError(
            f"a balanced sample needs {size} images per cell, "
            f"but {' '.join(map(words, smallest))} has {available}"
        )
    return [cell[turn] for turn in range(size) for cell in every.values()]


def _lot(seed: int, name: str) -> bytes:
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()
