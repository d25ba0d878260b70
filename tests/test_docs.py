"""The snippets that the docs offer for copying really run."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import guard
from service.config.settings import AppSettings, Settings
from service.config.sources import Config
from tests.support.clients import CHAT_MESSAGES, MODEL
from tests.support.newcomer import Newcomer
from tests.support.sidecar import LABELLED, NEUTRAL

ROOT = Path(__file__).parents[1]


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


@pytest.fixture
def run_client(sidecar, provider, monkeypatch):
    provider.says(LABELLED)
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, "dummy")
    monkeypatch.setenv("LITELLM_LOCAL_MODEL_COST_MAP", "true")  # or it would fetch its prices

    def run_client(code):
        command = [sys.executable, "-c", code.replace("http://127.0.0.1:8080", sidecar.url)]
        return subprocess.check_output(command, cwd=ROOT, text=True, timeout=120)

    return run_client


@pytest.mark.parametrize(
    "code",
    snippets("clients.md", "python"),
    ids=["boto3", "openai", "gemini", "ollama"],
)
def test_python_clients(code, run_client):
    assert run_client(code) == NEUTRAL + "\n"


def framework_line(name):
    return re.search(rf"\| {name} \| `(.+)` \|", read("clients.md"))[1]


FRAMEWORKS = {
    "LangChain": """
from langchain_openai import ChatOpenAI
print({line}.invoke(messages).content)""",
    "LiteLLM": """
import litellm
print({line}.choices[0].message.content)""",
    "pydantic-ai": """
from pydantic_ai import Agent, BinaryContent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
print(Agent({line}).run_sync([BinaryContent(b"image", media_type="image/jpeg")]).output)""",
}


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_python_frameworks(name, run_client, needs):
    needs(find_spec("litellm"), "needs `pip install -e '.[frameworks]'`")
    code = f"messages = {CHAT_MESSAGES}" + FRAMEWORKS[name].format(line=framework_line(name))

    assert run_client(code) == NEUTRAL + "\n"


def test_vercels_client_calls_claude_on_bedrock(node, sidecar, provider):
    provider.says(LABELLED)
    line = framework_line("Vercel's AI SDK").replace("http://127.0.0.1:8080", sidecar.url)
    code = f"""
        import {{ createAmazonBedrock }} from "@ai-sdk/amazon-bedrock";
        import {{ generateText, streamText }} from "ai";
        const image = {{ type: "image", image: Buffer.alloc(64), mediaType: "image/jpeg" }};
        const messages = [{{ role: "user", content: [image] }}];
        const call = {{ model: {line}("{MODEL}"), messages }};
        console.log((await generateText(call)).text, await streamText(call).text);
    """

    assert node("--input-type=module", "--eval", code) == f"{NEUTRAL} {NEUTRAL}\n"
    assert provider.last.json["additionalModelResponseFieldPaths"]


def test_javascript_client(node, sidecar, provider):
    provider.says(LABELLED)
    (code,) = snippets("clients.md", "js")
    code = code.replace("http://127.0.0.1:8080", sidecar.url).replace("docs/", "../../docs/")

    assert node("--input-type=module", "--eval", code) == NEUTRAL + "\n"


@pytest.mark.parametrize("page", ["../README.md", "describe.md"])
def test_the_filter_prints_what_the_page_shows(page, tmp_path):
    (block,) = snippets(page, "console")

    with Newcomer(tmp_path) as reader:
        reader.type("$ source .venv/bin/activate\n" + block)


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)\)", read("../README.md")))

    assert linked == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_every_setting_is_documented_and_the_example_loads(tmp_path):
    page = read("settings.md")
    keys = (Settings.model_fields | AppSettings.model_fields).keys() - {"format", "apps"}
    assert not [key for key in keys if f"`{key}" not in page]

    (tmp_path / "altguard.toml").write_text(snippets("settings.md", "toml")[0])
    assert Config(tmp_path / "altguard.toml", environ={}).load().apps["photos"].mode == "monitor"


def test_every_metric_is_documented(sidecar):
    names = [family.name for family in sidecar.families()]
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
