"""Isolated drawings as evenly spaced points, free of position, size, stroke order and stroke direction.

Points are complex numbers, x + iy, so that a rotation is a product. Everything works on a batch.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from inkrec.ink import Array, InkError, Stroke

Drawing = Sequence[Stroke]

POINTS = 64
SHORTEST_STROKE = 0.05  # of the drawing's ink: the share of the points that a dot gets
STRAY_POINTS = 3
STRAY_REACH = 0.05  # of the drawing's size
READING = 1 - 0.8j  # the real part of a point times this grows to the right and downward
ORDER = 1 - 0.45j
LOOP_WEIGHT = 3.0  # how much the sense of a loop counts against the heading of a stroke

STRETCH = 0.5  # how far width and height are evened out: 0 is not at all, 1 is to a square
MAP_GRID = np.linspace(-1.5, 1.5, 7, dtype=np.float32)
MAP_BLUR = 0.3
COARSE_GRID = np.linspace(-1.3, 1.3, 5, dtype=np.float32)
COARSE_BLUR = 0.45
ORIENTATIONS = np.array([1, -1j, -1, 1j], np.complex64)  # doubled angles, so that opposite directions agree


class Clouds(NamedTuple):
    """A batch of drawings. Each is centred on its mean, with a root mean square radius of 1, or 0 for a dot."""

    points: Array  # (drawings, POINTS)
    tangents: Array  # (drawings, POINTS): shorter than 1 at corners and on dots
    strokes: Array  # (drawings, POINTS): each point's stroke, counted from 0
    length: Array  # (drawings,): of the ink, in radii

    def take(self, rows: Array | slice) -> "Clouds":
        return Clouds(*(values[rows] for values in self))

    def turned(self, turns: Array) -> "Clouds":
        """Each drawing multiplied by its unit complex number."""
        return self._replace(points=self.points * turns[:, None], tangents=self.tangents * turns[:, None])


def join(parts: Iterable[Clouds]) -> Clouds:
    return Clouds(*map(np.concatenate, zip(*parts, strict=True)))


def batches(count: int) -> list[slice]:
    """Slices small enough that a batch's working arrays stay in the cache."""
    return [slice(start, start + 128) for start in range(0, count, 128)]


def sample(drawings: Sequence[Drawing], directed: bool = False) -> Clouds:
    """Sample along the ink alone, with strokes in a standard order and, unless `directed`, a standard direction."""
    drawings = [_without_stray_dots(drawing) for drawing in drawings]
    counts = np.array([len(drawing) for drawing in drawings])
    if not counts.all():
        raise InkError("a drawing has no strokes")
    strokes = [stroke.xy for drawing in drawings for stroke in drawing]
    sizes = np.array([len(stroke) for stroke in strokes])
    last = sizes.cumsum() - 1
    first = last - sizes + 1
    opening = counts.cumsum() - counts
    owner = np.arange(len(counts)).repeat(counts)

    # Each drawing gets its own frame first, so that a large neighbour in the batch costs it no precision.
    path = np.ascontiguousarray(np.concatenate(strokes)).view(np.complex128)[:, 0]
    totals = np.add.reduceat(sizes, opening)
    path -= path[first[opening]].repeat(totals)
    reach = np.maximum.reduceat(np.abs(path), first[opening])
    path /= np.where(reach > 1e-100, reach, 1).repeat(totals)

    steps = np.zeros_like(path)
    steps[:-1] = path[1:] - path[:-1]
    steps[last] = 0
    distances = np.abs(steps)
    lengths = np.add.reduceat(distances, first)
    inked = np.add.reduceat(lengths, opening)
    moving = lengths > 1e-100
    centres = np.where(moving, np.add.reduceat((path + steps / 2) * distances, first), path[first])
    centres /= np.where(moving, lengths, 1)
    order = np.lexsort((lengths, (centres * ORDER).real.round(9), owner))

    shares = np.maximum(lengths, SHORTEST_STROKE * inked[owner] + 1e-9)[order]
    shares *= POINTS / np.add.reduceat(shares, opening)[owner]
    ends = shares.cumsum()
    slots = np.arange(len(counts) * POINTS) + 0.5 - 1e-6
    rank = ends.searchsorted(slots)
    stroke = order[rank]
    remaining = (ends[rank] - slots + np.array([[0.75], [0], [-0.75]])) / shares[rank]
    remaining = np.minimum(np.maximum(remaining, 0), 1)

    progress = 1 - remaining
    if not directed:
        heading = path[last] - path[first]
        sweep = np.add.reduceat((path.conj() * steps).imag, first) - (path[last].conj() * heading).imag
        lead = (heading * READING).real * lengths - LOOP_WEIGHT * sweep
        progress = np.where(lead[stroke] < 0, remaining, progress)

    distances[last] = 1  # keeps strokes apart on one axis
    along = distances.cumsum() - distances
    before, points, after = np.interp(along[first][stroke] + progress * lengths[stroke], along, path)
    step = (remaining[0] - remaining[2]) * shares[rank] * (inked / POINTS).repeat(POINTS)
    tangents = ((after - before) / (step + 1e-9)).reshape(-1, POINTS)
    points = points.reshape(-1, POINTS)
    points = points - points.sum(axis=1, keepdims=True) / POINTS
    radius = np.sqrt((np.abs(points) ** 2).sum(axis=1) / POINTS)
    radius[radius < 1e-6] = np.inf
    return Clouds(
        (points / radius[:, None]).astype(np.complex64),
        tangents.astype(np.complex64),
        rank.reshape(-1, POINTS) - opening[:, None],
        inked / radius,
    )


def sample_all(drawings: Sequence[Drawing], directed: bool = False) -> Clouds:
    """`sample` for any number of drawings but none."""
    return join(sample(drawings[rows], directed) for rows in batches(len(drawings)))


def stretch(clouds: Clouds) -> Clouds:
    """Partly even out width and height, which vary from hand to hand. A straight line stays one."""
    x, y = clouds.points.real, clouds.points.imag
    across = (0.54 / ((x * x).sum(axis=1, keepdims=True) / POINTS + 0.04)) ** (STRETCH / 2)
    down = (0.54 / ((y * y).sum(axis=1, keepdims=True) / POINTS + 0.04)) ** (STRETCH / 2)
    tangents = clouds.tangents.real * across + clouds.tangents.imag * down * 1j
    tangents *= np.abs(clouds.tangents) / (np.abs(tangents) + 1e-9)
    return clouds._replace(points=x * across + y * down * 1j, tangents=tangents)


def kernels(clouds: Clouds, grid: Array, width: float) -> tuple[Array, Array]:
    """Each point's Gaussian weight on the grid's columns and on its rows, both (drawings, POINTS, grid)."""
    places = np.minimum(np.maximum(clouds.points.view(np.float32), grid[0]), grid[-1])
    weights = np.exp(np.maximum((places[..., None] - grid) ** 2 * (-0.5 / width**2), -20))
    return weights[:, 0::2], weights[:, 1::2]


def orientation_maps(clouds: Clouds) -> Array:
    """How much ink runs in each of 4 orientations on a 7 x 7 grid: unit vectors, blind to order and direction."""
    columns, rows = kernels(clouds, MAP_GRID, MAP_BLUR)
    oriented = np.maximum(((clouds.tangents**2)[..., None] * ORIENTATIONS).real, 0) ** 2 + 0.02
    bands = (oriented[..., None] * rows[:, :, None]).reshape(len(rows), POINTS, -1)
    maps = (bands.transpose(0, 2, 1) @ columns).reshape(len(rows), -1)
    return np.sqrt(maps / maps.sum(axis=1, keepdims=True))


def outlines(clouds: Clouds) -> Array:
    """An orientation map, maps of stroke ends and of bends, and the aspect, ink length and stroke count."""
    even = stretch(clouds)
    ends = np.ones(clouds.strokes.shape, np.float32)
    ends[:, 1:-1] = clouds.strokes[:, 2:] != clouds.strokes[:, :-2]
    bends = np.zeros_like(ends)
    bends[:, 1:] = np.abs(clouds.tangents[:, 1:] ** 2 - clouds.tangents[:, :-1] ** 2) * (1 - ends[:, 1:])
    columns, rows = kernels(even, COARSE_GRID, COARSE_BLUR)
    maps = [
        np.sqrt((rows * weights[..., None]).transpose(0, 2, 1) @ columns).reshape(len(ends), -1)
        for weights in (0.01 * ends, 0.004 * bends)
    ]
    aspect = 0.1 * np.log(((clouds.points.real**2).sum(axis=1) + 0.6) / ((clouds.points.imag**2).sum(axis=1) + 0.6))
    counts = 0.1 * (np.minimum(clouds.strokes[:, -1:], 3) == np.arange(4))
    parts = [orientation_maps(even), *maps, aspect, np.abs(aspect), 0.3 * np.log1p(clouds.length), counts]
    return np.column_stack(parts).astype(np.float32)


def _without_stray_dots(drawing: Drawing) -> Drawing:
    """Some pens report a point as a stroke of its own just before the real stroke. It adds nothing to be seen."""
    if len(drawing) < 2 or min(map(len, drawing)) > STRAY_POINTS:
        return drawing
    ends = np.array([stroke.xy[end] for stroke in drawing if stroke.box[:2] != stroke.box[2:] for end in (0, -1)])
    if not len(ends):
        return drawing
    reach = STRAY_REACH * np.ptp(np.concatenate([stroke.xy for stroke in drawing]), axis=0).max()
    return [s for s in drawing if s.box[:2] != s.box[2:] or np.abs(ends - s.xy[0]).max(axis=1).min() > reach]
