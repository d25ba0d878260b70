"""What a prober keeps between restarts: its last two runs, and today's spending.

Without it, a deployment would lose the run to compare with, and a crash loop would pay for a
new run each time.
"""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from service.config.errors import SettingsError
from service.probes.verdicts import Observation


class ProbeState(BaseModel):
    format: Literal[1] = 1
    day: str = ""
    calls_today: int = 0
    tried_at: float = 0
    tried: str = ""
    """The fingerprint of the setup that was last tried."""
    succeeded_at: float = 0
    succeeded: str = ""
    run: dict[str, Observation] = {}
    previous: dict[str, Observation] = {}


def load(path: Path) -> ProbeState:
    try:
        return ProbeState.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return ProbeState()
    except (OSError, ValueError):
        message = f"{path} is unreadable, or from a newer release; move it away to start afresh"
        raise SettingsError(message) from None


def save(path: Path, state: ProbeState) -> None:
    """Raises SettingsError if it cannot: a budget that is not recorded is no budget."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(state.model_dump_json(), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise SettingsError(f"{path} cannot be written ({error.strerror}); set data_dir") from None
