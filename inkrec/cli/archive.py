"""What `recognize` and `eval` share: their options for many records, and the report on stderr."""

import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

import typer

from inkrec.batch.sources import Record, ink_files
from inkrec.cli import describe
from inkrec.formats import read_records
from inkrec.ink import Ink, InkError

if TYPE_CHECKING:
    from rich.progress import Progress

REFRESH_SECONDS = 0.2

Jobs = Annotated[int, typer.Option("--jobs", "-j", min=0, metavar="N", help="Worker processes; 0 for one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


def processes(jobs: int) -> int:
    return jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def protect_input(output: Path, paths: Sequence[Path]) -> None:
    """An earlier output may lie in a folder that is read, but ink must never be replaced."""
    if not output.is_file():
        return
    named = any(path.exists() and path.samefile(output) for path in paths)
    within = any(output.resolve().is_relative_to(path.resolve()) for path in paths)
    if named or (within and any(isinstance(record, Ink) for record in read_records(output))):
        raise InkError(f"{output}: the output would replace an input")


class Report:
    """Tells of each bad record, and on a terminal shows progress. It starts no thread, as workers are forked."""

    def __init__(self, paths: Sequence[Path], show_progress: bool) -> None:
        self.records = self.failures = 0
        self._paths = paths
        self._file: Path | None = None
        self._files = self._total_files = 0
        self._wanted = show_progress and sys.stderr.isatty()
        self._shown = time.monotonic()
        self._bar: Progress | None = None

    def count(self, record: Record, outcome: object = None) -> None:
        self.records += 1
        self._files += record.file != self._file
        self._file = record.file
        if isinstance(outcome, InkError):
            self.failures += 1
            self.tell(describe(outcome))
        if self._wanted and time.monotonic() > self._shown + REFRESH_SECONDS:
            self._show()

    def tell(self, message: str) -> None:
        print(f"inkrec: {message}", file=sys.stderr)

    def exit_if_failed(self) -> None:
        if self.failures:
            if self.records > 1:
                self.tell(f"{self.failures:,} of {self.records:,} records failed")
            raise typer.Exit(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def _show(self) -> None:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TimeElapsedColumn

            self._total_files = sum(1 for path in self._paths for _ in ink_files(path))
            self._bar = Progress(
                BarColumn(),
                "{task.description}",
                TimeElapsedColumn(),
                console=Console(stderr=True, soft_wrap=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task("", total=self._total_files if self._total_files > 1 else None)
            self._bar.start()
        line = f"file {self._files:,} of {self._total_files:,}, {self.records:,} records, {self.failures:,} failed"
        self._bar.update(self._bar.task_ids[0], description=line, completed=self._files - 1, refresh=True)
        self._shown = time.monotonic()
