"""A result as the browser pad shows it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from inkrec import InkError, Line, Result, Symbol
from inkrec.domains.math.exports import EXPORTERS

from .. import presentation
from ..notation import NOTATIONS, format_name
from .answers import text_formats

_LONGEST_RIVAL = 48


def shown(result: Result, domain: str, format: str | None, pad_ids: Mapping[int, int]) -> dict[str, Any]:
    notation = NOTATIONS[domain]
    lines = [line.text for line in result.lines] or [result.text] * bool(result.text)
    rivals = [rival.text for rival in presentation.rivals(result) if not notation.is_sketch]
    choices = [choice for symbol in result.symbols for choice in presentation.choices(symbol)]
    latex = {text: notation.latex(text) for text in (*(choice.label for choice in choices), *lines, *rivals)}
    problems = [
        {"text": words, "stroke": None if stroke is None else pad_ids.get(stroke)}
        for words, stroke in presentation.problems(result)
    ]
    formats = text_formats(result)
    format = format if format in formats else formats[0]
    try:
        export = result.export(format)  # sent every time: a browser lets a page copy only while a tap is being handled
    except InkError as error:  # an unfinished circuit has no truth table, but is still shown
        export = ""
        problems.insert(0, {"text": str(error).capitalize(), "stroke": None})
    return {
        "text": result.text,
        "confidence": float(result.confidence),
        "lines": lines,
        "alternatives": [text for text in rivals if text and (latex[text] or len(text) <= _LONGEST_RIVAL)],
        "symbols": [_symbol(symbol, pad_ids) for symbol in result.symbols],
        "mathml": {text: _mathml(source) for text, source in latex.items() if source},
        "packages": {choice.label: choice.package for choice in choices if choice.package},
        "problems": problems,
        "formats": {name: format_name(name) for name in formats},
        "format": format,
        "export": export,
    }


def _symbol(symbol: Symbol, pad_ids: Mapping[int, int]) -> dict[str, Any]:
    return {
        "label": symbol.label,
        "text": symbol.text,
        "strokes": [pad_ids[stroke] for stroke in symbol.strokes],
        "box": list(map(float, symbol.box)),
        "confidence": round(float(symbol.confidence), 2),
        "doubtful": bool(symbol.confidence < presentation.DOUBTFUL_BELOW),
        "choices": [choice.label for choice in presentation.choices(symbol)],
        "outline": [
            {"points": [(round(float(x), 1), round(float(y), 1)) for x, y in line], "dashed": dashed}
            for line, dashed in presentation.outline(symbol)
        ],
    }


@lru_cache(4096)
def _mathml(latex: str) -> str:
    return Result(latex, lines=(Line(latex, (), (0, 0, 0, 0), 1),), exporters=EXPORTERS).export("mathml")
