"""A diagram as SVG: each symbol's clean outline, and its words as text, where they were drawn."""

from inkrec.formats.drawing import MARGIN, document, fit
from inkrec.formats.syntax import xml_text
from inkrec.result import Result

_MAX_HEIGHT = 1200
_CHARACTER_WIDTH = 0.6  # of the font size, in a monospaced font
_FONT_SIZES = 8, 28


def svg(result: Result) -> str:
    left, top, unit, height = fit([symbol.box for symbol in result.symbols], _MAX_HEIGHT)

    def placed(x: float, y: float) -> tuple[float, float]:
        return (x - left) / unit + MARGIN, (y - top) / unit + MARGIN

    elements = []
    for symbol in result.symbols:
        elements.append(f'<g class="{xml_text(symbol.label)}">')
        for line in symbol.outline:
            points = " ".join("{:.1f},{:.1f}".format(*placed(*point)) for point in line)
            elements.append(f'<polyline points="{points}" fill="none" stroke="#000" stroke-width="2"/>')
        if symbol.text:
            (x0, y0), (x1, y1), lines = placed(*symbol.box[:2]), placed(*symbol.box[2:]), symbol.text.split("\n")
            fitting = min((y1 - y0) / len(lines), (x1 - x0) / _CHARACTER_WIDTH / max(1, *map(len, lines)))
            size = min(max(fitting, _FONT_SIZES[0]), _FONT_SIZES[1])
            elements += [
                f'<text x="{(x0 + x1) / 2:.1f}" y="{(y0 + y1) / 2 + (row - len(lines) / 2 + 0.85) * size:.1f}"'
                f' font-size="{size:.1f}" text-anchor="middle">{xml_text(words)}</text>'
                for row, words in enumerate(lines)
            ]
        elements.append("</g>")
    return document(elements, height + 2 * MARGIN)
