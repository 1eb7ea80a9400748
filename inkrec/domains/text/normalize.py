"""Putting a line of writing into the frame of the point features: level, upright and one corpus height tall."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.path import Path, skew
from inkrec.ink import Array

SPACING = 0.2  # between the points that the network reads, in corpus heights
SKEW_DOUBT = 12.0  # a short word's long axis follows its tall letters, not its baseline
CORPUS_SPREAD = 2.7  # corpus heights to the ink's mean distance from the middle line
DOWNSTROKE = 0.95  # the usual length of one, in corpus heights
MAGNIFICATION = (0.95, 1.4)  # the least and most that the downstrokes may ask for
BEND = 8.0  # the middle line follows the ink over this many corpus heights
FLATTEST = 0.08  # the least corpus height, as a share of the widest stroke: a dash has no height of its own
LONGEST_GAP = 5.0  # wider gaps say no more, and are closed to this
LONGEST_LINE = 20_000  # of pen travel
DELAY = 0.7  # how far behind the ink written so far a delayed stroke ends


class Normalized(NamedTuple):
    strokes: list[Array]  # in reading order
    order: list[int]  # the position that each had in writing order


def normalize(path: Path) -> Normalized:
    """Normalize one roughly level line: skew, middle line, size, slant, delayed strokes and gaps."""
    path = _in_corpus_frame(path.turned(skew([path], SKEW_DOUBT)))
    points = path.points
    points *= _magnification(path)
    points[:, 0] -= _slant(path) * points[:, 1]
    lefts, rights = (corner[:, 0] for corner in path.corners())
    points[:, 0] -= _excess_gaps(lefts, rights).repeat(path.sizes)
    order = _reading_order(lefts.tolist(), rights.tolist())
    parts = np.split(points, path.first[1:])
    return Normalized([parts[index] for index in order], order)


def _in_corpus_frame(path: Path) -> Path:
    x, y = path.samples().T
    points, (low, high) = path.points, path.corners()
    widths = high[:, 0] - low[:, 0]
    least = max(FLATTEST * min(widths.max(), np.median(widths) * 4), 1e-3 * np.ptp(points, axis=0).max()) or 1.0
    height = max(CORPUS_SPREAD * np.abs(y - np.median(y)).mean(), least)
    knots = np.linspace(x.min(), x.max(), int(np.ptp(x) / (BEND * height)) * 2 + 2)
    weights = np.exp(-0.5 * ((x - knots[:, None]) / (BEND * height)) ** 2) + 1e-9
    middle = weights @ y / weights.sum(axis=1)
    offsets = y - np.interp(x, knots, middle)
    centre = np.median(offsets)
    height = max(CORPUS_SPREAD * np.abs(offsets - centre).mean(), least)
    heights = points[:, 1] - np.interp(points[:, 0], knots, middle) - centre
    return path._replace(points=np.stack([points[:, 0], heights], axis=1) / height)


def _magnification(path: Path) -> float:
    """Tall loops and a wandering baseline spread the ink, and so leave the letters too small. Downstrokes show it."""
    along = path.steps().cumsum()
    if not 0 < along[-1] <= LONGEST_LINE:
        return 1.0
    drops = np.diff(np.interp(np.arange(0, along[-1], SPACING), along, path.points[:, 1]))
    down = (drops > 0) & (drops < 1.01 * SPACING)  # longer steps cross a pen lift
    lengths = np.bincount((~down).cumsum(), drops * down)
    ratios = np.log(DOWNSTROKE / lengths[lengths > 0.25])
    return float(np.exp(0.8 * ratios.sum() / (len(ratios) + 1)).clip(*MAGNIFICATION))


def _slant(path: Path) -> float:
    """How far the downstrokes lean, as x per y."""
    dx, dy = np.diff(path.samples(), axis=0).T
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
    for index, (right, reached) in enumerate(zip(rights, accumulate(lefts, max), strict=True)):
        place = len(order)
        for earlier in reversed(range(len(order) if reached > right + DELAY else 0)):
            left = lefts[order[earlier]]
            if left > right + DELAY or (place < len(order) and left > (lefts[index] + right) / 2 + DELAY / 3):
                place = earlier
            elif place < len(order):
                break
        order.insert(place, index)
    return order
