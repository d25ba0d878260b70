"""Put the guard under load and abuse, on loopback. Exits with 1 if a check fails."""

import argparse
import os
import resource
import signal
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import uvloop

from tests.benchmarks.stress.crowd import crowd
from tests.benchmarks.stress.heavy import heavy
from tests.benchmarks.stress.hostile import hostile
from tests.benchmarks.stress.mixed import mixed
from tests.benchmarks.stress.signals import reload, sigterm
from tests.benchmarks.stress.soak import soak
from tests.benchmarks.stress.vanishing import vanishing

_SCENARIOS = {
    each.__name__: each for each in (crowd, hostile, vanishing, reload, sigterm, soak, heavy, mixed)
}


async def _run(name, scenario):
    print(f"\n{name}, load average {os.getloadavg()[0]:.1f}", flush=True)
    started, holds = time.monotonic(), True
    with tempfile.TemporaryDirectory() as folder:
        async for check in scenario(Path(folder)):
            print(
                f"  {'ok' if check.holds else 'FAILED':6} {check.claim}: {check.found}", flush=True
            )
            holds &= check.holds
    print(f"  in {time.monotonic() - started:.0f} s")
    return holds


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.stress", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=_SCENARIOS, default=list(_SCENARIOS))
    parser.add_argument("--requests", type=int, default=200_000, help="in the soak")
    options = parser.parse_args()
    if options.requests < 1_000 or options.requests % 1_000:
        parser.error("--requests must be a multiple of 1000")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped too
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    scenarios = _SCENARIOS | {"soak": partial(soak, requests=options.requests)}
    results = [uvloop.run(_run(name, scenarios[name])) for name in options.only]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
