"""The parts of a page that might be a symbol. Their number grows in step with the number of strokes."""

from itertools import combinations

import numpy as np

from inkrec.features.strokes import remoteness
from inkrec.ink import Array
from inkrec.spotting.trail import Groups, Trail

TIER = 6  # strokes: the first tier's groups have up to so many, the second's up to twice as many, and so on
NEIGHBOURS = 8
COMBINED = 4  # nearest neighbours, of which any few may join a stroke
WIDEST_GAP = 0.6  # between a stroke and the rest of its group, in the group's size

CORNER_POINTS = 32
CORNER_ARM = 2  # points
CORNER_ANGLE = 0.9  # radians
CORNERS = 3  # of one stroke
CUT_RUN = 3  # strokes in a group that begins or ends at a corner


def neighbours_of(trail: Trail, count: int) -> Array:
    """(strokes, up to count + 1): the strokes whose boxes are most like each stroke's in place and size, itself too."""
    from scipy.spatial import KDTree

    return KDTree(trail.boxes).query(trail.boxes, range(1, min(count + 1, len(trail.boxes)) + 1))[1]


def groups_of(trail: Trail, tier: int) -> Groups:
    """Strokes written in a row, strokes that lie together whenever they were written, and runs cut at a corner."""
    count, slots = len(trail.boxes), TIER * (tier + 1)
    sizes = np.arange(TIER * tier, slots) + 1
    runs = np.arange(count)[:, None] + np.arange(slots)
    near = np.full((count, slots), count)
    found = neighbours_of(trail, slots - 1)
    near[:, : found.shape[1]] = found
    leading = np.arange(slots) < sizes[:, None]
    chosen = leading
    if tier == 0:
        few = [(0, *others) for size in (1, 2, 3) for others in combinations(range(1, COMBINED + 1), size)]
        chosen = np.vstack([leading, [np.isin(np.arange(slots), members) for members in few]])
    members = np.vstack([*np.where(leading[:, None], runs, count), *np.where(chosen[:, None], near, count)])
    members = np.unique(np.sort(np.minimum(members, count)), axis=0)
    members = members[members[:, sizes[0] - 1] < count]
    members = np.where(members < count, members, -1)
    groups = trail.whole(members[_hold_together(trail, members)])
    return Groups(*map(np.concatenate, zip(groups, *_cut(trail, groups), strict=True))) if tier == 0 else groups


def _hold_together(trail: Trail, members: Array) -> Array:
    boxes = trail.boxes[np.where(members >= 0, members, members[:, :1])]
    size = (boxes[..., 2:].max(axis=1) - boxes[..., :2].min(axis=1)).max(axis=1)
    gaps = np.where((members[:, None] >= 0) & ~np.eye(members.shape[1], dtype=bool), remoteness(boxes), np.inf)
    return (members[:, 1] < 0) | (gaps.min(axis=2).max(axis=1) <= WIDEST_GAP * size)


def _cut(trail: Trail, groups: Groups) -> list[Groups]:
    """Where the pen ran on into a symbol, out of it, or both: short runs without their lead-in or lead-out."""
    corners = _corners(trail)
    sizes = (groups.strokes >= 0).sum(axis=1)
    first, last = groups.strokes[:, 0], groups.strokes.max(axis=1)
    is_run = (last - first + 1 == sizes) & (sizes <= CUT_RUN)
    known = ~np.isnan(corners)

    rows, which = np.nonzero(known[first] & is_run[:, None])
    late = groups.take(rows)
    late.starts[:, 0] = corners[first[rows], which]
    rows, which = np.nonzero(known[last] & is_run[:, None])
    early = groups.take(rows)
    early.ends[np.arange(len(rows)), sizes[rows] - 1] = corners[last[rows], which]
    lone = late.take(late.strokes[:, 1] < 0)
    rows, which = np.nonzero(corners[lone.strokes[:, 0]] > lone.starts[:, :1])
    middle = lone.take(rows)
    middle.ends[:, 0] = corners[middle.strokes[:, 0], which]
    return [late, early, middle]


def _corners(trail: Trail) -> Array:
    """(strokes, CORNERS): places of each stroke's first and last sharp turns, or NaN."""
    places = np.linspace(trail.starts, trail.ends, CORNER_POINTS, axis=1)
    points = trail.at(places)
    arms = points[:, CORNER_ARM:] - points[:, :-CORNER_ARM]
    turns = np.abs(np.angle(arms[:, CORNER_ARM:] * arms[:, :-CORNER_ARM].conj()))
    sharp = (turns[:, 1:-1] > CORNER_ANGLE) & (turns[:, 1:-1] > turns[:, :-2]) & (turns[:, 1:-1] >= turns[:, 2:])
    from_an_end = np.minimum(sharp.cumsum(axis=1), sharp[:, ::-1].cumsum(axis=1)[:, ::-1])
    outermost = np.where(sharp, from_an_end, CORNER_POINTS).argsort(axis=1, kind="stable")[:, :CORNERS]
    inner = places[:, CORNER_ARM + 1 : -CORNER_ARM - 1]
    return np.take_along_axis(np.where(sharp, inner, np.nan), outermost, axis=1)
