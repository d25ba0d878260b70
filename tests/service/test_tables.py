import random

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest

from service.telemetry.tables import Lengths, Table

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
