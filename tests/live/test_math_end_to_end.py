"""The shipped math model, through the interfaces that users call."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec import Ink, Recognizer
from inkrec.replay import timeline
from inkrec.resources import shipped_model


def line(*corners):
    """A polyline with as many points as a pen gives."""
    pieces = [np.linspace(start, end, 12) for start, end in zip(corners, corners[1:], strict=False)]
    return np.concatenate(pieces).tolist()


def x_at(left, top=10):
    return [line((left, top), (left + 26, top + 30)), line((left + 26, top), (left, top + 30))]


def seven_at(left, top=-5):
    return [
        line((left, top), (left + 28, top), (left + 8, top + 45)),
        line((left + 7, top + 23), (left + 29, top + 23)),
    ]


PLUS = [line((42, 24), (68, 24)), line((55, 11), (55, 37))]
SUM = [*x_at(0), *PLUS, *seven_at(84)]


def text(strokes):
    return inkrec.recognize(strokes).text


def test_points_one_by_one_give_the_same_as_the_whole_ink():
    seen = []
    pad = Recognizer(on_result=seen.append)
    for event in timeline(Ink.of(SUM)):
        event.send(pad)
    assert seen == [inkrec.recognize(SUM[:count]) for count in range(1, len(SUM) + 1)]
    assert pad.result.text == "x+7"


@given(st.lists(st.tuples(st.sampled_from(["add", "add", "erase", "undo", "redo"]), st.integers(0, 5)), max_size=12))
def test_any_edits_end_in_the_result_of_a_fresh_recognition(edits):
    pad = Recognizer()
    for edit, number in edits:
        if edit == "add":
            pad.add_stroke(SUM[number])
        elif edit == "erase":
            pad.erase(*list(pad.strokes)[number : number + 1])
        else:
            getattr(pad, edit)()
    fresh, ids = inkrec.recognize(pad.ink), list(pad.strokes)
    assert (pad.result.text, pad.result.confidence) == (fresh.text, fresh.confidence)
    assert [list(s.strokes) for s in pad.result.symbols] == [[ids[i] for i in s.strokes] for s in fresh.symbols]
    assert sorted(i for symbol in pad.result.symbols for i in symbol.strokes) == ids


@pytest.mark.parametrize(
    "odd",
    [
        lambda stroke: [point for point in stroke for _ in range(3)],
        lambda stroke: [(*point, 5) for point in stroke],
        lambda stroke: [(*point, -10 * n) for n, point in enumerate(stroke)],
        lambda stroke: [(*point, n) if n % 2 else point for n, point in enumerate(stroke)],
        lambda stroke: np.array(stroke) * 1e-4 - 3,
        lambda stroke: np.array(stroke) * 1e4 + 1e9,
    ],
    ids=["repeated points", "equal times", "backward times", "missing times", "tiny units", "huge units"],
)
def test_how_a_device_records_does_not_matter(odd):
    assert text(map(odd, SUM)) == "x+7"


def test_a_tap_is_a_dot():
    assert text([[(3, 4)]]) in (".", r"\cdot")
    assert text([*seven_at(0), [(38, 39)], *seven_at(48)]) == "7.7"


def test_a_bar_may_come_much_later():
    assert text([*SUM[:2], *SUM[3:], SUM[2]]) == "x+7"
    assert text([*x_at(0, -20), *seven_at(0, 38), *PLUS, *seven_at(84), line((-6, 24), (34, 24))]) == r"\frac{x}{7}+7"


def test_a_lone_symbol():
    assert (text(seven_at(0)), text(PLUS)) == ("7", "+")


def test_a_pin_holds_through_later_strokes_until_it_is_undone():
    pad = Recognizer()
    pad.pin(pad.add_strokes(SUM[:4])[:2], "y")
    pad.add_strokes(SUM[4:])
    assert pad.result.text == "y+7"
    pad.unpin([0])
    assert pad.result.text == "x+7"
    pad.undo()
    assert pad.result.text == "y+7"


def test_a_remembered_correction_is_read_in_new_ink():
    spiral = np.array([(13 + t * math.cos(t), 25 + t * math.sin(t)) for t in np.linspace(0, 16, 90)])
    pad = Recognizer()
    pad.pin(pad.add_strokes([spiral, *SUM[2:]])[:1], r"\circledcirc", remember=True)
    pad.add_strokes([spiral * (1, 1.1) - (0, 2), *SUM[2:]], clear=True)
    assert pad.result.text == r"\circledcirc+7"


def test_a_file_is_recognized_and_replayed(cli, tmp_path):
    inkrec.save(path := tmp_path / "sum.inkml", Ink.of(SUM))
    assert cli("recognize", path) == (0, "x+7\n", "")
    assert "<mi>x</mi>" in cli("recognize", path, "--format", "mathml").out
    assert cli("replay", path, "--speed", "inf").out.splitlines()[-1] == "x+7"


def test_a_valid_file_with_no_strokes_says_so(cli, tmp_path):
    (path := tmp_path / "blank.inkml").write_text('<ink xmlns="http://www.w3.org/2003/InkML"/>')
    assert cli("recognize", path) == (0, "\n", f"inkrec: {path}: holds no ink\n")


@pytest.mark.parametrize("command", ["recognize", "replay", "eval"])
@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\0\0", b"<ink><trace>1 2, 3", b"<ink><trace>1 x</trace></ink>"]
)
def test_a_bad_file_gets_one_line_that_names_it(cli, tmp_path, command, content):
    (path := tmp_path / "bad.inkml").write_bytes(content)
    status, out, err = cli(command, path)
    assert (status, out, err.count("\n")) == (1, "", 1) and err.startswith(f"inkrec: {path}: ")


def test_what_convert_recognizes_is_what_eval_reads(cli, tmp_path):
    inkrec.save(source := tmp_path / "sum.jsonl", Ink.of(SUM))
    assert cli("convert", source, target := tmp_path / "sum.inkml", "--recognize") == (0, "", "")
    stored = inkrec.load(target).annotations
    assert (stored["label"], [symbol["strokes"] for symbol in stored["symbols"]]) == ("x+7", [[0, 1], [2, 3], [4, 5]])
    assert "exact       100.00%" in cli("eval", target).out


@pytest.mark.parametrize(
    ("label", "printed"),
    [("50%", r"\text{50\%}"), ("}", r"\text{\}}"), (r"\input", r"\text{\textbackslash{}input}"), (r"\wp", r"\wp")],
)
def test_a_users_label_cannot_break_the_latex(label, printed):
    pad = Recognizer()
    pad.pin(pad.add_strokes(SUM)[:2], label)
    assert (pad.result.text, pad.result.symbols[0].label) == (f"{printed}+7", label)


def test_another_domains_model_is_refused():
    with pytest.raises(inkrec.InkError, match="not a model of the math domain"):
        inkrec.recognize(SUM, model=shipped_model("logic"))
