"""Excalidraw scenes and clipboard contents. Only `freedraw` elements are pen strokes."""

from typing import Any

import numpy as np

from inkrec.formats.reading import check_version, collect, number, stroke
from inkrec.formats.syntax import json_objects
from inkrec.ink import Ink, InkError, Stroke


def read(document: Any) -> list[Ink]:
    if not isinstance(document, dict) or not isinstance(document.get("elements"), list):
        raise InkError("this Excalidraw file is not a scene: it has no list of elements")
    check_version("Excalidraw", document.get("version", 2), 2)
    return [Ink(collect(map(_stroke, filter(_is_writing, document["elements"]))))]


def _is_writing(element: Any) -> bool:
    if not isinstance(element, dict):
        raise InkError("an Excalidraw element is not an object")
    if element.get("type") != "freedraw" or element.get("isDeleted"):
        return False
    return not any(item.get("highlighter") for item in json_objects([element.get("customData")]))


def _stroke(element: dict[str, Any]) -> Stroke | None:
    points = element.get("points")
    if not isinstance(points, list) or not all(isinstance(point, list) and len(point) >= 2 for point in points):
        raise InkError("a freedraw element needs a list of [x, y] points")
    pressures = element.get("pressures")
    if element.get("simulatePressure") or not isinstance(pressures, list) or len(pressures) != len(points):
        pressures = None
    local = stroke([point[0] for point in points], [point[1] for point in points], None, pressures)
    if local is None:
        return None
    xy = local.xy
    if angle := number(element.get("angle") or 0):  # clockwise about the centre of the box
        centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
        xy = (xy - centre) @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]] + centre
    return Stroke(xy + (number(element.get("x")), number(element.get("y"))), None, local.pressure)
