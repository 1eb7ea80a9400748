"""Scoring a page's groups against a sketch, and keeping the best that share no ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inkrec.ink import Box, InkError, Stroke
from inkrec.spotting.groups import TIER
from inkrec.spotting.model import Model
from inkrec.spotting.page import Page
from inkrec.spotting.trail import Span, sample_drawing

MOST_STROKES = 30
TURNS = np.exp(2j * np.pi * np.arange(24) / 24).astype(np.complex64)

# A hit's log odds, from its cosine with the query and its log wholeness.
COSINE_WEIGHT, WHOLENESS_WEIGHT, BIAS = 14.0, 0.5, -9.0
LEAST_LOG_WHOLENESS = -8.0
CUT_COST = 2.0


@dataclass(frozen=True)
class Hit:
    """One place where the query was found."""

    page: int  # the position of the page among those searched
    strokes: tuple[int, ...]  # positions on the page
    box: Box  # where a stroke runs on out of the symbol, the box holds only the part that matched
    score: float  # from 0 to 1


class Query:
    def __init__(self, strokes: Sequence[Stroke], model: Model, any_angle: bool) -> None:
        check(strokes)
        cloud = sample_drawing(strokes)
        self._vectors = model.embed(cloud.take(np.zeros(len(TURNS), int)).turned(TURNS) if any_angle else cloud)
        self._tiers = range((len(strokes) + 1) // TIER + 1)  # another hand may need two strokes more

    def hits(self, page: Page, number: int, threshold: float) -> Iterator[Hit]:
        found: list[tuple[float, list[int], list[float], list[float]]] = []
        for table in filter(None, map(page.tier, self._tiers)):
            odds = COSINE_WEIGHT * (table.vectors @ self._vectors.T).max(axis=1) + BIAS - CUT_COST * table.cuts
            odds += WHOLENESS_WEIGHT * np.maximum(table.log_wholeness, LEAST_LOG_WHOLENESS)
            scores = 1 / (1 + np.exp(-odds))
            rows = np.flatnonzero(scores >= threshold)
            found += zip(scores[rows].tolist(), *(part.tolist() for part in table.groups.take(rows)), strict=True)
        taken: dict[int, list[Span]] = {}
        for score, strokes, starts, ends in sorted(found, key=lambda group: -group[0]):
            spans = {
                stroke: (start, end) for stroke, start, end in zip(strokes, starts, ends, strict=True) if stroke >= 0
            }
            if not any(_overlap(span, other) for stroke, span in spans.items() for other in taken.get(stroke, ())):
                for stroke, span in spans.items():
                    taken.setdefault(stroke, []).append(span)
                yield Hit(number, tuple(spans), page.trail.box(spans), score)


def check(strokes: Sequence[Stroke]) -> None:
    """Refuse what cannot be a query."""
    if not strokes:
        raise InkError("the query has no strokes")
    if len(strokes) > MOST_STROKES:
        raise InkError(f"a query is one symbol of at most {MOST_STROKES} strokes, and this has {len(strokes)}")


def _overlap(one: Span, other: Span) -> bool:
    return one == other or (one[0] < other[1] and other[0] < one[1])
