"""The constraints that come from geometry. Each returns a log score, at most zero, that does not depend on scale."""

import cmath
import inspect
import math
from collections.abc import Callable
from typing import NamedTuple

from inkrec.grammar import measures
from inkrec.grammar.items import Place
from inkrec.grammar.measures import direction, gap, heading, length, position, primitives, size, turning

Scorer = Callable[..., float]


class Definition(NamedTuple):
    score: Scorer
    usages: list[list[str]]  # the kinds of argument in each way to call it


CONSTRAINTS: dict[str, Definition] = {}


def constraint(score: Scorer) -> Scorer:
    """Offer a function to grammars under its own name. Its signature gives the arguments."""
    parameters = inspect.signature(score).parameters.values()
    kinds = [{Place: "part", float: "number", str: "label"}[parameter.annotation] for parameter in parameters]
    required = sum(parameter.default is parameter.empty for parameter in parameters)
    CONSTRAINTS[score.__name__] = Definition(score, [kinds[:count] for count in range(required, len(kinds) + 1)])
    return score


@constraint
def labelled(place: Place, label: str) -> float:
    return 0.0 if (place.leaf or place.item.head).label == label else -math.inf


@constraint
def count(place: Place, least: float, most: float = math.inf) -> float:
    """The number of a repetition's elements."""
    return 0.0 if least <= place.item.repeats <= most else -math.inf


@constraint
def as_many(one: Place, other: Place) -> float:
    """Two repetitions should have the same number of elements."""
    return -2.5 * min(2, abs(one.item.repeats - other.item.repeats))


@constraint
def whole(place: Place) -> float:
    """It leaves no piece of its strokes to anything else."""
    return -math.inf if any(primitive.strokes_mask & ~place.item.mask for primitive in primitives(place)) else 0.0


@constraint
def drawn_as(place: Place, role: str, other_role: str = "") -> float:
    """By the learnt roles of its strokes. A stroke whose role was not judged may have any."""
    strokes = {mask: costs for primitive in primitives(place) for mask, costs in primitive.roles if costs}
    return -sum([min(costs.get(role, math.inf), costs.get(other_role, math.inf)) for costs in strokes.values()])


# Places


@constraint
def meets(one: Place, other: Place, tolerance: float = 0.12) -> float:
    allowed = tolerance * min(size(one), size(other))
    return _within(gap(one, other, 5 * allowed), allowed)


@constraint
def near(one: Place, other: Place, tolerance: float = 0.5) -> float:
    allowed = tolerance * max(size(one), size(other))
    return _within(gap(one, other, 5 * allowed), allowed)


@constraint
def crosses(one: Place, other: Place) -> float:
    depth = max(measures.crossing_depth(a, b) for a in measures.paths(one) for b in measures.paths(other))
    return _within(max(0.0, 0.15 - depth), 0.03)


@constraint
def inside(inner: Place, outer: Place) -> float:
    return _within(measures.overhang(inner, outer), 0.05 * size(outer))


@constraint
def traces(one: Place, other: Place, tolerance: float = 0.03) -> float:
    """All of `one` lies along the other's ink."""
    allowed = tolerance * size(other)
    return _within(measures.straying(one, other) if size(one) < 2 * size(other) else math.inf, allowed)


@constraint
def centred(one: Place, other: Place, tolerance: float = 0.12) -> float:
    return _within(abs(position(one) - position(other)), tolerance * size(other))


@constraint
def offset(one: Place, other: Place, right: float, down: float, tolerance: float = 0.2) -> float:
    """`one` lies so far from `other`, in units of the other's size."""
    unit = size(other)
    return _within(abs(position(one) - position(other) - complex(right, down) * unit), tolerance * unit)


@constraint
def beside(one: Place, other: Place, along: float, across: float, tolerance: float = 0.2) -> float:
    """As `offset`, but along the other's direction and clockwise across it, so the two may turn together."""
    unit, way = size(other), cmath.rect(1, cmath.phase(direction(other)))
    return _within(abs(position(one) - position(other) - complex(along, across) * way * unit), tolerance * unit)


@constraint
def apart(one: Place, other: Place, least: float, most: float, tolerance: float = 0.1) -> float:
    """The distance between their positions, in units of the other's size."""
    unit, distance = size(other), abs(position(one) - position(other))
    return _within(max(least * unit - distance, distance - most * unit, 0), tolerance * unit)


@constraint
def points_at(one: Place, other: Place, tolerance: float = 20.0) -> float:
    """Carried on past its tail, or the end that is named, `one` would reach the other's position."""
    grouping = (one.leaf or one.item.tail).grouping
    origin = one.point or grouping.tail
    onward = -direction(one) if origin != grouping.tail else direction(one)
    return _within(math.degrees(cmath.phase((position(other) - complex(*origin)) * onward.conjugate())), tolerance)


# Directions, in degrees. Clockwise on the page is positive.


@constraint
def parallel(one: Place, other: Place, tolerance: float = 10.0) -> float:
    return _within(math.remainder(turning(one, other), 180), tolerance)


@constraint
def perpendicular(one: Place, other: Place, tolerance: float = 10.0) -> float:
    return _within(math.remainder(turning(one, other) - 90, 180), tolerance)


@constraint
def turns(one: Place, other: Place, least: float, most: float, tolerance: float = 10.0) -> float:
    return _angle_between(turning(one, other), least, most, tolerance)


@constraint
def heads(place: Place, least: float, most: float, tolerance: float = 10.0) -> float:
    """0 is to the right and 90 is down."""
    return _angle_between(heading(place), least, most, tolerance)


@constraint
def horizontal(place: Place, tolerance: float = 10.0) -> float:
    return _within(math.remainder(heading(place), 180), tolerance)


@constraint
def vertical(place: Place, tolerance: float = 10.0) -> float:
    return _within(math.remainder(heading(place) - 90, 180), tolerance)


@constraint
def bends(place: Place, least: float, most: float, tolerance: float = 20.0) -> float:
    """How far its primitives curve from head to tail."""
    sweep = math.degrees(sum([primitive.sweep for primitive in primitives(place)]))
    return _within(max(least - sweep, sweep - most, 0), tolerance)


@constraint
def wiggles(place: Place, least: float, most: float, tolerance: float = 0.25) -> float:
    """How far its primitives turn to either side, in all."""
    return _ratio_between(measures.wiggling(place), 1, least, most, tolerance)


@constraint
def boxy(place: Place, tolerance: float = 0.02) -> float:
    """Its ink runs all round a rectangle, at any tilt."""
    return _within(measures.unboxiness(place), tolerance)


# Sizes


@constraint
def smaller(one: Place, other: Place, share: float = 0.8) -> float:
    return _within(max(0.0, size(one) - share * size(other)), share / 8 * size(other))


@constraint
def equal_length(one: Place, other: Place, tolerance: float = 0.2) -> float:
    return _ratio_between(length(one), length(other), 1, 1, tolerance)


@constraint
def length_ratio(one: Place, other: Place, least: float, most: float, tolerance: float = 0.2) -> float:
    return _ratio_between(length(one), length(other), least, most, tolerance)


@constraint
def elongated(place: Place, least: float, most: float, tolerance: float = 0.1) -> float:
    """An ellipse's long axis over its short one; for anything else, the same of its box."""
    return _ratio_between(measures.elongation(place), 1, least, most, tolerance)


def _within(error: float, tolerance: float) -> float:
    if not error:
        return 0.0
    excess = error / tolerance if tolerance else math.inf
    return -0.5 * excess * excess


def _angle_between(angle: float, least: float, most: float, tolerance: float) -> float:
    return _within(max(0.0, abs(math.remainder(angle - least / 2 - most / 2, 360)) - (most - least) / 2), tolerance)


def _ratio_between(one: float, other: float, least: float, most: float, tolerance: float) -> float:
    if not (one > 0 and other > 0 and most > 0):
        return -math.inf
    ratio = one / other
    return _within(math.log(max(least / ratio, ratio / most, 1)), tolerance)
