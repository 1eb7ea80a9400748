"""A result as the browser pad shows it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from inkrec import InkError, Line, Result, Symbol
from inkrec.domains.math.exports import EXPORTERS

from ..notation import NOTATIONS, format_name
from .answers import text_formats

_RIVAL_LABELS = 5
_RIVAL_READINGS = 3
_LONGEST_RIVAL = 48


def shown(result: Result, domain: str, format: str | None, pad_ids: Mapping[int, int]) -> dict[str, Any]:
    notation = NOTATIONS[domain]
    symbols = [_symbol(symbol, pad_ids) for symbol in result.symbols]
    lines = [line.text for line in result.lines] or [result.text] * bool(result.text)
    rivals = [rival.text for rival in result.alternatives[:_RIVAL_READINGS] if len(lines) == 1]
    labels = {label for symbol in symbols for label in (symbol["label"], *symbol["alternatives"])}
    latex = {text: notation.latex(text) for text in (*labels, *lines, *rivals)}
    return {
        "text": result.text,
        "confidence": float(result.confidence),
        "lines": lines,
        "alternatives": [text for text in rivals if _fits_a_button(text, latex[text])],
        "symbols": symbols,
        "mathml": {text: _mathml(source) for text, source in latex.items() if source},
        "problems": list(result.problems),
    } | _exported(result, format)


def _fits_a_button(text: str, latex: str | None) -> bool:
    return bool(text) and "\n" not in text and (latex is not None or len(text) <= _LONGEST_RIVAL)


def _symbol(symbol: Symbol, pad_ids: Mapping[int, int]) -> dict[str, Any]:
    dashed = [line for part in (symbol, *symbol.parts) if part.label.startswith("dashed_") for line in part.outline]
    return {
        "label": symbol.text or symbol.label,
        "strokes": [pad_ids[stroke] for stroke in symbol.strokes],
        "box": list(map(float, symbol.box)),
        "confidence": round(float(symbol.confidence), 2),
        "alternatives": [rival.label for rival in symbol.alternatives[:_RIVAL_LABELS]],
        "outline": [
            {"points": [(round(float(x), 1), round(float(y), 1)) for x, y in line], "dashed": line in dashed}
            for line in symbol.outline
        ],
    }


def _exported(result: Result, format: str | None) -> dict[str, Any]:
    """Sent with every result, because a browser lets a page copy only while a tap is being handled."""
    formats = text_formats(result)
    format = format if format in formats else formats[0]
    choice = {"formats": {name: format_name(name) for name in formats}, "format": format}
    try:
        return choice | {"export": result.export(format)}
    except InkError as error:  # an unfinished circuit has no truth table, but is still shown
        return choice | {"export": "", "problems": [*result.problems, str(error)]}


@lru_cache(4096)
def _mathml(latex: str) -> str:
    return Result(latex, lines=(Line(latex, (), (0, 0, 0, 0), 1),), exporters=EXPORTERS).export("mathml")
