"""The classic classifiers and taught symbols, as the math domain uses them."""

import json

import numpy as np
import pytest
from glyphs import GLYPHS, arc, placed, polyline, shaky
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec import Ink, InkError, Templates
from inkrec.classifiers.classic import open_classic
from inkrec.classifiers.isolated import MATCHERS
from inkrec.classifiers.layout import Layout
from inkrec.classifiers.taught import with_templates
from inkrec.resources import shipped_model
from inkrec.training import classic
from inkrec.training.job import Job

X = placed(GLYPHS["cross"], 0, 35, 0.65)
TWO = [np.vstack([arc(0.45, -0.1, 28, (32, 28)), polyline((52, 48), (2, 100), (68, 100))])]
THREE = [np.vstack([arc(0.4, -0.25, 24, (28, 24)), arc(0.25, -0.42, 26, (28, 74))])]
PLUS = placed(GLYPHS["plus"], 0, 30, 0.6)
BAR = [polyline((0, 0), (110, 0))]
SQUARED_PLUS_THREE = [*X, *placed(TWO, 75, -15, 0.45), *placed(PLUS, 135, 0), *placed(THREE, 225, 0)]
TWO_THIRDS = [*placed(TWO, 20, 0), *placed(BAR, 0, 125), *placed(THREE, 25, 150)]

every_classifier = pytest.mark.parametrize("classifier", ["network", *MATCHERS])
coordinates = st.floats(-1e9, 1e9)
inks = st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=5), min_size=1, max_size=7)


def three_plus(drawing):
    return [*THREE, *placed(PLUS, 85, 0), *placed(shaky(drawing), 175, 0)]


def taught(**glyphs):
    templates = Templates()
    for name, drawing in glyphs.items():
        templates.add(f"\\{name}", drawing)
    return templates


@pytest.mark.parametrize("classifier", MATCHERS)
def test_reads_scripts_and_fractions(classifier):
    assert inkrec.recognize(SQUARED_PLUS_THREE, classifier=classifier).text == "x^{2}+3"
    assert inkrec.recognize(TWO_THIRDS, classifier=classifier).text == r"\frac{2}{3}"


def test_writing_live_gives_the_same_result_as_a_file():
    with inkrec.Recognizer("math", classifier="hmm") as pad:
        for stroke in SQUARED_PLUS_THREE:
            pad.add_stroke(stroke)
        assert pad.result == inkrec.recognize(SQUARED_PLUS_THREE, classifier="hmm")


@given(inks, st.booleans())
def test_evidence_keeps_its_contract_on_any_ink(ink, teach):
    strokes, classifier = Ink.of(ink).strokes, open_classic(shipped_model("math-dtw"), "dtw")
    if teach:
        templates = taught(first=strokes[:1], all=strokes)
        classifier = with_templates(classifier, templates)
    evidence = classifier.assess(strokes)
    groups = sorted({*((row,) for row in range(len(strokes))), tuple(range(len(strokes)))})
    labels, (link, no_child, root) = evidence.label_costs(groups), evidence.relation_costs(groups)
    assert np.array_equal(evidence.same_symbol, evidence.same_symbol.T)
    assert labels.shape == (len(groups), len(evidence.labels)) and np.isfinite(labels.min(axis=1)).all()
    assert link.shape == (len(evidence.relations), len(groups), len(groups))
    assert all((costs >= 0).all() for costs in (labels, link, no_child, root))


@every_classifier
@pytest.mark.parametrize("name", ["star", "face"])
def test_a_taught_symbol_is_read_inside_a_formula(classifier, name):
    templates = taught(star=GLYPHS["star"], face=GLYPHS["face"])
    formula = [*three_plus(GLYPHS[name]), *placed(TWO, 285, -35, 0.45)]
    assert inkrec.recognize(formula, classifier=classifier, templates=templates).text == f"3+\\{name}^{{2}}"


@every_classifier
def test_untaught_symbols_keep_their_reading(classifier):
    templates = taught(star=GLYPHS["star"], mid=[polyline((0, 0), (0, 90))], slash=[polyline((60, 0), (0, 60))])
    plain = inkrec.recognize(SQUARED_PLUS_THREE, classifier=classifier)
    assert inkrec.recognize(SQUARED_PLUS_THREE, classifier=classifier, templates=templates).text == plain.text


def test_a_taught_symbol_does_not_swallow_half_a_fraction():
    perpendicular = [polyline((55, 0), (55, 100)), *placed(BAR, 0, 108)]
    templates = taught(perp=perpendicular)
    assert inkrec.recognize(three_plus(perpendicular), templates=templates).text == r"3+\perp"
    assert inkrec.recognize([*perpendicular, *placed(THREE, 25, 135)], templates=templates).text == r"\frac{1}{3}"


def test_a_known_symbol_may_be_taught_another_shape_while_writing():
    templates = Templates()
    with inkrec.Recognizer("math", templates=templates) as pad:
        *first, last = three_plus(GLYPHS["zigzag"])
        for stroke in first:
            pad.add_stroke(stroke)
        templates.add("7", GLYPHS["zigzag"])
        pad.add_stroke(last)
        assert pad.result.text == "3+7"


def write_records(path, records):
    lines = (
        json.dumps(record | {"id": "", "strokes": [s.round(1).tolist() for s in record["strokes"]]})
        for record in records
    )
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("classifier", MATCHERS)
def test_a_few_lone_symbols_make_a_math_domain(classifier, tmp_path):
    pytest.importorskip("hmmlearn")
    glyphs = {"3": THREE, "+": PLUS, r"\star": GLYPHS["star"]}
    records = [{"label": label, "strokes": shaky(glyphs[label], seed)} for label in glyphs for seed in (1, 2)]
    classic.train(Job("math", (write_records(tmp_path / "mine.jsonl", records),), tmp_path / "model", classifier))
    result = inkrec.recognize(three_plus(GLYPHS["star"]), classifier=classifier, model=tmp_path / "model")
    assert result.text == r"3+\star"


def test_labelled_formulas_teach_a_layout_once(tmp_path, monkeypatch):
    def symbol(label, strokes, parent=None, relation=None):
        return {"label": label, "strokes": strokes, "parent": parent, "relation": relation}

    row = [
        symbol("x", [0, 1]),
        symbol("2", [2], 0, "sup"),
        symbol("+", [3, 4], 0, "right"),
        symbol("3", [5], 2, "right"),
    ]
    fraction = [symbol("-", [1]), symbol("2", [0], 0, "above"), symbol("3", [2], 0, "below")]
    records = [
        {"strokes": shaky(strokes, seed), "symbols": symbols}
        for strokes, symbols in ((SQUARED_PLUS_THREE, row), (TWO_THIRDS, fraction))
        for seed in range(1, 120)
    ]
    job = Job("math", (write_records(tmp_path / "mine.jsonl", records),), tmp_path / "model", "dtw")
    monkeypatch.setattr(classic, "FEWEST_LINKS", 100)
    classic.train(job)
    assert Layout.load(job.out).labels == ("+", "-", "2", "3", "x")
    assert inkrec.recognize(SQUARED_PLUS_THREE, classifier="dtw", model=job.out).text == "x^{2}+3"
    monkeypatch.setattr(classic, "fit_layout", lambda *_: pytest.fail("the layout was fitted again"))
    classic.train(job)


@pytest.mark.parametrize(
    ("domain", "notes", "message"),
    [
        ("text", {"label": "x"}, "takes no dtw"),
        ("math", {}, "no labelled drawings"),
        ("math", {"symbols": [{"label": "x", "strokes": [9]}]}, "positions of its strokes"),
    ],
)
def test_bad_training_data_is_refused(tmp_path, domain, notes, message):
    data = write_records(tmp_path / "mine.jsonl", [{"strokes": X, **notes}])
    with pytest.raises(InkError, match=message):
        classic.train(Job(domain, (data,), tmp_path / "model", "dtw"))
    assert not (tmp_path / "model").exists()


def test_a_model_folder_says_which_classifier_it_holds():
    formula, folder = three_plus(TWO), shipped_model("math-hmm")
    assert inkrec.recognize(formula, model=folder) == inkrec.recognize(formula, classifier="hmm")
    with pytest.raises(inkrec.InkError, match="holds a hmm model, not dtw"):
        inkrec.recognize(formula, model=folder, classifier="dtw")
