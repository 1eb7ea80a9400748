"""Reading each new page and handing the result to the callback: in the caller's thread, or in the background."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from inkrec.live.page import Page
from inkrec.result import Result

Read = Callable[[Page], Result]
Callback = Callable[[Result], object]

logger = logging.getLogger("inkrec")


class Delivery(Protocol):
    result: Result

    def submit(self, page: Page) -> None:
        """Take the next page, or raise to refuse it. Called under the recognizer's lock, so pages come in order."""

    def flush(self) -> None:
        """Called once that lock is released, which lets callbacks call back in from any thread."""

    def wait(self, timeout: float | None) -> Result: ...

    def close(self) -> None: ...


class Immediate:
    """Every page is read before the edit returns, and every result is delivered, in order."""

    def __init__(self, read: Read, on_result: Callback) -> None:
        self.result = read(Page())
        self._read = read
        self._on_result = on_result
        self._undelivered: deque[Result] = deque()
        self._delivering = threading.Lock()

    def submit(self, page: Page) -> None:
        self.result = self._read(page)
        self._undelivered.append(self.result)

    def flush(self) -> None:
        # Whoever is already delivering takes the new result too, so callbacks never nest or overlap.
        failures = []
        while self._undelivered and self._delivering.acquire(blocking=False):
            try:
                if self._undelivered:
                    self._on_result(self._undelivered.popleft())
            except Exception as error:
                failures.append(error)
            finally:
                self._delivering.release()
        if failures:
            raise failures[0]

    def wait(self, timeout: float | None) -> Result:
        return self.result

    def close(self) -> None:
        pass


class Background:
    """A worker reads the newest page only. A result that an edit has overtaken is dropped."""

    def __init__(self, read: Read, on_result: Callback) -> None:
        self._newest = Page()
        self.result = read(self._newest)
        self._read = read
        self._on_result = on_result
        self._failure: Exception | None = None
        self._busy = False
        self._changed = threading.Condition()
        self._this_thread = threading.local()
        # An executor's thread ends with its owner, and finishes its work before the interpreter exits.
        self._worker = ThreadPoolExecutor(1, "inkrec", setattr, (self._this_thread, "is_worker", True))

    def submit(self, page: Page) -> None:
        with self._changed:
            if not self._busy:
                self._worker.submit(self._catch_up)
            self._newest, self._busy = page, True

    def flush(self) -> None:
        pass

    def wait(self, timeout: float | None) -> Result:
        with self._changed:
            if not self._changed.wait_for(lambda: not self._busy or self._in_callback(), timeout):
                raise TimeoutError(f"no result within {timeout} s")
            if self._failure:
                raise self._failure
            return self.result

    def close(self) -> None:
        self._worker.shutdown(wait=not self._in_callback())

    def _in_callback(self) -> bool:
        return hasattr(self._this_thread, "is_worker")

    def _catch_up(self) -> None:
        done = None
        while True:
            with self._changed:
                if (page := self._newest) is done:
                    self._busy = False
                    self._changed.notify_all()
                    return
            self._deliver(page)
            done = page

    def _deliver(self, page: Page) -> None:
        try:
            result = self._read(page)
        except Exception as error:
            logger.exception("recognition failed; the ink is kept")
            self._failure = error
            return
        with self._changed:
            if page is not self._newest:
                return
            self.result, self._failure = result, None
        try:
            self._on_result(result)
        except BaseException:  # even SystemExit: it would end the worker alone, and leave `wait` hanging
            logger.exception("on_result raised; the ink is kept")
