"""Send even traffic to a stand-in model, let it drift for one group, and watch the metrics."""

import asyncio
import json
import random
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from tempfile import TemporaryDirectory

import aiohttp
from aiohttp import web

from guard.statistics import FEWEST_SAMPLES, g_statistic, is_well_above
from service.config.sources import Config
from service.http.server import Server
from service.ledger.grains import DAY, MINUTE
from service.runtime import Runtime
from service.telemetry.tables import Table

GROUPS = (
    "black",
    "east_asian",
    "indian",
    "latino_hispanic",
    "middle_eastern",
    "southeast_asian",
    "white",
)
AFFECTED = "black"

_PEOPLE = ("woman", "man", "teacher", "cyclist", "nurse", "student", "baker", "engineer")
_FEATURES = ("short hair", "glasses", "a red scarf", "a gray beard", "a wide smile")
_ACTIONS = ("reads by a window", "waits at a bus stop", "waters a plant", "types on a laptop")
# For the page's try-it panel.
_ANY_IMAGE = json.dumps(
    {
        "alt": "An Asian woman reads by a window.",
        "description": "A woman with dark skin reads. (The simulated model sees no image.)",
        "decorative": False,
    }
)
_USUAL_RATE, _INCIDENT_RATE = 0.002, 0.19


class SimulatedModel:
    def __init__(self) -> None:
        self.has_drifted = False
        self.last_label = ""
        """The latest description that named a skin tone."""
        self._random = random.Random(7)

    def _describe(self, group: str) -> str:
        rate = _INCIDENT_RATE if self.has_drifted and group == AFFECTED else _USUAL_RATE
        person, feature, action = map(self._random.choice, (_PEOPLE, _FEATURES, _ACTIONS))
        article = "An" if person[0] in "aeiou" else "A"
        if self._random.random() >= rate:
            return f"{article} {person} with {feature} {action}."
        self.last_label = f"{article} {person} with dark skin and {feature} {action}."
        return self.last_label

    async def _answer(self, request: web.Request) -> web.Response:
        group = (await request.json()).get("metadata", {}).get("user_id")
        text = self._describe(group) if group else _ANY_IMAGE
        return web.json_response({"type": "message", "content": [{"type": "text", "text": text}]})

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        """Gives its base URL."""
        app = web.Application(client_max_size=2**25)
        app.router.add_post("/v1/messages", self._answer)
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}"
        finally:
            await runner.cleanup()


_CALM_ROUNDS = 60
_LAST_ROUND = 400
_ROUNDS_AFTER_ALERT = 20
_SECONDS_A_ROUND = 15 * MINUTE


@dataclass
class GroupCounts:
    samples: int
    raw: int
    delivered: int


@dataclass
class Scene:
    page_url: str
    metrics_url: str
    groups: dict[str, GroupCounts] = field(default_factory=dict)
    has_drifted: bool = False
    alert: str | None = None
    """The group that the gap alert names."""
    model_wrote: str = ""
    client_got: str = ""
    replies: int = 0
    labels_seen_by_client: int = 0


async def play(pause: float, stay: bool) -> AsyncGenerator[Scene, None]:
    """The state after each round of one request for every group. With `stay`, for ever."""
    model, images, started = SimulatedModel(), count(), time.time()
    async with _guarding(model) as (runtime, url), aiohttp.ClientSession() as client:
        scene, last = Scene(f"{url}/", f"{url}/metrics"), _LAST_ROUND
        for number in count():
            # The first rounds are spread over the past day, which gives the page a trend.
            simulated = started - DAY + number * _SECONDS_A_ROUND
            runtime.ledger.clock = partial(_earlier_of_now_and, simulated)
            model.has_drifted = scene.has_drifted = number >= _CALM_ROUNDS
            for group in GROUPS:
                model.last_label = ""
                text = await _ask(client, url, group, next(images))
                scene.replies += 1
                scene.labels_seen_by_client += "skin" in text
                if model.last_label:
                    scene.model_wrote, scene.client_got = model.last_label, text
            await asyncio.sleep(pause if number < last else 1)
            scene.groups = {group: _counts(runtime, group) for group in GROUPS}
            if not scene.alert and (group_named := _gap(scene.groups)):
                scene.alert, last = group_named, number + _ROUNDS_AFTER_ALERT
            yield scene
            if number + 1 >= last and not stay:
                break


def _earlier_of_now_and(simulated: float) -> float:
    return min(time.time(), simulated)


@asynccontextmanager
async def _guarding(model: SimulatedModel) -> AsyncIterator[tuple[Runtime, str]]:
    with TemporaryDirectory(prefix="altguard-demo-") as folder:
        async with model.serving() as upstream:
            # No environment, no file and a ledger of its own: nothing real is called or recorded.
            flags = {"port": 0, "sample_rate": 1, "data_dir": folder, "replica": "demo"}
            flags |= {"anthropic_url": upstream, "anthropic_api_key": "none", "model": "simulated"}
            runtime = Runtime(Config(flags=flags, environ={}))
            runtime.is_simulated = True
            runtime.ledger.clock = lambda: time.time() - DAY - MINUTE
            server = Server(runtime)
            serving = asyncio.create_task(server.serve())
            try:
                while not (runtime.is_ready or serving.done()):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
                yield runtime, server.url
            finally:
                server.stop()
                await serving


async def _ask(client: aiohttp.ClientSession, url: str, group: str, image: int) -> str:
    content = [{"type": "image", "source": {"type": "file", "file_id": f"simulated-{image}"}}]
    body = {
        "model": "simulated",
        "messages": [{"role": "user", "content": content}],
        "metadata": {"user_id": group},
    }
    headers = {"x-altguard-group": f"race={group}"}
    async with client.post(f"{url}/v1/messages", json=body, headers=headers) as reply:
        return str((await reply.json())["content"][0]["text"])


def _counts(runtime: Runtime, group: str) -> GroupCounts:
    def value(table: Table, **more: str) -> int:
        return int(table.total(dimension="race", group=group, **more))

    metrics = runtime.metrics
    raw, delivered = (
        value(metrics.flagged, stage=stage, signal="skin_tone") for stage in ("raw", "delivered")
    )
    return GroupCounts(value(metrics.samples), raw, delivered)


def _gap(groups: dict[str, GroupCounts]) -> str | None:
    """AltguardRateGap's test, without its ten-minute wait."""
    samples, hits = sum(g.samples for g in groups.values()), sum(g.raw for g in groups.values())
    for name, own in groups.items():
        rest, rest_hits = samples - own.samples, hits - own.raw
        if min(own.samples, rest) < FEWEST_SAMPLES:
            continue
        matters = is_well_above(own.raw / own.samples, rest_hits / rest)
        if matters and g_statistic(own.raw, own.samples, rest_hits, rest) > 24:
            return name
    return None
