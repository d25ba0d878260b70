"""Writing a file so that, whatever happens, it is either the old one or the new one, whole."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: Path, last_check: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Give a place to make a file or a folder, which becomes `path` if the block raises nothing.

    What it replaces passes on its owner and permissions, and a link stays a link. `last_check`
    runs just before the swap, and may raise to stop it.
    """
    path = Path(os.path.realpath(path))
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise OSError(errno.EINVAL, "not a regular file", str(path))
    # Beside it, since a rename cannot cross file systems. Nobody else can read a draft in there.
    with TemporaryDirectory(prefix=".altguard-", dir=path.parent) as scratch:
        yield (draft := Path(scratch, "draft"))
        if draft.is_file():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        if path.exists():
            old = path.stat()
            with suppress(AttributeError, PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copystat(path, draft)
            os.utime(draft)
        last_check()
        draft.replace(path)
