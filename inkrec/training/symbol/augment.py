"""Drawings as other hands might have made them."""

import numpy as np

from inkrec.features.drawings import POINTS, Clouds
from inkrec.ink import Array

STROKE_SLOTS = 8  # strokes beyond these share their random numbers
REVERSED = 0.06  # of the strokes
ALL_REVERSED = 0.03  # of the drawings
SHUFFLED = 0.15  # of the drawings


def varied(clouds: Clouds, random: np.random.Generator) -> Clouds:
    return _reordered(_warped(clouds, random), random)


def _warped(clouds: Clouds, random: np.random.Generator) -> Clouds:
    """Turned, slanted, stretched and bent by a polynomial in z and its conjugate, with each stroke moved a little."""

    def noise(spread: float, columns: int = 1) -> Array:
        return spread * random.standard_normal((len(clouds.points), 2 * columns), np.float32).view(np.complex64)

    z, heading = clouds.points, clouds.tangents
    turn, slant, bend, bulge, taper = 1 + noise(0.08), noise(0.075), noise(0.025), noise(0.035), noise(0.025)
    points = z * (turn + bend * z + bulge * z.conj()) + z.conj() * (slant + taper * z.conj())
    points += _by_stroke(noise(0.035, STROKE_SLOTS), clouds)
    tangents = heading * (turn + 2 * bend * z + bulge * z.conj())
    tangents += heading.conj() * (slant + bulge * z + 2 * taper * z.conj())
    tangents *= np.abs(heading) / (np.abs(tangents) + 1e-9)
    points -= points.mean(axis=1, keepdims=True)
    radius = np.sqrt((np.abs(points) ** 2).mean(axis=1, keepdims=True)) + 1e-4
    return clouds._replace(points=points / radius * (1 + noise(0.03).real) + noise(0.03), tangents=tangents)


def _reordered(clouds: Clouds, random: np.random.Generator) -> Clouds:
    count = len(clouds.points)
    backward = (random.random((count, STROKE_SLOTS)) < REVERSED) ^ (random.random((count, 1)) < ALL_REVERSED)
    signs = 1 - 2 * _by_stroke(backward, clouds).astype(np.int8)
    delays = random.integers(STROKE_SLOTS, size=(count, STROKE_SLOTS)) * (random.random((count, 1)) < SHUFFLED)
    ranks = _by_stroke(delays, clouds) * POINTS + clouds.strokes
    order = (ranks * 2 * POINTS + signs * np.arange(POINTS)).argsort(axis=1) + POINTS * np.arange(count)[:, None]
    return Clouds(clouds.points.take(order), (clouds.tangents * signs).take(order), ranks.take(order), clouds.length)


def _by_stroke(values: Array, clouds: Clouds) -> Array:
    return np.take_along_axis(values, clouds.strokes % STROKE_SLOTS, axis=1)
