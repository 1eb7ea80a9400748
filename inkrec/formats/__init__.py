"""Reading and writing ink files."""

import gzip
import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from inkrec.files import write_atomically
from inkrec.formats import inkml, jsonl
from inkrec.ink import Ink, InkError
from inkrec.result import Result

__all__ = ["load", "load_all", "read_records", "save"]

FilePath = str | os.PathLike[str]


def load(path: FilePath) -> Ink:
    """The one ink that a file holds."""
    inks = load_all(path)
    ink = next(inks)
    if next(inks, None) is not None:
        raise InkError(f"{path}: holds several inks; use load_all to read them")
    return ink


def load_all(path: FilePath) -> Iterator[Ink]:
    """Each page or record in turn. Raises at the first bad one."""
    for record in read_records(path):
        if isinstance(record, InkError):
            raise record
        yield record


def read_records(path: FilePath) -> Iterator[Ink | InkError]:
    """Each page or record in turn, or in its place the error that says why it cannot be read."""
    try:
        for record in _records(Path(path)):
            yield InkError(f"{path}: {record}") if isinstance(record, InkError) else record
    except InkError as error:
        yield InkError(f"{path}: {error}")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        yield InkError(f"{path}: the compressed data is cut off or damaged")
    except OSError as error:
        yield InkError(f"{path}: {error.strerror}")


def _records(path: Path) -> Iterator[Ink | InkError]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        head = file.peek(64).lstrip(b"\xef\xbb\xbf \t\r\n")
        if not head:
            raise InkError("the file is empty")
        if head.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8")):
            raise InkError("this is an image, not pen strokes")
        if head.startswith(b"<"):
            yield inkml.read(file.read(), path.stem)
        elif head.startswith(b"{"):
            yield from jsonl.read(file)
        else:
            raise InkError("not a known ink format")


def save(path: FilePath, inks: Ink | Iterable[Ink], results: Result | Iterable[Result] | None = None) -> None:
    """Write ink, with what was recognized in it, in the format that the suffix names."""
    pages = [inks] if isinstance(inks, Ink) else list(inks)
    if results is not None:
        pages = list(map(_annotated, pages, [results] if isinstance(results, Result) else results))
    name = Path(path).name.lower()
    if name.removesuffix(".gz").endswith(".jsonl"):
        data = "".join(map(jsonl.write, pages)).encode()
    elif name.endswith(".inkml") and len(pages) == 1:
        data = inkml.write(pages[0]).encode()
    else:
        raise InkError(f"{path}: can write .jsonl, .jsonl.gz, or one ink as .inkml")
    write_atomically(path, gzip.compress(data, mtime=0) if name.endswith(".gz") else data)


def _annotated(ink: Ink, result: Result) -> Ink:
    symbols = [{"label": symbol.label, "strokes": list(symbol.strokes)} for symbol in result.symbols]
    return Ink(ink.strokes, ink.id, {**ink.annotations, "label": result.text, "symbols": symbols})
