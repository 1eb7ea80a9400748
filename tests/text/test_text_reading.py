"""The text domain through the public API and the shipped model."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from print_hand import write
from rapidfuzz.distance import Levenshtein

import inkrec
from inkrec.domains.text import read_block
from inkrec.domains.text.model import LANGUAGE_FILE, LineNetwork
from inkrec.ink import InkError, Stroke, enclosing
from inkrec.resources import shipped_model

PAGE = "the little dog runs\nup the hill\nand down again"


def read(strokes, **options):
    return inkrec.recognize(strokes, "text", **options)


def test_words_have_their_strokes_and_boxes_and_lines_their_words():
    strokes = list(map(Stroke, write(PAGE)))
    result = read(strokes)
    assert result.text == result.export("text") == PAGE
    assert [line.text for line in result.lines] == PAGE.split("\n")
    assert [word.label for word in result.symbols] == PAGE.split()
    assert [len(word.strokes) for word in result.symbols] == [len(write(word)) for word in PAGE.split()]
    assert result.symbols[2].box == enclosing(strokes[each].box for each in result.symbols[2].strokes)
    assert all(0.5 < word.confidence <= 1 for word in result.symbols)


@pytest.mark.parametrize("angle", [20, 90, 133, 180, 270])
@pytest.mark.parametrize("text", [PAGE, "garden"])
def test_any_direction(text, angle):
    assert read(write(text, angle)).text == text


def test_an_underline_is_not_read_and_a_tap_is_a_dot():
    strokes = write("the quick dog")
    plain = read(strokes)
    left, top, right, bottom = plain.lines[0].box
    underlined = read([*strokes, np.linspace((left, bottom + 0.1 * (bottom - top)), (right, bottom), 40)])
    assert underlined.text == plain.text
    assert sorted(each for word in underlined.symbols for each in word.strokes) == list(range(len(strokes) + 1))
    assert read([np.array([(1.0, 1.0)])]).text == "."


def test_a_note_up_the_margin():
    assert read(write(PAGE) + write("read this soon", -90, at=(-8, 14))).text == PAGE + "\nread this soon"


def test_words_written_from_last_to_first():
    words = [write(word, at=(6 * place, 0)) for place, word in enumerate(["the", "old", "man", "and", "her", "dog"])]
    assert read(sum(reversed(words), [])).text == "the old man and her dog"


def test_a_restricted_alphabet():
    assert read(write("2347"), alphabet="0 1 2 3 4 5 6 7 8 9").text == "2347"
    assert set(read(write("dogs"), alphabet="0 1 2 3 4 5 6 7 8 9").text) <= set("0123456789 ")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alphabet": "a é"}, "cannot read 'é'"),
        ({"classifier": "dtw"}, "takes no classifier"),
        ({"model": "nowhere"}, "inkrec train text"),
    ],
)
def test_options_that_cannot_be_honoured(options, cause):
    with pytest.raises(InkError, match=cause):
        read(write("a"), **options)


def test_a_newer_model_is_refused(tmp_path):
    folder = shutil.copytree(shipped_model("text"), tmp_path / "model")
    np.savez(folder / LANGUAGE_FILE, version=99)
    with pytest.raises(InkError, match="newer inkrec"):
        read(write("a"), model=folder)


def test_only_the_changed_line_is_read_again(monkeypatch):
    pad = inkrec.Recognizer("text")
    *earlier, last = write(PAGE)
    pad.add_strokes(earlier)
    calls, run = [], LineNetwork.run
    monkeypatch.setattr(LineNetwork, "run", lambda self, frames: calls.append(frames) or run(self, frames))
    pad.add_stroke(last)
    assert len(calls) == 1
    assert pad.result == read(write(PAGE))


def test_pins():
    pad = inkrec.Recognizer("text")
    pad.add_strokes(write("a note book here\nand there"))
    before = pad.result
    a, note, *_ = before.symbols
    pad.pin(a.strokes + note.strokes)
    assert pad.result.symbols[0].label == "anote"
    pad.pin(a.strokes + note.strokes, "<Ünï>")
    assert [word.label for word in pad.result.symbols] == ["<Ünï>", *(word.label for word in before.symbols[2:])]
    across = before.symbols[-1].strokes + a.strokes
    pad.unpin(a.strokes)
    assert pad.result == before
    pad.pin(across, "both")
    assert [sorted(word.strokes) for word in pad.result.symbols if word.label == "both"] == [sorted(across)]


def test_a_block_is_read_once():
    strokes = list(map(Stroke, write("start\nagain")))
    assert read_block(strokes).text == "start\nagain"
    assert read_block(strokes) is read_block(tuple(strokes))


point = st.tuples(st.integers(-30, 30), st.integers(-30, 30))


@pytest.mark.filterwarnings("error")
@given(st.lists(st.lists(point, min_size=1, max_size=5), max_size=8), st.sampled_from([1e-9, 1, 1e12]))
def test_every_stroke_of_any_ink_is_in_one_word(strokes, scale):
    result = read([np.array(stroke) * scale for stroke in strokes])
    assert sorted(each for word in result.symbols for each in word.strokes) == list(range(len(strokes)))
    assert all(word.label and 0 < word.confidence <= 1 for word in result.symbols)
    assert all(rival.confidence <= result.confidence for rival in result.alternatives)


def test_ink_past_the_limits_is_refused():
    with pytest.raises(InkError, match="5,000 characters"):
        read([[(40 * (step % 2), step % 3) for step in range(20_000)]])


def test_real_writing(shared):
    inks = inkrec.load_all(shared / "data/text/unipen-words-train.jsonl.gz")
    pairs = [(ink.annotations["label"], read(ink).text) for _, ink in zip(range(60), inks, strict=False)]
    assert sum(Levenshtein.distance(*pair) for pair in pairs) < 0.15 * sum(len(label) for label, _ in pairs)
