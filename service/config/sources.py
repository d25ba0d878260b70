"""Gather the settings: flags first, then the environment, then one TOML file."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from guard.files import TomlFile, suggestion
from service.config.errors import SettingsError
from service.config.settings import PROVIDERS, AppSettings, ProbeSettings, Settings

_PREFIX = "ALTGUARD_"
# Kubernetes makes these up for a Service that is named altguard.
_SERVICE_LINK = re.compile(r"ALTGUARD_(\w+_)?(SERVICE_(HOST|PORT\w*)|PORT_\d+_(TCP|UDP)\w*)$")
_FILE_ONLY = ("format", "apps", "dimensions", "probes")
_TABLES: dict[str, type[BaseModel]] = {"apps": AppSettings, "probes": ProbeSettings}
_PATHS = ("rules", "tls_cert", "tls_key", "data_dir", "manifest", "template")
# The providers' own variables, read last. Their base URLs are not read: in a shared
# environment those point at the guard.
_CUSTOMARY = {variable: f"{name}_api_key" for name, variable in PROVIDERS.items() if variable}


@dataclass(frozen=True)
class Config:
    """Where settings come from. Kept, so that they can be read again."""

    file: Path | None = None
    flags: Mapping[str, object] = field(default_factory=dict)
    environ: Mapping[str, str] = field(default_factory=lambda: os.environ)

    @property
    def path(self) -> Path | None:
        named = self.environ.get("ALTGUARD_CONFIG")
        return self.file or (Path(named) if named else None)

    def load(self) -> Settings:
        file = TomlFile.read(self.path, SettingsError) if self.path else None
        customary = {key: self.environ[n] for n, key in _CUSTOMARY.items() if self.environ.get(n)}
        from_environment = self._from_environment()
        flags = {key: value for key, value in self.flags.items() if value is not None}
        values = (
            customary
            | (_with_paths(file.data, file.path.parent) if file else {})
            | from_environment
            | flags
        )
        try:
            settings = Settings.model_validate(values)
            settings = _without_own_rules(settings) if "rules" in flags else settings
            if file:
                _check_apart(file.path, settings.overlays)
            return settings
        except ValidationError as error:
            problem = error.errors()[0]
        keys = [key for key in problem["loc"] if isinstance(key, str) and key != "[key]"]
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            known = _TABLES.get(keys[0], Settings)
            message = "unknown key" + suggestion(keys[-1], known.model_fields)
        if keys and keys[0] in flags:
            raise SettingsError(f"--{keys[0].replace('_', '-')}: {message}")
        if keys and keys[0] in from_environment:
            raise SettingsError(f"{_PREFIX}{keys[0].upper()}: {message}")
        raise file.fault(keys, message) if file and keys else SettingsError(message)

    def _from_environment(self) -> dict[str, str]:
        known = {
            _PREFIX + key.upper(): key for key in Settings.model_fields if key not in _FILE_ONLY
        }
        values = {}
        for name, value in self.environ.items():
            if not name.startswith(_PREFIX) or name == "ALTGUARD_CONFIG":
                continue
            if _SERVICE_LINK.match(name) or (name.endswith("_PORT") and value.startswith("tcp://")):
                continue
            if name not in known:
                raise SettingsError(f"{name}: unknown setting{suggestion(name, known)}")
            if value.strip():
                values[known[name]] = value.strip()
        return values


def _check_apart(file: Path, overlays: list[Path]) -> None:
    is_read_as_rules = file.suffix.lower() == ".toml" and not file.name.startswith(".")
    if is_read_as_rules and file.parent.resolve() in map(Path.resolve, overlays):
        raise SettingsError(
            f"{file}: rules names this file's own folder, so the settings would be read as rules; "
            "give the overlay a folder of its own (in Kubernetes, the ConfigMap altguard-rules)"
        )


def _without_own_rules(settings: Settings) -> Settings:
    """`--rules` comes before an app's own overlay too."""
    apps = {name: own.model_copy(update={"rules": None}) for name, own in settings.apps.items()}
    return settings.model_copy(update={"apps": apps})


def _with_paths(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A file's values, with paths taken from where it stands."""
    values = dict(table)
    for key, value in table.items():
        if key in _PATHS and isinstance(value, str):
            values[key] = folder / Path(value).expanduser()
        elif isinstance(value, dict) and key not in ("dimensions", "headers"):
            values[key] = _with_paths(value, folder)
    return values
