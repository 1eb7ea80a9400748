"""Where work runs: processes of this machine, or a Dask cluster."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from typing import Any, Protocol

from inkrec.ink import InkError

CONNECT_SECONDS = 10


class WorkerDied(Exception):
    """The work was lost with its worker. The other workers, or new ones, take further work."""


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def submit(self, call: Callable[[Any], Any], argument: Any) -> Future[Any]: ...

    def result(self, future: Future[Any]) -> Any: ...

    def close(self) -> None: ...


class Processes:
    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = self._start()

    def submit(self, call: Callable[[Any], Any], argument: Any) -> Future[Any]:
        try:
            return self._pool.submit(call, argument)
        except BrokenExecutor:
            self.close()
            self._pool = self._start()
            return self._pool.submit(call, argument)

    def result(self, future: Future[Any]) -> Any:
        try:
            return future.result()
        except BrokenExecutor:
            raise WorkerDied from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self) -> Executor:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # A fork shares the loaded models and starts at once; only Linux makes that safe.
        context = get_context("fork" if sys.platform == "linux" else "spawn")
        return ProcessPoolExecutor(self.count, context, _prepare_process)


def _prepare_process() -> None:
    from multiprocessing import parent_process

    from threadpoolctl import threadpool_limits

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=end_with_parent, daemon=True).start()  # a killed run leaves no workers behind


class Cluster:
    """Dask itself runs again what a dying worker held, and gives up on work that kills several."""

    def __init__(self, address: str) -> None:
        from distributed import Client

        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # a lost scheduler is told in one line
        self._address = address
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InkError(f"{address}: no Dask scheduler answers there") from None
        self._executor = self._client.get_executor(pure=False)
        self._count, self._counted = 1, -float("inf")

    @property
    def count(self) -> int:
        if time.monotonic() > self._counted + CONNECT_SECONDS:  # workers come and go
            self._count, self._counted = max(1, sum(self._client.nthreads().values())), time.monotonic()
        return self._count

    def submit(self, call: Callable[[Any], Any], argument: Any) -> Future[Any]:
        if self._client.status != "running":
            raise self._lost()
        return self._executor.submit(call, argument)

    def result(self, future: Future[Any]) -> Any:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            raise WorkerDied from None
        except CancelledError:
            raise self._lost() from None

    def close(self) -> None:
        self._client.close()

    def _lost(self) -> InkError:
        return InkError(f"{self._address}: lost the Dask scheduler")
