"""Resampling, the ink's scale and regions, on ink whose answers can be derived."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec.features.regions import split_into_regions
from inkrec.features.resample import ink_scale, resample, resample_all, resample_by_spacing

PATHS = st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=1, max_size=8).map(
    lambda points: np.array(points, float)
)


def test_resampling_walks_a_corner_in_equal_steps_whatever_the_pen_did():
    path = np.array([(0, 0), (0, 0), (0.1, 0), (2, 0), (2, 0), (2, 2)], float)
    np.testing.assert_allclose(resample(path, 5), [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)], atol=1e-12)
    assert len(resample_by_spacing(path, 0.5)) == 9
    assert resample_by_spacing(path[:2], 0.5).tolist() == [[0, 0]]


@given(st.lists(PATHS, min_size=1, max_size=5))
def test_resampling_many_paths_at_once_keeps_them_apart(paths):
    for path, resampled in zip(paths, resample_all(paths, 9), strict=True):
        np.testing.assert_allclose(resampled, resample(path, 9), atol=1e-9)
        np.testing.assert_allclose(resampled[[0, -1]], path[[0, -1]], atol=1e-9)


def test_dots_do_not_set_the_scale():
    assert ink_scale(np.array([(0, 0, 10, 4), (0, 0, 3, 20), (5, 5, 5, 5), (7, 7, 7.1, 7)])) == pytest.approx(15)
    assert ink_scale(np.zeros((1, 4))) == 1


def line(top, count=30):
    return [(1.5 * k, top, 1.5 * k + 1, top + 1) for k in range(count)]


def test_long_lines_are_regions_unless_a_bar_or_a_tie_joins_them():
    two_lines = line(0) + line(2)
    assert split_into_regions(np.array(two_lines)) == [list(range(30)), list(range(30, 60))]
    assert len(split_into_regions(np.array([*two_lines, (0, 1.5, 45, 1.5)]))) == 1
    assert len(split_into_regions(np.array(two_lines), ties=[(3, 40)])) == 1


@given(st.lists(st.tuples(*[st.integers(0, 200)] * 2, *[st.integers(0, 9)] * 2), min_size=1, max_size=80))
def test_each_stroke_is_in_one_region(sketches):
    boxes = np.array([(x, y, x + width, y + height) for x, y, width, height in sketches], float)
    assert sorted(stroke for region in split_into_regions(boxes) for stroke in region) == list(range(len(boxes)))
