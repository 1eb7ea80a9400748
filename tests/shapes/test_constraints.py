"""Each geometric constraint holds for one drawing and fails for another, at any scale."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shape_sketches import RECTANGLE, closed, oval, through, zigzag

from inkrec import Stroke
from inkrec.grammar.constraints import CONSTRAINTS
from inkrec.grammar.learning.places import place_of
from inkrec.grammar.primitive_lattice import primitive_lattice
from inkrec.grammar.reader import parse_grammar

STROKES = parse_grammar('version 1\nstart Any\nsymbols Any = "stroke"')
BAR, RING = through(0, 200), oval(200, 200)
CASES = [  # the constraint and its numbers; a part for which it holds, and one for which it fails; the other part
    ("meets", (), through(100 + 3j, 100 + 90j), through(100 + 50j, 100 + 140j), BAR),
    ("near", (), through(30j, 50 + 30j), through(400j, 50 + 400j), BAR),
    ("crosses", (), through(100 - 50j, 100 + 50j), through(100, 100 + 100j), BAR),
    ("inside", (), through(-40, 40), through(0, 160), RING),
    ("centred", (), through(-40, 40), through(60, 160), RING),
    ("traces", (), oval(202, 202, 0, 0.4), through(-100, 100), RING),
    ("offset", (0, 0.5), BAR + 100j, BAR - 100j, BAR),
    ("beside", (0, 0.5), BAR * 1j - 100, BAR * 1j + 100, BAR * 1j),
    ("apart", (0.4, 0.6), BAR - 100j, BAR + 220j, BAR),
    ("points_at", (), through(300, 200), through(200, 300), RING),
    ("parallel", (), through(200 + 50j, 55j), through(0, 100 + 80j), BAR),
    ("perpendicular", (), through(0, 3 + 90j), through(0, 90 + 90j), BAR),
    ("turns", (80, 100), through(100j, 0), through(0, 100j), BAR),
    ("smaller", (), BAR / 2, BAR * 1.2, BAR),
    ("equal_length", (), BAR * 1j, BAR / 2, BAR),
    ("length_ratio", (0.4, 0.6), BAR / 2, BAR * 1.3, BAR),
    ("heads", (170, 190), BAR[::-1], BAR, None),
    ("horizontal", (), BAR[::-1], BAR * 1j, None),
    ("vertical", (), BAR * 1j, BAR, None),
    ("bends", (140, 200), oval(200, 200, 0, 0.5), oval(200, 200, 0, -0.5), None),
    ("wiggles", (700, 1500), zigzag(), oval(200, 200, 0, 0.5), None),
    ("elongated", (2.5, 3.5), oval(300, 100), RING, None),
    ("boxy", (), closed(RECTANGLE) * np.exp(0.4j), closed([0, 200, 100j]), None),
]


def place(path, end=None):
    return place_of(primitive_lattice([Stroke(np.column_stack([path.real, path.imag]))], STROKES).groupings[0], end)


def score(name, values, paths, scale=1.0, shift=0j):
    return CONSTRAINTS[name].score(*(place(path * scale + shift) for path in paths if path is not None), *values)


@pytest.mark.parametrize(("name", "values", "good", "bad", "other"), CASES, ids=[case[0] for case in CASES])
def test_it_tells_two_drawings_apart(name, values, good, bad, other):
    assert 0 >= score(name, values, [good, other]) > -0.5
    assert score(name, values, [bad, other]) < -3


@given(st.sampled_from(CASES), st.floats(-6, 6), st.complex_numbers(max_magnitude=1000))
def test_a_score_does_not_depend_on_scale_or_place(case, exponent, shift):
    name, values, _, bad, other = case
    moved = score(name, values, [bad, other], 10**exponent, shift * 10**exponent)
    assert moved == pytest.approx(score(name, values, [bad, other]), rel=0.05)


@pytest.mark.parametrize(("name", "values", "other"), [(case[0], case[1], case[4]) for case in CASES])
def test_a_dot_has_a_score(name, values, other):
    dot = np.array([5 + 5j])
    assert score(name, values, [dot, other]) <= 0
    assert score(name, values, [dot, None if other is None else dot]) <= 0


def test_a_head_or_tail_attaches_alone():
    meets, shaft = CONSTRAINTS["meets"].score, through(300, 102)
    assert meets(place(shaft, "tail"), place(RING)) > -0.5
    assert meets(place(shaft, "head"), place(RING)) < -9


def test_every_constraint_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "constraints.md").read_text()
    assert set(CONSTRAINTS) <= set(re.findall(r"^\| `(\w+)\(", page, re.MULTILINE))
