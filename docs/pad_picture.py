"""Make pad.png: the real pad, without a display, reading the project's sample ink."""

import os
import tempfile
from pathlib import Path

import pygame

import inkrec
from inkrec.ink import enclosing
from inkrec_demo.hand import fraction, inked, letters, row
from inkrec_demo.pad import app, theme
from inkrec_demo.pad.places import SAMPLES

LEFT, TOP, GAP = 245, 125, 95


def main() -> None:
    one, two, three = map(letters, "123")
    formulas = [
        inkrec.load(SAMPLES / "quadratic.inkml"),
        inked(row(fraction(one, two), letters("+"), fraction(one, three), letters("="))),
        inkrec.load(SAMPLES / "parabola.inkml"),
    ]
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as os.environ["INKREC_DATA"], app.drawing() as pad:
        screen = pygame.display.set_mode(theme.WINDOW_SIZE)
        strokes, y = [], float(TOP)
        for ink in formulas:
            left, top, _, bottom = enclosing(stroke.box for stroke in ink.strokes)
            strokes += [inkrec.Stroke(stroke.xy + (LEFT - left, y - top)) for stroke in ink.strokes]
            y += bottom - top + GAP
        pad.sheet.replace(strokes)
        app.settle(pad)
        pygame.draw.rect(screen, theme.DISABLED, screen.get_rect(), 1)
        pygame.image.save(screen, Path(__file__).with_name("pad.png"))
        print(pad.sheet.result.text)


if __name__ == "__main__":
    main()
