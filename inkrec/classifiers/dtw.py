"""Dynamic time warping within a Sakoe-Chiba band, against prototypes from Petitjean's barycentre averaging (DBA).

Before each comparison the drawing's strokes are put in the order and direction that suit the prototype.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from inkrec.features.drawings import POINTS, Clouds
from inkrec.ink import Array

LENGTH = POINTS // 2
BAND = 8
DIRECTION_WEIGHT = 0.9
LOOP_GAP = 0.6  # in radii: a lone stroke whose ends are this close may have been started anywhere
SHORTLIST = 24


def sequences(clouds: Clouds) -> Array:
    """(drawings, LENGTH, 2), complex: position and writing direction."""
    frames = np.empty((len(clouds.points), LENGTH, 2), np.complex64)
    frames[..., 0] = clouds.points[:, ::2]
    frames[..., 1] = clouds.tangents[:, ::2] * DIRECTION_WEIGHT
    return frames


def point_distances(frames: Array, guides: Array) -> Array:
    """(pairs, LENGTH, LENGTH): squared distances in position and in orientation, which ignores direction."""
    both = np.concatenate([frames, guides])
    both[..., 1] *= both[..., 1] * 0.6
    both = both.view(np.float32)
    norms = np.einsum("pnf,pnf->pn", both, both)
    count = len(frames)
    return norms[:count, :, None] + norms[count:, None] - (2 * both[:count]) @ both[count:].transpose(0, 2, 1)


def arrange(frames: Array, strokes: Array, guides: Array, apart: Array, directed: bool = False) -> Array:
    """Reorder and reverse each drawing's strokes to follow the nearest points of its guide."""
    pairs = np.arange(len(guides))[:, None]
    nearest = apart.argmin(axis=2)
    votes = np.ones((len(guides), LENGTH, 3), np.float32)
    votes[..., 0] = nearest
    if not directed:
        votes[..., 1] = (guides[pairs, nearest, 1].conj() * frames[..., 1]).real
    sums = (strokes[:, :, None] == strokes[:, None]).astype(np.float32) @ votes
    signs = np.where(sums[..., 1] < 0, -1, 1)
    order = np.lexsort((signs * np.arange(LENGTH), np.broadcast_to(strokes, signs.shape), sums[..., 0] / sums[..., 2]))
    arranged = np.empty_like(guides)
    arranged[:] = frames
    arranged[..., 1] *= signs
    return arranged[pairs, order]


def distances(frames: Array, strokes: Array, guides: Array, apart: Array, directed: bool = False) -> Array:
    """The mean squared distance along the best warping path, from one drawing (or a pose of it each) to each guide."""
    arranged = arrange(frames, strokes, guides, apart, directed)
    found = _warp(arranged, guides)
    if strokes[0, -1] == 0 and abs(frames[0, 0, 0] - frames[0, -1, 0]) < LOOP_GAP:
        starts = np.abs(arranged[..., 0] - guides[:, :1, 0]).argmin(axis=1)
        rolled = arranged[np.arange(len(guides))[:, None], (starts[:, None] + np.arange(LENGTH)) % LENGTH]
        found = np.minimum(found, _warp(rolled, guides))
    return found


@dataclass(frozen=True)
class Dtw:
    """One averaged sequence for each style."""

    prototypes: Array  # (styles, LENGTH, 4)

    outline_weight: ClassVar[float] = 3.0

    @classmethod
    def fit(cls, styles: Iterable[Clouds]) -> "Dtw":
        return cls(np.array([_barycentre(clouds) for clouds in styles], np.float32))

    def scores(self, clouds: Clouds, rough: Array) -> Array:
        """Styles outside the shortlist score as its worst member does."""
        prototypes = self.prototypes.view(np.complex64)
        found = np.empty(rough.shape)
        for row, frames, strokes, ranking in zip(found, sequences(clouds), clouds.strokes, -rough, strict=True):
            shortlist = ranking.argpartition(min(SHORTLIST, len(ranking)) - 1)[:SHORTLIST]
            guides = prototypes[shortlist]
            near = distances(frames[None], strokes[None, ::2], guides, point_distances(frames[None], guides))
            row[:] = near.max()
            row[shortlist] = near
        return -3.0 * np.log(found + 0.05)


def _barycentre(clouds: Clouds) -> Array:
    from dtaidistance.dtw_barycenter import dba_loop

    frames = sequences(clouds)
    guides = frames.mean(axis=0, keepdims=True).repeat(len(frames), axis=0)
    members = _real(arrange(frames, clouds.strokes[:, ::2], guides, point_distances(frames, guides)))
    return np.asarray(dba_loop(list(members), c=members.mean(axis=0), max_it=2, thr=None, use_c=True, window=BAND // 2))


def _warp(frames: Array, guides: Array) -> Array:
    from dtaidistance.dtw_cc import distance_ndim

    found = [distance_ndim(a, b, window=BAND) for a, b in zip(_real(frames), _real(guides), strict=True)]
    return np.array(found) ** 2 / LENGTH


def _real(frames: Array) -> Array:
    """The C routines need contiguous doubles."""
    return np.ascontiguousarray(frames, dtype=np.complex128).view(np.float64)
