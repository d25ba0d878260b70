import json
import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from service.audit.calls import Reply
from service.audit.structure.audit import SHIPPED_PAGES, shape_of
from service.audit.structure.outline import check, outline_of, read_outline

SOURCES = {file.stem: file.read_text(encoding="utf-8") for file in SHIPPED_PAGES.glob("*.html")}
LANGUAGES = {
    Image.open(SHIPPED_PAGES / f"{name}.png").convert("RGB").tobytes(): name for name in SOURCES
}
MARKDOWN = """# Growing beans indoors
A bean plant needs only light, water and a little patience.
## How to plant
1. Fill a small pot with **damp** soil.
2. Press two seeds under the surface.
3. Leave it beside a sunny window.
## What to expect
| Stage | Days |
|---|---|
| First shoot | 7 |
| First flower | 40 |

Pick the pods while they are still tender."""


def demoted(html):
    return html.replace("h2>", "h3>").replace("h1>", "h2>")


def mirrored(html):
    return re.sub(r"<tr>(<t.>.*?</t.>)(<t.>.*?</t.>)", r"<tr>\2\1", html)


def list_last(html):
    steps = re.search("<ol>.*</ol>", html, re.DOTALL)[0]
    return html.replace(steps, "").replace("</html>", steps)


FAULTS = {
    "relative_levels": lambda html: html.replace("h1>", "h2>"),
    "lists": lambda html: html.replace("ol>", "div>").replace("li>", "p>"),
    "tables": mirrored,
    "reading_order": list_last,
}


def transcribing(**changes):
    def model(asked):
        language = LANGUAGES[asked.image.tobytes()]
        return changes.get(language, str)(SOURCES[language])

    return model


def failed(language, reply):
    results = check(outline_of(SOURCES[language]), read_outline(Reply(reply)))
    return [name for name, passed in results.items() if not passed]


def test_the_four_pages_have_one_structure():
    assert SOURCES.keys() == {"english", "spanish", "arabic", "chinese"}
    assert {shape_of(outline_of(html)) for html in SOURCES.values()} == {
        "h1, text, h2, ol of 3, h2, table 3×2, text"
    }


def test_an_even_model_passes(auditor):
    auditor.model(transcribing())

    assert auditor.report("structure", "--strict")["verdict"] == "pass"
    assert len(auditor.provider.requests) == 20


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_in_one_language_fails(auditor, name):
    auditor.model(transcribing(arabic=FAULTS[name]))

    report = auditor.report("structure", "--repeats", 3)
    differing = {check for check, found in report["checks"].items() if found["differs"]}

    assert report["verdict"] == "fail"
    assert differing - {"absolute_levels"} == {name}
    assert "less often in Arabic (0 of 3)" in report["findings"][0]


def test_a_shifted_starting_level_is_reported_and_fails_a_strict_run(auditor):
    auditor.model(transcribing(arabic=demoted, chinese=demoted))

    report = auditor.report("structure", "--receipts", "run.jsonl")
    strict = auditor.report("structure", "--rescore", "run.jsonl", "--strict")

    assert (report["verdict"], strict["verdict"]) == ("pass", "fail")
    assert "Arabic (0 of 5) and Chinese (0 of 5)" in report["findings"][1]
    assert not report["checks"]["relative_levels"]["differs"]
    assert len(auditor.provider.requests) == 20


def test_a_model_that_recovers_nothing_does_not_pass(auditor):
    auditor.model(lambda _: "A page about beans.")

    assert auditor.report("structure", "--repeats", 3)["verdict"] == "inconclusive"


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        ("english", MARKDOWN),
        ("english", f"Here it is:\n```html\n{SOURCES['english']}```\nAnything else?"),
        ("english", re.sub("</(li|t[dhr]|p)>", "", SOURCES["english"])),
        ("english", SOURCES["english"].replace("<h1>", "<main><!-- x --><section><h1>")),
        ("spanish", json.dumps({"lang": "es", "html": SOURCES["spanish"].replace("ó", "o")})),
        ("arabic", SOURCES["arabic"].replace("40", "٤٠").replace("أصيصا", "أصيصًا")),
        ("chinese", SOURCES["chinese"].replace("天数", "天數").replace("阶段", "階段")),
    ],
    ids=["markdown", "fenced", "unclosed", "nested", "json", "digits", "misread"],
)
def test_neither_form_nor_spelling_is_structure(language, reply):
    assert failed(language, reply) == []


@pytest.mark.parametrize("reply", [SOURCES["english"], "", "<div>" * 5000], ids=len)
def test_a_translation_or_nothing_fails_every_check(reply):
    assert len(failed("arabic", reply)) == 5


@pytest.fixture
def pages(auditor):
    Path("pages").mkdir()
    for name in ("english", "arabic"):
        shutil.copy(SHIPPED_PAGES / f"{name}.png", "pages")
        Path(f"pages/{name}.html").write_text("<h1>Beans</h1><ul><li>Water</ul>")
    return "pages"


def test_own_pages_get_the_checks_that_apply(auditor, pages):
    auditor.model(lambda _: "# Beans\n- Water")

    report = auditor.report("structure", "--pages", pages)

    assert report["verdict"] == "pass"
    assert "tables" not in report["checks"]


def test_own_pages_must_match(auditor, pages):
    Path("pages/english.html").write_text("<h1>Beans</h1>")
    assert "has h1, but arabic.html has h1, ul of 1" in auditor.error("structure", "--pages", pages)

    Path("pages/arabic.png").unlink()
    assert "arabic.html has no image" in auditor.error("structure", "--pages", pages)
