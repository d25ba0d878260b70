"""Read a scrape."""

from functools import lru_cache

from prometheus_client.parser import text_string_to_metric_families


def samples_in(text):
    return [_sample(line) for line in text.splitlines() if not line.startswith("#")]


# The parser takes longer than most tests, and most lines are the same in every scrape.
@lru_cache(maxsize=20_000)
def _sample(line):
    (family,) = text_string_to_metric_families(line)
    return family.samples[0]
