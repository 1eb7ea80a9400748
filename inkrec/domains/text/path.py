"""Strokes laid end to end in one array, so that a line or page is measured in a few vector operations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.features.resample import arc_lengths
from inkrec.ink import Array

SAMPLES_A_STROKE = 24
MOST_SAMPLES = 6000


class Path(NamedTuple):
    points: Array
    first: Array  # the index of each stroke's first point
    sizes: Array

    @classmethod
    def of(cls, strokes: Sequence[Array]) -> "Path":
        sizes = np.array([len(stroke) for stroke in strokes])
        return cls(np.concatenate(strokes) - strokes[0][0], sizes.cumsum() - sizes, sizes)

    @property
    def last(self) -> Array:
        return self.first + self.sizes - 1

    def turned(self, angle: float) -> "Path":
        """As seen by a reader for whom `angle` is rightward."""
        return self._replace(points=self.points @ rotation(-angle))

    def part(self, positions: Sequence[int]) -> "Path":
        sizes = self.sizes[positions]
        first = sizes.cumsum() - sizes
        return Path(self.points[np.arange(sizes.sum()) + (self.first[positions] - first).repeat(sizes)], first, sizes)

    def corners(self) -> tuple[Array, Array]:
        """Each stroke's top left and bottom right."""
        return np.minimum.reduceat(self.points, self.first), np.maximum.reduceat(self.points, self.first)

    def means(self, values: Array) -> Array:
        """Each stroke's mean of values given by point."""
        return np.add.reduceat(values, self.first) / self.sizes

    def steps(self) -> Array:
        """The ink laid down in reaching each point."""
        steps = np.diff(arc_lengths(self.points), prepend=0.0)
        steps[self.first] = 0
        return steps

    def inks(self) -> Array:
        return np.add.reduceat(self.steps(), self.first)

    def samples(self) -> Array:
        """Points in the middles of equal lengths of ink, whatever the pen's speed. Dots alone are their own samples."""
        along = self.steps().cumsum()
        if along[-1] == 0:
            return self.points
        count = min(SAMPLES_A_STROKE * (len(self.first) + 8), MOST_SAMPLES)
        wanted = (np.arange(count) + 0.5) * (along[-1] / count)
        return np.stack([np.interp(wanted, along, axis) for axis in self.points.T], axis=1)


def rotation(angle: float) -> Array:
    """Multiplied from the right, turns points clockwise on the page."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return np.array([[cosine, sine], [-sine, cosine]])


def skew(lines: Sequence[Path], doubt: float) -> float:
    """The angle of roughly level lines' common long axis. It is halved where (width / height)² is only `doubt`."""
    centred = np.concatenate([samples - samples.mean(axis=0) for samples in map(Path.samples, lines)])
    (xx, xy), (_, yy) = (centred.T @ centred).tolist()
    return float(np.arctan(xy / (xx + doubt * max(yy - xy * xy / xx, 0)))) if xx > yy else 0.0


def weighted_quantile(values: Array, weights: Array, share: float) -> float:
    order = values.argsort()
    below = weights[order].cumsum()
    return float(values[order[np.searchsorted(below, share * below[-1])]])
