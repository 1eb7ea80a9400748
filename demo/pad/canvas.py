"""The writing area: the paper under a camera, and the stroke that is still being written."""

from collections.abc import Iterable, Sequence
from time import monotonic

import numpy as np
from pygame import Rect, Surface

from inkrec import Line, Stroke, Symbol
from inkrec.features.resample import ink_scale
from inkrec.ink import Array, enclosing

from . import hits, labels, paint, scene, theme
from .camera import Camera, Position
from .marks import Mark, Sprite
from .paper import Paper
from .sheet import Sheet
from .typeset import Typesetter

WET_RUN = 12  # points of the unfinished stroke that are drawn once, together
SYMBOL_SIZED = 140  # pixels; a tap inside anything larger may well be meant as a dot
STILL_WRITING = 0.8  # seconds after a stroke, in which a tap on it is its dot
WORD_PAUSE = 1.5  # seconds after a stroke, in which the words that it belongs to stay as ink


class Canvas:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.view = Rect(0, 0, 1, 1)
        self.camera = Camera()
        self.paper = Paper()
        self.tidy = True
        self.inspecting = False
        self.detail: scene.Detail = "points"  # what the inspect view shows of each stroke
        self.selected: frozenset[int] = frozenset()
        self.erasing: frozenset[int] = frozenset()
        self.last_written = float("-inf")
        self._writing = False
        self._shown: object = None
        self._labels: Sequence[scene.Label] = ()
        self._wet: list[Sprite] = []
        self._tip: list[Sprite] = []  # the run that is still growing
        self._wet_points = 0  # how many of the pen's points the finished runs show
        self._wet_of: tuple[object, Camera] = (sheet.pen, self.camera)

    @property
    def clear_area(self) -> Rect:
        """The part of the view that no control covers."""
        return Rect(self.view.left + 120, self.view.top + 40, self.view.width - 170, self.view.height - 130)

    def pan(self, right: float, down: float) -> None:
        self.camera = self.camera.panned(right, down)

    def zoom(self, factor: float, around: Position | None = None) -> None:
        self.camera = self.camera.zoomed(factor, around or self.view.center)

    def fit(self) -> None:
        self.camera = self.camera.fitted(self.sheet.strokes.values(), self.clear_area)

    def select(self, stroke_ids: Iterable[int]) -> None:
        """And bring them into view."""
        self.selected = frozenset(stroke_ids)
        if not self.selection_rect.colliderect(self.view):
            (x, y), (to_x, to_y) = self.selection_rect.center, self.clear_area.center
            self.pan(to_x - x, to_y - y)

    @property
    def selection_rect(self) -> Rect:
        return self.camera.rect(enclosing(self.sheet.strokes[key].box for key in self.selected))

    def strokes_along(self, path: Iterable[Position], reach: float) -> set[int]:
        return hits.touched(self.sheet.strokes, self._in_ink(path), reach / self.camera.scale)

    def strokes_within(self, loop: Iterable[Position]) -> set[int]:
        return hits.enclosed(self.sheet.strokes, self._in_ink(loop))

    def symbol_at(self, position: Position) -> Symbol | None:
        """The symbol whose ink is nearest, or else the smallest that lies around the position."""
        symbols = sorted(self.sheet.symbols, key=lambda symbol: sum(self.camera.rect(symbol.box).size))
        for reach in (3, 9):
            touched = self.strokes_along([position], reach)
            if hit := next((symbol for symbol in symbols if touched.intersection(symbol.strokes)), None):
                return hit
        return next((symbol for symbol in symbols if self.camera.rect(symbol.box).collidepoint(position)), None)

    def doubt_at(self, position: Position) -> Symbol | None:
        """The doubtful symbol that a tap of the pen asks about. Any other tap is a dot."""
        symbol = self.symbol_at(position)
        if (
            symbol is None
            or symbol not in scene.doubtful(self.sheet)
            or monotonic() < self.last_written + STILL_WRITING
        ):
            return None
        rect = self.camera.rect(symbol.box)
        on_ink = self.strokes_along([position], 5).intersection(symbol.strokes)
        return (
            symbol
            if on_ink or ((symbol.text or max(rect.size) < SYMBOL_SIZED) and rect.collidepoint(position))
            else None
        )

    def draw(self, screen: Surface) -> None:
        self._update_scene()
        screen.set_clip(self.view)
        self.paper.draw(screen, self.view, self.camera)
        labels.draw(screen, self._labels, self.camera)
        self._draw_wet(screen)
        screen.set_clip(None)

    def draw_value(self, screen: Surface, line: Line, latex: str, typesetter: Typesetter) -> None:
        """Write a formula's value after its equals sign, at the size of the writing."""
        strokes = self.sheet.strokes
        if self.inspecting or not strokes.keys() >= set(line.strokes):
            return
        rect = self.camera.rect(line.box)
        boxes = sorted((strokes[key].box for key in line.strokes), key=lambda box: box[2])
        size = 4 * max(2, min(round(0.35 * ink_scale(np.array(boxes)) * self.camera.scale), 30))  # few sizes to typeset
        start = (rect.right + size * 0.4, self.camera.rect(enclosing(boxes[-2:])).centery)
        if rect.colliderect(self.view) and (image := typesetter.picture(latex, size, theme.ACCENT)):
            screen.set_clip(self.view)
            paint.place(screen, image, midleft=start)
            screen.set_clip(None)

    def _in_ink(self, positions: Iterable[Position]) -> Array:
        return np.array([self.camera.to_ink(position) for position in positions])

    def _update_scene(self) -> None:
        sheet = self.sheet
        recent = monotonic() < self.last_written + WORD_PAUSE
        self._writing = recent or (self._writing and bool(sheet.pen))
        choices = (self.tidy, self.inspecting, self.detail, self.selected, self.erasing)
        state = (sheet.revision, sheet.reading, self._writing, choices)
        if state != self._shown:
            self._shown = state
            marks, self._labels = (
                scene.inspected(sheet, self.camera.natural, self.detail)
                if self.inspecting
                else scene.written(
                    sheet, tidy=self.tidy, selected=self.selected, erasing=self.erasing, writing=self._writing
                )
            )
            self.paper.show(marks)

    def _draw_wet(self, screen: Surface) -> None:
        """Wet ink stays after the pen is lifted, until the paper has taken it up."""
        pen, (earlier_pen, camera) = self.sheet.pen, self._wet_of
        if camera != self.camera or pen is not earlier_pen:
            self._wet_points = 0
        if camera != self.camera or (self.paper.settled and not self._wet_points):
            self._wet, self._tip = [], []
        self._wet_of = pen, self.camera
        while len(pen) > self._wet_points + WET_RUN:
            self._wet += self._sprites(self._wet_points)
            self._wet_points += WET_RUN
        if pen:
            self._tip = self._sprites(self._wet_points)
        screen.blits(self._wet + self._tip)

    def _sprites(self, start: int) -> list[Sprite]:
        run = Stroke(np.array([point[:2] for point in self.sheet.pen[start : start + WET_RUN + 1]]))
        sprite = Mark(run).sprite(self.camera, self.view)
        return [sprite] if sprite else []
