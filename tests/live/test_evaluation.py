import json
import random
import runpy
from itertools import islice

import pytest
from fake_domain import FAULTY, FakeReader, dash

import inkrec
from inkrec import Alternative, Edge, Ink, InkError, Result, Symbol
from inkrec.evaluation import Scores, judge
from inkrec.evaluation.spelling import circuit_form, formula_tokens, symbol_class
from inkrec.result_json import as_json


def test_spellings_of_one_thing_are_equal_and_of_two_things_are_not():
    assert formula_tokens(r"\left( x^2_i \le \frac 1 2 \right)") == formula_tokens(r"(x_{i}^{2}\leq\frac{1}{2})")
    assert formula_tokens("x^{2}y") != formula_tokens("x^{2y}")
    assert formula_tokens(r"a \cdot \ln b", "KAIST") == formula_tokens("a . l n b", "KAIST")
    assert formula_tokens(r"a \cdot b") != formula_tokens("a . b")
    assert symbol_class(r"\upalpha") == symbol_class(r"\alpha") != symbol_class(r"\uparrow") == r"\uparrow"
    assert circuit_form("Y = AND(B, NOT (A))") == circuit_form("out=and(not(a),b)") != circuit_form("AND(A, NOT(B))")


@pytest.mark.parametrize(
    "truth",
    [
        {},
        {"label": "{" * 3000},
        {"symbols": 3},
        {"symbols": [{"label": "x"}]},
        {"symbols": [{"label": "x", "strokes": [5]}]},
        {"symbols": [{"label": "x", "strokes": [0.0]}]},
    ],
)
def test_unusable_truth_is_refused(truth):
    with pytest.raises(InkError):
        judge(Ink(Ink.of([dash(0)]).strokes, "a", truth), Result(), "math")


@pytest.mark.usefixtures("fake_math")
def test_eval_prints_rates_and_confusions_and_draws_failures(cli, tmp_path):
    cases = [("1", 1), ("2", 2), ("<", 3), ("4", FAULTY)]
    inks = [Ink(Ink.of([dash(x)]).strokes, f"r{x}", {"label": label}) for label, x in cases]
    inkrec.save(tmp_path / "a.jsonl", inks[1:])
    inkrec.save(tmp_path / "b.inkml", inks[0])
    status, out, err = cli("eval", tmp_path, "--failures", tmp_path / "wrong.svg")
    assert status == 1 and "r-2: recognition failed" in err
    assert "exact        50.00%" in out and "1  <  read as  3" in out
    picture = (tmp_path / "wrong.svg").read_text()
    assert picture.count("<polyline") == 2 and "truth: &lt;" in picture
    scores = json.loads(cli("eval", tmp_path / "a.jsonl", "--json", "--limit", 2, "--jobs", 2).out)
    assert (scores["records"], scores["exact"], scores["confusions"][0]["read"]) == (2, 50, "3")


def garbled(truth, labels, chance):
    """The truth as a result, with mistakes of every kind in some records."""
    rate = chance.choice([0, 0.2])
    texts = [truth.get("label", "") if chance.random() < 0.5 else chance.choice(labels) for _ in range(6)]
    symbols = [
        Symbol(
            "arrow" if chance.random() < rate else symbol["label"],
            strokes := tuple(symbol["strokes"][chance.random() < rate :]),
            (0, 0, 1, 1),
            1,
            parts=(Symbol("arrow_head", strokes, (0, 0, 1, 1), 1),),
        )
        for symbol in truth.get("symbols", [])
    ]
    edges = [Edge(edge["from"], edge["to"]) for edge in truth.get("edges", []) if chance.random() >= rate]
    return Result(texts[0], 1, tuple(Alternative(text, 0) for text in texts[1:]), tuple(symbols), tuple(edges))


@pytest.mark.parametrize(
    "name",
    [
        "math/crohme2013-valid",
        "math/mathwriting-valid",
        "math/matrices-train",
        "symbols/detexify-train",
        "text/unipen-lines-train",
        "sketch/flowcharts-train",
        "sketch/logic-train",
        "sketch/shapes-train",
    ],
)
def test_rates_agree_with_the_independent_scorer(shared, name):
    inks = list(islice(inkrec.load_all(shared / "data" / f"{name}.jsonl.gz"), 40))
    chance, labels = random.Random(0), [ink.annotations.get("label", "") for ink in inks]
    results, scores = [garbled(ink.annotations, labels, chance) for ink in inks], Scores()
    for ink, result in zip(inks, results, strict=True):
        scores.add(judge(ink, result, ink.annotations["domain"]))
    truths = [{"id": ink.id, **ink.annotations} for ink in inks]
    guesses = [{"id": ink.id, **as_json(result)} for ink, result in zip(inks, results, strict=True)]
    score = runpy.run_path(shared / "tools" / "score.py")["score"]
    assert {"records": scores.records, **scores.rates} == score(truths, guesses)


def test_an_iam_folder_is_text_with_its_transcriptions(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("inkrec.domains.text.open_reader", FakeReader, raising=False)
    (tmp_path / "a01-000u.txt").write_text("CSR:\n\ncut off\n7 x\n")
    (tmp_path / "a01-000u-01.xml").write_text("<WhiteboardCaptureSession>")
    (tmp_path / "a01-000u-02.xml").write_text(
        '<WhiteboardCaptureSession><StrokeSet><Stroke><Point x="7" y="0" time="1"/></Stroke></StrokeSet>'
        "</WhiteboardCaptureSession>"
    )
    status, out, err = cli("eval", tmp_path, "--json")
    assert (status, json.loads(out)["word_error"]) == (1, 50) and "a01-000u-01.xml: the XML is cut off" in err
