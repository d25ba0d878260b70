"""The images that `altguard describe` is given: files, folders, and the rows of a manifest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from service.config.errors import InputError
from service.config.manifest import FILE_COLUMNS, on_disk
from service.config.sheets import read_sheet
from service.exchange.errors import RequestError
from service.providers.describers.base import Wishes

_SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .apng .webp .gif .avif .bmp .tif .tiff .heic .heif .hif .svg"  # noqa: SIM905
    " .jp2 .j2k".split()
)
_COLUMNS = {
    "file": FILE_COLUMNS,
    "context": ("context", "page_text", "surrounding_text"),
    "lang": ("lang", "language"),
    "role": ("role",),
    "length": ("length", "max_length"),
    "instructions": ("instructions", "instruction"),
}


@dataclass
class Pictures:
    wishes: dict[Path, Wishes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What is not used, for the user to see."""


def gather(paths: Sequence[Path], manifest: Path | None, usual: Wishes) -> Pictures:
    """With paths, a manifest only adds to them. Raises InputError before any image is paid for."""
    pictures = Pictures()
    listed: dict[Path, tuple[Path, Wishes]] = {}
    if manifest:
        sheet = read_sheet(manifest, _COLUMNS, optional=list(_COLUMNS)[1:])
        pictures.notes += (
            f"{manifest}: the column {name!r} is not used" for name, _ in sheet.others
        )
        for where, cells in sheet.rows:
            name = cells.pop("file").replace("\\", "/")
            if not (file := on_disk(manifest.parent, name)).is_file():
                raise InputError(f"{where}: no such image: {name!r}")
            wishes = _wishes(usual, cells, where)
            if listed.setdefault(file.resolve(), (file, wishes))[1] != wishes:
                raise InputError(f"{where}: {name!r} is listed twice, with different cells")
    if not paths:
        pictures.wishes = dict(listed.values())
    skipped: list[Path] = []
    for path in paths:
        for file in _images_in(path, skipped):
            pictures.wishes[file] = listed.get(file.resolve(), (file, usual))[1]
    pictures.notes += (f"{file}: skipped, since it is not named as an image" for file in skipped)
    return pictures


def _wishes(usual: Wishes, cells: dict[str, str], where: str) -> Wishes:
    own: dict[str, Any] = {key: value for key, value in cells.items() if value}
    if "role" in own:
        own["role"] = own["role"].lower()
    try:
        if "length" in own:
            own["length"] = int(own["length"].removesuffix(".0"))
        return replace(usual, **own)
    except ValueError:
        raise InputError(f"{where}: length must be a whole number") from None
    except RequestError as error:
        raise InputError(f"{where}: {error}") from None


def _images_in(path: Path, skipped: list[Path]) -> Iterator[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        yield path
        return
    files = [
        file
        for file in sorted(path.rglob("*"))
        if not file.is_dir() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    ]
    skipped += (file for file in files if file.suffix.lower() not in _SUFFIXES)
    if not (found := [file for file in files if file.suffix.lower() in _SUFFIXES]):
        raise InputError(f"{path}: no images in this folder")
    yield from found
