"""The graph of a function."""

import numpy as np
from pygame import Surface

from inkrec.ink import Array

from . import paint, theme
from .answer import Plot


def draw_plot(plot: Plot, size: tuple[int, int]) -> Surface:
    width, height = size
    values = np.array(plot.values)
    low, high = _range(values[np.isfinite(values)])

    def across(x: Array) -> Array:
        return (x - plot.start) / (plot.stop - plot.start) * (width - 1)

    def down(y: Array) -> Array:
        return (high - y) / (high - low) * (height - 1)

    picture = Surface(size)
    picture.fill(theme.WHITE)
    xs, ys = _ticks(plot.start, plot.stop), _ticks(low, high)
    axis_x, axis_y = across(np.zeros(1)).clip(0, width - 1)[0], down(np.zeros(1)).clip(0, height - 1)[0]
    for colour, columns, rows in ((theme.HOVER, across(xs), down(ys)), (theme.DISABLED, [axis_x], [axis_y])):
        for x in columns:
            picture.fill(colour, (round(x), 0, 1, height))
        for y in rows:
            picture.fill(colour, (0, round(y), width, 1))
    labels = [(tick, {"midtop": (x, axis_y + 3)}) for tick, x in zip(xs, across(xs), strict=True)]
    labels += [(tick, {"midright": (axis_x - 4, y)}) for tick, y in zip(ys, down(ys), strict=True)]
    for tick, anchor in labels:
        if tick:
            words = paint.text(f"{tick:g}".replace("-", "−"), 10, theme.MUTED)
            picture.blit(words, words.get_rect(**anchor).clamp(picture.get_rect()))
    paint.place(picture, paint.text(plot.variable, 12), bottomright=(width - 2, max(axis_y - 2, 16)))
    points = np.column_stack([np.linspace(0, width - 1, len(values)), down(values).clip(-height, 2 * height)])
    curve = "".join(paint.polyline(piece) for piece in _unbroken(points, height))
    picture.blit(paint.picture(size, paint.stroked(curve, theme.ACCENT, 2.2)))
    return picture


def _range(values: Array) -> tuple[float, float]:
    """All the values, unless a pole would flatten the rest."""
    least, low, high, most = np.percentile(values, [0, 8, 92, 100])
    low, high = max(least, low - (high - low)), min(most, high + (high - low))
    margin = max((high - low) * 0.1, abs(high) * 1e-3) if high > low else abs(high) or 1.0
    return low - margin, high + margin


def _ticks(low: float, high: float) -> Array:
    power = 10 ** np.floor(np.log10((high - low) / 7))
    step = power * next(factor for factor in (1, 2, 5, 10, 20) if (high - low) / (power * factor) <= 7)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step


def _unbroken(points: Array, height: int) -> list[Array]:
    """Split at gaps, and at poles: where the curve leaps against its slope on both sides."""
    steps = np.diff(points[:, 1])
    leaps = (abs(steps) > height / 2) & (steps * np.roll(steps, 1) <= 0) & (steps * np.roll(steps, -1) <= 0)
    return [piece for piece in np.split(points, np.flatnonzero(np.isnan(steps) | leaps) + 1) if len(piece) > 1]
