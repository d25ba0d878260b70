"""Servers as real processes on loopback, and what Linux says that they use."""

import ctypes
import http.client
import json
import os
import random
import re
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from tests.support.metrics import samples_in

ROOT = Path(__file__).parents[2]
ALTGUARD = [sys.executable, "-c", "from service.cli.start import main; main()"]
REST_SECONDS = 6
"""Longer than the guard takes to give free memory back."""
_INHERITED = ("PATH", "LANG", "LD_LIBRARY_PATH", "PYTHONPATH", "SYSTEMROOT")
_LISTENING = "0A"
_DUMMIES = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "AKIDSIDECAR",
    "AWS_SECRET_ACCESS_KEY": "sidecar-secret",
    "AWS_REGION": "us-east-1",
}


# Below those that the system hands out, and apart for each worker. Nobody else then takes a port
# before its server has started.
_FIRST_PORT = 20_000 + 1_000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw11")[2:]) % 12)
_ports = cycle(random.sample(range(_FIRST_PORT, _FIRST_PORT + 1_000), 1_000))


def free_port():
    for port in islice(_ports, 1_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise RuntimeError("no port is free")


class Process:
    """Inherits no key or proxy setting. Its home, temporary files and output are in `folder`."""

    def __init__(self, command, port, folder, environ=None, ready_path="/", patience=120):
        folder.mkdir(parents=True, exist_ok=True)
        self.port, self.folder, self.url = port, folder, f"http://127.0.0.1:{port}"
        self.log = folder / "output.log"
        self.environ = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self.environ |= _DUMMIES | {"HOME": str(folder), "TMPDIR": str(folder)} | (environ or {})
        started = time.monotonic()
        with self.log.open("ab") as log:
            self.child = subprocess.Popen(
                command, cwd=folder, env=self.environ, stdout=log, stderr=log
            )
        while not self._answers(ready_path):
            if self.child.poll() is not None or time.monotonic() - started > patience:
                self.stop()
                raise RuntimeError(f"{command[0]} did not start:\n{self.log.read_text()[-2000:]}")
            time.sleep(0.01)
        self.seconds_to_ready = time.monotonic() - started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.child.terminate()
        try:
            self.child.wait(35)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()

    def get(self, path, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request("GET", path, headers=headers or {})
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()

    def _answers(self, path):
        try:
            return self.get(path)[0] < 500
        except OSError:
            return False

    def cpu_seconds(self):
        """User and system time of all its threads. /proc counts only whole ticks."""
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.child.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def megabytes(self, field="VmRSS"):
        """Resident memory. The field for its peak is VmHWM."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(re.search(rf"{field}:\s*(\d+)", status)[1]) * 1024 / 1e6

    def megabytes_with_children(self):
        tasks = Path(f"/proc/{self.child.pid}/task")
        pages = int((tasks.parent / "statm").read_text().split()[1])
        for children in tasks.glob("*/children"):
            with suppress(OSError):  # ended since the listing
                for pid in children.read_text().split():
                    # Until it has started its own program, a child shows its parent's memory.
                    if b"-P" in Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0"):
                        pages += int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def open_files(self):
        return sum(1 for _ in Path(f"/proc/{self.child.pid}/fd").iterdir())

    def connections(self, port):
        """How many TCP connections it holds that have `port` at either end."""
        own = set()
        for link in Path(f"/proc/{self.child.pid}/fd").iterdir():
            with suppress(OSError):  # closed since the listing
                own.add(str(link.readlink()))
        table = Path(f"/proc/{self.child.pid}/net/tcp").read_text().splitlines()[1:]
        return sum(
            f"socket:[{row[9]}]" in own
            and row[3] != _LISTENING
            and f":{port:04X}" in row[1] + row[2]
            for row in map(str.split, table)
        )


class Guard(Process):
    """`altguard serve` with its default settings, and every upstream at `provider_url`."""

    def __init__(self, provider_url, folder, environ=None, command=ALTGUARD):
        port = free_port()
        settings = {
            "ALTGUARD_ANTHROPIC_URL": provider_url,
            "ALTGUARD_BEDROCK_URL": provider_url,
            "ALTGUARD_OPENAI_URL": f"{provider_url}/v1",
            "ALTGUARD_DATA_DIR": str(folder / "data"),
        }
        serve = [*command, "serve", "--port", str(port)]
        super().__init__(serve, port, folder, settings | (environ or {}), "/readyz")

    def samples(self):
        return samples_in(self.get("/metrics")[1].decode())

    def totals(self, metric, label):
        """A metric's sums by one label, without the zeros."""
        totals = Counter()
        for sample in self.samples():
            if sample.name == f"altguard_{metric}":
                totals[sample.labels.get(label)] += int(sample.value)
        return +totals

    def ledger(self):
        """The outcomes on record, whether or not the server still runs."""
        report = [*ALTGUARD, "report", "--json"]
        printed = subprocess.check_output(report, cwd=self.folder, env=self.environ, timeout=60)
        return +Counter(json.loads(printed)["outcomes"])
