"""Azure OpenAI, and Foundry's models."""

from collections.abc import Mapping

from service.providers.base import Handling, Outgoing, Route
from service.providers.openai import OpenAICompatible, generating_routes, openai_routes

_DEPLOYMENT = "(/openai/deployments/(?P<model>[^/]+)|/models)"


class Azure(OpenAICompatible):
    name = "azure"
    marks = ("azure",)
    api_path = "/openai/v1"
    routes = (
        *openai_routes("/openai(/v1)?"),
        *generating_routes(_DEPLOYMENT),
        Route("POST", f"{_DEPLOYMENT}/embeddings"),
        Route("*", "/openai/deployments/.+", Handling.REFUSE),
    )

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        if key := self.settings.key_of(self.name):
            request.headers["api-key"] = key


PROVIDER = Azure
