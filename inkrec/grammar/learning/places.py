"""A primitive as constraints see it, so that the learner measures what the parser will."""

from inkrec.grammar.items import Item, Leaf, Place, place_at
from inkrec.grammar.lattice import Grouping
from inkrec.grammar.rules import Anchor


def place_of(part: Grouping, end: str | None = None) -> Place:
    leaf = Leaf(0, part, "", "")
    place = place_at([Item("", part.mask, 0.0, leaf, leaf, "")], Anchor(0, (), end))
    assert place
    return place
