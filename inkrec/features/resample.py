"""Cleaning and equidistant resampling."""

from collections.abc import Sequence

import numpy as np

from inkrec.ink import Array

DOT_FRACTION = 0.2  # of a typical stroke's size; anything smaller says nothing about the scale


def without_repeats(points: Array) -> Array:
    """Drop each point that lies on the one before. Columns after x and y are carried along."""
    moved = np.any(points[1:, :2] != points[:-1, :2], axis=1)
    return points[np.concatenate([[True], moved])]


def arc_lengths(points: Array) -> Array:
    """The distance along the path to each point."""
    steps = np.diff(points[:, :2], axis=0)
    return np.concatenate([[0.0], np.hypot(steps[:, 0], steps[:, 1]).cumsum()])


def resample(points: Array, count: int) -> Array:
    """`count` points at equal steps along the path, ends included. Further columns are interpolated."""
    return resample_all([points], count)[0]


def resample_by_spacing(points: Array, spacing: float) -> Array:
    """Points about `spacing` apart along the path, ends included. A dot stays one point."""
    length = arc_lengths(points)[-1]
    return resample(points, max(2, round(length / spacing) + 1)) if length else points[:1]


def resample_all(paths: Sequence[Array], count: int) -> Array:
    """`resample` for many paths in one pass: an array of shape (paths, count, columns)."""
    return resample_joined(np.concatenate(paths), np.array([len(path) for path in paths]), count)


def resample_joined(points: Array, sizes: Array, count: int) -> Array:
    """`resample_all` for paths that lie end to end in `points`, with `sizes` points each."""
    last = sizes.cumsum() - 1
    first = last - sizes + 1
    along = arc_lengths(points)
    wanted = along[first, None] + (along[last] - along[first])[:, None] * np.linspace(0, 1, count)
    before = np.clip(np.searchsorted(along, wanted, side="right") - 1, first[:, None], last[:, None])
    after = np.minimum(before + 1, last[:, None])
    step = along[after] - along[before]
    share = (wanted - along[before]) / np.where(step > 0, step, 1.0)
    return points[before] + share[..., None] * (points[after] - points[before])


def ink_scale(boxes: Array) -> float:
    """The median size of the strokes with these boxes, dots aside: the unit that makes any ink comparable."""
    sizes = np.sort(np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]))
    sizes = sizes[sizes > 0]
    if len(sizes) == 0:
        return float(np.ptp(boxes[:, :2], axis=0).max()) or 1.0
    sizes = sizes[sizes >= DOT_FRACTION * sizes[len(sizes) * 3 // 4]]
    return float(sizes[(len(sizes) - 1) // 2] + sizes[len(sizes) // 2]) / 2
