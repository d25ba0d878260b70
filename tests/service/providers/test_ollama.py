import ollama
import pytest

from service.config.settings import Settings
from service.providers.table import provider_named
from tests.support.clients import CHAT_MESSAGES, IMAGE, ask_ollama, ollama_client, openai_client
from tests.support.sidecar import LABELLED, NEUTRAL, eventually


@pytest.fixture
def client(sidecar):
    return ollama_client(sidecar.url)


def test_generate_filters_thinking_too_and_drops_the_tokens(client, provider, stream):
    provider.says({"thinking": "A Black man, I think"}, LABELLED)

    reply = client.generate("fake", "Alt?", images=[IMAGE], stream=stream)

    lines = list(reply) if stream else [reply]
    assert "".join(line.thinking or "" for line in lines) == "A man, I think"
    assert "".join(line.response for line in lines) == NEUTRAL
    assert (lines[-1].context, lines[-1].eval_count) == (None, 5)


def test_the_models_own_system_prompt_is_never_displaced(start, provider):
    sidecar = start(openai_url=None)
    user, late = {"role": "user", "content": "Alt?"}, {"role": "system", "content": "Be brief."}

    ollama_client(sidecar.url).chat("fake", [user, late])
    ollama_client(sidecar.url).generate("fake", "Alt?")
    openai_client(sidecar.url).chat.completions.create(model="fake", messages=CHAT_MESSAGES)
    start(describer="ollama").http.post("/v1/describe", files={"image": IMAGE})

    for seen in (seen for seen in provider.requests if seen.body):
        first = seen.json.get("messages", [{"role": "user", "content": seen.json.get("prompt")}])[0]
        assert (first["role"], str(first["content"]).count("PEOPLE")) == ("user", 1)
        assert "system" not in seen.json


def test_ollamas_port_tells_it_from_other_compatible_servers():
    def has_prompts(port):
        return provider_named(
            "openai", Settings(openai_url=f"http://127.0.0.1:{port}/v1")
        ).has_model_prompts

    assert (has_prompts(11434), has_prompts(8000)) == (True, False)


def test_the_rule_joins_a_system_prompt_that_the_request_has(client, provider):
    client.chat(
        "fake", [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Alt?"}]
    )
    assert provider.last.json["messages"][0]["content"].startswith("Be brief.\n\nPEOPLE")

    client.generate("fake", "Alt?", system="Be brief.")
    assert provider.last.json["system"].startswith("Be brief.\n\nPEOPLE")


@pytest.mark.parametrize("bypass", [{"raw": True}, {"suffix": "."}, {"template": "{{ .Prompt }}"}])
def test_a_prompt_that_bypasses_the_system_prompt_gets_the_rule_itself(client, provider, bypass):
    client.generate("fake", "Alt:", system="Be brief.", **bypass)

    sent = provider.last.json
    assert (sent["prompt"][:6], sent["prompt"][-4:], sent["system"]) == (
        "PEOPLE",
        "Alt:",
        "Be brief.",
    )


def test_loading_a_model_takes_no_rule(client, provider):
    client.chat("fake", [], keep_alive=0)
    client.generate("fake")

    assert not [seen for seen in provider.requests if b"PEOPLE" in seen.body]
    assert client.list().models[0].model == "fake"


def test_a_format_that_forbids_the_filtered_value_refuses(sidecar, provider, stream):
    provider.says('{"race": "White"}')

    with pytest.raises(ollama.ResponseError, match="/race"):
        ask_ollama(sidecar.url, stream, format={"properties": {"race": {"enum": ["White"]}}})


def test_an_error_line_passes_even_with_no_line_end(sidecar, provider):
    provider.edit_frames = lambda frames: [frames[0], b'{"error": "out of memory"}']

    with pytest.raises(ollama.ResponseError, match="out of memory"):
        ask_ollama(sidecar.url, stream=True)
    eventually(lambda: sidecar.metric("provider_errors_total") == 1)
