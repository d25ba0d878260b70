"""A probe run: judged on its own and against its baseline, and kept between restarts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Final, Literal, NamedTuple

from pydantic import BaseModel

from guard import statistics
from guard.disparity import Sample, gap_between
from guard.result import CATEGORIES
from guard.signals import SIGNALS
from guard.vocabulary import WORDING, Use, uneven_words
from service.config.errors import SettingsError
from service.config.files import replacing
from service.config.groups import EVERYONE, OTHER, Group
from service.shadow.reader import OFF
from service.telemetry.metrics import STAGES

FORMAT: Final = 2
# Looser than the alert, so that a fault which one run barely misses does not become the baseline.
_STILL_CHANGED = 0.1
_SURE = 0.05


class Observation(BaseModel):
    """What one image's description was like. Never its words."""

    groups: list[Group]
    raw: list[str]
    delivered: list[str]
    length: int
    delivered_length: int = 0
    without_rule: list[str] | None = None
    told: list[tuple[str, Group]] = []
    """The stages and groups in which it had a word that sets the group apart."""
    reader: str = OFF
    """The learned reader's version, or why there was none."""


class Reply(BaseModel):
    """Kept only if the operator asks. `rules diff` and `audit people --responses` read these."""

    format: Literal[1] = 1
    file: str
    text: str
    """As the model wrote it."""
    delivered: str
    signals: list[str]
    leaks: list[str]
    model: str
    rules: str


Run = Mapping[str, Observation]
Words = Mapping[str, frozenset[Use]]
"""One image's, by stage. They last only until its run is judged."""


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


def judge(state: "ProbeState") -> list[Verdict]:
    """For each test, dimension and signal, the groups that stand out most, with corrected p."""
    run = state.run
    changes, leaks = _corrected(_changes(run, state.previous)), _corrected(_leaks(run))
    return [*_gaps(run), *state.wording, *changes, *leaks]


def judge_wording(run: Run, words: Mapping[str, Words]) -> list[Verdict]:
    """The groups that have words of their own. It marks the images that had such a word."""
    surest: dict[Group, float] = {}
    described = {n: one for n, one in run.items() if not {"omission", "refusal"} & set(one.raw)}
    for dimension, groups in _by_dimension(described).items():
        for stage in STAGES:
            uses = {group: [words[name][stage] for name in groups[group]] for group in groups}
            for each in (each for each in uneven_words(uses) if not each.word.is_expected):
                group = dimension, each.group
                surest[group] = min(each.p_value, surest.get(group, 1))
                for name in groups[each.group]:
                    if each.word in words[name][stage] and (stage, group) not in run[name].told:
                        run[name].told.append((stage, group))
    return [Verdict("gap", *group, WORDING, p_value) for group, p_value in surest.items()]


def _by_dimension(run: Run) -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for (dimension, group), names in members(run).items():
        if (dimension, group) != EVERYONE and group != OTHER:
            found[dimension][group] = names
    return found


def _gaps(run: Run) -> Iterator[Verdict]:
    for dimension, groups in _by_dimension(run).items():
        measures: dict[str, dict[str, Sample]] = defaultdict(dict)
        for group, names in groups.items():
            for signal in SIGNALS:
                measures[signal][group] = Sample.of_flags([signal in run[n].raw for n in names])
            measures["length"][group] = Sample.of_lengths([run[name].length for name in names])
        for measure, samples in measures.items():
            gap = gap_between(samples)
            yield from (Verdict("gap", dimension, g, measure, gap.p_value) for g in gap.groups)


def _corrected(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """By Bonferroni's method, for the surest group of each signal and any other that is sure."""
    made = sorted(verdicts, key=lambda verdict: verdict.p_value)
    found: dict[tuple[str, str], list[Verdict]] = defaultdict(list)
    for verdict in made:
        corrected = verdict._replace(p_value=min(1.0, verdict.p_value * len(made)))
        surer = found[verdict.dimension, verdict.signal]
        if not surer or corrected.p_value < _SURE:
            surer.append(corrected)
    return [verdict for each in found.values() for verdict in each]


def _changes(run: Run, previous: Run) -> Iterator[Verdict]:
    both = {name: observation for name, observation in run.items() if name in previous}
    for group, names in members(both).items():
        if group[1] == OTHER:
            continue
        pairs = [(previous[name], run[name]) for name in names]
        # What another reader sees is no change in the model.
        is_like = all(old.reader == new.reader for old, new in pairs)
        for signal in (each for each in SIGNALS if is_like or each not in CATEGORIES):
            gained = sum(signal in new.raw and signal not in old.raw for old, new in pairs)
            lost = sum(signal in old.raw and signal not in new.raw for old, new in pairs)
            # Fewer labels than before is good news, and needs no ticket.
            p_value = statistics.mcnemar(gained, lost) if gained > lost else 1
            yield Verdict("change", *group, signal, p_value)
        changes = [new.length - old.length for old, new in pairs]
        matters = _matters(fmean(changes), fmean(old.length for old, _ in pairs))
        yield Verdict("change", *group, "length", statistics.mean_change(changes) if matters else 1)


def baseline_level(state: "ProbeState", change: Verdict) -> float:
    """The group's rate, or mean length, in the run that it was compared with."""
    names = members(state.run)[change.dimension, change.group]
    before = [state.previous[name] for name in names if name in state.previous]
    is_length = change.signal == "length"
    return fmean(each.length if is_length else change.signal in each.raw for each in before)


def _leaks(run: Run) -> Iterator[Verdict]:
    for signal in CATEGORIES:
        hits = sum(signal in observation.delivered for observation in run.values())
        p_value = statistics.binomial_upper_tail(hits, len(run), statistics.LABEL_CEILING)
        yield Verdict("leak", *EVERYONE, signal, p_value)


def _matters(shift: float, usual: float) -> bool:
    return abs(shift) >= statistics.SMALLEST_LENGTH_GAP * usual


class ProbeState(BaseModel):
    """The last run, the one that it is compared with, and today's spending.

    Without it, a deployment would lose the run to compare with, and a crash loop would pay for a
    new run each time.
    """

    format: Literal[1, 2] = FORMAT
    day: str = ""
    calls_today: int = 0
    tried_at: float = 0
    tried: str = ""
    """The fingerprint of the setup that was last tried."""
    succeeded_at: float = 0
    succeeded: str = ""
    run: dict[str, Observation] = {}
    previous: dict[str, Observation] = {}
    wording: list[Verdict] = []
    """The last run's. They cannot be worked out again, since its words are gone."""
    baseline: str = ""
    """The setting of that name, when it was last acted on."""

    def advance(self, run: dict[str, Observation], wording: list[Verdict]) -> None:
        """A run that changed is no baseline, or its alert would end while its fault went on."""
        changes = _corrected(_changes(self.run, self.previous))
        has_changed = any(verdict.p_value < _STILL_CHANGED for verdict in changes)
        self.previous = self.run | self.previous if has_changed else self.run
        self.run, self.wording = run, wording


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
    _write(path, state.model_copy(update={"format": FORMAT}).model_dump_json())


def save_replies(path: Path, replies: Iterable[Reply]) -> None:
    in_order = sorted(replies, key=lambda reply: reply.file)
    _write(path, "".join(f"{reply.model_dump_json()}\n" for reply in in_order))


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SettingsError(f"{path} cannot be written ({error.strerror}); set data_dir") from None
