"""The geometry of a formula without a network: of pairs of strokes, of groups in their context, and of pairs of groups.

A shape, of a stroke or a group, is any short vector that describes its ink; here it is only carried along.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from inkrec.features.resample import ink_scale, resample_all
from inkrec.features.strokes import nearest, path_boxes, remoteness
from inkrec.ink import Array, Stroke

PATH_POINTS = 11
NEIGHBOURS = 7  # of a stroke, itself included, that may share its symbol
WIDEST_GAP = 2.5  # between strokes of one symbol, in the ink's scale
PAIRED_SHAPE = 20  # leading numbers of a stroke's shape that describe it in a pair
NEIGHBOUR_SHAPE = 12  # and as a neighbour
FAR = 8.0  # in the ink's scale: the gap to a neighbour that is not there


def coarse_paths(strokes: Sequence[Stroke]) -> Array:
    """A few points along each stroke, from its upper left end."""
    paths = resample_all([stroke.xy for stroke in strokes], PATH_POINTS)
    backward = (paths[:, -1] - paths[:, 0]) @ (1, 0.8) < 0
    return np.where(backward[:, None, None], paths[:, ::-1], paths)


class Region:
    """Strokes in units of their own scale."""

    def __init__(self, strokes: Sequence[Stroke], paths: Array, shapes: Array) -> None:
        boxes = np.array([stroke.box for stroke in strokes])
        corner = boxes[:, :2].min(axis=0)
        scale = max(ink_scale(boxes), 1e-6 * (boxes[:, 2:] - corner).max())
        self.boxes = ((boxes - np.tile(corner, 2)) / scale).astype(np.float32)
        self.paths = ((paths - corner) / scale).astype(np.float32)
        self.shapes = shapes

    def near_pairs(self) -> tuple[Array, Array]:
        """The pairs that may share a symbol, each once."""
        near = np.eye(len(self.boxes), k=1, dtype=bool)
        gaps = remoteness(self.boxes)
        np.put_along_axis(near, nearest(gaps, NEIGHBOURS), True, axis=1)
        first, second = np.nonzero(np.triu(near | near.T, 1) & (gaps < WIDEST_GAP))
        return first, second

    def pair_features(self, first: Array, second: Array, order: Array) -> Array:
        """`order` is each stroke's place in the writing."""
        swap = self.boxes[first, 0] > self.boxes[second, 0]
        pair = np.where(swap[:, None], np.stack([second, first], axis=1), np.stack([first, second], axis=1))
        boxes, paths = self.boxes[pair], self.paths[pair]
        union = path_boxes(boxes.reshape(-1, 4, 2))
        centres, sizes = _centres(union), _sizes(union)
        unit = sizes.max(axis=1)[:, None, None, None] + 0.05
        points = paths.view(np.complex64)[..., 0]
        apart = np.abs(points[:, 0, :, None] - points[:, 1, None])
        ends = np.concatenate([apart[:, [0, -1]].min(axis=2), apart[:, :, [0, -1]].min(axis=1)], axis=1)
        members = np.zeros((len(pair), len(self.boxes)), bool)
        np.put_along_axis(members, pair, True, axis=1)
        steps = order[pair[:, 1]] - order[pair[:, 0]]
        return _columns(
            2 * (paths[:, :, ::2] - centres[:, None, None]) / unit,
            _log(_sizes(boxes)),
            _offsets(boxes[:, 0], boxes[:, 1], 1.0),
            _log(apart.min(axis=(1, 2))),
            _log(ends),
            np.clip(steps, -3, 3)[:, None] == np.array([-3, -2, -1, 1, 2, 3]),
            self.shapes[pair, :PAIRED_SHAPE],
            self.context(union, members, shape=4),
        )

    def members(self, groups: Sequence[Sequence[int]]) -> Array:
        """(groups, strokes): which belong."""
        members = np.zeros((len(groups), len(self.boxes)), bool)
        members[np.arange(len(groups)).repeat([len(group) for group in groups]), [*chain.from_iterable(groups)]] = True
        return members

    def group_boxes(self, members: Array) -> Array:
        low = np.where(members[..., None], self.boxes[:, :2], np.inf).min(axis=1)
        return np.concatenate([low, np.where(members[..., None], self.boxes[:, 2:], -np.inf).max(axis=1)], axis=1)

    def context(self, boxes: Array, members: Array, shape: int = NEIGHBOUR_SHAPE) -> Array:
        """Each group's size, and the nearest stroke on its left, on its right, above and below."""
        offsets = _centres(self.boxes) - _centres(boxes)[:, None]
        gaps = np.maximum(np.abs(offsets) - (_sizes(self.boxes) + _sizes(boxes)[:, None]) / 2, 0)
        across, down = offsets[..., 0], offsets[..., 1]
        beside = gaps[..., 0] + 3 * gaps[..., 1] + 0.3 * np.abs(down) + 0.1 * np.abs(across)
        stacked = gaps[..., 1] + 8 * gaps[..., 0] + 0.3 * np.abs(across) + 0.1 * np.abs(down)
        sides = np.stack([across < 0, across >= 0, down < 0, down >= 0], axis=1) & ~members[:, None]
        costs = np.where(sides, np.stack([beside, beside, stacked, stacked], axis=1), FAR)
        neighbours, cost = costs.argmin(axis=2), np.minimum(costs.min(axis=2), FAR)
        there = (cost < FAR)[..., None]
        edges = _squash(2 * (self.boxes[neighbours] - boxes[:, None])) * there
        return _columns(
            _log(_sizes(boxes)),
            np.full(len(boxes), np.log(min(len(self.boxes), 12))),
            _log(cost),
            edges,
            _log(_sizes(self.boxes)[neighbours]) * there,
            self.shapes[neighbours[:, :2], :shape] * there[:, :2],
        )

    def link_features(self, members: Array, hints: Array, parents: Array, children: Array) -> Array:
        """For the given pairs of groups: their boxes, what lies between them, and the `hints` of both."""
        boxes = self.group_boxes(members)
        parent, child = boxes[parents], boxes[children]
        sizes = _sizes(boxes)
        unit = (sizes[parents, 1:] + sizes[children, 1:]) / 2 + 0.2
        own = _columns(_log(sizes), hints)
        return _columns(
            _offsets(parent, child, 1.0),
            _offsets(parent, child, unit)[:, 5:],
            _squash((_centres(child) - _centres(parent)) / (sizes[parents] + 0.1)),
            np.log1p(self._obstacles(boxes, members)[:, parents, children].T),
            own[parents],
            own[children],
        )

    def _obstacles(self, boxes: Array, members: Array) -> Array:
        """(kinds, parents, children): counts of other strokes that lie between two groups or set them apart."""
        (x, y), (width, height) = _centres(boxes).T[..., None], _sizes(boxes).T[..., None]
        (stroke_x, stroke_y), (stroke_width, stroke_height) = _centres(self.boxes).T, _sizes(self.boxes).T
        other = ~members
        right, left = other & (stroke_x > x), other & (stroke_x < x)
        higher, lower = other & (stroke_y < y), other & (stroke_y > y)
        level = np.abs(stroke_y - y) < (np.minimum(height, stroke_height) + 0.3) / 2
        near = np.abs(stroke_y - y) < (height + stroke_height + 0.3) / 2
        spanned = np.abs(stroke_x - x) < width / 2 + 0.1
        spanning = other & (np.abs(stroke_x - x) < stroke_width / 2) & (stroke_width > 0.9 * width)
        bar = spanning & (stroke_height < 0.3 * stroke_width)
        around = spanning & ~bar & (np.abs(stroke_y - y) < stroke_height / 2)
        over, under = bar & higher, bar & lower
        kinds = [
            (right, left),
            (right & level, left),
            (right, left & level),
            (right & near, left & near),
            (other & spanned, left & near),
            (other & spanned & higher, left),
            (other & spanned & lower, left),
            (higher & spanned, lower & near),
            (lower & spanned, higher & near),
            (over, under),
            (under, over),
            *((side, other & ~side) for side in (over, under, around)),
            *((other & ~side, side) for side in (over, under, around)),
        ]
        of_parent, of_child = (np.array(side, np.float32) for side in zip(*kinds, strict=True))
        return of_parent @ of_child.transpose(0, 2, 1)


def _offsets(first: Array, second: Array, unit: Array | float) -> Array:
    """From the edges and centre of one box to those of another: five across, then five down."""
    steps = np.concatenate([second - first, second[:, [2, 3, 0, 1]] - first], axis=1)
    both = np.concatenate([steps, _centres(steps[:, :4])], axis=1)
    return _squash(2 * both[:, [0, 2, 4, 6, 8, 1, 3, 5, 7, 9]] / unit)


def _centres(boxes: Array) -> Array:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def _sizes(boxes: Array) -> Array:
    return boxes[..., 2:] - boxes[..., :2]


def _log(lengths: Array) -> Array:
    return np.log(np.minimum(lengths, 30) + 0.05)


def _squash(values: Array) -> Array:
    return np.arcsinh(np.minimum(np.maximum(values, -40), 40))


def _columns(*parts: Array) -> Array:
    return np.concatenate([part.reshape(len(part), -1) for part in parts], axis=1, dtype=np.float32)
