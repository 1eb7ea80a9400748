"""Constraints for terminals made of whole strokes, whose grouping's `shape` is a tuple of those strokes."""

import math
from functools import lru_cache

import numpy as np

from inkrec.features.resample import arc_lengths, resample_all
from inkrec.grammar.constraints import constraint
from inkrec.grammar.items import Place
from inkrec.grammar.measures import gap, size
from inkrec.ink import Array, Stroke

_POINTS = 32  # per stroke
_KEPT = 4096


@constraint
def distinct(one: Place, other: Place) -> float:
    """They share no ink, which two references otherwise may."""
    return -math.inf if one.item.mask & other.item.mask else 0.0


@constraint
def touches(one: Place, other: Place, tolerance: float = 0.08) -> float:
    """`one` comes close to the ink of `other`, in units of the other's size."""
    allowed, apart = tolerance * size(other), gap(one, other)
    if apart < 5 * allowed and (ink := _ink(one)) and (other_ink := _ink(other)):
        apart = _distance(ink, other_ink, False)
    return _score(apart, allowed)


@constraint
def returns_to(one: Place, other: Place, tolerance: float = 0.1) -> float:
    """Both ends of the longest stroke of `one` come close to the ink of `other`."""
    ink, other_ink = _ink(one), _ink(other)
    return _score(_distance(ink, other_ink, True), tolerance * size(other)) if ink and other_ink else -math.inf


def _score(apart: float, allowed: float) -> float:
    return -0.5 * min(apart / allowed, 1e6) ** 2 if allowed else -math.inf


def _ink(place: Place) -> tuple[Stroke, ...]:
    shapes = (leaf.grouping.shape for leaf in place.item.leaves())
    return tuple(stroke for shape in shapes if type(shape) is tuple for stroke in shape)


@lru_cache(_KEPT)
def _points(strokes: tuple[Stroke, ...]) -> Array:
    return resample_all([stroke.xy for stroke in strokes], _POINTS).reshape(-1, 2) @ (1, 1j)


@lru_cache(_KEPT)
def _distance(strokes: tuple[Stroke, ...], others: tuple[Stroke, ...], of_both_ends: bool) -> float:
    if of_both_ends:
        ends = max(strokes, key=lambda stroke: arc_lengths(stroke.xy)[-1]).xy[[0, -1]] @ (1, 1j)
        return float(np.abs(ends[:, None] - _points(others)).min(axis=1).max())
    return float(np.abs(_points(strokes)[:, None] - _points(others)).min())
