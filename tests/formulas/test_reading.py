"""The shipped math model and grammar, on ink from the project's made-up hand."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from glyphs import turned
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec.classifiers.network import StrokeNetwork
from inkrec.domains.math import latex
from inkrec.resources import shipped_grammar
from inkrec_demo import hand
from inkrec_demo.hand import fraction, inked, letters, lowered, moved, raised, root, row, stacked

SAMPLES = hand.samples()
QUADRATIC = SAMPLES["quadratic"]
SQUARE = raised(letters("x"), letters("2"))
HALF = fraction(letters("a+b"), letters("2"))


def read(writing, **options):
    return inkrec.recognize(inked(writing), **options)


def matrix(opening, lines, closing):
    cells = [
        s for y, line in enumerate(lines) for x, c in enumerate(line) for s in moved(letters(c), 90 + 190 * x, 170 * y)
    ]
    stretch = (1.6, 1.45 * len(lines) - 0.3)
    left, right = ([stroke * stretch for stroke in letters(bracket)] for bracket in (opening, closing))
    return left + cells + moved(right, 190 * len(lines[0]) + 10, 0)


def raised_dot(before, after):
    return row(letters(before), moved(letters("."), 0, -46), letters(after))


def edited_grammar(tmp_path, edit):
    path = tmp_path / "mine.grammar"
    path.write_text(edit(shipped_grammar("math").read_text(encoding="utf-8")), encoding="utf-8")
    return path


@pytest.mark.parametrize("name", SAMPLES)
def test_the_bundled_samples_read_as_labelled(name):
    ink = inkrec.load(f"{hand.__file__.removesuffix('hand.py')}samples/{name}.inkml")
    assert inkrec.recognize(ink).text == ink.annotations["label"] == SAMPLES[name].annotations["label"]


@pytest.mark.parametrize(
    ("writing", "expected"),
    [
        (row(letters("sin"), SQUARE), r"\sin x^{2}"),
        (row(lowered(letters("a"), letters("n")), letters("=2n+1")), "a_{n}=2n+1"),
        (row(raised(letters("(x+1)"), letters("2")), letters("=4")), "(x+1)^{2}=4"),
        (fraction(letters("1"), row(letters("1+"), fraction(letters("1"), letters("x")))), r"\frac{1}{1+\frac{1}{x}}"),
        (moved(letters("3"), -72, -18, 0.5) + root(letters("x+8")), r"\sqrt[3]{x+8}"),
        (row(letters("∫"), SQUARE, letters("dx")), r"\int x^{2}dx"),
        (row(letters("y="), letters("max"), letters("(a+b)")), r"y=\max(a+b)"),
        (letters("x=2.5"), "x=2.5"),
        (raised_dot("x=0", "25"), "x=0.25"),
        (raised_dot("x=10", "25"), r"x=10\cdot 25"),
        (row(letters("x") + moved(letters("-"), 0, -42), letters("=3")), r"\bar{x}=3"),
        (matrix("[", ["12", "34"], "]"), r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}"),
        (matrix("(", ["n", "k"], ")"), r"\binom{n}{k}"),
        (letters("2(x+"), "2(x+"),
        (row(letters("2+"), root(letters("x+1"))[:1]), r"2+\sqrt{}"),
    ],
)
def test_constructs(writing, expected):
    assert read(writing).text == expected


def test_a_result_ties_each_symbol_to_its_strokes_and_offers_five_alternatives():
    result = inkrec.recognize(QUADRATIC)
    first = result.symbols[0]
    assert (first.label, first.strokes) == ("x", (0, 1))
    points = np.concatenate([stroke.xy for stroke in QUADRATIC.strokes[:2]])
    assert first.box == (*points.min(axis=0), *points.max(axis=0))
    assert len({result.text, *(alternative.text for alternative in result.alternatives)}) == 6
    chances = [result.confidence, *(alternative.confidence for alternative in result.alternatives)]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1.001


def test_removing_a_rule_changes_the_reading(tmp_path):
    assert read(SQUARE).text == "x^{2}"
    rule = 'Term -> Atom high:Row if sup(Atom, high), no sub(Atom)  ends Atom  => "$Atom^{$high}"'
    result = read(SQUARE, grammar=edited_grammar(tmp_path, lambda text: text.replace(rule, "")))
    assert "^" not in result.text
    assert sorted(stroke for symbol in result.symbols for stroke in symbol.strokes) == [0, 1, 2]


def test_a_users_rule_adds_a_construct(tmp_path):
    rule = 'Atom -> a:"=" b:"=" if right(a, b), near(a, b)  @20  => "\\equiv"\n'
    assert read(letters("a==b")).text == "a==b"
    assert read(letters("a==b"), grammar=edited_grammar(tmp_path, lambda text: text + rule)).text == r"a\equiv b"


def test_ink_that_the_grammar_cannot_read_is_reported(tmp_path):
    grammar = edited_grammar(tmp_path, lambda _: 'version 1\nstart Two\nTwo -> "2"\n')
    result = read(letters("2+"), grammar=grammar)
    assert (result.text, result.problems) == ("2", ("the ink at stroke 1 fits no rule of the grammar",))
    assert sorted(symbol.strokes for symbol in result.symbols) == [(0,), (1,), (2,)]


def test_lines_and_columns_are_read_each_on_its_own():
    formulas = [letters("x+1=4"), HALF, letters("y=2x")]
    page = read(formulas[0] + moved(formulas[2], 0, 620) + moved(formulas[1], 1500, 0))
    assert [line.text for line in page.lines] == [read(formula).text for formula in formulas]
    assert page.text == r"x+1=4 \\ \frac{a+b}{2} \\ y=2x"
    assert [line.text for line in read(formulas[0] + moved(formulas[2], 0, 170)).lines] == ["x+1=4", "y=2x"]


def test_a_new_stroke_reads_only_its_own_line_again(monkeypatch):
    pad = inkrec.Recognizer()
    pad.add_strokes(inked([stroke for line in range(8) for stroke in moved(letters("y=2x+1"), 0, 600 * line)]))
    assessed, assess = [], StrokeNetwork.assess
    monkeypatch.setattr(StrokeNetwork, "assess", lambda *args: assessed.append(len(args[1])) or assess(*args))
    pad.add_stroke(inked(moved(letters("y=2x+13"), 0, 1200)).strokes[-1])
    assert (assessed, pad.result.lines[2].text) == ([11], "y=2x+13")


@pytest.mark.parametrize("at", [(200, -170), (3000, 900)])
def test_a_stray_tap_is_listed_but_not_printed(at):
    result = read([*letters("x+1=4"), np.array([at], float)])
    assert result.text == "x+1=4"
    assert [symbol.strokes for symbol in result.symbols if symbol.label == "stray"] == [(9,)]


def test_a_symbol_traced_twice_is_one_symbol():
    writing = letters("2x+3")
    assert read([writing[0], writing[0] + (3, -2), *writing[1:]]).text == "2x+3"


@pytest.mark.parametrize("degrees", [-22, 22])
def test_a_sloping_line_is_levelled_and_keeps_its_own_boxes(degrees):
    ink = inked(turned(letters("2x+3=8-4x"), np.radians(degrees)))
    result = inkrec.recognize(ink)
    assert (result.text, result.symbols[0].box) == ("2x+3=8-4x", ink.strokes[0].box)


def test_pins_decide_labels_and_groupings():
    pad = inkrec.Recognizer()
    ids = pad.add_strokes(inked(letters("2x=8")))
    pad.pin(ids[:1], "z")
    assert pad.result.text == "zx=8"
    pad.pin(ids[3:4])
    assert {(ids[3],), (ids[4],)} <= {symbol.strokes for symbol in pad.result.symbols}
    assert pad.result.text.startswith("zx")


def test_an_alphabet_restricts_the_labels():
    assert read(letters("2x+8"), alphabet="z x + 8").text == "zx+8"
    with pytest.raises(inkrec.InkError, match="names é"):
        read(letters("2"), alphabet="2 é")


def test_recognition_does_not_import_torch():
    script = "import sys, inkrec; inkrec.recognize([[(0, 0), (9, 9)]]); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@given(st.floats(-1e5, 1e5), st.floats(-1e5, 1e5), st.floats(-3, 4))
def test_moving_and_scaling_change_nothing(across, down, exponent):
    strokes = [stroke.xy * 10**exponent + (across, down) for stroke in QUADRATIC.strokes]
    result, usual = inkrec.recognize(strokes), inkrec.recognize(QUADRATIC)
    assert [(s.label, s.strokes) for s in result.symbols] == [(s.label, s.strokes) for s in usual.symbols]
    assert result.confidence == pytest.approx(usual.confidence, abs=0.01)


@given(st.lists(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 120)), min_size=1, max_size=5), max_size=14))
def test_any_scribble_keeps_every_stroke_and_prints_well_formed_math(strokes):
    result = inkrec.recognize(strokes)
    assert sorted(stroke for symbol in result.symbols for stroke in symbol.strokes) == list(range(len(strokes)))
    for text in (result.text, *(alternative.text for alternative in result.alternatives)):
        bare = text.replace(r"\{", "").replace(r"\}", "")
        assert bare.count("{") == bare.count("}")
    ElementTree.fromstring(result.export("mathml"))


def test_limits_stack_on_a_sum():
    result = read(row(stacked(letters("n"), letters("∑"), letters("k=1"), 0.55), letters("2k")))
    (total, *_) = latex.parse(result.text)
    assert (total.name, latex.render(total.sub), latex.render(total.sup)) == (r"\sum", "k=1", "n")
