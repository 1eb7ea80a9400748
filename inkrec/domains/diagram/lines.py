"""Clean lines to draw in place of ink. Points are complex numbers until they become an `Outline`."""

from collections.abc import Iterable, Sequence

import numpy as np

from inkrec.features.resample import resample_all
from inkrec.ink import Array, Box, Stroke

Polyline = tuple[tuple[float, float], ...]
Outline = tuple[Polyline, ...]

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


def ways_to(paths: Array) -> Array:
    """The nearest point to zero of each segment of the paths, which run along the last axis."""
    starts, steps = paths[..., :-1], np.diff(paths)
    return starts + steps * (-(starts * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-30)).clip(0, 1)


def straightened(path: Array, tolerance: float, slack: float = np.inf) -> list[complex]:
    """The path's corners by Ramer-Douglas-Peucker. A segment within `slack` of level or upright is made exactly so."""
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
    x = _evened(corners.real, across < np.minimum(_NEARLY_LEVEL * down, slack))
    y = _evened(corners.imag, down < np.minimum(_NEARLY_LEVEL * across, slack))
    return (x + 1j * y).tolist()


def _evened(values: Array, same_as_next: Array) -> Array:
    run = np.append(0, (~same_as_next).cumsum())
    return (np.bincount(run, values) / np.bincount(run))[run]
