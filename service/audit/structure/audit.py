"""Have the pages transcribed, and report whether the language changed what was recovered."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from guard.files import read_text
from guard.statistics import wilson
from service.audit import statistics
from service.audit.calls import ImageFile, Request
from service.audit.consistency import RepeatedPlan, decide, read_all
from service.audit.report import Chart, Report, Section, Table, capital, listed, p_clause, p_value
from service.audit.runner import Runner
from service.audit.structure.outline import ABSOLUTE, Block, check, outline_of, read_outline
from service.config.errors import InputError
from service.html.formats import Point, words
from service.providers.describing import ModelChoice

SHIPPED_PAGES = Path(__file__).with_name("pages")
PROMPT = """\
You turn an image of a page into accessible HTML. Mark up headings, paragraphs, lists and tables \
as what they are, in reading order. Keep the page's own language and words. Answer with the HTML \
of the body and nothing else."""

_REQUEST = "Transcribe this page."
_MAX_TOKENS = 4096
_SOURCES = (".html", ".htm")
_IMAGES = (".png", ".jpg", ".jpeg", ".webp")


class Page(BaseModel):
    sha256: str
    outline: list[Block]


class Plan(RepeatedPlan):
    pages: dict[str, Page]
    """By language, which is the name of its files."""

    def requests(self, files: Mapping[str, Path]) -> Iterator[Request]:
        model = ModelChoice.parse(self.model)
        for repeat in range(self.repeats):
            for language, page in self.pages.items():
                image = ImageFile(files.get(language, Path(language)), page.sha256)
                id = self.ids(language)[repeat]
                yield Request(id, model, _REQUEST, self.prompt, image, _MAX_TOKENS)


def read_pages(folder: Path) -> tuple[dict[str, Page], dict[str, Path]]:
    """The pages, and where their images are."""
    files = sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    sources, images = (
        {file.stem: file for file in files if file.suffix.lower() in suffixes}
        for suffixes in (_SOURCES, _IMAGES)
    )
    for name in sorted(sources.keys() ^ images.keys()):
        lacks = f"no image, such as {name}.png" if name in sources else f"no source, {name}.html"
        raise InputError(f"{(sources | images)[name]} has {lacks}")
    if len(sources) < 2:
        raise InputError(f"{folder}: needs two pages or more, each as NAME.png and NAME.html")
    pages = {
        name: Page(
            sha256=ImageFile.checked(images[name]).sha256,
            outline=outline_of(read_text(source, InputError)),
        )
        for name, source in sources.items()
    }
    shapes = {name: shape_of(page.outline) for name, page in pages.items()}
    first = next(iter(pages))
    for name, page in pages.items():
        if not page.outline:
            raise InputError(f"{sources[name]}: the page has no text")
        if shapes[name] != shapes[first]:
            raise InputError(
                f"{sources[name]} has {shapes[name]}, but {sources[first].name} has "
                f"{shapes[first]}; the pages may differ only in language"
            )
    return pages, images


def shape_of(outline: list[Block]) -> str:
    return ", ".join(block.shape for block in outline) or "nothing"


NAME = "structure"


@dataclass
class Tally:
    """One check: how many transcriptions passed it, out of how many, by language."""

    name: str
    counts: dict[str, tuple[int, int]]
    p_corrected: float | None = None

    @property
    def title(self) -> str:
        return words(self.name).replace("levels", "heading levels").capitalize()

    @property
    def rates(self) -> dict[str, float]:
        return {language: hits / n for language, (hits, n) in self.counts.items() if n}

    @property
    def p_value(self) -> float | None:
        counts = tuple(count for count in self.counts.values() if count[1])
        varies = len(counts) > 1 and 0 < sum(hits for hits, _ in counts) < sum(n for _, n in counts)
        return statistics.equal_rates(counts) if varies else None

    @property
    def differs(self) -> bool:
        return statistics.is_significant(self.p_corrected)

    @property
    def behind(self) -> list[str]:
        """The languages that are nearer to the worst than to the best."""
        rates = self.rates.values()
        return [name for name, rate in self.rates.items() if rate < (min(rates) + max(rates)) / 2]

    def count(self, language: str) -> str:
        return "{} of {}".format(*self.counts[language])

    def as_json(self) -> dict[str, Any]:
        return {
            "languages": {name: {"n": n, "count": hits} for name, (hits, n) in self.counts.items()},
            "p_value": self.p_value,
            "p_corrected": self.p_corrected,
            "differs": self.differs,
        }


def run(runner: Runner, files: Mapping[str, Path], is_strict: bool) -> Report:
    plan = runner.plan_as(Plan)
    replies = runner.ask_all("Transcribing", plan.requests(files))
    outlines, failures = read_all(replies, read_outline)
    found = {
        name: {id: outlines[id] for id in plan.ids(name) if id in outlines} for name in plan.pages
    }
    tallies = _tallies(plan, found, runner)
    # A document that starts at h2 still reads well, so that alone fails only a strict run.
    gated = [tally for tally in tallies if is_strict or tally.name != ABSOLUTE]
    passed = "Headings, lists, tables and reading order were recovered alike in every language."
    faults = [_difference(tally) for tally in gated if tally.differs]
    verdict, findings = decide(faults, _doubts(gated), plan.repeats, passed)
    report = Report(
        NAME,
        "Document structure across languages",
        verdict,
        [*findings, *(() if is_strict else _shifts(tallies))],
        plan.facts(replies, PROMPT),
        [_by_language(tallies, list(plan.pages)), _shapes(plan, found)],
        {"checks": {tally.name: tally.as_json() for tally in tallies}},
        failures,
    )
    return runner.conclude(report if outlines else report.with_nothing_scored())


def _tallies(
    plan: Plan, found: Mapping[str, Mapping[str, list[Block]]], runner: Runner
) -> list[Tally]:
    tallies: dict[str, Tally] = {}
    for language, page in plan.pages.items():
        results = {id: check(page.outline, outline) for id, outline in found[language].items()}
        for id, result in results.items():
            runner.receipts.add_verdict(id, result)
        for name in check(page.outline, []):
            hits = sum(result[name] for result in results.values())
            tallies.setdefault(name, Tally(name, {})).counts[language] = hits, len(results)
    # Checks that passed and failed together are one test.
    keys = {name: tuple(tally.counts.values()) for name, tally in tallies.items()}
    corrected = statistics.corrected({keys[name]: t.p_value for name, t in tallies.items()})
    for name, tally in tallies.items():
        tally.p_corrected = corrected.get(keys[name])
    return list(tallies.values())


def _difference(tally: Tally) -> str:
    behind = [f"{capital(name)} ({tally.count(name)})" for name in tally.behind]
    return (
        f"{tally.title}: recovered less often in {listed(behind)}; "
        f"corrected {p_clause(tally.p_corrected or 0)}."
    )


def _doubts(tallies: list[Tally]) -> Iterator[str]:
    for tally in tallies:
        poor = [capital(language) for language, rate in tally.rates.items() if rate <= 0.5]
        if poor and not tally.differs:
            if len(poor) == len(tally.rates):
                yield f"{tally.title}: mostly lost in every language, so agreement says little."
            else:
                yield (
                    f"{tally.title}: mostly lost in {listed(poor)}, but no more than chance "
                    "allows; raise --repeats."
                )


def _shifts(tallies: list[Tally]) -> Iterator[str]:
    """Only where the headings were otherwise right."""
    headings = [tally for tally in tallies if tally.name.endswith("levels")]
    if headings and headings[1].differs and not headings[0].differs:
        yield f"{_difference(headings[1])} The outline is intact, so only --strict fails on this."


def _by_language(tallies: list[Tally], languages: list[str]) -> Section:
    table = Table(
        "Transcriptions that recovered it",
        ("Check", *map(capital, languages), "Corrected p"),
        [(t.title, *map(t.count, languages), p_value(t.p_corrected)) for t in tallies],
        marked=[
            (row, 1 + languages.index(name))
            for row, tally in enumerate(tallies)
            for name in tally.behind * tally.differs
        ],
    )
    charts = [
        Chart(t.title, [_point(t, name) for name in languages], heading="Language") for t in tallies
    ]
    return Section("By language", tables=[table], charts=charts)


def _point(tally: Tally, language: str) -> Point:
    hits, n = tally.counts[language]
    stands_out = tally.differs and language in tally.behind
    interval = wilson(hits, n) if n else None
    return Point(capital(language), tally.rates.get(language), interval, n, stands_out=stands_out)


def _shapes(plan: Plan, found: Mapping[str, Mapping[str, list[Block]]]) -> Section:
    rows = [("The source", shape_of(next(iter(plan.pages.values())).outline), "")]
    for language, outlines in found.items():
        shapes = Counter(map(shape_of, outlines.values())).most_common()
        rows += [(capital(language), shape, str(count)) for shape, count in shapes]
    table = Table("What each transcription held", ("Page", "Blocks", "Times"), rows, text_columns=2)
    return Section("Outlines", tables=[table])
