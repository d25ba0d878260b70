"""The sidecar's own AWS region and credentials.

A caller's signature covers the host and the body, and the guard changes both, so it signs anew.
botocore is slow to import and may read files or the network, so that happens in threads.
"""

import asyncio
import hashlib
import os
import re
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from service.config.settings import Settings
from service.exchange.errors import ProviderError, no_credentials
from service.providers.base import Outgoing

# Hashing more than this would hold up other requests.
_MOST_INLINE_BYTES = 2**20
_SIGNED_PREFIXES = ("content-type", "x-amzn-bedrock-", "anthropic-")
_REGION_IN_HOST = re.compile(r"\.([a-z]{2}(?:-[a-z]+)+-\d+)\.")


class Aws:
    def __init__(self, settings: Settings, service: str) -> None:
        self._settings = settings
        self._service = service
        self._credentials: Any = None
        self._finding = asyncio.Lock()

    @cached_property
    def region(self) -> str:
        """The first look may block."""
        settings = self._settings
        hosts = (host_of(settings.url_of(name)) for name in ("bedrock", "anthropic", "openai"))
        in_url = next((found[1] for host in hosts if (found := _REGION_IN_HOST.search(host))), None)
        if region := settings.aws_region or in_url or os.environ.get("AWS_REGION"):
            return region
        import botocore.session

        if region := botocore.session.get_session().get_config_variable("region"):
            return str(region)
        raise ProviderError("credentials", "the guard has no AWS region; set AWS_REGION", 403)

    async def authenticate(self, request: Outgoing, url: str) -> None:
        if key := self._settings.key_of("bedrock"):
            request.headers["authorization"] = f"Bearer {key}"
            return
        async with self._finding:
            self._credentials = self._credentials or await asyncio.to_thread(self._find)
        is_stale = getattr(self._credentials, "refresh_needed", bool)()
        if is_stale or sum(map(len, request.body)) > _MOST_INLINE_BYTES:
            await asyncio.to_thread(self._sign, request, url)
        else:
            self._sign(request, url)

    def _find(self) -> Any:
        import botocore.session
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            credentials = self.region and botocore.session.get_session().get_credentials()
        except (BotoCoreError, ClientError):
            credentials = None
        if not credentials:
            raise no_credentials("give it an AWS role or keys")
        return credentials

    def _sign(self, request: Outgoing, url: str) -> None:
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            credentials = self._credentials.get_frozen_credentials()
        except (BotoCoreError, ClientError, RuntimeError):
            raise no_credentials("its AWS credentials could not be refreshed") from None
        digest = hashlib.sha256()
        for piece in request.body:
            digest.update(piece)
        headers = {k: v for k, v in request.headers.items() if k.startswith(_SIGNED_PREFIXES)}
        signed = AWSRequest(request.method, url, headers=headers)
        auth = SigV4Auth(credentials, self._service, self.region)
        auth.payload = lambda _: digest.hexdigest()  # its own would need the pieces joined
        auth.add_auth(signed)
        request.headers.update({name.lower(): value for name, value in signed.headers.items()})


def host_of(url: str | None) -> str:
    return urlsplit(url or "").hostname or ""
