"""`POST /v1/neutralize`: the filter, for describers that are not proxied."""

import asyncio
from dataclasses import asdict, dataclass
from functools import partial
from typing import Self

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, ConfigDict, Field, model_validator

from guard import Edit, Kept, Result
from guard.stream import Shape
from service.exchange.errors import RefusalError, RequestError
from service.exchange.exchange import Exchange
from service.exchange.record import OUTCOMES
from service.exchange.texts import doubts_in
from service.http.bodies import Bodies, without_stalling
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


def neutralize_routes(runtime: Runtime, bodies: Bodies) -> APIRouter:
    router = APIRouter(tags=["guard"], responses=DOCUMENTED_ERRORS | DOCUMENTED_VERDICT)

    async def neutralize_one(
        request: Request, asked: NeutralizeRequest, text: str, item: str | None = None
    ) -> Neutralized:
        with runtime.exchange(
            app_of(request.scope), "neutralize", request.headers, Exchange
        ) as exchange:
            exchange.identify(item=item)
            result = Result(text, (), "clean")
            with exchange.tolerating():
                work = partial(exchange.texts.filter, text, shape=asked.shape, lang=asked.lang)
                result = await without_stalling(work, len(text))
        delivered = result.text if exchange.admission.enforces else text
        return Neutralized(delivered, exchange.outcome, result.edits, result.kept)

    async def neutralize_each(request: Request, asked: NeutralizeRequest) -> list[Neutralized]:
        results = []
        for index, text in enumerate(asked.texts or ()):
            try:
                results.append(await neutralize_one(request, asked, text, f"texts.{index}"))
            except RefusalError as error:
                raise error.within(f"texts.{index}") from None
            await asyncio.sleep(0)  # a long batch lets other requests through
        return results

    documented = documented_body({"application/json": NeutralizeRequest.model_json_schema()})

    @router.post(
        "/v1/neutralize", response_model=Neutralized | NeutralizedTexts, openapi_extra=documented
    )
    async def neutralize(request: Request) -> Response:
        """Filter `text`, giving `text`, `outcome`, `edits` and `kept`; or `texts`: `results`."""
        async with bodies.read(request.headers, request.receive) as body:
            if len(body) > runtime.settings.max_reply:
                raise RequestError(413, "too_large", "the body is larger than max_reply")
            bodies.check_nesting(body)
            asked = validated(NeutralizeRequest, parse_json(body))
            check_language(asked.lang)
            if asked.text is None:
                results = await neutralize_each(request, asked)
            else:
                results = [await neutralize_one(request, asked, asked.text)]
        outcome = min((result.outcome for result in results), key=OUTCOMES.index, default="clean")
        doubts = sum(doubts_in(result.kept) for result in results)
        reply = NeutralizedTexts(results) if asked.text is None else results[0]
        return json_response(asdict(reply), headers=verdict_headers(outcome, doubts))

    return router
