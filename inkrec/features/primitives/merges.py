"""Primitives of several runs of ink: continued after a gap, or traced over."""

from dataclasses import replace

import numpy as np

from inkrec.features.primitives.fits import POINTS, WORST, Primitive, axes, distances, evenly, fit_ellipse, fit_open
from inkrec.ink import Array

_GOOD = 3.0  # only primitives that cost less are merged
_MERGING, _RETRACING = 0.8, 0.3
_WORST_MERGE = 5.0
_ROUNDS = 3
_MOST = 24  # merges kept in a round


def merged(primitives: list[Primitive]) -> list[Primitive]:
    found = _merged_curves(primitives)
    lines = fresh = [primitive for primitive in primitives if primitive.costs.get("line", WORST) < _GOOD]
    known = {line.mask for line in lines}
    for _ in range(_ROUNDS):
        if not fresh or len(lines) < 2:
            break
        fresh = _merged_lines(fresh, lines, known)
        found += fresh
    return found + _overtraced(primitives + found)


def _merged_lines(ones: list[Primitive], others: list[Primitive], known: set[int]) -> list[Primitive]:
    """Pairs on one line, that overlap or leave a small gap."""
    (head, tail), (other_head, other_tail) = _ends(ones)[:, :, None], _ends(others)[:, None]
    length, other_length = np.abs(tail - head), np.abs(other_tail - other_head)
    first_longer = length >= other_length
    origin, chord = (
        np.where(first_longer, head, other_head),
        np.where(first_longer, tail - head, other_tail - other_head),
    )
    chord = np.where(chord == 0, np.inf, chord)
    start = (np.where(first_longer, other_head, head) - origin) / chord
    end = (np.where(first_longer, other_tail, tail) - origin) / chord
    gap = np.maximum(np.minimum(start.real, end.real) - 1, -np.maximum(start.real, end.real))
    extent = np.maximum(np.maximum(start.real, end.real), 1) - np.minimum(np.minimum(start.real, end.real), 0)
    aside = np.maximum(np.abs(start.imag), np.abs(end.imag)) / extent
    skew = np.abs((end - start).imag) / np.maximum(np.abs(end - start), 0.2)
    # Lines side by side are told apart more finely than lines end to end.
    costs = (
        (aside / np.where(gap < -0.5, 0.045, 0.1)) ** 2 + (skew / 0.3) ** 2 + (np.maximum(gap, 0) / extent / 0.1) ** 2
    )
    # The pen may go over any line again, but it carries one on only from where a stroke ends.
    costs[(gap > -0.5) & ~np.outer([_is_outer(one) for one in ones], [_is_outer(other) for other in others])] = np.inf
    costs += np.where(gap < -0.8, _RETRACING, _MERGING)
    pairs = [
        (costs[row, column] + ones[row].costs["line"] + others[column].costs["line"], row, column)
        for row, column in np.argwhere(costs < _WORST_MERGE).tolist()
        if not ones[row].mask & others[column].mask
    ]
    found: list[Primitive] = []
    for cost, row, column in sorted(pairs):
        one, other = ones[row], others[column]
        if cost < _WORST_MERGE and one.mask | other.mask not in known and len(found) < _MOST:
            known.add(one.mask | other.mask)
            found.append(_joined_line(one, other, float(cost)))
    return found


def _is_outer(line: Primitive) -> bool:
    return any(line.mask & (mask & -mask | 1 << (mask.bit_length() - 1)) for mask, _ in line.roles)


def _joined_line(one: Primitive, other: Primitive, cost: float) -> Primitive:
    points = np.concatenate([one.path, other.path])
    centre, direction = axes(points)
    along = ((points - centre) * direction.conj()).real
    path = centre + direction * np.linspace(along.min(), along.max(), POINTS)
    line = Primitive(one.mask, {"line": cost}, path, complex(path[0]), complex(path[-1]), float(np.ptp(along)))
    return _with_ink_of(line, one, other)


def _merged_curves(primitives: list[Primitive]) -> list[Primitive]:
    """Arcs of different strokes that carry on from each other, as a longer arc or an ellipse."""
    arcs = [primitive for primitive in primitives if primitive.costs.get("arc", WORST) < _GOOD]
    arcs = [arc for arc in arcs if arc.mask == arc.strokes_mask]
    arcs = fresh = [arc if arc.sweep > 0 else arc.reversed() for arc in arcs]
    found: list[Primitive] = []
    known: set[int] = set()
    for _ in range(_ROUNDS):
        longer = []
        for one, other in [(one, other) for one in fresh for other in arcs if not one.mask & other.mask]:
            gap = abs(one.tail - other.head) / (one.length + other.length)
            if gap > 0.1 or len(found) >= _MOST:
                continue
            kink = abs(np.angle((other.path[2] - other.head) * (one.tail - one.path[-3]).conjugate()))
            points, mask = np.concatenate([one.path, other.path]), one.mask | other.mask
            if mask not in known and (ellipse := fit_ellipse(evenly(points, 48), mask, _MERGING)):
                known.add(mask)
                found.append(_with_ink_of(ellipse, one, other))
            extra = np.array([_MERGING + (gap / 0.05) ** 2 + (max(0, kink - 0.4) / 0.3) ** 2])
            for arc in fit_open(evenly(points)[None], [mask], 0.0, extra, extra + WORST):
                longer.append(_with_ink_of(arc, one, other))
                found.append(longer[-1])
        fresh = [arc for arc in longer if "arc" in arc.costs]
    return found


def _overtraced(primitives: list[Primitive]) -> list[Primitive]:
    """Arcs and ellipses together with the whole strokes that lie along them."""
    strokes = [primitive for primitive in primitives if "stroke" in primitive.costs]
    found = []
    for curve in primitives if len(strokes) > 1 else ():
        if min(curve.costs.get("arc", WORST), curve.costs.get("ellipse", WORST)) >= _GOOD:
            continue
        tolerance = 0.025 * min(curve.length, 8 * curve.ellipse.minor if curve.ellipse else np.inf)
        for stroke in strokes:
            if stroke.mask & curve.strokes_mask or abs(stroke.head - curve.path[POINTS // 2]) > curve.length:
                continue
            offset = distances(stroke.path[::4], curve.path).max() / tolerance
            if offset < 1.6:
                costs = {label: cost + _MERGING + float(offset) ** 2 for label, cost in curve.costs.items()}
                curve = _with_ink_of(replace(curve, costs=costs), curve, stroke)
                found.append(curve)
    return found


def _with_ink_of(primitive: Primitive, one: Primitive, other: Primitive) -> Primitive:
    primitive.mask, primitive.strokes_mask = one.mask | other.mask, one.strokes_mask | other.strokes_mask
    primitive.roles = one.roles + other.roles
    return primitive


def _ends(primitives: list[Primitive]) -> Array:
    return np.array([(primitive.head, primitive.tail) for primitive in primitives]).T
