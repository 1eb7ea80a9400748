"""A small printed hand for tests. The corpus runs from y = 0 to the baseline at y = 1."""

import numpy as np


def arc(x, y, width, height, start, end):
    """Angles in degrees, anticlockwise from rightward."""
    angles = np.radians(np.linspace(start, end, 20))
    return list(zip(x + width * np.cos(angles), y - height * np.sin(angles), strict=True))


BOWL = arc(0.4, 0.5, 0.4, 0.5, 30, 370)
ARCH = arc(0.35, 0.4, 0.35, 0.4, 170, 0)
LETTERS = {
    "a": [[*BOWL, (0.8, 0.05), (0.82, 0.8), (0.95, 1)]],
    "b": [[(0, -0.9), (0, 1), *arc(0.38, 0.5, 0.38, 0.5, 160, -160)]],
    "c": [arc(0.45, 0.5, 0.45, 0.5, 50, 315)],
    "d": [[*BOWL, (0.8, -0.9), (0.82, 0.8), (0.9, 1)]],
    "e": [[(0.05, 0.5), *arc(0.42, 0.5, 0.42, 0.5, 10, 320)]],
    "g": [[*BOWL, (0.8, 0.05), *arc(0.42, 1.45, 0.38, 0.45, 0, -170)]],
    "h": [[(0, -0.9), (0, 1), *ARCH, (0.7, 1)]],
    "i": [[(0, 0), (0, 1)], [(0, -0.5), (0.03, -0.46)]],
    "l": [[(0, -0.9), (0, 0.85), (0.12, 1)]],
    "m": [[(0, 0), (0, 1), *arc(0.3, 0.4, 0.3, 0.4, 170, 0), (0.6, 1), *arc(0.9, 0.4, 0.3, 0.4, 170, 0), (1.2, 1)]],
    "n": [[(0, 0), (0, 1), *ARCH, (0.7, 1)]],
    "o": [arc(0.42, 0.5, 0.42, 0.5, 90, 455)],
    "p": [[(0, 0), (0, 1.9), *arc(0.38, 0.5, 0.38, 0.5, 160, -160)]],
    "r": [[(0, 0), (0, 1), *arc(0.4, 0.45, 0.4, 0.45, 170, 55)]],
    "s": [arc(0.35, 0.25, 0.33, 0.25, 30, 270) + arc(0.35, 0.75, 0.35, 0.25, 90, -160)],
    "t": [[(0.35, -0.8), (0.35, 1)], [(0, 0), (0.75, 0)]],
    "u": [[(0, 0), *arc(0.35, 0.6, 0.35, 0.4, 180, 350), (0.72, 0), (0.75, 1)]],
    "w": [[(0, 0), (0.28, 1), (0.58, 0.2), (0.88, 1), (1.16, 0)]],
    "2": [[*arc(0.45, -0.4, 0.45, 0.45, 160, -40), (0, 1), (1, 1)]],
    "3": [arc(0.42, -0.4, 0.45, 0.45, 150, -90) + arc(0.42, 0.52, 0.5, 0.48, 90, -150)],
    "4": [[(0.15, -0.85), (0, 0.2), (1, 0.2)], [(0.75, -0.85), (0.75, 1)]],
    "7": [[(0, -0.85), (0.95, -0.85), (0.35, 1)]],
}


def write(text, angle=0.0, at=(0, 0)):
    """The strokes of a text, turned clockwise by `angle` degrees about its start."""
    strokes = []
    for row, line in enumerate(text.split("\n")):
        x = 0.0
        for character in line:
            parts = [np.array(part, float) for part in LETTERS.get(character, [])]
            strokes += [part + (x, 3.6 * row) for part in parts]
            x += max(part[:, 0].max() for part in parts) + 0.35 if parts else 1.5
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return [stroke @ [[cosine, sine], [-sine, cosine]] + at for stroke in strokes]
