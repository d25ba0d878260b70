"""The files under the paths that the user gave, and why any of them is passed over."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from service.config.errors import InputError
from service.documents.checking import READERS

NO_DOCUMENT = "of other types"
_TOOLS_FOLDERS = ("node_modules", "site-packages", "__pycache__", "__MACOSX")
_CONVERTIBLE = (".doc", ".ppt", ".xls", ".rtf", ".mht", ".mhtml", ".mobi", ".azw3", ".svgz", ".zip")

_Ignores = tuple[tuple[Path, GitIgnoreSpec], ...]


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    is_named: bool = False
    """Given by the user, and so checked whatever would exclude it."""
    passed_over: str = ""
    """A reason that many files share, so that they are counted together."""
    skipped: str = ""
    error: str = ""


def entries(paths: Sequence[Path], exclude: Sequence[str]) -> Iterator[Entry]:
    """Each file once, however many paths or links lead to it."""
    try:
        excluded = GitIgnoreSpec.from_lines(exclude)
    except ValueError as error:
        raise InputError(f"--exclude: {error}") from None
    seen = set()
    for path in paths:
        found = _walk(path, path, excluded, _ignores_above(path)) if path.is_dir() else None
        for entry in found or [Entry(os.fspath(path), is_named=True)]:
            key = (os.path.realpath(entry.name), bool(entry.passed_over))
            if key not in seen:
                seen.add(key)
                yield entry


def _walk(
    root: Path, folder: Path, excluded: GitIgnoreSpec, ignores: _Ignores | None
) -> Iterator[Entry]:
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
        if ignores is not None or any(child.name == ".git" for child in children):
            ignores = (*(ignores or ()), *_own_ignores(folder.absolute()))
    except OSError as error:
        yield Entry(os.fspath(folder), error=error.strerror or "cannot be read")
        return
    for child in children:
        path, is_folder = folder / child.name, child.is_dir()
        slash, suffix = "/" * is_folder, path.suffix.lower()
        name = os.fspath(path) + slash
        if child.name.startswith((".", "~$")) or child.name in _TOOLS_FOLDERS:
            yield Entry(name, passed_over="hidden or a tool's own")
        elif excluded.patterns and any(
            map(excluded.match_file, (name, path.relative_to(root).as_posix() + slash))
        ):
            yield Entry(name, passed_over="excluded")
        elif ignores and _is_ignored(path.absolute(), slash, ignores):
            yield Entry(name, passed_over="ignored by git")
        elif child.is_symlink():
            # --fix must not reach out of the folder that it was given.
            yield Entry(name, passed_over="links, which are followed only if named")
        elif is_folder:
            yield from _walk(root, path, excluded, ignores)
        elif suffix in _CONVERTIBLE:
            yield Entry(name, skipped=f"{suffix} is not read; convert or unpack it")
        elif suffix in READERS and suffix != ".json":  # package.json has a description too
            yield Entry(name)
        else:
            yield Entry(name, passed_over=NO_DOCUMENT)


def _own_ignores(folder: Path) -> _Ignores:
    file = folder / ".gitignore"
    if not file.is_file():
        return ()
    try:
        return ((folder, GitIgnoreSpec.from_lines(os.fsdecode(file.read_bytes()).splitlines())),)
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None


def _ignores_above(folder: Path) -> _Ignores | None:
    """None outside a repository. A folder that is itself ignored was asked for all the same."""
    parents = list(folder.absolute().parents)
    top = next((at for at, each in enumerate(parents) if (each / ".git").exists()), None)
    if top is None or (folder / ".git").exists():
        return None
    ignores = tuple(own for each in reversed(parents[: top + 1]) for own in _own_ignores(each))
    return () if _is_ignored(folder.absolute(), "/", ignores) else ignores


def _is_ignored(path: Path, slash: str, ignores: _Ignores) -> bool:
    """The nearest file that has a say decides."""
    for folder, spec in reversed(ignores):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + slash).include
        if verdict is not None:
            return verdict
    return False
