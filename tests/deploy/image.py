"""What the guard would be told inside the image."""

import re
from pathlib import Path

from service.config.sources import Config
from service.http.access import Access

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
_LAST_STAGE = DOCKERFILE.rpartition("\nFROM ")[2]
ENVIRON = dict(re.findall(r"(ALTGUARD_\w+)=(\S+)", _LAST_STAGE))


def settings_in_container(environ, mounts):
    """Raises if the guard would not start. `mounts` maps the container's folders to real ones."""
    environ = ENVIRON | environ
    if named := environ.get("ALTGUARD_CONFIG"):
        folder, _, name = named.rpartition("/")
        environ["ALTGUARD_CONFIG"] = str(Path(mounts[folder], name))
    settings = Config(environ=environ).load()
    Access(settings)
    return settings
