"""From the parse of one circuit to its symbols and edges.

An edge runs from a net's source to each of its uses, and its `arrow` is the net's wire. Where a net has no
source or no use, the wire itself stands in that place.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress
from statistics import median

import numpy as np

from inkrec.domains import Pin
from inkrec.domains.diagram.lines import centre_and_size, ellipse, outline, points_of
from inkrec.domains.diagram.parsing import Found, Parse, RegionParser, holder, spoken, with_words
from inkrec.domains.logic.contacts import Board
from inkrec.domains.logic.gates import GATES, ONE_INPUT, Pose, gate_outline, pose_of
from inkrec.domains.logic.names import NameReader, read_together
from inkrec.domains.logic.nets import TWO_INPUTS, Net, spread, wire_up
from inkrec.domains.logic.outlines import clean_line, net_outline
from inkrec.domains.logic.wires import Wires, cut_by
from inkrec.features.resample import ink_scale
from inkrec.ink import Array, Stroke, enclosing
from inkrec.result import Candidate, Edge, Result, Symbol

RELATIONS = ("closes", "ends_in", "shielded_by")

_LEAST_CHANCE = 0.02  # of a parse that is wired up
_ODDS_OF_A_PROBLEM = 0.1
_LABELS = {*GATES, "notbubble", "wire", "label", "labelbox", "other"}


def read_circuit(
    parser: RegionParser, read_name: NameReader, strokes: Mapping[int, Stroke], pins: Sequence[Pin]
) -> list[Result]:
    """A pin's label is a class of symbol, or else a signal's name."""
    names = {pin.strokes: [Candidate(pin.label, 1.0)] for pin in pins if pin.label and pin.label not in _LABELS}
    pins = [
        Pin(pin.strokes, "label" if pin.strokes in names else pin.label or _likely_label(parser, strokes, pin))
        for pin in pins
    ]

    def name_of(symbol: Symbol) -> list[Candidate]:
        return names.get(frozenset(symbol.strokes)) or read_name(tuple(map(strokes.__getitem__, symbol.strokes)))

    readings = [_Circuit(parse, strokes).result(name_of, pins) for parse in parser.parse(strokes, pins, _LEAST_CHANCE)]
    symbols, edges = readings[0].symbols, readings[0].edges
    if all("wire" in (symbols[edge.source].label, symbols[edge.target].label) for edge in edges):
        return readings  # nothing is wired up yet
    # Where the ink leaves doubt, the wiring has a say: a gate with one input is rather a NOT than a NAND.
    odds = [reading.confidence * _ODDS_OF_A_PROBLEM ** len(reading.problems) for reading in readings]
    scale = sum(reading.confidence for reading in readings) / (sum(odds) or 1)
    ranked = sorted(zip(odds, readings, strict=True), key=lambda entry: -entry[0])
    return [replace(reading, confidence=own * scale) for own, reading in ranked]


def _likely_label(parser: RegionParser, strokes: Mapping[int, Stroke], pin: Pin) -> str:
    """The network knows parts, not symbols. So: the gate that the strokes make alone, or else what most are part of."""
    alone = parser.parse({stroke: ink for stroke, ink in strokes.items() if stroke in pin.strokes}, ())[0].found
    if len(alone) == 1 and alone[0].symbol.label in GATES:
        return alone[0].symbol.label
    found = parser.parse(strokes, ())[0].found
    return Counter(
        each.symbol.label for each in found for stroke in each.symbol.strokes if stroke in pin.strokes
    ).most_common(1)[0][0]


class _Circuit:
    """Symbols are numbered in writing order, with the wires last: one for each net."""

    def __init__(self, parse: Parse, strokes: Mapping[int, Stroke]) -> None:
        self._parse, self._strokes = parse, strokes
        self._found = [each for each in parse.found if each.symbol.label != "wire"]
        self._symbols = [each.symbol for each in self._found]
        drawn = [each.symbol for each in parse.found if each.symbol.label == "wire"]
        self._wire_of = {stroke: wire for wire in drawn for stroke in wire.strokes}
        self._wire_ids = [stroke for stroke in strokes if stroke in self._wire_of]
        self._wire_inks = list(self._ink(self._wire_ids))
        self._wire_ends = np.reshape([(wire.xy[0], wire.xy[-1]) for wire in self._wire_inks], (-1, 2, 2)) @ (1, 1j)
        self._gates = {n: self._pose(each) for n, each in enumerate(self._found) if each.symbol.label in GATES}
        self._one_input = {gate for gate in self._gates if self._symbols[gate].label in ONE_INPUT}
        for gate in sorted(self._one_input):
            for wire, halves in cut_by(self._gates[gate], self._wire_inks):
                self._wire_inks[wire] = halves[0]
                self._wire_inks.append(halves[1])
                self._wire_ids.append(self._wire_ids[wire])
        self._bubbles = self._owners("notbubble", "Gate")
        self._frames = self._owners("labelbox", "Name")

    def result(self, name_of: Callable[[Symbol], list[Candidate]], pins: Sequence[Pin]) -> Result:
        board, symbols, confidence = self._board(), self._symbols, self._parse.confidence
        ties = [sorted(map(self._wire_ids.index, pin.strokes)) for pin in pins if pin.label == "wire"]
        wiring = wire_up(board, ties)
        names = read_together({number: name_of(symbols[number]) for number in board.names})
        for number, symbol in enumerate(symbols):
            if number in names:
                symbols[number] = with_words(symbol, names[number])
                confidence *= names[number][0].confidence
            else:
                symbols[number] = self._drawn(number, symbol)
        problems = self._parse.problems
        problems += [f"the wire at stroke {self._wire_ids[wire]} has a loose end" for wire in sorted(wiring.loose)]
        problems += [
            f"the wire at stroke {self._wire_ids[wire]} touches a second source, and is not joined to it"
            for wire in sorted(wiring.shorts)
        ]
        inverted = self._inverted(wiring.nets, board)
        feeds = Counter(gate for net in wiring.nets for gate in net.numbers["input"])
        edges = []
        for net in wiring.nets:
            edges += _edges(net, len(symbols) if net.numbers["wire"] else None, inverted, feeds)
            symbols += [self._wire(net, wiring.joints, board)] if net.numbers["wire"] else []
        edges += [Edge(bubble, gate) for bubble, gate in self._bubbles.items()]
        problems += _unconnected(symbols, edges)
        return Result(
            "", confidence, (), tuple(symbols), tuple(edges), problems=tuple(problems), trees=self._parse.trees
        )

    def _ink(self, ids: Sequence[int]) -> tuple[Stroke, ...]:
        return tuple(map(self._strokes.__getitem__, ids))

    def _owners(self, label: str, part: str) -> dict[int, int]:
        owners = {
            n: each.item and each.item.part(part) for n, each in enumerate(self._found) if each.symbol.label == label
        }
        return {number: holder(self._found, owner) for number, owner in owners.items() if owner}

    def _pose(self, gate: Found) -> Pose:
        items = list(gate.item.walk()) if gate.item else []

        def ink_of(*names: str) -> tuple[Stroke, ...]:
            part = next((part for name in names for item in items if (part := item.part(name))), None)
            return self._ink(gate.terminals[part.head.number]) if part else ()

        centre, size = centre_and_size(gate.symbol.box)
        is_near = np.abs(self._wire_ends - centre).min(axis=1) < abs(size)
        wires = self._ink(list(compress(self._wire_ids, is_near)))
        return pose_of(self._ink(gate.symbol.strokes), ink_of("shield", "back"), ink_of("bubble"), wires)

    def _board(self) -> Board:
        def ink_with(number: int, owners: Mapping[int, int]) -> Array:
            members = [number, *(member for member, owner in owners.items() if owner == number)]
            return _points(self._ink([stroke for member in members for stroke in self._symbols[member].strokes]))

        widths = [pose.width * (1.4 if gate in self._one_input else 1) for gate, pose in self._gates.items()]
        unit = median(widths) if widths else ink_scale(np.array([stroke.box for stroke in self._strokes.values()])) / 2
        return Board(
            self._gates,
            {gate: ink_with(gate, self._bubbles) for gate in self._gates},
            self._one_input,
            {n: ink_with(n, self._frames) for n, symbol in enumerate(self._symbols) if symbol.label == "label"},
            Wires(self._wire_inks, unit),
            unit,
        )

    def _inverted(self, nets: Sequence[Net], board: Board) -> dict[tuple[Net, int], int]:
        """By net and gate, the bubble between them: each takes the input that lies nearest."""
        inverted: dict[tuple[Net, int], int] = {}
        for bubble, gate in self._bubbles.items():
            height = board.input_at(gate, centre_and_size(self._symbols[bubble].box)[0] / board.unit).height
            inputs = {
                abs(port.height - height): net
                for net in nets
                for port in (net.ports if gate in net.numbers["input"] and len(net.ports) > 1 else ())
                if port[:2] == ("input", gate) and (net, gate) not in inverted
            }
            if inputs and min(inputs) < 0.35:
                inverted[inputs[min(inputs)], gate] = bubble
        return inverted

    def _drawn(self, number: int, symbol: Symbol) -> Symbol:
        """With its clean outline, its parts and its owner."""
        each, (centre, size) = self._found[number], centre_and_size(symbol.box)
        if number in self._gates:
            leaves = each.item.leaves() if each.item else []
            parts = [
                Symbol(leaf.label, each.terminals[leaf.number], leaf.grouping.box, symbol.confidence) for leaf in leaves
            ]
            return replace(
                symbol, outline=gate_outline(symbol.label, self._gates[number]), parts=tuple(parts * (len(parts) > 1))
            )
        if symbol.label == "notbubble":
            return replace(
                symbol,
                outline=outline([ellipse(centre, abs(size) * (0.7 + 0.7j))]),
                attached_to=self._bubbles.get(number),
            )
        if symbol.label == "labelbox":
            lines = tuple(clean_line(stroke, 0.07 * abs(size)) for stroke in self._ink(symbol.strokes))
            return replace(symbol, outline=lines, attached_to=self._frames.get(number))
        return symbol

    def _wire(self, net: Net, joints: Sequence[tuple[int, int]], board: Board) -> Symbol:
        members = sorted(net.numbers["wire"])
        ids = tuple(dict.fromkeys(self._wire_ids[wire] for wire in members))
        ink = {wire: self._wire_inks[wire] for wire in members}
        confidence = min(self._wire_of[stroke].confidence for stroke in ids)
        box = enclosing(stroke.box for stroke in ink.values())
        return Symbol("wire", ids, box, confidence, outline=net_outline(ink, joints, board))


def _edges(net: Net, wire: int | None, inverted: Mapping[tuple[Net, int], int], feeds: Mapping[int, int]) -> list[Edge]:
    sources = [*net.numbers["output"], *net.numbers["name"], *([] if wire is None else [wire])]
    gates = sorted(net.numbers["input"])
    tied = [gate for gate in gates if feeds[gate] == 1 and spread(net.ports, gate) > TWO_INPUTS]
    uses = [inverted.get((net, gate), gate) for gate in gates] + tied
    uses += [name for name in net.numbers["name"] if name != sources[0]]
    if not uses and wire is not None and sources[0] != wire:
        uses = [wire]
    return [Edge(sources[0], use, wire) for use in uses if sources]


def _unconnected(symbols: Sequence[Symbol], edges: Sequence[Edge]) -> Iterator[str]:
    fed, feeding = Counter(edge.target for edge in edges), {edge.source for edge in edges}
    for number, symbol in enumerate(symbols):
        if symbol.label in GATES:
            gate = spoken(f"the {symbol.label.upper()} gate", symbol)
            if fed[number] < (1 if symbol.label in ONE_INPUT else 2):
                yield f"{gate} has {'only one' if fed[number] else 'no'} input"
            if number not in feeding:
                yield f"{gate} has no wire at its output"
        elif symbol.label == "wire" and number in feeding:
            yield f"{spoken('the wire', symbol)} has no source"
        elif symbol.label == "wire" and fed[number]:
            yield f"{spoken('the wire', symbol)} leads to no gate or name"
        elif symbol.label == "notbubble" and not (fed[number] and number in feeding):
            yield f"{spoken('the bubble', symbol)} does not stand between a wire and a gate"
        elif symbol.label == "label" and not fed[number] and number not in feeding:
            yield f"{spoken('the name', symbol)} stands at no wire"
        elif symbol.label == "other":
            yield f"{spoken('the ink', symbol)} is no gate, wire or name"


@lru_cache(2048)
def _points(strokes: tuple[Stroke, ...]) -> Array:
    return points_of(strokes, 20).ravel()
