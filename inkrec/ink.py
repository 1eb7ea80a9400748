"""What comes in: strokes in any units, with y pointing down."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Box = tuple[float, float, float, float]  # left, top, right, bottom

MAX_COORDINATE = 1e15  # squared distances stay far from overflow


class InkError(ValueError):
    """Input that inkrec refuses. The message is one line, written for the user."""


@dataclass(frozen=True, eq=False)
class Stroke:
    """The points from pen-down to pen-up. Immutable and hashed by identity, so it can key a cache."""

    xy: Array
    t: Array | None = None  # milliseconds, as recorded: they may repeat or run backward
    pressure: Array | None = None

    def __post_init__(self) -> None:
        xy = _numbers(self.xy, "a coordinate")
        if xy.size == 0:
            raise InkError("a stroke has no points")
        if xy.ndim != 2 or xy.shape[1] != 2:
            raise InkError("a point needs an x and a y")
        if np.abs(xy).max() > MAX_COORDINATE:
            raise InkError(f"a coordinate is larger than {MAX_COORDINATE:g}")
        object.__setattr__(self, "xy", xy)
        for channel, noun in (("t", "a time"), ("pressure", "a pressure")):
            if (values := getattr(self, channel)) is not None:
                values = _numbers(values, noun)
                if values.shape != (len(xy),):
                    raise InkError(f"a stroke of {len(xy)} points has {values.size} values for {channel}")
                object.__setattr__(self, channel, values)

    @classmethod
    def of(cls, points: "Points") -> "Stroke":
        """From (x, y), (x, y, t) or (x, y, t, pressure) points. A channel that some point lacks is left out."""
        if isinstance(points, Stroke):
            return points
        try:
            rows = [tuple(point) for point in points]
        except TypeError:
            raise InkError("a stroke is a list of points, each (x, y) or (x, y, t)") from None
        if any(not 2 <= len(row) <= 4 for row in rows):
            raise InkError("a point is (x, y), (x, y, t) or (x, y, t, pressure)")
        xy: Any = [row[:2] for row in rows]
        extras: list[Any] = [
            [row[column] for row in rows]
            if all(len(row) > column and row[column] is not None for row in rows)
            else None
            for column in (2, 3)
        ]
        return cls(xy, *extras)

    def __len__(self) -> int:
        return len(self.xy)

    @cached_property
    def box(self) -> Box:
        left, top = self.xy.min(axis=0).tolist()
        right, bottom = self.xy.max(axis=0).tolist()
        return left, top, right, bottom


Points = Stroke | Array | Iterable[Sequence[float | None]]


@dataclass(frozen=True, eq=False)
class Ink:
    """One page or record: strokes in writing order."""

    strokes: tuple[Stroke, ...] = ()
    id: str = ""
    annotations: Mapping[str, Any] = field(default_factory=dict)  # what the file adds: label, symbols, writer ...

    def __post_init__(self) -> None:
        if isinstance(self.strokes, str | PathLike):
            raise InkError("this is a file's name, not ink; open the file with inkrec.load")
        if not isinstance(self.strokes, Iterable):
            raise InkError("ink is a list of strokes")
        object.__setattr__(self, "strokes", tuple(map(Stroke.of, self.strokes)))

    @classmethod
    def of(cls, strokes: "Ink | Iterable[Points]") -> "Ink":
        return strokes if isinstance(strokes, Ink) else cls(cast(tuple[Stroke, ...], strokes))


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _numbers(values: Any, noun: str) -> Array:
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InkError(f"{noun} is not a number") from None
    if not np.isfinite(array).all():
        raise InkError(f"{noun} is not a finite number")
    array.flags.writeable = False
    return array
