"""Take the figures. Subjects take turns within each round, so that a busy minute hits them all."""

import asyncio
import statistics
import time
from collections import Counter, defaultdict

from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from tests.benchmarks.proxy.load import ask, client, keep_asking
from tests.benchmarks.proxy.traffic import FORMATS

_MOST_BYTES_AT_ONCE = 128_000_000
# For what a subject does just after a reply, such as scoring or logging it.
_SETTLING_SECONDS = 0.05


class Figures:
    """Samples by (figure, subject, work), and the replies that were not as they should be."""

    def __init__(self):
        self.samples = defaultdict(list)
        self.checked = Counter()
        self.faults = defaultdict(Counter)

    def add(self, figure, subject, work, value):
        self.samples[figure, subject, work].append(value)

    def median(self, figure, subject, work=None):
        values = self.samples.get((figure, subject, work))
        return statistics.median(values) if values else None

    def check(self, subject, work, reply):
        """Whether the reply came. One that came with the wrong text is noted, but timed."""
        self.checked[subject.name] += 1
        if reply.status != 200 or not reply.is_whole:
            self.faults[subject.name, work][f"status {reply.status}"] += 1
            return False
        if not subject.is_right(reply.text):
            self.faults[subject.name, work]["wrong text"] += 1
        return True


async def measure_cpu(figures, subject, work, seconds):
    concurrency = min(work.clients, _MOST_BYTES_AT_ONCE // work.image_bytes)
    process, came = subject.process, []

    async def call():
        reply = await ask(session, process.url, work, subject.headers)
        came.append(figures.check(subject, work, reply))

    async with client() as session:
        await keep_asking(call, concurrency, lambda: False)  # opens the connections
        await asyncio.sleep(_SETTLING_SECONDS)
        if not all(came):
            return
        came.clear()
        before, started = process.cpu_seconds(), time.monotonic()
        await keep_asking(call, concurrency, lambda: time.monotonic() < started + seconds)
        elapsed = time.monotonic() - started
        await asyncio.sleep(_SETTLING_SECONDS)
        if all(came):
            figures.add("cpu", subject.name, work, (process.cpu_seconds() - before) / len(came))
            figures.add("rate", subject.name, work, len(came) / elapsed)


async def measure_latency(figures, subjects, work, calls):
    """One call at a time, to each subject in turn."""
    async with client() as session:
        for number in range(calls + 1):
            for subject in subjects:
                url, headers = subject.process.url, subject.headers
                reply = await ask(session, url, work, headers, times_text=True)
                if figures.check(subject, work, reply) and number:  # the first one connects
                    seconds = reply.seconds_to_text if work.stream else reply.seconds
                    figures.add("latency", subject.name, work, seconds or reply.seconds)


def measure_signing(figures, work, calls=200):
    """What botocore alone takes to sign such a request."""
    form, credentials = FORMATS[work.format], Credentials("AKIDSIDECAR", "dummy")
    body, before = form.body(work.image_bytes), time.process_time()
    for _ in range(calls):
        request = AWSRequest("POST", f"http://127.0.0.1{form.path}", data=body)
        SigV4Auth(credentials, "bedrock", "us-east-1").add_auth(request)
    figures.add("cpu", "signing", work, (time.process_time() - before) / calls)
