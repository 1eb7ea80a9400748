"""The parser's input: rival groupings of the ink's pieces, each with rival labels, and the relations among them.

A piece is a stroke or a span of one. A set of pieces is a bit mask.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from inkrec.features.strokes import remoteness
from inkrec.ink import Box

Point = tuple[float, float]


class Piece(NamedTuple):
    stroke: int  # its position in the region
    span: tuple[int, int] | None = None  # the first and last point, or None for the whole stroke


@dataclass(slots=True, eq=False)
class Grouping:
    """Pieces that may be one terminal. Something that can be walked either way is listed once for each."""

    mask: int
    labels: Mapping[str, float]  # the cost of each, the grouping's own included; cheapest first
    box: Box
    head: Point
    tail: Point
    shape: Any = None  # fitted geometry, for constraints that need more than the box and ends


@dataclass(eq=False)
class Lattice:
    """Groupings are named by position. A link that is not listed is impossible; any other cost not listed is zero."""

    pieces: Sequence[Piece]
    groupings: Sequence[Grouping]
    reach: float  # ink farther apart than this is not tried against geometric constraints
    links: Mapping[str, Sequence[tuple[int, int, float]]] = field(default_factory=dict)  # parent, child, cost
    no_child: Mapping[str, Sequence[float]] = field(default_factory=dict)
    root: Sequence[float] = ()

    @cached_property
    def surroundings(self) -> list[int]:
        """Per grouping, the pieces of all groupings within reach."""
        close = remoteness(np.array([grouping.box for grouping in self.groupings])) <= self.reach
        holds = np.zeros((len(self.groupings), len(self.pieces)), np.float32)
        for number, grouping in enumerate(self.groupings):
            holds[number, list(bits(grouping.mask))] = 1
        return [int.from_bytes(row, "little") for row in np.packbits(close @ holds > 0, axis=1, bitorder="little")]

    def strokes(self, mask: int) -> tuple[int, ...]:
        return tuple(sorted({self.pieces[piece].stroke for piece in bits(mask)}))


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
