"""The paper, kept as tiles. A frame draws new tiles only for a few milliseconds, whatever the page holds."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from time import perf_counter

import numpy as np
import pygame
from pygame import Rect, Surface

from inkrec.ink import Array

from . import theme
from .camera import Camera
from .marks import WIDEST, Mark, thickness

TILE = 192
BUDGET = 0.005  # seconds of drawing in a frame
TILES_KEPT = 400
GRID_STEP = 32  # pixels between the paper's dots at 100%
MOST_STRETCH = 6  # of an old tile that stands in after a zoom

Cell = tuple[int, int]


class Paper:
    def __init__(self) -> None:
        self.settled = False  # whether the last frame showed every mark, sharp
        self._marks: Sequence[Mark] = ()
        self._boxes = np.zeros((0, 4))
        self._camera = Camera()  # of the tiles; never panned
        self._tiles: dict[Cell, Surface] = {}
        self._outdated: set[Cell] = set()
        self._stand_ins: tuple[float, dict[Cell, Surface]] = (1.0, {})  # tiles at an earlier scale
        self._unfinished: dict[Cell, Iterator[None]] = {}

    def show(self, marks: Sequence[Mark]) -> None:
        """Later marks cover earlier ones."""
        changed = _boxes(list(set(marks).symmetric_difference(self._marks)))
        self._marks, self._boxes = marks, _boxes(marks)
        self._unfinished.clear()
        self._outdated.update(cell for cell in self._tiles if len(self._reaching(cell, changed)))

    def draw(self, screen: Surface, view: Rect, camera: Camera) -> None:
        if (unpanned := replace(camera, left=0, top=0)) != self._camera:
            if self.settled:
                self._stand_ins = (self._camera.scale, self._tiles)
            self._camera, self._tiles, self._outdated, self._unfinished = unpanned, {}, set(), {}
        cells = _cells(view, camera, TILE)
        if len(self._tiles) > TILES_KEPT + len(cells):
            self._tiles = {cell: self._tiles[cell] for cell in cells if cell in self._tiles}
        self.settled = self._work_on([cell for cell in cells if cell not in self._tiles or cell in self._outdated])
        if self.settled:
            self._stand_ins = (1.0, {})
        elif not self._tiles.keys() >= set(cells):
            self._draw_stand_ins(screen, view, camera)
        for column, row in self._tiles.keys() & cells:
            screen.blit(self._tiles[column, row], (column * TILE - camera.left, row * TILE - camera.top))

    def _work_on(self, cells: list[Cell]) -> bool:
        deadline = perf_counter() + BUDGET
        for cell in cells:
            for _ in self._unfinished.setdefault(cell, self._drawing(cell)):
                if perf_counter() > deadline:
                    return False
            del self._unfinished[cell]
        return True

    def _drawing(self, cell: Cell) -> Iterator[None]:
        """Draw a tile, pausing before each mark."""
        camera = replace(self._camera, left=cell[0] * TILE, top=cell[1] * TILE)
        tile = Surface((TILE, TILE))
        tile.fill(theme.PAPER)
        step, colour = GRID_STEP * 2 ** (math.log2(camera.zoom * 1.5) % 1) / 1.5, pygame.Color(theme.GRID)
        for column, row in _cells(tile.get_rect(), camera, step):
            tile.fill(colour, Rect(column * step - camera.left, row * step - camera.top, 2, 2).clip(tile.get_rect()))
        for index in self._reaching(cell, self._boxes):
            yield
            if sprite := self._marks[index].sprite(camera, tile.get_rect()):
                tile.blit(*sprite)
        self._tiles[cell] = tile
        self._outdated.discard(cell)

    def _reaching(self, cell: Cell, boxes: Array) -> Array:
        margin, corner = thickness(WIDEST, self._camera) / 2 + 2, np.array(cell, dtype=float) * TILE
        low, high = (corner - margin) / self._camera.scale, (corner + TILE + margin) / self._camera.scale
        return np.flatnonzero(((boxes[:, :2] <= high) & (boxes[:, 2:] >= low)).all(axis=1))

    def _draw_stand_ins(self, screen: Surface, view: Rect, camera: Camera) -> None:
        screen.fill(theme.PAPER, view)
        scale, tiles = self._stand_ins
        side = TILE * camera.scale / scale
        if 1 / MOST_STRETCH < side / TILE < MOST_STRETCH:
            for column, row in tiles.keys() & _cells(view, camera, side):
                stretched = pygame.transform.scale(tiles[column, row], (side + 1, side + 1))
                screen.blit(stretched, (column * side - camera.left, row * side - camera.top))


def _boxes(marks: Sequence[Mark]) -> Array:
    return np.array([mark.stroke.box for mark in marks]).reshape(-1, 4)


def _cells(view: Rect, camera: Camera, side: float) -> list[Cell]:
    columns = range(int((view.left + camera.left) // side), int((view.right + camera.left) // side) + 1)
    rows = range(int((view.top + camera.top) // side), int((view.bottom + camera.top) // side) + 1)
    return list(product(columns, rows))
