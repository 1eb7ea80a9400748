"""Pictures of ink as SVG, for people to look at: strokes with optional colours, boxes and captions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from inkrec.formats.syntax import xml_text
from inkrec.ink import Box, Stroke, enclosing

WIDTH = 800
MAX_PANEL_HEIGHT = 600
MARGIN = 20
LINE_HEIGHT = 20


@dataclass(frozen=True)
class Mark:
    """A box around part of the ink, in the ink's units."""

    box: Box
    caption: str = ""
    colour: str = "#d33"


@dataclass(frozen=True)
class Panel:
    """One ink in a picture."""

    strokes: Sequence[Stroke]
    caption: str = ""  # printed above the ink; may have several lines
    colours: Mapping[int, str] = field(default_factory=dict)  # by position in `strokes`; the rest are black
    marks: Sequence[Mark] = ()
    height: float = MAX_PANEL_HEIGHT  # the most pixels that the ink may take


def draw(panels: Iterable[Panel]) -> str:
    """An SVG document with the panels one below the other, each scaled to fit."""
    elements: list[str] = []
    bottom = 0.0
    for panel in panels:
        for line in panel.caption.splitlines():
            bottom += LINE_HEIGHT
            elements.append(caption(line, MARGIN, bottom))
        shapes, height = _shapes(panel, bottom + MARGIN)
        elements += shapes
        bottom += height + 2 * MARGIN
    return document(elements, bottom)


def document(elements: Iterable[str], bottom: float) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom:.0f}"'
        f' viewBox="0 0 {WIDTH} {bottom:.0f}" style="background:#fff" font-family="monospace" font-size="14"'
        ' stroke-linecap="round" stroke-linejoin="round">\n' + "\n".join(elements) + "\n</svg>\n"
    )


def fit(boxes: Sequence[Box], max_height: float) -> tuple[float, float, float, float]:
    """The left and top of the boxes, the ink units in a pixel, and the height in pixels."""
    left, top, right, bottom = enclosing(boxes or [(0, 0, 0, 0)])
    unit = max((right - left) / (WIDTH - 2 * MARGIN), (bottom - top) / max_height)
    unit = unit if unit > 1e-30 else 1
    return left, top, unit, (bottom - top) / unit


def _shapes(panel: Panel, y: float) -> tuple[list[str], float]:
    left, top, unit, ink_height = fit(
        [stroke.box for stroke in panel.strokes] + [mark.box for mark in panel.marks], panel.height
    )
    shapes = []
    for index, stroke in enumerate(panel.strokes):
        points = ((stroke.xy - (left, top)) / unit + (MARGIN, y)).tolist()
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points * (2 if len(points) == 1 else 1))  # a tap shows as a dot
        colour = xml_text(panel.colours.get(index, "#000"))
        shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
    for mark in panel.marks:
        x0, y0 = (mark.box[0] - left) / unit + MARGIN - 3, (mark.box[1] - top) / unit + y - 3
        width, height = (mark.box[2] - mark.box[0]) / unit + 6, (mark.box[3] - mark.box[1]) / unit + 6
        shapes.append(
            f'<rect x="{x0:.1f}" y="{y0:.1f}" width="{width:.1f}" height="{height:.1f}"'
            f' fill="none" stroke="{xml_text(mark.colour)}"/>'
        )
        if mark.caption:
            shapes.append(caption(mark.caption, x0, y0 - 3, mark.colour))
    return shapes, ink_height


def caption(text: str, x: float, y: float, colour: str = "#000") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" fill="{xml_text(colour)}">{xml_text(text)}</text>'
