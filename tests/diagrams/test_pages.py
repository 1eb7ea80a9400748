"""What holds for both kinds of diagram."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inkrec
from inkrec.domains import Pin
from inkrec.domains.diagram.page import MAX_REGION, PageReader
from inkrec.ink import Stroke
from inkrec.resources import shipped_model
from inkrec.result import Result
from inkrec.result_json import as_json
from inkrec_demo import diagram_hand

DOMAINS = pytest.mark.parametrize("domain", ["flowchart", "logic"])
POINTS = st.lists(st.tuples(st.integers(0, 60), st.integers(0, 60)), min_size=1, max_size=6)
PIN_LABELS = st.sampled_from(
    [None, "arrow", "process", "terminator", "data", "text", "wire", "xor", "not", "notbubble", "labelbox", "x"]
)
SAMPLE_READINGS = {
    "circuit": "Y = OR(AND(A, NOT(S)), AND(S, B))",
    "flowchart": """flowchart TB
    n1(["start"])
    n2[/"read"/]
    n3{"n=0"}
    n4["n=n-1"]
    n5(["end"])
    n1 --> n2
    n2 --> n3
    n3 -->|"no"| n4
    n4 --> n3
    n3 -->|"yes"| n5""",
}


def counting_reader():
    sizes = []

    def read_region(strokes, pins):
        sizes.append(len(strokes))
        return [Result()]

    return PageReader(read_region, {"text": lambda result: ""}, 3.0), sizes


def dashes(count, x=0):
    return [Stroke(np.array([(x + step % 40, step // 40), (x + step % 40 + 1, step // 40)])) for step in range(count)]


@DOMAINS
@settings(max_examples=60)
@given(
    strokes=st.lists(POINTS, max_size=9), pins=st.lists(PIN_LABELS, max_size=4), scale=st.sampled_from([1e-6, 1, 1e9])
)
def test_any_ink_is_read_and_keeps_its_strokes_and_pins(domain, strokes, pins, scale):
    pad = inkrec.Recognizer(domain)
    ids = pad.add_strokes([np.array(stroke) * scale for stroke in strokes])
    groups = [ids[2 * place : 2 * place + 2] for place in range(len(pins)) if ids[2 * place :]]
    for group, label in zip(groups, pins, strict=False):
        pad.pin(group, label)
    result = pad.result
    assert {stroke for symbol in result.symbols for stroke in symbol.strokes} == set(ids)
    for group, label in zip(groups, pins, strict=False):
        assert any(set(group) <= set(s.strokes) and label in (None, s.label, s.text) for s in result.symbols)
    assert np.isfinite([point for symbol in result.symbols for line in symbol.outline for point in line]).all()
    json.dumps(as_json(result), allow_nan=False)
    assert result.export("svg").startswith("<svg")


def test_a_new_stroke_is_read_with_its_own_diagram_only():
    reader, sizes = counting_reader()
    strokes = dashes(5) + dashes(8, x=100)
    reader.read(dict(enumerate(strokes)))
    reader.read(dict(enumerate(strokes + dashes(1))))
    reader.read(dict(enumerate(strokes)), [Pin(frozenset([0, 12]))])
    assert sizes == [5, 8, 6, 13]


def test_a_diagram_past_the_limit_is_read_in_parts_and_says_so():
    reader, sizes = counting_reader()
    result = reader.read(dict(enumerate(dashes(MAX_REGION + 200))))
    assert sum(sizes) == MAX_REGION + 200
    assert max(sizes) <= MAX_REGION
    assert "read in parts" in result.problems[0]


@pytest.mark.parametrize(("domain", "data"), [("flowchart", "flowcharts"), ("logic", "logic")])
def test_real_pages_read_the_same_live_as_at_once(shared, domain, data):
    ink = next(inkrec.load_all(shared / "data" / "sketch" / f"{data}-train.jsonl.gz"))
    pad = inkrec.Recognizer(domain, on_result=lambda result: None)
    for stroke in ink.strokes:
        pad.add_stroke(stroke.xy)
    assert pad.result == inkrec.recognize(ink, domain)


def test_the_other_domains_model_is_refused():
    with pytest.raises(inkrec.InkError, match="not a model of the logic domain"):
        inkrec.recognize([[(0, 0)]], "logic", model=shipped_model("flowchart"))


@pytest.mark.parametrize(("domain", "name"), [("flowchart", "flowchart"), ("logic", "circuit")])
def test_the_bundled_samples_are_the_made_up_hands_and_read_without_problems(domain, name):
    ink = inkrec.load(Path(diagram_hand.__file__).parent / "samples" / f"{name}.inkml")
    assert [stroke.box for stroke in ink.strokes] == [stroke.box for stroke in diagram_hand.samples()[name].strokes]
    result = inkrec.recognize(ink, domain)
    assert (result.text, result.problems) == (SAMPLE_READINGS[name], ())
