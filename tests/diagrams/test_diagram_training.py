import json

import numpy as np
import pytest
from diagram_sketches import arrow, gate, name, node, wire, word

import inkrec
from inkrec.training import flowchart, logic
from inkrec.training.flowchart.corpus import POINTS_TO
from inkrec.training.job import Job
from inkrec.training.pages import examples_from


def record(path, parts, /, **fields):
    strokes, symbols = [], []
    for label, own, *owner in parts:
        symbols.append({"label": label, "strokes": list(range(len(strokes), len(strokes) + len(own)))})
        symbols[-1].update({"attached_to": owner[0]} if owner else {})
        strokes += [stroke.tolist() for stroke in own]
    path.write_text(json.dumps({"id": "1", "strokes": strokes, "symbols": symbols, **fields}))
    return path


@pytest.fixture
def chart(tmp_path):
    parts = [
        *(("process", node("process", 0, 0)), ("data", node("data", 0, 200)), ("process", node("process", 250, 100))),
        *(("arrow", arrow((0, 37), (0, 163))), ("arrow", arrow((158, 100), (2, 100))), ("text", word("add", 0, 0), 0)),
    ]
    return record(
        tmp_path / "chart.jsonl", parts, edges=[{"arrow": 3, "from": 0, "to": 1}, {"arrow": 4, "from": 2, "to": 1}]
    )


@pytest.fixture
def circuit(tmp_path):
    parts = [("xor", gate("xor", 100, 0)), ("wire", wire((30, -15), (105, -15))), ("label", name("A", 0, -15))]
    roles = [{"label": label, "strokes": [stroke]} for stroke, label in enumerate(["backarc", "backarc", "frontarc"])]
    return record(tmp_path / "circuit.jsonl", parts, parts=roles)


def test_an_arrow_that_ends_on_another_is_linked_to_that_arrow(chart):
    links = flowchart.read_pages([chart])[0].links.tolist()
    assert [[arrow, target] for arrow, relation, target in links if relation == POINTS_TO] == [[3, 1], [4, 3]]


def test_the_outer_curve_of_an_xor_is_its_shield(circuit):
    page = logic.read_corpus([circuit])[0][0]
    stroke_of = {symbol: stroke for stroke, symbol in enumerate(page.symbol_of)}
    assert {logic.RELATIONS[kind]: stroke_of[child] for _, kind, child in page.links} == {"shielded_by": 0, "closes": 1}


def test_examples_are_seeded_and_sound(chart, circuit):
    for draw in (flowchart.drawer(flowchart.read_pages([chart])), logic.drawer(*logic.read_corpus([circuit]))):
        first, again = (examples_from(draw, 32)(np.random.default_rng(1), 1500) for _ in range(2))
        for example, same in zip(first, again, strict=True):
            assert np.array_equal(example.paths, same.paths)
            assert 0 < len(example.paths) <= 32
            assert set(example.symbol_of) == set(range(len(example.labels))) >= set(example.links[:, ::2].ravel())


def test_data_of_another_domain_is_refused(chart, circuit):
    with pytest.raises(inkrec.InkError, match="not labelled as the logic domain needs"):
        logic.read_corpus([chart])
    with pytest.raises(inkrec.InkError, match="not labelled as the flowchart domain needs"):
        flowchart.read_pages([circuit])


def test_a_trained_model_opens(circuit, tmp_path):
    pytest.importorskip("torch")
    logic.train(Job("logic", (circuit,), tmp_path / "model", steps=2))
    result = inkrec.recognize(gate("and", 0, 0), "logic", model=tmp_path / "model")
    assert {stroke for symbol in result.symbols for stroke in symbol.strokes} == {0, 1}
