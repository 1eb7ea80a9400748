"""Ink drawn in a terminal. A braille character is two dots wide and four high."""

import numpy as np

from inkrec.ink import Ink, enclosing
from inkrec.replay import PenEvent

BLANK = 0x2800
DOT_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])


class Canvas:
    def __init__(self, ink: Ink, columns: int, rows: int) -> None:
        self._origin, corner = np.reshape(enclosing(stroke.box for stroke in ink.strokes), (2, 2))
        size = corner - self._origin
        self._unit = (size / (2 * columns - 1, 4 * rows - 1)).max() or 1.0
        width, height = np.rint(size / self._unit).astype(int)
        self._cells = np.zeros((height // 4 + 1, width // 2 + 1), dtype=int)
        self._pen = np.zeros(2)

    def plot(self, event: PenEvent) -> None:
        point = ((event.x, event.y) - self._origin) / self._unit
        start = point if event.kind == "down" else self._pen
        x, y = np.rint(np.linspace(start, point, int(np.abs(point - start).max()) + 2)).astype(int).T
        np.bitwise_or.at(self._cells, (y // 4, x // 2), DOT_BITS[y % 4, x % 2])
        self._pen = point

    def __str__(self) -> str:
        return "\n".join("".join(chr(BLANK + cell) if cell else " " for cell in row) for row in self._cells.tolist())
