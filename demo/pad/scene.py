"""What the paper shows: the ink, what is doubtful or pinned in it, clean shapes, and the inspect view."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

import numpy as np

from inkrec import Stroke, Symbol
from inkrec.features.resample import resample_by_spacing
from inkrec.ink import Box

from . import theme
from .marks import Mark
from .sheet import Sheet

DOUBTFUL_BELOW = 0.75
HIGHLIGHTER = 15.0  # pixels
POINT_SPACING = 7.0  # pixels at 100%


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
        marks += [Mark(_line(points), colour, 2.4, "exact") for points in shape.outline if points]
    return Scene(marks, [Label(block.box, str(block.text), theme.ACCENT, inside=True) for block in blocks])


def group_colours(sheet: Sheet) -> dict[int, str]:
    return {key: colour for symbol, colour in zip(sheet.symbols, cycle(theme.SERIES)) for key in symbol.strokes}


def inspected(sheet: Sheet, natural: float) -> Scene:
    """Each group of strokes has a colour, a frame and a tag; its parts and its resampled points share the colour."""
    groups, colours = list(zip(sheet.symbols, cycle(theme.SERIES))), group_colours(sheet)
    marks = [Mark(stroke, theme.FADED, 2.0) for stroke in sheet.strokes.values()]
    marks += [Mark(_frame(symbol.box, 5 / natural), colour, 0.7, "exact") for symbol, colour in groups]
    marks += [
        Mark(_resampled(stroke, POINT_SPACING / natural), colours.get(key, theme.MUTED), 3.6, "dots")
        for key, stroke in sheet.strokes.items()
    ]
    labels = [Label(symbol.box, f"{symbol.label} {symbol.confidence:.0%}", colour) for symbol, colour in groups]
    for symbol, colour in groups:
        for part in _parts(symbol):
            marks += [Mark(_line(points), colour, 1.2, "exact") for points in part.outline if points]
    return Scene(marks, labels)


def _parts(symbol: Symbol) -> Iterator[Symbol]:
    for part in symbol.parts:
        yield part
        yield from _parts(part)


# The paper redraws only the marks that differ, and tells strokes apart by identity: hence the caches.


@lru_cache(8192)
def _line(points: tuple[tuple[float, float], ...]) -> Stroke:
    return Stroke(np.array(points))


def _frame(box: Box, margin: float) -> Stroke:
    left, top, right, bottom = box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
    return _line(((left, top), (right, top), (right, bottom), (left, bottom), (left, top)))


@lru_cache(8192)
def _resampled(stroke: Stroke, spacing: float) -> Stroke:
    size = max(stroke.box[2] - stroke.box[0], stroke.box[3] - stroke.box[1])
    return Stroke(resample_by_spacing(stroke.xy, max(spacing, size / 500)))
