"""What the stroke network sees: each stroke's shape, its place, and its nearest neighbours."""

import numpy as np

from inkrec.features.points import curvature, direction
from inkrec.ink import Array

PATH_POINTS = 32  # equidistant points that stand for a stroke
SHAPE_CHANNELS = 6
_LANDMARKS = np.linspace(0, PATH_POINTS - 1, 10).round().astype(int)
PLACE_SIZE = 4 + 2 * len(_LANDMARKS)


def path_boxes(paths: Array) -> Array:
    return np.concatenate([paths.min(axis=1), paths.max(axis=1)], axis=1)


def shapes(paths: Array) -> Array:
    """Per point of each resampled path: position in the path's own box, direction and curvature."""
    low, high = paths.min(axis=1, keepdims=True), paths.max(axis=1, keepdims=True)
    half_size = (high - low).max(axis=2, keepdims=True) / 2
    centred = (paths - (low + high) / 2) / np.where(half_size > 0, half_size, 1)
    # Rounding keeps float noise from giving a direction to a pen that doubles back exactly.
    centred = centred.round(6).astype(np.float32)
    directions = direction(centred)
    return np.concatenate([centred, directions, curvature(directions)], axis=2)


def places(paths: Array, boxes: Array, scale: float) -> Array:
    """Each path's box and a few of its points, in units of `scale` from the ink's corner."""
    points = np.concatenate([boxes.reshape(-1, 2, 2), paths[:, _LANDMARKS]], axis=1)
    return ((points - boxes[:, :2].min(axis=0)) / scale).reshape(len(paths), -1).astype(np.float32)


def remoteness(boxes: Array) -> Array:
    """(..., n, n): the gap between two boxes, with the distance of their centres to settle ties."""
    left, top, right, bottom = np.moveaxis(boxes[..., None, :4], -1, 0)
    across, down = left - right.swapaxes(-1, -2), top - bottom.swapaxes(-1, -2)
    across_back, down_back = across.swapaxes(-1, -2), down.swapaxes(-1, -2)
    gap_x = np.maximum(np.maximum(across, across_back), 0)
    gap_y = np.maximum(np.maximum(down, down_back), 0)
    return np.sqrt(gap_x**2 + gap_y**2) + 0.02 * (np.abs(across - across_back) + np.abs(down - down_back))


def neighbour_distances(places: Array, from_ends: bool) -> Array:
    """What makes strokes neighbours. A long arrow's box holds much that it never comes near, so its ends may count."""
    if not from_ends:
        return remoteness(places)
    left, top, right, bottom = np.moveaxis(places[..., None, :, :4], -1, 0)
    ends = np.moveaxis(places[..., None, [4, 5, -2, -1]], -1, 0)
    first, last = (
        np.maximum(np.maximum(left - x, x - right), 0) ** 2 + np.maximum(np.maximum(top - y, y - bottom), 0) ** 2
        for x, y in (ends[:2], ends[2:])
    )
    return remoteness(places) + np.sqrt(np.minimum(first, last))


def nearest(distances: Array, count: int) -> Array:
    """The positions of each row's `count` least distances, or all positions if there are no more."""
    if distances.shape[-1] <= count:
        return np.broadcast_to(np.arange(distances.shape[-1]), distances.shape).copy()
    return np.argpartition(distances, count - 1, axis=-1)[..., :count]
