"""What the paper shows: the ink, what is doubtful or pinned in it, clean shapes, and the inspect view."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np

from inkrec import Stroke, Symbol
from inkrec.ink import Box

from . import theme
from .marks import Mark
from .sheet import Sheet

DOUBTFUL_BELOW = 0.75
HIGHLIGHTER = 15.0  # pixels

Detail = Literal["points", "primitives"]


class Label(NamedTuple):
    box: Box
    words: str
    colour: str
    inside: bool = False  # in place of the ink; otherwise a tag above it


class Scene(NamedTuple):
    marks: Sequence[Mark] = ()
    labels: Sequence[Label] = ()


def doubtful(sheet: Sheet) -> list[Symbol]:
    settled = {key for pin in sheet.recognizer.pins if pin.label for key in pin.strokes}
    return [s for s in sheet.symbols if s.confidence < DOUBTFUL_BELOW and not settled.issuperset(s.strokes)]


def written(sheet: Sheet, *, tidy: bool, selected: Collection[int], erasing: Collection[int]) -> Scene:
    strokes = sheet.strokes
    highlights = {key: theme.DOUBT for symbol in doubtful(sheet) for key in symbol.strokes}
    highlights |= {key: theme.PINNED for pin in sheet.recognizer.pins for key in pin.strokes}
    highlights |= dict.fromkeys(strokes.keys() & selected, theme.SELECTED)
    shapes = [symbol for symbol in sheet.symbols if tidy and symbol.outline]
    blocks = [symbol for symbol in sheet.symbols if tidy and symbol.text and symbol.label == "text"]
    faded = {key for symbol in (*shapes, *blocks) for key in symbol.strokes}.union(erasing)
    marks = [Mark(strokes[key], colour, HIGHLIGHTER) for key, colour in highlights.items()]
    marks += [Mark(stroke, theme.FADED, 2.0) for key, stroke in strokes.items() if key in faded]
    marks += [Mark(stroke) for key, stroke in strokes.items() if key not in faded]
    for shape in shapes:
        colour = theme.FADED if set(shape.strokes).issubset(erasing) else theme.ACCENT
        dashed = [line for part in (shape, *shape.parts) if part.label.startswith("dashed_") for line in part.outline]
        marks += [
            Mark(_line(line), colour, 2.4, "dashed" if line in dashed else "exact") for line in shape.outline if line
        ]
    return Scene(marks, [Label(block.box, str(block.text), theme.ACCENT, inside=True) for block in blocks])


def group_colours(sheet: Sheet) -> dict[int, str]:
    return {key: colour for symbol, colour in zip(sheet.symbols, cycle(theme.SERIES)) for key in symbol.strokes}


def inspected(sheet: Sheet, natural: float, detail: Detail) -> Scene:
    """Each group of strokes has a frame and a tag in a colour of its own."""
    groups, colours = list(zip(sheet.symbols, cycle(theme.SERIES))), group_colours(sheet)
    marks = [Mark(stroke, theme.FADED, 2.0) for stroke in sheet.strokes.values()]
    for symbol, colour in groups:
        marks.append(Mark(_frame(symbol.box, 5 / natural), colour if detail == "points" else theme.FADED, 0.7, "exact"))
    marks += [Mark(stroke, colours.get(key, theme.MUTED), 2.2, detail) for key, stroke in sheet.strokes.items()]
    return Scene(
        marks, [Label(symbol.box, f"{symbol.label} {symbol.confidence:.0%}", colour) for symbol, colour in groups]
    )


# The paper redraws only the marks that differ, and tells strokes apart by identity: hence the caches.


@lru_cache(8192)
def _line(points: tuple[tuple[float, float], ...]) -> Stroke:
    return Stroke(np.array(points))


def _frame(box: Box, margin: float) -> Stroke:
    left, top, right, bottom = box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
    return _line(((left, top), (right, top), (right, bottom), (left, bottom), (left, top)))
