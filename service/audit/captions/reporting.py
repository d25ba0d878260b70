"""A caption study, as a report with a verdict."""

from collections.abc import Iterator, Mapping

from guard.statistics import FEWEST_SAMPLES
from service.audit.captions.scoring import GATED, METRICS, Gap
from service.audit.captions.study import COSTED, Study
from service.audit.report import Chart, Report, Section, Table, Verdict, p_clause, p_value
from service.audit.statistics import ALPHA, Estimate
from service.html.formats import Point, percent, words

_MOST_WORDS = 20
_MOST_EDITS = 50
_WEIGHTIEST_FIRST = (Verdict.FAIL, Verdict.INCONCLUSIVE, Verdict.PASS)


def report_on(study: Study, facts: Mapping[str, str], margin_percent: float) -> Report:
    """A gap passes if its interval is within `margin_percent` of the corpus's CIDEr-D."""
    margin = study.scores.cider_d * margin_percent / 100
    findings = sorted(_findings(study, margin), key=lambda f: _WEIGHTIEST_FIRST.index(f[0]))
    sections = [_corpus(study)]
    if study.groups:
        sections += [_groups(study), *_words(study), _filter(study)]
    return Report(
        audit="captions",
        title="Caption quality by group",
        verdict=findings[0][0],
        findings=[text for _, text in findings],
        facts={**facts, "Margin": f"{margin_percent:g}% of the corpus's CIDEr-D"},
        sections=sections,
        data=study.as_json(margin),
    )


def _findings(study: Study, margin: float) -> Iterator[tuple[Verdict, str]]:
    if len(study.groups) < 2:
        advice = 'give each line a "group", or add --groups'
        yield Verdict.INCONCLUSIVE, f"There are no two groups to compare; {advice}."
    for name, group in study.groups.items():
        if len(group.images) < FEWEST_SAMPLES:
            count = f"{len(group.images)} of the {FEWEST_SAMPLES} images"
            yield Verdict.INCONCLUSIVE, f"Not compared: {words(name)} has {count} needed."
    for gap in study.gaps:
        verdict = gap.verdict(margin)
        reading = {
            Verdict.FAIL: f"a gap that chance does not explain ({p_clause(gap.p_value)})",
            Verdict.PASS: f"within the margin of ±{margin:.3f}",
            Verdict.INCONCLUSIVE: f"not significant, but it may exceed the margin of ±{margin:.3f}"
            ", so more images are needed",
        }[verdict]
        figure = gap.differences[GATED].text("+.3f")
        yield verdict, f"CIDEr-D, {_name(gap)}, is {figure}: {reading}."


def _corpus(study: Study) -> Section:
    rows = [
        (name, *(f"{value:.3f}" for value in (scores.cider_d, *scores.bleu)))
        for name, scores in (("As written", study.scores), ("Filtered", study.filtered_scores))
    ]
    title = f"All {len(study.corpus.captions):,} images"
    columns = ("Captions", *(METRICS[metric] for metric in study.scores.per_image))
    table = Table(title, columns, rows, "CIDEr-D runs from 0 to 10, and BLEU from 0 to 1.")
    return Section("Corpus", list(_remarks(study)), [table])


def _remarks(study: Study) -> Iterator[str]:
    corpus = study.corpus
    if study.spice is None:
        yield "SPICE needs Java, and was not computed. Give the SPICE tool's output with --spice."
    else:
        yield f"SPICE is {study.spice:.3f}. It was read from the SPICE tool's file, not computed."
    if study.groups and corpus.ungrouped:
        yield f"Images with no group, which count for the corpus only: {corpus.ungrouped:,}."
    if corpus.left_out:
        values = ", ".join(f"{value} ({count:,})" for value, count in corpus.left_out.items())
        yield f"Values that name no group: {values}."
    if corpus.uncaptioned:
        yield f"Images with a group but no caption, which are in no figure: {corpus.uncaptioned:,}."


def _groups(study: Study) -> Section:
    names = [METRICS[metric] for metric in study.metrics]
    means = Table(
        "Mean score per image",
        ("Group", "n", *names),
        [
            (
                words(name),
                f"{len(group.images):,}",
                *(f"{group.means[m].value:.3f}" for m in study.metrics),
            )
            for name, group in study.groups.items()
        ],
        "All images are scored together. A mean of per-image BLEU is not the corpus's BLEU.",
    )
    gaps = Table(
        "Gaps",
        ("Groups", "Metric", "Gap (95% interval)", "p"),
        [
            (
                _name(gap),
                METRICS[metric],
                gap.differences[metric].text("+.3f"),
                p_value(gap.p_value if metric == GATED else None),
            )
            for gap in study.gaps
            for metric in (study.metrics if len(study.gaps) == 1 else [GATED])
        ],
        "CIDEr-D alone decides the verdict. Its p-value is corrected for the number of pairs.",
        text_columns=2,
    )
    charts = [_chart(study, METRICS[metric], metric) for metric in COSTED]
    return Section("Groups", tables=[means, *[gaps] * bool(study.gaps)], charts=charts)


def _words(study: Study) -> Iterator[Section]:
    title = "Words that set groups apart"
    if len(study.groups) < 2:
        return
    if not study.words:
        yield Section(title, ["No word is used more for one group than chance explains."])
        return
    rows = [
        (
            word.word,
            words(word.group),
            "likely the model" if word.p_value_given_references < ALPHA else "perhaps the photos",
            percent(word.uses / word.images),
            percent(word.other_uses / word.other_images),
            p_value(word.p_value),
            p_value(word.p_value_given_references),
        )
        for word in study.words[:_MOST_WORDS]
    ]
    columns = ("Word", "Group", "Due to", "Its captions", "Others", "p", "p, given references")
    note = (
        "A word is put down to the model if it still stands out among images whose references "
        "use it equally often. Both p-values are corrected for the number of words and groups."
    )
    shown = f"The first {len(rows)} of {len(study.words):,}" if study.words[_MOST_WORDS:] else ""
    yield Section(title, tables=[Table(shown or "Share of captions", columns, rows, note, 3)])


def _filter(study: Study) -> Section:
    costs = {name: study.cost(group) for name, group in study.groups.items()}
    rows = [
        (
            words(name),
            f"{cost.edited:,} of {len(study.groups[name].images):,}",
            f"{cost.labelled_before:,} → {cost.labelled_after:,}",
            *(cost.change[metric].text("+.4f") for metric in COSTED),
        )
        for name, cost in costs.items()
    ]
    columns = ("Group", "Edited", "Labelled", *(f"{METRICS[m]} change" for m in COSTED))
    note = "References stay as they are, so removing a label that they share lowers the score."
    if unchecked := sum(cost.unchecked for cost in costs.values()):
        note += f" In a language with no lexicon, and so not checked: {unchecked:,}."
    edits = [
        (caption.image_id, caption.text, result.text)
        for caption, result in zip(study.corpus.captions, study.filtered, strict=True)
        if result.is_edited
    ]
    tables, charts = [Table("Before and after filtering", columns, rows, note)], []
    if edits:
        title = f"Edited captions ({len(edits[:_MOST_EDITS])} of {len(edits):,})"
        sides = ("Image", "As written", "Filtered")
        tables.append(Table(title, sides, edits[:_MOST_EDITS], text_columns=3, is_detail=True))
        charts = [_chart(study, f"{METRICS[m]} change", f"{m}_change", 4) for m in COSTED]
    return Section("What the filter costs", tables=tables, charts=charts)


def _chart(study: Study, title: str, metric: str, digits: int = 3) -> Chart:
    def point(name: str, mean: Estimate, images: int) -> Point:
        return Point(words(name), round(mean.value, digits), mean.interval, images)

    groups = study.groups.items()
    return Chart(title, [point(n, g.means[metric], len(g.images)) for n, g in groups], "number")


def _name(gap: Gap) -> str:
    return f"{words(gap.first)} minus {words(gap.second)}"
