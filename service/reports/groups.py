"""The per-group part of a report."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from guard.signals import SIGNALS
from guard.statistics import FEWEST_SAMPLES
from service.config.groups import EVERYONE, OTHER, Group
from service.ledger.entries import Cell, Tally
from service.ledger.grains import DAY, ceiling, floor
from service.ledger.reading import Reader
from service.reports.figures import Json, Sample, compare, overall
from service.reports.query import Period
from service.telemetry.metrics import STAGES

MEASURES = (*SIGNALS, "length")
_MOST_HELD = 0.1
_LABEL_SOURCES = {"live": "caller", "probe": "probe"}


def group_figures(reader: Reader, period: Period, known: Sequence[Group]) -> Json:
    """Groups are compared within an app and mode, whose prompts and pictures are alike."""
    low, high = floor(period.start, DAY), ceiling(period.end, DAY)
    kept = max(low, reader.kept_since)
    tables: dict[Cell, dict[str, Tally]] = defaultdict(dict)
    for cell, sums in (reader.live_sums(kept, high) | reader.probe_sums(kept, high)).items():
        tables[cell._replace(group="")][cell.group] = sums
    held: dict[Cell, dict[str, int]] = defaultdict(dict)
    for cell, n in reader.held_sizes(kept, high).items():
        tables.setdefault(cell._replace(group=""), {})
        held[cell._replace(group="")][cell.group] = n
    ordered = sorted(tables, key=lambda table: table[1:])
    return {
        "from": _utc(low),
        "to": _utc(high),
        "samples": [
            _sampled(table, tables[table][EVERYONE[1]])
            for table in ordered
            if table.dimension == EVERYONE[0]
        ],
        "comparisons": [
            _comparison(table, tables[table], held[table], known)
            for table in ordered
            if table.dimension != EVERYONE[0]
        ],
    }


def _sampled(table: Cell, sums: Tally) -> Json:
    return {
        "app": table.app,
        "mode": table.mode,
        "source": table.source,
        "n": sums["n"],
        "measures": [
            {"stage": stage, "measure": measure} | _estimate(_sample(sums, stage, measure))
            for stage in STAGES
            for measure in MEASURES
        ],
    }


def _comparison(
    table: Cell, groups: dict[str, Tally], held: dict[str, int], known: Sequence[Group]
) -> Json:
    listed = [group for dimension, group in known if dimension == table.dimension]
    order = sorted(groups, key=lambda name: (name == OTHER, [*listed, name].index(name), name))
    measures = [
        _measure({name: _sample(groups[name], stage, measure) for name in order}, stage, measure)
        for stage in STAGES
        for measure in MEASURES
    ]
    is_partial = _hides_much(groups, held)
    for measure in measures:
        if is_partial and measure["verdict"] == "no_disparity":
            measure["verdict"] = "inconclusive"
    return {
        "app": table.app,
        "mode": table.mode,
        "label_source": _LABEL_SOURCES[table.source],
        "probed_at": _utc(table.start) if table.source == "probe" else None,
        "dimension": table.dimension,
        "verdicts": {
            stage: overall([each["verdict"] for each in measures if each["stage"] == stage])
            for stage in STAGES
        },
        "is_partial": is_partial,
        # Listed whether they had samples or none, since one sample must not show either.
        "suppressed": [name for name in listed if name not in groups and name != OTHER],
        "measures": measures,
    }


def _hides_much(shown: dict[str, Tally], held: dict[str, int]) -> bool:
    """Whether a disparity could lie in what is suppressed."""
    unseen = (n for name, n in held.items() if name not in shown and name != OTHER)
    share = sum(held.values()) / (sum(held.values()) + sum(sums["n"] for sums in shown.values()))
    return share > _MOST_HELD or any(n >= FEWEST_SAMPLES for n in unseen)


def _measure(samples: dict[str, Sample], stage: str, measure: str) -> Json:
    compared = {name: sample for name, sample in samples.items() if name != OTHER}
    verdict, standing_out = compare(compared, len(MEASURES))
    return {
        "stage": stage,
        "measure": measure,
        "verdict": verdict,
        "groups": [
            {"group": name, **_estimate(sample), "stands_out": name in standing_out}
            for name, sample in samples.items()
        ],
    }


def _sample(sums: Tally, stage: str, measure: str) -> Sample:
    squares = sums[f"{stage}_length_squared"] if measure == "length" else None
    return Sample(sums["n"], sums[f"{stage}_{measure}"], squares)


def _estimate(sample: Sample) -> Json:
    count = sample.total if sample.squares is None else None
    return {"n": sample.n, "count": count, "value": sample.mean, "interval": list(sample.interval)}


def _utc(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%FT%TZ")
