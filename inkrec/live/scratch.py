"""The scratch-out gesture: a stroke that sweeps back and forth, in zigzags or loops, over earlier ink.

Writing sweeps too: cursive words, a letter gone over again, a filled arrow head, a dot on a wire. So the shape
alone never decides. The sweeps must run across the ink that they cover, and few sweeps must do so more clearly.
"""

from collections.abc import Mapping

import numpy as np

from inkrec.features.resample import arc_lengths, resample, resample_all
from inkrec.ink import Array, Stroke

MIN_SWEEPS, FEW_SWEEPS, MANY_SWEEPS = 6, 7, 11
MIN_WINDING, FEW_WINDING = 2.0, 4.0  # path length over the box's diagonal
MIN_SWEEPING, ZIGZAG = 0.5, 0.9  # the share of the path's length that goes to and fro
MARGIN = 0.08  # around the scratch, as a share of its size
MIN_COVERED = 0.6  # the share of a stroke that must lie under the scratch
TOUCH = 0.12  # the distance that counts as touching, as a share of a sweep
MIN_ON_INK = 0.6  # the share of the sweeps that must touch covered ink
CORE, RIM = 0.6, 0.9  # depths in the scratch, whose middle is 0 and whose edge is 1
MIN_OVERRUN = 0.2  # the share of covered ink that the scratch must run past
MAX_INSIDE = 0.8  # the share of a light scratch that may stay within that ink's outline
MAX_PARALLEL = 0.82  # the mean cosine between a light scratch and the curve under it
STRAIGHT = 0.2  # width over length

_ANGLES = np.linspace(0, np.pi, 24, endpoint=False)
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])  # extents along these stand in for a convex hull


def scratched_out(scratch: Stroke, strokes: Mapping[int, Stroke]) -> list[int]:
    """The ids of the strokes that `scratch` erases; none if it is ordinary writing."""
    left, top, right, bottom = scratch.box
    size, length = np.hypot(right - left, bottom - top), arc_lengths(scratch.xy)[-1]
    if length <= MIN_WINDING * size:
        return []
    path = resample(scratch.xy, 400)
    along = path @ _DIRECTIONS
    travel = np.abs(np.diff(along, axis=0)).sum(axis=0) / length
    turns, sweep = _turns(along[:, travel >= MIN_SWEEPING])
    if (sweeps := len(turns) - 1) < MIN_SWEEPS:
        return []
    margin = MARGIN * min(size, 2 * sweep)
    low, high = (left - margin, top - margin), (right + margin, bottom + margin)
    near = [
        stroke_id
        for stroke_id, stroke in strokes.items()
        if stroke.box[0] <= high[0] and stroke.box[1] <= high[1] and stroke.box[2] >= low[0] and stroke.box[3] >= low[1]
    ]
    if not near:
        return []

    ink = resample_all([strokes[stroke_id].xy for stroke_id in near], 48)
    reach = np.ptp(along, axis=0) / 2
    offsets = np.abs(ink @ _DIRECTIONS - along.min(axis=0) - reach)
    covered = (offsets <= reach + margin).all(axis=2).mean(axis=1) >= MIN_COVERED
    depth = (offsets / np.maximum(reach, margin / 4)).max(axis=2)
    longer = np.hypot(*np.ptp(ink, axis=1).T) > size
    on_longer_line = (depth[longer & ~covered] < CORE).any()  # a dot on a wire, a head on an arrow
    if on_longer_line or not covered.any():
        return []

    touching, parallel = _contact(path, ink[covered], TOUCH * sweep)
    outline = ink[covered].reshape(-1, 2) @ _DIRECTIONS
    extents = np.ptp(outline, axis=0)
    straight, curved = extents.min() <= STRAIGHT * extents.max(), travel.max() < ZIGZAG
    overrun = (depth[covered] < RIM).mean()
    across = np.logical_or.reduceat(touching, turns[:-1]).mean() >= MIN_ON_INK
    along_a_bar = straight and not curved and sweeps > FEW_SWEEPS and extents.max() > sweep / 2 and overrun > 0.5
    if not (across or along_a_bar) or overrun < MIN_OVERRUN:
        return []
    if sweeps < MANY_SWEEPS:
        inside = (along >= outline.min(axis=0) - margin) & (along <= outline.max(axis=0) + margin)
        fills = overrun < 0.5 and inside.all(axis=1).mean() > MAX_INSIDE
        retraces = curved and not straight and parallel > MAX_PARALLEL
        could_be_letters = sweeps <= FEW_SWEEPS and (overrun < 0.5 or (curved and length < FEW_WINDING * size))
        if fills or retraces or could_be_letters:
            return []
    return [stroke_id for stroke_id, erased in zip(near, covered, strict=True) if erased]


def _turns(along: Array) -> tuple[Array, float]:
    """Where the path arrives at either side, in the direction that gives the most sweeps, and a sweep's length."""
    best, sweep = np.zeros(0, dtype=int), 0.0
    for position in along.T:
        low, high = position.min(), position.max()
        third = (high - low) / 3
        side = (position > high - third).astype(int) - (position < low + third)
        outside = np.flatnonzero(side)
        turns = outside[np.diff(side[outside], prepend=0) != 0]
        if len(turns) > len(best):
            best, sweep = turns, high - low
    return best, sweep


def _contact(path: Array, ink: Array, touch: float) -> tuple[Array, float]:
    """Which points of the path touch the ink, and how nearly parallel the two are there."""
    pen, under = path @ (1, 1j), ink @ (1, 1j)
    nearest = np.array([np.abs(under - point).argmin() for point in pen])
    touching = np.abs(under.flat[nearest] - pen) <= touch
    angles = np.angle(np.gradient(pen)) - np.angle(np.gradient(under, axis=1).flat[nearest])
    return touching, float(np.abs(np.cos(angles))[touching].sum() / max(1, touching.sum()))
