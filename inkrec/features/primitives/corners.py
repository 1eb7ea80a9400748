"""Where a stroke may be cut: peaks of turning that are sharp at two scales, helped by minima of the pen's speed."""

import math
from typing import NamedTuple

import numpy as np

from inkrec.features.resample import arc_lengths
from inkrec.ink import Array, Box, Stroke

STEPS_ACROSS = 64  # samples along the diagonal of the stroke's box
MAX_SAMPLES = 400
MAX_CORNERS = 20
_NARROW, _WIDE = 3, 8  # the arms that measure a turn, in samples
_LEAST_TURN = 24.0  # degrees
_EVEN_ODDS, _DOUBT = 36.0, 9.0  # the sharpness, in degrees, that is a corner half the time, and its spread
_SPECK = 1e-100  # anything smaller is a dot, as its square would underflow
_REVERSAL = 150.0
_BULGE = 0.13  # a span that leaves its chord by this share of the stroke's size is cut there too


class Trace(NamedTuple):
    """A stroke at equal steps. Its pieces lie between successive cuts, of which the first and last are its ends."""

    points: Array
    size: float  # the diagonal of its box, times the coarseness
    cuts: Array  # positions in `points`
    sources: Array  # per cut, the position in the stroke's own points
    odds: Array  # per cut, the log odds that it is a corner
    reverses: Array  # per cut, whether the pen doubles back


def as_complex(xy: Array) -> Array:
    return xy[..., 0] + 1j * xy[..., 1]


def diagonal(box: Box) -> float:
    return math.dist(box[:2], box[2:])


def trace(stroke: Stroke, coarseness: float = 1.0) -> Trace:
    """With a coarseness above 1, the stroke is judged as if it were part of one so many times as large."""
    size = diagonal(stroke.box) * coarseness
    size *= size > _SPECK
    along = arc_lengths(stroke.xy) * bool(size)
    count = min(MAX_SAMPLES, round(STEPS_ACROSS * along[-1] / size) + 1) if size else 2
    wanted = np.linspace(0, along[-1], count)
    points = np.interp(wanted, along, as_complex(stroke.xy))
    cuts, odds, reverses = np.array([0, count - 1]), np.zeros(2), np.zeros(2, bool)
    if size:
        narrow, wide = _turns(points, _NARROW), _turns(points, _WIDE)
        # A corner turns as much between short arms as between long ones; a curve turns more, and a jog less.
        sharpness = np.minimum(narrow, 1.3 * wide + 8) - 0.5 * np.maximum(wide - narrow, 0)
        slowing = _slowing(stroke, along, wanted)
        cuts = _with_bulges(points, _peaks(narrow + slowing, sharpness), size)
        odds, reverses = (sharpness + slowing - _EVEN_ODDS)[cuts] / _DOUBT, narrow[cuts] > _REVERSAL
    sources = np.interp(wanted[cuts], along, np.arange(len(along))).round().astype(int)
    sources[0], sources[-1] = 0, len(along) - 1
    return Trace(points, size, cuts, sources, odds, reverses)


def _turns(points: Array, arm: int) -> Array:
    padded = np.concatenate([points[:1].repeat(arm), points, points[-1:].repeat(arm)])
    steps = padded[arm:] - padded[:-arm]
    return np.abs(np.angle(steps[arm:] * steps[:-arm].conj(), deg=True))


def _slowing(stroke: Stroke, along: Array, wanted: Array) -> Array:
    """Degrees to add to a turn where the pen lingers, and to take off where it does not."""
    if stroke.t is None or stroke.t[-1] <= stroke.t[0]:
        return np.zeros(len(wanted))
    times = np.interp(wanted, along, np.maximum.accumulate(stroke.t))
    spent = np.pad(times[4:] - times[:-4], 2)
    usual = np.median(spent)
    return np.clip(6 * (spent / usual - 1), -3, 10) if usual else np.zeros(len(wanted))


def _peaks(turns: Array, sharpness: Array) -> list[int]:
    peaks: list[int] = []
    inner = turns[3:-3]
    highest = (inner > _LEAST_TURN) & (inner >= turns[2:-4]) & (inner >= turns[4:-2]) & (sharpness[3:-3] > 12)
    found = np.flatnonzero(highest) + 3
    for peak in found[np.argsort(-turns[found].round(6), kind="stable")].tolist():
        if len(peaks) < MAX_CORNERS and all(abs(peak - other) > 3 for other in peaks):
            peaks.append(peak)
    return [0, *sorted(peaks), len(turns) - 1]


def _with_bulges(points: Array, cuts: list[int], size: float) -> Array:
    """One round of Douglas and Peucker's splitting, which finds the corners that were rounded off."""
    extra = []
    for first, last in zip(cuts, cuts[1:], strict=False):
        chord = points[last] - points[first]
        if last - first > 2 * _WIDE and abs(chord) > 0.1 * size:
            offsets = np.abs(((points[first:last] - points[first]) * chord.conjugate()).imag) / abs(chord)
            if offsets.max() > _BULGE * size:
                extra.append(first + int(offsets.argmax()))
    return np.array(sorted(cuts + extra))
