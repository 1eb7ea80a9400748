import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec.features.points import FEATURE_NAMES, HIGH_PASS, fit_symbol, point_features, trace_of


def features(*strokes, spacing=0.2):
    table = point_features([np.array(stroke, dtype=float) for stroke in strokes], spacing)
    return dict(zip(FEATURE_NAMES, table.T, strict=True))


def context(found, index):
    return np.array([found[name][index] for name in FEATURE_NAMES[16:]]).reshape(3, 3)


def test_horizontal_line():
    found = features([(0, 0.2), (8, 0.2)])
    expected = dict.fromkeys(FEATURE_NAMES[:16], 0) | {
        "y": 0.2,
        "direction_cos": 1,
        "curvature_cos": 1,
        "aspect": -1,
        "slope_cos": 1,
        "curliness": -1,
    }
    assert len(FEATURE_NAMES) == 25
    assert len(found["x"]) == 41
    assert {name: found[name][20] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert context(found, 20) == pytest.approx(np.array([[0, 0, 0], [0.6, 0.6, 0.6], [0, 0, 0]]))
    assert context(found, 0)[1] == pytest.approx([0, 0.4, 0.6])
    assert found["x"][0] == pytest.approx(-0.2 * sum(range(HIGH_PASS + 1)) / (2 * HIGH_PASS + 1))


def test_vertical_line_has_an_ascender_and_a_descender():
    found = features([(0, -1.6), (0, 1.0)])
    assert (found["direction_sin"][8], found["slope_sin"][8], found["aspect"][8]) == pytest.approx((1, 1, 1))
    assert found["ascenders"] == pytest.approx(6 * 0.2)
    assert found["descenders"] == pytest.approx(3 * 0.2)
    assert context(found, 8) == pytest.approx(np.array([[0, 0.6, 0]] * 3))


def test_diagonal_line():
    found = features([(0, 1), (2, -1)])
    assert found["aspect"] == pytest.approx(0, abs=1e-6)
    assert found["slope_sin"] == pytest.approx(-(0.5**0.5))
    assert found["curliness"] == pytest.approx(2**0.5 - 2)


@pytest.mark.parametrize("sense", [1, -1])
def test_circle(sense):
    step = 2 * np.pi / 40
    angles = np.linspace(0, sense * 2 * np.pi, 4001)
    found = features(np.stack([np.cos(angles), np.sin(angles)], axis=1), spacing=step)
    inner = slice(2, -2)
    assert found["direction_sin"][inner] == pytest.approx(sense * np.cos(np.arange(41) * step)[inner], abs=1e-5)
    assert found["curvature_cos"][inner] == pytest.approx(np.cos(2 * step), abs=1e-5)
    assert found["curvature_sin"][inner] == pytest.approx(sense * np.sin(2 * step), abs=1e-5)
    sags = np.cos(np.arange(-2, 3) * step) - np.cos(2 * step)
    assert found["linearity"][inner] == pytest.approx((sags**2).mean(), rel=1e-3)
    assert found["curliness"][10] == pytest.approx(8 * np.sin(step / 2) / (2 * np.sin(2 * step)) - 2, abs=1e-4)


def test_strokes_are_joined_by_a_pen_up_segment_that_leaves_no_ink():
    found = features([(0, 0), (1, 0)], [(5, 0), (6, 0)])
    assert found["pen_up"].tolist() == [0] * 6 + [1] * 19 + [0] * 6
    assert not context(found, 15).any()


def test_a_late_dot_is_delayed():
    trace = trace_of([np.array([[0.0, 0], [4, 0]]), np.array([[1.0, -1]]), np.array([[5.0, 0], [6, 0]])])
    assert trace.xy[trace.delayed] == pytest.approx(np.array([[1, -1]]))
    assert trace.stroke[trace.delayed].tolist() == [1]


def test_speed_is_relative_to_the_mean():
    found = features([(0, 0, 0), (1, 0, 10), (2, 0, 20), (3, 0, 50), (4, 0, 80)])
    assert (found["speed"][0], found["speed"][-1]) == pytest.approx((2, 2 / 3))
    assert not features([(0, 0, 5), (1, 0, 5), (2, 0, 4)])["speed"].any()


point = st.tuples(st.integers(-50, 50), st.integers(-50, 50), st.integers(0, 5))


@given(st.lists(st.lists(point, min_size=1, max_size=6), min_size=1, max_size=4))
def test_any_symbol_has_finite_features_in_any_units(strokes):
    strokes = [np.array(stroke, dtype=float) for stroke in strokes]
    table = point_features(fit_symbol(strokes))
    assert np.isfinite(table).all()
    assert (np.diff(table[:, 0]) == 1).sum() == len(strokes) - 1
    assert point_features(fit_symbol([stroke * 64 + 1024 for stroke in strokes])) == pytest.approx(table)
