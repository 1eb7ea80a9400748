import csv
import io

import numpy as np
import pytest
from diagram_sketches import dot, gate, name, tip, unsteady, wire
from glyphs import arc, placed, turned
from hypothesis import given
from hypothesis import strategies as st

import inkrec
from inkrec.domains.logic.exports import EXPORTERS
from inkrec.domains.logic.gates import GATES, ONE_INPUT
from inkrec.domains.logic.names import read_together
from inkrec.result import Candidate, Edge, Result, Symbol


def read(*parts):
    return inkrec.recognize(unsteady([stroke for part in parts for stroke in part]), "logic")


def one_gate(label):
    inputs = [wire((30, -60), (90, -60), (90, -15), (152, -15)), wire((30, 60), (90, 60), (90, 15), (152, 15))]
    return [gate(label, 150, 0), *inputs, wire(tip(label, 150, 0), (300, 0))]


NAMES = [name("A", 0, -60), name("B", 0, 60), name("Y", 330, 0)]
# A runs to the AND gate and on down to the OR gate, across B's wire.
CROSSING = [
    *(name("A", 0, 0), name("B", 0, 80), name("C", 0, 175), name("Y", 620, 80)),
    *(gate("and", 240, 15), gate("or", 240, 160), gate("xor", 440, 80)),
    *(wire((30, 0), (240, 0)), wire((30, 80), (180, 80), (180, 30), (240, 30)), wire((30, 175), (248, 175))),
    *(wire((305, 15), (370, 15), (370, 65), (448, 65)), wire((305, 160), (370, 160), (370, 95), (448, 95))),
    wire((505, 80), (590, 80)),
]


def circuit(*gates, outputs=()):
    """Each gate is a label and its inputs, which are names or the positions of gates."""
    symbols, edges = [Symbol(label, (), (0, 0, 1, 1), 1) for label, *_ in gates], []
    for number, (_, *inputs) in enumerate(gates):
        for source in inputs:
            edges.append(Edge(source if isinstance(source, int) else len(symbols), number))
            symbols += [] if isinstance(source, int) else [Symbol("label", (), (0, 0, 1, 1), 1, text=source)]
    for number, text in outputs:
        edges.append(Edge(number, len(symbols)))
        symbols.append(Symbol("label", (), (0, 0, 1, 1), 1, text=text))
    return Result(symbols=tuple(symbols), edges=tuple(edges), exporters=EXPORTERS)


@pytest.mark.parametrize("label", ["and", "or", "xor", "nand", "nor", "xnor"])
def test_each_gate_is_built_from_its_parts(label):
    result = read(*NAMES, *one_gate(label))
    assert (result.text, result.problems) == (f"Y = {label.upper()}(A, B)", ())
    found = next(symbol for symbol in result.symbols if symbol.label == label)
    assert len(found.parts) == len(gate(label, 0, 0))
    points = np.concatenate(found.outline)
    assert (*points.min(axis=0), *points.max(axis=0)) == pytest.approx(found.box, abs=3)


def test_not_as_a_gate_and_as_a_bubble():
    upper = [wire((30, -60), (60, -60)), gate("not", 60, -60), wire((114, -60), (150, -60), (150, -15), (220, -15))]
    lower = [wire((30, 60), (150, 60), (150, 15), (206, 15)), [arc(0.25, 1.27, 7, (213, 15))]]
    result = read(*NAMES[:2], *upper, gate("and", 220, 0), *lower, wire((285, 0), (360, 0)), name("Y", 390, 0))
    assert (result.text, result.problems) == ("Y = AND(NOT(A), NOT(B))", ())


def test_a_not_drawn_on_top_of_a_wire_cuts_it():
    result = read(name("A", 0, 0), wire((30, 0), (300, 0)), name("Y", 330, 0), gate("not", 130, 0))
    assert result.text == "Y = NOT(A)"


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_gate_may_face_any_way(quarters):
    strokes = turned([stroke for part in one_gate("nor") for stroke in part], quarters * np.pi / 2)
    assert read(strokes).text == "out1 = NOR(in1, in2)"


def test_wires_that_cross_stay_apart_and_one_that_ends_on_another_joins_it():
    result = read(*CROSSING, wire((100, 0), (100, 145), (248, 145)))
    assert (result.text, result.problems) == ("Y = XOR(AND(A, B), OR(A, C))", ())


def test_a_dot_makes_a_crossing_a_junction():
    branch = wire((100, 40), (100, 145), (248, 145))
    assert read(*CROSSING, branch, dot(100, 80)).text == "Y = XOR(AND(A, B), OR(B, C))"
    assert read(*CROSSING, branch).text == "Y = XOR(AND(A, B), OR(C, in1))"


def test_a_loose_wire_is_reported_and_a_pin_joins_it():
    strokes = unsteady([stroke for part in (*CROSSING, wire((100, 130), (100, 145), (248, 145))) for stroke in part])
    pad = inkrec.Recognizer("logic")
    *_, loose = pad.add_strokes(strokes)
    assert f"the wire at stroke {loose} has a loose end" in pad.result.problems
    assert "OR(C, in1)" in pad.result.text
    wire_of_a = next(edge.arrow for edge in pad.result.edges if pad.result.symbols[edge.source].text == "A")
    pad.pin([*pad.result.symbols[wire_of_a].strokes, loose], "wire")
    assert "OR(A, C)" in pad.result.text


def test_clean_wires_close_the_gaps_that_were_bridged():
    result = read(*CROSSING, wire((100, 12), (100, 145), (248, 145)))
    trunk, branch = next(s.outline for s in result.symbols if s.label == "wire" and len(s.strokes) == 2)
    assert branch[0][1] == pytest.approx(trunk[0][1])


def test_a_pen_lifted_at_a_crossing_makes_no_junction():
    result = read(*CROSSING, wire((100, 0), (100, 79)), wire((100, 82), (100, 145), (248, 145)))
    assert (result.text, result.problems) == ("Y = XOR(AND(A, B), OR(A, C))", ())


def test_a_gate_may_have_its_inputs_tied_together():
    fork = [wire((30, 0), (90, 0)), wire((150, -15), (90, -15), (90, 15), (150, 15))]
    result = read(name("A", 0, 0), *fork, gate("nand", 150, 0), wire((229, 0), (300, 0)), name("Y", 330, 0))
    assert (result.text, result.problems) == ("Y = NAND(A, A)", ())


def test_two_stubs_side_by_side_are_not_tied():
    stubs = [wire((100, -8), (152, -8)), wire((112, 8), (152, 8))]
    assert read(gate("and", 150, 0), *stubs, wire(tip("and", 150, 0), (300, 0))).text == "out1 = AND(in1, in2)"


def test_a_short_is_reported():
    result = read(*CROSSING, wire((100, 0), (100, 145), (248, 145)), dot(100, 80))
    assert any("touches a second source" in problem for problem in result.problems)


def test_a_name_written_twice_is_one_signal_and_may_be_framed():
    frame = [wire((-28, -88), (-28, -32)), wire((-28, -88), (15, -88), (32, -60), (15, -32), (-28, -32))]
    first = [stroke for part in (*frame, *NAMES, *one_gate("and")) for stroke in part]
    second = [stroke for part in (*NAMES[:2], name("C", 330, 0), *one_gate("xor")) for stroke in part]
    result = read(first, placed(second, 0, 500))
    assert result.export("truth-table").split() == ["A,B,Y,C", "0,0,0,0", "0,1,0,1", "1,0,0,1", "1,1,1,0"]
    assert [result.symbols[s.attached_to].text for s in result.symbols if s.label == "labelbox"] == ["A"]


def test_pins_set_a_gate_and_a_name():
    pad = inkrec.Recognizer("logic")
    ids = pad.add_strokes(unsteady([stroke for part in (*NAMES, *one_gate("nand")) for stroke in part]))
    pad.pin(ids[6:9])
    assert pad.result.text == "Y = NAND(A, B)"
    pad.pin(ids[6:9], "xor")
    pad.pin(ids[:2], "carry")
    assert pad.result.text == "Y = XOR(carry, B)"


def test_a_name_offers_rivals_and_a_pin_chooses_one():
    pad = inkrec.Recognizer("logic")
    pad.add_strokes(unsteady([stroke for part in (*NAMES, *one_gate("and")) for stroke in part]))
    first = pad.result.symbols[0]
    rival = next(rival.label for rival in first.alternatives if len(rival.label) == 1)
    pad.pin(first.strokes, rival)
    assert first.text == "A" != rival
    assert pad.result.text == f"Y = AND({rival}, B)"


def test_a_doubtful_name_is_settled_by_the_others_and_a_clear_one_is_not():
    def read_as(*names):
        readings = {n: [Candidate(*reading) for reading in name.items()] for n, name in enumerate(names)}
        return "".join(ranked[0].label for ranked in read_together(readings).values())

    assert read_as({"A": 1}, {"D": 0.7, "B": 0.3}, {"C": 1}) == "ABC"
    assert read_as({"Q": 1}, {"Q": 0.7, "G": 0.3}) == "QG"
    assert read_as({"A": 1}, {"A": 0.99, "H": 0.01}, {"D": 0.99, "B": 0.01}) == "AAD"


def test_a_latch_has_formulas_but_no_truth_table():
    latch = circuit(("nor", "R", 1), ("nor", "S", 0), outputs=[(0, "Q")])
    assert latch.export("formula") == "Q = NOR(NOR(Q, S), R)"
    with pytest.raises(inkrec.InkError, match="feedback loop"):
        latch.export("truth-table")
    assert circuit(("not", 1), ("not", 0)).export("formula") == "w1 = NOT(NOT(w1))"


def test_large_circuits_stay_within_bounds():
    ladder = circuit(("and", "A", "B"), *(("xor", step, step) for step in range(200)))
    assert len(ladder.export("formula")) < 30_000
    with pytest.raises(inkrec.InkError, match="at most 16"):
        circuit(("and", *(f"x{number}" for number in range(17)))).export("truth-table")


@given(st.data())
def test_the_formula_and_the_truth_table_agree(data):
    gates = []
    for number in range(data.draw(st.integers(1, 5))):
        label, sources = data.draw(st.sampled_from(GATES)), st.sampled_from([*"ABC", *range(number)])
        gates.append(
            (
                label,
                *data.draw(
                    st.lists(sources, min_size=1 if label in ONE_INPUT else 2, max_size=1 if label in ONE_INPUT else 3)
                ),
            )
        )
    meanings = {"AND": lambda *x: all(x), "OR": lambda *x: any(x), "XOR": lambda *x: sum(x) % 2, "BUFFER": bool}
    meanings |= {
        "NAND": lambda *x: not all(x),
        "NOR": lambda *x: not any(x),
        "XNOR": lambda *x: 1 - sum(x) % 2,
        "NOT": lambda x: not x,
    }
    result = circuit(*gates)
    lines = dict(line.split(" = ") for line in result.export("formula").split("\n"))
    for row in csv.DictReader(io.StringIO(result.export("truth-table"))):
        values = {signal: int(value) for signal, value in row.items()}
        for signal in sorted(lines, key=lambda signal: not signal.startswith("w")):
            computed = eval(lines[signal], meanings, values)
            assert values.setdefault(signal, computed) == computed


def test_icarus_verilog_computes_the_truth_table(tool, tmp_path):
    awkward = circuit(
        *(("xnor", "wire", "a b", "x`y"), ("not", 0), ("nand", 1, '); $finish; //"'), ("buffer", 2), ("nor", 3, "é")),
        outputs=[(2, "module"), (4, "Q'")],
    )
    for result in (read(*CROSSING, wire((100, 0), (100, 145), (248, 145))), awkward):
        header, *rows = csv.reader(io.StringIO(result.export("truth-table")))
        inputs = len(rows).bit_length() - 1
        outputs = len(header) - inputs
        ports = [f"i[{bit}]" for bit in reversed(range(inputs))] + [f"o[{bit}]" for bit in reversed(range(outputs))]
        bench = f"""module bench; reg [{inputs - 1}:0] i = 0; wire [{outputs - 1}:0] o; circuit c({", ".join(ports)});
            initial repeat ({len(rows)}) begin #1 $display("%b%b", i, o); i = i + 1; end endmodule"""
        (source := tmp_path / "bench.v").write_text(result.export("verilog") + "\n" + bench)
        tool("iverilog", "-Wall", "-o", tmp_path / "bench", source)
        assert tool("vvp", tmp_path / "bench").split() == ["".join(row) for row in rows]
