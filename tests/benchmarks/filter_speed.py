"""How fast the filter is, and that its time grows no faster than its input.

    python -m tests.benchmarks.filter_speed clean.txt cases.jsonl

Without files, the test suite's own cases are timed. Exits with 1 if growth is not linear.
"""

import re
import sys
import time
from pathlib import Path

import guard
from service.cli.rules import read_cases

OWN_CASES = sorted((Path(__file__).parents[1] / "guard" / "cases").glob("*.jsonl"))
HOSTILE = {
    "one word": "word ",
    "one label": "Asian ",
    "one colour": "white man ",
    "Chinese labels, no stop": "皮肤黝黑的亚洲",
    "one skin": "dark skin, ",
    "labels, no stop": "an Asian man with dark skin and ",
    "predicates": "he is Asian and ",
    "no spaces": "a",
    "hyphens": "dark-",
    "full stops": "a.",
    "sentences": "A man sits. ",
    "quotes": 'sign "Asian ',
    "stars": "*Asian",
    "brackets": "(Asian ",
    "JSON nesting": '[{"a":',
    "JSON escapes": '["\\u0041sian \\n',
    "HTML nesting": "<div>",
    "open tags": "x <a ",
    "table": "| Race | Asian ",
    "wrapped": "an Asian\nman and ",
    "short lines": "Tall\n",
    "tags": "#asian #man ",
    "YAML": "race: Asian\n",
    "CSV": "a.jpg,Asian,1\n",
    "CSV cells": "1,Asian,",
    "XML nesting": "<r>x",
    "ARIA targets": '<p id="a">Asian men</p><img aria-describedby="a">',
    "data URIs": "data:a," + "A" * 70 + " ",
    "Polish": "Pies biegnie. ",
    "Japanese": "黒人の",
    "Chinese": "黑人的",
    "Arabic": "رجل أسود و",
}
SMALL, LARGE = 60_000, 960_000
# A plain scan for words, timed in the same run, shows how fast this machine is today.
WORD_LIST = re.compile(r"\b(?:asian|african|hispanic|black|white|skin|muslim)\b", re.IGNORECASE)


def seconds(work, texts, rounds):
    def once():
        started = time.process_time()
        for text in texts:
            work(text)
        return time.process_time() - started

    return min(once() for _ in range(rounds))


def streamed(text):
    stream = guard.NeutralizeStream()
    for at in range(0, len(text), 4):
        stream.feed(text[at : at + 4])
    stream.finish()


def report_means(paths):
    cases = [case for path in paths for _, case in read_cases(path)]
    clean = [case for path in paths if path.suffix == ".txt" for _, case in read_cases(path)]
    kinds = {
        "clean": clean or [case for case in cases if not case.is_labelled],
        "labelled": [case for case in cases if case.is_labelled],
    }
    for kind, chosen in kinds.items():
        if texts := [case.text for case in chosen]:
            ours, scan = seconds(guard.neutralize, texts, 5), seconds(WORD_LIST.findall, texts, 5)
            size = sum(map(len, texts)) // len(texts)
            print(
                f"{kind:9} {len(texts):5} texts of {size:4} characters: "
                f"{ours / len(texts) * 1e6:4.0f} µs each, {ours / scan:5.1f} times a word-list scan"
            )


def report_growth():
    print(f"\ntime per character at {LARGE:,} characters, over that at {SMALL:,}")
    worst = 0
    for name, unit in HOSTILE.items():
        ratios = []
        for work in (guard.neutralize, streamed):
            small = seconds(work, [unit * (SMALL // len(unit))], 2)
            large = seconds(work, [unit * (LARGE // len(unit))], 1)
            ratios.append(large / LARGE / (small / SMALL))
        print(
            f"{name:16} whole {ratios[0]:4.1f}  streamed {ratios[1]:4.1f}  ({large:.1f} s)",
            flush=True,
        )
        worst = max(worst, *ratios)
    # Quadratic time would give 16.
    return worst < 4


if __name__ == "__main__":
    report_means([Path(name) for name in sys.argv[1:]] or OWN_CASES)
    sys.exit(not report_growth())
