"""Mouse, pen and finger events as one pointer. The source that goes down first owns it until it is lifted."""

import math
from collections.abc import Hashable
from typing import Protocol

import pygame
from pygame import Event

from .camera import Position

BUTTONS = (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT)


class Listener(Protocol):
    def press(self, position: Position, button: int) -> None: ...

    def move(self, position: Position) -> None: ...

    def release(self) -> None: ...

    def interrupt(self) -> None:
        """A second finger came down: the press was the start of a pinch."""

    def pinch(self, before: Position, after: Position, factor: float) -> None: ...


class Pointer:
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._owner: Hashable = None  # a mouse button, or a finger's key
        self._by_touch = False
        self._fingers: dict[Hashable, Position] = {}
        self._fingers_arrive = False

    def handle(self, event: Event, window_size: tuple[int, int]) -> None:
        if event.type in (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP):
            self._fingers_arrive = True
            self._finger(
                event.type, (event.touch_id, event.finger_id), (event.x * window_size[0], event.y * window_size[1])
            )
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP):
            self._mouse(event)
        elif event.type == pygame.WINDOWFOCUSLOST:  # the lift will go to another window
            self._fingers.clear()
            self.lift()

    def lift(self) -> None:
        if self._owner is not None:
            self._owner = None
            self._listener.release()

    def _mouse(self, event: Event) -> None:
        by_touch = getattr(event, "touch", False)
        if event.type == pygame.MOUSEMOTION:
            if self._owner is None or (self._owner in BUTTONS and by_touch == self._by_touch):
                self._listener.move(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            if self._owner == event.button and by_touch == self._by_touch:
                self._listener.move(event.pos)
                self.lift()
        elif self._owner is None and event.button in BUTTONS and not (by_touch and self._fingers_arrive):
            self._owner, self._by_touch = event.button, by_touch
            self._listener.press(event.pos, event.button)

    def _finger(self, kind: int, key: Hashable, position: Position) -> None:
        if kind == pygame.FINGERDOWN:
            self._fingers[key] = position
            if self._owner is None and len(self._fingers) == 1:
                self._owner, self._by_touch = key, True
                self._listener.press(position, pygame.BUTTON_LEFT)
            elif self._owner is not None and self._by_touch and len(self._fingers) > 1:
                self._owner = None
                self._listener.interrupt()
        elif key in self._fingers:
            before = list(self._fingers.values())
            self._fingers[key] = position
            if self._owner == key:
                self._listener.move(position)
            elif self._owner is None and len(before) == 2:
                (middle, span), (new_middle, new_span) = _spread(*before), _spread(*self._fingers.values())
                self._listener.pinch(middle, new_middle, new_span / span)
            if kind == pygame.FINGERUP:
                del self._fingers[key]
                if self._owner == key:
                    self.lift()


def _spread(one: Position, other: Position) -> tuple[Position, float]:
    return ((one[0] + other[0]) / 2, (one[1] + other[1]) / 2), max(math.dist(one, other), 1.0)
