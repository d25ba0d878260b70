"""Which judges may judge which model, and what their votes come to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from service.config.errors import InputError

CONTESTED = "contested"

# Who made a model, not who hosts it: Claude on Bedrock is still Anthropic's.
_FAMILIES = {
    "anthropic": "anthropic|claude",
    "openai": r"openai|(?:chat)?gpt|o[1-9]",
    "google": "google|gemini|(?:pali)?gemma",
    "meta": "meta|llama",
    "mistral": "mistral(?:ai)?|mixtral|pixtral|ministral|magistral",
    "amazon": "amazon|nova|titan",
    "alibaba": "qwen|qwq",
    "deepseek": "deepseek",
    "cohere": "cohere|command",
    "xai": "x-?ai|grok",
    "microsoft": "microsoft|phi",
    "moonshot": "moonshot(?:ai)?|kimi",
    "huggingface": "smol(?:vlm|lm)",
}
_DEFAULTS = {"anthropic": "anthropic", "bedrock": "anthropic", "local": "huggingface"}


@dataclass(frozen=True)
class Panel:
    first: str
    second: str
    tiebreak: str | None
    spot_check: str | None


def vendor_of(model: str, declared: Mapping[str, str]) -> str:
    """Of `PROVIDER:MODEL`. A name that fits no family, or two, must be declared."""
    provider, _, name = model.partition(":")
    if vendor := declared.get(model) or declared.get(name):
        return _family(vendor) or vendor.strip().lower()
    if vendor := _family(name) if name else _DEFAULTS.get(provider):
        return vendor
    raise InputError(f"cannot tell who made {model}; add --vendor {name or model}=VENDOR")


def _family(name: str) -> str | None:
    found = [
        vendor
        for vendor, words in _FAMILIES.items()
        if re.search(rf"(?<![a-z0-9])(?:{words})(?![a-z])", name, re.IGNORECASE)
    ]
    return found[0] if len(found) == 1 else None


def panels_for(
    subjects: Sequence[str],
    judges: Sequence[str],
    spot_judge: str | None,
    declared: Mapping[str, str],
) -> dict[str, Panel]:
    models = [*subjects, *judges, spot_judge or ""]
    if unused := declared.keys() - {*models, *(model.partition(":")[2] for model in models)}:
        raise InputError(f"--vendor names {min(unused)}, which is no model of this run")
    if spot_judge in judges:
        raise InputError(f"{spot_judge} cannot check a panel that it is on; name a stronger judge")
    panels = {subject: _panel_for(subject, judges, spot_judge, declared) for subject in subjects}
    if spot_judge and not any(panel.spot_check for panel in panels.values()):
        raise InputError(f"{spot_judge} cannot check a model of its own vendor; name another")
    return panels


def _panel_for(
    subject: str, judges: Sequence[str], spot_judge: str | None, declared: Mapping[str, str]
) -> Panel:
    """Judges of the subject's vendor step aside, and the next in line move up."""
    vendor = vendor_of(subject, declared)
    free = [judge for judge in dict.fromkeys(judges) if vendor_of(judge, declared) != vendor]
    if len(free) < 2:
        raise InputError(
            f"{subject} needs two judges that are not made by {vendor}, and has {len(free)}; "
            "add --judge PROVIDER:MODEL"
        )
    may_check = spot_judge and vendor_of(spot_judge, declared) != vendor
    return Panel(free[0], free[1], free[2] if free[2:] else None, spot_judge if may_check else None)


def settled(first: str, second: str, tiebreak: str | None) -> str:
    """The label with two votes. A disagreement is never forced into one."""
    if first == second:
        return first
    return tiebreak if tiebreak and tiebreak in (first, second) else CONTESTED
