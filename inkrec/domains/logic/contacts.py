"""The contacts that a circuit's ink suggests, each with a cost. Lengths are in widths of the typical gate."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkrec.domains.logic.gates import Pose
from inkrec.domains.logic.wires import Wires
from inkrec.ink import Array

TOUCH = 0.06
_WIRE_REACH, _GATE_REACH, _NAME_REACH = 0.45, 0.8, 2.7  # the widest gap that a wire's end bridges
_LAST_REACH = 0.6  # and toward a wire, if its net would otherwise lack a source or a use
_PASSING = 0.25  # the same between things that have no end there
_PASSING_NAME = 0.7
_SEQUEL = 0.2  # the widest gap or overlap between two strokes of one straight wire


class Port(NamedTuple):
    kind: str  # "wire", "name", "output" or "input"
    number: int  # a wire's position in `Wires`, or else the symbol's number
    height: float = 0.0  # where an input lies across its gate, in widths of that gate


class Contact(NamedTuple):
    cost: float
    one: Port
    other: Port
    end: int | None = None  # the wire's end that makes it
    firm: bool = False  # it holds even if that end has a better contact
    is_source: bool = False  # it reaches a name that stands where inputs do
    is_remote: bool = False  # it only serves an end that found nothing else


@dataclass(frozen=True)
class Board:
    """What is to be joined. Gates and names are listed under their symbols' numbers."""

    gates: Mapping[int, Pose]
    rims: Mapping[int, Array]  # a gate's ink with the bubbles on its inputs
    one_input: Collection[int]
    names: Mapping[int, Array]  # the ink of the letters and their frame
    wires: Wires
    unit: float

    def input_at(self, gate: int, point: complex) -> Port:
        pose = self.gates[gate]
        height = ((point * self.unit - pose.centre) / pose.forward).imag / pose.width
        return Port("input", gate, 0.0 if gate in self.one_input else height)


def contacts(board: Board) -> list[Contact]:
    found = [*_at_gates(board), *_at_names(board), *_at_wires(board.wires), *_at_dots(board.wires), *_passing(board)]
    return sorted(found, key=lambda contact: contact.cost)


def _at_gates(board: Board) -> Iterator[Contact]:
    wires, unit = board.wires, board.unit
    for gate, pose in board.gates.items():
        length, width = pose.length / unit, pose.width / unit
        ends = pose.local(wires.ends * unit) / unit
        close = np.flatnonzero(np.abs(ends) < max(length, width) + _GATE_REACH)
        gaps = np.abs(wires.ends[close, None] - board.rims[gate] / unit).min(axis=1)
        for end, gap in zip(close.tolist(), gaps.tolist(), strict=True):
            at, heading = complex(ends[end]), complex(wires.headings[end]) / pose.forward
            if abs(at.real) < length / 2 and abs(at.imag) < 0.3 * width:
                gap = 0.0
            if at.real > length * (0.05 + 0.45 * heading.real):  # a wire that overshoots still comes from its side
                port, toward = Port("output", gate), -heading.real
                gap = max(gap, abs(at.imag) - 0.3 * width)
            else:
                port, toward = board.input_at(gate, complex(wires.ends[end])), heading.real
                gap += 2 * max(0.0, abs(at.imag) - 0.5 * width)
            cost = gap * (0.5 if toward > 0.5 else 1.2) + (0.0 if toward > -0.5 else 0.2)
            if cost < 0.5 * _GATE_REACH:
                yield Contact(cost, Port("wire", int(wires.owner[end])), port, end, firm=cost < 0.1 and toward > 0.5)


def _at_names(board: Board) -> Iterator[Contact]:
    wires, poses = board.wires, board.gates.values()
    flow = np.exp(1j * np.angle(sum(pose.forward for pose in poses)))
    middle = sum(pose.centre for pose in poses) / max(1, len(poses))
    for name, ink in board.names.items():
        gaps = np.abs(wires.ends[:, None] - ink / board.unit).min(axis=1)
        toward = np.cos(np.angle((ink.mean() / board.unit - wires.ends) / wires.headings))
        costs = 0.03 + gaps * (0.45 - 0.27 * toward)
        for end in np.flatnonzero((costs < 0.2 * _NAME_REACH) & ~wires.is_turn).tolist():
            upstream = ((ink.mean() - middle) / flow).real < 0 and (wires.headings[end] / flow).real < 0.5
            wire = Port("wire", int(wires.owner[end]))
            yield Contact(float(costs[end]), wire, Port("name", name), end, is_source=upstream)


def _at_wires(wires: Wires) -> Iterator[Contact]:
    """An end stops short of a wire or overshoots it. It seldom means one that runs beside it."""
    owners, headings, sequels = wires.owner.tolist(), wires.headings.tolist(), _sequels(wires)
    for end, wire, way in wires.near(wires.ends, _LAST_REACH):
        if wire != owners[end]:
            own = way / headings[end]
            cost = 0.02 + abs(complex(own.real * (1 if own.real > 0 else 1.3), 1.8 * own.imag))
            is_crossing = end in sequels and wire not in sequels[end]
            ports = Port("wire", owners[end]), Port("wire", wire)
            if cost < _WIRE_REACH:
                yield Contact(cost + _SEQUEL * is_crossing, *ports, end, firm=abs(way) < TOUCH and not is_crossing)
            elif cost < 1.4 * _LAST_REACH:
                yield Contact(cost, *ports, end, is_remote=True)


def _sequels(wires: Wires) -> dict[int, set[int]]:
    """By end, the wires that carry straight on from it: the pen was only lifted, perhaps at a crossing."""
    ways = (wires.ends - wires.ends[:, None]) / wires.headings[:, None]
    opposed = (wires.headings / wires.headings[:, None]).real < -0.9
    meeting = opposed & (np.abs(ways.real) < _SEQUEL) & (np.abs(ways.imag) < _SEQUEL / 2)
    sequels: dict[int, set[int]] = {}
    for end, other in np.argwhere(meeting & (wires.owner != wires.owner[:, None])).tolist():
        sequels.setdefault(end, set()).add(int(wires.owner[other]))
    return sequels


def _at_dots(wires: Wires) -> Iterator[Contact]:
    dots = np.flatnonzero(wires.is_dot)
    for dot, wire, way in wires.near(wires.centres[dots], _WIRE_REACH):
        gap = abs(way) - wires.sizes[dots[dot]] / 2.8
        if gap < 2 * TOUCH:
            yield Contact(0.02 + abs(way), Port("wire", wire), Port("wire", int(dots[dot])), firm=True)
    gaps = np.abs(wires.ends[:, None] - wires.centres[dots]) - wires.sizes[dots] / 2.8
    for end, dot in np.argwhere(gaps < _PASSING).tolist():
        cost = 0.03 + max(0.0, float(gaps[end, dot]))
        yield Contact(cost, Port("wire", int(wires.owner[end])), Port("wire", int(dots[dot])), end)


def _passing(board: Board) -> Iterator[Contact]:
    """A wire that passes a gate's tip or a name, and a gate or name that stands right at another gate."""
    unit = board.unit
    ports = [Port("output", gate) for gate in board.gates] + [Port("name", name) for name in board.names]
    places = [pose.tip for pose in board.gates.values()] + [ink.mean() for ink in board.names.values()]
    reaches = [_PASSING] * len(board.gates) + [
        _PASSING_NAME + np.abs(ink - ink.mean()).max() / unit for ink in board.names.values()
    ]
    points = np.array(places, complex) / unit
    for place, wire, way in board.wires.near(points, max(reaches, default=0)):
        if abs(way) < reaches[place]:
            yield Contact(0.2 + abs(way), ports[place], Port("wire", wire))
    for gate, pose in board.gates.items():
        gaps = np.abs(points[:, None] - board.rims[gate] / unit).min(axis=1)
        for place in np.flatnonzero(gaps < reaches).tolist():
            ahead = ((places[place] - pose.centre) / pose.forward).real > 0
            other = Port("output", gate) if ahead else board.input_at(gate, complex(points[place]))
            if ports[place] != Port("output", gate):
                yield Contact(0.2 + float(gaps[place]), ports[place], other)
