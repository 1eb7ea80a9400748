"""The web application: the pad's files, its WebSocket, the HTTP API and its documentation."""

import mimetypes
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response, WebSocket
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from inkrec import InkError

from ..notation import NOTATIONS
from . import api
from .guards import refusal
from .session import Session
from .settings import Settings
from .workers import Pool, WorkerError

WEB = Path(__file__).parents[1] / "web"

_STATUS: dict[type[Exception], int] = {InkError: 422, WorkerError: 500, ClientDisconnect: 400}


def create_app(settings: Settings, pool: Pool) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from outside.
    app = FastAPI(
        title="inkrec", summary="Pen strokes in, meaning out.", version=version("inkrec"), docs_url=None, redoc_url=None
    )
    app.include_router(api.routes(settings, pool))

    async def refuse(request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return refusal(error.status_code, error.detail)
        return refusal(_STATUS[type(error)], str(error))

    app.add_exception_handler(HTTPException, refuse)
    for kind in _STATUS:
        app.add_exception_handler(kind, refuse)

    @app.websocket("/live")
    async def live(socket: WebSocket) -> None:
        await Session(socket, settings, pool).run()

    @app.get("/domains", include_in_schema=False)
    async def domains() -> dict[str, Any]:
        return {"first": settings.domain, "notations": {name: each._asdict() for name, each in NOTATIONS.items()}}

    @app.get("/", include_in_schema=False)
    async def pad() -> Response:
        return FileResponse(WEB / "index.html")

    @app.get("/docs", include_in_schema=False)
    async def docs() -> Response:
        return FileResponse(WEB / "docs.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and browsers then refuse a module
    app.mount("/web", StaticFiles(directory=WEB))
    return app
