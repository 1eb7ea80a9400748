"""What tells a stroke's role in a sketch: its own form, and how it lies among its nearest neighbours.

A path is a stroke as `PATH_POINTS` complex points at equal steps. No feature depends on scale.
"""

from collections.abc import Sequence

import numpy as np

from inkrec.features.primitives.corners import as_complex
from inkrec.features.primitives.fits import axes, evenly, turnings
from inkrec.ink import Array, Stroke

PATH_POINTS = 33
NEAREST = 9
ORDER_REACH = 3  # strokes farther apart in writing order are all alike
_LANDMARKS = slice(None, None, PATH_POINTS // 2)  # start, middle and end
_TINY = 1e-100


def paths_of(strokes: Sequence[Stroke]) -> Array:
    return np.array([evenly(as_complex(stroke.xy), PATH_POINTS) for stroke in strokes]).reshape(-1, PATH_POINTS)


def boxes_of(paths: Array) -> Array:
    return np.stack([paths.real.min(axis=1), paths.imag.min(axis=1), paths.real.max(axis=1), paths.imag.max(axis=1)], 1)


def sizes_of(boxes: Array) -> Array:
    return np.hypot(boxes[..., 2] - boxes[..., 0], boxes[..., 3] - boxes[..., 1])


def forms(paths: Array) -> Array:
    """A few measures of each path, then its points as drawn and as turned onto its own axis."""
    sizes = sizes_of(boxes_of(paths))[:, None]
    centres, directions = axes(paths)
    unit = np.where(sizes > 0, (paths - centres) / np.maximum(sizes, _TINY), 0).round(9)
    local = unit * directions.conj()
    local *= np.where(local[:, -1:].real < local[:, :1].real, -1, 1)
    fine, coarse = turnings(unit[:, ::2]), turnings(unit[:, ::4])
    # A mirror image has the same form, and a pen that doubles back turns neither way.
    sweep = np.where(np.abs(fine) < 2.8, fine, 0).sum(axis=1, keepdims=True)
    local = np.where(sweep < 0, local.conj(), local)
    width, thickness = local.real.std(axis=1) + 0.01, local.imag.std(axis=1) + 0.01
    radii = np.hypot(local.real / width[:, None], local.imag / thickness[:, None])
    length, chord = np.abs(np.diff(unit)).sum(axis=1) + 0.01, np.abs(unit[:, -1] - unit[:, 0])
    sharpest = np.sort(np.abs(fine), axis=1)
    measures = [
        np.log(length),
        chord,
        chord / length,
        np.log(thickness / width),
        np.abs(sweep[:, 0]) / 3,
        np.log1p(sharpest.sum(axis=1)),
        np.log1p(np.abs(coarse).sum(axis=1)),
        np.log1p(np.abs(coarse).sum(axis=1) - np.abs(coarse.sum(axis=1))),
        radii.std(axis=1),
        np.abs(directions[:, 0].real),
        (directions[:, 0] ** 4).real,
        np.log(np.abs(unit[:, :8] - unit[:, -1:]).min(axis=1) + 0.05),
    ]
    points = [unit[:, ::4].real, unit[:, ::4].imag, local[:, ::2].real, local[:, ::2].imag]
    profile = [np.abs(fine), radii[:, ::2]]
    return np.concatenate([np.stack(measures, 1), sharpest[:, [4, 7, 9, 11, 12, 13, 14]], *points, *profile], axis=1)


MEASURES = 19  # the leading columns of `forms`


def remoteness(paths: Array, boxes: Array) -> Array:
    """From each path's nearest landmark to each box, with a little of the way to its centre to settle ties."""
    marks = paths[:, _LANDMARKS, None]
    across = np.abs(marks.real - (boxes[:, 0] + boxes[:, 2]) / 2)
    down = np.abs(marks.imag - (boxes[:, 1] + boxes[:, 3]) / 2)
    across = np.maximum(across - (boxes[:, 2] - boxes[:, 0]) / 2, 0) + 0.03 * across
    down = np.maximum(down - (boxes[:, 3] - boxes[:, 1]) / 2, 0) + 0.03 * down
    return (across * across + down * down).min(axis=1)


def neighbours(paths: Array, boxes: Array, rows: Array) -> tuple[Array, Array]:
    """Per row: the strokes before and after it, then the nearest; and how remote the last of those is.

    Where there is no such stroke, the row names itself.
    """
    remote = remoteness(paths[rows], boxes)
    remote[np.arange(len(rows)), rows] = np.inf
    last = min(NEAREST, len(paths)) - 1
    radii = np.partition(remote, last, axis=1)[:, last]
    # Sorting only those within the radius is quick, and stable: ties go to the earlier stroke.
    owners, near = np.nonzero(remote <= radii[:, None])
    near = near[np.lexsort((remote[owners, near], owners))]
    found = np.repeat(rows[:, None], NEAREST + 2, axis=1)
    found[:, 0], found[:, 1] = np.maximum(rows - 1, 0), np.minimum(rows + 1, len(paths) - 1)
    found[:, 2 : last + 3] = near[np.searchsorted(owners, np.arange(len(rows)))[:, None] + np.arange(last + 1)]
    return found, radii


def landmark_gaps(ones: Array, others: Array) -> Array:
    """From the start, middle and end of each path to another's ink."""
    offsets = ones[..., _LANDMARKS, None] - others[..., None, :]
    return np.sqrt((offsets.real**2 + offsets.imag**2).min(axis=-1))


def pairs(paths: Array, boxes: Array, guesses: Array, rows: Array, near: Array) -> tuple[Array, Array, Array]:
    """Features of each row's stroke with each neighbour, the gaps from its landmarks to their ink, and the least gap.

    `guesses` are the chances of each stroke's roles by its form alone. A missing neighbour's features are zero.
    """
    one, other, box, other_box = paths[rows, None], paths[near], boxes[rows, None], boxes[near]
    present = near != rows[:, None]
    size, other_size = sizes_of(box), sizes_of(other_box)
    gaps, back = landmark_gaps(one, other), landmark_gaps(other, one)
    least = np.minimum(gaps.min(axis=-1), back.min(axis=-1))
    floor = 0.02 * (np.maximum(size, other_size) + least) + _TINY  # so that a dot has a size
    size, other_size = size + floor, other_size + floor
    chord, other_chord = one[..., -1] - one[..., 0], other[..., -1] - other[..., 0]
    way, other_way = chord / (np.abs(chord) + floor), other_chord / (np.abs(other_chord) + floor)
    offset = other.mean(axis=-1) - one.mean(axis=-1)
    bearing = offset / (np.abs(offset) + floor)
    shared = np.minimum(box[..., 2:], other_box[..., 2:]) - np.maximum(box[..., :2], other_box[..., :2])
    shared += floor[..., None]
    covered = np.maximum(shared, 0) / (box[..., 2:] - box[..., :2] + floor[..., None])
    covering = np.maximum(shared, 0) / (other_box[..., 2:] - other_box[..., :2] + floor[..., None])
    later = near - rows[:, None]
    columns = [
        present,
        1 / (1 + least / np.minimum(size, other_size)),
        1 / (1 + least / np.maximum(size, other_size)),
        np.minimum(size, other_size) / np.maximum(size, other_size),
        np.log(other_size / size) / 2,
        (bearing * way.conj()).real,
        np.abs((bearing * way.conj()).imag),
        np.abs((bearing * other_way.conj()).real),
        np.abs((way * other_way.conj()).real),
        np.abs(bearing.real),
        covered.prod(axis=-1),
        covering.prod(axis=-1),
        covered[..., 1],
        np.abs(later) == 1,
        np.abs(later) <= ORDER_REACH,
    ]
    closeness = [1 / (1 + 4 * gaps / size[..., None]), 1 / (1 + 4 * back / other_size[..., None])]
    tips = np.abs(one[..., [0, -1], None] - other[..., None, [0, -1]])
    closeness += [1 / (1 + 6 * tips.min(axis=axis) / np.sqrt(size * other_size)[..., None]) for axis in (-1, -2)]
    features = np.concatenate([np.stack(columns, -1), *closeness, guesses[near]], axis=-1)
    return features * present[..., None], np.where(present[..., None], gaps, np.inf), np.where(present, least, np.inf)


def surroundings(features: Array, gaps: Array) -> Array:
    """The pairs with the neighbours nearest to each end, with the strokes before and after, and pooled over all."""
    rows = np.arange(len(features))
    nearest = features[:, 2:]
    at_ends = [features[rows, gaps[..., end].argmin(axis=1)] for end in (0, -1)]
    close = nearest[..., 2:3] ** 2
    alike = close * nearest[..., 3:4] ** 2
    pooled = [(nearest * weights).sum(axis=1) / (weights.sum(axis=1) + 0.3) for weights in (close, alike)]
    return np.concatenate([*at_ends, features[:, 0], features[:, 1], *pooled, nearest.max(axis=1)], axis=1)
