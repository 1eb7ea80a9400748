"""A result as plain JSON data, or as text."""

from typing import Any

from inkrec.result import Line, Result, Symbol


def as_json(result: Result) -> dict[str, Any]:
    """`text`, `confidence`, `alternatives` and `symbols` are always there; other fields only when not empty."""
    return {
        "text": result.text,
        "confidence": _rounded(result.confidence),
        "alternatives": [{"text": a.text, "confidence": _rounded(a.confidence)} for a in result.alternatives],
        "symbols": list(map(_symbol, result.symbols)),
    } | _present(
        edges=[{"from": edge.source, "to": edge.target} | _present(arrow=edge.arrow) for edge in result.edges],
        lines=[{"text": line.text} | _extent(line) for line in result.lines],
        problems=list(result.problems),
    )


def exported_text(result: Result, format: str) -> str:
    if format == "sympy" and format in result.formats:
        return result.exporters[format](result, printed=True)  # `str` would have SymPy compute the numbers
    return str(result.export(format))


def _symbol(symbol: Symbol) -> dict[str, Any]:
    rivals = [
        {"label": rival.label, "confidence": _rounded(rival.confidence)} | _present(package=rival.package)
        for rival in symbol.alternatives
    ]
    optional = _present(
        alternatives=rivals, parts=list(map(_symbol, symbol.parts)), text=symbol.text, attached_to=symbol.attached_to
    )
    return {"label": symbol.label} | _present(package=symbol.package) | _extent(symbol) | optional


def _extent(part: Symbol | Line) -> dict[str, Any]:
    return {
        "strokes": list(map(int, part.strokes)),
        "box": list(map(float, part.box)),
        "confidence": _rounded(part.confidence),
    }


def _rounded(confidence: float) -> float:
    return round(float(confidence), 4)


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, [])}
