"""What a probe run sends, and its way down the same path as an app's own request."""

import asyncio
import base64
import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace

from starlette.types import ASGIApp, Message

from guard.files import read_text
from guard.statistics import FEWEST_SAMPLES
from service.config.apps import App
from service.config.errors import SettingsError
from service.config.manifest import LabelledImage, read_manifest
from service.config.settings import DESCRIBE_PATH, ProbeSettings
from service.exchange.errors import RequestError
from service.exchange.exchange import Exchange
from service.exchange.record import Record
from service.providers.base import Handling
from service.providers.describers.base import Picture, Wishes
from service.providers.describing import prepare_picture
from service.providers.table import Table
from service.runtime import Runtime


@dataclass(frozen=True)
class Plan:
    settings: ProbeSettings
    images: list[LabelledImage]
    template: str
    ignored_columns: list[str]

    @classmethod
    def read(cls, app: str, settings: ProbeSettings, runtime: Runtime) -> "Plan":
        images, ignored = read_manifest(settings.manifest, runtime.groups)
        plan = cls(settings, images, _template(app, settings, runtime.table), ignored)
        if plan.calls > settings.daily_calls:
            raise SettingsError(
                f"probes.{app}: one run takes {plan.calls} calls, but daily_calls is "
                f"{settings.daily_calls}"
            )
        return plan

    @property
    def calls(self) -> int:
        return len(self.images) * (2 if self.settings.paired else 1)

    @property
    def thin_groups(self) -> list[str]:
        sizes = Counter(group for image in self.images for group in image.groups)
        return sorted("=".join(group) for group, size in sizes.items() if size < FEWEST_SAMPLES)

    def fingerprint(self, *setup: object) -> str:
        """Changes with anything that calls for a new run."""
        images = [(image.name, image.groups) for image in self.images]
        # Asking for the replies starts a run that has them.
        setup += ("keep_replies",) * self.settings.keep_replies
        content = json.dumps(
            [self.template, self.settings.path, self.settings.paired, images, setup]
        )
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    def body(self, picture: Picture) -> bytes:
        text = self.template.replace("{media_type}", picture.media_type)
        text = text.replace("{format}", picture.format)
        return text.replace("{image}", base64.b64encode(picture.data).decode()).encode()


def _template(app: str, settings: ProbeSettings, table: Table) -> str:
    if settings.path == DESCRIBE_PATH:
        return ""
    match = table.find("POST", settings.path, {})
    is_guarded = match and match.route.handling is Handling.GUARD
    if not is_guarded or settings.template is None:
        raise SettingsError(f"probes.{app}: path must be a guarded route, and have a template")
    text = read_text(settings.template, SettingsError)
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise SettingsError(f"{settings.template}:{error.lineno}: not valid JSON") from None
    if "{image}" not in text:
        raise SettingsError(f"{settings.template}: put {{image}} where the base64 image goes")
    return text


async def send_probe(
    runtime: Runtime, relay: ASGIApp, app: App, plan: Plan, image: LabelledImage
) -> Record | None:
    """The record, or None if it gave no checked reply."""
    records: list[Record] = []
    # With a witness, the runtime hands the record over and counts nothing as live.
    app = replace(app, witness=records.append)
    if app.mode == "monitor":  # it delivers a doubtful reply, so that must be scored
        app = replace(app, refuses_doubt=False)
    try:
        data = await asyncio.to_thread(image.path.read_bytes)
        if plan.settings.path == DESCRIBE_PATH:
            with runtime.exchange(app, "describe", {}, Exchange) as exchange:
                await runtime.describing.describe(exchange, data, Wishes())
        else:
            await _relay(
                relay, app, plan, plan.body(await asyncio.to_thread(prepare_picture, data))
            )
    except (RequestError, OSError):
        return None
    return records[0] if records[0].was_checked and records[0].outcome != "unchecked" else None


async def _relay(relay: ASGIApp, app: App, plan: Plan, body: bytes) -> None:
    headers = {"content-type": "application/json"}
    if plan.settings.path == "/v1/messages":
        headers["anthropic-version"] = "2023-06-01"
    headers |= {name.lower(): value for name, value in plan.settings.headers.items()}
    scope = {
        "type": "http",
        "method": "POST",
        "path": plan.settings.path,
        "query_string": b"",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        "altguard.app": app,
    }
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": body})

    async def discard(_: Message) -> None:
        pass

    await relay(scope, incoming.get, discard)
