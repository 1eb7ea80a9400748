"""The shipped grammar and model, on made-up sketches."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shape_sketches import FIGURES, RECTANGLE, arrow, closed, dashed, drawn, oval, shuffled, sides, through, zigzag

import inkrec
from inkrec.features.primitives.fits import distances
from inkrec.resources import shipped_grammar
from inkrec_demo.hand import inked, letters

THIN = [0, 400, 400 + 40j, 40j]
HABITS = [
    *((label, [closed(corners)]) for label, corners in FIGURES.items()),
    *((f"dashed_{label}", dashed(closed(FIGURES[label]), 20)) for label in ("rectangle", "triangle", "diamond")),
    ("rectangle", [through(90, 200, 200 + 120j, 120j, 0, 90)]),
    ("rectangle", [through(25, 200, 200 + 120j, 120j, 20j)]),
    ("rectangle", [closed(RECTANGLE * 2)]),
    ("rectangle", [closed(RECTANGLE), closed(RECTANGLE) + 2 + 2j]),
    ("rectangle", [closed(RECTANGLE), through(2j, 200 + 2j)]),
    ("rectangle", [through(a - (b - a) * 0.08, b + (b - a) * 0.08) for a, *_, b in sides(RECTANGLE)]),
    ("polygon", [closed([0, 80, 80 + 100j, 200 + 100j, 200 + 180j, 180j])]),
    ("circle", [oval(150, 150)]),
    ("circle", [oval(150, 150, turns=2)]),
    ("circle", [oval(150, 150), oval(155, 153, 2)]),
    ("circle", [oval(150, 150, 0, 0.5), oval(150, 150, np.pi, 0.5)]),
    ("ellipse", [oval(300, 50, 1)]),
    ("dashed_circle", dashed(oval(200, 200), 14)),
    ("dashed_ellipse", dashed(oval(300, 160), 16)),
    ("line", [through(0, 200, 190 + 6j)]),
    ("dashed_line", dashed(through(0, 300), 6)),
    ("arrow", arrow()),
    ("arrow", [through(0, 220), through(220, 185 + 21j), through(220, 185 - 21j)]),
    ("arrow", [through(0, 220, 185 + 21j, 220, 185 - 21j)]),
    ("arrow", [*dashed(through(0, 230), 6), arrow()[1]]),
]


def read(strokes, **options):
    return inkrec.recognize(strokes, "shapes", **options)


def points(lines):
    return np.concatenate([np.array(line) @ (1, 1j) for line in lines])


def page():
    figures = [sides(RECTANGLE), [oval(240, 120)], arrow(), dashed(closed(RECTANGLE), 16), [zigzag(14)]]
    return [stroke for n, paths in enumerate(figures) for stroke in drawn(paths, 20 * (n == 1), 420 * n)]


@pytest.mark.parametrize(("label", "paths"), HABITS)
def test_a_shape_is_one_symbol_whose_outline_stays_on_the_ink(label, paths):
    strokes = drawn(paths)
    (symbol,) = read(strokes).symbols
    assert (symbol.label, symbol.strokes) == (label, tuple(range(len(strokes))))
    gaps = np.min([distances(points(strokes), points([line])) for line in symbol.outline], axis=0)
    assert np.median(gaps) < 3 and gaps.max() < 20


@given(st.sampled_from(sorted(FIGURES)), st.integers(0, 1000), st.sampled_from([1e-6, 1.0, 1e6]))
def test_order_direction_and_units_do_not_matter(label, seed, unit):
    strokes = drawn(shuffled(sides(FIGURES[label]), np.random.default_rng(seed)))
    assert read([np.array(stroke) * unit for stroke in strokes]).text == label


@pytest.mark.parametrize("degrees", [0, 3, 20, -35, 90])
@pytest.mark.parametrize("paths", [[closed(THIN)], sides(THIN)])
def test_a_thin_rectangle_keeps_its_proportions_and_tilt(paths, degrees):
    (symbol,) = read(drawn(paths, degrees)).symbols
    short, _, _, long = sorted(np.diff(points(symbol.outline)), key=abs)
    assert symbol.label == "rectangle"
    assert abs(long) / abs(short) == pytest.approx(10, rel=0.08)
    assert abs((np.angle(long, deg=True) - degrees + 90) % 180 - 90) < 1


def test_an_arrow_lists_its_line_and_head():
    (symbol,) = read(drawn(arrow(), 40)).symbols
    assert [(part.label, part.strokes) for part in symbol.parts] == [("line", (0,)), ("arrow_head", (1,))]


def test_rings_stay_two_circles():
    assert read(drawn([oval(200, 200), oval(160, 160)])).text == "circle, circle"


def test_writing_and_scribbles_stay_ink():
    word = inked(letters("start")).strokes
    left, top = np.min([stroke.box[:2] for stroke in word], axis=0)
    right, bottom = np.max([stroke.box[2:] for stroke in word], axis=0)
    frame = closed([complex(x, y) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]] * np.array(100))
    frame = (
        (left + right) / 2
        + frame.real / 150 * (right - left)
        + 1j * ((top + bottom) / 2 + frame.imag / 100 * (bottom - top))
    )
    result = read([*drawn([frame]), *word, *drawn([zigzag(14)], at=right + 400)])
    assert result.text == "rectangle"
    assert [symbol.strokes for symbol in result.symbols if symbol.label != "ink"] == [(0,)]


@given(st.lists(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), min_size=1, max_size=6), max_size=6))
def test_no_ink_is_lost(strokes):
    result = read(strokes)
    assert sorted({stroke for symbol in result.symbols for stroke in symbol.strokes}) == list(range(len(strokes)))
    assert len(ElementTree.fromstring(result.export("svg")).findall(".//*[@data-label]")) == len(result.symbols)
    assert "NaN" not in result.export("excalidraw")


@given(st.lists(st.integers(0, 23), min_size=1, max_size=4, unique=True))
def test_a_result_does_not_depend_on_the_edits(erased):
    pad, strokes = inkrec.Recognizer("shapes"), page()
    pad.add_strokes(strokes[:-2])
    for stroke in strokes[-2:]:
        pad.add_stroke(stroke)
    for stroke in erased:
        pad.erase(stroke)
    fresh = read(pad.ink)
    assert [(s.label, s.box, s.confidence) for s in pad.result.symbols] == [
        (s.label, s.box, s.confidence) for s in fresh.symbols
    ]


def test_a_pin_chooses_the_label_and_its_geometry():
    pad = inkrec.Recognizer("shapes")
    ids = pad.add_strokes(drawn([oval(200, 120)]))
    pad.pin(ids, "circle")
    radii = np.abs(points(pad.result.symbols[0].outline))
    assert pad.result.text == "circle" and np.ptp(radii) < 2
    pad.pin(ids, "cloud")
    assert (pad.result.text, pad.result.symbols[0].outline) == ("cloud", ())


def test_a_copy_of_the_grammar_reads_alike(tmp_path):
    (copy := tmp_path / "copy.grammar").write_text(shipped_grammar("shapes").read_text())
    assert read(page(), grammar=copy) == read(page())


def test_exports_hold_native_shapes_and_keep_the_ink():
    result = read(page())
    groups = ElementTree.fromstring(result.export("svg")).findall(".//*[@data-label]")
    assert [(g[0].tag.partition("}")[2], "stroke-dasharray" in g[0].attrib) for g in groups] == [
        ("polygon", False),
        ("ellipse", False),
        ("polyline", False),
        ("polygon", True),
        ("polyline", False),
    ]
    box, ellipse, pointer, frame, scribble = json.loads(result.export("excalidraw"))["elements"]
    assert (box["type"], box["width"] / box["height"]) == ("rectangle", pytest.approx(200 / 120, rel=0.03))
    assert (ellipse["type"], np.degrees(ellipse["angle"])) == ("ellipse", pytest.approx(20, abs=1))
    assert (pointer["type"], frame["strokeStyle"], scribble["type"]) == ("arrow", "dashed", "freedraw")
    assert [pointer["startArrowhead"], pointer["endArrowhead"]].count("arrow") == 1


def test_a_label_stays_text_in_svg():
    pad = inkrec.Recognizer("shapes")
    pad.pin(pad.add_strokes(drawn([zigzag()])), label := '"><script>&')
    assert ElementTree.fromstring(pad.result.export("svg")).find(".//*[@data-label]").get("data-label") == label


def test_a_folder_without_the_model_is_refused(tmp_path):
    with pytest.raises(inkrec.InkError, match="not a model of the shapes domain"):
        read([], model=tmp_path)
