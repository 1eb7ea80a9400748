"""One region of a diagram through the stroke network and the parser."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.clusters import ClusterEvidence
from inkrec.classifiers.network import StrokeNetwork, open_network
from inkrec.domains import Options, Pin
from inkrec.grammar.covers import Cover
from inkrec.grammar.items import Item
from inkrec.grammar.lattice import bits
from inkrec.grammar.parser import Search, parse
from inkrec.grammar.reader import read_grammar
from inkrec.grammar.rules import Grammar
from inkrec.grammar.stroke_lattice import Pruning, stroke_lattice
from inkrec.ink import InkError, Stroke, enclosing
from inkrec.resources import shipped_grammar, shipped_model
from inkrec.result import Candidate, Node, Symbol

UNREAD = "other"  # the label of ink that no rule accepts
PRUNING = Pruning(grouping_weight=1.0, worst_grouping=7.0, worst_link=7.0, labels=4, parents=40)
SEARCH = Search(covers=8, margin=5.0, leftover=60.0)

_RIVALS = 2  # other parses that are worked out into alternatives
_REACH = 0.3  # of the lattice's own, which takes a whole symbol for the ink's scale
_DOUBT, _DOUBT_PER_COST = 0.01, 0.1  # per symbol: the chance of an error that no rival parse shows


class Found(NamedTuple):
    """An item of a cover as a symbol, whose label is what the item's rule prints."""

    symbol: Symbol
    item: Item | None  # None if no rule accepts the ink
    terminals: Mapping[int, tuple[int, ...]]  # the stroke ids of each leaf, by its number
    sureness: float = 0.0  # the chance of no error beyond those that rival parses show


class Parse(NamedTuple):
    chance: float
    found: Sequence[Found]  # in writing order
    trees: tuple[Node, ...]

    @property
    def confidence(self) -> float:
        return self.chance * math.prod(each.sureness for each in self.found)

    @property
    def problems(self) -> list[str]:
        return [f"{spoken('the ink', each.symbol)} fits no rule of the grammar" for each in self.found if not each.item]


def holder(found: Sequence[Found], referred: Item) -> int:
    """The position in `found` that has this ink. A reference may be to another parse of it."""
    return next(n for n, each in enumerate(found) if each.item and each.item.mask & referred.mask)


@dataclass(frozen=True)
class RegionParser:
    network: StrokeNetwork
    grammar: Grammar
    families: Sequence[Sequence[str]]  # labels that are offered as corrections of each other

    @classmethod
    def open(
        cls, domain: str, options: Options, relations: Collection[str], families: Sequence[Sequence[str]]
    ) -> "RegionParser":
        folder = Path(options.model or shipped_model(domain)).resolve()
        network = open_network(folder)
        if set(network.relations) != set(relations):
            raise InkError(f"{folder}: not a model of the {domain} domain")
        return cls(network, read_grammar(options.grammar or shipped_grammar(domain), relations), families)

    def parse(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin], least_chance: float = 1.0) -> list[Parse]:
        """The best parse and its rivals of at least that chance. A pin's label is a terminal of the grammar."""
        ids, drawn = list(strokes), list(strokes.values())
        pinned = {tuple(sorted(map(ids.index, pin.strokes))): pin.label for pin in pins}
        evidence = ClusterEvidence(self.network.assess(drawn), pinned)
        clusters = evidence.clusters
        lattice = stroke_lattice(
            [_stand_in([drawn[stroke] for stroke in cluster]) for cluster in clusters],
            evidence,
            {(clusters.index(group),): label for group, label in pinned.items()},
            pruning=PRUNING,
        )
        lattice.reach *= _REACH
        for grouping in lattice.groupings:
            grouping.shape = tuple(drawn[stroke] for piece in bits(grouping.mask) for stroke in clusters[piece])
        covers = parse(self.grammar, lattice, SEARCH)
        odds = [math.exp(covers[0].cost - cover.cost) for cover in covers]
        chances = [own / sum(odds) for own in odds]
        marginals: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for cover, chance in zip(covers, chances, strict=True):
            for item in cover.items:
                marginals[item.mask][item.text] += chance

        def ids_of(mask: int) -> tuple[int, ...]:
            return tuple(ids[stroke] for stroke in sorted(stroke for piece in bits(mask) for stroke in clusters[piece]))

        def found(item: Item) -> Found:
            terminals = {leaf.number: ids_of(leaf.grouping.mask) for leaf in item.leaves()}
            strain = item.cost - sum(part.rule.cost for part in item.walk() if part.rule)
            sureness = math.exp(-_DOUBT - _DOUBT_PER_COST * max(0.0, strain))
            return Found(
                self._symbol(item, ids_of(item.mask), marginals[item.mask], sureness), item, terminals, sureness
            )

        def unread(piece: int) -> Found:
            own = ids_of(1 << piece)
            box = enclosing(strokes[stroke].box for stroke in own)
            return Found(Symbol(pinned.get(clusters[piece]) or UNREAD, own, box, 0.0), None, {})

        def worked_out(cover: Cover, chance: float) -> Parse:
            items = cover.items if cover is covers[0] else ()
            trees = tuple(_with_ids(item.tree(lattice, range(len(clusters))), ids_of) for item in items)
            return Parse(chance, [*map(found, cover.items), *map(unread, bits(cover.leftover))], trees)

        likely = max(1, sum(chance >= least_chance for chance in chances[: 1 + _RIVALS]))
        return list(map(worked_out, covers[:likely], chances))

    def _symbol(self, item: Item, strokes: tuple[int, ...], chances: Mapping[str, float], sureness: float) -> Symbol:
        family = next((family for family in self.families if item.text in family), ())
        others = {label: chances.get(label, 0.0) for label in (*chances, *family) if label != item.text}
        rivals = tuple(
            Candidate(label, round(others[label] * sureness, 4))
            for label in sorted(others, key=lambda label: -others[label])
        )
        return Symbol(item.text, strokes, item.box, round(chances[item.text] * sureness, 4), rivals)


def with_words(symbol: Symbol, readings: Sequence[Candidate]) -> Symbol:
    """The symbol says the first of `readings`. The others join its rival labels, so that a pin can choose one."""
    best, *others = (Candidate(each.label, round(symbol.confidence * each.confidence, 4)) for each in readings)
    rivals = sorted([*others, *symbol.alternatives], key=lambda rival: -rival.confidence)
    return replace(symbol, text=best.label, confidence=best.confidence, alternatives=tuple(rivals))


def spoken(noun: str, symbol: Symbol) -> str:
    """A symbol as a problem names it: "the wire at stroke 7"."""
    return f"{noun} at stroke {symbol.strokes[0]}"


def _with_ids(node: Node, ids_of: Callable[[int], tuple[int, ...]]) -> Node:
    children = tuple(_with_ids(child, ids_of) for child in node.children)
    return Node(node.name, ids_of(sum(1 << piece for piece in node.strokes)), children)


def _stand_in(strokes: Sequence[Stroke]) -> Stroke:
    """One stroke with the box and ends of several, which is all that a lattice takes from the ink."""
    if len(strokes) == 1:
        return strokes[0]
    box = enclosing(stroke.box for stroke in strokes)
    return Stroke(np.array([strokes[0].xy[0], box[:2], box[2:], strokes[-1].xy[-1]]))
