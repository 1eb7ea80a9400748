"""Writing styles: k-means clusters within each class, kept apart by Fisher's linear discriminant over outlines."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkrec.features.drawings import Clouds, batches, outlines
from inkrec.ink import Array

DIMENSIONS = 48
SHRINKAGE = 0.4
SMALLEST_STYLE = 3  # drawings, so that a prototype is always an average
PRIOR_WEIGHT = 0.6


@dataclass(frozen=True)
class Styles:
    """The cheap first look at a drawing. A class's styles are adjacent."""

    classes: Array  # (styles,)
    biases: Array  # (styles,): from how common each is
    origin: Array  # the mean outline
    axes: Array  # (outline, dimensions)
    centres: Array  # (styles, dimensions)

    @classmethod
    def fit(cls, clouds: Clouds, classes: Array, sizes: Array, detail: float, seed: int) -> tuple["Styles", Array]:
        """The styles, and each drawing's. `sizes` says how common each class really is."""
        vectors = np.concatenate([outlines(clouds.take(rows)) for rows in batches(len(classes))])
        origin = vectors.mean(axis=0)
        vectors -= origin
        # The course of the pen counts too, since a style's members are averaged as sequences.
        course = np.hstack([clouds.points[:, 2::8], clouds.tangents[:, 2::8]]).view(np.float32)
        places = np.hstack([vectors @ _discriminants(vectors, classes)[0], 2.5 * course])
        members = np.zeros(len(classes), int)
        owners: list[int] = []
        for owner in range(len(sizes)):
            rows = np.flatnonzero(classes == owner)
            found = _clusters(places[rows], int(detail * len(rows) ** 0.5 / 2), seed)
            members[rows] = len(owners) + found
            owners += [owner] * (found.max() + 1)
        axes, centres = _discriminants(vectors, members)
        shares = np.bincount(members) * (sizes / np.bincount(classes))[owners] / sizes.sum()
        return cls(np.array(owners), PRIOR_WEIGHT * np.log(shares), origin, axes, centres), members

    def embed(self, clouds: Clouds) -> Array:
        return (outlines(clouds) - self.origin) @ self.axes

    def closeness(self, embedded: Array) -> Array:
        """(drawings, styles): minus the log squared distance, whose long tail forgives an odd drawing."""
        apart = (embedded**2).sum(axis=1, keepdims=True) + self._norms - 2 * embedded @ self.centres.T
        return -np.log(np.maximum(apart, 0) + 1)

    def log_probabilities(self, scores: Array) -> Array:
        """From the scores of styles to (drawings, classes)."""
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
        odds = np.add.reduceat(odds, np.flatnonzero(np.diff(self.classes, prepend=-1)), axis=1)
        with np.errstate(divide="ignore"):
            return np.log(odds / odds.sum(axis=1, keepdims=True))

    @cached_property
    def _norms(self) -> Array:
        return (self.centres**2).sum(axis=1)


def _discriminants(vectors: Array, groups: Array) -> tuple[Array, Array]:
    """The axes, and the groups' centres on them."""
    from scipy.linalg import eigh

    counts = np.bincount(groups)
    means = np.add.reduceat(vectors[groups.argsort()], counts.cumsum() - counts) / counts[:, None].astype(np.float32)
    residues = vectors - means[groups]
    within = (residues.T @ residues / len(vectors)).astype(float)
    within += (SHRINKAGE * within.diagonal().mean() + 1e-5) * np.eye(len(within))
    axes = eigh((means.T * counts) @ means, within)[1][:, ::-1][:, :DIMENSIONS].astype(np.float32)
    return axes, means @ axes


def _clusters(places: Array, count: int, seed: int) -> Array:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    count = min(count, len(places) // SMALLEST_STYLE)
    if count < 2:
        return np.zeros(len(places), int)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # dots are all alike
        apart = KMeans(count, n_init=1, max_iter=20, random_state=seed).fit_transform(places)
    large = np.bincount(apart.argmin(axis=1), minlength=count) >= SMALLEST_STYLE
    return apart[:, large].argmin(axis=1)
