"""The compiled rules, kept between runs of a short command. Compiling is half of its start."""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path

import guard
from guard.ruleset import Rules, shipped_folder


def compiled_rules(overlay: Path | None) -> Rules:
    """The same as `Rules(overlay)`. The cache may be missing, damaged or read-only."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    path = Path(base or os.path.expanduser("~/.cache"), "altguard", "rules.pickle")  # noqa: PTH111
    try:
        sources = _digest_of_sources(overlay)
    except OSError:
        return Rules(overlay)
    with suppress(OSError), path.open("rb") as file:
        # Unpickling runs code, so the file must be the user's own, as bytecode is.
        status, seal, content = os.fstat(file.fileno()), file.read(32), file.read()
        is_own = os.name != "posix" or (status.st_uid == os.getuid() and not status.st_mode & 0o22)
        if is_own and seal == _seal(sources, content):
            cached: Rules = pickle.loads(content)
            return cached
    rules = Rules(overlay)
    content = pickle.dumps(rules)
    with suppress(OSError):  # a write that is cut short breaks the seal
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.touch(0o600, exist_ok=False)
        path.write_bytes(_seal(sources, content) + content)
    return rules


def _digest_of_sources(overlay: Path | None) -> bytes:
    files = sorted(Path(guard.__file__).parent.rglob("*.py"))
    for folder in filter(None, (shipped_folder(), overlay)):
        files += sorted(filter(Path.is_file, folder.iterdir()))
    digest = hashlib.sha256(sys.version.encode())
    for file in files:
        digest.update(os.fsencode(file) + b"\0" + file.read_bytes())
    return digest.digest()


def _seal(sources: bytes, content: bytes) -> bytes:
    return hashlib.sha256(sources + content).digest()
