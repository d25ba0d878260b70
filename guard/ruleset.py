"""A complete, versioned set of rules: the shipped files plus an operator's overlay."""

import hashlib
import json
from collections import defaultdict
from functools import cache
from os import PathLike
from pathlib import Path

from guard.errors import RulesError
from guard.files import TomlFile
from guard.languages.detection import Detector
from guard.languages.language import Language
from guard.rules.compile import compile_lexicon
from guard.rules.profiles import Profile, compile_profiles
from guard.rules.schema import LexiconFile, ProfilesFile, SignalsFile, UnsupportedFile
from guard.rules.watchwords import Watchwords

# An overlay that brought one of these languages in format 1 stays the whole of it.
_NEWER_THAN_FORMAT_1 = ("it", "ja", "nl")


class Rules:
    """Validated rules, ready for `neutralize(rules=...)`. Safe to share between threads.

    `overlay` is a folder of TOML files that adds to the shipped rules.
    Raises RulesError, naming the file and line, if one of them is invalid.
    """

    def __init__(self, overlay: str | PathLike[str] | None = None) -> None:
        files = _read_folder(shipped_folder())
        shipped = len(files)
        if overlay is not None:
            files += _read_folder(Path(overlay))
        profiles, signals = [], []
        unsupported: dict[str, list[str]] = {}
        lexicons: dict[str, list[tuple[TomlFile, LexiconFile]]] = defaultdict(list)
        for file in files:
            if file.path.stem.lower() == "profiles":
                profiles.append(file.validated(ProfilesFile))
            elif file.path.stem.lower() == "signals":
                signals.append(file.validated(SignalsFile))
            elif file.path.stem.lower() == "unsupported":
                unsupported |= file.validated(UnsupportedFile).common
            else:
                lexicon = file.validated(LexiconFile)
                parts = lexicons[lexicon.language]
                is_whole = lexicon.format == 1 and lexicon.wording
                if is_whole and lexicon.language in _NEWER_THAN_FORMAT_1:
                    parts[:] = [part for part in parts if part[0] not in files[:shipped]]
                parts.append((file, lexicon))
        languages = {code: Language(compile_lexicon(parts)) for code, parts in lexicons.items()}
        self._profiles = compile_profiles(profiles)
        self._watchwords = Watchwords(signals)
        others = (w for code, words in unsupported.items() if code not in languages for w in words)
        self._detector = Detector(languages, others)
        # Parsed content is hashed, so that comments and line ends do not make a new version.
        content = json.dumps([file.data for file in files], sort_keys=True)
        self.version: str = hashlib.sha256(content.encode()).hexdigest()[:12]
        self._files = json.dumps(
            [
                {"name": file.path.name, "overlay": at >= shipped, "content": file.data}
                for at, file in enumerate(files)
            ]
        )
        self.languages: tuple[str, ...] = tuple(sorted(languages))
        self.profiles: tuple[str, ...] = tuple(self._profiles)

    def __repr__(self) -> str:
        return f"<Rules {self.version}>"


def profile_of(rules: Rules, name: str) -> Profile:
    try:
        return rules._profiles[name]
    except KeyError:
        raise ValueError(f"unknown profile; choose from {', '.join(rules.profiles)}") from None


def files_of(rules: Rules) -> str:
    """As JSON, all that the version is a hash of."""
    return rules._files


def detector_of(rules: Rules) -> Detector:
    return rules._detector


def watchwords_of(rules: Rules) -> Watchwords:
    return rules._watchwords


@cache
def shipped_rules() -> Rules:
    return Rules()


def shipped_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent
    in_wheel = package / "rules" / "neutrality"
    return in_wheel if in_wheel.is_dir() else package.parent / "rules" / "neutrality"


def _read_folder(folder: Path) -> list[TomlFile]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as cause:
        raise RulesError(f"{folder}: cannot read the rules folder: {cause.strerror}") from None
    for path in paths:
        # Rules saved under these names would otherwise be ignored without a word.
        if path.name.lower().endswith((".toml.txt", ".yaml", ".yml")):
            raise RulesError(f"{path}:1: rules files are TOML, and their names end in .toml")
    return [TomlFile.read(path, RulesError) for path in paths if path.suffix.lower() == ".toml"]
