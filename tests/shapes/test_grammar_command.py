"""`inkrec grammar learn` and `check`, and the use of what was learnt."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shape_sketches import FIGURES, RECTANGLE, closed, drawn, flag, house, oval, shuffled, sides, through, zigzag

import inkrec
from inkrec.cli import main
from inkrec.grammar.learning import learn
from inkrec.grammar.learning.notation import NEW_GRAMMAR, with_symbol
from inkrec.grammar.primitive_lattice import RELATIONS
from inkrec.grammar.reader import parse_grammar
from inkrec.resources import shipped_grammar

SYMBOLS = {
    "house": house(),
    "flag": flag(),
    "stop": [oval(200, 200), through(-70 - 70j, 70 + 70j)],
    "dome": [oval(200, 200, np.pi, 0.5), through(-100, 100)],
    "spring": [zigzag(12)],
    "ground": [through(-80j, 0), through(-90, 90), through(-55 + 30j, 55 + 30j), through(-20 + 60j, 20 + 60j)],
}


def drawings(paths, angles=(0,) * 4):
    random = np.random.default_rng(0)
    return [inkrec.Ink.of(drawn(shuffled(paths, random), degrees, random=random)) for degrees in angles]


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


def saved(path, labelled):
    records = [
        {"id": n, "label": label, "strokes": [s.xy.tolist() for s in ink.strokes]}
        for n, (label, ink) in enumerate(labelled)
    ]
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def read(strokes, grammar):
    return inkrec.recognize(strokes, "shapes", grammar=grammar)


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    labelled = [(label, ink) for label, paths in SYMBOLS.items() for ink in drawings(paths)]
    return saved(tmp_path_factory.mktemp("learnt") / "examples.jsonl", labelled)


@pytest.fixture(scope="module")
def notation(examples):
    for label in SYMBOLS:
        assert run("grammar", "learn", label, examples, "-o", examples.with_name("mine.grammar")) == 0
    return examples.with_name("mine.grammar")


@given(label=st.sampled_from(sorted(SYMBOLS)), seed=st.integers(1, 1000), scale=st.floats(0.6, 3))
def test_learnt_rules_read_new_drawings(notation, label, seed, scale):
    random = np.random.default_rng(seed)
    assert read(drawn(shuffled(SYMBOLS[label], random), random=random, scale=scale), notation).text == label


def test_other_strokes_may_draw_the_same_lines(notation):
    assert read(drawn([through(160, 0, 120j, 160 + 120j, 160, 80 - 84j, 0)]), notation).text == "house"


def test_other_ink_is_not_taken_for_a_symbol(notation):
    for paths in ([closed(FIGURES["diamond"])], [oval(100, 100)], [through(0, 90)], sides(RECTANGLE)):
        assert {symbol.label for symbol in read(drawn(paths), notation).symbols} == {"ink"}


def test_a_page_of_symbols_is_read_live(notation):
    pad = inkrec.Recognizer("shapes", grammar=notation)
    for place, label in enumerate([*SYMBOLS] * 2):
        for stroke in drawn(SYMBOLS[label], at=290 * (place % 4) + 330j * (place // 4)):
            pad.add_stroke(stroke)
    assert pad.result.text == ", ".join([*SYMBOLS] * 2)


@pytest.mark.parametrize(
    ("angles", "any_angle", "text"), [((0, 0), False, ""), ((0, 0), True, "flag"), ((0, 90, 180), False, "flag")]
)
def test_a_symbol_turns_only_if_asked_or_shown(tmp_path, angles, any_angle, text):
    (grammar := tmp_path / "g").write_text(with_symbol(NEW_GRAMMAR, learn("flag", drawings(flag(), angles), any_angle)))
    assert read(drawn(flag(), 235), grammar).text == text


def test_unlike_drawings_get_a_rule_each():
    assert [rule.drawings for rule in learn("x", drawings(house()) + drawings(SYMBOLS["dome"])[:2]).rules] == [4, 2]


def test_own_symbols_stand_beside_the_usual_shapes(examples, tmp_path):
    for label in ("house", "stop", "ground"):
        assert run("grammar", "learn", label, examples, "--with-shapes", "-o", tmp_path / "g") == 0
    figures = [house(), sides(RECTANGLE), SYMBOLS["stop"], [oval(200, 200)], SYMBOLS["ground"]]
    strokes = [stroke for n, paths in enumerate(figures) for stroke in drawn(paths, at=400 * n)]
    assert read(strokes, tmp_path / "g").text == "house, rectangle, stop, circle, ground"


def test_learning_again_replaces_the_rule(notation, examples, tmp_path):
    (copy := tmp_path / "copy").write_text(notation.read_text())
    assert run("grammar", "learn", "flag", examples, "-o", copy) == 0
    assert sorted(copy.read_text().split("\n")) == sorted(notation.read_text().split("\n"))
    assert run("grammar", "check", copy) == 0


@pytest.mark.parametrize("name", ["$x", r"\alpha", "ink blot", "Ink", "2 #", "é's", "start", "家", "a.*"])
def test_any_name_prints_as_given(name, tmp_path, capsys):
    assert run("grammar", "learn", name, saved(tmp_path / "a.jsonl", [("", drawings(flag())[0])])) == 0
    (tmp_path / "g").write_text(text := capsys.readouterr().out, encoding="utf-8")
    assert len(parse_grammar(text, relations=RELATIONS).starts) == 2
    assert read(drawn(flag()), tmp_path / "g").text == name


@pytest.mark.parametrize(
    ("name", "strokes", "cause"),
    [
        ('a"b', drawn(flag()), "double quote"),
        ("a\nb", drawn(flag()), "printable"),
        ("ink", drawn(flag()), "kept for"),
        ("dot", [[(1, 1)]], "a.jsonl: has no lines"),
        ("grid", drawn([through(0, 200) + 9j * n for n in range(17)]), "a.jsonl: has 17 strokes"),
    ],
)
def test_bad_examples_are_refused_and_nothing_is_written(name, strokes, cause, tmp_path):
    examples = saved(tmp_path / "a.jsonl", [("", inkrec.Ink.of(strokes))])
    assert cause in run("grammar", "learn", name, examples, "-o", tmp_path / "g")
    assert not (tmp_path / "g").exists()


def test_a_file_that_is_no_grammar_is_left_alone(examples):
    before = examples.read_bytes()
    assert "examples.jsonl" in run("grammar", "learn", "flag", examples, "-o", examples)
    assert examples.read_bytes() == before
    assert "none is 'cat'" in run("grammar", "learn", "cat", examples)


@pytest.mark.parametrize("domain", ["shapes", "math", "flowchart", "logic"])
def test_the_shipped_grammars_are_clean(domain, capsys):
    assert run("grammar", "check", shipped_grammar(domain)) == 0
    assert capsys.readouterr() == (f"{shipped_grammar(domain)}: a valid grammar for the {domain} domain\n", "")


@pytest.mark.parametrize(
    ("rules", "status", "said"),
    [
        ('A -> "circle"', 1, "3:6: error: no ink has the label 'circle'"),
        ('A -> Sied\nSide -> "line"', 1, "3:6: error: no rule or symbols line defines Sied. Did you mean Side?"),
        ('A -> a:A b:"line" if joins(a, b)', 1, "3:1: error: no ink can be read as A"),
        ('A -> a:"line" if heads(a, 90, 10)', 1, "3:18: error: heads runs from 90 down to 10"),
        ('A -> a:"line" if drawn_as(a, "wavy")', 1, "3:30: error: no stroke has the role 'wavy'"),
        ('A -> a:"line" b:"line"', 1, "3:15: error: no constraint ties b to a"),
        ("A ->\n", 1, "error: found the end"),
        ('A -> "line"\nB -> "arc"', 0, "4:1: warning: B is never used"),
    ],
)
def test_check_points_at_the_fault(rules, status, said, tmp_path, capsys):
    (tmp_path / "g").write_text(f"version 1\nstart A\n{rules}")
    assert run("grammar", "check", tmp_path / "g") == status
    assert said in capsys.readouterr().err
