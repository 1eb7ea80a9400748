"""inkrec's own JSON: an object with `strokes` per ink, usually one a line. A bare list of strokes will do too."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from inkrec.formats import limits, notes
from inkrec.formats.reading import Record, collect, numbers, pages, stroke
from inkrec.ink import Ink, InkError, Stroke


def read(document: Any) -> Iterator[Record]:
    if isinstance(document, dict):
        document = [document]
    elif not any(isinstance(item, dict) for item in document):
        document = [{"strokes": document}]
    return pages("record", document, _ink)


def _ink(record: Any) -> Ink:
    strokes = record.pop("strokes", None) if isinstance(record, dict) else None
    fields = notes.checked(record) if isinstance(record, dict) else {}
    if not isinstance(strokes, list):
        raise InkError("the record has no list of strokes")
    limits.check_ink(strokes=len(strokes))
    return notes.ink(collect(map(_stroke, strokes)), fields)


def _stroke(points: Any) -> Stroke | None:
    if not isinstance(points, list) or not {*map(type, points)} <= {list}:
        raise InkError("a stroke is a list of points, each [x, y], [x, y, t] or [x, y, t, pressure]")
    limits.check_ink(points=len(points))
    widths = {*map(len, points)}
    if not widths:
        raise InkError("a stroke has no points")  # dropping it would shift the indices in `symbols`
    if not widths <= {2, 3, 4}:
        raise InkError("a point is [x, y], [x, y, t] or [x, y, t, pressure]")
    if len(widths) == 1:
        with suppress(InkError):  # the usual, fast way, which fails on a null for a time
            table = numbers(list(chain.from_iterable(points))).reshape(len(points), -1)
            return Stroke(table[:, :2], *table.T[2:])
    return stroke(*([point[column] for point in points] for column in range(min(widths))))


def write(inks: Sequence[Ink]) -> str:
    records = ({"id": ink.id, **ink.annotations, "strokes": list(map(_points, ink.strokes))} for ink in inks)
    return "".join(notes.dump(record) + "\n" for record in records)


def _points(item: Stroke) -> list[list[float | None]]:
    extras: list[Any] = [] if item.t is None else [item.t]
    if item.pressure is not None:
        extras = [np.full(len(item), None) if item.t is None else item.t, item.pressure]
    return np.column_stack([item.xy, *extras]).tolist()
