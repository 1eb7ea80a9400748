"""Turning marks into strokes as a hand and a device would: distorted, sampled, and now and then out of order."""

from collections.abc import Sequence

import numpy as np

from inkrec.domains.math.formula import RELATIONS
from inkrec.features.resample import resample_joined
from inkrec.features.strokes import PATH_POINTS
from inkrec.ink import Array
from inkrec.training.batches import Example
from inkrec.training.math.marks import Formula
from inkrec.training.math.vocabulary import LABELS

_LABEL_NUMBERS = {label: number for number, label in enumerate(LABELS)}
_RETRACED = 0.002  # the share of symbols drawn twice


def ink(formulas: Sequence[Formula], random: np.random.Generator) -> list[Example]:
    """All formulas are distorted in one pass over their points."""
    drawn = [
        (number, place, mark)
        for number, formula in enumerate(formulas)
        for place, mark in enumerate(formula)
        for _ in range(1 + (random.random() < _RETRACED))
    ]
    formula_of, place_of = np.array([entry[:2] for entry in drawn]).T
    marks = [mark for _, _, mark in drawn]
    sizes = np.array([size for mark in marks for size in mark.glyph.sizes])
    mark_of = np.repeat(np.arange(len(marks)), [len(mark.glyph.sizes) for mark in marks])
    stroke_of = np.repeat(np.arange(len(sizes)), sizes)

    points = np.concatenate([mark.glyph.points for mark in marks])
    points = _written(points, np.array([mark.box for mark in marks]), formula_of, mark_of, stroke_of, random)
    points, sizes = _sampled(points, sizes, formula_of[mark_of], stroke_of, random)
    paths = resample_joined(points, sizes, PATH_POINTS)
    backward = random.random(len(paths)) < 0.025
    paths[backward] = paths[backward, ::-1]

    delays = np.array([delay for mark in marks for delay in mark.delays or [0] * len(mark.glyph.sizes)])
    ends = np.searchsorted(formula_of[mark_of], np.arange(len(formulas) + 1))
    return [
        _example(formula, paths[start:end], place_of[mark_of[start:end]], delays[start:end], random)
        for formula, start, end in zip(formulas, ends[:-1], ends[1:], strict=True)
    ]


def _written(
    unit_points: Array, boxes: Array, formula_of: Array, mark_of: Array, stroke_of: Array, random: np.random.Generator
) -> Array:
    """Points as complex numbers: slant, turn and warp each symbol, then stretch, bend and tilt each formula."""
    formulas, marks = formula_of[-1] + 1, len(boxes)
    width, height = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    size = np.maximum(width, height)
    freedom = np.minimum(1, 1.4 / (size + 1e-6)) * random.uniform(0.3, 1.3, formulas)[formula_of]  # long bars stay put

    def noise(spread: float) -> Array:
        return random.normal(0, spread, marks) * freedom

    slant = random.normal(0, 0.12, formulas)[formula_of] * np.minimum(1, 1.4 / (height + 1e-6)) + noise(0.08)
    turn = np.exp(noise(0.05) + 1j * noise(0.07))
    across, down = width * np.exp(noise(0.1)) * turn, height * (1j + slant) * turn
    centre = (
        (boxes[:, 0] + boxes[:, 2]) / 2
        + 1j * (boxes[:, 1] + boxes[:, 3]) / 2
        + size * (noise(0.025) + 1j * noise(0.025))
    )
    of_point = mark_of[stroke_of]
    u, v = unit_points.T
    bends = [noise(0.2)[of_point] for _ in range(6)]
    u, v = (
        u + bends[0] * (u * u - 0.25) + bends[1] * (v * v - 0.12) + bends[2] * u * v,
        v + bends[3] * (v * v - 0.25) + bends[4] * (u * u - 0.12) + bends[5] * u * v,
    )
    drift = random.normal(0, 0.025, (len(mark_of), 2)) @ (1, 1j) * (size * freedom)[mark_of]
    points = (centre[mark_of] + drift)[stroke_of] + u * across[of_point] + v * down[of_point]

    of_point = formula_of[of_point]
    stretch, bend, phase = (random.normal(0, spread, formulas)[of_point] for spread in (0.12, 0.15, 9))
    tilt = np.where(
        random.random(formulas) < 0.22, random.uniform(-0.24, 0.24, formulas), random.normal(0, 0.03, formulas)
    )
    points = points.real * np.exp(stretch) + 1j * (points.imag + bend * np.sin(points.real / 3 + phase))
    return points * np.exp(1j * tilt)[of_point]


def _sampled(
    points: Array, sizes: Array, formula_of: Array, stroke_of: Array, random: np.random.Generator
) -> tuple[Array, Array]:
    """Hooks at a stroke's ends, jitter, a coarse grid and a low sampling rate, each on some formulas' devices."""
    formulas = formula_of[-1] + 1

    def on_some(share: float, low: float, high: float) -> Array:
        return (random.uniform(low, high, formulas) * (random.random(formulas) < share))[formula_of]

    last = sizes.cumsum() - 1
    first = last - sizes + 1
    hooks = on_some(0.2, 0.02, 0.09) * np.minimum(
        1, 3 * np.maximum.reduceat(np.abs(points - points[first][stroke_of]), first)
    )
    for ends in (first, last):
        points[ends] += hooks * (random.normal(size=(len(sizes), 2)) @ (1, 1j)) * (random.random(len(sizes)) < 0.5)
    xy = np.stack([points.real, points.imag], axis=1)
    moving = (sizes > 3)[stroke_of]  # a tap stays one point
    xy += random.standard_normal(xy.shape, np.float32) * (on_some(0.15, 0.002, 0.012)[stroke_of] * moving)[:, None]
    grid = (on_some(0.12, 0.015, 0.06) + 1e-6)[stroke_of, None]
    xy = np.round(xy / grid) * grid

    stride = np.minimum(1 + on_some(0.2, 1, 4).astype(int), np.maximum(1, sizes // 3))
    keep = (np.arange(len(xy)) - first[stroke_of]) % stride[stroke_of] == 0
    keep[last] |= (random.random(len(sizes)) < 0.7) | (sizes < 8)
    return xy[keep], np.bincount(stroke_of[keep])


def _example(formula: Formula, paths: Array, symbol_of: Array, delays: Array, random: np.random.Generator) -> Example:
    count = len(paths)
    if random.random() < 0.07:
        times = random.permutation(len(formula))[symbol_of].astype(float)
    else:
        times = symbol_of + delays + np.where(random.random(count) < 0.012, random.uniform(-1, 12, count), 0)
    order = np.argsort(times + random.random(count) * 0.1 * (random.random(count) < 0.06), kind="stable")
    paths, symbol_of = paths[order], symbol_of[order]
    if random.random() < 0.015:  # some devices report a tap before a stroke
        repeats = 1 + (random.random(count) < random.random())
        paths, symbol_of = paths.repeat(repeats, axis=0), symbol_of.repeat(repeats)
        taps = (repeats.cumsum() - 2)[repeats == 2]
        paths[taps] = paths[taps, :1]
    places = {mark: place for place, mark in enumerate(formula)}
    links = [(places[mark.parent], RELATIONS.index(mark.relation), places[mark]) for mark in formula if mark.parent]
    labels = np.array([_LABEL_NUMBERS[mark.label] for mark in formula])
    return Example(paths, symbol_of, labels, np.array(links, dtype=int).reshape(-1, 3))
