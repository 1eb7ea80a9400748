"""The pad's frame time on a page of 1,000 strokes of real math, with recognition running. A frame has 16.7 ms."""

import math
import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from common import arguments, data_set, spread

from inkrec import Ink, Stroke
from inkrec.features.resample import ink_scale
from inkrec_demo.pad import app
from inkrec_demo.pad.window import Pad

STROKES = 1000
FRAMES = 240
COLUMNS, CELL = 6, np.array([1100, 330])  # of formulas, whose strokes are about 50 units large


def full_page(formulas: Iterable[Ink]) -> Iterator[Stroke]:
    for number, ink in enumerate(formulas):
        boxes = np.array([stroke.box for stroke in ink.strokes])
        corner = boxes[:, :2].min(axis=0)
        scale = min(50 / ink_scale(boxes), *(CELL * 0.65 / (boxes[:, 2:].max(axis=0) - corner + 1)))
        for stroke in ink.strokes:
            yield Stroke((stroke.xy - corner) * scale + CELL * divmod(number, COLUMNS)[::-1])


def writing(pad: Pad, frame: int) -> None:
    """Eight pen events a frame, and three strokes a second."""
    for step in range(frame % 20 * 8, frame % 20 * 8 + 8):
        position = (200 + frame // 20 * 50 + 15 * math.sin(step / 25), 400 - 20 * math.cos(step / 25))
        if step:
            pad.move(position)
        else:
            pad.press(position, 1)
    if frame % 20 == 19:
        pad.release()


def panning(pad: Pad, frame: int) -> None:
    pad.canvas.pan(20 * math.cos(frame / 15), 20 * math.sin(frame / 15))


def zooming(pad: Pad, frame: int) -> None:
    pad.canvas.zoom(1.03 if frame // 60 % 2 == 0 else 1 / 1.03)


def erasing(pad: Pad, frame: int) -> None:
    position = (150 + frame % 60 * 11, 150 + frame // 60 * 120)
    if frame % 60 == 0:
        pad.take("eraser")
        pad.press(position, 1)
    pad.move(position)
    if frame % 60 == 59:
        pad.release()


def main() -> None:
    formulas = data_set(arguments(__doc__).data, "math/crohme2013-valid", 200)
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as os.environ["INKREC_DATA"], app.drawing() as pad:
        pad.show_pages([Ink(tuple(islice(full_page(formulas), STROKES)))])
        for act in (writing, panning, zooming, erasing):
            pad.canvas.fit()
            app.settle(pad)
            elapsed, computed, strokes = [], [], len(pad.sheet.strokes)
            for frame in range(FRAMES):
                start, start_cpu = time.perf_counter(), time.thread_time()
                act(pad, frame)
                app.frame(pad)
                elapsed.append((time.perf_counter() - start) * 1000)
                computed.append((time.thread_time() - start_cpu) * 1000)
                time.sleep(max(0, start + app.FRAME - time.perf_counter()))
            print(f"{act.__name__}, {strokes:,} strokes in view: {spread(elapsed)}; CPU alone: {spread(computed)}")


if __name__ == "__main__":
    main()
