"""The body of a Mathpix strokes request: `x` and `y`, each a list per stroke, under up to two `strokes` keys."""

from typing import Any

from inkrec.formats.reading import collect, stroke
from inkrec.ink import Ink, InkError


def read(document: dict[str, Any]) -> list[Ink]:
    while isinstance(document.get("strokes"), dict):
        document = document["strokes"]
    xs, ys = document.get("x"), document.get("y")
    if not isinstance(xs, list) or not isinstance(ys, list) or len(xs) != len(ys):
        raise InkError("Mathpix strokes need as many lists of x values as of y values")
    return [Ink(collect(map(stroke, xs, ys)))]
