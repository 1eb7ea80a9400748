"""Reading a page of diagrams, each on its own, and again only where the ink has changed.

The page is split by recursive XY-cut: along any empty band that crosses all of a block's ink.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import nlargest
from itertools import chain
from typing import Any

import numpy as np

from inkrec.domains import Pin
from inkrec.features.resample import ink_scale
from inkrec.ink import Array, InkError, Stroke, enclosing
from inkrec.result import Alternative, Edge, Result, Symbol

MAX_REGION = 1000  # strokes; the network's cost grows with the square of this
_ALTERNATIVES = 3

_Key = tuple[tuple[int, ...], tuple[Stroke, ...], frozenset[Pin]]


@dataclass
class PageReader:
    # Gives a region's reading and its rivals, without their text.
    read_region: Callable[[Mapping[int, Stroke], Sequence[Pin]], Sequence[Result]]
    exporters: Mapping[str, Callable[[Result], Any]]  # the first one prints a result's text
    band: float  # the least width of an empty band between diagrams, in units of the ink's scale
    _readings: dict[_Key, Sequence[Result]] = field(default_factory=dict)

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        if not strokes:
            return Result(exporters=self.exporters)
        ids, drawn = list(strokes), list(strokes.values())
        boxes = np.fromiter(chain.from_iterable([stroke.box for stroke in drawn]), float).reshape(-1, 4)
        extents = boxes.copy()
        for pin in pins:  # so that no cut divides a pin
            extents[list(map(ids.index, pin.strokes))] = enclosing(strokes[stroke].box for stroke in pin.strokes)
        regions, forced = _regions(boxes, extents, self.band)
        readings: dict[_Key, Sequence[Result]] = {}
        for region in regions:
            own_ids, own = tuple(map(ids.__getitem__, region)), tuple(map(drawn.__getitem__, region))
            own_pins = [pin for pin in pins if not pin.strokes.isdisjoint(own_ids)]
            key = own_ids, own, frozenset(own_pins)
            readings[key] = self._readings.get(key) or self.read_region(dict(zip(own_ids, own, strict=True)), own_pins)
        self._readings = readings
        page = self._page(list(readings.values()))
        notice = f"a diagram of over {MAX_REGION} strokes was read in parts; connections between them are missing"
        return replace(page, problems=(notice, *page.problems)) if forced else page

    def _page(self, regions: Sequence[Sequence[Result]]) -> Result:
        printed = next(iter(self.exporters.values()))
        best = [readings[0] for readings in regions]
        page = _joined(best)
        rivals = [
            (rival.confidence / (readings[0].confidence or 1), number, rival)
            for number, readings in enumerate(regions)
            for rival in readings[1:]
        ]
        text, others = printed(page), dict[str, float]()
        for odds, number, rival in nlargest(_ALTERNATIVES, rivals, key=lambda entry: entry[0]):
            others.setdefault(printed(_joined([*best[:number], rival, *best[number + 1 :]])), min(odds, 1.0))
        others.pop(text, None)
        alternatives = tuple(Alternative(other, round(page.confidence * odds, 4)) for other, odds in others.items())
        return replace(page, text=text, alternatives=alternatives, exporters=self.exporters)


def _joined(parts: Sequence[Result]) -> Result:
    symbols: list[Symbol] = []
    edges: list[Edge] = []
    for part in parts:
        shift = len(symbols)
        symbols += [
            replace(symbol, attached_to=symbol.attached_to + shift)
            if shift and symbol.attached_to is not None
            else symbol
            for symbol in part.symbols
        ]
        edges += [
            Edge(e.source + shift, e.target + shift, None if e.arrow is None else e.arrow + shift) for e in part.edges
        ]
    return Result(
        confidence=round(math.prod(part.confidence for part in parts), 4),
        symbols=tuple(symbols),
        edges=tuple(edges),
        problems=tuple(chain.from_iterable(part.problems for part in parts)),
        trees=tuple(chain.from_iterable(part.trees for part in parts)),
    )


def _regions(boxes: Array, extents: Array, band: float) -> tuple[list[list[int]], bool]:
    """Each region's stroke positions, and whether one was too large and had to be cut through its ink."""
    regions, forced, blocks = [], False, [np.arange(len(boxes))]
    while blocks:
        block = blocks.pop()
        own, least = extents[block], band * ink_scale(boxes[block])
        for axis in (1, 0):
            order = np.argsort(own[:, axis], kind="stable")
            cuts = np.flatnonzero(own[order[1:], axis] - np.maximum.accumulate(own[order[:-1], axis + 2]) > least)
            if len(cuts):
                blocks += np.split(block[order], cuts + 1)
                break
        else:
            halves = _halves(own) if len(block) > MAX_REGION else []
            blocks += [block[half] for half in halves]
            forced |= bool(halves)
            regions += [] if halves else [np.sort(block).tolist()]
    return sorted(regions), forced


def _halves(extents: Array) -> list[Array]:
    """Across the longer side. Strokes with equal extents, as those of a pin are, stay together."""
    centres = extents[:, :2] + extents[:, 2:]
    along = centres[:, np.ptp(centres, axis=0).argmax()]
    first = along < np.median(along)
    first = first if first.any() else along == along.min()
    if first.all():
        raise InkError(f"over {MAX_REGION} strokes lie on top of each other, or in one pin")
    return [first, ~first]
