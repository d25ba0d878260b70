"""Any text: the filter and the signals never raise, and a stream equals the whole."""

import guard
from guard.result import apply_edits
from guard.ruleset import profile_of, shipped_rules
from guard.signals import score
from tests.fuzz.inputs import SENTENCES, cut

OPTIONS = [
    {},
    {"shape": "prose"},
    {"shape": "json"},
    {"shape": "html"},
    {"shape": "xml"},
    {"shape": "yaml"},
    {"shape": "csv"},
    {"profile": "document"},
    {"profile": "appearance"},
    {"lang": "en", "allow": ["Black", "of Mexican descent"]},
    {"lang": "zh"},
]
MARKUP = [
    *"\"'*_`()[]{}<>|:;,.!?\\/-–—“”…\n\r\u0301\u200d\u00a0İßﬁ",
    *("**", "```json\n", "\n\n", "\n- ", "\n1. ", "\n## ", "![", "](a.png)", "&amp;", "&#x41;"),
    *('{"alt": "', '", "ethnicity": "', '"}', "\\u00e9", "\\ud83d", "\\n", '"ocr_text": '),
    *("<!doctype html>", "<p>", "</p>", '<img alt="', '">', "<figcaption>", "<!--", "<script>"),
    *("\nalt: ", "\n  ", "\n> ", ": |\n  ", " # ", "\t", '","', "a.jpg,", "file,alt\n", "{'a': '"),
    *("<alt>", "</alt>", "<![CDATA[", "]]>", '<p id="d">', '<img aria-describedby="d">', "<svg>"),
    *("Tags: ", " #", "।", "Alt text: ", "P(a=", "data:image/png;base64," + "QUJD" * 20),
]
_VOCABULARY = sorted({f" {word}" for sentence in SENTENCES for word in sentence.split()})
WORDS = [word.encode() for word in _VOCABULARY + MARKUP * 20]
SEEDS = [b"0" + sentence.encode() for sentence in SENTENCES]


def streamed_equals_whole(text, data, **options):
    whole, stream = guard.neutralize(text, **options), guard.NeutralizeStream(**options)
    assert "".join(map(stream.feed, cut(text, data))) + stream.finish() == whole.text, text
    assert stream.result == whole, text
    return whole


def check(data):
    options, text = OPTIONS[sum(data[:1]) % len(OPTIONS)], data[1:].decode(errors="ignore")

    result = streamed_equals_whole(text, data, **options)

    bounds = [bound for edit in result.edits for bound in (edit.start, edit.end)]
    assert bounds == sorted(bounds), text
    assert apply_edits(text, result.edits) == result.text, text
    assert (result.text == text) == (not result.edits), text
    assert any(map(str.isalpha, result.text)) == any(map(str.isalpha, text)), text
    score([text, result.text], shipped_rules(), profile_of(shipped_rules(), "neutral"))
