"""JSON Lines: one ink a line."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from inkrec.ink import Ink, InkError, Stroke


def read(lines: Iterable[bytes]) -> Iterator[Ink | InkError]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if not isinstance(record, dict) or not isinstance(record.get("strokes"), list):
                raise InkError("the record has no list of strokes")
            yield Ink(tuple(map(_stroke, record.pop("strokes"))), str(record.pop("id", number)), record)
        except InkError as error:
            yield InkError(f"line {number}: {error}")
        except ValueError:
            yield InkError(f"line {number}: the JSON is cut off or damaged")


def _stroke(points: Any) -> Stroke:
    try:
        table = np.array(points, dtype=np.float64)
    except (TypeError, ValueError):
        return Stroke.of(points)
    if table.ndim != 2 or table.shape[1] > 3:
        return Stroke.of(points)
    return Stroke(table[:, :2], *table.T[2:])


def write(ink: Ink) -> str:
    strokes = [(s.xy if s.t is None else np.column_stack([s.xy, s.t])).tolist() for s in ink.strokes]
    return json.dumps({"id": ink.id, **ink.annotations, "strokes": strokes}) + "\n"
