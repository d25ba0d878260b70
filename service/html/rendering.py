"""Fill a template. Every value is escaped, so callers' and models' text stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from service.html import formats
from service.html.formats import Axis


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": formats.percent,
        "number": formats.number,
        "duration": formats.duration,
        "words": formats.words,
    }
    environment.globals["Axis"] = Axis
    return environment
