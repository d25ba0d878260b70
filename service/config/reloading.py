"""Follow the configuration file and the overlays. No bad or half-written change is applied."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from guard import RulesError
from guard.files import read_text
from service.config.apps import Policy
from service.config.errors import SettingsError
from service.config.settings import Settings
from service.config.sources import Config

_RELOADABLE = {
    *("mode", "profile", "scope", "rule_role", "unchecked", "doubt", "html_text"),
    *("rules", "apps"),
}
_POLL_SECONDS = 1.0
# The first lines of a file are valid by themselves, so a shorter one must stand still for longer.
_LOOKS_AT_SHORTER = 5
_FAILED = "reload failed; the last good rules stay"

log = logging.getLogger(__name__)

Stamps = dict[Path, object]
Texts = dict[Path, str]


class Reloader:
    def __init__(self, config: Config, settings: Settings) -> None:
        self._config = config
        self._started_with = settings
        self._overlays = settings.overlays
        self._seen = self._stamps()
        self._in_force = _texts(self._seen)
        self._forced = False
        self.policy = Policy.from_settings(settings)

    def request(self) -> None:
        """Reload at the next look, without waiting for a file to change or to stand still."""
        self._forced = True

    async def watch(self, on_reload: Callable[[Policy | None], None]) -> None:
        """Runs until cancelled. Calls back with the new policy, or None if it was invalid."""
        last, looks = self._seen, 0
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            stamps = await asyncio.to_thread(self._stamps)
            last, looks = stamps, looks + 1 if stamps == last else 0
            if not self._forced and (stamps == self._seen or not looks):
                continue
            texts = await asyncio.to_thread(_texts, stamps)
            if not self._forced and looks < _LOOKS_AT_SHORTER and self._has_shrunk(texts):
                continue
            was_forced, self._forced = self._forced, False
            loaded = await asyncio.to_thread(self._load, texts)
            # A file may have changed as it was read, or name an overlay that was not watched.
            if await asyncio.to_thread(self._stamps) != stamps:
                self._forced |= was_forced
                continue
            self._seen = stamps
            if loaded:
                self._announce(*loaded)
                self._in_force = texts
            on_reload(loaded and loaded[1])
            self.policy = loaded[1] if loaded else self.policy

    def _has_shrunk(self, texts: Texts) -> bool:
        return any(len(texts.get(path, "")) < len(old) for path, old in self._in_force.items())

    def _load(self, texts: Texts) -> tuple[Settings, Policy] | None:
        try:
            for path, text in texts.items():
                _check_whole(path, text, self._in_force.get(path, ""))
            settings = self._config.load()
            self._overlays = settings.overlays
            return settings, Policy.from_settings(settings)
        except (SettingsError, RulesError) as error:
            log.error(_FAILED, extra={"cause": str(error)})
        except Exception:
            log.exception(_FAILED)
        return None

    def _announce(self, settings: Settings, policy: Policy) -> None:
        own = {a.name: a.rules.version for a in policy.apps.values() if a.rules is not policy.rules}
        log.info("reloaded", extra={"rules": policy.rules.version, "app_rules": own})
        old = self._started_with
        if stale := [k for k, v in settings if k not in _RELOADABLE and v != getattr(old, k)]:
            log.warning("these settings change only at a restart", extra={"settings": stale})

    def _stamps(self) -> Stamps:
        paths = [self._config.path] if self._config.path else []
        for overlay in self._overlays:
            # Editors keep their locks and drafts in hidden files, which are no rules.
            paths += [overlay, *overlay.glob("[!.]*.[tT][oO][mM][lL]")]
        return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    # The inode shows a swapped symbolic link, which is how Kubernetes updates a ConfigMap.
    return status.st_ino, status.st_mtime_ns, status.st_size


def _texts(stamps: Stamps) -> Texts:
    texts = {}
    for path in stamps:
        with suppress(SettingsError):  # loading it names the cause
            texts[path] = read_text(path, SettingsError)
    return texts


def _check_whole(path: Path, text: str, before: str) -> None:
    """Valid TOML can still be what an interrupted save has left."""
    if _says_something(before) and not _says_something(text):
        raise SettingsError(f"{path}: the file is empty; to mean that, write format = 1 in it")
    rest_of_line = before[len(text) :].partition("\n")[0]
    if text and before.startswith(text) and not text.endswith("\n") and rest_of_line.strip():
        raise SettingsError(f"{path}: the file seems cut off; if it is whole, end its last line")


def _says_something(text: str) -> bool:
    return any(line.partition("#")[0].strip() for line in text.splitlines())
