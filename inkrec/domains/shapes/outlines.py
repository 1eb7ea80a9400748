"""Clean geometry for what a rule has read. It is fitted to the ink, so sizes, proportions and tilt are kept."""

import cmath
import math
from collections.abc import Sequence

import numpy as np

from inkrec.features.primitives.fits import Ellipse, axes, distances, fit_frame, smoothed
from inkrec.grammar.items import Leaf
from inkrec.ink import Array

Outline = tuple[tuple[tuple[float, float], ...], ...]

ELLIPSE_POINTS = 65
_JOINT = 0.6  # the widest gap that is closed, as a share of the lengths beside it
_LEVEL = 0.06  # a tilt that moves no corner by more than this share of the short side is the hand's, and is dropped
_BEND = 0.012  # of a stroke's length: smaller wiggles are smoothed away


def outline(label: str, leaves: Sequence[Leaf]) -> Outline:
    """Primitives that follow each other are joined, and a shape that its label says is regular is made so."""
    paths = _joined(leaves)
    label = label.removeprefix("dashed_")
    if label == "circle" and len(leaves) == 1 and (ellipse := leaves[0].grouping.shape.ellipse):
        radius = (ellipse.major + ellipse.minor) / 2
        paths = [Ellipse(ellipse.centre, radius, radius, 0).outline(ELLIPSE_POINTS)]
    elif label == "rectangle" and [leaf.label for leaf in leaves] == ["stroke"]:
        corners = _rectangle(fit_frame(leaves[0].grouping.shape.path)[:4])
        paths = [np.append(corners, corners[0])]
    elif label in _QUADRILATERALS and len(paths) == 1 and len(paths[0]) == 5:
        corners = _QUADRILATERALS[label](paths[0][:4])
        paths = [np.append(corners, corners[0])]
    return tuple(tuple(zip(path.real.tolist(), path.imag.tolist(), strict=True)) for path in paths)


def _fitted(leaf: Leaf) -> Array:
    primitive = leaf.grouping.shape
    path = primitive.path
    if leaf.label == "ellipse":
        centre, major, minor, tilt = primitive.ellipse
        return Ellipse(centre, major, minor, _levelled(tilt, minor / major)).outline(ELLIPSE_POINTS)
    if leaf.label == "line":
        centre, direction = axes(path[1:-1])
        return centre + direction * ((path[[0, -1]] - centre) * direction.conj()).real
    return _simplified(path, _BEND * primitive.length) if leaf.label == "stroke" else smoothed(path)


def _simplified(path: Array, tolerance: float) -> Array:
    """By Douglas and Peucker's algorithm."""
    offsets = distances(path, path[[0, -1]])
    farthest = int(offsets.argmax())
    if offsets[farthest] <= tolerance or not 0 < farthest < len(path) - 1:
        return path[[0, -1]]
    return np.append(_simplified(path[: farthest + 1], tolerance)[:-1], _simplified(path[farthest:], tolerance))


def _joined(leaves: Sequence[Leaf]) -> list[Array]:
    runs: list[list[Array]] = []
    for leaf in leaves:
        path = _fitted(leaf)
        if runs and path[0] != path[-1] and _meet(runs[-1][-1], path):
            runs[-1].append(path)
        else:
            runs.append([path])
    paths = []
    for run in runs:
        closed = len(run) > 1 + all(len(path) == 2 for path in run) and _meet(run[-1], run[0])
        joints = [_joint(one, other) for one, other in zip(run, run[1:] + run[:closed], strict=False)]
        ends = [joints[-1], *joints] if closed else [run[0][0], *joints, run[-1][-1]]
        inner = [np.append(path[1:-1], end) for path, end in zip(run, ends[1:], strict=True)]
        paths.append(np.concatenate([ends[:1], *inner]))
    return paths


def _meet(one: Array, other: Array) -> bool:
    lengths = [min(np.abs(np.diff(path)).sum(), 2 * abs(path[-1] - path[0])) for path in (one, other)]
    return bool(abs(one[-1] - other[0]) < _JOINT * math.sqrt(lengths[0]) * math.sqrt(lengths[1]))


def _joint(one: Array, other: Array) -> complex:
    """Where two lines cross, if that is near their ends; else halfway between the ends."""
    middle, way, other_way = (one[-1] + other[0]) / 2, one[-1] - one[0], other[-1] - other[0]
    area = (way.conjugate() * other_way).imag
    if len(one) == len(other) == 2 and area:
        crossing = one[0] + way * ((other[0] - one[0]).conjugate() * other_way).imag / area
        if abs(crossing - middle) < 0.25 * min(abs(way), abs(other_way)) + abs(one[-1] - other[0]):
            return crossing
    return middle


def _levelled(tilt: float, aspect: float) -> float:
    excess = math.remainder(tilt, math.pi / 2)
    return tilt - excess if abs(excess) < 2 * _LEVEL * min(aspect, 0.5) else tilt


def _half_diagonals(corners: Array) -> tuple[complex, complex]:
    return (corners[0] - corners[2]) / 2, (corners[1] - corners[3]) / 2


def _parallelogram(corners: Array) -> Array:
    one, other = _half_diagonals(corners)
    return corners.mean() + np.array([one, other, -one, -other])


def _squared(one: complex, other: complex) -> tuple[complex, complex]:
    """The nearest two vectors at right angles. The longer has more say in their direction."""
    short, long = sorted((abs(one), abs(other)))
    way = cmath.rect(1, _levelled(cmath.phase(one * one - other * other) / 2, short / (long or 1)))
    return way * (one / way).real, way * 1j * (other / way).imag


def _diamond(corners: Array) -> Array:
    one, other = _squared(*_half_diagonals(corners))
    return corners.mean() + np.array([one, other, -one, -other])


def _rectangle(corners: Array) -> Array:
    one, other = _half_diagonals(corners)
    across, down = _squared((one - other) / 2, (one + other) / 2)
    return corners.mean() + np.array([down + across, down - across, -down - across, across - down])


_QUADRILATERALS = {"rectangle": _rectangle, "diamond": _diamond, "parallelogram": _parallelogram}
