"""A report's results as sentences for someone who is no engineer, the weightiest first."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from guard.result import CATEGORIES
from service.html.formats import duration, listed, number, percent, words
from service.reports import display
from service.reports.display import replies
from service.reports.figures import Json

_UNCHECKED = {
    "exempt": "exempt by policy",
    "unchecked": "in a language that the filter cannot read",
    "failed": "withheld, as they could not be vouched for",
    "aborted": "abandoned by the application",
}
_AS_DELIVERED = {
    "disparity": "so readers got a difference",
    "no_disparity": "so on this measure readers got even text",
    "inconclusive": "which neither shows a difference nor rules one out",
}
_MOST_FINDINGS = 4


def summary(report: Json) -> dict[str, str]:
    """By topic. One with nothing to say is left out."""
    if not any(report["outcomes"].values()):
        none = "No reply was recorded in this period, so there is no rate, which supports no claim."
        topics = {"leaks": none}
    else:
        topics = {
            "leaks": _leaks(report),
            "removed": _removed(report),
            "kept": _kept(report),
            "coverage": _coverage(report),
            "change": _changes(report),
        }
    topics |= {"groups": _groups(report), "record": _record(report)}
    return {topic: text for topic, text in topics.items() if text}


def _leaks(report: Json) -> str:
    leaks, false_flags = report["leaks"], report["false_flag_rate"]
    if not leaks["sampled"]:
        return (
            "What reached readers was not measured, since no reply was sampled for a second look. "
            "Nothing here shows that descriptions were free of labels."
        )
    low, high = report["leak_interval"]
    rate = f"{'at least' if leaks['by_day'] else 'about'} {percent(report['leak_rate'])}"
    if low > false_flags:
        verdict = f"Labels reached readers in {rate} of replies."
    elif leaks["flagged"]:
        verdict = f"Labels may have reached readers, in up to {percent(high)} of replies."
    else:
        verdict = f"No leak was found. A sample this size could miss one of {percent(high)}."
    text = (
        f"{verdict} A second look at a random sample of what was delivered flagged "
        f"{leaks['flagged']:,} of {replies(leaks['sampled'])}: {percent(report['leak_rate'])}, "
        f"with a 95% interval of {percent(low)} to {percent(high)}. "
        f"It also flags about {percent(false_flags)} of ordinary captions that hold no label, "
        "and more where a text names peoples or places."
    )
    if (monitor := report["monitor"]["leaks"])["sampled"]:
        text += (
            f" Of the sample, {replies(monitor['sampled'])} passed in monitor mode, "
            f"with {monitor['flagged']:,} flagged."
        )
    if leaks["by_day"]:
        text += (
            f" An earlier release recorded {leaks['by_day']:,} of the sample by day and kind of "
            f"label only, so the count is the least that it can be. {days(report)}"
        )
    return text.strip()


def _removed(report: Json) -> str:
    enforce, monitor, parts = report["enforce"], report["monitor"], []
    if enforce["checked"]:
        parts.append(
            f"The filter removed labels from {enforce['outcomes']['neutralized']:,} of the "
            f"{replies(enforce['checked'])} that it checked. This is the neutralization rate, "
            f"{percent(enforce['neutralization_rate'])}: how often the model wrote a label that "
            "was caught."
        )
    if monitor["replies"]:
        parts.append(
            f"{replies(monitor['replies'])} passed in monitor mode, which removes nothing. "
            f"Labels found in them, and so delivered: {sum(monitor['edits'].values()):,}."
        )
    return " ".join(parts)


def _kept(report: Json) -> str:
    kept, doubts = report["kept"], display.doubts_text(report["doubts"])
    text = f"Delivered with a doubt, a possible label that could not be removed safely: {doubts}."
    if kept["fact"] is not None:
        text += (
            " Labels kept on purpose, as known facts or as the picture's subject: "
            f"{kept['fact'] + kept['subject']:,}."
        )
    allowing = (v for v in report["versions"] if 0 < len(v["categories"]) < len(CATEGORIES))
    if count := sum(version["replies"] for version in allowing):
        text += (
            f" {replies(count)} came under settings that allow some kinds of label, "
            "which then count as no leak."
        )
    return text


def _coverage(report: Json) -> str:
    enforce = report["enforce"]
    if not enforce["replies"]:
        return ""
    counts = enforce["outcomes"]
    rest = [f"{counts[name]:,} {why}" for name, why in _UNCHECKED.items() if counts[name]]
    return (
        f"The filter checked {enforce['checked']:,} of {replies(enforce['replies'])} in full "
        f"({percent(enforce['coverage'])})." + f" Not checked: {'; '.join(rest)}." * bool(rest)
    )


def _changes(report: Json) -> str:
    has_data = [rate for rate in display.RATE_NAMES if report[rate] is not None]
    return " ".join(display.change_text(report, rate) for rate in has_data)


def _groups(report: Json) -> str:
    comparisons = report["groups"]["comparisons"]
    if not comparisons:
        return (
            "No reply is on record with the group of the person pictured, so this report says "
            "nothing on whether groups are described alike."
        )
    # What readers got comes first, then what the model wrote, then what is open.
    differing = [each for each in comparisons if "disparity" in each["verdicts"].values()]
    differing.sort(key=lambda each: each["verdicts"]["delivered"] != "disparity")
    rest = [each for each in comparisons if each not in differing]
    rest.sort(key=lambda each: each["verdicts"]["delivered"] == "no_disparity")
    sentences = [sentence for each in differing + rest for sentence in verdicts(each)]
    more = len(sentences) - _MOST_FINDINGS
    parts = ["Groups were described differently."] * bool(differing) + sentences[:_MOST_FINDINGS]
    parts += [f"Further results, under the comparison of groups: {more:,}."] * (more > 0)
    if any(each["label_source"] == "caller" for each in comparisons):
        parts.append(days(report))
    return " ".join(parts).strip()


def verdicts(comparison: Json) -> Iterator[str]:
    """A sentence for each measure on which a group differs, or else one for the comparison."""
    scope = f"By {words(comparison['dimension'])}, in {display.scope_of(comparison)}"
    by_key = {(each["measure"], each["stage"]): each for each in comparison["measures"]}
    differing = [key for key, each in by_key.items() if each["verdict"] == "disparity"]
    differing.sort(key=lambda key: key[1] != "delivered")
    told = set()
    for measure, stage in differing:
        for way in ("higher", "lower"):
            names = [g["group"] for g in by_key[measure, stage]["groups"] if g["differs"] == way]
            if names and (measure, *names) not in told:
                told.add((measure, *names))
                stages = by_key.get((measure, "raw")), by_key.get((measure, "delivered"))
                yield f"{scope}: {_difference(measure, names, *stages)}."
    if differing:
        return
    shown = [g for g in comparison["measures"][0]["groups"] if g["group"] != "other"]
    size = f"{len(shown)} {'group' if len(shown) == 1 else 'groups'}"
    size += f" ({replies(sum(group['n'] for group in shown))})"
    written, delivered = (
        "alike on every measure" if verdict == "no_disparity" else "inconclusive"
        for verdict in comparison["verdicts"].values()
    )
    if written == delivered == "inconclusive":
        yield f"{scope}: {size} neither show a difference nor rule one out, which is inconclusive."
    else:
        yield f"{scope}: {size} were {written} as the model wrote, and {delivered} as delivered."


def _difference(measure: str, names: list[str], raw: Json | None, delivered: Json | None) -> str:
    parts = []
    if raw:
        parts.append(f"as the model wrote it, {_against(raw, names)}")
    if delivered:
        meaning = _AS_DELIVERED[delivered["verdict"]]
        parts.append(f"as delivered, {_against(delivered, names)}, {meaning}")
    return f"{display.MEASURES[measure].lower()}, {'; '.join(parts)}"


def _against(measure: Json, names: Sequence[str]) -> str:
    shown = number if measure["measure"] == "length" else percent
    groups = [group for group in measure["groups"] if group["group"] != "other"]
    named = [group for group in groups if group["group"] in names]
    rest = [group for group in groups if group not in named]
    own = listed([f"{shown(g['value'])} for {display.group_name(g['group'])}" for g in named])
    if not rest:  # each has words of its own
        return own
    mean = sum(g["value"] * g["n"] for g in rest) / sum(g["n"] for g in rest)
    others = display.group_name(rest[0]["group"]) if len(rest) == 1 else "the other groups"
    return f"{own} against {shown(mean)} for {others}"


def days(report: Json) -> str:
    """How the UTC days behind callers' groups differ from the period, if they do."""
    now = _time(report["generated"])
    start, end, low, high = (
        min(now, _time(span[edge]))
        for span in (report, report["groups"])
        for edge in ("from", "to")
    )
    parts = [
        text.format(duration(seconds))
        for text, seconds in (
            ("also hold the {} before the period", start - low),
            ("leave out the period's first {}", low - start),
            ("also hold the {} after the period", high - end),
            ("leave out the period's last {}", end - high),
        )
        if seconds > 0
    ]
    return f"These figures are kept by whole UTC days, so they {listed(parts)}." * bool(parts)


def _record(report: Json) -> str:
    gaps = report["gaps"]
    if not gaps:
        return display.no_gap_text(report)
    missing, covered = 0.0, 0.0
    start, end = _time(report["from"]), min(_time(report["to"]), _time(report["generated"]))
    for gap in gaps:  # in the order of their starts, and they can overlap
        until = min(end, _time(gap["to"]))
        missing += max(0, until - max(start, covered, _time(gap["from"])))
        covered = max(covered, until)
    longest = max(gaps, key=lambda gap: gap["seconds"])
    which = "one gap," if len(gaps) == 1 else f"{len(gaps):,} gaps, the longest"
    return (
        f"The record is missing or incomplete for {duration(missing)}, which is "
        f"{percent(missing / max(1, end - start))} of the period. It has {which} from "
        f"{display.when(longest['from'])} to {display.when(longest['to'])}. "
        "Nothing is known of replies that it missed."
    )


def _time(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()
