"""What the learned reader costs a real sidecar that scores every reply, and is given too many.

    python -m tests.benchmarks.reader_cost CAPTIONS.txt

Exits with 1 if it rests above 260 MB, or overspends its CPU budget by a fifth.
"""

import statistics
import sys
import time
from itertools import count, cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2

from tests.support.process import REST_SECONDS, Guard, free_port

PER_SECOND, SETTLE, SECONDS, BUDGET = 40, 40, 40, 0.1


def traffic(client, texts, seconds):
    """The time that each reply took."""
    began, times = time.monotonic(), []
    for number in range(seconds * PER_SECOND):
        time.sleep(max(0, began + number / PER_SECOND - time.monotonic()))
        sent = time.perf_counter()
        client.post("/v1/neutralize", json={"text": next(texts)}).raise_for_status()
        times.append(time.perf_counter() - sent)
    return times


def measure(captions, cpu):
    numbers = count()  # or the reader would remember the sentences
    texts = (text.replace(". ", f" {next(numbers)}. ") for text in cycle(captions))
    settings = {"ALTGUARD_SAMPLE_RATE": "1", "ALTGUARD_READER_CPU": str(cpu)}
    with (
        TemporaryDirectory() as folder,
        Guard(f"http://127.0.0.1:{free_port()}", Path(folder), settings) as guard,
        httpx2.Client(base_url=guard.url, timeout=30) as client,
    ):
        # Polish loads the language identifier.
        client.post("/v1/neutralize", json={"text": "Kobieta czyta gazetę w parku."})
        traffic(client, texts, SETTLE)
        before = guard.cpu_seconds()
        cuts = statistics.quantiles(traffic(client, texts, SECONDS), n=100)
        cores = (guard.cpu_seconds() - before) / SECONDS
        time.sleep(REST_SECONDS)
        print(
            f"reader_cpu {cpu}: rests at {guard.megabytes():.0f} MB,",
            f"peak {guard.megabytes('VmHWM'):.0f} MB, {cores:.3f} cores,",
            f"replies take {cuts[49] * 1000:.1f} ms (99%: {cuts[98] * 1000:.1f} ms),",
            f"scored {guard.totals('shadow_samples_total', 'dimension')['all']},",
            f"skipped {dict(guard.totals('shadow_skipped_total', 'reason'))},",
            f"dropped {dict(guard.totals('shadow_dropped_total', 'reason'))}",
        )
        return guard.megabytes(), cores


if __name__ == "__main__":
    captions = Path(sys.argv[1]).read_text("utf-8").splitlines()
    (_, without), (megabytes, cores) = measure(captions, 0), measure(captions, BUDGET)
    sys.exit(megabytes > 260 or cores - without > 1.2 * BUDGET)
