"""Splitting a page into regions that can be read apart, so that a new stroke disturbs only its own.

Ink that surely belongs together is joined first: neighbours on a line, and what stands over and under a bar.
Doubtful neighbours join too while the region stays small, which leaves the decision to the parser.
"""

from collections.abc import Collection, Iterable

import numpy as np

from inkrec.features.resample import ink_scale
from inkrec.ink import Array

# Distances are in units of the ink's scale.
_REACH_ACROSS, _REACH_DOWN = 7.0, 3.0
_LINE_GAP = 4.0
_BAR_WIDTH, _BAR_REACH = 2.5, 1.5
_CLEARANCE = 1.3  # ink farther under other ink starts a new line
_FLAT_REACH = 2.0  # times that, if either stroke may be a bar
_SMALL_REGION = 40  # strokes
_SATELLITE = 12  # strokes: limits and long scripts join a region of any size


def split_into_regions(boxes: Array, ties: Iterable[Collection[int]] = ()) -> list[list[int]]:
    """The positions of each region's strokes, ascending. Each of `ties` stays within one region."""
    boxes = (boxes - np.tile(boxes[:, :2].min(axis=0), 2)) / ink_scale(boxes)
    left, top, right, bottom = boxes.T.copy()
    upper, lower = _pairs_within_reach(left, top, right, bottom)
    across = np.maximum(left[upper], left[lower]) - np.minimum(right[upper], right[lower])
    down = top[lower] - np.minimum(bottom[upper], bottom[lower])
    height = bottom - top
    on_a_line = (across < _LINE_GAP) & (-down >= 0.5 * np.minimum(height[upper], height[lower]) - 0.05)
    stacked = (across < 0) & (down < _BAR_REACH)
    is_bar = (right - left > _BAR_WIDTH) & (height < 0.25 * (right - left))
    is_bar &= np.isin(np.arange(len(boxes)), upper[stacked]) & np.isin(np.arange(len(boxes)), lower[stacked])
    sure = on_a_line | stacked & (is_bar[upper] | is_bar[lower])
    tied = np.array([(min(tie), stroke) for tie in ties for stroke in tie], dtype=int).reshape(-1, 2)
    chunk_of = _components(len(boxes), np.append(upper[sure], tied[:, 0]), np.append(lower[sure], tied[:, 1]))

    apart = chunk_of[upper] != chunk_of[lower]
    gaps = np.maximum(across[apart], 0) / 3 + np.maximum(down[apart], 0)
    order = np.argsort(gaps, kind="stable")
    keys = (chunk_of[upper[apart]] * len(boxes) + chunk_of[lower[apart]])[order]
    firsts = np.sort(np.unique(keys, return_index=True)[1])
    is_flat = height < 0.3 * (right - left)
    clearance = np.where((across < 0) & (is_flat[upper] | is_flat[lower]), down / _FLAT_REACH, down)[apart]
    return _join_doubtful(chunk_of, (*np.divmod(keys[firsts], len(boxes)), clearance[order][firsts]), left, right)


def _pairs_within_reach(left: Array, top: Array, right: Array, bottom: Array) -> tuple[Array, Array]:
    """By a sweep down the page. The first of a pair starts no lower than the second."""
    order = np.argsort(top, kind="stable")
    following = np.arange(1, len(order) + 1)
    counts = np.searchsorted(top[order], bottom[order] + _REACH_DOWN, side="right") - following
    upper = order.repeat(counts)
    lower = order[np.arange(len(upper)) + (following + counts - counts.cumsum()).repeat(counts)]
    near = (left[lower] - right[upper] < _REACH_ACROSS) & (left[upper] - right[lower] < _REACH_ACROSS)
    return upper[near], lower[near]


def _components(count: int, ones: Array, others: Array) -> Array:
    """Each node's least connected node. SciPy has this too, but importing it would double the cold start."""
    least = np.arange(count)
    while len(ones):
        np.minimum.at(least, np.maximum(ones, others), np.minimum(ones, others))
        while not np.array_equal(least, least[least]):
            least = least[least]
        ones, others = least[ones], least[others]
        ones, others = ones[ones != others], others[ones != others]
    return least


def _join_doubtful(chunk_of: Array, pairs: tuple[Array, ...], left: Array, right: Array) -> list[list[int]]:
    chunks: dict[int, list[int]] = {}
    for stroke, chunk in enumerate(chunk_of.tolist()):
        chunks.setdefault(chunk, []).append(stroke)
    starts, ends = np.full(len(left), np.inf), np.full(len(left), -np.inf)
    np.minimum.at(starts, chunk_of, left)
    np.maximum.at(ends, chunk_of, right)
    spans = {chunk: (float(starts[chunk]), float(ends[chunk])) for chunk in chunks}
    joined_to: dict[int, int] = {}

    def region(chunk: int) -> int:
        while chunk in joined_to:
            chunk = joined_to[chunk]
        return chunk

    for *pair, clearance in zip(*(side.tolist() for side in pairs), strict=True):
        small, large = sorted(map(region, pair), key=lambda chunk: len(chunks[chunk]))
        if small == large:
            continue
        (start, end), (large_start, large_end) = spans[small], spans[large]
        is_satellite = len(chunks[small]) <= _SATELLITE and end - start < 0.4 * (large_end - large_start)
        side_by_side = min(end, large_end) - max(start, large_start) < 0.3 * (end - start)
        is_small = len(chunks[small]) + len(chunks[large]) <= _SMALL_REGION
        if side_by_side or (is_small or is_satellite) and clearance < _CLEARANCE:
            chunks[large] += chunks.pop(small)
            spans[large] = min(start, large_start), max(end, large_end)
            joined_to[small] = large
    return sorted(map(sorted, chunks.values()))
