"""In a worker: from the body of an HTTP request to the body of its answer. Parsing a large one takes time too."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import inkrec
from inkrec import Ink, InkError, Result
from inkrec.formats import jsonl, mathpix
from inkrec.formats.syntax import parse_json
from inkrec.result_json import as_json

from . import limits
from .settings import Settings


def warm_up(settings: Settings) -> None:
    """Load the first domain, and find any fault in its options."""
    inkrec.recognize([[(0, 0), (0, 1)]], settings.domain, **settings.options)


def recognize(settings: Settings, body: bytes, query: Mapping[str, str]) -> str:
    request = _json_object(body) | dict(query)
    domain, format = request.get("domain") or settings.domain, request.get("format")
    result = _read(jsonl.read({"strokes": request.get("strokes")}), domain, settings)
    if format is None:
        return json.dumps(as_json(result))
    if format not in (formats := text_formats(result)):
        raise InkError(f"the {domain} domain has no such format; choose from {', '.join(formats)}")
    return json.dumps(as_json(result) | {"export": result.export(format)})


def recognize_like_mathpix(settings: Settings, body: bytes) -> str:
    result = _read(mathpix.read(_json_object(body)), "math", settings)
    lines = [line.text for line in result.lines]
    return json.dumps(
        {
            "text": "\n".join(rf"\( {line} \)" for line in lines),
            "latex_styled": rf"\begin{{array}}{{l}} {result.text} \end{{array}}" if len(lines) > 1 else result.text,
            "confidence": as_json(result)["confidence"],
        }
    )


def text_formats(result: Result) -> list[str]:
    return [format for format in result.formats if format != "sympy"]


def _json_object(body: bytes) -> dict[str, Any]:
    request = parse_json(body)
    if not isinstance(request, dict):
        raise InkError('the request must be a JSON object with "strokes"')
    return request


def _read(records: Iterable[Ink | InkError], domain: str, settings: Settings) -> Result:
    (ink,) = records
    if isinstance(ink, InkError):
        raise ink
    limits.check_ink(len(ink.strokes), sum(map(len, ink.strokes)))
    return inkrec.recognize(ink, domain, **settings.options_for(domain))
