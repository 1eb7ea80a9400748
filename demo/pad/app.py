"""The window and its event loop."""

import gc
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import pygame

from inkrec import Ink, InkError

from . import layout, paint, theme
from .autosave import Autosave
from .places import data_folder
from .player import Player
from .recovery import Recovery
from .sheet import Sheet
from .window import Pad

FRAME = 1 / 60
IDLE_FRAME = 0.25  # seconds; hints appear and notices go
PAUSE = 5.0  # seconds without events, after which nobody notices a full garbage collection
COLLECTION_THRESHOLDS = (700, 10, 500)  # put those off until then: on a full page one takes several frames
SWITCH_INTERVAL = 0.0001  # at Python's 5 ms, each SDL call would wait that long for the recognizer's thread


def draw(file: Path | None = None, domain: str | None = None, **options: Any) -> None:
    """Open the pad on the last page, or on a file. Options are those of `Recognizer`; `templates` is a path."""
    with drawing(file, domain, **options) as pad:
        run(pad)


def replay(inks: Sequence[Ink], domain: str = "math", speed: float = 1.0, **options: Any) -> None:
    """Play the inks in turn. The page of `draw` is left alone."""
    with replaying(inks, domain, speed, **options) as pad:
        run(pad)


@contextmanager
def drawing(file: Path | None = None, domain: str | None = None, **options: Any) -> Iterator[Pad]:
    sheet = Sheet(domain or "math", options, scratch_out=True)
    wanted = sheet.domain if domain or options else None
    with window() as screen, closing(Recovery(data_folder("pages"))) as recovery, closing(Pad(screen, sheet)) as pad:
        pad.switch(wanted or recovery.state.get("domain", sheet.domain))
        pad.autosave = Autosave(recovery, pad.canvas)
        if recovery.problems:
            pad.notice.warn(" ".join(recovery.problems))
        if file:
            pad.open(file, wanted)
        yield pad


@contextmanager
def replaying(inks: Sequence[Ink], domain: str = "math", speed: float = 1.0, **options: Any) -> Iterator[Pad]:
    if not any(ink.strokes for ink in inks):
        raise InkError("there is no ink to replay")
    sheet = Sheet(domain, options, scratch_out=False)
    with window() as screen, closing(Pad(screen, sheet, Player(sheet, speed))) as pad:
        pad.show_pages(inks)
        yield pad


@contextmanager
def window() -> Iterator[pygame.Surface]:
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")  # or the first stroke would only focus the window
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    try:
        pygame.font.init()
        try:
            pygame.display.init()
        except pygame.error as error:
            raise InkError(f"cannot open a window: {error}") from None
        if pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
            raise InkError("cannot open a window: there is no display; `inkrec serve` has a pad for the browser")
        desktop = pygame.display.get_desktop_sizes()[0]
        fitting = min(theme.WINDOW_SIZE[0], desktop[0]), min(theme.WINDOW_SIZE[1], desktop[1] - 80)
        pygame.display.set_caption("inkrec")
        pygame.display.set_icon(paint.icon("pen", theme.ACCENT, 64))
        pygame.key.set_repeat(400, 50)
        sys.setswitchinterval(SWITCH_INTERVAL)
        gc.set_threshold(*COLLECTION_THRESHOLDS)
        screen = pygame.display.set_mode(fitting, pygame.RESIZABLE)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # no other way to this setting
            pygame.Window.from_display_module().minimum_size = theme.SMALLEST_WINDOW
        yield screen
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)
        pygame.display.quit()


def run(pad: Pad) -> None:
    last = last_event = monotonic()
    while pad.running:
        start = monotonic()
        frame(pad, min(start - last, 0.1))
        last = start
        if start > last_event + PAUSE and not pad.busy and gc.get_count()[2]:
            gc.collect()
        # Events are taken as they come, not once a frame: pygame gives them no time of their own.
        due = start + (FRAME if pad.busy else IDLE_FRAME)
        while (event := pygame.event.wait(max(1, int((due - monotonic()) * 1000)))).type != pygame.NOEVENT:
            for each in (event, *pygame.event.get()):
                pad.handle(each)
            last_event, due = start, min(due, start + FRAME)
            if monotonic() >= due:
                break


def frame(pad: Pad, seconds: float = 0.0) -> None:
    pad.update(seconds)
    if pygame.display.get_caption()[:1] != (pad.title,):
        pygame.display.set_caption(pad.title)
    if screen := pygame.display.get_surface():
        layout.draw(screen, pad)
        pygame.display.flip()


def settle(pad: Pad) -> None:
    """Run frames until everything that is under way is on the screen."""
    while True:
        for event in pygame.event.get():
            pad.handle(event)
        frame(pad)
        if not pad.busy:
            return
        pygame.time.wait(10)
