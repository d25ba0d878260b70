import itertools
import random
import threading

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily

from service.telemetry.metrics import Metrics
from service.telemetry.tables import Lengths, Table
from tests.support.sidecar import eventually

LABELS, BOUNDS = ("group", "dimension"), (25, 100)


def lines(text):
    return sorted(line for line in text.splitlines() if b"_created" not in line)


def test_tables_write_what_prometheus_client_writes():
    registry, chance = CollectorRegistry(), random.Random(0)
    counter = Counter("calls", "Calls.", LABELS, registry=registry)
    histogram = Histogram("size", "Size.", LABELS, buckets=BOUNDS, registry=registry)
    table, lengths = (
        Table("counter", "calls", "Calls.", LABELS),
        Lengths("size", "Size.", LABELS, BOUNDS),
    )

    for _ in range(200):
        key = chance.choice(["a", 'say "é"', "back\\slash\n", "{}"]), "all"
        amount = chance.choice([0, 1, 25, 26, 10**7])
        counter.labels(*key).inc(amount)
        table.add(*key, by=amount)
        histogram.labels(*key).observe(amount)
        lengths.observe(*key, length=amount)
        if chance.random() < 0.1:
            counter.remove(*key)
            table.remove(key[0])

        assert lines(table.exposition() + lengths.exposition()) == lines(generate_latest(registry))


def test_a_scrape_does_not_wait_for_the_figures_of_the_process(monkeypatch):
    readings, may_read = itertools.count(), threading.Semaphore(1)

    def collect(_):
        may_read.acquire(timeout=10)
        return [GaugeMetricFamily("process_open_fds", "", next(readings))]

    monkeypatch.setattr("prometheus_client.ProcessCollector.collect", collect)
    metrics = Metrics()

    assert b"process_open_fds 0.0" in metrics.exposition()
    assert b"process_open_fds 0.0" in metrics.exposition()
    may_read.release(100)
    eventually(lambda: b"process_open_fds 0.0" not in metrics.exposition())
