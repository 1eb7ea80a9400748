"""Recognizing a stream of records in order, in this process or on workers."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, Generic, TypeVar

from inkrec.batch.sources import Record
from inkrec.batch.workers import Cluster, Processes, WorkerDied, Workers
from inkrec.domains import Reader, open_reader
from inkrec.ink import Ink, InkError
from inkrec.recognizer import read_ink, resolve_options
from inkrec.result import Result

CHUNK_STROKES = 200  # enough work to hide the cost of sending it, and little enough to share out evenly
CHUNKS_AHEAD = 4  # for each worker: this bounds the memory

T = TypeVar("T")

_this_thread = threading.local()


@dataclass(frozen=True)
class Task(Generic[T]):
    """What to do with each record. It travels to the workers, so `finish` and what it returns must pickle."""

    domain: str
    options: Mapping[str, Any]
    finish: Callable[[Record, Ink, Result], T]
    key: str = field(default_factory=token_hex)

    def reader(self) -> Reader:
        if getattr(_this_thread, "key", None) != self.key:
            _this_thread.reader = open_reader(self.domain, resolve_options(self.options))
            _this_thread.key = self.key
        return _this_thread.reader

    def __call__(self, chunk: list[Record]) -> list[T | InkError]:
        reader = self.reader()
        return [self._outcome(reader, record) for record in chunk]

    def _outcome(self, reader: Reader, record: Record) -> T | InkError:
        if isinstance(record.ink, InkError):
            return record.ink
        try:
            return self.finish(record, record.ink, read_ink(reader, record.ink))
        except InkError as error:
            return InkError(f"{record.name}: {error}")
        except Exception as error:  # one record that trips a fault must not cost the rest of the archive
            return InkError(f"{record.name}: recognition failed with {error!r}")


def run(
    task: Task[T], records: Iterable[Record], jobs: int = 1, scheduler: str | None = None
) -> Generator[tuple[Record, T | InkError], None, None]:
    """Each record with its outcome, in the order given."""
    if scheduler is None and jobs == 1:
        yield from ((record, task([record])[0]) for record in records)
        return
    task.reader()  # a bad option is told once, and forked workers inherit the loaded models
    workers = Processes(jobs) if scheduler is None else Cluster(scheduler)
    pending: deque[tuple[list[Record], Future[Any]]] = deque()

    def oldest() -> Iterator[tuple[Record, T | InkError]]:
        chunk, future = pending.popleft()
        try:
            return zip(chunk, workers.result(future), strict=True)
        except WorkerDied:
            return ((record, _alone(task, record, workers)) for record in chunk)

    try:
        for chunk in _chunks(records):
            pending.append((chunk, workers.submit(task, chunk)))
            while pending and (len(pending) >= CHUNKS_AHEAD * workers.count or pending[0][1].done()):
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        workers.close()


def _alone(task: Task[T], record: Record, workers: Workers) -> T | InkError:
    """A second try, which tells a record that kills its worker from those that were only in the way."""
    try:
        return workers.result(workers.submit(task, [record]))[0]
    except WorkerDied:
        return InkError(f"{record.name}: the worker that read it died")


def _chunks(records: Iterable[Record]) -> Iterator[list[Record]]:
    chunk, size = [], 0
    for record in records:
        chunk.append(record)
        size += 1 if isinstance(record.ink, InkError) else 1 + len(record.ink.strokes)
        if size >= CHUNK_STROKES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
