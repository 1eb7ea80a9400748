"""What the paper shows: the ink, what is doubtful or pinned in it, clean shapes, and the inspect view."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import cycle
from typing import Literal, NamedTuple

import numpy as np

from inkrec import Stroke, Symbol
from inkrec.ink import Box

from .. import presentation
from . import theme
from .marks import Mark
from .sheet import Sheet

HIGHLIGHTER = 15.0  # pixels

Detail = Literal["points", "primitives"]


class Label(NamedTuple):
    box: Box
    words: str
    colour: str
    style: Literal["tag", "words", "badge"] = "tag"  # above the ink, in its place, or a problem's number on it
    highlight: str | None = None


class Scene(NamedTuple):
    marks: Sequence[Mark] = ()
    labels: Sequence[Label] = ()


def doubtful(sheet: Sheet) -> list[Symbol]:
    settled = {key for pin in sheet.recognizer.pins if pin.label for key in pin.strokes}
    return [
        s for s in sheet.symbols if s.confidence < presentation.DOUBTFUL_BELOW and not settled.issuperset(s.strokes)
    ]


def written(sheet: Sheet, *, tidy: bool, selected: Collection[int], erasing: Collection[int], writing: bool) -> Scene:
    """While the user is `writing`, the newest words stay as ink."""
    strokes = sheet.strokes
    highlights = {key: theme.DOUBT for symbol in doubtful(sheet) for key in symbol.strokes}
    highlights |= {key: theme.PINNED for pin in sheet.recognizer.pins for key in pin.strokes}
    highlights |= dict.fromkeys(strokes.keys() & selected, theme.SELECTED)

    def colour(symbol: Symbol) -> str:
        return theme.FADED if set(symbol.strokes).issubset(erasing) else theme.ACCENT

    newest = max((key for symbol in sheet.symbols for key in symbol.strokes), default=None) if writing else None
    shapes = [symbol for symbol in sheet.symbols if tidy and symbol.outline]
    blocks = [symbol for symbol in sheet.symbols if tidy and symbol.text and newest not in symbol.strokes]
    labels = [
        Label(each.box, str(each.text), colour(each), "words", highlights.get(each.strokes[0])) for each in blocks
    ]
    worded = {key for block in blocks for key in block.strokes}
    faded = {key for shape in shapes for key in shape.strokes}.union(worded, erasing)
    marks = [Mark(strokes[key], highlight, HIGHLIGHTER) for key, highlight in highlights.items() if key not in worded]
    marks += [Mark(stroke, theme.FADED, 2.0) for key, stroke in strokes.items() if key in faded]
    marks += [Mark(stroke) for key, stroke in strokes.items() if key not in faded]
    marks += [
        Mark(_line(line), colour(shape), 2.4, "dashed" if dashed else "exact")
        for shape in shapes
        for line, dashed in presentation.outline(shape)
    ]
    for number, problem in enumerate(presentation.problems(sheet.result), 1):
        if problem.stroke is not None and (stroke := strokes.get(problem.stroke)):
            x, y = stroke.xy[len(stroke) // 2]
            labels.append(Label((x, y, x, y), str(number), theme.WARNING, "badge"))
    return Scene(marks, labels)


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
def _line(points: presentation.Polyline) -> Stroke:
    return Stroke(np.array(points))


def _frame(box: Box, margin: float) -> Stroke:
    left, top, right, bottom = box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
    return _line(((left, top), (right, top), (right, bottom), (left, bottom), (left, top)))
