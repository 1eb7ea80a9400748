"""Clean geometry for a flowchart's nodes and arrows."""

from functools import lru_cache

import numpy as np

from inkrec.domains.diagram.lines import Outline, centre_and_size, ellipse, outline, points_of, straightened
from inkrec.ink import Array, Stroke, enclosing

_KEPT = 1024
_LEAST_LEAN = 0.08  # of a parallelogram's height, so that it never passes for a rectangle
_TRACE_POINTS = 64  # of an arrow in all


@lru_cache(_KEPT)
def node_outline(label: str, strokes: tuple[Stroke, ...]) -> Outline:
    centre, size = centre_and_size(enclosing(stroke.box for stroke in strokes))
    half, up = size.real / 2, -0.5j * size.imag
    if label == "connection":
        return outline([ellipse(centre, (size.real + size.imag) * (0.5 + 0.5j))])
    if label == "terminator":
        return outline([ellipse(centre, size)])
    if label == "decision":
        corners = [up, half, -up, -half]
    else:
        lean = _lean(points_of(strokes, 32).ravel() - centre, size) if label == "data" else 0.0
        side = half - abs(lean)
        corners = [up - side + lean, up + side + lean, -up + side - lean, -up - side - lean]
    return outline([[centre + corner for corner in (*corners, corners[0])]])


def _lean(points: Array, size: complex) -> float:
    """How far a parallelogram's top lies right of its centre: the shear that makes the ink narrowest."""
    leans = np.linspace(-0.25, 0.25, 41) * size.real
    leans = leans[np.abs(leans) >= min(_LEAST_LEAN * size.imag, leans[-1])]
    widths = np.ptp(points.real + leans[:, None] * points.imag / (size.imag / 2 or 1), axis=1)
    return float(leans[widths.argmin()])


@lru_cache(_KEPT)
def arrow_outline(
    strokes: tuple[Stroke, ...], source: tuple[Stroke, ...] | None, target: tuple[Stroke, ...] | None
) -> Outline:
    """The shaft from tail to tip, and the head."""
    points = points_of(strokes, max(2, min(32, _TRACE_POINTS // len(strokes) + 8))).ravel()[: 4 * _TRACE_POINTS]
    apart = np.abs(points[:, None] - points)
    if not apart.any():
        return ()
    tail, tip = _ends(points, apart, source, target)
    path = points[_trail(apart, tail, tip)]
    length = np.abs(np.diff(path)).sum()
    wings = np.abs(points[:, None] - path).min(axis=1).max()
    # Within the head the trail may follow a wing, so the shaft is carried on straight through it.
    clear = np.flatnonzero(np.abs(path - path[-1]) >= min(1.1 * wings, 0.5 * abs(path[0] - path[-1])))
    shaft = straightened(path[: max(1, clear[-1]) + 1], max(0.04 * length, 0.5 * wings))
    back = np.exp(1j * np.angle(shaft[-2] - shaft[-1]))
    shaft[-1] += back * min(0, ((path[-1] - shaft[-1]) / back).real)
    barb = back * np.clip(1.3 * wings, 0.03 * length, 0.35 * length)
    return outline([shaft, [shaft[-1] + barb * np.exp(0.45j), shaft[-1], shaft[-1] + barb * np.exp(-0.45j)]])


def _ends(
    points: Array, apart: Array, source: tuple[Stroke, ...] | None, target: tuple[Stroke, ...] | None
) -> tuple[int, int]:
    """Two points far apart, each close to what it touches. Of two loose ends, the tip has more ink around it."""
    from_source, from_target = (
        np.abs(points[:, None] - points_of(node, 48).ravel()).min(axis=1) if node else np.zeros(len(points))
        for node in (source, target)
    )
    tail, tip = np.unravel_index((apart - 4 * (from_source[:, None] + from_target)).argmax(), apart.shape)
    around = (apart < 0.25 * apart.max()).sum(axis=1)
    if not (source or target) and around[tail] > around[tip]:
        tail, tip = tip, tail
    return int(tail), int(tip if apart[tail, tip] else apart[tail].argmax())


def _trail(apart: Array, start: int, end: int) -> list[int]:
    """Dijkstra's shortest path. Steps cost their square, so it follows the ink and jumps only small gaps."""
    steps = (apart / apart.max()) ** 2
    cost, before, done = steps[start].copy(), np.full(len(apart), start), np.zeros(len(apart))
    while (point := int((cost + done).argmin())) != end:
        done[point], onward = np.inf, cost[point] + steps[point]
        before[onward < cost] = point
        np.minimum(cost, onward, out=cost)
    trail = [end]
    while trail[-1] != start:
        trail.append(int(before[trail[-1]]))
    return trail[::-1]
