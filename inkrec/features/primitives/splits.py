"""All the primitives that one stroke may hold: every run of its pieces is tried, so rival splits stay open."""

import math
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from inkrec.features.primitives.corners import Trace, diagonal, trace
from inkrec.features.primitives.fits import POINTS, WORST, Primitive, fit_ellipse, fit_open, sample, turnings
from inkrec.ink import Array, Stroke

_HOOK = 0.13  # an end piece of this share of the stroke's size costs 1 to ignore
_WORST_HOOK = 4.5
_ENDS = 1.0  # the cost of a corner that the end of a thin ellipse, or its seam, may have for nothing
_COARSENESS = (1.0, 1.4, 2.0, 2.8)
_STUB, _STUB_COST = 0.11, 5.0  # a run shorter than this share of the size is seldom meant
_PRIMITIVE, _MARGIN = 0.8, 2.4  # in pruning: the cost of one more primitive, and how much worse a rival may be


class Split(NamedTuple):
    spans: list[tuple[int, int]]  # the first and last point of each piece
    primitives: list[Primitive]  # masks count from the stroke's first piece; the first is the whole stroke


_known: WeakKeyDictionary[Stroke, dict[float, Split]] = WeakKeyDictionary()


def split(stroke: Stroke, beside: float = 0.0) -> Split:
    """`beside` is the size of the largest stroke nearby. A hand's tremor makes no corners in a much smaller one."""
    size, known = diagonal(stroke.box), _known.setdefault(stroke, {})
    coarseness = max(step for step in _COARSENESS if step == 1 or step * step * size <= beside)
    if coarseness not in known:
        traced = trace(stroke, coarseness)
        whole = _whole(traced)
        found = [whole, *_open_runs(traced), *_ellipses(traced)] if traced.size else [whole]
        known[coarseness] = Split(
            list(zip(traced.sources[:-1].tolist(), traced.sources[1:].tolist(), strict=True)), found
        )
    return known[coarseness]


def _whole(traced: Trace) -> Primitive:
    path = sample(traced.points, traced.cuts[:1], traced.cuts[-1:], 2 * POINTS - 1)[0]
    length, sweep = float(np.abs(np.diff(path)).sum()), float(turnings(path[1:-1:2]).sum())
    mask = _run(0, len(traced.cuts) - 1)
    return Primitive(mask, {"stroke": 0.0}, path, complex(path[0]), complex(path[-1]), length, sweep)


def _open_runs(traced: Trace) -> list[Primitive]:
    """Cutting where there is no corner costs, and so does running through one."""
    cuts, pieces = traced.cuts, len(traced.cuts) - 1
    cutting = np.minimum(np.logaddexp(0, -traced.odds), 2.0) / 2
    passing = np.minimum(np.logaddexp(0, traced.odds), 4.0)
    cutting[[0, -1]] = passing[[0, -1]] = 0
    bends, kinks = passing.cumsum(), np.where(traced.reverses, 1.0, passing / 2).cumsum()
    first, last = np.triu_indices(pieces + 1, 1)
    likely = kinks[last - 1] - kinks[first] < WORST
    first, last = first[likely], last[likely]
    shares = (cuts[last] - cuts[first]) * _step(traced)
    ends = cutting[first] + cutting[last] + _STUB_COST * np.maximum(0, 1 - shares / _STUB) * (last - first < pieces)
    masks = [_run(*run) for run in zip(first.tolist(), last.tolist(), strict=True)]
    bent, kinked = ends + bends[last - 1] - bends[first], ends + kinks[last - 1] - kinks[first]
    found = fit_open(_paths(traced, cuts[first], cuts[last]), masks, traced.size, bent, kinked)
    for hook, beside, cost in _hooks(traced):
        found = _cheapest(found + [_hooked(run, hook, cost) for run in found if run.mask & (hook | beside) == beside])
    lines, curves = _in_good_splits(found, pieces, ("line",)), _in_good_splits(found, pieces, ("line", "arc", "curve"))
    for run in found:
        run.costs = {
            label: cost for label, cost in run.costs.items() if (run, label) in lines or (run, label) in curves
        }
    return [run for run in found if run.costs]


def _paths(traced: Trace, first: Array, last: Array) -> Array:
    """Each keeps the points where the pen doubles back, or a line that is drawn to and fro would come out short."""
    paths = sample(traced.points, first, last)
    for turn in traced.cuts[traced.reverses]:
        rows = np.flatnonzero((first < turn) & (turn < last))
        columns = ((turn - first[rows]) / (last - first)[rows] * (POINTS - 1)).round().astype(int)
        paths[rows, columns.clip(1, POINTS - 2)] = traced.points[turn]
    return paths


def _in_good_splits(runs: list[Primitive], pieces: int, labels: tuple[str, ...]) -> set[tuple[Primitive, str]]:
    """The readings on some way through the stroke that is nearly the cheapest: forward-backward pruning."""
    steps = [
        ((run.mask & -run.mask).bit_length() - 1, run.mask.bit_length(), cost + _PRIMITIVE, (run, label))
        for run in runs
        for label, cost in run.costs.items()
        if label in labels
    ]
    steps.sort(key=lambda step: step[0])
    before, after = [0.0] + [math.inf] * pieces, [math.inf] * pieces + [0.0]
    for first, last, cost, _ in steps:
        before[last] = min(before[last], before[first] + cost)
    for first, last, cost, _ in reversed(steps):
        after[first] = min(after[first], after[last] + cost)
    return {reading for first, last, cost, reading in steps if before[first] + cost + after[last] < after[0] + _MARGIN}


def _hooks(traced: Trace) -> list[tuple[int, int, float]]:
    """The flicks at a stroke's ends: the pieces of each, the piece next to them, and the cost of ignoring them."""
    cuts, pieces = traced.cuts, len(traced.cuts) - 1
    hooks = []
    for count in range(1, min(3, pieces)):
        hooks.append((_run(0, count), 1 << count, cuts[count]))
        hooks.append((_run(pieces - count, pieces), 1 << (pieces - count - 1), cuts[-1] - cuts[-1 - count]))
    step = _step(traced)
    costed = [(hook, beside, float(samples * step / _HOOK) ** 2) for hook, beside, samples in hooks]
    return [hook for hook in costed if hook[2] < _WORST_HOOK]


def _step(traced: Trace) -> float:
    """From one point to the next, as a share of the size."""
    return float(np.abs(np.diff(traced.points)).mean()) / traced.size


def _hooked(run: Primitive, hook: int, cost: float) -> Primitive:
    costs = {label: own + cost for label, own in run.costs.items() if own + cost < WORST}
    return replace(run, mask=run.mask | hook, costs=costs)


def _cheapest(runs: list[Primitive]) -> list[Primitive]:
    """Of the runs over the same pieces, each label stays with the one that fits it best."""
    best: dict[tuple[int, str], Primitive] = {}
    for run in runs:
        for label, cost in run.costs.items():
            if (run.mask, label) not in best or cost < best[run.mask, label].costs[label]:
                best[run.mask, label] = run
    for run in runs:
        run.costs = {label: cost for label, cost in run.costs.items() if best[run.mask, label] is run}
    return [run for run in runs if run.costs]


def _ellipses(traced: Trace) -> list[Primitive]:
    """The whole stroke, or what is left of it without its first or last piece."""
    points, cuts, pieces = traced.points, traced.cuts, len(traced.cuts) - 1
    hooks = {hook: cost for hook, _, cost in _hooks(traced)}
    found = []
    for first, last in dict.fromkeys([(0, pieces), (1, pieces), (0, pieces - 1), (1, pieces - 1)]):
        run = points[cuts[first] : cuts[last] + 1]
        if len(run) < 30 or np.abs(run[: len(run) // 3] - run[-1]).min() > 0.4 * abs(
            complex(np.ptp(run.real), np.ptp(run.imag))
        ):
            continue
        corners = np.logaddexp(0, traced.odds[first + 1 : last] - 1).clip(max=2).sum()
        ellipse = fit_ellipse(run[1:-1:2], _run(first, last), 0.7 * max(0.0, corners - 2 * _ENDS))
        if ellipse is None:
            continue
        found.append(ellipse)
        dropped = [hook for hook in (1, 1 << (pieces - 1)) if not hook & ellipse.mask]
        if dropped and all(hook in hooks for hook in dropped):
            found.append(_hooked(ellipse, sum(dropped), sum(hooks[hook] for hook in dropped) / 2))
    return _cheapest(found)


def _run(first: int, last: int) -> int:
    return (1 << last) - (1 << first)
