"""Synthetic flowcharts and circuits. Each function gives a list of strokes."""

import numpy as np
from glyphs import arc, placed, polyline
from print_hand import write

NODES = {
    "process": [polyline((-90, -35), (-90, 35)), polyline((-90, -35), (90, -35), (90, 35), (-90, 35))],
    "data": [polyline((-70, -35), (-100, 35), (70, 35)), polyline((-70, -35), (100, -35), (70, 35))],
    "decision": [polyline((0, -45), (-80, 0), (0, 45)), polyline((0, -45), (80, 0), (0, 45))],
    "terminator": [arc(0.25, 1.27, 1, (0, 0)) * (85, 35)],
    "connection": [arc(0.25, 1.27, 25, (0, 0))],
}
CAPITALS = {
    "A": [polyline((0, 40), (15, 0), (30, 40)), polyline((6, 25), (25, 25))],
    "B": [
        polyline((0, 0), (0, 40)),
        np.vstack([[(0, 0)], arc(0.25, -0.25, 9, (10, 9)), [(3, 18)], arc(0.25, -0.25, 11, (14, 29)), [(0, 40)]]),
    ],
    "C": [arc(0.13, 0.87, 20, (18, 20))],
    "Y": [polyline((0, 0), (14, 20), (28, 0)), polyline((14, 20), (14, 42))],
}


def unsteady(strokes):
    random = np.random.default_rng(0)
    return [stroke + random.normal(0, 0.12, stroke.shape).cumsum(axis=0) for stroke in strokes]


def node(label, x, y):
    return placed(NODES[label], x, y)


def arrow(*corners):
    tip, before = complex(*corners[-1]), complex(*corners[-2])
    back = (before - tip) / abs(before - tip) * 18
    head = [tip + back * np.exp(0.6j), tip, tip + back * np.exp(-0.6j)]
    return [polyline(*corners), polyline(*((point.real, point.imag) for point in head))]


def word(text, x, y):
    strokes = [np.array(getattr(stroke, "xy", stroke)) for stroke in write(text)]
    points = np.concatenate(strokes)
    return placed(
        [stroke - (points.min(axis=0) + points.max(axis=0)) / 2 for stroke in strokes], x, y, 30 / np.ptp(points[:, 1])
    )


def gate(label, x, y):
    """Its back is at x and its axis at y. Inputs lie 15 above and below; `tip` gives its output."""
    across = np.linspace(-1, 1, 25)
    hollow = np.column_stack([12 * (1 - across**2), 30 * across])
    if label == "not":
        strokes = [polyline((0, -20), (0, 20)), polyline((0, -20), (40, 0), (0, 20))]
    elif label in ("and", "nand"):
        strokes = [polyline((0, -30), (0, 30)), np.vstack([[(0, -30)], arc(0.25, -0.25, 30, (35, 0)), [(0, 30)]])]
    else:
        start = 14 if label in ("xor", "xnor") else 0
        front = np.column_stack(
            [start + (65 - start) * (1 - np.abs(across)), 30 * np.sign(across) * (1 - (1 - np.abs(across)) ** 3)]
        )
        strokes = [hollow] * bool(start) + [hollow + (start, 0), front]
    if label in ("not", "nand", "nor", "xnor"):
        strokes.append(arc(0.25, 1.27, 7, (tip(label, 0, 0)[0] - 7, 0)))
    return placed(strokes, x, y)


def tip(label, x, y):
    return x + (40 if label == "not" else 65) + 14 * (label in ("not", "nand", "nor", "xnor")), y


def wire(*corners):
    return [polyline(*corners)]


def dot(x, y):
    return [arc(0, 3, 4, (x, y)) - np.linspace(0, 1, 40)[:, None]]


def name(letter, x, y):
    return placed(CAPITALS[letter], x - 15, y - 20)
