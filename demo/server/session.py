"""One pad's WebSocket. The browser owns the page and its history, and sends what changed; each edit gets one answer."""

import asyncio
import json
import pickle
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Annotated

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from inkrec import InkError

from . import limits
from .guards import address_of
from .mirror import Page, Written, read_page
from .settings import Settings
from .workers import Pool, Worker, WorkerError

_sessions = count()

StrokeIds = Annotated[list[int], Field(max_length=limits.MAX_STROKES)]


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewStroke(_Message):
    id: int
    points: list[list[float | None]]


class Correction(_Message):
    strokes: StrokeIds
    label: str | None = Field(None, max_length=limits.MAX_LABEL)


class Edit(_Message):
    """What an edit leaves out stays as it is."""

    domain: str | None = None
    format: str | None = None
    erase: StrokeIds = []
    add: list[NewStroke] = Field([], max_length=limits.MAX_STROKES)
    pins: list[Correction] | None = Field(None, max_length=limits.MAX_STROKES)
    scratch_out: bool = False  # the last stroke of `add` is fresh from the pen


class Session:
    def __init__(self, socket: WebSocket, settings: Settings, pool: Pool) -> None:
        self._socket, self._settings, self._pool = socket, settings, pool
        self._page = Page(next(_sessions), settings.domain)
        self._allowance = limits.Allowance(limits.MESSAGES_PER_SECOND)
        self._worker: Worker | None = None
        self._was_slow = False

    async def run(self) -> None:
        await self._socket.accept()
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            data = message.get("text") or message.get("bytes") or ""
            if wait := self._allowance.wait():
                await asyncio.sleep(wait)  # a hasty writer is slowed down, and loses nothing
            self._allowance.spend(1 + len(data) / limits.BYTES_PER_MESSAGE)
            try:
                await self._socket.send_text(await self._answer(data))
            except WebSocketDisconnect:
                return

    async def _answer(self, data: str | bytes) -> str:
        """A refused edit changes nothing."""
        try:
            edit = Edit.model_validate_json(data)
            return await self._read(_edited(self._page, edit), edit, len(data))
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            return json.dumps({"error": f"{'.'.join(map(str, fault['loc'])) or 'message'}: {fault['msg']}"[:200]})
        except (InkError, WorkerError) as error:
            return json.dumps({"error": str(error)})

    async def _read(self, page: Page, edit: Edit, size: int) -> str:
        unread = len(edit.add) if page.domain == self._page.domain else len(page.strokes)
        heavy = self._was_slow or unread > limits.LIGHT_STROKES or size > limits.LIGHT_BYTES
        fresh = edit.add[-1].id if edit.scratch_out and edit.add else None
        work = partial(read_page, page, fresh, self._settings.options_for(page.domain))
        async with self._pool.worker(("pad", address_of(self._socket)), heavy, self._worker) as self._worker:
            try:
                scratched, answer = await self._pool.call(self._worker, work)
            finally:
                self._was_slow = self._worker.last_cost > limits.LIGHT_SECONDS
        self._page = page.without(scratched)
        return answer


def _edited(page: Page, edit: Edit) -> Page:
    page = page.without(edit.erase)
    added = {stroke.id: Written(pickle.dumps(stroke.points), len(stroke.points)) for stroke in edit.add}
    strokes = dict(sorted({**page.strokes, **added}.items()))
    limits.check_ink(len(strokes), sum(stroke.length for stroke in strokes.values()))
    domain = edit.domain or page.domain
    pins = page.pins if domain == page.domain else {}
    if edit.pins is not None:
        pins = {frozenset(pin.strokes): pin.label for pin in edit.pins}
        pinned = [stroke for ids in pins for stroke in ids]
        if len(pinned) != len(strokes.keys() & pinned):
            raise InkError("each pin needs strokes of its own that are on the page")
    return replace(page, domain=domain, format=edit.format or page.format, strokes=strokes, pins=pins)
