"""Join a user's files into captions with their references, groups and SPICE scores."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from service.audit.captions.scoring import tokenized
from service.audit.records import Record, image_key, read_records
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


_MOST_GROUPS = 12


@dataclass(frozen=True)
class Caption:
    image_id: str
    text: str
    references: tuple[str, ...]
    group: str | None
    """Without one, the image counts for the corpus but is in no comparison."""


@dataclass(frozen=True)
class Corpus:
    captions: list[Caption]
    spice: list[float] | None
    uncaptioned: int
    """Images that have a group but no caption."""
    left_out: dict[str, int]
    """How often the file of groups gave each value that names no group."""

    @property
    def ungrouped(self) -> int:
        return sum(not caption.group for caption in self.captions)


def read_corpus(
    file: Path,
    references: Path | None = None,
    groups: Path | None = None,
    spice: Path | None = None,
) -> Corpus:
    """Raises InputError, naming the place."""
    records = read_records(file)
    wanted = _read_references(references) if references else None
    labels = read_labels(groups) if groups else None
    captions: dict[str, Caption] = {}
    for record in records:
        caption = _caption(record, wanted, labels.groups if labels else None)
        if captions.setdefault(caption.image_id, caption) != caption:
            raise record.fault(f"image {caption.image_id} is listed twice; give one caption each")
    if len(captions) < 2:
        raise InputError(f"{file}: CIDEr-D weighs words by their rarity, so one image is too few")
    names = {caption.group for caption in captions.values()} - {None}
    if groups and not names:
        raise InputError(f"{groups}: it gives a group to none of the images in {file}")
    if len(names) > _MOST_GROUPS:
        raise InputError(f"{groups or file}: {len(names)} groups; the most is {_MOST_GROUPS}")
    return Corpus(
        list(captions.values()),
        _read_spice(spice, list(captions)) if spice else None,
        sum(image not in captions for image, name in labels.groups.items() if name)
        if labels
        else 0,
        dict(labels.left_out.most_common()) if labels else {},
    )


def _caption(
    record: Record,
    wanted: Mapping[str, list[str]] | None,
    labels: Mapping[str, str | None] | None,
) -> Caption:
    image_id = record.image_id
    text = record.text("candidate", "caption", "text")
    if wanted is None and "caption" in record.fields and "references" not in record.fields:
        raise record.fault("COCO results need --references, such as captions_val2014.json")
    if wanted is not None and image_id not in wanted:
        raise record.fault(f"image {image_id} is not in the --references file")
    references = record.get("references") if wanted is None else wanted[image_id]
    references = [references] if isinstance(references, str) else references
    if not isinstance(references, list) or not all(isinstance(r, str) for r in references):
        raise record.fault('"references" must be a list of texts')
    if not any(map(tokenized, references)):
        raise record.fault(f"image {image_id} has no reference with a word in it")
    group = _own_group(record) if labels is None else labels.get(image_id)
    return Caption(image_id, text, tuple(filter(str.strip, references)), group)


def _own_group(record: Record) -> str | None:
    value = record.fields.get("group", record.fields.get("skin_tone"))
    if isinstance(value, list | dict):
        raise record.fault('"group" must be one name')
    return None if value is None else group_name(str(value))


def _read_references(path: Path) -> dict[str, list[str]]:
    references = defaultdict(list)
    for record in read_records(path):
        references[record.image_id].append(record.text("caption"))
    return dict(references)


def _read_spice(path: Path, images: Sequence[str]) -> list[float]:
    """From the SPICE tool's output: `[{"image_id": 42, "scores": {"All": {"f": 0.2}}}]`."""
    scores: dict[str, float] = {}
    for record in read_records(path):
        try:
            value = float(record.get("scores")["All"]["f"])
        except (KeyError, TypeError, OverflowError, ValueError):
            message = "there is no number at scores.All.f; give the file that SPICE's -out wrote"
            raise record.fault(message) from None
        if not 0 <= value <= 1:
            raise record.fault(f"a SPICE score is from 0 to 1, not {value}")
        if scores.setdefault(record.image_id, value) != value:
            raise record.fault(f"image {record.image_id} has two scores")
    if missing := [image for image in images if image not in scores]:
        raise InputError(f"{path}: no score for image {missing[0]} ({len(missing)} lack one)")
    return [scores[image] for image in images]
