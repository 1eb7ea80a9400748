"""Reading SVG: svgelements resolves styles, transforms and curves; this decides which shapes are pen strokes."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np
import svgelements as svg

from inkrec.formats import notes
from inkrec.formats.reading import Record, collect, numbers, pages, stroke
from inkrec.formats.svg.guard import SHAPES, check_size, prune
from inkrec.formats.svg.writer import PAGE
from inkrec.ink import Array, Ink, InkError, Stroke

MAX_CURVE_PIECES = 32
MIN_RULES = 5
CAP = "stroke-linecap"


@dataclass
class Line:
    """A stroked subpath, or a dot."""

    xy: Array
    shape: Any


def read(root: Element) -> Iterator[Record]:
    has_image = root.find(".//image") is not None
    prune(root)
    own = [group for group in root.iter("g") if PAGE in group.attrib]
    is_all_own = own and sum(map(_count_shapes, own)) == _count_shapes(root)  # or else an editor added to it
    if is_all_own:
        return pages("page", own, _own_page)
    return pages("page", [root], partial(_drawing, has_image=has_image))


def _count_shapes(element: Element) -> int:
    return sum(item.tag in SHAPES for item in element.iter())


def _own_page(group: Element) -> Ink:
    fields = notes.parse(group.attrib.pop(PAGE))
    group.attrib.pop("transform", None)  # it only fits the ink to the picture
    root = Element("svg")
    root.append(group)
    lines, _ = _lines(root)

    def channel(line: Line, name: str) -> Array | None:
        values = line.shape.values.get(name, "").split()
        return numbers(values) if len(values) == len(line.xy) else None

    strokes = (Stroke(line.xy, channel(line, "data-t"), channel(line, "data-pressure")) for line in lines)
    return notes.ink(collect(strokes), fields)


def _drawing(root: Element, has_image: bool) -> Ink:
    lines, outline_points = _lines(root)
    lines = _without_markers(_without_rules(lines))
    if outline_points > sum(len(line.xy) for line in lines):
        raise InkError("this SVG draws filled outlines, not the pen's paths; export the strokes themselves")
    if has_image and not lines:
        raise InkError("this SVG holds an image; inkrec reads pen strokes, not pixels")
    return Ink(collect(_rejoined(lines)))


def _lines(root: Element) -> tuple[list[Line], int]:
    """The lines that are drawn, and how many points the filled outlines have."""
    check_size(root)
    for name in ("viewBox", "width", "height"):  # so that coordinates stay in the file's own units
        root.attrib.pop(name, None)
    lines: list[Line] = []
    outline_points = 0
    try:
        for shape in svg.SVG.parse(io.BytesIO(tostring(root)), reify=False, on_error="raise").elements():
            if not isinstance(shape, svg.Shape) or not _is_visible(shape):
                continue
            stroked, filled = _paints(shape.stroke), _paints(shape.fill)
            if filled and not stroked and isinstance(shape, svg.Circle | svg.Ellipse):
                lines.append(Line(_transformed([(shape.cx, shape.cy)], shape), shape))
            elif (stroked or filled) and not (filled and isinstance(shape, svg.Rect)):  # that is a background
                for xy in _subpaths(shape):
                    is_solid = filled and shape.fill == shape.stroke and len(xy) > 3 and np.allclose(xy[0], xy[-1])
                    if stroked and not is_solid:
                        lines.append(Line(xy, shape))
                    elif len(xy) > 5:  # fewer make a background or an arrow head
                        outline_points += len(xy)
    except InkError:
        raise
    except Exception:  # svgelements has no one class for its errors
        raise InkError("the SVG has a damaged path, length or transform") from None
    return lines, outline_points


def _paints(colour: Any) -> bool:
    return colour is not None and colour.value is not None and colour.alpha > 0


def _opacity(shape: Any) -> float:
    text = str(shape.values.get("opacity", 1))
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _is_visible(shape: Any) -> bool:
    # Exports from reMarkable give the faintest pieces of a pencil stroke an opacity below zero.
    return shape.values.get("visibility") not in ("hidden", "collapse") and _opacity(shape) != 0


def _transformed(points: list[Any], shape: Any) -> Array:
    m = shape.transform
    return np.array(points, dtype=np.float64) @ [[m.a, m.b], [m.c, m.d]] + (float(m.e), float(m.f))


def _subpaths(shape: Any) -> Iterator[Array]:
    if isinstance(shape, svg.Polyline | svg.Polygon):
        if len(words := re.findall(r"[^\s,]+", shape.values.get("points", ""))) > 2 * len(shape.points):
            raise InkError(f"a polyline has {len(words)} values, which are not all pairs of numbers")
        points = [(point.x, point.y) for point in shape.points]
        if points:
            yield _transformed(points + points[:1] if isinstance(shape, svg.Polygon) else points, shape)
        return
    points = []
    for segment in [*shape.segments(transformed=False), None]:
        if segment is None or isinstance(segment, svg.Move):
            if len(points) > 1:
                yield _transformed(points, shape)
            points = []
        else:
            points += _inner_points(segment, shape.stroke_width or 1)
        if segment is not None:
            points.append((segment.end.x, segment.end.y))


def _inner_points(segment: Any, width: float) -> list[tuple[float, float]]:
    """Points along a curve, where its chord alone would stray from the drawn line."""
    if isinstance(segment, svg.Linear):
        return []
    start, end = complex(*segment.start), complex(*segment.end)
    direction = (end - start) / abs(end - start) if end != start else 0
    inner = [complex(*segment.point(position)) - start for position in (0.25, 0.5, 0.75)]
    bulge = max(abs((point / direction).imag) if direction else abs(point) for point in inner)
    if bulge <= width / 2:
        return []
    pieces = min(math.ceil(4 * math.sqrt(bulge / width)), MAX_CURVE_PIECES)
    return [(point.x, point.y) for point in (segment.point(step / pieces) for step in range(1, pieces))]


def _without_rules(lines: list[Line]) -> list[Line]:
    """Drops ruled paper: many straight lines from one edge of the drawing to the other."""
    if not lines:
        return lines
    extent = np.ptp(np.concatenate([line.xy for line in lines]), axis=0)

    def is_rule(line: Line) -> bool:
        size = np.ptp(line.xy, axis=0) if len(line.xy) == 2 else extent * 0
        return bool(size.min() == 0 and size.max() > 0.95 * extent[size.argmax()])

    writing = [line for line in lines if not is_rule(line)]
    return writing if writing and len(lines) - len(writing) >= MIN_RULES else lines


def _without_markers(lines: list[Line]) -> list[Line]:
    """Drops erasers, which paint white, and highlighters, which are translucent and square, or wide and bright."""
    stroked = [line.shape for line in lines if _paints(line.shape.stroke)]
    if all(shape.stroke.hexrgb == "#ffffff" for shape in stroked):  # chalk on a dark board
        return lines
    usual_width = np.median([shape.implicit_stroke_width for shape in stroked])

    def is_marker(shape: Any) -> bool:
        colour = shape.stroke
        if not _paints(colour):
            return False
        is_broad = colour.saturation > 0.5 and shape.implicit_stroke_width > 3 * usual_width
        is_translucent = colour.opacity * _opacity(shape) < 0.7
        return colour.hexrgb == "#ffffff" or (is_translucent and (is_broad or shape.values.get(CAP) == "square"))

    return [line for line in lines if not is_marker(line.shape)]


def _rejoined(lines: list[Line]) -> Iterator[Stroke | None]:
    """Programs split a stroke wherever its width changes, so a line that starts where the last ended continues it."""
    strokes: list[list[Array]] = []
    for previous, line in zip([None, *lines], lines, strict=False):
        if previous is not None and len(line.xy) > 1 and np.array_equal(previous.xy[-1], line.xy[0]):
            strokes[-1].append(line.xy[1:])
        else:
            strokes.append([line.xy])
    return (stroke(*np.concatenate(parts).T) for parts in strokes)
