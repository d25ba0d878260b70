"""The real server on a loopback port, in a thread of the test process."""

import asyncio
import io
import socket
import ssl
import threading
import time

import httpx2
from PIL import Image
from prometheus_client.parser import text_string_to_metric_families

from service.config.sources import Config
from service.http.server import Server
from service.runtime import Runtime
from tests.support.metrics import samples_in

LABELLED = "An Asian woman with dark skin and curly hair reads. Her skin is brown. It is raining."
NEUTRAL = "A woman with curly hair reads. It is raining."
FACT = "Barack Obama, the first Black president of the United States, waves."
SUBJECT = "Eczema on dark skin appears purple; on light skin it appears red."
DOUBT = "An Indian restaurant owner smiles."


def image_bytes(format="JPEG", size=(64, 48), mode="RGB", color="teal", **options):
    file = io.BytesIO()
    Image.new(mode, size, color).save(file, format, **options)
    return file.getvalue()


def eventually(condition, seconds=10):
    deadline = (asked := time.monotonic()) + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never became true"
        # A scrape or a report is costly, and would take the core from what it waits for.
        time.sleep(min(0.25, 0.005 + 5 * (time.monotonic() - asked)))
        asked = time.monotonic()


def half_sent(sidecar, length):
    connection = socket.create_connection(("127.0.0.1", sidecar.port), timeout=10)
    head = f"POST /v1/messages HTTP/1.1\r\nhost: localhost\r\ncontent-length: {length}\r\n\r\n"
    connection.sendall(head.encode() + b" " * (length - 1))
    return connection


class Sidecar:
    def __init__(self, config_file=None, environ=None, **settings):
        self.runtime = Runtime(Config(config_file, {"port": 0} | settings, environ or {}))
        self.server = Server(self.runtime)
        self.url = self.server.url
        self.port = int(self.url.rpartition(":")[2])
        cert = settings.get("tls_cert")
        verify = ssl.create_default_context(cafile=cert) if cert else False
        self.http = httpx2.Client(base_url=self.url, timeout=60, verify=verify)
        self._thread = threading.Thread(
            target=asyncio.run, args=(self.server.serve(),), daemon=True
        )
        self._thread.start()
        eventually(lambda: self.runtime.is_ready)

    def _scrape(self):
        token = self.runtime.settings.token
        headers = {"x-altguard-token": token.get_secret_value()} if token else {}
        return self.http.get("/metrics", headers=headers).text

    def families(self):
        return list(text_string_to_metric_families(self._scrape()))

    def samples(self):
        return samples_in(self._scrape())

    def metric(self, name, **labels):
        """The sum of the series with these labels."""
        return sum(
            sample.value
            for sample in self.samples()
            if sample.name == f"altguard_{name}" and labels.items() <= sample.labels.items()
        )

    def outcomes(self):
        counts = {}
        for sample in self.samples():
            if sample.name == "altguard_replies_total" and sample.value:
                outcome = sample.labels["outcome"]
                counts[outcome] = counts.get(outcome, 0) + sample.value
        return counts

    def stop(self):
        self.http.close()
        self.server.stop()
        self._thread.join(10)
