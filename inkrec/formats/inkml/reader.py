"""Walking an InkML document: traces become strokes, and annotated groups become symbols."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from inkrec.formats import limits, notes
from inkrec.formats.inkml.context import Context, Definitions
from inkrec.formats.inkml.values import decode
from inkrec.formats.reading import Record, collect, cut, located, number, pages, runs
from inkrec.ink import Array, Ink, InkError, Stroke

DRAWN = ("trace", "traceGroup", "traceView")
PAGE = "inkrec-page"  # the type of the annotation that makes a top-level group an ink of its own
Selection = Iterator[tuple[Element, slice]]  # traces, and which of their points


def read(root: Element) -> Iterator[Record]:
    parts = []
    for ink in [root] if root.tag == "ink" else root.iter("ink"):
        definitions = Definitions(ink)
        groups = [group for group in ink.findall("traceGroup") if PAGE in _annotations(group)]
        if len(groups) < sum(child.tag in DRAWN for child in ink):
            groups = []
        parts += [(part, definitions) for part in groups or [ink]]
    return pages("page", parts, lambda part: _Page(*part).ink())


def _annotations(element: Element) -> dict[str, str]:
    return {note.get("type", ""): note.text or "" for note in reversed(element.findall("annotation"))}


def _fields(element: Element) -> dict[str, Any]:
    """The label and other annotations of an ink or a group, under the names that JSON Lines gives them."""
    found = _annotations(element)
    if stored := found.get(notes.KEY) or found.get(PAGE):
        return ({"label": found["truth"]} if "truth" in found else {}) | notes.parse(stored)
    label = next((found[key] for key in ("normalizedLabel", "truth", "label", "transcription") if key in found), "")
    label = label.strip()
    if len(label) > 2 and label[0] == label[-1] == "$":
        label = label.strip("$").strip()
    return {key: value for key, value in (("label", label), ("writer", found.get("writer", "").strip())) if value}


class _Page:
    def __init__(self, root: Element, definitions: Definitions) -> None:
        self.root, self.definitions = root, definitions
        self.contexts: dict[Element, Context] = {}
        self.visible: set[Element] = set()  # the traces outside <definitions>
        self.pieces: list[list[Stroke]] = []  # per stroke, as a trace may continue another
        self.positions: dict[tuple[Element, int | None, int | None], list[int]] = {}
        self.unit: float | None = None  # the first trace's millimetres per step, which all others are scaled to
        self.points = self.references = 0

    def ink(self) -> Ink:
        self._assign_contexts(self.root, self._initial_context(), visible=True)
        limits.check_ink(strokes=sum(trace.get("type") != "penUp" for trace in self.visible))
        symbols: list[dict[str, Any]] = []
        self._draw(self.root, symbols)
        fields = _fields(self.root)
        if symbols:
            for symbol in symbols:  # only now, as a view may precede its trace
                selected = [self._place(trace, span) for trace, span in self._select(symbol["strokes"], [], [], 0)]
                symbol["strokes"] = list(dict.fromkeys(index for indices in selected for index in indices))
            fields["symbols"] = symbols
        return notes.ink(collect(map(_joined, self.pieces)), fields)

    def _initial_context(self) -> Context:
        """Some programs define one context and never refer to it."""
        defined = self.root.findall("definitions/context")
        if len(defined) == 1 and self.root.find(".//*[@contextRef]") is None:
            return self.definitions.context(defined[0], Context())
        return Context()

    def _assign_contexts(self, parent: Element, context: Context, visible: bool) -> None:
        for child in parent:
            if child.tag == "trace":
                self.contexts[child] = self.definitions.applied(child, context)
                if visible:
                    self.visible.add(child)
            elif child.tag == "traceGroup":
                self._assign_contexts(child, self.definitions.applied(child, context), visible)
            elif child.tag == "definitions":
                self._assign_contexts(child, Context(), visible=False)
            elif child.tag == "context" and visible:
                context = self.definitions.context(child, context)
            elif child.tag == "traceFormat" and visible:
                context = replace(context, trace_format=child)
            elif child.tag == "inkSource" and visible:
                context = replace(context, trace_format=child.find("traceFormat"), source=child)

    def _draw(self, parent: Element, symbols: list[dict[str, Any]]) -> bool:
        """Reads the ink below `parent`. Labelled groups with no labelled group inside are the symbols."""
        has_symbol = False
        for child in parent:
            if child.tag == "trace":
                self._place(child, slice(None))
            elif child.tag == "traceView" and "traceDataRef" in child.attrib:
                for trace, span in self._select(child, [], [], 0):
                    if trace not in self.visible:
                        self._place(trace, span)
            elif child.tag in DRAWN:
                if self._draw(child, symbols):
                    has_symbol = True
                elif "label" in (fields := _fields(child)) and (
                    notes.KEY in _annotations(child) or any(item.tag in DRAWN for item in child)
                ):
                    symbols.append({**fields, "strokes": child})
                    has_symbol = True
        return has_symbol

    def _select(self, element: Element, first: list[int], last: list[int], depth: int) -> Selection:
        """The ink of a trace, group or view between two paths of 1-based indices."""
        self.references += 1
        limits.check(self.references, limits.MAX_REFERENCES, "references to strokes")
        limits.check_nesting(depth)
        span = slice(first[0] - 1 if first else None, last[0] if last else None)
        if element.tag == "trace":
            yield element, span
        elif element.tag == "traceView" and (reference := element.get("traceDataRef")):
            try:
                target = self.definitions.find(reference, *DRAWN)
            except InkError:
                return  # CROHME has views of traces that were removed; no ink is lost
            if target is not None:
                own_first, own_last = _path(element.get("from")), _path(element.get("to"))
                yield from self._select(target, own_first or first, own_last or last, depth + 1)
        else:
            self.references += len(element)
            children = [child for child in element if child.tag in DRAWN][span]
            for child in children:
                inner = first[1:] if child is children[0] else [], last[1:] if child is children[-1] else []
                yield from self._select(child, *inner, depth + 1)

    def _place(self, trace: Element, span: slice) -> list[int]:
        """The positions of a trace's strokes, which are added to the ink on first use."""
        span = slice(None) if trace in self.visible else span
        key = trace, span.start, span.stop
        if key not in self.positions:
            with located(f"trace {trace.get('id', len(self.positions))!s:.40}"):
                strokes = self._strokes(trace, span)
            positions = self.positions[key] = []
            if strokes and trace.get("continuation") in ("middle", "end") and (reference := trace.get("priorRef")):
                prior: Any = self.definitions.find(reference, "trace")
                for position in self.positions.get((prior, None, None), [])[-1:]:
                    self.pieces[position].append(strokes.pop(0))
                    positions.append(position)
            positions += range(len(self.pieces), len(self.pieces) + len(strokes))
            self.pieces += ([item] for item in strokes)
            limits.check_ink(strokes=len(self.pieces))
        return self.positions[key]

    def _strokes(self, trace: Element, span: slice) -> list[Stroke]:
        context = self.contexts.get(trace)
        if context is None or not context.writes or trace.get("type") == "penUp":
            return []
        text = trace.text or ""
        self.points += text.count(",") + 1
        limits.check_ink(points=self.points)
        table = decode(text, context.regular, context.defaults, context.numeric)[span]
        if not len(table):
            return []
        channels = {name: table[:, column] for name, column in context.columns.items() if column < table.shape[1]}
        if "X" not in channels or "Y" not in channels:
            raise InkError("a point needs an x and a y")
        known = {name: values for name, values in channels.items() if not np.isnan(values).any()}
        xy = self._on_canvas(np.column_stack([channels["X"], channels["Y"]]), context)
        times = _milliseconds(known["T"], context.channel("T"), trace) if "T" in known else None
        whole = Stroke(xy, times, known.get("F"))
        contact = known.get("S", known.get("F") if trace.get("type") == "indeterminate" else None)
        if contact is None or (trace.get("type") != "indeterminate" and not contact.any()):
            return [whole]
        return list(collect(cut(whole, run) for run in runs(contact > 0)))

    def _on_canvas(self, xy: Array, context: Context) -> Array:
        if context.affine is not None:
            return xy @ context.affine[:, :2].T + context.affine[:, 2]
        if context.scale is not None:
            self.unit = self.unit or context.scale[0]
            xy = xy * (context.scale / self.unit)
        return xy * context.signs


def _milliseconds(values: Array, channel: Element, trace: Element) -> Array:
    times = values * (1000 if channel.get("units") == "s" else 1)
    offset = number(trace.get("timeOffset") or 0)
    counts_from_trace = "respectTo" not in channel.attrib and times[0] < offset
    return times + offset if counts_from_trace and offset else times


def _path(text: str | None) -> list[int]:
    return [max(int(number(index)), 1) for index in text.split(":", limits.MAX_NESTING)] if text else []


def _joined(pieces: list[Stroke]) -> Stroke | None:
    if len(pieces) == 1:
        return pieces[0]
    channels: list[Any] = [[getattr(piece, name) for piece in pieces] for name in ("xy", "t", "pressure")]
    xy, *extras = channels
    whole = (None if any(part is None for part in parts) else np.concatenate(parts) for parts in extras)
    return Stroke(np.concatenate(xy), *whole)
