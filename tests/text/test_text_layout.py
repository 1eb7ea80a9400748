import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from print_hand import write

from inkrec.domains.text.direction import angle_between, find_blocks
from inkrec.domains.text.lines import find_lines, split_lines
from inkrec.domains.text.normalize import LONGEST_GAP, normalize
from inkrec.domains.text.path import Path


def counts(*lines):
    return [len(write(line)) for line in lines]


@given(st.integers(0, 359))
def test_direction_and_lines_are_found_at_any_angle(angle):
    lines = "the little dog runs", "up the hill", "and down again"
    path = Path.of(write("\n".join(lines), angle))
    (block,) = find_blocks(path)
    found, direction = find_lines(path, block.angle)
    assert angle_between(direction, np.radians(angle)) < np.radians(2)
    assert sum(found, []) == block.positions
    assert list(map(len, found)) == counts(*lines)


def test_a_dot_added_after_the_next_line_goes_to_its_own_line_and_letter():
    strokes = write("him and her\nare at home")
    strokes.append(strokes.pop(2))
    path = Path.of(strokes)
    top, _ = split_lines(path)
    assert top[-1] == len(strokes) - 1
    assert normalize(path.part(top)).order[:4] == [0, 1, len(top) - 1, 2]


def test_lines_are_listed_from_the_top_whatever_order_they_were_written_in():
    lower, upper = write("second", at=(0, 4)), write("top")
    assert [line[0] for line in split_lines(Path.of(lower + upper))] == [len(lower), 0]


def test_a_column_of_digits_is_a_line_each():
    assert list(map(len, split_lines(Path.of(write("2\n7\n4\n3"))))) == [1, 1, 2, 1]


def test_a_note_up_the_margin_is_a_block_of_its_own():
    body, note = write("the little dog runs\nup the hill"), write("read this soon", -90, at=(-8, 14))
    first, second = find_blocks(Path.of(body + note))
    assert len(first.positions) == len(body)
    assert angle_between(second.angle, -np.pi / 2) < 0.2


@given(st.floats(-0.1, 0.1), st.floats(-0.4, 0.4), st.floats(0.01, 1000))
def test_skew_slant_and_size_are_removed(skew, slant, size):
    upright = write("the little dog runs home")
    changed = [stroke @ [[1, 0], [slant, 1]] * size for stroke in upright]
    expected, found = (normalize(path).strokes for path in (Path.of(upright), Path.of(changed).turned(skew)))
    assert np.concatenate(found)[:, 1] == pytest.approx(np.concatenate(expected)[:, 1], abs=0.15)
    (top_x, top_y), (bottom_x, bottom_y) = found[0]
    assert abs((bottom_x - top_x) / (bottom_y - top_y)) < 0.15


def test_the_corpus_is_about_one_unit_tall_and_wide_gaps_are_closed():
    strokes = normalize(Path.of(write("one more" + " " * 7 + "case"))).strokes
    assert (strokes[0][:, 1].min(), strokes[0][:, 1].max()) == pytest.approx((-0.5, 0.5), abs=0.25)
    assert strokes[7][:, 0].min() - strokes[6][:, 0].max() == pytest.approx(LONGEST_GAP)


def test_tall_loops_do_not_shrink_the_small_letters():
    strokes = write("some hollow mountain")
    tall = [np.column_stack([x, np.where(y < 0, 4 * y, y)]) for x, y in map(np.transpose, strokes)]
    usual, found = (np.ptp(normalize(Path.of(each)).strokes[1][:, 1]) for each in (strokes, tall))
    assert found > 0.6 * usual
