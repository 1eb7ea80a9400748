"""One drawing of a symbol: its simplest readings as primitives, and where a rule is found in it."""

import math
from dataclasses import replace
from typing import NamedTuple

from inkrec.features.primitives.corners import diagonal
from inkrec.grammar import measures
from inkrec.grammar.lattice import Grouping
from inkrec.grammar.learning.notation import CURVED, WHOLE_STROKE, RuleText, trial_grammar
from inkrec.grammar.learning.places import place_of
from inkrec.grammar.parser import Search, parse
from inkrec.grammar.primitive_lattice import RELATIONS, primitive_lattice, walked_back
from inkrec.grammar.reader import MAX_PARTS, parse_grammar
from inkrec.ink import Ink, InkError, enclosing

MAX_STROKES = 16
WORST_STRAIN = 7.5

_SPECK = 0.07  # of the drawing's size: a smaller stroke is no part of the symbol
_SPARE = 14.0  # the cost of leaving out a stroke as large as the drawing
_COARSER = ((0.3, 0.0), (0.5, 0.0), (0.5, 0.18))
_FAIR = 0.5  # a constraint's usual cost between two drawings of one symbol, per part
_POOR = 2.5  # a primitive's cost
_MATCHING = Search(covers=1, margin=0.5, beam=4, rivals=1, worst_constraint=7.0, leftover=8.0, work=100)
_READING = Search(covers=2, margin=1.5, rivals=1, distinct=True)
# Readings that favour lines, curves, and whole strokes
_READINGS = """version 1
start Part
Part -> "line" @{}
Part -> "arc" @{}
Part -> "curve" @{}
Part -> "ellipse" @0.15
Part -> s:"stroke" if wiggles(s, 900, 100000, 0.1) @{}
Part -> "stroke" @1e-9
"""
_TASTES = ((0.4, 0.2, 0.05, 1e-6), (0.12, 0.15, 0.15, 3e-4))

Parts = list[Grouping]


class Match(NamedTuple):
    parts: Parts
    cost: float
    strain: float  # how much worse it fits than the drawing's own pattern would


class Example:
    def __init__(self, ink: Ink) -> None:
        name = ink.id or "a drawing"
        size = diagonal(enclosing(stroke.box for stroke in ink.strokes)) if ink.strokes else 0
        strokes = [stroke for stroke in ink.strokes if diagonal(stroke.box) > _SPECK * size]
        if not strokes:
            raise InkError(f"{name}: has no lines to learn from")
        if len(strokes) > MAX_STROKES:
            raise InkError(f"{name}: has {len(strokes)} strokes; an example is one symbol of at most {MAX_STROKES}")
        grammars = [parse_grammar(_READINGS.format(*odds), relations=RELATIONS) for odds in _TASTES]
        self._lattice = primitive_lattice(strokes, grammars[0])
        self._strokes = {each.mask: each for each in self._lattice.groupings if "stroke" in each.labels}
        self._labels: dict[Grouping, str] = {}
        self._size = size
        covers = [cover for grammar in grammars for cover in parse(grammar, self._lattice, _READING)]
        readings = [{item.head.grouping: item.text for item in cover.items} for cover in covers]
        readings += [self._coarser(readings[0], *limits) for limits in _COARSER]
        unlike = {tuple(sorted(each.values())): each for each in reversed(readings) if 0 < len(each) <= MAX_PARTS}
        patterns = list(unlike.values()) or [dict.fromkeys(self._strokes.values(), "stroke")]
        self.patterns = list(map(self._toured, patterns))
        self._least = min(map(self._misfit, self.patterns))

    def kinds(self, pattern: Parts) -> list[str]:
        """The terminal for each part of one of its own patterns."""
        labels = [self._labels[part] for part in pattern]
        return [CURVED if label in ("arc", "curve") else f'"{label}"' for label in labels]

    def excess(self, parts: Parts) -> float:
        """How much worse these primitives fit the ink than its best pattern's."""
        return self._misfit(parts) - self._least

    def find(self, rule: RuleText) -> Match | None:
        grammar = parse_grammar(trial_grammar(rule), relations=RELATIONS)
        if len(rule.parts) > max(map(len, self.patterns)) + 1:
            return None
        worst = self._least + _FAIR * len(rule.parts) + WORST_STRAIN
        items = parse(grammar, self._lattice, replace(_MATCHING, worst_item=worst))[0].items
        if not items:
            return None
        item = max(items, key=lambda item: diagonal(item.box)).parts[0]
        parts = [part.head.grouping for part in item.parts]
        straining = max(0.0, item.cost - sum(map(_fit, parts)) - _FAIR * len(parts))
        return Match(parts, item.cost, self.excess(parts) + straining)

    def _misfit(self, parts: Parts) -> float:
        """A poor fit counts twice: a pentagon is no ellipse, though it passes for one.

        A stroke that is taken whole has no misfit but says little, and one that is left out says nothing.
        """
        taken = sum(part.mask for part in parts)
        whole = [self._share(part) ** 2 for part in parts if "stroke" in part.labels]
        spare = [self._share(stroke) for mask, stroke in self._strokes.items() if not mask & taken]
        fits = sum(fit + max(0.0, fit - _POOR) for fit in map(_fit, parts))
        return fits + 2 * WHOLE_STROKE * sum(whole) + _SPARE * sum(spare)

    def _share(self, part: Grouping) -> float:
        return diagonal(part.box) / self._size

    def _coarser(self, reading: dict[Grouping, str], whole: float, spare: float) -> dict[Grouping, str]:
        """Strokes below these shares of the drawing's size are taken whole, or left out."""
        for mask, stroke in self._strokes.items():
            own = [part for part in reading if part.mask & mask]
            if self._share(stroke) < whole and not any(part.mask & ~mask for part in own):
                reading = {part: label for part, label in reading.items() if part not in own}
                reading |= {stroke: "stroke"} if self._share(stroke) > spare else {}
        return reading

    def _toured(self, labels: dict[Grouping, str]) -> Parts:
        """The largest part first, then whichever carries on from the last, or else the largest that is left."""
        ways = [
            (way, label)
            for part, label in labels.items()
            for way in ([part] if label == "ellipse" else sorted([part, walked_back(part)], key=_awkwardness))
        ]
        ways.sort(key=lambda entry: -measures.size(place_of(entry[0])))
        tour: Parts = []
        while ways:
            joined = [(gap, n) for n, (way, _) in enumerate(ways) if tour and (gap := _joint(tour[-1], way)) < 0.3]
            part, label = ways[min(joined)[1] if joined else 0]
            tour.append(replace(part))  # a copy, as another pattern may read it as another label
            self._labels[tour[-1]] = label
            ways = [entry for entry in ways if entry[0].mask != part.mask]
        return tour


def _fit(part: Grouping) -> float:
    return min(part.labels.values())


def _awkwardness(part: Grouping) -> float:
    """Rules read best with parts that run right or down."""
    return part.head[0] - part.tail[0] + 0.9 * (part.head[1] - part.tail[1])


def _joint(one: Grouping, other: Grouping) -> float:
    if one.shape.ellipse or other.shape.ellipse:
        return math.inf
    return math.dist(one.tail, other.head) / math.sqrt(one.shape.length * other.shape.length)
