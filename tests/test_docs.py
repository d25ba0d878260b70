"""The snippets that the docs offer for copying really run."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import guard
from service.config.settings import AppSettings, Settings
from service.config.sources import Config
from tests.support.sidecar import LABELLED, NEUTRAL

ROOT = Path(__file__).parents[1]


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


@pytest.mark.parametrize(
    "code", snippets("clients.md", "python"), ids=["anthropic", "boto3", "openai"]
)
def test_python_clients(code, sidecar, provider, monkeypatch):
    provider.says(LABELLED)
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, "dummy")
    command = [sys.executable, "-c", code.replace("http://127.0.0.1:8080", sidecar.url)]

    assert subprocess.check_output(command, cwd=ROOT, text=True, timeout=120) == NEUTRAL + "\n"


def test_javascript_client(node, sidecar, provider):
    provider.says(LABELLED)
    (code,) = snippets("clients.md", "js")
    code = code.replace("http://127.0.0.1:8080", sidecar.url).replace("docs/", "../../docs/")

    assert node("--input-type=module", "--eval", code) == NEUTRAL + "\n"


def test_every_setting_is_documented_and_the_example_loads(tmp_path):
    page = read("settings.md")
    keys = (Settings.model_fields | AppSettings.model_fields).keys() - {"format", "apps"}
    assert not [key for key in keys if f"`{key}" not in page]

    (tmp_path / "altguard.toml").write_text(snippets("settings.md", "toml")[0])
    assert Config(tmp_path / "altguard.toml", environ={}).load().apps["photos"].mode == "monitor"


def test_every_metric_is_documented(sidecar):
    names = [family.name for family in sidecar.runtime.metrics.registry.collect()]
    ours = [re.sub("^altguard_(shadow_)?", "", name) for name in names if "altguard" in name]

    assert ours
    assert not [name for name in ours if f"`{name}" not in read("metrics.md")]


def test_the_example_overlay_works(tmp_path):
    names = ("en.toml", "profiles.toml", "signals.toml")
    for name, text in zip(names, snippets("rules.md", "toml"), strict=True):
        (tmp_path / name).write_text(text)

    assert guard.neutralize("A Manx cook.", rules=guard.Rules(tmp_path)).text == "A cook."


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", file.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
