"""Recorded ink played into a sheet, with pause, speed and seeking."""

from bisect import bisect_right

from inkrec import Ink
from inkrec.replay import timeline

from .sheet import Sheet

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
REST = 2.0  # seconds for which a finished page stays before the next


class Player:
    def __init__(self, sheet: Sheet, speed: float) -> None:
        self.speed = speed
        self._sheet = sheet
        self._sent = 0  # events
        self.load(Ink())

    @property
    def duration(self) -> float:
        return self._times[-1] if self._times else 0.0

    @property
    def finished(self) -> bool:
        return self._sent == len(self._events)

    @property
    def rested(self) -> bool:
        return self.playing and self._resting >= REST

    def load(self, ink: Ink) -> None:
        self._ink, self._events = ink, timeline(ink)
        self._times = [event.at for event in self._events]
        self.position, self.playing, self._resting = 0.0, True, 0.0
        self._start_from(0)

    def toggle(self) -> None:
        if self.finished and not self.playing:
            self.load(self._ink)
        else:
            self.playing = not self.playing

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[(bisect_right(SPEEDS, self.speed) - 1 + steps) % len(SPEEDS)]

    def advance(self, seconds: float) -> None:
        if self.playing and self.finished:
            self._resting += seconds
        elif self.playing and seconds > 0:
            self.seek(self.position + seconds * self.speed)

    def seek(self, position: float) -> None:
        self.position, self._resting = max(0.0, min(position, self.duration)), 0.0
        due = bisect_right(self._times, self.position)
        if due < self._sent or (
            due > self._sent and self._events[due - 1].stroke > self._events[self._sent].stroke + 1
        ):
            self._start_from(self._events[due - 1].stroke)
        for event in self._events[self._sent : due]:
            if event.kind == "up":
                self._sheet.lift()
            else:
                self._sheet.write(event.x, event.y, event.t, event.pressure)
        self._sent = due

    def _start_from(self, stroke: int) -> None:
        """Put all earlier strokes on the sheet at once."""
        self._sheet.drop_stroke()
        self._sheet.replace(self._ink.strokes[:stroke])
        self._sent = bisect_right(self._events, stroke - 1, key=lambda event: event.stroke)
