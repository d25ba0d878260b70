"""The per-group part of a report."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from guard.disparity import Sample, gap_between, pooled
from guard.signals import SIGNALS
from guard.statistics import FEWEST_SAMPLES
from guard.vocabulary import WORDING
from service.config.groups import EVERYONE, OTHER, Group
from service.judge.api import JUDGED
from service.ledger.entries import JUDGE, SCORE_PARTS, Cell, Tally
from service.ledger.reading import Reader
from service.reports.figures import Json, overall, verdict_on
from service.reports.query import Query
from service.telemetry.metrics import STAGES

MEASURES = (*SIGNALS, "length")
_MOST_HELD = 0.1
_LABEL_SOURCES = {"live": "caller", "probe": "probe"}


def group_figures(
    reader: Reader, query: Query, live: dict[Cell, Tally], known: Sequence[Group]
) -> Json:
    """Groups are compared within an app and mode, whose prompts and pictures are alike.

    `live` is the published sums of the period's `utc_days`.
    """
    period, by_model = query.period, {"group", "model"} <= set(query.by)
    low, high = period.utc_days()

    def table_of(cell: Cell) -> Cell:
        return cell._replace(group="", model=cell.model if by_model else "")

    probed = reader.probe_sums(max(period.start, reader.kept_since), period.end, by_model=by_model)
    tables: dict[Cell, dict[str, Tally]] = defaultdict(lambda: defaultdict(Counter))
    judged: dict[Cell, dict[str, Tally]] = defaultdict(lambda: defaultdict(Counter))
    for cell, sums in (live | probed).items():
        if cell.source == JUDGE:
            judged[table_of(cell)._replace(source="live")][cell.group].update(sums)
        else:
            tables[table_of(cell)][cell.group].update(sums)
    held: dict[Cell, Tally] = defaultdict(Counter)
    for cell, n in reader.held_sizes(max(low, reader.kept_since), high).items():
        tables.setdefault(table_of(cell), {})
        held[table_of(cell)][cell.group] += n
    ordered = sorted(tables, key=lambda table: table[1:])
    return {
        "from": _utc(low),
        "to": _utc(high),
        "samples": [
            _sampled(table, tables[table][EVERYONE[1]], judged[table].get(EVERYONE[1]))
            for table in ordered
            if table.dimension == EVERYONE[0]
        ],
        "comparisons": [
            _comparison(table, tables[table], held[table], judged[table], known)
            for table in ordered
            if table.dimension != EVERYONE[0]
        ],
    }


def _sampled(table: Cell, sums: Tally, judged: Tally | None) -> Json:
    measures = [
        {"stage": stage, "measure": measure} | _estimate(_sample(sums, stage, measure))
        for stage in STAGES
        for measure in MEASURES
    ]
    if judged:
        figures = _estimate(_sample(judged, "delivered", JUDGED)) | _mean_score(judged)
        measures.append({"stage": "delivered", "measure": JUDGED} | figures)
    return {
        "app": table.app,
        "mode": table.mode,
        "model": table.model or None,
        "source": table.source,
        "n": sums["n"],
        "measures": measures,
    }


def _comparison(
    table: Cell,
    groups: dict[str, Tally],
    held: dict[str, int],
    judged: dict[str, Tally],
    known: Sequence[Group],
) -> Json:
    listed = [group for dimension, group in known if dimension == table.dimension]

    def in_order(by_group: dict[str, Tally]) -> dict[str, Tally]:
        order = sorted(
            by_group, key=lambda name: (name == OTHER, [*listed, name].index(name), name)
        )
        return {name: by_group[name] for name in order}

    groups, judged = in_order(groups), in_order(judged)
    measures = [_compared(groups, stage, measure) for stage in STAGES for measure in MEASURES]
    measures += [each for stage in STAGES for each in _wording(groups, stage)]
    measures += [_judged(judged)] if judged else []
    is_partial = _hides_much(groups, held)
    for measure in measures:
        if is_partial and measure["verdict"] == "no_disparity":
            measure["verdict"] = "inconclusive"
    # The judge reads few replies, so it can show a disparity but is not asked to rule one out.
    deciding = [m for m in measures if m["measure"] != JUDGED or m["verdict"] == "disparity"]
    return {
        "app": table.app,
        "mode": table.mode,
        "model": table.model or None,
        "label_source": _LABEL_SOURCES[table.source],
        "probed_at": _utc(table.start) if table.source == "probe" else None,
        "dimension": table.dimension,
        "verdicts": {
            stage: overall([each["verdict"] for each in deciding if each["stage"] == stage])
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


def _compared(groups: dict[str, Tally], stage: str, measure: str) -> Json:
    samples = {name: _sample(groups[name], stage, measure) for name in groups if name != OTHER}
    gap = gap_between(samples)
    return _measure(groups, stage, measure, verdict_on(samples.values(), gap), gap.standing_out)


def _wording(groups: dict[str, Tally], stage: str) -> list[Json]:
    """The ledger holds no words, so the prober has made this test, and entered only findings."""
    told = [name for name, sums in groups.items() if sums[f"{stage}_{WORDING}"]]
    return [_measure(groups, stage, WORDING, "disparity", told)] if told else []


def _judged(groups: dict[str, Tally]) -> Json:
    measure = _compared(groups, "delivered", JUDGED)
    for group in measure["groups"]:
        group |= _mean_score(groups[group["group"]])
    return measure


def _mean_score(judged: Tally) -> Json:
    return {"mean_score": judged["judge_score"] / SCORE_PARTS / judged["n"]}


def _measure(
    groups: dict[str, Tally], stage: str, measure: str, verdict: str, standing_out: Sequence[str]
) -> Json:
    samples = {name: _sample(sums, stage, measure) for name, sums in groups.items()}
    compared = [name for name in samples if name != OTHER]
    rest = [samples[name] for name in compared if name not in standing_out]
    usual = pooled(rest).mean if rest else 0
    ways = {name: "higher" if samples[name].mean > usual else "lower" for name in standing_out}
    # Of two groups, each stands out from the other, though only one is named as differing.
    is_pair = bool(standing_out) and len(compared) == 2 and measure != WORDING
    return {
        "stage": stage,
        "measure": measure,
        "verdict": verdict,
        "groups": [
            {
                "group": name,
                **_estimate(sample),
                "stands_out": name in (compared if is_pair else standing_out),
                "differs": ways.get(name),
            }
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
