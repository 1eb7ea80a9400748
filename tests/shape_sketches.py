"""Shapes as someone draws them with a mouse: straight, on whole pixels, in any stroke order. Points are complex."""

import numpy as np

RECTANGLE = [0, 200, 200 + 120j, 120j]
FIGURES = {
    "rectangle": RECTANGLE,
    "triangle": [100, 200 + 170j, 170j],
    "diamond": [110, 220 + 70j, 110 + 140j, 70j],
    "parallelogram": [60, 260, 200 + 100j, 100j],
    "polygon": list(100 * np.exp(2j * np.pi * (np.arange(5) / 5 - 0.25))),
}


def through(*corners, step=4):
    legs = zip(corners, corners[1:], strict=False)
    return np.concatenate([*(np.linspace(a, b, max(2, int(abs(b - a) / step)))[:-1] for a, b in legs), corners[-1:]])


def closed(corners):
    return through(*corners, corners[0])


def sides(corners):
    return [through(a, b) for a, b in zip(corners, [*corners[1:], corners[0]], strict=True)]


def oval(width, height, start=0.0, turns=1.0):
    angles = start + np.linspace(0, 2 * np.pi * turns, 120)
    return (width * np.cos(angles) + 1j * height * np.sin(angles)) / 2


def dashed(path, count):
    along = np.append(0, np.abs(np.diff(path)).cumsum())
    return [np.interp((dash + np.linspace(0.2, 0.8, 8)) * along[-1] / count, along, path) for dash in range(count)]


def arrow(length=220, barb=35):
    return [through(0, length), through(length - barb * (1 + 0.6j), length, length - barb * (1 - 0.6j))]


def zigzag(count=9):
    return through(*(14 * k + 60j * (k % 2) for k in range(count)))


def house(width=160, height=120):
    walls = closed([0, width, width + 1j * height, 1j * height])
    return [walls, through(0, width / 2 - 0.7j * height, width)]


def flag(height=220):
    return [through(0, 1j * height), through(0, 120 + 45j, 90j)]


def shuffled(paths, random):
    return [paths[k][:: random.choice([1, -1])] for k in random.permutation(len(paths))]


def drawn(paths, degrees=0.0, at=0j, random=None, scale=1.0):
    """As lists of (x, y). With `random`, the hand drifts and shakes a little."""
    strokes = []
    for path in paths:
        path = path * scale * np.exp(1j * np.radians(degrees)) + at
        if random is not None:
            waves = np.cos(np.linspace(0, np.pi, len(path))[:, None] * np.arange(5))
            drift = waves @ random.normal(0, 0.004, (5, 2)) * (np.ptp(path.real) + np.ptp(path.imag))
            path = path + (drift + random.normal(0, 0.3, (len(path), 2))) @ (1, 1j)
        strokes.append(np.column_stack([path.real, path.imag]).round().tolist())
    return strokes
