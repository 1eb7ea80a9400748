"""The records of files and folders, one at a time and always in the same order."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from inkrec.formats import read_records
from inkrec.ink import Ink, InkError

SUFFIXES = {".inkml", ".jsonl", ".ndjson", ".json", ".xml", ".csv", ".svg"}


class Record(NamedTuple):
    file: Path
    ink: Ink | InkError

    @property
    def name(self) -> str:
        """The file, and the ink's id where that says more."""
        if isinstance(self.ink, InkError) or self.ink.id in ("", self.file.stem):
            return str(self.file)
        return f"{self.file}:{self.ink.id}"


def records_in(paths: Iterable[Path], ignore: Path | None = None) -> Iterator[Record]:
    """Every record under `paths`. What cannot be read is a record too, with the error for its ink."""
    for path in paths:
        empty = True
        for file in ink_files(path):
            empty = False
            if isinstance(file, Record):
                yield file
            elif ignore is None or file.resolve() != ignore:
                yield from (Record(file, ink) for ink in read_records(file))
        if empty:
            yield Record(path, InkError(f"{path}: the folder holds no ink files"))


def ink_files(path: Path) -> Iterator[Path | Record]:
    """A file itself, or by name what a folder holds at any depth, leaving out hidden entries and linked folders."""
    if not path.is_dir():
        yield path
        return
    try:
        entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        yield Record(path, InkError(f"{path}: {error.strerror}"))
        return
    for entry in entries:
        if entry.is_dir():
            yield from () if entry.is_symlink() else ink_files(entry)
        elif Path(entry.name.lower().removesuffix(".gz")).suffix in SUFFIXES:
            yield entry
