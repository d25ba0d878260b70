"""Describe many image files, and pay for none of them twice."""

import asyncio
import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import astuple
from itertools import takewhile
from pathlib import Path

from service.config.apps import App
from service.documents.results import DIGEST_LENGTH, Result, Results
from service.exchange.errors import RequestError
from service.exchange.exchange import Exchange
from service.providers.describers.base import Wishes
from service.providers.describers.bulk import (
    NotAskedError,
    Patient,
    run_until_stopped,
    was_answered,
    work_through,
)
from service.runtime import Runtime


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:DIGEST_LENGTH]


class Run:
    def __init__(
        self, runtime: Runtime, app: App, usual: Wishes, output: Path | None, retries_failed: bool
    ) -> None:
        self._runtime, self._app, self._retries_failed = runtime, app, retries_failed
        settings = runtime.settings
        setup = (settings.chosen_describer, settings.model, app.name, app.profile.name, app.mode)
        self._results = Results(output, _digest(*setup, *astuple(usual))[:8]) if output else None
        self._answers: dict[str, asyncio.Task[Result]] = {}
        self._patient: Patient | None = None
        self._is_stopping = False
        self.reused = 0

    @property
    def given_up(self) -> str | None:
        return self._patient.given_up if self._patient else None

    def describe(
        self,
        images: Mapping[Path, Wishes],
        concurrency: int,
        on_result: Callable[[Path, Result], None],
        on_stopping: Callable[[], None],
    ) -> None:
        """Raises KeyboardInterrupt if it was stopped, once the calls under way have ended."""

        async def describe_one(file: Path) -> None:
            try:
                result = {"file": os.fspath(file)} | await self._result(file, images[file])
            except NotAskedError:
                return
            if self._results:
                self._results.add(result)
            on_result(file, result)

        async def describe_all() -> None:
            describing = self._runtime.describing
            try:
                self._patient = await describing.be_patient()
                files = takewhile(lambda _: not (self._is_stopping or self.given_up), images)
                await work_through(files, describe_one, concurrency)
            finally:
                await describing.close()

        def wind_down() -> None:
            self._is_stopping = True
            if self._patient:
                self._patient.is_stopping = True
            on_stopping()

        try:
            with asyncio.Runner() as runner:
                run_until_stopped(runner, describe_all(), wind_down)
        finally:
            if self._results:
                self._results.tidy()

    async def _result(self, file: Path, wishes: Wishes) -> Result:
        try:
            image = await asyncio.to_thread(self._read, file)
        except OSError as error:
            return {"error": error.strerror or str(error), "request": ""}
        key = _digest(hashlib.sha256(image).hexdigest(), *astuple(wishes))
        request = self._results.request(key) if self._results else key
        earlier = self._results.answer_to(request) if self._results else None
        if earlier and not (self._retries_failed and "error" in earlier):
            self.reused += 1
            return {key: value for key, value in earlier.items() if key != "file"}
        if request not in self._answers:  # or else a copy of the image has been asked about
            self._answers[request] = asyncio.create_task(self._ask(image, wishes, request))
        return await self._answers[request]

    def _read(self, file: Path) -> bytes:
        if file.stat().st_size > self._runtime.settings.max_body:
            raise OSError("the file is larger than max_body")
        return file.read_bytes()

    async def _ask(self, image: bytes, wishes: Wishes, request: str) -> Result:
        runtime = self._runtime
        try:
            with runtime.exchange(self._app, "describe", {}, Exchange) as exchange:
                described = await runtime.describing.describe(exchange, image, wishes)
        except NotAskedError:
            raise
        except RequestError as error:
            return {"error": error.message, "request": request * was_answered(error)}
        return described.as_json() | {"request": request}
