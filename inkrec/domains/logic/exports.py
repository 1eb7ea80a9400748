"""A circuit as formulas, a truth table, Verilog and SVG."""

import csv
import io
import re
from collections import Counter
from functools import reduce
from graphlib import CycleError, TopologicalSorter

import numpy as np

from inkrec.domains.diagram.svg import svg
from inkrec.domains.logic.gates import NEGATED
from inkrec.domains.logic.netlist import Netlist, netlist
from inkrec.ink import InkError
from inkrec.result import Result

MAX_TABLE_INPUTS = 16
_LONGEST_REPEATED = 120  # characters; a longer part that is used twice gets a line of its own
_OPERATIONS = {"and": np.logical_and, "or": np.logical_or, "xor": np.logical_xor, "buffer": np.logical_and}
# No keyword of Verilog has a capital, or is one letter or one of these stems with a number.
_PLAIN_IN_VERILOG = re.compile(r"[a-z]\d*|(in|out)\d+|(?=.*[A-Z])[A-Za-z_]\w*", re.ASCII)


def formula(result: Result) -> str:
    """A line for each output. Signals that have no name are written out, except in a feedback loop."""
    circuit = netlist(result)
    uses = Counter(signal for _, inputs in circuit.gates.values() for signal in inputs)
    lines = dict.fromkeys(circuit.outputs, "")
    written: dict[str, str] = {}
    for signal in _in_order(circuit, lines):
        label, inputs = circuit.gates[signal]
        text = f"{label.upper()}({', '.join(written.get(name, name) for name in inputs)})"
        is_line = signal in lines or uses[signal] > 1 and len(text) > _LONGEST_REPEATED
        (lines if is_line else written)[signal] = text
    return "\n".join(f"{signal} = {text}" for signal, text in lines.items())


def _in_order(circuit: Netlist, lines: dict[str, str]) -> list[str]:
    """Each gate after those that are written out within it. A signal of each loop is added to `lines`."""
    while True:
        within = {
            signal: [name for name in inputs if name in circuit.gates and name not in lines]
            for signal, (_, inputs) in circuit.gates.items()
        }
        try:
            return list(TopologicalSorter(within).static_order())
        except CycleError as loop:
            lines[loop.args[1][0]] = ""


def truth_table(result: Result) -> str:
    """CSV: a column for each input and then each output."""
    circuit = netlist(result)
    count = len(circuit.inputs)
    if count > MAX_TABLE_INPUTS:
        raise InkError(f"the circuit has {count} inputs, and a truth table may have at most {MAX_TABLE_INPUTS}")
    try:
        order = list(
            TopologicalSorter({signal: inputs for signal, (_, inputs) in circuit.gates.items()}).static_order()
        )
    except CycleError:
        raise InkError("the circuit has a feedback loop, so it has no truth table") from None
    if not order:
        return ""
    values = {name: np.arange(2**count) >> (count - 1 - place) & 1 == 1 for place, name in enumerate(circuit.inputs)}
    for signal in filter(circuit.gates.__contains__, order):
        label, inputs = circuit.gates[signal]
        values[signal] = reduce(_OPERATIONS[NEGATED.get(label, label)], map(values.__getitem__, inputs)) ^ (
            label in NEGATED
        )
    columns, table = [*circuit.inputs, *circuit.outputs], io.StringIO()
    header = [f"'{name}" if name[0] in "=+-@\t\r" else name for name in columns]  # a spreadsheet would run those
    csv.writer(table, lineterminator="\n").writerows(
        [header, *np.array([values[name] for name in columns], int).T.tolist()]
    )
    return table.getvalue().rstrip()


def verilog(result: Result) -> str:
    circuit = netlist(result)
    ports = [f"input {_identifier(name)}" for name in circuit.inputs]
    ports += [f"output {_identifier(name)}" for name in circuit.outputs]
    lines = [f"wire {_identifier(name)};" for name in circuit.gates if name not in circuit.outputs]
    for signal, (label, inputs) in circuit.gates.items():
        lines.append(f"{label.replace('buffer', 'buf')} ({', '.join(map(_identifier, [signal, *inputs]))});")
    return "\n    ".join([f"module circuit({', '.join(ports)});", *lines]) + "\nendmodule"


def _identifier(name: str) -> str:
    """Any other name is escaped, with % codes for what even that cannot hold or the preprocessor would act on."""
    if _PLAIN_IN_VERILOG.fullmatch(name):
        return name
    return "\\" + re.sub(r"[^\w'+=<>\[\]()!~.-]", lambda found: f"%{ord(found[0]):x}%", name, flags=re.ASCII) + " "


EXPORTERS = {"formula": formula, "truth-table": truth_table, "verilog": verilog, "svg": svg}
