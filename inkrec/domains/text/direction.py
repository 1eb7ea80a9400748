"""Which way writing runs, judged by how the pen advances. Angles are in radians, clockwise from rightward."""

from typing import NamedTuple

import numpy as np

from inkrec.domains.text.path import Path, weighted_quantile
from inkrec.ink import Array

# Distances are in letter sizes.
LAG = 5.0  # of ink: far enough to span a letter or two, and short enough to stay on one line
LONG_LIFT = 2.2
PASSAGE_GAP = 3.0  # between strokes, where a passage ends
TELLING = 18.0  # a passage with this much ink shows its own direction
APART = np.radians(40)  # passages that differ by more belong to different blocks


class Block(NamedTuple):
    positions: list[int]  # of its strokes, ascending
    angle: float
    ink: float  # how much writing the angle rests on, in letter sizes


def angle_between(one: float, other: float) -> float:
    return abs((one - other + np.pi) % (2 * np.pi) - np.pi)


def find_blocks(path: Path) -> list[Block]:
    """Group a page's strokes by the way they run, so that a note up the margin is read apart from the body."""
    inks = path.inks()
    if not inks.any():
        return [Block(list(range(len(inks))), 0.0, 0.0)]
    unit = _letter_size(path, inks)
    low, high = path.corners()
    gaps = np.hypot(*np.maximum(low[1:] - high[:-1], low[:-1] - high[1:]).clip(0).T)
    starts = np.flatnonzero([True, *(gaps > PASSAGE_GAP * unit)])
    counts = np.diff(starts, append=len(inks))
    drifts, amounts = np.add.reduceat(_drifts(path, inks, unit), starts), np.add.reduceat(inks, starts) / unit
    block_of = _blocks_of(drifts, amounts, np.add.reduceat(low + high, starts) / (2 * counts[:, None]))
    return [
        Block(
            np.flatnonzero(block_of.repeat(counts) == block).tolist(),
            float(np.angle(drifts[block_of == block].sum())),
            float(amounts[block_of == block].sum()),
        )
        for block in dict.fromkeys(block_of.tolist())
    ]


def _letter_size(path: Path, inks: Array) -> float:
    """The typical stroke's extent, with a joined-up word measured across and not along: the same at any angle."""
    x, y = (axis - path.means(axis).repeat(path.sizes) for axis in path.points.T)
    xx, xy, yy = map(path.means, (x * x, x * y, y * y))
    spread = np.hypot((xx - yy) / 2, xy)
    long, short = np.sqrt((xx + yy) / 2 + spread), np.sqrt(((xx + yy) / 2 - spread).clip(0))
    extents = np.where(inks > 8 * long, np.minimum(3.2 * long, 4.5 * short), 3.2 * long)
    return weighted_quantile(extents, inks, 0.5) or float(inks.max())


def _drifts(path: Path, inks: Array, unit: float) -> Array:
    """For each stroke, as a complex number: the sum of the directions from its points to those a little later."""
    samples = path.samples() @ (1, 1j)
    step = inks.sum() / len(samples)
    stroke = np.searchsorted(inks.cumsum(), (np.arange(len(samples)) + 0.5) * step)
    lifts = np.hypot(*(path.points[path.first[1:]] - path.points[path.last[:-1]]).T)
    stint = np.concatenate([[0], lifts > LONG_LIFT * unit]).cumsum()[stroke]
    lag = int(np.clip(LAG * unit / step, 1, len(samples) // 2))
    weights = np.where(stint[lag:] == stint[:-lag], 1, 0.02)  # a long lift may be the return to a new line
    drifts = np.zeros(len(inks), complex)
    np.add.at(drifts, stroke[:-lag], weights * np.exp(1j * np.angle(samples[lag:] - samples[:-lag])))
    return drifts


def _blocks_of(drifts: Array, amounts: Array, centres: Array) -> Array:
    """Each passage's block. A passage too short to tell goes with the nearest that is long enough."""
    block_of = np.zeros(len(drifts), int)
    telling = np.flatnonzero(amounts > TELLING)
    angles: list[float] = []
    for passage in telling[np.argsort(-amounts[telling])]:
        angle = float(np.angle(drifts[passage]))
        if all(angle_between(angle, other) > APART for other in angles):
            angles.append(angle)
        block_of[passage] = np.argmin([angle_between(angle, other) for other in angles])
    if len(angles) < 2:
        return block_of
    return block_of[telling[np.linalg.norm(centres[:, None] - centres[telling], axis=2).argmin(axis=1)]]
