"""MyScript iink JSON: pointer events, iinkJS and iinkTS strokes, REST requests and JIIX exports."""

import re
from typing import Any

from inkrec.formats.reading import collect, stroke, stroke_of_points
from inkrec.formats.syntax import json_objects
from inkrec.ink import Ink, InkError, Stroke

NOT_WRITING = re.compile("eraser|highlighter", re.IGNORECASE)
TOOL_KEYS = ("pointerType", "tool", "style", "penStyle", "penStyleClasses")


def read(document: Any) -> list[Ink]:
    objects = json_objects(document)
    skipped: set[int] = set()
    for item in objects:  # a stroke group's style holds for the strokes in it
        if id(item) not in skipped and any(NOT_WRITING.search(str(item[key])) for key in TOOL_KEYS if key in item):
            skipped.update(map(id, json_objects(item)))
    items = [item for item in objects if _is_stroke(item)]
    if not items and _promises_ink(objects[0]):
        raise InkError("this MyScript file has no strokes; export JIIX with export.jiix.strokes set")
    items = [item for item in items if id(item) not in skipped]
    if all("X" in item and "timestamp" in item for item in items):
        # JIIX lists strokes by meaning, and some twice.
        unique = {(str(item["timestamp"]), str(item["X"]), str(item.get("Y"))): item for item in items}
        items = sorted(unique.values(), key=lambda item: str(item["timestamp"]))
    return [Ink(collect(map(_stroke, items)))]


def _is_stroke(item: dict[str, Any]) -> bool:
    has_lists = any(isinstance(item.get(key), list) for key in "xyXY")
    return has_lists or "pointers" in item or ("pointerType" in item and "x" in item)


def _promises_ink(root: dict[str, Any]) -> bool:
    return any(root.get(key) for key in ("expressions", "words", "elements", "events", "strokes"))


def _stroke(item: dict[str, Any]) -> Stroke | None:
    if "pointers" in item:
        result = stroke_of_points(item["pointers"], "x", "y", "t", "p")
    else:
        result = stroke(*map(item.get, "XYTF" if "X" in item else "xytp"))
    if result is not None and result.t is not None and (result.t == -1).all():  # iink's mark for "no time"
        return Stroke(result.xy, None, result.pressure)
    return result
