"""Splitting writing into lines: cut the strokes into runs where the pen jumps, then merge the runs that align."""

from typing import NamedTuple

import numpy as np

from inkrec.domains.text.path import Path, skew, weighted_quantile
from inkrec.ink import Array

# Distances are in letter heights.
RETURN = 1.0  # a run ends where the pen goes back this far,
DROP = 0.9  # or up or down this far,
COLUMN_GAP = 12.0  # or this far ahead
ALIGNED = 0.7  # the most between the middles of two runs of one line,
ONWARD = 2.2  # and if one was written straight after the other, further along
MARK_HEIGHT, MARK_INK = 0.65, 4.0  # low strokes with little ink may be dots, bars or a comma,
MARK_REACH = 2.4  # which lie up to this far from their line's middle
NEIGHBOURHOOD = 3.0  # the stretch of a line that says where its middle is
_OUT_OF_REACH = 4.0
_MOST_COMPARED = 100  # strokes of a run


class _Strokes(NamedTuple):
    """One value a stroke, in letter heights."""

    left: Array
    right: Array
    top: Array
    bottom: Array
    middle: Array
    ink: Array


def find_lines(path: Path, angle: float) -> tuple[list[list[int]], float]:
    """The lines of writing that runs at about `angle`, and the angle that they show."""
    level = path.turned(angle)
    lines = split_lines(level)
    correction = skew([level.part(line) for line in sorted(lines, key=len)[-5:]], doubt=4)
    return split_lines(level.turned(correction)) if abs(correction) > 0.05 else lines, angle + correction


def split_lines(path: Path) -> list[list[int]]:
    """The positions of each level line's strokes, ascending; the top line first, and on one level the leftmost."""
    page = _measure(path)
    lines = _runs(page)
    for _ in range(2):  # a short run may bridge two long ones
        lines = _merged(page, lines)
    levels = [np.average(page.middle[line], weights=page.ink[line]) for line in lines]
    order = np.argsort(levels)
    rows = np.concatenate([[0], np.diff(np.sort(levels)) > ALIGNED]).cumsum()
    lefts = [page.left[lines[index]].min() for index in order]
    return [lines[index].tolist() for index in order[np.lexsort((lefts, rows))]]


def _measure(path: Path) -> _Strokes:
    (low, high), ink = path.corners(), path.inks()
    widths, heights = (high - low).T
    unit = max(weighted_quantile(heights, np.sqrt(ink), 0.6), 0.5 * weighted_quantile(heights, np.sqrt(ink), 0.9))
    if unit < 0.1 * np.median(widths) or not unit:  # only dashes and dots
        unit = float(widths.max() or np.ptp(path.points) or 1.0)
    columns = low[:, 0], high[:, 0], low[:, 1], high[:, 1], path.means(path.points[:, 1]), ink + 0.01 * unit
    return _Strokes(*(column / unit for column in columns))


def _runs(page: _Strokes) -> list[Array]:
    starts = []
    reach = level = weight = 0.0
    for index, (left, right, _, _, middle, ink) in enumerate(zip(*(column.tolist() for column in page), strict=True)):
        went_back = right < reach - RETURN or (left < reach - RETURN and abs(middle - level) > DROP / 2)
        if index == 0 or went_back or left > reach + COLUMN_GAP or abs(middle - level) > DROP:
            starts.append(index)
            reach, weight = right, 0.0
        reach, weight = max(reach, right), 0.7 * weight + ink
        level += (middle - level) * ink / weight
    return np.split(np.arange(len(page.ink)), starts[1:])


def _merged(page: _Strokes, runs: list[Array]) -> list[Array]:
    """Each run, the largest first, joins the line that it fits best or starts one."""
    if len(runs) == 1:
        return runs
    lines: list[Array] = []
    bounds = np.empty((len(runs), 4))  # of each line: left, top, and negated, right and bottom
    for run in sorted(runs, key=lambda run: -page.ink[run] @ (page.bottom[run] - page.top[run])):
        middles = page.middle[run]
        own = np.array([page.left[run].min(), middles.min(), -page.right[run].max(), -middles.max()])
        within = bounds[: len(lines)] + own[[2, 3, 0, 1]] < (COLUMN_GAP, _OUT_OF_REACH) * 2
        near = np.flatnonzero(within.all(axis=1)).tolist()
        misfit, nearest = min(((_misfit(page, run, lines[index]), index) for index in near), default=(1, 0))
        if misfit < 1:
            lines[nearest] = np.sort(np.concatenate([lines[nearest], run]))
            bounds[nearest] = np.minimum(bounds[nearest], own)
        else:
            bounds[len(lines)] = own
            lines.append(run)
    return lines


def _continues(page: _Strokes, earlier: Array, later: Array) -> bool:
    """Whether `later` starts where `earlier` had got to, with at most a few dots and bars written between."""
    before = earlier[earlier < later[0]]
    return (
        len(before) > 0 and later[0] - before[-1] <= 3 and page.left[later[0]] > page.right[before].max() - 2 * RETURN
    )


def _misfit(page: _Strokes, run: Array, line: Array) -> float:
    """How far a run lies above or below a line where they are nearest, as a share of the most that is allowed."""
    is_onward = _continues(page, line, run) or _continues(page, run, line)
    is_detour = len(run) <= 3 and run[0] - 1 in line and run[-1] + 1 in line
    run = run[:: 1 + len(run) // _MOST_COMPARED]
    left, right, ink = page.left[run, None], page.right[run, None], page.ink[run]
    line_left, line_right = page.left[line], page.right[line]
    gaps = np.maximum(np.maximum(left - line_right, line_left - right), 0)
    weights = np.exp((gaps.min() - gaps) / NEIGHBOURHOOD) * ink[:, None] * page.ink[line]
    offset = abs((weights * (page.middle[run, None] - page.middle[line])).sum() / weights.sum())
    amount, heights, widths = ink.sum(), page.bottom[run] - page.top[run], (right - left)[:, 0]
    is_bar = (heights < 0.4 * widths) & (ink < 1.5 * widths)
    if ((heights < MARK_HEIGHT) | is_bar).all() and ink[~is_bar].sum() < MARK_INK:
        return offset / MARK_REACH
    close = line[gaps.min(axis=0) <= gaps.min() + 0.5]
    shared = min(page.bottom[run].max(), page.bottom[close].max()) - max(page.top[run].min(), page.top[close].min())
    if shared > 0.3 * heights.max() and right.max() - left.min() < 2.5:  # a tall letter, or part of one
        return offset / (ONWARD + heights.max() / 4)
    if is_detour:
        return offset / MARK_REACH
    centres = (left + right) / 2
    stacked = ink @ ((line_left - 0.2 < centres) & (centres < line_right + 0.2)).any(axis=1) / amount
    return offset / (ALIGNED + (ONWARD - ALIGNED) * (1 - stacked) * is_onward)
