"""What each stroke of a sketch is for, by stacked perceptrons: one sees its form, and one its neighbours' too."""

from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.arrays import flatten, load_arrays, restore, save_arrays
from inkrec.classifiers.perceptron import Perceptron
from inkrec.features.surroundings import MEASURES, neighbours, pairs, sizes_of, surroundings
from inkrec.ink import Array, InkError

CLASSES = ("writing", "dash", "head", "connector", "circle", "ellipse", "triangle", "rectangle", "diamond", "polygon")
WRITING, DASH, HEAD, CONNECTOR, CIRCLE, ELLIPSE, TRIANGLE, RECTANGLE, DIAMOND, POLYGON = range(len(CLASSES))
ROLES = (*CLASSES, "round", "angular")
FILE = "roles.npz"

_FAMILIES = slice(CIRCLE, TRIANGLE), slice(TRIANGLE, None)
_WRITING_ODDS = 0.4  # the training data has more handwriting than a sketch does
_TRUST, _WORST = 0.8, 8.0  # a perceptron is too sure of itself
_TRUST_IN_KIND, _WORST_KIND = 0.7, 3.0  # within a family, clear geometry must be able to overrule it
_TOUCH = 0.7  # a gap, as a share of the smaller stroke


class Context(NamedTuple):
    """Some strokes among their neighbours."""

    features: Array  # per stroke
    near: Array  # per stroke and slot: a neighbour, or the stroke itself if there is none
    pairs: Array  # per stroke and slot, as are the rest
    gaps: Array  # as a share of the larger stroke
    touching: Array
    radii: Array  # per stroke, the remoteness of its last neighbour

    def links(self, strokes: Array, slots: Array) -> Array:
        """The features of some pairs: the pair's own, what lies at the first stroke's ends, and its looks."""
        own = self.features[strokes]
        ends, own_looks = own[:, : 2 * self.pairs.shape[-1]], own[:, -2 * len(CLASSES) - MEASURES :]
        return np.concatenate([self.pairs[strokes, slots], ends, own_looks], axis=1)


def context(paths: Array, boxes: Array, looks: Array, rows: Array) -> Context:
    """`looks` are from the function of that name, for every stroke."""
    near, radii = neighbours(paths, boxes, rows)
    paired, landmark_gaps, gaps = pairs(paths, boxes, looks[:, : len(CLASSES)], rows, near)
    features = np.concatenate([surroundings(paired, landmark_gaps), looks[rows]], axis=1)
    size, other_size = sizes_of(boxes[rows, None]), sizes_of(boxes[near])
    smaller, larger = np.minimum(size, other_size), np.maximum(size, other_size)
    touching = gaps <= _TOUCH * smaller + 0.03 * larger
    return Context(features, near, paired, gaps / np.maximum(larger, 1e-100), touching, radii)


def chances(perceptron: Perceptron, features: Array) -> Array:
    logits = perceptron.logits(features)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def role_costs(class_chances: Array) -> Array:
    """Per role, above its likeliest rival; in whole numbers, so that small changes spoil no cache.

    A circle, a triangle and the like are judged within their family: `round` or `angular`.
    """
    odds = class_chances + 1e-9
    odds[:, WRITING] *= _WRITING_ODDS
    families = [odds[:, family] for family in _FAMILIES]
    broad = _costs(np.column_stack([odds[:, :CIRCLE], *(own.sum(axis=1) for own in families)]), _TRUST, _WORST)
    kinds = [_costs(own, _TRUST_IN_KIND, _WORST_KIND) for own in families]
    return np.column_stack([broad[:, :CIRCLE], *kinds, broad[:, CIRCLE:]])


def _costs(odds: Array, trust: float, worst: float) -> Array:
    return np.minimum((trust * np.log(odds.max(axis=1, keepdims=True) / odds)).round(), worst)


def looks(alone: Perceptron, forms: Array) -> Array:
    """All that is kept of a stroke's form: its classes' chances, their logarithms, and a few measures."""
    guesses = chances(alone, forms)
    return np.concatenate([guesses, np.log(guesses + 1e-3) / 3, forms[:, :MEASURES]], axis=1)


@dataclass(frozen=True, eq=False)
class RoleModel:
    alone: Perceptron
    together: Perceptron
    linked: Perceptron  # whether one dash follows another
    tied: Perceptron  # whether two strokes that touch share a symbol
    strung: Perceptron  # the class of a chain of dashes, by its form

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, flatten(**vars(self)))


@lru_cache(maxsize=4)
def open_roles(folder: Path) -> RoleModel:
    if not (folder / FILE).is_file():
        raise InkError(f"{folder}: not a model of the shapes domain; `inkrec train shapes` writes one")
    names = [field.name for field in fields(RoleModel)]
    return load_arrays(folder / FILE, lambda arrays: RoleModel(*(restore(arrays, name, Perceptron) for name in names)))
