"""Write rules/prometheus/*.yml from the templates beside this file. Run `make generate`.

Prometheus has its own use for {{ }}, so the templates' tags are << >>, <% %> and <# #>.
"""

import re
import zlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

FOLDER = Path(__file__).parent
SITE = ("cluster", "namespace", "job")
"""The target labels that tell installations apart. Any of them may be missing."""

_FORMATS = {"count": "%.0f", "percent": "%.1f%%"}


def query(expr: str) -> str:
    """A query inside an annotation. Each $name in it is a variable of the annotation."""
    parts = (each for each in re.split(r"(\$\w+)", expr) if each)
    return f"query (print {' '.join(each if each[0] == '$' else f'`{each}`' for each in parts)})"


def figure(expr: str, unit: str = "count") -> str:
    asked = query(f"100 * ({expr})" if unit == "percent" else expr)
    shown = f'{{{{ . | first | value | printf "{_FORMATS[unit]}" }}}}'
    return f"{{{{ with {asked} }}}}{shown}{{{{ else }}}}none{{{{ end }}}}"


def selector(name: str, *labels: str, of: str = "$labels") -> str:
    """Sets an annotation's variable to the matchers for these labels."""
    matchers = ",".join(f"{label}=%q" for label in labels)
    values = " ".join(f"{of}.{label}" for label in labels)
    return f'{{{{ {name} := printf "{matchers}" {values} -}}}}'


def panel_of(alert: str) -> int:
    """Of its runbook. It depends on the name alone, so a link outlives a release."""
    return zlib.crc32(alert.encode()) % 100_000


def render() -> dict[Path, str]:
    templates = Environment(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        loader=FileSystemLoader(FOLDER),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals |= {each.__name__: each for each in (query, figure, selector, panel_of)}
    templates.globals |= {"SITE": SITE, "site": ", ".join(SITE)}
    templates.filters["chomp"] = str.rstrip
    head = "# Generated from source/{}.j2 by `make generate`.\n"
    return {
        FOLDER.parent / name: head.format(name) + templates.get_template(f"{name}.j2").render()
        for name in ("drift.yml", "operations.yml")
    }


if __name__ == "__main__":
    for path, text in render().items():
        path.write_text(text, encoding="utf-8")
