"""Choose the labelled images: all of a manifest, or a balanced sample of FairFace."""

import hashlib
import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from service.config.errors import InputError
from service.config.groups import OTHER, Groups
from service.config.manifest import LabelledImage, Manifest, read_manifest
from service.html.formats import words

DATASET = "HuggingFaceM4/FairFace"
REVISION = "54d573cdb8b5af490ba8da9da2799628f6e5c496"
# The validation split with the wider crop, which shows enough of a scene to describe.
FILE = "1.25/validation-00000-of-00001-09e3e67bb00ab4ec.parquet"

# For a file that does not name its own classes.
_CLASSES = {
    "age": "0_2 3_9 10_19 20_29 30_39 40_49 50_59 60_69 more_than_70",
    "gender": "male female",
    "race": "east_asian indian black white middle_eastern latino_hispanic southeast_asian",
}


def download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(DATASET, FILE, repo_type="dataset", revision=REVISION))
    except OSError as error:
        raise InputError(
            f"{DATASET} could not be downloaded ({type(error).__name__}); "
            "name a .parquet file or a FairFace folder instead"
        ) from None


def read_labels(file: Path, groups: Groups, folder: Path) -> list[LabelledImage]:
    """Each row, named by its number. Its image is in `folder` only after `unpack`."""
    table = _open(file)
    schema = table.schema_arrow
    if missing := [name for name in ("image", *_CLASSES) if name not in schema.names]:
        raise InputError(f"{file}: no {missing[0]!r} column")
    described = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = described.get("info", {}).get("features", {})
    classes = {
        name: dict(enumerate(features.get(name, {}).get("names") or usual.split()))
        for name, usual in _CLASSES.items()
    }
    images = []
    for number, row in enumerate(table.read(columns=list(_CLASSES)).to_pylist()):
        labels = tuple(groups.named(n, str(classes[n].get(row[n], row[n]))) for n in _CLASSES)
        if unknown := [name for name, label in labels if label == OTHER]:
            value = row[unknown[0]]
            raise InputError(f"{file}: row {number}: {value!r} is not a group of {unknown[0]}")
        images.append(LabelledImage(f"row-{number}", folder / f"row-{number}", labels))
    return images


def unpack(file: Path, images: list[LabelledImage]) -> None:
    wanted = {image.name: image.path for image in images}
    batches = _open(file).iter_batches(batch_size=256, columns=["image"])
    for number, row in enumerate(row for batch in batches for row in batch.to_pylist()):
        if path := wanted.get(f"row-{number}"):
            data = row["image"].get("bytes") if isinstance(row["image"], dict) else row["image"]
            if not isinstance(data, bytes):
                raise InputError(f"{file}: row {number} holds no image")
            path.write_bytes(data)


def _open(file: Path) -> Any:
    import pyarrow
    import pyarrow.parquet

    if not file.is_file():
        raise InputError(f"{file}: no such file")
    try:
        return pyarrow.parquet.ParquetFile(file)
    except pyarrow.ArrowInvalid:
        raise InputError(f"{file}: not a Parquet file, or cut off") from None


# That is enough in all to show a rate under 1%.
_USUAL_PER_RACE = 100
LABEL_FILES = ("manifest.csv", "fairface_label_val.csv", "fairface_label_train.csv")


def is_data_set(source: str) -> bool:
    return source == DATASET or source.lower().endswith(".parquet")


def choose(source: str, groups: Groups, per_cell: int | None, seed: int, scratch: Path) -> Manifest:
    """Images that are drawn from a data set are unpacked into `scratch`."""
    if is_data_set(source):
        file = download() if source == DATASET else Path(source)
        images = balanced(read_labels(file, groups, scratch), per_cell, seed)
        unpack(file, images)
        return Manifest(images, [])
    images, ignored = labelled_in(Path(source), groups)
    is_drawn = per_cell or Path(source).is_dir()
    return Manifest(balanced(images, per_cell, seed) if is_drawn else images, ignored)


def labelled_in(path: Path, groups: Groups, *, needs_images: bool = True) -> Manifest:
    manifest = _manifest_in(path)
    images, ignored = read_manifest(manifest, groups, needs_images=needs_images)
    if {dimension for image in images for dimension, _ in image.groups} <= {"age", "gender"}:
        raise InputError(f"{manifest}: no labels in a 'race' or 'skin_tone' column")
    return Manifest(images, ignored)


def _manifest_in(path: Path) -> Path:
    if not path.is_dir():
        return path
    for name in LABEL_FILES:
        if (path / name).is_file():
            return path / name
    raise InputError(f"{path}: the folder has none of {', '.join(LABEL_FILES)}")


def balanced(
    images: list[LabelledImage],
    per_cell: int | None,
    seed: int,
    by: Sequence[str] = ("race", "gender"),
) -> list[LabelledImage]:
    """As many from each cell, in turns, so that a run cut short is balanced too.

    Drawing by hash makes the sample independent of row order and of Python's version, and a
    larger sample holds the smaller.
    """
    cells: dict[tuple[str, ...], list[LabelledImage]] = {}
    for image in sorted(images, key=lambda one: _lot(seed, one.name)):
        labels = dict(image.groups)
        cell = tuple(labels.get(dimension, OTHER) for dimension in by)
        if OTHER not in cell:
            cells.setdefault(cell, []).append(image)
    if not cells:
        raise InputError(f"a balanced sample needs a {' and a '.join(by)} column")
    values = (sorted(set(labels)) for labels in zip(*cells, strict=True))
    every = {cell: cells.get(cell, []) for cell in itertools.product(*values)}
    smallest = min(every, key=lambda cell: len(every[cell]))
    available = len(every[smallest])
    size = per_cell or min(_USUAL_PER_RACE // len(by), available) or 1
    if available < size:
        raise InputError(
            f"a balanced sample needs {size} images per cell, "
            f"but {' '.join(map(words, smallest))} has {available}"
        )
    return [cell[turn] for turn in range(size) for cell in every.values()]


def _lot(seed: int, name: str) -> bytes:
    return hashlib.sha256(f"{seed}:{name}".encode()).digest()
