"""One region through the parser, and its best cover as symbols."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.roles import ROLES
from inkrec.domains.shapes.outlines import outline
from inkrec.features.primitives.corners import as_complex
from inkrec.features.primitives.dashes import chains, nearest_first, strung
from inkrec.features.primitives.fits import evenly
from inkrec.grammar.covers import Cover
from inkrec.grammar.items import Item
from inkrec.grammar.lattice import Lattice
from inkrec.grammar.parser import Search, parse
from inkrec.grammar.primitive_lattice import primitive_lattice
from inkrec.grammar.rules import Grammar
from inkrec.ink import Stroke, enclosing
from inkrec.result import Candidate, Node, Symbol

INK = "ink"
SEARCH = Search(
    covers=4,
    margin=2.0,
    beam=12,
    rivals=2,
    worst_constraint=9.0,
    leftover=12.0,
    work=200,
    distinct=True,
    local_margin=3.0,
)

_PINNED_SEARCH = replace(SEARCH, covers=60, margin=16.0, worst_constraint=16.0, local_margin=None, work=1000)
_DOUBT, _DOUBT_PER_COST = 0.01, 0.03  # the chance of an error that no rival cover shows
_FIGURES = ("connector", "round", "angular")
_ANY_ROLE = dict.fromkeys((*ROLES, "solid"), 0.0) | {"writing": 20.0}
_DASHED = dict.fromkeys(("dashed", *_FIGURES), 0.0) | {"writing": 8.0}


class Unit(NamedTuple):
    """A stroke, or a chain of dashes. A chain that closes lists its first dash again."""

    ids: tuple[int, ...]
    strokes: tuple[Stroke, ...]
    costs: tuple[float, ...] = ()  # per role; none if any will do

    def path(self) -> Stroke:
        return strung(self.strokes) if len(self.strokes) > 1 else self.strokes[0]

    def roles(self) -> Mapping[str, float]:
        if len(self.strokes) > 1:
            return _DASHED
        if not self.costs:
            return _ANY_ROLE
        roles = dict(zip(ROLES, self.costs, strict=True))
        # A dash that is in no chain is a short line, or fills a gap between chains.
        as_dash = roles["dash"] + 1
        return roles | {role: min(roles[role], as_dash) for role in _FIGURES} | {"solid": 0.0, "dashed": as_dash + 1}


class Reading(NamedTuple):
    symbols: tuple[Symbol, ...]
    trees: tuple[Node, ...] = ()


def read_region(grammar: Grammar, units: Sequence[Unit]) -> Reading:
    parsed = _Parsed(grammar, units, SEARCH)
    odds = [math.exp(parsed.covers[0].cost - cover.cost) for cover in parsed.covers]
    chances: dict[tuple[int, ...], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for cover, own in zip(parsed.covers, odds, strict=True):
        for item in cover.items:
            chances[parsed.ids(item)][item.text] += own / sum(odds)
    items = parsed.complete(parsed.covers[0])
    symbols = []
    for item in items:
        labels, sureness = chances[parsed.ids(item)], math.exp(-_DOUBT - _DOUBT_PER_COST * item.cost)
        rivals = sorted((label for label in labels if label != item.text), key=lambda label: -labels[label])
        alternatives = tuple(Candidate(label, round(labels[label] * sureness, 4)) for label in rivals)
        confidence = round(min(1.0, labels[item.text]) * sureness, 4)
        symbols.append(replace(parsed.symbol(item, confidence), alternatives=alternatives))
    read = {stroke for symbol in symbols for stroke in symbol.strokes}
    symbols += [as_ink(dict(zip(unit.ids, unit.strokes, strict=True))) for unit in units if unit.ids[0] not in read]
    return Reading(tuple(symbols), tuple(parsed.tree(item) for item in items if item.text != INK))


def read_pinned(grammar: Grammar, strokes: Mapping[int, Stroke], label: str | None) -> Reading:
    """The strokes as one symbol: the best item with that label, if a rule gives one, or else the ink as drawn."""
    ids, drawn = list(strokes), list(strokes.values())
    ways = [[Unit((stroke,), (strokes[stroke],)) for stroke in ids]] if len(ids) <= 24 else []
    if 1 < len(ids) <= 200:
        (chain,) = chains(nearest_first(np.array([evenly(as_complex(stroke.xy), 2) for stroke in drawn])), loops=False)
        ways.append([Unit(tuple(ids[dash] for dash in chain), tuple(drawn[dash] for dash in chain))])
    for units in ways if label != INK else ():
        parsed = _Parsed(grammar, units, _PINNED_SEARCH)
        for cover in parsed.covers:
            item = cover.items[0] if len(cover.items) == 1 and not cover.leftover else None
            if item and item.text != INK and label in (None, item.text):
                return Reading((parsed.symbol(item, 1.0),), (parsed.tree(item),))
    return Reading((replace(as_ink(strokes), label=label or INK),))


def as_ink(strokes: Mapping[int, Stroke]) -> Symbol:
    return Symbol(INK, tuple(sorted(strokes)), enclosing(stroke.box for stroke in strokes.values()), 1.0)


class _Parsed:
    def __init__(self, grammar: Grammar, units: Sequence[Unit], search: Search) -> None:
        self._units = units
        self._lattice: Lattice = primitive_lattice(
            [unit.path() for unit in units], grammar, roles=[unit.roles() for unit in units]
        )
        self.covers = parse(grammar, self._lattice, search)

    def complete(self, cover: Cover) -> list[Item]:
        """Its items, but for those that leave part of a stroke unexplained: tidying them would lose ink."""
        items, lost = list(cover.items), cover.leftover
        while broken := [
            item for item in items if not set(self._lattice.strokes(lost)).isdisjoint(self._lattice.strokes(item.mask))
        ]:
            items = [item for item in items if item not in broken]
            lost |= sum(item.mask for item in broken)
        return items

    def ids(self, item: Item) -> tuple[int, ...]:
        return self._ids(self._lattice.strokes(item.mask))

    def _ids(self, units: Sequence[int]) -> tuple[int, ...]:
        return tuple(sorted({stroke for unit in units for stroke in self._units[unit].ids}))

    def symbol(self, item: Item, confidence: float) -> Symbol:
        units = [self._units[unit] for unit in self._lattice.strokes(item.mask)]
        box = enclosing(stroke.box for unit in units for stroke in unit.strokes)
        if item.text == INK:
            return Symbol(INK, self.ids(item), box, confidence)
        named = list(_named_parts(item, item.mask))
        parts = tuple(self.symbol(part, confidence) for part in named)
        rest = [leaf for leaf in item.leaves() if not any(leaf.grouping.mask & part.mask for part in named)]
        lines = (*(line for part in parts for line in part.outline), *outline(item.text, rest))
        return Symbol(item.text, self.ids(item), box, confidence, parts=parts, outline=lines)

    def tree(self, item: Item) -> Node:
        def with_ids(node: Node) -> Node:
            return Node(node.name, self._ids(node.strokes), tuple(map(with_ids, node.children)))

        return with_ids(item.tree(self._lattice, range(len(self._units))))


def _named_parts(item: Item, mask: int) -> Iterator[Item]:
    """The outermost smaller items whose rules print a label of their own."""
    for part in item.consumed() if item.rule else ():
        if part.mask != mask and part.rule and any(isinstance(piece, str) for piece in part.rule.template):
            yield part
        else:
            yield from _named_parts(part, mask)
