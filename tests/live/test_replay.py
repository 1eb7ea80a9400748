import re

import numpy as np
import pytest
from fake_domain import dash
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec import Ink, Recognizer, replay
from inkrec.cli.braille import Canvas
from inkrec.replay import LONGEST_PAUSE, paced, timeline

pytestmark = pytest.mark.usefixtures("fake_math")

place = st.integers(0, 50)
strokes = st.one_of(
    st.lists(point, min_size=1, max_size=5)
    for point in (st.tuples(place, place), st.tuples(place, place, st.integers(-(10**9), 10**9)))
)


@given(st.lists(strokes, max_size=5).map(Ink.of))
def test_the_events_write_the_same_ink_at_a_sane_pace(ink):
    pad, events = Recognizer(), timeline(ink)
    for event in events:
        event.send(pad)
    for written, recorded in zip(pad.ink.strokes, ink.strokes, strict=True):
        assert np.array_equal(written.xy, recorded.xy) and np.array_equal(written.t, recorded.t)
    steps = np.diff([0, *(event.at for event in events)])
    assert ((steps >= 0) & (steps <= LONGEST_PAUSE + 1e-9)).all()


def test_recorded_times_are_kept_and_speed_divides_them(monkeypatch):
    events = timeline(Ink.of([[(0, 0, 5000), (1, 0, 5100)], [(2, 0, 5600)]]))
    assert [event.at for event in events] == pytest.approx([0, 0.1, 0.1, 0.6, 0.6])
    slept = []
    monkeypatch.setattr(replay, "monotonic", lambda: sum(slept))
    monkeypatch.setattr(replay, "sleep", slept.append)
    assert list(paced(events, speed=2)) == events
    assert sum(slept) == pytest.approx(0.3)


def test_replay_prints_the_result_growing(cli, tmp_path):
    inkrec.save(path := tmp_path / "a.inkml", Ink.of([dash(1), dash(2)]))
    assert cli("replay", path, "--speed", "inf") == (0, "1\n1 2\n", "")
    assert cli("replay", path, "--speed", "0") == (1, "", "inkrec: --speed must be above 0\n")


def test_a_terminal_shows_the_ink_and_the_result(cli, tmp_path, monkeypatch):
    inkrec.save(path := tmp_path / "a.inkml", Ink.of([dash(1), dash(3)]))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    out = cli("replay", path, "--speed", "inf").out
    assert re.search("⠉+.? +.?⠉+", out) and "1 3" in out


@given(st.lists(strokes, min_size=1, max_size=4).map(Ink.of))
def test_any_ink_fits_the_canvas(ink):
    canvas = Canvas(ink, columns=10, rows=3)
    for event in timeline(ink):
        canvas.plot(event)
    lines = str(canvas).split("\n")
    assert len(lines) <= 3 and len(lines[0]) <= 10 and str(canvas).strip()
