"""A report in words and chart points, for the page, the attestation and the terminal."""

import re
from collections.abc import Iterator
from datetime import datetime

from guard.disparity import ALPHA
from service.html.formats import WHY_KEPT as WHY_KEPT
from service.html.formats import Point, duration, percent, words
from service.ledger.entries import SMALLEST_LOT
from service.reports.figures import ALIKE_LENGTHS, ALIKE_RATES, RATES, Json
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
THRESHOLDS = {"lot": SMALLEST_LOT, "rates": ALIKE_RATES, "lengths": ALIKE_LENGTHS, "alpha": ALPHA}

_GAPS = {
    "deleted": "Deleted under the retention setting",
    "before_records": "Before the first record",
    "no_replica": "No replica on record",
    "unclean_stop": "A replica stopped uncleanly or lost the database; later counts are missing",
    "counts_lost": "Counts were dropped while the database was away",
}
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


def trend(report: Json, mode: str) -> list[Point]:
    step = report["step"]
    return [
        Point(
            when(row["from"]) if step in ("minute", "hour") else row[step],
            row[mode][RATES[mode]],
            row[mode]["interval"],
            row[mode]["checked"],
        )
        for row in report["trend"]
    ]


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
            Point(group_name(g["group"]), g["value"], g["interval"], g["n"], "", g["stands_out"])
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


def disparities(report: Json) -> Iterator[str]:
    for comparison in report["groups"]["comparisons"]:
        for each in comparison["measures"]:
            if each["verdict"] == "disparity":
                what = f"{MEASURES[each['measure']].lower()}, {STAGES[each['stage']]}"
                yield f"{what}, by {words(comparison['dimension'])}, in app {comparison['app']}"
