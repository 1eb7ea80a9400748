"""Small synthetic drawings, each a list of (n, 2) arrays about 100 units across."""

import numpy as np


def polyline(*corners, steps=12):
    corners = np.array(corners, float)
    along = np.linspace(0, len(corners) - 1, steps * (len(corners) - 1) + 1)
    return np.column_stack([np.interp(along, range(len(corners)), column) for column in corners.T])


def arc(start=0.0, end=1.0, radius=50, centre=(50, 50)):
    """From `start` to `end`, in whole turns."""
    angles = 2 * np.pi * np.linspace(start, end, 40)
    return np.column_stack([np.cos(angles), -np.sin(angles)]) * radius + centre


GLYPHS = {
    "star": [polyline((20, 100), (50, 0), (80, 100), (0, 38), (100, 38), (20, 100))],
    "circle": [arc(0.25, 1.25)],
    "square": [polyline((0, 0), (0, 100), (100, 100), (100, 0), (0, 0))],
    "zigzag": [polyline((0, 100), (25, 0), (50, 100), (75, 0), (100, 100))],
    "plus": [polyline((0, 50), (100, 50)), polyline((50, 0), (50, 100))],
    "cross": [polyline((0, 0), (100, 100)), polyline((100, 0), (0, 100))],
    "aitch": [polyline((0, 0), (0, 100)), polyline((70, 0), (70, 100)), polyline((0, 50), (70, 50))],
    "face": [arc(), polyline((33, 28), (33, 45)), polyline((67, 28), (67, 45)), arc(0.58, 0.92, 30)],
}


def shaky(drawing, seed=0, amount=0.04):
    """As drawn again by the same hand."""
    random = np.random.default_rng(seed)
    matrix = np.eye(2) + random.normal(0, amount, (2, 2))
    return [stroke @ matrix + random.normal(0, 10 * amount, stroke.shape) for stroke in drawing]


def placed(drawing, x, y, scale=1.0):
    return [stroke * scale + (x, y) for stroke in drawing]


def turned(drawing, angle):
    return [stroke @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]] for stroke in drawing]


def rewritten(drawing, seed):
    """The same ink in another stroke order and direction."""
    random = np.random.default_rng(seed)
    return [drawing[row][:: random.choice([1, -1])] for row in random.permutation(len(drawing))]
