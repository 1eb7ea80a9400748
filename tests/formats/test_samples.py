"""Files that real programs wrote, against the facts that are listed beside them."""

import json

import pytest

from inkrec.formats import SUFFIXES, load, load_all, save
from inkrec.ink import InkError, enclosing


def facts(inks):
    strokes = [stroke for ink in inks for stroke in ink.strokes]
    left, top, right, bottom = enclosing([stroke.box for stroke in strokes] or [(0, 0, 1, 1)])
    return {
        "strokes": len(strokes),
        "points": sum(map(len, strokes)),
        "width_over_height": pytest.approx((right - left) / (bottom - top), abs=0.001),
        "timed": any(stroke.t is not None for stroke in strokes),
    }


def test_every_sample_matches_its_facts_also_when_converted(shared, tmp_path):
    for expected in json.loads((shared / "files/expected.json").read_text()):
        path = shared / "files" / expected["file"]
        assert path.suffix in SUFFIXES
        if expected["strokes"] is None:
            with pytest.raises(InkError, match="filled outlines"):
                load(path)
            continue
        inks = list(load_all(path))
        found = facts(inks)
        known = [key for key in found if expected[key] is not None]
        assert {key: found[key] for key in known} == {key: expected[key] for key in known}, path.name
        for suffix in ("inkml", "jsonl", "svg"):
            save(tmp_path / f"copy.{suffix}", inks)
            copies = list(load_all(tmp_path / f"copy.{suffix}"))
            assert [(c.id, c.annotations) for c in copies] == [(ink.id, ink.annotations) for ink in inks]
            assert facts(copies) == found


def test_pages_and_words_stay_apart(shared):
    words = load_all(shared / "files/unipen/nici_printed.dat")
    assert [(word.annotations["label"], len(word.strokes)) for word in words] == [("abdomen", 8), ("abstinent", 10)]
    assert len(list(load_all(shared / "files/xournal/Setsquare_annotations.xopp"))) == 4


def test_crohme_symbols_cover_the_strokes(shared):
    symbols = load(shared / "files/inkml_crohme/MfrDB1843.inkml").annotations["symbols"]
    assert sorted(index for symbol in symbols for index in symbol["strokes"]) == list(range(23))
