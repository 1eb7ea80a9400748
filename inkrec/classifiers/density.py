"""Kernel density matching: a drawing is a 2-D density over its ink, compared by Kullback-Leibler divergence."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from inkrec.features.drawings import Clouds, kernels
from inkrec.ink import Array

GRID = np.linspace(-2, 2, 16, dtype=np.float32)
BANDWIDTH = 0.2  # in radii
BACKGROUND = 0.05  # the share spread evenly, which keeps every divergence finite


def densities(clouds: Clouds) -> Array:
    """(drawings, cells): Gaussian kernel estimates that sum to 1."""
    columns, rows = kernels(clouds, GRID, BANDWIDTH)
    mass = (rows.transpose(0, 2, 1) @ columns).reshape(len(rows), -1)
    return mass * ((1 - BACKGROUND) / mass.sum(axis=1, keepdims=True)) + BACKGROUND / mass.shape[1]


def probes(density: Array) -> Array:
    """Rows whose product with a row of `keys` is the symmetric divergence, KL(p, q) + KL(q, p)."""
    logs = np.log(density)
    own = (density * logs).sum(axis=1, keepdims=True)
    return np.concatenate([density, logs, own, np.ones_like(own)], axis=1)


def keys(density: Array) -> Array:
    logs = np.log(density)
    own = (density * logs).sum(axis=1, keepdims=True)
    return np.concatenate([-logs, -density, np.ones_like(own), own], axis=1)


@dataclass(frozen=True)
class Density:
    """One averaged density for each style."""

    prototypes: Array  # (styles, cells)

    outline_weight: ClassVar[float] = 4.5

    @classmethod
    def fit(cls, styles: Iterable[Clouds]) -> "Density":
        return cls(np.array([densities(clouds).mean(axis=0) for clouds in styles]))

    def scores(self, clouds: Clouds, rough: Array) -> Array:
        return -2.0 * np.log(probes(densities(clouds)) @ self._keys.T + 0.05)

    @cached_property
    def _keys(self) -> Array:
        return keys(self.prototypes)
