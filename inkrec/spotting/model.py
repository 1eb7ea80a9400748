"""What spotting has learnt: which drawings are the same symbol, and which groups of strokes are whole symbols."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from inkrec.classifiers.arrays import flatten, load_arrays, restore, save_arrays
from inkrec.classifiers.perceptron import Perceptron
from inkrec.features.drawings import Clouds, outlines
from inkrec.ink import Array

FILE = "spotting.npz"


@dataclass(frozen=True)
class Model:
    shape: Perceptron
    wholeness: Perceptron

    def embed(self, clouds: Clouds) -> Array:
        """Unit vectors, close for two drawings of one symbol."""
        vectors = self.shape.logits(outlines(clouds))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def log_wholeness(self, context: Array) -> Array:
        return -np.logaddexp(0, -self.wholeness.logits(context)[:, 0])

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, flatten(shape=self.shape, wholeness=self.wholeness))


@cache
def open_model(folder: Path) -> Model:
    return load_arrays(
        folder / FILE, lambda arrays: Model(*(restore(arrays, part, Perceptron) for part in ("shape", "wholeness")))
    )
