"""Choosing a file to open or to save, with a pen alone if need be."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import Rect

from inkrec.formats import SUFFIXES

from . import paint, theme
from .overlays import KEYBOARD_HEIGHT, ROW, Dialog
from .places import SAMPLES, data_folder, dated_name
from .ui import Scroll, Ui

SAVED_AS = {".inkml": "InkML", ".jsonl": "JSON Lines", ".svg": "SVG"}


class FileDialog(Dialog):
    size = (640, 560)

    def __init__(self, title: str, verb: str, folder: Path, use: Callable[[Path], object], name: str = "") -> None:
        super().__init__(title, "", verb, lambda _: use(self.path), name)
        self._typing = False
        self._more_places: dict[str, Path] = {}
        self._enter(folder if folder.is_dir() else Path.home())

    @property
    def path(self) -> Path:
        name = self.text.strip()
        return Path.home() / name[2:] if name.startswith("~/") else self._folder / name

    def submit(self) -> None:
        if self.path.is_dir():
            self._enter(self.path)
            self.text = ""
        else:
            super().submit()

    def pick(self, file: Path) -> None:
        self.text = file.name

    def draw_body(self, ui: Ui, body: Rect) -> None:
        places = {"Up": self._folder.parent, "Home": Path.home(), **self._more_places}
        for number, (name, folder) in enumerate(places.items()):
            place = Rect(body.left + number * 96, body.top, 90, 32)
            ui.button(place, name, partial(self._enter, folder), fill=theme.HOVER)
        field = Rect(body.left, body.bottom - 42, body.width - 50, 42)
        if self._typing:
            field.y -= KEYBOARD_HEIGHT + 8
            self.draw_keyboard(ui, Rect(body.left, field.bottom + 8, body.width, KEYBOARD_HEIGHT))
        self.draw_field(ui, field)
        toggle = Rect(field.right + 8, field.top, 42, 42)
        ui.button(
            toggle, "Keyboard", self._toggle_keyboard, icon="type", label="", active=self._typing, fill=theme.HOVER
        )
        self._draw_entries(ui, Rect(body.left, body.top + 42, body.width, field.top - body.top - 52))

    def _draw_entries(self, ui: Ui, rect: Rect) -> None:
        paint.box(ui.screen, rect, theme.WHITE, 8, theme.RULE)
        if not self._entries:
            paint.place(ui.screen, paint.text("No ink files here", 14, theme.MUTED), center=rect.center)
        with ui.scrolling(rect.inflate(-8, -8), self._scroll, len(self._entries) * ROW) as top:
            first = int(self._scroll.offset // ROW)
            for number, (is_file, path) in enumerate(self._entries[first : first + rect.height // ROW + 2], first):
                row = Rect(rect.left + 4, top + number * ROW, rect.width - 18, ROW)
                action = partial(self.pick if is_file else self._enter, path)
                ui.button(row, path.name, action, icon="file" if is_file else "folder")

    def _enter(self, folder: Path) -> None:
        visible = [(not path.is_dir(), path) for path in folder.resolve().iterdir() if not path.name.startswith(".")]
        wanted = [
            (is_file, path) for is_file, path in visible if not is_file or path.suffix.lower() in {*SUFFIXES, ".gz"}
        ]
        self._entries = sorted(wanted, key=lambda entry: (entry[0], entry[1].name.casefold()))
        self._folder, self._scroll = folder.resolve(), Scroll()
        self.note = "The samples that come with inkrec" if self._folder == SAMPLES else str(self._folder)

    def _toggle_keyboard(self) -> None:
        self._typing = not self._typing


class OpenDialog(FileDialog):
    def __init__(self, folder: Path, use: Callable[[Path], object]) -> None:
        super().__init__("Open ink", "Open", folder, use)
        more = {"Samples": SAMPLES, "Earlier": data_folder("earlier")}
        self._more_places = {name: place for name, place in more.items() if place.is_dir()}

    def pick(self, file: Path) -> None:
        super().pick(file)
        self.submit()


class SaveDialog(FileDialog):
    def __init__(self, folder: Path, use: Callable[[Path], object]) -> None:
        super().__init__("Save ink", "Save", folder, use, f"{dated_name()}.inkml")
        self._warned_of: tuple[Path, str] | None = None

    @property
    def path(self) -> Path:
        path = super().path
        return path if path.suffix or path.is_dir() else path.with_suffix(".inkml")

    def submit(self) -> None:
        if self.path.is_file() and not self._warned:
            self._warned_of = self._folder, self.text
        else:
            super().submit()

    def draw(self, ui: Ui) -> None:
        self.verb = "Replace" if self._warned else "Save"
        self.title = "That file exists. Replace it?" if self._warned else "Save ink"
        super().draw(ui)

    def draw_body(self, ui: Ui, body: Rect) -> None:
        super().draw_body(ui, body)
        for number, (suffix, name) in enumerate(SAVED_AS.items()):
            place = Rect(body.left + number * 96, body.bottom + 12, 90, ROW)
            ui.button(place, name, partial(self._end_in, suffix), active=self.text.lower().endswith(suffix))

    @property
    def _warned(self) -> bool:
        return self._warned_of == (self._folder, self.text)

    def _end_in(self, suffix: str) -> None:
        self.text = (self.text.removesuffix(Path(self.text).suffix) or "ink") + suffix
