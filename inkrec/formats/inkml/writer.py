"""Writing InkML. Labels and symbols use standard elements; what those cannot hold goes into a JSON annotation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from inkrec.formats import notes
from inkrec.formats.inkml.reader import PAGE
from inkrec.formats.syntax import spell, xml_text
from inkrec.ink import Array, Ink, Stroke

UNITS = {"T": ' units="ms"'}


def write(inks: Sequence[Ink]) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<ink xmlns="http://www.w3.org/2003/InkML">']
    layouts = list(dict.fromkeys("".join(_channels(stroke)) for ink in inks for stroke in ink.strokes))
    lines.append("<definitions>")
    for layout in layouts:
        channels = "".join(f'<channel name="{name}" type="decimal"{UNITS.get(name, "")}/>' for name in layout)
        lines.append(f'<context xml:id="{layout}"><traceFormat>{channels}</traceFormat></context>')
    lines.append("</definitions>")
    if len(inks) == 1:
        lines += _page(inks[0], "t", notes.KEY)
    else:
        for number, ink in enumerate(inks, 1):
            lines += ["<traceGroup>", *_page(ink, f"p{number}t", PAGE), "</traceGroup>"]
    return "\n".join([*lines, "</ink>\n"])


def _channels(stroke: Stroke) -> dict[str, Array]:
    channels = {"X": stroke.xy[:, 0], "Y": stroke.xy[:, 1], "T": stroke.t, "F": stroke.pressure}
    return {name: values for name, values in channels.items() if values is not None}


def _page(ink: Ink, prefix: str, note_type: str) -> Iterator[str]:
    fields = {"id": ink.id, **ink.annotations}
    symbols = fields.pop("symbols") if _fits_groups(fields.get("symbols"), len(ink.strokes)) else ()
    yield from _annotations(fields, note_type)
    for number, stroke in enumerate(ink.strokes):
        channels = _channels(stroke)
        points = ", ".join(map(" ".join, zip(*map(spell, channels.values()), strict=True)))
        yield f'<trace xml:id="{prefix}{number}" contextRef="#{"".join(channels)}">{points}</trace>'
    for symbol in symbols:
        views = (f'<traceView traceDataRef="#{prefix}{number}"/>' for number in symbol["strokes"])
        rest = {key: value for key, value in symbol.items() if key != "strokes"}
        yield "".join(["<traceGroup>", *_annotations(rest, notes.KEY), *views, "</traceGroup>"])


def _fits_groups(symbols: Any, count: int) -> bool:
    """Whether these are symbols as inkrec knows them: a file's annotations may hold anything."""

    def fits(symbol: Any) -> bool:
        if not isinstance(symbol, Mapping) or "label" not in symbol or not isinstance(symbol.get("strokes"), list):
            return False
        indices = symbol["strokes"]
        return all(type(index) is int and 0 <= index < count for index in indices) and len({*indices}) == len(indices)

    return isinstance(symbols, list) and bool(symbols) and all(map(fits, symbols))


def _annotations(fields: dict[str, Any], note_type: str) -> Iterator[str]:
    if isinstance(label := fields.get("label"), str):
        text = xml_text(label)
        yield f'<annotation type="truth">{text}</annotation>'
        if "\ufffd" not in text:  # otherwise XML could not hold it, and the JSON must
            fields = {key: value for key, value in fields.items() if key != "label"}
    yield f'<annotation type="{note_type}">{xml_text(notes.dump(fields)).replace("&quot;", chr(34))}</annotation>'
