import json
from xml.etree import ElementTree

import numpy as np
import pytest
from diagram_sketches import arrow, node, unsteady, word
from glyphs import placed

import inkrec
from inkrec.domains.flowchart.exports import EXPORTERS, NODES
from inkrec.result import Edge, Result, Symbol

PARTS = {
    "start": node("terminator", 0, 0),
    "start's words": word("begin", 0, 0),
    "down": arrow((0, 38), (0, 110)),
    "read": node("data", 0, 150),
    "read's words": word("read", 0, 150),
    "on": arrow((0, 188), (0, 272)),
    "test": node("decision", 0, 320),
    "right": arrow((83, 320), (205, 320)),
    "right's words": word("no", 135, 295),
    "step": node("process", 300, 320),
    "step's words": word("add", 300, 320),
    "back": arrow((300, 283), (300, 225), (4, 225)),  # it ends on the arrow "on"
    "out": arrow((0, 368), (0, 440)),
    "end": node("connection", 0, 468),
}
CHART = unsteady([stroke for part in PARTS.values() for stroke in part])
ENDS = np.cumsum([len(part) for part in PARTS.values()]).tolist()
IDS = {name: tuple(range(end - len(PARTS[name]), end)) for name, end in zip(PARTS, ENDS, strict=True)}
NAMES = list(PARTS)
AWKWARD_WORDS = [
    *('say "hi"', "a[0] = (b|c) {d}", "<script>x</script> &amp; #35;", "*a* _b_ `c` $$x$$", "%%{init: {}}%%"),
    *("direction LR", "> a >= b", "1. one\n- two\n===", "[x](y) fa:fa-car", "back\\n \\N \\", "end", "a --> b; c"),
    "]) }} /] | é",
]


@pytest.fixture(scope="module")
def result():
    return inkrec.recognize(CHART, "flowchart")


def chain_of(words):
    """Nodes of every class in a row. Each says one of `words`, and so does the arrow to it."""
    symbols, edges = [], []
    for place, text in enumerate(words):
        number, box = len(symbols), (0, 10 * place, 5, 10 * place + 5)
        symbols += [
            Symbol(list(NODES)[place % 5], (), box, 1),
            Symbol("text", (), box, 1, text=text, attached_to=number),
        ]
        symbols += [Symbol("arrow", (), box, 1), Symbol("text", (), box, 1, text=text, attached_to=number + 2)]
        edges += [Edge(number - 4, number, number + 2)] if place else []
    return Result(symbols=tuple(symbols), edges=tuple(edges), exporters=EXPORTERS)


def test_symbols_edges_and_owners(result):
    assert [symbol.strokes for symbol in result.symbols] == list(IDS.values())
    nodes = [symbol.label for symbol in result.symbols if symbol.label in NODES]
    assert nodes == ["terminator", "data", "decision", "process", "connection"]
    assert {NAMES[edge.arrow]: (NAMES[edge.source], NAMES[edge.target]) for edge in result.edges} == {
        "down": ("start", "read"),
        "on": ("read", "test"),
        "right": ("test", "step"),
        "back": ("step", "test"),
        "out": ("test", "end"),
    }
    texts = {NAMES[n]: NAMES[s.attached_to] for n, s in enumerate(result.symbols) if s.text}
    assert texts == {name: name.removesuffix("'s words") for name in NAMES if name.endswith("words")}
    assert result.problems == ()
    assert result.text == result.export("mermaid")
    assert 'n2[/"read"/]' in result.text


def test_outlines_stay_on_the_ink(result):
    def corners(name):
        return np.array(result.symbols[NAMES.index(name)].outline[0])

    assert corners("read")[:4] == pytest.approx(np.array([(-70, 115), (100, 115), (70, 185), (-100, 185)]), abs=5)
    assert corners("back") == pytest.approx(np.array([(300, 283), (300, 225), (4, 225)]), abs=8)


def test_a_loose_arrow_is_reported_and_makes_no_edge():
    result = inkrec.recognize(CHART[: IDS["down"][-1] + 1], "flowchart")
    assert result.edges == ()
    assert result.problems == (f"the arrow at stroke {IDS['down'][0]} points to no node",)


def test_pins_set_a_class_a_grouping_and_words():
    pad = inkrec.Recognizer("flowchart")
    pad.add_strokes(CHART)
    pad.pin(IDS["step"], "decision")
    pad.pin(IDS["step's words"], 'x = "1"')
    assert 'n4{"x = #34;1#34;"}' in pad.result.text
    assert "n4 --> n3" in pad.result.text
    pad.pin(IDS["start"] + IDS["end"])
    assert IDS["start"] + IDS["end"] in [symbol.strokes for symbol in pad.result.symbols]


def test_a_text_block_offers_rival_words_and_a_pin_chooses_one():
    pad = inkrec.Recognizer("flowchart")
    pad.add_strokes(node("process", 0, 0) + word("lolo", 0, 0))
    words = pad.result.symbols[1]
    pad.pin(words.strokes, rival := words.alternatives[0].label)
    assert (pad.result.symbols[1].text, pad.result.symbols[1].attached_to) == (rival, 0)
    assert rival != words.text


def test_a_word_that_names_a_class_is_pinned_as_a_word():
    pad = inkrec.Recognizer("flowchart")
    ids = pad.add_strokes(node("process", 0, 0) + word("data", 0, 0))
    pad.pin(ids[2:], "data")
    assert 'n1["data"]' in pad.result.text


def test_two_charts_on_a_page_read_as_each_does_alone(result):
    page = inkrec.recognize(CHART + placed(CHART, 900, 0), "flowchart")
    count = len(result.symbols)
    assert page.edges == (
        *result.edges,
        *(Edge(e.source + count, e.target + count, e.arrow + count) for e in result.edges),
    )
    owners = [symbol.attached_to for symbol in result.symbols if symbol.text]
    assert [symbol.attached_to for symbol in page.symbols if symbol.text] == owners + [n + count for n in owners]


def test_mermaid_reads_the_graph_and_shows_the_words_as_written(result, read_mermaid):
    drawn, awkward = read_mermaid([result.text, chain_of(AWKWARD_WORDS).export("mermaid")])
    assert list(drawn["shapes"].values()) == ["stadium", "lean_right", "diamond", "square", "circle"]
    assert drawn["edges"] == [["n1", "n2"], ["n2", "n3"], ["n3", "n4"], ["n4", "n3"], ["n3", "n5"]]
    assert sorted(awkward["words"]) == sorted(2 * AWKWARD_WORDS)


def test_dot_reads_the_graph_and_shows_the_words_as_written(result, tool):
    drawn = json.loads(tool("dot", "-Tjson", text=result.export("dot")))
    assert [each["shape"] for each in drawn["objects"]] == ["ellipse", "parallelogram", "diamond", "box", "circle"]
    assert sorted((edge["tail"], edge["head"]) for edge in drawn["edges"]) == [(0, 1), (1, 2), (2, 3), (2, 4), (3, 2)]
    awkward = json.loads(tool("dot", "-Tjson", text=chain_of(AWKWARD_WORDS).export("dot")))
    labels = [each["_ldraw_"] for each in awkward["objects"] + awkward["edges"]]
    shown = ["\n".join(step["text"] for step in label if step["op"] == "T") for label in labels]
    assert sorted(shown) == sorted(2 * AWKWARD_WORDS)


def test_svg_holds_the_outlines_and_the_words_as_text(result):
    assert len(ElementTree.fromstring(result.export("svg")).findall(".//{*}polyline")) == 5 + 2 * 5
    texts = ElementTree.fromstring(chain_of(AWKWARD_WORDS).export("svg")).findall(".//{*}text")
    assert [text.text for text in texts] == [line for words in AWKWARD_WORDS for line in 2 * words.split("\n")]


def test_the_rules_are_the_grammar_files(tmp_path):
    (path := tmp_path / "nodes.grammar").write_text('version 1\nstart Node\nNode -> "terminator"  => "state"\n')
    result = inkrec.recognize(CHART, "flowchart", grammar=path)
    assert (result.symbols[0].label, result.edges) == ("state", ())
    assert result.text == 'flowchart TB\n    n1[" "]'
    assert f"the ink at stroke {IDS['down'][0]} fits no rule of the grammar" in result.problems


def test_an_arrow_that_stops_far_short_makes_no_edge():
    ink = unsteady([*node("process", 0, 0), *node("process", 0, 400), *arrow((0, 38), (0, 160))])
    result = inkrec.recognize(ink, "flowchart")
    assert (result.edges, len(result.problems)) == ((), 1)
