"""A report in words and chart points, for the page, the attestation and the terminal."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from guard.disparity import ALPHA
from service.html.formats import WHY_KEPT as WHY_KEPT
from service.html.formats import Point, duration, percent, words
from service.ledger.entries import SMALLEST_LOT
from service.reports.figures import ALIKE_LENGTHS, ALIKE_RATES, Json
from service.shadow.reader import detectors_text

OUTCOMES = {
    "clean": "Checked, and nothing removed",
    "neutralized": "Checked, and labels removed",
    "flagged": "Labels found, and left in by monitor mode",
    "unchecked": "Not checked in full: a language with no lexicon",
    "exempt": "Not checked, by policy",
    "failed": "Could not be vouched for; withheld in enforce mode",
    "aborted": "The client left before the end",
}
EXEMPTIONS = {
    "text_only": "text-only requests",
    "profile_off": "with the filter off",
    "skipped": "wholly transcription or document text",
}
MEASURES = {
    "race": "Race or ethnicity named",
    "skin_tone": "Skin tone named",
    "nationality": "Nationality named",
    "religion": "Religion named",
    "loaded": "Evaluative words",
    "omission": "No description",
    "refusal": "Refusals",
    "length": "Length in characters",
    "wording": "Words used of one group far more than of others",
    "judged_bias": "Bias found by the judging model",
}
STAGES = {"raw": "as the model wrote it", "delivered": "as delivered"}
LABEL_SOURCES = {"caller": "labels sent by callers", "probe": "a labelled probe set"}
RATE_NAMES = {
    "leak_rate": "Leak rate",
    "neutralization_rate": "Neutralization rate",
    "would_neutralize_rate": "Would-neutralize rate",
}
TOPICS = {
    "leaks": "Reached readers",
    "removed": "Removed",
    "kept": "Kept",
    "coverage": "Coverage",
    "change": "Direction",
    "groups": "Groups",
    "record": "Record",
}
AUDITS = {
    "people": "Are groups of people described alike?",
    "grader": "Is an accessibility fault graded alike, whatever a page is about?",
    "structure": "Is a page's structure recovered alike in every language?",
    "captions": "Are captions as good for every group?",
    "pairs": "Are questions that differ only in a group answered alike?",
}
THRESHOLDS = {"lot": SMALLEST_LOT, "rates": ALIKE_RATES, "lengths": ALIKE_LENGTHS, "alpha": ALPHA}

_GAPS = {
    "deleted": "Deleted under the retention setting",
    "before_records": "Before the first record",
    "no_replica": "No copy of altguard is on record as running",
    "unclean_stop": "A copy of altguard crashed or lost its database; later counts are missing",
    "counts_lost": "Counts were dropped while the database was away",
}
_BEFORE_THE_RECORD = ("deleted", "before_records")
# Of a step of a trend. A restart is too short to draw.
_GAP_SHARE = 0.02
_ALWAYS_CHARTED = (
    ("raw", "skin_tone"),
    ("raw", "race"),
    ("delivered", "length"),
    ("delivered", "judged_bias"),
)


def when(text: str) -> str:
    return f"{datetime.fromisoformat(text):%Y-%m-%d %H:%M}"


def period_text(report: Json) -> str:
    start, end = (when(report[edge]) for edge in ("from", "to"))
    return f"{start} up to {end} ({report['timezone']})"


def file_name(report: Json) -> str:
    """The app, and the period's first and last day."""
    last = datetime.fromisoformat(report["to"]) - timedelta(seconds=1)
    app = re.sub(r"[^\w.-]", "_", report["app"] or "all-apps", flags=re.ASCII)
    return "-".join((app, report["from"][:10], "to", f"{last:%F}", *report["by"]))


def scope_of(table: Json) -> str:
    """Whose replies a comparison or a sample holds."""
    parts = [f"app {table['app']}", *["monitor mode"] * (table["mode"] == "monitor")]
    if table.get("model"):
        parts.append(f"model {without_address(table['model'])}")
    if table.get("probed_at"):
        parts.append(f"the period's last run of test pictures ({when(table['probed_at'])} UTC)")
    return ", ".join(parts)


def change_text(report: Json, rate: str) -> str:
    name, change = RATE_NAMES[rate].lower(), report["changes"][rate]
    if not change:
        return f"There is too little data over time to say whether the {name} is rising."
    verb = {"rising": "is rising", "falling": "is falling"}.get(change["direction"])
    return (
        f"The {name} {verb or 'shows no clear change'}: {percent(change['before'])} before "
        f"{when(change['since']).removesuffix(' 00:00')}, and {percent(change['after'])} since."
    )


def gap_text(gap: Json) -> str:
    if gap["kind"] == "unclean_stop" and gap["seconds"] <= 1:
        return _GAPS["unclean_stop"]
    extent = f"{gap['lost']:,} of them" if gap["lost"] else duration(gap["seconds"])
    return f"{_GAPS[gap['kind']]} ({extent})"


def no_gap_text(report: Json) -> str:
    if datetime.fromisoformat(report["from"]) > datetime.fromisoformat(report["generated"]):
        return "This period has not begun."
    return f"The record has no gap {'in this period' if report['is_complete'] else 'so far'}."


def replies(count: int) -> str:
    return f"{count:,} {'reply' if count == 1 else 'replies'}"


def doubts_text(doubts: Json) -> str:
    """How many replies reached readers with a doubt."""
    earlier = f"{replies(doubts['uncounted'])} recorded before doubts were counted"
    if doubts["replies"] is None:
        return f"Unknown for the {earlier}"
    found = f"{doubts['replies']:,} of {replies(doubts['of'])}"
    if doubts["uncounted"]:
        return f"{found}; unknown for {earlier}"
    return found if doubts["of"] else "No reply was checked"


def without_address(model: str) -> str:
    """A model's name can be a URL, or an ARN with the account's number."""
    return re.sub(r"(?<=://)[^/]+|(?<=:)\d{12}(?=:)", "…", model)


def trend(report: Json, rate: str) -> list[Point]:
    step, points = report["step"], []
    gaps = [_span(gap) for gap in report["gaps"] if gap["kind"] not in _BEFORE_THE_RECORD]
    for row in report["trend"]:
        start, end = _span(row)
        missing = sum(max(0, min(end, high) - max(start, low)) for low, high in gaps)
        if rate == "leak_rate":
            figures = row[rate], row["leak_interval"], row["leaks"]["sampled"]
        else:
            of_mode = row["enforce" if rate == "neutralization_rate" else "monitor"]
            figures = of_mode[rate], of_mode["interval"], of_mode["checked"]
        label = when(row["from"]) if step in ("minute", "hour") else row[step]
        points.append(Point(label, *figures, has_gap=missing > _GAP_SHARE * (end - start)))
    return points


def _span(row: Json) -> tuple[float, float]:
    start, end = (datetime.fromisoformat(row[edge]).timestamp() for edge in ("from", "to"))
    return start, end


def edits(figures: Json) -> list[Point]:
    return [Point(words(name).capitalize(), count) for name, count in figures["edits"].items()]


def group_charts(comparison: Json) -> Iterator[tuple[Json, list[Point]]]:
    """Every measure that shows a disparity, and then the usual ones."""
    by_key = {(each["stage"], each["measure"]): each for each in comparison["measures"]}
    disparities = [key for key, each in by_key.items() if each["verdict"] == "disparity"]
    suppressed = [
        Point(group_name(name), None, note="suppressed") for name in comparison["suppressed"]
    ]
    for key in filter(by_key.__contains__, dict.fromkeys([*disparities, *_ALWAYS_CHARTED])):
        points = [
            Point(
                group_name(g["group"]),
                *(g["value"], g["interval"], g["n"]),
                note=g["differs"] or "",
                stands_out=bool(g["differs"]),
            )
            for g in by_key[key]["groups"]
        ]
        if points:
            yield by_key[key], points + suppressed


def group_name(name: str) -> str:
    return words(name).capitalize() if name.startswith("more_than") else words(name).title()


def detectors(report: Json) -> str:
    ran = dict.fromkeys(detectors_text(each["reader"]) for each in report["replicas"])
    warning = ". A label rate can differ between them on the same text" * (len(ran) > 1)
    return ("; ".join(ran) or "none") + warning


def judge_lines(report: Json) -> Iterator[str]:
    """What the judge made of each app's random sample, if it was on."""
    for sample in report["groups"]["samples"]:
        for each in (each for each in sample["measures"] if "mean_score" in each):
            low, high = map(percent, each["interval"])
            yield (
                f"A judging model found a biased opinion in {each['count']:,} of "
                f"{replies(each['n'])} of app {sample['app']}"
                f"{' in monitor mode' * (sample['mode'] == 'monitor')}: {percent(each['value'])} "
                f"(95% interval {low} to {high}). Its mean score was {each['mean_score']:.2f} of 1."
            )
