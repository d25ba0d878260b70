"""`POST /v1/neutralize`: the filter, for describers that are not proxied."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Self

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from guard import Edit, Kept, Result
from guard.stream import Shape
from service.capacity.workers import Work, size_of
from service.exchange.body import check_text_size
from service.exchange.errors import RefusalError, RequestError
from service.exchange.exchange import Exchange
from service.exchange.record import OUTCOMES
from service.exchange.texts import doubts_in
from service.http.bodies import Bodies, while_connected
from service.http.gate import app_of
from service.http.payloads import (
    DOCUMENTED_ERRORS,
    DOCUMENTED_VERDICT,
    documented_body,
    json_response,
    parse_json,
    validated,
    verdict_headers,
)
from service.providers.describers.base import check_language
from service.runtime import Runtime

_MOST_TEXTS = 1000
_SIZE_OF_COUNTING = 100


class NeutralizeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str | None = Field(default=None, examples=["An Asian woman reads."])
    texts: list[str] | None = Field(default=None, max_length=_MOST_TEXTS)
    lang: str | None = Field(default=None, description="Detected if left out.")
    shape: Shape | None = Field(default=None, description="Detected if left out.")

    @model_validator(mode="after")
    def _one_of(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise ValueError('send either "text" or "texts"')
        return self


@dataclass(frozen=True)
class Neutralized:
    text: str
    outcome: str
    edits: tuple[Edit, ...]
    kept: tuple[Kept, ...]


@dataclass(frozen=True)
class NeutralizedTexts:
    results: list[Neutralized]


class _Job:
    """The texts of one request. Each counts as a reply."""

    def __init__(
        self, asked: NeutralizeRequest, opening: Callable[[], AbstractContextManager[Exchange]]
    ) -> None:
        self._asked = asked
        self._opening = opening
        self._left = deque(asked.texts or () if asked.text is None else [asked.text])
        self.size = sum(size_of(text) + _SIZE_OF_COUNTING for text in self._left)

    def answer(self) -> Response:
        results: list[Neutralized] = []
        # Each exchange stays open to the end, since a client that leaves has got none of them.
        with ExitStack() as served:
            try:
                while self._left:
                    with ExitStack() as serving:
                        exchange = serving.enter_context(self._opening())
                        results.append(self._filter(exchange, self._left.popleft(), len(results)))
                        served.push(serving.pop_all())
            except Exception as error:
                served.close()  # only one text has failed
                if isinstance(error, RefusalError) and self._asked.texts:
                    error.within(f"texts.{len(results)}")
                raise
        outcome = min((each.outcome for each in results), key=OUTCOMES.index, default="clean")
        doubts = sum(doubts_in(each.kept) for each in results)
        reply = NeutralizedTexts(results) if self._asked.text is None else results[0]
        return json_response(reply, headers=verdict_headers(outcome, doubts))

    def _filter(self, exchange: Exchange, text: str, index: int) -> Neutralized:
        asked, result = self._asked, Result(text, (), "clean")
        exchange.identify(item=f"texts.{index}" if asked.texts else None)
        with exchange.tolerating():
            result = exchange.texts.filter(text, shape=asked.shape, lang=asked.lang)
        delivered = result.text if exchange.admission.enforces else text
        return Neutralized(delivered, exchange.outcome, result.edits, result.kept)

    def abort_the_rest(self) -> None:
        for _ in self._left:
            with suppress(asyncio.CancelledError, RequestError), self._opening():
                raise asyncio.CancelledError


def neutralize_routes(runtime: Runtime, bodies: Bodies) -> APIRouter:
    router = APIRouter(tags=["guard"], responses=DOCUMENTED_ERRORS | DOCUMENTED_VERDICT)

    async def serve(request: Request, body: bytes) -> Response:
        work = Work(runtime.workers)
        asked = await bodies.preparing(body, partial(read, body), work)
        app = app_of(request.scope)
        job = _Job(asked, partial(runtime.exchange, app, "neutralize", request.headers, Exchange))
        try:
            return await work.do(job.answer, job.size)
        except asyncio.CancelledError:
            await asyncio.to_thread(job.abort_the_rest)
            raise

    def read(body: bytes) -> NeutralizeRequest:
        asked = validated(NeutralizeRequest, parse_json(body))
        check_language(asked.lang)
        return asked

    documented = documented_body({"application/json": NeutralizeRequest.model_json_schema()})

    @router.post(
        "/v1/neutralize", response_model=Neutralized | NeutralizedTexts, openapi_extra=documented
    )
    async def neutralize(request: Request) -> Response:
        """Filter `text`, giving `text`, `outcome`, `edits` and `kept`; or `texts`: `results`."""
        async with bodies.read(request.headers, request.receive) as body:
            if len(body) > runtime.settings.max_reply:
                raise RequestError(413, "too_large", "the body is larger than max_reply")
            check_text_size(len(body), "the body")
            return await while_connected(request.receive, serve(request, body))

    return router
