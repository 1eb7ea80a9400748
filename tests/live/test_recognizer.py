import gc
import math
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fake_domain import FAULTY, REFUSED, FakeReader, dash
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import inkrec
from inkrec import InkError, Recognizer, Stroke
from inkrec.live.page import MAX_POINTS, MAX_STROKES
from inkrec.recognizer import UNDO_STEPS, resolve_options

pytestmark = pytest.mark.usefixtures("fake_math")
in_both_modes = pytest.mark.parametrize("background", [False, True])


class Edits(RuleBasedStateMachine):
    """Any sequence of events, against a plain list of snapshots and a fresh recognition."""

    background = False

    def __init__(self):
        super().__init__()
        self.pad = Recognizer(background=self.background)
        self.history, self.now, self.used, self.pen = [({}, {})], 0, set(), []

    @property
    def strokes(self):
        return self.history[self.now][0]

    def step(self, strokes, pins=None):
        pins = self.history[self.now][1] if pins is None else pins
        state = strokes, {ids: label for ids, label in pins.items() if ids <= strokes.keys()}
        if state != self.history[self.now]:
            self.now += 1
            self.history[self.now :] = [state]

    def added(self, ids, strokes, kept):
        assert self.used.isdisjoint(ids)
        self.used.update(ids)
        self.step(kept | dict(zip(ids, strokes, strict=True)))

    def some(self, data):
        return data.draw(st.frozensets(st.sampled_from(list(self.strokes)), min_size=1))

    @rule(x=st.integers(0, 99))
    def pen_point(self, x):
        (self.pad.pen_move if self.pen else self.pad.pen_down)(x, 0)
        self.pen.append((x, 0))

    @precondition(lambda self: self.pen)
    @rule()
    def pen_up(self):
        self.added([self.pad.pen_up()], [self.pen], self.strokes)
        self.pen = []

    @rule(xs=st.lists(st.integers(0, 99), max_size=3), clear=st.booleans())
    def add(self, xs, clear):
        strokes = list(map(dash, xs))
        self.added(self.pad.add_strokes(strokes, clear=clear), strokes, {} if clear else self.strokes)

    @precondition(lambda self: self.strokes)
    @rule(data=st.data())
    def erase(self, data):
        self.pad.erase(*(ids := self.some(data)))
        self.step({i: points for i, points in self.strokes.items() if i not in ids})

    @precondition(lambda self: self.strokes)
    @rule(data=st.data(), label=st.sampled_from([None, "a", "unpin"]))
    def pin(self, data, label):
        ids = self.some(data)
        others = {pinned: kept for pinned, kept in self.history[self.now][1].items() if not pinned & ids}
        self.pad.unpin(ids) if label == "unpin" else self.pad.pin(ids, label)
        self.step(self.strokes, others if label == "unpin" else others | {ids: label})

    @rule(direction=st.sampled_from([-1, 1]))
    def undo_or_redo(self, direction):
        possible = 0 <= self.now + direction < len(self.history)
        assert (self.pad.can_undo if direction < 0 else self.pad.can_redo) == possible
        assert (self.pad.undo() if direction < 0 else self.pad.redo()) == possible
        self.now += direction * possible

    @invariant()
    def as_if_fresh(self):
        assert {i: list(map(tuple, s.xy.tolist())) for i, s in self.pad.strokes.items()} == self.strokes
        fresh = Recognizer()
        new_id = dict(zip(self.strokes, fresh.add_strokes(self.strokes.values()), strict=True))
        for ids, label in self.history[self.now][1].items():
            fresh.pin(map(new_id.get, ids), label)
        assert self.pad.wait().text == fresh.result.text

    def teardown(self):
        self.pad.close()


class EditsInBackground(Edits):
    background = True


TestEdits, TestEditsInBackground = Edits.TestCase, EditsInBackground.TestCase


@pytest.mark.parametrize(
    "event",
    [
        lambda pad: pad.pen_move(math.nan, 0),
        lambda pad: pad.pen_move(0, 0, math.inf),
        lambda pad: pad.pen_move("left", 0),
        lambda pad: pad.pen_move(None, 0),
        lambda pad: pad.pen_move(1e300, 0),
        lambda pad: pad.pen_down(0, 0),
        lambda pad: pad.add_stroke([]),
        lambda pad: pad.add_stroke(dash(REFUSED)),
        lambda pad: pad.add_strokes([dash(5), [(0, math.nan)]], clear=True),
        lambda pad: pad.erase(0, 99),
        lambda pad: pad.erase([0]),
        lambda pad: pad.add_strokes(None),
        lambda pad: pad.pin(0),
        lambda pad: pad.pin([]),
        lambda pad: pad.pin([0], " "),
        lambda pad: pad.pin([0], "unknown"),
        lambda pad: pad.pin([0], remember=True),
    ],
)
def test_a_refused_event_changes_nothing(event):
    seen = []
    pad = Recognizer(on_result=seen.append)
    pad.add_strokes([dash(1)])
    pad.add_stroke(dash(2))
    pad.undo()
    pad.pen_down(3, 0)
    with pytest.raises(InkError):
        event(pad)
    assert (len(seen), pad.result.text, pad.pins, pad.can_redo) == (3, "1", (), True)
    assert pad.pen_up() == 2
    assert pad.strokes[2].xy.tolist() == [[3, 0]]


def test_the_pen_must_be_down_to_move_or_lift():
    pad = Recognizer()
    pad.pen_down(1, 1)
    pad.pen_cancel()
    for event in (lambda: pad.pen_move(1, 1), pad.pen_up):
        with pytest.raises(InkError, match="up"):
            event()
    assert not pad.strokes


def test_time_and_pressure_are_kept_when_every_point_has_them():
    pad = Recognizer()
    pad.pen_down(0, 0, pressure=0.5)
    pad.pen_move(1, 1, 10, 0.7)
    stroke_id = pad.pen_up()
    assert pad.strokes[stroke_id].t is None
    assert pad.strokes[stroke_id].pressure.tolist() == [0.5, 0.7]


def test_a_callback_that_raises_loses_no_ink():
    def fail_on_one(result):
        if result.text == "1":
            raise KeyError

    pad = Recognizer(on_result=fail_on_one)
    with pytest.raises(KeyError):
        pad.add_stroke(dash(1))
    assert pad.add_stroke(dash(2)) == 1
    assert pad.result.text == "1 2"


def test_failures_in_the_background_are_logged_and_lose_no_ink(caplog):
    with Recognizer(on_result=lambda result: 1 / 0, background=True) as pad:
        pad.add_stroke(dash(1))
        assert pad.wait(5).text == "1"
        pad.add_stroke(dash(FAULTY))
        with pytest.raises(ZeroDivisionError):
            pad.wait(5)
        assert len(pad.strokes) == 2
        pad.undo()
        assert pad.wait(5).text == "1"
    assert "on_result raised" in caplog.text and "recognition failed" in caplog.text


@in_both_modes
def test_a_callback_may_call_back_in_and_is_never_nested(background):
    trace = []

    def grow(result):
        trace.append(result.text)
        if len(result.symbols) < 3:
            with ThreadPoolExecutor() as other_thread:
                other_thread.submit(pad.add_stroke, dash(7)).result(5)
        pad.wait()
        trace.append("done")

    pad = Recognizer(on_result=grow, background=background)
    pad.add_stroke(dash(1))
    assert pad.wait(5).text == "1 7 7"
    assert trace == ["1", "done", "1 7", "done", "1 7 7", "done"]


def test_pen_calls_never_wait_and_stale_work_is_dropped(monkeypatch):
    seen, reads, entered, release = [], [], threading.Event(), threading.Event()
    pad = Recognizer(on_result=seen.append, background=True)
    read = FakeReader.read

    def slow_read(self, strokes, pins):
        reads.append(len(strokes))
        entered.set()
        assert release.wait(5)
        return read(self, strokes, pins)

    monkeypatch.setattr(FakeReader, "read", slow_read)
    for x in range(4):
        pad.add_stroke(dash(x))
        assert entered.wait(5)
    with pytest.raises(TimeoutError):
        pad.wait(0.01)
    release.set()
    pad.close()
    assert (reads, [result.text for result in seen]) == ([1, 4], ["0 1 2 3"])
    with pytest.raises(InkError, match="closed"):
        pad.clear()


@in_both_modes
def test_threads_may_write_at_once(background):
    sizes = []
    with Recognizer(on_result=lambda result: sizes.append(len(result.symbols)), background=background) as pad:
        with ThreadPoolExecutor(8) as threads:
            ids = list(threads.map(pad.add_stroke, map(dash, range(200))))
        assert [pad.wait().text.split()[i] for i in ids] == list(map(str, range(200)))
    assert sizes == sorted(set(sizes)) and sizes[-1] == 200


def test_a_forgotten_recognizer_ends_its_thread():
    before = set(threading.enumerate())
    pad = Recognizer(background=True)
    pad.add_stroke(dash(1))
    pad.wait()
    (worker,) = set(threading.enumerate()) - before
    del pad
    for _ in range(50):
        gc.collect()
        worker.join(0.1)
        if not worker.is_alive():
            break
    assert not worker.is_alive()


def test_history_is_bounded_so_old_strokes_are_freed():
    pad, alive = Recognizer(), weakref.WeakSet()
    for count in range(3 * UNDO_STEPS):
        alive.add(stroke := Stroke.of(dash(1)))
        pad.add_stroke(stroke)
        if count % 10 == 0:
            pad.clear()
    assert len(alive) <= UNDO_STEPS
    assert sum(iter(pad.undo, False)) == UNDO_STEPS


@pytest.mark.parametrize(
    "strokes", [[Stroke.of(dash(1))] * (MAX_STROKES + 1), [Stroke(np.zeros((MAX_POINTS // 100, 2)))] * 101]
)
def test_too_much_ink_is_refused(strokes):
    pad = Recognizer(background=True)
    for call in (inkrec.recognize, pad.add_strokes):
        with pytest.raises(InkError, match="at most"):
            call(strokes)
    assert not pad.strokes


def test_options_are_taken_as_users_give_them():
    options = resolve_options({"alphabet": r"0 1  \pi", "words": iter(["a b"]), "grammar": None})
    assert (options.alphabet, options.words) == (("0", "1", r"\pi"), ("a b",))
    assert resolve_options({"alphabet": range(2)}).alphabet == ("0", "1")
    with pytest.raises(InkError, match="unknown option 'alfabet'"):
        inkrec.recognize([], alfabet="0")


def test_an_ink_takes_lists_of_points_and_no_file_name(tmp_path):
    assert inkrec.recognize(inkrec.Ink([dash(4)])).text == "4"
    for name in ("note.inkml", tmp_path):
        with pytest.raises(InkError, match="inkrec.load"):
            inkrec.recognize(name)


@in_both_modes
def test_a_remembered_correction_outlasts_its_pin(background, tmp_path):
    hook = [(0, 0), (0, 9), (5, 9)]
    with Recognizer(background=background) as pad:
        pad.pin([pad.add_stroke(hook)], "L", remember=True)
        assert pad.wait().text == "L*1"
        pad.clear()
    pad.templates.save(tmp_path / "mine.json")
    assert Recognizer(templates=tmp_path / "mine.json").templates.classify([hook])[0].label == "L"
