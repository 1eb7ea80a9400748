"""Splitting level writing into lines: cut the strokes into runs where the pen jumps, then merge runs that align."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.features.resample import arc_lengths
from inkrec.ink import Array

# Distances are in letter heights.
RETURN = 1.0  # a run ends where the pen goes back this far,
DROP = 0.9  # or up or down this far,
COLUMN_GAP = 12.0  # or this far ahead
STACKED = 0.95  # the most between the middles of two runs of one line, if one is over the other,
BESIDE = 1.7  # and if they are side by side
MARK_INK = 2.2  # a run with less ink than this may be a dot, bar or comma,
MARK_REACH = 2.2  # which lies up to this far from its line's middle
NEIGHBOURHOOD = 3.0  # the stretch of a line that says where its middle is


class _Strokes(NamedTuple):
    """One value a stroke, in letter heights."""

    left: Array
    right: Array
    height: Array
    middle: Array
    ink: Array


def split_lines(strokes: Sequence[Array]) -> list[list[int]]:
    """The positions of each line's strokes, ascending; the top line first."""
    page = _measure(strokes)
    lines: list[Array] = []
    for run in sorted(_runs(page), key=lambda run: -page.ink[run].sum()):
        misfits = [_misfit(page, run, line) for line in lines]
        if min(misfits, default=1) < 1:
            nearest = int(np.argmin(misfits))
            lines[nearest] = np.concatenate([lines[nearest], run])
        else:
            lines.append(run)
    lines.sort(key=lambda line: np.average(page.middle[line], weights=page.ink[line]))
    return [sorted(line.tolist()) for line in lines]


def _measure(strokes: Sequence[Array]) -> _Strokes:
    sizes = np.array([len(stroke) for stroke in strokes])
    first = sizes.cumsum() - sizes
    points = np.concatenate(strokes)
    low, high = np.minimum.reduceat(points, first), np.maximum.reduceat(points, first)
    along = arc_lengths(points)
    ink = along[first + sizes - 1] - along[first]
    heights = high[:, 1] - low[:, 1]
    by_height = heights.argsort()
    weights = np.sqrt(ink[by_height]).cumsum()
    unit = heights[by_height[np.searchsorted(weights, 0.6 * weights[-1])]]
    unit = max(unit, 0.5 * np.median(high[:, 0] - low[:, 0]) * (unit < 0.2 * np.median(ink))) or np.ptp(points) or 1.0
    middles = (low[:, 1] + high[:, 1]) / 2
    return _Strokes(low[:, 0] / unit, high[:, 0] / unit, heights / unit, middles / unit, ink / unit + 0.01)


def _runs(page: _Strokes) -> list[Array]:
    starts = []
    reach = level = weight = 0.0
    for index, (left, right, _, middle, ink) in enumerate(zip(*(column.tolist() for column in page), strict=True)):
        went_back = right < reach - RETURN or (left < reach - RETURN and abs(middle - level) > DROP / 2)
        if index == 0 or went_back or left > reach + COLUMN_GAP or abs(middle - level) > DROP:
            starts.append(index)
            reach, weight = right, 0.0
        reach, weight = max(reach, right), 0.7 * weight + ink
        level += (middle - level) * ink / weight
    return np.split(np.arange(len(page.ink)), starts[1:])


def _misfit(page: _Strokes, run: Array, line: Array) -> float:
    """How far a run lies above or below a line where they are nearest, as a share of the most that is allowed."""
    gaps = np.maximum(page.left[run, None] - page.right[line], page.left[line] - page.right[run, None]).clip(0)
    if gaps.min() > COLUMN_GAP:
        return np.inf
    ink = page.ink[run]
    weights = np.exp((gaps.min() - gaps) / NEIGHBOURHOOD) * ink[:, None] * page.ink[line]
    offset = abs((weights * (page.middle[run, None] - page.middle[line])).sum() / weights.sum())
    if ink.sum() < MARK_INK or page.height[run].max() < 0.5:
        return offset / MARK_REACH
    centres = (page.left[run, None] + page.right[run, None]) / 2
    stacked = ink @ ((page.left[line] - 0.2 < centres) & (centres < page.right[line] + 0.2)).any(axis=1) / ink.sum()
    tallness = ink @ (page.height[run] - 1).clip(0) / ink.sum()
    return offset / (stacked * STACKED + (1 - stacked) * BESIDE + tallness / 2)
