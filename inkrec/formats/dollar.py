"""Gestures of the $1, $N and $P recognizers."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from inkrec.formats.reading import Record, collect, pages, stroke_of_points
from inkrec.ink import Ink


def read(root: Element) -> Iterator[Record]:
    return pages("gesture", list(root.iter("Gesture")), _ink)


def _ink(gesture: Element) -> Ink:
    parts = [[point.attrib for point in part.findall("Point")] for part in (gesture, *gesture.findall("Stroke"))]
    label = re.sub(r"(?<=.)(~\d{1,9}|(?<=\D)\d\d)$", "", gesture.get("Name", ""))  # drops the repetition's number
    fields = {"label": label, "writer": gesture.get("Subject")}
    strokes = collect(stroke_of_points(points, "X", "Y", "T", "Pressure") for points in parts)
    return Ink(strokes, annotations={key: value for key, value in fields.items() if value})
