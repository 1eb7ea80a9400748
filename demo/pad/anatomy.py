"""The inspect view's two pictures of a stroke, as SVG."""

from collections.abc import Callable

import numpy as np

from inkrec import Stroke
from inkrec.features.primitives.fits import Primitive, axes
from inkrec.features.primitives.splits import split
from inkrec.features.resample import resample
from inkrec.ink import Array

from . import paint, theme

POINTS = 32  # to a stroke, as the stroke network takes it
KINDS = {"line": theme.SERIES[0], "arc": theme.SERIES[1], "ellipse": theme.SERIES[2], "curve": theme.SERIES[3]}

Projection = Callable[[Array], Array]


def resampled_points(points: Array, colour: str, radius: float) -> str:
    """The first point is larger, to show the direction."""
    even = resample(points, POINTS)
    return paint.dots(even, colour, radius) + paint.dots(even[:1], colour, 2 * radius)


def primitives(stroke: Stroke, project: Projection, width: float) -> str:
    lines = ends = ""
    for kind, primitive in _likeliest_split(stroke):
        path = primitive.path
        if kind == "line":
            centre, direction = axes(path)
            path = centre + direction * ((path[[0, -1]] - centre) * direction.conj()).real
        points = project(np.column_stack([path.real, path.imag]))
        lines += paint.stroked(paint.polyline(points), KINDS[kind], width)
        if kind != "ellipse":
            ends += paint.dots(points[[0, -1]], theme.INK, width)
    return lines + ends


def _likeliest_split(stroke: Stroke) -> list[tuple[str, Primitive]]:
    """The grammar chooses among rival splits; shown is the cheapest run of primitives from end to end."""
    spans, rivals = split(stroke)
    best: dict[int, tuple[float, list[tuple[str, Primitive]]]] = {0: (0.0, [])}  # by the pieces covered
    for primitive in sorted(rivals, key=lambda rival: rival.mask.bit_length()):
        before = (primitive.mask & -primitive.mask) - 1
        for kind in KINDS.keys() & primitive.costs.keys() if before in best else ():
            cost, run = best[before][0] + primitive.costs[kind] + 1, [*best[before][1], (kind, primitive)]
            if cost < best.get(before | primitive.mask, (np.inf,))[0]:
                best[before | primitive.mask] = cost, run
    return best.get((1 << len(spans)) - 1, best[max(best)])[1]
