"""Draw an SVG as a browser does in an <img>: with no script, and nothing from outside it.

A few lines of SVG can take a renderer any amount of time and memory, so it runs in a process
of its own.
"""

import re
from functools import partial
from importlib.resources import files
from xml.etree import ElementTree

from service.capacity.apart import call_apart

MOST_MEMORY = 512 * 2**20

_SVG = "{http://www.w3.org/2000/svg}"
_MOST_SECONDS = 10
_ROOT = re.compile(rb"<(?:\w+:)?svg[\s>/]")
_FONT = "Open Sans"


class SvgError(Exception):
    pass


def is_svg(data: bytes) -> bool:
    head = data[:8192].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"<") and bool(_ROOT.search(head)) and b"<html" not in head[:512].lower()


def render(data: bytes, longest_side: int) -> bytes:
    """As PNG. Raises SvgError."""
    try:
        return call_apart(partial(_draw, side=longest_side), data, MOST_MEMORY, _MOST_SECONDS)
    except TimeoutError:
        raise SvgError(f"the SVG takes more than {_MOST_SECONDS} seconds to draw") from None
    except ChildProcessError:
        message = f"the SVG is damaged, or takes more than {MOST_MEMORY >> 20} MiB to draw"
        raise SvgError(message) from None


def _self_contained(data: bytes) -> str:
    root = ElementTree.fromstring(data.lstrip())
    for element in root.iter():
        if not element.tag.startswith("{"):  # as copied out of a page
            element.tag = _SVG + element.tag
        # resvg would read any other address as a file of this machine.
        own = ("data:",) if element.tag == f"{_SVG}image" else ("data:", "#")
        for key, address in element.items():
            if key.endswith("href") and not address.lstrip().startswith(own):
                del element.attrib[key]
    for parent in root.iter():
        if parent.tag != f"{_SVG}switch":  # which brings its own fallback
            for element in parent.findall(f"{_SVG}foreignObject"):
                _as_text(element)
    return ElementTree.tostring(root, encoding="unicode")


def _as_text(element: ElementTree.Element) -> None:
    """Diagram tools write their labels as HTML, which resvg does not draw."""
    words = " ".join("".join(element.itertext()).split())
    x, y, width, height = (
        float(found[0]) if (found := re.match(r"-?\d+(\.\d+)?", element.get(key, ""))) else 0
        for key in ("x", "y", "width", "height")
    )
    place = {"x": str(x + width / 2), "y": str(y + height / 2), "text-anchor": "middle"}
    element.attrib |= place | {"dominant-baseline": "central"}
    element.tag, element.text, element[:] = f"{_SVG}text", words, []


def _draw(data: bytes, side: int) -> bytes:
    import resvg_py

    # The production image has no fonts, and without one all lettering would vanish.
    fonts = files("ttf_opensans") / "ttf"
    return resvg_py.svg_to_bytes(
        _self_contained(data),
        width=side,
        height=side,
        dpi=96,
        font_files=[str(fonts / f"OpenSans-{style}.ttf") for style in ("Regular", "Bold")],
        font_family=_FONT,
        serif_family=_FONT,
        sans_serif_family=_FONT,
        cursive_family=_FONT,
        fantasy_family=_FONT,
        monospace_family=_FONT,
    )
