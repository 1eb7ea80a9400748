"""Writing SVG that any viewer shows, and that keeps exact coordinates, times, pressures and annotations."""

from collections.abc import Sequence

from inkrec.formats import notes
from inkrec.formats.drawing import LINE_HEIGHT, MARGIN, MAX_PANEL_HEIGHT, caption, document, fit
from inkrec.formats.syntax import spell, xml_text
from inkrec.ink import Ink, Stroke

PAGE = "data-inkrec"


def write(inks: Sequence[Ink]) -> str:
    elements = []
    y = 0.0
    for ink in inks:
        for line in str(ink.annotations.get("label", "")).splitlines():
            y += LINE_HEIGHT
            elements.append(caption(line, MARGIN, y))
        left, top, unit, height = fit([stroke.box for stroke in ink.strokes], MAX_PANEL_HEIGHT)
        transform = f"translate({MARGIN} {y + MARGIN:.1f}) scale({1 / unit!r}) translate({-left!r} {-top!r})"
        elements += [
            f'<g {PAGE}="{xml_text(notes.dump({"id": ink.id, **ink.annotations}))}" transform="{transform}"'
            f' fill="none" stroke="#000" stroke-width="{2 * unit!r}">',
            *(_shape(stroke, unit) for stroke in ink.strokes),
            "</g>",
        ]
        y += height + 2 * MARGIN
    return document(elements, y)


def _shape(stroke: Stroke, unit: float) -> str:
    channels = {"data-t": stroke.t, "data-pressure": stroke.pressure}
    data = "".join(f' {name}="{" ".join(spell(values))}"' for name, values in channels.items() if values is not None)
    xs, ys = map(spell, stroke.xy.T)
    if len(stroke) == 1:
        return f'<circle cx="{xs[0]}" cy="{ys[0]}" r="{max(1.5 * unit, 1e-9)!r}" fill="#000" stroke="none"{data}/>'
    return f'<polyline points="{" ".join(map(",".join, zip(xs, ys, strict=True)))}"{data}/>'
