"""Immediate-mode widgets: drawing a control also says where it can be pressed, until the next frame."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from pygame import Rect, Surface

from . import paint, theme
from .camera import Position

NOWHERE = (-1, -1)
TAP_SLACK = 5  # pixels that a tap may slip

Action = Callable[[], object]


@dataclass
class Scroll:
    offset: float = 0.0


class Target(NamedTuple):
    rect: Rect
    name: str = ""
    action: Action | None = None
    hint: str = ""
    drag: Callable[[Position], object] | None = None
    scroll: Scroll | None = None


class Gesture:
    """What follows one press."""

    def __init__(self, position: Position) -> None:
        self.start = self.position = position
        self.is_tap = True

    def move(self, position: Position) -> None:
        self.position = position
        self.is_tap = self.is_tap and math.dist(self.start, position) <= TAP_SLACK

    def finish(self) -> None:
        pass

    def interrupt(self) -> None:
        pass

    def draw(self, screen: Surface) -> None:
        pass


class Press(Gesture):
    """On a control: a click, a drag, or the scrolling of the list that it is in."""

    def __init__(self, position: Position, target: Target) -> None:
        super().__init__(position)
        self._target = target
        self.move(position)

    def move(self, position: Position) -> None:
        if self._target.drag:
            self._target.drag(position)
        elif self._target.scroll and not self.is_tap:
            self._target.scroll.offset -= position[1] - self.position[1]
        super().move(position)

    def finish(self) -> None:
        target = self._target
        if target.action and target.rect.collidepoint(self.position) and (self.is_tap or not target.scroll):
            target.action()


class Ui:
    def __init__(self, screen: Surface, hover: Position) -> None:
        self.screen = screen
        self.hover = hover
        self.targets: list[Target] = []
        self._scroll: Scroll | None = None

    def at(self, position: Position) -> Target | None:
        return next((target for target in reversed(self.targets) if target.rect.collidepoint(position)), None)

    def add(self, target: Target) -> bool:
        """True if the pointer is over it."""
        rect = target.rect.clip(self.screen.get_clip())
        self.targets.append(target._replace(rect=rect, scroll=self._scroll))
        return bool(rect.collidepoint(self.hover))

    def card(self, rect: Rect, radius: int = 12) -> None:
        paint.box(self.screen, rect, theme.WHITE, radius, theme.RULE, raised=True)
        self.add(Target(rect))

    def button(
        self,
        rect: Rect,
        name: str,
        action: Action | None,
        *,
        icon: str | None = None,
        label: str | None = None,
        hint: str = "",
        active: bool = False,
        fill: str | None = None,
    ) -> None:
        """Disabled without an action. It shows `label`, by default its name: under the icon if the button is tall."""
        hovered = self.add(Target(rect, name, action, hint)) and action
        colour = theme.DISABLED if not action else theme.ACCENT if active else theme.TEXT
        if fill == theme.ACCENT:
            colour, fill = (theme.WHITE, fill) if action else (colour, theme.HOVER)
        elif active or hovered:
            fill = theme.TINT if active else theme.RULE if fill else theme.HOVER
        if fill:
            paint.box(self.screen, rect, fill)
        label = name if label is None else label
        if not icon:
            paint.place(self.screen, paint.text(label, 14, colour, rect.width - 4), center=rect.center)
        elif not label:
            paint.place(self.screen, paint.icon(icon, colour, 20), center=rect.center)
        elif rect.height > 48:
            paint.place(self.screen, paint.icon(icon, colour), midtop=(rect.centerx, rect.top + 7))
            paint.place(self.screen, paint.text(label, 11, colour), midbottom=(rect.centerx, rect.bottom - 6))
        else:
            paint.place(self.screen, paint.icon(icon, colour, 20), midleft=(rect.left + 10, rect.centery))
            words = paint.text(label, 14, colour, rect.width - 42)
            paint.place(self.screen, words, midleft=(rect.left + 37, rect.centery))

    @contextmanager
    def scrolling(self, rect: Rect, scroll: Scroll, height: int) -> Iterator[int]:
        """Clip to `rect`, and give the y at which content of this height starts."""
        scroll.offset = max(0, min(scroll.offset, height - rect.height))
        self.screen.set_clip(rect)
        self._scroll = scroll if height > rect.height else None
        self.add(Target(rect))
        yield rect.top - round(scroll.offset)
        if self._scroll:
            length = max(24, rect.height**2 // height)
            top = rect.top + (rect.height - length) * scroll.offset / (height - rect.height)
            paint.box(self.screen, Rect(rect.right - 7, top, 4, length), theme.DISABLED, 2)
        self._scroll = None
        self.screen.set_clip(None)

    def draw_hint(self) -> None:
        if (target := self.at(self.hover)) and target.hint:
            words = paint.text(target.hint, 12, theme.WHITE)
            rect = words.get_rect().inflate(18, 12)
            if target.rect.left < 40:
                rect.midleft = (target.rect.right + 14, target.rect.centery)
            elif target.rect.bottom > self.screen.height - 100:
                rect.midbottom = (target.rect.centerx, target.rect.top - 12)
            else:
                rect.midtop = (target.rect.centerx, target.rect.bottom + 8)
            rect.clamp_ip(self.screen.get_rect().inflate(-8, -8))
            paint.box(self.screen, rect, theme.TEXT, 6)
            paint.place(self.screen, words, center=rect.center)
