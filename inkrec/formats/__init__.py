"""Reading and writing ink files. `table` lists the formats."""

import gzip
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from inkrec.files import write_atomically
from inkrec.formats import containers, limits, table
from inkrec.formats.reading import Record, collect, located, without_errors
from inkrec.formats.table import SUFFIXES
from inkrec.ink import Ink, InkError
from inkrec.result import Result

__all__ = ["SUFFIXES", "load", "load_all", "read_records", "save"]

FilePath = str | os.PathLike[str]


def load(path: FilePath) -> Ink:
    """The one ink that a file holds."""
    ink, *others = islice(load_all(path), 2)
    if others:
        raise InkError(f"{path}: holds several inks (pages or records); load_all reads them all")
    return ink


def load_all(path: FilePath) -> Iterator[Ink]:
    """Each page or record in turn. Raises at the first bad one."""
    return without_errors(read_records(path))


def read_records(path: FilePath) -> Iterator[Record]:
    """Each page or record in turn, or in its place the error that says why it cannot be read. Never nothing."""
    records = _records(Path(path))
    first = list(islice(records, 2)) or [Ink()]
    stem = Path(Path(path).name.removesuffix(".gz")).stem
    for position, record in enumerate(chain(first, records), 1):
        if isinstance(record, InkError):
            yield InkError(f"{path}: " + "".join(c if c.isprintable() else " " for c in str(record)))
        else:
            yield record if record.id else replace(record, id=stem if len(first) == 1 else f"{stem}#{position}")


def _records(path: Path) -> Iterator[Record]:
    try:
        records = containers.read_file(path)
        while True:
            with np.errstate(all="ignore"):  # a value that overflows is refused by Stroke, in one line
                record = next(records, None)
            if record is None:
                return
            yield record
    except InkError as error:
        yield error
    except OSError as error:
        yield InkError(error.strerror)


def save(path: FilePath, inks: Ink | Iterable[Ink], results: Result | Iterable[Result] | None = None) -> None:
    """Write ink in the format that the suffix names. Results, one per ink, become its label and symbols."""
    name = Path(path).name.lower()
    with located(str(path)):
        writer = table.writer(Path(name.removesuffix(".gz")).suffix)
    pages = [inks] if isinstance(inks, Ink) else list(inks)
    if not all(isinstance(page, Ink) for page in pages):
        raise InkError("save takes an Ink or several; make one with Ink(strokes)")
    readings = [results] if isinstance(results, Result) else None if results is None else list(results)
    with located(str(path)):
        if not pages:
            raise InkError("there is no ink to write")
        for page in pages:
            collect(page.strokes)  # what is past the limits could not be read back
        if readings is not None:
            if len(readings) != len(pages):
                raise InkError(f"{len(readings)} results were given for {len(pages)} inks")
            pages = list(map(_annotated, pages, readings))
        data = writer.write(pages).encode()
        if not name.removesuffix(".gz").endswith(containers.LINE_SUFFIXES):
            limits.check_pages(len(pages))
            limits.check(len(data), limits.MAX_BYTES, "bytes in a file; write JSON Lines instead")
            limits.check_xml(data)
    write_atomically(path, gzip.compress(data, 6, mtime=0) if name.endswith(".gz") else data)


def _annotated(ink: Ink, result: Result) -> Ink:
    # A live recognizer's ids have gaps where strokes were erased; a file counts the strokes that are left.
    ids = sorted({stroke for symbol in result.symbols for stroke in symbol.strokes})
    positions = range(len(ink.strokes)) if len(ids) == len(ink.strokes) else ids
    if ids and positions[-1] >= len(ink.strokes):
        raise InkError("the result names strokes that the ink does not have")
    position = dict(zip(ids, positions, strict=True))
    symbols: list[dict[str, Any]] = []
    for symbol in result.symbols:
        extras = {key: value for key in ("text", "attached_to") if (value := getattr(symbol, key)) is not None}
        symbols.append({"label": symbol.label, "strokes": [position[s] for s in symbol.strokes], **extras})
    annotations = {key: value for key, value in ink.annotations.items() if key not in ("edges", "parts")}
    annotations |= {"label": result.text, "symbols": symbols, "recognizer": "inkrec"}
    if result.edges:
        annotations["edges"] = [{"from": edge.source, "to": edge.target, "arrow": edge.arrow} for edge in result.edges]
    return replace(ink, annotations=annotations)
