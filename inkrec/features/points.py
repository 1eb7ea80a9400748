"""The 25 classic online point features, after Jaeger and others' NPen++ and Liwicki and Bunke's whiteboard reader.

They are measured in the frame of a text line: the corpus line is y = -0.5 and the baseline is y = 0.5.
`fit_symbol` puts an isolated symbol in that frame.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.features.resample import arc_lengths
from inkrec.ink import Array

FEATURE_NAMES = (
    "pen_up",
    "delayed",
    "speed",
    "x",
    "y",
    "direction_cos",
    "direction_sin",
    "curvature_cos",
    "curvature_sin",
    "aspect",
    "slope_cos",
    "slope_sin",
    "curliness",
    "linearity",
    "ascenders",
    "descenders",
    *(f"context_{row}_{column}" for row in ("top", "middle", "bottom") for column in ("left", "centre", "right")),
)

SPACING = 0.25  # between points, in corpus heights
SYMBOL_SIZE = 3.0  # a symbol spans the ascender, corpus and descender zones
VICINITY = 2  # points on either side
HIGH_PASS = 8  # points on either side
DELAY = 0.5  # how far behind the ink written so far a delayed stroke ends
CELL = 0.6  # the side of one cell of the context map
PIXELS = 3  # to a cell's side
REACH = 6.0  # ink farther above or below the line is counted as lying there


class Trace(NamedTuple):
    """Strokes joined by straight pen-up segments into one path of equidistant points."""

    xy: Array
    pen_up: Array
    stroke: Array  # each point's stroke; on a pen-up segment, the stroke before
    delayed: Array
    speed: Array  # relative to the mean pen-down speed; 0 where unknown
    spacing: float


def point_features(strokes: Sequence[Array], spacing: float = SPACING) -> Array:
    """A row of `FEATURE_NAMES` for each equidistant point along strokes of (x, y) or (x, y, t) rows."""
    return trace_features(trace_of(strokes, spacing))


def fit_symbol(strokes: Sequence[Array]) -> list[Array]:
    """Centre an isolated symbol and scale its longer side to `SYMBOL_SIZE`. Times are carried along."""
    points = np.concatenate([stroke[:, :2] for stroke in strokes])
    low, high = points.min(axis=0), points.max(axis=0)
    size = (high - low).max() or 1.0
    return [np.column_stack([(s[:, :2] - (low + high) / 2) / size * SYMBOL_SIZE, s[:, 2:]]) for s in strokes]


def trace_of(strokes: Sequence[Array], spacing: float = SPACING) -> Trace:
    """Resample so that each stroke keeps its ends and each pen lift has at least one point."""
    columns = min(stroke.shape[1] for stroke in strokes)
    points = np.concatenate([stroke[:, :columns] for stroke in strokes])
    sizes = np.array([len(stroke) for stroke in strokes])
    last = sizes.cumsum() - 1
    first = last - sizes + 1
    along = arc_lengths(points)

    ends = np.stack([along[first], along[last]], axis=1).ravel()  # of the segments: stroke, lift, stroke ...
    lengths = np.diff(ends)
    lifted = np.arange(len(lengths)) % 2
    steps = np.maximum(np.rint(lengths / spacing).astype(int), np.where(lifted, 2, lengths > 0))
    counts = steps + 1 - 2 * lifted
    segment = np.repeat(np.arange(len(lengths)), counts)
    rank = np.arange(len(segment)) - (counts.cumsum() - counts - lifted)[segment]
    wanted = ends[segment] + rank * (lengths / np.maximum(steps, 1))[segment]
    xy = np.stack([np.interp(wanted, along, points[:, 0]), np.interp(wanted, along, points[:, 1])], axis=1)

    pen_up, stroke = segment % 2 == 1, segment // 2
    rights = np.maximum.reduceat(points[:, 0], first)
    delayed = (rights < np.maximum.accumulate(rights) - DELAY)[stroke] & ~pen_up
    speed = np.zeros(len(xy))
    if columns > 2 and len(points) > 1:
        speed = np.interp(wanted, (along[1:] + along[:-1]) / 2, _speeds(along, points[:, 2], last))
    return Trace(xy, pen_up, stroke, delayed, speed * ~pen_up, spacing)


def trace_features(trace: Trace) -> Array:
    """A row of `FEATURE_NAMES` for each point of a trace."""
    xy = trace.xy
    directions = direction(xy)
    width = 2 * HIGH_PASS + 1
    mean_x = np.convolve(_padded(xy[:, 0], HIGH_PASS), np.full(width, 1 / width), mode="valid")
    columns = [
        trace.pen_up,
        trace.delayed,
        trace.speed,
        xy[:, 0] - mean_x,
        xy[:, 1],
        *directions.T,
        *curvature(directions).T,
        *_vicinity(xy),
        *_surroundings(trace),
    ]
    return np.array(columns, dtype=np.float32).T


def direction(points: Array) -> Array:
    """Cosine and sine of the writing direction along paths of shape (..., n, 2); zeros where the pen rests."""
    chords = _next(points) - _previous(points)
    lengths = np.sqrt(chords[..., :1] ** 2 + chords[..., 1:] ** 2)
    return chords / np.where(lengths > 0, lengths, 1)


def curvature(directions: Array) -> Array:
    """Cosine and sine of the turn from the point before to the point after."""
    before, after = _previous(directions), _next(directions)
    cosine = before[..., 0] * after[..., 0] + before[..., 1] * after[..., 1]
    sine = before[..., 0] * after[..., 1] - before[..., 1] * after[..., 0]
    return np.stack([cosine, sine], axis=-1)


def _speeds(along: Array, times: Array, last: Array) -> Array:
    """Each step's speed relative to the mean, which stands in where the clock did not advance."""
    distances, durations = np.diff(along), np.diff(times)
    timed = durations > 0
    timed[last[:-1]] = False
    if not distances[timed].any():
        return np.zeros(len(distances))
    mean = distances[timed].sum() / durations[timed].sum()
    return np.where(timed, distances / np.where(timed, durations, 1) / mean, 1.0)


def _vicinity(xy: Array) -> list[Array]:
    """Aspect, slope (cosine, sine), curliness and linearity of the few points around each point."""
    around = np.arange(2 * VICINITY + 1)[:, None] + np.arange(len(xy))
    x, y = _padded(xy[:, 0], VICINITY)[around], _padded(xy[:, 1], VICINITY)[around]
    x, y = x - x[0], y - y[0]
    width, height = np.ptp(x, axis=0), np.ptp(y, axis=0)
    aspect = _ratio(height - width, height + width)
    chord = np.hypot(x[-1], y[-1])
    cosine, sine = _ratio(x[-1], chord), _ratio(y[-1], chord)
    length = np.sqrt(np.diff(x, axis=0) ** 2 + np.diff(y, axis=0) ** 2).sum(axis=0)
    curliness = _ratio(length, np.maximum(width, height)) - 2
    linearity = ((x * sine - y * cosine) ** 2).mean(axis=0)
    return [aspect, cosine, sine, curliness, linearity]


def _surroundings(trace: Trace) -> list[Array]:
    """Ascenders, descenders and the context map: counts of pen-down points, times their spacing.

    Every count is four look-ups in a summed-area table of the ink.
    """
    pixel = CELL / PIXELS
    margin = 2 * PIXELS
    x, y = trace.xy[:, 0], trace.xy[:, 1].clip(-REACH, REACH)
    top = min(y.min(), -0.5)
    column = ((x - x.min()) / pixel + 0.5).astype(int) + margin
    row = ((y - top) / pixel + 0.5).astype(int) + margin
    width, height = column.max() + margin + 1, row.max() + margin + 1
    down = ~trace.pen_up
    counts = np.bincount((row * width + column)[down], minlength=height * width).reshape(height, width)
    table = counts.cumsum(axis=0).cumsum(axis=1).ravel()
    edges = (np.arange(4) * PIXELS - (3 * PIXELS + 1) // 2)[:, None]
    corners = table[((row + edges) * width)[:, None] + (column + edges)]
    context = np.diff(np.diff(corners, axis=0), axis=1).reshape(9, -1)

    zones = []
    for outside in (y < -0.5, y > 0.5):
        so_far = np.bincount(column[outside & down], minlength=width).cumsum()
        zones.append(so_far[column + edges[2]] - so_far[column + edges[1]])
    return list(np.concatenate([zones, context]) * trace.spacing)


def _ratio(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom > 1e-12, bottom, np.inf)


def _padded(values: Array, count: int) -> Array:
    return np.concatenate([values[:1].repeat(count), values, values[-1:].repeat(count)])


def _previous(values: Array) -> Array:
    return np.concatenate([values[..., :1, :], values[..., :-1, :]], axis=-2)


def _next(values: Array) -> Array:
    return np.concatenate([values[..., 1:, :], values[..., -1:, :]], axis=-2)
