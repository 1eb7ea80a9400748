"""Fitting a line, an arc or an ellipse to a run of ink by least squares. No cost depends on scale."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inkrec.ink import Array

POINTS = 17  # that stand for a primitive
WORST = 7.0  # a fit that costs more is not offered

_BASIS = np.vander(np.linspace(-1, 1, POINTS), 6)
_SMOOTHING = _BASIS @ np.linalg.pinv(_BASIS)


class Ellipse(NamedTuple):
    centre: complex
    major: float  # half of each axis
    minor: float
    tilt: float  # of the major axis, in radians

    def outline(self, count: int) -> Array:
        turn = np.linspace(0, math.tau, count)
        return self.centre + (self.major * np.cos(turn) + 1j * self.minor * np.sin(turn)) * cmath.rect(1, self.tilt)


@dataclass(slots=True, eq=False)
class Primitive:
    """Ink that may be a line, an arc, a smooth curve, an ellipse or a whole stroke, walked from head to tail."""

    mask: int  # its pieces
    costs: Mapping[str, float]  # per label
    path: Array  # on the ink, at equal steps
    head: complex
    tail: complex
    length: float  # along the path
    sweep: float = 0.0  # radians turned from head to tail; clockwise on the page is positive
    ellipse: Ellipse | None = None
    strokes_mask: int = 0  # all pieces of its strokes
    roles: tuple[tuple[int, Mapping[str, float]], ...] = ()  # per stroke: its pieces, and each role's cost

    def reversed(self) -> "Primitive":
        return replace(self, path=self.path[::-1], head=self.tail, tail=self.head, sweep=-self.sweep)


def sample(points: Array, first: Array, last: Array, count: int = POINTS) -> Array:
    """`count` points of each span of a path whose own points are at equal steps."""
    positions = first[:, None] + (last - first)[:, None] * np.linspace(0, 1, count)
    return np.interp(positions, np.arange(len(points)), points)


def evenly(points: Array, count: int = POINTS) -> Array:
    along = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    return np.interp(np.linspace(0, along[-1], count), along, points)


def smoothed(paths: Array) -> Array:
    """The nearest quintic to each path."""
    centres = paths.mean(axis=-1, keepdims=True)
    return (paths - centres) @ _SMOOTHING + centres


def turnings(paths: Array) -> Array:
    steps = paths[..., 1:] - paths[..., :-1]
    return np.angle(steps[..., 1:] * steps[..., :-1].conj())


def axes(paths: Array) -> tuple[Array, Array]:
    """The centre and unit direction of each path's line of total least squares."""
    centres = paths.mean(axis=-1, keepdims=True)
    return centres, np.exp(0.5j * np.angle(((paths - centres) ** 2).sum(axis=-1, keepdims=True)))


def fit_open(paths: Array, masks: list[int], size: float | Array, bent: Array, kinked: Array) -> list[Primitive]:
    """The paths that make a line, an arc or a curve. A line adds `kinked` to its cost, and the others `bent`.

    `size` is that of the ink that the paths are cut from: a short piece may wobble more for its length.
    """
    centres, directions = axes(paths)
    local = (paths - centres) * directions.conj()
    low, high = local.real.min(axis=1), local.real.max(axis=1)
    line = kinked + _misfit(local.imag.std(axis=1) / (high - low + 0.15 * size), 0.024)
    lengths = np.abs(paths[:, 1:] - paths[:, :-1]).sum(axis=1)
    smooth = smoothed(paths)
    turns = turnings(smooth[:, 1:-1])
    sweeps = turns.sum(axis=1)
    wavering = (np.abs(turns).sum(axis=1) - np.abs(sweeps)) / 2
    sweeps *= (POINTS - 1) / (POINTS - 4)
    roughness = np.abs(smooth - paths).mean(axis=1) / (lengths + 0.15 * size)
    curve = bent + _misfit(roughness, 0.012)
    flatness = np.maximum(0, 1 - np.abs(sweeps) / 1.1) ** 2
    arc = curve + _misfit(wavering, 0.55) + 7 * flatness + 0.3 + np.maximum(0, np.abs(sweeps) - 5.5) ** 2
    retraced = high - low > 1.2 * np.abs(local[:, -1].real - local[:, 0].real)
    found = []
    for row, costs in enumerate(np.stack([line, arc, curve + 1.5], axis=1).tolist()):
        labels = {label: cost for label, cost in zip(("line", "arc", "curve"), costs, strict=True) if cost < WORST}
        path, length, sweep = paths[row], float(lengths[row]), float(sweeps[row])
        if retraced[row] and "line" in labels:
            path = centres[row] + directions[row] * np.linspace(low[row], high[row], POINTS)
            labels, length, sweep = {"line": labels["line"]}, float(high[row] - low[row]), 0.0
        if labels:
            found.append(Primitive(masks[row], labels, path, complex(path[0]), complex(path[-1]), length, sweep))
    return found


def fit_ellipse(points: Array, mask: int, extra: float = 0.0) -> Primitive | None:
    """The conic through points at equal steps, judged after the affine map that makes it a circle."""
    mean = points.mean()
    spread = math.sqrt((np.abs(points - mean) ** 2).mean())
    unit = (points - mean) / spread
    x, y = unit.real, unit.imag
    terms = np.stack([x * x, x * y, y * y, x, y])
    a, b, c, d, e = np.linalg.solve(terms @ terms.T + 1e-9 * np.eye(5), terms.sum(axis=1)).tolist()
    determinant = 4 * a * c - b * b
    if determinant <= 1e-9 or a <= 0:
        return None
    centre = complex(b * e - 2 * c * d, b * d - 2 * a * e) / determinant
    level, apart = 1 - (d * centre.real + e * centre.imag) / 2, math.hypot(a - c, b)
    major, minor = math.sqrt(2 * level / (a + c - apart)), math.sqrt(2 * level / (a + c + apart))
    tilt = math.atan2(-b, c - a) / 2
    local = (unit - centre) * cmath.rect(1, -tilt)
    circle = local.real / major + 1j * local.imag / minor
    around = abs(np.angle(circle[1:] * circle[:-1].conj()).sum())
    radial = np.abs(np.abs(circle) - 1).mean()
    steps, middles = circle[2:] - circle[:-2], circle[1:-1]
    askew = np.abs(np.cos(np.angle(steps * middles.conj()))).mean()
    slack = (major / minor) ** 0.35  # the map magnifies the wobble of a thin ellipse
    cost = extra + _misfit(radial / slack, 0.062) + _misfit(askew / slack, 0.14) + (max(0, 5.9 - around) / 0.55) ** 2
    if cost >= WORST:
        return None
    ellipse = Ellipse(complex(mean + centre * spread), major * spread, minor * spread, tilt)
    path = ellipse.outline(2 * POINTS - 1)
    length = float(np.abs(np.diff(path)).sum())
    return Primitive(
        mask, {"ellipse": float(cost)}, path, complex(path[0]), complex(path[0]), length, math.tau, ellipse
    )


def fit_frame(path: Array) -> Array:
    """The closed rectangle whose sides run as most of the path's steps do, through its outer points."""
    way = cmath.rect(1, cmath.phase((np.diff(path) ** 4).sum()) / 4)
    local, outer = path / way, [len(path) // 10, -1 - len(path) // 10]
    (left, right), (top, bottom) = np.sort(local.real)[outer], np.sort(local.imag)[outer]
    return way * (np.array([left, right, right, left, left]) + 1j * np.array([top, top, bottom, bottom, top]))


def distances(points: Array | complex, path: Array) -> Array:
    """From each point to the nearest place on a polyline."""
    steps = path[1:] - path[:-1]
    offsets = np.subtract.outer(points, path[:-1])
    shares = (offsets * steps.conj()).real / np.maximum(steps.real**2 + steps.imag**2, 1e-300)
    return np.abs(offsets - np.minimum(np.maximum(shares, 0), 1) * steps).min(axis=-1)


def _misfit(error: Array, tolerance: float) -> Array:
    """Quadratic for small errors, and gentler for large ones, as a careless hand makes many."""
    return 4 * np.log1p((error / tolerance) ** 2 / 4)
