"""Wires into nets: Kruskal's algorithm over the contacts, cheapest first.

Every end of a wire takes its best contact. Wires that merely cross have none, unless a dot lies on both.
No contact may give a net two sources. What is then still without a source or a use takes its next best contact.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from inkrec.domains.logic.contacts import Board, Contact, Port, contacts

TWO_INPUTS = 0.2  # of a gate's width: ends this far apart are surely not the same input
_SAME_INPUT = 0.1  # of a gate's width: ends this close together are one wire, drawn twice
_SECOND_CHOICE = 0.1  # added to the cost of an end's further contacts
_SHARED_NAME = 0.2  # the most that a second wire may pay to reach a name


@dataclass(eq=False)
class Net:
    ports: list[Port]
    numbers: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))  # by kind of port
    has_input: bool = False  # its name stands where inputs do, so no gate may drive it

    @property
    def has_source(self) -> bool:
        return bool(self.numbers["output"] or self.numbers["name"])

    @property
    def is_whole(self) -> bool:
        return sum(bool(self.numbers[kind]) for kind in ("output", "name", "input")) > 1


class Wiring(NamedTuple):
    nets: list[Net]
    loose: set[int]  # wires with an end that reaches nothing
    shorts: set[int]  # wires that touch what would be a second source, and were not joined to it
    joints: list[tuple[int, int]]  # an end, and the wire that it reaches


def wire_up(board: Board, ties: Sequence[Sequence[int]]) -> Wiring:
    """The wires of each tie are one net, whatever lies between them."""
    nets = _Nets()
    for kind, numbers in (("wire", range(len(board.wires.paths))), ("name", board.names), ("output", board.gates)):
        for number in numbers:
            nets.of(Port(kind, number))
    for one, other in chain.from_iterable(map(pairwise, ties)):
        nets.join(Port("wire", one), Port("wire", other))
    used: dict[int | None, Port] = {}  # what each end reached first
    spare: list[Contact] = []
    refused: list[Contact] = []
    for contact in _in_order(contacts(board)):
        is_taken = contact.end is None or contact.end in used or contact.is_remote
        if not contact.firm and (is_taken or nets.is_wired_name(contact.other) or nets.would_tie(contact)):
            spare.append(contact)
        elif nets.join(contact.one, contact.other):
            used.setdefault(contact.end, contact.other)
            nets.of(contact.one).has_input |= contact.is_source and not nets.of(contact.one).numbers["output"]
        else:
            refused.append(contact)
    for lower, upper in pairwise(sorted(port for port in nets.by_port if port.kind == "input")):
        if lower.number == upper.number and upper.height - lower.height < _SAME_INPUT:
            nets.join(lower, upper)
    for contact in sorted(spare, key=lambda contact: contact.is_remote or nets.would_tie(contact)):
        is_far_fetched = nets.is_wired_name(contact.other) and contact.cost > _SHARED_NAME
        is_far_fetched |= contact.is_remote and contact.end in used
        is_far_fetched |= nets.would_tie(contact) and not nets.of(contact.other).has_source
        if not (is_far_fetched or nets.of(contact.one).is_whole) and nets.join(contact.one, contact.other):
            used.setdefault(contact.end, contact.other)
    wires = board.wires
    loose = {int(wire) for end, wire in enumerate(wires.owner) if end not in used and not wires.is_turn[end]}
    shorts = {contact.one.number for contact in refused if contact.firm and contact.end not in used.keys() - {None}}
    joints = [(end, port.number) for end, port in used.items() if end is not None and port.kind == "wire"]
    return Wiring(list(dict.fromkeys(nets.by_port.values())), loose - shorts, shorts, joints)


def spread(ports: Sequence[Port], gate: int) -> float:
    heights = [port.height for port in ports if port[:2] == ("input", gate)]
    return max(heights) - min(heights)


def _in_order(cheapest_first: list[Contact]) -> list[Contact]:
    """Sources and sure inputs come first, so that a doubtful contact between their wires is seen to be a short."""
    best = {contact.end: contact for contact in reversed(cheapest_first)}

    def rank(contact: Contact) -> float:
        if contact.end is not None and best[contact.end] is not contact:
            return contact.cost + _SECOND_CHOICE
        kind = contact.other.kind
        return contact.cost - (
            contact.end is not None and kind in ("name", "output") or kind == "input" and contact.firm
        )

    return sorted(cheapest_first, key=rank)


class _Nets:
    def __init__(self) -> None:
        self.by_port: dict[Port, Net] = {}

    def of(self, port: Port) -> Net:
        if port not in self.by_port:
            self.by_port[port] = Net([port])
            self.by_port[port].numbers[port.kind].add(port.number)
        return self.by_port[port]

    def is_wired_name(self, port: Port) -> bool:
        return port.kind == "name" and len(self.of(port).ports) > 1

    def would_tie(self, contact: Contact) -> bool:
        """Two inputs of one gate lie side by side, and are seldom meant to be joined."""
        one, other = self.of(contact.one), self.of(contact.other)
        shared = () if one is other else one.numbers["input"] & other.numbers["input"]
        return any(spread([*one.ports, *other.ports], gate) > TWO_INPUTS for gate in shared)

    def join(self, one: Port, other: Port) -> bool:
        """False if the net would have two sources, two names, or a gate that feeds itself."""
        small, large = sorted((self.of(one), self.of(other)), key=lambda net: len(net.ports))
        if small is large:
            return True
        a, b = small.numbers, large.numbers
        if (
            a["output"]
            and b["output"]
            or a["name"]
            and b["name"]
            or a["output"] & b["input"]
            or b["output"] & a["input"]
        ):
            return False
        if small.has_input and b["output"] or large.has_input and a["output"]:
            return False
        large.has_input |= small.has_input
        large.ports += small.ports
        for kind, numbers in a.items():
            b[kind] |= numbers
        self.by_port.update(dict.fromkeys(small.ports, large))
        return True
