"""Public captions whose licences allow training. They are downloaded, never committed."""

import csv
import io
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

# Repository, commit and the files that are read. ../weights/NOTICE gives the credit.
SOURCES = {
    "opensciencehack/Fork-of-Team-TimSort": (
        "90c44752af9932ce2f4c6c617842fb75f4a60941",
        r"captions_val2017\.json",
    ),
    "Vchitect/VBench": (
        "45e79ec14e69a2187202c675d2dbce1a71843d53",
        r".*/(VBench2_full_text_aug|Wanx_full_text_aug|all_dimension_aug_wanx_seed42"
        r"|all_category_longer|all_dimension_longer)\.txt",
    ),
    "TencentQQGYLab/ELLA": (
        "3c228f1dc6c4d3cad0a47493816151a419f14db3",
        r"dpg_bench/prompts/.*\.txt",
    ),
    "google-research/parti": ("5a657978134374ce28973948331b319adef164bd", r"PartiPrompts\.tsv"),
    "X-Omni-Team/X-Omni": (
        "2b8237bb3789638c290eeda3e83ed81bd3652c3b",
        r"textbench/text_prompts\.jsonl",
    ),
}


def captions(cache: Path) -> list[str]:
    """All of them, from clones in `cache`, which are made if they are missing."""
    found: list[str] = []
    for name, (commit, wanted) in SOURCES.items():
        clone = cache / name.replace("/", "+")
        if not clone.exists():
            _git(Path(), "clone", "--bare", f"https://github.com/{name}", str(clone))
        for path in _git(clone, "ls-tree", "-r", "--name-only", commit).splitlines():
            if re.fullmatch(wanted, path):
                found += _texts(path, _git(clone, "show", f"{commit}:{path}"))
    return sorted({" ".join(text.split()) for text in found} - {""})


def _git(folder: Path, *arguments: str) -> str:
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def _texts(path: str, content: str) -> Iterator[str]:
    if path.endswith(".json"):
        yield from (row["caption"] for row in json.loads(content)["annotations"])
    elif path.endswith(".jsonl"):
        yield from (json.loads(line)["prompt"] for line in content.splitlines())
    elif path.endswith(".tsv"):
        rows = csv.DictReader(io.StringIO(content), delimiter="\t", quoting=csv.QUOTE_NONE)
        yield from (row["Prompt"] for row in rows)
    else:
        yield from content.splitlines()
