"""The file that the page came from or was saved to."""

from collections.abc import Sequence
from pathlib import Path
from secrets import token_hex

import inkrec
from inkrec import Ink, InkError, Stroke

from .places import SAMPLES, data_folder, dated_name
from .player import Player
from .sheet import Sheet


class Document:
    def __init__(self, sheet: Sheet, player: Player | None) -> None:
        self.pages: list[Ink] = []
        self.page = 0
        self.folder = Path.cwd()  # where the dialogs start
        self.saved_as: Path | None = None
        self._sheet, self._player = sheet, player
        self._opened: tuple[Stroke, ...] = ()  # the page as it came from its file

    def load(self, path: Path) -> list[Ink]:
        pages = list(inkrec.load_all(path))
        if not any(page.strokes for page in pages):
            raise InkError(f"{path}: holds no ink")
        if path.resolve().parent not in (SAMPLES, data_folder("earlier")):
            self.folder = path.parent
        return pages

    def show(self, pages: Sequence[Ink], page: int) -> None:
        ink = pages[page]
        if self._player:
            self._player.load(ink)
        else:
            self._set_aside()
            self._sheet.replace(ink.strokes)
        self.pages, self.page, self._opened, self.saved_as = list(pages), page, ink.strokes, None

    def has_page(self, step: int) -> bool:
        return 0 <= self.page + step < len(self.pages)

    def edited_pages(self) -> list[Ink]:
        """With what has been written on the page in view."""
        shown = self.pages[self.page] if self._player else self._sheet.recognizer.ink
        return [*self.pages[: self.page], shown, *self.pages[self.page + 1 :]]

    def save(self, path: Path) -> None:
        self._sheet.save(path)
        self.saved_as, self.folder = path, path.parent

    def _set_aside(self) -> None:
        """Before a file takes the page: undo would bring written ink back, but not after closing."""
        written = self._sheet.recognizer.ink.strokes
        if written and written != self._opened:
            (folder := data_folder("earlier")).mkdir(mode=0o700, parents=True, exist_ok=True)
            self._sheet.save(folder / f"{dated_name()}-{token_hex(2)}.inkml")
