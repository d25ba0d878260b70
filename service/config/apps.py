"""The rules and the apps in force, and their reloading."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from guard import Rules, RulesError
from guard.rules.folding import field_key
from guard.rules.profiles import Profile
from guard.ruleset import profile_of, shipped_rules
from service.config.errors import SettingsError
from service.config.settings import AppSettings, Settings
from service.config.sources import Config

DEFAULT_APP = "default"
_RELOADABLE = {
    "mode",
    "profile",
    "scope",
    "rule_role",
    "unchecked",
    "doubt",
    "html_text",
    "rules",
    "apps",
}
_POLL_SECONDS = 1.0

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class App:
    name: str
    rules: Rules
    mode: str
    profile: Profile
    rule_role: str
    caller_profiles: dict[str, Profile]
    caller_terms: bool
    filters_text_only_calls: bool
    refuses_unchecked: bool
    refuses_doubt: bool
    witness: Callable[[Any], None] | None = None
    """Set for a probe: it gets the record, which then counts as no live traffic."""


@dataclass(frozen=True)
class Policy:
    rules: Rules
    apps: dict[str, App]

    @classmethod
    def from_settings(cls, settings: Settings, rules: Rules | None = None) -> "Policy":
        rules = rules or (Rules(settings.rules) if settings.rules else shipped_rules())
        apps = {DEFAULT_APP: AppSettings()} | settings.apps
        # Compiled rules are large, so apps that name one folder share them.
        folders = {own.rules for own in apps.values()} - {None, settings.rules}
        compiled = {folder: Rules(folder) for folder in folders}
        built = (_app(n, own, settings, compiled.get(own.rules, rules)) for n, own in apps.items())
        return cls(rules, {app.name: app for app in built})

    @property
    def rules_in_force(self) -> list[Rules]:
        return list({app.rules.version: app.rules for app in self.apps.values()}.values())


def _app(name: str, own: AppSettings, settings: Settings, rules: Rules) -> App:
    def fitted(profile_name: str) -> Profile:
        if profile_name not in rules.profiles:
            choices = ", ".join(rules.profiles)
            raise SettingsError(f"app {name}: no profile {profile_name!r}; choose from {choices}")
        profile = profile_of(rules, profile_name)
        profile = replace(profile, html_text=own.html_text or settings.html_text)
        if own.categories is not None:
            profile = replace(profile, categories=profile.categories.intersection(own.categories))
        if own.transcription_fields is not None:
            keys = frozenset(map(field_key, own.transcription_fields))
            profile = replace(profile, transcription_fields=keys)
        if own.description_fields is not None:
            keys = frozenset(map(field_key, own.description_fields))
            profile = replace(profile, description_fields=keys)
        return profile

    return App(
        name=name,
        rules=rules,
        mode=own.mode or settings.mode,
        profile=fitted(own.profile or settings.profile),
        rule_role=own.rule_role or settings.rule_role,
        caller_profiles={choice: fitted(choice) for choice in own.caller_profiles},
        caller_terms=own.caller_terms,
        filters_text_only_calls=(own.scope or settings.scope) == "all",
        refuses_unchecked=(own.unchecked or settings.unchecked) == "refuse",
        refuses_doubt=(own.doubt or settings.doubt) == "refuse",
    )


class Reloader:
    """Follows the configuration file and the overlays. A bad change is never applied."""

    def __init__(self, config: Config, settings: Settings) -> None:
        self._config = config
        self._started_with = settings
        self._overlays = settings.overlays
        self._seen = self._fingerprint()
        self._forced = False
        self.policy = Policy.from_settings(settings)

    def request(self) -> None:
        """Reload at the next look, even if no file seems to have changed."""
        self._forced = True

    async def watch(self, on_reload: Callable[[Policy | None], None]) -> None:
        """Runs until cancelled. Calls back with the new policy, or None if it was invalid."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            fingerprint = await asyncio.to_thread(self._fingerprint)
            if fingerprint == self._seen and not self._forced:
                continue
            self._seen, self._forced = fingerprint, False
            policy = await asyncio.to_thread(self._load)
            on_reload(policy)
            self.policy = policy or self.policy

    def _load(self) -> Policy | None:
        try:
            settings = self._config.load()
            self._overlays = settings.overlays
            policy = Policy.from_settings(settings)
        except (SettingsError, RulesError) as error:
            log.error("reload failed; the last good rules stay", extra={"cause": str(error)})
            return None
        except Exception:
            log.exception("reload failed; the last good rules stay")
            return None
        own = {a.name: a.rules.version for a in policy.apps.values() if a.rules is not policy.rules}
        log.info("reloaded", extra={"rules": policy.rules.version, "app_rules": own})
        old = self._started_with
        if stale := [k for k, v in settings if k not in _RELOADABLE and v != getattr(old, k)]:
            log.warning("these settings change only at a restart", extra={"settings": stale})
        return policy

    def _fingerprint(self) -> list[object]:
        paths = [self._config.path] if self._config.path else []
        for overlay in self._overlays:
            paths += [overlay, *sorted(overlay.glob("*.[tT][oO][mM][lL]"))]
        return [_stamp(path) for path in paths]


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    # The inode shows a swapped symbolic link, which is how Kubernetes updates a ConfigMap.
    return path, status.st_ino, status.st_mtime_ns, status.st_size
