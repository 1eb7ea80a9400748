"""Menus and dialogs. One is open at a time, and a press outside closes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import pygame
from pygame import Event, Rect

from . import paint, theme
from .typeset import Typesetter
from .ui import Action, Scroll, Ui

ROW = 38
KEY_ROWS = (
    ("1234567890-=", "!@#$%&*()+_^"),
    ("qwertyuiop{}", "QWERTYUIOP[]"),
    ("asdfghjkl\\^_", "ASDFGHJKL|<>"),
    ("zxcvbnm,./", "ZXCVBNM;:?"),
)
KEY_HEIGHT = 38
KEYBOARD_HEIGHT = 5 * KEY_HEIGHT


class Overlay:
    closed = False

    def draw(self, ui: Ui) -> None:
        raise NotImplementedError

    def handle(self, event: Event) -> None:
        """A key, or typed text."""

    def close(self) -> None:
        self.closed = True


class Item(NamedTuple):
    name: str
    action: Action
    icon: str | None = None
    latex: str | None = None  # shown in place of an icon
    detail: str = ""
    active: bool = False


@dataclass
class Menu(Overlay):
    beside: Rect
    sections: Sequence[Sequence[Item]]
    typesetter: Typesetter
    width: int = 264
    _scroll: Scroll = field(default_factory=Scroll)

    def draw(self, ui: Ui) -> None:
        sections, window = [section for section in self.sections if section], ui.screen.get_rect().inflate(-16, -16)
        height = sum(len(section) * ROW + 9 for section in sections) - 9
        rect = Rect(0, self.beside.bottom + 12, self.width, min(height + 12, window.height))
        rect.centerx = self.beside.centerx
        if rect.bottom > window.bottom:
            rect.midleft = (self.beside.right + 16, self.beside.centery)
        rect.clamp_ip(window)
        ui.card(rect)
        with ui.scrolling(rect.inflate(0, -12), self._scroll, height) as y:
            for section in sections:
                indented = any(item.latex or item.icon for item in section)
                for item in section:
                    self._draw_item(ui, item, Rect(rect.left + 6, y, rect.width - 12, ROW), indented)
                    y += ROW
                ui.screen.fill(theme.RULE, (rect.left + 1, y + 4, rect.width - 2, 1))
                y += 9

    def _draw_item(self, ui: Ui, item: Item, row: Rect, indented: bool) -> None:
        def choose() -> None:
            self.close()
            item.action()

        ui.button(row, item.name, choose, label="", active=item.active)
        colour = theme.ACCENT if item.active else theme.TEXT
        sign = (
            self.typesetter.picture(item.latex, 22) if item.latex else item.icon and paint.icon(item.icon, colour, 20)
        )
        if sign:
            paint.place(ui.screen, paint.shrunk(sign, 32, ROW - 10), center=(row.left + 24, row.centery))
        detail = paint.place(
            ui.screen, paint.text(item.detail, 12, theme.MUTED), midright=(row.right - 10, row.centery)
        )
        left = row.left + (50 if indented else 14)
        paint.place(ui.screen, paint.text(item.name, 14, colour, detail.left - left - 6), midleft=(left, row.centery))


class Dialog(Overlay):
    """Asks for a line of text, which a pen can enter on the dialog's own keyboard."""

    size = (560, 400)

    def __init__(self, title: str, note: str, verb: str, accept: Callable[[str], object], text: str = "") -> None:
        self.title, self.note, self.verb, self.text = title, note, verb, text
        self._accept = accept
        self._proposed = bool(text)  # typing replaces a proposal
        self._shifted = False

    def submit(self) -> None:
        """If `accept` raises, the dialog stays open."""
        if self.text.strip():
            self._accept(self.text.strip())
            self.close()

    def handle(self, event: Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self._type(event.text)
        elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.submit()
        elif event.key == pygame.K_BACKSPACE:
            self._delete()
        elif event.key == pygame.K_v and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            self._type(" ".join(pygame.scrap.get_text().splitlines()))

    def draw(self, ui: Ui) -> None:
        ui.screen.fill("#d5d7de", special_flags=pygame.BLEND_RGB_MULT)
        rect = Rect((0, 0), self.size).move_to(center=ui.screen.get_rect().center)
        ui.card(rect, 16)
        inner = rect.inflate(-44, -36)
        ui.screen.blit(paint.text(self.title, 19), inner)
        ui.screen.blit(paint.text(self.note, 13, theme.MUTED, inner.width), inner.move(0, 30))
        self.draw_body(ui, Rect(inner.left, inner.top + 60, inner.width, inner.height - 110))
        verb = Rect(0, 0, 110, ROW).move_to(bottomright=inner.bottomright)
        ui.button(verb.move(-120, 0), "Cancel", self.close, fill=theme.HOVER)
        ui.button(verb, self.verb, self.submit if self.text.strip() else None, fill=theme.ACCENT)

    def draw_body(self, ui: Ui, body: Rect) -> None:
        self.draw_field(ui, body.move_to(height=42))
        self.draw_keyboard(ui, Rect(body.left, body.bottom - KEYBOARD_HEIGHT, body.width, KEYBOARD_HEIGHT))

    def draw_field(self, ui: Ui, rect: Rect) -> None:
        paint.box(ui.screen, rect, theme.WHITE, 8, theme.ACCENT)
        words = paint.text(self.text[-200:], 16)
        place = words.get_rect(midleft=(rect.left + 12, rect.centery))
        place.right = min(place.right, rect.right - 14)
        ui.screen.set_clip(rect.inflate(-12, 0))
        if self._proposed:
            ui.screen.fill(theme.SELECTED, place.inflate(2, 2))
        ui.screen.blit(words, place)
        ui.screen.fill(theme.ACCENT, (place.right + 1, rect.top + 10, 2, rect.height - 20))
        ui.screen.set_clip(None)

    def draw_keyboard(self, ui: Ui, rect: Rect) -> None:
        step = (rect.width + 4) / 12

        def key(row: int, column: float, span: float, name: str, action: Action, active: bool = False) -> None:
            place = Rect(rect.left + column * step, rect.top + row * KEY_HEIGHT, span * step - 4, KEY_HEIGHT - 4)
            ui.button(place, name, action, fill=theme.HOVER, active=active)

        for row, characters in enumerate(KEY_ROWS):
            for column, character in enumerate(characters[self._shifted]):
                key(row, column, 1, character, partial(self._type, character))
        key(3, 10, 2, "Delete", self._delete)
        key(4, 0, 2, "Shift", self._shift, self._shifted)
        key(4, 2, 10, "Space", partial(self._type, " "))

    def _type(self, text: str) -> None:
        self.text = text if self._proposed else self.text + text
        self._proposed = self._shifted = False

    def _delete(self) -> None:
        self.text, self._proposed = "" if self._proposed else self.text[:-1], False

    def _shift(self) -> None:
        self._shifted = not self._shifted
