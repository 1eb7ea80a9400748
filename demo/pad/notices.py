"""The one short message that the window shows at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import pygame

from inkrec import InkError

from . import theme


class Notice:
    def __init__(self) -> None:
        self.message, self.colour = "", theme.TEXT
        self._until = 0.0

    @property
    def visible(self) -> bool:
        return monotonic() < self._until

    def tell(self, message: str) -> None:
        self.message, self.colour, self._until = message, theme.TEXT, monotonic() + 3

    def warn(self, message: str) -> None:
        self.message, self.colour, self._until = message, theme.ERROR, monotonic() + 12

    def dismiss(self) -> None:
        self.message, self._until = "", 0.0

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """What the user can put right is shown in the window."""
        try:
            yield
        except (InkError, pygame.error) as error:
            self.warn(str(error))
        except OSError as error:
            self.warn(f"{error.filename}: {error.strerror}" if error.filename else str(error))
