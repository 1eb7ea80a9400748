"""Pan and zoom. Ink keeps the units that it came in; the camera maps them to the window."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from pygame import Rect

from inkrec.features.resample import ink_scale
from inkrec.ink import Array, Box, Stroke, enclosing

Position = tuple[float, float]  # in the window

LEAST_ZOOM, MOST_ZOOM = 0.02, 16.0
STROKE_SIZE = 56  # pixels of a typical stroke, in ink from a file at 100%


@dataclass(frozen=True)
class Camera:
    natural: float = 1.0  # pixels to a unit of ink at 100%
    zoom: float = 1.0
    left: int = 0  # whole pixels, so that a pan moves finished pictures without blurring them
    top: int = 0

    @classmethod
    def showing(cls, strokes: Collection[Stroke], view: Rect) -> "Camera":
        """For ink in unknown units."""
        if not strokes:
            return cls()
        return cls(STROKE_SIZE / ink_scale(np.array([stroke.box for stroke in strokes]))).fitted(strokes, view, 2.0)

    @property
    def scale(self) -> float:
        return self.natural * self.zoom

    def to_window(self, points: Array) -> Array:
        return points * self.scale - (float(self.left), float(self.top))

    def to_ink(self, position: Position) -> tuple[float, float]:
        return (position[0] + self.left) / self.scale, (position[1] + self.top) / self.scale

    def rect(self, box: Box) -> Rect:
        scale = self.scale
        left, top = box[0] * scale - self.left, box[1] * scale - self.top
        sides = (left, top, (box[2] - box[0]) * scale + 1, (box[3] - box[1]) * scale + 1)
        return Rect([max(-1e8, min(side, 1e8)) for side in sides])  # a Rect holds 32 bits

    def panned(self, right: float, down: float) -> "Camera":
        return replace(self, left=self.left - round(right), top=self.top - round(down))

    def zoomed(self, factor: float, around: Position) -> "Camera":
        return self._placing(self.to_ink(around), around, self.zoom * factor)

    def fitted(self, strokes: Collection[Stroke], view: Rect, most: float = 1.0) -> "Camera":
        if not strokes:
            return Camera()
        left, top, right, bottom = enclosing(stroke.box for stroke in strokes)
        crowding = max((right - left) / view.width, (bottom - top) / view.height) * self.natural
        return self._placing(((left + right) / 2, (top + bottom) / 2), view.center, 1 / max(crowding, 1 / most))

    def _placing(self, point: tuple[float, float], at: Position, zoom: float) -> "Camera":
        zoom = max(LEAST_ZOOM, min(zoom, MOST_ZOOM))
        scale = self.natural * zoom
        return Camera(self.natural, zoom, round(point[0] * scale - at[0]), round(point[1] * scale - at[1]))
