"""The speed benchmark still runs, and its verdicts can fail. Nothing here is timed."""

import asyncio
import sys

import pytest

from tests.benchmarks.proxy import report, subjects
from tests.benchmarks.proxy.measure import Figures, measure_cpu
from tests.benchmarks.proxy.provider import start_tls_provider


@pytest.mark.skipif(sys.platform != "linux", reason="it reads another process's CPU clock")
def test_images_are_forwarded_and_measured_over_tls(tmp_path):
    provider, *tls = start_tls_provider(tmp_path / "provider")
    figures = Figures()
    with provider:
        guard = subjects.guard_over_tls(*tls, provider, tmp_path / "guard")
        with guard.process:
            for work in (report.USUAL, report.BEDROCK):
                asyncio.run(measure_cpu(figures, guard, work, seconds=0))
                assert figures.median("cpu", guard.name, work) > 0

    assert (figures.checked[guard.name], figures.faults) == (128, {})


@pytest.mark.parametrize(("cpu", "is_met"), [(4.9, True), (5.1, False)])
def test_a_target_is_a_ratio_within_the_run(cpu, is_met):
    figures = Figures()
    for speed in (1, 2, 5):
        figures.add("cpu", "nginx", report.USUAL, speed)
        figures.add("cpu", report.GUARD, report.USUAL, speed * cpu)

    assert report.print_targets(figures) is is_met
