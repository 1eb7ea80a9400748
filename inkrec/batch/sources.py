"""The records of files and folders, one at a time and always in the same order."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from inkrec.formats import SUFFIXES, read_records
from inkrec.formats.iam_folder import iam_records, is_iam_folder
from inkrec.ink import Ink, InkError


class Record(NamedTuple):
    file: Path
    ink: Ink | InkError

    @property
    def name(self) -> str:
        """The file, and the ink's id where that says more. Safe to print as one field of one line."""
        stem = Path(self.file.name.removesuffix(".gz")).stem
        own = "" if isinstance(self.ink, InkError) or self.ink.id == stem else self.ink.id.removeprefix(f"{stem}#")
        return "".join(c if c.isprintable() else " " for c in (f"{self.file}:{own}" if own else str(self.file)))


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


def labelled_records_in(paths: Iterable[Path], ignore: Path | None = None) -> Iterator[Record]:
    """`records_in`, but the lines of an IAM-OnDB folder come with their transcriptions."""
    for path in paths:
        if is_iam_folder(path):
            yield from (Record(path, ink) for ink in iam_records(path))
        else:
            yield from records_in([path], ignore)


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
