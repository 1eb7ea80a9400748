"""Clean lines for wires and frames."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from inkrec.domains.diagram.lines import Outline, Polyline, centre_and_size, ellipse, outline, straightened, ways_to
from inkrec.domains.logic.contacts import Board
from inkrec.ink import Stroke

_KEPT = 4096


@lru_cache(_KEPT)
def clean_line(stroke: Stroke, tolerance: float) -> Polyline:
    return outline([straightened(stroke.xy @ (1, 1j), tolerance, slack=2 * tolerance)])[0]


def net_outline(strokes: Mapping[int, Stroke], joints: Iterable[tuple[int, int]], board: Board) -> Outline:
    """Each joint is an end and the wire that it was joined to. The gap between them is closed."""
    wires = board.wires
    tolerance = 2.0 ** round(np.log2(0.13 * board.unit))  # in coarse steps, so that lines stay cached
    lines = {wire: clean_line(stroke, tolerance) for wire, stroke in strokes.items() if not wires.is_dot[wire]}
    for end, other in joints:
        if other in lines and (wire := wires.owner[end]) in lines and not wires.is_turn[end]:
            lines[wire] = _reaching(lines[wire], 0 if wires.is_start[end] else -1, lines[other])
    # A dot is rings within each other, which look solid. One alone would pass for a bubble.
    centres = [centre_and_size(stroke.box)[0] for wire, stroke in strokes.items() if wire not in lines]
    rings = [ellipse(centre, width * board.unit * (1 + 1j))[::4] for centre in centres for width in (0.1, 0.06, 0.02)]
    return (*lines.values(), *outline(rings))


@lru_cache(_KEPT)
def _reaching(line: Polyline, end: int, other: Polyline) -> Polyline:
    points, corners = np.array(line) @ (1, 1j), np.array(other) @ (1, 1j)
    ways = ways_to(corners - points[end])
    points[end] += ways[np.abs(ways).argmin()]
    return outline([points])[0]
