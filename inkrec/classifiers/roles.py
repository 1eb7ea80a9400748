"""What each stroke of a sketch is for, by stacked perceptrons: one sees its form, and one its neighbours' too."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.arrays import flatten, load_arrays, restore, save_arrays
from inkrec.classifiers.perceptron import Perceptron
from inkrec.features.surroundings import MEASURES, pairs, surroundings
from inkrec.ink import Array, InkError

ROLES = ("writing", "dash", "head", "connector", "round", "angular")
WRITING, DASH, HEAD, CONNECTOR, ROUND, ANGULAR = range(len(ROLES))
FILE = "roles.npz"


class Context(NamedTuple):
    """Some strokes among their neighbours."""

    features: Array  # per stroke
    pairs: Array  # per stroke and neighbour
    gaps: Array  # per stroke, neighbour and landmark

    def links(self, strokes: Array, slots: Array) -> Array:
        """The features of some pairs: the pair's own, and what lies at the first stroke's ends."""
        width = self.pairs.shape[-1]
        return np.concatenate([self.pairs[strokes, slots], self.features[strokes, : 2 * width]], axis=1)


def context(paths: Array, boxes: Array, looks: Array, rows: Array, near: Array) -> Context:
    """`looks` are from the function of that name, for every stroke."""
    paired, gaps = pairs(paths, boxes, looks[:, : len(ROLES)], rows, near)
    return Context(np.concatenate([surroundings(paired, gaps), looks[rows]], axis=1), paired, gaps)


def chances(perceptron: Perceptron, features: Array) -> Array:
    logits = perceptron.logits(features)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def looks(alone: Perceptron, forms: Array) -> Array:
    """All that is kept of a stroke's form: its roles' chances, their logarithms, and a few measures."""
    guesses = chances(alone, forms)
    return np.concatenate([guesses, np.log(guesses + 1e-3) / 3, forms[:, :MEASURES]], axis=1)


@dataclass(frozen=True)
class RoleModel:
    alone: Perceptron
    together: Perceptron
    linked: Perceptron  # whether one dash follows another

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, flatten(**vars(self)))


@lru_cache(maxsize=4)
def open_roles(folder: Path) -> RoleModel:
    if not (folder / FILE).is_file():
        raise InkError(f"{folder}: not a model of the shapes domain; `inkrec train shapes` writes one")
    names = ("alone", "together", "linked")
    return load_arrays(folder / FILE, lambda arrays: RoleModel(*(restore(arrays, name, Perceptron) for name in names)))
