"""Recognition runs in processes of its own, shared out so that no client can hold up the others."""

import asyncio
import logging
import math
import signal
import time
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext, suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import TypeVar
from weakref import WeakValueDictionary

from inkrec import InkError

from . import limits

T = TypeVar("T")

_PATIENCE_SECONDS = 0.025  # how long a page waits for the worker that has it cached


class WorkerError(Exception):
    """Recognition failed, through no fault that the user can put right."""


class Worker:
    def __init__(self) -> None:
        self.last_cost = 0.0  # in seconds of processor time, which a busy machine does not stretch
        self._start()

    def call(self, function: Callable[[], T], seconds: float | None = None) -> T:
        """A worker that dies or runs out of time is replaced."""
        self.last_cost = math.inf
        try:
            self._pipe.send(function)
            if not self._pipe.poll(seconds):
                self._restart()
                raise InkError(f"this ink takes more than {seconds:g} s to read")
            outcome, self.last_cost = self._pipe.recv()
        except (EOFError, OSError):
            self._restart()
            raise WorkerError("the recognizer stopped; try again") from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        self._closed = True
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = get_context("spawn")  # a fork would inherit the clients' sockets
        self._pipe, own_end = context.Pipe()
        self._process = context.Process(target=_work, args=(own_end,), daemon=True)
        self._process.start()
        self._closed = False
        own_end.close()

    def _restart(self) -> None:
        if not self._closed:
            self.close()
            self._start()


def _work(pipe: Connection) -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server answers Ctrl-C
    with suppress(EOFError, OSError):  # the server is gone
        while True:
            function, start = pipe.recv(), time.process_time()
            try:
                outcome = function()
            except (InkError, OSError) as error:
                outcome = InkError(str(error))
            except Exception:
                logging.getLogger("inkrec").exception("recognition failed")
                outcome = WorkerError("recognition failed; the server's log has the cause")
            pipe.send((outcome, time.process_time() - start))


class Pool:
    """Heavy work gets a third of the workers, and each client a short place in the queue for the rest."""

    def __init__(self, count: int) -> None:
        self._workers = [Worker() for _ in range(count)]
        self._idle = list(self._workers)
        self._freed = asyncio.Condition()
        self._heavy = asyncio.Semaphore(max(1, count // 3))
        self._places: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._threads = ThreadPoolExecutor(count)

    def run_everywhere(self, function: Callable[[], object]) -> None:
        """Before serving begins."""
        list(self._threads.map(lambda worker: worker.call(function), self._workers))

    @asynccontextmanager
    async def worker(self, client: Hashable, heavy: bool, favourite: Worker | None = None) -> AsyncIterator[Worker]:
        places = self._places.setdefault(client, asyncio.Semaphore(2 * len(self._workers)))
        async with self._heavy if heavy else nullcontext(), places:
            worker = await self._take(favourite)
            try:
                yield worker
            finally:
                async with self._freed:
                    self._idle.append(worker)
                    self._freed.notify_all()

    async def call(self, worker: Worker, function: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, worker.call, function, limits.RECOGNITION_SECONDS)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    async def _take(self, favourite: Worker | None) -> Worker:
        async with self._freed:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self._freed.wait_for(lambda: favourite is None or favourite in self._idle)
            await self._freed.wait_for(lambda: self._idle)
            worker = favourite if favourite and favourite in self._idle else self._idle[0]
            self._idle.remove(worker)
            return worker
