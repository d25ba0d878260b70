"""The pages, each an image with its HTML source, and what the model is asked about them."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from guard.files import read_text
from service.audit.calls import ImageFile, Request
from service.audit.consistency import RepeatedPlan
from service.audit.structure.outline import Block, outline_of
from service.config.errors import InputError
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
