"""The parser on toy grammars and lattices made by hand: nothing here is math."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec.grammar.lattice import Grouping, Lattice, Piece
from inkrec.grammar.parser import Search, parse
from inkrec.grammar.reader import parse_grammar

DIAGRAM = parse_grammar(
    """
version 1
start Node Edge

Node -> "circle"
Node -> sides:"line"+[meets(prev.tail, next.head)] if meets(sides.tail, sides.head), count(sides, 3)
    => "polygon(${sides|,})"
Edge -> a:"arrow" &from:Node &to:Node if meets(a.head, from), meets(a.tail, to)  => "$from->$to"
"""
)


def terminal(pieces, labels, head, tail):
    (x0, y0), (x1, y1) = head, tail
    labels = {labels: 0.0} if isinstance(labels, str) else labels
    return Grouping(
        sum(1 << p for p in pieces), labels, (min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), head, tail
    )


def lattice(*groupings, pieces=None, **scores):
    count = max(grouping.mask for grouping in groupings).bit_length()
    return Lattice(pieces or [Piece(stroke) for stroke in range(count)], groupings, reach=5, **scores)


def texts(cover):
    return sorted("".join(getattr(piece, "label", piece) for piece in item.printed()) for item in cover.items)


def test_many_arrows_refer_to_one_node():
    ink = lattice(
        terminal([0], "arrow", (10, 5), (30, 5)),
        terminal([1], "circle", (0, 0), (10, 10)),
        terminal([2], "circle", (30, 0), (40, 10)),
        terminal([3], "arrow", (5, 10), (5, 30)),
        terminal([4], "circle", (0, 30), (10, 40)),
    )
    best = parse(DIAGRAM, ink)[0]
    edges = [(item.part("from").mask, item.part("to").mask) for item in best.items if item.name == "Edge"]
    assert sorted(edges) == [(0b10, 0b100), (0b10, 0b10000)]
    assert (best.leftover, len(best.items)) == (0, 5)


def test_a_reference_must_be_in_the_cover():
    """Alone, piece 2 is cheapest as half of a wide circle; the arrow needs it as a node of its own."""
    nodes = [
        terminal([0], "circle", (0, 0), (10, 10)),
        terminal([1], "circle", (34, 0), (44, 10)),
        terminal([2], {"circle": 2.0}, (64, 0), (74, 10)),
        terminal([1, 2], "circle", (34, 0), (74, 10)),
    ]
    assert sorted(item.mask for item in parse(DIAGRAM, lattice(*nodes))[0].items) == [0b1, 0b110]
    best = parse(DIAGRAM, lattice(*nodes, terminal([3], "arrow", (44, 5), (64, 5))), Search(margin=1))[0]
    cover = {item.mask for item in best.items}
    assert all(wanted.mask in cover for item in best.items for wanted in item.referred)
    edge_to_self = best.items[-1].part("from") is best.items[-1].part("to")
    assert cover == ({0b1, 0b110, 0b1000} if edge_to_self else {0b1, 0b10, 0b100, 0b1000})


@pytest.mark.parametrize("sides", [3, 4, 7, 12])
def test_repetition_closes_a_polygon_from_spans_of_one_stroke(sides):
    corners = [(50 * math.cos(k * math.tau / sides), 50 * math.sin(k * math.tau / sides)) for k in range(sides + 1)]
    lines = [terminal([k], "line", corners[k], corners[k + 1]) for k in range(sides)]
    ink = lattice(*lines, pieces=[Piece(0, (k, k + 1)) for k in range(sides)])
    best = parse(DIAGRAM, ink)[0]
    assert texts(best) == [f"polygon({','.join(['line'] * sides)})"]
    assert ink.strokes(best.items[0].mask) == (0,)


def test_ink_that_no_rule_explains_is_left_over():
    best = parse(DIAGRAM, lattice(terminal([0], "circle", (0, 0), (9, 9)), terminal([1], "line", (50, 0), (90, 0))))[0]
    assert (texts(best), best.leftover) == (["circle"], 0b10)


def test_structure_overrules_the_likeliest_label():
    triangle = [
        terminal([0], "line", (0, 0), (40, 0)),
        terminal([1], {"arrow": 0.0, "line": 2.0}, (40, 0), (20, 30)),
        terminal([2], "line", (20, 30), (0, 0)),
    ]
    assert texts(parse(DIAGRAM, lattice(*triangle))[0]) == ["polygon(line,line,line)"]


CHAIN = parse_grammar(
    """
version 1
start Chain
symbols Bead = any
Chain -> Beads if root(Beads)
Beads -> Bead if no next(Bead)
Beads -> Bead Beads if next(Bead, Beads)
""",
    relations=frozenset(["next"]),
)


@given(st.permutations(range(7)))
def test_learnt_relations_order_the_parts_whatever_the_writing_order(order):
    beads = [terminal([k], str(k), (k, 0), (k, 0)) for k in range(7)]
    ink = lattice(
        *beads,
        links={"next": [(a, b, 0.1) for a, b in zip(order, order[1:], strict=False)]},
        no_child={"next": [0.0 if k == order[-1] else 5.0 for k in range(7)]},
        root=[0.0 if k == order[0] else 5.0 for k in range(7)],
    )
    best = parse(CHAIN, ink)[0]
    assert texts(best) == ["".join(map(str, order))]
    assert best.cost == pytest.approx(0.6)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.floats(0, 6)), max_size=25), st.integers(1, 1500))
def test_every_cover_takes_each_piece_once_however_little_work_is_allowed(links, work):
    beads = [terminal([k], "b", (k, 0), (k, 0)) for k in range(6)] + [terminal([1, 2], {"c": 0.5}, (1, 0), (2, 0))]
    covers = parse(CHAIN, lattice(*beads, links={"next": links}, root=[2.0] * 7), Search(work=work))
    assert [cover.cost for cover in covers] == sorted(cover.cost for cover in covers)
    for cover in covers:
        assert sum(item.mask for item in cover.items) + cover.leftover == 0b111111
