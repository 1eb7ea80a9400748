"""A circuit's result as signals and the gates that compute them. The same name written twice is one signal."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from inkrec.domains.logic.gates import GATES, ONE_INPUT
from inkrec.result import Result


@dataclass(frozen=True)
class Netlist:
    """Every signal has a name. Those that the writer did not name are in1, out1, w1 and so on."""

    inputs: list[str]
    outputs: list[str]  # each named signal that a gate drives, and each that feeds no gate
    gates: dict[str, tuple[str, list[str]]]  # by the signal that it drives: the gate's label and its inputs


def netlist(result: Result) -> Netlist:
    symbols = result.symbols
    taken = {symbol.text for symbol in symbols if symbol.text}

    def unused(stem: str) -> Iterator[str]:
        return (name for number in count(1) if (name := f"{stem}{number}") not in taken)

    feeds, named = defaultdict(list), defaultdict(list)
    for edge in result.edges:
        target = symbols[edge.target]
        if target.text:
            named[edge.source].append(target.text)
        elif target.label != "wire":
            feeds[edge.target].append(edge.source)
    used = {source for sources in feeds.values() for source in sources}
    labels = {
        n: "not" if s.label == "notbubble" else s.label
        for n, s in enumerate(symbols)
        if s.label in (*GATES, "notbubble")
    }
    new_input, new_output, new_wire = map(unused, ("in", "out", "w"))
    names: dict[int, str] = {}
    outputs: dict[str, None] = {}
    for gate in labels:
        given = [name for name in named[gate] if name not in outputs]  # a name that two gates drive stays the first's
        names[gate] = given[0] if given else next(new_wire if gate in used else new_output)
        if given or gate not in used:
            outputs[names[gate]] = None
    for source in sorted(used - labels.keys()):
        names[source] = symbols[source].text or next(new_input)
    gates = {}
    for gate, label in labels.items():
        inputs = [names[source] for source in sorted(feeds[gate])]
        missing = (1 if label in ONE_INPUT else 2) - len(inputs)
        gates[names[gate]] = label, inputs + [next(new_input) for _ in range(missing)]
    needed = {signal for _, inputs in gates.values() for signal in inputs}
    return Netlist(
        sorted(needed - gates.keys(), key=lambda name: (name not in taken, name.rstrip("0123456789"), len(name), name)),
        list(outputs),
        gates,
    )
