"""What the parser builds: a name over some pieces of ink, and how it was derived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inkrec.grammar.lattice import Grouping, Lattice, Point
from inkrec.grammar.rules import Anchor, Grammar, Rule
from inkrec.ink import Box, enclosing
from inkrec.result import Node


class Leaf(NamedTuple):
    """A grouping read as one label."""

    number: int  # the grouping's position in the lattice
    grouping: Grouping
    label: str
    terminal: str


@dataclass(slots=True, eq=False)
class Item:
    name: str
    mask: int  # the pieces that it consumes
    cost: float
    head: Leaf
    tail: Leaf
    text: str  # its templates filled in
    rule: Rule | None = None  # None for a terminal
    parts: tuple["Item", ...] = ()
    referred: tuple["Item", ...] = ()  # at any depth; they must be elsewhere in the parse
    repeats: int = 0  # the number of elements, if this is a repetition
    _box: Box | None = None

    @property
    def box(self) -> Box:
        if self._box is None:
            self._box = enclosing(part.box for part in self.consumed()) if self.rule else self.head.grouping.box
        return self._box

    def consumed(self) -> list["Item"]:
        """The parts that are its own; for a repetition, its elements."""
        if self.repeats:
            elements, rest = [self.parts[0]], self
            while len(rest.parts) > 1:
                rest = rest.parts[1]
                elements.append(rest.parts[0])
            return elements
        return [part for part in self.parts if part.mask & self.mask]

    def joined(self, separator: str) -> str:
        """`text`, with a separator between the elements of a repetition."""
        return separator.join(element.text for element in self.consumed()) if separator and self.repeats else self.text

    def part(self, name: str) -> "Item | None":
        """The part of that name, looked for through rules of one part too."""
        for declared, part in zip(self.rule.parts if self.rule else (), self.parts, strict=True):
            if declared.name == name:
                return part
        return self.parts[0].part(name) if len(self.parts) == 1 else None

    def walk(self) -> Iterator["Item"]:
        """This item and all that it consumes, each before its parts."""
        stack = [self]
        while stack:
            item = stack.pop()
            yield item
            stack += [part for part in item.parts[::-1] if part.mask & item.mask]

    def leaves(self) -> list[Leaf]:
        return [item.head for item in self.walk() if item.rule is None]

    def printed(self) -> list[str | Leaf]:
        """`text` in pieces, with the leaves left for the caller to spell."""
        pieces: list[str | Leaf] = []
        stack: list[str | Item] = [self]
        while stack:
            item = stack.pop()
            if isinstance(item, str) or item.rule is None:
                pieces.append(item if isinstance(item, str) else item.head)
                continue
            for piece in reversed(item.rule.template):
                if isinstance(piece, str):
                    stack.append(piece)
                elif piece.separator and item.parts[piece.part].repeats:
                    elements = reversed(item.parts[piece.part].consumed())
                    stack += [entry for element in elements for entry in (piece.separator, element)][1:]
                else:
                    stack.append(item.parts[piece.part])
        return pieces

    def links(self, grammar: Grammar) -> Iterator[tuple[Leaf, str, Leaf]]:
        """The learnt relations that the derivation rests on: parent, relation, child."""
        for item in self.walk():
            for constraint in item.rule.constraints if item.rule else ():
                if len(constraint.anchors) == 2 and constraint.name in grammar.relations:
                    parent, child = constraint.anchors
                    source, target = leaf_at(item.parts, parent, "tail"), leaf_at(item.parts, child, "head")
                    if source and target:
                        yield source, constraint.name, target

    def tree(self, lattice: Lattice, ids: Sequence[int], labels: dict[int, str] | None = None) -> Node:
        """For people to read: a chain of one-part rules shows as its last, and a rule's own repeats as siblings."""
        item = self
        while len(item.parts) == 1 and item.rule and not any(isinstance(piece, str) for piece in item.rule.template):
            item = item.parts[0]
        strokes = tuple(ids[stroke] for stroke in lattice.strokes(item.mask))
        if item.rule is None:
            return Node((labels or {}).get(item.head.number, item.head.label), strokes)
        children, stack = [], item.consumed()[::-1]
        while stack:
            part = stack.pop()
            if part.repeats or (part.name == item.name and not stack):
                stack += part.consumed()[::-1]
            else:
                children.append(part.tree(lattice, ids, labels))
        return Node(item.name, strokes, tuple(children))


class Place(NamedTuple):
    """What a geometric constraint is told of an anchor. `leaf` and `point` are set for a head or tail."""

    item: Item
    box: Box
    leaf: Leaf | None = None
    point: Point | None = None


def item_at(parts: Sequence[Item], anchor: Anchor) -> Item | None:
    item: Item | None = parts[anchor.part]
    for name in anchor.path:
        item = item and item.part(name)
    return item


def leaf_at(parts: Sequence[Item], anchor: Anchor, default_end: str) -> Leaf | None:
    item = item_at(parts, anchor) if anchor.path else parts[anchor.part]
    if item is None:
        return None
    return item.head if (anchor.end or default_end) == "head" else item.tail


def place_at(parts: Sequence[Item], anchor: Anchor) -> Place | None:
    item = item_at(parts, anchor)
    if item is None or anchor.end is None:
        return None if item is None else Place(item, item.box)
    leaf = item.head if anchor.end == "head" else item.tail
    return Place(item, leaf.grouping.box, leaf, leaf.grouping.head if anchor.end == "head" else leaf.grouping.tail)
