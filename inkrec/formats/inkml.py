"""InkML as CROHME and MathWriting write it."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError, SubElement, tostring

from defusedxml import DefusedXmlException, ElementTree

from inkrec.ink import Ink, InkError, Stroke


def read(data: bytes, name: str) -> Ink:
    try:
        root = ElementTree.fromstring(data)
    except (ParseError, DefusedXmlException) as error:
        raise InkError(f"the XML is cut off or damaged ({error})") from None
    channels = [channel.get("name") for channel in root.findall(".//{*}channel")]
    traces = root.findall(".//{*}trace")
    width = 3 if channels[2:3] == ["T"] else 2
    points: Any = [[p.split()[:width] for p in (trace.text or "").split(",") if p.strip()] for trace in traces]
    notes = {note.get("type"): (note.text or "").strip() for note in root.findall("{*}annotation")}
    annotations: dict[str, Any] = {}
    if label := notes.get("normalizedLabel") or notes.get("label") or notes.get("truth"):
        annotations["label"] = label.strip("$ ")
    index = {trace.get("id"): number for number, trace in enumerate(traces)}
    symbols = [
        {"label": group.findtext("{*}annotation"), "strokes": [index.get(view.get("traceDataRef")) for view in views]}
        for group in root.findall(".//{*}traceGroup")
        if (views := group.findall("{*}traceView"))
    ]
    if symbols:
        annotations["symbols"] = symbols
    return Ink(tuple(map(Stroke.of, points)), name, annotations)


def write(ink: Ink) -> str:
    root = Element("ink", xmlns="http://www.w3.org/2003/InkML")
    timed = all(stroke.t is not None for stroke in ink.strokes)
    layout = SubElement(root, "traceFormat")
    for name in "XYT" if timed else "XY":
        SubElement(layout, "channel", name=name, type="decimal")
    if "label" in ink.annotations:
        SubElement(root, "annotation", type="truth").text = ink.annotations["label"]
    for number, stroke in enumerate(ink.strokes):
        columns: Any = [*stroke.xy.T, stroke.t] if timed else stroke.xy.T
        points = (" ".join(map(str, point)) for point in zip(*columns, strict=True))
        SubElement(root, "trace", id=str(number)).text = ", ".join(points)
    for symbol in ink.annotations.get("symbols", ()):
        group = SubElement(root, "traceGroup")
        SubElement(group, "annotation", type="truth").text = symbol["label"]
        for number in symbol["strokes"]:
            SubElement(group, "traceView", traceDataRef=str(number))
    return tostring(root, encoding="unicode")
