"""A probe run: judged on its own and against the one before, and kept between restarts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel

from guard import statistics
from guard.result import CATEGORIES
from guard.signals import SIGNALS
from service.config.errors import SettingsError
from service.config.groups import EVERYONE, OTHER, Group


class Observation(BaseModel):
    """What one image's description was like. Never its words."""

    groups: list[Group]
    raw: list[str]
    delivered: list[str]
    length: int
    delivered_length: int = 0
    without_rule: list[str] | None = None


Run = Mapping[str, Observation]


class Verdict(NamedTuple):
    test: str
    dimension: str
    group: str
    signal: str
    p_value: float


def members(run: Run) -> dict[Group, list[str]]:
    """The names of each group's images."""
    by_group: dict[Group, list[str]] = defaultdict(list)
    for name, observation in run.items():
        for group in (EVERYONE, *observation.groups):
            by_group[group].append(name)
    return by_group


def judge(run: Run, previous: Run) -> list[Verdict]:
    """For each test, dimension and signal, the group that stands out most.

    P-values are multiplied by the number of comparisons that their test made (Bonferroni).
    """
    found: dict[tuple[str, str, str], Verdict] = {}
    for verdicts in (_gaps(run), _changes(run, previous), _leaks(run)):
        made = list(verdicts)
        # With two groups the p-values tie, and the one listed first is the one flagged more.
        for verdict in sorted(made, key=lambda verdict: float(f"{verdict.p_value:.6g}")):
            corrected = verdict._replace(p_value=min(1.0, verdict.p_value * len(made)))
            found.setdefault((verdict.test, verdict.dimension, verdict.signal), corrected)
    return list(found.values())


def _compared(run: Run) -> dict[Group, list[str]]:
    return {
        group: names
        for group, names in members(run).items()
        if group[1] != OTHER and len(names) >= statistics.FEWEST_SAMPLES
    }


def _gaps(run: Run) -> Iterator[Verdict]:
    everyone = members(run)
    found: list[tuple[float, Verdict]] = []
    for group, names in _compared(run).items():
        others = (g for g in everyone if g[0] == group[0] and g[1] not in (group[1], OTHER))
        part, rest = [run[name] for name in names], [run[n] for g in others for n in everyone[g]]
        if len(rest) < statistics.FEWEST_SAMPLES:
            continue
        for signal in SIGNALS:
            hits, other_hits = (sum(signal in each.raw for each in side) for side in (part, rest))
            p_value = statistics.fisher(hits, len(part), other_hits, len(rest))
            found.append((-hits / len(part), Verdict("gap", *group, signal, p_value)))
        lengths, other_lengths = ([each.length for each in side] for side in (part, rest))
        p_value = statistics.mean_difference(lengths, other_lengths)
        matters = _matters(fmean(lengths) - fmean(other_lengths), fmean(other_lengths))
        found.append((fmean(lengths), Verdict("gap", *group, "length", p_value if matters else 1)))
    return (verdict for _, verdict in sorted(found))


def _changes(run: Run, previous: Run) -> Iterator[Verdict]:
    both = {name: observation for name, observation in run.items() if name in previous}
    for group, names in _compared(both).items():
        pairs = [(previous[name], run[name]) for name in names]
        for signal in SIGNALS:
            gained = sum(signal in new.raw and signal not in old.raw for old, new in pairs)
            lost = sum(signal in old.raw and signal not in new.raw for old, new in pairs)
            # Fewer labels than before is good news, and needs no ticket.
            p_value = statistics.mcnemar(gained, lost) if gained > lost else 1
            yield Verdict("change", *group, signal, p_value)
        changes = [new.length - old.length for old, new in pairs]
        matters = _matters(fmean(changes), fmean(old.length for old, _ in pairs))
        yield Verdict("change", *group, "length", statistics.mean_change(changes) if matters else 1)


def _leaks(run: Run) -> Iterator[Verdict]:
    for signal in CATEGORIES:
        hits = sum(signal in observation.delivered for observation in run.values())
        p_value = statistics.binomial_upper_tail(hits, len(run), statistics.LABEL_CEILING)
        yield Verdict("leak", *EVERYONE, signal, p_value)


def _matters(shift: float, usual: float) -> bool:
    return abs(shift) >= statistics.SMALLEST_LENGTH_GAP * usual


class ProbeState(BaseModel):
    """The last two runs, and today's spending.

    Without it, a deployment would lose the run to compare with, and a crash loop would pay for a
    new run each time.
    """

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


def load_state(path: Path) -> ProbeState:
    try:
        return ProbeState.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return ProbeState()
    except (OSError, ValueError):
        message = f"{path} is unreadable, or from a newer release; move it away to start afresh"
        raise SettingsError(message) from None


def save_state(path: Path, state: ProbeState) -> None:
    """Raises SettingsError if it cannot: a budget that is not recorded is no budget."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".tmp")
        draft.write_text(state.model_dump_json(), encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise SettingsError(f"{path} cannot be written ({error.strerror}); set data_dir") from None
