"""Levelling a formula that was written at a slope."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from inkrec.ink import Stroke

_STEP = 0.05  # radians; in steps, the angle seldom changes with a new stroke, so the turned strokes stay cached
_FEWEST_STEPS = 2  # the classifiers are used to less
_STEEPEST = 0.45
_FEWEST_STROKES = 5


def levelled(strokes: Sequence[Stroke]) -> Sequence[Stroke]:
    steps = int(_slope(strokes) / _STEP) if len(strokes) >= _FEWEST_STROKES else 0
    return [_turned(stroke, steps) for stroke in strokes] if abs(steps) >= _FEWEST_STEPS else strokes


def _slope(strokes: Sequence[Stroke]) -> float:
    """As much as the bars and the run of the line agree on. Either alone may be a habit, or a row of exponents."""
    low, high = (np.array([stroke.box for stroke in strokes]).reshape(-1, 2, 2) @ (1, 1j)).T
    chords = np.array([stroke.xy[-1] - stroke.xy[0] for stroke in strokes]) @ (1, 1j)
    chords *= np.sign(chords.real)
    is_bar = (np.abs(chords) > 0.95 * np.abs(high - low)) & (np.abs(np.angle(chords)) < _STEEPEST)
    offsets = low + high - (low + high).mean()
    axis = (offsets**2).sum()
    bars, line = np.angle(chords[is_bar].sum()), np.angle(axis) / 2
    is_one_line = abs(axis) > 0.85 * (np.abs(offsets) ** 2).sum() and abs(line) < _STEEPEST
    return float(min(bars, line, key=abs)) if is_one_line and bars * line > 0 else 0.0


@lru_cache(maxsize=512)
def _turned(stroke: Stroke, steps: int) -> Stroke:
    points = stroke.xy @ (1, 1j) * np.exp(-1j * steps * _STEP)
    return Stroke(np.column_stack([points.real, points.imag]), stroke.t, stroke.pressure)
