"""The lattice of a drawing: its rival primitives, each walked either way, and which ends join."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from inkrec.features.primitives.corners import diagonal
from inkrec.features.primitives.fits import Primitive
from inkrec.features.primitives.merges import merged
from inkrec.features.primitives.splits import split
from inkrec.grammar.lattice import Grouping, Lattice, Piece
from inkrec.grammar.rules import Grammar
from inkrec.ink import Stroke

LABELS = ("line", "arc", "curve", "ellipse", "stroke")
RELATIONS = frozenset({"joins"})

_JOINT = 0.17  # the usual gap at a joint, as a share of the primitives' length
_WORST_JOINT = 6.0


def primitive_lattice(
    strokes: Sequence[Stroke], grammar: Grammar, roles: Sequence[Mapping[str, float]] = ()
) -> Lattice:
    """Only the labels that the grammar uses are offered. `roles` gives `drawn_as` its costs, per stroke."""
    pieces: list[Piece] = []
    primitives: list[Primitive] = []
    largest = max(diagonal(stroke.box) for stroke in strokes)
    for position, stroke in enumerate(strokes):
        spans, own = split(stroke, largest)
        shift = len(pieces)
        of_stroke = own[0].mask << shift
        own_roles = ((of_stroke, roles[position] if roles else {}),)
        primitives += [replace(p, mask=p.mask << shift, strokes_mask=of_stroke, roles=own_roles) for p in own]
        pieces += [Piece(position, span) for span in spans]
    groupings = [grouping for found in primitives + merged(primitives) for grouping in _groupings(found, grammar)]
    return Lattice(pieces, groupings, math.inf, {"joins": _joints(groupings)})


def _groupings(primitive: Primitive, grammar: Grammar) -> list[Grouping]:
    ranked = sorted(primitive.costs.items(), key=lambda entry: entry[1])
    labels = {label: cost for label, cost in ranked if grammar.terminals_for(label)}
    if not labels:
        return []
    xs, ys = primitive.path.real.tolist(), primitive.path.imag.tolist()
    box = min(xs), min(ys), max(xs), max(ys)
    forward = Grouping(primitive.mask, labels, box, (xs[0], ys[0]), (xs[-1], ys[-1]), primitive)
    return [forward] if primitive.ellipse or not primitive.length else [forward, walked_back(forward)]


def walked_back(grouping: Grouping) -> Grouping:
    return Grouping(
        grouping.mask, grouping.labels, grouping.box, grouping.tail, grouping.head, grouping.shape.reversed()
    )


def _joints(groupings: Sequence[Grouping]) -> list[tuple[int, int, float]]:
    """Where one's tail meets another's head."""
    numbers = [
        number for number, grouping in enumerate(groupings) if grouping.shape.length and not grouping.shape.ellipse
    ]
    if not numbers:
        return []
    shapes = [groupings[number].shape for number in numbers]
    heads, tails = np.array([(shape.head, shape.tail) for shape in shapes]).T
    roots = np.sqrt([shape.length for shape in shapes])
    joints = []
    for start in range(0, len(shapes), 256):  # in blocks, to bound the memory
        rows = slice(start, start + 256)
        costs = 0.5 * (np.abs(tails[rows, None] - heads) / (_JOINT * roots[rows, None] * roots)) ** 2
        ones, others = np.nonzero(costs < _WORST_JOINT)
        for one, other, cost in zip(
            (ones + start).tolist(), others.tolist(), costs[ones, others].tolist(), strict=True
        ):
            if not shapes[one].mask & shapes[other].mask:
                joints.append((numbers[one], numbers[other], cost))
    return joints
