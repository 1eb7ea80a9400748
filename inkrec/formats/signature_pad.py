"""What signature_pad's `toData` returns: point groups, or up to version 2 plain lists of points."""

from typing import Any

from inkrec.formats.reading import collect, stroke_of_points
from inkrec.ink import Ink


def read(document: list[Any]) -> list[Ink]:
    groups = (group if isinstance(group, dict) else {"points": group} for group in document)
    drawn = (group for group in groups if group.get("compositeOperation") != "destination-out")  # the eraser
    return [Ink(collect(stroke_of_points(group.get("points"), "x", "y", "time", "pressure") for group in drawn))]
