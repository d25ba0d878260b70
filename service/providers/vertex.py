"""Google's Vertex AI, with Gemini and Claude."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any

from service.config.settings import Settings
from service.exchange.errors import no_credentials
from service.providers.anthropic import Anthropic
from service.providers.base import Handling, Outgoing, Route
from service.providers.gemini import Gemini, content_routes
from service.providers.openai import generating_routes
from service.wire.gemini import GeminiFormat
from service.wire.messages import MessagesFormat

_PROJECT = "/v1(beta1)?/projects/[^/]+/locations/[^/]+"
# With an API key, the project is left out.
_PLACE = "/v1(beta1)?(/projects/[^/]+/locations/[^/]+)?"
_MODEL = f"{_PLACE}/(publishers/[^/]+/models|endpoints)/(?P<model>[^/]+)"
_CLAUDE = f"{_PLACE}/publishers/anthropic/models"
_LOCATION = re.compile(r"/locations/(?:(us|eu)|([a-z]+-[a-z]+\d+))/")
_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


class Vertex(Gemini):
    name = "vertex"
    default_url = "https://aiplatform.googleapis.com"
    routes = (
        *content_routes(_MODEL),
        Route("POST", f"{_MODEL}:countTokens", Handling.ADD_RULE, GeminiFormat),
        Route("POST", f"{_CLAUDE}/count-tokens:rawPredict", Handling.ADD_RULE, MessagesFormat),
        Route(
            "POST",
            f"{_CLAUDE}/(?P<model>[^/]+):(rawPredict|streamRawPredict)",
            Handling.GUARD,
            MessagesFormat,
            "messages",
        ),
        Route("POST", f"{_PLACE}/publishers/google/models/[^/:]*embedding[^/:]*:predict"),
        Route("GET", f"{_PLACE}/publishers/[^/]+/models(/[^/:]+)?"),
        Route("*", f"{_PROJECT}/cachedContents(/[^/:]+)?"),
        *generating_routes(f"{_PROJECT}/endpoints/[^/]+"),
        Route("*", "/v1(beta1)?/(projects|publishers)/.+", Handling.REFUSE),
    )
    usage = (*Anthropic.usage, *Gemini.usage)

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._credentials: Any = None
        self._project = settings.vertex_project
        self._refreshing = asyncio.Lock()

    def takes(self, mark: str | None) -> bool:
        return mark == "anthropic" or super().takes(mark)

    def url(self, target: str) -> str:
        """Each location has a host of its own, unless the operator has chosen another."""
        found = _LOCATION.search(target.partition("?")[0])
        if not found or self.base_url != self.default_url:
            return super().url(target)
        host = f"aiplatform.{found[1]}.rep" if found[1] else f"{found[2]}-aiplatform"
        return f"https://{host}.googleapis.com{target}"

    async def authenticate(self, request: Outgoing, offered: Mapping[str, str]) -> None:
        if self.settings.key_of(self.name):
            await super().authenticate(request, offered)
            return
        async with self._refreshing:
            if not (self._credentials and self._credentials.valid):
                await asyncio.to_thread(self._refresh)
        self._credentials.apply(request.headers)

    def _refresh(self) -> None:
        """Google's Application Default Credentials, which may come from a file or the network."""
        import google.auth
        from google.auth.exceptions import GoogleAuthError
        from google.auth.transport.requests import Request

        try:
            if not self._credentials:
                self._credentials, project = google.auth.default(scopes=[_SCOPE])
                self._project = self._project or project
            self._credentials.refresh(Request())
        except GoogleAuthError:
            hint = "give it Google's Application Default Credentials, or ALTGUARD_VERTEX_API_KEY"
            raise no_credentials(hint) from None

    def models_path(self) -> str:
        if not (self._project or self.settings.key_of(self.name)):
            self._refresh()
            if not self._project:
                raise no_credentials("they name no project, so set ALTGUARD_VERTEX_PROJECT")
        place = f"/projects/{self._project}/locations/{self.settings.vertex_location}"
        return f"/v1{place if self._project else ''}/publishers/google/models"


PROVIDER = Vertex
