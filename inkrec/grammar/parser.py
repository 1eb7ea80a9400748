"""Best-first chart parsing of an adjacency grammar: Knuth's generalization of Dijkstra's algorithm, with a beam.

Costs are never negative, so items leave the agenda cheapest first, and the search can stop once the agenda
costs more than the best cover of the ink by a margin. Clear ink therefore takes little work.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Any

from inkrec.grammar.constraints import CONSTRAINTS
from inkrec.grammar.covers import Cover, best_covers
from inkrec.grammar.items import Item, Leaf, item_at, leaf_at, place_at
from inkrec.grammar.lattice import Lattice
from inkrec.grammar.plans import Plan, Step, plans_by_kind
from inkrec.grammar.rules import Constraint, Grammar, Rule


@dataclass(frozen=True)
class Search:
    """How hard to look. No limit is a time, so a result never depends on the machine."""

    covers: int = 6  # how many to return
    margin: float = 4.5  # covers dearer than the best by more than this are not sought
    beam: int = 8  # items kept per name and head
    rivals: int = 3  # of those, how many may cover the same ink
    worst_constraint: float = 12.0  # a geometric constraint that costs more has failed
    worst_item: float = math.inf  # and a rule whose parts and constraints cost more
    leftover: float = 25.0  # the cost of a piece that no item covers
    work: int = 1500  # partners tried, per piece
    distinct: bool = False  # of start items that say the same of the same ink, keep only the cheapest
    local_margin: float | None = None  # an item is dropped if it lies within a start item that is this much cheaper


def parse(grammar: Grammar, lattice: Lattice, search: Search | None = None) -> list[Cover]:
    """The cheapest ways to cover the ink with the grammar's start items, best first. There is always one."""
    search = search or Search()
    chart = _Chart(grammar, lattice, search)
    ceiling = search.margin + 1
    while True:
        finished = chart.grow(ceiling)
        covers = best_covers(chart.starts, len(lattice.pieces), search.leftover, search.covers, chart.limit)
        enough = covers[0].cost + search.margin
        if finished or enough <= ceiling:
            return [cover for cover in covers if cover.cost <= enough]
        ceiling = min(enough, 2 * ceiling)


class _Chart:
    def __init__(self, grammar: Grammar, lattice: Lattice, search: Search) -> None:
        self.starts: list[Item] = []
        self._grammar, self._lattice, self._search = grammar, lattice, search
        self._plans = plans_by_kind(grammar)
        self._work = search.work * len(lattice.pieces)
        self._whole = (1 << len(lattice.pieces)) - 1
        self.limit = math.inf  # set by the first item that covers everything
        self._dearest = search.worst_item  # the lower of that and `limit`
        self._agenda: list[tuple[float, int, Any, Sequence[Item]]] = []
        self._order = count()
        self._said: set[tuple[str, int, str]] = set()
        self._measured: dict[tuple[int, Item, Item], float] = {}
        self._by_name: dict[str, list[Item]] = defaultdict(list)
        self._by_end: dict[tuple[str, str, int], list[Item]] = defaultdict(list)
        self._linked: dict[tuple[str, bool, int], dict[int, float]] = defaultdict(dict)
        for relation, links in lattice.links.items():
            for parent, child, cost in links:
                self._linked[relation, True, parent][child] = self._linked[relation, False, child][parent] = cost
        for number, grouping in enumerate(lattice.groupings):
            offered = set()
            for label, cost in grouping.labels.items():
                for terminal in grammar.terminals_for(label):
                    if terminal not in offered:  # the rest of a terminal's labels parse alike
                        offered.add(terminal)
                        leaf = Leaf(number, grouping, label, terminal)
                        item = Item(terminal, grouping.mask, cost, leaf, leaf, label)
                        heappush(self._agenda, (cost, next(self._order), None, (item,)))

    def grow(self, ceiling: float) -> bool:
        """Take items off the agenda up to this cost. True if no later call could add to the chart."""
        agenda = self._agenda
        while agenda and self._work > 0 and agenda[0][0] <= self.limit:
            if agenda[0][0] > ceiling:
                return False
            cost, _, rule, parts = heappop(agenda)
            item = self._admitted(rule, parts, cost) if rule else parts[0]
            if item is None or (self._search.local_margin is not None and self._outdone(item)):
                continue
            self._by_name[item.name].append(item)
            self._by_end[item.name, "head", item.head.number].append(item)
            self._by_end[item.name, "tail", item.tail.number].append(item)
            if item.name in self._grammar.starts and not self._said_before(item):
                self.starts.append(item)
                if item.mask == self._whole and not item.referred:
                    self.limit = min(self.limit, cost + self._search.margin)
                    self._dearest = min(self._dearest, self.limit)
            for plan in self._plans.get(item.name, ()):
                step = plan.steps[0]
                following = plan.steps[1].lookup if len(plan.steps) > 1 else None
                if following and not following.known.path:  # most plans end here, so spare them the full match
                    end = item.head if following.known_end == "head" else item.tail
                    if (following.relation, following.downward, end.number) not in self._linked:
                        continue
                self._place(plan, 0, [item] * len(plan.steps), 0, plan.rule.cost + (0 if step.referred else cost))
        return True

    def _outdone(self, item: Item) -> bool:
        cheaper = item.cost - (self._search.local_margin or 0.0)
        for start in self.starts:
            if start.cost >= cheaper:
                return False
            if not item.mask & ~start.mask and not start.referred:
                return True
        return False

    def _said_before(self, item: Item) -> bool:
        if not self._search.distinct or item.referred:
            return False
        known = len(self._said)
        self._said.add((item.name, item.mask, item.text))
        return len(self._said) == known

    def _place(self, plan: Plan, depth: int, parts: list[Item], taken: int, cost: float) -> None:
        """The part for step `depth` is in `parts` and paid for: check it, then try each partner for the next step."""
        step = plan.steps[depth]
        for constraint in step.checks:
            cost += self._cost(constraint, parts)
            if cost >= self._dearest:
                return
        if depth + 1 == len(plan.steps):
            heappush(self._agenda, (cost, next(self._order), plan.rule, tuple(parts)))
            return
        placed = parts[step.part]
        taken |= 0 if step.referred else placed.mask
        step = plan.steps[depth + 1]
        shunned = taken
        if not step.referred:  # references may overlap each other, as the two ends of a loop do
            for earlier in plan.steps[: depth + 1]:
                shunned |= parts[earlier.part].mask
        for partners, link_cost in self._partners(step, parts):
            for partner in partners:
                if partner.mask & shunned:
                    continue
                self._work -= 1
                total = cost + link_cost + (0 if step.referred else partner.cost)
                if total < self._dearest and self._work > 0:
                    parts[step.part] = partner
                    self._place(plan, depth + 1, parts, taken, total)

    def _partners(self, step: Step, parts: Sequence[Item]) -> Iterable[tuple[Sequence[Item], float]]:
        if lookup := step.lookup:
            known = leaf_at(parts, lookup.known, lookup.known_end)
            linked = self._linked.get((lookup.relation, lookup.downward, known.number)) if known else None
            return [
                (self._by_end.get((step.kind, lookup.wanted_end, number), ()), cost)
                for number, cost in (linked or {}).items()
            ]
        items = self._by_name[step.kind]
        if step.beside is None or not items:
            return [(items, 0.0)]
        anchor = item_at(parts, step.beside)
        if anchor is None:
            return []
        around = 0
        for leaf in [getattr(anchor, step.beside.end)] if step.beside.end else anchor.leaves():
            around |= self._lattice.surroundings[leaf.number]
        return [([item for item in items if item.mask & around], 0.0)]

    def _cost(self, constraint: Constraint, parts: Sequence[Item]) -> float:
        name, anchors = constraint.name, constraint.anchors
        if name in self._grammar.relations:
            parent = leaf_at(parts, anchors[0], "tail")
            if parent is None:
                return math.inf
            if constraint.negated:
                costs = self._lattice.no_child.get(name)
                return costs[parent.number] if costs else 0.0
            child = leaf_at(parts, anchors[1], "head")
            return self._linked.get((name, True, parent.number), {}).get(child.number, math.inf) if child else math.inf
        if name == "root":
            child = leaf_at(parts, anchors[0], "head")
            return math.inf if child is None else self._lattice.root[child.number] if self._lattice.root else 0.0
        key = id(constraint), parts[anchors[0].part], parts[anchors[-1].part]  # none has more than two anchors
        if (cost := self._measured.get(key)) is None:
            cost = self._measured[key] = self._geometric_cost(constraint, parts)
        return cost

    def _geometric_cost(self, constraint: Constraint, parts: Sequence[Item]) -> float:
        places = [place_at(parts, anchor) for anchor in constraint.anchors]
        if None in places:
            return math.inf
        score = CONSTRAINTS[constraint.name].score(*places, *constraint.values)
        if constraint.negated:
            score = math.log(-math.expm1(score)) if score < 0 else -math.inf
        return -score if -score <= self._search.worst_constraint else math.inf

    def _admitted(self, rule: Rule, parts: Sequence[Item], cost: float) -> Item | None:
        """The new item, unless cheaper ones fill its beam or say the same of the same ink."""
        head, tail = leaf_at(parts, rule.head, "head"), leaf_at(parts, rule.tail, "tail")
        if head is None or tail is None:
            return None
        repeats = (1 + parts[1].repeats if len(parts) > 1 else 1) if rule.repeats else 0
        kept = self._by_end.get((rule.name, "head", head.number), ())
        if repeats:  # each length has a beam, as only the enclosing rule knows where a repetition should end
            kept = [item for item in kept if item.repeats == repeats]
        if len(kept) >= self._search.beam:
            return None
        mask = 0
        referred: tuple[Item, ...] = ()
        for declared, part in zip(rule.parts, parts, strict=True):
            if declared.referred:
                referred += (part,)
            else:
                mask |= part.mask
                referred += part.referred
        for item in kept:  # more ink from the same head for much less: this one has stopped short or gone astray
            if item.cost < cost - self._search.margin and item.mask & mask == mask and not item.referred:
                return None
        rivals = [item for item in kept if item.mask == mask]
        if len(rivals) >= self._search.rivals:
            return None
        text = "".join(
            [piece if isinstance(piece, str) else parts[piece.part].joined(piece.separator) for piece in rule.template]
        )
        if any(item.text == text and item.tail is tail and item.referred == referred for item in rivals):
            return None
        return Item(rule.name, mask, cost, head, tail, text, rule, tuple(parts), referred, repeats)
