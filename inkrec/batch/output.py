"""An output file that appears only when it is complete, and whose writing can be resumed until then."""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from inkrec.batch.sources import Record
from inkrec.files import write_atomically
from inkrec.ink import InkError

VERSION = 1
CHECKPOINT_SECONDS = 1.0


@dataclass
class Checkpoint:
    settings: str
    records: int = 0
    failures: int = 0
    size: int = 0  # bytes of output
    inputs: str = ""  # a running digest of those records
    version: int = VERSION

    def __post_init__(self) -> None:
        if not all(isinstance(count, int) and count >= 0 for count in (self.records, self.failures, self.size)):
            raise ValueError("not a count")


class Output:
    """Text goes to FILE.partial, and FILE.checkpoint says how much of that is whole."""

    def __init__(self, path: Path, settings: str, resume: bool) -> None:
        if path.exists() and not path.is_file():
            raise InkError(f"{path}: the output must be a regular file")
        self._path = path.resolve()
        self._partial = self._path.with_name(f"{self._path.name}.partial")
        self._checkpoint = self._path.with_name(f"{self._path.name}.checkpoint")
        self._reached = Checkpoint(settings)
        if self._checkpoint.exists():
            if not resume:
                raise InkError(f"{path}: a run is unfinished; add --resume, or delete {self._checkpoint.name}")
            self._reached = self._load(settings)
        self._file = self._partial.open("ab")
        if self._path.exists():
            self._partial.chmod(self._path.stat().st_mode)
        self._file.truncate(self._reached.size)
        self._saved = time.monotonic()

    def skip_done(self, records: Iterator[Record]) -> Iterator[Record]:
        """Take from `records`, and yield, those that an earlier run finished."""
        digest = ""
        for record in islice(records, self._reached.records):
            digest = _digest(digest, record)
            yield record
        if digest != self._reached.inputs:
            raise self._cannot_resume("the input has changed")

    @property
    def failures(self) -> int:
        return self._reached.failures

    def write(self, record: Record, outcome: str | InkError) -> None:
        failed = isinstance(outcome, InkError)
        data = b"" if failed else str(outcome).encode(errors="backslashreplace")
        self._file.write(data)
        was = self._reached
        self._reached = Checkpoint(
            was.settings, was.records + 1, was.failures + failed, was.size + len(data), _digest(was.inputs, record)
        )
        if time.monotonic() > self._saved + CHECKPOINT_SECONDS:
            self._sync()
            write_atomically(self._checkpoint, json.dumps(asdict(self._reached)).encode())
            self._saved = time.monotonic()

    def finish(self) -> None:
        self._sync()
        self._file.close()
        self._partial.replace(self._path)
        self._checkpoint.unlink(missing_ok=True)

    def close(self) -> None:
        self._file.close()
        if not self._checkpoint.exists():
            self._partial.unlink(missing_ok=True)

    def _sync(self) -> None:
        self._file.flush()
        os.fsync(self._file.fileno())

    def _load(self, settings: str) -> Checkpoint:
        try:
            fields = json.loads(self._checkpoint.read_bytes())
            saved = Checkpoint(**fields) if fields["version"] == VERSION else None
        except (ValueError, TypeError, KeyError):
            raise self._cannot_resume("the checkpoint is damaged") from None
        if saved is None:
            raise self._cannot_resume("the checkpoint is from a newer inkrec")
        if saved.settings != settings:
            raise self._cannot_resume("the options differ from the first run's")
        if not self._partial.exists() or self._partial.stat().st_size < saved.size:
            raise self._cannot_resume(f"{self._partial.name} is missing or cut off")
        return saved

    def _cannot_resume(self, cause: str) -> InkError:
        return InkError(f"{self._path}: cannot resume, as {cause}; delete {self._checkpoint.name} to start again")


def _digest(before: str, record: Record) -> str:
    digest = hashlib.sha256(ascii((before, record.name)).encode())
    for stroke in () if isinstance(record.ink, InkError) else record.ink.strokes:
        digest.update(stroke.xy.tobytes())
    return digest.hexdigest()
