"""IAM-OnDB whiteboard captures: a line, or a whole form with its transcription."""

from xml.etree.ElementTree import Element

from inkrec.formats.reading import collect, stroke_of_points
from inkrec.ink import Ink, Stroke


def read(root: Element) -> list[Ink]:
    parts = ([point.attrib for point in part.findall("Point")] for part in root.iter("Stroke"))
    raw = collect(stroke_of_points(points, "x", "y", "time") for points in parts)
    strokes = tuple(Stroke(item.xy, None if item.t is None else item.t * 1000) for item in raw)
    label = "\n".join(line.attrib["text"] for line in root.iter("TextLine") if "text" in line.attrib)
    return [Ink(strokes, annotations={"label": label} if label else {})]
