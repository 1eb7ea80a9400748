"""Quick, Draw! drawings, raw ([xs, ys, ts] per stroke) or simplified ([xs, ys])."""

from collections.abc import Iterator
from typing import Any

from inkrec.formats import notes
from inkrec.formats.reading import Record, collect, pages, stroke
from inkrec.ink import Ink, InkError

RENAMED = {"key_id": "id", "word": "label"}


def read(document: Any) -> Iterator[Record]:
    return pages("drawing", document if isinstance(document, list) else [document], _ink)


def _ink(record: Any) -> Ink:
    drawing = record.pop("drawing", None) if isinstance(record, dict) else None
    if not isinstance(drawing, list) or not all(isinstance(item, list) and len(item) in (2, 3) for item in drawing):
        raise InkError("a drawing is a list of strokes, each [xs, ys] or [xs, ys, ts]")
    fields = notes.checked({RENAMED.get(key, key): value for key, value in record.items()})
    return notes.ink(collect(stroke(*channels) for channels in drawing), fields)
