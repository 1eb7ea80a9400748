"""The pad: it turns events into edits of the sheet, and draws each frame."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from secrets import token_hex
from time import monotonic
from typing import NamedTuple

import pygame
from pygame import Event, Rect, Surface

import inkrec
from inkrec import Ink, InkError, Stroke
from inkrec.result_json import exported_text

from ..notation import NOTATIONS, format_name
from . import bars, choices, shortcuts, theme
from .calculator import Calculator
from .camera import Camera, Position
from .canvas import Canvas
from .file_dialogs import OpenDialog, SaveDialog
from .overlays import Overlay
from .panel import Panel
from .places import SAMPLES, data_folder, dated_name
from .player import Player
from .pointer import Pointer
from .recovery import Recovery
from .sheet import Sheet
from .tools import TOOLS, Move, Select
from .typeset import Typesetter
from .ui import Gesture, Press, Target, Ui

NOWHERE = (-1, -1)
WHEEL_STEP = 60  # pixels
HINT_DELAY = 0.5  # seconds


class Notice(NamedTuple):
    message: str = ""
    colour: str = theme.TEXT
    until: float = 0.0


class Pad:
    def __init__(self, screen: Surface, sheet: Sheet, player: Player | None = None) -> None:
        self.sheet, self.player = sheet, player
        self.canvas = Canvas(sheet)
        self.typesetter, self.calculator = Typesetter(), Calculator()
        self.panel = Panel(sheet, self.typesetter, self.calculator, self._copy)
        self.ui = Ui(screen, NOWHERE)
        self.tool = "move" if player else "pen"
        self.overlay: Overlay | None = None
        self.notice = Notice()
        self.pages: list[Ink] = []  # of the file that is open
        self.page = 0
        self.running = True
        self._recovery: Recovery | None = None
        self._pointer = Pointer(self)
        self._gesture: Gesture | None = None
        self._hover: Position = NOWHERE
        self._moved_at = 0.0
        self._kept_revision = -1
        self._folder = Path.cwd()
        self._opened: tuple[Stroke, ...] = ()  # the page as it came from its file
        self._saved_as: Path | None = None
        self._lay_out(screen)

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

    def recover(self, recovery: Recovery, *, with_domain: bool) -> None:
        """Bring back the last page, and keep every change from now on."""
        strokes, state = recovery.strokes, recovery.state
        if with_domain:
            with self.reporting():
                self.switch(state.get("domain", self.sheet.domain))
        pins = state["pins"] if state.get("domain") == self.sheet.domain else ()
        self.sheet.restore(strokes.values(), [([strokes[key] for key in keys], label) for keys, label in pins])
        if strokes:
            self.canvas.camera = Camera(*state["camera"])
        if recovery.problems:
            self.tell(" ".join(recovery.problems), theme.ERROR, 12)
        self._recovery = recovery

    # Events

    def handle(self, event: Event) -> None:
        with self.reporting():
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
                self._hover = NOWHERE
            else:
                self._pointer.handle(event, self.ui.screen.size)
        if self.overlay and self.overlay.closed:
            self.overlay, self.canvas.selected = None, frozenset()

    def press(self, position: Position, button: int) -> None:
        self._hover, self.notice = position, Notice()
        if target := self.ui.at(position):
            self._gesture = Press(position, target)
        else:
            other = Select if button == pygame.BUTTON_RIGHT else Move
            tool = TOOLS[self.tool] if button == pygame.BUTTON_LEFT else other
            self._gesture = tool(position, self.canvas, self.ask_about)

    def move(self, position: Position) -> None:
        self._hover, self._moved_at = position, monotonic()
        if self._gesture:
            self._gesture.move(position)

    def release(self) -> None:
        gesture, self._gesture, self._moved_at = self._gesture, None, float("inf")
        if gesture:
            gesture.finish()

    def interrupt(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.interrupt()

    def pinch(self, before: Position, after: Position, factor: float) -> None:
        self.canvas.zoom(factor, before)
        self.canvas.pan(round(after[0]) - round(before[0]), round(after[1]) - round(before[1]))

    def _wheel(self, right: float, up: float) -> None:
        modifiers = pygame.key.get_mods()
        if target := self.ui.at(self._hover):
            if target.scroll:
                target.scroll.offset -= up * WHEEL_STEP
        elif self._gesture:
            return
        elif modifiers & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self.canvas.zoom(1.15**up, self._hover)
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

    # Commands

    def take(self, tool: str) -> None:
        self.tool = tool

    def switch(self, domain: str) -> None:
        if domain != self.sheet.domain:
            self.sheet.switch(domain)

    def clear(self) -> None:
        self.sheet.replace(())
        self._saved_as = None

    def toggle_inspect(self) -> None:
        self.canvas.inspecting = not self.canvas.inspecting

    def toggle_tidy(self) -> None:
        self.canvas.tidy = not self.canvas.tidy

    def quit(self) -> None:
        self.running = False

    def show(self, overlay: Overlay) -> None:
        self.overlay = overlay

    def tell(self, message: str, colour: str = theme.TEXT, seconds: float = 3) -> None:
        self.notice = Notice(message, colour, monotonic() + seconds)

    def ask_open(self) -> None:
        self.show(OpenDialog(self._folder, self.open))

    def ask_save(self) -> None:
        self.show(SaveDialog(self._folder, self.save))

    def ask_copy(self) -> None:
        if self.sheet.result.text:
            self.show(choices.copy_menu(self))

    def ask_teach(self) -> None:
        """About the symbol that was written last."""
        if symbol := max(self.sheet.symbols, key=lambda symbol: max(symbol.strokes, default=-1), default=None):
            self.canvas.select(symbol.strokes)
            choices.teach(self, symbol.strokes)

    def copy_as(self, format: str | None = None) -> None:
        result = self.sheet.result
        if result.text:
            format = format or result.formats[0]
            self._copy(exported_text(result, format), f"Copied as {format_name(format)}")

    def open(self, path: Path, domain: str | None = None) -> None:
        """In the domain that the file names, unless one is given."""
        pages = list(inkrec.load_all(path))
        if not any(page.strokes for page in pages):
            raise InkError(f"{path}: holds no ink")
        self.show_pages(pages)
        self.overlay, self.canvas.selected = None, frozenset()
        if path.resolve().parent not in (SAMPLES, data_folder("earlier")):
            self._folder = path.parent
        if (domain := domain or str(pages[0].annotations.get("domain"))) in NOTATIONS:
            with self.reporting():
                self.switch(domain)

    def show_pages(self, pages: Sequence[Ink], page: int = 0) -> None:
        ink = pages[page]
        if self.player:
            self.player.load(ink)
        else:
            self._set_aside()
            self.sheet.replace(ink.strokes)
        self.pages, self.page, self._opened, self._saved_as = list(pages), page, ink.strokes, None
        self.canvas.camera = Camera.showing(ink.strokes, self.canvas.clear_area)

    def turn_page(self, step: int) -> None:
        if 0 <= self.page + step < len(self.pages):
            if not self.player:
                self.pages[self.page] = self.sheet.recognizer.ink
            self.show_pages(self.pages, self.page + step)

    def save(self, path: Path) -> None:
        self.sheet.save(path)
        self._saved_as, self._folder = path, path.parent
        self.tell(f"Saved {path}")

    def save_again(self) -> None:
        """Only a file that this page was saved to is written without asking: an opened one may hold much else."""
        if self._saved_as:
            self.save(self._saved_as)
        else:
            self.ask_save()

    def ask_about(self, stroke_ids: Collection[int], dot: Position | None) -> None:
        if self.player:
            self.player.playing = False
        self.canvas.select(stroke_ids)
        self.show(choices.about_strokes(self, stroke_ids, dot))

    def _set_aside(self) -> None:
        """Before a file takes the page: undo would bring written ink back, but not after closing."""
        written = self.sheet.recognizer.ink.strokes
        if written and written != self._opened:
            (folder := data_folder("earlier")).mkdir(mode=0o700, parents=True, exist_ok=True)
            self.sheet.save(folder / f"{dated_name()}-{token_hex(2)}.inkml")

    def _copy(self, text: str, message: str = "Copied") -> None:
        pygame.scrap.put_text(text)
        self.tell(message)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """What the user can put right is shown in the window."""
        try:
            yield
        except (InkError, pygame.error) as error:
            self.tell(str(error), theme.ERROR, 12)
        except OSError as error:
            self.tell(f"{error.filename}: {error.strerror}" if error.filename else str(error), theme.ERROR, 12)

    # Frames

    def update(self, seconds: float) -> None:
        with self.reporting():
            if player := self.player:
                if player.finished and self.page + 1 == len(self.pages):
                    player.playing = False
                player.advance(seconds)
                if player.rested:
                    self.turn_page(1)
            self.sheet.poll()
            self.calculator.consider(self.sheet.result.lines if self.sheet.domain == "math" else ())
            if self.sheet.revision != self._kept_revision:
                self._keep()

    def draw(self, screen: Surface) -> None:
        panel = self._lay_out(screen)
        ui = self.ui = Ui(
            screen, NOWHERE if self.overlay or (self._gesture and not self._gesture.is_tap) else self._hover
        )
        self.typesetter.waiting = False
        self.canvas.draw(screen)
        self.panel.draw(ui, panel, self.canvas.inspecting)
        for line, value in self.calculator.values():
            self.canvas.draw_value(screen, line, value, self.typesetter)
        if self._gesture:
            self._gesture.draw(screen)
        bars.draw_top(ui, self)
        bars.draw_heading(ui, self, panel)
        bars.draw_zoom(ui, self)
        if len(self.pages) > 1:
            bars.draw_pages(ui, self)
        if self.player:
            bars.draw_transport(ui, self.player, self.canvas.view)
        else:
            bars.draw_tools(ui, self)
            if not (self.sheet.strokes or self.sheet.pen):
                bars.draw_invitation(ui, self)
        if self.overlay:
            ui.hover = self._hover
            ui.add(Target(screen.get_rect(), action=self.overlay.close))
            self.overlay.draw(ui)
        if monotonic() > self._moved_at + HINT_DELAY:
            ui.draw_hint()
        if monotonic() < self.notice.until:
            bars.draw_notice(ui, self, self.notice.message, self.notice.colour)

    def close(self) -> None:
        with self.reporting():
            self.sheet.lift()
            self._keep()
        self.calculator.close()
        self.typesetter.close()

    def _lay_out(self, screen: Surface) -> Rect:
        """Place the canvas, and return the panel's place."""
        width = max(300, min(int(screen.width * 0.3), 460))
        self.canvas.view = Rect(0, theme.BAR_HEIGHT, screen.width - width, screen.height - theme.BAR_HEIGHT)
        return self.canvas.view.move_to(left=self.canvas.view.right, width=width)

    def _keep(self) -> None:
        self._kept_revision = self.sheet.revision
        if self._recovery:
            pins = [(sorted(pin.strokes), pin.label) for pin in self.sheet.recognizer.pins]
            state = {"domain": self.sheet.domain, "camera": astuple(self.canvas.camera), "pins": pins}
            self._recovery.keep(self.sheet.strokes, state)
