"""Real windows on an X server, real events from xdotool, and the shipped model."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pygame
import pytest

import inkrec
from inkrec_demo.pad import app, theme

EXAMPLES = Path(__file__).parents[2] / "examples"
SUM = [  # 2 + 3 =
    [(0, 14), (5, 4), (15, 0), (26, 3), (31, 13), (27, 27), (14, 45), (1, 60), (12, 59), (24, 59), (36, 60)],
    [(56, 32), (72, 31), (90, 31)],
    [(73, 14), (73, 31), (74, 49)],
    [
        (112, 7),
        (122, 0),
        (134, 2),
        (139, 12),
        (134, 23),
        (122, 29),
        (136, 32),
        (143, 43),
        (138, 56),
        (124, 61),
        (110, 55),
    ],
    [(168, 24), (184, 23), (202, 23)],
    [(168, 41), (184, 40), (202, 40)],
]
SUM = [[(x + 200, y + 200) for x, y in stroke] for stroke in SUM]


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True, timeout=60).stdout.strip()


def write(strokes):
    for first, *rest in strokes:
        moves = [word for point in rest for word in ("mousemove", *point)]
        xdotool("mousemove", *first, "mousedown", 1, *moves, "mouseup", 1)


def eventually(condition, between=lambda: time.sleep(0.2)):
    deadline = time.monotonic() + 180  # only a failing test waits that long
    while not condition():
        assert time.monotonic() < deadline
        between()


def window_named(pattern):
    """xdotool's own search by name misses SDL's windows."""
    windows = xdotool("search", "--onlyvisible", "--class", ".").split()
    return next((window for window in windows if re.search(pattern, xdotool("getwindowname", window))), None)


@contextmanager
def running(*arguments):
    with subprocess.Popen([sys.executable, *map(str, arguments)]) as process:

        def shows(title):
            eventually(lambda: process.poll() is not None or window_named(title))
            assert process.returncode is None

        try:
            yield process, shows
        finally:
            process.kill()


@pytest.mark.usefixtures("display")
def test_a_sum_is_written_shown_and_undone():
    with app.drawing() as pad:

        def expect(condition):
            eventually(condition, lambda: (time.sleep(0.05), app.settle(pad)))

        def tap(name):
            xdotool("mousemove", *next(t.rect.center for t in pad.ui.targets if t.name == name), "click", 1)

        def accent_in(rect):
            return pygame.mask.from_threshold(pad.ui.screen.subsurface(rect), theme.ACCENT, (30, 30, 30)).count()

        app.settle(pad)
        write(SUM)  # all queued before the pad sees any
        expect(lambda: len(pad.sheet.strokes) == len(SUM))
        assert (pad.sheet.result.text, pad.sheet.failure) == ("2+3=", None)
        assert [list(map(tuple, stroke.xy)) for stroke in pad.sheet.strokes.values()] == SUM
        assert [value for _, value in pad.calculator.values()] == ["5"]
        card = next(target.rect for target in pad.ui.targets if target.name == "2+3=")
        assert accent_in(card) > 20 and accent_in((405, 190, 70, 80)) > 50, "the value, in the panel and on the paper"
        tap("Undo")
        expect(lambda: len(pad.sheet.strokes) == 5)
        xdotool("key", "ctrl+y")
        expect(lambda: pad.sheet.result.text == "2+3=")
        xdotool("key", "ctrl+c")
        expect(lambda: pygame.scrap.get_text() == "2+3=")
        xdotool("windowsize", window_named("inkrec"), 950, 640)
        expect(lambda: pad.canvas.view.size == (650, 640 - theme.BAR_HEIGHT))


@pytest.mark.usefixtures("display")
def test_the_page_outlives_a_killed_pad():
    with running("-m", "inkrec", "draw") as (_, shows):
        shows("^inkrec$")
        write(SUM)
        shows(r"^2\+3=")
    with app.drawing() as pad:
        app.settle(pad)
        assert pad.sheet.result.text == "2+3="


@pytest.mark.usefixtures("display")
def test_replay_in_a_window(tmp_path):
    inkrec.save(tmp_path / "sum.inkml", inkrec.Ink.of(SUM[:4]))
    with running("-m", "inkrec", "replay", "sum.inkml", "--window", "--speed", "inf") as (process, shows):
        shows(r"^2\+3 ")
        process.terminate()  # SDL turns this into a request to close
        assert process.wait(180) == 0


@pytest.mark.usefixtures("display")
@pytest.mark.parametrize("example, toolkit", [("pygame_loop", "pygame"), ("tk_canvas", "tkinter")])
def test_windowed_examples(example, toolkit):
    pytest.importorskip(toolkit, exc_type=ImportError)
    with running(EXAMPLES / f"{example}.py") as (_, shows):
        shows("Write a formula")
        write([[(235, 200), (234, 260)], *SUM[1:3], [(315, 200), (314, 260)]])  # straight: a busy Tk merges motions
        shows(r"^1\+1$")


def test_asyncio_example(tmp_path):
    inkrec.save(tmp_path / "sum.inkml", inkrec.Ink.of(SUM))
    printed = subprocess.check_output([sys.executable, EXAMPLES / "asyncio_queue.py", "sum.inkml"], text=True)
    assert printed.splitlines()[-1] == "2+3="
