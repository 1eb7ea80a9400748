"""Which way writing runs, judged by how the pen advances. Angles are in radians, clockwise from rightward."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.normalize import SAMPLES_A_STROKE
from inkrec.features.resample import arc_lengths
from inkrec.ink import Array

# Distances are in letter sizes.
LAG = 7.0  # of ink: far enough to span a letter or two, and short enough to stay on one line
JUMP = 3.0  # between strokes, where a passage ends
TELLING = 18.0  # a passage with this much ink shows its own direction
APART = np.radians(40)  # passages that differ by more belong to different blocks
MOST_SAMPLES = 4000


class Block(NamedTuple):
    positions: list[int]  # of its strokes, ascending
    angle: float
    ink: float  # how much writing the angle rests on, in letter sizes


def angle_between(one: float, other: float) -> float:
    return abs((one - other + np.pi) % (2 * np.pi) - np.pi)


def find_blocks(strokes: Sequence[Array]) -> list[Block]:
    """Group a page's strokes by the way they run, so that a note up the margin is read apart from the body."""
    sizes = np.array([len(stroke) for stroke in strokes])
    first = sizes.cumsum() - sizes
    points = np.concatenate(strokes) - strokes[0][0]
    steps = np.diff(arc_lengths(points), prepend=0.0)
    steps[first] = 0
    inks = np.add.reduceat(steps, first)
    if not inks.any():
        return [Block(list(range(len(strokes))), 0.0, 0.0)]
    unit = _letter_size(points, first, sizes, inks)
    low, high = np.minimum.reduceat(points, first), np.maximum.reduceat(points, first)
    jumps = np.hypot(*np.maximum(low[1:] - high[:-1], low[:-1] - high[1:]).clip(0).T) > JUMP * unit
    passage_of = np.concatenate([[0], jumps.cumsum()])

    along = steps.cumsum()
    count = min(SAMPLES_A_STROKE * (len(strokes) + 8), MOST_SAMPLES)
    wanted = (np.arange(count) + 0.5) * (along[-1] / count)
    samples = np.interp(wanted, along, points[:, 0]) + 1j * np.interp(wanted, along, points[:, 1])
    owner = passage_of[np.searchsorted(inks.cumsum(), wanted).clip(0, len(strokes) - 1)]
    lag = int(np.clip(LAG * unit / along[-1] * count, 1, count // 2))
    advances = np.exp(1j * np.angle(samples[lag:] - samples[:-lag])) * np.where(owner[lag:] == owner[:-lag], 1, 0.05)
    drifts = np.zeros(passage_of[-1] + 1, complex)
    np.add.at(drifts, owner[:-lag], advances)

    amounts = np.bincount(passage_of, inks) / unit
    block_of = _blocks_of(drifts, amounts, np.add.reduceat(low + high, np.flatnonzero([True, *jumps])), passage_of)
    return [
        Block(
            np.flatnonzero(block_of[passage_of] == block).tolist(),
            float(np.angle(drifts[block_of == block].sum())),
            float(amounts[block_of == block].sum()),
        )
        for block in dict.fromkeys(block_of.tolist())
    ]


def _letter_size(points: Array, first: Array, sizes: Array, inks: Array) -> float:
    """The typical stroke's extent, with a joined-up word measured across and not along: the same at any angle."""
    centred = points - (np.add.reduceat(points, first) / sizes[:, None]).repeat(sizes, axis=0)
    x, y = centred.T
    xx, xy, yy = (np.add.reduceat(product, first) / sizes for product in (x * x, x * y, y * y))
    spread = np.hypot((xx - yy) / 2, xy)
    long, short = np.sqrt((xx + yy) / 2 + spread), np.sqrt(((xx + yy) / 2 - spread).clip(0))
    extents = np.where(inks > 8 * long, np.minimum(3.2 * long, 4.5 * short), 3.2 * long)
    order = extents.argsort()
    weights = inks[order].cumsum()
    return float(extents[order[np.searchsorted(weights, weights[-1] / 2)]]) or float(inks.max())


def _blocks_of(drifts: Array, amounts: Array, corner_sums: Array, passage_of: Array) -> Array:
    """Each passage's block. A passage too short to tell goes with the nearest that is long enough."""
    block_of = np.zeros(len(drifts), int)
    telling = np.flatnonzero(amounts > TELLING)
    angles: list[float] = []
    for passage in telling[np.argsort(-amounts[telling])]:
        angle = float(np.angle(drifts[passage]))
        block_of[passage] = next(
            (n for n, other in enumerate(angles) if angle_between(angle, other) < APART), len(angles)
        )
        if block_of[passage] == len(angles):
            angles.append(angle)
    if len(angles) < 2:
        return block_of
    centres = corner_sums / np.bincount(passage_of)[:, None]
    return block_of[telling[np.linalg.norm(centres[:, None] - centres[telling], axis=2).argmin(axis=1)]]
