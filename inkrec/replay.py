"""Recorded ink as pen events in time, to be played into a `Recognizer`."""

from collections.abc import Iterable, Iterator
from time import monotonic, sleep
from typing import Literal, NamedTuple

import numpy as np

from inkrec.features.resample import arc_lengths, ink_scale
from inkrec.ink import Array, Ink, Stroke
from inkrec.recognizer import Recognizer

PACE = 8.0  # stroke sizes a second, where there is no time
LIFT = 0.15  # seconds between strokes, where there is no time
LONGEST_PAUSE = 2.0  # seconds; a notebook's strokes may lie days apart


class PenEvent(NamedTuple):
    at: float  # seconds from the start
    kind: Literal["down", "move", "up"]
    stroke: int  # position in the ink
    x: float
    y: float
    t: float | None  # as recorded
    pressure: float | None

    def send(self, pad: Recognizer) -> None:
        if self.kind == "up":
            pad.pen_up()
        else:
            (pad.pen_down if self.kind == "down" else pad.pen_move)(self.x, self.y, self.t, self.pressure)


def timeline(ink: Ink) -> list[PenEvent]:
    """The events that wrote `ink`, at times that never run backward. A stroke's "up" repeats its last point."""
    if not ink.strokes:
        return []
    scale = ink_scale(np.array([stroke.box for stroke in ink.strokes]))
    events: list[PenEvent] = []
    for position, stroke in enumerate(ink.strokes):
        start = events[-1].at + _pause(ink.strokes[position - 1], stroke) if events else 0.0
        times = (start + _offsets(stroke, scale)).tolist()
        extras = [[None] * len(stroke) if values is None else values.tolist() for values in (stroke.t, stroke.pressure)]
        for index, (at, (x, y), t, pressure) in enumerate(zip(times, stroke.xy.tolist(), *extras, strict=True)):
            events.append(PenEvent(at, "move" if index else "down", position, x, y, t, pressure))
        events.append(events[-1]._replace(kind="up"))
    return events


def paced(events: Iterable[PenEvent], speed: float = 1.0) -> Iterator[PenEvent]:
    """Yield each event when it is due, `speed` times as fast as it was written."""
    start = monotonic()
    for event in events:
        if (early := start + event.at / speed - monotonic()) > 0:
            sleep(early)
        yield event


def _offsets(stroke: Stroke, scale: float) -> Array:
    if stroke.t is not None and stroke.t[-1] > stroke.t[0]:
        steps = np.diff(stroke.t, prepend=stroke.t[0]) / 1000
    else:
        steps = np.diff(arc_lengths(stroke.xy), prepend=0) / (PACE * scale)
    return steps.clip(0, LONGEST_PAUSE).cumsum()


def _pause(before: Stroke, after: Stroke) -> float:
    if before.t is None or after.t is None or after.t[0] <= before.t[-1]:
        return LIFT
    return min(float(after.t[0] - before.t[-1]) / 1000, LONGEST_PAUSE)
