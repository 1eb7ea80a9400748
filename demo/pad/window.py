"""The pad: its parts, and the events that reach them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import monotonic

import pygame
from pygame import Event, Surface

from inkrec import Ink

from ..notation import NOTATIONS
from . import commands, layout, shortcuts
from .autosave import Autosave
from .calculator import Calculator
from .camera import Camera, Position
from .canvas import Canvas
from .document import Document
from .notices import Notice
from .overlays import Overlay
from .panel import Panel
from .player import Player
from .pointer import Pointer
from .sheet import Sheet
from .tools import TOOLS, Move, Select
from .typeset import Typesetter
from .ui import NOWHERE, Gesture, Press, Ui

WHEEL_STEP = 60  # pixels


class Pad:
    def __init__(self, screen: Surface, sheet: Sheet, player: Player | None = None) -> None:
        self.sheet, self.player = sheet, player
        self.canvas = Canvas(sheet)
        self.typesetter, self.calculator = Typesetter(), Calculator()
        self.panel = Panel(sheet, self.typesetter, self.calculator, partial(commands.copy, self))
        self.ui = Ui(screen, NOWHERE)
        self.tool = "move" if player else "pen"
        self.overlay: Overlay | None = None
        self.notice = Notice()
        self.document = Document(sheet, player)
        self.autosave: Autosave | None = None
        self.running = True
        self.gesture: Gesture | None = None
        self.hover: Position = NOWHERE
        self.moved_at = 0.0
        self._pointer = Pointer(self)
        self.canvas.view, _ = layout.areas(screen)

    @property
    def busy(self) -> bool:
        """Whether the next frame may differ from the last without any event."""
        working = self.sheet.reading or self.calculator.busy or self.typesetter.waiting
        drawing = not (self.canvas.paper.settled and self.panel.settled)
        return working or drawing or bool(self.player and self.player.playing)

    @property
    def title(self) -> str:
        words = "".join(filter(str.isprintable, self.sheet.result.text[:60].partition("\n")[0]))
        return f"{words} - inkrec" if words else "inkrec"

    # Events

    def handle(self, event: Event) -> None:
        with self.notice.reporting():
            if event.type == pygame.QUIT:
                self.quit()
            elif event.type == pygame.DROPFILE:
                self._pointer.lift()
                self.open(Path(event.file))
            elif event.type == pygame.MOUSEWHEEL:
                self._wheel(event.precise_x, event.precise_y)
            elif event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
                self._key(event)
            elif event.type == pygame.WINDOWLEAVE:
                self.hover = NOWHERE
            else:
                self._pointer.handle(event, self.ui.screen.size)
        if self.overlay and self.overlay.closed:
            self.overlay, self.canvas.selected = None, frozenset()

    def press(self, position: Position, button: int) -> None:
        self.hover = position
        self.notice.dismiss()
        if target := self.ui.at(position):
            self.gesture = Press(position, target)
        else:
            other = Select if button == pygame.BUTTON_RIGHT else Move
            tool = TOOLS[self.tool] if button == pygame.BUTTON_LEFT else other
            self.gesture = tool(position, self.canvas, partial(commands.ask_about, self))

    def move(self, position: Position) -> None:
        self.hover, self.moved_at = position, monotonic()
        if self.gesture:
            self.gesture.move(position)

    def release(self) -> None:
        gesture, self.gesture, self.moved_at = self.gesture, None, float("inf")
        if gesture:
            gesture.finish()

    def interrupt(self) -> None:
        gesture, self.gesture = self.gesture, None
        if gesture:
            gesture.interrupt()

    def pinch(self, before: Position, after: Position, factor: float) -> None:
        self.canvas.zoom(factor, before)
        self.canvas.pan(round(after[0]) - round(before[0]), round(after[1]) - round(before[1]))

    def _wheel(self, right: float, up: float) -> None:
        modifiers = pygame.key.get_mods()
        if target := self.ui.at(self.hover):
            if target.scroll:
                target.scroll.offset -= up * WHEEL_STEP
        elif self.gesture:
            return
        elif modifiers & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self.canvas.zoom(1.15**up, self.hover)
        elif modifiers & pygame.KMOD_SHIFT:
            self.canvas.pan((up - right) * WHEEL_STEP, 0)
        else:
            self.canvas.pan(-right * WHEEL_STEP, up * WHEEL_STEP)

    def _key(self, event: Event) -> None:
        if self.overlay and event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.overlay.close()
        elif self.overlay:
            self.overlay.handle(event)
        elif event.type == pygame.KEYDOWN and (action := shortcuts.action_for(event, self)):
            self._pointer.lift()
            action()

    # State

    def take(self, tool: str) -> None:
        self.tool = tool

    def switch(self, domain: str) -> None:
        if domain != self.sheet.domain:
            with self.notice.reporting():
                self.sheet.switch(domain)

    def clear(self) -> None:
        self.sheet.replace(())
        self.document.saved_as = None

    def toggle_inspect(self) -> None:
        self.canvas.inspecting = not self.canvas.inspecting

    def toggle_tidy(self) -> None:
        self.canvas.tidy = not self.canvas.tidy

    def quit(self) -> None:
        self.running = False

    def show(self, overlay: Overlay) -> None:
        self.overlay = overlay

    def open(self, path: Path, domain: str | None = None) -> None:
        """In the domain that the file names, unless one is given."""
        pages = self.document.load(path)
        self.show_pages(pages)
        self.overlay, self.canvas.selected = None, frozenset()
        if (domain := domain or str(pages[0].annotations.get("domain"))) in NOTATIONS:
            self.switch(domain)

    def show_pages(self, pages: Sequence[Ink], page: int = 0) -> None:
        self.document.show(pages, page)
        self.canvas.camera = Camera.showing(pages[page].strokes, self.canvas.clear_area)

    def turn_page(self, step: int) -> None:
        if self.document.has_page(step):
            self.show_pages(self.document.edited_pages(), self.document.page + step)

    # Frames

    def update(self, seconds: float) -> None:
        with self.notice.reporting():
            if player := self.player:
                if player.finished and not self.document.has_page(1):
                    player.playing = False
                player.advance(seconds)
                if player.rested:
                    self.turn_page(1)
            self.sheet.poll()
            self.calculator.consider(self.sheet.result.lines if self.sheet.domain == "math" else ())
            if self.autosave:
                self.autosave.keep_edits()

    def close(self) -> None:
        with self.notice.reporting():
            self.sheet.lift()
            if self.autosave:
                self.autosave.keep()
        self.calculator.close()
        self.typesetter.close()
