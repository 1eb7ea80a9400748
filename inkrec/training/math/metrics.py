"""Sizes and spacing measured on real formulas, in units of a digit's height with the baseline at zero."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from random import Random
from statistics import median
from typing import NamedTuple

import numpy as np

from inkrec.ink import Box
from inkrec.training.math.marks import Formula, Glyph, Mark, extent, rows, with_dependents
from inkrec.training.math.vocabulary import COMPARISONS, LIKE, OPERATORS, WORDS

# Symbols that stand on the baseline with a dependable height: a row's frame is read from these.
_ANCHOR_HEIGHTS = dict.fromkeys("012345678ABEFHLMNRSTbdhk", 1.0) | dict.fromkeys("acemnorsuvwx", 0.68)
_LEAST_SAMPLES = 40
_SPACED = frozenset(COMPARISONS + OPERATORS + WORDS) - {"/"}


class Frame(NamedTuple):
    baseline: float
    unit: float


class Radical(NamedTuple):
    """A real root sign, and its box where that of its radicand is the unit square."""

    aspect: float  # of the radicand
    glyph: Glyph
    box: Box


def frame_of(marks: Iterable[Mark], least_anchors: int = 1) -> Frame | None:
    anchors = [mark for mark in marks if mark.label in _ANCHOR_HEIGHTS and mark.height > 0]
    if len(anchors) < least_anchors:
        return None
    unit = median(mark.height / _ANCHOR_HEIGHTS[mark.label] for mark in anchors)
    return Frame(median(mark.box[3] for mark in anchors), unit)


def frame_around(row: Sequence[Mark], position: int, least_anchors: int = 2) -> Frame | None:
    """The frame that a symbol's neighbours set; only near ones count, as lines slope."""
    return frame_of([*row[max(0, position - 3) : position], *row[position + 1 : position + 4]], least_anchors)


def gap_kind(before: str, after: str) -> str:
    return "wide gap" if before in _SPACED or after in _SPACED or before == "," else "gap"


class Metrics:
    """Keeps the measurements themselves, so that a draw has real writing's spread and correlations."""

    def __init__(self, formulas: Iterable[Formula]) -> None:
        self._measured: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        self.radicals: list[Radical] = []
        for formula in formulas:
            self._measure(formula)
        self.radicals.sort(key=lambda radical: radical.aspect)
        self._medians = {key: np.median(values, axis=0).tolist() for key, values in self._measured.items()}
        for key, values in self._measured.items():  # the tails are mostly errors of annotation or of the frame
            self._measured[key] = np.clip(values, *np.percentile(values, [3, 97], axis=0)).tolist()

    def knows(self, key: str) -> bool:
        return len(self._measured.get(key, ())) >= _LEAST_SAMPLES

    def draw(self, key: str, random: Random, spread: float) -> list[float]:
        """A real measurement, pulled toward the median for a writer with a `spread` under 1."""
        values = random.choice(self._measured[key])
        return [usual + spread * (value - usual) for value, usual in zip(values, self._medians[key], strict=True)]

    def draw_symbol(self, label: str, random: Random, spread: float) -> tuple[float, float, float]:
        """The height of its middle, its width and its height."""
        model, share = (label, 1.0) if self.knows(label) else LIKE[label]
        middle, width, height = self.draw(model if self.knows(model) else "any", random, spread)
        return middle, width * share, height * share

    def _measure(self, formula: Formula) -> None:
        all_rows = rows(formula)
        row_of = {mark: row for row in all_rows for mark in row}
        parents = {mark.parent for mark in formula if mark.relation != "right"}
        for row in all_rows:
            for position, mark in enumerate(row):
                if (frame := frame_around(row, position)) is None:
                    continue
                sizes = (mark.middle - frame.baseline) / frame.unit, mark.width / frame.unit, mark.height / frame.unit
                if mark.label != "-" or mark not in parents:
                    self._measured[mark.label].append(sizes)
                    self._measured["any"].append(sizes)
                if position and (before := row[position - 1]) not in parents:
                    gap = (mark.box[0] - before.box[2]) / frame.unit
                    self._measured[gap_kind(before.label, mark.label)].append((gap,))
            if parent := row[0].parent:
                self._measure_attachment(parent, row, extent(with_dependents(formula, row)), frame_of(row_of[parent]))

    def _measure_attachment(self, parent: Mark, row: list[Mark], box: Box, outer: Frame | None) -> None:
        relation, inner = row[0].relation, frame_of(row)
        left, top, right, bottom = box
        if relation == "inside" and parent.label == r"\sqrt" and right > left and bottom > top:
            x0, y0, x1, y1 = ((np.array(parent.box) - (left, top) * 2) / ((right - left, bottom - top) * 2)).tolist()
            if x0 < 0 and y0 < 0 and 0.7 < x1 < 2 and 0.6 < y1 < 1.7:
                self.radicals.append(Radical((right - left) / (bottom - top), parent.glyph, (x0, y0, x1, y1)))
        if not (inner and outer):
            return
        scale, gap = inner.unit / outer.unit, (left - parent.box[2]) / outer.unit
        if relation == "sup":
            self._measured["sup"].append((scale, gap, (inner.baseline - parent.box[1]) / outer.unit))
        elif relation == "sub":
            self._measured["sub"].append(
                (scale, gap, (inner.baseline - min(parent.box[3], outer.baseline)) / outer.unit)
            )
        elif relation in ("above", "below") and parent.label != r"\sqrt":
            clearance = (parent.box[1] - bottom if relation == "above" else top - parent.box[3]) / outer.unit
            off_centre = (left + right - parent.box[0] - parent.box[2]) / 2 / outer.unit
            self._measured["fraction" if parent.label == "-" else "limit"].append((scale, off_centre, clearance))
