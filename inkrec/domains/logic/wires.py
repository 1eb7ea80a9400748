"""Wire strokes as arrays: which are dots, where the others end, and what lies near them."""

from collections.abc import Iterator, Sequence

import numpy as np

from inkrec.domains.diagram.lines import points_of, ways_to
from inkrec.domains.logic.gates import Pose
from inkrec.features.resample import resample
from inkrec.ink import Array, Stroke

_POINTS = 48  # per stroke
_TAP, _SCRIBBLED_DOT = 0.08, 0.65  # the largest diagonal of each kind of dot
_HEADING_SPAN = 0.45  # how far behind an end its direction is measured


class Wires:
    """Lengths are in `unit`s."""

    def __init__(self, strokes: Sequence[Stroke], unit: float) -> None:
        self.paths = paths = points_of(strokes, _POINTS) / unit if strokes else np.zeros((0, _POINTS), complex)
        self._low = paths.real.min(axis=1) + 1j * paths.imag.min(axis=1)
        self._high = paths.real.max(axis=1) + 1j * paths.imag.max(axis=1)
        self.centres, self.sizes = (self._low + self._high) / 2, np.abs(self._high - self._low)
        lengths = np.array([np.hypot(*np.diff(stroke.xy, axis=0).T).sum() for stroke in strokes]) / unit
        self.is_dot = (self.sizes < _TAP) | (self.sizes < _SCRIBBLED_DOT) & (lengths > 2 * self.sizes)

        # A stroke that turns back on itself has an end there too.
        step = np.maximum(lengths, 1e-9) / (_POINTS - 1)
        spread = np.abs(paths[:, 4:] - paths[:, :-4]) / (4 * step[:, None])
        is_end = np.zeros(paths.shape, bool)
        is_end[:, [0, -1]] = True
        is_end[:, 3:-3] = spread[:, 1:-1] <= np.minimum(0.3, np.minimum(spread[:, 2:], spread[:, :-2]))
        self.owner, at = np.nonzero(is_end & ~self.is_dot[:, None])
        self.is_start, self.is_turn = at == 0, (at > 0) & (at < _POINTS - 1)
        self.ends = paths[self.owner, at]
        # The heading is taken from the first point far enough away, so that a hook does not turn it round.
        away = np.abs(paths[self.owner] - self.ends[:, None])
        is_far = away >= np.minimum(_HEADING_SPAN, 0.8 * away.max(axis=1, keepdims=True))
        behind = paths[self.owner, np.where(is_far, np.abs(np.arange(_POINTS) - at[:, None]), _POINTS).argmin(axis=1)]
        self.headings = np.exp(1j * np.angle(self.ends - behind))

    def near(self, points: Array, reach: float) -> Iterator[tuple[int, int, complex]]:
        """Each point and wire within reach of each other, and the way from the point to the wire. Dots aside."""
        low, high = points[:, None] - self._low, self._high - points[:, None]
        in_box = np.minimum(np.minimum(low.real, low.imag), np.minimum(high.real, high.imag)) > -reach
        point, wire = np.nonzero(in_box & ~self.is_dot)
        ways = ways_to(self.paths[wire] - points[point, None])
        shortest = ways[np.arange(len(ways)), np.abs(ways).argmin(axis=1)]
        return zip(*(column[np.abs(shortest) < reach].tolist() for column in (point, wire, shortest)), strict=True)


def cut_by(gate: Pose, strokes: Sequence[Stroke]) -> list[tuple[int, tuple[Stroke, Stroke]]]:
    """The wires that the gate was drawn on top of, each with what is left of it on either side."""
    cut, x, y = [], gate.centre.real, gate.centre.imag
    for wire, stroke in enumerate(strokes):
        left, top, right, bottom = stroke.box
        if left - gate.width < x < right + gate.width and top - gate.width < y < bottom + gate.width:
            path = gate.local(stroke.xy @ (1, 1j))
            if path.real.min() < -0.6 * gate.length and path.real.max() > 0.6 * gate.length:
                points = resample(stroke.xy, 256)
                path = gate.local(points @ (1, 1j))
                under = np.flatnonzero((np.abs(path.real) < gate.length / 2) & (np.abs(path.imag) < 0.35 * gate.width))
                if len(under) and np.ptp(path.real[under]) > 0.7 * gate.length:
                    cut.append((wire, (Stroke(points[: under[0] + 1]), Stroke(points[under[-1] :]))))
    return cut
