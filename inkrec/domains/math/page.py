"""Reading a page of formulas, each on its own, and again only where the ink has changed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from inkrec.domains import Pin
from inkrec.domains.math.exports import EXPORTERS
from inkrec.domains.math.formula import FormulaReader
from inkrec.domains.math.ranking import ALTERNATIVES, STRAY
from inkrec.features.regions import split_into_regions
from inkrec.features.resample import DOT_FRACTION, ink_scale
from inkrec.ink import Stroke
from inkrec.result import Alternative, Result, Symbol

if TYPE_CHECKING:
    from inkrec.classifiers.templates import Templates

LINE_BREAK = r" \\ "

_Key = tuple[tuple[int, ...], tuple[Stroke, ...], frozenset[Pin], int]
_Reading = tuple[Result, list[list[int]]]


class PageReader:
    def __init__(self, formulas: FormulaReader, templates: "Templates | None" = None) -> None:
        self._formulas, self._templates = formulas, templates
        self._readings: dict[_Key, _Reading] = {}

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        if not strokes:
            return Result(exporters=EXPORTERS)
        readings: dict[_Key, _Reading] = {}
        revision = 0 if self._templates is None else self._templates.revision

        def reading(ids: list[int]) -> _Reading:
            own = frozenset(pin for pin in pins if not pin.strokes.isdisjoint(ids))
            key = tuple(ids), tuple(map(strokes.__getitem__, ids)), own, revision
            known = self._readings.get(key)
            readings[key] = known or self._formulas.read(
                dict(zip(ids, key[1], strict=True)), sorted(own, key=lambda pin: min(pin.strokes))
            )
            return readings[key]

        ids = list(strokes)
        boxes = np.fromiter(chain.from_iterable([stroke.box for stroke in strokes.values()]), float).reshape(-1, 4)
        regions = split_into_regions(boxes, [[ids.index(stroke) for stroke in pin.strokes] for pin in pins])
        pinned = {stroke for pin in pins for stroke in pin.strokes}
        taps = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) < DOT_FRACTION * ink_scale(boxes) if len(regions) > 1 else None
        parts, strays = [], []
        for region in regions:
            region_ids = [ids[position] for position in region]
            if len(region) == 1 and taps is not None and taps[region[0]] and region_ids[0] not in pinned:
                strays.append(Symbol(STRAY, (region_ids[0],), strokes[region_ids[0]].box, 1.0))
                continue
            result, formulas = reading(region_ids)
            parts += [result] if len(formulas) == 1 else [reading(formula)[0] for formula in formulas]
        self._readings = readings
        return _page(parts, strays)


def _page(parts: Sequence[Result], strays: Sequence[Symbol]) -> Result:
    if len(parts) == 1 and not strays:
        return replace(parts[0], exporters=EXPORTERS)
    written = _in_reading_order([part for part in parts if part.text])
    parts = written + [part for part in parts if not part.text]
    texts = [part.text for part in written]
    confidence = math.prod(part.confidence for part in parts)
    rivals = nlargest(
        ALTERNATIVES,
        (
            (rival.confidence / (part.confidence or 1), line, rival.text)
            for line, part in enumerate(written)
            for rival in part.alternatives
        ),
    )
    return Result(
        LINE_BREAK.join(texts),
        round(confidence, 4),
        tuple(
            Alternative(LINE_BREAK.join([*texts[:line], text, *texts[line + 1 :]]), round(confidence * odds, 4))
            for odds, line, text in rivals
        ),
        (*chain.from_iterable(part.symbols for part in parts), *strays),
        lines=tuple(part.lines[0] for part in written),
        problems=tuple(chain.from_iterable(part.problems for part in parts)),
        trees=tuple(chain.from_iterable(part.trees for part in parts)),
        exporters=EXPORTERS,
    )


def _in_reading_order(formulas: Sequence[Result]) -> list[Result]:
    """Top to bottom, and left to right among formulas that stand side by side."""
    lines: list[list[Result]] = []
    for formula in sorted(formulas, key=lambda each: each.lines[0].box[1] + each.lines[0].box[3]):
        left, top, right, bottom = formula.lines[0].box
        if lines:
            first_left, first_top, first_right, first_bottom = lines[-1][0].lines[0].box
            level = min(bottom, first_bottom) - max(top, first_top) > 0.5 * min(bottom - top, first_bottom - first_top)
            if level and (left > first_right or right < first_left):
                lines[-1].append(formula)
                continue
        lines.append([formula])
    return [formula for line in lines for formula in sorted(line, key=lambda each: each.lines[0].box[0])]
