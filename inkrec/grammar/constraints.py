"""The constraints that come from geometry. Each returns a log score, at most zero, that does not depend on scale."""

import inspect
import math
from collections.abc import Callable
from typing import NamedTuple

from inkrec.grammar.items import Place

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
def meets(one: Place, other: Place) -> float:
    return _within(_gap(one, other), 0.12 * min(_size(one), _size(other)))


@constraint
def near(one: Place, other: Place) -> float:
    return _within(_gap(one, other), 0.5 * max(_size(one), _size(other)))


@constraint
def smaller(one: Place, other: Place) -> float:
    return _within(max(0.0, _size(one) - 0.8 * _size(other)), 0.1 * _size(other))


def _within(error: float, tolerance: float) -> float:
    return -0.5 * (error / tolerance) ** 2 if tolerance else -math.inf if error else 0.0


def _size(place: Place) -> float:
    left, top, right, bottom = place.box
    return math.hypot(right - left, bottom - top)


def _gap(one: Place, other: Place) -> float:
    a, b = ((*place.point, *place.point) if place.point else place.box for place in (one, other))
    return math.hypot(max(a[0] - b[2], b[0] - a[2], 0), max(a[1] - b[3], b[1] - a[3], 0))
