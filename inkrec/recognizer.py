"""Recognition of a whole ink, and of ink as it is written."""

import math
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Self

from inkrec.domains import Options, Pin, Reader, open_reader
from inkrec.ink import MAX_COORDINATE, Ink, InkError, Points, Stroke
from inkrec.live.delivery import Background, Callback, Delivery, Immediate
from inkrec.live.page import Edit, Page, check_size
from inkrec.live.scratch import scratched_out
from inkrec.result import Result

if TYPE_CHECKING:
    from inkrec.classifiers.templates import Templates

UNDO_STEPS = 1000

Point = tuple[float, float, float | None, float | None]


def recognize(ink: Ink | Iterable[Points], domain: str = "math", **options: Any) -> Result:
    """Read an `Ink`, or strokes that are lists of (x, y) or (x, y, t). The result names strokes by position."""
    return read_ink(open_reader(domain, resolve_options(options)), Ink.of(ink))


def read_ink(reader: Reader, ink: Ink) -> Result:
    check_size(len(ink.strokes), sum(map(len, ink.strokes)))
    return reader.read(dict(enumerate(ink.strokes)))


def resolve_options(choices: Mapping[str, Any]) -> Options:
    """`Options` from keywords as users give them: templates may be a path, and a list of labels one string."""
    known = [option.name for option in fields(Options)]
    if unknown := choices.keys() - known:
        raise InkError(f"unknown option {min(unknown)!r}; choose from {', '.join(known)}")
    chosen = {name: value for name, value in choices.items() if value is not None}
    for name in chosen.keys() & {"alphabet", "words"}:
        chosen[name] = tuple(chosen[name].split() if isinstance(chosen[name], str) else map(str, chosen[name]))
    if isinstance(chosen.get("templates"), str | PathLike):
        from inkrec.classifiers.templates import Templates

        chosen["templates"] = Templates.load(chosen["templates"])
    return Options(**chosen)


class Recognizer:
    """Takes pen events and edits, and calls `on_result` with the new reading after each change to the ink.

    Any units work. A refused event raises `InkError` and changes nothing, and a callback that raises
    loses no ink. Any thread may call any method, and so may the callback.
    With `background=True` no pen call waits for recognition, and only the newest result is delivered.
    With `scratch_out=True` a stroke that scribbles over ink erases it.
    """

    def __init__(
        self,
        domain: str = "math",
        on_result: Callback | None = None,
        background: bool = False,
        scratch_out: bool = False,
        **options: Any,
    ) -> None:
        self.domain = domain
        self.scratch_out = scratch_out
        self._reading = _Reading(domain, resolve_options(options))
        self._delivery: Delivery = (Background if background else Immediate)(self._reading, on_result or _ignore)
        self._page = Page()
        self._done: deque[Edit] = deque(maxlen=UNDO_STEPS)
        self._undone: list[Edit] = []
        self._next_id = 0
        self._pen: list[Point] = []  # empty while the pen is up
        self._closed = False
        self._lock = threading.Lock()

    @property
    def result(self) -> Result:
        """The latest result. In the background it may lag behind the ink; `wait` does not."""
        return self._delivery.result

    @property
    def strokes(self) -> Mapping[int, Stroke]:
        """The finished strokes by id, in writing order: a snapshot that later edits leave alone."""
        return MappingProxyType(self._page.strokes)

    @property
    def ink(self) -> Ink:
        return Ink(tuple(self._page.strokes.values()))

    @property
    def pins(self) -> tuple[Pin, ...]:
        return self._page.pins

    @property
    def templates(self) -> "Templates | None":
        """The templates in use, with any corrections that `pin` remembered."""
        return self._reading.options.templates

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def pen_down(self, x: float, y: float, t: float | None = None, pressure: float | None = None) -> None:
        """Begin a stroke. `t` is in milliseconds."""
        point = _point(x, y, t, pressure)
        with self._editing():
            if self._pen:
                raise InkError("the pen is already down")
            self._pen = [point]

    def pen_move(self, x: float, y: float, t: float | None = None, pressure: float | None = None) -> None:
        point = _point(x, y, t, pressure)
        with self._editing():
            if not self._pen:
                raise InkError("the pen moved while it was up")
            check_size(1, len(self._pen) + 1)
            self._pen.append(point)

    def pen_up(self) -> int:
        """End the stroke and return its id. The pen is up afterwards, even if the stroke is refused."""
        with self._editing():
            if not self._pen:
                raise InkError("the pen is already up")
            points, self._pen = self._pen, []
            return self._write(Stroke.of(points))

    def pen_cancel(self) -> None:
        """Drop the unfinished stroke, if there is one."""
        with self._editing():
            self._pen = []

    def add_stroke(self, points: Points) -> int:
        """Add a whole stroke and return its id."""
        stroke = Stroke.of(points)
        with self._editing():
            return self._write(stroke)

    def add_strokes(self, strokes: Ink | Iterable[Points], *, clear: bool = False) -> list[int]:
        """Add strokes as one step and one recognition, with `clear` in place of the present ink. None scratches out."""
        ink = Ink.of(strokes)
        with self._editing():
            added = dict(enumerate(ink.strokes, self._next_id))
            self._do(replace(self._page.erasing(self._page.strokes if clear else ()), added=added))
            self._next_id += len(added)
            return list(added)

    def erase(self, *stroke_ids: int) -> None:
        """Remove strokes, and any pin on them, as one step."""
        with self._editing():
            self._do(self._page.erasing(stroke_ids))

    def clear(self) -> None:
        """Remove all strokes, as one step that `undo` takes back."""
        self.add_strokes((), clear=True)

    def pin(self, stroke_ids: Iterable[int], label: str | None = None, *, remember: bool = False) -> None:
        """Correct the reading: these strokes are one symbol, with this label if one is given.

        The pin replaces any other on these strokes. `remember` also adds the symbol to `templates`, for good.
        """
        with self._editing():
            strokes = self._page.select(stroke_ids)
            if not strokes:
                raise InkError("a pin needs at least one stroke")
            if label is not None and not (isinstance(label, str) and label.strip()):
                raise InkError("a pin's label is a string that is not blank")
            if remember:
                if label is None:
                    raise InkError("a correction needs a label to be remembered")
                self._reading.learn(label, list(strokes.values()))
            edit = Edit(pinned=frozenset({Pin(frozenset(strokes), label)}), unpinned=self._page.pins_on(strokes))
            if remember and not edit:
                self._apply(edit)  # the same pin as before, but the new template may change the rest
            self._do(edit)

    def unpin(self, stroke_ids: Iterable[int]) -> None:
        """Remove every pin on any of these strokes."""
        with self._editing():
            self._do(Edit(unpinned=self._page.pins_on(self._page.select(stroke_ids))))

    def undo(self) -> bool:
        """Take back the last step. False if there is none."""
        with self._editing():
            if not self._done:
                return False
            self._apply(self._done[-1].reversed())
            self._undone.append(self._done.pop())
            return True

    def redo(self) -> bool:
        """Repeat the last undone step. False if there is none."""
        with self._editing():
            if not self._undone:
                return False
            self._apply(self._undone[-1])
            self._done.append(self._undone.pop())
            return True

    def wait(self, timeout: float | None = None) -> Result:
        """The result for the present ink, once it has been delivered. Raises what recognition raised."""
        return self._delivery.wait(timeout)

    def close(self) -> None:
        """Deliver the last result and end the background thread. Later events are refused."""
        with self._lock:
            self._closed = True
        self._delivery.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._lock:
            if self._closed:
                raise InkError("the recognizer is closed")
            yield
        self._delivery.flush()

    def _write(self, stroke: Stroke) -> int:
        stroke_id = self._next_id
        erased = scratched_out(stroke, self._page.strokes) if self.scratch_out else []
        self._do(self._page.erasing(erased) if erased else Edit(added={stroke_id: stroke}))
        self._next_id += 1
        return stroke_id

    def _do(self, edit: Edit) -> None:
        if edit:
            self._apply(edit)
            self._done.append(edit)
            self._undone.clear()

    def _apply(self, edit: Edit) -> None:
        page = self._page.after(edit)
        self._delivery.submit(page)
        self._page = page


class _Reading:
    """A domain's reader, kept to one thread at a time and in step with its templates."""

    def __init__(self, domain: str, options: Options) -> None:
        self.options = options
        self._domain = domain
        self._reader = open_reader(domain, options)
        self._lock = threading.Lock()

    def __call__(self, page: Page) -> Result:
        with self._lock:
            return self._reader.read(page.strokes, page.pins)

    def learn(self, label: str, strokes: list[Stroke]) -> None:
        from inkrec.classifiers.templates import Templates

        with self._lock:
            templates = Templates() if self.options.templates is None else self.options.templates
            templates.add(label, strokes)
            options = replace(self.options, templates=templates)
            self._reader = open_reader(self._domain, options)  # the old one may hold work that the template outdates
            self.options = options


def _point(x: float, y: float, t: float | None, pressure: float | None) -> Point:
    """Refuse a bad point at its own event: at pen-up it would cost the whole stroke."""
    try:
        place = float(x), float(y)
        t, pressure = (None if value is None else float(value) for value in (t, pressure))
    except (TypeError, ValueError, OverflowError):
        raise InkError("a pen event holds something that is not a number") from None
    if not all(math.isfinite(value or 0) for value in (*place, t, pressure)):
        raise InkError("a pen event holds a number that is not finite")
    if max(map(abs, place)) > MAX_COORDINATE:
        raise InkError(f"a coordinate is larger than {MAX_COORDINATE:g}")
    return *place, t, pressure


def _ignore(result: Result) -> None:
    pass
