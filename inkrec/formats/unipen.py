"""UNIPEN 1.0: an ink per segment of the highest level. y points up in the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from inkrec.formats import limits
from inkrec.formats.reading import Record, check_version, collect, cut, number, numbers, pages, stroke
from inkrec.ink import Ink, InkError, Stroke

KEYWORD = re.compile(r"^[ \t]*\.([A-Z][A-Z_0-9]*)", re.MULTILINE)
SPAN = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
ESCAPES = {"n": "\n", "t": "\t"}


@dataclass
class Component:
    """A block of points, which is a stroke if the pen was down."""

    stroke: Stroke | None
    box: int
    used: bool = False


@dataclass
class Segment:
    level: str
    spans: str
    annotations: dict[str, str]
    components: list[Component]  # those of its set, which `spans` counts from 0
    start: int
    stop: int | None = None  # with `start`, the components up to the next segment, for want of `spans`


@dataclass
class Document:
    settings: dict[str, list[str]] = field(default_factory=dict)
    sets: list[list[Component]] = field(default_factory=lambda: [[]])
    segments: list[Segment] = field(default_factory=list)
    boxes: int = 0
    visits: int = 0
    points: int = 0

    def add(self, keyword: str, body: str) -> None:
        if keyword in ("PEN_DOWN", "PEN_UP"):
            if body.strip():  # an empty block is not counted
                self.sets[-1].append(Component(self._stroke(body) if keyword == "PEN_DOWN" else None, self.boxes))
        elif keyword == "SEGMENT":
            self._add_segment(body)
        elif keyword in ("START_SET", "START_BOX"):
            self.boxes += 1
            if keyword == "START_SET" and self.sets[-1]:
                self.sets.append([])
        else:
            self.settings[keyword] = body.split(maxsplit=100)
            if keyword == "VERSION" and body.strip():
                check_version("UNIPEN", self.settings[keyword][0], 1)

    def _stroke(self, body: str) -> Stroke | None:
        # Without .COORD, which often stands in an included file, a point is a line that starts with x and y.
        names = self.settings.get("COORD") or ["X", "Y", *body.strip().partition("\n")[0].split(maxsplit=20)[2:]]
        values = body.split(maxsplit=min(len(names), 8) * limits.MAX_POINTS)
        limits.check_ink(points=-(-len(values) // min(len(names), 8)))
        if "X" not in names or "Y" not in names:
            raise InkError(".COORD names no X and Y")
        if len(values) % len(names):
            raise InkError(f"a .PEN_DOWN block is cut off or damaged: each point needs {len(names)} numbers")
        channels = dict(zip(names, numbers(values).reshape(-1, len(names)).T, strict=True))
        across, up = self._resolution("X"), self._resolution("Y")
        y = -channels["Y"] * (across / up if across and up else 1)
        return stroke(channels["X"], y, channels.get("T"), channels.get("P"))

    def _resolution(self, axis: str) -> float | None:
        for unit, millimetres in (("MM", 1), ("INCH", 25.4)):
            given = self.settings.get(f"{axis}_POINTS_PER_{unit}")
            if given and not given[0].startswith("?"):
                return abs(number(given[0])) / millimetres
        return None

    def _add_segment(self, body: str) -> None:
        head, _, quoted = body.partition('"')
        level, *rest = head.split(maxsplit=1) or [""]
        spans = re.sub(r"[A-Za-z?].*", "", "".join(rest), flags=re.DOTALL)  # the quality follows
        label = re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), quoted.rpartition('"')[0])
        fields = {"label": label, "writer": " ".join(self.settings.get("WRITER_ID", ()))}
        annotations = {key: value for key, value in fields.items() if value}
        self.segments.append(Segment(level, "".join(spans.split()), annotations, self.sets[-1], len(self.sets[-1])))

    def top_segments(self) -> list[Segment]:
        present = dict.fromkeys(segment.level for segment in self.segments)
        top = next((level for level in (*self.settings.get("HIERARCHY", ()), *present) if level in present), None)
        segments = [segment for segment in self.segments if segment.level == top]
        for segment, following in zip(segments, segments[1:], strict=False):
            if following.components is segment.components:
                segment.stop = following.start
        return segments

    def ink(self, segment: Segment) -> Ink:
        return Ink(collect(self._pieces(segment)), annotations=segment.annotations)

    def _pieces(self, segment: Segment) -> Iterator[Stroke | None]:
        components = segment.components
        for first, start, last, end in self._spans(segment):
            if last >= len(components):
                included = " (.INCLUDE is not followed: join the files first)" * ("INCLUDE" in self.settings)
                raise InkError(f"a .SEGMENT names component {last}, which the file does not hold{included}")
            self.visits += max(last - first + 1, 0)
            limits.check(self.visits, limits.MAX_REFERENCES, "references to strokes")
            for index in range(first, last + 1):
                components[index].used = True
                if (whole := components[index].stroke) is not None:
                    span = slice(start if index == first else 0, end + 1 if index == last and end is not None else None)
                    self.points += len(whole)
                    limits.check(self.points, limits.MAX_BYTES // 4, "points in all segments")
                    yield whole if span == slice(0, None) else cut(whole, span)

    def _spans(self, segment: Segment) -> Iterator[tuple[int, int, int, int | None]]:
        """The first component and point and the last component and point of each stretch."""
        if not segment.spans:
            yield segment.start, 0, (len(segment.components) if segment.stop is None else segment.stop) - 1, None
        for text in filter(None, segment.spans.split(",")):
            if not (match := SPAN.fullmatch(text)):
                raise InkError(f"a .SEGMENT has the bad range {text[:40]!r}")
            first, start, last, end = match.groups()
            if last is None:
                last, end = first, start
            yield int(first), int(start or 0), int(last), None if end is None else int(end)


def read(data: bytes) -> Iterator[Record]:
    text = data.decode("utf-8-sig", "replace").replace("\r", "\n")
    parts = KEYWORD.split(text, maxsplit=limits.MAX_REFERENCES + 1)
    limits.check(len(parts) // 2, limits.MAX_REFERENCES, "UNIPEN keywords")
    document = Document()
    for keyword, body in zip(parts[1::2], parts[2::2], strict=True):
        document.add(keyword, body)
    yield from pages("segment", document.top_segments(), document.ink)
    loose = (part for components in document.sets for part in components if part.stroke is not None and not part.used)
    boxes = [[part.stroke for part in group] for _, group in groupby(loose, lambda part: part.box)]
    yield from pages("box", boxes, lambda strokes: Ink(collect(strokes)))
