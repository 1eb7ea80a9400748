"""A page of shapes as text, SVG and an Excalidraw scene. Ink that is no shape is kept as it was drawn."""

import cmath
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from inkrec.domains.shapes.outlines import ELLIPSE_POINTS
from inkrec.features.primitives.corners import as_complex
from inkrec.formats.drawing import MARGIN, document, fit
from inkrec.formats.syntax import xml_text
from inkrec.ink import Array, Stroke
from inkrec.result import Result, Symbol

_HEIGHT = 1200  # pixels, at most


def listed(labels: Sequence[str]) -> str:
    return ", ".join(labels)


def text(result: Result, strokes: Mapping[int, Stroke]) -> str:
    return result.text


def svg(result: Result, strokes: Mapping[int, Stroke]) -> str:
    page = _Page(result, strokes)
    elements = []
    for symbol in result.symbols:
        elements.append(f'<g data-label="{xml_text(symbol.label)}" fill="none" stroke="#000" stroke-width="2">')
        for path, dashed in page.paths(symbol):
            style = ' stroke-dasharray="8 8"' if dashed else ""
            if symbol.outline and _is_ellipse(path):
                centre, width, height, angle = _frame(path[: -1 : ELLIPSE_POINTS // 4])
                place = f"translate({centre.real:.2f} {centre.imag:.2f}) rotate({math.degrees(angle):.2f})"
                elements.append(f'<ellipse rx="{width / 2:.2f}" ry="{height / 2:.2f}" transform="{place}"{style}/>')
            else:
                closed = symbol.outline and len(path) > 3 and path[0] == path[-1]
                shown = path[:-1] if closed else path.repeat(1 + (len(path) == 1))  # a tap shows as a dot
                points = " ".join(f"{point.real:.2f},{point.imag:.2f}" for point in shown.tolist())
                elements.append(f'<{"polygon" if closed else "polyline"} points="{points}"{style}/>')
        elements.append("</g>")
    return document(elements, page.height)


def excalidraw(result: Result, strokes: Mapping[int, Stroke]) -> str:
    page = _Page(result, strokes)
    elements: list[dict[str, Any]] = []
    for number, symbol in enumerate(result.symbols):
        own = list(_elements(symbol, page))
        for element in own:
            common = {"id": f"inkrec-{len(elements)}", "seed": len(elements) + 1, "angle": 0, "version": 1}
            common |= {"strokeColor": "#1e1e1e", "backgroundColor": "transparent", "fillStyle": "solid", "opacity": 100}
            common |= {"strokeWidth": 2, "roughness": 0, "roundness": None, "isDeleted": False}
            common |= {"groupIds": [f"symbol-{number}"] * (len(own) > 1), "customData": {"label": symbol.label}}
            elements.append(common | element)
    scene = {"type": "excalidraw", "version": 2, "source": "inkrec", "elements": elements}
    return json.dumps(scene | {"appState": {"viewBackgroundColor": "#ffffff"}, "files": {}})


EXPORTS = {"text": text, "svg": svg, "excalidraw": excalidraw}


class _Page:
    """Brings ink of any units to pixels."""

    def __init__(self, result: Result, strokes: Mapping[int, Stroke]) -> None:
        corners = [(x, y, x, y) for symbol in result.symbols for line in symbol.outline for x, y in line]
        left, top, self._unit, height = fit([symbol.box for symbol in result.symbols] + corners, _HEIGHT)
        self._origin, self._strokes, self.height = complex(left, top), strokes, height + 2 * MARGIN

    def paths(self, symbol: Symbol) -> list[tuple[Array, bool]]:
        """Its outline or else its ink, and whether each is dashed."""
        lines = [np.array(line) for line in symbol.outline] or [self._strokes[stroke].xy for stroke in symbol.strokes]
        dashed = [line for each in (symbol, *symbol.parts) if each.label.startswith("dashed_") for line in each.outline]
        flags = [line in dashed for line in symbol.outline] or [False] * len(lines)
        paths = [(as_complex(line) - self._origin) / self._unit + complex(MARGIN, MARGIN) for line in lines]
        return list(zip(paths, flags, strict=True))


def _elements(symbol: Symbol, page: _Page) -> Iterator[dict[str, Any]]:
    paths = page.paths(symbol)
    heads = [part for part in symbol.parts if part.label == "arrow_head"]
    if symbol.label == "arrow" and heads and len(shafts := [part for part in symbol.parts if part not in heads]) == 1:
        yield _arrow(*page.paths(shafts[0])[0], [page.paths(head)[0][0] for head in heads])
        return
    label = symbol.label.removeprefix("dashed_")
    for path, dashed in paths:
        style = {"strokeStyle": "dashed" if dashed else "solid"}
        if not symbol.outline:
            yield _linear("freedraw", path) | style | {"pressures": [], "simulatePressure": True, "strokeWidth": 0.5}
        elif _is_ellipse(path):
            yield _boxed("ellipse", path[: -1 : ELLIPSE_POINTS // 4]) | style
        elif label in ("rectangle", "diamond") and len(path) == 5:
            yield _boxed(label, path[:4] if label == "diamond" else (path[:4] + path[1:]) / 2) | style
        else:
            yield _linear("line", path) | style


def _arrow(shaft: Array, dashed: bool, heads: Sequence[Array]) -> dict[str, Any]:
    ends: dict[str, str | None] = {"startArrowhead": None, "endArrowhead": None}
    shaft = shaft.copy()
    for head in heads:
        end, inner = (0, 1) if abs(head.mean() - shaft[0]) < abs(head.mean() - shaft[-1]) else (-1, -2)
        ends["endArrowhead" if end else "startArrowhead"] = "triangle_outline" if head[0] == head[-1] else "arrow"
        way = cmath.rect(1, cmath.phase(shaft[end] - shaft[inner]))
        shaft[end] += way * max(0, ((head - shaft[end]) / way).real.max())  # Excalidraw draws the head back from here
    return _linear("arrow", shaft) | ends | {"strokeStyle": "dashed" if dashed else "solid"}


def _linear(kind: str, path: Array) -> dict[str, Any]:
    points = np.stack([path.real - path[0].real, path.imag - path[0].imag], axis=1).round(2)
    width, height = np.ptp(points, axis=0).round(2).tolist()
    place = {"x": round(float(path[0].real), 2), "y": round(float(path[0].imag), 2), "width": width, "height": height}
    return {"type": kind, **place, "points": points.tolist()}


def _boxed(kind: str, poles: Array) -> dict[str, Any]:
    centre, width, height, angle = _frame(poles)
    place = {"x": centre.real - width / 2, "y": centre.imag - height / 2, "width": width, "height": height}
    return {
        "type": kind,
        **{name: round(value, 2) for name, value in place.items()},
        "angle": round(angle % math.tau, 5),
    }


def _frame(poles: Array) -> tuple[complex, float, float, float]:
    """The centre, width, height and least tilt of the box whose sides have these four middles."""
    across, down = complex(poles[0] - poles[2]), complex(poles[1] - poles[3])
    if abs(across.real) < abs(across.imag):
        across, down = down, across
    return complex(poles.mean()), abs(across), abs(down), round(math.remainder(cmath.phase(across), math.pi), 9)


def _is_ellipse(path: Array) -> bool:
    """Opposite points of a fitted ellipse have the same middle."""
    if len(path) != ELLIPSE_POINTS:
        return False
    middles = path[: ELLIPSE_POINTS // 2] + path[ELLIPSE_POINTS // 2 : -1]
    return bool(np.abs(middles - middles[0]).max() < 1e-3)
