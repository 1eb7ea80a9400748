"""One region through the parser, and its best cover as symbols."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from inkrec.classifiers.roles import RoleModel
from inkrec.domains.shapes.outlines import outline
from inkrec.domains.shapes.units import Unit
from inkrec.features.primitives.dashes import chains, nearest_first
from inkrec.features.surroundings import paths_of
from inkrec.grammar.covers import Cover
from inkrec.grammar.items import Item
from inkrec.grammar.parser import Search, parse
from inkrec.grammar.primitive_lattice import primitive_lattice
from inkrec.grammar.rules import Grammar
from inkrec.ink import enclosing
from inkrec.result import Candidate, Node, Symbol

INK = "ink"
_SEARCH = Search(
    covers=4,
    margin=2.0,
    beam=8,
    rivals=2,
    worst_constraint=9.0,
    leftover=12.0,
    work=400,
    distinct=True,
    local_margin=2.5,
)
_THOROUGH_SEARCH = replace(
    _SEARCH, beam=12, work=2000, local_margin=8.0, worst_item=22.0
)  # a user's rule may be one long list of parts
_PINNED_SEARCH = replace(
    _THOROUGH_SEARCH, covers=60, margin=16.0, worst_constraint=16.0, local_margin=None, worst_item=math.inf
)
_DOUBT, _DOUBT_PER_COST = 0.01, 0.03  # the chance of an error that no rival cover shows
_MOST_PINNED, _MOST_DASHES = 24, 200  # strokes that are parsed as one symbol


class Reading(NamedTuple):
    symbols: tuple[Symbol, ...]
    trees: tuple[Node, ...] = ()


def read_region(grammar: Grammar, model: RoleModel, units: Sequence[Unit], thorough: bool) -> Reading:
    parsed = _Parsed(grammar, model, units, _THOROUGH_SEARCH if thorough else _SEARCH)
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
    symbols += [as_ink(unit) for unit in units if unit.ids[0] not in read]
    return Reading(tuple(symbols), tuple(parsed.tree(item) for item in items if item.text != INK))


def read_pinned(grammar: Grammar, model: RoleModel, pinned: Unit, label: str | None) -> Reading:
    """The strokes as one symbol: the best item with that label, if a rule gives one, or else the ink as drawn."""
    ids, strokes, _ = pinned
    ways = [[Unit((one,), (stroke,)) for one, stroke in zip(ids, strokes, strict=True)]] * (len(ids) <= _MOST_PINNED)
    if 1 < len(ids) <= _MOST_DASHES:
        (chain,) = chains(nearest_first(paths_of(strokes)), loops=False)
        ways.append([Unit(tuple(ids[dash] for dash in chain), tuple(strokes[dash] for dash in chain))])
    for units in ways if label != INK else ():
        parsed = _Parsed(grammar, model, units, _PINNED_SEARCH)
        for cover in parsed.covers:
            item = cover.items[0] if len(cover.items) == 1 and not cover.leftover else None
            if item and item.text != INK and label in (None, item.text):
                return Reading((parsed.symbol(item, 1.0),), (parsed.tree(item),))
    return Reading((replace(as_ink(pinned), label=label or INK),))


def as_ink(unit: Unit) -> Symbol:
    return Symbol(INK, tuple(sorted(set(unit.ids))), enclosing(stroke.box for stroke in unit.strokes), 1.0)


class _Parsed:
    def __init__(self, grammar: Grammar, model: RoleModel, units: Sequence[Unit], search: Search) -> None:
        self._units = units
        paths, roles = zip(*(unit.judged(model) for unit in units), strict=True)
        self._lattice = primitive_lattice(paths, grammar, roles)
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
        named = list(_named_parts(item, item.mask & ~_retraced(item)))
        parts = tuple(self.symbol(part, confidence) for part in named)
        shown = sum(part.mask for part in named) | _retraced(item)
        rest = [leaf for leaf in item.leaves() if not leaf.grouping.mask & shown]
        lines = (*(line for part in parts for line in part.outline), *outline(item.text, rest))
        return Symbol(item.text, self.ids(item), box, confidence, parts=parts, outline=lines)

    def tree(self, item: Item) -> Node:
        def with_ids(node: Node) -> Node:
            return Node(node.name, self._ids(node.strokes), tuple(map(with_ids, node.children)))

        return with_ids(item.tree(self._lattice, range(len(self._units))))


def _retraced(item: Item) -> int:
    """The pieces that only go over other ink again, and so add nothing to the outline."""
    return sum(
        each.parts[constraint.anchors[0].part].mask
        for each in item.walk()
        for constraint in (each.rule.constraints if each.rule else ())
        if constraint.name == "traces" and not constraint.negated
    )


def _named_parts(item: Item, mask: int) -> Iterator[Item]:
    """The outermost smaller items whose rules print a label of their own."""
    for part in item.consumed() if item.rule else ():
        if mask & ~part.mask and part.rule and any(isinstance(piece, str) for piece in part.rule.template):
            yield part
        else:
            yield from _named_parts(part, mask)
