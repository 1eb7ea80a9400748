import json
from xml.etree import ElementTree

import numpy as np
import pytest
from diagram_sketches import gate, tip, unsteady, wire
from glyphs import GLYPHS, placed, polyline, rewritten, shaky, turned
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec import Ink, InkError
from inkrec.spotting import Index
from inkrec.spotting.groups import groups_of
from inkrec.spotting.trail import Trail

KINDS = ["and", "nand", "or", "xor", "nor", "not"]


def circuit():
    """Gates in a row with wires that touch them, and each gate's strokes."""
    strokes, owned = [], {}
    for place, label in enumerate(KINDS):
        x = 220 * place
        for y in (0,) if label == "not" else (-15, 15):
            strokes += wire((x - 90, y), (x + 4, y))
        drawn = gate(label, x, 0)
        owned[label] = tuple(range(len(strokes), len(strokes) + len(drawn)))
        strokes += drawn + wire(tip(label, x, 0), (x + 130, 0), (x + 130, 90))
    return unsteady(strokes), owned


PAGE, OWNED = circuit()


@pytest.mark.parametrize("label", KINDS)
def test_a_gate_is_found_among_touching_wires_and_lookalikes(label):
    best = inkrec.spot(placed(shaky(gate(label, 0, 0)), 5, 5, 0.01), Ink.of(PAGE))[0]
    points = np.concatenate([PAGE[stroke] for stroke in OWNED[label]])
    assert best.strokes == OWNED[label]
    assert best.box == (*points.min(axis=0), *points.max(axis=0))
    assert best.score > 0.5


@pytest.mark.parametrize("seed", range(4))
def test_strokes_written_at_different_times_are_found(seed):
    page = rewritten(PAGE + placed(GLYPHS["face"], 300, 70), seed)
    best = inkrec.spot(shaky(GLYPHS["face"]), [page])[0]
    assert len(best.strokes) == 4
    assert best.box == pytest.approx((300, 70, 400, 170), abs=1)


def test_a_symbol_is_found_within_a_stroke_that_runs_on():
    joined = np.vstack([polyline((-200, 330), (20, 300)), placed(GLYPHS["star"], 0, 200)[0]])
    best = inkrec.spot(GLYPHS["star"], [[*PAGE, joined]])[0]
    assert best.strokes == (len(PAGE),)
    assert best.box == pytest.approx((0, 200, 100, 300), abs=15)


def test_a_symbol_of_many_strokes_is_found():
    sun = [polyline(20 * way, 50 * way) for way in (np.array([np.cos(k), np.sin(k)]) for k in np.arange(10) * 0.628)]
    assert inkrec.spot(shaky(sun), [placed(sun, 0, 200) + PAGE])[0].strokes == tuple(range(10))


def test_a_turned_symbol_is_found_on_request():
    query = turned(gate("nand", 0, 0), 2.0)
    best = inkrec.spot(query, [PAGE], any_angle=True)[0]
    assert best.strokes == OWNED["nand"]
    assert all(hit.score < best.score / 2 for hit in inkrec.spot(query, [PAGE]))


def test_an_absent_symbol_has_no_good_hit():
    assert inkrec.spot(GLYPHS["star"], [PAGE], threshold=0.3) == []


def test_an_index_gives_the_same_hits_as_its_pages():
    pages, query = [[], PAGE, placed(PAGE[:6], 0, 0, 3)], gate("and", 0, 0)
    index = Index(pages[:2])
    assert (index.add(pages[2]), len(index)) == (2, 3)
    hits = inkrec.spot(query, index)
    assert hits == inkrec.spot(query, pages)
    assert {hit.page for hit in hits[:2]} == {1, 2}
    assert inkrec.spot(query, index, top=1) == hits[:1]


inks = st.lists(
    st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=6), min_size=1, max_size=9
)


@pytest.mark.filterwarnings("error")
@given(inks, inks, st.sampled_from([1e-12, 1, 1e12]))
def test_any_ink_gives_ranked_hits_on_the_page(query, page, scale):
    hits = inkrec.spot(query, [[np.array(stroke) * scale for stroke in page]], threshold=0)
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1
    assert np.abs([hit.box for hit in hits]).max() <= 3.001 * scale


def test_groups_grow_in_step_with_the_page():
    def count(copies):
        strokes = [stroke for row in range(copies) for stroke in placed(PAGE, 0, 400 * row)]
        return len(groups_of(Trail(Ink.of(strokes).strokes), 0).strokes)

    assert count(16) < 1.2 * 16 * count(1)


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ([], {}, "no strokes"),
        (PAGE * 2, {}, "at most"),
        (PAGE[:1], {"top": 0}, "top"),
        (PAGE[:1], {"threshold": 2}, "0 and 1"),
    ],
)
def test_bad_requests_are_refused(query, options, message):
    with pytest.raises(InkError, match=message):
        inkrec.spot(query, [PAGE], **options)


def test_the_command_ranks_draws_and_carries_on_past_a_bad_file(run, ink_file, tmp_path):
    query = ink_file("query", {"strokes": gate("xor", 0, 0)})
    pages = ink_file("pages", {"id": "blank", "strokes": []}, {"id": "<b>", "strokes": PAGE})
    picture = tmp_path / "hits.svg"
    status, printed = run(
        "spot", query, tmp_path / "gone.inkml", pages, "--top", 1, "--format", "jsonl", "--draw", picture
    )
    hit = json.loads(printed.out)
    assert (status, hit["id"], tuple(hit["strokes"])) == (1, "<b>", OWNED["xor"])
    assert "gone.inkml" in printed.err
    assert f"{pages}:<b>" in ElementTree.parse(picture).getroot().itertext()
    assert run("spot", query, pages)[1].out.split("\t")[1] == f"{pages}:<b>"
    assert "several inks" in run("spot", pages, pages)[0]
    assert "replace an input" in run("spot", query, picture, "--draw", picture)[0]


def test_training_gives_a_model_that_spots(run, ink_file, tmp_path):
    pytest.importorskip("torch")
    page = {"strokes": PAGE, "symbols": [{"label": label, "strokes": own} for label, own in OWNED.items()]}
    pages, out = ink_file("page", page), tmp_path / "model"
    assert not run("train", "spotting", pages, "--out", out, "--steps", 100)[0]
    index = Index([PAGE], model=out)
    best = {label: inkrec.spot(shaky(gate(label, 0, 0)), index, threshold=0)[0] for label in KINDS}
    assert {label: hit.strokes for label, hit in best.items()} == OWNED
    query = ink_file("query", {"strokes": shaky(gate("or", 0, 0))})
    hit = json.loads(run("spot", query, pages, "--model", out, "--top", 1, "--format", "jsonl")[1].out)
    assert hit["score"] == round(best["or"].score, 4)
    assert "no spotting.npz" in run("spot", query, pages, "--model", tmp_path)[0]
    with pytest.raises(InkError, match="made with"):
        inkrec.spot(PAGE[:1], index, model=out)


@given(st.lists(inks, min_size=1, max_size=8), st.integers(0, 99))
def test_a_scattered_page_keeps_each_symbol_whole(drawings, seed):
    pytest.importorskip("torch")
    from inkrec.training.spotting.scatter import scattered

    page, members = scattered([Ink.of(drawing).strokes for drawing in drawings], np.random.default_rng(seed))
    assert [stroke for group in members for stroke in group] == list(range(len(page)))
    assert [len(group) for group, label in members.items() if label == "symbol"] == list(map(len, drawings))


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ({}, "needs a label"),
        ({"symbols": [{"label": "x", "strokes": [99]}]}, "needs a label"),
        ({"label": "x"}, "none"),
    ],
)
def test_bad_training_data_is_refused(run, ink_file, tmp_path, notes, message):
    pytest.importorskip("torch")
    assert message in run("train", "spotting", ink_file("data", {"strokes": PAGE, **notes}), "--out", tmp_path)[0]
