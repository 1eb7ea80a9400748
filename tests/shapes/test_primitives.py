"""Splitting, fitting and merging, on ink whose geometry is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shape_sketches import RECTANGLE, closed, dashed, drawn, oval, through

from inkrec import Stroke
from inkrec.features.primitives.corners import trace
from inkrec.features.primitives.dashes import chains, strung
from inkrec.features.primitives.fits import distances, fit_ellipse
from inkrec.features.primitives.splits import split
from inkrec.grammar.primitive_lattice import primitive_lattice
from inkrec.grammar.reader import parse_grammar

ANY = parse_grammar('version 1\nstart Any\nsymbols Any = "line" "arc" "ellipse"')


def strokes(*paths, degrees=0):
    return [Stroke.of(stroke) for stroke in drawn(paths, degrees)]


def spanning(label, *paths):
    """The primitives with that label that take all the ink."""
    lattice = primitive_lattice(strokes(*paths), ANY)
    return [g.shape for g in lattice.groupings if label in g.labels and g.mask.bit_count() == len(lattice.pieces)]


@given(st.integers(0, 359))
def test_a_rectangle_is_cut_at_its_corners(degrees):
    lines = [each for each in split(*strokes(closed(RECTANGLE), degrees=degrees)).primitives if "line" in each.costs]
    assert sorted(line.length for line in lines) == pytest.approx([120, 120, 200, 200], abs=8)


def test_a_slight_bend_keeps_rival_splits():
    _, found = split(*strokes(through(0, 100, 100 + 100 * np.exp(0.6j))))
    assert {each.mask for each in found if each.costs.keys() & {"line", "arc"}} == {0b01, 0b10, 0b11}


def test_a_lingering_pen_makes_a_corner_likelier():
    (stroke,) = strokes(through(0, 100, 100 + 100 * np.exp(0.6j)))
    waits = 1 + 9 * (np.abs(stroke.xy[:, 0] - 100) < 9)
    assert trace(Stroke(stroke.xy, waits.cumsum())).odds[1] > trace(stroke).odds[1] + 0.5


@given(st.floats(0.15, 0.9), st.floats(-1.5, 1.5))
def test_an_ellipse_is_fitted_exactly(aspect, tilt):
    fitted = fit_ellipse(oval(200, 200 * aspect) * np.exp(1j * tilt) + 30j, 1).ellipse
    assert fitted == pytest.approx((30j, 100, 100 * aspect, tilt), abs=1e-3)


@pytest.mark.parametrize(
    "paths",
    [
        [through(0, 300, 285 + 12j)],
        [through(0, 140), through(300, 155)],
        [through(0, 300), through(60 + 2j, 250 + 2j)],
        [through(0, 300, 40 + 2j)],
    ],
    ids=["hook", "gap", "overtraced", "doubled back"],
)
def test_one_line_may_take_untidy_ink(paths):
    assert any(
        sorted([line.head.real, line.tail.real]) == pytest.approx([0, 300], abs=8) for line in spanning("line", *paths)
    )


def test_lines_apart_are_not_merged():
    assert not spanning("line", through(0, 300), through(60j, 300 + 60j))
    assert not spanning("line", through(0, 100), through(200, 300))


def test_arcs_make_an_ellipse():
    found = spanning("ellipse", oval(200, 100, 0, 0.48), oval(200, 100, np.pi, 0.48)[::-1])
    assert found[0].ellipse[1:3] == pytest.approx((100, 50), abs=3)


def test_dashes_are_strung_whichever_way_each_was_drawn():
    dashes = [dash[:: (-1) ** n] for n, dash in enumerate(dashed(closed(RECTANGLE), 16))]
    path = strung(strokes(*dashes)).xy @ (1, 1j)
    assert distances(path, closed(RECTANGLE)).max() < 3
    assert np.abs(np.diff(path)).sum() == pytest.approx(640, rel=0.08)


def test_a_dash_has_two_neighbours_and_a_loop_needs_five():
    assert chains([(0, 1), (1, 2), (1, 3), (2, 0)]) == [[0, 1, 2]]
    (loop,) = chains([(n, (n + 1) % 5) for n in range(5)])
    assert loop[0] == loop[-1] and len(loop) == 6
