"""What all readers share: turning a file's values into strokes, and its faults into messages."""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from inkrec.formats import limits
from inkrec.ink import Array, Ink, InkError, Stroke

Record = Ink | InkError


def number(value: Any) -> float:
    if value is None:
        raise InkError("a number is missing")
    try:
        if not isinstance(value, bool) and math.isfinite(result := float(value)):
            return result
    except (TypeError, ValueError, OverflowError):
        pass
    raise InkError(f"{reprlib.repr(value)} is not a number")


def numbers(values: Sequence[Any] | Array) -> Array:
    try:
        if isinstance(values, np.ndarray) or {*map(type, values)} <= {int, float, str}:
            array = np.asarray(values, dtype=np.float64)
            if np.isfinite(array).all():
                return array
    except (ValueError, OverflowError):
        pass
    return np.array([number(value) for value in values])  # slow, but names the value at fault


def stroke(x: Any, y: Any, t: Any = None, pressure: Any = None) -> Stroke | None:
    """From a list of values per channel; None if they are empty. Time and pressure with gaps are left out."""
    if not isinstance(x, list | np.ndarray) or not isinstance(y, list | np.ndarray):
        raise InkError("a stroke needs a list of x values and a list of y values")
    if len(x) != len(y):
        raise InkError(f"a stroke has {len(x)} values for x and {len(y)} for y")
    limits.check_ink(points=len(x))
    if not len(x):
        return None
    return Stroke(np.column_stack([numbers(x), numbers(y)]), _optional(t), _optional(pressure))


def _optional(values: Any) -> Any:
    if isinstance(values, list):
        return numbers(values) if values and None not in values else None
    return values


def stroke_of_points(points: Any, *keys: str) -> Stroke | None:
    """From points that each map the names of x, y, time and pressure to a value."""
    if not isinstance(points, list) or not all(isinstance(point, dict) for point in points):
        raise InkError("a stroke needs a list of points, each with an x and a y")
    return stroke(*([point.get(key) for point in points] for key in keys))


def collect(strokes: Iterable[Stroke | None]) -> tuple[Stroke, ...]:
    """The strokes of one ink, stopping as soon as they pass a limit."""
    kept: list[Stroke] = []
    points = 0
    for item in strokes:
        if item is not None:
            kept.append(item)
            points += len(item)
            limits.check_ink(len(kept), points)
    return tuple(kept)


def runs(flags: Array) -> list[slice]:
    """The stretches in which a flag such as "the pen is down" holds."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    limits.check_ink(strokes=len(edges) // 2)
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def cut(whole: Stroke, span: slice) -> Stroke | None:
    t, pressure = (None if values is None else values[span] for values in (whole.t, whole.pressure))
    return stroke(whole.xy[span, 0], whole.xy[span, 1], t, pressure)


def pages(noun: str, parts: Sequence[Any], read: Callable[[Any], Ink]) -> Iterator[Record]:
    """Reads each page of a document, so that a bad one does not cost the others."""
    limits.check_pages(len(parts))
    for position, part in enumerate(parts, 1):
        try:
            yield read(part)
        except InkError as error:
            yield InkError(f"{noun} {position}: {error}") if len(parts) > 1 else error


def without_errors(records: Iterable[Record]) -> Iterator[Ink]:
    for record in records:
        if isinstance(record, InkError):
            raise record
        yield record


@contextmanager
def located(where: str) -> Iterator[None]:
    try:
        yield
    except InkError as error:
        raise InkError(f"{where}: {error}") from None


def check_version(name: str, version: Any, newest: int) -> None:
    major = str(version).strip().partition(".")[0]
    if not (major.isdecimal() and len(major) < 9 and int(major) <= newest):
        raise InkError(f"{name} version {reprlib.repr(version)} is unknown; inkrec reads up to version {newest}")
