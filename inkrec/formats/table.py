"""The formats. Each has a module with `read(document)`, and `write(inks)` if `WRITERS` names it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from inkrec.formats.reading import Record
from inkrec.ink import InkError

Syntax = Literal["xml", "json", "bytes"]  # the document is a root element, a parsed value or the file's content


@dataclass(frozen=True)
class Format:
    module: str
    suffixes: str  # only for finding files in folders: the content decides how a file is read
    syntax: Syntax
    accepts: Callable[[Any], object]


def _first(value: Any) -> Any:
    """What is left after stepping into lists, empty ones aside."""
    while isinstance(value, list):
        value = next((item for item in value if item != []), None)
    return value


def _has(value: Any, *keys: str) -> bool:
    item = _first(value)
    return isinstance(item, dict) and any(key in item for key in keys)


def _is_mathpix(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    return isinstance(value["strokes"], dict) if "strokes" in value else isinstance(value.get("x"), list)


def _is_excalidraw(value: Any) -> bool:
    return _has(value, "type") and not _has(value, "strokes") and "excalidraw" in str(_first(value)["type"])


def _is_myscript(value: Any) -> bool:
    first = _first(value)
    if not isinstance(first, dict):
        return False
    if "strokes" in first:
        return _has(first["strokes"], "pointers", "x")
    is_jiix = "version" in first and first.get("type") in ("Math", "Text", "Diagram", "Drawing", "Raw Content")
    has_arrays = isinstance(first.get("x"), list)
    return (
        is_jiix or has_arrays or _has(first, "events", "strokeGroups") or _has(first.get("symbols", first), "pointers")
    )


def _is_inkrec(value: Any) -> bool:
    is_bare_list = isinstance(value, list) and not isinstance(_first(value), dict)
    return is_bare_list or _has(value, "strokes", "id", "inkrec")


def _starts(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(rb"(?:\xef\xbb\xbf)?\s*+" + pattern).match


# The first that accepts a document reads it.
FORMATS = (
    Format("svg", ".svg", "xml", lambda root: root.tag == "svg"),
    Format("xournal", ".xopp .xoj", "xml", lambda root: root.tag == "xournal"),
    Format("iam", ".xml", "xml", lambda root: root.tag == "WhiteboardCaptureSession"),
    Format("dollar", ".xml", "xml", lambda root: next(root.iter("Gesture"), None) is not None),
    Format("inkml", ".inkml .ink .xml .paper", "xml", lambda root: next(root.iter("ink"), None) is not None),
    Format("excalidraw", ".excalidraw", "json", _is_excalidraw),
    Format("quickdraw", ".ndjson", "json", lambda value: _has(value, "drawing") and not _has(value, "strokes")),
    Format("mathpix", ".json", "json", _is_mathpix),
    Format("myscript", ".json .jiix", "json", _is_myscript),
    Format("signature_pad", ".json", "json", lambda value: isinstance(value, list) and _has(value, "points", "x")),
    Format("jsonl", ".jsonl .ndjson .json", "json", _is_inkrec),
    Format("remarkable", ".rm .rmdoc", "bytes", _starts(rb"reMarkable ")),
    Format("scg", ".scgink", "bytes", _starts(rb"SCG_INK")),
    Format("unipen", ".unp .dat .unipen", "bytes", _starts(rb"\.[A-Z_]{3}")),
    Format("csv", ".csv .tsv", "bytes", lambda data: b"\0" not in data[:1000]),
)
SUFFIXES = frozenset(suffix for item in FORMATS for suffix in item.suffixes.split())
WRITERS = {".inkml": "inkml", ".jsonl": "jsonl", ".ndjson": "jsonl", ".svg": "svg"}


def read(syntax: Syntax, document: Any) -> Iterable[Record]:
    for candidate in FORMATS:
        if candidate.syntax == syntax and candidate.accepts(document):
            return _module(candidate.module).read(document)
    if syntax == "xml":
        raise InkError(f"XML with the root <{document.tag[:40]}> is not an ink format that inkrec reads")
    if syntax == "json":
        raise InkError("this JSON has no strokes in a form that inkrec reads")
    raise InkError("neither UTF-8 text nor an ink format that inkrec reads")


def writer(suffix: str) -> ModuleType:
    if suffix not in WRITERS:
        raise InkError(f"cannot write this format; end the name with one of {', '.join(WRITERS)}")
    return _module(WRITERS[suffix])


def _module(name: str) -> ModuleType:
    return import_module(f"inkrec.formats.{name}")  # on first use, as some need heavy libraries
