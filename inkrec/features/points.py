"""The classic online point features."""

import numpy as np

from inkrec.ink import Array


def direction(points: Array) -> Array:
    """Cosine and sine of the writing direction along paths of shape (..., n, 2); zeros where the pen rests."""
    chords = _next(points) - _previous(points)
    lengths = np.sqrt(chords[..., :1] ** 2 + chords[..., 1:] ** 2)
    return chords / np.where(lengths > 0, lengths, 1)


def curvature(directions: Array) -> Array:
    """Cosine and sine of the turn from the point before to the point after."""
    before, after = _previous(directions), _next(directions)
    cosine = before[..., 0] * after[..., 0] + before[..., 1] * after[..., 1]
    sine = before[..., 0] * after[..., 1] - before[..., 1] * after[..., 0]
    return np.stack([cosine, sine], axis=-1)


def _previous(values: Array) -> Array:
    return np.concatenate([values[..., :1, :], values[..., :-1, :]], axis=-2)


def _next(values: Array) -> Array:
    return np.concatenate([values[..., 1:, :], values[..., -1:, :]], axis=-2)
