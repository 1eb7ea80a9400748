"""A page's strokes laid end to end, so that any ink is a few spans of one axis and many groups are sampled at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from inkrec.features.drawings import POINTS, SHORTEST_STROKE, Clouds
from inkrec.features.resample import ink_scale
from inkrec.ink import Array, Box, Stroke, enclosing

TINY = 1e-6  # in the ink's scale

Span = tuple[float, float]  # from and to, on the axis


class Groups(NamedTuple):
    """(groups, slots) each. A slot is a span of one stroke; a group's spare slots come last, with stroke -1."""

    strokes: Array
    starts: Array
    ends: Array

    def take(self, rows: Array | slice) -> "Groups":
        return Groups(*(values[rows] for values in self))


class Trail:
    """Everything here is in units of the ink's scale, from its corner."""

    def __init__(self, strokes: Sequence[Stroke]) -> None:
        boxes = np.array([stroke.box for stroke in strokes])
        self._strokes, self._corner = strokes, boxes[:, :2].min(axis=0)
        self._scale = max(ink_scale(boxes), TINY * float(np.ptp(boxes.reshape(-1, 2), axis=0).max()), 1e-300)
        self.boxes = (boxes - np.tile(self._corner, 2)) / self._scale
        self._path = ((np.concatenate([stroke.xy for stroke in strokes]) - self._corner) / self._scale) @ [1, 1j]
        last = np.cumsum([len(stroke) for stroke in strokes]) - 1
        steps = np.abs(np.diff(self._path))
        steps[last[:-1]] = 1  # keeps strokes apart
        self._along = np.concatenate([[0], steps.cumsum()])
        self.starts, self.ends = self._along[np.concatenate([[0], last[:-1] + 1])], self._along[last]

    def at(self, places: Array) -> Array:
        """The complex points at these places on the axis."""
        return np.interp(places, self._along, self._path)

    def whole(self, strokes: Array) -> Groups:
        return Groups(strokes, self.starts[strokes], self.ends[strokes])

    def box(self, spans: Mapping[int, Span]) -> Box:
        """Of a span of each of some strokes, in the page's own units."""
        return enclosing(self._box(stroke, *span) for stroke, span in spans.items())

    def sample(self, groups: Groups) -> tuple[Clouds, Array]:
        """Each group as `drawings.sample` would give it but in writing order, and the box of its points."""
        count, slots = groups.strokes.shape
        lengths = (groups.ends - groups.starts) * (groups.strokes >= 0)
        inked = lengths.sum(axis=1, keepdims=True)
        shares = np.maximum(lengths, SHORTEST_STROKE * inked + TINY) * (groups.strokes >= 0)
        shares = (shares * (POINTS / shares.sum(axis=1, keepdims=True))).ravel()
        reached, wanted = shares.cumsum(), np.arange(count * POINTS) + 0.5
        slot = reached.searchsorted(wanted)
        share, length, end = shares[slot], lengths.ravel()[slot], groups.ends.ravel()[slot]
        left = reached[slot] - wanted
        before = self.at(end - np.minimum(left + 0.5, share) / share * length).reshape(count, POINTS)
        after = self.at(end - np.maximum(left - 0.5, 0) / share * length).reshape(count, POINTS)
        points, steps = (before + after) / 2, after - before
        x, y = points.real, points.imag
        boxes = np.column_stack([x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1)])
        points = (points - points.mean(axis=1, keepdims=True)).astype(np.complex64)
        radius = np.sqrt((np.abs(points) ** 2).mean(axis=1, keepdims=True))
        radius[radius < TINY] = np.inf
        tangents = steps.astype(np.complex64)
        tangents /= np.abs(tangents) + (0.05 * inked / POINTS + TINY).astype(np.float32)
        return Clouds(points / radius, tangents, slot.reshape(count, POINTS) % slots, (inked / radius)[:, 0]), boxes

    def _box(self, stroke: int, start: float, end: float) -> Box:
        if (start, end) == (self.starts[stroke], self.ends[stroke]):
            return self._strokes[stroke].box
        inner = self._path[self._along.searchsorted(start) : self._along.searchsorted(end)]
        points = np.concatenate([inner, self.at(np.array([start, end]))])
        return Stroke(np.column_stack([points.real, points.imag]) * self._scale + self._corner).box


def sample_drawing(strokes: Sequence[Stroke]) -> Clouds:
    """A batch of one: all these strokes, sampled as a page's groups are."""
    trail = Trail(strokes)
    return trail.sample(trail.whole(np.arange(len(strokes))[None]))[0]
