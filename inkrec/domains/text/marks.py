"""Ink among the words that is no writing: underlines, rules and stray taps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from inkrec.features.resample import arc_lengths
from inkrec.ink import Stroke, enclosing
from inkrec.result import Symbol

_RULE = 6.0  # letter sizes: a straight stroke that is longer belongs to no letter
_TAP = 0.15


def letter_size(strokes: Sequence[Stroke]) -> float:
    """From the strokes that are no mere lines. Zero if they are too few to tell."""
    boxes = np.array([stroke.box for stroke in strokes]).reshape(-1, 4)
    short, long = np.sort(boxes[:, 2:] - boxes[:, :2]).T
    rounded = short[short > 0.15 * long]
    return float(np.percentile(rounded, 75)) if len(rounded) >= 2 else 0.0


def is_rule(stroke: Stroke, letter: float) -> bool:
    left, top, right, bottom = stroke.box
    span = max(right - left, bottom - top)
    return 0 < _RULE * letter < span and arc_lengths(stroke.xy)[-1] < 1.1 * span


def is_tap(line: Sequence[Stroke], letter: float) -> bool:
    left, top, right, bottom = enclosing(stroke.box for stroke in line)
    return max(right - left, bottom - top) <= _TAP * letter


def attach(rules: Mapping[int, Stroke], lines: Sequence[list[Symbol]]) -> None:
    """Add each rule to the strokes of the nearest word, whose box stays that of its letters."""
    places = [(line, position) for line in lines for position in range(len(line))]
    for key, rule in rules.items():
        boxes = np.array([line[position].box for line, position in places])
        gaps = np.maximum(boxes[:, :2] - rule.box[2:], rule.box[:2] - boxes[:, 2:]).clip(0).sum(axis=1)
        line, position = places[gaps.argmin()]
        line[position] = replace(line[position], strokes=tuple(sorted((*line[position].strokes, key))))
