"""Loading, saving and converting."""

import gzip
import subprocess
import sys

import numpy as np
import pytest
from fake_domain import REFUSED, FakeReader
from hypothesis import given
from hypothesis import strategies as st

from inkrec.cli import main
from inkrec.formats import load, load_all, read_records, save
from inkrec.ink import Ink, InkError, Stroke
from inkrec.result import Result, Symbol

RECORD = '{"id": "a", "label": "x", "strokes": [[[1, 2, 0], [3, 4, 8]]]}\n'
values = st.floats(-1e15, 1e15) | st.integers(-999, 999)
anything = st.recursive(st.none() | st.integers() | st.text(max_size=5), st.lists, max_leaves=3)


@st.composite
def strokes(draw):
    table = np.array(draw(st.lists(st.tuples(values, values, values, values), min_size=1, max_size=4)), dtype=float)
    return Stroke(table[:, :2], *(column if draw(st.booleans()) else None for column in table.T[2:]))


@st.composite
def pages(draw):
    drawn = tuple(draw(st.lists(strokes(), max_size=3)))
    symbol = st.fixed_dictionaries({"label": st.text(), "strokes": st.lists(st.integers(0, 2), max_size=2)})
    fields = {"label": st.text() | anything, "symbols": st.lists(symbol, max_size=2) | anything, "x": anything}
    return Ink(drawn, draw(st.text(min_size=1)), draw(st.fixed_dictionaries({}, optional=fields)))


def plain(ink):
    channels = [[None if c is None else c.tolist() for c in (s.xy, s.t, s.pressure)] for s in ink.strokes]
    return ink.id, ink.annotations, channels


@pytest.mark.parametrize("suffix", ["inkml", "jsonl", "jsonl.gz", "svg"])
@given(inks=st.lists(pages(), min_size=1, max_size=3))
def test_what_is_written_reads_back_the_same(tmp_path_factory, suffix, inks):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    save(path, inks)
    assert list(map(plain, load_all(path))) == list(map(plain, inks))


def test_a_bad_record_does_not_cost_the_others(write):
    path = write(RECORD[:20] + "\n\n\n" + RECORD + '{"strokes": 3}\r\n' + RECORD, "many.jsonl")
    first, good, bad, last = read_records(path)
    assert "line 1: the JSON is cut off" in str(first)
    assert "line 5: " in str(bad)
    assert (good.annotations, last.id) == ({"label": "x"}, "a")
    with pytest.raises(InkError, match="line 1"):
        next(load_all(path))


def test_a_first_line_of_junk_is_one_bad_record(write):
    assert [type(record) for record in read_records(write("junk\n" + RECORD, "a.jsonl"))] == [InkError, Ink]


def test_the_records_before_a_cut_are_delivered(write):
    *good, error = read_records(write(gzip.compress(RECORD.encode() * 3)[:-4], "cut.jsonl.gz"))
    assert [ink.id for ink in good] == ["a"] * 3
    assert "cut off" in str(error)


def test_load_wants_one_ink(write, tmp_path):
    with pytest.raises(InkError, match="several"):
        load(write(RECORD * 2))
    with pytest.raises(InkError, match="missing.inkml: No such file"):
        load(tmp_path / "missing.inkml")


def test_results_are_saved_by_position_after_strokes_were_erased(tmp_path):
    symbols = (Symbol("1", (7,), (0, 0, 0, 0), 1), Symbol("x", (2, 4), (0, 0, 0, 0), 1))
    save(tmp_path / "a.inkml", Ink.of([[(0, 0)]] * 3), Result("1x", symbols=symbols))
    annotations = load(tmp_path / "a.inkml").annotations
    assert annotations["label"] == "1x"
    assert annotations["symbols"] == [{"label": "1", "strokes": [2]}, {"label": "x", "strokes": [0, 1]}]


def convert(*args):
    with pytest.raises(SystemExit) as stop:
        main(["convert", *map(str, args)])
    return stop.value.code


def test_convert(write, tmp_path, capsys):
    source = write(RECORD * 2)
    assert convert(source, tmp_path / "out.inkml") == 0
    assert list(map(plain, load_all(tmp_path / "out.inkml"))) == list(map(plain, load_all(source)))
    assert convert(write("<ink/>"), tmp_path / "out.svg") == 0
    assert "holds no ink" in capsys.readouterr().err


def test_convert_stores_what_it_recognizes(write, tmp_path, monkeypatch):
    monkeypatch.setattr("inkrec.domains.shapes.open_reader", FakeReader)
    assert convert(write(RECORD), tmp_path / "out.inkml", "--domain", "shapes") == 0
    expected = {"label": "1", "symbols": [{"label": "1", "strokes": [0]}], "recognizer": "inkrec", "domain": "shapes"}
    assert load(tmp_path / "out.inkml").annotations == expected
    source = write(RECORD + f'{{"id": "b", "strokes": [[[{REFUSED}, 0]]]}}')
    assert convert(source, tmp_path / "out.svg", "--domain", "shapes") == f"inkrec: {source}:b: refused"


def test_the_longest_name_is_written_and_bare_strokes_are_refused(tmp_path):
    save(path := tmp_path / f"{'n' * 249}.inkml", Ink([[(1, 2)]]))
    assert len(load(path).strokes) == 1
    with pytest.raises(InkError, match="takes an Ink"):
        save(path, [[(1, 2)]])


def test_utf_16_is_read_as_a_document_and_refused_once_as_lines(write, refusal):
    for encoding in ("utf-16-le", "utf-16-be"):
        assert load(write(f"\ufeff{RECORD}".encode(encoding), "a.json")).id == "a"
        assert "save it as UTF-8" in refusal(f"\ufeff{RECORD * 3}".encode(encoding), "a.jsonl")


def test_convert_loses_nothing(write, tmp_path):
    source = write(RECORD, "in.jsonl")
    (tmp_path / "link.jsonl").symlink_to(source)
    assert "replace the input" in convert(source, tmp_path / "link.jsonl")
    assert "line 2" in convert(write(RECORD + "{", "bad.jsonl"), source)
    assert "cannot write" in convert(source, tmp_path / "out.png")
    assert source.read_text() == RECORD
    assert len(list(tmp_path.iterdir())) == 3


def test_the_common_formats_need_no_heavy_library(write):
    script = "import sys, inkrec.formats as f; [f.load(p) for p in sys.argv[1:]]; print(*sys.modules)"
    paths = write(RECORD, "a.jsonl"), write("<ink/>", "a.inkml")
    output = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True, check=True).stdout
    assert not {"scipy", "svgelements", "rmscene", "onnxruntime", "rich"} & {*output.split()}
