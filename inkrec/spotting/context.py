"""Signs that a group of strokes is a whole symbol, rather than part of one or parts of two. None tells its shape."""

import numpy as np

from inkrec.features.drawings import Clouds
from inkrec.ink import Array
from inkrec.spotting.groups import NEIGHBOURS, neighbours_of
from inkrec.spotting.trail import TINY, Trail

CLOSEST = 3  # outsiders that are described, besides the strokes written just before and just after
MEMBERS = 3  # the longest, which are described too
STROKE_POINTS = 6
FAR = 2.0  # in the group's size


class Context:
    def __init__(self, trail: Trail) -> None:
        self._neighbours = neighbours_of(trail, NEIGHBOURS)
        self._boxes, self._lengths = trail.boxes, trail.ends - trail.starts
        self._points = trail.at(np.linspace(trail.starts, trail.ends, STROKE_POINTS, axis=1))
        self._curls = 1 - (np.abs(self._points[:, -1] - self._points[:, 0]) + TINY) / (self._lengths + TINY)

    def features(self, members: Array, clouds: Clouds, boxes: Array) -> Array:
        """For groups of these strokes, with -1 in spare slots, as `Trail.sample` gave them."""
        used = members >= 0
        size = (boxes[:, 2:] - boxes[:, :2]).max(axis=1, keepdims=True) + 0.02
        first, last, counts = members[:, :1], members.max(axis=1, keepdims=True), used.sum(axis=1, keepdims=True)
        longest = np.where(used, -self._lengths[members], 1).argsort(axis=1)[:, :MEMBERS]
        around = np.hstack([first - 1, np.where(last + 1 < len(self._boxes), last + 1, -1)])
        others = np.hstack([np.take_along_axis(members, longest, axis=1), around, self._closest(members, boxes)])

        middle = (boxes[:, :2] + boxes[:, 2:]) @ [[0.5], [0.5j]]
        points = ((self._points[others] - middle[..., None]) / size[..., None]).astype(np.complex64)
        # The ink of each described stroke against that of the longest members tells what touches what.
        gaps = np.abs(points[:, :, None, :: STROKE_POINTS - 1, None] - points[:, None, :MEMBERS, None]).min(axis=4)
        apart = (others[:, :, None] != others[:, None, :MEMBERS]) & (others[:, None, :MEMBERS] >= 0)
        gaps = np.where(apart[..., None], gaps, FAR).min(axis=2)
        described = np.dstack(
            [
                np.ones(others.shape),
                (self._boxes[others] - boxes[:, None]) / size[..., None],
                _overhang(self._boxes[others], boxes) / size,
                np.sqrt(self._lengths[others] / size),
                self._curls[others],
                np.maximum(first - others, others - last) <= 1,
                np.sqrt(gaps.min(axis=2)),
                np.sqrt(gaps.max(axis=2)),
            ]
        )
        described = described.clip(-FAR, FAR) * (others >= 0)[..., None]
        own = [
            np.log(size).clip(-3, 3),
            (boxes[:, 2:] - boxes[:, :2]) / size,
            np.minimum(counts, 6),
            np.log1p(np.minimum(last - first + 1 - counts, 8)),
            np.log1p(clouds.length),
        ]
        return np.column_stack([*own, described.reshape(len(members), -1)]).astype(np.float32)

    def _closest(self, members: Array, boxes: Array) -> Array:
        """The other strokes that stick out least from each group's box, or -1."""
        near = np.sort(self._neighbours[np.where(members >= 0, members, members[:, :1])].reshape(len(members), -1))
        barred = (near[:, :, None] == members[:, None]).any(axis=2)
        barred[:, 1:] |= near[:, 1:] == near[:, :-1]
        least = np.where(barred, np.inf, _overhang(self._boxes[near], boxes)).argsort(axis=1)[:, :CLOSEST]
        return np.take_along_axis(np.where(barred, -1, near), least, axis=1)


def _overhang(others: Array, boxes: Array) -> Array:
    left, top, right, bottom = np.moveaxis(others - boxes[:, None], 2, 0)
    return np.maximum(np.maximum(-left, -top), np.maximum(right, bottom))
