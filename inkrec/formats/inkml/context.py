"""What a trace means: its channels, their units, the brush and the transform to the canvas."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from xml.etree.ElementTree import Element

import numpy as np

from inkrec.formats import limits
from inkrec.formats.inkml.values import MAX_CHANNELS
from inkrec.formats.reading import number, numbers
from inkrec.ink import Array, InkError

MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
DEFAULT_CHANNELS = (Element("channel", name="X"), Element("channel", name="Y"))
NOT_WRITING = re.compile("eraser|highlighter|maskpen|nooperation", re.IGNORECASE)


@dataclass(frozen=True)
class Context:
    trace_format: Element | None = None
    source: Element | None = None
    transform: Element | None = None
    writes: bool = True  # false for an eraser or a highlighter

    @cached_property
    def regular(self) -> int:
        return len(self.channels if self.trace_format is None else self.trace_format.findall("channel"))

    @cached_property
    def channels(self) -> list[Element]:
        if self.trace_format is None:
            return list(DEFAULT_CHANNELS)
        channels = self.trace_format.findall("channel") + self.trace_format.findall("intermittentChannels/channel")
        limits.check(len(channels), MAX_CHANNELS, "channels")
        return channels

    @cached_property
    def columns(self) -> dict[str, int]:
        columns = {channel.get("name", "").upper(): column for column, channel in enumerate(self.channels)}
        if not {"X", "Y"} <= columns.keys():
            raise InkError("the trace format has no X and Y channels")
        return columns

    @cached_property
    def numeric(self) -> set[int]:
        """The columns in which T and F are not values."""
        return {self.columns[name] for name in "XYT" if name in self.columns}

    @cached_property
    def defaults(self) -> list[float]:
        given = (channel.get("default", "0") for channel in self.channels)
        return [float(text in ("T", "true")) if text.isalpha() else number(text or 0) for text in given]

    @cached_property
    def scale(self) -> Array | None:
        """The millimetres in a step of X and of Y, where the file says."""
        steps = [self._step(axis) for axis in "XY"]
        return None if None in steps else np.array(steps)

    def _step(self, axis: str) -> float | None:
        for item in () if self.source is None else self.source.iter("channelProperty"):
            is_resolution = (item.get("channel"), item.get("name")) == (axis, "resolution")
            if is_resolution and (resolution := number(item.get("value"))) > 0:
                units = item.get("units") or self.channel(axis).get("units", "")
                return MILLIMETRES.get(units.removeprefix("1/"), 1) / resolution
        return MILLIMETRES.get(self.channel(axis).get("units", ""))

    def channel(self, name: str) -> Element:
        return self.channels[self.columns[name]]

    @cached_property
    def signs(self) -> list[int]:
        return [-1 if self.channel(axis).get("orientation") == "-ve" else 1 for axis in "XY"]

    @cached_property
    def affine(self) -> Array | None:
        """The 2 x 3 matrix from X and Y to the canvas."""
        mapping = None if self.transform is None else self.transform.find("mapping")
        if mapping is None or mapping.get("type", "unknown") in ("identity", "unknown"):
            return None
        if mapping.get("type") != "affine":
            raise InkError(f"a canvas transform of type {mapping.attrib['type'][:40]!r} is not supported")
        text = mapping.findtext("affine") or mapping.findtext("matrix") or ""
        rows = [row.split() for row in text.split(",", 2)[:2]]
        x, y = self.columns["X"], self.columns["Y"]
        if len(rows) < 2 or any(len(row) <= max(x, y) + 1 for row in rows):
            raise InkError("the canvas transform's matrix is too small")
        return np.array([numbers([row[x], row[y], row[-1]]) for row in rows])


class Definitions:
    """Resolves references between the elements of one <ink>."""

    def __init__(self, ink: Element) -> None:
        self.elements = {(element.tag, name): element for element in ink.iter() if (name := element.get("id"))}
        for element in ink.iter():
            if element.tag in ("inkSource", "traceFormat", "canvasTransform"):  # searched once per context
                limits.check(sum(1 for _ in element.iter()), 16 * MAX_CHANNELS, f"elements in one {element.tag}")
        self.contexts: dict[Element, Context] = {}
        self.brushes: dict[Element, bool] = {}
        self.with_brush: dict[tuple[Context, bool], Context] = {}

    def find(self, reference: str, *tags: str) -> Element | None:
        """None stands for a built-in default, such as #DefaultContext."""
        name = reference.strip().removeprefix("#")
        for tag in tags:
            if (tag, name) in self.elements:
                return self.elements[tag, name]
        if name.startswith("Default") or tags == ("brush",):  # a brush that is missing does not change the shape
            return None
        raise InkError(f"the {tags[0]} {reference[:40]!r} is not defined in the file")

    def context(self, element: Element | None, base: Context, depth: int = 0) -> Context:
        """The context that a <context> makes of `base`."""
        limits.check_nesting(depth)
        if element is None:
            return Context()
        if element not in self.contexts:
            if reference := element.get("contextRef"):
                base = self.context(self.find(reference, "context"), Context(), depth + 1)
            parts: dict[str, Element | None] = {}
            for tag in ("inkSource", "traceFormat", "canvasTransform", "brush"):
                if (child := element.find(tag)) is not None:
                    parts[tag] = child
                elif reference := element.get(f"{tag}Ref"):
                    parts[tag] = self.find(reference, tag)
            if (source := parts.get("inkSource")) is not None:
                parts.setdefault("traceFormat", next(source.iter("traceFormat"), base.trace_format))
            self.contexts[element] = Context(
                parts.get("traceFormat", base.trace_format),
                parts.get("inkSource", base.source),
                parts.get("canvasTransform", base.transform),
                self._writes(parts["brush"]) if "brush" in parts else base.writes,
            )
        return self.contexts[element]

    def applied(self, element: Element, context: Context) -> Context:
        """The context of a trace or group that stands within `context`."""
        if reference := element.get("contextRef"):
            context = self.context(self.find(reference, "context"), Context())
        if reference := element.get("brushRef"):
            writes = self._writes(self.find(reference, "brush"))
            if writes != context.writes:
                context = self.with_brush.setdefault((context, writes), replace(context, writes=writes))
        return context

    def _writes(self, brush: Element | None, depth: int = 0) -> bool:
        limits.check_nesting(depth)
        if brush is None:
            return True
        if brush not in self.brushes:
            # InkML has no eraser or highlighter. Office sets a raster operation; others name the brush.
            values = {item.get("name"): item.get("value", "") for item in brush.findall("brushProperty")}
            writes = not NOT_WRITING.search(" ".join([brush.get("id", ""), *values.values()]))
            if writes and "rasterOp" not in values and (parent := brush.get("brushRef")):
                writes = self._writes(self.find(parent, "brush"), depth + 1)
            self.brushes[brush] = writes
        return self.brushes[brush]
