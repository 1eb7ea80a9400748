import json
import pickle

import numpy as np
import pytest
from glyphs import GLYPHS, arc, placed, polyline, rewritten, shaky, turned
from hypothesis import given
from hypothesis import strategies as st

from inkrec import InkError, Templates
from inkrec.cli import main

seeds = st.integers(0, 2**16)
names = st.sampled_from(sorted(GLYPHS))
coordinates = st.floats(-1e6, 1e6)
drawings = st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=9), min_size=1, max_size=4)


def taught(glyphs=GLYPHS, **settings):
    templates = Templates(**settings)
    for label, drawing in glyphs.items():
        templates.add(label, drawing)
    return templates


def best(templates, drawing, **options):
    found = templates.classify(drawing, **options)
    return found[0].label if found else None


@pytest.mark.parametrize("matchers", [("map", "dtw", "cloud"), ["map"], ["dtw"], ["cloud"], ["density"]])
def test_one_example_is_enough(matchers):
    templates = taught(matchers=matchers)
    assert [best(templates, shaky(drawing)) for drawing in GLYPHS.values()] == list(GLYPHS)


@given(names, seeds, st.floats(1e-3, 1e4))
def test_order_direction_place_and_size_change_nothing(name, seed, scale):
    templates, drawing = taught(), shaky(GLYPHS[name], seed)
    (first, *_), (second, *_) = map(templates.classify, (drawing, placed(rewritten(drawing, seed), 7, -3e3, scale)))
    assert first.label == second.label == name
    assert first.confidence == pytest.approx(second.confidence, abs=0.01)


def test_a_loop_may_start_anywhere():
    assert taught(matchers=["dtw"]).classify([arc(0.7, 1.7)])[0].confidence > 0.9


def test_a_shape_may_take_another_number_of_strokes():
    halves = [polyline((0, 0), (0, 100), (100, 100)), polyline((0, 0), (100, 0), (100, 100))]
    assert best(taught(), halves) == "square"


def test_direction_counts_when_asked():
    swipes = {"right": [[(0, 0), (90, 0)]], "left": [[(90, 0), (0, 0)]], "down": [[(0, 0), (0, 90)]]}
    templates = taught(swipes, directed=True)
    assert [best(templates, shaky([polyline(*swipe[0])])) for swipe in swipes.values()] == list(swipes)
    assert best(templates, [[(0, 90), (0, 0)]]) is None


@pytest.mark.parametrize("rotation", ["search", "ica"])
@pytest.mark.parametrize("angle", [0.6, 2.0, 4.4])
def test_rotation_is_optional(rotation, angle):
    glyphs = {name: GLYPHS[name] for name in ("circle", "square", "zigzag", "aitch", "plus")}
    glyphs |= {"line": [polyline((0, 0), (90, 0))]}
    templates = taught(glyphs, rotation=rotation)
    assert [best(templates, turned(shaky(drawing, 1, 0.01), angle)) for drawing in glyphs.values()] == list(glyphs)
    assert best(taught(glyphs), turned(glyphs["zigzag"], angle)) is None


@given(seeds)
def test_scribbles_are_rejected_unless_the_threshold_is_zero(seed):
    scribble = [np.random.default_rng(seed).normal(size=(150, 2)).cumsum(axis=0)]
    assert taught().classify(scribble) == []
    confidences = [candidate.confidence for candidate in taught().classify(scribble, threshold=0)]
    assert confidences and confidences == sorted(confidences, reverse=True)


def test_upside_down_is_a_guess_but_never_a_match():
    templates = taught(GLYPHS | {"vee": [polyline((0, 0), (30, 100), (60, 0))]})
    caret = [polyline((0, 100), (30, 0), (60, 100))]
    assert best(templates, caret) is None
    assert best(templates, caret, threshold=0) == "vee"


def test_lines_dots_and_short_strokes():
    tiny = {"dash": [[(0, 0), (80, 0)]], "bar": [[(5, 0), (5, 80)]], "dot": [[(3, 3)]]}
    templates = taught(GLYPHS | tiny | {"tick": [[(0, 50), (20, 80), (70, 0)]]})
    assert best(templates, [[(0, 0), (30, 1), (61, 0)]]) == "dash"
    assert best(templates, [[(9, 70, 0), (9, 0, 5)]]) == "bar"
    assert best(templates, [[(50, 50)] * 3]) == best(templates, [[(50, 50), (51, 50)]]) == "dot"
    assert best(templates, [polyline((0, 45), (22, 80), (72, 3))]) == "tick"


def test_a_stray_point_before_a_stroke_is_ignored():
    star = shaky(GLYPHS["star"])
    assert taught().classify([star[0][:1], *star]) == taught().classify(star)


@given(drawings, st.sampled_from([None, "search", "ica"]))
def test_any_drawing_gets_finite_confidences(drawing, rotation):
    templates = taught({"star": GLYPHS["star"], "own": drawing}, rotation=rotation)
    found = templates.classify(drawing, threshold=0)
    assert found[0].label == "own"
    assert all(0 <= candidate.confidence <= 1 for candidate in found)


def test_edits_take_effect_and_change_the_revision():
    templates, revisions = Templates(), set()
    assert templates.classify(GLYPHS["star"], threshold=0) == []
    for edit, expected in (
        (lambda: templates.add("a", GLYPHS["circle"]), None),
        (lambda: templates.add("a", GLYPHS["star"]), "a"),
        (lambda: templates.remove("a", 1), None),
        (lambda: templates.add("b", GLYPHS["star"]), "b"),
        (lambda: templates.remove("b"), None),
        (lambda: setattr(templates, "threshold", 0), "a"),
    ):
        edit()
        assert templates.revision not in revisions
        revisions.add(templates.revision)
        assert best(templates, GLYPHS["star"]) == expected
    assert templates.counts() == {"a": 1}


def test_saving_and_pickling_keep_everything(tmp_path):
    templates = taught(GLYPHS | {r"\heartsuit ♥": [arc(0, 0.5)]}, directed=True, rotation="search", threshold=0.2)
    templates.save(tmp_path / "mine.json")
    query = shaky(GLYPHS["face"])
    for copy in (Templates.load(tmp_path / "mine.json"), pickle.loads(pickle.dumps(templates))):
        assert (copy.labels, copy.settings, copy.threshold) == (templates.labels, templates.settings, 0.2)
        assert copy.classify(query) == templates.classify(query)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer"),
        ({"format": "other"}, "not a file of templates"),
        ({"examples": [{"label": "a"}]}, "damaged"),
        ({"examples": [{"label": "a", "strokes": [[[0, "x"]]]}]}, "not a number"),
        ({"settings": {"rotation": "spin"}}, "unknown rotation"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, change, message):
    path = tmp_path / "mine.json"
    taught().save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InkError, match=f"mine.json: .*{message}"):
        Templates.load(path)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda t: t.add("", GLYPHS["star"]),
        lambda t: t.add("two\nlines", GLYPHS["star"]),
        lambda t: t.add("empty", []),
        lambda t: t.remove("unknown"),
        lambda t: t.remove("star", 1),
        lambda t: t.classify(GLYPHS["star"], threshold=2),
        lambda t: Templates(directed=True, matchers=["map"]),
    ],
)
def test_misuse_is_refused_and_loses_nothing(misuse):
    templates = taught()
    with pytest.raises(InkError):
        misuse(templates)
    assert templates.labels == list(GLYPHS)


def test_the_teach_command(tmp_path, capsys):
    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main(["teach", *map(str, args)])
        return stop.value.code or capsys.readouterr().out

    def write(name, **notes):
        record = {"id": name, "strokes": [stroke.tolist() for stroke in GLYPHS[name]], **notes}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record))
        return tmp_path / f"{name}.jsonl"

    mine, star, plus = tmp_path / "mine.json", write("star"), write("plus", label="+")
    run("add", mine, star, "--label", r"\star")
    run("add", mine, plus, plus)
    assert "--label" in run("add", mine, plus, star)
    assert "--directed" in run("add", mine, plus, "--directed")
    assert run("list", mine) == "\\star\t1\n+\t2\n"
    run("remove", mine, "+")
    assert run("classify", mine, star, plus) == "star\t\\star\t1.00\nplus\t\t\n"
    assert "not a file of templates" in run("add", star, plus)
    assert json.loads(star.read_text())["id"] == "star"
