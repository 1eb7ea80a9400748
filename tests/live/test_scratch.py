import numpy as np
import pytest
from fake_domain import dash
from hypothesis import given
from hypothesis import strategies as st

from inkrec import Recognizer, Stroke
from inkrec.live.scratch import scratched_out

TURN = np.linspace(0, 2 * np.pi, 40)
CIRCLE = np.column_stack([5 + 5 * np.cos(TURN), 5 + 5 * np.sin(TURN)])
CROSS = [[(0, 0), (10, 10)], [(10, 0), (0, 10)]]
SYMBOLS = {"x": CROSS, "o": [CIRCLE], "minus": [[(0, 5), (10, 5)]], "one": [[(5, 0), (5, 10)]]}


def zigzag(sweeps, low=-1, high=11):
    return np.column_stack([np.linspace(low, high, sweeps + 1), np.resize([low, high], sweeps + 1)])


def erased(scratch, strokes):
    return scratched_out(Stroke.of(scratch), dict(enumerate(map(Stroke.of, strokes))))


@pytest.mark.parametrize("name", SYMBOLS)
@pytest.mark.parametrize("sweeps", [8, 12, 30])
@pytest.mark.parametrize("axes", [[0, 1], [1, 0]])
def test_a_zigzag_erases_the_symbol_and_not_its_neighbour(name, sweeps, axes):
    strokes = SYMBOLS[name]
    assert erased(zigzag(sweeps)[:, axes], [*strokes, CIRCLE + (14, 0)]) == list(range(len(strokes)))


@given(st.floats(1e-3, 1e4), st.floats(0, 7), st.floats(-1e4, 1e4))
def test_units_place_and_direction_do_not_matter(scale, angle, shift):
    turn = scale * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    assert erased(zigzag(10) @ turn + shift, [stroke @ turn + shift for stroke in CROSS]) == [0, 1]


@pytest.mark.parametrize(
    "stroke, earlier",
    [
        (zigzag(12), []),
        (zigzag(12), [CIRCLE + 20]),
        (zigzag(4), CROSS),  # a W
        (np.tile(CIRCLE, (4, 1)), [CIRCLE]),  # gone over again
        (np.tile(CIRCLE * 3 - 10, (5, 1)), CROSS),  # ringed
        (zigzag(12, 1.5, 8.5), [CIRCLE]),  # filled
        (zigzag(12), [[(-100, 5), (100, 5)], CIRCLE]),  # a dot on a wire
        (zigzag(30) * (8, 1), [[(5, 5)]]),  # a word over a stray tap
        ([(5, 5)] * 9, CROSS),
    ],
)
def test_writing_erases_nothing(stroke, earlier):
    assert erased(stroke, earlier) == []


@pytest.mark.usefixtures("fake_math")
def test_a_scratch_is_one_step_and_only_when_asked_for():
    pad, plain = Recognizer(scratch_out=True), Recognizer()
    for each in (pad, plain):
        each.add_strokes([*CROSS, dash(50)])
        each.pin([0, 1], "x")
        each.add_stroke(zigzag(10)[::-1])
    assert (list(pad.strokes), pad.pins, len(plain.strokes)) == ([2], (), 4)
    pad.undo()
    assert pad.result.text == "x*2 x*2 50"
    assert pad.add_strokes([zigzag(10)[::-1]]) == [4] and len(pad.strokes) == 4
