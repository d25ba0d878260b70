"""Measure the guard beside nginx, LiteLLM and Portkey. Exits with 1 if a target is missed."""

import argparse
import asyncio
import os
import re
import signal
import sys
import tempfile
import warnings
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import uvloop

from tests.benchmarks.proxy import report, subjects
from tests.benchmarks.proxy.isolation import isolate
from tests.benchmarks.proxy.measure import Figures, measure_cpu, measure_latency, measure_signing
from tests.benchmarks.proxy.provider import start_tls_provider
from tests.benchmarks.proxy.report import (
    ALONE,
    BEDROCK,
    BEDROCK_STREAMED,
    EARLIER,
    GUARD,
    GUARD_TLS,
    HUGE,
    LARGE,
    SMALL,
    STREAMED,
    USUAL,
)
from tests.support.process import REST_SECONDS

# The gateways would need configuring for Bedrock, and take seconds over each huge image.
_OURS = [GUARD, EARLIER, GUARD_TLS]
_ONLY_FOR = {BEDROCK: _OURS, BEDROCK_STREAMED: _OURS, HUGE: [*_OURS, "nginx"]}


def _options():
    def path(text):
        return Path(text).resolve()

    parser = argparse.ArgumentParser("python -m tests.benchmarks.proxy", description=__doc__)
    parser.add_argument("--litellm", type=path, help="a virtual environment with litellm[proxy]")
    parser.add_argument("--portkey", type=path, help="an npm prefix with @portkey-ai/gateway")
    parser.add_argument("--earlier", type=path, help="a checkout of an earlier altguard")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1.5, help="of each run in a round")
    parser.add_argument("--calls", type=int, default=300, help="for the latency at each size")
    return parser.parse_args()


def _start(options, is_isolated, provider, tls, folder, stack):
    starters = {
        "nginx": subjects.nginx,
        GUARD: subjects.guard,
        EARLIER: partial(subjects.earlier_guard, checkout=options.earlier),
        GUARD_TLS: partial(subjects.guard_over_tls, *tls),
        "Portkey": partial(subjects.portkey, prefix=options.portkey),
        "LiteLLM": partial(subjects.litellm, environment=options.litellm),
    }
    for name, start in starters.items():
        try:
            if name in ("Portkey", "LiteLLM") and not is_isolated:
                raise subjects.MissingError("no network namespace could be made to hold it")
            subject = start(provider, folder / name)
        except subjects.MissingError as reason:
            print(f"{name} is skipped: {reason}")
        else:
            stack.enter_context(subject.process)
            yield subject


async def _rounds(figures, running, works, options):
    for number in range(options.rounds):
        print(f"round {number + 1}, load average {os.getloadavg()[0]:.1f}", file=sys.stderr)
        for work in works:
            for subject in running[:: -1 if number % 2 else 1]:
                if subject.name in _ONLY_FOR.get(work, [subject.name]):
                    await measure_cpu(figures, subject, work, options.seconds)
            if work == BEDROCK:
                measure_signing(figures, work)


async def _measure(figures, provider, running, options):
    for subject in running:  # Node.js compiles as it runs, and LiteLLM imports
        await measure_cpu(Figures(), subject, USUAL, options.seconds)
    await _rounds(
        figures, running, (SMALL, USUAL, ALONE, BEDROCK, STREAMED, BEDROCK_STREAMED), options
    )
    await asyncio.sleep(REST_SECONDS)
    for subject in running:
        figures.add("busy", subject.name, None, subject.process.megabytes("VmHWM"))
        figures.add("resident", subject.name, None, subject.process.megabytes())
    await _rounds(figures, running, (LARGE, HUGE), options)
    for subject in running:
        figures.add("peak", subject.name, None, subject.process.megabytes("VmHWM"))
    calls = options.calls
    everyone = [subjects.direct(provider), *running]
    for work, count in {SMALL: calls, USUAL: calls, LARGE: calls // 3, STREAMED: 7}.items():
        await measure_latency(figures, everyone, work, count)


def main():
    options, is_isolated, figures = _options(), isolate(), Figures()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the subjects are stopped too
    warnings.simplefilter("ignore", ResourceWarning)  # aiohttp's, at each large body
    processor = re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1]
    print(f"{processor}, {os.cpu_count()} cores, Python {sys.version.split()[0]}")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        provider, *tls = start_tls_provider(folder / "provider")
        stack.enter_context(provider)
        for number in range(options.rounds - 1):
            with subjects.guard(provider, folder / f"start-{number}").process as fresh:
                figures.add("ready", GUARD, None, fresh.seconds_to_ready)
        running = list(_start(options, is_isolated, provider, tls, folder, stack))
        for subject in running:
            figures.add("ready", subject.name, None, subject.process.seconds_to_ready)
        uvloop.run(_measure(figures, provider, running, options))
    report.print_figures(figures, [subject.name for subject in running])
    return 0 if report.print_targets(figures) else 1


if __name__ == "__main__":
    sys.exit(main())
