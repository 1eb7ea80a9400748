"""The HTTP endpoints."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel

from . import answers, limits, schemas
from .guards import address_of
from .settings import Settings
from .workers import Pool

_STROKE_START = re.compile(rb"\[\s*\[")


def routes(settings: Settings, pool: Pool) -> APIRouter:
    router = APIRouter()

    async def answer(request: Request, work: Callable[[], str], size: int, strokes: int) -> Response:
        heavy = size > limits.LIGHT_BYTES or strokes > limits.LIGHT_STROKES
        async with pool.worker(("http", address_of(request)), heavy) as worker:
            return Response(await pool.call(worker, work), media_type="application/json")

    @router.post("/recognize", **_documented(schemas.Recognize, schemas.Recognized))
    async def recognize(
        request: Request,
        domain: Annotated[str | None, Query(description="In place of the body's.")] = None,
        format: Annotated[str | None, Query(description="In place of the body's.")] = None,
    ) -> Response:
        """Read one ink."""
        body = await _body(request)
        query = {name: value for name, value in (("domain", domain), ("format", format)) if value}
        work = partial(answers.recognize, settings, body, query)
        return await answer(request, work, len(body), len(_STROKE_START.findall(body, 0, limits.LIGHT_BYTES)))

    @router.post("/v3/strokes", **_documented(schemas.MathpixRequest, schemas.MathpixAnswer))
    async def strokes(request: Request) -> Response:
        """Read math, for clients written for Mathpix's strokes endpoint."""
        body = await _body(request)
        work = partial(answers.recognize_like_mathpix, settings, body)
        return await answer(request, work, len(body), body.count(b"[") // 2)

    return router


async def _body(request: Request) -> bytes:
    too_large = HTTPException(413, f"the request is over the limit of {limits.MAX_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > limits.MAX_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(limits.UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.MAX_BYTES:
                    raise too_large
    except TimeoutError:
        raise HTTPException(408, "the request took too long to arrive") from None
    return bytes(body)


def _documented(request: type[BaseModel], response: type[BaseModel]) -> dict[str, Any]:
    """The body is declared by hand, as FastAPI would parse it in the one thread that serves everybody."""
    content = {"application/json": {"schema": request.model_json_schema()}}
    return {
        "response_model": response,
        "responses": {
            status: {"model": schemas.Refusal, "description": why} for status, why in schemas.REFUSALS.items()
        },
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }
