"""Wrap rules/prometheus/ in a PrometheusRule. Write it out with `make generate`."""

from pathlib import Path
from textwrap import indent

ROOT = Path(__file__).parents[1]
FILE = ROOT / "deploy" / "kubernetes" / "prometheus-rule.yaml"
_HEAD = """\
# Generated from rules/prometheus/ by deploy/prometheus_rule.py. Edit their source, not this.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: altguard
spec:
  groups:
"""


def render() -> str:
    # As text, so that comments and the layout of long expressions are kept.
    files = sorted((ROOT / "rules" / "prometheus").glob("*.yml"))
    groups = (file.read_text(encoding="utf-8").split("groups:\n", 1)[1] for file in files)
    return _HEAD + indent("\n".join(groups), "  ")


if __name__ == "__main__":
    FILE.write_text(render(), encoding="utf-8")
