"""One line on the paper, and its picture."""

from typing import Literal, NamedTuple

import numpy as np
from pygame import Rect, Surface

from inkrec.features.resample import arc_lengths
from inkrec.ink import Array, Stroke

from . import anatomy, paint, theme
from .camera import Camera

PEN_WIDTH = 2.8  # pixels at 100%
WIDEST = 20.0  # of any mark
GRAIN = 3.0  # pixels; detail finer than this is the pointer's jitter
ROUNDING = 12.0  # pixels; the most that is cut from a corner, so that sparse strokes keep their shape

Sprite = tuple[Surface, Rect]


class Mark(NamedTuple):
    stroke: Stroke
    colour: str = theme.INK
    width: float = PEN_WIDTH
    style: Literal["ink", "exact", "dashed", "points", "primitives"] = "ink"

    def sprite(self, camera: Camera, clip: Rect) -> Sprite | None:
        """The part of the mark that lies within `clip`."""
        width = thickness(self.width, camera)
        margin = 2 * (
            int(width) + 2 if self.style in ("ink", "exact", "dashed") else int(thickness(WIDEST, camera) / 2)
        )
        rect = camera.rect(self.stroke.box).inflate(margin, margin).clip(clip)
        if not rect:
            return None
        project = camera.panned(-rect.left, -rect.top).to_window
        points = project(self.stroke.xy)
        left, top, right, bottom = self.stroke.box
        if max(right - left, bottom - top) * camera.scale < 1:
            body = paint.dots(points[:1], self.colour, width / 2 + 0.6)
        elif self.style == "points":
            body = anatomy.resampled_points(points, self.colour, width / 2)
        elif self.style == "primitives":
            body = anatomy.primitives(self.stroke, project, width)
        else:
            path = _curve(points) if self.style == "ink" else paint.polyline(points)
            body = paint.stroked(path, self.colour, width, dashed=self.style == "dashed")
        return paint.picture(rect.size, body), rect


def thickness(width: float, camera: Camera) -> float:
    """Lines grow more slowly than the zoom: they stay visible from afar and fine up close."""
    return max(1.0, width * camera.zoom**0.5)


def _curve(points: Array) -> str:
    """Thin the points, even out those that lie close, then round each corner with a quadratic Bézier curve."""
    grains = arc_lengths(points) // GRAIN
    inner = points[1:-1][grains[1:-1] != grains[:-2]]
    points = np.concatenate([points[:1], inner, points[-1:]])
    steps = points[1:] - points[:-1]
    short = np.hypot(steps[:, :1], steps[:, 1:]) < 3 * GRAIN
    inner += (steps[1:] - steps[:-1]) / 4 * (short[1:] & short[:-1])
    points[1:-1] = inner
    steps = points[1:] - points[:-1]
    cuts = steps * (ROUNDING / np.maximum(np.hypot(steps[:, :1], steps[:, 1:]), 2 * ROUNDING))
    corners = paint.path_of("L# #Q# # # #", np.concatenate([inner - cuts[:-1], inner, inner + cuts[1:]], axis=1))
    return paint.path_of("M# #", points[:1]) + corners + paint.path_of("L# #", points[-1:])
