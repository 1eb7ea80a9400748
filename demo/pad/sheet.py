"""The page being written: a `Recognizer`, and what must outlast it when the domain changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import inkrec
from inkrec import Ink, InkError, Recognizer, Result, Stroke, Symbol

from .places import data_folder

STEPS_CARRIED = 50  # of the undo history, into another domain

Point = tuple[float, float, float | None, float | None]
Correction = tuple[Sequence[Stroke], str | None]


class Sheet:
    """`options` belong to the first domain; the others open with their defaults and their own taught symbols."""

    def __init__(self, domain: str, options: Mapping[str, Any], *, scratch_out: bool) -> None:
        self._options = {domain: options}
        self._scratch_out = scratch_out
        self.recognizer = self._open(domain)
        self.result = self.recognizer.result
        self.failure: str | None = None  # why the present ink could not be read
        self.reading = False  # whether `result` lags behind the ink
        self.pen: list[Point] = []  # the unfinished stroke
        self.revision = 0
        self._steps = 0  # that undo may take back; the page that the pad opened with is not one
        self._corrections: dict[str, list[Correction]] = {}

    @property
    def domain(self) -> str:
        return self.recognizer.domain

    @property
    def options(self) -> Mapping[str, Any]:
        return self._options.get(self.domain, {})

    @property
    def strokes(self) -> Mapping[int, Stroke]:
        return self.recognizer.strokes

    @property
    def symbols(self) -> list[Symbol]:
        """The result's symbols whose ink is still there."""
        present = set(self.strokes)
        return [symbol for symbol in self.result.symbols if present.issuperset(symbol.strokes)]

    @property
    def can_undo(self) -> bool:
        return self._steps > 0 and self.recognizer.can_undo

    def poll(self) -> bool:
        """Take up the result for the present ink. True if it has just arrived."""
        if not self.reading:
            return False
        try:
            self.result, self.failure = self.recognizer.wait(0), None
        except TimeoutError:
            return False
        except Exception as error:  # whatever a domain does, the ink stays on the page
            self.result, self.failure = Result(), str(error) or type(error).__name__
        self.reading = False
        return True

    def write(self, x: float, y: float, t: float | None = None, pressure: float | None = None) -> None:
        """Put the pen down here, or move it here."""
        (self.recognizer.pen_move if self.pen else self.recognizer.pen_down)(x, y, t, pressure)
        self.pen.append((x, y, t, pressure))

    def lift(self) -> None:
        if self.pen:
            self.pen = []
            with self._step():
                self.recognizer.pen_up()

    def drop_stroke(self) -> None:
        self.pen = []
        self.recognizer.pen_cancel()

    def erase(self, stroke_ids: Iterable[int]) -> None:
        with self._step():
            self.recognizer.erase(*(self.strokes.keys() & stroke_ids))

    def replace(self, strokes: Iterable[Stroke]) -> None:
        with self._step():
            self.recognizer.add_strokes(strokes, clear=True)

    def restore(self, strokes: Iterable[Stroke], corrections: Iterable[Correction]) -> None:
        self.replace(strokes)
        self._correct(corrections)
        self._steps = 0

    def pin(self, stroke_ids: Iterable[int], label: str | None) -> None:
        with self._step():
            self.recognizer.pin(stroke_ids, label)

    def unpin(self, stroke_ids: Iterable[int]) -> None:
        with self._step():
            self.recognizer.unpin(stroke_ids)

    def teach(self, stroke_ids: Iterable[int], label: str) -> None:
        with self._step():
            self.recognizer.pin(stroke_ids, label, remember=True)
        self._save_templates()

    def forget(self, label: str) -> None:
        if templates := self.recognizer.templates:
            templates.remove(label)
            self._save_templates()
            for pin in self.recognizer.pins:
                if pin.label == label:
                    self.unpin(pin.strokes)
            self.switch(self.domain)

    def undo(self) -> None:
        if self.can_undo:
            self.recognizer.undo()
            self._steps -= 1
            self._changed()

    def redo(self) -> None:
        with self._step():
            self.recognizer.redo()

    def switch(self, domain: str) -> None:
        """Read the same ink in another domain. If that fails to open, nothing changes."""
        try:
            successor = self._open(domain)
        except Exception as error:
            raise InkError(f"The {domain} domain did not open: {error}") from error
        self._corrections[self.domain] = [
            ([self.strokes[key] for key in pin.strokes], pin.label) for pin in self.recognizer.pins
        ]
        pages, pen = [self.recognizer.ink], self.pen
        while self.can_undo and len(pages) <= STEPS_CARRIED:
            self.undo()
            if (page := self.recognizer.ink).strokes != pages[-1].strokes:
                pages.append(page)
        self.recognizer, self.result, self.failure, self.pen = successor, successor.result, None, []
        self.restore(pages.pop().strokes, ())
        for page in reversed(pages):
            self.replace(page.strokes)
        self._correct(self._corrections.get(domain, ()))
        for point in pen:
            self.write(*point)

    def save(self, path: Path) -> None:
        """With its reading, if that is ready: saving never waits for recognition."""
        self.poll()
        ink = Ink(self.recognizer.ink.strokes, path.stem, {"domain": self.domain})
        inkrec.save(path, ink, None if self.reading or self.failure else self.result)

    def _open(self, domain: str) -> Recognizer:
        file = self._templates_file(domain)
        templates = inkrec.Templates.load(file) if file.exists() else None
        options = {**self._options.get(domain, {}), "templates": templates or None}
        return Recognizer(domain, background=True, scratch_out=self._scratch_out, **options)

    def _templates_file(self, domain: str) -> Path:
        return Path(self._options.get(domain, {}).get("templates") or data_folder("taught") / f"{domain}.json")

    def _save_templates(self) -> None:
        if self.recognizer.templates is not None:
            file = self._templates_file(self.domain)
            file.parent.mkdir(parents=True, exist_ok=True)
            self.recognizer.templates.save(file)

    def _correct(self, corrections: Iterable[Correction]) -> None:
        ids = {stroke: key for key, stroke in self.strokes.items()}
        for strokes, label in corrections:
            if all(stroke in ids for stroke in strokes):
                self.pin([ids[stroke] for stroke in strokes], label)

    @contextmanager
    def _step(self) -> Iterator[None]:
        before = self.strokes, self.recognizer.pins
        yield
        self._steps += (self.strokes, self.recognizer.pins) != before
        self._changed()

    def _changed(self) -> None:
        self.revision += 1
        self.reading = True
