"""FairFace as Hugging Face stores it: Parquet, with images inside and labels as class numbers."""

import json
from pathlib import Path
from typing import Any

from service.config.errors import InputError
from service.config.groups import OTHER, Groups
from service.config.manifest import LabelledImage

NAME = "HuggingFaceM4/FairFace"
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
        return Path(hf_hub_download(NAME, FILE, repo_type="dataset", revision=REVISION))
    except OSError as error:
        raise InputError(
            f"{NAME} could not be downloaded ({type(error).__name__}); "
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
