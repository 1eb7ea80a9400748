"""Putting a line of writing into the frame of the point features: level, upright and one corpus height tall."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.features.resample import arc_lengths
from inkrec.ink import Array

SPACING = 0.2  # between the points that the network reads, in corpus heights
SAMPLES_A_STROKE = 24
SKEW_DOUBT = 12.0  # a line this many times wider than tall, squared, has half of its apparent skew removed
CORPUS_SPREAD = 2.7  # corpus heights to the ink's mean distance from the middle line
BEND = 8.0  # the middle line follows the ink over this many corpus heights
FLATTEST = 0.08  # the least corpus height, as a share of the widest stroke: a dash has no height of its own
LONGEST_GAP = 5.0  # wider gaps say no more, and are closed to this
DELAY = 0.7  # how far behind the ink written so far a delayed stroke ends


class Normalized(NamedTuple):
    strokes: list[Array]  # in reading order
    order: list[int]  # the position that each had in writing order


def normalize(strokes: Sequence[Array]) -> Normalized:
    """Normalize one roughly level line: skew, middle line, size, slant, delayed strokes and gaps."""
    sizes = np.array([len(stroke) for stroke in strokes])
    first = sizes.cumsum() - sizes
    points = np.concatenate(strokes)
    points = points - points[0]
    points = points @ rotation(-skew(ink_samples(points, first)))
    points = _in_corpus_frame(points, first)
    points[:, 0] -= _slant(points, first) * points[:, 1]
    lefts, rights = np.minimum.reduceat(points[:, 0], first), np.maximum.reduceat(points[:, 0], first)
    points[:, 0] -= _excess_gaps(lefts, rights).repeat(sizes)
    order = _reading_order(lefts.tolist(), rights.tolist())
    parts = np.split(points, first[1:])
    return Normalized([parts[index] for index in order], order)


def rotation(angle: float) -> Array:
    """Multiplied from the right, turns points clockwise on the page."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([[cosine, sine], [-sine, cosine]])


def ink_samples(points: Array, first: Array) -> Array:
    """Points at equal steps of ink, whatever the pen's speed, along strokes that start at the indices `first`."""
    steps = np.diff(arc_lengths(points), prepend=0.0)
    steps[first] = 0
    along = steps.cumsum()
    if along[-1] == 0:
        return points
    count = SAMPLES_A_STROKE * (len(first) + 8)
    wanted = (np.arange(count) + 0.5) * (along[-1] / count)
    return np.stack([np.interp(wanted, along, points[:, 0]), np.interp(wanted, along, points[:, 1])], axis=1)


def skew(samples: Array) -> float:
    """The angle of the ink's long axis, discounted where the ink is too short to have one."""
    x, y = (samples - samples.mean(axis=0)).T
    xx, xy, yy = x @ x, x @ y, y @ y
    if xx == 0:
        return 0.0
    across = max(yy - xy * xy / xx, 0.0)
    return float(np.arctan(xy / (xx + SKEW_DOUBT * across))) if xx > yy else 0.0


def _in_corpus_frame(points: Array, first: Array) -> Array:
    x, y = ink_samples(points, first).T
    widths = np.maximum.reduceat(points[:, 0], first) - np.minimum.reduceat(points[:, 0], first)
    least = max(FLATTEST * min(widths.max(), np.median(widths) * 4), 1e-3 * np.ptp(points, axis=0).max()) or 1.0
    height = max(CORPUS_SPREAD * np.abs(y - np.median(y)).mean(), least)
    knots = np.linspace(x.min(), x.max(), int(np.ptp(x) / (BEND * height)) * 2 + 2)
    weights = np.exp(-0.5 * ((x - knots[:, None]) / (BEND * height)) ** 2) + 1e-9
    middle = weights @ y / weights.sum(axis=1)
    offsets = y - np.interp(x, knots, middle)
    centre = np.median(offsets)
    height = max(CORPUS_SPREAD * np.abs(offsets - centre).mean(), least)
    return np.stack([points[:, 0], points[:, 1] - np.interp(points[:, 0], knots, middle) - centre], axis=1) / height


def _slant(points: Array, first: Array) -> float:
    """How far the downstrokes lean, as x per y."""
    dx, dy = np.diff(ink_samples(points, first), axis=0).T
    if len(dx) == 0:
        return 0.0
    lengths = np.hypot(dx, dy)
    down = (dy > 0.7 * np.abs(dx)) & (lengths < 1.01 * np.median(lengths) + 1e-9)  # longer steps cross a pen lift
    return float(dx[down].sum() / (dy[down].sum() + 2))


def _excess_gaps(lefts: Array, rights: Array) -> Array:
    """How far to move each stroke left so that no gap is wider than `LONGEST_GAP`."""
    order = lefts.argsort(kind="stable")
    gaps = lefts[order][1:] - np.maximum.accumulate(rights[order])[:-1]
    shifts = np.zeros(len(lefts))
    shifts[order[1:]] = np.maximum(gaps - LONGEST_GAP, 0).cumsum()
    return shifts


def _reading_order(lefts: list[float], rights: list[float]) -> list[int]:
    """Writing order, but a dot, bar or word added later follows the ink that it was added to."""
    order: list[int] = []
    for index, right in enumerate(rights):
        place = len(order)
        for earlier in range(len(order) - 1, -1, -1):
            if lefts[order[earlier]] > right + DELAY:
                place = earlier
            elif place < len(order) and lefts[order[earlier]] <= (lefts[index] + right) / 2:
                break
        order.insert(place, index)
    return order
