"""The stress benchmark's scenarios, small, and without their checks of time and memory."""

import asyncio
import socket
import sys
from functools import partial

import pytest

from tests.benchmarks.proxy.traffic import FORMATS, dense
from tests.benchmarks.stress.crowd import crowd
from tests.benchmarks.stress.heavy import heavy, texts
from tests.benchmarks.stress.hostile import hostile
from tests.benchmarks.stress.mixed import mixed
from tests.benchmarks.stress.signals import reload, sigterm
from tests.benchmarks.stress.soak import soak
from tests.benchmarks.stress.vanishing import vanishing
from tests.support.postgres import programs
from tests.support.sidecar import eventually

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="these read /proc"),
    # aiohttp's client warns of any body past 1 MiB, and these clients mean to send such bodies.
    pytest.mark.filterwarnings("ignore:Sending a large body directly:ResourceWarning"),
]

SCENARIOS = [
    partial(crowd, calls=60, seconds=0, most_megabytes=None),
    partial(hostile, copies=1),
    partial(vanishing, copies=1),
    partial(reload, changes=2, concurrency=4),
    partial(sigterm, slow=20, stuck=0, concurrency=4),
    partial(soak, requests=600, stages=3, most_growth=None),
]


def failures(scenario, at_least):
    async def run():
        return [check async for check in scenario]

    checks = asyncio.run(run())
    assert len(checks) >= at_least
    return [check for check in checks if not check.holds]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.func.__name__)
def test_under_stress(scenario, tmp_path):
    assert failures(scenario(tmp_path), 5) == []


def test_heavy_inputs_and_clients_that_leave_them(tmp_path):
    kinds = {"texts": (lambda: texts(dense(1_300)), 4, {200})}

    assert failures(heavy(tmp_path, kinds, is_measured=False), 2) == []


def test_everything_at_once(tmp_path, needs):
    needs(programs(), "needs PostgreSQL's server programs")

    assert failures(mixed(tmp_path, seconds=8, side=300, chars=300), 7) == []


def test_a_client_that_stops_reading_is_dropped(start, provider):
    sidecar = start(body_timeout=1, profile="off")
    provider.says("It rains. " * 2_000_000)  # more than the kernel buffers
    provider.size = 100_000
    body = FORMATS["messages"].body(100, stream=True)
    head = f"POST /v1/messages HTTP/1.1\r\nhost: localhost\r\ncontent-length: {len(body)}\r\n\r\n"

    with socket.create_connection(("127.0.0.1", sidecar.port)) as client:
        client.sendall(head.encode() + body)

        eventually(lambda: sidecar.outcomes() == {"aborted": 1}, 60)
        eventually(lambda: provider.open_calls == 0)
