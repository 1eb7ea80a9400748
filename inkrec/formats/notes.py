"""An ink's id and annotations as the JSON object that inkrec stores in each format that it writes."""

import json
from collections.abc import Mapping
from typing import Any

from inkrec.formats.reading import check_version
from inkrec.formats.syntax import json_objects, parse_json
from inkrec.ink import Ink, InkError, Stroke

KEY = "inkrec"  # holds the format version
VERSION = 1


def dump(fields: Mapping[str, Any]) -> str:
    try:
        return json.dumps({KEY: VERSION, **fields}, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InkError(f"an annotation cannot be stored ({error})") from None


def parse(text: str) -> dict[str, Any]:
    fields = parse_json(text.encode())
    if not isinstance(fields, dict):
        raise InkError("the stored annotations are damaged")
    return checked(fields)


def checked(fields: dict[str, Any]) -> dict[str, Any]:
    check_version("inkrec format", fields.pop(KEY, VERSION), VERSION)
    json_objects(fields)  # refuses deep nesting
    return fields


def ink(strokes: tuple[Stroke, ...], fields: dict[str, Any]) -> Ink:
    name = fields.pop("id", None)
    return Ink(strokes, "" if name is None else str(name).encode(errors="replace").decode(), fields)
