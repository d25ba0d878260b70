import asyncio
import base64

import pytest

from service.config.errors import SettingsError
from service.config.settings import PROVIDERS, Settings
from service.exchange.errors import ThrottledError
from service.providers.describers.base import Question
from service.providers.describers.images import prepare
from service.providers.describing import ModelChoice, build
from tests.support.sidecar import image_bytes


@pytest.fixture
def put(provider):
    settings = Settings(
        **provider.urls,
        vertex_api_key="dummy",
        anthropic_api_key="dummy",
        model="the-configured-model",
    )

    async def put(name, question):
        describer = build(settings, ModelChoice.parse(name))
        try:
            return await describer.ask(question)
        finally:
            await describer.close()

    return lambda *arguments: asyncio.run(put(*arguments))


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_question_reaches_the_chosen_model_and_its_answer_is_untouched(put, provider, name):
    provider.says("An Asian woman {")
    picture = prepare(image_bytes())

    assert put(f"{name}:other", Question("Who?", "Be brief.", picture)) == "An Asian woman {"
    sent = provider.last.path + provider.last.body.decode()
    for part in ("other", "Who?", "Be brief.", base64.b64encode(picture.data).decode()):
        assert part in sent

    put(name, Question("Who?"))
    sent = provider.last.path + provider.last.body.decode()
    assert "image" not in sent
    assert "the-configured-model" not in sent


def test_a_throttled_question_says_how_long_to_wait(put, provider):
    provider.answers(429, {}, {"Retry-After": "7"})

    with pytest.raises(ThrottledError) as caught:
        put("openai:any", Question("Who?"))

    assert caught.value.seconds == 7


def test_model_names_keep_their_colons_and_need_a_provider():
    assert ModelChoice.parse("Bedrock:us.nova-v1:0") == ModelChoice("bedrock", "us.nova-v1:0")
    with pytest.raises(SettingsError, match="names no provider"):
        ModelChoice.parse("gpt-5")
