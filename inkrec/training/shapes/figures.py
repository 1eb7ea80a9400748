"""Made-up figures, from ruler-straight to careless, for the forms and habits that the data lacks."""

import math

import numpy as np
from numpy.random import Generator

from inkrec.classifiers.roles import (
    CIRCLE,
    CONNECTOR,
    DASH,
    DIAMOND,
    ELLIPSE,
    HEAD,
    POLYGON,
    RECTANGLE,
    TRIANGLE,
    WRITING,
)
from inkrec.features.primitives.fits import evenly
from inkrec.ink import Array

Figure = list[tuple[Array, int]]  # strokes with their roles, about one unit across

_POINTS = 120


def figure(random: Generator) -> Figure:
    maker = random.choice(6, p=[0.34, 0.13, 0.07, 0.26, 0.13, 0.07])
    strokes = (_polygon, _ellipse, _line, _arrow, _dashed, _scribble)[maker](random)
    turn = np.exp(1j * random.choice([0, math.pi / 2, math.pi, -math.pi / 2, *random.uniform(0, math.tau, 3)]))
    if strokes[0][1] == DIAMOND:  # turned further, it may be a rectangle
        turn = 1j ** random.integers(4) * np.exp(1j * random.normal(0, 0.15))
    if strokes[0][1] > HEAD and len(strokes) == 1 and random.random() < 0.08:  # drawn over again
        strokes.append((strokes[0][0] + _noise(random, 0.008, 1), strokes[0][1]))
    care = random.choice([0, 0.3, 1, 1.5])
    if strokes[0][1] != DASH and random.random() < 0.3:
        strokes = [strokes[number] for number in random.permutation(len(strokes))]
    return [(_wobbled(path[:: random.choice([1, 1, -1])], care, random) * turn, role) for path, role in strokes]


def _corners(random: Generator) -> tuple[Array, int]:
    kind = random.integers(6)
    height = math.exp(random.uniform(-2.7, 0) if kind == 0 else random.uniform(-1, 0.2))
    if kind < 3:
        lean = (0, 0, random.uniform(0.3, 0.9) * height)[kind]
        corners = np.array([0, 1, 1 + lean + 1j * height, lean + 1j * height]) - (1 + 1j * height) / 2
        return corners, POLYGON if lean else RECTANGLE
    count = random.choice([3, 3, 3, 4, 4, 5, 6, 6, 7, 8, 10])
    corners = np.exp(1j * math.tau * (np.arange(count) + random.normal(0, 0.06, count)) / count) / 2
    if count == 10 or (count > 5 and random.random() < 0.2):
        corners[:: 2 if count % 2 == 0 else count] *= 0.45
    elif count == 5 and random.random() < 0.2:
        corners = corners[[0, 2, 4, 1, 3]]
    if count == 6 and random.random() < 0.3:
        corners = np.array([0, 0.4, 0.4 + 0.6j, 1 + 0.6j, 1 + 1j, 1j]) - (0.5 + 0.5j)
    return corners.real + 1j * corners.imag * random.choice([1, height]), {3: TRIANGLE, 4: DIAMOND}.get(count, POLYGON)


def _polygon(random: Generator) -> Figure:
    corners, role = _corners(random)
    corners = np.roll(corners, random.integers(len(corners)))
    start = corners[0] + (corners[-1] - corners[0]) * random.uniform(0.2, 0.8)
    corners = np.append(start, corners) if random.random() < 0.2 else corners
    corners = np.append(np.tile(corners, 2 if random.random() < 0.07 else 1), corners[0])
    if random.random() < 0.2:  # the pen runs on along the first side, or starts back along it
        beyond = corners[0] + (corners[1] - corners[0]) * random.uniform(0.1, 1)
        corners = np.append(corners, beyond) if random.random() < 0.5 else np.append(beyond, corners)
    lifts = np.flatnonzero(random.random(len(corners) - 2) < random.choice([0, 0, 0.4, 1])) + 1
    bounds = [0, *lifts, len(corners) - 1]
    runs = [corners[first : last + 1] for first, last in zip(bounds, bounds[1:], strict=False)]
    runs += [corners[:2]] * (random.random() < 0.08)
    rounding = random.choice([1, 1, 1, 3, 5]) if len(corners) < 7 else 1
    return [(_rounded(evenly(run, _POINTS), rounding), role) for run in runs]


def _rounded(path: Array, width: int) -> Array:
    return np.convolve(np.pad(path, width // 2, "edge"), np.ones(width) / width, "valid")


def _oval(random: Generator, turns: float) -> tuple[Array, int]:
    angles = random.uniform(0, math.tau) + np.linspace(0, turns * math.tau, _POINTS)
    height = random.choice([random.uniform(0.85, 1), random.uniform(0.1, 0.7)])
    return evenly(np.cos(angles) + 1j * np.sin(angles) * height, _POINTS) / 2, CIRCLE if height > 0.8 else ELLIPSE


def _ellipse(random: Generator) -> Figure:
    path, role = _oval(random, random.choice([1, random.uniform(0.93, 1.2), random.uniform(1, 3)], p=[0.5, 0.38, 0.12]))
    cuts = np.unique(random.integers(1, 6, random.choice([0, 1, 3], p=[0.75, 0.2, 0.05]))) * _POINTS // 6
    again = [path[: random.integers(20, _POINTS)]] * (random.random() < 0.08)
    return [(arc, role) for arc in (*np.split(path, cuts), *again)]


def _shaft(random: Generator) -> Array:
    along = np.linspace(-0.5, 0.5, _POINTS)
    kind = random.random()
    if kind < 0.12:
        return evenly(np.array([-0.5 + 1j * random.uniform(-0.8, 0.8), -0.5, 0.5]), _POINTS)
    return along + 1j * (along**2 * random.uniform(-1.2, 1.2) if kind < 0.3 else 0)


def _line(random: Generator) -> Figure:
    shaft = _shaft(random)
    if random.random() < 0.1:
        return [(np.concatenate([shaft, shaft[::-1] + 0.01j]), CONNECTOR)]
    return [(shaft, CONNECTOR)]


def _arrow(random: Generator) -> Figure:
    shaft = _shaft(random)
    length, spread, habit = random.uniform(0.28, 0.8) ** 2, random.uniform(0.35, 0.9), random.integers(9)
    strokes = [(shaft, CONNECTOR)]
    for tip, behind in [(shaft[-1], shaft[-8]), (shaft[0], shaft[7])][: 1 + (habit < 7 and random.random() < 0.15)]:
        tip += (tip - behind) * random.choice([0, random.uniform(-1, 2)]) * (habit < 7)
        left, right = tip + (behind - tip) / abs(behind - tip) * length * np.exp([1j * spread, -1j * spread])
        if habit >= 7:
            barbs = [left, tip, right] if habit == 7 else [left, right, tip]
            return [(evenly(np.append(shaft, barbs), _POINTS), CONNECTOR)]
        vee, barbs_apart = [[left, tip, right]], [[tip, left], [tip, right]]
        runs = (vee, vee, vee, barbs_apart, barbs_apart, [[left, tip, right, left]], [[tip, left, tip, right]])[habit]
        strokes += [(evenly(np.array(run), _POINTS), HEAD) for run in runs]
    return strokes


def dashed_figure(random: Generator) -> tuple[Figure, int]:
    """The dashes, and the class of what they draw."""
    kind = random.integers(3)
    corners, role = _corners(random)
    path, role = ((_shaft(random), CONNECTOR), _oval(random, 1), (np.append(corners, corners[0]), role))[kind]
    count = random.integers(2, 12) if kind == 0 else random.integers(10, 30)
    rounding = random.choice([1, 1, 61, 121]) if role == RECTANGLE else 1
    path = _wobbled(evenly(_rounded(evenly(path, 1000), rounding), 1000), random.choice([0, 1, 2]), random)[:1000]
    return _dashes(path, int(count), random), role


def _dashed(random: Generator) -> Figure:
    if random.random() < 0.7:
        return dashed_figure(random)[0]
    (shaft, _), *heads = _arrow(random)
    return (
        [*_dashes(evenly(shaft, 1000), int(random.integers(4, 12)), random), *heads] if heads else [(shaft, CONNECTOR)]
    )


def _dashes(path: Array, count: int, random: Generator) -> Figure:
    inked = np.clip(random.uniform(0.1, 0.75) + random.normal(0, random.choice([0, 0.1]), count), 0.1, 0.9)
    return [
        (dash[: int(len(dash) * share)], DASH) for dash, share in zip(np.array_split(path, count), inked, strict=True)
    ]


def dashed_frame(random: Generator) -> Figure:
    """Around the square from -0.5 to 0.5."""
    corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) * 0.6
    path = random.choice([evenly(corners, 1000), 0.8 * np.exp(1j * np.linspace(0, math.tau, 1000))])
    return [(_wobbled(dash, 2, random), DASH) for dash, _ in _dashes(path, int(random.integers(9, 32)), random)]


def dashed_link(start: complex, end: complex, random: Generator) -> Figure:
    dashes = _dashes(np.linspace(start, end, 200), int(random.integers(2, 6)), random)
    return [(_wobbled(dash, 3, random) + _noise(random, 0.01, 1), DASH) for dash, _ in dashes]


def _scribble(random: Generator) -> Figure:
    count, kind = int(random.integers(7, 30)), random.integers(3)
    if kind == 0:
        points = np.linspace(-0.5, 0.5, count) + 1j * random.uniform(0.1, 0.8) * (np.arange(count) % 2)
        points += _noise(random, 0.03, count)
    elif kind == 1:
        points = np.linspace(-0.5, 0.5, 300) + random.uniform(0.08, 0.3) * np.exp(1j * np.linspace(0, count + 12, 300))
    else:
        points = _rounded(evenly(_noise(random, 0.3, count), 300), 9)
    return [(evenly(points, 2 * _POINTS), WRITING)]


def _wobbled(path: Array, care: float, random: Generator) -> Array:
    waves = np.cos(np.linspace(0, math.pi, len(path))[:, None] * np.arange(6))
    size = min(np.ptp(path.real) + np.ptp(path.imag), 1)
    path = path + size * care * waves @ _noise(random, 0.007, 6)
    if random.random() < 0.2 * care:  # a hook, as the pen lifts
        path = np.append(
            path, path[-1] + (path[-len(path) // 8] - path[-1]) * (random.random() + _noise(random, 0.3, 1))
        )
    return path


def _noise(random: Generator, spread: float, count: int) -> Array:
    return random.normal(0, spread, (count, 2)) @ (1, 1j)
