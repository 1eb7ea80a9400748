"""What a press on the paper does, for each tool."""

from collections.abc import Callable, Collection
from time import monotonic, time

import pygame
from pygame import Surface

from . import theme
from .camera import Position
from .canvas import Canvas
from .ui import Gesture

ERASER_RADIUS = 10
PINCH_DELAY = 0.3  # seconds in which a second finger shows that the first was not writing

Ask = Callable[[Collection[int], Position | None], None]  # about these strokes; with the place of a withheld dot


class Tool(Gesture):
    def __init__(self, position: Position, canvas: Canvas, ask: Ask) -> None:
        super().__init__(position)
        self._canvas, self._ask = canvas, ask
        self.begin()

    def begin(self) -> None:
        pass


class Pen(Tool):
    def begin(self) -> None:
        self._began = monotonic()
        self._write()

    def move(self, position: Position) -> None:
        moved = position != self.position
        super().move(position)
        if moved:
            self._write()

    def finish(self) -> None:
        canvas = self._canvas
        if self.is_tap and (symbol := canvas.doubt_at(self.start)):
            canvas.sheet.drop_stroke()
            self._ask(symbol.strokes, self.start)
        else:
            canvas.sheet.lift()
            canvas.last_written = monotonic()

    def interrupt(self) -> None:
        if self.is_tap or monotonic() < self._began + PINCH_DELAY:
            self._canvas.sheet.drop_stroke()
        self._canvas.sheet.lift()

    def _write(self) -> None:
        self._canvas.sheet.write(*self._canvas.camera.to_ink(self.position), round(time() * 1000))


class Eraser(Tool):
    """Strokes fade as they are touched and go when the eraser is lifted, so that one sweep is one undo step."""

    def begin(self) -> None:
        self.move(self.start)

    def move(self, position: Position) -> None:
        self._canvas.erasing |= self._canvas.strokes_along([self.position, position], ERASER_RADIUS)
        super().move(position)

    def finish(self) -> None:
        self._canvas.sheet.erase(self._canvas.erasing)
        self.interrupt()

    def interrupt(self) -> None:
        self._canvas.erasing = frozenset()

    def draw(self, screen: Surface) -> None:
        pygame.draw.aacircle(screen, theme.MUTED, self.position, ERASER_RADIUS, 1)


class Select(Tool):
    """A tap picks a symbol; a loop picks the strokes in it."""

    def begin(self) -> None:
        self._loop = [self.start]

    def move(self, position: Position) -> None:
        super().move(position)
        self._loop.append(position)

    def finish(self) -> None:
        if self.is_tap:
            symbol = self._canvas.symbol_at(self.start)
            chosen = set(symbol.strokes) if symbol else self._canvas.strokes_along([self.start], ERASER_RADIUS)
        else:
            chosen = self._canvas.strokes_within(self._loop)
        if chosen:
            self._ask(chosen, None)

    def draw(self, screen: Surface) -> None:
        if len(self._loop) > 1:
            pygame.draw.aalines(screen, theme.ACCENT, False, self._loop)


class Move(Tool):
    def move(self, position: Position) -> None:
        self._canvas.pan(round(position[0]) - round(self.position[0]), round(position[1]) - round(self.position[1]))
        super().move(position)


TOOLS: dict[str, type[Tool]] = {"pen": Pen, "eraser": Eraser, "select": Select, "move": Move}
