"""Sizes, directions and distances of the places that constraints are told of.

Where a lattice has no primitives, a terminal's box stands for its ink.
"""

import cmath
import math

import numpy as np

from inkrec.features.primitives.fits import Primitive, distances, evenly, fit_frame, turnings
from inkrec.grammar.items import Place
from inkrec.ink import Array, Box


def size(place: Place) -> float:
    left, top, right, bottom = place.box
    return math.hypot(right - left, bottom - top)


def primitives(place: Place) -> list[Primitive]:
    leaves = [place.leaf or place.item.head] if place.leaf or place.item.rule is None else place.item.leaves()
    return [leaf.grouping.shape for leaf in leaves if isinstance(leaf.grouping.shape, Primitive)]


def paths(place: Place) -> list[Array]:
    left, top, right, bottom = place.box
    frame = [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom), complex(left, top)]
    return [primitive.path for primitive in primitives(place)] or [np.array(frame)]


def length(place: Place) -> float:
    """Of all its ink."""
    return sum([primitive.length for primitive in primitives(place)]) or size(place)


def position(place: Place) -> complex:
    """A head or tail itself, or else the centre of the box."""
    left, top, right, bottom = place.box
    return complex(*place.point) if place.point else complex(left + right, top + bottom) / 2


def direction(place: Place) -> complex:
    """From head to tail. At an end, the way that the ink runs there; for an ellipse, its long axis."""
    item = place.item
    shape = (place.leaf or item.head).grouping.shape
    if isinstance(shape, Primitive):
        if shape.ellipse and (place.leaf or item.head is item.tail):
            return cmath.rect(2 * shape.ellipse.major, shape.ellipse.tilt)
        if place.point:
            at_head = complex(*place.point) == shape.head
            return complex(shape.path[4] - shape.head if at_head else shape.tail - shape.path[-5])
    return complex(*item.tail.grouping.tail) - complex(*item.head.grouping.head)


def heading(place: Place) -> float:
    """Its direction in degrees: 0 is to the right and 90 is down."""
    return math.degrees(cmath.phase(direction(place)))


def wiggling(place: Place) -> float:
    """Degrees turned along its ink, left and right alike; at least 1."""
    return max(1.0, math.degrees(sum([np.abs(turnings(primitive.path)).sum() for primitive in primitives(place)])))


def elongation(place: Place) -> float:
    own = primitives(place)
    if len(own) == 1 and own[0].ellipse:
        return own[0].ellipse.major / own[0].ellipse.minor
    left, top, right, bottom = place.box
    short, long = sorted((right - left, bottom - top))
    return long / max(short, long / 1000) if long else 1.0


def turning(one: Place, other: Place) -> float:
    """Degrees from one's direction to the other's, from -180 to 180; clockwise on the page is positive."""
    return math.degrees(cmath.phase(direction(other) * direction(one).conjugate()))


def gap(one: Place, other: Place, beyond: float = math.inf) -> float:
    """The least distance between two places. A result over `beyond` may be too small."""
    if one.point and other.point:
        return math.dist(one.point, other.point)
    least = _box_gap(*((*place.point, *place.point) if place.point else place.box for place in (one, other)))
    if least > beyond or not all(place.point or primitives(place) for place in (one, other)):
        return least
    return min(
        float(distances(complex(*source.point) if source.point else np.concatenate(paths(source)), path).min())
        for source, target in ((one, other), (other, one))
        if not target.point
        for path in paths(target)
    )


def crossing_depth(one: Array, other: Array) -> float:
    """How far from their ends two paths cross, as a share of their lengths: 0.5 at both middles, 0 if not at all."""
    steps, other_steps, offsets = np.diff(one)[:, None], np.diff(other), other[:-1] - one[:-1, None]
    area = (steps.conj() * other_steps).imag
    area = np.where(area == 0, np.nan, area)
    along, other_along = (offsets.conj() * other_steps).imag / area, (offsets.conj() * steps).imag / area
    rows, columns = np.nonzero((np.abs(along - 0.5) <= 0.5 + 1e-9) & (np.abs(other_along - 0.5) <= 0.5 + 1e-9))
    shares = [(rows + along[rows, columns]) / len(steps), (columns + other_along[rows, columns]) / len(other_steps)]
    return float(np.minimum(_depths(one, shares[0]), _depths(other, shares[1])).max(initial=0))


def _depths(path: Array, shares: Array) -> Array:
    closed = abs(path[0] - path[-1]) < abs(path[0] - path[1]) / 2
    return np.full(len(shares), 0.5) if closed else 0.5 - np.abs(shares - 0.5)


def straying(one: Place, other: Place) -> float:
    """How far the ink of `one` gets from that of the other."""
    points = np.concatenate(paths(one))
    return float(np.min([distances(points, path) for path in paths(other)], axis=0).max())


def unboxiness(place: Place) -> float:
    """The mean gap between its ink and the rectangle that fits it, as a share of the rectangle's mean side."""
    path = np.concatenate(paths(place))
    frame = fit_frame(path)
    side = math.sqrt(abs(frame[1] - frame[0]) * abs(frame[2] - frame[1]))
    gaps = distances(path, frame).mean() + distances(evenly(frame, 33), path).mean()
    return float(gaps / 2 / side) if side else math.inf


def overhang(inner: Place, outer: Place) -> float:
    """How far `inner` reaches out of the convex hull of `outer`, measured in 16 directions."""
    turns = np.exp(1j * np.linspace(0, math.tau, 16, endpoint=False))[:, None]
    points = np.array([complex(*inner.point)]) if inner.point else np.concatenate(paths(inner))
    reach = (points * turns).real.max(axis=1) - (np.concatenate(paths(outer)) * turns).real.max(axis=1)
    return max(0.0, float(reach.max()))


def _box_gap(a: Box, b: Box) -> float:
    return math.hypot(max(a[0] - b[2], b[0] - a[2], 0), max(a[1] - b[3], b[1] - a[3], 0))
