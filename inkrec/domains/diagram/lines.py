"""Clean lines to draw in place of ink. Points are complex numbers until they become an `Outline`."""

from collections.abc import Iterable, Sequence

import numpy as np

from inkrec.features.resample import resample_all
from inkrec.ink import Array, Box, Stroke

Outline = tuple[tuple[tuple[float, float], ...], ...]

_NEARLY_LEVEL = 0.22  # the slope below which a segment was meant to be level, or upright


def points_of(strokes: Sequence[Stroke], count: int) -> Array:
    """(strokes, count), at equal steps."""
    return resample_all([stroke.xy for stroke in strokes], count) @ (1, 1j)


def centre_and_size(box: Box) -> tuple[complex, complex]:
    low, high = complex(*box[:2]), complex(*box[2:])
    return (low + high) / 2, high - low


def outline(lines: Iterable[Iterable[complex]]) -> Outline:
    return tuple(tuple((float(point.real), float(point.imag)) for point in line) for line in lines)


def ellipse(centre: complex, size: complex) -> Array:
    angles = np.linspace(0, 2 * np.pi, 41)
    return centre + (size.real * np.cos(angles) + 1j * size.imag * np.sin(angles)) / 2


def straightened(path: Array, tolerance: float) -> list[complex]:
    """The path's corners by Ramer-Douglas-Peucker, with nearly level and upright segments made exactly so."""
    kept, spans = [0, len(path) - 1], [(0, len(path) - 1)]
    while spans:
        first, last = spans.pop()
        offsets, chord = path[first : last + 1] - path[first], path[last] - path[first]
        errors = np.abs(offsets - chord * (offsets / chord).real.clip(0, 1)) if chord else np.abs(offsets)
        if errors.max() > tolerance and first < (worst := first + int(errors.argmax())) < last:
            kept.append(worst)
            spans += [(first, worst), (worst, last)]
    corners = path[sorted(kept)]
    steps = np.diff(corners)
    across, down = np.abs(steps.real), np.abs(steps.imag)
    x, y = _evened(corners.real, across < _NEARLY_LEVEL * down), _evened(corners.imag, down < _NEARLY_LEVEL * across)
    return (x + 1j * y).tolist()


def _evened(values: Array, same_as_next: Array) -> Array:
    run = np.append(0, (~same_as_next).cumsum())
    return (np.bincount(run, values) / np.bincount(run))[run]
