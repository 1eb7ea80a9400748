"""A formula as glyphs in boxes, joined in a layout tree: the form in which real and typeset ink are mixed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkrec.features.resample import resample, without_repeats
from inkrec.ink import Array, Box, enclosing

_MOST_POINTS = 48  # a stroke; the network sees fewer


@dataclass(frozen=True, slots=True, eq=False)
class Glyph:
    """One real drawing of a symbol, stretched over a unit box around the origin."""

    points: Array  # the strokes end to end, each with its end points doubled so that a hook can be added
    sizes: tuple[int, ...]
    aspect: float  # width over height, as drawn

    @classmethod
    def of(cls, strokes: Iterable[Array]) -> "Glyph":
        paths = [
            resample(path, _MOST_POINTS) if len(path) > _MOST_POINTS else path for path in map(without_repeats, strokes)
        ]
        points = np.concatenate([part for path in paths for part in (path[:1], path, path[-1:])])
        low, high = points.min(axis=0), points.max(axis=0)
        extent = np.maximum(high - low, 0.01 * (high - low).max() or 1)
        unit = ((points - (low + high) / 2) / extent).astype(np.float32)
        return cls(unit, tuple(len(path) + 2 for path in paths), float(extent[0] / extent[1]))

    def strokes(self, box: Box) -> list[Array]:
        left, top, right, bottom = box
        points = (self.points + 0.5) * (right - left, bottom - top) + (left, top)
        return np.split(points, np.cumsum(self.sizes)[:-1])


@dataclass(slots=True, eq=False)
class Mark:
    label: str
    glyph: Glyph
    box: Box
    parent: "Mark | None" = None
    relation: str = ""
    delays: tuple[float, ...] = ()  # per stroke, how many symbols later it was written; empty for none

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @property
    def middle(self) -> float:
        return (self.box[1] + self.box[3]) / 2

    def hang(self, parent: "Mark", relation: str) -> None:
        self.parent, self.relation = parent, relation


Formula = list[Mark]  # in writing order


def extent(marks: Iterable[Mark]) -> Box:
    return enclosing(mark.box for mark in marks)


def move(marks: Iterable[Mark], across: float, down: float, scale: float = 1.0) -> None:
    """Scale about the origin, then shift."""
    for mark in marks:
        left, top, right, bottom = mark.box
        mark.box = left * scale + across, top * scale + down, right * scale + across, bottom * scale + down


def copied(marks: Sequence[Mark]) -> Formula:
    """A mark whose parent is not among `marks` becomes a root."""
    copies = {mark: replace(mark) for mark in marks}
    for copy in copies.values():
        copy.parent = copies.get(copy.parent) if copy.parent else None
    return list(copies.values())


def rows(formula: Formula) -> list[list[Mark]]:
    """The runs of symbols that share a baseline."""
    following = {mark.parent: mark for mark in formula if mark.parent and mark.relation == "right"}
    found = [[mark] for mark in formula if not mark.parent or mark.relation != "right"]
    for row in found:
        while row[-1] in following:
            row.append(following[row[-1]])
    return found


def with_dependents(formula: Formula, span: Sequence[Mark]) -> Formula:
    """A span of a row and all that hangs on it, but for the rest of the row."""

    def belongs(mark: Mark) -> bool:
        while mark not in span:
            if mark.parent is None or (mark.parent in span and mark.relation == "right"):
                return False
            mark = mark.parent
        return True

    return [mark for mark in formula if belongs(mark)]
