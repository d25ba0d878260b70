"""One real guard in front of the fake provider, both on loopback and in this process."""

import contextlib
import http.client
import logging
import os
import socket
import tempfile
from functools import cache
from pathlib import Path

from tests.support.provider import AWS_KEY_ID, AWS_SECRET, FakeProvider
from tests.support.sidecar import Sidecar

TOKEN = "the-guards-own-token-0123456789"
_PROVIDERS_OWN = ("ANTHROPIC_", "OPENAI_", "AWS_", "AZURE_", "GEMINI_", "GOOGLE_", "OLLAMA_")
CONFIG = """
[apps.default]
caller_profiles = ["appearance"]
caller_terms = true

[apps.watched]
mode = "monitor"
"""


def drop_real_credentials():
    for name in list(os.environ):
        if name.startswith(_PROVIDERS_OWN) or name.upper().endswith("_PROXY"):
            del os.environ[name]
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true",
        AWS_ACCESS_KEY_ID=AWS_KEY_ID,
        AWS_SECRET_ACCESS_KEY=AWS_SECRET,
        AWS_REGION="us-east-1",
    )


class Rig(logging.Handler):
    """Also hears the log, where the guard reports each exception that it did not expect."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self._errors = []
        self._folder = tempfile.TemporaryDirectory(prefix="fuzz-guard-")
        config = Path(self._folder.name, "altguard.toml")
        config.write_text(CONFIG)
        self.provider = FakeProvider()
        self.sidecar = Sidecar(
            config,
            **self.provider.urls,
            vertex_api_key="operator-key",
            anthropic_api_key="operator-key",
            describer="anthropic",
            model="fake",
            token=TOKEN,
            sample_rate=1,
            data_dir=config.parent,
        )
        logging.getLogger().addHandler(self)

    def emit(self, record):
        # The fake provider's server logs the requests that it cannot read.
        if record.exc_info and not record.name.startswith("aiohttp.server"):
            self._errors.append(record.exc_info[1])

    def send(self, target, headers, body, method=b"POST"):
        """Send these very bytes. Gives the status and body, or raises what the guard did."""
        head = b"%s %s HTTP/1.1\r\n%s\r\ncontent-length: %d\r\n\r\n"
        self.provider.requests.clear()
        with socket.create_connection(("127.0.0.1", self.sidecar.port), timeout=20) as connection:
            connection.sendall(head % (method, target, headers, len(body)) + body)
            reply = http.client.HTTPResponse(connection, method=method.decode())
            with contextlib.closing(reply):
                try:
                    reply.begin()
                    return reply.status, reply.read()
                finally:
                    self.raise_logged()

    def post(self, path, body):
        return self.send(path.encode(), b"host: localhost\r\nx-api-key: " + TOKEN.encode(), body)

    def raise_logged(self):
        errors, self._errors = self._errors, []
        if errors:
            raise errors[0]

    def stop(self):
        logging.getLogger().removeHandler(self)
        self.sidecar.stop()
        self.provider.close()
        self._folder.cleanup()


@cache
def shared_rig():
    return Rig()
